//! Keeps track of which vertices of a graph are connected, while edges come and go.
//!
//! A cut can part a world into two large halves, and finding that out by a search would take as
//! long as one of them is large. So the graph is kept at several scales. Each vertex lies in a
//! square. The vertices that are connected *within* a block of 16 by 16 squares share a parent, which
//! is a vertex of the next level, whose squares are those blocks. Edges that leave a block are
//! lifted to the parents, and counted there.
//!
//! ```text
//! level 2          (g)              a vertex with no parent is an island
//! level 1     (e)-------(f)         one edge, with a count of 2
//! level 0   (a)-(b)==|==(c)-(d)     two edges from one block to the next
//! ```
//!
//! Only an edge whose count comes to or leaves 0 changes anything, and it searches one block of
//! each level at most. One-way edges join nothing: they are lifted to the top, between islands.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::collections::{Numbers, Sort, Tree};

/// A block is this many bits of a square's coordinates wide.
const BLOCK_BITS: u8 = 4;
/// The level whose vertices are all in one block.
const LAST_LEVEL: usize = 2;

/// A vertex's number in its level, and that level in the lowest two bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VertexId(u32);

impl VertexId {
    #[inline]
    fn level(self) -> usize {
        self.0 as usize % 4
    }

    #[inline]
    fn number(self) -> u32 {
        self.0 / 4
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub(crate) from: VertexId,
    pub(crate) to: VertexId,
    pub(crate) both_ways: bool,
}

/// What an edge is to one of its ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    /// Two-way, within a block.
    Inner,
    /// Two-way, to another block.
    Outer,
    Leaving,
    Arriving,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// Made when it is first needed.
    parent: Option<VertexId>,
    block: [i32; 2],
    children: u32,
}

/// An edge's other end, and how often it has been added.
type Counted = ((Role, VertexId), u32);
/// A vertex's edges, in order.
type EdgeList = SmallVec<[Counted; 6]>;

#[derive(Clone, Default)]
struct Level {
    vertices: Tree<Vertex>,
    numbers: Numbers,
    /// Each edge is under both of its ends.
    edges: Tree<Option<Arc<EdgeList>>>,
}

#[derive(Clone, Default)]
pub(crate) struct Connectivity {
    /// Apart, so that the few vertices of a high level lie together.
    levels: [Level; LAST_LEVEL + 2],
    island_count: usize,
}

impl Connectivity {
    pub(crate) fn island_count(&self) -> usize {
        self.island_count
    }

    /// The vertex that stands for all that are connected to this one.
    #[inline]
    pub(crate) fn island(&self, mut vertex: VertexId) -> VertexId {
        while let Some(parent) = self.vertex(vertex).parent {
            vertex = parent;
        }
        vertex
    }

    /// Whether `island`, or any that one-way edges lead to from it, is `wanted`.
    pub(crate) fn any_from(
        &self,
        island: VertexId,
        mut wanted: impl FnMut(VertexId) -> bool,
    ) -> bool {
        if wanted(island) {
            return true;
        }
        if self.degree(island) == 0 {
            return false;
        }
        // A bit for each vertex would have to be cleared, and a set would allocate.
        let mut seen: SmallVec<[VertexId; 256]> = smallvec![island];
        let mut pending = seen.clone();
        while let Some(island) = pending.pop() {
            for (_, next) in self.edges_of(island, Role::Leaving, Role::Leaving) {
                if wanted(next) {
                    return true;
                }
                if let Err(place) = seen.binary_search(&next) {
                    seen.insert(place, next);
                    pending.push(next);
                }
            }
        }
        false
    }

    pub(crate) fn add_vertex(&mut self, square: [i32; 2]) -> VertexId {
        self.create(square, 0)
    }

    /// The vertex must have no edges left.
    pub(crate) fn remove_vertex(&mut self, vertex: VertexId) {
        debug_assert_eq!(self.degree(vertex), 0);
        self.levels[vertex.level()].numbers.give_back(vertex.number());
        match self.vertex(vertex).parent {
            Some(parent) => self.lose_children(parent, 1),
            None => self.island_count -= 1,
        }
    }

