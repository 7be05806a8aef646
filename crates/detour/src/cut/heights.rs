//! Gives the last polygon of a new tile the detail mesh that the ground had there.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::scale::Scale;
use crate::Tile;
use crate::geometry::{self, Bounds, Ring, flat, ring_edges, side};
use crate::tile::Detail;
use crate::tile::data::{TileData, pack_triangle};

/// Points that are this many units apart are the same.
const SAME: f64 = 8.0;
/// How many points or triangles a polygon's detail mesh can number.
const MOST: usize = u8::MAX as usize;

/// That of an old polygon with the same corners.
pub(super) fn copy(old: &TileData, polygon: usize, data: &mut TileData) {
    let range = old.details[polygon];
    data.spikes.copy_from(&old.spikes, range.vertices(), data.detail_vertices.len());
    data.push_detail(
        &old.detail_vertices[range.vertices()],
        &old.detail_triangles[range.triangles()],
    );
}

/// The part within a `ring` of those of the old polygons that are under it. It is only a fan if that is too many triangles.
pub(super) fn clip(
    tile: &Tile,
    is_under: impl Fn(usize) -> bool,
    ring: &[Vec3],
    scale: Scale,
    data: &mut TileData,
) {
    let same = SAME / scale.units(1.0);
    let sides = SmallVec::<[_; 8]>::from_iter(ring_edges(ring).map(|ends| ends.map(flat)));
    let mut points = SmallVec::<[Vec3; 32]>::from_slice(ring);
    let mut triangles = SmallVec::<[_; 32]>::new();
    let Bounds { min, max } = ring.iter().copied().fold(Bounds::EMPTY, Bounds::including);
    let column = Bounds { min: min.with_y(f32::MIN), max: max.with_y(f32::MAX) };
    let mut under = SmallVec::<[_; 16]>::new();
    tile.shape.cells.for_each_in(&column, &tile.shape.polygon_bounds, |it| {
        if is_under(it) {
            under.push(it);
        }
    });
    for triangle in under.into_iter().flat_map(|it| Detail::new(&tile.shape, it).triangles()) {
        let is_beyond =
            |&[from, to]: &[_; 2]| triangle.iter().all(|&it| side(from, to, flat(it)) <= 0.0);
        if sides.iter().any(is_beyond) {
            continue;
        }
        let mut part = Ring::from_slice(&triangle);
        for &[from, to] in &sides {
            if part.iter().any(|&it| side(from, to, flat(it)) < 0.0) {
                part = geometry::clip(&part, |it| side(from, to, flat(it)));
            }
        }
        let mut number_of = |&point: &Vec3| {
            let known = points
                .iter()
                .take_while(|it| f64::from(it.xz().distance_squared(point.xz())) > same * same)
                .count();
            if known == points.len() {
                points.push(point);
            }
            known
        };
        let numbers = SmallVec::<[_; 16]>::from_iter(part.iter().map(&mut number_of));
        for pair in numbers.windows(2).skip(1) {
            let corners = [numbers[0], pair[0], pair[1]];
            let places @ [a, b, c] = corners.map(|it| flat(points[it]));
            let is_on_outline = |ends: [usize; 2]| {
                sides.iter().any(|&[from, to]| {
                    ends.iter().all(|&it| {
                        side(from, to, places[it]).powi(2)
                            <= same * same * from.distance_squared(to)
                    })
                })
            };
            if side(a, b, c) > same * a.distance(b).max(b.distance(c)).max(c.distance(a)) / SAME {
                triangles.push(pack_triangle((
                    corners.map(|it| it as u8),
                    [[0, 1], [1, 2], [2, 0]].map(is_on_outline),
                )));
            }
        }
    }
    if triangles.is_empty() || triangles.len().max(points.len()) > MOST {
        return data.push_fan(ring.len());
    }
    data.push_detail(&points[ring.len()..], &triangles);
}
