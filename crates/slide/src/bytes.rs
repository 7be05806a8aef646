//! A mover as bytes, for saves and networks.

use glam::DVec2;
use walkable_detour::Location;

use crate::geometry::{MAX_COORDINATE, flat, is_coordinate, leeway};
use crate::{Error, Mover, Result};

const POLYGON: usize = 0;
const PLACE: [usize; 2] = [8, 16];
const POINT: [usize; 3] = [24, 28, 32];

impl Mover {
    /// The length of [`Mover::to_bytes`].
    pub const BYTES: usize = 36;

    /// The whole mover, in little-endian numbers:
    ///
    /// | Offset | Type | Value |
    /// | --- | --- | --- |
    /// | 0 | `u64` | [`Mover::polygon`] |
    /// | 8, 16 | `f64` | `x` and `z` of [`Mover::exact_position`] |
    /// | 24, 28, 32 | `f32` | [`Mover::position`] |
    ///
    /// ```
    /// use walkable_detour::Location;
    /// use walkable_slide::Mover;
    ///
    /// let mover = Mover::new(Location::new(7.into(), [1.0, 2.0, 3.0]));
    /// assert_eq!(Mover::from_bytes(&mover.to_bytes()), Ok(mover));
    /// ```
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        let mut bytes = [0; Self::BYTES];
        let mut write = |at: usize, field: &[u8]| bytes[at..][..field.len()].copy_from_slice(field);
        write(POLYGON, &u64::from(self.polygon()).to_le_bytes());
        for (at, value) in PLACE.into_iter().zip(self.place.to_array()) {
            write(at, &value.to_le_bytes());
        }
        for (at, value) in POINT.into_iter().zip(self.position()) {
            write(at, &value.to_le_bytes());
        }
        bytes
    }

    /// Reads what [`Mover::to_bytes`] wrote.
    ///
    /// Its next move, or [`Mover::place`], checks it against the navmesh. Whether a player could
    /// have got to that place is for the game to judge.
    ///
    /// # Errors
    /// If the length is not [`Mover::BYTES`], a number is not finite or is out of range, or the two
    /// positions differ by more than rounding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.try_into().map_err(|_| {
            let [size, count] = [Self::BYTES, bytes.len()];
            Error::data(format_args!(
                "a mover is {size} bytes, not {count}; pass exactly what `Mover::to_bytes` wrote"
            ))
        })?;
        let polygon = u64::from_le_bytes(field(bytes, POLYGON));
        let place = DVec2::from(PLACE.map(|at| f64::from_le_bytes(field(bytes, at))));
        let point = POINT.map(|at| f32::from_le_bytes(field(bytes, at)));
        let agree = (place - flat(point)).abs().cmple(DVec2::splat(leeway(flat(point)))).all();
        if !(agree && is_coordinate(point)) {
            return Err(Error::data(format_args!(
                "these bytes put a mover at {point:?}, with the exact x and z {place}; the two must \
                 agree and be at most {MAX_COORDINATE:e}, so pass what `Mover::to_bytes` wrote"
            )));
        }
        Ok(Self { place, location: Location::new(polygon.into(), point) })
    }
}

fn field<const N: usize>(bytes: &[u8; Mover::BYTES], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}
