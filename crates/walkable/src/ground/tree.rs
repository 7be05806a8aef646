//! Triangles in a tree of boxes, for segments to be cast against.

use std::ops::Range;

use glam::{DVec3, Vec3};

use crate::parallel;

const LEAF: usize = 8;
/// Below this, sorting the two halves on two threads costs more than it saves.
const WORTH_A_THREAD: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Triangle {
    pub(crate) corners: [u32; 3],
    pub(crate) walkable: bool,
}

/// Where a segment meets a triangle.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) fraction: f64,
    /// Not of unit length, and on the side that the winding gives.
    pub(super) normal: DVec3,
}

/// Each node halves its triangles, so the order of the triangles is the whole tree, and a file
/// need not hold more.
#[derive(Debug, PartialEq)]
pub(crate) struct Tree {
    pub(crate) vertices: Vec<[f32; 3]>,
    pub(crate) triangles: Vec<Triangle>,
    /// Node n has the children 2n and 2n + 1, and the root is 1.
    boxes: Vec<[Vec3; 2]>,
}

impl Tree {
    pub(super) fn new(vertices: Vec<[f32; 3]>, triangles: impl Iterator<Item = Triangle>) -> Self {
        let middle = |triangle: &Triangle| {
            triangle
                .corners
                .iter()
                .map(|&corner| Vec3::from(vertices[corner as usize]))
                .sum::<Vec3>()
        };
        let mut placed: Vec<_> = triangles.map(|triangle| (middle(&triangle), triangle)).collect();
        sort(&mut placed);
        Self::from_sorted(vertices, placed.into_iter().map(|(_, triangle)| triangle).collect())
    }

    /// The corners must be within `vertices`.
    pub(crate) fn from_sorted(vertices: Vec<[f32; 3]>, triangles: Vec<Triangle>) -> Self {
        let boxes =
            vec![[Vec3::MAX, Vec3::MIN]; 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
        let mut tree = Self { vertices, triangles, boxes };
        tree.measure(1, 0..tree.triangles.len());
        tree
    }

    fn measure(&mut self, node: usize, triangles: Range<usize>) -> [Vec3; 2] {
        let union = |[low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]| {
            [low.min(other_low), high.max(other_high)]
        };
        self.boxes[node] = match halves(&triangles) {
            Some([first, second]) => {
                union(self.measure(2 * node, first), self.measure(2 * node + 1, second))
            }
            None => self.triangles[triangles]
                .iter()
                .flat_map(|triangle| self.corners(triangle))
                .map(|point| [point; 2])
                .fold(self.boxes[node], union),
        };
        self.boxes[node]
    }

    fn corners(&self, triangle: &Triangle) -> [Vec3; 3] {
        triangle.corners.map(|corner| self.vertices[corner as usize].into())
    }

    /// Replaces `best` with any earlier hit that `accept` allows, given the triangle and the point.
    pub(super) fn cast(
        &self,
        from: DVec3,
        along: DVec3,
        accept: &impl Fn(&Triangle, DVec3) -> bool,
        best: &mut Option<Hit>,
    ) {
        self.cast_in(1, 0..self.triangles.len(), (from, along), accept, best);
    }

    fn cast_in(
        &self,
        node: usize,
        triangles: Range<usize>,
        ray @ (from, along): (DVec3, DVec3),
        accept: &impl Fn(&Triangle, DVec3) -> bool,
        best: &mut Option<Hit>,
    ) {
        if !meets_box(from, along, self.boxes[node], best.map_or(1.0, |hit| hit.fraction)) {
            return;
        }
        if let Some([first, second]) = halves(&triangles) {
            self.cast_in(2 * node, first, ray, accept, best);
            return self.cast_in(2 * node + 1, second, ray, accept, best);
        }
        for triangle in &self.triangles[triangles] {
            let hit =
                meet_triangle(from, along, self.corners(triangle).map(|corner| corner.as_dvec3()));
            if let Some(hit) = hit.filter(|hit| {
                best.is_none_or(|best| hit.fraction < best.fraction)
                    && accept(triangle, from + along * hit.fraction)
            }) {
                *best = Some(hit);
            }
        }
    }
}

fn halves(range: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let middle = range.start + range.len() / 2;
    (range.len() > LEAF).then_some([range.start..middle, middle..range.end])
}

fn sort(placed: &mut [(Vec3, Triangle)]) {
    let Some([first, _]) = halves(&(0..placed.len())) else { return };
    let (low, high) = placed.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), (middle, _)| {
        (low.min(*middle), high.max(*middle))
    });
    let axis = (high - low).max_position();
    placed.select_nth_unstable_by(first.end, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (first, second) = placed.split_at_mut(first.end);
    if first.len() > WORTH_A_THREAD {
        parallel::join(|| sort(first), || sort(second));
    } else {
        sort(first);
        sort(second);
    }
}

fn meets_box(from: DVec3, along: DVec3, [low, high]: [Vec3; 2], limit: f64) -> bool {
    let (low, high, mut enter, mut leave) =
        (low.as_dvec3() - from, high.as_dvec3() - from, 0.0f64, limit);
    for axis in 0..3 {
        if along[axis] != 0.0 {
            let (a, b) = (low[axis] / along[axis], high[axis] / along[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if low[axis] > 0.0 || high[axis] < 0.0 {
            return false;
        }
    }
    enter <= leave + 1e-12
}

/// Two triangles compute exactly opposite numbers for the edge that they share, so nothing slips between them.
fn meet_triangle(from: DVec3, along: DVec3, corners: [DVec3; 3]) -> Option<Hit> {
    let [a, b, c] = corners.map(|corner| corner - from);
    let sides = DVec3::new(along.dot(a.cross(b)), along.dot(b.cross(c)), along.dot(c.cross(a)));
    let normal = (b - a).cross(c - a);
    let fraction = normal.dot(a) / normal.dot(along);
    ((sides.min_element() >= 0.0 || sides.max_element() <= 0.0) && (0.0..=1.0).contains(&fraction))
        .then_some(Hit { fraction, normal })
}
