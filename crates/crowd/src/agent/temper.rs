//! An agent's memory of being held up, pushed aside, and getting there. Times are in beats.

use glam::Vec2;

use crate::avoid::{Choice, Rank, Seniority};

/// Below this share of the speed that it wants, an agent is held up.
const HELD_UP: f32 = 0.6;
/// Below this share it is getting nowhere.
const STALLED: f32 = 0.15;
/// How long strain takes to build up, and to ebb.
const STRAIN_RISE: f32 = 4.0;
const STRAIN_FALL: f32 = 10.0;
/// The strain at which an agent draws a ticket, and the lower one down to which it insists.
const TICKET_STRAIN: f32 = 0.6;
const INSIST_STRAIN: f32 = 0.1;
/// How long the first in rank may get nowhere before it lets another try.
const TURN: f32 = 20.0;
/// How long an agent presses toward a goal that is taken before it settles for less.
const SETTLE_AFTER: f32 = 3.0;
/// How long an agent that was pushed off its place waits before it goes back.
const RETURN_AFTER: f32 = 4.0;
/// How many times it insists on getting back before it leaves its goal to one that has taken it,
/// and before it gives up altogether. Neighbors could otherwise oust each other for ever.
const RETURNS_IF_TAKEN: u8 = 3;
const MOST_RETURNS: u8 = 12;

#[derive(Clone, Copy, Debug, Default)]
enum Progress {
    #[default]
    OnTheWay,
    Resting(Vec2),
    Returning,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Temper {
    pub(super) strain: f32,
    /// It is kept to the end of the trip, so that the order among agents does not change under them.
    pub(super) ticket: Seniority,
    pub(super) rank: Rank,
    pub(super) push: Vec2,
    pub(super) is_walking: bool,
    pub(super) is_yielding: bool,
    /// It changes with each turn that comes to nothing, so that the next tries the other side.
    pub(super) has_turned: bool,
    progress: Progress,
    returns: u8,
    /// How long it has got nowhere with nobody to blame, or has rested undisturbed.
    waited: f32,
    crowded_out: f32,
}

impl Temper {
    pub(super) fn is_settled(&self) -> bool {
        matches!(self.progress, Progress::Resting(_))
    }

    pub(super) fn has_arrived(&self) -> bool {
        !matches!(self.progress, Progress::OnTheWay)
    }

    pub(super) fn insists(&self) -> bool {
        self.ticket != Seniority::NONE && self.strain > INSIST_STRAIN
    }

    pub(super) fn set_out(&mut self) {
        (self.progress, self.returns, self.crowded_out) = (Progress::OnTheWay, 0, 0.0);
    }

    pub(super) fn settle(&mut self, place: Vec2) {
        *self =
            Self { progress: Progress::Resting(place), returns: self.returns, ..Self::default() };
    }

    /// Passes the time at rest, and starts back if the agent is more than `slack` from its place.
    pub(super) fn rest(&mut self, place: Vec2, slack: f32, beats: f32) {
        let Progress::Resting(own) = self.progress else { return };
        let is_displaced = place.distance_squared(own) > slack * slack;
        self.waited = if is_displaced && !self.is_yielding { self.waited + beats } else { 0.0 };
        if self.waited > RETURN_AFTER {
            (self.progress, self.waited) = (Progress::Returning, 0.0);
        }
    }

    /// Takes note of a step that made `pace` of the headway that was wanted. Returns whether the
    /// agent should settle where it is.
    pub(super) fn note(
        &mut self,
        choice: &Choice,
        pace: f32,
        beats: f32,
        ticket: Seniority,
    ) -> bool {
        let change = if pace < HELD_UP { beats / STRAIN_RISE } else { -beats / STRAIN_FALL };
        self.strain = (self.strain + change).clamp(0.0, 1.0);
        let is_stalled = pace < STALLED;
        self.waited = if is_stalled && !choice.is_outranked { self.waited + beats } else { 0.0 };
        let is_crowded_out = pace < HELD_UP
            && (choice.has_met_rival || (choice.is_goal_taken && self.returns > RETURNS_IF_TAKEN));
        self.crowded_out =
            (self.crowded_out + if is_crowded_out { beats } else { -beats }).max(0.0);

        if self.waited > TURN || (self.ticket == Seniority::NONE && self.strain > TICKET_STRAIN) {
            self.has_turned ^= self.waited > TURN;
            (self.ticket, self.waited) = (ticket, 0.0);
            self.returns = self.returns.saturating_add(self.has_arrived().into());
        }
        self.crowded_out > SETTLE_AFTER
            || (self.returns > MOST_RETURNS && self.ticket != Seniority::NONE)
    }
}
