//! What is kept of one tile's ledges.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Jumper;
use super::probe::Footing;
use crate::detour::collections::Sort;

/// A stretch is cut after this many samples, so that the ones near a point are quickly found.
const MOST_SAMPLES: u32 = 16;

/// A piece of the navmesh's edge that is a ledge, with much the same ground below all of it.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// In the order of the outline.
    pub ends: [Vec3; 2],
    /// Where one comes down, if anywhere.
    pub below: Option<Footing>,
}

impl Stretch {
    fn west(&self) -> f32 {
        self.ends[0].x.min(self.ends[1].x)
    }

    fn outward(&self) -> Vec2 {
        (self.ends[1] - self.ends[0]).xz().normalize_or_zero().perp()
    }

    fn nearest(&self, point: Vec3) -> Vec3 {
        let along = self.ends[1] - self.ends[0];
        let share = (point - self.ends[0]).xz().dot(along.xz()) / along.xz().length_squared();
        self.ends[0] + along * share.clamp(0.0, 1.0)
    }

    /// Where one comes down who steps off at a point of it.
    pub fn landing(&self, point: Vec3) -> Option<Vec3> {
        let Footing { distance, height } = self.below?;
        let at = point.xz() + self.outward() * distance;
        Some(Vec3::new(at.x, height, at.y))
    }
}

/// Joins samples that follow each other into stretches.
#[derive(Default)]
pub(super) struct Stretches {
    done: Vec<Stretch>,
    /// In the last one.
    samples: u32,
}

impl Stretches {
    pub(super) fn finish(self) -> Ledges {
        Ledges::new(self.done)
    }

    pub(super) fn push(&mut self, ends: [Vec3; 2], below: Option<Footing>, jumper: &Jumper) {
        let new = Stretch { ends, below };
        let goes_on = |last: &&mut Stretch| {
            let is_alike = match (last.below, below) {
                (Some(a), Some(b)) => {
                    (a.height - b.height).abs() < jumper.cell_height / 2.0
                        && (a.distance - b.distance).abs() < 1.25 * jumper.cell_size
                }
                (a, b) => a.is_none() && b.is_none(),
            };
            is_alike
                && last.ends[1].xz() == ends[0].xz()
                && last.outward().dot(new.outward()) > 0.99999
        };
        match self.done.last_mut().filter(|_| self.samples < MOST_SAMPLES).filter(goes_on) {
            Some(last) => {
                last.ends[1] = ends[1];
                self.samples += 1;
            }
            None => {
                self.done.push(new);
                self.samples = 1;
            }
        }
    }
}

/// One tile's ledges.
#[derive(Default)]
pub struct Ledges {
    /// From west to east.
    stretches: Vec<Stretch>,
    /// The most that one of them spans from west to east.
    widest: f32,
}

impl Ledges {
    /// Of stretches in any order.
    pub fn new(mut stretches: Vec<Stretch>) -> Self {
        stretches.order_by(|a, b| a.west().total_cmp(&b.west()));
        let widths = stretches.iter().map(|it| (it.ends[0].x - it.ends[1].x).abs());
        Self { widest: widths.fold(0.0, f32::max), stretches }
    }

    /// From west to east.
    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    /// The stretches within `extents` of a point that face away from `normal`, each with its
    /// distance seen from above. `extents` are sideways, and up and down.
    pub fn near(
        &self,
        point: Vec3,
        normal: Vec2,
        extents: [f32; 2],
    ) -> impl Iterator<Item = (f32, &Stretch)> {
        /// Round a square corner, a normal is within 45 degrees of one of the two edges'.
        const ALIGNED: f32 = 0.7;
        let [sideways, vertical] = extents;
        let first =
            self.stretches.partition_point(|it| it.west() < point.x - self.widest - sideways);
        let window =
            self.stretches[first..].iter().take_while(move |it| it.west() <= point.x + sideways);
        window.filter_map(move |stretch| {
            let offset = stretch.nearest(point) - point;
            let distance = offset.xz().length();
            let is_near = distance <= sideways && offset.y.abs() <= vertical;
            (is_near && -stretch.outward().dot(normal) > ALIGNED).then_some((distance, stretch))
        })
    }
}
