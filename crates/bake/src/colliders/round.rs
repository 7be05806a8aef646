//! Round shapes as triangles. Their faces touch the shape from outside, so that nobody walks into it.

use std::f64::consts::PI;

use super::Mesh;

const MOST_SIDES: u32 = 256;

/// How many a polygon round a circle needs for its corners to stay within `tolerance`. A multiple
/// of four has a side that faces along each axis.
pub(super) fn sides(radius: f64, tolerance: f64) -> u32 {
    let least = PI / libm::acos(radius / (radius + tolerance));
    (least.ceil() as u32).clamp(8, MOST_SIDES).next_multiple_of(4)
}

/// The corners of a polygon round a circle of radius 1, as sines and cosines.
fn circle(sides: u32) -> impl Iterator<Item = [f64; 2]> + Clone {
    let half = PI / f64::from(sides);
    (0..sides).map(move |corner| {
        let angle = half * f64::from(2 * corner + 1);
        [libm::sin(angle), libm::cos(angle)].map(|it| it / libm::cos(half))
    })
}

pub(super) fn cylinder(radius: f32, height: f32, sides: u32) -> Mesh<'static> {
    revolve(&[0.5, -0.5].map(|share| [radius.into(), share * f64::from(height)]), sides)
}

pub(super) fn capsule(radius: f32, height: f32, sides: u32) -> Mesh<'static> {
    let radius = f64::from(radius);
    let straight = (f64::from(height) / 2.0 - radius).max(0.0);
    let ring = |[out, up]: [f64; 2]| [out * radius, up * radius + straight.copysign(up)];
    revolve(&Vec::from_iter(circle(sides).take(sides as usize / 2).map(ring)), sides)
}

/// The rings are a radius and a height each, from the top down. The first and the last get a lid.
fn revolve(rings: &[[f64; 2]], sides: u32) -> Mesh<'static> {
    let circle = Vec::from_iter(circle(sides));
    let vertices = rings.iter().flat_map(|&[radius, height]| {
        circle.iter().map(move |[x, z]| [x * radius, height, z * radius].map(|it| it as f32))
    });
    let last = (rings.len() as u32 - 1) * sides;
    let mut triangles = Vec::new();
    for upper in 0..last {
        let next = upper - upper % sides + (upper + 1) % sides;
        triangles.extend([[upper, upper + sides, next + sides], [upper, next + sides, next]]);
    }
    for corner in 2..sides {
        triangles.extend([[0, corner - 1, corner], [last, last + corner, last + corner - 1]]);
    }
    (vertices.collect(), triangles.into())
}
