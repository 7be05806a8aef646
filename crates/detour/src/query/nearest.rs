//! Finds polygons by place.

use std::hint::{black_box, select_unpredictable};
use std::mem;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::error::{check_point, check_size};
use crate::geometry::{Bounds, flat, nearest_on_segments, ring_edges};
use crate::tile::Detail;
use crate::{Error, Filter, Location, NavMesh, Polygon, Result, Tile};

impl NavMesh {
    /// The place on the navmesh that is nearest to `point`, within `extents` of it along each axis.
    ///
    /// As in Detour, ground straight above or below counts as nearer by the agent's climb, so a
    /// point on a stair stays on that stair. Of two floors within the climb, the nearer wins.
    ///
    /// # Errors
    /// If no polygon in the box passes the filter, a number is not finite, or an extent is negative.
    #[doc(alias = "findNearestPoly")]
    pub fn nearest(
        &self,
        point: impl Into<[f32; 3]>,
        extents: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Location> {
        let point = check_point("the point", point)?;
        let extents = check_extents(extents.into())?;
        self.find_nearest(point, extents, Fit::Point, filter)
            .ok_or_else(|| Error::off_mesh(point, extents))
    }

    /// The ground straight above or below a point that is nearest to it, within `reach`.
    #[doc(hidden)]
    #[inline]
    pub fn nearest_straight(
        &self,
        point: impl Into<[f32; 3]>,
        reach: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Option<Location> {
        let mut nearest = Nearest::new(point.into().into(), Vec3::Y * reach, 0.0, Fit::Point);
        nearest.look_straight(self, filter);
        nearest.best
    }

    /// Puts a point on the navmesh as Detour does. Use it when you have no particular box in mind.
    ///
    /// It is [`NavMesh::nearest`] with the [agent's extents](crate::AgentSize::extents), except
    /// that ground straight above or below counts whenever its polygon's bounds overlap the box.
    /// On a long slope the result can therefore be higher or lower than the box.
    ///
    /// # Errors
    /// As [`NavMesh::nearest`].
    #[doc(alias = "findNearestPoly")]
    pub fn snap(
        &self,
        point: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Location> {
        let point = check_point("the point", point)?;
        let extents = self.agent_size().map_or(Vec3::ZERO, |agent| agent.extents().into());
        self.find_nearest(point, extents, Fit::Polygon, filter)
            .ok_or_else(|| Error::off_mesh(point, extents))
    }

    /// Visits each polygon that passes the filter and whose bounds, detail mesh included, overlap
    /// the box within `extents` of `center`. Links are not visited.
    ///
    /// # Errors
    /// If a number is not finite, or an extent is negative.
    #[doc(alias = "queryPolygons")]
    pub fn polygons_in_box<'a>(
        &'a self,
        center: impl Into<[f32; 3]>,
        extents: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Polygon<'a>),
    ) -> Result<()> {
        let area =
            Bounds::around(check_point("the center", center)?, check_extents(extents.into())?);
        self.for_each_overlapping(&area, |polygon| {
            if filter.passes(polygon) {
                visit(polygon);
            }
        });
        Ok(())
    }

    pub(crate) fn find_nearest(
        &self,
        point: Vec3,
        extents: Vec3,
        fit: Fit,
        filter: &(impl Filter + ?Sized),
    ) -> Option<Location> {
        // The slack lets a point that this crate returned find itself with extents of 0.
        let slack = self.grid().tolerance_at(point) + point.y.abs() * (4.0 * f32::EPSILON);
        let mut nearest = Nearest::new(point, extents + slack, slack, fit);
        nearest.look_straight(self, filter);
        if nearest.score > 0.0 {
            nearest.look_around(self, filter);
        }
        if nearest.best_outside < nearest.score {
            nearest.look_at_clipped(self, filter);
        }
        nearest.best
    }

    #[inline]
    pub(crate) fn for_each_overlapping<'a>(
        &'a self,
        area: &Bounds,
        mut visit: impl FnMut(Polygon<'a>),
    ) {
        self.for_each_tile(area, |patch, tile| {
            let shape = &*tile.shape;
            if shape.bounds.overlaps(area) {
                let bounds = &shape.polygon_bounds;
                shape.cells.for_each_in(area, bounds, |index| visit(self.polygon_in(patch, index)));
            }
        });
    }
}

#[inline]
fn check_extents(extents: [f32; 3]) -> Result<Vec3> {
    extents.iter().try_for_each(|&extent| check_size("an extent", extent).map(drop))?;
    Ok(extents.into())
}

/// What has to reach into the box, for ground straight above or below the point.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    Point,
    Polygon,
}

/// The best candidate so far.
struct Nearest {
    point: Vec3,
    extents: Vec3,
    area: Bounds,
    slack: f32,
    fit: Fit,
    best: Option<Location>,
    /// Its squared distance, less the climb if it is straight above or below.
    score: f32,
    /// Its true squared distance, which breaks ties.
    distance_squared: f32,
    /// The best score among polygons whose nearest point is not in the box.
    best_outside: f32,
}

impl Nearest {
    #[inline]
    fn new(point: Vec3, extents: Vec3, slack: f32, fit: Fit) -> Self {
        let area = Bounds::around(point, extents);
        let far = f32::INFINITY;
        Self {
            point,
            extents,
            area,
            slack,
            fit,
            best: None,
            score: far,
            distance_squared: far,
            best_outside: far,
        }
    }

