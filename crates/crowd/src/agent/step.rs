//! One step of one agent: what it wants, what the others allow, and the move.

use glam::{Vec2, Vec3};
use walkable_detour::Search;
use walkable_slide::Outcome as Slid;

use super::progress::Stride;
use super::{Agent, Task};
use crate::avoid::{Avoidance, Body, Choice, Claim, Goal, Intent, Rank, Scene, Seniority};
use crate::corridor::TurnKind;
use crate::plane::{at_most, flat, raise, rounding};
use crate::{LinkCrossing, Shortcuts};

/// Within this many radii of its goal, an agent is there.
const ARRIVAL_TOLERANCE: f32 = 0.01;
/// How many radii an agent may be nudged from its place without going back.
const REST_TOLERANCE: f32 = 0.15;
/// How many radii from a link the queue for it begins.
const QUEUE_DISTANCE: f32 = 3.0;
/// The widest gap, in radii, at which another agent is noticed.
const SIGHT: f32 = 8.0;

/// What an agent wants of a step.
#[derive(Default)]
struct Wish {
    velocity: Vec2,
    /// The link that it is making for.
    link: Option<LinkCrossing>,
    /// Whether it may not enter that yet.
    must_queue: bool,
}

/// Memory that one thread reuses from agent to agent.
#[derive(Default)]
pub(crate) struct Scratch {
    avoidance: Avoidance,
    shortcuts: Shortcuts,
    search: Search,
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
        let own = &scene.bodies[index as usize];
        if self.is_off_mesh || self.settings.speed() == 0.0 {
            self.velocity = Vec2::ZERO;
            self.claim = Claim::default();
            self.is_walking = false;
            self.knockback = None;
            return None;
        }
        if let Some(knockback) = self.knockback {
            self.be_pushed(knockback, scene, (own, index), &mut scratch.avoidance);
            return None;
        }
        let wish = self.wish(scene, (own, index), scratch);
        self.look_round(scene, (own, index), wish.velocity, &mut scratch.avoidance);
        let choice = scratch.avoidance.choose(scene, own, &self.intent(&wish));
        self.walk(scene, own, choice.velocity, &scratch.avoidance);
        self.is_cramped = scratch.avoidance.is_cramped();
        self.take_stock(scene, own, &wish, &choice);

