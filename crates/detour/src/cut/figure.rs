//! A stamp, as far as it bears on one tile, grown by its margin.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, Vec3, Vec3Swizzles};
use walkable_cut::{Edge, MOST_EXCESS, Point, clip_to_box, is_convex, offset, winding};

use super::scale::Scale;
use super::stamp::{Effect, Form, Stamp};
use crate::Tile;
use crate::geometry::{Bounds, ring_edges};

/// A circle with no margin has sides within this share of a cell of it.
const ROUNDNESS: f64 = 1.0 / 16.0;

pub(super) struct Figure {
    /// If that is convex, it has been grown.
    outline: Vec<Point>,
    /// Else these are the lines at the margin to each side of it.
    margins: Vec<Vec<Point>>,
    /// The box around all of them, between the stamp's heights.
    pub(super) bounds: Bounds,
    pub(super) effect: Effect,
}

impl Figure {
    /// `None` if it is far from the tile.
    pub(super) fn new(stamp: &Stamp, tile: &Tile, scale: Scale) -> Option<Self> {
        let Bounds { min, max } = tile.shape.bounds;
        let [bottom, top] = stamp.heights;
        let margin = scale.margin(stamp.margin);
        let cell = scale.units(tile.cell_size());
        let reach = margin * (1.0 + MOST_EXCESS) + cell;
        let window = [scale.place(min) - reach, scale.place(max) + reach];
        let place = |point: glam::Vec2| scale.place(point.extend(0.0).xzy());
        let (outline, margin) = match stamp.footprint.0 {
            _ if !(bottom <= max.y && min.y <= top) => return None,
            Form::Outline(ref points) => (points.iter().copied().map(place).collect(), margin),
            Form::Circle { center, radius } => {
                let excess = (margin * MOST_EXCESS).max(cell * ROUNDNESS);
                (round(place(center), scale.units(radius) + margin, excess, window)?, 0.0)
            }
        };
        let mut outline = clip_to_box(outline, window);
        let rounded = |line: Vec<DVec2>| Vec::from_iter(line.into_iter().map(Point::round));
        let mut margins = Vec::new();
        if margin > 0.0 {
            if let Some(turns_left) = is_convex(&outline) {
                if turns_left {
                    outline.reverse();
                }
                outline = offset(&outline, true, margin);
            } else {
                margins.push(rounded(offset(&outline, true, margin)));
                outline.reverse();
                margins.push(rounded(offset(&outline, true, margin)));
            }
        }
        let outline = rounded(outline);
        let vertices =
            outline.iter().chain(margins.iter().flatten()).map(|it| scale.vertex(it.place(), 0.0));
        let Bounds { min, max } =
            vertices.map(|it| Bounds { min: it, max: it }).reduce(Bounds::union)?;
        let bounds = Bounds { min: min.with_y(bottom), max: max.with_y(top) };
        Some(Self { outline, margins, bounds, effect: stamp.effect })
    }

    /// They only divide what they run through.
    pub(super) fn edges(&self) -> impl Iterator<Item = Edge> {
        self.margins.iter().chain([&self.outline]).flat_map(|line| Edge::around(line, 0))
    }

    /// Whether it is over or under a place.
    pub(super) fn covers(&self, place: DVec2) -> bool {
        winding(&self.outline, place) % 2 != 0
            || self.margins.iter().map(|margin| winding(margin, place)).sum::<i32>() < 0
    }

    /// Whether it is over or under any of a convex polygon.
    pub(super) fn meets(&self, ring: &[Vec3], scale: Scale) -> bool {
        let sides = || ring_edges(ring).map(|ends| ends.map(|it| scale.point(it)));
        let corners = || ring.iter().map(|&it| scale.point(it));
        let is_apart = |Edge { ends: [from, to], .. }| {
            sides().any(|[a, b]| a.turn(b, from) < 0 && a.turn(b, to) < 0)
                || corners().all(|it| from.turn(to, it) > 0)
                || corners().all(|it| from.turn(to, it) < 0)
        };
        self.covers(scale.place(ring[0])) || !self.edges().all(is_apart)
    }
}

/// A polygon round a circle, whose corners are up to `excess` outside that. Of a circle whose center
/// is outside the `window`, it is only the sector towards that. `None` if they are apart.
fn round(center: DVec2, radius: f64, excess: f64, [low, high]: [DVec2; 2]) -> Option<Vec<DVec2>> {
    let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
    let towards = center.clamp(low, high) - center;
    if towards.length() > radius {
        return None;
    } else if corners.iter().all(|it| it.distance(center) < radius) {
        return Some(corners.into());
    }
    let sides = (PI / libm::acos(radius / (radius + excess))).clamp(7.0, 1e9) as i64 + 1;
    let step = TAU / sides as f64;
    let reach = radius / libm::cos(step / 2.0);
    let corner = |number: i64| {
        let (sine, cosine) = libm::sincos((number.rem_euclid(sides) as f64 + 0.5) * step);
        center + DVec2::new(cosine, sine) * reach
    };
    if sides <= 64 || towards == DVec2::ZERO {
        return Some((0..sides).map(corner).collect());
    }
    let angle_of = |it: DVec2| {
        libm::atan2(towards.y, towards.x)
            + libm::atan2(towards.perp_dot(it - center), towards.dot(it - center))
    };
    let numbers = corners.map(|it| (angle_of(it) / step) as i64);
    let [first, last] = [numbers.into_iter().min()? - 2, numbers.into_iter().max()? + 2];
    Some((first..=last).map(corner).chain([center]).collect())
}
