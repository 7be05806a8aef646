//! Turns triangles into flat shapes that hide one another rightly when painted in order.
//!
//! Painting from far to near is nearly right. The depth buffer tells where it is not, as with a
//! wide floor over a small one, and there the nearer triangle is cut out of the later one.

use glam::{DVec2, Vec3Swizzles};

use super::depth::{DepthBuffer, Flat, slope};

pub(super) type Outline = Vec<DVec2>;

/// The points `p` with `normal.dot(p) + offset >= 0`.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: DVec2,
    offset: f64,
}

impl HalfPlane {
    fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// The part of a convex outline that is inside, unless that is too small to see.
    fn keep(self, outline: &[DVec2]) -> Option<Outline> {
        let mut kept = Vec::new();
        for (&start, &end) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let [here, there] = [start, end].map(|point| self.normal.dot(point) + self.offset);
            if here >= 0.0 {
                kept.push(start);
            }
            if here * there < 0.0 {
                kept.push(start + (end - start) * (here / (here - there)));
            }
        }
        let area: f64 =
            kept.windows(2).map(|pair| (pair[0] - kept[0]).perp_dot(pair[1] - kept[0])).sum();
        (area.abs() > 0.05).then_some(kept)
    }
}

/// Each triangle that shows, by its number, as convex pieces and in the order for painting.
pub(super) fn paint_order(flats: &[Flat], buffer: &DepthBuffer) -> Vec<(usize, Vec<Outline>)> {
    let farthest =
        |triangle: usize| flats[triangle].iter().map(|corner| corner.z).fold(f64::MIN, f64::max);
    let order = |a: usize, b: usize| farthest(b).total_cmp(&farthest(a)).then(a.cmp(&b));
    let pieces = |triangle: usize| {
        let seen = buffer.seen_within(flats[triangle]);
        seen.binary_search(&triangle).ok()?;
        let earlier = seen.into_iter().filter(|&other| order(other, triangle).is_lt());
        let whole = vec![flats[triangle].map(|corner| corner.xy()).to_vec()];
        Some((
            triangle,
            earlier.fold(whole, |pieces, other| {
                subtract(pieces, &cover(flats[other], flats[triangle]))
            }),
        ))
    };
    let mut shapes: Vec<_> = (0..flats.len()).filter_map(pieces).collect();
    shapes.sort_by(|a, b| order(a.0, b.0));
    shapes
}

/// Where `front` hides `back`: within its three sides, and where it is the nearer.
fn cover(front: Flat, back: Flat) -> [HalfPlane; 4] {
    let [a, b, c] = front.map(|corner| corner.xy());
    let winding = (b - a).perp_dot(c - a).signum();
    let side = |start: DVec2, end: DVec2| {
        let normal = (end - start).perp() * winding;
        HalfPlane { normal, offset: -normal.dot(start) }
    };
    let depth_at_zero = |flat: Flat| flat[0].z - slope(flat).dot(flat[0].xy());
    // The slack keeps triangles of one plane from cutting each other at random.
    let nearer = HalfPlane {
        normal: slope(back) - slope(front),
        offset: depth_at_zero(back) - depth_at_zero(front) + 1e-2,
    };
    [side(a, b), side(b, c), side(c, a), nearer]
}

fn subtract(pieces: Vec<Outline>, cover: &[HalfPlane]) -> Vec<Outline> {
    let mut left = Vec::new();
    for piece in pieces {
        let before = left.len();
        let hidden = cover.iter().try_fold(piece.clone(), |inside, side| {
            left.extend(side.flipped().keep(&inside));
            side.keep(&inside)
        });
        if hidden.is_none() {
            left.truncate(before);
            left.push(piece);
        }
    }
    left
}
