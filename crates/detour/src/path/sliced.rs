//! The one search for a path. It keeps the goals, the budget and the limit, notices changes, and
//! decides where a path ends that reaches no goal. A [`Method`] only chooses what it expands.

use std::fmt;

use glam::Vec3;

use super::astar::AStar;
use super::best::Best;
use super::gates::Portals;
use super::reach::Reach;
use super::reachable::Direction;
use super::shortest::Shortest;
use super::trip::{Outcome, Trip, nearest};
use super::{Method, Path, PathOptions, PathStatus, SearchState};
use crate::{Error, Filter, Location, NavMesh, PolyRef, Result};

/// After this many steps, and each time that they have doubled, the goals' side is looked at.
const FIRST_LOOK_BACK: usize = 1024;
/// Detour's method looks at its limit instead.
const FIRST_LOOK_AT_LIMIT: usize = 4;
/// A look at the goals' side covers this many times fewer polygons.
const LOOK_BACK_SHARE: usize = 8;

/// A search for a path by any [`Method`], a few steps at a time.
///
/// It borrows nothing, so it can be kept between ticks, and reused for one search after another.
/// The navmesh may change in between: the search carries on if nothing that it has reached was
/// touched, and otherwise starts again. Give it the same filter each time.
///
/// ```
/// # use walkable_detour::*;
/// # fn plan(mesh: &NavMesh, from: Location, to: Location, filter: &StandardFilter) -> Result<()> {
/// let mut search = SlicedSearch::by(Method::Best);
/// let mut path = Path::new();
/// search.start(mesh, from, to, PathOptions::new())?;
/// while search.advance(mesh, filter, 100)? == SearchState::Searching {
///     // The rest of the tick.
/// }
/// search.finish(mesh, filter, &mut path)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct SlicedSearch {
    method: Method,
    from: Option<Location>,
    /// As they were given.
    goals: Vec<Location>,
    trip: Trip,
    /// Unless it has yet to begin.
    progress: Option<Progress>,
    /// The navmesh when it was last seen.
    seen: Stamp,
    /// Steps taken before it last had to begin again.
    wasted: usize,
    pub(crate) detour: AStar,
    pub(super) best: Best,
    shortest: Shortest,
    reach: Reach,
}

#[derive(Clone, Copy)]
struct Progress {
    from: Location,
    /// Where it makes for instead, once no goal can be reached.
    substitute: Option<Location>,
    expanded: usize,
    next_look_back: usize,
    /// How it has ended, and with which node or label. The start's is 0.
    end: Option<(PathStatus, u32)>,
}

impl SlicedSearch {
    /// No search yet, by Detour's method.
    pub fn new() -> Self {
        Self::default()
    }

