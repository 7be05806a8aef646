//! Walkable for Python. Doc comments here are the docstrings, and `python/walkable` has the types.

mod baking;
mod batches;
mod convert;
mod crowd;
mod editor;
mod nav;
mod picture;
mod process;
mod results;
mod search;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::baking::{bake, check, merge};
    #[pymodule_export]
    use crate::crowd::{Agent, Crowd};
    #[pymodule_export]
    use crate::editor::{Editor, Fetched};
    #[pymodule_export]
    use crate::nav::{Mover, Nav};
    #[pymodule_export]
    use crate::process::{set_thread_count, thread_count, version};
    #[pymodule_export]
    use crate::results::{Crossing, Edge, Hit, Route, Slide};
    #[pymodule_export]
    use crate::search::Search;
}
