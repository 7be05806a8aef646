//! An agent's memory of being held up, and of getting there. Times are in its time scale.

use serde::{Deserialize, Serialize};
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
const PATIENCE: f32 = 20.0;
/// How long before it is blocked, and before the first in rank lets another try.
pub(super) const BLOCKED_TIME: f32 = 20.0;
/// The first in rank keeps its turn while it comes this many radii in each blocked time.
const CRAWL: f32 = 1.5;
/// How long an agent that was pushed off its place waits before it goes back.
const RETURN_DELAY: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    OnTheWay,
    /// With where its goal was when it came to rest.
    Resting(Vec3),
    /// It has arrived once, and lost its place.
    Returning,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// How badly it has been held up of late, from 0 to 1.
    pub(super) hindrance: f32,
    /// It is kept to the end of the trip, so that the order among agents does not change under them.
    pub(super) seniority: Seniority,
    /// It changes with each turn that comes to nothing, so that the next tries the other side.
    pub(super) has_changed_side: bool,
    stage: Stage,
    /// The sum of its gains, each in its direction, since it last got somewhere. Going in circles adds nothing.
    advance: Vec2,
    /// How long it has been hindered since then.
    blocked_time: f32,
    /// How many radii it has come along its way, less those that it was pushed back, and in what time.
    gain: f32,
    time_for_gain: f32,
    /// How long it has been making way without a break.
    yielding_time: f32,
    /// Its advance while it has been first in rank, since that last came to a [`CRAWL`].
    crawl: Vec2,
    /// How long that has taken; or at rest, how long it has been out of place.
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
    /// The way that it wanted, and how many radii it has moved that way.
    pub(super) direction: Vec2,
    pub(super) gain: f32,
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

    pub(super) fn has_made_do(&self) -> bool {
        self.has_made_do
    }

    pub(super) fn is_hindered(&self) -> bool {
        self.hindrance > HINDERED
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.blocked_time > BLOCKED_TIME
            || (self.time_for_gain > 3.0 * BLOCKED_TIME && self.hindrance > AT_EASE)
    }

    /// Whether it has been making way for so long that there can be no room to step aside.
    pub(super) fn is_driven_back(&self) -> bool {
        self.yielding_time > 6.0
    }

    pub(super) fn leave_ground(&mut self) {
        self.yielding_time = 0.0;
        self.crowded_time = 0.0;
        self.blocked_time = 0.0;
        self.time_for_gain = 0.0;
    }

    /// Passes the time in a queue.
    pub(super) fn wait(&mut self, time: f32) {
        self.time_for_gain += time;
        self.hindrance = self.hindrance.max(2.0 * AT_EASE);
    }

    /// Whether it has yet to spend the time that it takes to walk round a ring of this radius.
    pub(super) fn may_circle(&self, radius: f32) -> bool {
        !self.has_made_do && self.time_for_gain < 3.0 * PI * (radius + 2.0)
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
        self.waited = match (stays, choice.claim.is_yielding) {
            (true, _) => 0.0,
            (_, true) => self.waited.min(RETURN_DELAY / 2.0),
            _ => self.waited + time,
        };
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
        let Stride { pace, direction, gain, distance, time, seniority } = stride;
        self.note_crowding(choice, time);
        let rate = if pace < SLOW { 1.0 / HINDRANCE_RISE } else { -1.0 / HINDRANCE_FALL };
        self.hindrance = (self.hindrance + rate * time).clamp(0.0, 1.0);
        let time = if choice.is_free { 0.0 } else { time };
        self.blocked_time += time;
        self.waited += time;
        self.crawl += direction * gain;
        if choice.is_outranked || self.crawl.length_squared() > CRAWL * CRAWL {
            self.waited = 0.0;
            self.crawl = Vec2::ZERO;
        }
        self.yielding_time = if choice.claim.is_yielding {
            self.yielding_time + time
        } else {
            (self.yielding_time - time).max(0.0)
        };
        self.gain += gain;
        self.time_for_gain += time;
        if self.gain > HEADWAY {
            self.gain = 0.0;
            self.time_for_gain = 0.0;
        }
        self.advance += direction * gain;
        if self.advance.length_squared() > HEADWAY * HEADWAY {
            self.advance = Vec2::ZERO;
            self.blocked_time = 0.0;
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
        choice.is_crowded_out && (has_tried || (self.has_made_do && self.hindrance > AT_EASE))
    }

    pub(super) fn make_do(&mut self, goal: Goal) {
        self.has_made_do = true;
        self.settle(goal);
    }
}
