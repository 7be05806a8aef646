//! Turns the search's last label into waypoints, and moves each bend to where it costs least.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::labels::{Entry, LabelSearch, unpack};
use crate::geometry::lerp;
use crate::path::gates::{Gate, Kind};
use crate::{Error, Filter, NavMesh, Path, PathOptions, Result};

const MOST_ROUNDS: usize = 24;
/// A round that saves less than this share of the cost is the last.
const LEAST_SAVING: f32 = 2e-5;
/// Enough halvings of a portal to place a bend as well as `f32` can.
const HALVINGS: usize = 20;

/// Where the route crosses a portal between two costs.
#[derive(Clone, Copy)]
struct Bend {
    gate: usize,
    portal: [Vec3; 2],
    /// Before and after it.
    unit_costs: [f32; 2],
    /// The place that it had in the cheapest round so far.
    kept: Vec3,
}

#[derive(Clone, Default)]
pub(super) struct Bends(Vec<Bend>);

impl Bends {
    /// Fills `path` with the way to a label, and on to `end` in its polygon.
    pub(super) fn trace(
        &mut self,
        search: &LabelSearch,
        last: u32,
        end: Vec3,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<()> {
        self.0.clear();
        path.gates.clear();
        path.gates.push(Gate { ends: [end; 2], kind: Kind::End });
        let stop = |point| Gate { ends: [point; 2], kind: Kind::Stop };
        let mut label = &search.labels[last as usize];
        path.polygons.push(label.polygon);
        while let Some(parent) = search.labels.get(label.parent as usize) {
            let from = mesh.polygon(parent.polygon)?;
            let portal = |edge: u32| [0, 1].map(|step| from.corner(edge as usize + step).point);
            match label.entry {
                Entry::Portal(edge) => {
                    path.gates.push(Gate { ends: portal(edge), kind: Kind::Portal })
                }
                Entry::Bend(edge) => {
                    let portal @ [left, right] = portal(edge);
                    let along = (right - left).xz();
                    let offset = label.funnel.apex - (left.xz() - search.origin);
                    let share = offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
                    let kept = lerp(left, right, share.clamp(0.0, 1.0));
                    let unit_costs =
                        [from, mesh.polygon(label.polygon)?].map(|it| it.unit_cost(filter));
                    self.0.push(Bend { gate: path.gates.len(), portal, unit_costs, kept });
                    path.gates.push(stop(kept));
                }
                Entry::Link(link, is_forward) => {
                    let ends = mesh
                        .polygon(link)?
                        .link_ends()
                        .into_iter()
                        .flatten()
                        .map(|it| stop(it.point));
                    if is_forward {
                        path.gates.extend(ends.rev())
                    } else {
                        path.gates.extend(ends)
                    }
                    path.polygons.push(link);
                }
                Entry::Shortcut { cell, transitions } => {
                    unpack(mesh, cell, transitions, &mut path.polygons, &mut path.gates)
                        .ok_or_else(|| Error::stale(label.polygon))?
                }
                Entry::Start | Entry::Goal(_) => _ = path.polygons.pop(),
            }
            path.polygons.push(parent.polygon);
            label = parent;
        }
        path.polygons.reverse();
        path.gates.reverse();
        self.0.reverse();
        self.0.iter_mut().for_each(|bend| bend.gate = path.gates.len() - 1 - bend.gate);
        Ok(())
    }

    /// Slides each bend along its portal until it obeys Snell's law, with the line pulled taut in
    /// between, for as long as that saves anything.
    pub(super) fn settle(
        &mut self,
        start: Vec3,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut least = f32::INFINITY;
        for _ in 0..MOST_ROUNDS {
            path.pull_through_gates(mesh, start, PathOptions::new())?;
            let cost = path.cost(mesh, filter);
            if cost < least {
                self.0.iter_mut().for_each(|bend| bend.kept = path.gates[bend.gate].ends[0]);
            }
            if cost >= least * (1.0 - LEAST_SAVING) {
                break;
            }
            least = cost;
            self.slide(path);
        }
        self.0.iter().for_each(|bend| path.gates[bend.gate].ends = [bend.kept; 2]);
        Ok(())
    }

    fn slide(&self, path: &mut Path) {
        for bend in &self.0 {
            // A waypoint goes on in the polygon after its gate. That gate may have just moved.
            let before =
                path.waypoints.partition_point(|it| it.index <= bend.gate).saturating_sub(1);
            let after = path.waypoints.partition_point(|it| it.index <= bend.gate + 1);
            let [from, to] =
                [before, after.min(path.waypoints.len() - 1)].map(|at| path.waypoints[at]);
            let moved = from
                .index
                .checked_sub(1)
                .map(|gate| path.gates[gate])
                .filter(|it| it.kind == Kind::Stop);
            let from = moved.map_or(from.location.point, |gate| gate.ends[0]);
            path.gates[bend.gate].ends = [bend.refraction(from.xz(), to.location.point.xz()); 2];
        }
    }
}

impl Bend {
    /// The cheapest place to cross between two points. The cost along the portal is convex.
    fn refraction(&self, from: Vec2, to: Vec2) -> Vec3 {
        let [left, right] = self.portal;
        let along = (right - left).xz();
        let [from, to] = [from, to].map(|point| point - left.xz());
        let slope = |share: f32| {
            let pull = |end: Vec2| (along * share - end).normalize_or_zero().dot(along);
            self.unit_costs[0] * pull(from) + self.unit_costs[1] * pull(to)
        };
        let [low, high] = (0..HALVINGS).fold([0.0, 1.0], |[low, high]: [f32; 2], _| {
            let middle = (low + high) / 2.0;
            if slope(middle) > 0.0 { [low, middle] } else { [middle, high] }
        });
        if high == 1.0 { right } else { lerp(left, right, low) }
    }
}