    /// Most points are over the navmesh, and one cell of one tile settles them.
    #[inline]
    fn look_straight(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        let point = self.point;
        let column =
            Bounds { min: point.with_y(self.area.min.y), max: point.with_y(self.area.max.y) };
        mesh.for_each_tile(&column, |patch, tile| {
            let shape = &*tile.shape;
            if mesh.outgrows_cache() {
                for index in shape.cells.at(point) {
                    black_box(shape.polygon_bounds[index].min.x);
                    mesh.polygon_in(patch, index).prefetch();
                }
            }
            for index in shape.cells.at(point) {
                if shape.polygon_bounds[index].overlaps(&column) {
                    let polygon = mesh.polygon_in(patch, index);
                    if polygon.covers(flat(point)) && filter.passes(polygon) {
                        self.offer_straight(polygon, tile);
                    }
                }
            }
        });
    }

    fn look_around(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        let area = self.area_left();
        mesh.for_each_tile(&area, |patch, tile| {
            // A polygon is listed in several cells. Looking at it twice only wastes time, so this may forget.
            let mut seen = [u16::MAX; 32];
            for row in tile.shape.cells.rows_in(&area) {
                for &index in row {
                    let is_new = mem::replace(&mut seen[usize::from(index) % 32], index) != index;
                    let gap = tile.shape.polygon_bounds[usize::from(index)].gap(self.point);
                    let excess =
                        (gap - self.extents).max_element().max(gap.length_squared() - self.score);
                    if select_unpredictable(is_new, excess, 1.0) <= 0.0 {
                        self.offer_outline(mesh.polygon_in(patch, index.into()), gap, filter);
                    }
                }
            }
        });
    }

    /// `gap` is how far the point is from the polygon's bounds.
    #[inline]
    fn offer_outline(&mut self, polygon: Polygon<'_>, gap: Vec3, filter: &(impl Filter + ?Sized)) {
        let place = flat(self.point);
        let edge = polygon.nearest_on_outline(place);
        let is_near = (edge.point() - self.point).with_y(gap.y).length_squared() < self.score;
        if is_near && filter.passes(polygon) && !(gap.xz() == Vec2::ZERO && polygon.covers(place)) {
            let found = polygon.on_outline(&edge).point;
            self.offer(polygon, found, found.distance_squared(self.point), false);
        }
    }

    /// A polygon can reach into a corner of the box though its nearest point is outside.
    #[cold]
    fn look_at_clipped(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        // Well within the slack, so that rounding does not take the result out of the box.
        let wanted = Bounds::around(self.point, self.extents - 0.75 * self.slack);
        mesh.for_each_overlapping(&self.area_left(), |polygon| {
            for triangle in polygon
                .detail()
                .filter(|_| filter.passes(polygon))
                .into_iter()
                .flat_map(Detail::triangles)
            {
                if let Some(found) =
                    nearest_on_segments(flat(self.point), ring_edges(&wanted.clip(&triangle)))
                {
                    let found = polygon.settle(found.max(wanted.min).min(wanted.max));
                    self.offer(polygon, found, found.distance_squared(self.point), false);
                }
            }
        });
    }

    /// The part of the box that can still hold something better.
    fn area_left(&self) -> Bounds {
        let radius = self.score.sqrt() + self.slack;
        let near = Bounds::around(self.point, Vec3::new(radius, f32::INFINITY, radius));
        Bounds { min: self.area.min.max(near.min), max: self.area.max.min(near.max) }
    }

    #[inline]
    fn offer_straight(&mut self, polygon: Polygon<'_>, tile: &Tile) {
        let height = polygon.height(self.point);
        let beyond_climb = ((height - self.point.y).abs() - tile.agent_size().climb()).max(0.0);
        self.offer(polygon, self.point.with_y(height), beyond_climb * beyond_climb, true);
    }

    #[inline]
    fn offer(&mut self, polygon: Polygon<'_>, found: Vec3, score: f32, is_straight: bool) {
        let distance_squared = found.distance_squared(self.point);
        if !(self.area.contains(found) || (is_straight && self.fit == Fit::Polygon)) {
            self.best_outside = self.best_outside.min(score);
        } else if (score, distance_squared) < (self.score, self.distance_squared) {
            self.best = Some(Location { polygon: polygon.id, point: found });
            (self.score, self.distance_squared) = (score, distance_squared);
        }
    }
}
