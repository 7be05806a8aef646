//! The one error type of this crate, and of `walkable-slide` and `walkable-crowd`.

use std::fmt;

use glam::Vec3;

use crate::PolyRef;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is not finite, is out of range, or does not suit the call.
    InvalidArgument,
    /// A tile, a file or a stored mover is cut short, damaged, or in another format.
    InvalidData,
    /// No polygon that the filter accepts lies where one was looked for.
    OffMesh,
    /// A [`PolyRef`] names a polygon that this navmesh does not hold, or holds no longer.
    StaleReference,
    /// There is a tile in that place already.
    Occupied,
    /// There is no such link, or no such agent in a crowd.
    NotFound,
    /// A count exceeds what the format can hold.
    TooLarge,
    /// No short walk leads from a location to a crowd's corridor.
    OffCorridor,
}

/// A failure, with a message that says what to do about it.
#[derive(Clone, PartialEq)]
#[doc(alias = "dtStatus")]
pub struct Error(Cause);

/// Failures that a running game meets all the time are worded only when shown, so they do not allocate.
#[derive(Clone, Debug, PartialEq)]
enum Cause {
    /// `{0}` and `{1}` in the message stand for the two points.
    Deferred(&'static (ErrorKind, &'static str), [[f32; 3]; 2]),
    Stale(PolyRef),
    Other(ErrorKind, Box<str>),
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        match self.0 {
            Cause::Deferred(&(kind, _), _) => kind,
            Cause::Stale(_) => ErrorKind::StaleReference,
            Cause::Other(kind, _) => kind,
        }
    }

    #[doc(hidden)]
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Cause::Other(kind, message.to_string().into()))
    }

    #[doc(hidden)]
    pub fn argument(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    #[doc(hidden)]
    pub fn data(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidData, message)
    }

    pub(crate) fn off_mesh(point: Vec3, extents: Vec3) -> Self {
        let words = &(
            ErrorKind::OffMesh,
            "no navmesh within {1} of {0}; move the point, or widen the extents",
        );
        Self::deferred(words, [point.into(), extents.into()])
    }

    #[doc(hidden)]
    #[inline]
    pub fn deferred(words: &'static (ErrorKind, &'static str), points: [[f32; 3]; 2]) -> Self {
        Self(Cause::Deferred(words, points))
    }

    #[inline]
    pub(crate) fn stale(polygon: PolyRef) -> Self {
        Self(Cause::Stale(polygon))
    }

    /// The same error, with `context` in front of its message.
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self::new(self.kind(), format_args!("{context}: {self}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Deferred((_, words), points) => {
                let [first, second] = points.map(|point| format!("{point:?}"));
                f.write_str(&words.replace("{0}", &first).replace("{1}", &second))
            }
            Cause::Stale(polygon) => write!(
                f,
                "{polygon:?} is not in this navmesh: its tile or link may have been replaced or removed; \
                 find the place again with `nearest`"
            ),
            Cause::Other(_, message) => f.write_str(message),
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

/// The largest coordinate accepted: squares of differences must fit an `f32`.
pub(crate) const MAX_COORDINATE: f32 = 1e18;

/// The highest area type: Detour's tiles keep it in six bits.
pub(crate) const MAX_AREA: u8 = 63;

#[inline]
pub(crate) fn is_coordinate(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

#[inline]
pub(crate) fn check_point(name: &str, point: impl Into<[f32; 3]>) -> Result<Vec3> {
    let point = Vec3::from(point.into());
    if is_coordinate(point) { Ok(point) } else { Err(bad_point(name, point)) }
}

#[cold]
fn bad_point(name: &str, point: Vec3) -> Error {
    Error::argument(format_args!(
        "{name} is {point}; coordinates must be finite and at most {MAX_COORDINATE:e}"
    ))
}

/// Accepts any finite size that is not negative.
#[inline]
pub(crate) fn check_size(name: &str, size: f32) -> Result<f32> {
    if (0.0..=f32::MAX).contains(&size) { Ok(size) } else { Err(bad_size(name, size)) }
}

#[cold]
fn bad_size(name: &str, size: f32) -> Error {
    Error::argument(format_args!("{name} is {size}; it must be finite and not negative"))
}

pub(crate) fn check_area(area: u8) -> Result<u8> {
    if area > MAX_AREA {
        return Err(Error::argument(format_args!(
            "area {area} is out of range; areas run from 0 to {MAX_AREA}"
        )));
    }
    Ok(area)
}
