//! A route that stays whole while its ends move.

mod barred;
mod shortcuts;
mod steer;

use crate::store::{Rename, foreign};
pub(crate) use barred::BarredPortals;
use glam::Vec2;
use serde::{Deserialize, Serialize};
pub use shortcuts::Shortcuts;
use smallvec::{SmallVec, smallvec};
pub(crate) use steer::{Aim, Turn, TurnKind};
use walkable_detour::{Filter, Location, NavMesh, Path, PathOptions, PathStatus, PolyRef, Polygon};

use crate::check::check_location;
use crate::plane::flat;
use crate::{Error, ErrorKind, LinkCrossing, Result};

/// How many polygons are looked at for a way back to the corridor.
const REJOIN_POLYGONS: usize = 64;

/// The polygons from a walker to its goal, each a neighbor of the one before.
///
/// A list of waypoints is wrong as soon as the walker is pushed aside. A corridor is not: tell it
/// where the walker or the goal is now, and ask for the next corners. Every [`Agent`](crate::Agent)
/// has one, and it works without a crowd too.
///
/// ```
/// # use walkable_crowd::*; use walkable_detour::*;
/// # fn walk(mesh: &NavMesh, found: &Path, now: Location) -> walkable_crowd::Result<()> {
/// let filter = StandardFilter::new();
/// let mut corners = Path::new();
/// let mut corridor = Corridor::from_path(found)?;
/// // Each tick, once the walker has moved:
/// corridor.move_start(mesh, now, &filter)?;
/// corridor.corners(mesh, 2, &mut corners)?;
/// let head_for = corners.points().nth(1);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "dtPathCorridor")]
pub struct Corridor {
    /// Never empty. The first is the start's and the last is the end's, so neither is a link.
    #[serde(with = "foreign")]
    polygons: Vec<PolyRef>,
    #[serde(with = "foreign")]
    start: Location,
    #[serde(with = "foreign")]
    end: Location,
    /// The turns of the paths that it was made from. Where the cost changes, the taut line through
    /// the polygons is not the cheapest, and these are.
    bends: Vec<Vec2>,
}

impl Corridor {
    /// A corridor that starts and ends in one place.
    pub fn new(at: Location) -> Self {
        Self { polygons: vec![at.polygon()], start: at, end: at, bends: Vec::new() }
    }

    /// The corridor of a path.
    ///
    /// # Errors
    /// As [`Corridor::set_path`].
    pub fn from_path(path: &Path) -> Result<Self> {
        let mut corridor = Self::new(ends(path)?[0]);
        corridor.set_path(path)?;
        Ok(corridor)
    }

    /// Makes it start and end in one place.
    pub fn reset(&mut self, at: Location) {
        self.polygons.clear();
        self.polygons.push(at.polygon());
        self.start = at;
        self.end = at;
        self.bends.clear();
    }

    /// Makes it the corridor of a path.
    ///
    /// # Errors
    /// If the path is empty or [truncated](PathStatus::Truncated).
    #[doc(alias = "setCorridor")]
    pub fn set_path(&mut self, path: &Path) -> Result<()> {
        [self.start, self.end] = ends(path)?;
        self.polygons.clear();
        self.polygons.extend_from_slice(path.polygons());
        self.bends.clear();
        self.bends.extend(path.points().map(flat));
        Ok(())
    }

    /// Where the walker is.
    #[doc(alias = "getPos")]
    pub fn start(&self) -> Location {
        self.start
    }

    /// Where it leads.
    #[doc(alias = "getTarget")]
    pub fn end(&self) -> Location {
        self.end
    }

    /// The polygons and links from the start's to the end's.
    #[doc(alias = "getPath")]
    pub fn polygons(&self) -> &[PolyRef] {
        &self.polygons
    }

    /// Writes the start and up to `count` waypoints after it into `path`.
    ///
    /// # Errors
    /// If the start is stale.
    #[doc(alias = "findCorners")]
    pub fn corners(&self, mesh: &NavMesh, count: usize, path: &mut Path) -> Result<PathStatus> {
        let options = PathOptions::new().with_max_waypoints(count.saturating_add(1));
        mesh.straight_path(self.start.point(), self.end.point(), &self.polygons, options, path)
    }

