//! Joins the two sides of an old edge, which may have been cut in different places, or only one of them.
//!
//! They are joined where they overlap, and each gets the other's vertices there.

use smallvec::SmallVec;

use super::assemble::Assembly;
use super::cutter::{Across, EdgeId};
use crate::Neighbor;
use crate::collections::Sort;
use crate::tile::data::vertices_of;

/// Two new vertices on an edge that are this share of a cell apart are one crossing, worked out twice.
const WELD: f32 = 1.0 / 256.0;

/// An edge of a new polygon, along an old edge between two polygons.
#[derive(Clone, Copy)]
struct Span {
    /// The lesser of the old edge's two names.
    along: EdgeId,
    is_backward: bool,
    /// Its ends in the direction of `along`: how many units along that, and the vertex.
    ends: [(f64, usize); 2],
    polygon: usize,
    /// Which of that polygon's edges it is.
    edge: usize,
}

/// A new polygon, one of its edges, and the corner at which a part of that starts.
pub(super) type Part = (EdgeId, (usize, Neighbor));

impl Assembly<'_> {
    fn spans(&self) -> Vec<Span> {
        let cutter = &self.cutter;
        let mut spans = Vec::new();
        let mut add = |old: EdgeId, (polygon, edge): EdgeId, mut vertices: [usize; 2]| {
            let Some(along) = cutter.twin(old).map(|twin| twin.min(old)) else { return };
            let [from, to] = cutter.ends(along).map(|it| cutter.scale.place(it));
            let way = (to - from).normalize_or_zero();
            vertices.rotate_left(usize::from(along != old));
            let ends =
                vertices.map(|it| (way.dot(cutter.scale.place(self.vertices[it]) - from), it));
            spans.push(Span { along, is_backward: along != old, ends, polygon, edge });
        };
        for polygon in self.kept() {
            let outline = cutter.outlines.edges_of(polygon);
            for (edge, record) in outline.iter().enumerate() {
                if matches!(record.across, Neighbor::Polygon(other) if cutter.is_cut[usize::from(other)])
                {
                    add((polygon, edge), (self.numbers[polygon], edge), vertices_of(outline, edge));
                }
            }
        }
        for (piece, polygon) in cutter.pieces.iter().zip(self.first_piece..) {
            let corners = &cutter.corners[piece.corners.clone()];
            for (edge, &(vertex, across)) in corners.iter().enumerate() {
                if let Across::Uncut(old) = across {
                    add(old, (polygon, edge), [vertex, corners[(edge + 1) % corners.len()].0]);
                }
            }
        }
        spans.order_by(|a, b| {
            (a.along, a.is_backward)
                .cmp(&(b.along, b.is_backward))
                .then(a.ends[0].0.total_cmp(&b.ends[0].0))
        });
        spans
    }

    /// The parts of the edges that lie along old ones, in order.
    pub(super) fn join(&mut self) -> Vec<Part> {
        let mut parts = Vec::new();
        for along in self.spans().chunk_by_mut(|a, b| a.along == b.along) {
            let (forward, backward) =
                along.split_at_mut(along.partition_point(|it| !it.is_backward));
            self.weld(forward, backward);
            for (own, others) in [(&*forward, &*backward), (backward, forward)] {
                own.iter().for_each(|span| divide(span, others, &mut parts));
            }
        }
        parts.order_by_key(|part| part.0);
        parts
    }

    /// Gives the second side the first one's vertex wherever the two have all but the same.
    fn weld(&mut self, first: &[Span], second: &mut [Span]) {
        let (scale, old_count) = (self.cutter.scale, self.cutter.outlines.vertices.len());
        let (vertices, weld) =
            (&self.vertices, scale.units(self.cutter.tile.cell_size() * WELD).max(3.0));
        let near = |spans: &[Span], vertex: usize| {
            let is_near = |end: &(f64, usize)| {
                scale.place(vertices[end.1]).distance(scale.place(vertices[vertex])) <= weld
            };
            let mut near = spans.iter().flat_map(|it| it.ends).filter(is_near);
            // A choice between two could leave an edge with no length.
            near.next().filter(|first| near.all(|it| it.1 == first.1))
        };
        for (span, end) in (0..second.len()).flat_map(|span| [(span, 0), (span, 1)]) {
            let vertex = second[span].ends[end].1;
            if let Some(same) = near(first, vertex)
                && vertex.min(same.1) >= old_count
                && (self.welded[vertex] == same.1 || near(second, same.1).is_some())
            {
                self.welded[vertex] = same.1;
                second[span].ends[end] = same;
            }
        }
    }
}

/// Adds the parts of a span, in its own direction: one for each of the `others` that it overlaps, and walls between.
fn divide(span: &Span, others: &[Span], parts: &mut Vec<Part>) {
    let [mut reached, end] = span.ends;
    let mut own = SmallVec::<[_; 4]>::new();
    for other in others {
        let from = if other.ends[0].0 > reached.0 { other.ends[0] } else { reached };
        let to = if other.ends[1].0 < end.0 { other.ends[1] } else { end };
        if from.0 < to.0 {
            if from.0 > reached.0 {
                own.push(([reached.1, from.1], Neighbor::Wall));
            }
            own.push(([from.1, to.1], Neighbor::Polygon(other.polygon as u16)));
            reached = to;
        }
    }
    if reached.0 < end.0 {
        own.push(([reached.1, end.1], Neighbor::Wall));
    }
    if span.is_backward {
        own.reverse();
    }
    let part = |(ends, across): ([usize; 2], _)| {
        ((span.polygon, span.edge), (ends[usize::from(span.is_backward)], across))
    };
    parts.extend(own.into_iter().map(part));
}
