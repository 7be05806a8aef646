//! Makes a segment between two vertices a chain of fixed edges.
//!
//! The edges in its way are flipped until none is, as in Sloan's "A fast algorithm for generating
//! constrained Delaunay triangulations" (1993). One that is fixed is cut instead, and so is the
//! segment. That ends: each piece lies in the box of what it was cut from, on a grid of integers.

use std::collections::VecDeque;

use super::{BOX_CORNERS, Marks, Triangulation, next, previous};
use crate::point::crossing;

/// Memory that serves one segment after another.
#[derive(Default)]
pub(super) struct Work {
    segments: Vec<([u32; 2], Marks)>,
    in_the_way: VecDeque<[u32; 2]>,
}

/// What the way from one vertex towards another comes to first.
enum Met {
    /// A vertex, along this half-edge.
    Along(u32),
    /// This vertex, across edges that can be flipped.
    Vertex(u32),
    /// This fixed half-edge.
    Fixed(u32),
}

impl Triangulation {
    pub(super) fn constrain(&mut self, ends: [u32; 2], marks: Marks, work: &mut Work) {
        work.segments.push((ends, marks));
        while let Some(([from, to], marks)) = work.segments.pop() {
            if from == to {
                continue;
            }
            let edge = match self.follow(from, to, &mut work.in_the_way) {
                Met::Along(edge) => edge,
                Met::Vertex(vertex) => self.clear_the_way([from, vertex], &mut work.in_the_way),
                Met::Fixed(edge) => {
                    let other = [edge, next(edge)].map(|it| self.edge(it).origin);
                    let other_marks = self.marks(edge);
                    let ends = [[from, to], other].map(|ends| ends.map(|it| self.point(it)));
                    self.mark(edge, Marks::NONE);
                    let middle = self.add_vertex(crossing(ends[0], ends[1]), edge);
                    for ([from, to], marks) in [([from, to], marks), (other, other_marks)] {
                        work.segments.extend([([middle, to], marks), ([from, middle], marks)]);
                    }
                    continue;
                }
            };
            self.mark(edge, self.marks(edge).and(marks));
            work.segments.push(([self.edge(next(edge)).origin, to], marks));
            self.restore();
        }
    }

    fn follow(&self, from: u32, to: u32, crossed: &mut VecDeque<[u32; 2]>) -> Met {
        let [start, end] = [from, to].map(|it| self.point(it));
        let side = |edge: u32| start.turn(end, self.start(edge));
        let mut spoke = self.leaving[from as usize];
        // The triangle that the way leaves through has one corner on its right, or on it, and one on its left.
        while side(next(spoke)) > 0 || side(previous(spoke)) <= 0 {
            spoke = self.turn_left(spoke);
        }
        if side(next(spoke)) == 0 {
            return Met::Along(spoke);
        }
        crossed.clear();
        let mut edge = next(spoke);
        while !self.edge(edge).is_fixed() {
            crossed.push_back([edge, next(edge)].map(|it| self.edge(it).origin));
            let twin = self.edge(edge).twin;
            edge = match side(previous(twin)) {
                0 => return Met::Vertex(self.edge(previous(twin)).origin),
                1.. => next(twin),
                _ => previous(twin),
            };
        }
        Met::Fixed(edge)
    }

    /// Flips the edges that cross the way between two vertices, and gives the half-edge along it.
    fn clear_the_way(&mut self, ends: [u32; 2], crossed: &mut VecDeque<[u32; 2]>) -> u32 {
        let [start, end] = ends.map(|it| self.point(it));
        while let Some(vertices) = crossed.pop_front() {
            let edge = self.between(vertices);
            let twin = self.edge(edge).twin;
            let apexes = [previous(edge), previous(twin)].map(|it| self.edge(it).origin);
            let [a, b] = vertices.map(|it| self.point(it));
            let [c, d] = apexes.map(|it| self.point(it));
            if c.turn(d, a) >= 0 || c.turn(d, b) <= 0 {
                crossed.push_back(vertices);
                continue;
            }
            self.flip(edge);
            self.doubtful.extend([edge, twin].iter().flat_map(|&it| [it, next(it), previous(it)]));
            if start.turn(end, c).signum() * start.turn(end, d).signum() < 0 {
                crossed.push_back(apexes);
            }
        }
        self.between(ends)
    }

    /// The half-edge from one vertex to another. Only a corner of the box cannot be gone round.
    pub(super) fn between(&self, [from, to]: [u32; 2]) -> u32 {
        if from < BOX_CORNERS {
            return self.edge(self.between([to, from])).twin;
        }
        let mut edge = self.leaving[from as usize];
        while self.edge(next(edge)).origin != to {
            edge = self.turn_left(edge);
        }
        edge
    }
}
