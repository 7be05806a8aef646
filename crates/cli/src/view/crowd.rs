//! The crowd and the walking character. They move by the server's clock, so every tab shows the same.

use std::time::{Duration, Instant};

use glam::{Vec3, Vec3Swizzles};
use serde_json::{Value, json};
use walkable::{AgentId, AgentState, Crowd, Nav};
use walkable_requests::shared::{Among, random_point};

use crate::output::{number, point};
use crate::{Failure, Result};

const CHARACTER: u64 = 1;
const MOST_MONSTERS: usize = 24;
/// In the agent's heights a second.
const CHARACTER_SPEED: f32 = 3.0;
const MONSTER_SPEED: f32 = 2.0;
/// In seconds. A longer pause is not made up for.
const LONGEST_TICK: f32 = 0.25;
/// A page that holds a key says so in each frame. One that falls silent has gone.
const KEY_LASTS: Duration = Duration::from_millis(500);
/// Pages stop asking once nothing has moved for this long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
enum Errand {
    Wait,
    /// In the navmesh's axes, which another frame leaves as they are.
    Reach([f32; 3]),
    Chase,
}

pub(super) struct Actors {
    /// With the bodies' radius.
    nav: Nav,
    /// Tells one bake from another.
    origin: u64,
    crowd: Crowd,
    errand: Errand,
    ticked: Instant,
    steered: Instant,
    moved: Instant,
}

impl Actors {
    pub(super) fn new(nav: Nav, origin: u64) -> Self {
        let (crowd, now) = (nav.crowd(), Instant::now());
        Self { nav, origin, crowd, errand: Errand::Wait, ticked: now, steered: now, moved: now }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.moved.elapsed() < PATIENCE
    }

    /// Goes on with another navmesh. If that is no edit of the last, those are left out that it has no ground for.
    pub(super) fn follow(&mut self, nav: Nav, origin: u64) -> Result<()> {
        let is_edit = origin == self.origin
            && nav.agent_name() == self.nav.agent_name()
            && nav.agent_size() == self.nav.agent_size();
        if is_edit {
            self.nav = nav;
            return Ok(self.crowd.catch_up(&self.nav)?);
        }
        let old = std::mem::replace(self, Self::new(nav, origin));
        for agent in old.crowd.agents() {
            let at = self.nav.frame().to_user(old.nav.frame().to_mesh(agent.position()));
            _ = self.add(at, agent.settings().tag() == Some(CHARACTER));
        }
        _ = self.send(old.errand);
        Ok(())
    }

    /// Does what a page asks, lets the time pass, and describes everyone. Points are in the navmesh's axes.
    pub(super) fn answer(&mut self, request: &Value) -> Result<Value> {
        let vector = |name: &str| serde_json::from_value::<[f32; 3]>(request[name].clone()).ok();
        if let Some(order) = request["order"].as_str() {
            self.obey(order, vector("at"))?;
            self.moved = Instant::now();
        }
        if let Some(character) = self.crowd.tagged(CHARACTER) {
            if let Some(way) = vector("steer") {
                let speed = self.crowd.agent(character)?.settings().speed();
                let velocity = self.nav.frame().to_user(Vec3::from(way) * speed);
                self.crowd.set_velocity(character, velocity)?;
                self.steered = Instant::now();
            } else if self.steered.elapsed() > KEY_LASTS {
                self.crowd.set_velocity(character, Vec3::ZERO)?;
            }
        }
        self.tick()?;
        Ok(self.describe())
    }

    fn obey(&mut self, order: &str, at: Option<[f32; 3]>) -> Result<()> {
        let (character, frame) = (self.crowd.tagged(CHARACTER), self.nav.frame());
        match (order, at, character) {
            ("gather", Some(at), _) => self.gather(frame.to_user(at))?,
            ("send", Some(at), _) => self.send(Errand::Reach(at))?,
            ("chase", ..) => self.send(Errand::Chase)?,
            ("dismiss", ..) => self.dismiss()?,
            ("place", Some(at), None) => self.add(frame.to_user(at), true)?,
            ("place", Some(at), Some(id)) => {
                self.crowd.teleport(&self.nav, id, frame.to_user(at))?
            }
            ("leave", _, None) => {}
            ("leave", _, Some(id)) => self.crowd.remove(id)?,
            _ => {
                return Err(Failure::bad_request(format!(
                    "there is no order `{order}`, or it needs `at`"
                )));
            }
        }
        Ok(())
    }

