//! Queries in the user's coordinates.

mod check_move;
mod displace;
mod flee;
mod floors;
mod ground;
mod ledge;
mod loaded;
mod mover;
mod place;
mod polygons;
mod profile;
mod route;
mod search;
mod sight;
mod surroundings;
mod top_down;
mod walls;

use std::cell::Cell;

pub use check_move::CheckedMove;
use floors::Floors;
use glam::Vec3;
pub use ledge::Ledge;
pub use mover::{Contact, Mover, Slide};
use place::Placer;
pub use polygons::Polygons;
pub use route::{LinkCrossing, Route};
pub use search::RouteSearch;
pub use surroundings::{RayHit, WallHit};
pub use top_down::TopDown;

use crate::detour::{self, Location, PolyRef, Search};
use crate::{ErrorKind, Filter, Nav, PathOptions, Result, StandardFilter};

/// A thread's memory for queries, which grows to fit and then stays.
#[derive(Default)]
struct Scratch {
    search: Search,
    visited: Vec<PolyRef>,
    surroundings: detour::Surroundings,
    path: detour::Path,
    candidates: Vec<(f32, Location)>,
    profile: profile::Profile,
}

fn with_scratch<R>(work: impl FnOnce(&mut Scratch) -> R) -> R {
    thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    // Taken out while in use, so that a filter may itself run a query.
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let result = work(&mut scratch);
    SCRATCH.set(Some(scratch));
    result
}

/// A [`Nav`] with options for its queries. Every point, vector and extent is in your coordinates.
///
/// ```
/// # use walkable::{Level, Settings, StandardFilter};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let nav = walkable::bake(&Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?, &Settings::default())?;
/// let no_doors = StandardFilter::new().with_exclude(4);
/// let route = nav.query().with_filter(&no_doors).with_shortest(true).path([2.0, 0.0, 2.0], [18.0, 0.0, 2.0])?;
/// assert_eq!(route.length(), 16.0);
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Debug)]
pub struct Query<'a, F: ?Sized = StandardFilter> {
    nav: &'a Nav,
    filter: &'a F,
    options: Options,
}

#[derive(Clone, Copy, Debug)]
struct Options {
    extents: Option<[f32; 3]>,
    path: PathOptions,
    shortest: bool,
    /// Unless it is left to `shortest`.
    best: Option<bool>,
    prefer_level: bool,
    exact_ground: bool,
    mode: crate::slide::Mode,
}

impl<F: ?Sized> Clone for Query<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: ?Sized> Copy for Query<'_, F> {}

impl Nav {
    /// Starts a query, for the ones that `Nav` has no short form of, or to give options.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        const EVERYWHERE: &StandardFilter = &StandardFilter::new();
        Query {
            nav: self,
            filter: EVERYWHERE,
            options: Options {
                extents: None,
                path: PathOptions::new(),
                shortest: false,
                best: None,
                prefer_level: true,
                exact_ground: true,
                mode: crate::slide::Mode::Slide,
            },
        }
    }

    /// A route between two points. See [`Query::path`].
    ///
    /// # Errors
    /// A point is not near the navmesh.
    pub fn path(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Result<Route> {
        self.query().path(from, to)
    }

    /// The nearest point on the navmesh. See [`Query::nearest`].
    ///
    /// # Errors
    /// The point is not near the navmesh.
    pub fn nearest(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        self.query().nearest(point)
    }

    /// The floor straight below or above a point. See [`Query::ground`].
    ///
    /// # Errors
    /// There is no floor there.
    pub fn ground(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        self.query().ground(point)
    }
}

