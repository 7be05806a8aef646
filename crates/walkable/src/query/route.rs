//! Paths in the user's coordinates.

use glam::{Vec3, Vec3Swizzles};

use super::with_scratch;
use crate::detour::{Location, Path};
use crate::{Filter, Mover, PathStatus, Query, Result};

/// A leg that follows the real floor may stray from it by this share of a cell height.
const FLOOR_TOLERANCE: f32 = 0.1;

/// The points to walk to in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    path: Path,
    points: Vec<[f32; 3]>,
    links: Vec<(usize, u32)>,
    needs_loading: bool,
}

impl Route {
    /// How far the route gets. A partial one ends as near the goal as the search came.
    pub fn status(&self) -> PathStatus {
        self.path.status()
    }

    /// Whether the route ends at its goal.
    pub fn is_complete(&self) -> bool {
        self.status() == PathStatus::Complete
    }

    /// Whether the route is partial, and a way from its start leads onto ground that is not
    /// loaded. It may become complete when more is.
    pub fn needs_loading(&self) -> bool {
        self.needs_loading
    }

    /// The start, each turn, both ends of each link, and the end.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points
    }

    /// The sum of the distances between its points.
    pub fn length(&self) -> f32 {
        self.points
            .windows(2)
            .fold(0.0, |length, leg| length + Vec3::from(leg[0]).distance(leg[1].into()))
    }

    /// The links that it takes: the number of the point where each starts, and the link's id.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (usize, u32)> {
        self.links.iter().copied()
    }

    /// The polygons and waypoints, in the navmesh's axes.
    pub fn on_mesh(&self) -> &Path {
        &self.path
    }
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// A route between the places on the navmesh nearest to two points. If the goal cannot be
    /// reached, the route is partial, which is not an error.
    ///
    /// # Errors
    /// A point is not near the navmesh.
    pub fn path(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Result<Route> {
        let mut route = Route::default();
        self.path_into(from, to, &mut route).map(|()| route)
    }

    /// Like [`Self::path`], into a route that is reused, so that nothing is allocated.
    ///
    /// # Errors
    /// A point is not near the navmesh. `route` is then as it was.
    pub fn path_into(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
        route: &mut Route,
    ) -> Result<()> {
        self.route_between(self.locate(from)?, self.locate(to)?, route)
    }

    /// Like [`Self::path_into`], from where a mover stands. That needs no search for the start, and
    /// works where the filter does not pass its ground, as in a door that has just shut.
    ///
    /// # Errors
    /// `to` is not near the navmesh, or the mover has no floor. `route` is then as it was.
    pub fn path_from(
        &self,
        mover: &Mover,
        to: impl Into<[f32; 3]>,
        route: &mut Route,
    ) -> Result<()> {
        let mut placed = mover.on_mesh();
        self.require_floor(&placed)?;
        placed.place(self.nav.mesh(), self.filter)?;
        self.route_between(placed.location(), self.locate(to)?, route)
    }

    fn route_between(&self, from: Location, to: Location, route: &mut Route) -> Result<()> {
        let (mesh, options) = (self.nav.mesh(), self.options.path);
        with_scratch(|scratch| {
            let find = if self.options.shortest {
                crate::detour::Search::shortest_path
            } else {
                crate::detour::Search::find_path
            };
            find(&mut scratch.search, mesh, from, to, self.filter, options, &mut route.path)
        })?;
        route.needs_loading = route.status() == PathStatus::Partial
            && self.way_to_unloaded(from, |polygon| self.filter.passes(polygon)).is_some();
        route.points.clear();
        route.links.clear();
        let waypoints = route.path.waypoints();
        for (place, waypoint) in waypoints.iter().enumerate() {
            route.links.extend(waypoint.link_id().map(|id| (route.points.len(), id)));
            let point = Vec3::from(waypoint.point());
            route.points.push(point.with_y(self.floor_under(point.into())).into());
            if let Some(next) = waypoints.get(place + 1).filter(|_| {
                options.follow_ground() && self.exact().is_some() && waypoint.link_id().is_none()
            }) {
                self.follow_floor(point, next.point().into(), &mut route.points);
            }
        }
        route.points.iter_mut().for_each(|point| *point = self.nav.frame().to_user(*point));
        Ok(())
    }

    /// Whether a route can still be walked: its polygons and links are all there, and open. If not,
    /// find the path again. This does not tell that a better way has opened, or that a partial route
    /// could now be complete; [`NavMesh::revision`](crate::detour::NavMesh::revision) tells that something has changed.
    pub fn is_open(&self, route: &Route) -> bool {
        let (mesh, polygons) = (self.nav.mesh(), route.path.polygons());
        // As in a search, the first polygon need not pass: an agent can leave a door that shuts on it.
        let is_open = |(place, &id)| {
            mesh.polygon(id).is_ok_and(|polygon| place == 0 || self.filter.passes(polygon))
        };
        !polygons.is_empty() && polygons.iter().enumerate().all(is_open)
    }

    /// Adds the points between two waypoints at which the real floor bends, looking once in each cell.
    fn follow_floor(&self, from: Vec3, to: Vec3, points: &mut Vec<[f32; 3]>) {
        let settings = self.nav.settings();
        let steps =
            (from.xz().distance(to.xz()) / settings.cell_size()).ceil().min(65_536.0) as u32;
        let floor_at = |step: u32| {
            let point = from + (to - from) * (step as f32 / steps as f32);
            point.with_y(self.floor_under(point.into()))
        };
        // A leg goes on while one straight slope from its start passes close to every sample.
        let tolerance = settings.cell_height() * FLOOR_TOLERANCE;
        let Some(&start) = points.last() else { return };
        let (mut start, mut previous, mut slopes) =
            ((0, start[1]), Vec3::from(start), (f32::MIN, f32::MAX));
        for step in 1..=steps {
            let point = floor_at(step);
            if !(slopes.0..=slopes.1).contains(&((point.y - start.1) / (step - start.0) as f32)) {
                points.push(previous.into());
                (start, slopes) = ((step - 1, previous.y), (f32::MIN, f32::MAX));
            }
            let (rise, run) = (point.y - start.1, (step - start.0) as f32);
            (previous, slopes) = (
                point,
                (slopes.0.max((rise - tolerance) / run), slopes.1.min((rise + tolerance) / run)),
            );
        }
    }
}
