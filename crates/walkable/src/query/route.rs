//! Paths in the user's coordinates.

use glam::{Vec3, Vec3Swizzles};

use super::with_scratch;
use crate::detour::{Location, Method, Path, PathOptions, PolyRef, Waypoint};
use crate::recast::WALKABLE;
use crate::{ErrorKind, Filter, Frame, LinkKind, Mover, PathStatus, Query, Result};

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
    pub(super) path: Path,
    points: Vec<[f32; 3]>,
    /// For each of the path's waypoints, its number among the points.
    corners: Vec<usize>,
    links: Vec<(usize, u32, LinkKind)>,
    frame: Frame,
    needs_loading: bool,
    status: PathStatus,
    goal: Option<usize>,
}

impl Route {
    /// How far the route gets. A partial one ends as near the goal as the search came.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// Whether the route ends at its goal.
    pub fn is_complete(&self) -> bool {
        self.status() == PathStatus::Complete
    }

    /// Whether the route is partial or too far, and a way from its start leads onto ground that is not
    /// loaded. It may become complete when more is.
    pub fn needs_loading(&self) -> bool {
        self.needs_loading
    }

    /// The number of the goal that it reaches, among those given to [`Query::path_to_any`].
    pub fn goal(&self) -> Option<usize> {
        self.goal
    }

    /// The start, each turn, both ends of each link, and the end. Between them are as many as keep
    /// the straight lines within half the agent's climb of the ground.
    pub fn points(&self) -> &[[f32; 3]] {
        &self.points
    }

    /// The sum of the distances between its points.
    pub fn length(&self) -> f32 {
        let legs = self.points.windows(2).map(|leg| Vec3::from(leg[0]).distance(leg[1].into()));
        legs.fold(0.0, |length, leg| length + f64::from(leg)) as f32
    }

    /// The links that it takes, each with the number of the point where it starts.
    pub fn crossings(&self) -> impl ExactSizeIterator<Item = (usize, LinkCrossing)> {
        self.links.iter().map(|&(point, id, kind)| {
            // A route that is cut short can end where a link starts.
            let [from, to] =
                [point, point + 1].map(|it| self.points[it.min(self.points.len() - 1)]);
            (point, LinkCrossing { id, kind, from, to, frame: self.frame })
        })
    }

    /// The polygons and the turns, in the navmesh's axes and at its heights.
    pub fn on_mesh(&self) -> &Path {
        &self.path
    }

    fn truncate(&mut self, most_points: usize) {
        if self.points.len() > most_points {
            self.points.truncate(most_points);
            self.links.retain(|&(point, ..)| point < most_points);
            self.status = PathStatus::Truncated;
        }
    }
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// The cheapest route between two points, each [placed](Self::nearest) on the navmesh. If the
    /// goal cannot be reached, the route is partial, which is not an error.
    ///
    /// # Errors
    /// A point is not near the navmesh, or the options cannot all hold.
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

    /// What a route costs under the filter. At a cost of 1 that is its [length](Route::length).
    pub fn cost(&self, route: &Route) -> f32 {
        let on_mesh = |point: &[f32; 3]| Vec3::from(route.frame.to_mesh(*point));
        let mut cost = 0.0;
        for (leg, ends) in route.path.waypoints().windows(2).enumerate() {
            let [start, end] = [ends[0], ends[1]].map(|it| Vec3::from(it.point()).xz());
            let last = route.corners[leg + 1];
            // Each straight line takes a part of the leg, and pays for the stretches in that part.
            let mut stretches = route.path.stretches(leg).peekable();
            let mut from = 0.0;
            for number in route.corners[leg]..last.min(route.points.len() - 1) {
                let [a, b] = [number, number + 1].map(|it| on_mesh(&route.points[it]));
                let to = if number + 1 == last {
                    1.0
                } else {
                    f64::from(b.xz().distance(start) / end.distance(start))
                };
                let length = f64::from(a.distance(b));
                while let Some((polygon, shares)) = stretches.peek() {
                    let polygon = self.nav.mesh().polygon(*polygon);
                    let unit_cost = polygon.map_or(0.0, |it| it.unit_cost(self.filter));
                    let overlap = shares.end.min(to) - shares.start.max(from);
                    let part = if to > from { overlap.max(0.0) / (to - from) } else { 1.0 };
                    cost += length * part * f64::from(unit_cost);
                    if shares.end >= to {
                        break;
                    }
                    stretches.next();
                }
                from = to;
            }
        }
        (cost as f32).min(f32::MAX)
    }

