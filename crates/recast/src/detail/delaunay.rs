//! Delaunay triangulation by growing triangles inwards from the hull, one open edge at a time.
//!
//! The order of the triangles and of their corners follows from that growth, so it starts afresh
//! for each new vertex. What makes it cheap is that each edge remembers its search for an apex,
//! and only has to look at the vertices added since.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::MAX_VERTICES;
use crate::lattice::edges;

/// A vertex within this share of the radius from a circle counts as on it.
const ON_CIRCLE: f32 = 0.001;
const SLOTS: usize = MAX_VERTICES + 1;
const NO_VERTEX: u8 = u8::MAX;

/// What lies on one side of an edge: a triangle's number, or one of these.
type Facing = u16;
const OPEN: Facing = Facing::MAX;
const OUTSIDE: Facing = Facing::MAX - 1;

#[derive(Clone, Copy)]
struct Edge {
    ends: [u8; 2],
    /// Beside the edge as it runs from `ends[0]`, and as it runs from `ends[1]`.
    facing: [Facing; 2],
}

/// The best apex for a directed edge among the vertices before `next`, and its circle.
#[derive(Clone, Copy)]
struct Search {
    slot: u16,
    next: u8,
    apex: u8,
    center: Vec2,
    radius: f32,
}

#[derive(Default)]
pub(super) struct Delaunay {
    points: Vec<Vec2>,
    edges: Vec<Edge>,
    searches: Vec<Search>,
    /// For each ordered pair of vertices, a place in `edges` and one in `searches`. They are never
    /// cleared: an entry counts only if what it points at names the same pair.
    edge_places: Vec<u16>,
    search_places: Vec<u16>,
    triangle_count: Facing,
}

#[inline(always)]
fn slot(from: u8, to: u8) -> usize {
    usize::from(from) * SLOTS + usize::from(to)
}

#[inline(always)]
fn cross(a: Vec2, b: Vec2, c: Vec2) -> f32 {
    (b - a).perp_dot(c - a)
}

impl Delaunay {
    /// Prepares for another polygon.
    pub(super) fn forget(&mut self) {
        self.points.clear();
        self.searches.clear();
    }

    /// Triangulates `vertices`, which must begin with those of the last call.
    pub(super) fn triangulate(
        &mut self,
        vertices: &[Vec3],
        hull: &[u8],
        triangles: &mut Vec<[u8; 3]>,
    ) {
        if self.edge_places.is_empty() {
            (self.edge_places, self.search_places) =
                (vec![0; SLOTS * SLOTS], vec![0; SLOTS * SLOTS]);
        }
        self.points.extend(vertices[self.points.len()..].iter().map(|vertex| vertex.xz()));
        self.edges.clear();
        self.triangle_count = 0;
        edges(hull).for_each(|(from, to)| self.add_edge(from, to, OUTSIDE));
        let mut place = 0;
        while place < self.edges.len() {
            if self.edges[place].facing[1] == OPEN {
                self.close(place);
            }
            place += 1;
        }
        self.collect(triangles);
    }

    #[inline(always)]
    fn add_edge(&mut self, from: u8, to: u8, beside: Facing) {
        // Only a degenerate polygon comes near this limit, which makes sure that growth ends.
        if self.edges.len() < self.points.len() * 10 {
            self.edge_places[slot(from.min(to), from.max(to))] = self.edges.len() as u16;
            self.edges.push(Edge { ends: [from, to], facing: [beside, OPEN] });
        }
    }

    /// Puts a triangle on the open side of an edge. A new edge has its first side taken already.
    #[inline(always)]
    fn close(&mut self, place: usize) {
        let [to, from] = self.edges[place].ends;
        let apex = self.find_apex(from, to);
        if apex == NO_VERTEX {
            self.edges[place].facing[1] = OUTSIDE;
            return;
        }
        let triangle = self.triangle_count;
        self.edges[place].facing[1] = triangle;
        for (start, end) in [(apex, from), (to, apex)] {
            match self
                .edges
                .get_mut(usize::from(self.edge_places[slot(start.min(end), start.max(end))]))
            {
                Some(edge) if edge.ends == [end, start] => {
                    edge.facing[1] = if edge.facing[1] == OPEN { triangle } else { edge.facing[1] }
                }
                Some(edge) if edge.ends == [start, end] => {}
                _ => self.add_edge(start, end, triangle),
            }
        }
        self.triangle_count += 1;
    }

