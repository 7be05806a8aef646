//! One error type for the whole job.

use std::fmt;

use crate::message::{as_setting, spelled};
use crate::{detour, level, recast};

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
    /// Parts to be merged come from different levels or settings, or a crowd is given another level.
    Mismatch,
    /// The progress callback stopped the bake.
    Cancelled,
    /// The answer depends on ground that is not loaded.
    NotLoaded,
    /// A request is not JSON, or has an unknown or a wrong field.
    BadRequest,
    /// A crate that this one uses has failed in a way that has no kind here.
    Other,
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
            Self::NotLoaded => "not_loaded",
            Self::BadRequest => "bad_request",
            Self::Other => "other",
        }
    }

    /// An error of this kind. The message is the problem and, after a semicolon, the remedy.
    #[cold]
    pub fn because(self, message: impl fmt::Display) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}

/// A failure. It displays as the problem and, after a semicolon, the remedy.
///
/// Remedies name settings as a settings file does: `flip-winding` is `Settings::with_flip_winding`.
#[derive(Clone, Eq, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    /// With its settings marked.
    #[doc(hidden)]
    pub message: String,
}

impl Error {
    /// The kind of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, with each setting that it names written by `spell`, which is given the
    /// setting's name and any value that is suggested. A command line makes flags of them this way.
    pub fn spelled(&self, spell: impl Fn(&str, Option<&str>) -> String) -> String {
        spelled(&self.message, spell)
    }

    /// Says where the error arose, such as in which file.
    #[doc(hidden)]
    pub fn within(self, place: impl fmt::Display) -> Self {
        self.kind.because(format_args!("{place}: {}", self.message))
    }

    #[doc(hidden)]
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.spelled(as_setting))
    }
}

// An error returned from `main` is shown this way, so it should read as well.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind)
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
            level::ErrorKind::Empty
            | level::ErrorKind::NotALevel
            | level::ErrorKind::Unsupported
            | level::ErrorKind::Malformed => ErrorKind::InvalidLevel,
            _ => ErrorKind::Other,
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
            recast::ErrorKind::GridTooLarge
            | recast::ErrorKind::TooTall
            | recast::ErrorKind::TooFarFromOrigin
            | recast::ErrorKind::TileTooComplex => ErrorKind::TooLarge,
            _ => ErrorKind::Other,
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
            detour::ErrorKind::InvalidArgument | detour::ErrorKind::OffCorridor => {
                ErrorKind::InvalidArgument
            }
            _ => ErrorKind::Other,
        };
        kind.because(error)
    }
}
