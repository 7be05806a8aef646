//! The cells of one tile.

use glam::Vec3;

use crate::lattice::Point;
use crate::parallel::Threads;
use crate::{Settings, Side};

/// The cells of one tile, border included, and the checked settings that it is baked with.
///
/// It comes from [`Layout::grid`](crate::Layout::grid), and every stage hands it on to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(crate) settings: Settings,
    pub(crate) tile: [u32; 2],
    pub(crate) low: Vec3,
    pub(crate) high: Vec3,
    pub(crate) width: usize,
    pub(crate) depth: usize,
    pub(crate) border: usize,
}

impl Grid {
    /// The settings of the bake.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The tile's place along x and z. One before the layout's first tile is an `i32`, cast.
    pub fn tile(&self) -> [u32; 2] {
        self.tile
    }

    /// The lowest and highest corner, border included. Cell numbers count from the lowest.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        [self.low.into(), self.high.into()]
    }

    /// The number of cells along x and z, border included.
    pub fn cells(&self) -> [u32; 2] {
        [self.width as u32, self.depth as u32]
    }

    /// The cells on each side that belong to the next tile and only give context.
    #[doc(alias = "borderSize")]
    pub fn border(&self) -> u32 {
        self.border as u32
    }

    /// A level's only tile spreads its stages over threads; other tiles each take one thread.
    pub(crate) fn threads(&self) -> Threads {
        if self.border == 0 { Threads::all() } else { Threads::ONE }
    }

    /// The tile's longer side in cells, for messages.
    pub(crate) fn side(&self) -> u32 {
        (self.width.max(self.depth) - 2 * self.border) as u32
    }

    /// The side of the tile on which two corners both lie, if it has neighbors.
    pub(crate) fn side_between(&self, from: Point, to: Point) -> Option<Side> {
        let [xs, zs, far] = [[from.x, to.x], [from.z, to.z], [self.side() as i32; 2]];
        let sides = Side::ALL.into_iter().zip([xs == [0; 2], zs == far, xs == far, zs == [0; 2]]);
        sides.filter(|_| self.border > 0).find_map(|(side, is_on)| is_on.then_some(side))
    }

    /// The bounds of the tile's mesh: without the border, and with room for the agent on top.
    pub(crate) fn mesh_bounds(&self) -> [Vec3; 2] {
        let margin = self.border as f32 * self.settings.cell_size();
        let headroom = self.settings.agent_height_cells() as f32 * self.settings.cell_height();
        [
            self.low + Vec3::new(margin, 0.0, margin),
            self.high + Vec3::new(-margin, headroom, -margin),
        ]
    }

    /// The cell that holds `point`, rounded towards zero, which may be outside the grid.
    pub(crate) fn cell_of(&self, point: Vec3) -> glam::IVec3 {
        let size = self.settings.cell_size();
        ((point - self.low) / Vec3::new(size, self.settings.cell_height(), size)).as_ivec3()
    }
}
