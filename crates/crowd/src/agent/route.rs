//! An agent's orders, and the corridor that carries them out.

use glam::{Vec2, Vec3};
use walkable_detour::{Location, NavMesh};
use walkable_slide::Mover;

use super::{Agent, Order, Temper};
use crate::corridor::{Aim, Shortcuts, Turn, TurnKind};
use crate::plane::{at_most, flat, rounding};
use crate::{AgentSettings, Corridor};

/// The room, in radii, that an agent leaves when it rounds a corner.
const CLEARANCE: f32 = 0.6;
/// How far ahead on its way, in radii, an agent heads for. It rounds off the corners.
const LEAD: f32 = 1.2;
/// How far, in radii, an agent walks before it works out its next turns again.
const AIM_AGAIN: f32 = 4.0;
/// How near a turn, in radii, it does so on every step.
const AT_TURN: f32 = 0.3;
/// The strain at which it does so far sooner, and how soon.
const HINDERED: f32 = 0.7;
const HINDERED_AIM_AGAIN: f32 = 0.5;
/// How many corners it may cut in one step.
const MOST_CUTS: usize = 3;
/// A target that has moved by less than this share of its distance is reached the same way.
const SAME_WAY: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    /// As it was given.
    pub(super) point: [f32; 3],
    /// The nearest ground, which differs once the navmesh has changed there.
    pub(crate) location: Location,
}

/// What is known of the way to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    Unknown,
    Reaches,
    Short,
}

/// An agent's dealings with the planner.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    /// It needs a path.
    pub(crate) is_open: bool,
    /// The planner has yet to hear of that.
    pub(crate) is_new: bool,
    /// Its corridor may have a shorter way.
    pub(crate) wants_shortcut: bool,
    /// Which of the planner's queues it is in.
    pub(crate) is_queued: [bool; 3],
}

/// What an agent remembers of its surroundings from step to step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lookout {
    aim: Option<Aim>,
    aimed_from: Vec2,
    /// The corner that it last tried to cut.
    tried: Vec2,
    /// The gap within which it had enough neighbors to watch.
    pub(super) enough: Option<f32>,
    pub(super) is_at_wall: bool,
}

/// Where the corridor leads from here.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub(super) direction: Vec2,
    pub(super) next: Turn,
    /// The distance to the end, or infinity while that is out of sight.
    pub(super) remaining: f32,
}

impl Agent {
    pub(crate) fn seek(&mut self, location: Location) {
        let target = Target { point: location.point(), location };
        match self.seeking() {
            Some(old) if old == target => return,
            Some(old) if self.is_same_way(old, target) => self.temper.set_out(),
            _ => self.forget_route(),
        }
        (self.order, self.outcome) = (Order::Seek(target), Outcome::Unknown);
        self.ask_for_path();
    }

    /// Gives it an order that needs no path.
    pub(crate) fn command(&mut self, order: Order) {
        if self.seeking().is_some() {
            self.forget_route();
        }
        (self.order, self.request.is_open) = (order, false);
    }

    pub(crate) fn teleport(&mut self, to: Location) {
        (self.mover, self.velocity) = (Mover::new(to), Vec2::ZERO);
        (self.transit, self.is_off_mesh, self.outcome) = (None, false, Outcome::Unknown);
        self.corridor.reset(to);
        self.forget_route();
        self.ask_for_path();
    }

    pub(crate) fn set_settings(&mut self, settings: AgentSettings) {
        self.settings = settings;
    }

    pub(crate) fn ask_for_path(&mut self) {
        self.request.is_open = self.seeking().is_some();
        self.request.is_new = self.request.is_open;
    }

    pub(crate) fn is_same_way(&self, old: Target, new: Target) -> bool {
        let [old, new, own] = [old.point, new.point, self.position()].map(Vec3::from);
        old.distance(new) <= SAME_WAY * own.distance(new)
    }

    /// Takes the corridor that a search for `sought` ended with.
    pub(crate) fn adopt(&mut self, corridor: &mut Corridor, sought: Target, is_complete: bool) {
        std::mem::swap(&mut self.corridor, corridor);
        self.lookout.aim = None;
        let is_near =
            |a: [f32; 3], b: [f32; 3]| flat(a).distance(flat(b)) <= self.settings.radius();
        let reaches = is_complete && is_near(sought.point, sought.location.point());
        let outcome = if reaches { Outcome::Reaches } else { Outcome::Short };
        // An agent that has arrived stays so when its tile is only rebuilt.
        let is_same_end = reaches || is_near(corridor.end().point(), self.corridor.end().point());
        if outcome != self.outcome || !is_same_end {
            self.temper.set_out();
        }
        self.outcome = outcome;
        self.request.is_open = self.seeking() != Some(sought);
    }

    /// Takes the start of a path, to walk while it waits, unless it has something better.
    pub(crate) fn adopt_for_now(&mut self, corridor: &mut Corridor) {
        if self.corridor.polygons().len() == 1 && self.outcome == Outcome::Unknown {
            std::mem::swap(&mut self.corridor, corridor);
            self.lookout.aim = None;
            self.temper.set_out();
        }
    }

