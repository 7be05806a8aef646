//! Crowds.

use walkable::{AgentState, Crowd, EventKind};
use walkable_requests::shared::{AgentOptions, Options, invalid_argument};

use crate::boundary::{Growing, answer, create, describe, given, guard, read, unless_zero};
use crate::{WalkableCrossing, WalkableNav, WalkableOptions, WalkableStatus, WalkableVec3};

/// Agents that find their own ways and keep out of each other's. Give each call the navmesh as it is now.
pub struct WalkableCrowd(Crowd);

/// What an agent is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkableAgentState {
    /// It has no order.
    #[default]
    Idle = 0,
    /// It is waiting for a path.
    Planning = 1,
    /// It is on its way.
    Moving = 2,
    /// It is crossing a link, or waiting for you to take it across.
    OnLink = 3,
    /// It is at its target, or as near as the others allow.
    Arrived = 4,
    /// No path leads to its target.
    Unreachable = 5,
    /// The ground under it has gone.
    OffMesh = 6,
}

impl From<AgentState> for WalkableAgentState {
    fn from(value: AgentState) -> Self {
        match value {
            AgentState::Planning => Self::Planning,
            AgentState::Moving => Self::Moving,
            AgentState::OnLink => Self::OnLink,
            AgentState::Arrived => Self::Arrived,
            AgentState::Unreachable => Self::Unreachable,
            AgentState::OffMesh => Self::OffMesh,
            _ => Self::Idle,
        }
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
            _ => Self::Blocked,
        }
    }
}

/// An agent's size and behavior.
#[repr(C)]
pub struct WalkableAgentDef {
    /// Its sizeof.
    pub size: u32,
    /// Its top speed. At 0 it is a post that nothing moves.
    pub speed: f32,
    /// 0 is its navmesh's.
    pub radius: f32,
    /// 0 is its navmesh's.
    pub height: f32,
    /// 0 reaches its speed within one radius.
    pub acceleration: f32,
    /// It never makes way for an agent with a lower one.
    pub priority: u8,
    /// It holds its course, as a player wants.
    pub no_avoidance: bool,
    /// It makes way for nobody.
    pub unpushable: bool,
    /// It waits on a link for walkable_crowd_finish_link.
    pub manual_links: bool,
}

// SAFETY: it is `repr(C)`, begins with `size`, and zero suits every field.
unsafe impl Growing for WalkableAgentDef {}

/// An agent as it is now.
#[repr(C)]
pub struct WalkableAgent {
    /// Its sizeof.
    pub size: u32,
    /// What it is doing.
    pub state: WalkableAgentState,
    /// Where its feet are.
    pub position: WalkableVec3,
    /// In the last tick.
    pub velocity: WalkableVec3,
}

// SAFETY: it is `repr(C)`, begins with `size`, and zero suits every field.
unsafe impl Growing for WalkableAgent {}

/// Something that happened during a tick.
#[repr(C)]
pub struct WalkableEvent {
    /// Its sizeof.
    pub size: u32,
    /// What.
    pub kind: WalkableEventKind,
    /// To whom.
    pub agent: u64,
}

// SAFETY: it is `repr(C)`, begins with `size`, and zero suits every field.
unsafe impl Growing for WalkableEvent {}

/// A crowd with no agents yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_new(
    nav: Option<&WalkableNav>,
    out: *mut *mut WalkableCrowd,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableCrowd(given("nav", nav)?.0.crowd()))) }
}

/// Ends a crowd.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_free(crowd: Option<Box<WalkableCrowd>>) {
    drop(crowd);
}

/// Adds an idle agent that walks the navmesh of `nav` with the options' filter, and gives its id, which is never 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_add(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    at: WalkableVec3,
    def: *const WalkableAgentDef,
    out: *mut u64,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let def = read("def", def)?;
            let agent = AgentOptions {
                speed: Some(def.speed),
                radius: unless_zero(def.radius),
                height: unless_zero(def.height),
                acceleration: unless_zero(def.acceleration),
                priority: Some(def.priority),
                avoidance: Some(!def.no_avoidance),
                pushable: Some(!def.unpushable),
                manual_links: def.manual_links,
            };
            let usual = Options::default();
            let options = options.map_or(&usual, |options| &options.0);
            Ok(agent
                .add(&mut given("crowd", crowd)?.0, &given("nav", nav)?.0, at.into(), options)?
                .into())
        })
    }
}

/// Removes an agent.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_remove(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.remove(agent.into()))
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
        given("crowd", crowd)?.0.set_target(&given("nav", nav)?.0, agent.into(), target)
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
        given("crowd", crowd)?.0.follow(
            &given("nav", nav)?.0,
            agent.into(),
            other.into(),
            stop_distance,
        )
    })
}

/// Has an agent walk at a velocity, as a player does.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_velocity(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
    velocity: WalkableVec3,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.set_velocity(agent.into(), velocity))
}

/// Takes away an agent's order.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_stop(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.stop(agent.into()))
}

/// Puts an agent somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_teleport(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
    to: WalkableVec3,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.teleport(&given("nav", nav)?.0, agent.into(), to))
}

/// Knocks an agent back by a displacement over some seconds.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_push(
    crowd: Option<&mut WalkableCrowd>,
    agent: u64,
    by: WalkableVec3,
    seconds: f32,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.push(agent.into(), by, seconds))
}

/// Puts an agent down at the far end of the link that it is on.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_finish_link(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    agent: u64,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.finish_link(&given("nav", nav)?.0, agent.into()))
}

/// Sets how many agents may be on a link at once. SIZE_MAX is any number.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_set_link_capacity(
    crowd: Option<&mut WalkableCrowd>,
    link: u32,
    capacity: usize,
) -> WalkableStatus {
    guard(|| given("crowd", crowd).map(|it| it.0.set_link_capacity(link, Some(capacity))))
}

/// Moves every agent for `dt` seconds, on all cores.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_tick(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    dt: f32,
) -> WalkableStatus {
    guard(|| given("crowd", crowd)?.0.tick(&given("nav", nav)?.0, dt))
}

/// Describes an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    out: *mut WalkableAgent,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let agent = given("crowd", crowd)?.0.agent(agent.into())?;
            Ok(WalkableAgent {
                size: 0,
                state: agent.state().into(),
                position: agent.position().into(),
                velocity: agent.velocity().into(),
            })
        })
    }
}

/// Describes the link that an agent is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent_link(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    out: *mut WalkableCrossing,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let link = given("crowd", crowd)?.0.agent(agent.into())?.link();
            let link = link.ok_or_else(|| {
                invalid_argument("the agent is on no link; look at its state first")
            })?;
            Ok(WalkableCrossing::new(0, link))
        })
    }
}

/// How many events the last tick had. NULL has none.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_crowd_event_count(crowd: Option<&WalkableCrowd>) -> usize {
    crowd.map_or(0, |crowd| crowd.0.events().len())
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
            let event = given("crowd", crowd)?.0.events().get(index);
            let event = event.ok_or_else(|| {
                invalid_argument(format!(
                    "there is no event {index}; stay below walkable_crowd_event_count"
                ))
            })?;
            Ok(WalkableEvent { size: 0, kind: event.kind.into(), agent: event.agent.into() })
        })
    }
}
