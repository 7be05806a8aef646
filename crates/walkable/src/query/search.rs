//! A search for a route that is spread over several ticks.

use crate::detour::{self, SearchState, SlicedSearch};
use crate::{Filter, Query, Result, Route};

/// A search for a route, a few steps at a time. It borrows nothing, so keep it between ticks, and give it the same
/// options each time. If the navmesh changes where it has been, it starts again.
///
/// ```
/// # use walkable::{Level, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let nav = walkable::bake(&Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?, &Settings::default())?;
/// let mut search = nav.query().search([2.0, 0.0, 2.0], [18.0, 0.0, 18.0])?;
/// while !search.advance(nav.query(), 100)? {
///     // The rest of the tick.
/// }
/// assert!(search.route(nav.query())?.is_complete());
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Debug)]
pub struct RouteSearch {
    on_mesh: SlicedSearch,
    ends: [[f32; 3]; 2],
    start: detour::Location,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Starts a search for the route that [`Self::path`] would give, and takes no step yet.
    ///
    /// # Errors
    /// As [`Self::path`].
    pub fn search(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<RouteSearch> {
        let ends = [from.into(), to.into()];
        let (start, goal) = (self.locate(ends[0])?, self.locate(ends[1])?);
        let (method, options) = self.search_options()?;
        let mut on_mesh = SlicedSearch::by(method);
        on_mesh.start(self.nav.mesh(), start, goal, options)?;
        Ok(RouteSearch { on_mesh, ends, start })
    }
}

impl RouteSearch {
    /// Takes up to `steps` steps on the navmesh as it is now, and tells whether the search has ended.
    ///
    /// # Errors
    /// A change has left an end with no navmesh near it.
    pub fn advance<F: Filter + ?Sized>(
        &mut self,
        query: Query<'_, F>,
        steps: usize,
    ) -> Result<bool> {
        let advance =
            |search: &mut Self| search.on_mesh.advance(query.nav.mesh(), query.filter, steps);
        let state = match advance(self) {
            Err(error) if error.kind() == detour::ErrorKind::StaleReference => {
                *self = query.search(self.ends[0], self.ends[1])?;
                advance(self)
            }
            state => state,
        };
        Ok(state? == SearchState::Done)
    }

    /// The route, or before the end the best way so far. That is [`OutOfBudget`](crate::PathStatus::OutOfBudget)
    /// unless some way to the goal has been found.
    ///
    /// # Errors
    /// As [`Self::advance`].
    pub fn route<F: Filter + ?Sized>(&mut self, query: Query<'_, F>) -> Result<Route> {
        self.advance(query, 0)?;
        let mut route = Route::default();
        self.on_mesh.finish(query.nav.mesh(), query.filter, &mut route.path)?;
        query.finish_route(self.start, &mut route).map(|()| route)
    }
}
