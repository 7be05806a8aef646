//! What the settings do to a level before it is baked.

use std::borrow::Cow;

use walkable_bake::{Placing, Prepared};

use crate::{Frame, Level, Result, Settings};

fn flattened(mut prepared: Prepared<'_>) -> Result<Cow<'_, Level>> {
    prepared.flatten().map(|()| prepared.level)
}

impl Settings {
    /// The level as it is baked: with areas set and parts left out, scaled, flipped, in the
    /// navmesh's axes, and with triangles in place of its colliders.
    ///
    /// # Errors
    /// A name is not in the level, the scale or an area is out of range, or the colliders are beyond a limit.
    pub fn prepare<'a>(&self, level: &'a Level) -> Result<Cow<'a, Level>> {
        flattened(self.for_level(level).apply(level)?)
    }

    /// The same, for settings that are [for that level](Self::for_level) already. Heightmaps stay as they are.
    pub(crate) fn apply<'a>(&self, level: &'a Level) -> Result<Prepared<'a>> {
        let mut level = Cow::Borrowed(level);
        let is_unrecorded = level.recorded_settings().is_none();
        if self.level_settings && is_unrecorded && level.exported_settings().is_some() {
            level.to_mut().record_exporter_settings()?;
        }
        for (material, area) in &self.areas {
            level.to_mut().set_area(material, *area)?;
        }
        for name in &self.excluded {
            level.to_mut().exclude(name)?;
        }
        if self.scale != 1.0 {
            level.to_mut().scale(self.scale)?;
        }
        if self.frame == Frame::ZUp {
            level.to_mut().map_points(|point| Frame::ZUp.to_mesh(point))?;
        }
        let placing = Placing::new(&mut level, self.frame.axes(), self.cell_size())?;
        placing.add_meshes(&mut level)?;
        if self.flip_winding {
            level.to_mut().flip_winding();
        }
        if self.double_sided {
            level.to_mut().turn_faces_up();
        }
        placing.finish(level)
    }

    /// Like [`Self::prepare`], for a piece of a level, which need not have every name.
    pub(crate) fn prepare_patch<'a>(&self, level: &'a Level) -> Result<Cow<'a, Level>> {
        let mut own = self.clone().with_level_settings(false);
        own.areas.retain(|(material, area)| level.clone().set_area(material, *area).is_ok());
        own.excluded.retain(|name| level.clone().exclude(name).is_ok());
        flattened(own.apply(level)?)
    }
}
