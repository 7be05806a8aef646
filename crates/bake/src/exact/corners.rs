//! Finds what a square holds between two stops: the corner of a wall, a thin post, the tip of a pit.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::face::{Kind, meeting};
use super::lattice::Body;
use super::squares::Squares;
use super::surface::{Cause, Stop};

/// What juts out by less is part of the straight wall.
const FLUSH: f64 = 4e-3;

/// The piece of one floor in a square.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub(super) square: IVec2,
    /// The floor's lowest and highest there.
    pub(super) heights: [f64; 2],
}

/// The side of a plane on which `normal · point >= offset`.
type HalfSpace = (DVec3, f64);

/// What is to the left of a line, and not flush with it.
fn left_of(from: DVec2, to: DVec2) -> HalfSpace {
    let normal = (to - from).perp().normalize_or_zero();
    (DVec3::new(normal.x, 0.0, normal.y), normal.dot(from) + FLUSH)
}

pub(super) struct Corners<'a> {
    squares: &'a Squares,
    body: &'a Body,
    found: Vec<DVec2>,
    clipped: [Vec<DVec3>; 2],
}

impl<'a> Corners<'a> {
    pub(super) fn new(squares: &'a Squares, body: &'a Body) -> Self {
        Self { squares, body, found: Vec::new(), clipped: Default::default() }
    }

    /// Adds the points that lead from one stop to the next with every obstacle on their right.
    pub(super) fn between(&mut self, plot: Plot, [from, to]: [&Stop; 2], line: &mut Vec<DVec2>) {
        let (start, end) = (from.place, to.place);
        let is_within = |place: &DVec2, reach: f64| {
            (*place - DVec2::from(plot.square) - 0.5).abs().max_element() <= 0.5 + reach
        };
        let corner = from.front.zip(to.front).and_then(|(a, b)| meeting(a, b));
        let juts_out = corner.is_some_and(|corner| (end - start).perp_dot(corner - start) > 0.0);
        // The two fronts meet in a corner of the room, if nothing stands in that.
        if let Some(corner) = corner.filter(|it| !juts_out && is_within(it, FLUSH)) {
            self.find(plot, &[left_of(start, corner), left_of(corner, end)]);
            if self.found.is_empty() {
                return line.push(corner);
            }
        }
        self.find(plot, &[left_of(start, end)]);
        // A drop has no faces to find. Its tip may reach between two nodes, into the next square.
        if juts_out && (from.cause == Cause::Drop || to.cause == Cause::Drop) {
            self.found.extend(corner.filter(|it| is_within(it, 1.0)));
        }
        wrap(&self.found, start, end, line);
    }

    /// Adds the outline of what stands in a square without touching its sides, if anything does.
    pub(super) fn within(&mut self, plot: Plot, line: &mut Vec<DVec2>) {
        self.find(plot, &[]);
        let order = |a: &DVec2, b: &DVec2| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y));
        let all = self.found.iter().copied();
        if let Some((first, last)) = all.clone().min_by(order).zip(all.max_by(order)) {
            for (from, to) in [(first, last), (last, first)] {
                line.push(from);
                wrap(&self.found, from, to, line);
            }
        }
    }

    /// Finds the corners of what is in the body's way in a part of a square.
    fn find(&mut self, Plot { square, heights: [low, high] }: Plot, part: &[HalfSpace]) {
        self.found.clear();
        let knee = high + self.body.climb;
        let head = (low + self.body.height).max(knee + self.body.slack);
        let corner = DVec2::from(square);
        for face in self.squares.between(square, knee, head) {
            let is_outside = |&(normal, offset): &HalfSpace| {
                face.corners.iter().all(|corner| normal.dot(*corner) < offset)
            };
            if part.iter().any(is_outside) {
                continue;
            }
            // The floor itself may rise between the points where it is known.
            let knee = if face.kind == Kind::Floor { knee + self.body.grade } else { knee };
            let walls = [
                (DVec3::X, corner.x),
                (DVec3::NEG_X, -corner.x - 1.0),
                (DVec3::Z, corner.y),
                (DVec3::NEG_Z, -corner.y - 1.0),
                (DVec3::Y, knee),
                (DVec3::NEG_Y, -head),
            ];
            let [polygon, spare] = &mut self.clipped;
            polygon.clear();
            polygon.extend(face.corners);
            for &half_space in part.iter().chain(&walls) {
                clip(polygon, half_space, spare);
                std::mem::swap(polygon, spare);
                if polygon.is_empty() {
                    break;
                }
            }
            self.found.extend(polygon.iter().map(|point| point.xz()));
        }
    }
}

/// The sharp corner of a pit, which ends in what looks like a crack between two stops.
pub(super) fn tip_between([from, to]: [&Stop; 2]) -> Option<DVec2> {
    const FARTHEST: f64 = 3.0;
    let tip = meeting(from.front?, to.front?)?;
    let juts_out = (to.place - from.place).perp_dot(tip - from.place) > 0.0;
    (juts_out && tip.distance(from.place.midpoint(to.place)) < FARTHEST).then_some(tip)
}

#[inline]
fn clip(polygon: &[DVec3], (normal, offset): HalfSpace, kept: &mut Vec<DVec3>) {
    kept.clear();
    let mut from = polygon[polygon.len() - 1];
    let mut before = normal.dot(from) - offset;
    for &to in polygon {
        let after = normal.dot(to) - offset;
        if (before < 0.0) != (after < 0.0) {
            kept.push(from + (to - from) * (before / (before - after)));
        }
        if after >= 0.0 {
            kept.push(to);
        }
        (from, before) = (to, after);
    }
}

/// Adds the corners of the convex hull of those points that are to the left of a segment, in its direction.
fn wrap(points: &[DVec2], from: DVec2, to: DVec2, line: &mut Vec<DVec2>) {
    let mut farthest = (0.0, from);
    for &point in points {
        let aside = (to - from).perp_dot(point - from);
        if aside > farthest.0 {
            farthest = (aside, point);
        }
    }
    if farthest.0 > 0.0 && farthest.0 > FLUSH * from.distance(to) {
        wrap(points, from, farthest.1, line);
        line.push(farthest.1);
        wrap(points, farthest.1, to, line);
    }
}
