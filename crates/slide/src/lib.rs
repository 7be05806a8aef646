#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod batch;
mod bytes;
mod contact;
mod displacement;
mod fan;
mod footing;
mod geometry;
mod mover;
mod placement;
mod ray;
mod slide;
mod trace;
mod walk;

pub use batch::slide_all;
pub use contact::project_on_plane;
pub use mover::Mover;
pub use slide::{Mode, Outcome, Slide};
pub use trace::{SlideTrace, Wall};
pub use walkable_detour::{Error, ErrorKind, Result};
