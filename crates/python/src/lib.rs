//! Walkable for Python. Doc comments here are the docstrings, and `python/walkable` has the types.

mod baking;
mod convert;
mod crowd;
mod editor;
mod nav;
mod picture;
mod results;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::baking::{bake, merge};
    #[pymodule_export]
    use crate::crowd::{Agent, Crowd};
    #[pymodule_export]
    use crate::editor::Editor;
    #[pymodule_export]
    use crate::nav::{Mover, Nav};
    #[pymodule_export]
    use crate::results::{Crossing, Edge, Hit, Route, Slide};
}
