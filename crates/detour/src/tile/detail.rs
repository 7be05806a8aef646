//! Heights from a polygon's detail triangles.

use glam::Vec3;

use super::data::{Face, TileData};
use crate::geometry::{flat, nearest_on_segments};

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

    #[inline]
    fn vertex(&self, corner: u8) -> Vec3 {
        match corner.checked_sub(self.face.count) {
            Some(added) => self.added[usize::from(added)],
            None => self.vertices[usize::from(self.face.vertices[usize::from(corner)])],
        }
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

    /// Each triangle's edges, or only those on the polygon's outline.
    #[inline]
    pub(crate) fn edges(self, outline_only: bool) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        self.triangles.iter().flat_map(move |&[a, b, c, marks]| {
            let edges = [(a, b, 1), (b, c, 1 << 2), (c, a, 1 << 4)].into_iter();
            let wanted = edges.filter(move |edge| !outline_only || marks & edge.2 != 0);
            wanted.map(move |(from, to, _)| [self.vertex(from), self.vertex(to)])
        })
    }

    /// The height under or over `point`, or at the nearest edge if rounding or a gap in the
    /// triangles leaves it uncovered. `None` only if there are no triangles.
    pub(crate) fn height(self, point: Vec3) -> Option<f32> {
        let covered = self.triangles().find_map(|triangle| height_in_triangle(point, triangle));
        covered.or_else(|| Some(nearest_on_segments(flat(point), self.edges(false))?.y))
    }

    /// The height at the place on the outline that is nearest to `point`.
    pub(crate) fn outline_height(self, point: Vec3) -> Option<f32> {
        nearest_on_segments(flat(point), self.edges(true))
            .map(|nearest| nearest.y)
            .or_else(|| self.height(point))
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
    let inside =
        (share_c >= 0.0) & (share_b >= 0.0) & (share_c + share_b <= whole) & (whole >= 1e-6);
    inside
        .then(|| a.y + (to_c.y * share_c + to_b.y * share_b) / whole)
        .filter(|height| height.is_finite())
}
