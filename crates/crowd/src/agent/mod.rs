//! One member of a crowd.

mod heading;
mod link;
mod progress;
mod push;
mod route;
mod stance;
mod step;

use crate::store::{Rename, foreign};
use glam::{Vec2, Vec3};
use heading::Lookout;
pub use link::LinkCrossing;
use link::Transit;
use progress::Progress;
use push::Knockback;
use route::Outcome;
pub(crate) use route::{Request, Sighting, Target};
use serde::{Deserialize, Serialize};
pub(crate) use stance::Mark;
use stance::Stance;
pub(crate) use step::Scratch;
use walkable_detour::Location;
use walkable_slide::Mover;

use crate::avoid::{Body, Claim, Goal, Rank, Seniority};
use crate::check::check_vector;
use crate::corridor::BarredPortals;
use crate::plane::{flat, raise};
use crate::{AgentId, AgentSettings, Corridor, Event, EventKind, Order};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState", alias = "MoveRequestState")]
pub enum AgentState {
    /// It has neither a target nor a velocity. It steps aside for those that cannot get by.
    Idle,
    /// It is waiting for a path, and meanwhile walks as much of one as it has.
    Planning,
    /// It is on its way to its target, perhaps in the queue at a link, or is walking at the velocity that it was given.
    Moving,
    /// It is crossing a link, or waiting for the game to take it across. See [`Agent::link`].
    OnLink,
    /// It is at its target or within its stopping distance, or as near as the agents already there allow. If it has to step aside,
    /// it goes back afterward.
    Arrived,
    /// No path leads to its target. It goes as near as the search came, and tries again whenever the
    /// navmesh changes.
    Unreachable,
    /// The ground under it has gone, and it can get to no other. It waits where it is until that is back.
    OffMesh,
    /// Other agents have kept it from getting any nearer for as long as it takes to walk 20 of its
    /// radii, or 60 in the queue at a link. It keeps trying.
    Blocked,
}

impl AgentState {
    /// The state in snake case, such as `on_link`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Moving => "moving",
            Self::OnLink => "on_link",
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
            Self::OffMesh => "off_mesh",
            Self::Blocked => "blocked",
        }
    }
}

/// What an agent does to carry out its [`Order`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    Stand,
    Drive(Vec2),
    Seek(Target),
}

/// A member of a [`Crowd`](crate::Crowd), to read. The crowd's methods change it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "dtCrowdAgent")]
pub struct Agent {
    id: AgentId,
    navmesh: usize,
    settings: AgentSettings,
    #[serde(with = "foreign")]
    mover: Mover,
    velocity: Vec2,
    task: Task,
    /// It starts where the agent is, or where it will land if it is on a link.
    corridor: Corridor,
    outcome: Outcome,
    pub(crate) request: Request,
    lookout: Lookout,
    progress: Progress,
    claim: Claim,
    goal: Goal,
    barred: BarredPortals,
    knockback: Option<Knockback>,
    is_walking: bool,
    is_queuing: bool,
    is_cramped: bool,
    stance: Option<Box<Stance>>,
    /// What it is after is not within reach from where it is going, so it cannot have arrived.
    is_out_of_reach: bool,
    /// Its state as the game last heard it.
    reported: AgentState,
    /// A change of the navmesh has moved it since then.
    was_displaced: bool,
    /// The number of the body that has stopped a push in this step.
    pub(crate) struck: Option<u32>,
    /// It has gone from one link straight to another since then.
    has_changed_links: bool,
    transit: Option<Box<Transit>>,
    is_off_mesh: bool,
}

impl Agent {
    pub(crate) fn new(id: AgentId, navmesh: usize, at: Location, settings: AgentSettings) -> Self {
        Self {
            id,
            navmesh,
            settings,
            mover: Mover::new(at),
            velocity: Vec2::ZERO,
            task: Task::Stand,
            corridor: Corridor::new(at),
            outcome: Outcome::Unknown,
            request: Request::default(),
            lookout: Lookout::default(),
            progress: Progress::default(),
            claim: Claim::default(),
            goal: Goal::NOWHERE,
            barred: BarredPortals::default(),
            knockback: None,
            is_walking: false,
            is_queuing: false,
            is_cramped: false,
            stance: None,
            is_out_of_reach: false,
            reported: AgentState::Idle,
            was_displaced: false,
            struck: None,
            has_changed_links: false,
            transit: None,
            is_off_mesh: false,
        }
    }

    /// Its handle.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// The number of the navmesh that it walks on. See [`AgentSettings::with_navmesh`].
    pub fn navmesh(&self) -> usize {
        self.navmesh
    }

