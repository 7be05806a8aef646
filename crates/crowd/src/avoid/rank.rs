//! Who gives way in a jam.
//!
//! Avoidance alone treats all agents alike, so two that meet in a narrow door wait for ever. Here
//! an agent that is held up draws a ticket, the oldest ticket goes first, and its rank passes to
//! those that it pushes and those that follow it. This is priority inheritance, as in Okumura,
//! Machida, Défago and Tamura's PIBT (2019), carried from a grid to open ground.

/// How far a rank can be passed on. It bounds how long one can linger after its owner has gone.
const CREDIT: u8 = 120;
/// Following costs less than being pushed, so a stream outranks those that its leader put aside.
const FOLLOWING_COST: u8 = 2;
const PUSHED_COST: u8 = 8;

/// The greater goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub(super) priority: u8,
    seniority: Seniority,
    credit: u8,
    /// Tells apart those that have inherited the same rank.
    heir: u32,
}

/// Rank within one priority.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seniority(u32, u32);

impl Seniority {
    /// Of an agent that is going nowhere, or has not been held up.
    pub(crate) const NONE: Self = Self(0, 0);
    /// Of an agent that needs room to get out of another.
    pub(super) const OVERLAPPING: Self = Self(0, 1);
    /// Of an agent whose velocity the game sets.
    pub(crate) const DRIVEN: Self = Self(u32::MAX, u32::MAX);

    /// The earlier, the greater. No two agents draw the same.
    pub(crate) fn ticket(clock: u32, slot: usize) -> Self {
        Self(!clock, !(slot as u32) - 1)
    }
}

impl Rank {
    pub(crate) fn new(priority: u8, seniority: Seniority) -> Self {
        Self { priority, seniority, credit: CREDIT, heir: 0 }
    }

    pub(super) fn for_follower(self, heir: u32) -> Option<Self> {
        Some(Self { credit: self.credit.checked_sub(FOLLOWING_COST)?, heir, ..self })
    }

    pub(super) fn for_pushed(self, heir: u32) -> Option<Self> {
        Some(Self { credit: self.credit.checked_sub(PUSHED_COST)?, heir, ..self })
    }
}
