//! Paths: a search finds a corridor of polygons, and a funnel pulls a line taut through it.

mod astar;
mod best;
mod funnel;
mod gates;
mod ground;
mod method;
mod options;
mod reach;
pub(crate) mod reachable;
mod shortest;
mod sliced;
mod trip;

use std::ops::Range;
use std::{fmt, mem};

pub(crate) use best::Surveyor;
use gates::{Gate, Portals};
pub use method::{Method, SearchState};
pub use options::{Crossings, PathOptions};
pub use sliced::SlicedSearch;

use crate::geometry::flat;
use crate::{Filter, Location, NavMesh, PolyRef, Result};

/// How far a path gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStatus {
    /// It ends at the goal.
    Complete,
    /// The goal cannot be reached, and the path ends as near to it as the search got.
    #[default]
    Partial,
    /// The search was stopped early, and the path ends as near to the goal as it had got.
    OutOfBudget,
    /// There are more waypoints than [`PathOptions::with_max_waypoints`] allows. The polygons are all there.
    Truncated,
    /// No route is within [`PathOptions::with_max_length`], and the path is its start alone.
    TooFar,
}

impl PathStatus {
    /// The status in snake case, such as `too_far`, for logs and protocols.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::OutOfBudget => "out_of_budget",
            Self::Truncated => "truncated",
            Self::TooFar => "too_far",
        }
    }
}

/// A point on a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    location: Location,
    link: Option<u32>,
    /// The place in the corridor of the polygon that the path goes on in.
    index: usize,
}

impl Waypoint {
    /// The point.
    #[inline]
    pub fn point(&self) -> [f32; 3] {
        self.location.point()
    }

    /// The point, with a polygon of the corridor that it is on.
    #[inline]
    pub fn location(&self) -> Location {
        self.location
    }

    /// The id of the link that the path takes from here to the next waypoint, if it takes one.
    #[doc(alias = "DT_STRAIGHTPATH_OFFMESH_CONNECTION")]
    #[inline]
    pub fn link_id(&self) -> Option<u32> {
        self.link
    }

    /// The place among the path's polygons of the one, or the link, that it goes on in.
    #[inline]
    pub fn corridor_index(&self) -> usize {
        self.index
    }
}

/// A route: the polygons that it crosses, and the points to walk to in turn.
///
/// Queries fill one in. Reuse it, and they allocate nothing.
#[derive(Clone, Default)]
pub struct Path {
    status: PathStatus,
    polygons: Vec<PolyRef>,
    waypoints: Vec<Waypoint>,
    gates: Vec<Gate>,
    /// The waypoints before they are laid on the ground.
    corners: Vec<Waypoint>,
    goal: Option<usize>,
}

impl Path {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far it gets.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// The corridor: the polygons and links that it crosses, each a neighbor of the one before.
    #[inline]
    pub fn polygons(&self) -> &[PolyRef] {
        &self.polygons
    }

    /// The start, each turn, both ends of each link, and the end.
    #[inline]
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    /// The points of the waypoints.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + DoubleEndedIterator + Clone {
        self.waypoints.iter().map(Waypoint::point)
    }

    /// The sum of the distances between its waypoints.
    pub fn length(&self) -> f32 {
        let legs = self
            .waypoints
            .windows(2)
            .map(|pair| pair[0].location.point.distance(pair[1].location.point));
        legs.fold(0.0, |sum, leg| sum + f64::from(leg)) as f32
    }

    /// The same, seen from above.
    pub fn length_from_above(&self) -> f32 {
        let place = |waypoint: &Waypoint| flat(waypoint.location.point);
        self.waypoints.windows(2).map(|leg| place(&leg[0]).distance(place(&leg[1]))).sum::<f64>()
            as f32
    }

    /// For a path that reaches a goal, that goal's number among those that were given.
    pub fn goal(&self) -> Option<usize> {
        self.goal
    }

    /// What it costs to walk: each leg's length times the [unit costs](crate::Polygon::unit_cost) of the
    /// polygons or the link that it crosses. A polygon that has gone since costs nothing.
    pub fn cost(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> f32 {
        let mut cost = 0.0;
        for (leg, ends) in self.waypoints.windows(2).enumerate() {
            let length = f64::from(ends[0].location.point.distance(ends[1].location.point));
            for (polygon, shares) in self.stretches(leg) {
                let unit_cost = mesh.find(polygon).map_or(0.0, |it| it.unit_cost(filter));
                cost += length * (shares.end - shares.start) * f64::from(unit_cost);
            }
        }
        cost as f32
    }

    /// The polygons, or the link, that the leg from the waypoint of this number to the next
    /// crosses. Each comes with the part of the leg that lies in it, from 0 to 1.
    pub fn stretches(&self, leg: usize) -> impl Iterator<Item = (PolyRef, Range<f64>)> {
        let ends = self.waypoints.get(leg..).and_then(<[_]>::first_chunk::<2>);
        ends.into_iter().flat_map(move |[from, to]| {
            let last = to.index.min(self.gates.len());
            let mut start = 0.0;
            (from.index..=last).filter_map(move |index| {
                let gate = self.gates.get(index).filter(|gate| index < last && !gate.is_stop());
                let end = gate.map_or(1.0, |gate| gate.share_of(from, to).clamp(start, 1.0));
                let shares = mem::replace(&mut start, end)..end;
                (!shares.is_empty()).then(|| (self.polygons[index], shares))
            })
        })
    }

    /// Makes it the start alone.
    fn stay_at(
        &mut self,
        mesh: &NavMesh,
        start: Location,
        status: PathStatus,
    ) -> Result<PathStatus> {
        self.clear();
        self.status = status;
        self.polygons.push(start.polygon);
        self.pull_taut(mesh, [start.point; 2], Portals::Exact, PathOptions::new())
    }

    fn clear(&mut self) {
        self.goal = None;
        self.status = PathStatus::Partial;
        self.polygons.clear();
        self.waypoints.clear();
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        (self.status, &self.polygons, &self.waypoints)
            == (other.status, &other.polygons, &other.waypoints)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Path")
            .field("status", &self.status)
            .field("polygons", &self.polygons.len())
            .field("points", &self.points().collect::<Vec<_>>())
            .finish()
    }
}
