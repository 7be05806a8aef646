//! Crowds.

use walkable::{AgentId, Within};
use walkable_requests::shared::AgentOptions;
use wasm_bindgen::prelude::*;

use crate::convert::{
    Crossing, Fields, Options, Point, Result, Throw, Vector, prepare, to_crossing, whole,
};
use crate::nav::Nav;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.AgentSettings")]
    pub type AgentSettings;
    #[wasm_bindgen(typescript_type = "T.Agent")]
    pub type Agent;
    #[wasm_bindgen(typescript_type = "T.Event")]
    pub type Event;

    fn agent(state: &str, position: Vector, velocity: Vector, link: Option<Crossing>) -> Agent;
    fn event(agent: f64, kind: &str) -> Event;
}

/// Agents that find their own ways and keep out of each other's. Give each call the `Nav` as it is now.
#[wasm_bindgen]
pub struct Crowd(walkable::Crowd);

/// A number holds an id exactly until one place in a crowd has been used two million times.
fn id(agent: f64) -> Result<AgentId> {
    whole::<u64>("agent", agent).map(Into::into)
}

#[wasm_bindgen]
impl Nav {
    /// A crowd with no agents yet.
    pub fn crowd(&self) -> Crowd {
        Crowd(self.0.crowd())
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
        let fields = Fields::new(
            settings,
            "speed, radius, height, acceleration, priority, avoidance, pushable, manualLinks",
        )?;
        let agent = AgentOptions {
            speed: fields.number("speed").or(Some(f32::NAN)),
            radius: fields.number("radius"),
            height: fields.number("height"),
            acceleration: fields.number("acceleration"),
            priority: fields.whole("priority")?,
            avoidance: fields.choice("avoidance"),
            pushable: fields.choice("pushable"),
            manual_links: fields.switch("manualLinks", false),
        };
        Ok(u64::from(agent.add(&mut self.0, &nav.0, at.into(), &prepare(options)?).throw()?) as f64)
    }

    /// Removes an agent.
    pub fn remove(&mut self, agent: f64) -> Result<()> {
        self.0.remove(id(agent)?).throw()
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
        self.0.follow(&nav.0, id(agent)?, id(other)?, stop_distance.unwrap_or(0.0)).throw()
    }

    /// Has an agent walk at a velocity, as a player does.
    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&mut self, agent: f64, velocity: &Point) -> Result<()> {
        self.0.set_velocity(id(agent)?, velocity).throw()
    }

    /// Takes away an agent's order.
    pub fn stop(&mut self, agent: f64) -> Result<()> {
        self.0.stop(id(agent)?).throw()
    }

    /// Puts an agent somewhere else.
    pub fn teleport(&mut self, nav: &Nav, agent: f64, to: &Point) -> Result<()> {
        self.0.teleport(&nav.0, id(agent)?, to).throw()
    }

    /// Knocks an agent back by a displacement over some seconds.
    pub fn push(&mut self, agent: f64, by: &Point, seconds: f32) -> Result<()> {
        self.0.push(id(agent)?, by, seconds).throw()
    }

    /// Puts an agent down at the far end of the link that it is on.
    #[wasm_bindgen(js_name = finishLink)]
    pub fn finish_link(&mut self, nav: &Nav, agent: f64) -> Result<()> {
        self.0.finish_link(&nav.0, id(agent)?).throw()
    }

    /// Sets how many agents may be on a link at once; without a capacity, any number.
    #[wasm_bindgen(js_name = setLinkCapacity)]
    pub fn set_link_capacity(&mut self, link: f64, capacity: Option<f64>) -> Result<()> {
        let capacity = capacity.map(|it| whole("capacity", it)).transpose()?;
        self.0.set_link_capacity(whole("link", link)?, capacity);
        Ok(())
    }

    /// Moves every agent for `dt` seconds, and gives what happened.
    pub fn tick(&mut self, nav: &Nav, dt: f32) -> Result<Vec<Event>> {
        self.0.tick(&nav.0, dt).throw()?;
        Ok(self
            .0
            .events()
            .iter()
            .map(|it| event(u64::from(it.agent) as f64, it.kind.name()))
            .collect())
    }

    /// Describes an agent.
    pub fn agent(&self, agent: f64) -> Result<Agent> {
        let own = self.0.agent(id(agent)?).throw()?;
        let link = own.link().map(|link| to_crossing(None, link));
        Ok(self::agent(own.state().name(), own.position().into(), own.velocity().into(), link))
    }

    /// Every agent's id.
    #[wasm_bindgen(getter)]
    pub fn ids(&self) -> Vec<f64> {
        self.0.agents().map(|agent| u64::from(agent.id()) as f64).collect()
    }

    /// Their positions in that order, three numbers for each.
    #[wasm_bindgen(getter)]
    pub fn positions(&self) -> Vec<f32> {
        self.0.agents().flat_map(|agent| agent.position()).collect()
    }
}
