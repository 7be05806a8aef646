//! The memory that graph searches reuse.

mod graph;
mod heap;
mod nodes;

use std::fmt;

pub(crate) use graph::Graph;
pub(crate) use nodes::{Node, Nodes};

use crate::path::{SlicedSearch, reachable};
use crate::query::Region;

/// Memory for the queries that explore a navmesh.
///
/// Keep one for each thread. It grows to fit the largest query that it has run, after which
/// queries allocate nothing, and it works with any navmesh.
#[derive(Clone, Default)]
#[doc(alias = "dtNavMeshQuery", alias = "dtNodePool")]
pub struct Search {
    pub(crate) paths: SlicedSearch,
    pub(crate) reachable: reachable::Memory,
    pub(crate) region: Region,
}

impl Search {
    /// Empty memory, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The nodes of Detour's method, for its other searches.
    #[inline]
    pub(crate) fn nodes(&mut self) -> &mut Nodes {
        &mut self.by(crate::Method::Detour).detour.nodes
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").finish_non_exhaustive()
    }
}
