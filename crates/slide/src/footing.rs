//! Where a place stands in its polygon, and the `f32` point that stands for it.

use glam::DVec2;
use walkable_detour::Polygon;

use crate::geometry::{Segment, flat, grain, leeway, nearest_of, raise, rough_length};

/// How many half [`grain`]s a position may be moved to get it inside. It stays within the [`leeway`].
const MAX_STRIDES: u8 = 28;

/// What one pass over a polygon's outline tells about a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Survey {
    /// It starts inside, and ends so far inside that rounding to `f32` leaves it there.
    StaysInside,
    StartsInside,
    /// It starts on the outline or outside, or the polygon is degenerate.
    Doubtful,
}

impl Survey {
    #[inline]
    pub(crate) fn new(polygon: Polygon<'_>, start: DVec2, end: DVec2) -> Self {
        let margin = grain(end);
        let mut holds_end = true;
        let holds_start = Segment::outline(polygon).all(|edge| {
            holds_end &= edge.depth(end) > margin * rough_length(edge.along());
            edge.depth(start) > 0.0
        });
        match (holds_start, holds_end) {
            (true, true) => Self::StaysInside,
            (true, false) => Self::StartsInside,
            (false, _) => Self::Doubtful,
        }
    }
}

/// The place to start from: `place` itself if it is on the polygon, the outline if `f32` rounding
/// explains the gap, and otherwise `None`.
#[inline]
pub(crate) fn find_footing(polygon: Polygon<'_>, place: DVec2, tolerance: f64) -> Option<DVec2> {
    let mut has_area = false;
    let is_within = Segment::outline(polygon).all(|edge| {
        let depth = edge.depth(place);
        let slack = tolerance * rough_length(edge.along());
        has_area |= depth > slack;
        // Stricter than a ray's tolerance, so that a ray from here cannot miss the polygon.
        depth >= -slack / 4.0
    });
    if is_within && has_area { Some(place) } else { regain(polygon, place, tolerance) }
}

/// For a place that is outside the line of some edge, or a polygon with no area.
#[cold]
fn regain(polygon: Polygon<'_>, place: DVec2, tolerance: f64) -> Option<DVec2> {
    let (_, nearest) =
        nearest_of(place, Segment::outline(polygon).map(|edge| edge.nearest(place)))?;
    let gap = nearest.distance(place);
    if !gap.is_finite() {
        return None;
    }
    if gap <= tolerance / 4.0 || encloses(polygon, place) {
        return Some(place);
    }
    (gap <= leeway(place) + tolerance).then_some(nearest)
}

/// Counts crossings, which is right even where rounding has left a polygon a little concave.
fn encloses(polygon: Polygon<'_>, place: DVec2) -> bool {
    let crossed = Segment::outline(polygon).filter(|edge| {
        let rises = edge.end.y > place.y;
        (edge.start.y > place.y) != rises && (edge.depth(place) > 0.0) == rises
    });
    crossed.count() % 2 == 1
}

/// The point on the ground at `place`, which must be clear of the outline.
#[inline]
pub(crate) fn on_ground(polygon: Polygon<'_>, place: DVec2) -> [f32; 3] {
    raise(place, polygon.height(raise(place, 0.0)))
}

/// The point on the ground that stands for `place`, rounded toward the inside of the polygon.
#[inline]
pub(crate) fn settle(polygon: Polygon<'_>, place: DVec2) -> [f32; 3] {
    let rounded = round(place);
    let inside = match overstepped(polygon, rounded) {
        None => rounded,
        Some(edge) => {
            let inward = edge.inward();
            let stepped = DVec2::new(step(rounded.x, inward.x), step(rounded.y, inward.y));
            match overstepped(polygon, stepped) {
                None => stepped,
                Some(_) => search_corner(polygon, place).unwrap_or(rounded),
            }
        }
    };
    on_ground(polygon, inside)
}

#[inline]
fn round(place: DVec2) -> DVec2 {
    flat(raise(place, 0.0))
}

#[inline]
fn overstepped(polygon: Polygon<'_>, place: DVec2) -> Option<Segment> {
    Segment::outline(polygon).find(|edge| edge.depth(place) < 0.0)
}

/// The next `f32` in a direction.
#[inline]
fn step(value: f64, toward: f64) -> f64 {
    let value = value as f32;
    f64::from(match toward {
        0.0 => value,
        ..0.0 => value.next_down(),
        _ => value.next_up(),
    })
}

/// In a sharp corner, a step in from one edge is a step out over the other. This looks all round,
/// then along the ways to the vertices and the center. A sliver may hold no `f32` nearby.
#[cold]
fn search_corner(polygon: Polygon<'_>, place: DVec2) -> Option<DVec2> {
    let signs = [-1.0, 0.0, 1.0];
    let stride = grain(place) / 2.0;
    let around = signs
        .into_iter()
        .flat_map(|x| signs.map(|z| DVec2::new(step(place.x, x), step(place.y, z))));
    let further = polygon.vertices().chain([polygon.center()]).flat_map(|goal| {
        let way = flat(goal) - place;
        (1..=MAX_STRIDES).map(move |n| round(place + way.clamp_length_max(stride * f64::from(n))))
    });
    let is_inside = |&candidate: &DVec2| overstepped(polygon, candidate).is_none();
    let nearest = nearest_of(place, around.filter(is_inside))
        .or_else(|| nearest_of(place, further.filter(is_inside)));
    nearest.map(|(_, nearest)| nearest)
}