    /// Where its feet are: on the ground, unless it is crossing a link.
    #[doc(alias = "npos")]
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.transit.as_ref().map_or(self.mover.position(), |transit| transit.position.into())
    }

    /// Its polygon and position, from which queries can start. On a link, where it left the ground.
    pub fn location(&self) -> Location {
        self.mover.location()
    }

    /// Its velocity on the ground plane in the last tick. `y` is 0.
    #[doc(alias = "vel")]
    pub fn velocity(&self) -> [f32; 3] {
        raise(self.velocity, 0.0)
    }

    /// What it is doing.
    #[doc(alias = "targetState")]
    pub fn state(&self) -> AgentState {
        match (self.task, self.outcome) {
            _ if self.transit.is_some() => AgentState::OnLink,
            _ if self.is_off_mesh => AgentState::OffMesh,
            (Task::Stand, _) => AgentState::Idle,
            (Task::Seek(_), Outcome::Unknown) => AgentState::Planning,
            (Task::Seek(_), Outcome::Short) => AgentState::Unreachable,
            (Task::Seek(_), Outcome::Reaches) if self.is_there() => AgentState::Arrived,
            _ if self.progress.is_blocked() => AgentState::Blocked,
            (Task::Seek(_) | Task::Drive(_), _) => AgentState::Moving,
        }
    }

    /// One that has arrived may since have been pushed away.
    fn is_there(&self) -> bool {
        self.progress.has_arrived()
            && !(self.is_out_of_reach || self.progress.is_blocked())
            && (self.progress.has_made_do() || self.goal.remaining <= self.settings.radius())
    }

    /// What it has been told to do.
    pub fn order(&self) -> Order {
        match (&self.stance, self.task) {
            (Some(stance), _) => Order::KeepRange { target: stance.quarry, range: stance.range },
            (_, Task::Stand) => Order::Stand,
            (_, Task::Drive(velocity)) => Order::Drive { velocity: raise(velocity, 0.0) },
            (_, Task::Seek(Target { agent: Some(agent), stop_distance, .. })) => {
                Order::Follow { agent, stop_distance }
            }
            (_, Task::Seek(Target { point, stop_distance, .. })) => {
                Order::Seek { target: point, stop_distance }
            }
        }
    }

    /// Its target, if it has one.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<[f32; 3]> {
        self.seeking().map(|target| target.point)
    }

    /// The agent that it follows, if any. [`Self::target`] is where that was last seen.
    pub fn followed(&self) -> Option<AgentId> {
        self.seeking()?.agent
    }

    /// Whether it is standing in the queue at a link.
    pub fn is_queuing(&self) -> bool {
        self.is_queuing
    }

    /// Whether a [push](crate::Crowd::push) is moving it.
    pub fn is_pushed(&self) -> bool {
        self.knockback.is_some_and(|knockback| knockback.seconds > 0.0)
    }

    /// The link that it is on, if it is on one.
    pub fn link(&self) -> Option<LinkCrossing> {
        self.transit.as_ref().map(|transit| transit.crossing)
    }

    /// Its settings.
    #[doc(alias = "params")]
    pub fn settings(&self) -> &AgentSettings {
        &self.settings
    }

    /// The way that it has left to go.
    pub fn corridor(&self) -> &Corridor {
        &self.corridor
    }

    pub(crate) fn seeking(&self) -> Option<Target> {
        match self.task {
            Task::Seek(target) => Some(target),
            Task::Stand | Task::Drive(_) => None,
        }
    }

    /// Whether anything has happened to it that [`Self::report`] would tell.
    pub(crate) fn has_news(&self) -> bool {
        self.has_changed_links
            || self.was_displaced
            || self.struck.is_some()
            || self.reported != self.state()
    }

    pub(crate) fn report(&mut self, events: &mut Vec<Event>) {
        let now = self.state();
        let before = std::mem::replace(&mut self.reported, now);
        let displaced = std::mem::take(&mut self.was_displaced).then_some(EventKind::Displaced);
        let passed =
            if std::mem::take(&mut self.has_changed_links) { AgentState::Moving } else { before };
        let kinds = EventKind::between(before, passed).chain(EventKind::between(passed, now));
        events.extend(displaced.into_iter().chain(kinds).map(|kind| Event::new(self.id, kind)));
    }

    /// Whether it is as the crowd could have made it, in all that a step relies on.
    pub(crate) fn is_sound(&self) -> bool {
        let polygons = self.corridor.polygons().len();
        self.settings.check().is_ok()
            && polygons > 0
            && self.struck.is_none()
            && self.lookout.aim.is_none_or(|aim| aim.first.index < u32::from(u16::MAX))
            && check_vector("", self.position()).is_ok()
    }

    pub(crate) fn rename(&mut self, rename: &mut Rename<'_>) {
        let (navmesh, mut polygon) = (self.navmesh, self.mover.polygon());
        rename.polygon(navmesh, &mut polygon);
        self.mover = self.mover.with_polygon(polygon);
        if let Task::Seek(target) = &mut self.task {
            rename.location(navmesh, &mut target.location);
        }
        if let Some(transit) = &mut self.transit {
            transit.crossing.rename(navmesh, rename);
        }
        self.corridor.rename(navmesh, rename);
        self.barred.rename(navmesh, rename);
    }

    pub(crate) fn body(&self) -> Body {
        let position = self.position();
        let is_pushable = self.settings.pushable() && self.settings.speed() > 0.0;
        let rank = self.claim.rank.max(Rank::new(self.settings.priority(), Seniority::NONE));
        let is_idle = match self.task {
            Task::Stand => true,
            Task::Drive(velocity) => velocity == Vec2::ZERO,
            Task::Seek(_) => self.settings.speed() == 0.0,
        };
        let here = Goal { point: Vec3::from(position), remaining: 0.0, ..Goal::NOWHERE };
        Body {
            place: flat(position),
            radius: self.settings.radius(),
            feet: position[1],
            // Rounding must not leave it with no height.
            head: (position[1] + self.settings.height()).next_up(),
            velocity: self.velocity,
            claim: Claim { rank, ..self.claim },
            goal: if is_idle { here } else { self.goal },
            is_solid: !self.is_off_mesh && !self.transit.as_ref().is_some_and(|on| on.is_manual),
            is_pushable,
            is_cramped: self.is_cramped,
            has_made_do: self.progress.has_made_do(),
            is_walking: self.is_walking && self.settings.avoidance(),
            is_settled: self.transit.is_none()
                && (is_idle || self.is_queuing || self.progress.has_arrived()),
        }
    }
}
