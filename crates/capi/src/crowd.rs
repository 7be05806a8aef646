//! Crowds.

use walkable::{Crowd, EventKind, Quarry};
use walkable_requests::shared::{SharedCrowd, invalid_argument};

use crate::boundary::{answer, create, describe, fill, given, guard, items, unless_zero};
use crate::{WalkableBuffer, WalkableNav, WalkableStatus, WalkableVec3};

/// Agents that find their own ways and keep out of each other's. Give each call the navmesh as it is now.
pub struct WalkableCrowd(pub(crate) SharedCrowd);

impl From<Crowd> for WalkableCrowd {
    fn from(crowd: Crowd) -> Self {
        Self(SharedCrowd::new(crowd))
    }
}

/// What happened to an agent.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkableEventKind {
    /// It has arrived.
    #[default]
    Arrived = 0,
    /// Its target has turned out unreachable.
    Unreachable = 1,
    /// Others have kept it from getting anywhere for a while.
    Blocked = 2,
    /// It is on a link.
    EnteredLink = 3,
    /// It has landed.
    LeftLink = 4,
    /// Its ground has gone.
    LostGround = 5,
    /// The agent that it followed has been removed.
    LostTarget = 6,
    /// A change has taken its ground, and it was moved to the nearest that it could have walked to.
    Displaced = 7,
    /// Its push was stopped by the `other` agent.
    Collided = 8,
}

impl From<EventKind> for WalkableEventKind {
    fn from(value: EventKind) -> Self {
        match value {
            EventKind::Arrived => Self::Arrived,
            EventKind::Unreachable => Self::Unreachable,
            EventKind::EnteredLink => Self::EnteredLink,
            EventKind::LeftLink => Self::LeftLink,
            EventKind::LostGround => Self::LostGround,
            EventKind::LostTarget => Self::LostTarget,
            EventKind::Displaced => Self::Displaced,
            EventKind::Collided => Self::Collided,
            _ => Self::Blocked,
        }
    }
}

/// Something that happened during a tick.
#[repr(C)]
pub struct WalkableEvent {
    /// Its sizeof.
    pub size: u32,
    /// What.
    pub kind: WalkableEventKind,
    /// To whom.
    pub agent: u64,
    /// In a collision, with whom. Otherwise 0.
    pub other: u64,
}

/// A crowd with no agents yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_new(
    nav: Option<&WalkableNav>,
    out: *mut *mut WalkableCrowd,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(given("nav", nav)?.0.crowd().into())) }
}

/// A crowd that carries on as this one would, and apart from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_clone(
    crowd: Option<&WalkableCrowd>,
    out: *mut *mut WalkableCrowd,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(given("crowd", crowd)?.0.read().clone().into())) }
}

/// The whole crowd, with its agents' ids, settings and orders, to store. Store the editor's changes with it.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_to_bytes(
    crowd: Option<&WalkableCrowd>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?.set(&given("crowd", crowd)?.0.read().to_bytes()?);
        Ok(())
    })
}

/// Reads such bytes, from any language. If `nav` is as it was then, the crowd carries on with the same bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_from_bytes(
    nav: Option<&WalkableNav>,
    bytes: *const u8,
    count: usize,
    out: *mut *mut WalkableCrowd,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            Ok(Crowd::from_bytes(&given("nav", nav)?.0, items("bytes", bytes, count)?)?.into())
        })
    }
}

/// Ends a handle to a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_free(crowd: Option<Box<WalkableCrowd>>) {
    drop(crowd);
}

/// Removes an agent.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_remove(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().remove(agent.into()))
}

/// Sends an agent to a point, until its walk there is no longer than `stop_distance`.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_target(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
    to: WalkableVec3,
    stop_distance: f32,
) -> WalkableStatus {
    guard(|| {
        let target = walkable::Within(<[f32; 3]>::from(to), stop_distance);
        given("crowd", crowd)?.0.write().set_target(&given("nav", nav)?.0, agent.into(), target)
    })
}

/// Has an agent chase another until their centers are `stop_distance` apart.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_follow(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
    other: u64,
    stop_distance: f32,
) -> WalkableStatus {
    guard(|| {
        given("crowd", crowd)?.0.write().follow(
            &given("nav", nav)?.0,
            agent.into(),
            other.into(),
            stop_distance,
        )
    })
}

