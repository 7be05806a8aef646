//! Heights from a polygon's detail triangles.

use std::hint::{black_box, select_unpredictable};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Prepared;
use super::data::{DetailRange, EdgeRecord, TileData};
use crate::geometry::{OnEdge, flat, nearest_on_segments};

/// Ground is gentle if its ups and downs add no more than this share to a way: a grade of 14%.
const GENTLE: f32 = 0.01;

/// The greatest rise for each unit that counts as a slope.
const STEEPEST: f32 = 20.0;

/// How a polygon's ground rises and falls.
#[derive(Clone, Copy)]
pub(crate) struct Slope {
    /// Of its gradient, the means of x², xz and z².
    squares: Vec3,
    /// Whether no way across it is longer than seen from above by more than [`GENTLE`].
    pub(crate) is_gentle: bool,
}

impl Slope {
    pub(super) const LEVEL: Self = Self { squares: Vec3::ZERO, is_gentle: true };

    pub(crate) fn bits(self) -> [u32; 4] {
        let [x, y, z] = self.squares.to_array().map(f32::to_bits);
        [x, y, z, self.is_gentle.into()]
    }

    /// About how much longer a straight walk is than seen from above, beyond what is gentle. On a
    /// plane that is exact, and a hump counts though the walk ends as high as it began.
    #[inline(always)]
    pub(crate) fn extra_length(self, along: Vec2) -> f32 {
        let Vec2 { x, y: z } = along;
        let rise_squared = self.squares.dot(Vec3::new(x * x, 2.0 * x * z, z * z));
        let run_squared = along.length_squared();
        ((run_squared + rise_squared).sqrt() - run_squared.sqrt() * (1.0 + GENTLE)).max(0.0)
    }
}

/// The detail mesh as queries read it: one look at `shares` leads to all that a polygon has.
pub(crate) struct DetailPoints {
    shares: Box<[Share]>,
    /// Each polygon's own vertices and then those that its detail mesh adds, which is how its
    /// triangles number them.
    points: Box<[Vec3]>,
}

#[derive(Clone, Copy)]
struct Share {
    first_point: u32,
    first_triangle: u32,
    point_count: u16,
    triangle_count: u8,
}

impl DetailPoints {
    pub(super) fn new(data: &TileData) -> Self {
        let mut points = Vec::with_capacity(data.edges.len() + data.detail_vertices.len());
        let share = |(outline, range): (&[EdgeRecord], &DetailRange)| {
            let first_point = points.len() as u32;
            points.extend(outline.iter().map(|edge| data.vertices[usize::from(edge.vertex)]));
            points.extend_from_slice(&data.detail_vertices[range.vertices()]);
            Share {
                first_point,
                first_triangle: range.first_triangle,
                point_count: outline.len() as u16 + u16::from(range.vertex_count),
                triangle_count: range.triangle_count,
            }
        };
        let shares = data.outlines().zip(&data.details).map(share).collect();
        Self { shares, points: points.into() }
    }

    #[inline]
    pub(super) fn of(&self, polygon: usize) -> &[Vec3] {
        let share = self.shares[polygon];
        &self.points[share.first_point as usize..][..share.point_count.into()]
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
        let share = tile.detail_points.shares[polygon];
        let onward = &tile.data.detail_triangles[share.first_triangle as usize..];
        Self {
            points: tile.detail_points.of(polygon),
            triangles: &onward[..share.triangle_count.into()],
        }
    }

    /// Reads a little of each cache line that most polygons have.
    #[inline(always)]
    pub(crate) fn prefetch(self) {
        let last = self.points.len().saturating_sub(1);
        black_box(
            [0, 5, 10, 15, last].map(|at| self.points.get(at.min(last)).map_or(0.0, |it| it.x)),
        );
        black_box([self.triangles.first().copied(), self.triangles.last().copied()]);
    }

    /// The height at a point on the outline: between the vertices that come before and after it
    /// on its edge, which are within `slack` of that edge. This spares going through the triangles.
    #[inline]
    pub(crate) fn outline_height(self, on: &OnEdge, slack: f32) -> f32 {
        let point = on.point();
        let along = (on.end - on.start).xz();
        let limit = slack * along.length();
        let mut before = (f32::NEG_INFINITY, point.y);
        let mut after = (f32::INFINITY, point.y);
        for vertex in self.points {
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

    /// The polygon's corners, and the vertices that it adds.
    pub(crate) fn points(self) -> &'a [Vec3] {
        self.points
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
        self.covering_height(point).or_else(|| self.height_nearby(point))
    }

    /// That of a triangle that is right under or over `point`.
    #[inline]
    pub(crate) fn covering_height(self, point: Vec3) -> Option<f32> {
        // A loop, since the compiler leaves an iterator's search as a call of its own.
        for &[a, b, c, _] in self.triangles {
            let corner = |number: u8| self.points[usize::from(number)];
            if let Some(height) = height_in_triangle(point, [corner(a), corner(b), corner(c)]) {
                return Some(height);
            }
        }
        None
    }

    pub(super) fn slope(self) -> Slope {
        let (mut squares, mut area, mut is_gentle) = (Vec3::ZERO, 0.0, true);
        for [a, b, c] in self.triangles() {
            let normal = (b - a).cross(c - a);
            let steepness = normal.xz().length();
            is_gentle &= normal.length_squared() <= (normal.y * (1.0 + GENTLE)).powi(2);
            // A sliver along an edge may stand upright, and no way crosses it.
            if normal.y.abs() * STEEPEST > steepness {
                squares += normal.xxz() * normal.xzz() / normal.y.abs();
                area += normal.y.abs();
            }
        }
        Slope { squares: squares / area.max(f32::MIN_POSITIVE), is_gentle }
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
