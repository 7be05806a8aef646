//! A depth buffer that remembers which triangle is in front at each sample.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// A triangle in pixels, with its depth as z.
pub(super) type Flat = [DVec3; 3];

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) depth: f32,
    triangle: u32,
}

impl Sample {
    const EMPTY: Self = Self { depth: f32::INFINITY, triangle: u32::MAX };

    pub(super) fn triangle(self) -> Option<usize> {
        (self.triangle != u32::MAX).then_some(self.triangle as usize)
    }
}

pub(super) struct DepthBuffer {
    size: [usize; 2],
    samples: Vec<Sample>,
}

/// How a triangle's depth changes along x and y. It is not finite for one seen edge-on.
pub(super) fn slope([a, b, c]: Flat) -> DVec2 {
    let normal = (b - a).cross(c - a);
    -normal.xy() / normal.z
}

impl DepthBuffer {
    pub(super) fn new(size: [usize; 2], triangles: impl Iterator<Item = Flat>) -> Self {
        let mut samples = vec![Sample::EMPTY; size[0] * size[1]];
        for (triangle, flat) in (0..).zip(triangles) {
            scan(size, flat, |index, depth| {
                if depth <= samples[index].depth {
                    samples[index] = Sample { depth, triangle };
                }
            });
        }
        Self { size, samples }
    }

    pub(super) fn at(&self, point: DVec2) -> Sample {
        let inside = point.min_element() >= 0.0
            && point.x < self.size[0] as f64
            && point.y < self.size[1] as f64;
        if inside {
            self.samples[point.y as usize * self.size[0] + point.x as usize]
        } else {
            Sample::EMPTY
        }
    }

    /// The triangles that are in front anywhere within `flat`, in ascending order.
    pub(super) fn seen_within(&self, flat: Flat) -> Vec<usize> {
        let mut seen = Vec::new();
        scan(self.size, flat, |index, _| {
            seen.extend(
                self.samples[index].triangle().filter(|triangle| seen.last() != Some(triangle)),
            );
        });
        seen.sort_unstable();
        seen.dedup();
        seen
    }

    /// The parts of a line that nothing hides, and the parts that something does.
    pub(super) fn split(
        &self,
        [start, end]: [DVec3; 2],
    ) -> impl Iterator<Item = ([DVec2; 2], bool)> {
        let steps = (start.xy().distance(end.xy()).ceil() as usize).max(1);
        let at = move |step: f64| start + (end - start) * (step / steps as f64);
        let shows = move |step: usize| {
            let point = at(step as f64 + 0.5);
            // A line on a surface's rim, or on one that slopes away, is in front in one of these.
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .iter()
                .any(|&aside| point.z <= self.at(point.xy() + aside).depth.into())
        };
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = (next < steps).then_some(next)?;
            let visible = shows(first);
            next = (first + 1..steps).find(|&step| shows(step) != visible).unwrap_or(steps);
            Some(([first, next].map(|step| at(step as f64).xy()), visible))
        })
    }
}

/// Visits each sample whose middle is in the triangle, with its index and the depth there.
fn scan([width, height]: [usize; 2], mut flat: Flat, mut visit: impl FnMut(usize, f32)) {
    let slope = slope(flat);
    if !slope.is_finite() {
        return;
    }
    flat.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = flat;
    let samples = |from: f64, to: f64, limit: usize| {
        (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(limit)
    };
    for row in samples(top.y, bottom.y, height) {
        let y = row as f64 + 0.5;
        // Always from the upper end, so that two triangles agree on the edge between them.
        let across = |upper: DVec3, lower: DVec3| {
            upper.x + (lower.x - upper.x) * (y - upper.y) / (lower.y - upper.y)
        };
        let long = across(top, bottom);
        let short = if y < middle.y { across(top, middle) } else { across(middle, bottom) };
        for column in samples(long.min(short), long.max(short), width) {
            visit(
                row * width + column,
                (top.z + slope.dot(DVec2::new(column as f64 + 0.5, y) - top.xy())) as f32,
            );
        }
    }
}
