//! One step of one agent: what it wants, what the others allow, and the move.

use glam::Vec2;
use walkable_slide::Outcome as Slid;

use super::route::Heading;
use super::{Agent, Order};
use crate::avoid::{Avoidance, Body, Intent, Rank, Scene, Seniority};
use crate::corridor::TurnKind;
use crate::plane::{at_most, flat, raise, rounding};
use crate::{LinkCrossing, Shortcuts};

/// Within this many radii of its goal, an agent is there.
const THERE: f32 = 0.01;
/// How many radii an agent may be nudged from its place without going back.
const NUDGE: f32 = 0.15;
/// Within this many radii of a link, an agent takes it.
const AT_LINK: f32 = 0.5;
/// The widest gap, in radii, at which another agent is noticed.
const SIGHT: f32 = 8.0;
/// The share of its acceleration that an agent plans to brake with.
const BRAKING: f32 = 0.7;

/// Memory that one thread reuses from agent to agent.
#[derive(Default)]
pub(crate) struct Scratch {
    avoidance: Avoidance,
    shortcuts: Shortcuts,
}

impl Agent {
    /// Moves it for one step. Returns the link that it has come to, if any.
    pub(crate) fn step(
        &mut self,
        scene: Scene<'_>,
        index: u32,
        scratch: &mut Scratch,
    ) -> Option<LinkCrossing> {
        if self.transit.is_some() {
            self.cross(scene, index, &mut scratch.avoidance);
            return None;
        }
        if self.is_off_mesh || self.settings.speed() == 0.0 {
            (self.velocity, self.temper.push, self.temper.is_walking) =
                (Vec2::ZERO, Vec2::ZERO, false);
            return None;
        }
        let (own, beats) = (&scene.bodies[index as usize], scene.dt / self.settings.beat());
        self.temper.rest(own.place, own.radius * NUDGE + rounding(own.place), beats);
        let heading = self.find_heading(scene, own, &mut scratch.shortcuts);
        let (wanted, seniority) = match (self.order, heading) {
            (Order::Drive(velocity), _) if velocity != Vec2::ZERO => {
                (at_most(velocity, self.settings.speed()), Seniority::DRIVEN)
            }
            (_, Some(heading)) => {
                (heading.direction * self.pace(heading, scene.dt), self.temper.ticket)
            }
            _ => (Vec2::ZERO, Seniority::NONE),
        };
        self.look_round(scene, (own, index), wanted, &mut scratch.avoidance);
        let intent = Intent {
            settings: &self.settings,
            location: self.mover.location(),
            velocity: wanted,
            strain: self.temper.strain,
            side: if self.temper.has_turned { -1.0 } else { 1.0 },
            remaining: heading.map_or(f32::INFINITY, |heading| heading.remaining),
            rank: Rank::new(self.settings.priority(), seniority),
            slot: self.id.index() as u32,
            insists: self.temper.insists()
                || seniority == Seniority::DRIVEN
                || self.settings.priority() > 0,
        };
        let choice = scratch.avoidance.choose(scene, own, &intent);
        self.walk(scene, own, choice.velocity, &scratch.avoidance);

        let temper = &mut self.temper;
        (temper.rank, temper.push) = (choice.rank, choice.push);
        (temper.is_walking, temper.is_yielding) = (wanted != Vec2::ZERO, choice.is_yielding);
        if temper.is_walking {
            // An agent that is only gathering speed is not held up.
            let pace = if choice.is_free {
                1.0
            } else {
                self.velocity.dot(wanted) / wanted.length_squared()
            };
            let ticket = Seniority::ticket(scene.clock, self.id.index());
            if temper.note(&choice, pace, beats, ticket) && !self.request.is_open {
                temper.settle(flat(self.mover.position()));
            }
        }
        let turn = heading?.next;
        let reach = own.radius * AT_LINK + self.settings.speed() * scene.dt;
        let is_at_link = turn.kind == TurnKind::Link && turn.place.distance(own.place) <= reach;
        // The corridor may have moved on since the turn was found.
        is_at_link.then(|| {
            (0..=turn.index as usize + 1).find_map(|at| self.corridor.link_after(scene.mesh, at))
        })?
    }

    /// Where its corridor leads, unless it has no way to go.
    fn find_heading(
        &mut self,
        scene: Scene<'_>,
        own: &Body,
        memory: &mut Shortcuts,
    ) -> Option<Heading> {
        if self.seeking().is_none() || self.temper.is_settled() {
            return None;
        }
        let Some(heading) = self.heading(scene.mesh, memory) else {
            self.catch_up(scene.mesh);
            self.ask_for_path();
            return None;
        };
        if heading.remaining <= own.radius * THERE + rounding(own.place) {
            self.temper.settle(own.place);
            return None;
        }
        Some(heading)
    }

    /// The highest speed from which it can stop at the end, braking step by step.
    fn pace(&self, heading: Heading, dt: f32) -> f32 {
        let braking = self.settings.acceleration() * BRAKING;
        let half_step = braking * dt / 2.0;
        let stoppable = heading.remaining * 2.0 * braking
            / ((half_step * half_step + 2.0 * braking * heading.remaining).sqrt() + half_step);
        // Out of sight of the end, `stoppable` is NaN, which `min` passes over.
        self.settings.speed().min(stoppable).min(heading.remaining / dt)
    }

    /// Finds its neighbors, looking no further than it needs to.
    fn look_round(
        &mut self,
        scene: Scene<'_>,
        own: (&Body, u32),
        wanted: Vec2,
        avoidance: &mut Avoidance,
    ) {
        let radius = self.settings.radius();
        let near = (2.0 * self.settings.speed() * scene.dt).max(2.0 * radius);
        let is_watchful = wanted != Vec2::ZERO && self.settings.avoidance();
        let far = self.lookout.enough.map_or(f32::INFINITY, |gap| gap + radius).min(SIGHT * radius);
        self.lookout.enough =
            avoidance.look(scene, own, if is_watchful { far.max(near) } else { near });
    }

    fn walk(&mut self, scene: Scene<'_>, own: &Body, velocity: Vec2, avoidance: &Avoidance) {
        self.velocity = velocity;
        if velocity == Vec2::ZERO {
            return;
        }
        let (start, filter) = (self.mover, self.settings.filter());
        let Ok(slide) = self.mover.slide(scene.mesh, raise(velocity * scene.dt, 0.0), filter)
        else {
            return self.catch_up(scene.mesh);
        };
        self.lookout.is_at_wall = slide.outcome() != Slid::Free;
        if self.lookout.is_at_wall && !slide.placed_again() {
            // The wall has turned the move, perhaps into a neighbor.
            let share = avoidance.safe_share(scene, own, flat(slide.position()) - own.place);
            if share < 1.0 {
                let mut shorter = start;
                let by = raise(velocity * (scene.dt * share), 0.0);
                let is_safe = shorter.slide(scene.mesh, by, filter).is_ok_and(|slide| {
                    avoidance.safe_share(scene, own, flat(slide.position()) - own.place) == 1.0
                });
                self.mover = if is_safe { shorter } else { start };
            }
            let ([x, _, z], [from_x, _, from_z]) =
                (self.mover.exact_position(), start.exact_position());
            self.velocity = Vec2::new((x - from_x) as f32, (z - from_z) as f32) / scene.dt;
        }
        self.track(scene.mesh);
    }
}
