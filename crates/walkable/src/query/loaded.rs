//! Notices when an answer depends on ground that is not loaded.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use crate::detour::{Location, Polygon};
use crate::places::Place;
use crate::{Error, ErrorKind, Filter, Nav, Query, Result};

impl Nav {
    #[inline]
    pub(super) fn is_all_loaded(&self) -> bool {
        self.world().unloaded.is_empty()
    }

    /// A place within `radius` of a point of the navmesh's, or just beyond, that is not loaded.
    fn unloaded_near(&self, at: [f32; 3], radius: f32) -> Option<Place> {
        let world = self.world();
        let tiling = &world.scene.plan.layouts.tiling;
        let rounding = at[0].abs().max(at[2].abs()) * f32::EPSILON * 8.0;
        let radius = f64::from(radius) + f64::from(rounding + self.settings().cell_size() / 64.0);
        let mut square = tiling.near([at; 2], radius).places_in(&world.unloaded).into_iter();
        square.find(|&place| tiling.distance(place, at) <= radius)
    }

    #[inline]
    pub(super) fn require_loaded(&self, at: [f32; 3], radius: f32) -> Result<()> {
        if self.is_all_loaded() {
            return Ok(());
        }
        self.unloaded_near(at, radius).map_or(Ok(()), |place| Err(self.not_loaded(place, at)))
    }

    /// Fails if the wall at a place ends at a tile that is not loaded. It may be no wall at all, or
    /// move by a hair when the two tiles are joined.
    #[inline]
    pub(super) fn require_wall(&self, at: Location) -> Result<()> {
        if self.is_all_loaded() {
            return Ok(());
        }
        let place = Vec3::from(at.point()).xz();
        let is_there = |ends: &[[f32; 3]; 2]| {
            let [from, to] = ends.map(|it| Vec3::from(it).xz());
            let aside = (to - from).normalize_or_zero().perp_dot(place - from);
            aside.abs() <= self.settings().cell_size() / 64.0
        };
        let walls = self.mesh().polygon(at.polygon())?.edges().filter(|it| it.neighbor.is_none());
        let mut ends =
            walls.map(|it| [it.start, it.end]).filter(is_there).flatten().chain([at.point()]);
        ends.try_for_each(|end| self.require_loaded(end, 0.0))
    }

    #[cold]
    pub(super) fn not_loaded(&self, place: Place, at: [f32; 3]) -> Error {
        ErrorKind::NotLoaded.because(format_args!(
            "the answer depends on tile {place}, near {:?}, which is not loaded; load the region around that point",
            self.frame().to_user(at)
        ))
    }
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Fails if ground that is not loaded could be nearer to a point than what was `found`.
    pub(super) fn require_nearest(&self, at: [f32; 3], found: Option<Location>) -> Result<()> {
        let [width, _, depth] = self.extents()?;
        if let Some(beside) = found.filter(|it| Vec3::from(it.point()).xz() != Vec3::from(at).xz())
        {
            self.nav.require_wall(beside)?;
        }
        let distance =
            found.map_or(f32::MAX, |found| match Vec3::from(found.point()) - Vec3::from(at) {
                Vec3 { x: 0.0, y, z: 0.0 } => (y.abs() - self.nav.agent_size().climb()).max(0.0),
                offset => offset.length(),
            });
        self.nav.require_loaded(at, distance.min(Vec3::new(width, 0.0, depth).length()))
    }

    /// Fails if a way that stays within a distance of `start` leads onto ground that is not loaded.
    pub(super) fn require_ways(&self, start: Location, distance: f32) -> Result<()> {
        let way = self.way_to_unloaded_within(start, distance);
        way.map_or(Ok(()), |(place, at)| Err(self.nav.not_loaded(place, at)))
    }

    pub(super) fn way_to_unloaded_within(
        &self,
        start: Location,
        distance: f32,
    ) -> Option<(Place, [f32; 3])> {
        let center = Vec3::from(start.point()).xz();
        let is_near = |it: Polygon<'_>| {
            it.is_link()
                || Vec3::from(it.closest_point(start.point()).point()).xz().distance(center)
                    <= distance
        };
        let has_links = self.nav.mesh().link_polygons().next().is_some();
        (has_links || self.nav.unloaded_near(start.point(), distance).is_some())
            .then(|| self.way_to_unloaded(start, |it| self.filter.passes(it) && is_near(it)))?
    }

    /// Where a way from `start` leads onto ground that is not loaded, if one does.
    pub(super) fn way_to_unloaded(
        &self,
        start: Location,
        passes: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<(Place, [f32; 3])> {
        let nav = self.nav;
        let mut pending =
            vec![nav.mesh().polygon(start.polygon()).ok().filter(|_| !nav.is_all_loaded())?];
        let mut reached = FxHashSet::from_iter([start.polygon()]);
        // A tile that is not loaded may hold a link that starts this far away.
        let agent = nav.agent_number();
        let jumps = nav.settings().jumps_of(agent).any();
        let flight = jumps.then(|| nav.world().scene.jumper(agent).flight());
        while let Some(polygon) = pending.pop() {
            for edge in polygon.edges().filter(|edge| edge.neighbor.is_none() && !polygon.is_link())
            {
                let middle = Vec3::from(edge.start).midpoint(edge.end.into()).into();
                let radius =
                    flight.map_or(0.0, |it| it + Vec3::from(middle).distance(edge.end.into()));
                if let Some(place) = nav.unloaded_near(middle, radius) {
                    return Some((place, middle));
                }
            }
            pending.extend(
                polygon.neighbors().filter(|&next| passes(next) && reached.insert(next.id())),
            );
        }
        let loose = nav.mesh().link_polygons().filter(|&it| it.link_ends().is_none() && passes(it));
        loose.filter_map(|polygon| polygon.link()).find_map(|link| {
            let ways = [[link.from(), link.to()], [link.to(), link.from()]];
            ways.into_iter().take(1 + usize::from(link.both_ways())).find_map(|[near, far]| {
                let place = nav.unloaded_near(far, link.radius())?;
                let entrance = nav.mesh().snap(near, self.filter).ok()?;
                reached.contains(&entrance.polygon()).then_some((place, far))
            })
        })
    }
}
