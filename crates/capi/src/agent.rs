//! A crowd's agents, one at a time.

use walkable::{AgentState, Order};
use walkable_requests::shared::{self, AgentOptions, Options, invalid_argument};

use crate::boundary::{answer, create, describe, fill, given, guard, read, unless_zero};
use crate::{
    WalkableCrossing, WalkableCrowd, WalkableNav, WalkableOptions, WalkableStatus, WalkableVec3,
};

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
    /// Others have kept it from getting anywhere for a while. It keeps trying.
    Blocked = 7,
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
            AgentState::Blocked => Self::Blocked,
            _ => Self::Idle,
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
    /// A number of your own, or 0. Requests know the agent by one that is below 2^32.
    pub tag: u64,
}

impl WalkableAgentDef {
    fn options(&self) -> AgentOptions {
        AgentOptions {
            speed: Some(self.speed),
            radius: unless_zero(self.radius),
            height: unless_zero(self.height),
            acceleration: unless_zero(self.acceleration),
            priority: Some(self.priority),
            avoidance: Some(!self.no_avoidance),
            pushable: Some(!self.unpushable),
            manual_links: Some(self.manual_links),
            tag: unless_zero(self.tag),
        }
    }
}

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
    /// Whether it waits for its turn at a link.
    pub is_queuing: bool,
    /// Whether a push is moving it.
    pub is_pushed: bool,
}

/// What an agent has been told to do.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WalkableOrderKind {
    /// Nothing.
    #[default]
    Stand = 0,
    /// To go to `target`.
    Seek = 1,
    /// To chase `other`.
    Follow = 2,
    /// To stay within `range` of `other`, or if that is 0 of `target`.
    KeepRange = 3,
    /// To walk at `velocity`.
    Drive = 4,
}

/// An agent's order. The fields that its kind lacks are zero.
#[repr(C)]
pub struct WalkableOrder {
    /// Its sizeof.
    pub size: u32,
    /// Which order it is.
    pub kind: WalkableOrderKind,
    /// Another agent.
    pub other: u64,
    /// A point.
    pub target: WalkableVec3,
    /// How far from either it stops.
    pub stop_distance: f32,
    /// The least and the greatest distance.
    pub range: [f32; 2],
    /// What it walks at.
    pub velocity: WalkableVec3,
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
            let agent = read("def", def)?.options();
            let usual = Options::default();
            let options = options.map_or(&usual, |options| &options.0);
            Ok(agent
                .add(
                    &mut given("crowd", crowd)?.0.write(),
                    &given("nav", nav)?.0,
                    at.into(),
                    options,
                )?
                .into())
        })
    }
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
            let crowd = given("crowd", crowd)?.0.read();
            let agent = crowd.agent(agent.into())?;
            Ok(WalkableAgent {
                size: 0,
                state: agent.state().into(),
                position: agent.position().into(),
                velocity: agent.velocity().into(),
                is_queuing: agent.is_queuing(),
                is_pushed: agent.is_pushed(),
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
            let link = given("crowd", crowd)?.0.read().agent(agent.into())?.link();
            let link = link.ok_or_else(|| {
                invalid_argument("the agent is on no link; look at its state first")
            })?;
            Ok(WalkableCrossing::new(0, link))
        })
    }
}

/// Gives an agent's settings, to change and hand to walkable_crowd_set_agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent_def(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    out: *mut WalkableAgentDef,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let crowd = given("crowd", crowd)?.0.read();
            let settings = crowd.agent(agent.into())?.settings();
            Ok(WalkableAgentDef {
                size: 0,
                speed: settings.speed(),
                radius: settings.radius(),
                height: settings.height(),
                acceleration: settings.acceleration(),
                priority: settings.priority(),
                no_avoidance: !settings.avoidance(),
                unpushable: !settings.pushable(),
                manual_links: settings.link_mode() == walkable::LinkMode::Manual,
                tag: settings.tag().unwrap_or_default(),
            })
        })
    }
}

/// Changes an agent in place: it keeps its id, its order and its followers, and any size, acceleration or tag that
/// is 0 in `def`. With `options` it gets their filter. With `nav` it goes onto that agent's navmesh. Both may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_set_agent(
    crowd: Option<&mut WalkableCrowd>,
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    agent: u64,
    def: *const WalkableAgentDef,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let wanted = unsafe { read("def", def) }?.options();
        let crowd = &mut given("crowd", crowd)?.0.write();
        wanted.change(crowd, agent.into(), options.map(|it| &it.0.filter), nav.map(|it| &it.0))
    })
}

/// Describes an agent's order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent_order(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    out: *mut WalkableOrder,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let order = given("crowd", crowd)?.0.read().agent(agent.into())?.order();
            let fields = shared::Order::from(order);
            Ok(WalkableOrder {
                size: 0,
                kind: match order {
                    Order::Seek { .. } => WalkableOrderKind::Seek,
                    Order::Follow { .. } => WalkableOrderKind::Follow,
                    Order::KeepRange { .. } => WalkableOrderKind::KeepRange,
                    Order::Drive { .. } => WalkableOrderKind::Drive,
                    _ => WalkableOrderKind::Stand,
                },
                other: fields.agent.map_or(0, Into::into),
                target: fields.target.unwrap_or_default().into(),
                stop_distance: fields.stop_distance.unwrap_or_default(),
                range: fields.range.unwrap_or_default(),
                velocity: fields.velocity.unwrap_or_default().into(),
            })
        })
    }
}

/// Writes up to `capacity` of the next corners of an agent's path, and gives how many it wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent_corners(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    corners: *mut WalkableVec3,
    capacity: usize,
    out: *mut usize,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let mut found =
                given("crowd", crowd)?.0.read().agent(agent.into())?.corners(capacity)?;
            found.truncate(capacity);
            fill(corners.cast(), &found).map(|()| found.len())
        })
    }
}

/// Gives the navmesh that an agent walks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_crowd_agent_nav(
    crowd: Option<&WalkableCrowd>,
    agent: u64,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            Ok(WalkableNav(given("crowd", crowd)?.0.read().agent(agent.into())?.nav().clone()))
        })
    }
}
