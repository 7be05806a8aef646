//! Which polygons can be reached from which.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::NavMesh;
use crate::connectivity::{Connectivity, Edge, VertexId};
use crate::{Location, Polygon, Result};

/// A graph with a vertex for each connected component of a tile, which are far fewer than its
/// polygons, and with edges where seams and links join them.
#[derive(Clone, Default)]
pub(super) struct Islands {
    graph: Arc<Connectivity>,
    /// Each island's number. Only these depend on the whole navmesh, so they wait until asked for.
    numbers: Arc<OnceLock<FxHashMap<VertexId, usize>>>,
}

/// What one change to the navmesh does to that graph, and where.
pub(super) struct GraphChange {
    /// With 1 for an edge that comes, and -1 for one that goes.
    pub(super) edges: Vec<(Edge, i32)>,
    pub(super) removed_vertices: Vec<VertexId>,
    /// Those with tiles whose portals or links may differ now, some more than once.
    pub(super) columns: Vec<[i32; 2]>,
}

impl Islands {
    pub(super) fn add_vertex(&mut self, column: [i32; 2]) -> VertexId {
        Arc::make_mut(&mut self.graph).add_vertex(column)
    }

    pub(super) fn apply(&mut self, change: GraphChange) {
        let graph = Arc::make_mut(&mut self.graph);
        graph.change_edges(change.edges);
        for vertex in change.removed_vertices {
            graph.remove_vertex(vertex);
        }
        self.numbers = Arc::default();
    }
}

impl NavMesh {
    /// How many islands there are. An island is as much ground as edges and two-way links join,
    /// whatever its flags.
    pub fn island_count(&self) -> usize {
        self.islands.graph.island_count()
    }

    /// Whether a complete path exists for a filter that passes everything.
    ///
    /// For any other filter, ask [`Search::reachable`](crate::Search::reachable). One-way links
    /// count in their own direction only. It takes constant time, unless such links leave
    /// the first island: then it follows them from island to island.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link.
    pub fn reachable(&self, from: Location, to: Location) -> Result<bool> {
        Ok(self.connects(self.resolve(from)?.0, self.resolve(to)?.0))
    }

    pub(crate) fn connects(&self, from: Polygon<'_>, to: Polygon<'_>) -> bool {
        let goal = self.island_of(to);
        self.any_island_from(from, |island| Some(island) == goal)
    }

    /// Whether the island of `from`, or any that one-way links lead to from it, is `wanted`.
    pub(super) fn any_island_from(
        &self,
        from: Polygon<'_>,
        wanted: impl FnMut(VertexId) -> bool,
    ) -> bool {
        self.island_of(from).is_some_and(|island| self.islands.graph.any_from(island, wanted))
    }

    /// A link has its start's island, if it is attached.
    pub(super) fn island_of(&self, polygon: Polygon<'_>) -> Option<VertexId> {
        let ground =
            polygon.link_ends().map_or(Some(polygon), |[start, _]| self.find(start.polygon))?;
        Some(self.islands.graph.island(ground.patch.component(ground.id.index())?))
    }

    /// Islands are numbered in the order in which the tiles show them.
    pub(crate) fn island_number(&self, polygon: Polygon<'_>) -> Option<usize> {
        let numbers = self.islands.numbers.get_or_init(|| {
            let mut numbers = FxHashMap::default();
            for &vertex in self.tile_patches().flat_map(|patch| &*patch.home.components) {
                let next = numbers.len();
                numbers.entry(self.islands.graph.island(vertex)).or_insert(next);
            }
            numbers
        });
        numbers.get(&self.island_of(polygon)?).copied()
    }
}