    /// What the best route to each goal costs, to within a few percent, from one search. At a cost
    /// of 1 that is its length. It is `None` for a goal that is off the navmesh, cannot be reached, or
    /// is beyond the [greatest length](crate::PathOptions::with_max_length), seen from above.
    ///
    /// # Errors
    /// `from` is not near the navmesh, a number is not finite, or the way to a goal may be over ground that is not loaded.
    pub fn distances(
        &self,
        from: impl Into<[f32; 3]>,
        goals: impl IntoIterator<Item = impl Into<[f32; 3]>>,
    ) -> Result<Vec<Option<f32>>> {
        self.check_path_options()?;
        let (from, limit) = (self.locate(from)?, self.options.path.max_length());
        let mut places = Vec::new();
        for (number, goal) in goals.into_iter().enumerate() {
            places.push(match self.locate(goal) {
                Err(error) if error.kind() == ErrorKind::OffMesh => None,
                found => Some(found.map_err(|it| it.within(format_args!("goal {number}")))?),
            });
        }
        let goals = Vec::from_iter(places.iter().copied().flatten());
        let costs = with_scratch(|it| {
            it.search.costs_to(self.nav.mesh(), from, &goals, self.filter, limit)
        })?;
        if costs.contains(&None) {
            self.require_ways(from, limit.min(f32::MAX))?;
        }
        let mut costs = costs.into_iter();
        Ok(places.into_iter().map(|place| place.and_then(|_| costs.next()?)).collect())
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
        self.place_again(&mut placed)?;
        self.route_between(placed.location(), &[self.locate(to)?], route)
    }

    fn check_path_options(&self) -> Result<()> {
        let limit = self.options.path.max_length();
        let has_costs = || (0..=WALKABLE).any(|area| self.filter.least_unit_cost(area) != 1.0);
        let problem = if limit.is_nan() || limit < 0.0 {
            format!("the greatest length cannot be {limit}; give 0 or more")
        } else if self.options.shortest && self.options.best == Some(true) {
            "`best` and `shortest` are two searches; give one".into()
        } else if self.options.shortest && has_costs() {
            "the `shortest` route knows no costs; leave out one of them".into()
        } else {
            return Ok(());
        };
        Err(ErrorKind::InvalidArgument.because(problem))
    }

    pub(super) fn search_options(&self) -> Result<(Method, PathOptions)> {
        self.check_path_options()?;
        let wanted = self.options.path;
        let limit = wanted.max_length();
        // The search only drops what is surely too long. The route's own points decide the rest.
        let mut options = wanted.with_follow_ground(false).with_length_from_above(true);
        if limit < f32::INFINITY {
            let rounding = limit * 1e-4 + self.nav.settings().cell_size() * 1e-2;
            options = options.with_max_length(limit + rounding).with_max_waypoints(usize::MAX);
        }
        let method = match (self.options.shortest, self.options.best) {
            (true, _) => Method::Shortest,
            (false, Some(false)) => Method::Detour,
            (false, _) => Method::Best,
        };
        Ok((method, options))
    }

    fn route_between(&self, from: Location, goals: &[Location], route: &mut Route) -> Result<()> {
        let (method, options) = self.search_options()?;
        with_scratch(|scratch| {
            let search = scratch.search.by(method);
            search.run(self.nav.mesh(), from, goals, self.filter, options, &mut route.path)
        })?;
        self.finish_route(from, route)
    }

