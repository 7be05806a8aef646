//! Collections. The clones of most share their memory, so that a change copies only one path through them.
//!
//! `walkable` uses them too. They are no part of the public API.

mod disjoint;
mod groups;
mod map;
mod sort;
mod table;

pub use disjoint::DisjointSets;
pub use groups::{ANYWHERE, Groups, column_key};
pub use map::Map;
pub use sort::{Sort, sorted_set};
pub(crate) use table::{Numbers, Table, Tree};
