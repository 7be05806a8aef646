//! The search itself: A* over labels, each a way into a polygon through a whole portal.

mod label;
mod probe;
mod skip;

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};
use label::Expansion;
pub(super) use label::{Entry, Label};
pub(super) use skip::unpack;

use super::climb::Climb;
use super::estimate::Estimate;
use super::funnel::Funnel;
use super::open::Open;
use super::samples::Samples;
use super::visits::{DEAREST, Visits};
use crate::mesh::patch::Corner;
use crate::path::trip::{Goals, Outcome, Tolls};
use crate::{Error, Filter, Location, NavMesh, PolyRef, Polygon, Result};

/// The estimate is raised by this much, which bounds what that can lose. On open ground it spares
/// the search the many routes that are all but equal.
const GREED: f32 = 1.01;
/// Routes through transitions zigzag, so with the index the estimate can be raised further.
const GREED_WITH_INDEX: f32 = 1.025;
/// A label must be cheaper at a sample by this share of the portal's length to be kept.
const LEAST_GAIN: f32 = 0.005;
/// How many samples fit into their distance from the nearer end of the trip: on a portal within
/// one cost, and on one where the cost changes.
const SAMPLE_DENSITY: [f32; 2] = [3.0, 24.0];

const NONE: u32 = u32::MAX;
/// In the open list, this bit tells the number of a cell's visit from that of a label.
const SKIP: u32 = 1 << 31;

#[derive(Clone, Default)]
pub(super) struct LabelSearch {
    /// Points count from here, to keep their digits in a large world.
    pub(super) origin: Vec2,
    pub(super) labels: Vec<Label>,
    open: Open,
    samples: Samples,
    estimate: Estimate,
    pub(super) goals: Goals,
    pub(super) tolls: Tolls,
    max_length: f32,
    /// The samples' distances are at least this.
    scale: f32,
    /// Whether a way has been given up for being too long.
    pub(super) has_met_limit: bool,
    greed: f32,
    /// About the least that the whole route can still cost: the highest priority so far.
    least_total: f32,
    pub(super) uses_index: bool,
    goals_are_anywhere: bool,
    /// Whether this is the short search from the goal, which measures only as far as each apex.
    is_probe: bool,
    pub(super) visits: Visits,
    /// Memory for a probe.
    helper: Option<Box<Self>>,
}

#[inline]
fn unit_cost(filter: &(impl Filter + ?Sized), polygon: Polygon<'_>) -> Result<f32> {
    let cost = polygon.unit_cost(filter);
    if (0.0..=f32::MAX).contains(&cost) { Ok(cost) } else { Err(bad_cost(polygon, cost)) }
}

#[cold]
fn bad_cost(polygon: Polygon<'_>, cost: f32) -> Error {
    Error::argument(format_args!(
        "the filter gives area {} a cost of {cost}; costs must be finite and not negative",
        polygon.area()
    ))
}

impl LabelSearch {
    pub(super) fn begin(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        from: Location,
        goals: impl Iterator<Item = (Location, u32)>,
        max_length: f32,
    ) {
        self.origin = from.point.xz();
        self.goals.set(goals);
        self.estimate.aim(mesh, filter, self.origin, self.goals.all().iter().map(|goal| goal.0));
        let funnel = Funnel::at(Vec2::ZERO);
        let distance = self
            .goals
            .all()
            .iter()
            .map(|goal| goal.0.point.xz().distance(self.origin))
            .fold(f32::MAX, f32::min);
        let by_cost = self.estimate.through(&funnel, from.polygon).1 / self.estimate.unit_cost;
        self.scale = distance.min(by_cost.max(distance / 8.0)) / 2.0;
        self.max_length = max_length;
        self.has_met_limit = false;
        self.labels.clear();
        self.open.clear();
        self.samples.clear();
        self.visits.clear();
        self.greed = GREED;
        self.least_total = 0.0;
        self.uses_index = false;
        self.goals_are_anywhere = false;
        self.is_probe = false;
        let entry = Entry::Start;
        self.push(
            Label {
                funnel,
                cost: 0.0,
                length: 0.0,
                climb: Climb::default(),
                polygon: from.polygon,
                parent: NONE,
                entry,
                samples: 0..0,
            },
            0.0,
        );
    }

    /// For a search that has just begun, and wants every goal: its
    /// samples are as far apart as they are this far from a trip's ends.
    pub(super) fn spread_evenly(&mut self, scale: f32) {
        self.greed = 1.0;
        self.scale = scale;
    }

    /// The same, for goals at any distance: samples are the further apart the further they are from the start.
    pub(super) fn spread_outwards(&mut self) {
        self.greed = 1.0;
        self.scale = 0.0;
        self.tolls.0.clear();
        self.goals_are_anywhere = true;
    }