    /// Gives up on a target that has no ground near it, until the navmesh changes.
    pub(crate) fn give_up(&mut self) {
        (self.outcome, self.request.is_open) = (Outcome::Short, false);
    }

    pub(crate) fn search_for_shortcut(
        &mut self,
        mesh: &NavMesh,
        budget: usize,
        memory: &mut Shortcuts,
    ) {
        let filter = self.settings.filter();
        if self.corridor.shortcut_by_search(mesh, filter, budget, memory) == Ok(true) {
            self.lookout.aim = None;
        }
    }

    /// Makes its place, its target and its corridor fit a navmesh that has changed.
    pub(crate) fn catch_up(&mut self, mesh: &NavMesh) {
        self.lookout.aim = None;
        if self.transit.is_none() {
            self.is_off_mesh = self.mover.place(mesh, self.settings.filter()).is_err();
        }
        let filter = self.settings.filter();
        let start = self.link().map_or(self.mover.location(), |link| link.to());
        let is_kept = start.polygon() == self.corridor.start().polygon() && !self.is_off_mesh;
        let was_cut = if is_kept { self.corridor.trim(mesh, filter).ok() } else { None };
        if was_cut.is_none() {
            self.corridor.reset(start);
        }
        let Order::Seek(target) = &mut self.order else { return };
        let is_displaced = target.location.point() != target.point;
        if is_displaced || mesh.polygon(target.location.polygon()).is_err() {
            target.location = mesh.snap(target.point, filter).unwrap_or(target.location);
        }
        if was_cut == Some(false) && self.outcome == Outcome::Reaches && !is_displaced {
            self.request.wants_shortcut |= !self.temper.has_arrived();
            return;
        }
        if self.outcome == Outcome::Reaches && !self.temper.is_settled() {
            self.outcome = Outcome::Unknown;
        }
        self.ask_for_path();
    }

    /// Brings the corridor along after a move.
    pub(super) fn track(&mut self, mesh: &NavMesh) {
        let (here, before) = (self.mover.location(), self.corridor.polygons().len());
        if self.seeking().is_none() {
            return self.corridor.reset(here);
        }
        let has_crossed = here.polygon() != self.corridor.start().polygon();
        let is_on_course = !has_crossed || self.corridor.polygons().contains(&here.polygon());
        if !self.corridor.follow(mesh, here, self.settings.filter()) {
            self.corridor.reset(here);
            self.outcome = Outcome::Unknown;
            self.ask_for_path();
        }
        if has_crossed {
            let passed = before.saturating_sub(self.corridor.polygons().len());
            self.lookout.aim =
                self.lookout.aim.filter(|_| is_on_course).and_then(|aim| aim.after(passed));
            self.request.wants_shortcut |= !is_on_course;
        }
    }

    /// `None` if the corridor is broken.
    pub(super) fn heading(&mut self, mesh: &NavMesh, memory: &mut Shortcuts) -> Option<Heading> {
        let (place, radius) = (flat(self.mover.position()), self.settings.radius());
        let is_within =
            |other: Vec2, radii: f32| place.distance_squared(other) < (radii * radius).powi(2);
        // Pushed behind a corner, it may be kept off the wall and so never touch it.
        let is_hindered = self.lookout.is_at_wall || self.temper.strain > HINDERED;
        let known = self.lookout.aim.filter(|aim| {
            is_within(
                self.lookout.aimed_from,
                if is_hindered { HINDERED_AIM_AGAIN } else { AIM_AGAIN },
            ) && !is_within(aim.first.place, AT_TURN)
        });
        let Aim { first, second } = known.or_else(|| self.take_aim(mesh, memory))?;
        let (distance, onward) = (place.distance(first.place), second.place - first.place);
        // Against a wall, cutting the corner would only press the agent into it.
        let lead = if is_hindered { 0.0 } else { (LEAD * radius - distance).max(0.0) };
        let toward = first.place + at_most(onward, lead) - place;
        let remaining =
            if second.kind == TurnKind::End { distance + onward.length() } else { f32::INFINITY };
        Some(Heading { direction: toward.normalize_or_zero(), next: first, remaining })
    }

    fn take_aim(&mut self, mesh: &NavMesh, memory: &mut Shortcuts) -> Option<Aim> {
        let (filter, place) = (self.settings.filter(), flat(self.mover.position()));
        let clearance = self.settings.radius() * CLEARANCE + rounding(place);
        let mut aim = self.corridor.aim(mesh, filter, clearance)?;
        let has_walked = place.distance(self.lookout.aimed_from) > self.settings.radius();
        for _ in 0..MOST_CUTS {
            let is_new =
                std::mem::replace(&mut self.lookout.tried, aim.first.place) != aim.first.place;
            let is_due = is_new || has_walked;
            if !is_due || !self.corridor.cut_corner(mesh, filter, aim, memory) {
                break;
            }
            aim = self.corridor.aim(mesh, filter, clearance)?;
        }
        (self.lookout.aim, self.lookout.aimed_from) = (Some(aim), place);
        Some(aim)
    }

    pub(super) fn forget_aim(&mut self) {
        self.lookout.aim = None;
    }

    fn forget_route(&mut self) {
        self.corridor.reset(self.corridor.start());
        (self.lookout.aim, self.temper) = (None, Temper::default());
    }
}
