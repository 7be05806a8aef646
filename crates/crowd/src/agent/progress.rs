//! An agent's memory of being held up, and of getting there. Times are in its time scale.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::avoid::{Choice, Goal, Seniority};

/// Below this share of the speed that it wants, an agent is held up.
const SLOW: f32 = 0.6;
/// How long hindrance takes to build up, and to ebb.
const HINDRANCE_RISE: f32 = 3.0;
const HINDRANCE_FALL: f32 = 10.0;
/// The hindrance at which an agent takes its place in the order of right of way, and the lower one
/// down to which it claims room.
const HINDERED: f32 = 0.6;
const AT_EASE: f32 = 0.1;
/// An agent has got somewhere when it has come this many radii.
const HEADWAY: f32 = 4.0;
/// How long it gets nowhere at a crowded goal before it makes do.
const PATIENCE: f32 = 12.0;
/// How long before it is blocked, and before the first in rank lets another try.
pub(super) const BLOCKED_TIME: f32 = 20.0;
/// How long an agent that was pushed off its place waits before it goes back.
const RETURN_DELAY: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    OnTheWay,
    /// With where its goal was when it came to rest.
    Resting(Vec3),
    /// It has arrived once, and lost its place.
    Returning,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    /// How badly it has been held up of late, from 0 to 1.
    pub(super) hindrance: f32,
    /// It is kept to the end of the trip, so that the order among agents does not change under them.
    pub(super) seniority: Seniority,
    /// It changes with each turn that comes to nothing, so that the next tries the other side.
    pub(super) has_changed_side: bool,
    stage: Stage,
    /// The sum of [`Stride::advance`] since it last got somewhere. Going in circles adds nothing.
    advance: Vec2,
    /// How long it has been hindered since then.
    blocked_time: f32,
    /// How much of that it has been first in rank; or at rest, how long it has been out of place.
    waited: f32,
    /// How long ago it first found its goal crowded.
    crowded_time: f32,
    /// Whether it has made do with less than its goal. It then does so again without a struggle,
    /// or neighbors would oust each other for ever.
    has_made_do: bool,
}

/// What one step of walking came to.
pub(super) struct Stride {
    /// The share of the wanted velocity that it made.
    pub(super) pace: f32,
    /// The part of its move that was along the way that it wanted, in radii.
    pub(super) advance: Vec2,
    /// To its goal, in radii.
    pub(super) distance: f32,
    pub(super) time: f32,
    /// What it gets if it is held up now.
    pub(super) seniority: Seniority,
}

impl Progress {
    pub(super) fn is_resting(&self) -> bool {
        matches!(self.stage, Stage::Resting(_))
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.stage != Stage::OnTheWay
    }

    pub(super) fn is_hindered(&self) -> bool {
        self.hindrance > HINDERED
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.blocked_time > BLOCKED_TIME
    }

    /// Whether it has yet to spend the time that it takes to walk round a ring of this radius.
    pub(super) fn may_circle(&self, radius: f32) -> bool {
        !self.has_made_do && self.blocked_time < PI * (radius + 2.0)
    }

    pub(super) fn claims_room(&self) -> bool {
        self.seniority != Seniority::NONE && self.hindrance > AT_EASE
    }

    pub(super) fn set_out(&mut self) {
        self.stage = Stage::OnTheWay;
        self.crowded_time = 0.0;
        self.has_made_do = false;
    }

    pub(super) fn settle(&mut self, goal: Goal) {
        *self = Self {
            stage: Stage::Resting(goal.point),
            crowded_time: self.crowded_time,
            has_made_do: self.has_made_do,
            ..Self::default()
        };
    }

    /// Passes the time at rest, and starts off again once the agent has no more reason to stay.
    pub(super) fn rest(&mut self, choice: &Choice, goal: Goal, tolerance: f32, time: f32) {
        let Stage::Resting(old_goal) = self.stage else { return };
        self.note_crowding(choice, time);
        let stays = goal.remaining <= tolerance || (self.has_made_do && choice.is_crowded_out);
        self.waited = if stays || choice.claim.is_yielding { 0.0 } else { self.waited + time };
        if !stays && old_goal.distance(goal.point) > tolerance {
            *self = Self::default();
        } else if self.waited > RETURN_DELAY {
            self.stage = Stage::Returning;
            self.waited = 0.0;
        }
    }

    fn note_crowding(&mut self, choice: &Choice, time: f32) {
        if choice.is_crowded_out || self.crowded_time > 0.0 {
            self.crowded_time += time;
        }
    }

    /// Takes note of a step, and returns whether the agent should make do with where it is.
    pub(super) fn note(&mut self, choice: &Choice, stride: Stride) -> bool {
        let Stride { pace, advance, distance, time, seniority } = stride;
        self.note_crowding(choice, time);
        let rate = if pace < SLOW { 1.0 / HINDRANCE_RISE } else { -1.0 / HINDRANCE_FALL };
        self.hindrance = (self.hindrance + rate * time).clamp(0.0, 1.0);
        let time = if choice.is_free { 0.0 } else { time };
        self.blocked_time += time;
        self.waited = if choice.is_outranked { 0.0 } else { self.waited + time };
        self.advance += advance;
        if self.advance.length_squared() > HEADWAY * HEADWAY {
            self.advance = Vec2::ZERO;
            self.blocked_time = 0.0;
            self.waited = 0.0;
        }

        let has_had_its_turn = self.waited > BLOCKED_TIME;
        if has_had_its_turn || (self.seniority == Seniority::NONE && self.is_hindered()) {
            self.has_changed_side ^= has_had_its_turn;
            self.seniority = seniority;
            self.waited = 0.0;
        }
        // The further out it is, the likelier that there is room yet: add the walk halfway round.
        let patience = PATIENCE + PI * distance;
        // One that only trades places with the others gets no longer than twice that.
        let has_tried = self.blocked_time.max(self.crowded_time / 2.0) > patience;
        let makes_do =
            choice.is_crowded_out && (has_tried || (self.has_made_do && self.hindrance > AT_EASE));
        self.has_made_do |= makes_do;
        makes_do
    }
}
