//! A polygon's boundary with the vertices that its edges need, and its first triangles.

use glam::{Vec3, Vec3Swizzles};

use super::heights::Heights;
use super::{MAX_VERTICES, Sampling};
use crate::lattice::{share_along, squared_distance_to_segment};

const MAX_EDGE_PIECES: usize = 31;

/// Fills `vertices` with the corners and the samples that the edges need, and `hull` with their
/// order round the polygon.
pub(super) fn follow_edges(
    corners: &[Vec3],
    sampling: Sampling,
    heights: &mut Heights<'_>,
    vertices: &mut Vec<Vec3>,
    hull: &mut Vec<u8>,
) {
    vertices.clear();
    vertices.extend_from_slice(corners);
    hull.clear();
    let mut points = [Vec3::ZERO; MAX_EDGE_PIECES + 1];
    for end in 0..corners.len() {
        let start = end.checked_sub(1).unwrap_or(corners.len() - 1);
        hull.push(start as u8);
        // Both polygons at an edge sample it in the same direction, so that they leave no seam.
        let (from, to) = (corners[start], corners[end]);
        let backwards = if (from.x - to.x).abs() < 1e-6 { from.z > to.z } else { from.x > to.x };
        let (from, along) = if backwards { (to, from - to) } else { (from, to - from) };
        let wanted = if sampling.spacing > 0.0 {
            (along.xz().length() / sampling.spacing) as usize
        } else {
            0
        };
        let pieces = (wanted.min(MAX_EDGE_PIECES - 1) + 1).min(MAX_VERTICES - 1 - vertices.len());
        if pieces < 2 {
            continue;
        }
        for (piece, point) in points[..=pieces].iter_mut().enumerate() {
            let on_edge = from + along * (piece as f32 / pieces as f32);
            *point = on_edge.with_y(heights.at(on_edge));
        }
        let first = vertices.len();
        keep_bends(&points[..=pieces], sampling.max_error, vertices);
        if backwards {
            vertices[first..].reverse();
        }
        hull.extend(first as u8..vertices.len() as u8);
    }
}

/// Appends the points between the first and the last that a line within `max_error` needs.
fn keep_bends(points: &[Vec3], max_error: f32, kept: &mut Vec<Vec3>) {
    let from = points[0];
    let along = points[points.len() - 1] - points[0];
    let mut furthest = None;
    let mut greatest = max_error * max_error;
    for (place, &point) in points[..points.len() - 1].iter().enumerate().skip(1) {
        let distance =
            (from + along * share_along(along.dot(point - from), along.length_squared()) - point)
                .length_squared();
        if distance > greatest {
            (furthest, greatest) = (Some(place), distance);
        }
    }
    if let Some(place) = furthest {
        keep_bends(&points[..=place], max_error, kept);
        kept.push(points[place]);
        keep_bends(&points[place..], max_error, kept);
    }
}

/// Starts at the corner with the smallest ear, then advances whichever side adds less length.
/// Unlike a Delaunay triangulation, this keeps long thin polygons' triangles on the ground.
pub(super) fn triangulate(
    vertices: &[Vec3],
    hull: &[u8],
    corners: usize,
    triangles: &mut Vec<[u8; 3]>,
) {
    let next = |place: usize| if place + 1 == hull.len() { 0 } else { place + 1 };
    let previous = |place: usize| place.checked_sub(1).unwrap_or(hull.len() - 1);
    let length = |from: usize, to: usize| {
        vertices[usize::from(hull[from])].xz().distance(vertices[usize::from(hull[to])].xz())
    };
    let perimeter = |tip: usize| {
        length(previous(tip), tip) + length(tip, next(tip)) + length(next(tip), previous(tip))
    };
    let tips = (0..hull.len()).filter(|&place| usize::from(hull[place]) < corners);
    let tip = tips.min_by_key(|&tip| perimeter(tip).to_bits()).unwrap_or(0);

    let (mut left, mut right) = (next(tip), previous(tip));
    triangles.clear();
    triangles.push([hull[tip], hull[left], hull[right]]);
    while next(left) != right {
        let new_left = next(left);
        let new_right = previous(right);
        let go_left = length(left, new_left) + length(new_left, right)
            < length(right, new_right) + length(left, new_right);
        triangles.push([hull[left], hull[if go_left { new_left } else { new_right }], hull[right]]);
        (left, right) = if go_left { (new_left, right) } else { (left, new_right) };
    }
}

/// The least, over the edges, of the distance to the corner furthest from that edge.
pub(super) fn least_width(corners: &[Vec3]) -> f32 {
    let width_from = |start: usize| {
        let corner = |offset: usize| {
            corners[(start + offset).checked_sub(corners.len()).unwrap_or(start + offset)].xz()
        };
        (2..corners.len())
            .map(|offset| squared_distance_to_segment(corner(offset), corner(0), corner(1)))
            .fold(0.0, f32::max)
    };
    (0..corners.len()).map(width_from).fold(f32::MAX, f32::min).sqrt()
}
