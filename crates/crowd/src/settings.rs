//! What sets one agent apart from another.

use crate::store::foreign;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

use walkable_detour::{Filter, StandardFilter};

use crate::Result;
use crate::check::{POSITIVE, check_range};

/// Who takes an agent across a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LinkMode {
    /// The crowd does, along the link's [arc](walkable_detour::LinkKind::arc) at the agent's speed.
    #[default]
    Automatic,
    /// The game does. The agent stays [on the link](crate::AgentState::OnLink) until
    /// [`Crowd::finish_link`](crate::Crowd::finish_link).
    Manual,
}

/// An agent's size, speed and behavior, in the level's units and seconds.
///
/// Values are checked when the settings are given to a [`Crowd`](crate::Crowd).
///
/// ```
/// # use walkable_crowd::AgentSettings;
/// # use walkable_detour::StandardFilter;
/// let door = 0x04;
/// let ogre = AgentSettings::new(1.2, 3.0, 2.5)
///     .with_priority(1)
///     .with_filter(StandardFilter::new().with_exclude(door));
/// assert_eq!(ogre.speed(), 2.5);
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[doc(alias = "dtCrowdAgentParams")]
pub struct AgentSettings {
    radius: f32,
    height: f32,
    speed: f32,
    acceleration: Option<f32>,
    priority: u8,
    avoidance: bool,
    pushable: bool,
    link_mode: LinkMode,
    navmesh: u8,
    tag: Option<u64>,
    #[serde(with = "foreign")]
    filter: Option<Arc<dyn Filter + Send + Sync>>,
}

impl AgentSettings {
    /// An agent of this radius, height and top speed, which may go on any ground that has a flag.
    pub fn new(radius: f32, height: f32, speed: f32) -> Self {
        Self {
            radius,
            height,
            speed,
            acceleration: None,
            priority: 0,
            avoidance: true,
            pushable: true,
            link_mode: LinkMode::Automatic,
            navmesh: 0,
            tag: None,
            filter: None,
        }
    }

    /// The room that it keeps from other agents. The room that it keeps from walls is baked into
    /// the navmesh.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Sets [`Self::radius`].
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Its height. It takes no notice of agents that are wholly above or below it.
    pub fn height(&self) -> f32 {
        self.height
    }

    /// Sets [`Self::height`].
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// Its top speed on the ground plane. At 0 it is a post that nothing can move.
    #[doc(alias = "maxSpeed")]
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets [`Self::speed`].
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// How quickly its velocity changes; by default it reaches its speed within one radius, and a
    /// velocity that it is [given](crate::Crowd::set_velocity) at once. It brakes harder only where it would otherwise run into an agent or a wall.
    #[doc(alias = "maxAcceleration")]
    pub fn acceleration(&self) -> f32 {
        self.acceleration.unwrap_or(self.speed * self.speed / (2.0 * self.radius))
    }

    pub(crate) fn has_own_acceleration(&self) -> bool {
        self.acceleration.is_some()
    }

    /// Sets [`Self::acceleration`].
    #[must_use]
    pub fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration: Some(acceleration), ..self }
    }

    /// Its right of way, by default 0. It never makes way for an agent with a lower one.
    pub fn priority(&self) -> u8 {
        self.priority
    }

    /// Sets [`Self::priority`].
    #[must_use]
    pub fn with_priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// Whether it swerves round other agents before it meets them, as it does by default. Without,
    /// as suits a player, it holds its course and still passes through nobody.
    #[doc(alias = "DT_CROWD_OBSTACLE_AVOIDANCE")]
    pub fn avoidance(&self) -> bool {
        self.avoidance
    }

    /// Sets [`Self::avoidance`].
    #[must_use]
    pub fn with_avoidance(self, avoidance: bool) -> Self {
        Self { avoidance, ..self }
    }

    /// Whether it makes way for other agents, as it does by default. Without, it still walks
    /// wherever it is sent, and [`Crowd::push`](crate::Crowd::push) still moves it.
    pub fn pushable(&self) -> bool {
        self.pushable
    }

    /// Sets [`Self::pushable`].
    #[must_use]
    pub fn with_pushable(self, pushable: bool) -> Self {
        Self { pushable, ..self }
    }

    /// Who takes it across links.
    pub fn link_mode(&self) -> LinkMode {
        self.link_mode
    }

    /// Sets [`Self::link_mode`].
    #[must_use]
    pub fn with_link_mode(self, link_mode: LinkMode) -> Self {
        Self { link_mode, ..self }
    }

    /// The number of the navmesh that it walks on.
    pub fn navmesh(&self) -> u8 {
        self.navmesh
    }

    /// For a crowd on several navmeshes of one level, such as one for rats and one for ogres: the
    /// place of its own among those given to [`Crowd::tick`](crate::Crowd::tick). Every other call for
    /// this agent takes that navmesh. It counts when the agent is added, and is 0 by default.
    #[must_use]
    pub fn with_navmesh(self, navmesh: u8) -> Self {
        Self { navmesh, ..self }
    }

    /// A number of your own, such as its entity's, which is saved with the crowd; by default 0.
    #[doc(alias = "userData")]
    pub fn tag(&self) -> Option<u64> {
        self.tag
    }

    /// Sets [`Self::tag`].
    #[must_use]
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Where it may go, and at what cost. Clones of the settings share the filter.
    #[doc(alias = "queryFilterType")]
    pub fn filter(&self) -> &(dyn Filter + Send + Sync) {
        static ANYWHERE: StandardFilter = StandardFilter::new();
        self.filter.as_deref().unwrap_or(&ANYWHERE)
    }

    /// Sets [`Self::filter`]. It sees polygons in the navmesh's axes, with Y up.
    #[must_use]
    pub fn with_filter(self, filter: impl Filter + Send + Sync + 'static) -> Self {
        Self { filter: Some(Arc::new(filter)), ..self }
    }

    /// The time that it takes to walk one radius. Steering counts lengths in radii and times in
    /// this, and so works alike at any scale.
    pub(crate) fn time_scale(&self) -> f32 {
        self.radius / self.speed.max(*POSITIVE.start())
    }

    pub(crate) fn shares_filter_with(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(Self::filter);
        std::ptr::addr_eq(own, other)
            || own.as_standard().is_some_and(|it| other.as_standard() == Some(it))
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("the agent's radius", self.radius, POSITIVE)?;
        check_range("the agent's height", self.height, POSITIVE)?;
        check_range("the agent's speed", self.speed, 0.0..=*POSITIVE.end())?;
        self.acceleration.map_or(Ok(()), |acceleration| {
            check_range("the agent's acceleration", acceleration, *POSITIVE.start()..=f32::MAX)
        })
    }
}

impl fmt::Debug for AgentSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentSettings")
            .field("radius", &self.radius)
            .field("height", &self.height)
            .field("speed", &self.speed)
            .field("acceleration", &self.acceleration())
            .field("priority", &self.priority)
            .field("avoidance", &self.avoidance)
            .field("pushable", &self.pushable)
            .field("link_mode", &self.link_mode)
            .finish_non_exhaustive()
    }
}
