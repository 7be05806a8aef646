//! Questions about places.

use walkable::{Query, RayHit, Result};
use walkable_requests::shared::{Among, Edge, Options, filter, random_point};

use crate::boundary::{
    answer, create, describe, fill, given, guard, items, points, read, unless_zero,
};
use crate::{WalkableNav, WalkableStatus, WalkableVec3};

/// A filter and other options, for any number of queries on any navmesh. Wherever a call takes them, NULL is the defaults.
pub struct WalkableOptions(pub(crate) Options);

/// What a unit of distance costs in an area.
#[repr(C)]
pub struct WalkableCost {
    /// From 0 to 63.
    pub area: u8,
    /// From 0 up.
    pub cost: f32,
}

/// A choice that is on unless you turn it off. `true` turns it on too, but `false` is the default.
pub type WalkableSwitch = u8;
/// As is right for the other options.
pub const WALKABLE_DEFAULT: WalkableSwitch = 0;
/// On.
pub const WALKABLE_ON: WalkableSwitch = 1;
/// Off.
pub const WALKABLE_OFF: WalkableSwitch = 2;

fn switch(value: WalkableSwitch) -> Option<bool> {
    (value != WALKABLE_DEFAULT).then_some(value != WALKABLE_OFF)
}

/// What options are made from.
#[repr(C)]
pub struct WalkableOptionsDef {
    /// Its sizeof.
    pub size: u32,
    /// Paths are the cheapest. Off, they are Detour's.
    pub best: WalkableSwitch,
    /// Paths are the shortest seen from above. It cannot be combined with `costs`, or with `best` on.
    pub shortest: bool,
    /// Paths keep within half the agent's climb of the ground. Off, they have only their corners.
    pub follow_ground: WalkableSwitch,
    /// A point stays on its storey and its side of a wall. Off, it goes to the nearest ground.
    pub prefer_level: WalkableSwitch,
    /// A slide ends at the first wall.
    pub stop_at_wall: bool,
    /// Ground needs one of these flags. 0 is all of them.
    pub include: u16,
    /// Ground must have none of these flags.
    pub exclude: u16,
    /// A longer path is too far. 0 is no limit.
    pub max_length: f32,
    /// Half sizes of the box in which a point is put on the navmesh. All 0 is the agent's usual box.
    pub extents: WalkableVec3,
    /// For the areas that do not cost 1.
    pub costs: *const WalkableCost,
    /// How many there are.
    pub cost_count: usize,
    /// The keys of the shut doors that may be passed.
    pub keys: *const u8,
    /// How many there are.
    pub key_count: usize,
    /// The most steps that a search may take. 0 is no limit.
    pub budget: usize,
    /// Points are on the level's own triangles, and its walls hide ground. Off, they have the navmesh's heights.
    pub exact_ground: WalkableSwitch,
}

/// Where a ray stopped.
#[repr(C)]
#[derive(Default)]
pub struct WalkableHit {
    /// Its sizeof.
    pub size: u32,
    /// Whether it did. If not, the rest is zero.
    pub hit: bool,
    /// How much of the way it got, from 0 to 1.
    pub t: f32,
    /// The place.
    pub point: WalkableVec3,
    /// The way straight out from what it hit.
    pub normal: WalkableVec3,
}

/// An edge of the navmesh.
#[repr(C)]
#[derive(Default)]
pub struct WalkableEdge {
    /// Its sizeof.
    pub size: u32,
    /// Whether there is one. If not, the rest is zero.
    pub found: bool,
    /// Whether it is a ledge. Only a bake with `ledges` or jumps knows of any.
    pub is_ledge: bool,
    /// Whether it is a ledge with ground below.
    pub has_landing: bool,
    /// How far away it is, seen from above.
    pub distance: f32,
    /// The nearest place on it.
    pub point: WalkableVec3,
    /// The way straight back from it.
    pub normal: WalkableVec3,
    /// How far down that ground is.
    pub drop: f32,
    /// Where one would come down.
    pub landing: WalkableVec3,
}

impl From<Option<RayHit>> for WalkableHit {
    fn from(hit: Option<RayHit>) -> Self {
        hit.map_or_else(Self::default, |RayHit { t, point, normal, .. }| Self {
            size: 0,
            hit: true,
            t,
            point: point.into(),
            normal: normal.into(),
        })
    }
}

impl From<Edge> for WalkableEdge {
    fn from(edge: Edge) -> Self {
        Self {
            size: 0,
            found: true,
            is_ledge: edge.is_ledge,
            has_landing: edge.landing.is_some(),
            distance: edge.distance,
            point: edge.point.into(),
            normal: edge.normal.into(),
            drop: edge.drop.unwrap_or_default(),
            landing: edge.landing.unwrap_or_default().into(),
        }
    }
}

