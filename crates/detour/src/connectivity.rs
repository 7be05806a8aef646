//! Keeps track of which vertices of a graph are connected, while edges come and go.
//!
//! A cut can part a world into two large halves, and finding that out by a search would take as
//! long as one of them is large. So the graph is kept at several scales. Each vertex lies in a
//! square. The vertices that are connected *within* a block of 8 by 8 squares share a parent, which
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

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::shared::{Numbers, SmallMap, Table};

/// A block is this many bits of a square's coordinates wide.
const BLOCK_BITS: u8 = 3;
/// The level whose vertices are all in one block.
const LAST_LEVEL: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VertexId(u32);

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
    level: u8,
    children: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Connectivity {
    vertices: Table<Vertex>,
    numbers: Numbers,
    /// Each edge under both of its ends, with how often it has been added.
    edges: Table<SmallMap<(Role, VertexId), u32>>,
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
        self.numbers.give_back(vertex.0);
        match self.vertex(vertex).parent {
            Some(parent) => self.lose_children(parent, 1),
            None => self.island_count -= 1,
        }
    }

    pub(crate) fn add_edge(&mut self, edge: Edge) {
        let Edge { from, to, .. } = edge;
        if from == to {
            return;
        }
        let roles = self.roles(edge);
        if roles[0] != Role::Inner {
            if self.count(edge, roles, 1) {
                self.lift(edge).into_iter().for_each(|lifted| self.add_edge(lifted));
            }
            return;
        }
        let parents = [from, to].map(|end| self.vertex(end).parent);
        if parents[0].is_none() || parents[0] != parents[1] {
            self.merge(from, to);
        }
        self.count(edge, roles, 1);
    }

    pub(crate) fn remove_edge(&mut self, edge: Edge) {
        let Edge { from, to, .. } = edge;
        let roles = self.roles(edge);
        if from == to || !self.count(edge, roles, -1) {
            return;
        }
        if roles[0] != Role::Inner {
            self.lift(edge).into_iter().for_each(|lifted| self.remove_edge(lifted));
        } else if let Some(cut_off) = self.smaller_side(from, to) {
            let parent = self.create_above(from);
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
    fn smaller_side(&self, a: VertexId, b: VertexId) -> Option<Vec<VertexId>> {
        let mut floods = [a, b].map(Flood::new);
        loop {
            let work_after_step =
                |flood: &Flood| flood.next().map_or(0, |next| flood.work + self.degree(next));
            let turn = usize::from(work_after_step(&floods[1]) < work_after_step(&floods[0]));
            let Some(vertex) = floods[turn].next() else {
                return Some(std::mem::take(&mut floods[turn].reached));
            };
            floods[turn].expanded += 1;
            floods[turn].work += self.degree(vertex);
            for (_, neighbor) in self.edges_of(vertex, Role::Inner, Role::Inner) {
                if floods[1 - turn].seen.contains(&neighbor) {
                    return None;
                }
                if floods[turn].seen.insert(neighbor) {
                    floods[turn].reached.push(neighbor);
                }
            }
        }
    }

    /// Moves vertices that have one parent, or a vertex that has none, to another, with their edges.
    fn regroup(&mut self, members: &[VertexId], parent: VertexId) {
        let mut edges = Vec::new();
        for &member in members {
            edges.extend(self.edges_of(member, Role::Outer, Role::Arriving).map(
                |(role, other)| {
                    let [from, to] =
                        if role == Role::Arriving { [other, member] } else { [member, other] };
                    Edge { from, to, both_ways: role == Role::Outer }
                },
            ));
        }
        let before: Vec<_> = edges.iter().filter_map(|&edge| self.lift(edge)).collect();
        let old_parent = self.vertex(members[0]).parent;
        members.iter().for_each(|&member| self.vertex_mut(member).parent = Some(parent));
        self.vertex_mut(parent).children += members.len() as u32;
        // Adding first keeps the level above from being cut only to be joined again.
        for &edge in &edges {
            self.lift(edge).into_iter().for_each(|lifted| self.add_edge(lifted));
        }
        before.into_iter().for_each(|lifted| self.remove_edge(lifted));
        match old_parent {
            Some(old_parent) => self.lose_children(old_parent, members.len()),
            None => self.island_count -= 1,
        }
    }

    /// The edge between the parents of this one's ends, unless they are the same or it is at the top.
    fn lift(&mut self, edge: Edge) -> Option<Edge> {
        if self.vertex(edge.from).level > LAST_LEVEL {
            return None;
        }
        let lifted = Edge { from: self.parent(edge.from), to: self.parent(edge.to), ..edge };
        (lifted.from != lifted.to).then_some(lifted)
    }

    /// Changes how often an edge is there, and returns whether it has just come or gone.
    fn count(&mut self, Edge { from, to, .. }: Edge, roles: [Role; 2], change: i32) -> bool {
        let mut is_news = false;
        for (end, key) in [(from, (roles[0], to)), (to, (roles[1], from))] {
            let edges = self.edges.get_mut(end.0.into());
            let before = edges.get(&key).copied().unwrap_or(0);
            let after = before.saturating_add_signed(change);
            match after {
                0 => edges.remove_cow(&key),
                _ => edges.insert_cow(key, after),
            };
            is_news = (before == 0) != (after == 0);
        }
        is_news
    }

    fn degree(&self, vertex: VertexId) -> usize {
        self.edges.get(vertex.0.into()).map_or(0, SmallMap::len)
    }

    fn roles(&self, edge: Edge) -> [Role; 2] {
        match edge.both_ways {
            false => [Role::Leaving, Role::Arriving],
            true if self.vertex(edge.from).block == self.vertex(edge.to).block => [Role::Inner; 2],
            true => [Role::Outer; 2],
        }
    }

    fn edges_of(
        &self,
        vertex: VertexId,
        first: Role,
        last: Role,
    ) -> impl Iterator<Item = (Role, VertexId)> {
        let all = self.edges.get(vertex.0.into()).into_iter().flatten().map(|(&key, _)| key);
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
        let Vertex { block, level, .. } = self.vertex(vertex);
        self.create(block, level + 1)
    }

    fn create(&mut self, square: [i32; 2], level: u8) -> VertexId {
        let block = if level < LAST_LEVEL { square.map(|at| at >> BLOCK_BITS) } else { [0; 2] };
        let vertex = VertexId(self.numbers.take());
        *self.vertex_mut(vertex) = Vertex { block, level, ..Vertex::default() };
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
        self.vertices.get(vertex.0.into()).copied().unwrap_or_default()
    }

    fn vertex_mut(&mut self, vertex: VertexId) -> &mut Vertex {
        self.vertices.get_mut(vertex.0.into())
    }
}

/// A breadth-first search that is taken one vertex at a time.
struct Flood {
    reached: Vec<VertexId>,
    seen: FxHashSet<VertexId>,
    expanded: usize,
    /// The edges of the vertices that have been expanded.
    work: usize,
}

impl Flood {
    fn new(start: VertexId) -> Self {
        Self { reached: vec![start], seen: FxHashSet::from_iter([start]), expanded: 0, work: 0 }
    }

    fn next(&self) -> Option<VertexId> {
        self.reached.get(self.expanded).copied()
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
                    graph.add_edge(edges[edges.len() - 1]);
                } else if rng.u8(..8) > 0 {
                    graph.remove_edge(edges.swap_remove(rng.usize(..edges.len())));
                } else {
                    let touching =
                        edges.extract_if(.., |edge| edge.from == from || edge.to == from);
                    touching.for_each(|edge| graph.remove_edge(edge));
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
            edges.into_iter().for_each(|edge| graph.remove_edge(edge));
            vertices.into_iter().for_each(|vertex| graph.remove_vertex(vertex));
            assert_eq!([graph.numbers.in_use(), graph.island_count()], [0; 2]);
        }
    }
}
