//! How a move is to go, and how it went.

use walkable_detour::Location;

use crate::contact::Contact;

/// What a mover does when it meets a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// It glides along the wall for the rest of the move.
    #[default]
    Slide,
    /// It stops there, as a charge or a knock-back might. Moving along or off a wall is still free.
    StopAtWall,
}

/// Whether walls changed a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The mover went the whole way, straight.
    Free,
    /// A wall turned it aside, and it was still moving at the end.
    Slid,
    /// It came to rest, perhaps after moving: in a corner, square against a wall, or at the first
    /// wall in [`Mode::StopAtWall`].
    Blocked,
}

impl Outcome {
    /// The outcome in lower case, such as `slid`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Slid => "slid",
            Self::Blocked => "blocked",
        }
    }
}

/// How a move went. For the polygons and walls on the way, see [`SlideTrace`](crate::SlideTrace).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    pub(crate) location: Location,
    pub(crate) contact: Contact,
    pub(crate) outcome: Outcome,
    pub(crate) placed_again: bool,
}

impl Slide {
    /// Where the mover ended, on the ground.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.location.point()
    }

    /// That position with its polygon.
    #[inline]
    pub fn location(&self) -> Location {
        self.location
    }

    /// Whether walls changed the move.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Whether the mover had lost its polygon, and was [placed again](crate::Mover::place) before it moved.
    #[inline]
    pub fn placed_again(&self) -> bool {
        self.placed_again
    }

    /// The normals of the walls that the mover still pushes against: none, one, or two in a corner.
    /// They are level, of length 1, and point away from their walls.
    #[inline]
    pub fn normals(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone + use<> {
        self.contact.normals()
    }

    /// The nearest velocity to this one that goes into none of those walls. Its `y` is kept.
    #[inline]
    pub fn clip(&self, velocity: impl Into<[f32; 3]>) -> [f32; 3] {
        self.contact.clip(velocity.into())
    }
}