/// Has an agent stay between two distances of a target and in sight of it, as an archer does. The target is the
/// agent `other`, or if that is 0 the point `at`.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_keep_range(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
    other: u64,
    at: WalkableVec3,
    least: f32,
    most: f32,
) -> WalkableStatus {
    let target = unless_zero(other).map_or(Quarry::Point(at.into()), |it| Quarry::Agent(it.into()));
    guard(|| given("crowd", crowd)?.0.write().keep_range(agent.into(), target, least..=most))
}

/// Has an agent search for its path again.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_replan(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().replan(agent.into()))
}

/// Has an agent walk at a velocity, as a player does.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_velocity(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
    velocity: WalkableVec3,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().set_velocity(agent.into(), velocity))
}

/// Takes away an agent's order.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_stop(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().stop(agent.into()))
}

/// Puts an agent somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_teleport(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
    to: WalkableVec3,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().teleport(&given("nav", nav)?.0, agent.into(), to))
}

/// Slides an agent at once by the level part of a displacement. It keeps its velocity and its route.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_shift(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
    by: WalkableVec3,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().shift(&given("nav", nav)?.0, agent.into(), by))
}

/// Knocks an agent back by a displacement over some seconds.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_push(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
    by: WalkableVec3,
    seconds: f32,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().push(agent.into(), by, seconds))
}

/// Puts an agent down at the far end of the link that it is on.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_finish_link(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().finish_link(&given("nav", nav)?.0, agent.into()))
}

/// Sets how many agents may be on a link at once. SIZE_MAX is any number.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_link_capacity(
    crowd: Option<&mut WalkableCrowd>,
    link: u32,
    capacity: usize,
) -> WalkableStatus {
    guard(|| given("crowd", crowd).map(|it| it.0.write().set_link_capacity(link, Some(capacity))))
}

/// Sets how many steps the path searches of one tick may take between them.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_search_budget(
    crowd: Option<&mut WalkableCrowd>,
    steps: usize,
) -> WalkableStatus {
    guard(|| given("crowd", crowd).map(|it| it.0.write().set_search_budget(steps)))
}

/// How many that is. NULL has none.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_search_budget(crowd: Option<&WalkableCrowd>) -> usize {
    crowd.map_or(0, |crowd| crowd.0.read().search_budget())
}

/// Sets the half sizes of the box in which later calls put a point on the navmesh. All 0 is each agent's usual box.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_extents(
    crowd: Option<&mut WalkableCrowd>,
    extents: WalkableVec3,
) -> WalkableStatus {
    guard(|| {
        given("crowd", crowd)
            .map(|it| it.0.write().set_extents(unless_zero(extents).map(Into::into)))
    })
}

/// Makes the agents fit a later state of the level now. Every call that takes a navmesh does this.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_catch_up(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().catch_up(&given("nav", nav)?.0))
}

/// How many agents there are. NULL has none.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_agent_count(crowd: Option<&WalkableCrowd>) -> usize {
    crowd.map_or(0, |crowd| crowd.0.read().len())
}

/// Writes the agents' ids, or the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_ids(
    crowd: Option<&WalkableCrowd>,
    out: *mut u64,
    capacity: usize,
) -> WalkableStatus {
    guard(|| {
        let ids = Vec::from_iter(
            given("crowd", crowd)?.0.read().agents().take(capacity).map(|it| it.id().into()),
        );
        // SAFETY: by the header's rules.
        unsafe { fill(out, &ids) }
    })
}

/// Gives the id of the agent that has a tag, or 0 if none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_tagged(
    crowd: Option<&WalkableCrowd>,
    tag: u64,
    out: *mut u64,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(given("crowd", crowd)?.0.read().tagged(tag).map_or(0, Into::into))) }
}

/// Moves every agent for `dt` seconds, on all cores.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_tick(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    dt: f32,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.write().tick(&given("nav", nav)?.0, dt))
}

/// How many events the last tick had. NULL has none.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_event_count(crowd: Option<&WalkableCrowd>) -> usize {
    crowd.map_or(0, |crowd| crowd.0.read().events().len())
}

/// Describes one of them, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_event(
    crowd: Option<&WalkableCrowd>,
    index: usize,
    out: *mut WalkableEvent,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let event = given("crowd", crowd)?.0.read().events().get(index).copied();
            let event = event.ok_or_else(|| {
                invalid_argument(format!(
                    "there is no event {index}; stay below walkable_crowd_event_count"
                ))
            })?;
            Ok(WalkableEvent {
                size: 0,
                kind: event.kind.into(),
                agent: event.agent.into(),
                other: event.other.map_or(0, Into::into),
            })
        })
    }
}
