//! Triangles that are given at run time.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use walkable_bake::{Marked, find_solids, mark, steepest};

use super::plan::Plan;
use crate::ground::Facet;
use crate::places::{Bounds, Place, bounds_of, overlap};
use crate::{ErrorKind, Result, recast};

const MOST_TRIANGLES: usize = 1_000_000;
const MOST_TILES: usize = 16_384;
/// Of a triangle and a tile that it touches.
const MOST_PAIRS: u64 = 16_000_000;

/// Floors, ramps and walls in your coordinates, for [`Editor::add_geometry`](crate::Editor::add_geometry).
///
/// As in a level, a floor's corners run counter-clockwise seen from above, but clockwise in Unity's frame. A triangle that is
/// steep or faces down blocks without being walkable. A clone shares the triangles.
///
/// ```
/// let [a, b, c, d] = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [9.0, 2.0, 4.0], [9.0, 2.0, 0.0]];
/// let ramp = walkable::Geometry::new([[a, b, c], [a, c, d]]).with_area(walkable::area::ROAD);
/// assert_eq!(ramp.triangles().len(), 2);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    triangles: Arc<[[[f32; 3]; 3]]>,
    areas: Arc<[u8]>,
}

impl Geometry {
    /// Plain ground, from the three corners of each triangle.
    pub fn new(triangles: impl IntoIterator<Item = [impl Into<[f32; 3]>; 3]>) -> Self {
        let triangles: Arc<[_]> = triangles.into_iter().map(|it| it.map(Into::into)).collect();
        Self { areas: vec![recast::WALKABLE; triangles.len()].into(), triangles }
    }

    /// Gives every triangle an area from 1 to 62, or 63 for plain ground, or 0 for unwalkable.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        let count = self.triangles.len();
        self.with_areas(vec![area; count])
    }

    /// Gives each triangle an area of its own.
    #[must_use]
    pub fn with_areas(self, areas: impl IntoIterator<Item = u8>) -> Self {
        Self { areas: areas.into_iter().collect(), ..self }
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f32; 3]; 3]> + Clone {
        self.triangles.iter().copied()
    }

    /// The area of each triangle.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = u8> + Clone {
        self.areas.iter().copied()
    }
}

/// Geometry that has been checked, and sorted into the tiles that it touches.
pub(crate) struct Piece {
    pub(crate) geometry: Geometry,
    triangles: Vec<Marked>,
    /// Only a bake asks, so a program that loads and queries needs neither the time nor the code.
    solids: OnceLock<Vec<bool>>,
    by_place: BTreeMap<Place, Vec<u32>>,
}

impl Piece {
    /// Only what reaches into `window`, seen from above, is sorted into tiles.
    pub(crate) fn new(geometry: Geometry, plan: &Plan, window: Option<Bounds>) -> Result<Self> {
        let count = geometry.triangles.len();
        if count > MOST_TRIANGLES && window.is_none() {
            return Err(too_large(format_args!("has {count} triangles"), MOST_TRIANGLES));
        }
        let finite =
            |corners: &[[f32; 3]; 3]| corners.as_flattened().iter().all(|it| it.is_finite());
        if let Some((number, corners)) = geometry.triangles().enumerate().find(|it| !finite(&it.1))
        {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "triangle {number} is {corners:?}; give numbers that are finite, and within the range of f32"
            )));
        }
        if geometry.areas.len() != count {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "there are {} areas for {count} triangles; give one for each",
                geometry.areas.len()
            )));
        }
        let frame = plan.settings.frame();
        let in_mesh_axes = geometry.triangles().map(|corners| {
            let [a, b, c] = frame.triangle_to_mesh(corners).map(Vec3::from);
            let is_turned = plan.settings.double_sided() && (b - a).cross(c - a).y < 0.0;
            if is_turned { [a, c, b] } else { [a, b, c] }.map(Into::into)
        });
        let slope = plan.settings.agent_slope();
        let slope = if plan.is_exact() { steepest(slope) } else { slope };
        let triangles = mark(in_mesh_axes.zip(geometry.areas()), slope)?;

        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        let mut pairs = 0_u64;
        for (&Marked { corners, .. }, number) in triangles.iter().zip(0..) {
            let bounds = bounds_of(corners);
            if window
                .is_some_and(|window| !overlap(bounds, window, 2.0 * plan.settings.cell_size()))
            {
                continue;
            }
            let own = plan.layouts.tiling.touched(bounds);
            let area =
                window.map_or(own, |window| own.intersection(plan.layouts.tiling.touched(window)));
            pairs = pairs.saturating_add(area.count());
            // Whatever was baked may be replaced, however many tiles that is.
            let most_tiles =
                MOST_TILES + window.map_or(0, |_| 2 * plan.layouts.range().count() as usize);
            if area.count().max(by_place.len() as u64) > most_tiles as u64 {
                return Err(too_large("touches too many tiles", most_tiles));
            }
            if pairs > MOST_PAIRS {
                return Err(too_large("has too many triangles over all its tiles", MOST_PAIRS));
            }
            area.places().for_each(|place| by_place.entry(place).or_default().push(number));
        }
        Ok(Self { geometry, triangles, solids: OnceLock::new(), by_place })
    }

    /// Row by row.
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> {
        self.by_place.keys().copied()
    }

    /// As a bake takes them.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = Marked> {
        (0..self.triangles.len()).map(|number| self.triangle(number))
    }

    /// In their order.
    pub(crate) fn triangles_at(&self, place: Place) -> impl Iterator<Item = Marked> {
        self.numbers_at(place).map(|number| self.triangle(number))
    }

    /// For queries: these do not tell what is solid.
    pub(crate) fn facets_at(&self, place: Place) -> impl Iterator<Item = Facet> + Clone {
        self.numbers_at(place).map(|number| Facet::whole(self.triangles[number]))
    }

    fn numbers_at(&self, place: Place) -> impl Iterator<Item = usize> + Clone {
        self.by_place.get(&place).into_iter().flatten().map(|&number| number as usize)
    }

    fn triangle(&self, number: usize) -> Marked {
        let is_solid = self.solids.get_or_init(|| find_solids(&self.triangles))[number];
        Marked { is_solid, ..self.triangles[number] }
    }
}

fn too_large(what: impl std::fmt::Display, limit: impl std::fmt::Display) -> crate::Error {
    ErrorKind::TooLarge.because(format_args!(
        "the geometry {what}, and the limit is {limit}; check its units, or give it in smaller pieces"
    ))
}
