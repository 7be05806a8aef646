//! What is around a point: rays, walls and random places.

use glam::Vec3;

use super::place::Placer;
use super::with_scratch;
use crate::detour::{PolyRef, Ray};
use crate::{Distances, Filter, Ledge, Query, Result, detour};

/// Where a ray stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How much of the way it got, from 0 to 1.
    pub t: f32,
    /// The place.
    pub point: [f32; 3],
    /// The way straight out from what it hit, of length 1.
    pub normal: [f32; 3],
}

/// The edge of the navmesh nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// How far away it is, seen from above.
    pub distance: f32,
    /// The nearest place on it.
    pub point: [f32; 3],
    /// The way straight out from it: level, and of length 1.
    pub normal: [f32; 3],
    /// If it is a ledge and not a wall.
    pub ledge: Option<Ledge>,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Walks straight over the navmesh from one point towards another, and gives the wall in the
    /// way, if there is one. If the walk ends under or over the storey that `to` is on, that is a
    /// hit too: at its end, with a normal that points straight down or up.
    ///
    /// # Errors
    /// `from` is not near the navmesh, or a point is not finite.
    pub fn raycast(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<Option<RayHit>> {
        let to = self.nav.to_mesh(to)?;
        match self.nav.mesh().raycast(self.locate(from)?, to, self.filter)? {
            Ray::Clear(last) if self.options.prefer_level => self.miss_of_storey(last, to),
            Ray::Clear(_) => Ok(None),
            Ray::Hit(hit) => {
                self.nav.require_wall(hit.location())?;
                Ok(Some(RayHit {
                    t: hit.t(),
                    point: self.point_of(hit.location()),
                    normal: self.nav.frame().to_user(hit.normal()),
                }))
            }
        }
    }

    /// The hit of a ray that has met no wall, if its goal is on another storey than its `last` polygon.
    fn miss_of_storey(&self, last: PolyRef, goal: [f32; 3]) -> Result<Option<RayHit>> {
        let end = self.nav.mesh().polygon(last)?.closest_point(goal);
        if (end.point()[1] - goal[1]).abs() <= self.nav.agent_size().climb() {
            return Ok(None);
        }
        let end = self.standing(end);
        let frame = self.nav.frame();
        Ok(Placer::new(self, goal)?.is_off_storey(end)?.then(|| RayHit {
            t: 1.0,
            point: frame.to_user(end.feet),
            normal: frame.to_user([0.0, (end.feet.y - goal[1]).signum(), 0.0]),
        }))
    }

    /// Detour's small move: to `to`, or else to the nearest place on a wall in the way. To move a
    /// character, [`Self::slide`] is better.
    ///
    /// # Errors
    /// `from` is not near the navmesh, or a point is not finite.
    pub fn move_along_surface(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<[f32; 3]> {
        let from = self.locate(from)?;
        let to = self.nav.to_mesh(to)?;
        let end = with_scratch(|scratch| {
            scratch.search.move_along_surface(
                self.nav.mesh(),
                from,
                to,
                self.filter,
                &mut scratch.visited,
            )
        })?;
        let [x, _, z] = end.point();
        if [x, z] != [to[0], to[2]] {
            self.require_ways(from, Vec3::from(from.point()).distance(to.into()))?;
        }
        Ok(self.point_of(end))
    }

    /// The nearest wall within `radius` of a point, if there is one.
    ///
    /// # Errors
    /// The point is not near the navmesh, or the radius is negative or not finite.
    pub fn nearest_wall(&self, point: impl Into<[f32; 3]>, radius: f32) -> Result<Option<WallHit>> {
        let center = self.locate(point)?;
        let wall = with_scratch(|scratch| {
            scratch.search.nearest_wall(self.nav.mesh(), center, radius, self.filter)
        })?;
        wall.map_or(Ok(()), |wall| self.nav.require_wall(wall.location()))?;
        Ok(wall.map(|wall| WallHit {
            distance: wall.distance(),
            point: self.point_of(wall.location()),
            normal: self.nav.frame().to_user(wall.normal()),
            ledge: self.ledge_at(wall.location().point(), wall.normal()),
        }))
    }

    /// A point anywhere on the loaded navmesh, evenly spread. `random` gives numbers from 0 up to 1.
    ///
    /// # Errors
    /// No polygon passes the filter.
    pub fn random_point(&self, random: impl FnMut() -> f32) -> Result<[f32; 3]> {
        Ok(self.point_of(self.nav.mesh().random_point(self.filter, random)?))
    }

    /// A point that a route leads to from `from`, evenly spread over the loaded ground: a place to spawn.
    ///
    /// # Errors
    /// `from` is not near the navmesh.
    pub fn random_point_from(
        &self,
        from: impl Into<[f32; 3]>,
        random: impl FnMut() -> f32,
    ) -> Result<[f32; 3]> {
        let from = self.locate(from)?;
        let found = with_scratch(|it| {
            it.search.random_point_from(self.nav.mesh(), from, self.filter, random)
        })?;
        Ok(self.point_of(found))
    }

    /// A point within `radius` of `center` that can be reached from it, evenly spread. A range in
    /// place of the radius, such as `5.0..=20.0`, also keeps it that far away.
    ///
    /// # Errors
    /// `center` is not near the navmesh, a distance is not valid, or no ground that far away can be reached.
    pub fn random_point_around(
        &self,
        center: impl Into<[f32; 3]>,
        radius: impl Into<Distances>,
        random: impl FnMut() -> f32,
    ) -> Result<[f32; 3]> {
        let center = self.locate(center)?;
        let radius = radius.into();
        let found = with_scratch(|scratch| {
            scratch.search.random_point_around(self.nav.mesh(), center, radius, self.filter, random)
        });
        // Ground that is not loaded may be why none was found.
        if !found.as_ref().is_err_and(|it| it.kind() == detour::ErrorKind::InvalidArgument) {
            self.nav.require_loaded(center.point(), radius.most())?;
        }
        Ok(self.point_of(found?))
    }
}
