//! Queries in the user's coordinates.

mod flee;
mod floor;
mod ledge;
mod loaded;
mod mover;
mod route;
mod sight;
mod surroundings;

use std::cell::Cell;

pub use ledge::Ledge;
pub use mover::{Contact, Mover, Slide};
pub use route::{LinkCrossing, Route};
pub use surroundings::{RayHit, WallHit};

use crate::detour::{self, Location, PolyRef, Search};
use crate::{ErrorKind, Filter, Nav, PathOptions, Result, StandardFilter};

/// A thread's memory for queries, which grows to fit and then stays.
#[derive(Default)]
struct Scratch {
    search: Search,
    visited: Vec<PolyRef>,
    surroundings: detour::Surroundings,
    path: detour::Path,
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
    best: bool,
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
                best: false,
                prefer_level: false,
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

    /// Sets whether paths are the shortest there are, ignoring costs, instead of Detour's.
    #[must_use]
    pub fn with_shortest(self, shortest: bool) -> Self {
        Self { options: Options { shortest, ..self.options }, ..self }
    }

    /// Sets whether paths are the cheapest under the filter's costs, instead of Detour's or the
    /// shortest. See [`Search::best_path`].
    #[must_use]
    pub fn with_best(self, best: bool) -> Self {
        Self { options: Options { best, ..self.options }, ..self }
    }

    /// Sets whether a point is put on the storey that it is on, even where another is nearer, as
    /// the one below is under an obstacle. That is the ground within half the agent's height.
    #[must_use]
    pub fn with_prefer_level(self, prefer_level: bool) -> Self {
        Self { options: Options { prefer_level, ..self.options }, ..self }
    }

    /// Sets how paths are searched for and which points they get, such as to follow the ground.
    #[must_use]
    pub fn with_path_options(self, path: PathOptions) -> Self {
        Self { options: Options { path, ..self.options }, ..self }
    }

    /// Sets whether paths, slides and [`Self::ground`] give the height of the level's own floor,
    /// if the bake kept it, instead of the navmesh's. By default they do.
    #[must_use]
    pub fn with_exact_ground(self, exact_ground: bool) -> Self {
        Self { options: Options { exact_ground, ..self.options }, ..self }
    }

    /// The nearest place on the navmesh, in its own axes, for the queries of [`detour`].
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no navmesh within the extents, and
    /// [`ErrorKind::NotLoaded`] if the nearest may be on a tile that is not loaded.
    pub fn locate(&self, point: impl Into<[f32; 3]>) -> Result<Location> {
        let point = point.into();
        let mesh = self.nav.mesh();
        let at = self.nav.to_mesh(point)?;
        let on_level = self.options.prefer_level.then(|| self.on_level(at)).transpose()?.flatten();
        let found = match (on_level, self.options.extents) {
            (Some(found), _) => Ok(found),
            (None, Some(_)) => mesh.nearest(at, self.extents()?, self.filter),
            (None, None) => mesh.snap(at, self.filter),
        };
        if !self.nav.is_all_loaded() {
            self.require_nearest(at, found.as_ref().ok().copied())?;
        }
        found.map_err(|error| self.explain(error, point))
    }

    fn on_level(&self, at: [f32; 3]) -> Result<Option<Location>> {
        let [x, y, z] = self.extents()?;
        let storey = self.nav.agent_size().height() / 2.0 + self.nav.settings().cell_height();
        Ok(self.nav.mesh().nearest(at, [x, y.min(storey), z], self.filter).ok())
    }

    /// The nearest point on the navmesh.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is none within the extents.
    pub fn nearest(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        Ok(self.point_of(self.locate(point)?))
    }

    /// Whether any path leads from one point to the other, without a search. Filters only place
    /// the points, so a shut door between them still gives `true`.
    ///
    /// # Errors
    /// A point is not near the navmesh, or the only ways that may lead there are not loaded.
    pub fn reachable(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Result<bool> {
        let from = self.locate(from)?;
        if self.nav.mesh().reachable(from, self.locate(to)?)? {
            return Ok(true);
        }
        let way = self.way_to_unloaded(from, |_| true);
        way.map_or(Ok(false), |(place, at)| Err(self.nav.not_loaded(place, at)))
    }

    /// The way back from [`Self::locate`]: where a location is, in your coordinates.
    pub fn point_of(&self, location: Location) -> [f32; 3] {
        self.nav.frame().to_user(location.point())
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

    /// Restates a miss in the user's coordinates.
    fn explain(&self, error: detour::Error, point: [f32; 3]) -> crate::Error {
        if error.kind() == detour::ErrorKind::OffMesh {
            self.off_mesh("no navmesh near", point)
        } else {
            error.into()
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
                let up = if self.nav.frame() == crate::Frame::YUp { 'Y' } else { 'Z' };
                format!(
                    "the navmesh spans {low:?} to {high:?} with {up} up, so check the point's axes and units"
                )
            }
            Some(_) => {
                "move the point nearer to walkable ground, or widen the extents or the filter"
                    .into()
            }
        };
        ErrorKind::OffMesh.because(format_args!(
            "the point is off the mesh: {problem} {point:?}, within {extents:?}; {remedy}"
        ))
    }
}
