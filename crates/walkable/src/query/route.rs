//! Paths in the user's coordinates.

use glam::{Vec3, Vec3Swizzles};

use super::with_scratch;
use crate::detour::{Location, Path, Polygon, Search};
use crate::{ErrorKind, Filter, Frame, LinkKind, Mover, PathStatus, Query, Result};

/// A leg that follows the real floor may stray from it by this share of a cell height.
const FLOOR_TOLERANCE: f32 = 0.1;

/// A link, in the direction in which it is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkCrossing {
    /// The link's [id](crate::Link::id). That of a generated link means nothing.
    pub id: u32,
    /// Whether it was placed, or is a generated drop, jump or climb.
    pub kind: LinkKind,
    /// Where the agent leaves the ground.
    pub from: [f32; 3],
    /// Where it lands.
    pub to: [f32; 3],
    pub(crate) frame: Frame,
}

impl LinkCrossing {
    /// The way of the feet, ends included, for animation. That of a placed link is a straight line.
    pub fn arc(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<> {
        let frame = self.frame;
        let [from, to] = [self.from, self.to].map(|end| frame.to_mesh(end));
        self.kind.arc(from, to).map(move |point| frame.to_user(point))
    }
}

/// The points to walk to in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    path: Path,
    points: Vec<[f32; 3]>,
    links: Vec<(usize, u32, LinkKind)>,
    frame: Frame,
    needs_loading: bool,
    is_too_far: bool,
    goal: Option<usize>,
}