    /// No search yet, by this method.
    pub fn by(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Drops any earlier search, and starts one from `from` to `to`.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link.
    #[doc(alias = "initSlicedFindPath")]
    pub fn start(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        options: PathOptions,
    ) -> Result<()> {
        self.start_to_any(mesh, from, &[to], options)
    }

    /// The same, to whichever of the goals is cheapest by the method's own measure. [`Path::goal`] tells which. If
    /// none can be reached, the path is that to the one which is nearest in a line.
    ///
    /// # Errors
    /// Also if there is no goal.
    pub fn start_to_any(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        goals: &[Location],
        options: PathOptions,
    ) -> Result<()> {
        self.from = None;
        self.progress = None;
        self.wasted = 0;
        self.seen = Stamp::of(mesh);
        self.trip.options = options;
        self.trip.tolls.0.clear();
        let from = Location { point: mesh.resolve(from)?.1, ..from };
        self.goals.clear();
        for &goal in goals {
            self.goals.push(Location { point: mesh.resolve(goal)?.1, ..goal });
        }
        if goals.is_empty() {
            return Err(Error::argument("there is no goal; give at least one"));
        }
        self.from = Some(from);
        Ok(())
    }

    /// Makes the search that has been started pay for going from one polygon into the one beside it.
    /// An infinite toll refuses that portal. Tolls for the same portal add up.
    ///
    /// # Errors
    /// If the toll is negative or NaN, or the method is [`Method::Shortest`], which knows no costs.
    pub fn add_toll(&mut self, from: PolyRef, to: PolyRef, toll: f32) -> Result<()> {
        if self.method == Method::Shortest {
            return Err(Error::argument("the shortest route knows no tolls; use another method"));
        }
        if toll.is_nan() || toll < 0.0 {
            return Err(Error::argument(format_args!("a toll cannot be {toll}; give 0 or more")));
        }
        self.trip.tolls.0.push(([from, to], toll));
        self.drop_progress();
        Ok(())
    }

    /// Takes up to `budget` steps. With an index, a best route's first call also takes up to 128
    /// round the goal, which are not counted.
    ///
    /// # Errors
    /// If no search was started, its start or a goal has become stale, or a best route meets a
    /// cost that is negative or not finite.
    #[doc(alias = "updateSlicedFindPath")]
    pub fn advance(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        mut budget: usize,
    ) -> Result<SearchState> {
        let mut progress = self.resume(mesh, filter)?;
        while progress.end.is_none() && budget > 0 {
            let limit = self.trip.options.budget().min(progress.next_look_back);
            let granted = budget.min(limit.saturating_sub(progress.expanded));
            let mut left = granted;
            let outcome = match self.method {
                Method::Detour => self.detour.run(mesh, filter, &self.trip, &mut left),
                Method::Best => self.best.run(mesh, filter, &mut left)?,
                Method::Shortest => self.shortest.run(mesh, filter, &self.trip.goals, &mut left),
            };
            budget -= granted - left;
            progress.expanded += granted - left;
            self.react(mesh, filter, outcome, &mut progress)?;
        }
        self.progress = Some(progress);
        Ok(if progress.end.is_some() { SearchState::Done } else { SearchState::Searching })
    }

    /// How many steps it has taken since it was started.
    pub fn expanded(&self) -> usize {
        self.wasted + self.progress.map_or(0, |progress| progress.expanded)
    }

    /// How many of those still count, as it has not had to begin again since. A new search that
    /// takes as many is where this one is.
    pub fn kept(&self) -> usize {
        self.expanded() - self.wasted
    }

    /// Writes the path, or the best way toward the goal so far. The search can still be advanced afterward.
    ///
    /// # Errors
    /// As [`SlicedSearch::advance`]. The path is then empty.
    #[doc(alias = "finalizeSlicedFindPath")]
    pub fn finish(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus> {
        self.finish_along(mesh, filter, &[], path)
    }

    /// Writes the path to the last polygon of `corridor` that the search has reached, or the best
    /// so far if it has reached none. This is how the start of an old corridor is improved.
    ///
    /// # Errors
    /// As [`SlicedSearch::finish`].
    #[doc(alias = "finalizeSlicedFindPathPartial")]
    pub fn finish_along(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        corridor: &[PolyRef],
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        self.write(mesh, filter, corridor, path).inspect_err(|_| path.clear())
    }

    /// Starts a search, takes it to its end, and writes its path.
    ///
    /// # Errors
    /// As [`SlicedSearch::start_to_any`] and [`SlicedSearch::advance`]. The path is then empty.
    pub fn run(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        goals: &[Location],
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        self.start_to_any(mesh, from, goals, options)?;
        self.advance(mesh, filter, usize::MAX)?;
        self.finish(mesh, filter, path)
    }

    /// Forgets any search, and keeps the memory.
    pub(super) fn reset(&mut self, method: Method) {
        self.method = method;
        self.from = None;
    }

    fn drop_progress(&mut self) {
        self.wasted = self.expanded();
        self.progress = None;
    }

    /// Takes the progress so far, or makes a new beginning if there is none that still holds.
    fn resume(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<Progress> {
        let from = self.from;
        let from =
            from.ok_or_else(|| Error::argument("no search is under way; call `start` first"))?;
        if self.seen != Stamp::of(mesh) {
            self.catch_up(mesh, filter)?;
        }
        if let Some(progress) = self.progress.take() {
            return Ok(progress);
        }
        let first = mesh.polygon(from.polygon)?;
        // Detour's method looks at all that it can reach before it gives up.
        let gives_up = self.method != Method::Detour || self.trip.options.give_up_early();
        let is_possible = |(goal, _): &(Location, u32)| {
            let is_open = |last| filter.passes(last) && mesh.connects(first, last);
            !gives_up || goal.polygon == first.id || mesh.find(goal.polygon).is_some_and(is_open)
        };
        self.trip.goals.set(self.goals.iter().copied().zip(0..).filter(is_possible));
        self.reach.clear();
        let next_look_back = match self.method {
            Method::Detour if self.trip.options.max_length() == f32::INFINITY => usize::MAX,
            Method::Detour => FIRST_LOOK_AT_LIMIT,
            _ => FIRST_LOOK_BACK,
        };
        let mut progress =
            Progress { from, substitute: None, expanded: 0, next_look_back, end: None };
        if self.trip.goals.all().is_empty() {
            self.give_up_on_goals(mesh, filter, &mut progress)?;
        } else {
            self.begin(mesh, filter, &mut progress)?;
        }
        Ok(progress)
    }

    /// Keeps the progress only if the navmesh has not changed where the search has been.
    #[cold]
    fn catch_up(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<()> {
        for end in self.goals.iter().chain(&self.from) {
            mesh.polygon(end.polygon)?;
        }
        let since = self.seen.clock;
        // What made it give up may have changed anywhere. A navmesh that is no further on is not a
        // later state of the same one.
        let may_go_on = self.progress.is_some_and(|progress| {
            let has_failed =
                matches!(progress.end, Some((PathStatus::Partial | PathStatus::TooFar, _)));
            progress.substitute.is_none() && !has_failed && mesh.clock > since
        });
        let goes_on = may_go_on
            && self.trip.goals.all().len() == self.goals.len()
            && match self.method {
                Method::Detour => self.detour.carry_over(mesh, since),
                Method::Best => self.best.holds(mesh, filter, since),
                // Its corners depend on polygons that it keeps no list of.
                Method::Shortest => false,
            };
        if !goes_on {
            self.drop_progress();
        }
        self.seen = Stamp::of(mesh);
        Ok(())
    }

    /// Sets out for the trip's goals.
    fn begin(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        progress: &mut Progress,
    ) -> Result<()> {
        let from = progress.from;
        let first = mesh.polygon(from.polygon)?;
        match self.method {
            Method::Detour => {
                if self.detour.begin(first, from.point, &self.trip) {
                    progress.arrive(0);
                }
            }
            Method::Best => self.best.begin(mesh, filter, from, &self.trip)?,
            Method::Shortest => self.shortest.begin(first, from.point, filter, &self.trip),
        }
        Ok(())
    }

    fn react(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        outcome: Outcome,
        progress: &mut Progress,
    ) -> Result<()> {
        let from = progress.from;
        let has_met_limit = match self.method {
            Method::Detour => false,
            Method::Best => self.best.has_met_limit(),
            Method::Shortest => self.shortest.has_met_limit,
        };
        match outcome {
            Outcome::Arrived(last) => progress.arrive(last),
            Outcome::Exhausted if has_met_limit => progress.end = Some((PathStatus::TooFar, 0)),
            Outcome::Exhausted if self.method == Method::Detour => {
                progress.end = Some((PathStatus::Partial, self.nearest_so_far(mesh, from)));
            }
            Outcome::Exhausted => {
                let tolls = &self.trip.tolls;
                self.reach.flood(mesh, filter, tolls, &[(from, 0)], Direction::Forward, usize::MAX);
                let place = self.reach.nearest_flooded(mesh, from, self.nearest_goal(from));
                // On a tangled mesh from a damaged file, the flood may get where the search does not.
                let has_failed = progress.substitute == Some(place);
                self.head_for(if has_failed { from } else { place }, mesh, filter, progress)?;
                if has_failed {
                    progress.arrive(0);
                }
            }
            Outcome::Paused if progress.expanded >= self.trip.options.budget() => {
                progress.end = Some((PathStatus::OutOfBudget, self.nearest_so_far(mesh, from)));
            }
            Outcome::Paused if progress.expanded < progress.next_look_back => {}
            Outcome::Paused if self.method == Method::Detour => {
                progress.next_look_back = progress.expanded.saturating_mul(2);
                if self.detour.is_past_limit(mesh, &self.trip) {
                    progress.end = Some((PathStatus::TooFar, 0));
                }
            }
            // A goal behind a shut door would take a search of all the rest to give up on.
            Outcome::Paused => {
                progress.next_look_back = progress.expanded.saturating_mul(2);
                let most = progress.expanded / LOOK_BACK_SHARE;
                let Trip { goals, tolls, .. } = &self.trip;
                if self.reach.flood(mesh, filter, tolls, goals.all(), Direction::Backward, most)
                    && self.reach.cut_off_unless(from.polygon)
                {
                    self.give_up_on_goals(mesh, filter, progress)?;
                }
            }
        }
        Ok(())
    }

    fn give_up_on_goals(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        progress: &mut Progress,
    ) -> Result<()> {
        let from = progress.from;
        let substitute = if self.trip.options.give_up_early() {
            from
        } else {
            self.reach.nearest_possible(
                mesh.polygon(from.polygon)?,
                filter,
                self.nearest_goal(from),
            )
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
        self.trip.goals.set([(place, 0)].into_iter());
        self.begin(mesh, filter, progress)
    }

    fn nearest_goal(&self, from: Location) -> Vec3 {
        nearest(self.goals.iter().map(|goal| (goal.point, ())), from.point)
            .map_or(from.point, |it| it.0)
    }

    /// The node or label that has got nearest to a goal.
    fn nearest_so_far(&self, mesh: &NavMesh, from: Location) -> u32 {
        match self.method {
            Method::Detour => self.detour.nearest(self.nearest_goal(from)),
            Method::Best => self.best.nearest(),
            Method::Shortest => self.shortest.nearest(mesh, self.nearest_goal(from)),
        }
    }

    fn write(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        corridor: &[PolyRef],
        path: &mut Path,
    ) -> Result<PathStatus> {
        let progress = self.resume(mesh, filter)?;
        self.progress = Some(progress);
        let Progress { from, substitute, .. } = progress;
        let (status, last) = progress
            .end
            .unwrap_or_else(|| (PathStatus::OutOfBudget, self.nearest_so_far(mesh, from)));
        if status == PathStatus::TooFar {
            return path.stay_at(mesh, from, status);
        }
        let ground =
            corridor.iter().rev().filter_map(|&id| mesh.find(id)).filter(|it| !it.is_link());
        let mut junctions = ground.filter_map(|polygon| match self.method {
            Method::Detour => self.detour.nodes.best_of(polygon),
            Method::Best => self.best.cheapest_in(polygon.id),
            Method::Shortest => self.shortest.first_in(polygon.id),
        });
        let last = junctions.next().unwrap_or(last);
        // Where a path ends that has not arrived: as near to this as its last polygon allows.
        let aim = substitute.map_or_else(|| self.nearest_goal(from), |place| place.point);
        let goals = &self.trip.goals;
        let (end, goal) = match self.method {
            Method::Detour => self.detour.trace(mesh, last, goals, aim, path)?,
            Method::Best => self.best.trace(mesh, filter, from.point, last, aim, path)?,
            Method::Shortest => self.shortest.trace(mesh, last, aim, path)?,
        };
        path.goal = goal.filter(|_| substitute.is_none()).map(|goal| goal as usize);
        path.status = match status {
            _ if path.goal.is_some() => PathStatus::Complete,
            PathStatus::Partial => PathStatus::Partial,
            _ => PathStatus::OutOfBudget,
        };

        let options = self.trip.options;
        let pull = |path: &mut Path, options| match self.method {
            Method::Detour => path.pull_taut(mesh, [from.point, end], Portals::Detours, options),
            Method::Best => path.pull_through_gates(mesh, from.point, options),
            Method::Shortest => path.pull_taut(mesh, [from.point, end], Portals::Exact, options),
        };
        // The search only drops what is surely too long.
        if options.max_length() < f32::INFINITY {
            pull(path, PathOptions::new())?;
            let length =
                if options.length_from_above() { path.length_from_above() } else { path.length() };
            if length > options.max_length() {
                return path.stay_at(mesh, from, PathStatus::TooFar);
            }
        }
        pull(path, options)
    }
}

impl Progress {
    fn arrive(&mut self, last: u32) {
        let status =
            if self.substitute.is_some() { PathStatus::Partial } else { PathStatus::Complete };
        self.end = Some((status, last));
    }
}

/// The state of the navmesh that a search's memory belongs to. It has the size, so that even a
/// search that is handed an unrelated navmesh has room for it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    revision: u64,
    clock: u64,
    node_count: usize,
}

impl Stamp {
    #[inline]
    fn of(mesh: &NavMesh) -> Self {
        Self { revision: mesh.revision(), clock: mesh.clock, node_count: mesh.slots.node_count() }
    }
}

impl fmt::Debug for SlicedSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("SlicedSearch");
        fields.field("method", &self.method).field("expanded", &self.expanded());
        fields.finish_non_exhaustive()
    }
}
