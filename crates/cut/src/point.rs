//! Points, edges, and the exact tests on them.

use glam::DVec2;

/// A point of the plane. No coordinate may be beyond [`Point::LIMIT`], either way.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[expect(missing_docs, reason = "they are the axes")]
pub struct Point {
    pub x: i32,
    pub z: i32,
}

impl Point {
    /// Within this, no test overflows.
    pub const LIMIT: i32 = 1 << 26;

    /// The point at these coordinates.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The nearest point within the limit.
    #[inline]
    pub fn round(place: DVec2) -> Self {
        let limit = f64::from(Self::LIMIT);
        // Shifted to be positive, truncation is floor, without the library call.
        let round = |value: f64| (value.clamp(-limit, limit) + limit + 0.5) as i32 - Self::LIMIT;
        Self::new(round(place.x), round(place.y))
    }

    /// The same in floats.
    #[inline]
    pub fn place(self) -> DVec2 {
        DVec2::new(self.x.into(), self.z.into())
    }

    #[inline]
    pub(crate) fn minus(self, other: Self) -> [i64; 2] {
        [(self.x - other.x).into(), (self.z - other.z).into()]
    }

    /// Twice the area of the triangle with two more points: positive if `last` is on the left of
    /// the way from here to `next`.
    #[inline]
    pub fn turn(self, next: Self, last: Self) -> i64 {
        let ([ax, az], [bx, bz]) = (next.minus(self), last.minus(self));
        ax * bz - az * bx
    }

    /// Whether it is inside the circle through three points that turn left.
    #[inline]
    pub(crate) fn is_in_circle(self, corners: [Self; 3]) -> bool {
        let (a, b, c) = (corners[0].minus(self), corners[1].minus(self), corners[2].minus(self));
        let term = |[x, z]: [i64; 2], p: [i64; 2], q: [i64; 2]| {
            i128::from(x * x + z * z) * i128::from(p[0] * q[1] - p[1] * q[0])
        };
        term(a, b, c) + term(b, c, a) + term(c, a, b) > 0
    }
}

/// A point to bend two segments through, so that they no longer cross. It is within the boxes
/// around both. An end that is all but on the other segment serves best: two that run side by side
/// become one then, where a new point would make them cross again and again.
pub(crate) fn crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Point {
    let is_nearly_on = |&(end, [from, to]): &(Point, [Point; 2])| {
        let [x, z] = to.minus(from);
        (from.x.min(to.x)..=from.x.max(to.x)).contains(&end.x)
            && (from.z.min(to.z)..=from.z.max(to.z)).contains(&end.z)
            && from.turn(to, end).abs() <= x.abs().max(z.abs())
    };
    let ends = [(a, [c, d]), (b, [c, d]), (c, [a, b]), (d, [a, b])];
    if let Some((end, _)) = ends.into_iter().find(is_nearly_on) {
        return end;
    }
    let [before, after] = [c.turn(d, a), c.turn(d, b)].map(|area| i128::from(area.abs()));
    let between = |from: i32, to: i32| {
        let sum = i128::from(from) * after + i128::from(to) * before;
        (2 * sum + before + after).div_euclid(2 * (before + after)) as i32
    };
    Point::new(between(a.x, b.x), between(a.z, b.z))
}

/// A piece of an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Where it starts and ends.
    pub ends: [Point; 2],
    /// By how much more the winding number is on its left than on its right. With 0 it only
    /// divides what it runs through.
    pub weight: i32,
}

impl Edge {
    /// The edges from each point to the next.
    pub fn along(points: &[Point], weight: i32) -> impl Iterator<Item = Self> {
        points.windows(2).map(move |pair| Self { ends: [pair[0], pair[1]], weight })
    }

    /// Those, and the one from the last point to the first.
    pub fn around(points: &[Point], weight: i32) -> impl Iterator<Item = Self> {
        let nexts = points.iter().skip(1).chain(points.first());
        points.iter().zip(nexts).map(move |(&from, &to)| Self { ends: [from, to], weight })
    }
}

/// Rounds a line, with a point added wherever it crosses one of some values of x, and of z. Those
/// are then the same for all who have that piece of the line, whatever else they cut it with.
pub fn round_across(line: &[DVec2], [xs, zs]: [&[i32]; 2]) -> Vec<Point> {
    let sides = xs.iter().map(|&x| (0, f64::from(x))).chain(zs.iter().map(|&z| (1, f64::from(z))));
    let mut points = Vec::from_iter(line.first().map(|&first| Point::round(first)));
    for pair in line.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let first = points.len();
        for (axis, at) in sides.clone().filter(|&(axis, at)| (from[axis] < at) != (to[axis] < at)) {
            points.push(Point::round(
                from + (to - from) * ((at - from[axis]) / (to[axis] - from[axis])),
            ));
        }
        let distance = |point: &Point| point.place().distance_squared(from);
        points[first..].sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        points.push(Point::round(to));
    }
    points
}

/// How many times an outline goes round a place, to the left.
pub fn winding(outline: &[Point], place: DVec2) -> i32 {
    let crossed = |edge: Edge| {
        let [from, to] = edge.ends.map(|end| end.place() - place);
        let rises = i32::from(to.y > 0.0) - i32::from(from.y > 0.0);
        if f64::from(rises) * from.perp_dot(to) > 0.0 { rises } else { 0 }
    };
    Edge::around(outline, 1).map(crossed).sum()
}