    /// A label, its parent, and so on to the start.
    pub(super) fn ancestors(&self, label: u32) -> impl Iterator<Item = &Label> {
        let parent = |label: &&Label| self.labels.get(label.parent as usize);
        std::iter::successors(self.labels.get(label as usize), parent)
    }

    /// Every polygon that has been reached, some more than once.
    pub(super) fn polygons(&self) -> impl Iterator<Item = PolyRef> {
        self.labels.iter().map(|label| label.polygon).chain(self.estimate.approach.polygons())
    }

    /// A change anywhere may bring cheaper ground, or a cheap link.
    pub(super) fn has_same_estimate(
        &self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        let mut now = Estimate::default();
        now.aim(mesh, filter, self.origin, self.goals.all().iter().map(|goal| goal.0));
        now.has_costs_of(&self.estimate)
    }

    /// The label whose portal is nearest to a goal.
    pub(super) fn nearest_label(&self) -> u32 {
        let left = |label: &Label| {
            self.estimate.through(&label.funnel, label.polygon).0 - label.funnel.shorter_side()
        };
        let labels = self.labels.iter().map(left).zip(0..);
        labels.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, number)| number)
    }

    /// Expands labels until `budget` is used up.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Result<Outcome> {
        self.samples.make_room(mesh.slots.node_count());
        while *budget > 0 {
            let Some([priority, number]) = self.open.pop() else { return Ok(Outcome::Exhausted) };
            self.least_total = self.least_total.max(f32::from_bits(priority));
            if number & SKIP != 0 {
                let visit = (number & !SKIP) as usize;
                *budget -= usize::from(self.leave_cell(mesh, filter, visit, priority)?);
                continue;
            }
            let label = &self.labels[number as usize];
            if let Entry::Goal(_) = label.entry {
                return Ok(Outcome::Arrived(number));
            }
            if self.is_of_use(label, number) {
                let label = label.clone();
                *budget -= 1;
                self.expand(filter, mesh.polygon(label.polygon)?, &label, number)?;
            }
        }
        Ok(Outcome::Paused)
    }

    #[inline]
    fn is_of_use(&self, label: &Label, number: u32) -> bool {
        let samples = &self.samples.all[label.samples.start as usize..label.samples.end as usize];
        samples.is_empty() || samples.iter().any(|sample| sample.owner == number)
    }

    #[inline]
    fn expand(
        &mut self,
        filter: &(impl Filter + ?Sized),
        polygon: Polygon<'_>,
        label: &Label,
        number: u32,
    ) -> Result<()> {
        let own_cost = unit_cost(filter, polygon)?;
        let ground = Some(polygon).filter(|_| !self.is_probe);
        let here = Expansion { label, number, unit_cost: own_cost, ground };
        if matches!(label.entry, Entry::Link(..))
            && self.try_skipping(polygon.mesh, filter, &here, polygon.id)
        {
            return Ok(());
        }
        for at in 0..self.goals.in_polygon(polygon.id).len() {
            let (goal, which) = self.goals.in_polygon(polygon.id)[at];
            let arrival =
                here.at_point(goal.point.xz() - self.origin, polygon.id, Entry::Goal(which));
            self.offer(arrival, own_cost);
        }

        // Going back the same way can only pay where the cost changes.
        let behind = match label.entry {
            Entry::Portal(_) => self.labels[label.parent as usize].polygon,
            _ => polygon.id,
        };
        let corners = polygon.corners();
        for edge in polygon.open_edges(behind) {
            let corner = &corners[edge];
            let Some(next) = polygon.enter(corner.across, filter).filter(|it| it.id != behind)
            else {
                continue;
            };
            if self.try_skipping(polygon.mesh, filter, &here, next.id) {
                continue;
            }
            let after = polygon.corner(edge + 1);
            let next_cost = unit_cost(filter, next)?;
            // The way on from a dead end is back, so one is only entered for what is in it.
            let is_dead_end = next.record.is_dead_end & (next_cost >= own_cost);
            if !is_dead_end || !self.goals.in_polygon(next.id).is_empty() {
                self.cross(&here, edge as u32, [corner, after], [polygon, next], next_cost);
            }
        }
        if polygon.record.has_links { self.take_links(filter, &here, polygon) } else { Ok(()) }
    }

    #[inline]
    fn cross(
        &mut self,
        here: &Expansion<'_>,
        edge: u32,
        corners: [&Corner; 2],
        [polygon, next]: [Polygon<'_>; 2],
        next_cost: f32,
    ) {
        let ends = corners.map(|corner| corner.point.xz() - self.origin);
        let toll = self.tolls.at([polygon.id, next.id]);
        if toll == Some(f32::INFINITY) {
            return;
        }
        let is_bend = next_cost != here.unit_cost || toll.is_some();
        let number = self.labels.len() as u32;
        let (portal, first_label) =
            self.samples.portal([polygon.number(), next.number()], ends, number);
        if is_bend {
            for sample in self.samples_of(portal, is_bend).0 {
                let point = self.samples.all[sample as usize].point;
                let mut label = here.at_point(point, next.id, Entry::Bend(edge));
                label.cost = (label.cost + toll.unwrap_or(0.0)).min(DEAREST);
                self.offer_at(sample, label, next_cost);
            }
            return;
        }

        let climb = here.climb_to(ends);
        let mut samples = 0..0;
        if first_label != number {
            let is_new;
            (samples, is_new) = self.samples_of(portal, is_bend);
            let own = &mut self.samples.all[samples.start as usize..samples.end as usize];
            if is_new {
                let first = &mut self.labels[first_label as usize];
                first.claim(
                    own,
                    (first.funnel.portal(), first.climb),
                    first_label,
                    here.unit_cost,
                    0.0,
                );
                first.samples = samples.clone();
            }
            let width = (ends[0] - ends[1]).abs().max_element();
            let least_gain = LEAST_GAIN * here.unit_cost * width + here.label.cost * 1e-6;
            if !here.label.claim(
                own,
                (ends, climb),
                number,
                here.unit_cost,
                least_gain.min(DEAREST),
            ) {
                return;
            }
        }
        let (funnel, moved) = here.label.funnel.through(ends);
        let label = Label {
            funnel,
            cost: (here.label.cost + here.unit_cost * moved).min(DEAREST),
            length: here.label.length + moved,
            climb,
            polygon: next.id,
            parent: here.number,
            entry: Entry::Portal(edge),
            samples,
        };
        self.offer(label, next_cost);
    }

    #[inline]
    fn samples_of(&mut self, portal: usize, is_bend: bool) -> (Range<u32>, bool) {
        self.samples.of(portal, |point| {
            let to_goal = if self.goals_are_anywhere {
                point.length() / 4.0
            } else {
                self.estimate.distance_to_goal(point)
            };
            let distance = point.length().min(to_goal);
            (distance + self.scale) / SAMPLE_DENSITY[usize::from(is_bend)]
        })
    }

    #[cold]
    fn take_links(
        &mut self,
        filter: &(impl Filter + ?Sized),
        here: &Expansion<'_>,
        polygon: Polygon<'_>,
    ) -> Result<()> {
        for (link, [near, far], is_start) in polygon.attached_links() {
            let Some(landing) = link.find(far.polygon) else { continue };
            if !((is_start || link.is_two_way_link())
                && filter.passes(link)
                && filter.passes(landing))
            {
                continue;
            }
            let entry = Entry::Link(link.id, is_start);
            let mut label = here.at_point(near.point.xz() - self.origin, far.polygon, entry);
            label.funnel = Funnel::at(far.point.xz() - self.origin);
            label.cost += unit_cost(filter, link)? * near.point.distance(far.point);
            label.length += near.point.xz().distance(far.point.xz());
            let key = [Vec2::splat(f32::from(is_start)); 2];
            let (portal, _) = self.samples.portal([link.number(); 2], key, NONE);
            let sample = self.samples.of(portal, |_| 1.0).0.start;
            self.offer_at(sample, label, unit_cost(filter, landing)?);
        }
        Ok(())
    }

    /// Offers a label at one point, if it is the cheapest there.
    #[inline]
    fn offer_at(&mut self, number: u32, label: Label, unit_cost: f32) {
        let sample = &mut self.samples.all[number as usize];
        if label.cost * (1.0 + 1e-5) < sample.cost {
            sample.cost = label.cost;
            sample.owner = self.labels.len() as u32;
            self.offer(Label { samples: number..number + 1, ..label }, unit_cost);
        }
    }

    #[inline]
    fn offer(&mut self, label: Label, unit_cost: f32) {
        if self.is_probe {
            let priority = self.probe_priority(&label);
            return self.push(label, priority);
        }
        let (length, rest) = match label.entry {
            Entry::Goal(_) => (0.0, 0.0),
            _ => self.estimate.through(&label.funnel, label.polygon),
        };
        if label.length + length > self.max_length {
            self.has_met_limit = true;
            // It stays in the list, since samples may already have it as their owner.
            return self.labels.push(label);
        }
        let dearer_by = unit_cost - self.estimate.unit_cost;
        let surcharge =
            if dearer_by > 0.0 { dearer_by * label.funnel.length_to_portal() } else { 0.0 };
        // Only what lies beyond the portal is a guess.
        let ahead = (rest - self.estimate.unit_cost * label.funnel.shorter_side()).max(0.0);
        let climbed = (unit_cost * label.climb.least()).min(DEAREST);
        let priority = label.cost + climbed + surcharge + rest + (self.greed - 1.0) * ahead;
        self.push(label, priority);
    }

    #[inline]
    fn push(&mut self, label: Label, priority: f32) {
        self.open.push(priority.max(0.0).to_bits(), self.labels.len() as u32);
        self.labels.push(label);
    }
}
