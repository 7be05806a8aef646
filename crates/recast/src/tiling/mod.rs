//! Where a level's cells and tiles lie, and which triangles reach each tile.

mod bins;
mod grid;
mod layout;

pub(crate) use bins::Bins;
pub use grid::Grid;
pub use layout::Layout;
