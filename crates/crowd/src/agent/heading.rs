//! Where an agent's corridor leads from here, and how fast it may go that way.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use walkable_detour::NavMesh;

use super::Agent;
use crate::corridor::{Aim, Shortcuts, Turn};
use crate::plane::{at_most, flat, rounding};

/// The room, in radii, that an agent leaves when it rounds a corner.
const CLEARANCE: f32 = 0.6;
/// How far ahead on its way, in radii, an agent heads for. It rounds off the corners.
const LOOKAHEAD: f32 = 1.2;
/// How far, in radii, an agent may swing wide of a turn.
const OVERSHOOT: f32 = 1.5;
/// The share of its acceleration that an agent plans to brake with.
const BRAKING: f32 = 0.7;
/// How far, in radii, an agent walks before it works out its next turns again.
const AIM_AGAIN: f32 = 4.0;
/// How far when it is held up, and how near a turn it does so on every step.
const AIM_SOON: f32 = 0.4;
/// How many corners it may cut in one step.
const MOST_CUTS: usize = 3;

/// What an agent remembers of its surroundings from step to step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lookout {
    pub(super) aim: Option<Aim>,
    aimed_from: Vec2,
    /// The corner that it last tried to cut.
    tried: Vec2,
    /// The gap within which it had enough neighbors to watch.
    pub(super) enough: Option<f32>,
    pub(super) is_at_wall: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub(super) direction: Vec2,
    pub(super) next: Turn,
    /// The distance to the end, as far as the turns are known, and then straight.
    pub(super) remaining: f32,
    /// The distance within which it must be able to stop, if it is to make its turns.
    pub(super) braking_room: f32,
}

impl Agent {
    /// `None` if the corridor is broken.
    pub(super) fn heading(&mut self, mesh: &NavMesh, memory: &mut Shortcuts) -> Option<Heading> {
        let place = flat(self.mover.position());
        let radius = self.settings.radius();
        let is_within =
            |other: Vec2, radii: f32| place.distance_squared(other) < (radii * radius).powi(2);
        // Pushed behind a corner, it may be kept off the wall and so never touch it.
        let is_hindered = self.lookout.is_at_wall || self.progress.is_hindered();
        let known = self.lookout.aim.filter(|aim| {
            is_within(self.lookout.aimed_from, if is_hindered { AIM_SOON } else { AIM_AGAIN })
                && !is_within(aim.first.place, AIM_SOON)
        });
        let Aim { first, second } = known.or_else(|| self.take_aim(mesh, memory))?;
        let (inward, distance) = (first.place - place).normalize_and_length();
        let (onward, leg) = (second.place - first.place).normalize_and_length();
        // Against a wall, cutting the corner would only press the agent into it.
        let lead = if is_hindered { 0.0 } else { (LOOKAHEAD * radius - distance).max(0.0) };
        let toward = first.place + at_most(second.place - first.place, lead) - place;

        // Of its speed, a turn takes the share 1 - cos. The one after may be a right angle.
        let swing = OVERSHOOT * radius;
        let sharpness = if leg > 0.0 { 1.0 - inward.dot(onward) } else { 0.0 };
        Some(Heading {
            direction: toward.normalize_or_zero(),
            next: first,
            remaining: distance + leg + second.place.distance(flat(self.corridor.end().point())),
            braking_room: distance + (swing / sharpness.max(0.0)).min(leg + swing),
        })
    }

    /// The highest speed from which it can stop within a distance, braking step by step.
    pub(super) fn speed_to_stop_in(&self, distance: f32, dt: f32) -> f32 {
        let braking = self.settings.acceleration() * BRAKING;
        let half_step = braking * dt / 2.0;
        let stoppable = distance * 2.0 * braking
            / ((half_step * half_step + 2.0 * braking * distance).sqrt() + half_step);
        // With an enormous acceleration `stoppable` is NaN, which `min` passes over.
        self.settings.speed().min(stoppable).min(distance / dt)
    }

    fn take_aim(&mut self, mesh: &NavMesh, memory: &mut Shortcuts) -> Option<Aim> {
        let filter = self.settings.filter();
        let place = flat(self.mover.position());
        let clearance = self.settings.radius() * CLEARANCE + rounding(place);
        let mut aim = self.corridor.aim(mesh, filter, clearance)?;
        let has_walked = place.distance(self.lookout.aimed_from) > self.settings.radius();
        for _ in 0..MOST_CUTS {
            let is_new =
                std::mem::replace(&mut self.lookout.tried, aim.first.place) != aim.first.place;
            // A shortcut could lead back through a portal that it has barred.
            let is_due = (is_new || has_walked) && self.barred.is_empty();
            if !is_due || !self.corridor.cut_corner(mesh, filter, aim, memory) {
                break;
            }
            aim = self.corridor.aim(mesh, filter, clearance)?;
        }
        self.lookout.aim = Some(aim);
        self.lookout.aimed_from = place;
        Some(aim)
    }
}
