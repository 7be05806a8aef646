//! Finds the detail vertices that RecastDemo puts on another storey.
//!
//! A simplified polygon overhangs its ground a little. Where a height sample falls in the overhang,
//! and the same region passes underneath, as a stair does, the sample gets that floor: a spike.
//!
//! A hill is as far from the polygon as a spike is. What tells them apart is that beside a spike
//! there is ground near the polygon's own height, which the polygon stands on, and from which the
//! sample's floor cannot be walked to in a few cells.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::compact::NOWHERE;
use crate::lattice::{Point, edges};
use crate::polymesh::{HEIGHT_TOLERANCE, Vertex};
use crate::region::NO_REGION;
use crate::{Regions, Side};

/// A span, and its cell counted from the tile's corner.
type Placed = (usize, Point);
/// The cell of each span that a walk has reached.
type Reached = FxHashMap<usize, Point>;

/// Everything here is in cells.
pub(super) struct Polygon<'a> {
    regions: &'a Regions<'a>,
    corners: &'a [Vertex],
    /// The spans that can be walked to from the corners without leaving it, once they are needed.
    ground: Option<Reached>,
}

impl<'a> Polygon<'a> {
    pub(super) fn new(regions: &'a Regions<'a>, corners: &'a [Vertex]) -> Self {
        Self { regions, corners, ground: None }
    }

    /// The floor that a vertex should have, if it is a spike.
    pub(super) fn true_floor(&mut self, vertex: Vec3) -> Option<u16> {
        let field = self.regions.field;
        let settings = &field.grid.settings;
        let climb = self.climb() as f32;
        let expected = self.height_at(vertex.xz());
        let miss = |&(span, _): &Placed| (f32::from(field.floors[span]) - expected).abs();
        let own_miss = (vertex.y - expected).abs();
        if own_miss <= climb {
            return None;
        }
        let cell = Point { x: vertex.x as i32, z: vertex.z as i32 };
        let reach = settings.edge_max_error().min(8.0) as i32 + 2;
        let is_near =
            |other: Point| (other.x - cell.x).abs().max((other.z - cell.z).abs()) <= reach;
        let mut near = Vec::with_capacity((2 * reach + 1).pow(2) as usize);
        self.spans_around(cell, reach).for_each(|span| near.push(span));
        let is_better = |span: &Placed| miss(span) < own_miss - climb;
        let has_own_floor = near.iter().any(|it| f32::from(field.floors[it.0]) == vertex.y.round());
        // Hills are common, and finding the polygon's ground is slow.
        if !near.iter().any(is_better) || has_own_floor && self.is_one_piece(&near) {
            return None;
        }
        let ground = self.ground.take().unwrap_or_else(|| self.find_ground());
        let better = near.into_iter().filter(|it| is_better(it) && ground.contains_key(&it.0));
        let best = better.min_by(|a, b| miss(a).total_cmp(&miss(b)));
        self.ground = Some(ground);
        let around = self.flood([best?], is_near);
        if around.keys().any(|&span| f32::from(field.floors[span]) == vertex.y.round()) {
            return None;
        }
        let nearest =
            around.iter().map(|(&span, other)| (other.squared_distance(cell), span)).min();
        nearest.map(|(_, span)| field.floors[span])
    }

