//! The crate's one error type.

use std::fmt;
use std::ops::RangeInclusive;

use walkable_detour as detour;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is not finite, is out of range, or does not suit the call.
    InvalidArgument,
    /// An [`AgentId`](crate::AgentId) names an agent that this crowd does not hold, or holds no longer.
    NotFound,
    /// A location names a polygon that this navmesh does not hold, or holds no longer.
    StaleReference,
    /// There is no ground where some was looked for.
    OffMesh,
    /// No short walk leads from a location to a [`Corridor`](crate::Corridor).
    OffCorridor,
}

/// A failure, with a message that says what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string().into() }
    }

    pub(crate) fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }
}

impl From<detour::Error> for Error {
    fn from(error: detour::Error) -> Self {
        let kind = match error.kind() {
            detour::ErrorKind::StaleReference => ErrorKind::StaleReference,
            detour::ErrorKind::OffMesh => ErrorKind::OffMesh,
            _ => ErrorKind::InvalidArgument,
        };
        Self::new(kind, error)
    }
}

impl From<walkable_slide::Error> for Error {
    fn from(error: walkable_slide::Error) -> Self {
        let is_off_mesh = error.kind() == walkable_slide::ErrorKind::OffMesh;
        Self::new(if is_off_mesh { ErrorKind::OffMesh } else { ErrorKind::InvalidArgument }, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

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
