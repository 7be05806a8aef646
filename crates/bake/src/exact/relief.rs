//! Adds vertices where triangles stray too far from the floor.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use walkable_cut::{Border, Point, Polygon, Triangulation};

use super::lattice::{Body, Lattice, floor};
use super::sheet::Sheet;
use crate::recast::Settings;

/// Heights are compared at points this many cells apart.
const SPACING: i32 = 2;

/// How near to the floor the mesh stays, in cells.
#[derive(Clone, Copy)]
pub(super) struct Tolerances {
    /// No point of a polygon is then nearer to another storey than to its own.
    pub(super) polygon: f64,
    /// Of an edge that is stitched to another.
    pub(super) seam: f64,
    /// Tiles join where their edges are within two climbs of each other.
    pub(super) tile_side: f64,
    pub(super) detail: f64,
}

impl Tolerances {
    pub(super) fn new(settings: &Settings, lattice: &Lattice, body: &Body) -> Self {
        let detail = lattice.in_cells(settings.detail_error() * settings.cell_height());
        Self {
            polygon: (body.height / 2.0).max(0.5),
            seam: body.height / 3.0,
            tile_side: (body.height / 3.0).min(0.75 * body.climb),
            detail: detail.min(body.height / 4.0).max(8.0 * body.slack),
        }
    }
}

/// A point of a line, with its height.
type Post = (Point, f64);

/// The point between two that is farthest above or below their line, if that is over `tolerance`.
fn worst_between(sheet: &Sheet<'_>, ends: [Post; 2], tolerance: f64, spacing: f64) -> Option<Post> {
    // Both sides of an edge must find the same.
    let [(from, low), (to, high)] = if ends[0].0 < ends[1].0 { ends } else { [ends[1], ends[0]] };
    let along = to.place() - from.place();
    let parts = (along.length() / (spacing * sheet.lattice().units_in_cell())) as u32;
    let mut worst = (tolerance, None);
    for share in (1..parts).map(|part| f64::from(part) / f64::from(parts)) {
        let point = Point::round(from.place() + along * share);
        let height = sheet.height_of(point);
        let error = (height - low - (high - low) * share).abs();
        if error > worst.0 {
            worst = (error, Some((point, height)));
        }
    }
    worst.1
}

/// Splits each border until it is within its tolerance of the floor.
pub(super) fn follow_the_floor(
    sheet: &Sheet<'_>,
    borders: Vec<Border>,
    tolerance: impl Fn(&Border) -> f64,
) -> Vec<Border> {
    let mut split = Vec::with_capacity(borders.len());
    let mut ends = Vec::new();
    for border in borders {
        let tolerance = tolerance(&border);
        if sheet.is_level(tolerance) {
            split.push(border);
            continue;
        }
        let [mut start, end] = border.ends.map(|end| (end, sheet.height_of(end)));
        ends.push(end);
        while let Some(end) = ends.pop() {
            if let Some(middle) = worst_between(sheet, [start, end], tolerance, 1.0) {
                ends.extend([end, middle]);
            } else {
                split.push(Border { ends: [start.0, end.0], ..border });
                start = end;
            }
        }
    }
    split
}

/// A layer's triangles, with a height for each vertex.
pub(super) struct Relief<'a> {
    sheet: &'a Sheet<'a>,
    pub(super) triangulation: Triangulation,
    pub(super) heights: Vec<f64>,
}

impl<'a> Relief<'a> {
    pub(super) fn new(sheet: &'a Sheet<'a>, borders: &[Border]) -> Self {
        let triangulation = Triangulation::new(&Vec::from_iter(borders.iter().map(|it| it.edge())));
        let heights = triangulation.points().iter().map(|&point| sheet.height_of(point)).collect();
        Self { sheet, triangulation, heights }
    }

    fn post(&self, vertex: u32) -> Post {
        (self.triangulation.points()[vertex as usize], self.heights[vertex as usize])
    }

    /// A vertex, in cells.
    fn vertex(&self, vertex: u32) -> DVec3 {
        let (point, height) = self.post(vertex);
        let place = self.sheet.lattice().to_cells(point.place());
        DVec3::new(place.x, height, place.y)
    }

    /// Makes convex polygons whose corners are within `tolerance` of a plane. See [`Triangulation::merge`].
    pub(super) fn merge(&mut self, most_corners: usize, tolerance: f64) -> Vec<Polygon> {
        let is_level = self.sheet.is_level(tolerance);
        let vertices = Vec::from_iter((0..self.heights.len() as u32).map(|it| self.vertex(it)));
        self.triangulation.merge(most_corners, |corners| {
            is_level
                || thickness(
                    corners.iter().map(|&it| vertices[it as usize] - vertices[corners[0] as usize]),
                ) <= tolerance
        })
    }

