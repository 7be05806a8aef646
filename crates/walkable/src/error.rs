//! One error type for the whole job.

use std::fmt;

use crate::{detour, level, recast, slide};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A level file is empty, malformed or not a level.
    InvalidLevel,
    /// A setting is unknown or out of its range.
    InvalidSetting,
    /// A point, size, shape or other argument is not valid.
    InvalidArgument,
    /// A navmesh file is damaged, foreign or from a later version.
    InvalidData,
    /// The level is beyond a stated limit.
    TooLarge,
    /// The bake found nowhere for the agent to stand.
    NothingWalkable,
    /// There is no navmesh near a point.
    OffMesh,
    /// A reference names a polygon that is gone.
    StaleReference,
    /// There is no agent, obstacle or link of that name or id.
    NotFound,
    /// An id or a place is in use already.
    Occupied,
    /// The navmesh was baked without something that the call needs.
    NotKept,
    /// Parts to be merged come from different levels or settings, or a crowd is given another agent's navmesh.
    Mismatch,
    /// The progress callback stopped the bake.
    Cancelled,
}

impl ErrorKind {
    /// The kind in snake case, such as `off_mesh`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::InvalidLevel => "invalid_level",
            Self::InvalidSetting => "invalid_setting",
            Self::InvalidArgument => "invalid_argument",
            Self::InvalidData => "invalid_data",
            Self::TooLarge => "too_large",
            Self::NothingWalkable => "nothing_walkable",
            Self::OffMesh => "off_mesh",
            Self::StaleReference => "stale_reference",
            Self::NotFound => "not_found",
            Self::Occupied => "occupied",
            Self::NotKept => "not_kept",
            Self::Mismatch => "mismatch",
            Self::Cancelled => "cancelled",
        }
    }

    pub(crate) fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

/// A failure. It displays as the problem and, after a semicolon, the remedy.
///
/// Remedies name settings as the command line spells them: `--flip-winding` is
/// [`Settings::with_flip_winding`](crate::Settings::with_flip_winding).
#[derive(Clone, Eq, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The kind of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Says where the error arose, such as in which file.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        self.kind.because(format_args!("{place}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

// An error returned from `main` is shown this way, so it should read as well.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}

impl From<level::Error> for Error {
    fn from(error: level::Error) -> Self {
        let kind = match error.kind() {
            level::ErrorKind::Io => ErrorKind::Io,
            level::ErrorKind::TooLarge => ErrorKind::TooLarge,
            level::ErrorKind::NotFound => ErrorKind::NotFound,
            level::ErrorKind::InvalidArgument => ErrorKind::InvalidArgument,
            _ => ErrorKind::InvalidLevel,
        };
        kind.because(error)
    }
}

impl From<recast::Error> for Error {
    fn from(error: recast::Error) -> Self {
        let kind = match error.kind() {
            recast::ErrorKind::InvalidSetting => ErrorKind::InvalidSetting,
            recast::ErrorKind::InvalidArgument | recast::ErrorKind::UnsoundRegions => {
                ErrorKind::InvalidArgument
            }
            recast::ErrorKind::InvalidData => ErrorKind::InvalidData,
            recast::ErrorKind::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::TooLarge,
        };
        kind.because(error)
    }
}

impl From<detour::Error> for Error {
    fn from(error: detour::Error) -> Self {
        let kind = match error.kind() {
            detour::ErrorKind::InvalidData => ErrorKind::InvalidData,
            detour::ErrorKind::OffMesh => ErrorKind::OffMesh,
            detour::ErrorKind::StaleReference => ErrorKind::StaleReference,
            detour::ErrorKind::Occupied => ErrorKind::Occupied,
            detour::ErrorKind::NotFound => ErrorKind::NotFound,
            detour::ErrorKind::TooLarge => ErrorKind::TooLarge,
            _ => ErrorKind::InvalidArgument,
        };
        kind.because(error)
    }
}

impl From<slide::Error> for Error {
    fn from(error: slide::Error) -> Self {
        let kind = match error.kind() {
            slide::ErrorKind::InvalidData => ErrorKind::InvalidData,
            slide::ErrorKind::OffMesh => ErrorKind::OffMesh,
            _ => ErrorKind::InvalidArgument,
        };
        kind.because(error)
    }
}
