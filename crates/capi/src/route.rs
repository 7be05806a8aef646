//! Paths.

use walkable::{LinkCrossing, LinkKind, PathStatus, Route, RouteSearch};
use walkable_requests::shared::{Options, invalid_argument};

use crate::boundary::{answer, create, describe, given, guard, points};
use crate::query::query;
use crate::{WalkableMover, WalkableNav, WalkableOptions, WalkableStatus, WalkableVec3};

/// A route that a search fills in. Reuse it, and it allocates only to grow.
pub struct WalkableRoute(Route);

/// How far a route gets.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkablePathStatus {
    /// It ends as near to its goal as it can.
    #[default]
    Partial = 0,
    /// It ends at its goal.
    Complete = 1,
    /// No route is within `max_length`, and it is its start alone.
    TooFar = 2,
    /// The search was stopped, and it ends as near to its goal as that had got.
    OutOfBudget = 3,
}

impl From<PathStatus> for WalkablePathStatus {
    fn from(value: PathStatus) -> Self {
        match value {
            PathStatus::Complete => Self::Complete,
            PathStatus::TooFar => Self::TooFar,
            PathStatus::OutOfBudget => Self::OutOfBudget,
            _ => Self::Partial,
        }
    }
}

/// Where a link comes from.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkableLinkKind {
    /// You placed it, with an id.
    #[default]
    Placed = 0,
    /// Off a ledge.
    Drop = 1,
    /// Across a gap.
    Jump = 2,
    /// Up to a ledge.
    Climb = 3,
}

impl From<LinkKind> for WalkableLinkKind {
    fn from(value: LinkKind) -> Self {
        match value {
            LinkKind::Drop => Self::Drop,
            LinkKind::Jump => Self::Jump,
            LinkKind::Climb => Self::Climb,
            _ => Self::Placed,
        }
    }
}

/// A route as a whole.
#[repr(C)]
pub struct WalkableRouteInfo {
    /// Its sizeof.
    pub size: u32,
    /// How far it gets.
    pub status: WalkablePathStatus,
    /// The sum of the distances between its points.
    pub length: f32,
    /// Whether it is partial, and loading more may complete it.
    pub needs_loading: bool,
    /// If it is complete, the number of the goal that it reaches.
    pub goal: usize,
    /// How many links it takes.
    pub link_count: usize,
}

/// A link, in the direction in which it is taken.
#[repr(C)]
#[derive(Default)]
pub struct WalkableCrossing {
    /// Its sizeof.
    pub size: u32,
    /// Where it comes from.
    pub kind: WalkableLinkKind,
    /// Its id, if it was placed.
    pub id: u32,
    /// In a route, the number of the point where it starts.
    pub point: usize,
    /// How many points `arc` has.
    pub arc_count: usize,
    /// The way of the feet, from the start to the end.
    pub arc: [WalkableVec3; 17],
}

impl WalkableCrossing {
    pub(crate) fn new(point: usize, link: LinkCrossing) -> Self {
        let mut crossing = Self { kind: link.kind.into(), id: link.id, point, ..Self::default() };
        for (place, point) in crossing.arc.iter_mut().zip(link.arc()) {
            *place = point.into();
            crossing.arc_count += 1;
        }
        crossing
    }
}

/// An empty route.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_route_new() -> Box<WalkableRoute> {
    Box::new(WalkableRoute(Route::default()))
}

/// Ends a route.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_route_free(route: Option<Box<WalkableRoute>>) {
    drop(route);
}

/// Finds a route. If the goal cannot be reached it is partial, which is no error.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_path(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: Option<&mut WalkableRoute>,
) -> WalkableStatus {
    guard(|| query(nav, options)?.path_into(from, to, &mut given("out", out)?.0))
}

/// The same from where a mover stands, which is quicker.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_path_from(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    mover: Option<&WalkableMover>,
    to: WalkableVec3,
    out: Option<&mut WalkableRoute>,
) -> WalkableStatus {
    guard(|| {
        query(nav, options)?.path_from(&given("mover", mover)?.mover, to, &mut given("out", out)?.0)
    })
}

/// A route to whichever of several goals is cheapest to reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_path_to_any(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    goals: *const WalkableVec3,
    count: usize,
    out: Option<&mut WalkableRoute>,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let goals = unsafe { points("goals", goals, count) }?;
        given("out", out)?.0 = query(nav, options)?.path_to_any(from, goals.iter().copied())?;
        Ok(())
    })
}

/// The start, each turn, both ends of each link, and the end. They last until the route is filled again.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_route_points(route: Option<&WalkableRoute>) -> *const WalkableVec3 {
    route.map_or(std::ptr::null(), |route| route.0.points().as_ptr().cast())
}

/// How many points it has. NULL counts as empty.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_route_point_count(route: Option<&WalkableRoute>) -> usize {
    route.map_or(0, |route| route.0.points().len())
}

/// Describes a route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_route_info(
    route: Option<&WalkableRoute>,
    out: *mut WalkableRouteInfo,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let route = &given("route", route)?.0;
            Ok(WalkableRouteInfo {
                size: 0,
                status: route.status().into(),
                length: route.length(),
                needs_loading: route.needs_loading(),
                goal: route.goal().unwrap_or_default(),
                link_count: route.crossings().len(),
            })
        })
    }
}

/// Describes one of the links that it takes, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_route_link(
    route: Option<&WalkableRoute>,
    index: usize,
    out: *mut WalkableCrossing,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let link = given("route", route)?.0.crossings().nth(index);
            let (point, link) = link.ok_or_else(|| {
                invalid_argument(format!(
                    "the route has no link {index}; stay below its `link_count`"
                ))
            })?;
            Ok(WalkableCrossing::new(point, link))
        })
    }
}

/// What a route costs under the options' costs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_route_cost(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    route: Option<&WalkableRoute>,
    out: *mut f32,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.cost(&given("route", route)?.0))) }
}

/// Whether a route can still be walked in this state. If not, find it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_route_is_open(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    route: Option<&WalkableRoute>,
    out: *mut bool,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.is_open(&given("route", route)?.0))) }
}

/// A search for a route, a few steps at a time. If the navmesh changes where it has been, it starts again.
pub struct WalkableSearch(RouteSearch, Options);

/// Starts a search for what walkable_path would give. It keeps a copy of the options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_search_new(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: *mut *mut WalkableSearch,
) -> WalkableStatus {
    let own = options.map(|it| it.0.clone()).unwrap_or_default();
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableSearch(query(nav, options)?.search(from, to)?, own))) }
}

/// Takes up to `steps` steps on the navmesh as it is now, and gives whether the search has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_search_advance(
    search: Option<&mut WalkableSearch>,
    nav: Option<&WalkableNav>,
    steps: usize,
    out: *mut bool,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let WalkableSearch(search, options) = given("search", search)?;
            search.advance(options.on(&given("nav", nav)?.0), steps)
        })
    }
}

/// Gives the route, or before the end the best way so far.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_search_route(
    search: Option<&mut WalkableSearch>,
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableRoute>,
) -> WalkableStatus {
    guard(|| {
        let WalkableSearch(search, options) = given("search", search)?;
        given("out", out)?.0 = search.route(options.on(&given("nav", nav)?.0))?;
        Ok(())
    })
}

/// Ends a search.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_search_free(search: Option<Box<WalkableSearch>>) {
    drop(search);
}
