//! What is fixed when a level is baked: the settings, and the tiles that they lay over it.

use walkable_bake::Layouts;

use crate::Settings;
use crate::places::{Bounds, PlaceRange};

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) settings: Settings,
    pub(crate) layouts: Layouts,
}

impl Plan {
    /// Whether its tiles come from the exact bake, which needs the level's triangles and no voxels.
    pub(crate) fn is_exact(&self) -> bool {
        self.settings.exact_radius() && self.layouts.bounds().is_some()
    }

    /// The places in which a shape with these bounds can cut some agent's tile.
    pub(crate) fn cut_places(&self, bounds: Bounds) -> PlaceRange {
        // It is grown by the radius, and a little more round its corners.
        let widest = self.settings.agents().map(|it| it.1.agent_radius()).fold(0.0, f32::max);
        self.layouts.tiling.reached(bounds, f64::from(1.1 * widest + self.settings.cell_size()))
    }

    /// How far above the floor the navmesh may be. Another tool's cells have no known height.
    pub(crate) fn lift(&self) -> f32 {
        let is_imported = self.layouts.bounds().is_none();
        if is_imported { self.settings.cell_size() } else { 1.25 * self.settings.cell_height() }
    }

    /// Whether it keeps what its tiles can be baked again from.
    pub(crate) fn can_bake_again(&self) -> bool {
        if self.is_exact() { self.settings.keep_ground() } else { self.settings.dynamic() }
    }
}
