//! Requests that change the agents of the crowd that lasts from request to request.

use serde::Deserialize;
use walkable::{ErrorKind, Quarry, Result, StandardFilter, Within};

use crate::context::{Context, Done, Operation, bad_request};
use crate::fields::{Number, Point, Whole};
use crate::options::AgentOptions;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    id: Whole<u64>,
    at: Option<Point>,
    radius: Option<Number>,
    height: Option<Number>,
    speed: Option<Number>,
    acceleration: Option<Number>,
    priority: Option<Whole<u8>>,
    avoidance: Option<bool>,
    pushable: Option<bool>,
    manual_links: Option<bool>,
}

impl Settings {
    fn options(&self) -> AgentOptions {
        AgentOptions {
            speed: self.speed.map(Number::get),
            radius: self.radius.map(Number::get),
            height: self.height.map(Number::get),
            acceleration: self.acceleration.map(Number::get),
            priority: self.priority.map(Whole::get),
            avoidance: self.avoidance,
            pushable: self.pushable,
            manual_links: self.manual_links,
            tag: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct AddAgent(Settings);

impl Operation for AddAgent {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let at = self.0.at.ok_or_else(|| bad_request("missing field `at`"))?;
        context.agents.add(&context.nav, self.0.id.0, at, self.0.options(), &context.options)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct SetAgent(Settings);

impl Operation for SetAgent {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let (id, nav) = (context.agents.member(self.0.id)?, &context.nav);
        let crowd = &mut *context.agents.crowd;
        crowd.catch_up(nav)?;
        let old = crowd.agent(id)?.settings().filter().as_standard().cloned();
        let filter = context.filter.over(&old.unwrap_or(StandardFilter::new()))?;
        // The place may turn out to have no room, and a refused request changes nothing.
        let mut changed = self.0.at.map(|_| crowd.clone());
        let options = self.0.options();
        options.change(
            changed.as_mut().unwrap_or(crowd),
            id,
            Some(&filter),
            context.names_navmesh.then_some(nav),
        )?;
        if let Some((at, mut changed)) = self.0.at.zip(changed) {
            changed.teleport(nav, id, at)?;
            *crowd = changed;
        }
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {
    id: Whole<u64>,
}

impl Operation for Stop {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.stop(agents.member(self.id)?)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Replan {
    id: Whole<u64>,
}

impl Operation for Replan {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.replan(agents.member(self.id)?)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemoveAgent {
    id: Whole<u64>,
}

impl Operation for RemoveAgent {
    type Reply = Done;

    fn answer(self, Context { agents, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.remove(agents.member(self.id)?)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetTarget {
    id: Whole<u64>,
    to: Option<Point>,
    follow: Option<Whole<u64>>,
    stop_distance: Option<Number>,
    range: Option<[Number; 2]>,
}

impl Operation for SetTarget {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let id = context.agents.member(self.id)?;
        let stop_distance = self.stop_distance.map_or(0.0, |distance| distance.0);
        let quarry = match (self.to, self.follow) {
            (Some(to), None) => Quarry::Point(to.0),
            (None, Some(other)) if other.0 != self.id.0 => context.agents.member(other)?.into(),
            _ => {
                return Err(bad_request(
                    "give either the field `to`, or `follow` with another agent's id",
                ));
            }
        };
        let Context { agents, nav, options, .. } = context;
        match (self.range, quarry) {
            (Some(_), _) if self.stop_distance.is_some() => {
                return Err(bad_request("give either `range` or `stop_distance`"));
            }
            (Some([least, most]), _) => agents.crowd.keep_range(id, quarry, least.0..=most.0)?,
            (None, Quarry::Point(to)) => {
                agents.set_target(nav, id, Within(Point(to), stop_distance), options)?
            }
            (None, Quarry::Agent(other)) => agents.crowd.follow(nav, id, other, stop_distance)?,
        }
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetVelocity {
    id: Whole<u64>,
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
pub(crate) struct Shift {
    id: Whole<u64>,
    by: Point,
}

impl Operation for Shift {
    type Reply = Done;

    fn answer(self, Context { agents, nav, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.shift(nav, agents.member(self.id)?, self.by)?;
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Push {
    id: Whole<u64>,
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
    id: Whole<u64>,
}

impl Operation for FinishLink {
    type Reply = Done;

    fn answer(self, Context { agents, nav, .. }: &mut Context<'_>) -> Result<Done> {
        agents.crowd.finish_link(nav, agents.member(self.id)?)?;
        Ok(Done {})
    }
}
