//! Triangles in a tree of boxes.

mod facet;
mod tree;

pub(crate) use facet::{Facet, Window};
pub(crate) use tree::{Hit, Tree};
