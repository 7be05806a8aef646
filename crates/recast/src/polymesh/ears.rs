//! Triangulates an outline by clipping the ear with the shortest diagonal, again and again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::gaps::lanes_of;
use crate::lattice::{Bounds, Point, Strictness, faces, obstructs};

/// Edges that follow each other lie close together, so one box round this many lets a diagonal
/// skip most of a long outline.
const EDGES_PER_BOX: usize = 16;

#[derive(Clone, Copy)]
struct Node {
    point: Point,
    previous: usize,
    next: usize,
    /// Counts the changes to the ear at `next`, to tell stale entries in the heap.
    version: u32,
    clipped: bool,
}

/// Reusable memory for triangulating. An ear goes by the corner before its tip.
#[derive(Default)]
pub(super) struct Clipper {
    nodes: Vec<Node>,
    /// Round the edge from each node, to pick out the few that are near without a branch for each.
    edges: Vec<Bounds>,
    boxes: Vec<Bounds>,
    /// Squared diagonal, corner and version; of equal diagonals the earliest wins.
    ears: BinaryHeap<Reverse<(i64, u32, u32)>>,
    triangles: Vec<[usize; 3]>,
}

impl Clipper {
    /// The triangles, as places in `outline`, or `None` if the outline crosses itself.
    pub(super) fn triangulate(
        &mut self,
        outline: impl ExactSizeIterator<Item = Point>,
    ) -> Option<&[[usize; 3]]> {
        let count = outline.len();
        self.load(outline);
        for _ in 3..count {
            let corner = self.shortest_ear().or_else(|| self.loose_ear())?;
            self.clip(corner);
        }
        let first = self.nodes.iter().position(|node| !node.clipped)?;
        self.triangles.push(self.ear(first));
        Some(&self.triangles)
    }

    fn load(&mut self, outline: impl ExactSizeIterator<Item = Point>) {
        let count = outline.len();
        self.nodes.clear();
        self.nodes.extend(outline.enumerate().map(|(place, point)| Node {
            point,
            previous: place.checked_sub(1).unwrap_or(count - 1),
            next: if place + 1 == count { 0 } else { place + 1 },
            version: 0,
            clipped: false,
        }));
        self.edges.clear();
        self.edges
            .extend(self.nodes.iter().map(|it| Bounds::of(it.point, self.nodes[it.next].point)));
        self.boxes.clear();
        self.boxes.extend(self.edges.chunks(EDGES_PER_BOX).map(|edges| {
            edges
                .iter()
                .fold(edges[0], |bounds, edge| bounds.including(edge.low).including(edge.high))
        }));
        self.ears.clear();
        self.triangles.clear();
        self.triangles.reserve(count);
        if count > 3 {
            (0..count).for_each(|corner| self.review(corner));
        }
    }

    fn ear(&self, corner: usize) -> [usize; 3] {
        let tip = self.nodes[corner].next;
        [corner, tip, self.nodes[tip].next]
    }

    fn review(&mut self, corner: usize) {
        self.nodes[corner].version += 1;
        if self.is_ear(corner, Strictness::Strict) {
            let node = self.nodes[corner];
            let end = self.ear(corner)[2];
            self.ears.push(Reverse((
                node.point.squared_distance(self.nodes[end].point),
                corner as u32,
                node.version,
            )));
        }
    }

    fn is_ear(&self, corner: usize, strictness: Strictness) -> bool {
        let [start, tip, end] = self.ear(corner).map(|place| self.nodes[place].point);
        if !faces(self.nodes[self.nodes[corner].previous].point, start, tip, end, strictness) {
            return false;
        }
        let reach = Bounds::of(start, end);
        let groups = self.nodes.chunks(EDGES_PER_BOX).zip(self.edges.chunks(EDGES_PER_BOX));
        let mut near = groups.zip(&self.boxes).filter(|(_, bounds)| bounds.overlaps(reach));
        !near.any(|((nodes, edges), _)| {
            let near = edges.iter().rfold(0, |near, it| near << 1 | u64::from(it.overlaps(reach)));
            lanes_of(near).any(|at| {
                let edge = (nodes[at].point, self.nodes[nodes[at].next].point);
                obstructs(edge, (start, end), strictness)
            })
        })
    }

    fn shortest_ear(&mut self) -> Option<usize> {
        std::iter::from_fn(|| self.ears.pop()).find_map(|Reverse((_, corner, version))| {
            let node = self.nodes[corner as usize];
            (node.version == version && !node.clipped).then_some(corner as usize)
        })
    }

    /// An ear whose diagonal touches the outline, for when there is no other. These are ranked by
    /// the distance to the corner after the diagonal's end, as RecastDemo ranks them.
    fn loose_ear(&self) -> Option<usize> {
        let ears = (0..self.nodes.len()).filter(|&corner| {
            !self.nodes[corner].clipped && self.is_ear(corner, Strictness::Loose)
        });
        ears.min_by_key(|&corner| {
            self.nodes[corner]
                .point
                .squared_distance(self.nodes[self.nodes[self.ear(corner)[2]].next].point)
        })
    }

    fn clip(&mut self, corner: usize) {
        let ear @ [_, tip, end] = self.ear(corner);
        self.triangles.push(ear);
        self.nodes[corner].next = end;
        self.nodes[end].previous = corner;
        self.nodes[tip].clipped = true;
        self.edges[corner] = Bounds::of(self.nodes[corner].point, self.nodes[end].point);
        self.edges[tip] = Bounds::EMPTY;
        let bounds = &mut self.boxes[corner / EDGES_PER_BOX];
        *bounds = bounds.including(self.nodes[end].point);
        self.review(self.nodes[corner].previous);
        self.review(corner);
    }
}
