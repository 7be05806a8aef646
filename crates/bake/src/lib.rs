#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod as_is;
mod colliders;
mod error;
mod exact;
mod input;
pub mod jumps;
mod layouts;
pub mod message;
pub mod parallel;
pub mod places;
mod recast_demo;
mod shells;
mod source;
mod warning;

use walkable_detour as detour;
use walkable_level as level;
use walkable_recast as recast;

pub use as_is::AsIs;
pub use colliders::{Axes, Placing, Prepared, Terrain};
pub use error::{Error, ErrorKind, Result};
pub use exact::{DOOR, Exact, Patch, Sample, Sketch, steepest};
pub use input::{Input, Marked, areas_of, find_solids, mark, triangles_of};
pub use layouts::Layouts;
pub use recast_demo::{RecastDemo, Voxels};
pub use shells::mark_whole_solids;
pub use source::{Baked, Job, Names, Report, STEPS, Source, Workspace, proceed};
pub use warning::{Warning, WarningKind};
