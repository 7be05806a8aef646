//! The points on a navmesh's open edges from which to look outwards.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::detour::{NavMesh, Polygon};
use crate::places::Place;

/// An edge with no polygon across it.
pub(super) struct OpenEdge<'a> {
    polygon: Polygon<'a>,
    ends: [Vec3; 2],
    outward: Vec2,
}

/// A short piece of an open edge. Its points are on the detail mesh.
pub(super) struct Sample {
    pub(super) ends: [Vec3; 2],
    pub(super) middle: Vec3,
    pub(super) outward: Vec2,
}

pub(super) fn open_edges(mesh: &NavMesh, place: Place) -> Vec<OpenEdge<'_>> {
    let edges = mesh.tile_polygons(place).flat_map(|polygon| {
        polygon.edges().filter(|edge| edge.neighbor.is_none()).filter_map(move |edge| {
            let ends = [edge.start, edge.end].map(Vec3::from);
            let outward = (ends[1] - ends[0]).xz().try_normalize()?.perp();
            Some(OpenEdge { polygon, ends, outward })
        })
    });
    edges.collect()
}

impl OpenEdge<'_> {
    /// Equal pieces, each at most `spacing` long.
    pub(super) fn samples(&self, spacing: f32) -> impl Iterator<Item = Sample> {
        let [start, end] = self.ends;
        let count = (start.xz().distance(end.xz()) / spacing).ceil();
        let at = move |pieces: f32| start + (end - start) * (pieces / count);
        (0..count as u32).map(move |piece| {
            let middle = at(piece as f32 + 0.5);
            let height = self.polygon.height(middle);
            // The ends are lifted as the middle is, which is near enough to tell storeys apart.
            let ends = [piece, piece + 1].map(|it| at(it as f32) + Vec3::Y * (height - middle.y));
            Sample { ends, middle: middle.with_y(height), outward: self.outward }
        })
    }
}

/// At each corner that juts out, the directions between those of its two edges. Only they lead to
/// ground that lies diagonally across.
pub(super) fn corners(edges: &[OpenEdge<'_>]) -> impl Iterator<Item = (Vec3, Vec2)> {
    /// For each unit of distance between the two edges' directions: a right angle is cut in four.
    const PARTS: f32 = 2.5;
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    let by_start: FxHashMap<_, _> = edges.iter().map(|it| (key(it.ends[0]), it.outward)).collect();
    edges.iter().flat_map(move |edge| {
        let corner = edge.ends[1];
        let next = by_start.get(&key(corner)).copied();
        let next = next.filter(|next| edge.outward.perp_dot(*next) < 0.0).unwrap_or(edge.outward);
        let parts = (edge.outward.distance(next) * PARTS).ceil();
        (1..parts as u32).filter_map(move |part| {
            let between = edge.outward + (next - edge.outward) * (part as f32 / parts);
            Some((corner, between.try_normalize()?))
        })
    })
}
