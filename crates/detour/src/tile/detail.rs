//! Heights from a polygon's detail triangles.

use std::hint::select_unpredictable;

use glam::{Vec3, Vec3Swizzles};

use super::Prepared;
use super::data::TileData;
use crate::geometry::{OnEdge, flat, nearest_on_segments};

/// Each polygon's own vertices and then those that its detail mesh adds, which is how its
/// triangles number them.
pub(crate) struct DetailPoints {
    points: Box<[Vec3]>,
    /// Where each polygon's points start, and where the last one's end.
    starts: Box<[u32]>,
}

impl DetailPoints {
    pub(super) fn new(data: &TileData, edge_count: usize) -> Self {
        let mut points = Vec::with_capacity(edge_count + data.detail_vertices.len());
        let mut starts = Vec::with_capacity(data.faces.len() + 1);
        starts.push(0);
        for (face, range) in data.faces.iter().zip(&data.details) {
            points.extend(
                face.vertices[..face.len()]
                    .iter()
                    .map(|&vertex| data.vertices[usize::from(vertex)]),
            );
            points.extend_from_slice(&data.detail_vertices[range.vertices()]);
            starts.push(points.len() as u32);
        }
        Self { points: points.into(), starts: starts.into() }
    }

    #[inline]
    pub(super) fn of(&self, polygon: usize) -> &[Vec3] {
        &self.points[self.starts[polygon] as usize..self.starts[polygon + 1] as usize]
    }

    /// The height at a point on the outline: between the vertices that come before and after it
    /// on its edge, which are within `slack` of that edge. This spares going through the triangles.
    #[inline]
    pub(crate) fn outline_height(&self, polygon: usize, on: &OnEdge, slack: f32) -> f32 {
        let point = on.point();
        let along = (on.end - on.start).xz();
        let limit = slack * along.length();
        let (mut before, mut after) = ((f32::NEG_INFINITY, point.y), (f32::INFINITY, point.y));
        for vertex in self.of(polygon) {
            let offset = (*vertex - point).xz();
            if along.perp_dot(offset).abs() < limit {
                let at = along.dot(offset);
                before =
                    select_unpredictable((at <= 0.0) & (at > before.0), (at, vertex.y), before);
                after = select_unpredictable((at > 0.0) & (at < after.0), (at, vertex.y), after);
            }
        }
        let share = before.0 / (before.0 - after.0);
        if share >= 0.0 { before.1 + (after.1 - before.1) * share } else { after.1 }
    }
}

/// One polygon's share of the detail mesh.
#[derive(Clone, Copy)]
pub(crate) struct Detail<'a> {
    points: &'a [Vec3],
    triangles: &'a [[u8; 4]],
}

impl<'a> Detail<'a> {
    #[inline]
    pub(crate) fn new(tile: &'a Prepared, polygon: usize) -> Self {
        let triangles = &tile.data.detail_triangles[tile.data.details[polygon].triangles()];
        Self { points: tile.detail_points.of(polygon), triangles }
    }

    #[inline]
    pub(crate) fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        let point = move |corner: u8| self.points[usize::from(corner)];
        self.triangles.iter().map(move |&[a, b, c, _]| [point(a), point(b), point(c)])
    }

    /// Each triangle's edges.
    pub(crate) fn edges(self) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        self.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
    }

    /// The height under or over `point`, or at the nearest edge if rounding or a gap in the
    /// triangles leaves it uncovered. `None` only if there are no triangles.
    pub(crate) fn height(self, point: Vec3) -> Option<f32> {
        self.triangles()
            .find_map(|triangle| height_in_triangle(point, triangle))
            .or_else(|| self.height_nearby(point))
    }

    #[cold]
    fn height_nearby(self, point: Vec3) -> Option<f32> {
        Some(nearest_on_segments(flat(point), self.edges())?.y)
    }
}

/// The arithmetic is Detour's, so that heights, and the path costs that follow from them, have its bits.
#[inline]
fn height_in_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let to_c = c - a;
    let to_b = b - a;
    let to_point = point - a;
    let whole = to_c.x * to_b.z - to_c.z * to_b.x;
    let sign = 1.0_f32.copysign(whole);
    let share_c = (to_b.z * to_point.x - to_b.x * to_point.z) * sign;
    let share_b = (to_c.x * to_point.z - to_c.z * to_point.x) * sign;
    let whole = whole.abs();
    if Vec3::new(share_c, share_b, whole - (share_c + share_b)).min_element() < 0.0 || whole < 1e-6
    {
        return None;
    }
    Some(a.y + (to_c.y * share_c + to_b.y * share_b) / whole).filter(|height| height.is_finite())
}
