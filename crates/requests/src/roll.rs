//! Requests about the whole of the crowd that lasts: to move it, list it, save it and restore it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use walkable::{AgentId, Crowd, ErrorKind, LinkMode, Order, Result};

use crate::context::{Context, Done, Operation};
use crate::crowd::number_of;
use crate::fields::{Number, Whole};
use crate::results;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tick {
    dt: Option<Number>,
    steps: Option<Whole<u32>>,
    #[serde(default)]
    events: bool,
}

#[derive(Serialize)]
pub(crate) struct Agents {
    agents: Vec<Agent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<Event>>,
}

#[derive(Serialize)]
struct Agent {
    id: u64,
    at: [f32; 3],
    velocity: [f32; 3],
    state: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Crossing>,
}

#[derive(Serialize)]
struct Crossing {
    id: Option<u32>,
    kind: &'static str,
    to: [f32; 3],
}

#[derive(Serialize)]
struct Event {
    step: u32,
    id: u64,
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<u64>,
}

fn describe(crowd: &Crowd, id: u64, own: AgentId) -> Result<Agent> {
    let agent = crowd.agent(own)?;
    let link = agent.link().map(|link| {
        let results::Crossing { id, kind, .. } = link.into();
        Crossing { id, kind, to: link.to }
    });
    Ok(Agent {
        id,
        at: agent.position(),
        velocity: agent.velocity(),
        state: agent.state().name(),
        link,
    })
}

impl Operation for Tick {
    type Reply = Agents;

    fn answer(self, context: &mut Context<'_>) -> Result<Agents> {
        let steps = self.steps.map_or(1, |steps| steps.0);
        let own = &mut context.agents;
        let mut events = Vec::new();
        let mut step = 0;
        // A limit can be met halfway, and a refused request changes nothing.
        let before = (steps > 1).then(|| own.crowd.clone());
        let ticked = own.run(&context.nav, self.dt, steps, |crowd| {
            events.extend(crowd.events().iter().filter(|_| self.events).map(|event| {
                let other = event.other.map(|it| number_of(crowd, it));
                Event { step, id: number_of(crowd, event.agent), event: event.kind.name(), other }
            }));
            step += 1;
        });
        if let Some(before) = before.filter(|_| ticked.is_err()) {
            *own.crowd = before;
        }
        ticked?;
        let agents = own.members().into_iter().map(|(number, id)| describe(own.crowd, number, id));
        Ok(Agents { agents: agents.collect::<Result<_>>()?, events: self.events.then_some(events) })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {}

#[derive(Serialize)]
pub(crate) struct Roll {
    agents: Vec<Member>,
}

/// With the fields that `add_agent` takes.
#[derive(Serialize)]
struct Member {
    #[serde(flatten)]
    now: Agent,
    agent: String,
    radius: f32,
    height: f32,
    speed: f32,
    acceleration: f32,
    priority: u8,
    avoidance: bool,
    pushable: bool,
    manual_links: bool,
    /// The request that gives its order, but for the `id`.
    order: OrderFields,
}

#[derive(Default, Serialize)]
struct OrderFields {
    op: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    follow: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stop_distance: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    velocity: Option<[f32; 3]>,
}

impl OrderFields {
    fn new(crowd: &Crowd, order: Order) -> Self {
        let results::Order { target, agent, stop_distance, range, velocity, .. } = order.into();
        let follow = agent.filter(|&it| crowd.agent(it).is_ok()).map(|it| number_of(crowd, it));
        let op = match order {
            Order::Drive { .. } => "set_velocity",
            _ if target.is_some() || follow.is_some() => "set_target",
            _ => return Self { op: "stop", ..Self::default() },
        };
        Self { op, to: target, follow, stop_distance, range, velocity }
    }
}

impl Operation for List {
    type Reply = Roll;

    fn answer(self, context: &mut Context<'_>) -> Result<Roll> {
        context.agents.crowd.catch_up(&context.nav)?;
        let crowd = &*context.agents.crowd;
        let member = |(number, id)| {
            let agent = crowd.agent(id)?;
            let settings = agent.settings();
            Ok(Member {
                now: describe(crowd, number, id)?,
                agent: agent.nav().agent_name().into(),
                radius: settings.radius(),
                height: settings.height(),
                speed: settings.speed(),
                acceleration: settings.acceleration(),
                priority: settings.priority(),
                avoidance: settings.avoidance(),
                pushable: settings.pushable(),
                manual_links: settings.link_mode() == LinkMode::Manual,
                order: OrderFields::new(crowd, agent.order()),
            })
        };
        Ok(Roll {
            agents: context.agents.members().into_iter().map(member).collect::<Result<_>>()?,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SaveCrowd {}

/// It is also the reply of [`SaveCrowd`].
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RestoreCrowd {
    crowd: String,
}

impl Operation for SaveCrowd {
    type Reply = RestoreCrowd;

    fn answer(self, context: &mut Context<'_>) -> Result<RestoreCrowd> {
        context.agents.crowd.catch_up(&context.nav)?;
        Ok(RestoreCrowd { crowd: BASE64_STANDARD.encode(context.agents.crowd.to_bytes()?) })
    }
}

impl Operation for RestoreCrowd {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let bytes = BASE64_STANDARD.decode(self.crowd).map_err(|error| {
            ErrorKind::InvalidData.because(format_args!(
                "the crowd is not in base64: {error}; give the text of `save_crowd`"
            ))
        })?;
        *context.agents.crowd = Crowd::from_bytes(&context.nav, &bytes)?;
        Ok(Done {})
    }
}
