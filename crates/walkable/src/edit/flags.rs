//! Flags set by place, so that they outlast the polygons that they were set on.

use glam::Vec3;

use crate::Result;
use crate::detour::{NavMesh, Polygon, TileCoord};

/// Gives `flags` to the polygons of `area` that reach into a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlagRule {
    /// The lowest and highest corner, in the navmesh's axes.
    pub(crate) bounds: [[f32; 3]; 2],
    pub(crate) area: u8,
    pub(crate) flags: u16,
}

impl FlagRule {
    /// Applies the rule in the given tiles, and returns how many polygons it met.
    pub(super) fn apply(&self, mesh: &mut NavMesh, tiles: &[TileCoord]) -> Result<usize> {
        let near = tiles.iter().filter(|&&coord| {
            mesh.tile(coord).is_some_and(|tile| self.overlaps(tile.bounds().map(Vec3::from)))
        });
        let met: Vec<_> = near
            .flat_map(|&coord| mesh.tile_polygons(coord))
            .filter(|polygon| self.meets(polygon))
            .map(|polygon| polygon.id())
            .collect();
        met.iter().try_for_each(|&polygon| mesh.set_flags(polygon, self.flags))?;
        Ok(met.len())
    }

    fn meets(&self, polygon: &Polygon<'_>) -> bool {
        let bounds = || {
            polygon.vertices().fold([Vec3::MAX, Vec3::MIN], |[low, high], vertex| {
                [low.min(vertex.into()), high.max(vertex.into())]
            })
        };
        polygon.area() == self.area && self.overlaps(bounds())
    }

    fn overlaps(&self, [low, high]: [Vec3; 2]) -> bool {
        low.cmple(self.bounds[1].into()).all() && high.cmpge(self.bounds[0].into()).all()
    }
}