impl Route {
    /// How far the route gets. A partial one ends as near the goal as the search came.
    pub fn status(&self) -> PathStatus {
        if self.is_too_far { PathStatus::TooFar } else { self.path.status() }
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

    /// The number of the goal that it reaches, among those given to [`Query::path_to_any`].
    pub fn goal(&self) -> Option<usize> {
        self.goal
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
        self.links.iter().map(|&(point, id, _)| (point, id))
    }

    /// Like [`Self::links`], with each link's kind and arc.
    pub fn crossings(&self) -> impl ExactSizeIterator<Item = (usize, LinkCrossing)> {
        self.links.iter().map(|&(point, id, kind)| {
            // A route that is cut short can end where a link starts.
            let [from, to] =
                [point, point + 1].map(|it| self.points[it.min(self.points.len() - 1)]);
            (point, LinkCrossing { id, kind, from, to, frame: self.frame })
        })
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
        self.route_between(self.locate(from)?, &[self.locate(to)?], route)
    }

    /// A route to whichever of several goals is cheapest to reach, in one search. [`Route::goal`]
    /// tells which. If none can be reached, it is the partial route to the one nearest in a line.
    ///
    /// # Errors
    /// There is no goal, or a point is not near the navmesh.
    pub fn path_to_any(
        &self,
        from: impl Into<[f32; 3]>,
        goals: impl IntoIterator<Item = impl Into<[f32; 3]>>,
    ) -> Result<Route> {
        let goals = goals.into_iter().enumerate();
        let goals = goals.map(|(number, goal)| {
            self.locate(goal).map_err(|it| it.within(format_args!("goal {number}")))
        });
        let mut route = Route::default();
        self.route_between(self.locate(from)?, &goals.collect::<Result<Vec<_>>>()?, &mut route)
            .map(|()| route)
    }

    /// What a route costs under the filter. At a cost of 1 that is its length on the navmesh.
    pub fn cost(&self, route: &Route) -> f32 {
        route.path.cost(self.nav.mesh(), self.filter)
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
        self.route_between(placed.location(), &[self.locate(to)?], route)
    }

    /// Returns the goal's number, if a search chose it.
    fn search(
        &self,
        search: &mut Search,
        from: Location,
        goals: &[Location],
        path: &mut Path,
    ) -> Result<Option<usize>> {
        let mesh = self.nav.mesh();
        let options = self.options.path;
        let all = goals.iter().copied();
        if self.options.best {
            search.best_path_to_any(mesh, from, all, self.filter, options, path)?;
            return Ok(path.goal());
        }
        // The other searches take one goal and know no limit, so this one goes ahead of them.
        let mut chosen = Some(0);
        if goals.len() != 1 || options.max_length() < f32::INFINITY {
            let status = match self.options.shortest || goals.len() == 1 {
                true => search.best_path_to_any(
                    mesh,
                    from,
                    all,
                    &Unweighted(self.filter),
                    options,
                    path,
                ),
                false => search.best_path_to_any(mesh, from, all, self.filter, options, path),
            }?;
            chosen = path.goal().filter(|_| status != PathStatus::TooFar);
        }
        if let Some(goal) = chosen {
            let find =
                if self.options.shortest { Search::shortest_path } else { Search::find_path };
            find(search, mesh, from, goals[goal], self.filter, options, path)?;
        }
        Ok(chosen)
    }

    fn route_between(&self, from: Location, goals: &[Location], route: &mut Route) -> Result<()> {
        let options = self.options.path;
        let limit = options.max_length();
        if limit.is_nan() || limit < 0.0 {
            return Err(ErrorKind::InvalidArgument
                .because(format_args!("the greatest length cannot be {limit}; give 0 or more")));
        }
        let goal =
            with_scratch(|scratch| self.search(&mut scratch.search, from, goals, &mut route.path))?;
        route.is_too_far = limit < f32::INFINITY && route.path.length() > limit;
        if route.is_too_far {
            let start = from.point();
            let corridor = [from.polygon()];
            self.nav.mesh().straight_path(start, start, &corridor, options, &mut route.path)?;
        }
        route.goal = goal.filter(|_| route.is_complete());
        route.needs_loading = route.status() == PathStatus::Partial
            && self.way_to_unloaded(from, |polygon| self.filter.passes(polygon)).is_some();
        self.write_points(route);
        Ok(())
    }

    /// A path that a search of [`detour`](crate::detour) found on [`Nav::mesh`](crate::Nav::mesh),
    /// as a route in your coordinates.
    pub fn route_of(&self, path: Path) -> Route {
        let mut route = Route { goal: path.goal(), path, ..Route::default() };
        self.write_points(&mut route);
        route
    }

    fn write_points(&self, route: &mut Route) {
        let options = self.options.path;
        route.frame = self.nav.frame();
        route.points.clear();
        route.links.clear();
        let waypoints = route.path.waypoints();
        for (place, waypoint) in waypoints.iter().enumerate() {
            let link = waypoint.link_id().zip(waypoint.link_kind());
            route.links.extend(link.map(|(id, kind)| (route.points.len(), id, kind)));
            let point = Vec3::from(waypoint.point());
            route.points.push(point.with_y(self.floor_under(point.into())).into());
            if let Some(next) = waypoints.get(place + 1).filter(|_| {
                options.follow_ground() && self.exact().is_some() && waypoint.link_id().is_none()
            }) {
                self.follow_floor(point, next.point().into(), &mut route.points);
            }
        }
        route.points.iter_mut().for_each(|point| *point = self.nav.frame().to_user(*point));
    }

    /// Whether a route can still be walked: its polygons and links are all there, and open. If not,
    /// find the path again. This does not tell that a better way has opened, or that a partial route
    /// could now be complete; [`NavMesh::revision`](crate::detour::NavMesh::revision) tells that something has changed.
    pub fn is_open(&self, route: &Route) -> bool {
        let mesh = self.nav.mesh();
        let polygons = route.path.polygons();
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
        let mut previous = Vec3::from(start);
        let mut start = (0, start[1]);
        let mut slopes = (f32::MIN, f32::MAX);
        for step in 1..=steps {
            let point = floor_at(step);
            if !(slopes.0..=slopes.1).contains(&((point.y - start.1) / (step - start.0) as f32)) {
                points.push(previous.into());
                (start, slopes) = ((step - 1, previous.y), (f32::MIN, f32::MAX));
            }
            let rise = point.y - start.1;
            let run = (step - start.0) as f32;
            (previous, slopes) = (
                point,
                (slopes.0.max((rise - tolerance) / run), slopes.1.min((rise + tolerance) / run)),
            );
        }
    }
}

/// A filter without its costs.
struct Unweighted<'a, F: ?Sized>(&'a F);

impl<F: Filter + ?Sized> Filter for Unweighted<'_, F> {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        self.0.passes(polygon)
    }
}
