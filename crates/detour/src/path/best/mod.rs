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
mod estimate;
mod funnel;
mod ground;
mod open;
mod reach;
mod samples;
mod survey;
mod visits;
mod wave;

use std::fmt;

use bends::Bends;
use glam::Vec3;
use reach::Reach;
use wave::{Entry, Outcome, Wave};

use super::reachable::Direction;
use super::{Path, PathOptions, PathStatus, SearchState};
use crate::{Error, Filter, Location, NavMesh, Result, Search};

/// After this many labels, and each time that they have doubled, the goal's side is looked at.
const FIRST_LOOK_BACK: usize = 1024;
/// That look covers this many times fewer polygons.
const LOOK_BACK_SHARE: usize = 8;

impl Search {
    /// Finds the cheapest route from `from` to `to`, to within 3% and mostly far less, and writes
    /// it into `path`.
    ///
    /// A polygon costs its [`Filter::unit_cost`] for each unit of distance along its ground, uphill
    /// and down, and so does a link. That may be below 1, or 0. If the goal cannot be reached, the path is partial, and ends at the
    /// reachable point that is nearest to it.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link, or a cost is negative or not finite. The
    /// path is then empty.
    pub fn best_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.best_path_to_any(mesh, from, [to], filter, options, path)
    }

    /// Like [`Self::best_path`], to whichever of the goals is cheapest to reach. [`Path::goal`]
    /// tells which. If none can be reached, the path is that to the one which is nearest in a line.
    ///
    /// # Errors
    /// Also if there is no goal.
    pub fn best_path_to_any(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        goals: impl IntoIterator<Item = Location>,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        self.best.start(from, goals, options);
        self.best.advance(mesh, filter, usize::MAX)?;
        self.best.finish(mesh, filter, path)
    }
}

/// A search for the [best path](Search::best_path) that is spread over several ticks.
///
/// It borrows nothing. If ground that it has reached changes in between, it starts again.
#[derive(Clone, Default)]
pub struct BestSearch {
    from: Option<Location>,
    goals: Vec<Location>,
    options: PathOptions,
    /// Unless it has not begun.
    progress: Option<Progress>,
    wave: Wave,
    reach: Reach,
    bends: Bends,
}

#[derive(Clone, Copy)]
struct Progress {
    from: Location,
    /// Where it makes for instead, once no goal can be reached.
    substitute: Option<Location>,
    /// Of the navmesh when it was last seen.
    revision: u64,
    clock: u64,
    expanded: usize,
    next_look_back: usize,
    /// How it has ended, and with which label.
    end: Option<(PathStatus, u32)>,
}

impl BestSearch {
    /// Empty memory, with nothing to search for.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets any earlier search, and sets the start and the goals.
    pub fn start(
        &mut self,
        from: Location,
        goals: impl IntoIterator<Item = Location>,
        options: PathOptions,
    ) {
        self.from = Some(from);
        self.goals.clear();
        self.goals.extend(goals);
        self.options = options;
        self.progress = None;
    }

    /// Expands at most `budget` labels. Give it the same filter each time. With an index, the first
    /// call also expands up to 128 round the goal, which are not counted.
    ///
    /// # Errors
    /// As for [`Search::best_path_to_any`], and if nothing has been started.
    pub fn advance(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        mut budget: usize,
    ) -> Result<SearchState> {
        let mut progress = self.resume(mesh, filter)?;
        while progress.end.is_none() && budget > 0 {
            let limit = self.options.budget().min(progress.next_look_back);
            let granted = budget.min(limit.saturating_sub(progress.expanded));
            let mut left = granted;
            let outcome = self.wave.run(mesh, filter, &mut left)?;
            budget -= granted - left;
            progress.expanded += granted - left;
            self.react(mesh, filter, outcome, &mut progress)?;
        }
        self.progress = Some(progress);
        Ok(if progress.end.is_some() { SearchState::Done } else { SearchState::Searching })
    }

    /// How many labels it has expanded since it last began.
    pub fn expanded(&self) -> usize {
        self.progress.map_or(0, |progress| progress.expanded)
    }

    /// Writes the path. If the search has not ended, that is the best way towards the goal so far.
    ///
    /// # Errors
    /// As for [`Self::advance`]. The path is then empty.
    pub fn finish(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        self.write(mesh, filter, path).inspect_err(|_| path.clear())
    }

