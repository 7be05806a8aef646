//! The floor under a point.

use glam::Vec3;

use super::place::Placer;
use crate::{ErrorKind, Filter, Query, Result};

impl<F: Filter + ?Sized> Query<'_, F> {
    /// The floor straight below or above a point, on its storey and within the extents' height.
    /// It is also found in the margin beside walls that the navmesh leaves out, unless the level's
    /// triangles were not [kept](crate::Settings::with_keep_ground).
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no floor there.
    pub fn ground(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        let point = point.into();
        let at @ [x, _, z] = self.nav.to_mesh(point)?;
        self.nav.require_loaded(at, 0.0)?;
        let height = Placer::new(self, at)?.height_of_floor()?;
        height
            .map(|height| self.nav.frame().to_user([x, height, z]))
            .ok_or_else(|| self.off_mesh("no floor below or above", point))
    }

    /// The first floor straight down from a point, however far, as for something that falls.
    ///
    /// Without the level's [triangles](crate::Settings::with_keep_ground) only the navmesh counts
    /// as floor, so beside a wall or a ledge this can be the storey below.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no floor below.
    pub fn ground_below(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        /// The largest coordinate that a navmesh takes.
        const DEEPEST: f32 = 1e18;
        let point = point.into();
        let at @ [x, y, z] = self.nav.to_mesh(point)?;
        self.nav.require_loaded(at, 0.0)?;
        let cell_height = self.nav.settings().cell_height();
        let floors = self.floors();
        // Feet that stand on the real floor are under the navmesh.
        let slack = match floors {
            Some(_) => cell_height / 2.0,
            None => self.nav.agent_size().climb().clamp(2.0 * cell_height, 3.0 * cell_height),
        };
        let top = Vec3::new(x, y + slack, z);
        let mut height = floors.and_then(|floors| Some(floors.below(top, -DEEPEST)?.height));
        // The navmesh also spans holes that are too wide to count as cracks.
        self.for_each_straight(Vec3::new(x, 0.0, z), DEEPEST, |ground| {
            if ground.feet.y <= top.y && height.is_none_or(|height| ground.feet.y > height) {
                height = Some(ground.feet.y);
            }
        })?;
        let height = height.ok_or_else(|| {
            ErrorKind::OffMesh.because(format_args!(
                "there is no floor anywhere below {point:?}; check the point's axes and units, and the filter"
            ))
        })?;
        Ok(self.nav.frame().to_user([x, height, z]))
    }
}
