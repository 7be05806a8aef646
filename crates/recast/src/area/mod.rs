//! Changes to the areas of open spans: erosion, volumes and smoothing.

mod erode;
mod median;
mod volume;

pub use volume::Volume;

use crate::{Error, Result};

/// The area of ground that cannot be stood on.
#[doc(alias = "RC_NULL_AREA")]
pub const UNWALKABLE: u8 = 0;

/// The area of plain ground, and the highest area.
#[doc(alias = "RC_WALKABLE_AREA")]
pub const WALKABLE: u8 = 63;

pub(crate) fn check(area: u8) -> Result<()> {
    if area <= WALKABLE {
        Ok(())
    } else {
        Err(Error::invalid_argument(format!(
            "area {area} is too high: areas go from 0 to {WALKABLE}"
        )))
    }
}
