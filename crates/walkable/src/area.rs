//! The areas that have a meaning by default: RecastDemo's. Those from 6 to 62 are free for yours,
//! but for the three of generated links if you ask for those.
//!
//! Each has the [flags](crate::flag) below, unless [`Settings::with_area_flags`](crate::Settings::with_area_flags)
//! gives it others.

/// Water, with [`SWIM`](crate::flag::SWIM).
pub const WATER: u8 = 1;
/// A road, with [`WALK`](crate::flag::WALK).
pub const ROAD: u8 = 2;
/// A doorway, with [`WALK`](crate::flag::WALK) and [`DOOR`](crate::flag::DOOR).
pub const DOOR: u8 = walkable_bake::DOOR;
/// Grass, with [`WALK`](crate::flag::WALK).
pub const GRASS: u8 = 4;
/// The area of a new [`Link`](crate::Link), which has the flag [`JUMP`](crate::flag::JUMP).
pub const JUMP: u8 = 5;
/// A generated drop, with [`JUMP`](crate::flag::JUMP) and [`DROP`](crate::flag::DROP).
pub const DROP: u8 = 59;
/// A generated jump across a gap, with [`JUMP`](crate::flag::JUMP) and [`GAP`](crate::flag::GAP).
pub const GAP: u8 = 60;
/// A generated climb, with [`JUMP`](crate::flag::JUMP) and [`CLIMB`](crate::flag::CLIMB).
pub const CLIMB: u8 = 61;
