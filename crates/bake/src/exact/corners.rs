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
        let is_at_drop = from.cause == Cause::Drop || to.cause == Cause::Drop;
        // The tip of a pit may reach between two nodes, into the next square.
        self.found.extend(corner.filter(|it| is_at_drop && juts_out && is_within(it, 1.0)));
        let is_straight = from.front.is_some() && from.front == to.front;
        if is_at_drop
            && self.found.is_empty()
            && !is_straight
            && ![from.cause, to.cause].contains(&Cause::Crack)
        {
            return self.round_pit([from, to], &[], line);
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

    /// Adds the points that lead from one stop to the next round a pit, as far as that is wider
    /// than half the radius. The places `on_floor` stay on the left.
    pub(super) fn round_pit(
        &self,
        [from, to]: [&Stop; 2],
        on_floor: &[DVec2],
        line: &mut Vec<DVec2>,
    ) {
        let Body { climb, grade, .. } = *self.body;
        let [low, high] =
            [from.height.min(to.height) - climb - grade, from.height.max(to.height) + climb];
        let is_void = |place: DVec2| self.squares.floor_at(place, low, high).is_none();
        let notch = (self.body.radius / 2.0).clamp(0.5, 1.0);
        let mut hull = Vec::new();
        wrap(on_floor, to.place, from.place, &mut hull);
        let mut start = from.place;
        while let Some(corner) = hull.pop() {
            go_round_pit([start, corner], notch, &is_void, 4, line);
            line.push(corner);
            start = corner;
        }
        go_round_pit([start, to.place], notch, &is_void, 4, line);
    }

    /// Finds the corners of what is in the body's way in a part of a square.
    fn find(&mut self, Plot { square, heights: [low, high] }: Plot, part: &[HalfSpace]) {
        self.found.clear();
        let knee = high + self.body.climb;
        let head = (low + self.body.height).max(knee + self.body.slack);
        let corner = DVec2::from(square);
        for face in self.squares.between(square, knee, head.max(high + self.body.height)) {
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
            // Over a slope, whether a corner is too low depends on the floor just under it.
            let is_too_low = |corner: &&DVec3| {
                corner.y > head
                    && part
                        .iter()
                        .chain(&walls[..4])
                        .all(|&(normal, offset)| normal.dot(**corner) >= offset)
                    && self
                        .squares
                        .floor_at(corner.xz(), corner.y - self.body.height, high)
                        .is_some()
            };
            self.found.extend(face.corners.iter().filter(is_too_low).map(|corner| corner.xz()));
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

/// A pit has no faces to find, so it is probed. Where the line between two places crosses one that
/// is more than a `notch`, it is bent through the floor's edge to the left, up to `splits` times over.
fn go_round_pit(
    [from, to]: [DVec2; 2],
    notch: f64,
    is_void: &impl Fn(DVec2) -> bool,
    splits: u32,
    line: &mut Vec<DVec2>,
) {
    /// Probes in the width of a notch.
    const PROBES: u32 = 12;
    let (way, length) = (to - from).normalize_and_length();
    let step = notch / f64::from(PROBES);
    let at = |ahead: u32, left: u32| {
        from + (way * f64::from(ahead) + way.perp() * (f64::from(left) + 0.5)) * step
    };
    let last = (length / step) as u32;
    let middle_of_gap = |probe: u32| {
        let first = (0..=probe).rev().take_while(|&it| is_void(at(it, 0))).last()?;
        let end = (probe..=last).take_while(|&it| is_void(at(it, 0))).last()?;
        (end - first >= PROBES * 2 / 3).then_some(first.midpoint(end))
    };
    // A crack that is walked across may be wider than a notch. The line goes some way into that.
    let is_supported = |place: DVec2, depth: u32| {
        let has_rim = |side: f64| {
            (1..=PROBES.max(depth * 2) / 2).any(|it| !is_void(place + way * (side * f64::from(it))))
        };
        !is_void(place) || (has_rim(step) && has_rim(-step))
    };
    let mut probes = (PROBES / 2..last).step_by(PROBES as usize / 2);
    if let Some(middle) = probes.find_map(middle_of_gap).filter(|_| splits > 0)
        && let Some(edge) = (1..3 * PROBES)
            .find(|&left| is_supported(at(middle, left), left))
            .map(|left| at(middle, left))
    {
        go_round_pit([from, edge], notch, is_void, splits - 1, line);
        line.push(edge);
        go_round_pit([edge, to], notch, is_void, splits - 1, line);
    }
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
