//! Merges triangles into convex polygons, by Hertel and Mehlhorn's method: each edge goes that can,
//! the longest first.

use std::cmp::Reverse;

use super::{FIXED, Triangulation, next, previous};

/// A convex polygon.
#[derive(Clone, Debug)]
pub struct Polygon {
    /// Its vertices, with the polygon on their left.
    pub corners: Vec<u32>,
    /// That of its triangles.
    pub label: i32,
}

impl Triangulation {
    /// The triangles whose label is above 0, as polygons of up to `most_corners`. `accepts` may
    /// refuse any that would be made, given its vertices.
    ///
    /// The polygons' edges are fixed from now on, and a triangle's label is its polygon's number,
    /// counted from 1.
    pub fn merge(&mut self, most_corners: usize, accepts: impl Fn(&[u32]) -> bool) -> Vec<Polygon> {
        let all = 0..self.edges.len() as u32;
        // For each half-edge, those before and after it in its polygon.
        let mut ring = Vec::from_iter(all.clone().map(|edge| [previous(edge), next(edge)]));
        let mut is_gone = vec![false; ring.len()];
        let mut corners = Vec::new();
        for edge in self.inner_edges_by_length() {
            let halves = [edge, self.edge(edge).twin];
            let [own, other] = halves.map(|half| ring[half as usize]);
            let joints = [[own[0], other[1]], [other[0], own[1]]];
            let is_convex = |&[before, after]: &[u32; 2]| {
                let (from, corner, to) = (self.start(before), self.start(after), self.end(after));
                // Straight on is convex, and straight back is not.
                from.turn(corner, to) > 0
                    || (from.turn(corner, to) == 0 && (from < corner) == (corner < to))
            };
            if !joints.iter().all(is_convex) {
                continue;
            }
            corners.clear();
            for half in halves {
                corners.extend(around(&ring, half).skip(1).map(|it| self.edge(it).origin));
            }
            if corners.len() <= most_corners && accepts(&corners) {
                for [before, after] in joints {
                    ring[before as usize][1] = after;
                    ring[after as usize][0] = before;
                }
                halves.iter().for_each(|&half| is_gone[half as usize] = true);
            }
        }

        let mut polygons = Vec::new();
        let mut is_listed = is_gone.clone();
        for first in all.clone() {
            if !is_listed[first as usize] && self.label_of(first) > 0 {
                around(&ring, first).for_each(|edge| is_listed[edge as usize] = true);
                let corners = around(&ring, first).map(|edge| self.edge(edge).origin).collect();
                polygons.push((first, Polygon { corners, label: self.label_of(first) }));
            }
        }
        for edge in all.filter(|&edge| !is_gone[edge as usize]) {
            if self.label_of(edge) > 0 {
                let own = &mut self.edges[edge as usize];
                own.source = own.source.min(FIXED);
            }
        }
        self.labels.fill(0);
        let mut waiting = Vec::new();
        for (&(first, _), number) in polygons.iter().zip(1..) {
            waiting.push(first / 3);
            while let Some(triangle) = waiting.pop() {
                self.labels[triangle as usize] = number;
                let gone = (3 * triangle..3 * triangle + 3).filter(|&it| is_gone[it as usize]);
                let others = gone.map(|edge| self.edge(edge).twin);
                waiting.extend(others.filter(|&it| self.label_of(it) == 0).map(|it| it / 3));
            }
        }
        polygons.into_iter().map(|(_, polygon)| polygon).collect()
    }

    fn end(&self, edge: u32) -> crate::Point {
        self.start(next(edge))
    }

    /// One half of each edge that has the same label, above 0, on both sides.
    fn inner_edges_by_length(&self) -> impl Iterator<Item = u32> {
        let is_inner = |&edge: &u32| {
            let own = self.edge(edge);
            !own.is_fixed() && edge < own.twin && self.label_of(edge) > 0
        };
        let with_length = |edge: u32| {
            let [x, z] = self.end(edge).minus(self.start(edge));
            (Reverse(x * x + z * z), edge)
        };
        let mut edges =
            Vec::from_iter((0..self.edges.len() as u32).filter(is_inner).map(with_length));
        edges.sort_unstable();
        edges.into_iter().map(|(_, edge)| edge)
    }
}

/// The half-edges of a polygon, from one of them on.
fn around(ring: &[[u32; 2]], first: u32) -> impl Iterator<Item = u32> {
    let after = move |&edge: &u32| Some(ring[edge as usize][1]).filter(|&it| it != first);
    std::iter::successors(Some(first), after)
}
