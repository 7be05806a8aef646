//! The short search from the goal that finds its [approach](crate::path::best::approach).

use glam::Vec3Swizzles;

use super::{Entry, Label, LabelSearch};
use crate::path::best::approach::{Approach, Corner};
use crate::path::best::unweighted::Unweighted;
use crate::{Location, NavMesh, Polygon, Result};

/// A probe expands no more labels than this.
const MOST_LABELS: usize = 128;
/// A guess that is better by less than this share is not worth its time.
const LEAST_DETOUR: f32 = 0.04;
/// How much getting further counts, so that a probe on open ground soon ends.
const HASTE: f32 = 0.1;

impl LabelSearch {
    /// Of the labels with one apex, the one that has got furthest goes first.
    #[inline]
    pub(super) fn probe_priority(&self, label: &Label) -> f32 {
        let from_apex = self.estimate.distance_to_goal(label.funnel.apex);
        label.length + from_apex - HASTE * label.funnel.shorter_side()
    }

    /// Searches from `goal` towards `start`, and tells `approach` what it has found. It ends when
    /// a way gets `reach` from the goal, or up to twice that where it has met a detour.
    pub(super) fn probe(
        &mut self,
        mesh: &NavMesh,
        filter: &Unweighted<'_>,
        [start, goal]: [Location; 2],
        reach: f32,
        approach: &mut Approach,
    ) -> Result<()> {
        self.begin(mesh, filter, goal, [(start, 0)].into_iter(), f32::INFINITY);
        self.is_probe = true;
        self.samples.make_room(mesh.slots.node_count());
        let to_goal = self.origin - start.point.xz();
        let corner = |it: &Label| Corner { point: it.funnel.apex + to_goal, length: it.length };
        let straight = to_goal.length();
        let mut detour = 0.0_f32;
        let mut expanded = 0;
        while let Some([priority, number]) = self.open.pop() {
            let label = self.labels[number as usize].clone();
            if !self.is_of_use(&label, number) {
                continue;
            }
            detour = detour.max(corner(&label).total() - straight);
            let is_out = label.funnel.nearer_end().length() > reach + detour.min(reach);
            if is_out || expanded == MOST_LABELS || matches!(label.entry, Entry::Goal(_)) {
                self.open.push(priority, number);
                break;
            }
            let polygon = mesh.polygon(label.polygon)?;
            approach.add_within(polygon.id, corner(&label));
            if polygon.record.has_links && is_landing(polygon) {
                approach.add_to_perimeter(corner(&label));
            }
            self.expand(filter, polygon, &label, number)?;
            expanded += 1;
        }
        if detour <= LEAST_DETOUR * straight {
            approach.clear();
            return Ok(());
        }
        for number in self.open.numbers() {
            let label = &self.labels[number as usize];
            if self.is_of_use(label, number) {
                approach.add_to_perimeter(corner(label));
            }
        }
        approach.finish();
        Ok(())
    }
}

/// Whether a link leads onto a polygon, which it may do from anywhere.
fn is_landing(polygon: Polygon<'_>) -> bool {
    polygon.attached_links().any(|(link, _, is_start)| !is_start || link.is_two_way_link())
}
