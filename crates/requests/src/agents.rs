//! Requests about the crowd that lasts from request to request.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use walkable::{AgentId, Crowd, ErrorKind, Result, Within};

use crate::context::{Context, Done, Operation, bad_request};
use crate::fields::{Number, Point, Whole};
use crate::options::AgentOptions;
use crate::results;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddAgent {
    id: Whole<u32>,
    at: Point,
    radius: Option<Number>,
    height: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    priority: Option<Whole<u8>>,
    avoidance: Option<bool>,
    pushable: Option<bool>,
    #[serde(default)]
    manual_links: bool,
}

impl Operation for AddAgent {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let agent = AgentOptions {
            speed: self.speed.map(Number::get),
            radius: self.radius.map(Number::get),
            height: self.height.map(Number::get),
            acceleration: self.acceleration.map(Number::get),
            priority: self.priority.map(Whole::get),
            avoidance: self.avoidance,
            pushable: self.pushable,
            manual_links: self.manual_links,
        };
        context.agents.add(&context.nav, self.id.0, self.at, agent, &context.options)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemoveAgent {
    id: Whole<u32>,
}

impl Operation for RemoveAgent {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.remove(agents.member(self.id)?)?;
        agents.members.remove(&self.id.0);
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetTarget {
    id: Whole<u32>,
    to: Option<Point>,
    follow: Option<Whole<u32>>,
    stop_distance: Option<Number>,
}

impl Operation for SetTarget {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let id = context.agents.member(self.id)?;
        let stop_distance = self.stop_distance.map_or(0.0, |distance| distance.0);
        match (self.to, self.follow) {
            (Some(to), None) => {
                context.agents.set_target(
                    &context.nav,
                    id,
                    Within(to, stop_distance),
                    &context.options,
                )?;
            }
            (None, Some(other)) if other.0 != self.id.0 => {
                let other = context.agents.member(other)?;
                context.agents.crowd.follow(&context.nav, id, other, stop_distance)?;
            }
            _ => {
                return Err(bad_request(
                    "give either the field `to`, or `follow` with another agent's id",
                ));
            }
        }
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetVelocity {
    id: Whole<u32>,
    velocity: Point,
}

impl Operation for SetVelocity {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.set_velocity(agents.member(self.id)?, self.velocity)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Push {
    id: Whole<u32>,
    by: Point,
    seconds: Option<Number>,
}

impl Operation for Push {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        let seconds = self.seconds.map_or(0.0, |seconds| seconds.0);
        agents.crowd.push(agents.member(self.id)?, self.by, seconds)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetLinkCapacity {
    id: Whole<u32>,
    capacity: Option<Whole<u32>>,
}

impl Operation for SetLinkCapacity {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let Whole(id) = self.id;
        if context.nav.mesh().link(id).is_none() {
            let message = format!("there is no link {id}; use the id that it was added with");
            return Err(ErrorKind::NotFound.because(message));
        }
        context.agents.crowd.set_link_capacity(id, self.capacity.map(|it| it.0 as usize));
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FinishLink {
    id: Whole<u32>,
}

impl Operation for FinishLink {
    type Reply = Done;

    fn answer(self, Context { agents, nav, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.finish_link(nav, agents.member(self.id)?)?;
        Ok(Done {})
    }
}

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
    id: u32,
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
    id: u32,
    event: &'static str,
}

fn describe(crowd: &Crowd, id: u32, own: AgentId) -> Result<Agent> {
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
        let own = &mut *context.agents;
        let wanted = own.members.iter().filter(|_| self.events);
        let ids: BTreeMap<_, _> = wanted.map(|(&id, &own)| (own, id)).collect();
        let mut events = Vec::new();
        let mut step = 0;
        // A limit can be met halfway, and a refused request changes nothing.
        let before = (steps > 1).then(|| own.crowd.clone());
        let ticked = own.run(&context.nav, self.dt, steps, |crowd| {
            events.extend(crowd.events().iter().filter_map(|event| {
                Some(Event { step, id: *ids.get(&event.agent)?, event: event.kind.name() })
            }));
            step += 1;
        });
        if let Some(before) = before.filter(|_| ticked.is_err()) {
            own.crowd = before;
        }
        ticked?;
        let agents = own.members.iter().map(|(&number, &id)| describe(&own.crowd, number, id));
        Ok(Agents { agents: agents.collect::<Result<_>>()?, events: self.events.then_some(events) })
    }
}
