//! The three ways to search for a path, and the calls that run one to its end.

use super::{Path, PathOptions, PathStatus, SlicedSearch};
use crate::{Filter, Location, NavMesh, Result, Search};

/// How a path is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The same route as Detour's. It measures between the midpoints of edges, so that is not always
    /// the shortest. If the goal cannot be reached, the path ends as near to it as the search got.
    #[default]
    Detour,
    /// The cheapest route, to within 3% and mostly far less.
    ///
    /// A polygon has one [cost](crate::Polygon::unit_cost) for each unit of distance along its
    /// ground, uphill and down, and so has a link. That may be below 1, or 0. If the goal cannot be
    /// reached, the path ends at the reachable point that is nearest to it.
    Best,
    /// The route that is shortest seen from above, exactly. The filter decides where it may go, but
    /// **its costs are ignored**. A partial path ends as a best one does.
    Shortest,
}

/// Whether a [`SlicedSearch`] has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SearchState {
    /// It has.
    Searching,
    /// It has not, and [`SlicedSearch::finish`] gives its final answer.
    Done,
}

impl Search {
    /// Its memory for paths, to [run](SlicedSearch::run) a search by a method that is chosen at run
    /// time, or to several goals.
    #[inline]
    pub fn by(&mut self, method: Method) -> &mut SlicedSearch {
        self.paths.reset(method);
        &mut self.paths
    }

    /// Finds Detour's route from `from` to `to`, by [`Method::Detour`], and writes it into `path`.
    ///
    /// # Errors
    /// As [`SlicedSearch::run`].
    #[doc(alias = "findPath", alias = "findStraightPath")]
    pub fn find_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.by(Method::Detour).run(mesh, from, &[to], filter, options, path)
    }

    /// Finds the cheapest route from `from` to `to`, by [`Method::Best`], and writes it into `path`.
    ///
    /// # Errors
    /// As [`SlicedSearch::run`].
    pub fn best_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.by(Method::Best).run(mesh, from, &[to], filter, options, path)
    }

    /// Finds the shortest route from `from` to `to`, by [`Method::Shortest`], and writes it into `path`.
    ///
    /// # Errors
    /// As [`SlicedSearch::run`].
    pub fn shortest_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.by(Method::Shortest).run(mesh, from, &[to], filter, options, path)
    }
}
