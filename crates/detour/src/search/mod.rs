//! The memory that graph searches reuse.

mod heap;
mod nodes;

use std::fmt;

pub(crate) use nodes::{Node, Nodes};

use crate::path::{BestSearch, reachable, shortest};

/// Memory for the queries that explore a navmesh.
///
/// Keep one for each thread. It grows to fit the largest query that it has run, after which
/// queries allocate nothing, and it works with any navmesh.
#[derive(Clone, Default)]
#[doc(alias = "dtNavMeshQuery", alias = "dtNodePool")]
pub struct Search {
    pub(crate) nodes: Nodes,
    pub(crate) sight: shortest::Memory,
    pub(crate) best: BestSearch,
    pub(crate) reachable: reachable::Memory,
}

impl Search {
    /// Empty memory, which has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").finish_non_exhaustive()
    }
}
