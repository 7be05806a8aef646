//! Rolling ground, and what stands on it.

use std::f32::consts::TAU;

use fastrand::Rng;

use crate::Soup;
use crate::building::Building;
use crate::soup::Pose;

/// The distance between the middles of two neighboring buildings.
const PLOT: f32 = 32.0;

/// The height, length and heading in radians of each wave that the ground is a sum of.
const WAVES: [(f32, f32, f32); 4] =
    [(1.2, 113.0, 0.7), (1.2, 107.0, 2.5), (1.0, 41.0, 1.0), (0.3, 12.0, 2.2)];

pub(crate) struct Landscape {
    soup: Soup,
    rng: Rng,
    side: f32,
    relief: f32,
}

impl Landscape {
    /// A square of ground round the origin, `quads` along each side, with hills scaled by `relief`.
    pub(crate) fn new(seed: u64, side: f32, quads: u32, relief: f32) -> Self {
        let mut land = Self { soup: Soup::default(), rng: Rng::with_seed(seed), side, relief };
        let along = |line: u32| side * line as f32 / quads as f32 - side / 2.0;
        let stride = quads + 1;
        for (row, column) in square(stride) {
            let corner = land.soup.add_vertex(land.ground(along(column), along(row)));
            if row > 0 && column > 0 {
                land.soup.add_face(&[corner - stride - 1, corner - 1, corner, corner - stride]);
            }
        }
        land
    }

    /// Adds `plots` by `plots` buildings.
    pub(crate) fn with_town(mut self, center: [f32; 2], plots: u32) -> Self {
        let offset = |plot: u32| PLOT * (plot as f32 + 0.5 - plots as f32 / 2.0);
        for (row, column) in square(plots) {
            let pose = self.pose_near([center[0] + offset(column), center[1] + offset(row)], 3.0);
            let extents = [self.between(6.0, 9.5), self.between(6.5, 9.5)];
            Building { pose, extents, stories: self.rng.u32(1..=4) }.add_to(&mut self.soup);
        }
        self
    }

    /// Scatters trees and leaning rocks, three to two.
    pub(crate) fn with_props(mut self, count: u32) -> Self {
        for prop in 0..count {
            let mut pose = self.pose_near([0.0; 2], 0.48 * self.side);
            // Sunk, so that no gap opens on the downhill side.
            pose.origin[1] -= 1.0;
            if prop % 5 < 3 {
                let radius = self.between(0.3, 0.7);
                self.soup.add_trunk(pose, radius, 7.0);
            } else {
                let size = [self.between(1.0, 5.0), self.between(1.5, 4.0), self.between(1.0, 4.0)];
                self.soup.add_box(pose, [0.0; 3], size, self.rng.f32());
            }
        }
        self
    }

    pub(crate) fn finish(self) -> Soup {
        self.soup
    }

    fn ground(&self, x: f32, z: f32) -> [f32; 3] {
        let swell = |(height, length, heading): (f32, f32, f32)| {
            let (sin, cos) = libm::sincosf(heading);
            height * libm::sinf(TAU * (x * cos + z * sin) / length + heading)
        };
        [x, self.relief * WAVES.into_iter().map(swell).sum::<f32>(), z]
    }

    fn pose_near(&mut self, center: [f32; 2], reach: f32) -> Pose {
        let [x, z] = center.map(|middle| self.between(middle - reach, middle + reach));
        Pose { origin: self.ground(x, z), yaw: self.between(0.0, TAU) }
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }
}

/// Every row and column of a square, row by row.
fn square(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)))
}