    /// The progress so far, or a new beginning if there is none that still holds.
    fn resume(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<Progress> {
        if let Some(progress) = self.progress.take() {
            let is_as_it_was =
                |id| mesh.find(id).is_some_and(|it| it.patch.changed <= progress.clock);
            let holds = || {
                let goals = self.wave.goals().map(|goal| goal.polygon);
                progress.substitute.is_none()
                    && self.wave.visits.hold(mesh.overlay.as_ref(), progress.clock)
                    && goals.chain(self.wave.polygons()).all(is_as_it_was)
            };
            if progress.revision == mesh.revision() || mesh.clock > progress.clock && holds() {
                return Ok(Progress { revision: mesh.revision(), clock: mesh.clock, ..progress });
            }
        }
        let nothing =
            || Error::argument("there is no start or no goal; give a start and at least one goal");
        let (first, point) =
            mesh.resolve(self.from.filter(|_| !self.goals.is_empty()).ok_or_else(nothing)?)?;
        for goal in &mut self.goals {
            goal.point = mesh.resolve(*goal)?.1;
        }
        let from = Location { polygon: first.id, point };
        let is_possible = |(goal, _): &(Location, u32)| {
            let is_open = |last| filter.passes(last) && mesh.connects(first, last);
            goal.polygon == first.id || mesh.find(goal.polygon).is_some_and(is_open)
        };
        let possible = self.goals.iter().copied().zip(0..).filter(is_possible);
        self.wave.begin(mesh, filter, from, possible, self.options.max_length());
        self.wave.use_index(mesh, filter, from)?;
        self.reach.clear();
        let mut progress = Progress {
            from,
            substitute: None,
            revision: mesh.revision(),
            clock: mesh.clock,
            expanded: 0,
            next_look_back: FIRST_LOOK_BACK,
            end: None,
        };
        if self.wave.goals().next().is_none() {
            self.give_up_on_goals(mesh, filter, &mut progress)?;
        }
        Ok(progress)
    }

    fn react(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        outcome: Outcome,
        progress: &mut Progress,
    ) -> Result<()> {
        match outcome {
            Outcome::Arrived(label) if progress.substitute.is_some() => {
                progress.end = Some((PathStatus::Partial, label))
            }
            Outcome::Arrived(label) => progress.end = Some((PathStatus::Complete, label)),
            Outcome::Exhausted if self.wave.has_met_limit => {
                progress.end = Some((PathStatus::TooFar, 0))
            }
            Outcome::Exhausted => {
                self.reach.flood(
                    mesh,
                    filter,
                    [progress.from].into_iter(),
                    Direction::Forward,
                    usize::MAX,
                );
                let nearest = self.reach.nearest_flooded(
                    mesh,
                    progress.from,
                    self.nearest_goal(progress.from),
                );
                // On a tangled mesh from a damaged file, the flood may get where no label does.
                progress.end =
                    (progress.substitute == Some(nearest)).then_some((PathStatus::Partial, 0));
                self.head_for(nearest, mesh, filter, progress)?;
            }
            Outcome::Paused if progress.expanded >= self.options.budget() => {
                progress.end = Some((PathStatus::OutOfBudget, self.wave.nearest_label()));
            }
            // A goal behind a shut door would take a search of all the rest to give up on.
            Outcome::Paused if progress.expanded >= progress.next_look_back => {
                progress.next_look_back = progress.expanded.saturating_mul(2);
                let most = progress.expanded / LOOK_BACK_SHARE;
                if self.reach.flood(mesh, filter, self.wave.goals(), Direction::Backward, most)
                    && self.reach.cut_off_unless(progress.from.polygon)
                {
                    self.give_up_on_goals(mesh, filter, progress)?;
                }
            }
            Outcome::Paused => {}
        }
        Ok(())
    }

    fn give_up_on_goals(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        progress: &mut Progress,
    ) -> Result<()> {
        let first = mesh.polygon(progress.from.polygon)?;
        let substitute = match self.options.give_up_early() {
            true => progress.from,
            false => self.reach.nearest_possible(first, filter, self.nearest_goal(progress.from)),
        };
        self.head_for(substitute, mesh, filter, progress)
    }

    fn head_for(
        &mut self,
        place: Location,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        progress: &mut Progress,
    ) -> Result<()> {
        progress.substitute = Some(place);
        self.wave.begin(
            mesh,
            filter,
            progress.from,
            [(place, 0)].into_iter(),
            self.options.max_length(),
        );
        self.wave.use_index(mesh, filter, progress.from)
    }

    fn nearest_goal(&self, from: Location) -> Vec3 {
        let distance = |goal: &Vec3| goal.distance_squared(from.point);
        let goals = self.goals.iter().map(|goal| goal.point);
        goals.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from.point)
    }

    fn write(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus> {
        let progress = self.resume(mesh, filter)?;
        self.progress = Some(progress);
        let start = progress.from.point;
        let (status, last) =
            progress.end.unwrap_or_else(|| (PathStatus::OutOfBudget, self.wave.nearest_label()));
        let label = &self.wave.labels[last as usize];
        let end = match (label.entry, status) {
            (Entry::Goal(goal), PathStatus::Complete) => {
                path.goal = Some(goal as usize);
                self.goals[goal as usize].point
            }
            (Entry::Goal(_), PathStatus::Partial) => {
                progress.substitute.map_or(start, |it| it.point)
            }
            (_, PathStatus::OutOfBudget) => {
                mesh.polygon(label.polygon)?.closest_point(self.nearest_goal(progress.from)).point
            }
            _ => start,
        };
        self.bends.trace(&self.wave, last, end, mesh, filter, path)?;
        self.bends.settle(start, mesh, filter, path)?;
        path.status = status;
        if self.options.max_length() < f32::INFINITY && !self.options.length_from_above() {
            // The search measures from above, and the limit is on the real length.
            path.pull_through_gates(mesh, start, PathOptions::new())?;
            if path.length() > self.options.max_length() {
                path.clear();
                path.status = PathStatus::TooFar;
                self.bends.trace(&self.wave, 0, start, mesh, filter, path)?;
            }
        }
        path.pull_through_gates(mesh, start, self.options)
    }
}

impl fmt::Debug for BestSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BestSearch")
            .field("from", &self.from)
            .field("goals", &self.goals)
            .finish_non_exhaustive()
    }
}
