//! What is fixed when a level is baked: the settings, and the tiles that they lay over it.

use walkable_bake::Layouts;

use crate::Settings;

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) settings: Settings,
    pub(crate) layouts: Layouts,
}
