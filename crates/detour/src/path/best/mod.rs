//! The cheapest route under any costs, to within about a percent.
//!
//! Detour measures between the middles of edges, so it cannot tell which corridor is the shorter.
//! An exact search follows every line of sight, of which there are too many, and none survives a
//! change of cost. This one is between them:
//!
//! - A *label* is a way into a polygon through a whole portal. Its [`funnel`] gives the true cost
//!   to any point beyond, so corridors are compared as they will be walked.
//! - Each portal remembers the least cost at a few [`samples`], and only labels that are cheapest
//!   at one of them go on. That bounds the labels of a polygon.
//! - Funnels are flat, so a label also carries what the ground's ups and downs add: its [`climb`].
//! - Where the cost changes, a route may bend anywhere, so a label starts afresh from each sample.
//!   At the end those [`bends`] slide to where they are cheapest.
//!
//! With an index, the search crosses whole cells of the [`overlay`](crate::overlay) in one step,
//! and first looks at the goal's [`approach`].

mod approach;
mod bends;
mod climb;
mod costs;
mod estimate;
mod funnel;
mod labels;
mod open;
mod samples;
mod survey;
mod unweighted;
mod visits;

use bends::Bends;
use glam::Vec3;
use labels::{Entry, LabelSearch};
pub(crate) use survey::Surveyor;

use super::Path;
use super::trip::{Outcome, Trip};
use crate::{Filter, Location, NavMesh, PolyRef, Result};

#[derive(Clone, Default)]
pub(super) struct Best {
    search: LabelSearch,
    bends: Bends,
}

impl Best {
    pub(super) fn begin(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        from: Location,
        trip: &Trip,
    ) -> Result<()> {
        let goals = trip.goals.all().iter().copied();
        self.search.begin(mesh, filter, from, goals, trip.options.max_length());
        self.search.tolls.0.clone_from(&trip.tolls.0);
        self.search.use_index(mesh, filter, from)
    }

    /// Expands labels until `budget` is used up.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Result<Outcome> {
        self.search.run(mesh, filter, budget)
    }

    pub(super) fn has_met_limit(&self) -> bool {
        self.search.has_met_limit
    }

    /// Whether nothing that it has looked at, and no goal, has changed since this time. A new
    /// search would then have taken the same steps.
    pub(super) fn holds(
        &self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        since: u64,
    ) -> bool {
        let is_unchanged = |id: PolyRef| {
            mesh.is_unchanged(id, since)
                && mesh.overlay.as_ref().is_none_or(|it| it.is_unchanged(id, since))
        };
        let is_all_unchanged = |id: PolyRef| {
            mesh.find(id).filter(|_| is_unchanged(id)).is_some_and(|own| {
                let beside = own.corners().iter().filter_map(|corner| own.follow(corner.across));
                let linked =
                    own.attached_links().flat_map(|(link, [_, far], _)| [link.id, far.polygon]);
                beside.map(|it| it.id).chain(linked).all(is_unchanged)
            })
        };
        self.search.uses_index == mesh.has_index()
            && self.search.visits.hold(mesh.overlay.as_ref(), since)
            && self.search.goals.all().iter().all(|goal| is_unchanged(goal.0.polygon))
            && self.search.polygons().all(is_all_unchanged)
            && self.search.has_same_estimate(mesh, filter)
    }

    /// The label that is nearest to a goal.
    pub(super) fn nearest(&self) -> u32 {
        self.search.nearest_label()
    }

    /// The cheapest label in a polygon, if it has been reached.
    pub(super) fn cheapest_in(&self, polygon: PolyRef) -> Option<u32> {
        let there =
            self.search.labels.iter().zip(0..).filter(|(label, _)| label.polygon == polygon);
        there.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost)).map(|(_, number)| number)
    }

    /// Writes the corridor to a label, with its gates. Returns where the path ends, and which goal
    /// that is, if any.
    pub(super) fn trace(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        start: Vec3,
        last: u32,
        aim: Vec3,
        path: &mut Path,
    ) -> Result<(Vec3, Option<u32>)> {
        let label = &self.search.labels[last as usize];
        let mut there = self.search.goals.in_polygon(label.polygon).iter();
        let (end, goal) =
            match there.find(|goal| matches!(label.entry, Entry::Goal(it) if it == goal.1)) {
                Some(&(goal, number)) => (goal.point, Some(number)),
                None => (mesh.polygon(label.polygon)?.closest_point(aim).point, None),
            };
        self.bends.trace(&self.search, last, end, mesh, filter, path)?;
        self.bends.settle(start, mesh, filter, path)?;
        Ok((end, goal))
    }
}
