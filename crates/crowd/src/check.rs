//! Checks what callers give.

use std::ops::RangeInclusive;

use walkable_detour::{self as detour, Error, Result};

/// Avoidance multiplies four lengths or speeds, and the product must fit an `f32`.
pub(crate) const POSITIVE: RangeInclusive<f32> = 1e-6..=1e7;

pub(crate) fn check_range(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::argument(format_args!("{name} is {value}; it must be from {least:e} to {most:e}")))
}

pub(crate) fn check_vector(name: &str, vector: [f32; 3]) -> Result<()> {
    // The navmesh's own limit: a squared length must fit an `f32`.
    const LARGEST: f32 = 1e18;
    if vector.iter().all(|part| part.abs() <= LARGEST) {
        return Ok(());
    }
    Err(Error::argument(format_args!(
        "{name} is {vector:?}; each part must be finite and at most {LARGEST:e}"
    )))
}

/// Checks a location that a caller gave, and lays its point on its polygon.
pub(crate) fn check_location(
    name: &str,
    mesh: &detour::NavMesh,
    location: detour::Location,
) -> Result<detour::Location> {
    check_vector(name, location.point())?;
    let polygon = mesh.polygon(location.polygon())?;
    if polygon.is_link() {
        return Err(Error::argument(format_args!("{name} is on a link; use one of its ends")));
    }
    Ok(polygon.closest_point(location.point()))
}
