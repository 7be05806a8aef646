//! A constrained Delaunay triangulation, which is also how outlines are overlaid.
//!
//! Edges may cross, touch and lie on each other. Where two cross, both are bent through the nearest
//! point. Each triangle is then labelled with its winding number, by adding up the weights of the
//! edges between it and the outside.
//!
//! The triangles fill a box around all the edges. Each has three half-edges, which follow each
//! other in one list and have the triangle on their left.

mod constrain;
mod insert;
mod merge;
mod regions;

pub use merge::Polygon;

use crate::{Edge, Point};

const NONE: u32 = u32::MAX;
const FREE: u32 = u32::MAX;
const FIXED: u32 = FREE - 1;
/// The first vertices are the corners of the box.
const BOX_CORNERS: u32 = 4;

#[derive(Clone, Copy)]
struct HalfEdge {
    origin: u32,
    /// The same edge the other way, unless it is a side of the box.
    twin: u32,
    weight: i32,
    /// The number of the first given edge that it is a part of, in its direction. Else [`FIXED`]
    /// if it may not be flipped, or [`FREE`].
    source: u32,
}

impl HalfEdge {
    #[inline]
    fn is_fixed(self) -> bool {
        self.source != FREE
    }
}

/// Triangles, each with a label. 0 is the label of the outside.
pub struct Triangulation {
    points: Vec<Point>,
    /// For each vertex, one of the half-edges that start at it.
    leaving: Vec<u32>,
    edges: Vec<HalfEdge>,
    labels: Vec<i32>,
    /// The half-edges that may have ceased to be Delaunay.
    doubtful: Vec<u32>,
}

#[inline]
fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
fn previous(edge: u32) -> u32 {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

impl Triangulation {
    /// Labels each triangle with its winding number. The edges that have a weight must form closed
    /// outlines, though in any order.
    pub fn new(edges: &[Edge]) -> Self {
        let mut triangulation = Self::around(edges);
        let mut near = 0;
        let mut vertex_at = |point: Point| {
            if triangulation.points[near as usize] != point {
                near = triangulation.add_vertex(point, triangulation.leaving[near as usize]);
            }
            near
        };
        // Points that come in order along a line each undo much of the work before them. A few
        // from everywhere at first prevent that.
        for stride in [256, 16].into_iter().filter(|stride| edges.len() > 4 * stride) {
            edges.iter().step_by(stride).for_each(|edge| _ = vertex_at(edge.ends[0]));
        }
        let ends = Vec::from_iter(edges.iter().map(|edge| edge.ends.map(&mut vertex_at)));
        let mut work = constrain::Work::default();
        for ((edge, ends), number) in edges.iter().zip(ends).zip(0..) {
            triangulation.constrain(
                ends,
                Marks { weight: edge.weight, sources: [number, FIXED] },
                &mut work,
            );
        }
        triangulation.label_by_winding();
        triangulation
    }

    fn around(edges: &[Edge]) -> Self {
        let points = edges.iter().flat_map(|edge| edge.ends);
        let first = edges.first().map_or(Point::default(), |edge| edge.ends[0]);
        let [low, high] = points.fold([first; 2], |[low, high], Point { x, z }| {
            [Point::new(low.x.min(x), low.z.min(z)), Point::new(high.x.max(x), high.z.max(z))]
        });
        let margin = (high.x - low.x).max(high.z - low.z) / 2 + 1;
        let [west, south, east, north] =
            [low.x - margin, low.z - margin, high.x + margin, high.z + margin];
        let vertices = edges.len() + 8;
        let mut all = Self {
            points: Vec::with_capacity(vertices),
            leaving: Vec::with_capacity(vertices),
            edges: Vec::with_capacity(6 * vertices),
            labels: Vec::with_capacity(2 * vertices),
            doubtful: Vec::new(),
        };
        let corners = [(west, south), (east, south), (east, north), (west, north)];
        all.points.extend(corners.map(|(x, z)| Point::new(x, z)));
        all.leaving.extend([0, 1, 2, 4]);
        let halves = [(0, NONE), (1, NONE), (2, 5), (2, NONE), (3, NONE), (0, 2)];
        let half = |(origin, twin)| HalfEdge {
            origin,
            twin,
            weight: 0,
            source: if twin == NONE { FIXED } else { FREE },
        };
        all.edges.extend(halves.map(half));
        all.labels.extend([0, 0]);
        all
    }

    /// The vertices. New ones are added at the end.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// Each triangle's label. New triangles are added at the end, with that of the one they were cut from.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// A triangle's vertices.
    #[inline]
    pub fn corners(&self, triangle: usize) -> [u32; 3] {
        [0, 1, 2].map(|side| self.edges[3 * triangle + side].origin)
    }

    /// The label across the side of a triangle that starts at its corner `side`.
    pub fn label_across(&self, triangle: usize, side: usize) -> i32 {
        self.label_of(self.edges[3 * triangle + side].twin)
    }

    /// For two vertices that an edge joins: the number of the first given edge that runs along it
    /// from the one to the other, if any does, and the label on its right.
    pub fn side(&self, ends: [u32; 2]) -> (Option<usize>, i32) {
        let HalfEdge { twin, source, .. } = self.edge(self.between(ends));
        ((source < FIXED).then_some(source as usize), self.label_of(twin))
    }

    #[inline]
    fn label_of(&self, edge: u32) -> i32 {
        self.labels.get(edge as usize / 3).copied().unwrap_or(0)
    }

    #[inline]
    fn edge(&self, edge: u32) -> HalfEdge {
        self.edges[edge as usize]
    }

    #[inline]
    fn point(&self, vertex: u32) -> Point {
        self.points[vertex as usize]
    }

    /// Where a half-edge starts.
    #[inline]
    fn start(&self, edge: u32) -> Point {
        self.point(self.edge(edge).origin)
    }

    /// The next half-edge to the left that starts at the same vertex.
    #[inline]
    fn turn_left(&self, edge: u32) -> u32 {
        self.edge(previous(edge)).twin
    }

    /// Puts a half-edge in a place, and tells its twin and its vertex.
    #[inline]
    fn put(&mut self, at: u32, edge: HalfEdge) {
        self.edges[at as usize] = edge;
        self.leaving[edge.origin as usize] = at;
        if let Some(twin) = self.edges.get_mut(edge.twin as usize) {
            twin.twin = at;
        }
    }

    fn marks(&self, edge: u32) -> Marks {
        let own = self.edge(edge);
        Marks { weight: own.weight, sources: [own.source, self.edge(own.twin).source] }
    }

    fn mark(&mut self, edge: u32, Marks { weight, sources }: Marks) {
        for (half, weight, source) in
            [(edge, weight, sources[0]), (self.edge(edge).twin, -weight, sources[1])]
        {
            let half = &mut self.edges[half as usize];
            (half.weight, half.source) = (weight, source);
        }
    }
}

/// What both halves of an edge have from the given edges.
#[derive(Clone, Copy)]
struct Marks {
    weight: i32,
    sources: [u32; 2],
}

impl Marks {
    const NONE: Self = Self { weight: 0, sources: [FREE; 2] };

    fn and(self, other: Self) -> Self {
        let sources = [0, 1].map(|half| self.sources[half].min(other.sources[half]));
        Self { weight: self.weight + other.weight, sources }
    }
}
