//! What is fixed when a level is baked: the settings, and the tiles that they lay over it.

use walkable_bake::Layouts;

use crate::Settings;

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

    /// Whether it keeps what its tiles can be baked again from.
    pub(crate) fn can_bake_again(&self) -> bool {
        if self.is_exact() { self.settings.keep_ground() } else { self.settings.dynamic() }
    }
}
