//! Crowds.

use walkable::{AgentId, Quarry, Within};
use walkable_requests::shared::{AgentOptions, Order, SharedCrowd};
use wasm_bindgen::prelude::*;

use crate::convert::{
    Buffer, Crossing, Fields, Options, Point, Result, Throw, Vector, prepare, to_crossing, view,
    whole,
};
use crate::nav::Nav;
use crate::records::{list, number, record, vector};

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.AgentSettings")]
    pub type AgentSettings;
    #[wasm_bindgen(typescript_type = "Partial<T.AgentSettings>")]
    pub type SomeAgentSettings;
    #[wasm_bindgen(typescript_type = "number | T.Point")]
    pub type Target;
    #[wasm_bindgen(typescript_type = "T.Agent")]
    pub type Agent;

    fn agent(
        state: &str,
        position: Vector,
        velocity: Vector,
        link: Option<Crossing>,
        is_queuing: bool,
        is_pushed: bool,
    ) -> Agent;
}

/// Agents that find their own ways and keep out of each other's. Give each call the `Nav` as it is now.
#[wasm_bindgen]
pub struct Crowd(pub(crate) SharedCrowd);

impl From<walkable::Crowd> for Crowd {
    fn from(crowd: walkable::Crowd) -> Self {
        Self(SharedCrowd::new(crowd))
    }
}

fn agent_options(settings: &JsValue) -> Result<AgentOptions> {
    let fields = Fields::new(
        settings,
        "speed, radius, height, acceleration, priority, avoidance, pushable, manualLinks, tag",
    )?;
    Ok(AgentOptions {
        speed: fields.number("speed"),
        radius: fields.number("radius"),
        height: fields.number("height"),
        acceleration: fields.number("acceleration"),
        priority: fields.whole("priority")?,
        avoidance: fields.choice("avoidance"),
        pushable: fields.choice("pushable"),
        manual_links: fields.choice("manualLinks"),
        tag: fields.whole("tag")?,
    })
}

fn id(agent: f64) -> Result<AgentId> {
    whole::<u64>("agent", agent).map(Into::into)
}

#[wasm_bindgen]
impl Nav {
    /// A crowd with no agents yet.
    pub fn crowd(&self) -> Crowd {
        self.0.crowd().into()
    }
}

#[wasm_bindgen]
impl Crowd {
    /// Adds an idle agent that walks the navmesh of `nav` with the options' filter, and gives its id.
    pub fn add(
        &mut self,
        nav: &Nav,
        at: &Point,
        settings: &AgentSettings,
        options: Option<Options>,
    ) -> Result<f64> {
        let (agent, options) = (agent_options(settings)?, prepare(options)?);
        let agent = AgentOptions { speed: agent.speed.or(Some(f32::NAN)), ..agent };
        agent.add(&mut self.0.write(), &nav.0, at.into(), &options).throw().map(number)
    }

    /// Changes what is given of an agent. It keeps its id, its order and its followers. With options it gets their filter.
    #[wasm_bindgen(js_name = setAgent)]
    pub fn set_agent(
        &mut self,
        agent: f64,
        settings: &SomeAgentSettings,
        options: Option<Options>,
    ) -> Result<()> {
        let filter = options.map(|it| prepare(Some(it))).transpose()?.map(|it| it.filter);
        agent_options(settings)?
            .change(&mut self.0.write(), id(agent)?, filter.as_ref(), None)
            .throw()
    }

    /// Puts an agent on the navmesh that `nav` is for, with that one's size unless it is given another.
    pub fn resettle(
        &mut self,
        nav: &Nav,
        agent: f64,
        settings: Option<SomeAgentSettings>,
    ) -> Result<()> {
        agent_options(&settings.into())?
            .change(&mut self.0.write(), id(agent)?, None, Some(&nav.0))
            .throw()
    }

    /// Removes an agent.
    pub fn remove(&mut self, agent: f64) -> Result<()> {
        self.0.write().remove(id(agent)?).throw()
    }

    /// Sends an agent to a point, until its walk there is no longer than `stopDistance`.
    #[wasm_bindgen(js_name = setTarget)]
    pub fn set_target(
        &mut self,
        nav: &Nav,
        agent: f64,
        to: &Point,
        #[wasm_bindgen(js_name = stopDistance)] stop_distance: Option<f32>,
    ) -> Result<()> {
        self.0
            .write()
            .set_target(
                &nav.0,
                id(agent)?,
                Within(<[f32; 3]>::from(to), stop_distance.unwrap_or(0.0)),
            )
            .throw()
    }

