//! Flags set by place, so that they outlast the polygons that they were set on.

use glam::Vec3;

use crate::Result;
use crate::detour::{Filter, NavMesh, PolyRef, Polygon};
use crate::places::{Bounds, bounds_of, union};

/// Gives `flags` to the polygons of `area` that reach into a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlagRule {
    pub(crate) bounds: Bounds,
    pub(crate) area: u8,
    pub(crate) flags: u16,
}

/// The largest coordinate that a navmesh takes.
const FARTHEST: f32 = 1e18;

struct OfArea(u8);

impl Filter for OfArea {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        polygon.area() == self.0
    }
}

impl FlagRule {
    pub(crate) fn has_place_of(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.area == other.area
    }

    /// Whether it meets every polygon that `other` does.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.area == other.area && union(self.bounds, other.bounds) == self.bounds
    }

    /// The polygons that it applies to. `margin` is more than rounding and welding move a vertex by.
    pub(crate) fn polygons(&self, mesh: &NavMesh, margin: f32) -> Result<Vec<PolyRef>> {
        let farthest = Vec3::splat(FARTHEST);
        let [low, high] = self.bounds.map(|corner| Vec3::from(corner).clamp(-farthest, farthest));
        let extents = (high - low) * 0.501 + margin;
        let mut met = Vec::new();
        mesh.polygons_in_box((low + high) * 0.5, extents, &OfArea(self.area), |polygon| {
            if self.meets(&polygon) {
                met.push(polygon.id());
            }
        })?;
        Ok(met)
    }

    pub(crate) fn meets(&self, polygon: &Polygon<'_>) -> bool {
        polygon.area() == self.area
            && polygon.tile().is_some_and(|tile| self.overlaps(tile.bounds()))
            && self.overlaps(bounds_of(polygon.vertices()))
    }

    pub(crate) fn overlaps(&self, other: Bounds) -> bool {
        let [low, high] = other.map(Vec3::from);
        low.cmple(self.bounds[1].into()).all() && high.cmpge(self.bounds[0].into()).all()
    }
}
