//! Moves an agent's whole body along an arc, through the voxels.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Jumper;
use super::probe::Probe;
use super::solids::Span;
use crate::detour::LinkKind;

/// An arc seen from the side: the distance from its start, and the height of the feet.
struct Profile {
    points: Vec<Vec2>,
    highest: Vec2,
}

impl Profile {
    fn new(kind: LinkKind, from: Vec3, to: Vec3) -> Self {
        let side_on = |point: Vec3| Vec2::new(point.xz().distance(from.xz()), point.y);
        let points: Vec<_> = kind.arc(from, to).map(|point| side_on(point.into())).collect();
        let highest = points.iter().fold(points[0], |a, &b| if b.y > a.y { b } else { a });
        Self { points, highest }
    }

    fn height(&self, distance: f32) -> f32 {
        let next = self.points.partition_point(|point| point.x < distance);
        match (self.points[next.saturating_sub(1)], self.points.get(next)) {
            (a, Some(b)) if b.x > a.x => a.y + (b.y - a.y) * ((distance - a.x) / (b.x - a.x)),
            (a, _) => a.y,
        }
    }

    /// The lowest and highest that the feet are between two distances. An arc has no dip.
    fn heights(&self, start: f32, end: f32) -> [f32; 2] {
        let a = self.height(start);
        let b = self.height(end);
        let holds_highest = (start..=end).contains(&self.highest.x);
        [a.min(b), if holds_highest { self.highest.y } else { a.max(b) }]
    }
}

impl Probe<'_> {
    /// Whether the body meets nothing on the way. As on the ground, it is clear of what it can
    /// step onto. But at the distances of `airborne`, the feet themselves must pass over everything.
    pub(super) fn is_clear(&self, kind: LinkKind, ends: [Vec3; 2], airborne: Range<f32>) -> bool {
        let Jumper { radius, height, climb, cell_size, cell_height, .. } = *self.jumper;
        let profile = Profile::new(kind, ends[0], ends[1]);
        let [start, end] = ends.map(|end| end.xz());
        let (along, length) = (end - start).normalize_and_length();
        // Columns count by their middles. A thinner body would slip between two that touch.
        let thinnest = cell_size * FRAC_1_SQRT_2;
        let reach = (radius + 0.49 * cell_size).max(thinnest);
        // The navmesh and the voxels are each up to a cell above the real floor.
        let sole = 2.0 * cell_height;
        let knee = climb.min(height / 2.0).max(sole);
        let bottom_of_arc = ends[0].y.min(ends[1].y);
        let meets = |cell: IVec2| {
            let offset = self.terrain.middle(cell) - start;
            let aside = offset.perp_dot(along).abs();
            if aside >= reach {
                return false;
            }
            let distance = offset.dot(along);
            let half = (reach * reach - aside * aside).sqrt();
            if distance + half < 0.0 || distance - half > length {
                return false;
            }
            // Most columns hold only the floors that the arc ends on.
            let is_near = |span: Span| {
                span.top > bottom_of_arc + sole && span.bottom < profile.highest.y + height
            };
            if !self.terrain.spans(cell).any(is_near) {
                return false;
            }
            let [lowest, highest] = profile.heights(distance - half, distance + half);
            let mut bottom = lowest + knee;
            if aside < thinnest && airborne.contains(&distance) {
                bottom = bottom.min(profile.height(distance) + sole);
            }
            let top = highest + height - sole;
            self.terrain.spans(cell).any(|span| span.top > bottom && span.bottom < top)
        };
        let [low, high] =
            [start.min(end) - reach, start.max(end) + reach].map(|it| self.terrain.cell(it));
        // What stops an arc is mostly a wall, which the line along its middle meets too.
        let middle = |step: u32| self.terrain.cell(start + along * (step as f32 * cell_size));
        !(0..(length / cell_size) as u32).any(|step| meets(middle(step)))
            && !(low.y..=high.y).any(|z| (low.x..=high.x).any(|x| meets(IVec2::new(x, z))))
    }
}