    fn radius(&self) -> f32 {
        self.nav.agent_size().radius().max(self.nav.settings().cell_size() / 2.0)
    }

    fn monsters(&self) -> Vec<AgentId> {
        let monsters = self.crowd.agents().filter(|it| it.settings().tag() != Some(CHARACTER));
        monsters.map(|it| it.id()).collect()
    }

    fn add(&mut self, at: [f32; 3], is_character: bool) -> Result<()> {
        let height = self.nav.agent_size().height();
        let settings = if is_character {
            let settings = self.nav.agent_settings(CHARACTER_SPEED * height).with_tag(CHARACTER);
            settings.with_avoidance(false).with_pushable(false).with_priority(1)
        } else {
            self.nav.agent_settings(MONSTER_SPEED * height)
        };
        self.crowd.add(&self.nav, at, &settings.with_radius(self.radius()))?;
        Ok(())
    }

    fn dismiss(&mut self) -> Result<()> {
        self.errand = Errand::Wait;
        Ok(self.monsters().into_iter().try_for_each(|id| self.crowd.remove(id))?)
    }

    fn gather(&mut self, center: [f32; 3]) -> Result<()> {
        let (radius, frame) = (self.radius(), self.nav.frame());
        let flat = |point: [f32; 3]| Vec3::from(frame.to_mesh(point)).xz();
        let mut places = Vec::new();
        for seed in 0..3 * MOST_MONSTERS as u64 {
            let at =
                random_point(self.nav.query(), seed, Among::Around(center, [0.0, 9.0 * radius]))?;
            if places.iter().all(|&other| flat(other).distance(flat(at)) > 2.0 * radius) {
                places.push(at);
            }
        }
        self.dismiss()?;
        places.into_iter().take(MOST_MONSTERS).try_for_each(|at| self.add(at, false))
    }

    fn send(&mut self, errand: Errand) -> Result<()> {
        let stop_distance = 3.0 * self.radius();
        for id in self.monsters() {
            match (errand, self.crowd.tagged(CHARACTER)) {
                (Errand::Reach(at), _) => {
                    self.crowd.set_target(&self.nav, id, self.nav.frame().to_user(at))
                }
                (Errand::Chase, Some(prey)) => {
                    self.crowd.follow(&self.nav, id, prey, stop_distance)
                }
                _ => self.crowd.stop(id),
            }?;
        }
        self.errand = errand;
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.ticked, now)).as_secs_f32();
        self.crowd.tick(&self.nav, seconds.min(LONGEST_TICK))?;
        let is_busy = |agent: walkable::Agent<'_>| match agent.state() {
            AgentState::Planning | AgentState::OnLink | AgentState::Blocked => true,
            AgentState::Moving if agent.settings().tag() != Some(CHARACTER) => true,
            _ => agent.velocity() != [0.0; 3],
        };
        if self.crowd.agents().any(is_busy) {
            self.moved = now;
        }
        Ok(())
    }

    fn describe(&self) -> Value {
        let describe = |id| {
            let agent = self.crowd.agent(id).ok()?;
            let pace = Vec3::from(agent.velocity()).length() / agent.settings().speed();
            let at = self.nav.frame().to_mesh(agent.position());
            Some(json!({ "at": point(at), "state": agent.state().name(), "pace": number(pace) }))
        };
        json!({
            "character": self.crowd.tagged(CHARACTER).and_then(describe),
            "monsters": Value::from_iter(self.monsters().into_iter().filter_map(describe)),
            "goal": if let Errand::Reach(at) = self.errand { point(at) } else { Value::Null },
            "isChasing": self.crowd.agents().any(|agent| agent.followed().is_some()),
            "isMoving": self.is_moving(),
        })
    }
}