    /// Has an agent chase another until their centers are `stopDistance` apart, or they touch.
    pub fn follow(
        &mut self,
        nav: &Nav,
        agent: f64,
        other: f64,
        #[wasm_bindgen(js_name = stopDistance)] stop_distance: Option<f32>,
    ) -> Result<()> {
        self.0.write().follow(&nav.0, id(agent)?, id(other)?, stop_distance.unwrap_or(0.0)).throw()
    }

    /// Has an agent stay between two distances of another agent or a point, and in sight of it, as an archer does.
    #[wasm_bindgen(js_name = keepRange)]
    pub fn keep_range(&mut self, agent: f64, target: &Target, least: f32, most: f32) -> Result<()> {
        let target = match target.as_f64() {
            Some(other) => Quarry::Agent(id(other)?),
            None => Quarry::Point(target.unchecked_ref::<Point>().into()),
        };
        self.0.write().keep_range(id(agent)?, target, least..=most).throw()
    }

    /// Has an agent search for its path again.
    pub fn replan(&mut self, agent: f64) -> Result<()> {
        self.0.write().replan(id(agent)?).throw()
    }

    /// Has an agent walk at a velocity, as a player does.
    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&mut self, agent: f64, velocity: &Point) -> Result<()> {
        self.0.write().set_velocity(id(agent)?, velocity).throw()
    }

    /// Takes away an agent's order.
    pub fn stop(&mut self, agent: f64) -> Result<()> {
        self.0.write().stop(id(agent)?).throw()
    }

    /// Puts an agent somewhere else.
    pub fn teleport(&mut self, nav: &Nav, agent: f64, to: &Point) -> Result<()> {
        self.0.write().teleport(&nav.0, id(agent)?, to).throw()
    }

    /// Slides an agent at once by the level part of a displacement. It keeps its velocity and its route.
    pub fn shift(&mut self, nav: &Nav, agent: f64, by: &Point) -> Result<()> {
        self.0.write().shift(&nav.0, id(agent)?, by).throw()
    }

    /// Knocks an agent back by a displacement over some seconds.
    pub fn push(&mut self, agent: f64, by: &Point, seconds: f32) -> Result<()> {
        self.0.write().push(id(agent)?, by, seconds).throw()
    }

    /// Puts an agent down at the far end of the link that it is on.
    #[wasm_bindgen(js_name = finishLink)]
    pub fn finish_link(&mut self, nav: &Nav, agent: f64) -> Result<()> {
        self.0.write().finish_link(&nav.0, id(agent)?).throw()
    }

    /// Sets how many agents may be on a link at once; without a capacity, any number.
    #[wasm_bindgen(js_name = setLinkCapacity)]
    pub fn set_link_capacity(&mut self, link: f64, capacity: Option<f64>) -> Result<()> {
        let capacity = capacity.map(|it| whole("capacity", it)).transpose()?;
        self.0.write().set_link_capacity(whole("link", link)?, capacity);
        Ok(())
    }

    /// How many steps the path searches of one tick may take between them.
    #[wasm_bindgen(js_name = searchBudget, getter)]
    pub fn search_budget(&self) -> f64 {
        self.0.read().search_budget() as f64
    }

    /// How many steps the path searches of one tick may take between them.
    #[wasm_bindgen(js_name = searchBudget, setter)]
    pub fn set_search_budget(&mut self, steps: f64) -> Result<()> {
        whole("searchBudget", steps).map(|steps| self.0.write().set_search_budget(steps))
    }

    /// Sets the half sizes of the box in which later calls put a point on the navmesh; without any, each agent's usual box.
    #[wasm_bindgen(js_name = setExtents)]
    pub fn set_extents(&mut self, extents: Option<Point>) {
        self.0.write().set_extents(extents.as_ref().map(Into::into));
    }

    /// Makes the agents fit a later state of the level now. Every call that takes a `Nav` does this.
    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&mut self, nav: &Nav) -> Result<()> {
        self.0.write().catch_up(&nav.0).throw()
    }

    /// Moves every agent for `dt` seconds, and gives what happened.
    #[wasm_bindgen(unchecked_return_type = "T.Event[]")]
    pub fn tick(&mut self, nav: &Nav, dt: f32) -> Result<JsValue> {
        let mut crowd = self.0.write();
        crowd.tick(&nav.0, dt).throw()?;
        Ok(list(crowd.events().iter().map(|it| {
            record([
                ("agent", number(it.agent).into()),
                ("kind", it.kind.name().into()),
                ("other", it.other.map(number).into()),
            ])
        })))
    }

    /// Describes an agent.
    pub fn agent(&self, agent: f64) -> Result<Agent> {
        let crowd = self.0.read();
        let own = crowd.agent(id(agent)?).throw()?;
        let link = own.link().map(|link| to_crossing(None, link));
        Ok(self::agent(
            own.state().name(),
            own.position().into(),
            own.velocity().into(),
            link,
            own.is_queuing(),
            own.is_pushed(),
        ))
    }

    /// An agent's settings.
    #[wasm_bindgen(js_name = agentSettings, unchecked_return_type = "T.AgentSettings")]
    pub fn agent_settings(&self, agent: f64) -> Result<JsValue> {
        let own = AgentOptions::of(self.0.read().agent(id(agent)?).throw()?.settings());
        Ok(record([
            ("speed", own.speed.into()),
            ("radius", own.radius.into()),
            ("height", own.height.into()),
            ("acceleration", own.acceleration.into()),
            ("priority", own.priority.into()),
            ("avoidance", own.avoidance.into()),
            ("pushable", own.pushable.into()),
            ("manualLinks", own.manual_links.into()),
            ("tag", own.tag.map(number).into()),
        ]))
    }

    /// An agent's order.
    #[wasm_bindgen(js_name = agentOrder, unchecked_return_type = "T.Order")]
    pub fn agent_order(&self, agent: f64) -> Result<JsValue> {
        let order = Order::from(self.0.read().agent(id(agent)?).throw()?.order());
        Ok(record([
            ("kind", order.kind.into()),
            ("target", order.target.map(vector).into()),
            ("agent", order.agent.map(number).into()),
            ("stopDistance", order.stop_distance.into()),
            ("range", order.range.map(list).into()),
            ("velocity", order.velocity.map(vector).into()),
        ]))
    }

    /// Up to so many of the next corners of an agent's path.
    #[wasm_bindgen(js_name = agentCorners)]
    pub fn agent_corners(&self, agent: f64, count: f64) -> Result<Vec<Vector>> {
        let corners = self.0.read().agent(id(agent)?).throw()?.corners(whole("count", count)?);
        Ok(corners.throw()?.into_iter().map(Into::into).collect())
    }

    /// The navmesh that an agent walks.
    #[wasm_bindgen(js_name = agentNav)]
    pub fn agent_nav(&self, agent: f64) -> Result<Nav> {
        Ok(Nav(self.0.read().agent(id(agent)?).throw()?.nav().clone()))
    }

    /// The id of the agent that has a tag, if any does.
    pub fn tagged(&self, tag: f64) -> Result<Option<f64>> {
        Ok(self.0.read().tagged(whole("tag", tag)?).map(number))
    }

    /// A crowd that carries on as this one would, and apart from it.
    #[wasm_bindgen(js_name = clone)]
    pub fn copy(&self) -> Crowd {
        self.0.read().clone().into()
    }

    /// The whole crowd, with its agents' ids, settings and orders. Store the editor's changes with it.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.0.read().to_bytes().throw()
    }

    /// Reads such bytes, from any language. If `nav` is as it was then, the crowd carries on with the same bits.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(nav: &Nav, bytes: &Buffer) -> Result<Crowd> {
        walkable::Crowd::from_bytes(&nav.0, &view(bytes)?).throw().map(Into::into)
    }

    /// Every agent's id.
    #[wasm_bindgen(getter)]
    pub fn ids(&self) -> Vec<f64> {
        self.0.read().agents().map(|agent| number(agent.id())).collect()
    }

    /// Their positions in that order, three numbers for each.
    #[wasm_bindgen(getter)]
    pub fn positions(&self) -> Vec<f32> {
        self.0.read().agents().flat_map(|agent| agent.position()).collect()
    }
}