    /// The vertex beside the directed edge whose circle through the edge holds no other.
    #[inline(always)]
    fn find_apex(&mut self, from: u8, to: u8) -> u8 {
        let key = slot(from, to);
        let mut place = usize::from(self.search_places[key]);
        if self.searches.get(place).is_none_or(|search| usize::from(search.slot) != key) {
            place = self.searches.len();
            self.search_places[key] = place as u16;
            self.searches.push(Search {
                slot: key as u16,
                next: 0,
                apex: NO_VERTEX,
                center: Vec2::ZERO,
                radius: 0.0,
            });
        }
        let (start, end) = (self.points[usize::from(from)], self.points[usize::from(to)]);
        let mut search = self.searches[place];
        let mut remembering = true;
        for vertex in search.next..self.points.len() as u8 {
            let point = self.points[usize::from(vertex)];
            let distance = search.center.distance(point);
            // The edge's own ends give a cross product of exactly 0.
            let candidate = (cross(start, end, point) > 1e-5)
                & ((search.apex == NO_VERTEX) | (distance <= search.radius * (1.0 + ON_CIRCLE)));
            if !candidate {
                continue;
            }
            if search.apex != NO_VERTEX && distance >= search.radius * (1.0 - ON_CIRCLE) {
                // A tie depends on the edges made so far, so it must be decided anew next time.
                if std::mem::take(&mut remembering) {
                    self.searches[place] = Search { next: vertex, ..search };
                }
                if self.crosses_an_edge(from, vertex) || self.crosses_an_edge(to, vertex) {
                    continue;
                }
            }
            (search.apex, (search.center, search.radius)) = (vertex, circle(start, end, point));
        }
        if remembering {
            self.searches[place] = Search { next: self.points.len() as u8, ..search };
        }
        search.apex
    }

    fn crosses_an_edge(&self, from: u8, to: u8) -> bool {
        let (c, d) = (self.points[usize::from(from)], self.points[usize::from(to)]);
        self.edges.iter().any(|edge| {
            let (a, b) =
                (self.points[usize::from(edge.ends[0])], self.points[usize::from(edge.ends[1])]);
            let d_side = cross(a, b, d);
            let c_side = cross(a, b, c);
            let a_side = cross(c, d, a);
            (d_side * c_side < 0.0) & (a_side * (a_side + c_side - d_side) < 0.0)
                && !edge.ends.contains(&from)
                && !edge.ends.contains(&to)
        })
    }

    /// Reads the triangles off the edges. One that got only a single edge is dropped, which leaves
    /// the gap that RecastDemo calls a dangling face.
    fn collect(&self, triangles: &mut Vec<[u8; 3]>) {
        triangles.clear();
        triangles.resize(self.triangle_count.into(), [NO_VERTEX; 3]);
        for &Edge { ends: [a, b], facing } in &self.edges {
            for (side, from, to) in [(facing[1], a, b), (facing[0], b, a)] {
                let Some(triangle) = triangles.get_mut(usize::from(side)) else { continue };
                if triangle[0] == NO_VERTEX {
                    *triangle = [from, to, NO_VERTEX];
                } else if triangle[0] == to {
                    triangle[2] = from;
                } else if triangle[1] == from {
                    triangle[2] = to;
                }
            }
        }
        while let Some(dangling) = triangles.iter().position(|triangle| triangle[2] == NO_VERTEX) {
            triangles.swap_remove(dangling);
        }
    }
}

/// The center and radius of the circle through three points that are not in line.
#[inline(always)]
fn circle(a: Vec2, b: Vec2, c: Vec2) -> (Vec2, f32) {
    let (b, c) = (b - a, c - a);
    let b_squared = b.length_squared();
    let c_squared = c.length_squared();
    let center = Vec2::new(b_squared * c.y - c_squared * b.y, c_squared * b.x - b_squared * c.x)
        / (2.0 * b.perp_dot(c));
    (center + a, center.length())
}
