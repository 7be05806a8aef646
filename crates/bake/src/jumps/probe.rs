//! Looks outwards from the navmesh's edge, through the voxels.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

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
pub struct Footing {
    /// How far out from the navmesh's edge it is.
    pub distance: f32,
    /// Its height.
    pub height: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub(super) terrain: &'a Terrain<'a>,
    pub(super) jumper: &'a Jumper,
}

impl<'a> Probe<'a> {
    /// The columns on the way out from a takeoff, each with a distance, to half a cell, at which
    /// it begins.
    fn columns(
        &self,
        takeoff: &Takeoff,
        start: f32,
        length: f32,
    ) -> impl Iterator<Item = (f32, IVec2)> + use<'a> {
        let Takeoff { point, outward, .. } = *takeoff;
        let terrain = self.terrain;
        let step = self.jumper.cell_size / 2.0;
        let mut last = IVec2::MAX;
        (0..(length / step + 1.01) as u32).filter_map(move |count| {
            let distance = start + count as f32 * step;
            let cell = terrain.cell(point.xz() + outward * distance);
            (std::mem::replace(&mut last, cell) != cell).then_some((distance, cell))
        })
    }

    /// Walks outwards from a point of the edge. `None` if that meets a wall, or nothing at all.
    pub(super) fn takeoff(&self, point: Vec3, outward: Vec2, is_corner: bool) -> Option<Takeoff> {
        let Jumper { climb, height, cell_height, margin, .. } = *self.jumper;
        // The navmesh floats above the voxels.
        let underfoot = self.terrain.surface(self.terrain.cell(point.xz()), point.y + climb);
        let level = underfoot.map(|span| span.top).filter(|top| point.y - top < height / 2.0);
        let mut takeoff =
            Takeoff { point, outward, lip: 0.0, level: level.unwrap_or(point.y), is_corner };
        let farthest_floor = if is_corner { 1.5 * margin } else { margin };
        let mut is_on_floor = true;
        for (distance, cell) in self.columns(&takeoff, 0.0, self.jumper.probe_length()) {
            let knee = takeoff.level + climb;
            let head = takeoff.level + height - cell_height;
            if self.terrain.spans(cell).any(|it| it.top > knee && it.bottom < head) {
                return None;
            }
            if is_on_floor {
                takeoff.lip = distance;
            }
            // The level stays that of the last floor, so a steep slope adds up to a fall.
            match self.terrain.surface(cell, knee).filter(|it| it.top >= takeoff.level - climb) {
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
    pub(super) fn fall(&self, takeoff: &Takeoff) -> Option<Footing> {
        let Jumper { radius, climb, cell_size, .. } = *self.jumper;
        let under = |cell| self.terrain.surface(cell, takeoff.level + climb);
        let is_below = |span: &Span| span.top < takeoff.level - climb;
        let clear = takeoff.lip + radius + cell_size;
        let mut found = None;
        for (distance, cell) in self.columns(takeoff, clear, self.jumper.slope_length()) {
            let Some(span) = under(cell) else { break };
            found = is_below(&span).then_some(Footing { distance, height: span.top }).or(found);
            if span.is_floor || distance - clear > takeoff.level - span.top + climb {
                break;
            }
        }
        // A crack that is too narrow for the body still has a depth.
        let in_crack = || {
            let span = under(self.terrain.cell(takeoff.at(takeoff.lip)))
                .filter(|span| span.is_floor && is_below(span))?;
            Some(Footing { distance: takeoff.lip, height: span.top })
        };
        found.or_else(in_crack)
    }

    /// Each place within a jump where a floor begins that faces the takeoff, nearest first.
    pub(super) fn far_sides(&self, takeoff: &Takeoff) -> Vec<Footing> {
        let Jumper { jumps, climb, cell_height, .. } = *self.jumper;
        let range = jumps.down.max(jumps.up).max(climb) + climb + cell_height;
        let is_in_range = |span: &Span| span.is_floor && (span.top - takeoff.level).abs() <= range;
        let mut sides = Vec::new();
        let mut before = None;
        for (distance, cell) in self.columns(takeoff, takeoff.lip, jumps.across) {
            let spans = self.terrain.spans(cell);
            let Some(before) = before.replace(spans.clone()) else { continue };
            for span in spans.filter(is_in_range) {
                if !before.clone().any(|it| it.is_floor && (it.top - span.top).abs() <= climb) {
                    sides.push(Footing { distance, height: span.top });
                }
            }
        }
        sides
    }
}