    /// Moves the start. It drops the polygons that were passed, or adds those that lead back.
    ///
    /// # Errors
    /// If the location is stale, not finite or on a link, or is not within a few dozen polygons
    /// of the corridor. The corridor is then unchanged.
    #[doc(alias = "movePosition")]
    pub fn move_start(
        &mut self,
        mesh: &NavMesh,
        to: Location,
        filter: &(impl Filter + ?Sized),
    ) -> Result<()> {
        let to = check_location("the corridor's start", mesh, to)?;
        if self.follow(mesh, to, filter) { Ok(()) } else { Err(off_corridor(to)) }
    }

    /// Moves the end, as when the goal is on the run.
    ///
    /// # Errors
    /// As [`Corridor::move_start`].
    #[doc(alias = "moveTargetPosition")]
    pub fn move_end(
        &mut self,
        mesh: &NavMesh,
        to: Location,
        filter: &(impl Filter + ?Sized),
    ) -> Result<()> {
        let to = check_location("the corridor's end", mesh, to)?;
        if self.drag_end(mesh, to, filter) { Ok(()) } else { Err(off_corridor(to)) }
    }

    /// Moves the start to the far end of the link that leaves the start's polygon, if the corridor
    /// takes one from there.
    #[doc(alias = "moveOverOffmeshConnection")]
    pub fn cross_link(&mut self, mesh: &NavMesh) -> Option<LinkCrossing> {
        let crossing = self.link_after(mesh, 0)?;
        self.pass(crossing);
        Some(crossing)
    }