#[inline]
pub(crate) fn query<'a>(
    nav: Option<&'a WalkableNav>,
    options: Option<&'a WalkableOptions>,
) -> Result<Query<'a>> {
    let nav = &given("nav", nav)?.0;
    Ok(options.map_or_else(|| nav.query(), |options| options.0.on(nav)))
}

/// Makes options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_options_new(
    def: *const WalkableOptionsDef,
    out: *mut *mut WalkableOptions,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            let def = read("def", def)?;
            let costs = items("costs", def.costs, def.cost_count)?;
            let costs = costs.iter().map(|it| (it.area, it.cost));
            Ok(WalkableOptions(Options {
                best: switch(def.best),
                shortest: def.shortest,
                follow_ground: switch(def.follow_ground),
                prefer_level: switch(def.prefer_level),
                exact_ground: switch(def.exact_ground),
                budget: unless_zero(def.budget),
                stop_at_wall: def.stop_at_wall,
                max_length: unless_zero(def.max_length),
                extents: unless_zero(def.extents).map(Into::into),
                filter: filter(
                    unless_zero(def.include),
                    Some(def.exclude),
                    costs,
                    items("keys", def.keys, def.key_count)?.iter().copied(),
                )?,
            }))
        })
    }
}

/// Ends a set of options.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_options_free(options: Option<Box<WalkableOptions>>) {
    drop(options);
}

/// The nearest point on the navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nearest(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.nearest(at)?.into())) }
}

/// The floor straight below or above a point, within the extents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_ground(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.ground(at)?.into())) }
}

/// The first floor straight down from a point, however far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_ground_below(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.ground_below(at)?.into())) }
}

/// A point anywhere on the navmesh. One seed always gives one point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_random_point(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    seed: u64,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(random_point(query(nav, options)?, seed, Among::All)?.into())) }
}

/// A point that a route leads to from another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_random_point_from(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    seed: u64,
    from: WalkableVec3,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            Ok(random_point(query(nav, options)?, seed, Among::Reachable(from.into()))?.into())
        })
    }
}

/// A point between two distances from `center` that can be reached from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_random_point_around(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    seed: u64,
    center: WalkableVec3,
    min_radius: f32,
    radius: f32,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            Ok(random_point(
                query(nav, options)?,
                seed,
                Among::Around(center.into(), [min_radius, radius]),
            )?
            .into())
        })
    }
}

/// A place within a walk of `distance` that is far from a threat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_flee(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    threat: WalkableVec3,
    distance: f32,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.flee(from, threat, distance)?.into())) }
}

/// Detour's small move. To move a character, walkable_slide is better.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_move_along_surface(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: *mut WalkableVec3,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(query(nav, options)?.move_along_surface(from, to)?.into())) }
}

/// Whether a path would be complete. It is far quicker than finding it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_reachable(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: *mut bool,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || query(nav, options)?.reachable(from, to)) }
}

/// Walks straight over the navmesh towards a point, up to the first wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_raycast(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: *mut WalkableHit,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { describe(out, || Ok(query(nav, options)?.raycast(from, to)?.into())) }
}

/// What first blocks the line between two points: the level, added geometry or an obstacle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_sight(
    nav: Option<&WalkableNav>,
    from: WalkableVec3,
    to: WalkableVec3,
    out: *mut WalkableHit,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { describe(out, || Ok(given("nav", nav)?.0.sight(from, to)?.into())) }
}

/// The nearest edge of the navmesh within a radius.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nearest_wall(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    radius: f32,
    out: *mut WalkableEdge,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let wall = query(nav, options)?.nearest_wall(at, radius)?;
            Ok(wall.map(|it| Edge::from(it).into()).unwrap_or_default())
        })
    }
}

/// What the route to each of `count` goals costs, from one search. It is INFINITY where there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_distances(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    goals: *const WalkableVec3,
    count: usize,
    out: *mut f32,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    guard(|| unsafe {
        let found =
            query(nav, options)?.distances(from, points("goals", goals, count)?.iter().copied())?;
        fill(out, &Vec::from_iter(found.into_iter().map(|it| it.unwrap_or(f32::INFINITY))))
    })
}

/// The verdict on a client's move.
#[repr(C)]
pub struct WalkableCheckedMove {
    /// Whether the character can have walked there.
    pub allowed: bool,
    /// Where it may be: at the end of its move, or as far as a slide gets.
    pub point: WalkableVec3,
}

/// Checks that a character can have walked from one point to another within `max_length`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_check_move(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    from: WalkableVec3,
    to: WalkableVec3,
    max_length: f32,
    out: *mut WalkableCheckedMove,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let checked = query(nav, options)?.check_move(from, to, max_length)?;
            Ok(WalkableCheckedMove { allowed: checked.allowed, point: checked.point.into() })
        })
    }
}

/// The island that a point is on, as numbered in WalkablePolygons.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_island(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    out: *mut usize,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || query(nav, options)?.island(at)) }
}
