//! The crate's one error type.

use std::fmt;

use crate::Mover;
use crate::geometry::MAX_COORDINATE;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is not finite, is out of range, or does not suit the call.
    InvalidArgument,
    /// The bytes are not those of a mover.
    InvalidData,
    /// The mover has lost its polygon, and there is no floor near it.
    OffMesh,
}

/// A failure, with a message that says what to do about it. Making one allocates nothing.
#[derive(Clone, PartialEq)]
pub struct Error(pub(crate) Cause);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    Displacement([f32; 3]),
    Position([f32; 3]),
    BatchLengths { movers: usize, displacements: usize },
    ByteCount(usize),
    DamagedBytes { point: [f32; 3], place: [f64; 2] },
    NoFloor { point: [f32; 3], reach: f32 },
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::Displacement(_) | Cause::Position(_) | Cause::BatchLengths { .. } => {
                ErrorKind::InvalidArgument
            }
            Cause::ByteCount(_) | Cause::DamagedBytes { .. } => ErrorKind::InvalidData,
            Cause::NoFloor { .. } => ErrorKind::OffMesh,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cause::Displacement(by) => {
                write!(f, "the displacement is {by:?}; it must be finite, so check the velocity")
            }
            Cause::Position(point) => write!(
                f,
                "the mover is at {point:?}; coordinates must be finite and at most \
                 {MAX_COORDINATE:e}, so make it from a location that the navmesh gave"
            ),
            Cause::BatchLengths { movers, displacements } => write!(
                f,
                "there are {movers} movers and {displacements} displacements; give one for each mover"
            ),
            Cause::ByteCount(count) => write!(
                f,
                "a mover is {} bytes, not {count}; pass exactly what `Mover::to_bytes` wrote",
                Mover::BYTES
            ),
            Cause::DamagedBytes { point, place } => write!(
                f,
                "these bytes put a mover at {point:?}, with the exact x and z {place:?}; the two must \
                 agree and be at most {MAX_COORDINATE:e}, so pass what `Mover::to_bytes` wrote"
            ),
            Cause::NoFloor { point, reach } => write!(
                f,
                "the mover has lost its polygon, and no floor is within {reach} of {point:?}; \
                 load the tiles there, or make a new mover elsewhere"
            ),
        }
    }
}

// An error returned from `main` is shown this way, so it should read as well.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
