//! The smaller cells in which an exact radius is baked.

use super::{Settings, Size, TileSize};

impl Settings {
    /// The same sizes in the cells that are really used.
    pub(crate) fn subdivided(&self) -> Self {
        /// On a diagonal, each side of a passage loses up to √2 cells to the wall's voxels, and as
        /// much to keeping only whole cells. That is under 6 in all.
        const PARTS: u32 = 6;
        if !self.exact_radius || self.subdivisions > 1 {
            return self.clone();
        }
        let parts = PARTS as f32;
        Self {
            subdivisions: PARTS,
            cell_size: self.cell_size / parts,
            agent_radius: Size::Exact(self.agent_radius()),
            edge_max_length: Size::Exact(self.edge_max_length()),
            region_min: Size::Exact(self.region_min() * parts),
            region_merge: Size::Exact(self.region_merge() * parts),
            detail_distance: if self.detail_distance < 0.9 {
                0.0
            } else {
                self.detail_distance * parts
            },
            tile_size: match self.tile_size {
                TileSize::Cells(side) => TileSize::Cells(side.saturating_mul(PARTS)),
                other => other,
            },
            ..self.clone()
        }
    }
}
