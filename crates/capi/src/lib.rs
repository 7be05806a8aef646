//! Walkable for C. `include/walkable/walkable.h` is generated from this crate, and begins with the
//! rules that every caller keeps. Each `unsafe` block here relies on those.

mod agent;
mod arrays;
mod bake;
mod boundary;
mod collider;
mod crowd;
mod editor;
mod nav;
mod process;
mod query;
mod route;
mod sizes;
mod slide;

pub use agent::*;
pub use arrays::*;
pub use bake::*;
pub use boundary::{WalkableStatus, WalkableVec3, walkable_error_message};
pub use collider::*;
pub use crowd::*;
pub use editor::*;
pub use nav::*;
pub use process::*;
pub use query::*;
pub use route::*;
pub use slide::*;
