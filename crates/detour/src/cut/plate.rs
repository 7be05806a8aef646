//! Polygons that can be cut together, as they cannot lie over each other.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use walkable_cut::{Edge, Point};

use super::scale::Scale;
use crate::Tile;
use crate::collections::Sort;
use crate::geometry::{Bounds, flat, nearest_on_segments, ring_edges};
use crate::tile::Detail;

/// A polygon is in a plane if it is within this share of a cell of it.
const FLATNESS: f32 = 1.0 / 200.0;
/// A plate is within this share of the agent's height of its plane. So no point of a piece is nearer to another storey.
const NEARNESS: f32 = 0.25;
/// By what share of a cell a line goes on beyond a detail mesh, which may not quite reach its polygon's edge.
const OVERSHOOT: f32 = 1.0 / 16.0;

/// Neighbors with the same area and flags, all near one plane.
pub(super) struct Plate {
    /// The polygon that it grew from.
    pub(super) first: usize,
    /// In order.
    pub(super) polygons: Vec<usize>,
    /// If they are right in it.
    pub(super) plane: Option<Plane>,
    pub(super) bounds: Bounds,
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    origin: DVec3,
    /// How much it rises for a step along x and along z.
    gradient: DVec3,
}

impl Plane {
    /// The plane of a polygon's corners, unless it has no area.
    pub(super) fn of(tile: &Tile, polygon: usize) -> Option<Self> {
        let ring = tile.data().ring(polygon);
        let origin = ring[0].as_dvec3();
        let spokes = ring_edges(&ring).map(|ends| ends.map(|it| it.as_dvec3() - origin));
        let normal: DVec3 = spokes.map(|[from, to]| from.cross(to)).sum();
        let plane = Self { origin, gradient: (normal / -normal.y).with_y(0.0) };
        plane.gradient.is_finite().then_some(plane)
    }

    /// Whether a polygon's ground is so near it that no other can be between them.
    pub(super) fn is_near(&self, tile: &Tile, polygon: usize) -> bool {
        self.is_within(tile, polygon, tile.agent_size().height() * NEARNESS)
    }

    pub(super) fn holds(&self, tile: &Tile, polygon: usize) -> bool {
        self.is_within(tile, polygon, 0.0)
    }

    fn is_within(&self, tile: &Tile, polygon: usize, distance: f32) -> bool {
        let distance = distance.max(tile.cell_size() * FLATNESS);
        let is_on = |&it: &Vec3| {
            (self.height(it) - it.y).abs() <= distance + 4.0 * f32::EPSILON * it.y.abs()
        };
        Detail::new(&tile.shape, polygon).points().iter().all(is_on)
    }

    fn height(&self, point: Vec3) -> f32 {
        (self.origin.y + self.gradient.dot(point.as_dvec3() - self.origin)) as f32
    }
}

impl Plate {
    /// The point of its surface at a place.
    pub(super) fn vertex(&self, tile: &Tile, scale: Scale, place: DVec2) -> Vec3 {
        let point = scale.vertex(place, self.bounds.min.y);
        point.with_y(
            self.plane
                .map(|it| it.height(point))
                .or_else(|| self.height(tile, point))
                .unwrap_or(point.y),
        )
    }

    /// That of the detail mesh under a point, or of the nearest one.
    fn height(&self, tile: &Tile, point: Vec3) -> Option<f32> {
        let detail = |polygon| Detail::new(&tile.shape, polygon);
        let mut listed =
            tile.shape.cells.at(point).filter(|it| self.polygons.binary_search(it).is_ok());
        listed.find_map(|it| detail(it).covering_height(point)).or_else(|| {
            let near = self.polygons.iter().filter(|&&it| {
                let Bounds { min, max } = tile.shape.polygon_bounds[it];
                (point.clamp(min, max) - point).xz().length() <= tile.cell_size()
            });
            Some(nearest_on_segments(flat(point), near.flat_map(|&it| detail(it).edges()))?.y)
        })
    }

    /// Adds the lines along which its surface goes through the top or the bottom of a box.
    pub(super) fn add_contours(
        &self,
        tile: &Tile,
        scale: Scale,
        bounds: &Bounds,
        edges: &mut Vec<Edge>,
    ) {
        let is_crossed = |&height: &f32| self.bounds.min.y < height && height < self.bounds.max.y;
        for height in [bounds.min.y, bounds.max.y].into_iter().filter(is_crossed) {
            // Two triangles must find the same point on the side that they share.
            let crossing = |[a, b]: [Vec3; 2]| {
                let [low, high] = if a.y < b.y { [a, b] } else { [b, a] };
                let share = f64::from((height - low.y) / (high.y - low.y));
                (low.y < height && height <= high.y)
                    .then(|| Point::round(scale.place(low).lerp(scale.place(high), share)))
            };
            let triangles =
                self.polygons.iter().flat_map(|&it| Detail::new(&tile.shape, it).triangles());
            let near = triangles.filter(|it| {
                it.iter().copied().fold(Bounds::EMPTY, Bounds::including).overlaps(bounds)
            });
            let mut ends = Vec::new();
            for triangle in near {
                let mut crossings = ring_edges(&triangle).filter_map(crossing);
                if let Some((from, to)) =
                    crossings.next().zip(crossings.next()).filter(|it| it.0 != it.1)
                {
                    ends.extend([[from, to], [to, from]]);
                }
            }
            ends.order_by(Ord::cmp);
            let extended = |[end, other]: [Point; 2]| {
                let is_loose = ends[ends.partition_point(|it| it[0] < end)..]
                    .get(1)
                    .is_none_or(|it| it[0] != end);
                let onward = (end.place() - other.place()).normalize()
                    * scale.units(tile.cell_size() * OVERSHOOT);
                if is_loose { Point::round(end.place() + onward) } else { end }
            };
            let once = ends.iter().filter(|[from, to]| from < to);
            edges.extend(once.map(|&[from, to]| Edge {
                ends: [[from, to], [to, from]].map(extended),
                weight: 0,
            }));
        }
    }
}
