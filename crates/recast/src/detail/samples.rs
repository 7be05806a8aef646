//! Height samples inside a polygon, and how far each is from the triangles.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Sampling;
use super::heights::Heights;
use crate::gaps::lanes_of;
use crate::lattice::{crosses_ray, edges, squared_distance_to_segment};

/// A multiple of every SIMD width.
const LANES: usize = 16;
/// How far outside a triangle, as a share of its sides, a sample still counts as over it.
const SLACK: f32 = 1e-4;
/// The bits of an error for a sample that no triangle covers, or that is a vertex already.
const NO_ERROR: u32 = u32::MAX;

/// The samples over one triangle: a range of [`Samples::hits`].
struct Covered {
    triangle: [u8; 3],
    hits: Range<usize>,
}

pub(super) struct Samples {
    level: Level,
    count: usize,
    /// Padded with NaN to whole vectors.
    xs: Vec<f32>,
    ys: Vec<f32>,
    zs: Vec<f32>,
    taken: Vec<usize>,
    /// As bits, which order as the non-negative errors do.
    errors: Vec<u32>,
    /// A sample and its error against one triangle. Most triangles outlive many new vertices, so
    /// each is measured once. Its corners' order affects the rounding, and is part of the key.
    hits: Vec<(u32, u32)>,
    /// By the triangle's first corner.
    covered: Vec<Vec<Covered>>,
}

impl Samples {
    pub(super) fn new() -> Self {
        let (xs, ys, zs) = Default::default();
        Self {
            level: Level::new(),
            count: 0,
            xs,
            ys,
            zs,
            taken: Vec::new(),
            errors: Vec::new(),
            hits: Vec::new(),
            covered: Vec::new(),
        }
    }

    /// Samples the ground on a grid inside the polygon, away from its edges.
    pub(super) fn scatter(
        &mut self,
        corners: &[Vec3],
        sampling: Sampling,
        heights: &mut Heights<'_>,
    ) {
        [&mut self.xs, &mut self.ys, &mut self.zs].into_iter().for_each(Vec::clear);
        self.taken.clear();
        self.hits.clear();
        self.covered.iter_mut().for_each(Vec::clear);
        let (low, high) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &corner| {
            (low.min(corner), high.max(corner))
        });
        let first = (low.xz() / sampling.spacing).as_ivec2();
        let end = (high.xz() / sampling.spacing).ceil().as_ivec2();
        for z in first.y..end.y {
            for x in first.x..end.x {
                let point = Vec2::new(x as f32, z as f32) * sampling.spacing;
                if is_well_inside(point, corners, sampling.spacing) {
                    let shaken = point + jitter(self.xs.len() as u32) * sampling.cell_size * 0.1;
                    self.xs.push(shaken.x);
                    self.ys.push(heights.at(Vec3::new(point.x, (high.y + low.y) * 0.5, point.y)));
                    self.zs.push(shaken.y);
                }
            }
        }
        self.count = self.xs.len();
        for plane in [&mut self.xs, &mut self.ys, &mut self.zs] {
            plane.resize(self.count.next_multiple_of(LANES), f32::NAN);
        }
    }

    /// Takes the first of the samples furthest from the triangles, if that is over `max_error`.
    pub(super) fn take_worst(
        &mut self,
        vertices: &[Vec3],
        triangles: &[[u8; 3]],
        max_error: f32,
    ) -> Option<Vec3> {
        let worst = dispatch!(self.level, simd => self.find_worst(simd, vertices, triangles))?;
        (f32::from_bits(self.errors[worst]) > max_error).then(|| {
            self.taken.push(worst);
            Vec3::new(self.xs[worst], self.ys[worst], self.zs[worst])
        })
    }

    #[inline(always)]
    fn find_worst<S: Simd>(
        &mut self,
        simd: S,
        vertices: &[Vec3],
        triangles: &[[u8; 3]],
    ) -> Option<usize> {
        self.errors.clear();
        self.errors.resize(self.count, NO_ERROR);
        if self.covered.len() < vertices.len() {
            self.covered.resize_with(vertices.len(), Vec::new);
        }
        for &triangle in triangles {
            let [a, b, c] = triangle.map(usize::from);
            let hits = match self.covered[a].iter().rfind(|known| known.triangle == triangle) {
                Some(known) => known.hits.clone(),
                None => {
                    let hits = self.measure(simd, [vertices[a], vertices[b], vertices[c]]);
                    self.covered[a].push(Covered { triangle, hits: hits.clone() });
                    hits
                }
            };
            for &(sample, error) in &self.hits[hits] {
                self.errors[sample as usize] = self.errors[sample as usize].min(error);
            }
        }
        self.taken.iter().for_each(|&sample| self.errors[sample] = NO_ERROR);
        // As a signed number, NO_ERROR is below every error.
        let greatest =
            self.errors.iter().map(|&error| error as i32).max().filter(|&error| error >= 0)?;
        self.errors.iter().position(|&error| error == greatest as u32)
    }

    /// Records the vertical distance to the triangle of each sample over it.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, [a, b, c]: [Vec3; 3]) -> Range<usize> {
        let to_c = c - a;
        let to_b = b - a;
        let start = self.hits.len();
        let cc = to_c.xz().length_squared();
        let cb = to_c.xz().dot(to_b.xz());
        let bb = to_b.xz().length_squared();
        let scale = 1.0 / (cc * bb - cb * cb);
        for first in (0..self.count).step_by(S::f32s::LEN) {
            let lanes = first..first + S::f32s::LEN;
            let x = S::f32s::from_slice(simd, &self.xs[lanes.clone()]) - a.x;
            let z = S::f32s::from_slice(simd, &self.zs[lanes.clone()]) - a.z;
            let along_c = x * to_c.x + z * to_c.z;
            let along_b = x * to_b.x + z * to_b.z;
            let u = (along_c * bb - along_b * cb) * scale;
            let v = (along_b * cc - along_c * cb) * scale;
            let over =
                (u.simd_ge(-SLACK) & v.simd_ge(-SLACK) & (u + v).simd_le(1.0 + SLACK)).to_bitmask();
            if over != 0 {
                let errors = (u * to_c.y + a.y + v * to_b.y
                    - S::f32s::from_slice(simd, &self.ys[lanes]))
                .abs();
                for lane in lanes_of(over) {
                    self.hits.push(((first + lane) as u32, errors.as_slice()[lane].to_bits()));
                }
            }
        }
        start..self.hits.len()
    }
}

/// RecastDemo compares the squared distance to the edges with half the spacing, unsquared.
#[inline]
fn is_well_inside(point: Vec2, corners: &[Vec3], spacing: f32) -> bool {
    edges(corners).filter(|(from, to)| crosses_ray(point, from.xz(), to.xz())).count() % 2 == 1
        && edges(corners).all(|(from, to)| {
            squared_distance_to_segment(point, from.xz(), to.xz()) >= spacing / 2.0
        })
}

/// From -1 to 1 on each axis. Samples on an exact grid would have many equal triangulations.
fn jitter(sample: u32) -> Vec2 {
    let shake = |factor: u32| (sample.wrapping_mul(factor) & 0xffff) as f32 / 65535.0 * 2.0 - 1.0;
    Vec2::new(shake(0x8da6_b343), shake(0xd816_3841))
}
