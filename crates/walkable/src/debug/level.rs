//! The level, colored by slope.

use glam::Vec3;

use super::{Drawing, palette};
use crate::recast::{UNWALKABLE, WALKABLE};
use crate::{Level, Result};
use walkable_bake::{areas_of, triangles_of};

impl Drawing {
    /// Adds the level as the drawing's settings bake it, colored by whether it is flat enough.
    ///
    /// # Errors
    /// The settings do not fit the level: see [`Settings::prepare`](crate::Settings::prepare).
    #[doc(alias = "duDebugDrawTriMeshSlope")]
    pub fn add_level(&mut self, level: &Level) -> Result<()> {
        let level = self.settings.prepare(level)?;
        let areas = areas_of(&level);
        let surface =
            triangles_of(&level, areas.as_deref())?.mark_slopes(self.settings.agent_slope());
        let flat = self.key(palette::FLAT);
        let steep = self.key(palette::STEEP);
        for (corners, area) in surface.triangles() {
            let color = match area {
                UNWALKABLE => steep,
                WALKABLE => flat,
                marked => palette::mix(flat, palette::area(marked), 0.4),
            };
            self.face(&corners.map(Vec3::from), color);
        }
        Ok(())
    }
}
