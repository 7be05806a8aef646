//! The flags that polygons and links get by default, of which the first four are RecastDemo's.
//! A filter includes and excludes by them.

/// Ground that is not water.
pub const WALK: u16 = 1;
/// Water.
pub const SWIM: u16 = 2;
/// A doorway.
pub const DOOR: u16 = 4;
/// A link.
pub const JUMP: u16 = 8;
/// A generated drop.
pub const DROP: u16 = 256;
/// A generated jump across a gap.
pub const GAP: u16 = 512;
/// A generated climb.
pub const CLIMB: u16 = 1024;
