//! Where faces lie on each other at one height, leaves that ground to just one of them.
//!
//! The others are cut along its edges, and later steps join them there. A face with a material
//! keeps its ground, so that a road marks the terrain under it. Else the earlier face does.

use glam::{DVec3, Vec3Swizzles};

use super::Precision;
use super::cut::split;
use crate::recast::WALKABLE;

const LEAF_SIZE: usize = 4;

/// A triangle that faces up.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) corners: [DVec3; 3],
    pub(super) area: u8,
    pub(super) face: u32,
}

impl Floor {
    /// The lower keeps its ground.
    fn rank(&self) -> (bool, u32) {
        (self.area == WALKABLE, self.face)
    }
}

/// A tree of boxes. Node `n` has the children `2n` and `2n + 1`, each with half of its floors.
pub(super) struct Overlaps {
    floors: Vec<Floor>,
    /// Each node's box, and the lowest rank in it.
    nodes: Vec<([DVec3; 2], (bool, u32))>,
    precision: Precision,
}

impl Overlaps {
    pub(super) fn new(mut floors: Vec<Floor>, precision: Precision) -> Self {
        let mut nodes = vec![Default::default(); floors.len().next_power_of_two().max(2)];
        build(&mut floors, 1, &mut nodes);
        Self { floors, nodes, precision }
    }

    /// The convex pieces of a floor that no other takes from it.
    pub(super) fn left_of(&self, floor: &Floor) -> Vec<Vec<DVec3>> {
        let Precision { weld, step, .. } = self.precision;
        let [low, high] = box_of(floor.corners);
        let margin = DVec3::new(-weld, step, -weld);
        let mut over: Vec<&Floor> = Vec::new();
        let mut waiting = vec![(1, &self.floors[..])];
        while let Some((node, floors)) = waiting.pop() {
            let ([first, last], rank) = self.nodes[node];
            if rank >= floor.rank()
                || first.cmpgt(high + margin).any()
                || last.cmplt(low - margin).any()
            {
                continue;
            } else if floors.len() > LEAF_SIZE {
                let (near, far) = floors.split_at(floors.len() / 2);
                waiting.extend([(2 * node, near), (2 * node + 1, far)]);
            } else {
                over.extend(floors.iter().filter(|it| {
                    it.rank() < floor.rank() && !self.are_apart(&floor.corners, &it.corners)
                }));
            }
        }
        // The tree's order differs from one machine to the next.
        over.sort_by_key(|it| {
            (it.rank(), it.corners.map(|corner| corner.to_array().map(f64::to_bits)))
        });
        let mut pieces = vec![floor.corners.to_vec()];
        for other in over {
            for piece in std::mem::take(&mut pieces) {
                self.subtract(piece, &other.corners, &mut pieces);
            }
        }
        pieces
    }

    /// Whether two convex polygons overlap by no more than rounding, seen from above.
    fn are_apart(&self, first: &[DVec3], second: &[DVec3]) -> bool {
        let has_outside = |own: &[DVec3], other: &[DVec3]| {
            edges(own).any(|[from, to]| {
                let (way, length) = (to - from).xz().normalize_and_length();
                length > self.precision.weld
                    && other.iter().all(|it| way.perp_dot((it - from).xz()) >= -self.precision.weld)
            })
        };
        has_outside(first, second) || has_outside(second, first)
    }

    /// Adds what is left of a piece without a triangle, or all of it if they are not at one height.
    fn subtract(&self, piece: Vec<DVec3>, triangle: &[DVec3; 3], left: &mut Vec<Vec<DVec3>>) {
        if self.are_apart(&piece, triangle) {
            return left.push(piece);
        }
        let before = left.len();
        let mut within = piece.clone();
        for [from, to] in edges(triangle) {
            let [inside, outside] =
                split(&within, |it| (to - from).xz().perp_dot((it - from).xz()));
            if !outside.is_empty() {
                left.push(outside);
            }
            within = inside;
        }
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
        if within
            .iter()
            .any(|it| normal.dot(it - triangle[0]).abs() > self.precision.step * normal.y)
        {
            left.truncate(before);
            left.push(piece);
        }
    }
}

fn edges(corners: &[DVec3]) -> impl Iterator<Item = [DVec3; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn box_of(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::MAX, DVec3::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

fn build(floors: &mut [Floor], node: usize, nodes: &mut [([DVec3; 2], (bool, u32))]) {
    let bounds @ [low, high] = box_of(floors.iter().flat_map(|it| it.corners));
    nodes[node] = (bounds, floors.iter().map(Floor::rank).min().unwrap_or_default());
    if floors.len() > LEAF_SIZE {
        let axis = (high - low).max_position();
        let place = |floor: &Floor| floor.corners.iter().map(|it| it[axis]).sum::<f64>();
        floors.select_nth_unstable_by(floors.len() / 2, |a, b| place(a).total_cmp(&place(b)));
        let (near, far) = floors.split_at_mut(floors.len() / 2);
        build(near, 2 * node, nodes);
        build(far, 2 * node + 1, nodes);
    }
}
