#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod borders;
mod grow;
mod outline;
mod point;
mod simplify;
mod triangulation;

pub use borders::{Border, straighten};
pub use grow::{MOST_EXCESS, offset};
pub use outline::{clip_to_box, is_convex};
pub use point::{Edge, Point, round_across, winding};
pub use simplify::{Slack, simplify};
pub use triangulation::{Polygon, Triangulation};