    /// Makes the rest of a route from the path that a search has written into it.
    pub(super) fn finish_route(&self, from: Location, route: &mut Route) -> Result<()> {
        let wanted = self.options.path;
        let limit = wanted.max_length();
        self.write_points(route);
        let length = |route: &Route| {
            if wanted.length_from_above() { route.path.length_from_above() } else { route.length() }
        };
        if limit < f32::INFINITY && length(route) > limit {
            let start = from.point();
            let (corridor, (_, options)) = ([from.polygon()], self.search_options()?);
            self.nav.mesh().straight_path(start, start, &corridor, options, &mut route.path)?;
            self.write_points(route);
            route.status = PathStatus::TooFar;
        }
        route.truncate(wanted.max_waypoints().max(1));
        route.goal = route.path.goal().filter(|_| route.is_complete());
        route.needs_loading = match route.status() {
            PathStatus::Partial => {
                self.way_to_unloaded(from, |it| self.filter.passes(it)).is_some()
            }
            PathStatus::TooFar => self.way_to_unloaded_within(from, limit).is_some(),
            _ => false,
        };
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
        let Route { path, points, corners, links, .. } = route;
        points.clear();
        corners.clear();
        links.clear();
        let follows_ground = self.options.path.follow_ground_or(true);
        // Where a leg starts, unless that is a link.
        let mut start = None;
        with_scratch(|scratch| {
            for (number, waypoint) in path.waypoints().iter().enumerate() {
                let feet = self.feet_at(waypoint, follows_ground);
                if let Some(start) = start.filter(|_| follows_ground) {
                    self.follow_ground(
                        (path, number - 1),
                        [start, feet],
                        &mut scratch.profile,
                        points,
                    );
                }
                let link = waypoint.link_id();
                if let Some(id) = link {
                    links.push((points.len(), id, self.kind_of_link(path, waypoint)));
                }
                corners.push(points.len());
                points.push(feet.into());
                start = link.is_none().then_some(feet);
            }
        });
        route.frame = self.nav.frame();
        route.status = route.path.status();
        route.points.iter_mut().for_each(|point| *point = route.frame.to_user(*point));
    }

    /// Of the link that a path takes from a waypoint.
    fn kind_of_link(&self, path: &Path, waypoint: &Waypoint) -> LinkKind {
        let polygon = self.nav.mesh().polygon(path.polygons()[waypoint.corridor_index()]);
        polygon.ok().and_then(|it| it.link()).map_or(LinkKind::Placed, |link| link.kind())
    }

    /// Detour leaves a waypoint in the middle of an edge at the straight edge's height, and so do
    /// its corners here where there is no better floor to put them on.
    fn feet_at(&self, waypoint: &Waypoint, follows_ground: bool) -> Vec3 {
        let mut point = waypoint.point();
        if (follows_ground || self.floors().is_some())
            && let Ok(polygon) = self.nav.mesh().polygon(waypoint.location().polygon())
        {
            point[1] = polygon.height(point);
        }
        self.feet(point)
    }

    /// Whether a route can still be walked: its polygons and links are all there, and open. If not,
    /// find the path again. This does not tell that a better way has opened, or that a partial route
    /// could now be complete; [`NavMesh::revision`](crate::detour::NavMesh::revision) tells that something has changed.
    pub fn is_open(&self, route: &Route) -> bool {
        self.is_corridor_open(route.path.polygons())
    }

    /// The same, for a language that keeps a route as plain values.
    #[doc(hidden)]
    pub fn is_corridor_open(&self, polygons: &[PolyRef]) -> bool {
        let mesh = self.nav.mesh();
        // As in a search, the first polygon need not pass: an agent can leave a door that shuts on it.
        let is_open = |(place, &id)| {
            mesh.polygon(id).is_ok_and(|polygon| place == 0 || self.filter.passes(polygon))
        };
        !polygons.is_empty() && polygons.iter().enumerate().all(is_open)
    }
}
