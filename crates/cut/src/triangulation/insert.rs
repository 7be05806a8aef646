//! Adds vertices, and flips edges until the triangles are Delaunay again.

use super::{FREE, HalfEdge, NONE, Triangulation, next, previous};
use crate::Point;

const fn free(origin: u32, twin: u32) -> HalfEdge {
    HalfEdge { origin, twin, weight: 0, source: FREE }
}

impl Triangulation {
    /// Adds a vertex that is in a triangle or on a side of it. Nothing changes if one is there already.
    pub fn insert(&mut self, triangle: usize, point: Point) {
        self.add_vertex(point, 3 * triangle as u32);
    }

    /// Bends a side of a triangle through a new vertex that is nearly on it, unless that would turn a triangle over.
    pub fn split(&mut self, triangle: usize, side: usize, point: Point) {
        let edge = (3 * triangle + side) as u32;
        let twin = self.edge(edge).twin;
        let faces = |it: u32| self.start(it).turn(self.start(next(it)), point) > 0;
        if twin != NONE && [edge, twin].iter().all(|&it| faces(next(it)) && faces(previous(it))) {
            self.split_edge(edge, point);
        }
    }

    /// The vertex at a point, which is found by walking from a half-edge.
    pub(super) fn add_vertex(&mut self, point: Point, from: u32) -> u32 {
        let mut entry = from;
        // Always turning the same way could go round for ever among fixed edges.
        let mut dice = 1_u32;
        let side = |edge: u32| self.start(edge).turn(self.start(next(edge)), point);
        if side(entry) < 0 {
            entry = self.edge(entry).twin;
        }
        loop {
            dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let mut exits = [next(entry), previous(entry)];
            exits.swap(0, (dice >> 31) as usize);
            match exits.into_iter().find(|&exit| side(exit) < 0) {
                Some(exit) => entry = self.edge(exit).twin,
                None => break,
            }
        }
        let sides = [entry, next(entry), previous(entry)];
        if let Some(edge) = sides.into_iter().find(|&edge| self.start(edge) == point) {
            return self.edge(edge).origin;
        }
        match sides.into_iter().find(|&edge| side(edge) == 0) {
            Some(edge) => self.split_edge(edge, point),
            None => self.split_triangle(entry, point),
        }
    }

    fn new_vertex(&mut self, point: Point) -> u32 {
        self.points.push(point);
        self.leaving.push(NONE);
        self.points.len() as u32 - 1
    }

    /// Gives the half-edge `outer` a new triangle with `apex`. Its other two sides have no twins yet.
    fn new_triangle(&mut self, outer: u32, end: u32, apex: u32) -> u32 {
        let first = self.edges.len() as u32;
        self.labels.push(self.label_of(outer));
        self.edges.extend([self.edge(outer), free(end, NONE), free(apex, NONE)]);
        self.put(first, self.edge(outer));
        first
    }

    fn split_triangle(&mut self, ab: u32, point: Point) -> u32 {
        let vertex = self.new_vertex(point);
        let [bc, ca] = [next(ab), previous(ab)];
        let [a, b, c] = [ab, bc, ca].map(|edge| self.edge(edge).origin);
        let second = self.new_triangle(bc, c, vertex);
        let third = self.new_triangle(ca, a, vertex);
        self.put(bc, free(b, second + 2));
        self.put(ca, free(vertex, third + 1));
        self.put(second + 1, free(c, third + 2));
        self.restore_round(&[ab, second, third]);
        vertex
    }

    fn split_edge(&mut self, edge: u32, point: Point) -> u32 {
        let vertex = self.new_vertex(point);
        let halves = [edge, self.edge(edge).twin];
        // Each triangle keeps the part at its half's start, and a new one takes the rest.
        let rests = halves.map(|half| {
            let [end, apex] = [next(half), previous(half)].map(|it| self.edge(it).origin);
            let rest = self.new_triangle(next(half), apex, vertex);
            self.edges[rest as usize + 2] = HalfEdge { origin: vertex, ..self.edge(half) };
            self.put(next(half), free(vertex, rest + 1));
            debug_assert_eq!(self.edge(rest).origin, end);
            rest
        });
        for (half, other_rest) in [(halves[0], rests[1]), (halves[1], rests[0])] {
            self.put(half, HalfEdge { twin: other_rest + 2, ..self.edge(half) });
        }
        self.restore_round(&[previous(halves[0]), previous(halves[1]), rests[0], rests[1]]);
        vertex
    }

    /// Restores Delaunay's rule for the half-edges that face a new vertex.
    fn restore_round(&mut self, facing: &[u32]) {
        self.doubtful.extend_from_slice(facing);
        while let Some(edge) = self.doubtful.pop() {
            if self.should_flip(edge) {
                let twin = self.edge(edge).twin;
                self.flip(edge);
                self.doubtful.extend([previous(edge), next(twin)]);
            }
        }
    }

    /// The same for the doubtful half-edges, wherever they are.
    pub(super) fn restore(&mut self) {
        while let Some(edge) = self.doubtful.pop() {
            if self.should_flip(edge) {
                let twin = self.edge(edge).twin;
                self.flip(edge);
                self.doubtful.extend([next(edge), previous(edge), next(twin), previous(twin)]);
            }
        }
    }

    #[inline]
    fn should_flip(&self, edge: u32) -> bool {
        let own @ HalfEdge { twin, .. } = self.edge(edge);
        let corners = || [self.start(edge), self.start(next(edge)), self.start(previous(edge))];
        !own.is_fixed() && self.start(previous(twin)).is_in_circle(corners())
    }

    /// Makes an edge the other diagonal of its two triangles. It then ends at its own triangle's apex.
    pub(super) fn flip(&mut self, edge: u32) {
        let twin = self.edge(edge).twin;
        let [bc, ca, ad, db] =
            [next(edge), previous(edge), next(twin), previous(twin)].map(|it| self.edge(it));
        self.put(edge, free(db.origin, twin));
        self.put(twin, free(ca.origin, edge));
        self.put(next(edge), ca);
        self.put(previous(edge), ad);
        self.put(next(twin), db);
        self.put(previous(twin), bc);
    }
}
