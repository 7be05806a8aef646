//! Where a point is with respect to a polygon's outline.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec3};

use crate::geometry::{OnEdge, cross, flat, project, raise, side};
use crate::mesh::patch::{Corner, WINDOW};
use crate::{Location, Polygon};

/// Read from the right place, this gives 0 for each of a polygon's corners and infinity for the
/// rest of its window, which keeps those out of a minimum without a branch.
const PADDING: [f64; 2 * WINDOW] = {
    let mut padding = [f64::INFINITY; 2 * WINDOW];
    *padding.first_chunk_mut().unwrap() = [0.0; WINDOW];
    padding
};

impl<'a> Polygon<'a> {
    /// Its corners and then some others, unless it has more than the window holds.
    #[inline]
    pub(crate) fn window(&self) -> Option<&'a [Corner; WINDOW]> {
        if self.record.corners.end - self.record.corners.start > WINDOW as u32 {
            return None;
        }
        self.patch.corners.as_chunks().0.get(self.id.index())
    }

    #[inline(always)]
    pub(crate) fn covers(&self, place: DVec2) -> bool {
        let corners = self.corners();
        let mut previous = flat(corners[corners.len() - 1].point) - place;
        let mut least = f64::INFINITY;
        let mut test = |corner: &Corner, padding: f64| {
            let offset = flat(corner.point) - place;
            let side = cross(previous, offset) + padding;
            (least, previous) = (if side < least { side } else { least }, offset);
        };
        match self.window() {
            Some(window) => window
                .iter()
                .zip(&PADDING[WINDOW - corners.len()..][..WINDOW])
                .for_each(|(corner, &padding)| test(corner, padding)),
            None => corners.iter().for_each(|corner| test(corner, 0.0)),
        }
        if least == 0.0 {
            self.covers_on_edge_line(place)
        } else {
            least > 0.0 || (self.record.is_bent && self.goes_round(place))
        }
    }

    /// Beside a bent corner, the line of a short edge may run far through the polygon.
    #[cold]
    fn goes_round(&self, place: DVec2) -> bool {
        let sides = self.sides().map(|(from, to)| [from, to].map(|it| flat(it.point) - place));
        let crossed = sides.filter(|[from, to]| (from.y > 0.0) != (to.y > 0.0));
        // A sliver that rounding has turned over goes round the other way, and holds nothing.
        crossed.map(|[from, to]| if cross(from, to) > 0.0 { 1 } else { -1 }).sum::<i32>() > 0
    }

    /// A polygon with no area must not cover the whole of its line.
    #[cold]
    fn covers_on_edge_line(&self, place: DVec2) -> bool {
        self.sides().any(|(a, b)| side(flat(a.point), flat(b.point), place) > 0.0)
            || self.distance_squared(place) == 0.0
    }

    pub(crate) fn nearest_on_outline(&self, place: DVec2) -> OnEdge {
        let corners = self.corners();
        let mut least = f64::INFINITY;
        let mut nearest = 0;
        for (end, (a, b)) in self.sides().enumerate() {
            let distance_squared = project(place, a.point, b.point).distance_squared;
            nearest = select_unpredictable(distance_squared < least, end, nearest);
            least = if distance_squared < least { distance_squared } else { least };
        }
        project(place, self.corner(nearest + corners.len() - 1).point, corners[nearest].point).on
    }

    /// From the outline, on the ground plane.
    pub(crate) fn distance_squared(&self, place: DVec2) -> f64 {
        self.nearest_on_outline(place).place().distance_squared(place)
    }

    /// The point itself if it is over the polygon, and otherwise the nearest one on the outline.
    #[inline]
    pub(crate) fn clamp(&self, point: Vec3) -> Vec3 {
        if self.covers(flat(point)) { point } else { self.nearest_inside(flat(point)) }
    }

    #[cold]
    fn nearest_inside(&self, place: DVec2) -> Vec3 {
        self.inside(&self.nearest_on_outline(place))
    }

    /// The location, on the ground, of a point on the outline.
    #[inline]
    pub(crate) fn on_outline(&self, on: &OnEdge) -> Location {
        let Vec3 { x, z, .. } = self.inside(on);
        Location { polygon: self.id, point: Vec3::new(x, self.outline_height(on), z) }
    }

    #[inline]
    pub(crate) fn outline_height(&self, on: &OnEdge) -> f32 {
        if self.record.is_plain || self.record.is_level {
            return on.point().y;
        }
        // A bake rounds the vertices along an edge, and welding moves its ends.
        let slack = 4.0 * self.tolerance().max(self.patch.weld.tolerance);
        self.detail().map_or(on.start.y, |detail| detail.outline_height(on, slack))
    }

    /// A point on the outline, rounded to the inside.
    #[inline(always)]
    fn inside(&self, on: &OnEdge) -> Vec3 {
        let point = on.point();
        let start = flat(on.start);
        let end = flat(on.end);
        let is_outside = side(start, end, flat(point)) < 0.0;
        let point = select_unpredictable(is_outside, step_inward(point, on.start, on.end), point);
        // Only near a corner can a step in from one edge be a step out over another.
        let from_corner = (0.5 - (on.t - 0.5).abs()).powi(2) * start.distance_squared(end);
        if from_corner < (256.0 * f64::from(self.tolerance())).powi(2) {
            self.settle(point)
        } else {
            point
        }
    }

    /// Moves a point that rounding has left just outside to the inside. Where no `f32` near it is
    /// inside, as in a polygon with no area, it stays.
    pub(crate) fn settle(&self, point: Vec3) -> Vec3 {
        let place = flat(point);
        if self.covers(place) {
            return point;
        }
        let crossed = self.sides().filter(|(a, b)| side(flat(a.point), flat(b.point), place) < 0.0);
        let step =
            place.abs().max_element().max(f64::from(self.tolerance())) * f64::from(f32::EPSILON);
        let inward = (flat(self.center().into()) - place).normalize_or_zero() * step;
        let toward_center = [1.0, 2.0, 4.0, 8.0, 16.0]
            .into_iter()
            .map(|steps| raise(place + inward * steps, point.y));
        let mut tries =
            crossed.map(|(a, b)| step_inward(point, a.point, b.point)).chain(toward_center);
        tries.find(|&moved| self.covers(flat(moved))).unwrap_or(point)
    }
}

/// The next `f32` along x and along z, on the inner side of the edge from `start` to `end`.
#[inline]
fn step_inward(point: Vec3, start: Vec3, end: Vec3) -> Vec3 {
    let step = |value: f32, toward: f32| {
        let size = (value.abs() * f32::EPSILON + f32::MIN_POSITIVE) * 0.75;
        value + select_unpredictable(toward == 0.0, 0.0, size.copysign(toward))
    };
    Vec3::new(step(point.x, end.z - start.z), point.y, step(point.z, start.x - end.x))
}
