//! What holds for the whole process.

use pyo3::prelude::*;

use crate::convert::Raise;

/// Return the library's version.
#[pyfunction]
pub(crate) fn version() -> &'static str {
    walkable::VERSION
}

/// Set how many threads bakes, loads, batches and ticks are spread over. 0, as at first, is one for each core.
#[pyfunction]
pub(crate) fn set_thread_count(count: usize) -> PyResult<()> {
    walkable::set_thread_count(count).raise()
}

/// Return how many threads that is.
#[pyfunction]
pub(crate) fn thread_count() -> usize {
    walkable::thread_count()
}