        let ahead = wish.link.filter(|_| !wish.must_queue);
        let is_driven_back = self.progress.is_driven_back() && choice.claim.is_yielding;
        let mut behind = || self.link_behind(scene.mesh, wish.velocity, &mut scratch.search);
        let link = if is_driven_back { behind().or(ahead) } else { ahead };
        self.way_onto(link?, scene, &scratch.avoidance)
    }

    /// Also sets its goal for this step.
    fn wish(
        &mut self,
        scene: Scene<'_>,
        (own, index): (&Body, u32),
        scratch: &mut Scratch,
    ) -> Wish {
        let target = match self.task {
            Task::Seek(target) => target,
            Task::Drive(velocity) => {
                self.goal = Goal::NOWHERE;
                return Wish {
                    velocity: at_most(velocity, self.settings.speed()),
                    ..Wish::default()
                };
            }
            Task::Stand => return Wish::default(),
        };
        let end = Vec3::from(self.corridor.end().point());
        let stop_distance =
            (target.stop_distance - flat(end.into()).distance(flat(target.point))).max(0.0);
        let remaining = own.place.distance(flat(end.into())) - stop_distance;
        self.goal = Goal {
            point: end,
            remaining,
            stop_distance,
            is_agent: target.agent.is_some(),
            is_taken: false,
        };
        if self.progress.is_resting() {
            // The straight line says nothing of a goal that has gone to another storey.
            let rise = (end.y - own.feet).abs() - self.settings.height() - stop_distance;
            self.goal.remaining = remaining.max(rise);
            return Wish::default();
        }
        let Some(heading) = self.heading(scene.mesh, &mut scratch.shortcuts) else {
            self.catch_up(scene.mesh);
            self.ask_for_path();
            return Wish::default();
        };
        // The corridor may have moved on since the turn was found.
        let ahead =
            (heading.next.kind == TurnKind::Link).then_some(0..=heading.next.index as usize + 1);
        let link =
            ahead.into_iter().flatten().find_map(|at| self.corridor.link_after(scene.mesh, at));
        let must_queue = link.is_some_and(|link| {
            !scene.links.admits(self, link)
                || self.lets_others_go_first(link, scene, (own, index), &mut scratch.avoidance)
        });
        let tolerance =
            if self.progress.is_hindered() { REST_TOLERANCE / 2.0 } else { ARRIVAL_TOLERANCE };
        let tolerance = own.radius * tolerance + rounding(own.place);
        self.goal.remaining = heading.remaining - stop_distance;
        if let Some(link) = link {
            let entrance = Vec3::from(link.from().point());
            let distance = own.place.distance(flat(entrance.into()));
            self.goal.remaining = distance + entrance.distance(end) + own.radius;
            if must_queue {
                // It leaves room for those who land.
                let stop_distance = QUEUE_DISTANCE * own.radius;
                self.goal = Goal {
                    point: entrance,
                    remaining: distance - stop_distance,
                    stop_distance,
                    ..Goal::NOWHERE
                };
            }
        }
        self.is_queuing = must_queue && (self.is_queuing || self.goal.remaining <= tolerance);
        if self.goal.remaining <= tolerance && !must_queue && !self.barred.is_retreating {
            self.progress.settle(self.goal);
        }
        let is_halted = self.is_queuing || self.progress.is_resting();
        let room = if is_halted { 0.0 } else { self.goal.remaining.min(heading.braking_room) };
        let speed = if room > 0.0 { self.speed_to_stop_in(room, scene.dt) } else { 0.0 };
        Wish { velocity: heading.direction * speed, link, must_queue }
    }

    fn intent(&self, wish: &Wish) -> Intent<'_> {
        let is_driven = matches!(self.task, Task::Drive(_));
        let seniority = if wish.velocity == Vec2::ZERO {
            Seniority::NONE
        } else if is_driven {
            Seniority::DRIVEN
        } else {
            self.progress.seniority
        };
        Intent {
            settings: &self.settings,
            location: self.mover.location(),
            velocity: wish.velocity,
            goal: self.goal,
            hindrance: self.progress.hindrance,
            is_hindered: self.progress.is_hindered(),
            may_circle: self.goal.stop_distance > self.settings.radius()
                && wish.velocity != Vec2::ZERO
                && !wish.must_queue
                && self.settings.avoidance()
                && self.progress.may_circle(self.goal.stop_distance / self.settings.radius()),
            side: if self.progress.has_changed_side { -1.0 } else { 1.0 },
            rank: Rank::new(self.settings.priority(), seniority),
            slot: self.id.index() as u32,
            is_driven,
            claims_room: is_driven
                || self.progress.claims_room()
                || (self.settings.priority() > 0 && !self.progress.has_arrived()),
        }
    }

    /// Draws the conclusions from a step: to rest, to set out, to claim room, or to go another way.
    fn take_stock(&mut self, scene: Scene<'_>, own: &Body, wish: &Wish, choice: &Choice) {
        let time = scene.dt / self.settings.time_scale();
        self.claim = choice.claim;
        self.is_walking = wish.velocity != Vec2::ZERO;
        if self.barred.pass_time(time) {
            self.ask_for_path();
        }
        if wish.must_queue {
            self.is_queuing =
                choice.is_crowded_out || self.goal.remaining <= own.radius * REST_TOLERANCE;
        }
        if !self.is_walking {
            if wish.must_queue {
                self.progress.wait(time);
            }
            let slack = own.radius * REST_TOLERANCE + rounding(own.place);
            return self.progress.rest(choice, self.goal, slack, time);
        }
        let (direction, speed) = wish.velocity.normalize_and_length();
        let headway = self.velocity.dot(direction);
        let stride = Stride {
            // An agent that is only gathering speed is not held up.
            pace: if choice.is_free { 1.0 } else { headway / speed },
            direction,
            gain: headway * scene.dt / own.radius,
            distance: (self.goal.remaining + self.goal.stop_distance) / own.radius,
            time,
            seniority: Seniority::since(scene.clock, self.id.index()),
        };
        let may_settle = !(wish.must_queue || self.request.is_open || self.barred.is_retreating);
        let gives_up = self.progress.note(choice, stride);
        if gives_up && may_settle {
            self.progress.make_do(self.goal);
        } else if let Some(blocker) = choice.blocker.filter(|_| self.progress.is_blocked()) {
            self.go_another_way(scene.mesh, blocker);
        }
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
        let start = self.mover;
        let filter = self.settings.filter();
        let Ok(slide) = self.mover.slide(scene.mesh, raise(velocity * scene.dt, 0.0), filter)
        else {
            return self.catch_up(scene.mesh);
        };
        self.lookout.is_at_wall = slide.outcome() != Slid::Free;
        if self.lookout.is_at_wall && !slide.placed_again() {
            // The wall has turned the move, perhaps into a neighbor.
            let share = avoidance.safe_share(flat(slide.position()) - own.place);
            if share < 1.0 {
                let mut shorter = start;
                let by = raise(velocity * (scene.dt * share), 0.0);
                let is_safe = shorter.slide(scene.mesh, by, filter).is_ok_and(|slide| {
                    avoidance.safe_share(flat(slide.position()) - own.place) == 1.0
                });
                self.mover = if is_safe { shorter } else { start };
            }
            let [x, _, z] = self.mover.exact_position();
            let [from_x, _, from_z] = start.exact_position();
            self.velocity = Vec2::new((x - from_x) as f32, (z - from_z) as f32) / scene.dt;
        }
        self.track(scene.mesh);
    }
}
