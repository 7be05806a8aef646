//! Triangles in a tree of boxes, and those that face up in a grid.

mod facet;
mod facets;
mod floor_facet;
mod floor_grid;
mod tree;

pub(crate) use facet::{Facet, Window};
pub(crate) use facets::Facets;
pub(crate) use floor_facet::{FloorFacet, Section};
pub(crate) use tree::Hit;
