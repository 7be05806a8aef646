//! Looks outwards from the navmesh's edge, through the voxels.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Jumper;
use super::solids::{Span, Terrain};

/// A place on the navmesh's edge from which the floor falls away.
pub(super) struct Takeoff {
    pub(super) point: Vec3,
    pub(super) outward: Vec2,
    /// How far out the floor ends.
    pub(super) lip: f32,
    /// The floor's height there.
    pub(super) level: f32,
    pub(super) is_corner: bool,
}

impl Takeoff {
    pub(super) fn at(&self, distance: f32) -> Vec2 {
        self.point.xz() + self.outward * distance
    }
}

/// A surface, at a distance out from a takeoff.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub(super) distance: f32,
    pub(super) height: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) terrain: &'a Terrain<'a>,
    pub(super) jumper: &'a Jumper,
}

impl Probe<'_> {
    /// Distances half a cell apart, so that no column on the way is missed.
    fn steps(&self, start: f32, length: f32) -> impl Iterator<Item = f32> + use<> {
        let step = self.jumper.cell_size / 2.0;
        (0..=(length / step + 0.01) as u32).map(move |count| start + count as f32 * step)
    }

    /// Walks outwards from a point of the edge. `None` if that meets a wall, or nothing at all.
    pub(super) fn takeoff(&self, point: Vec3, outward: Vec2, is_corner: bool) -> Option<Takeoff> {
        let Jumper { climb, height, cell_height, margin, .. } = *self.jumper;
        // The navmesh floats above the voxels.
        let underfoot = self.terrain.surface(point.xz(), point.y + climb);
        let level = underfoot.map(|span| span.top).filter(|top| point.y - top < height / 2.0);
        let mut takeoff =
            Takeoff { point, outward, lip: 0.0, level: level.unwrap_or(point.y), is_corner };
        let farthest_floor = if is_corner { 1.5 * margin } else { margin };
        let mut is_on_floor = true;
        for distance in self.steps(0.0, self.jumper.probe_length()) {
            let at = takeoff.at(distance);
            let [knee, head] = [climb, height - cell_height].map(|it| takeoff.level + it);
            if self.terrain.spans(self.terrain.cell(at)).any(|it| it.top > knee && it.bottom < head)
            {
                return None;
            }
            if is_on_floor {
                takeoff.lip = distance;
            }
            // The level stays that of the last floor, so a steep slope adds up to a fall.
            match self.terrain.surface(at, knee).filter(|it| it.top >= takeoff.level - climb) {
                None => return Some(takeoff),
                Some(span) if span.is_floor && distance > farthest_floor => return None,
                Some(span) => {
                    is_on_floor = span.is_floor;
                    takeoff.level = if span.is_floor { span.top } else { takeoff.level };
                }
            }
        }
        None
    }

    /// Where a body that steps off comes down, at the foot of any slope. `None` over a void.
    pub(super) fn fall(&self, takeoff: &Takeoff) -> Option<Ground> {
        let Jumper { radius, climb, cell_size, .. } = *self.jumper;
        let under = |distance| self.terrain.surface(takeoff.at(distance), takeoff.level + climb);
        let is_below = |span: &Span| span.top < takeoff.level - climb;
        let clear = takeoff.lip + radius + cell_size;
        let mut found = None;
        for distance in self.steps(clear, self.jumper.slope_length()) {
            let Some(span) = under(distance) else { break };
            found = is_below(&span).then_some(Ground { distance, height: span.top }).or(found);
            if span.is_floor || distance - clear > takeoff.level - span.top + climb {
                break;
            }
        }
        // A crack that is too narrow for the body still has a depth.
        let in_crack = || {
            let span = under(takeoff.lip).filter(|span| span.is_floor && is_below(span))?;
            Some(Ground { distance: takeoff.lip, height: span.top })
        };
        found.or_else(in_crack)
    }

    /// Each place within a jump where a floor begins that faces the takeoff, nearest first.
    pub(super) fn far_sides(&self, takeoff: &Takeoff) -> impl Iterator<Item = Ground> {
        let Jumper { jumps, climb, cell_size, cell_height, .. } = *self.jumper;
        let range = jumps.down.max(jumps.up).max(climb) + climb + cell_height;
        let spans = |distance| self.terrain.spans(self.terrain.cell(takeoff.at(distance)));
        self.steps(takeoff.lip, jumps.across).skip(1).flat_map(move |distance| {
            let begins = move |span: &Span| {
                let leads_here = |it: Span| it.is_floor && (it.top - span.top).abs() <= climb;
                span.is_floor
                    && (span.top - takeoff.level).abs() <= range
                    && !spans(distance - cell_size / 2.0).any(leads_here)
            };
            spans(distance).filter(begins).map(move |span| Ground { distance, height: span.top })
        })
    }
}
