//! Entities that are agents of the crowd.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use walkable::{
    AgentId, AgentSettings, AgentState, Crowd, EventKind, LinkMode, Nav, StandardFilter, Within,
};

use crate::Navigation;

/// After a longer pause, agents do not make up for the rest.
const LONGEST_TICK: f32 = 0.25;
/// A body that is this many radii from its agent has been put somewhere else.
const TELEPORTED: f32 = 4.0;
/// One that is within this many has not been moved.
const UNMOVED: f32 = 0.001;

/// Finds its own way to its [`NavTarget`], and keeps out of the way of others. Its entity's position is its feet.
#[derive(Clone, Component, Debug, PartialEq)]
#[require(Transform, NavTarget, NavAgentState, NavDesiredVelocity, Heard)]
pub struct NavAgent {
    /// Its top speed.
    pub speed: f32,
    /// Its radius, unless that is the navmesh's. A larger one is kept from walls too.
    pub radius: Option<f32>,
    /// How quickly its velocity changes, unless it reaches its speed within one radius.
    pub acceleration: Option<f32>,
    /// How far from its target it stops.
    pub stop_distance: f32,
    /// How far its entity's position is above its feet.
    pub base_offset: f32,
    /// It never makes way for an agent with a lower one.
    pub priority: u8,
    /// Where it may go, and at what cost.
    pub filter: StandardFilter,
    /// The name of the agent whose navmesh it walks, if the settings have several.
    pub navmesh: Option<String>,
    /// Who takes it across links.
    pub link_mode: LinkMode,
    /// Who moves its entity.
    pub steering: Steering,
}

/// Who moves an agent's entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Steering {
    /// The plugin does, and turns it to face where it goes at this many radians a second.
    MoveAndTurn(f32),
    /// The plugin does, and leaves its rotation alone.
    #[default]
    Move,
    /// The game does, by its [`NavDesiredVelocity`]. The agent keeps with its entity.
    DesiredVelocity,
}

impl NavAgent {
    /// One of this top speed, and of the size that the navmesh was baked for.
    pub fn new(speed: f32) -> Self {
        Self {
            speed,
            radius: None,
            acceleration: None,
            stop_distance: 0.0,
            base_offset: 0.0,
            priority: 0,
            filter: StandardFilter::new(),
            navmesh: None,
            link_mode: LinkMode::Automatic,
            steering: Steering::Move,
        }
    }

    fn settings(&self, entity: Entity, nav: &Nav) -> walkable::Result<(Nav, AgentSettings)> {
        let nav = match &self.navmesh {
            Some(name) => nav.for_agent(name)?,
            None => nav.clone(),
        };
        let mut settings = nav.agent_settings(self.speed);
        if let Some(radius) = self.radius {
            settings = settings.with_radius(radius);
        }
        if let Some(acceleration) = self.acceleration {
            settings = settings.with_acceleration(acceleration);
        }
        let settings = settings.with_priority(self.priority).with_link_mode(self.link_mode);
        Ok((nav, settings.with_filter(self.filter.clone()).with_tag(entity.to_bits())))
    }
}

/// What an agent is to do.
#[derive(Clone, Component, Copy, Debug, Default, PartialEq)]
pub enum NavTarget {
    /// Stand, and step aside for those that cannot get by.
    #[default]
    None,
    /// Go to a point.
    Point(Vec3),
    /// Chase an entity, which need not be an agent.
    Entity(Entity),
    /// Walk at this velocity, as a player does.
    Velocity(Vec3),
}

/// What an agent is doing. It is `OffMesh` until there is a navmesh under it.
#[derive(Clone, Component, Copy, Debug, PartialEq)]
pub struct NavAgentState(pub AgentState);

impl Default for NavAgentState {
    fn default() -> Self {
        Self(AgentState::OffMesh)
    }
}

