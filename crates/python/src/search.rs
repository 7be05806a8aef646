//! A search that is spread over several ticks.

use pyo3::prelude::*;
use walkable_requests::shared::Options;

use crate::convert::Raise;
use crate::nav::Nav;
use crate::results::Route;

/// A search for a route, a few steps at a time. If the navmesh changes where it has been, it starts again.
#[pyclass(module = "walkable")]
pub(crate) struct Search(pub(crate) walkable::RouteSearch, pub(crate) Options);

#[pymethods]
impl Search {
    /// Take up to so many steps on the navmesh as it is now, and return whether the search has ended.
    fn advance(&mut self, nav: &Nav, steps: usize) -> PyResult<bool> {
        self.0.advance(self.1.on(&nav.0), steps).raise()
    }

    /// Return the route, or before the end the best way so far, whose status is "out_of_budget".
    fn route(&mut self, py: Python<'_>, nav: &Nav) -> PyResult<Route> {
        let query = self.1.on(&nav.0);
        Ok(Route::new(py, query, &self.0.route(query).raise()?))
    }
}
