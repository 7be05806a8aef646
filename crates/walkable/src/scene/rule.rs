//! Flags set by place, so that they outlast the polygons that they were set on.

use glam::Vec3;

use super::plan::Plan;
use crate::detour::{AgentSize, Effect, Footprint, Stamp};
use crate::places::{Bounds, union};
use crate::{Result, area};

/// Gives `flags` to the ground of `area` in a box. Plain ground is cut along the box. Any other area
/// has been marked in the shape that is meant, so its polygons change whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlagRule {
    pub(crate) bounds: Bounds,
    pub(crate) area: u8,
    pub(crate) flags: u16,
}

impl FlagRule {
    pub(crate) fn cuts(&self) -> bool {
        self.area == 0
    }

    /// Whether it meets all that `other` does.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.area == other.area && union(self.bounds, other.bounds) == self.bounds
    }

    /// The box in which it looks for an agent's ground. Shut ground and a doorway reach a radius beyond their shapes.
    pub(crate) fn reach(&self, plan: &Plan, size: AgentSize) -> Bounds {
        let is_wider =
            if self.cuts() { self.flags == 0 } else { self.area == area::DOOR && plan.is_exact() };
        let sideways = if is_wider { 1.1 * size.radius() } else { 0.0 };
        let more = Vec3::new(sideways, plan.lift() / 25.0, sideways);
        [(Vec3::from(self.bounds[0]) - more).into(), (Vec3::from(self.bounds[1]) + more).into()]
    }

    /// For one that [cuts](Self::cuts).
    pub(crate) fn stamp(&self, plan: &Plan, size: AgentSize) -> Result<Stamp> {
        let [[west, _, south], [east, _, north]] = self.bounds;
        let footprint =
            Footprint::outline([[west, south], [east, south], [east, north], [west, north]])?;
        let heights = self.reach(plan, size).map(|corner| corner[1]);
        let stamp =
            Stamp::new(footprint, heights, Effect::SetFlags { area: self.area, flags: self.flags });
        Ok(stamp.with_margin(if self.flags == 0 { size.radius() } else { 0.0 }))
    }
}

/// Whether two boxes meet, in height too.
pub(crate) fn meet(a: Bounds, b: Bounds) -> bool {
    Vec3::from(a[0]).cmple(b[1].into()).all() && Vec3::from(a[1]).cmpge(b[0].into()).all()
}