impl<'a, F: Filter + ?Sized> Query<'a, F> {
    /// The baked level that is queried.
    pub fn nav(&self) -> &'a Nav {
        self.nav
    }

    /// The filter that is used.
    pub fn filter(&self) -> &'a F {
        self.filter
    }

    /// Sets which polygons may be used, and what they cost. By default all with any flag may.
    ///
    /// A filter of your own sees polygons in the navmesh's axes; [`Frame::to_user`](crate::Frame::to_user) converts.
    pub fn with_filter<G: Filter + ?Sized>(self, filter: &'a G) -> Query<'a, G> {
        Query { nav: self.nav, filter, options: self.options }
    }

    /// Sets the half sizes of the box in which a point is put on the navmesh. By default that is
    /// the agent's height sideways, and twice that up and down.
    #[must_use]
    pub fn with_extents(self, extents: impl Into<[f32; 3]>) -> Self {
        Self { options: Options { extents: Some(extents.into()), ..self.options }, ..self }
    }

    /// Sets whether paths are the shortest there are, seen from above, instead of the cheapest. It
    /// is an error to ask for such a path with a filter that has costs.
    #[must_use]
    pub fn with_shortest(self, shortest: bool) -> Self {
        Self { options: Options { shortest, ..self.options }, ..self }
    }

    /// Sets whether paths are the [cheapest](Search::best_path) under the filter's costs, as they
    /// are by default. With `false` they are [Detour's](Search::find_path).
    #[must_use]
    pub fn with_best(self, best: bool) -> Self {
        Self { options: Options { best: Some(best), ..self.options }, ..self }
    }

    /// Sets whether a point stays on its storey and on its side of a wall, as it does by default.
    /// With `false` it goes to the nearest ground and a ray ignores its goal's height, as in Detour.
    #[must_use]
    pub fn with_prefer_level(self, prefer_level: bool) -> Self {
        Self { options: Options { prefer_level, ..self.options }, ..self }
    }

    /// Sets how paths are searched for and which points they get. They follow the ground unless
    /// these say [not to](PathOptions::with_follow_ground).
    #[must_use]
    pub fn with_path_options(self, path: PathOptions) -> Self {
        Self { options: Options { path, ..self.options }, ..self }
    }

    /// Sets whether queries use the level's own triangles, as they do by default. With `false`
    /// points have the navmesh's heights, and walls hide nothing.
    #[must_use]
    pub fn with_exact_ground(self, exact_ground: bool) -> Self {
        Self { options: Options { exact_ground, ..self.options }, ..self }
    }

    /// Like [`Self::nearest`], but the place on the navmesh in its own axes, for the queries of
    /// [`detour`].
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no navmesh within the extents, and
    /// [`ErrorKind::NotLoaded`] if the nearest may be on a tile that is not loaded.
    pub fn locate(&self, point: impl Into<[f32; 3]>) -> Result<Location> {
        let point = point.into();
        let at = self.nav.to_mesh(point)?;
        let (found, is_nearest) = if self.options.prefer_level {
            let placed = Placer::new(self, at)?.place()?;
            (placed.map(|it| it.location), placed.is_some_and(|it| it.is_on_storey))
        } else {
            (self.snap(at)?, true)
        };
        if !self.nav.is_all_loaded() {
            self.require_nearest(at, found.filter(|_| is_nearest))?;
        }
        found.ok_or_else(|| self.off_mesh("no navmesh near", point))
    }

    /// Detour's nearest point.
    fn snap(&self, at: [f32; 3]) -> Result<Option<Location>> {
        let found = match self.options.extents {
            Some(_) => self.nav.mesh().nearest(at, self.extents()?, self.filter),
            None => self.nav.mesh().snap(at, self.filter),
        };
        match found {
            Err(error) if error.kind() == detour::ErrorKind::OffMesh => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    /// Where an agent would stand that is put at a point. Within the extents, that is the first of:
    ///
    /// 1. the ground straight above or below the point, on its storey;
    /// 2. the nearest ground on its storey that no wall of the level hides from it;
    /// 3. the nearest ground that is not hidden.
    ///
    /// For a point inside a solid, that solid hides nothing. Every query places its points so.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no such ground.
    pub fn nearest(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        Ok(self.point_of(self.locate(point)?))
    }

    /// Whether [`Self::path`] would be complete. It is far quicker than finding the path.
    ///
    /// # Errors
    /// A point is not near the navmesh, or the only ways that may lead there are not loaded.
    pub fn reachable(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Result<bool> {
        let [from, to] = [self.locate(from)?, self.locate(to)?];
        if with_scratch(|it| it.search.reachable(self.nav.mesh(), from, to, self.filter))? {
            return Ok(true);
        }
        let way = self.way_to_unloaded(from, |polygon| self.filter.passes(polygon));
        way.map_or(Ok(false), |(place, at)| Err(self.nav.not_loaded(place, at)))
    }

    /// The way back from [`Self::locate`]: where one stands at a location, in your coordinates.
    pub fn point_of(&self, location: Location) -> [f32; 3] {
        self.underfoot(location.point())
    }

    /// The floor at a point of the navmesh, in the user's coordinates.
    #[inline]
    pub(crate) fn underfoot(&self, on_mesh: [f32; 3]) -> [f32; 3] {
        self.nav.frame().to_user(self.feet(on_mesh))
    }

    /// The same in the navmesh's axes.
    #[inline]
    pub(crate) fn feet(&self, on_mesh: [f32; 3]) -> Vec3 {
        let point = Vec3::from(on_mesh);
        self.floors().map_or(point, |floors| point.with_y(floors.under(point)))
    }

    #[inline]
    fn floors(&self) -> Option<Floors<'a>> {
        Floors::of(self.nav).filter(|_| self.options.exact_ground)
    }

    /// In the navmesh's axes.
    fn extents(&self) -> Result<[f32; 3]> {
        match self.options.extents {
            None => Ok(self.nav.agent_size().extents()),
            Some(extents) if extents.iter().all(|size| size.is_finite() && *size >= 0.0) => {
                Ok(self.nav.frame().sizes_to_mesh(extents))
            }
            Some(extents) => Err(ErrorKind::InvalidArgument.because(format_args!(
                "the extents cannot be {extents:?}; give finite half sizes, 0 or more"
            ))),
        }
    }

    #[cold]
    fn off_mesh(&self, problem: &str, point: [f32; 3]) -> crate::Error {
        let extents = self.nav.frame().to_user(self.extents().unwrap_or_default()).map(f32::abs);
        let remedy = match self.nav.bounds() {
            _ if !self.nav.is_all_loaded() => {
                "there is none to load there either, so check the point's axes and units".into()
            }
            None => "this agent's navmesh is empty".into(),
            Some([low, high])
                if (0..3).any(|axis| {
                    point[axis] + extents[axis] < low[axis]
                        || point[axis] - extents[axis] > high[axis]
                }) =>
            {
                let [low, high] =
                    [low, high].map(|corner| corner.map(|number| (number * 10.0).round() / 10.0));
                let up = self.nav.frame().up();
                format!(
                    "the navmesh spans {low:?} to {high:?} with {up} up, so check the point's axes and units"
                )
            }
            Some(_) => {
                "move the point nearer to walkable ground on its side of any wall, or widen the extents or the filter"
                    .into()
            }
        };
        ErrorKind::OffMesh.because(format_args!(
            "the point is off the mesh: {problem} {point:?}, within {extents:?}; {remedy}"
        ))
    }
}