    /// Adds the edges that have a count above 0 so many times, and removes those below.
    pub(crate) fn change_edges(&mut self, mut edges: Vec<(Edge, i32)>) {
        // Many come back as they were, or are lifted to the same edge.
        edges.order_by_key(|&(edge, _)| edge);
        let runs = edges.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].0.from != run[0].0.to);
        let net = runs.map(|run| (run[0].0, run.iter().map(|&(_, count)| count).sum::<i32>()));
        // Adding first keeps an island from being cut only to be joined again.
        net.clone().filter(|it| it.1 > 0).for_each(|(edge, count)| self.add_edge(edge, count));
        net.filter(|it| it.1 < 0).for_each(|(edge, count)| self.remove_edge(edge, -count));
    }

    fn add_edge(&mut self, edge: Edge, count: i32) {
        let roles = self.roles(edge);
        let parents = [edge.from, edge.to].map(|end| self.vertex(end).parent);
        if roles[0] == Role::Inner && (parents[0].is_none() || parents[0] != parents[1]) {
            self.merge(edge.from, edge.to);
        }
        if self.count(edge, roles, count)
            && roles[0] != Role::Inner
            && let Some(lifted) = self.lift(edge)
        {
            self.add_edge(lifted, 1);
        }
    }

    fn remove_edge(&mut self, edge: Edge, count: i32) {
        let roles = self.roles(edge);
        if !self.count(edge, roles, -count) {
            return;
        }
        if roles[0] != Role::Inner {
            if let Some(lifted) = self.lift(edge) {
                self.remove_edge(lifted, 1);
            }
        } else if let Some(cut_off) = self.smaller_side(edge.from, edge.to) {
            let parent = self.create_above(edge.from);
            self.regroup(&cut_off, parent);
        }
    }

    /// Gives one parent to two vertices of a block that are not yet connected within it.
    fn merge(&mut self, a: VertexId, b: VertexId) {
        if let Some(side) = self.smaller_side(a, b) {
            let parent = self.parent(if side[0] == a { b } else { a });
            self.regroup(&side, parent);
        }
    }

    /// Searches a block from two vertices at once. Unless the searches meet, this gives all that is
    /// connected to one of them, starting with itself: the side with fewer edges to move.
    fn smaller_side(&self, a: VertexId, b: VertexId) -> Option<Vertices> {
        let [mut light, mut heavy] = [a, b].map(|start| Flood::new(start, self.edge_list(start)));
        let [mut light, mut heavy] = [&mut light, &mut heavy];
        loop {
            if heavy.work < light.work {
                std::mem::swap(&mut light, &mut heavy);
            }
            for &((_, neighbor), _) in light.edges.iter().take_while(|it| it.0.0 == Role::Inner) {
                if light.seen.insert(neighbor) {
                    if heavy.seen.contains(&neighbor) {
                        return None;
                    }
                    light.reached.push(neighbor);
                }
            }
            light.expanded += 1;
            let Some(&next) = light.reached.get(light.expanded) else {
                return Some(std::mem::take(&mut light.reached));
            };
            light.edges = self.edge_list(next);
            light.work += light.edges.len();
        }
    }

    /// Moves vertices that have one parent, or a vertex that has none, to another, with their edges.
    fn regroup(&mut self, members: &[VertexId], parent: VertexId) {
        let mut outward: SmallVec<[_; 32]> = SmallVec::new();
        for &member in members {
            outward.extend(self.edges_of(member, Role::Outer, Role::Arriving));
        }
        let old_parent = self.vertex(members[0]).parent;
        let mut lifted = Vec::with_capacity(16);
        if let Some(own) = old_parent {
            self.lift_all(own, &outward, -1, &mut lifted);
        }
        let numbers = members.iter().map(|member| member.number().into());
        self.levels[members[0].level()]
            .vertices
            .change_each(numbers, |it| it.parent = Some(parent));
        self.vertex_mut(parent).children += members.len() as u32;
        self.lift_all(parent, &outward, 1, &mut lifted);
        self.change_edges(lifted);
        match old_parent {
            Some(old_parent) => self.lose_children(old_parent, members.len()),
            None => self.island_count -= 1,
        }
    }

    /// Lifts edges of the children of `parent`, and adds `count` for each to a list of changes.
    fn lift_all(
        &mut self,
        parent: VertexId,
        edges: &[(Role, VertexId)],
        count: i32,
        changes: &mut Vec<(Edge, i32)>,
    ) {
        for &(role, other) in edges {
            let other = self.parent(other);
            let [from, to] = if role == Role::Arriving { [other, parent] } else { [parent, other] };
            let edge = Edge { from, to, both_ways: role == Role::Outer };
            // A block has few neighbors, so most are like one just before.
            match changes.iter_mut().rev().take(4).find(|change| change.0 == edge) {
                Some(change) => change.1 += count,
                None => changes.push((edge, count)),
            }
        }
    }

    /// The edge between the parents of this one's ends, unless they are the same or it is at the top.
    fn lift(&mut self, edge: Edge) -> Option<Edge> {
        if edge.from.level() > LAST_LEVEL {
            return None;
        }
        let lifted = Edge { from: self.parent(edge.from), to: self.parent(edge.to), ..edge };
        (lifted.from != lifted.to).then_some(lifted)
    }

    /// Changes how often an edge is there, and returns whether it has just come or gone.
    fn count(&mut self, Edge { from, to, .. }: Edge, roles: [Role; 2], change: i32) -> bool {
        let mut is_news = false;
        for (end, key) in [(from, (roles[0], to)), (to, (roles[1], from))] {
            let edges = Arc::make_mut(
                self.levels[end.level()].edges.get_mut(end.number().into()).get_or_insert_default(),
            );
            let place = edges.binary_search_by_key(&key, |&(key, _)| key).unwrap_or_else(|place| {
                edges.insert(place, (key, 0));
                place
            });
            let before = edges[place].1;
            edges[place].1 = before.saturating_add_signed(change);
            is_news = (before == 0) != (edges[place].1 == 0);
            if edges[place].1 == 0 {
                edges.remove(place);
            }
        }
        is_news
    }

    fn degree(&self, vertex: VertexId) -> usize {
        self.edge_list(vertex).len()
    }

    fn edge_list(&self, vertex: VertexId) -> &[Counted] {
        self.levels[vertex.level()]
            .edges
            .get(vertex.number().into())
            .and_then(Option::as_ref)
            .map_or(&[], |edges| edges)
    }

    fn roles(&self, edge: Edge) -> [Role; 2] {
        if !edge.both_ways {
            [Role::Leaving, Role::Arriving]
        } else if self.vertex(edge.from).block == self.vertex(edge.to).block {
            [Role::Inner; 2]
        } else {
            [Role::Outer; 2]
        }
    }

    fn edges_of(
        &self,
        vertex: VertexId,
        first: Role,
        last: Role,
    ) -> impl Iterator<Item = (Role, VertexId)> {
        let all = self.edge_list(vertex).iter().map(|&(key, _)| key);
        all.skip_while(move |&(role, _)| role < first).take_while(move |&(role, _)| role <= last)
    }

    fn parent(&mut self, vertex: VertexId) -> VertexId {
        self.vertex(vertex).parent.unwrap_or_else(|| {
            let parent = self.create_above(vertex);
            self.vertex_mut(parent).children = 1;
            self.vertex_mut(vertex).parent = Some(parent);
            self.island_count -= 1;
            parent
        })
    }

    fn create_above(&mut self, vertex: VertexId) -> VertexId {
        self.create(self.vertex(vertex).block, vertex.level() + 1)
    }

    fn create(&mut self, square: [i32; 2], level: usize) -> VertexId {
        let block = if level < LAST_LEVEL { square.map(|at| at >> BLOCK_BITS) } else { [0; 2] };
        let vertex = VertexId(self.levels[level].numbers.take() * 4 + level as u32);
        *self.vertex_mut(vertex) = Vertex { block, ..Vertex::default() };
        self.island_count += 1;
        vertex
    }

    fn lose_children(&mut self, parent: VertexId, count: usize) {
        self.vertex_mut(parent).children -= count as u32;
        if self.vertex(parent).children == 0 {
            self.remove_vertex(parent);
        }
    }

    #[inline]
    fn vertex(&self, vertex: VertexId) -> Vertex {
        self.levels[vertex.level()]
            .vertices
            .get(vertex.number().into())
            .copied()
            .unwrap_or_default()
    }

    fn vertex_mut(&mut self, vertex: VertexId) -> &mut Vertex {
        self.levels[vertex.level()].vertices.get_mut(vertex.number().into())
    }
}

