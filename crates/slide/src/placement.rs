//! Checks a mover against the navmesh, and finds a new floor for one that has lost its own.

use glam::DVec2;
use walkable_detour::{AgentSize, Filter, Location, NavMesh, Polygon};

use crate::footing::{find_footing, settle};
use crate::geometry::{MAX_COORDINATE, flat, is_coordinate, leeway, tolerance};
use crate::{Error, Mover, Result};

impl Mover {
    /// Checks that the mover stands in the polygon that it names, and if not, places it again.
    /// Returns whether it had to. Moves do this themselves.
    ///
    /// A mover loses its polygon when its tile is replaced or removed, or when it comes from another
    /// navmesh. If there is still floor under it that passes the filter, it keeps its exact place.
    /// Otherwise it takes the nearest such floor on its storey within the agent's radius, which cannot
    /// be across a wall. To go further, see [`Mover::place_from`].
    ///
    /// # Errors
    /// If there is no floor that near, no tile in its place, or the mover's position is not finite.
    /// The mover is then unchanged, and can carry on when its floor is back.
    pub fn place(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<bool> {
        let own = mesh.polygon(self.polygon()).ok().filter(|&own| self.is_on_storey_of(own));
        let kept = own.and_then(|own| Some((own, self.place_in(mesh, own)?)));
        let (polygon, place) = kept.map_or_else(|| self.find_floor(mesh, filter), Ok)?;
        *self = Self { place, location: Location::new(polygon.id(), settle(polygon, place)) };
        Ok(kept.is_none())
    }

    /// Whether the mover's height is that of `polygon`, from which a move `by` has led to the height
    /// `end`. Where the move explains the rise, that spares a second height query.
    #[inline]
    pub(crate) fn started_on(&self, polygon: Polygon<'_>, by: DVec2, end: f32) -> bool {
        let Some(gap) = storey_gap(polygon) else { return false };
        let y = self.position()[1];
        let run = by.abs().max_element() as f32;
        let rise = (end - y).abs();
        let is_short = (rise <= gap) & (run <= 2.0 * gap);
        is_short || (rise <= gap + run && reaches(polygon, y, gap)) || self.is_on_storey_of(polygon)
    }

    fn is_on_storey_of(&self, polygon: Polygon<'_>) -> bool {
        let point = self.position();
        storey_gap(polygon).is_some_and(|gap| (polygon.height(point) - point[1]).abs() <= gap)
    }

    /// The nearest floor, and the place on it.
    pub(crate) fn find_floor<'a>(
        &self,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> Result<(Polygon<'a>, DVec2)> {
        let point = self.position();
        if !is_coordinate(point) {
            return Err(Error::argument(format_args!(
                "the mover is at {point:?}; coordinates must be finite and at most \
                 {MAX_COORDINATE:e}, so make it from a location that the navmesh gave"
            )));
        }
        let agent = mesh.agent_size().unwrap_or(AgentSize::new(0.0, 0.0, 0.0));
        let coord = mesh.grid().coord_at(point);
        let has_tile = mesh.tiles_at(coord.x(), coord.z()).next().is_some();
        let rounding = leeway(self.place) + tolerance(mesh, self.place);
        let reach = rounding + if has_tile { f64::from(agent.radius()) } else { 0.0 };
        let extents = [reach as f32, step(agent), reach as f32];
        let found = mesh.nearest(point, extents, filter).ok().and_then(|location| {
            let polygon = mesh.polygon(location.polygon()).ok()?;
            let place = self.place_in(mesh, polygon).unwrap_or(flat(location.point()));
            (place.distance(self.place) <= reach).then_some((polygon, place))
        });
        let words = &(
            crate::ErrorKind::OffMesh,
            "the mover has lost its polygon, and no floor is within {1} of {0}; load the tiles there, or use `place_from`",
        );
        found.ok_or(Error::deferred(words, [point, extents]))
    }

    #[inline]
    pub(crate) fn place_in(&self, mesh: &NavMesh, polygon: Polygon<'_>) -> Option<DVec2> {
        find_footing(polygon, self.place, tolerance(mesh, self.place))
    }
}

/// How far from a polygon's ground a mover may be and still belong to it: floors lie at least an
/// agent's height apart. `None` for a link, on which nobody stands.
#[inline]
fn storey_gap(polygon: Polygon<'_>) -> Option<f32> {
    Some(polygon.tile()?.agent_size().height() / 2.0)
}

/// Whether the heights of a polygon's vertices come within `gap` of `y`, or lie on both sides of it.
#[inline]
fn reaches(polygon: Polygon<'_>, y: f32, gap: f32) -> bool {
    polygon.vertices().any(|[_, height, _]| height <= y + gap)
        && polygon.vertices().any(|[_, height, _]| height >= y - gap)
}

/// The most by which one floor's heights differ between two states of a navmesh.
pub(crate) fn step(agent: AgentSize) -> f32 {
    agent.climb().max(agent.height() / 4.0)
}
