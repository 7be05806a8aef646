//! The flags that polygons and links get by default: RecastDemo's. A filter includes and excludes by them.

/// Ground that is not water.
pub const WALK: u16 = 1;
/// Water.
pub const SWIM: u16 = 2;
/// A doorway.
pub const DOOR: u16 = 4;
/// A link.
pub const JUMP: u16 = 8;