/// Room for so many vertices is enough for most searches of a block.
const USUAL_FLOOD: usize = 100;

type Vertices = SmallVec<[VertexId; 128]>;

/// A breadth-first search that is taken one vertex at a time.
struct Flood<'a> {
    reached: Vertices,
    seen: FxHashSet<VertexId>,
    expanded: usize,
    /// Those of the vertex that is expanded next.
    edges: &'a [Counted],
    /// How many edges that one has, and all before it.
    work: usize,
}

impl<'a> Flood<'a> {
    fn new(start: VertexId, edges: &'a [Counted]) -> Self {
        let mut seen = FxHashSet::with_capacity_and_hasher(USUAL_FLOOD, FxBuildHasher);
        seen.insert(start);
        Self { reached: smallvec![start], seen, expanded: 0, edges, work: edges.len() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What can be reached from `start`, by a plain search.
    fn reached(edges: &[Edge], start: VertexId, one_way_too: bool) -> Vec<VertexId> {
        let mut reached = vec![start];
        let mut next = 0;
        while let Some(&vertex) = reached.get(next) {
            for edge in edges {
                let forward =
                    (edge.from == vertex && (edge.both_ways || one_way_too)).then_some(edge.to);
                let backward = (edge.to == vertex && edge.both_ways).then_some(edge.from);
                reached.extend(forward.or(backward).filter(|other| !reached.contains(other)));
            }
            next += 1;
        }
        reached
    }

    #[test]
    fn any_sequence_of_changes_agrees_with_a_plain_search() {
        for seed in 0..24 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let side = [4, 12, 100, 1000][seed as usize % 4];
            let mut graph = Connectivity::default();
            let mut add = |graph: &mut Connectivity| {
                graph.add_vertex([rng.i32(-side..side), rng.i32(..4).rem_euclid(side)])
            };
            let mut vertices: Vec<_> = (0..20).map(|_| add(&mut graph)).collect();
            let mut rng = fastrand::Rng::with_seed(seed + 100);
            let mut edges: Vec<Edge> = Vec::new();
            for _ in 0..200 {
                let [from, to] = [(); 2].map(|()| vertices[rng.usize(..vertices.len())]);
                if rng.usize(..50) >= edges.len() {
                    edges.push(Edge { from, to, both_ways: rng.u8(..3) > 0 });
                    graph.change_edges(vec![(edges[edges.len() - 1], 1)]);
                } else if rng.u8(..8) > 0 {
                    graph.change_edges(vec![(edges.swap_remove(rng.usize(..edges.len())), -1)]);
                } else {
                    let touching =
                        edges.extract_if(.., |edge| edge.from == from || edge.to == from);
                    graph.change_edges(touching.map(|edge| (edge, -1)).collect());
                    graph.remove_vertex(from);
                    vertices.retain(|&vertex| vertex != from);
                    vertices.push(add(&mut graph));
                }
                let islands: FxHashSet<_> = vertices.iter().map(|&it| graph.island(it)).collect();
                assert_eq!(graph.island_count(), islands.len());
                for &start in &vertices {
                    let joined = reached(&edges, start, false);
                    let onward = reached(&edges, start, true);
                    for &other in &vertices {
                        let [own, others] = [start, other].map(|vertex| graph.island(vertex));
                        assert_eq!(own == others, joined.contains(&other));
                        assert_eq!(graph.any_from(own, |it| it == others), onward.contains(&other));
                    }
                }
            }
            graph.change_edges(edges.into_iter().map(|edge| (edge, -1)).collect());
            for vertex in vertices {
                graph.remove_vertex(vertex);
            }
            assert_eq!(
                [
                    graph.levels.iter().map(|level| level.numbers.in_use()).sum(),
                    graph.island_count()
                ],
                [0; 2]
            );
        }
    }
}