/// The level velocity at which an agent walks, or should be moved.
#[derive(Clone, Component, Copy, Debug, Default, PartialEq)]
pub struct NavDesiredVelocity(pub Vec3);

/// Is triggered on an agent's entity when it has arrived, is blocked, takes a link and so on.
#[derive(Clone, Copy, Debug, EntityEvent)]
pub struct AgentEvent {
    /// To whom.
    pub entity: Entity,
    /// What.
    pub kind: EventKind,
    /// With whom, if it has collided.
    pub other: Option<Entity>,
}

/// What the crowd has been told of an entity.
#[derive(Component, Default)]
pub(crate) struct Heard {
    order: Option<(Order, f32)>,
    /// There is no ground near its target.
    is_refused: bool,
    /// Where its feet were last put, or found.
    feet: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Stand,
    Seek(Vec3),
    Follow(AgentId),
    Drive(Vec3),
}

/// Where entities are now, which their `GlobalTransform` may not say yet.
#[derive(SystemParam)]
pub(crate) struct Places<'w, 's>(TransformHelper<'w, 's>);

impl Places<'_, '_> {
    fn of(&self, entity: Entity) -> Option<Vec3> {
        Some(self.0.compute_global_transform(entity).ok()?.translation())
    }
}

/// Adds and removes agents, and brings their settings and their positions up to date.
pub(crate) fn enroll(
    mut navigation: ResMut<Navigation>,
    mut all: Query<(Entity, Ref<NavAgent>, &mut Heard)>,
    places: Places,
) {
    let Navigation { editor: Some(editor), crowd: Some(crowd), agents, .. } = &mut *navigation
    else {
        return;
    };
    agents.retain(|&entity, &mut id| all.contains(entity) || crowd.remove(id).is_err());
    for (entity, agent, mut heard) in &mut all {
        let Some(feet) = places.of(entity).map(|it| it - Vec3::Y * agent.base_offset) else {
            continue;
        };
        let outcome = match agents.get(&entity) {
            None => agent.settings(entity, editor.nav()).and_then(|(nav, settings)| {
                agents.insert(entity, crowd.add(&nav, feet, &settings)?);
                *heard = Heard { feet, ..Heard::default() };
                Ok(())
            }),
            Some(&id) => update(crowd, editor.nav(), (entity, id), &agent, feet, &mut heard),
        };
        // One that has no ground yet tries again in each frame, and says so once.
        if let Err(error) = outcome
            && !std::mem::replace(&mut heard.is_refused, true)
        {
            log::warn!("the agent {entity} cannot be placed: {error}");
        }
    }
}

fn update(
    crowd: &mut Crowd,
    nav: &Nav,
    (entity, id): (Entity, AgentId),
    agent: &Ref<NavAgent>,
    feet: Vec3,
    heard: &mut Heard,
) -> walkable::Result<()> {
    if agent.is_changed() {
        let (nav, settings) = agent.settings(entity, nav)?;
        crowd.resettle(&nav, id, &settings)?;
    }
    let own = crowd.agent(id)?;
    let (radius, moved) = (own.settings().radius(), feet.distance(heard.feet));
    let astray = feet - Vec3::from(own.position());
    let rounding = feet.abs().max_element() * 8.0 * f32::EPSILON;
    if moved <= UNMOVED * radius + rounding && agent.steering != Steering::DesiredVelocity {
        return Ok(());
    }
    heard.feet = feet;
    if astray.length() > TELEPORTED * radius + own.settings().height() && own.link().is_none() {
        crowd.teleport(nav, id, feet)
    } else {
        crowd.shift(nav, id, astray)
    }
}