    /// The height of the fan of its corners.
    fn height_at(&self, point: Vec2) -> f32 {
        let corner = |at: usize| self.corners[at];
        let in_triangle = |last: usize| {
            let corners = [0, last - 1, last].map(corner);
            let [a, b, c] = corners.map(|corner| corner.point.as_vec2() - point);
            let shares = Vec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
            let shares = shares / shares.element_sum().max(f32::EPSILON);
            (shares.min_element(), shares.dot(corners.map(|corner| corner.height.into()).into()))
        };
        let has_area = |&last: &usize| {
            crate::lattice::turn(corner(0).point, corner(last - 1).point, corner(last).point) > 0
        };
        let triangles = (2..self.corners.len()).filter(has_area).map(in_triangle);
        triangles.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, height)| height)
    }

    /// The spans of any region within some cells of one.
    fn spans_around(&self, cell: Point, reach: i32) -> impl Iterator<Item = Placed> {
        let field = self.regions.field;
        let labels = &self.regions.labels;
        let border = field.grid.border as i32;
        let within = move |at: i32, count: usize| {
            (at + border - reach).max(0) as usize..((at + border + reach + 1) as usize).min(count)
        };
        within(cell.z, field.grid.depth).flat_map(move |z| {
            let spans = field.spans_between(within(cell.x, field.grid.width), z);
            spans.filter(|&span| labels[span] != NO_REGION).map(move |span| {
                (span, Point { x: i32::from(field.xs[span]) - border, z: z as i32 - border })
            })
        })
    }

    /// Whether spans, in their order, are joined to each other.
    fn is_one_piece(&self, spans: &[Placed]) -> bool {
        self.follow_each_other(spans) || self.are_all_reached(spans)
    }

    /// Whether each is reached from the one before it, or from one in the row before, as on a hill.
    fn follow_each_other(&self, spans: &[Placed]) -> bool {
        let field = self.regions.field;
        (1..spans.len()).all(|at| {
            let span = spans[at].0;
            let before = field.neighbor(span, Side::NegativeZ);
            field.neighbor(spans[at - 1].0, Side::PositiveX) == span
                || field.neighbor(before, Side::PositiveZ) == span
                    && spans[..at].iter().rev().any(|other| other.0 == before)
        })
    }

    fn are_all_reached(&self, spans: &[Placed]) -> bool {
        let field = self.regions.field;
        let mut is_reached = vec![false; spans.len()];
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                pending.extend(Side::ALL.into_iter().filter_map(|side| {
                    let next = field.neighbor(spans[at].0, side);
                    spans.binary_search_by_key(&next, |span| span.0).ok()
                }));
            }
        }
        !is_reached.contains(&false)
    }

    /// Whether each corner can be walked to from the first, hardly leaving the polygon.
    pub(super) fn is_on_one_storey(&self) -> bool {
        let first = self.corners[0];
        if self.corners.iter().all(|it| u32::from(it.height.abs_diff(first.height)) <= self.climb())
        {
            return true;
        }
        let overhang = self.regions.field.grid.settings.edge_max_error() + 1.0;
        let reached = self.flood(self.spans_under(first), |cell| self.comes_within(overhang, cell));
        self.corners
            .iter()
            .all(|&corner| self.spans_under(corner).any(|(span, _)| reached.contains_key(&span)))
    }

    fn climb(&self) -> u32 {
        self.regions.field.grid.settings.agent_climb_cells().max(HEIGHT_TOLERANCE.into())
    }

    fn spans_under(&self, corner: Vertex) -> impl Iterator<Item = Placed> {
        let floors = &self.regions.field.floors;
        let is_level = move |&(span, _): &Placed| {
            u32::from(floors[span].abs_diff(corner.height)) <= self.climb()
        };
        self.spans_around(corner.point, 1).filter(is_level)
    }

    /// Whether a square round a cell's middle, with this half side, touches the polygon.
    fn comes_within(&self, reach: f32, cell: Point) -> bool {
        edges(self.corners).all(|(from, to)| {
            let along = to.point.as_vec2() - from.point.as_vec2();
            let middle = cell.as_vec2() + 0.5 - from.point.as_vec2();
            along.perp_dot(middle) <= reach * along.abs().element_sum()
        })
    }

    #[cold]
    fn find_ground(&self) -> Reached {
        let at_corners = self.corners.iter().flat_map(|&corner| self.spans_under(corner));
        self.flood(at_corners, |cell| self.comes_within(0.5, cell))
    }

    fn flood(
        &self,
        starts: impl IntoIterator<Item = Placed>,
        allows: impl Fn(Point) -> bool,
    ) -> Reached {
        let mut pending = Vec::from_iter(starts);
        let mut reached = Reached::from_iter(pending.iter().copied());
        while let Some((span, cell)) = pending.pop() {
            for side in Side::ALL {
                let next = self.regions.field.neighbor(span, side);
                let beside = Point { x: cell.x + side.step().0, z: cell.z + side.step().1 };
                if next != NOWHERE && !reached.contains_key(&next) && allows(beside) {
                    reached.insert(next, beside);
                    pending.push((next, beside));
                }
            }
        }
        reached
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Settings, slabs};

    #[test]
    fn spans_that_follow_each_other_are_all_reached() {
        let settings = Settings::default().with_agent_height(0.6);
        let field = slabs::heap(1, 20, [12.0, 3.0, 12.0], &settings).compact().unwrap();
        let regions = field.partition().unwrap();
        let polygon = Polygon::new(&regions, &[]);
        let mut counts = [0; 2];
        for cell in (0..50).flat_map(|z| (0..50).map(move |x| Point { x, z })) {
            let near = Vec::from_iter(polygon.spans_around(cell, 2));
            if near.len() > 1 {
                let follow = polygon.follow_each_other(&near);
                assert!(!follow || polygon.are_all_reached(&near));
                counts[usize::from(follow)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 50));
    }
}
