//! The integers in which a tile is cut.

use glam::{DVec2, Vec3, Vec3Swizzles};
use walkable_cut::Point;

use crate::Tile;

/// A unit is the step of `f32` at the tile's far side. So a new vertex is exact in `f32`, and as near
/// to the edge that it splits as a vertex can be.
///
/// A *place* is in units, with x and z swapped. That puts a polygon on the left of its edges.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    unit: f64,
    /// In units, more than rounding and the welding of tiles move a vertex by.
    spare: f64,
}

impl Scale {
    /// With room for lines that are some `margin`s outside the tile.
    pub(super) fn new(tile: &Tile, margin: f32) -> Self {
        let bounds = tile.shape.bounds;
        let farthest = bounds.min.xz().abs().max(bounds.max.xz().abs()).max_element();
        let farthest = farthest.max(margin).max(tile.cell_size());
        let unit = f64::from(farthest.next_up() - farthest);
        Self { unit, spare: 2.0 + f64::from(tile.cell_size()) / 200.0 / unit }
    }

    /// The units by which to move a line, for it to end up at least a distance away.
    pub(super) fn margin(self, distance: f32) -> f64 {
        if distance > 0.0 { self.units(distance) + self.spare } else { 0.0 }
    }

    #[inline]
    pub(super) fn units(self, length: f32) -> f64 {
        f64::from(length) / self.unit
    }

    #[inline]
    pub(super) fn place(self, vertex: Vec3) -> DVec2 {
        vertex.zx().as_dvec2() / self.unit
    }

    #[inline]
    pub(super) fn point(self, vertex: Vec3) -> Point {
        Point::round(self.place(vertex))
    }

    #[inline]
    pub(super) fn vertex(self, place: DVec2, height: f32) -> Vec3 {
        Vec3::new((place.y * self.unit) as f32, height, (place.x * self.unit) as f32)
    }
}
