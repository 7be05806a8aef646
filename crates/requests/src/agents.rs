//! Requests about the crowd that lasts from request to request.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use walkable::{AgentId, Crowd, ErrorKind, LinkMode, Nav};

use crate::context::{Context, Done, Lasting, Operation};
use crate::crowd::{Given, filtered, jogger, new_crowd, run};
use crate::failure::{Failure, Result};
use crate::fields::{Number, Point, Whole};

impl Lasting {
    pub(crate) fn new(nav: &Nav) -> Self {
        Self { crowd: new_crowd(nav), members: BTreeMap::new(), template: None }
    }

    fn member(&self, Whole(id): Whole<u32>) -> Result<AgentId> {
        self.members.get(&id).copied().ok_or_else(|| {
            let message =
                format!("there is no agent {id} in the crowd; use the id that it was added with");
            Failure::of_kind(ErrorKind::NotFound, message)
        })
    }
}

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
        let Self {
            id: Whole(id),
            at,
            radius,
            height,
            speed,
            acceleration,
            priority,
            avoidance,
            ..
        } = self;
        if context.lasting.members.contains_key(&id) {
            let message = format!(
                "there is an agent {id} in the crowd already; remove it first, or choose another id"
            );
            return Err(Failure::of_kind(ErrorKind::Occupied, message));
        }
        let template = context.lasting.template.take().filter(|(it, _)| *it == context.filter);
        let base = template.map_or_else(|| filtered(context), |(_, base)| base);
        context.lasting.template = Some((context.filter.clone(), base.clone()));
        let settings = Given { radius, height, speed, acceleration, priority, avoidance }
            .over(jogger(base, context))
            .with_pushable(self.pushable.unwrap_or(true))
            .with_link_mode(if self.manual_links { LinkMode::Manual } else { LinkMode::Automatic });
        let at = context.query().nearest(at)?;
        let own = context.lasting.crowd.add(&context.nav, at, &settings)?;
        context.lasting.members.insert(id, own);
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

    fn answer(self, Context { lasting, .. }: &mut Context<'_>) -> Result<Done> {
        lasting.crowd.remove(lasting.member(self.id)?)?;
        lasting.members.remove(&self.id.0);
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
        let id = context.lasting.member(self.id)?;
        let stop_distance = self.stop_distance.map_or(0.0, |distance| distance.0);
        match (self.to, self.follow) {
            (Some(to), None) => {
                let agent = context.lasting.crowd.agent(id)?;
                let nav = context.nav.for_agent(agent.nav().agent_name())?;
                let to =
                    context.query_on(&nav).with_filter(agent.settings().filter()).nearest(to)?;
                context.lasting.crowd.approach(&nav, id, to, stop_distance)?;
            }
            (None, Some(other)) if other.0 != self.id.0 => {
                let other = context.lasting.member(other)?;
                context.lasting.crowd.follow(&context.nav, id, other, stop_distance)?;
            }
            _ => {
                return Err(Failure::bad_request(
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

    fn answer(self, Context { lasting, .. }: &mut Context<'_>) -> Result<Done> {
        lasting.crowd.set_velocity(lasting.member(self.id)?, self.velocity)?;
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

    fn answer(self, Context { lasting, .. }: &mut Context<'_>) -> Result<Done> {
        let seconds = self.seconds.map_or(0.0, |seconds| seconds.0);
        lasting.crowd.push(lasting.member(self.id)?, self.by, seconds)?;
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
            return Err(Failure::of_kind(ErrorKind::NotFound, message));
        }
        context.lasting.crowd.set_link_capacity(id, self.capacity.map(|it| it.0 as usize));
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

    fn answer(self, Context { lasting, nav, .. }: &mut Context<'_>) -> Result<Done> {
        lasting.crowd.finish_link(nav, lasting.member(self.id)?)?;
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
    let link = agent.link().map(|link| Crossing {
        id: (link.kind == walkable::LinkKind::Placed).then_some(link.id),
        kind: link.kind.name(),
        to: link.to,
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
        let Lasting { crowd, members, .. } = &mut *context.lasting;
        let wanted = members.iter().filter(|_| self.events);
        let ids: BTreeMap<_, _> = wanted.map(|(&id, &own)| (own, id)).collect();
        let mut events = Vec::new();
        let mut step = 0;
        // A limit can be met halfway, and a refused request changes nothing.
        let before = (steps > 1).then(|| crowd.clone());
        let ticked = run(crowd, &context.nav, self.dt, steps, |crowd| {
            events.extend(crowd.events().iter().filter_map(|event| {
                Some(Event { step, id: *ids.get(&event.agent)?, event: event.kind.name() })
            }));
            step += 1;
        });
        ticked.inspect_err(|_| before.into_iter().for_each(|before| *crowd = before))?;
        let agents = members.iter().map(|(&id, &own)| describe(crowd, id, own));
        Ok(Agents { agents: agents.collect::<Result<_>>()?, events: self.events.then_some(events) })
    }
}
