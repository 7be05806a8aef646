//! A search that is spread over several ticks.

use std::fmt;

use super::astar::AStar;
use super::{Path, PathOptions, PathStatus};
use crate::search::Nodes;
use crate::{Error, Filter, Location, NavMesh, PolyRef, Result};

/// Whether a [`SlicedSearch`] has more to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SearchState {
    /// It has.
    Searching,
    /// It has not, and [`SlicedSearch::finish`] gives its final answer.
    Done,
}

/// The search of [`Search::find_path`](crate::Search::find_path), a few nodes at a time.
///
/// It borrows nothing, so it can be kept between ticks, and reused for one search after another.
/// The navmesh may change in between: the search carries on if nothing that it has reached was
/// touched, and otherwise starts again. Give it the same filter each time.
///
/// ```
/// # use walkable_detour::*;
/// # fn plan(mesh: &NavMesh, from: Location, to: Location, filter: &StandardFilter) -> Result<()> {
/// let mut search = SlicedSearch::new();
/// let mut path = Path::new();
/// search.start(mesh, from, to, PathOptions::new())?;
/// while search.advance(mesh, filter, 100)? == SearchState::Searching {
///     // The rest of the tick.
/// }
/// search.finish(mesh, filter, &mut path)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct SlicedSearch {
    nodes: Nodes,
    search: Option<AStar>,
    /// The navmesh when it was last seen.
    seen: Stamp,
    /// Nodes expanded before the search last had to start again.
    wasted: usize,
}

impl SlicedSearch {
    /// No search yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Drops any earlier search, and starts one from `from` to `to`.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link.
    #[doc(alias = "initSlicedFindPath")]
    pub fn start(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        options: PathOptions,
    ) -> Result<()> {
        (self.search, self.seen, self.wasted) = (None, stamp(mesh), 0);
        self.search = Some(AStar::start(&mut self.nodes, mesh, from, to, options)?);
        Ok(())
    }

    /// Expands up to `budget` nodes.
    ///
    /// # Errors
    /// If no search was started, or its start or goal has become stale.
    #[doc(alias = "updateSlicedFindPath")]
    pub fn advance(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: usize,
    ) -> Result<SearchState> {
        let mut search = self.catch_up(mesh)?;
        search.advance(&mut self.nodes, mesh, filter, budget);
        self.search = Some(search);
        Ok(if search.outcome.is_some() { SearchState::Done } else { SearchState::Searching })
    }

    /// How many nodes have been expanded since [`SlicedSearch::start`].
    pub fn expanded(&self) -> usize {
        self.wasted + self.search.map_or(0, |search| search.expanded)
    }

    /// Writes the best path so far. The search can still be advanced afterward.
    ///
    /// # Errors
    /// As [`SlicedSearch::advance`].
    #[doc(alias = "finalizeSlicedFindPath")]
    pub fn finish(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.finish_along(mesh, filter, &[], path)
    }

    /// Writes the path to the last polygon of `corridor` that the search has reached, or the best
    /// so far if it has reached none. This is how the start of an old corridor is improved.
    ///
    /// # Errors
    /// As [`SlicedSearch::advance`].
    #[doc(alias = "finalizeSlicedFindPathPartial")]
    pub fn finish_along(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        corridor: &[PolyRef],
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        let search = self.catch_up(mesh)?;
        let ground = corridor
            .iter()
            .rev()
            .filter_map(|&id| mesh.find(id))
            .filter(|polygon| !polygon.is_link());
        let last =
            ground.filter_map(|polygon| self.nodes.best_of(polygon)).next().unwrap_or(search.best);
        search.write_path(&self.nodes, mesh, filter, last, path)
    }

    /// Makes the search fit the navmesh as it is now.
    fn catch_up(&mut self, mesh: &NavMesh) -> Result<AStar> {
        let mut search = self
            .search
            .ok_or_else(|| Error::argument("no search is under way; call `start` first"))?;
        if self.seen != stamp(mesh) {
            let untouched = |id: PolyRef| {
                mesh.find(id).is_some_and(|polygon| polygon.patch.changed <= self.seen.clock)
            };
            // What made the search give up may have changed anywhere.
            // A navmesh that is no further on is not a later state of the same one.
            let may_go_on = search.outcome != Some(PathStatus::Partial)
                && mesh.clock > self.seen.clock
                && mesh.find(search.to.polygon).is_some();
            if may_go_on && self.nodes.all().iter().all(|node| untouched(node.polygon)) {
                self.nodes.renumber(mesh);
            } else {
                let wasted = search.expanded;
                search =
                    AStar::start(&mut self.nodes, mesh, search.from, search.to, search.options)?;
                self.wasted += wasted;
            }
            (self.search, self.seen) = (Some(search), stamp(mesh));
        }
        Ok(search)
    }
}

/// The state of the navmesh that the nodes belong to. It has the size, so that even a search that
/// is handed an unrelated navmesh has room for it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    revision: u64,
    clock: u64,
    node_count: usize,
}

fn stamp(mesh: &NavMesh) -> Stamp {
    Stamp { revision: mesh.revision(), clock: mesh.clock, node_count: mesh.slots.node_count() }
}

impl fmt::Debug for SlicedSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlicedSearch").field("expanded", &self.expanded()).finish_non_exhaustive()
    }
}
