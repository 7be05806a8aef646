//! Heights from a polygon's detail triangles.

use std::hint::select_unpredictable;

use glam::{Vec3, Vec3Swizzles};

use super::data::{BORDER, Face, MAX_CORNERS, TileData};
use crate::geometry::{OnEdge, flat, nearest_on_segments};

/// One polygon's share of the detail mesh.
#[derive(Clone, Copy)]
pub(crate) struct Detail<'a> {
    face: &'a Face,
    vertices: &'a [Vec3],
    added: &'a [Vec3],
    triangles: &'a [[u8; 4]],
}

impl<'a> Detail<'a> {
    #[inline]
    pub(crate) fn new(data: &'a TileData, polygon: usize) -> Self {
        let range = &data.details[polygon];
        Self {
            face: &data.faces[polygon],
            vertices: &data.vertices,
            added: &data.detail_vertices[range.vertices()],
            triangles: &data.detail_triangles[range.triangles()],
        }
    }

    /// Without a branch, which would be mispredicted for one corner in three.
    #[inline]
    fn vertex(&self, corner: u8) -> Vec3 {
        let own = (self.vertices, self.face.vertices[usize::from(corner).min(MAX_CORNERS - 1)]);
        let added = (self.added, corner.wrapping_sub(self.face.count).into());
        let is_own = corner < self.face.count;
        select_unpredictable(is_own, own.0, added.0)
            [usize::from(select_unpredictable(is_own, own.1, added.1))]
    }

    /// The polygon's own vertices, then those that the detail mesh adds.
    #[inline]
    pub(crate) fn points(self) -> impl Iterator<Item = Vec3> + 'a {
        let own = self.face.vertices[..self.face.len()]
            .iter()
            .map(move |&vertex| self.vertices[usize::from(vertex)]);
        own.chain(self.added.iter().copied())
    }

    #[inline]
    pub(crate) fn triangles(self) -> impl Iterator<Item = [Vec3; 3]> + 'a {
        self.triangles
            .iter()
            .map(move |&[a, b, c, _]| [self.vertex(a), self.vertex(b), self.vertex(c)])
    }

    /// Each triangle's edges.
    pub(crate) fn edges(self) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        self.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
    }

    /// The height under or over `point`, or at the nearest edge if rounding or a gap in the
    /// triangles leaves it uncovered. `None` only if there are no triangles.
    pub(crate) fn height(self, point: Vec3) -> Option<f32> {
        for &[a, b, c, _] in self.triangles {
            if let Some(height) =
                height_in_triangle(point, [self.vertex(a), self.vertex(b), self.vertex(c)])
            {
                return Some(height);
            }
        }
        self.height_nearby(point)
    }

    #[cold]
    fn height_nearby(self, point: Vec3) -> Option<f32> {
        Some(nearest_on_segments(flat(point), self.edges())?.y)
    }

    /// The height at a point on the outline: between the vertices that come before and after it
    /// on its edge, which are within `slack` of that edge. This spares going through the triangles.
    #[inline]
    pub(crate) fn outline_height(self, on: &OnEdge, slack: f32) -> f32 {
        let (point, along) = (on.point(), (on.end - on.start).xz());
        // The ends of a piece of a border edge need not be vertices of the detail mesh.
        let is_whole = self.face.codes.iter().fold(true, |whole, &code| whole & (code < BORDER));
        let limit = slack * along.length();
        let (mut before, mut after) = ((f32::NEG_INFINITY, point.y), (f32::INFINITY, point.y));
        let mut weigh = |vertex: Vec3| {
            let offset = (vertex - point).xz();
            let (is_on, at) = (along.perp_dot(offset).abs() < limit, along.dot(offset));
            before =
                select_unpredictable(is_on & (at <= 0.0) & (at > before.0), (at, vertex.y), before);
            after =
                select_unpredictable(is_on & (at > 0.0) & (at < after.0), (at, vertex.y), after);
        };
        if is_whole {
            [on.start, on.end].iter().chain(self.added).for_each(|&vertex| weigh(vertex));
        } else {
            self.points().for_each(weigh);
        }
        let share = before.0 / (before.0 - after.0);
        if share >= 0.0 { before.1 + (after.1 - before.1) * share } else { after.1 }
    }
}

/// The arithmetic is Detour's, so that heights, and the path costs that follow from them, have its bits.
#[inline]
fn height_in_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    let (to_c, to_b, to_point) = (c - a, b - a, point - a);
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
