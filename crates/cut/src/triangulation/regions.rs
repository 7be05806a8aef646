//! Labels, and the borders between them.

use glam::DVec2;

use super::{Marks, Triangulation, next};
use crate::Border;

impl Triangulation {
    pub(super) fn label_by_winding(&mut self) {
        let mut is_labelled = vec![false; self.labels.len()];
        let outside = self.leaving[0] as usize / 3;
        is_labelled[outside] = true;
        let mut waiting = vec![outside];
        while let Some(triangle) = waiting.pop() {
            for edge in &self.edges[3 * triangle..][..3] {
                let other = edge.twin as usize / 3;
                if let Some(is_labelled @ false) = is_labelled.get_mut(other) {
                    *is_labelled = true;
                    self.labels[other] = self.labels[triangle] - edge.weight;
                    waiting.push(other);
                }
            }
        }
    }

    /// Gives a new label to each part that the edges enclose, from its old one and a place well inside it.
    pub fn relabel(&mut self, mut label_of: impl FnMut(i32, DVec2) -> i32) {
        let mut is_seen = vec![false; self.labels.len()];
        let mut part = Vec::new();
        for first in 0..self.labels.len() {
            if std::mem::replace(&mut is_seen[first], true) {
                continue;
            }
            part.clear();
            part.push(first);
            let mut largest = (0, DVec2::ZERO);
            let mut done = 0;
            while let Some(&triangle) = part.get(done) {
                done += 1;
                let [a, b, c] = self.corners(triangle).map(|it| self.point(it));
                if a.turn(b, c) > largest.0 {
                    largest = (a.turn(b, c), (a.place() + b.place() + c.place()) / 3.0);
                }
                let open = self.edges[3 * triangle..][..3].iter().filter(|edge| !edge.is_fixed());
                let others = open.map(|edge| edge.twin as usize / 3);
                part.extend(others.filter(|&it| !std::mem::replace(&mut is_seen[it], true)));
            }
            let label = label_of(self.labels[first], largest.1);
            part.iter().for_each(|&triangle| self.labels[triangle] = label);
        }
    }

    /// Lets polygons be [merged](Self::merge) across the edges that have one label on both sides,
    /// but for the first `kept` of those that were given.
    pub fn release(&mut self, kept: usize) {
        for edge in 0..self.edges.len() as u32 {
            let own = self.edge(edge);
            if own.is_fixed()
                && self.label_of(edge) > 0
                && self.label_of(edge) == self.label_of(own.twin)
                && self.marks(edge).sources.iter().all(|&source| source as usize >= kept)
            {
                self.mark(edge, Marks::NONE);
            }
        }
    }

    /// The edges between different labels.
    pub fn borders(&self) -> Vec<Border> {
        let border = |edge: u32| {
            let [left, right] = [edge, self.edge(edge).twin].map(|it| self.label_of(it));
            (left > right).then(|| Border {
                ends: [self.start(edge), self.start(next(edge))],
                left,
                right,
            })
        };
        (0..self.edges.len() as u32).filter_map(border).collect()
    }
}
