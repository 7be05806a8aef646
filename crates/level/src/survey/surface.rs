//! Which ways the surface faces and how it is spread, and from that the up axis.

use crate::Level;
use crate::geometry::{self, Vector};

/// The evidence for Z, summed over the clues, that overrules the usual Y.
const Z_UP_EVIDENCE: f64 = 1.0;
/// What is added to that for a level made wholly of ground that faces +Y, since walls are often wound at random.
const OPEN_GROUND_EVIDENCE: f64 = 10.0;
/// The most that being tall along Y can count, since towers are.
const TALLNESS_EVIDENCE: f64 = 1.0;
/// A face is parallel to an axis when its unit normal has less than this along it.
const PARALLEL: f64 = 0.02;

/// Sums over the triangles, each weighted by its area.
#[derive(Default)]
pub(super) struct Facing {
    area: f64,
    /// By [`Direction`](super::Direction).
    facing: [f64; 6],
    /// Faces that are parallel to this axis and to no other, as a wall at any angle is to the up axis.
    turned_about: [f64; 3],
    /// Positions are measured from here, to keep their squares precise.
    origin: Vector,
    position: Vector,
    position_squared: Vector,
}

impl Facing {
    pub(super) fn measure(level: &Level) -> Self {
        let origin = super::sample(level, 1, 1).next().unwrap_or_default()[0];
        let mut surface = Self { origin, ..Self::default() };
        super::sample_solids(level).for_each(|triangle| surface.add(triangle));
        surface
    }

    fn add(&mut self, triangle: [Vector; 3]) {
        let normal = geometry::normal(triangle);
        let area = geometry::length(normal);
        let axis = geometry::main_axis(normal);
        self.area += area;
        self.facing[2 * axis + usize::from(normal[axis] < 0.0)] += area;
        let [x, y, z] = normal.map(|along| along.abs() < PARALLEL * area);
        self.turned_about[1] += area * f64::from(!x & y & !z);
        self.turned_about[2] += area * f64::from(!x & !y & z);
        for axis in 0..3 {
            let [a, b, c] = triangle.map(|corner| corner[axis] - self.origin[axis]);
            let sum = a + b + c;
            self.position[axis] += area * sum * (1.0 / 3.0);
            self.position_squared[axis] +=
                area * (a * a + b * b + c * c + sum * sum) * (1.0 / 12.0);
        }
    }

    fn mean(&self, sum: f64) -> f64 {
        if self.area > 0.0 { sum / self.area } else { 0.0 }
    }

    pub(super) fn facing_shares(&self) -> [f32; 6] {
        self.facing.map(|area| self.mean(area) as f32)
    }

    /// Half the width of an even slab with the same spread. Unlike the bounds, a stray triangle hardly moves it.
    fn half_width(&self, axis: usize) -> f64 {
        let middle = self.mean(self.position[axis]);
        (3.0 * (self.mean(self.position_squared[axis]) - middle * middle)).max(0.0).sqrt()
    }

    /// The box that holds most of the surface.
    pub(super) fn window(&self) -> [Vector; 2] {
        let middle = geometry::add(self.origin, self.position.map(|sum| self.mean(sum)));
        let half = [0, 1, 2].map(|axis| self.half_width(axis));
        [geometry::subtract(middle, half), geometry::add(middle, half)]
    }

    /// No clue is safe alone: a tower is tall, a maze is mostly wall, and solids face up as much as down.
    pub(super) fn is_z_up(&self) -> bool {
        let share = |area: f64| self.mean(area);
        let across = |axis: usize| share(self.facing[2 * axis] + self.facing[2 * axis + 1]);
        let one_sided =
            |axis: usize| share((self.facing[2 * axis] - self.facing[2 * axis + 1]).abs());
        let lowness =
            |axis: usize| self.half_width(3 - axis) / (self.half_width(1) + self.half_width(2));
        let evidence = favors_z(across, 0.05)
            + favors_z(lowness, 0.05).min(TALLNESS_EVIDENCE)
            + favors_z(one_sided, 0.1)
            + favors_z(|axis| share(self.turned_about[axis]), 0.1);
        let open_ground = share(self.facing[2] - self.facing[3]).max(0.0);
        evidence > Z_UP_EVIDENCE + OPEN_GROUND_EVIDENCE * open_ground
    }
}

/// The log of the ratio of a clue's strength for Z to that for Y. Strengths well under `noise` count for little.
fn favors_z(strength: impl Fn(usize) -> f64, noise: f64) -> f64 {
    ((strength(2) + noise) / (strength(1) + noise)).ln()
}