    /// Whether every polygon is still there, is joined to the one before, and passes the filter.
    #[doc(alias = "isValid")]
    pub fn is_valid(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> bool {
        self.sound_part(mesh, filter).count() == self.polygons.len()
    }

    /// Cuts it off before the first place where it is not [valid](Corridor::is_valid), and returns
    /// whether there was one.
    ///
    /// # Errors
    /// If the start itself is stale.
    #[doc(alias = "trimInvalidPath")]
    pub fn trim(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<bool> {
        let first = mesh.polygon(self.polygons[0])?;
        let ground = self.sound_part(mesh, filter).enumerate().filter(|(_, on)| !on.is_link());
        let (index, last) = ground.last().unwrap_or((0, first));
        let Some(&lost) = self.polygons.get(index + 1) else { return Ok(false) };
        let toward = mesh.polygon(lost).map_or(self.end.point(), |lost| lost.center());
        self.polygons.truncate(index + 1);
        self.end = last.closest_point(toward);
        Ok(true)
    }

    pub(crate) fn rename(&mut self, navmesh: usize, rename: &mut Rename<'_>) {
        self.polygons.iter_mut().for_each(|polygon| rename.polygon(navmesh, polygon));
        rename.location(navmesh, &mut self.start);
        rename.location(navmesh, &mut self.end);
    }

    /// [`Corridor::move_start`] for a location that is known to be sound.
    #[inline]
    pub(crate) fn follow(
        &mut self,
        mesh: &NavMesh,
        to: Location,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        if to.polygon() != self.start.polygon() {
            let Some((junction, way)) = self.way_in(mesh, to.polygon(), filter) else {
                return false;
            };
            self.polygons.splice(..junction, way.into_iter().rev());
        }
        self.start = to;
        true
    }

    /// [`Corridor::move_end`] for a location that is known to be sound.
    pub(crate) fn drag_end(
        &mut self,
        mesh: &NavMesh,
        to: Location,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        if to.polygon() != self.end.polygon() {
            let Some((junction, way)) = self.way_in(mesh, to.polygon(), filter) else {
                return false;
            };
            self.polygons.truncate(junction + 1);
            self.polygons.extend(way);
        }
        self.end = to;
        true
    }

    /// Carries on along a path that starts where this ends, leaving out any part walked twice.
    pub(crate) fn append(&mut self, path: &Path) -> Result<()> {
        self.bends.extend(path.points().map(flat));
        self.extend(path.polygons(), ends(path)?[1]);
        Ok(())
    }

    /// Like [`Self::append`], along another corridor from its polygon at `index`, to a new end.
    pub(crate) fn join(&mut self, other: &Self, index: usize, end: Location) {
        self.bends.extend(&other.bends);
        self.extend(&other.polygons[index..], end);
    }

    fn extend(&mut self, onward: &[PolyRef], end: Location) {
        self.end = end;
        let mut shared = self.polygons.iter().enumerate().filter_map(|(own, polygon)| {
            Some((own, onward.iter().position(|other| other == polygon)?))
        });
        let (own, other) = shared.next().unwrap_or((self.polygons.len(), 0));
        self.polygons.truncate(own);
        self.polygons.extend_from_slice(&onward[other..]);
    }

    /// The link that follows the polygon at `index`, if one does.
    pub(crate) fn link_after(&self, mesh: &NavMesh, index: usize) -> Option<LinkCrossing> {
        let &[before, link, after] = self.polygons.get(index..)?.first_chunk()?;
        LinkCrossing::between(before, mesh.polygon(link).ok()?, after, self.start.point())
    }

    /// Moves the start to the far end of one of its links.
    pub(crate) fn pass(&mut self, crossing: LinkCrossing) {
        if let Some(link) = self.polygons.iter().position(|&id| id == crossing.polygon()) {
            self.polygons.drain(..=link);
            self.start = crossing.to();
        }
    }

    /// The polygons up to the first that is stale, cut off or shut.
    fn sound_part<'a>(
        &self,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> impl Iterator<Item = Polygon<'a>> {
        let mut ids = self.polygons[1..].iter();
        std::iter::successors(mesh.polygon(self.polygons[0]).ok(), move |polygon| {
            let id = *ids.next()?;
            polygon.neighbors().find(|next| next.id() == id).filter(|&next| filter.passes(next))
        })
    }

    /// The place in the corridor that is the fewest polygons from `from`, and the polygons that
    /// lead out from there, `from` last.
    fn way_in(
        &self,
        mesh: &NavMesh,
        from: PolyRef,
        filter: &(impl Filter + ?Sized),
    ) -> Option<(usize, SmallVec<[PolyRef; 8]>)> {
        let place = |id: PolyRef| self.polygons.iter().position(|&own| own == id);
        if let Some(junction) = place(from) {
            return Some((junction, SmallVec::new()));
        }
        // Each polygon, with the index of the one that it was reached from.
        let mut reached: SmallVec<[(PolyRef, usize); 16]> = smallvec![(from, 0)];
        for index in 0..REJOIN_POLYGONS {
            let polygon = mesh.polygon(reached.get(index)?.0).ok()?;
            let beside = || polygon.edges().filter_map(|edge| edge.neighbor);
            if let Some(junction) = beside().filter_map(|next| place(next.id())).max() {
                let back =
                    std::iter::successors(Some(index), |&at| (at > 0).then(|| reached[at].1));
                return Some((junction, back.map(|at| reached[at].0).collect()));
            }
            for next in beside().filter(|&next| filter.passes(next)) {
                if reached.iter().all(|&(known, _)| known != next.id()) {
                    reached.push((next.id(), index));
                }
            }
        }
        None
    }
}

fn ends(path: &Path) -> Result<[Location; 2]> {
    let on =
        |polygon: Option<&PolyRef>, point: Option<[f32; 3]>| Some(Location::new(*polygon?, point?));
    let start = on(path.polygons().first(), path.points().next());
    match start.zip(on(path.polygons().last(), path.points().next_back())) {
        Some(ends) if path.status() != PathStatus::Truncated => Ok(ends.into()),
        _ => Err(Error::argument(
            "the path is empty or truncated; search for it with no limit on its waypoints",
        )),
    }
}

fn off_corridor(location: Location) -> Error {
    Error::new(
        ErrorKind::OffCorridor,
        format_args!(
            "no way leads from {:?} to the corridor within {REJOIN_POLYGONS} polygons; find a new path",
            location.point()
        ),
    )
}
