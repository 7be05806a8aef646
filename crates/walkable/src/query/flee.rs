//! A place to run to.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Scratch, with_scratch};
use crate::detour::{Location, Path, Ray};
use crate::{ErrorKind, Filter, PathOptions, PathStatus, Query, Result};

/// One place is tried in each of these directions, and in the opposite one.
const DIRECTIONS: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [0.92, 0.38],
    [0.7, 0.7],
    [0.38, 0.92],
    [0.0, 1.0],
    [-0.38, 0.92],
    [-0.7, 0.7],
    [-0.92, 0.38],
];
/// Each step nearer to the threat on the way counts against this many gained at the end.
const APPROACH_PENALTY: f32 = 2.0;

impl<F: Filter + ?Sized> Query<'_, F> {
    /// A place within a walk of `distance` from `from`, as far from `threat` as can be, by a way
    /// that does not lead past the threat. One who is cornered gets the place where they stand.
    ///
    /// # Errors
    /// `from` is not near the navmesh, a number is not finite, the distance is negative, or ground within it is not loaded.
    pub fn flee(
        &self,
        from: impl Into<[f32; 3]>,
        threat: impl Into<[f32; 3]>,
        distance: f32,
    ) -> Result<[f32; 3]> {
        if !(0.0..=f32::MAX).contains(&distance) {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "the distance cannot be {distance}; give a finite one, 0 or more"
            )));
        }
        let from = self.locate(from)?;
        let threat = Vec3::from(self.nav.to_mesh(threat)?);
        self.require_ways(from, distance)?;
        let mesh = self.nav.mesh();
        let start = Vec3::from(from.point());
        with_scratch(|Scratch { search, surroundings, path, .. }| {
            search.polygons_around_circle(mesh, from, distance, self.filter, surroundings)?;
            let mut best = (start.distance(threat), from);
            for direction in DIRECTIONS.into_iter().map(Vec2::from).flat_map(|it| [it, -it]) {
                let aim = start + Vec3::new(direction.x, 0.0, direction.y) * distance;
                let miss = |place: &Location| Vec3::from(place.point()).xz().distance(aim.xz());
                let ground = surroundings.reached().iter().flat_map(|it| mesh.polygon(it.polygon));
                let places = ground.filter(|it| !it.is_link()).map(|it| it.closest_point(aim));
                let Some(place) = places.min_by(|a, b| miss(a).total_cmp(&miss(b))) else {
                    continue;
                };
                let options = PathOptions::new();
                if search.best_path(mesh, from, place, self.filter, options, path)?
                    == PathStatus::Complete
                {
                    let (end, nearest) = self.run_along(path, distance, threat)?;
                    let risk = (start.distance(threat) - nearest).max(0.0);
                    let safety = Vec3::from(end.point()).distance(threat) - APPROACH_PENALTY * risk;
                    best = if safety > best.0 { (safety, end) } else { best };
                }
            }
            Ok(self.point_of(best.1))
        })
    }

    /// Where one gets on a path within a distance, and how near that comes to a point.
    fn run_along(&self, path: &Path, mut left: f32, threat: Vec3) -> Result<(Location, f32)> {
        let mut end = path.waypoints()[0].location();
        let mut nearest = f32::INFINITY;
        for leg in path.waypoints().windows(2) {
            let [from, to] = [leg[0], leg[1]].map(|it| Vec3::from(it.point()));
            let length = from.distance(to).max(f32::MIN_POSITIVE);
            let is_cut = length > left;
            if is_cut && leg[0].link_id().is_some() {
                break;
            }
            let direction = (to - from) / length;
            let run = length.min(left);
            nearest = nearest.min(
                threat.distance(from + direction * direction.dot(threat - from).clamp(0.0, run)),
            );
            if is_cut {
                let ray = self.nav.mesh().raycast(end, from + direction * run, self.filter)?;
                let stop = match ray {
                    Ray::Clear(last) => {
                        self.nav.mesh().polygon(last)?.closest_point(from + direction * run)
                    }
                    Ray::Hit(hit) => hit.location(),
                };
                return Ok((stop, nearest));
            }
            end = leg[1].location();
            left -= length;
        }
        Ok((end, nearest))
    }
}