    /// Splits the edges between labels. `may_grow` is asked for the two labels before each.
    pub(super) fn refine_edges(
        &mut self,
        tolerance: f64,
        mut may_grow: impl FnMut([i32; 2]) -> bool,
    ) {
        self.refine(tolerance, |relief, triangle| {
            let label = relief.triangulation.labels()[triangle];
            let corners = relief.triangulation.corners(triangle);
            for side in 0..3 {
                let other = relief.triangulation.label_across(triangle, side);
                let ends = [side, (side + 1) % 3].map(|at| relief.post(corners[at]));
                if other < label
                    && let Some((point, height)) =
                        worst_between(relief.sheet, ends, tolerance, SPACING.into())
                    && may_grow([label, other])
                {
                    relief.triangulation.split(triangle, side, point);
                    return Some(height);
                }
            }
            None
        });
    }

    /// Adds vertices within the triangles. `may_grow` is asked for the label before each.
    pub(super) fn refine_insides(&mut self, tolerance: f64, mut may_grow: impl FnMut(i32) -> bool) {
        self.refine(tolerance, |relief, triangle| {
            let (point, height) = relief.worst_within(triangle, tolerance)?;
            may_grow(relief.triangulation.labels()[triangle]).then(|| {
                relief.triangulation.insert(triangle, point);
                height
            })
        });
    }

    /// Offers each new triangle to `improve`, which gives the height of any vertex that it adds.
    fn refine(&mut self, tolerance: f64, mut improve: impl FnMut(&mut Self, usize) -> Option<f64>) {
        let mut offered = Vec::new();
        let mut is_done = self.sheet.is_level(tolerance);
        while !std::mem::replace(&mut is_done, true) {
            offered.resize(self.triangulation.labels().len(), [0; 3]);
            for (triangle, offered) in offered.iter_mut().enumerate() {
                let corners = self.triangulation.corners(triangle);
                if self.triangulation.labels()[triangle] > 0
                    && std::mem::replace(offered, corners) != corners
                    && let Some(height) = improve(self, triangle)
                {
                    self.heights.resize(self.triangulation.points().len(), height);
                    is_done = false;
                }
            }
        }
    }

    /// The node in a triangle that is farthest from its plane, if that is over `tolerance`.
    fn worst_within(&self, triangle: usize, tolerance: f64) -> Option<Post> {
        let corners = self.triangulation.corners(triangle).map(|corner| self.vertex(corner));
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let gradient = normal.xz() / -normal.y;
        let label = self.triangulation.labels()[triangle];
        // For each side: its direction, and the least that a point's turn from it may be. A vertex
        // just beside a fixed edge would make a sliver.
        let sides = [0, 1, 2].map(|side| {
            let [from, to] = [side, (side + 1) % 3].map(|at| corners[at].xz());
            let is_fixed = self.triangulation.label_across(triangle, side) != label;
            (
                to - from,
                (to - from).perp_dot(from) + if is_fixed { 0.5 * from.distance(to) } else { 0.0 },
            )
        });
        let [a, b, c] = corners.map(|corner| corner.xz());
        let [low, high] = [a.min(b).min(c), a.max(b).max(c)];
        let samples = |low: f64, high: f64| {
            let spacing = f64::from(SPACING);
            (floor(low / spacing) + 1..=floor(high / spacing)).map(|it| it * SPACING)
        };
        let mut worst = (tolerance, None);
        for z in samples(low.y, high.y) {
            let [mut west, mut east] = [low.x, high.x];
            for (along, least) in sides {
                let spare = along.x * f64::from(z) - least;
                if along.y > 0.0 {
                    east = east.min(spare / along.y);
                } else if along.y < 0.0 {
                    west = west.max(spare / along.y);
                } else if spare < 0.0 {
                    east = f64::from(i16::MIN);
                }
            }
            for at in samples(west.min(high.x), east.max(low.x - 1.0)).map(|x| IVec2::new(x, z)) {
                let Some(node) = self.sheet.node_at(at) else { continue };
                let height = self.sheet.surface.nodes[node].height();
                let error = (height - corners[0].y - gradient.dot(DVec2::from(at) - a)).abs();
                if error > worst.0 {
                    worst = (error, Some((at, height)));
                }
            }
        }
        worst.1.map(|(at, height)| (self.sheet.lattice().point(at.into()), height))
    }
}

/// By how much the corners of a polygon differ in their height over its plane. They count from the first.
fn thickness(corners: impl Iterator<Item = DVec3> + Clone) -> f64 {
    let normal: DVec3 = corners.clone().zip(corners.clone().skip(1)).map(|(a, b)| a.cross(b)).sum();
    let rises = corners.map(|corner| corner.dot(normal) / normal.y);
    let [low, high] = rises.fold([0.0_f64; 2], |[low, high], it| [low.min(it), high.max(it)]);
    high - low
}
