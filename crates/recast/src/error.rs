//! What can go wrong in a bake.

use std::fmt;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting is out of its range.
    InvalidSetting,
    /// A vertex, index, area, volume or tile is not valid, or two stages do not belong together.
    InvalidArgument,
    /// The level covers more cells or tiles than the limit.
    GridTooLarge,
    /// The level is more than 65,535 cells high.
    TooTall,
    /// The level is so far from the origin that `f32` cannot tell its cells apart.
    TooFarFromOrigin,
    /// One tile has more regions, vertices or polygons than a tile can hold.
    TileTooComplex,
    /// The regions cannot be turned into sound polygons. Only single stages return this:
    /// [`CompactHeightfield::mesh`](crate::CompactHeightfield::mesh) partitions again.
    UnsoundRegions,
    /// Stored voxels are cut short or damaged.
    InvalidData,
    /// The progress callback stopped the bake.
    Cancelled,
}

/// Why a bake or one of its stages failed, with the remedy.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn overlap() -> Self {
        Self::unsound("a region lies over itself")
    }

    pub(crate) fn unsound(message: &str) -> Self {
        Self::new(ErrorKind::UnsoundRegions, message)
    }

    pub(crate) fn too_complex(what: &str, limit: usize, side: u32) -> Self {
        let smaller = (side / 2).clamp(8, 128);
        let message = format!(
            "a tile {side} cells across has more than {limit} {what}, the most that a tile can hold; \
             bake in smaller tiles, such as a tile size of {smaller}"
        );
        Self::new(ErrorKind::TileTooComplex, message)
    }

    /// The kind of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
