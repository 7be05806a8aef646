//! Finds the points near a segment.

use glam::DVec3;

const LEAF_SIZE: usize = 8;

/// A k-d tree with no nodes: each range of the list is ordered around its middle, by x and z in turn.
pub(super) struct PointTree<T>(Vec<(DVec3, T)>);

impl<T: Copy> PointTree<T> {
    pub(super) fn new(mut points: Vec<(DVec3, T)>) -> Self {
        order(&mut points, 0);
        Self(points)
    }

    /// Visits the points that are within `reach` of a segment seen from above, between its ends.
    /// Each comes with its share of the way along, and its offset from the segment there.
    pub(super) fn along(
        &self,
        [from, to]: [DVec3; 2],
        reach: f64,
        mut visit: impl FnMut(T, f64, DVec3),
    ) {
        let along = (to - from).with_y(0.0);
        search(&self.0, 0, [from, to], reach, &mut |&(point, item)| {
            let share = along.dot(point - from) / along.length_squared();
            let offset = point - from.lerp(to, share);
            if share > 0.0 && share < 1.0 && offset.with_y(0.0).length() <= reach {
                visit(item, share, offset);
            }
        });
    }
}

fn order<T>(points: &mut [(DVec3, T)], axis: usize) {
    if points.len() > LEAF_SIZE {
        let by_axis = |a: &(DVec3, T), b: &(DVec3, T)| a.0[axis].total_cmp(&b.0[axis]);
        let (low, _, high) = points.select_nth_unstable_by(points.len() / 2, by_axis);
        order(low, 2 - axis);
        order(high, 2 - axis);
    }
}

/// Each half is searched with the part of the segment that comes within reach of it.
fn search<T>(
    points: &[(DVec3, T)],
    axis: usize,
    segment: [DVec3; 2],
    reach: f64,
    visit: &mut impl FnMut(&(DVec3, T)),
) {
    if points.len() <= LEAF_SIZE {
        return points.iter().for_each(visit);
    }
    let middle = points.len() / 2;
    visit(&points[middle]);
    for (half, sign) in [(&points[..middle], 1.0), (&points[middle + 1..], -1.0)] {
        let [from, to] = segment;
        let [start, end] = segment.map(|it| sign * (it[axis] - points[middle].0[axis]) - reach);
        let crossing = || from.lerp(to, start / (start - end));
        let part = match (start <= 0.0, end <= 0.0) {
            (true, true) => segment,
            (true, false) => [from, crossing()],
            (false, true) => [crossing(), to],
            (false, false) => continue,
        };
        search(half, 2 - axis, part, reach, visit);
    }
}
