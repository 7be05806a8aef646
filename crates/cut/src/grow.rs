//! Moves a line sideways by a radius.
//!
//! The result is the raw offset: it crosses itself where the line bends towards it. Those loops
//! run the wrong way round, so a [`Triangulation`](crate::Triangulation) drops them by their
//! winding number.

use std::f64::consts::PI;

use glam::DVec2;

/// The widest turn round a corner that one vertex takes. It is a little over an eighth of a circle,
/// so that a right angle takes two whatever the rounding.
const WIDEST_TURN: f64 = PI / 3.9;

/// By what share of the radius an offset may be too far from a corner.
pub const MOST_EXCESS: f64 = 0.088;

/// The line at `radius` to the left of `points`, which goes round corners outside their circles.
/// A closed line may be a single point, or there and back.
pub fn offset(points: &[DVec2], is_closed: bool, radius: f64) -> Vec<DVec2> {
    let mut points = points.to_vec();
    points.dedup();
    points.pop_if({
        let first = points.first().copied().filter(|_| is_closed && points.len() > 1);
        move |last| Some(*last) == first
    });
    let count = points.len();
    let mut line = Vec::with_capacity(2 * count);
    if count == 1 && is_closed {
        go_round(points[0], DVec2::X * radius, 2.0 * PI, &mut line);
    }
    for (at, &point) in points.iter().enumerate().filter(|_| count > 1) {
        let before = point - points[(at + count - 1) % count];
        let after = points[(at + 1) % count] - point;
        if is_closed || (at > 0 && at + 1 < count) {
            turn(point, [before, after], radius, &mut line);
        } else {
            let only = if at == 0 { after } else { before };
            line.push(point + only.perp() * (radius / only.length()));
        }
    }
    line
}

/// Adds the offset's vertices at a corner between two steps.
fn turn(corner: DVec2, steps: [DVec2; 2], radius: f64, line: &mut Vec<DVec2>) {
    let lengths = steps.map(DVec2::length);
    let [first, second] = [0, 1].map(|step| steps[step].perp() / lengths[step]);
    let (sine, cosine) = (first.perp_dot(second), first.dot(second));
    // Where a line turns right back, a hair decides to which side. Going round the tip is safe.
    if (sine <= 0.0 && cosine < 0.75) || cosine < -0.95 {
        return go_round(corner, first * radius, PI - libm::atan2(-sine, -cosine), line);
    }
    // The two offsets may be cut short where they meet, if each edge covers what the other drops.
    let overlap = radius * sine.max(sine / (1.0 + cosine).max(1e-12));
    if 2.0 * overlap <= lengths[0].min(lengths[1]) {
        line.push(corner + (first + second) * (radius / (1.0 + cosine)));
    } else {
        line.extend([first, DVec2::ZERO, second].map(|it| corner + it * radius));
    }
}

/// Adds the corners of tangents to an arc that starts at `center + start` and turns right.
fn go_round(center: DVec2, start: DVec2, angle: f64, line: &mut Vec<DVec2>) {
    let parts = (angle / WIDEST_TURN) as u32 + 1;
    let (sine, cosine) = libm::sincos(angle / f64::from(2 * parts));
    let half_step = DVec2::new(cosine, -sine);
    let mut spoke = half_step.rotate(start) / cosine;
    for _ in 0..parts {
        line.push(center + spoke);
        spoke = half_step.rotate(half_step.rotate(spoke));
    }
}
