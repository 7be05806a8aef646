//! Holds a navmesh to the level's triangles, by plain geometry. It shares no code with a bake.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};
use walkable::Level;
use walkable::detour::AgentSize;

pub(crate) struct Judge {
    triangles: Vec<[Vec3; 3]>,
    size: AgentSize,
}

fn upward([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).normalize_or_zero().y
}

fn height_over([a, b, c]: [Vec3; 3], place: Vec2) -> Option<f32> {
    let [p, q, r] = [a, b, c].map(|corner| (corner.xz() - place).as_dvec2());
    let weights = glam::DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
    let weights = (weights / weights.element_sum()).as_vec3();
    (weights.min_element() >= -1e-6 && weights.is_finite())
        .then(|| weights.dot(Vec3::new(a.y, b.y, c.y)))
}

/// Seen from above, to the part of a triangle that is between two heights.
fn distance_to(triangle: [Vec3; 3], place: Vec2, [low, high]: [f32; 2]) -> f32 {
    if height_over(triangle, place).is_some_and(|height| (low..=high).contains(&height)) {
        return 0.0;
    }
    let mut part = Vec::from(triangle);
    for (sign, limit) in [(1.0, low), (-1.0, high)] {
        let whole = std::mem::take(&mut part);
        for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|corner| sign * (corner.y - limit));
            if here >= 0.0 {
                part.push(from);
            }
            if here * there < 0.0 {
                part.push(from + (to - from) * (here / (here - there)));
            }
        }
    }
    let to_side = |(from, to): (&Vec3, &Vec3)| {
        let along = (*to - *from).xz();
        let share = (place - from.xz()).dot(along) / along.length_squared().max(1e-20);
        place.distance(from.xz() + along * share.clamp(0.0, 1.0))
    };
    part.iter().zip(part.iter().cycle().skip(1)).map(to_side).fold(f32::MAX, f32::min)
}

fn ring(center: Vec3, radius: f32, count: u8) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |step| {
        let spoke = Vec2::from_angle(TAU * f32::from(step) / f32::from(count)) * radius;
        center + Vec3::new(spoke.x, 0.0, spoke.y)
    })
}

impl Judge {
    pub(crate) fn new(level: &Level, size: AgentSize) -> Self {
        let corners = |it: &[u32; 3]| it.map(|at| Vec3::from(level.vertices()[at as usize]));
        Self { triangles: level.triangles().iter().map(corners).collect(), size }
    }

    /// A quicker judge, for what is within reach of a point.
    pub(crate) fn around(&self, at: Vec3, reach: f32) -> Self {
        Self { triangles: self.near(at, reach).collect(), size: self.size }
    }

    fn near(&self, at: Vec3, reach: f32) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().copied().filter(move |[a, b, c]| {
            let [low, high] = [a.min(*b).min(*c).xz(), a.max(*b).max(*c).xz()];
            at.xz().clamp(low, high).distance(at.xz()) <= reach
        })
    }

    /// The highest face that is at least this flat, within a height of a point.
    pub(crate) fn floor(&self, at: Vec3, within: f32, least_upward: f32) -> Option<f32> {
        let floors = self.near(at, 0.0).filter(|&it| upward(it) >= least_upward);
        let heights = floors.filter_map(|it| height_over(it, at.xz()));
        heights.filter(|height| (height - at.y).abs() <= within).reduce(f32::max)
    }

    /// How near the level comes to the axis of a body that stands at a point. The band leaves out
    /// what a slope of 45 degrees could make a step or a high ceiling of. Headroom is measured
    /// straight up, so a ceiling beyond a step down counts from the lower floor.
    pub(crate) fn clearance(&self, feet: Vec3) -> f32 {
        let (radius, climb) = (self.size.radius(), self.size.climb());
        let floors = ring(feet, radius, 16).filter_map(|it| self.floor(it, climb + radius, 0.7));
        let lowest = floors.fold(feet.y - radius, f32::min);
        let band = [feet.y + climb + radius, lowest + self.size.height() * 0.999];
        self.near(feet, radius).map(|it| distance_to(it, feet.xz(), band)).fold(radius, f32::min)
    }

    /// Whether floor at the height of the feet is within a distance, as it is over a crack.
    pub(crate) fn is_by_a_rim(&self, feet: Vec3, distance: f32) -> bool {
        let band = [feet.y - distance / 20.0, feet.y + distance / 20.0];
        let mut floors = self.near(feet, distance).filter(|&it| upward(it) > 0.05);
        floors.any(|it| distance_to(it, feet.xz(), band) <= distance)
    }

    /// Whether the floor ends under the body, in more than a crack.
    pub(crate) fn overhangs(&self, feet: Vec3, crack: f32) -> bool {
        let radius = self.size.radius();
        let reach = 2.0 * self.size.climb() + radius + crack;
        let is_void = |at: Vec3| self.floor(at, reach, 0.05).is_none();
        let mut pits = ring(feet, 0.85 * radius + 0.75 * crack, 24);
        pits.any(|middle| is_void(middle) && ring(middle, 0.75 * crack, 16).all(is_void))
    }

    /// Whether gentle ground lies under all of a body that is this much wider, and nothing is in it.
    pub(crate) fn surely_fits(&self, feet: Vec3, wider: f32) -> bool {
        const GENTLE: f32 = 0.83;
        let radius = self.size.radius() * wider;
        let rise = 0.7 * radius;
        let top = feet.y + self.size.height() + rise;
        let is_in_body = |triangle| {
            let bottom = if upward(triangle) >= GENTLE { feet.y + rise } else { feet.y - rise };
            distance_to(triangle, feet.xz(), [bottom, top]) < radius
        };
        !self.near(feet, radius).any(is_in_body)
            && ring(feet, radius, 32)
                .chain(ring(feet, radius / 2.0, 8))
                .map(|it| self.floor(it, rise, GENTLE))
                .all(|it| it.is_some_and(|floor| (floor - feet.y).abs() <= self.size.climb() / 2.0))
    }
}
