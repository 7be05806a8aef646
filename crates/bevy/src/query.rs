//! Queries from a system.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use walkable::{ErrorKind, Nav, RayHit, Result, Route};

use crate::Navigation;

/// Asks the navmesh as it is now. Each call fails with the kind `NotLoaded` while there is none.
#[derive(SystemParam)]
pub struct NavQuery<'w>(Res<'w, Navigation>);

impl NavQuery<'_> {
    /// The navmesh, for all that [`walkable`] can do. Its calls take a `Vec3` for a point.
    ///
    /// # Errors
    /// There is none yet.
    pub fn nav(&self) -> Result<&Nav> {
        let none = || ErrorKind::NotLoaded.because("there is no navmesh yet; wait for `NavReady`");
        self.0.nav().ok_or_else(none)
    }

    /// The cheapest route between two points.
    ///
    /// # Errors
    /// A point is not near the navmesh.
    pub fn path(&self, from: Vec3, to: Vec3) -> Result<Route> {
        self.nav()?.path(from, to)
    }

    /// Where an agent would stand that is put at a point.
    ///
    /// # Errors
    /// The point is not near the navmesh.
    pub fn nearest(&self, point: Vec3) -> Result<Vec3> {
        self.nav()?.nearest(point).map(Vec3::from)
    }

    /// Whether a route leads from one point to another.
    ///
    /// # Errors
    /// A point is not near the navmesh.
    pub fn reachable(&self, from: Vec3, to: Vec3) -> Result<bool> {
        self.nav()?.query().reachable(from, to)
    }

    /// The first wall on a straight walk from one point towards another.
    ///
    /// # Errors
    /// The start is not near the navmesh.
    pub fn raycast(&self, from: Vec3, to: Vec3) -> Result<Option<RayHit>> {
        self.nav()?.query().raycast(from, to)
    }
}
