//! Cuts faces and lines to a box.

use std::borrow::Cow;

use glam::Vec3;

use super::drawing::sides;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) low: Vec3,
    pub(super) high: Vec3,
}

/// One side of a box.
#[derive(Clone, Copy)]
struct Plane {
    axis: usize,
    at: f32,
    inward: f32,
}

impl Plane {
    fn keeps(self, point: Vec3) -> bool {
        (point[self.axis] - self.at) * self.inward >= 0.0
    }

    fn crossing(self, [start, end]: [Vec3; 2]) -> Vec3 {
        let mut point = start
            + (end - start) * ((self.at - start[self.axis]) / (end[self.axis] - start[self.axis]));
        point[self.axis] = self.at;
        point
    }
}

impl Bounds {
    pub(super) const ALL: Self = Self { low: Vec3::NEG_INFINITY, high: Vec3::INFINITY };

    fn planes(self) -> impl Iterator<Item = Plane> {
        (0..3).flat_map(move |axis| {
            [
                Plane { axis, at: self.low[axis], inward: 1.0 },
                Plane { axis, at: self.high[axis], inward: -1.0 },
            ]
        })
    }

    /// What is inside of a convex face.
    pub(super) fn clip_face(self, corners: &[Vec3]) -> Cow<'_, [Vec3]> {
        if !corners.iter().all(|corner| corner.is_finite()) {
            return Cow::Borrowed(&[]);
        }
        self.planes().fold(Cow::Borrowed(corners), |corners, plane| {
            if corners.iter().all(|&corner| plane.keeps(corner)) {
                return corners;
            }
            let kept = |[start, end]: [Vec3; 2]| {
                let crosses = plane.keeps(start) != plane.keeps(end);
                [plane.keeps(start).then_some(start), crosses.then(|| plane.crossing([start, end]))]
            };
            sides(&corners).flat_map(kept).flatten().collect()
        })
    }

    pub(super) fn clip_line(self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let ends = ends.iter().all(|end| end.is_finite()).then_some(ends)?;
        self.planes().try_fold(ends, |ends, plane| match ends.map(|end| plane.keeps(end)) {
            [true, true] => Some(ends),
            [true, false] => Some([ends[0], plane.crossing(ends)]),
            [false, true] => Some([plane.crossing(ends), ends[1]]),
            [false, false] => None,
        })
    }
}