pub(crate) fn give_orders(
    mut commands: Commands,
    mut navigation: ResMut<Navigation>,
    mut all: Query<(Entity, &NavAgent, &NavTarget, &mut Heard)>,
    places: Places,
) {
    let Navigation { editor: Some(editor), crowd: Some(crowd), agents, .. } = &mut *navigation
    else {
        return;
    };
    for (entity, agent, target, mut heard) in &mut all {
        let Some(&id) = agents.get(&entity) else { continue };
        let order = match *target {
            NavTarget::None => Order::Stand,
            NavTarget::Point(point) => Order::Seek(point),
            NavTarget::Velocity(velocity) => Order::Drive(velocity),
            NavTarget::Entity(other) => match agents.get(&other) {
                Some(&other) => Order::Follow(other),
                None => places.of(other).map_or(Order::Stand, Order::Seek),
            },
        };
        let (nav, distance) = (editor.nav(), agent.stop_distance);
        if heard.order.replace((order, distance)) == Some((order, distance)) && !heard.is_refused {
            continue;
        }
        let outcome = match order {
            Order::Stand => crowd.stop(id),
            Order::Seek(point) => crowd.set_target(nav, id, Within(point.to_array(), distance)),
            Order::Follow(other) => crowd.follow(nav, id, other, distance),
            Order::Drive(velocity) => crowd.set_velocity(id, velocity),
        };
        if !std::mem::replace(&mut heard.is_refused, outcome.is_err()) && outcome.is_err() {
            _ = crowd.stop(id);
            commands.trigger(AgentEvent { entity, kind: EventKind::Unreachable, other: None });
        }
    }
}

type Outputs<'a> = (
    Entity,
    &'a NavAgent,
    Option<&'a ChildOf>,
    &'a mut Transform,
    &'a mut NavAgentState,
    &'a mut NavDesiredVelocity,
    &'a mut Heard,
);

pub(crate) fn tick(
    mut commands: Commands,
    mut navigation: ResMut<Navigation>,
    mut all: Query<Outputs<'static>>,
    parents: Query<&GlobalTransform>,
    time: Res<Time>,
) {
    let seconds = time.delta_secs().min(LONGEST_TICK);
    if let Navigation { editor: Some(editor), crowd: Some(crowd), .. } = &mut *navigation {
        if let Err(error) = crowd.tick(editor.nav(), seconds) {
            return log::error!("the agents do not move: {error}");
        }
        let entity_of = |id| Entity::try_from_bits(crowd.agent(id).ok()?.settings().tag()?);
        for event in crowd.events() {
            if let Some(entity) = entity_of(event.agent) {
                commands.trigger(AgentEvent {
                    entity,
                    kind: event.kind,
                    other: event.other.and_then(entity_of),
                });
            }
        }
    }
    for (entity, agent, parent, mut transform, mut state, mut desired, mut heard) in &mut all {
        let own = navigation.agent(entity);
        let velocity = own.map_or(Vec3::ZERO, |it| it.velocity().into());
        desired.set_if_neq(NavDesiredVelocity(velocity));
        state.set_if_neq(NavAgentState(match own {
            None => AgentState::OffMesh,
            Some(_) if heard.is_refused => AgentState::Unreachable,
            Some(own) => own.state(),
        }));
        let Some(own) = own.filter(|_| agent.steering != Steering::DesiredVelocity) else {
            continue;
        };
        // The game moves one that it takes across a link.
        if agent.link_mode == LinkMode::Manual && own.link().is_some() {
            continue;
        }
        heard.feet = own.position().into();
        let parent =
            parent.and_then(|it| parents.get(it.parent()).ok()).copied().unwrap_or_default();
        let to_local = parent.affine().inverse();
        let mut moved = transform
            .with_translation(to_local.transform_point3(heard.feet + Vec3::Y * agent.base_offset));
        if let Steering::MoveAndTurn(rate) = agent.steering
            && velocity.length() > 0.1 * agent.speed
        {
            let facing = moved.looking_to(to_local.transform_vector3(velocity), Vec3::Y).rotation;
            moved.rotation = moved.rotation.rotate_towards(facing, rate * seconds);
        }
        transform.set_if_neq(moved);
    }
}
