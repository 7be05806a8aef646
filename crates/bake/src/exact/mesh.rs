//! Gathers the layers' polygons, and makes a tile of them.

use glam::Vec2;
use rustc_hash::FxHashMap;
use walkable_cut::{Border, Point};

use super::relief::{Relief, Tolerances};
use super::sheet::Sheet;
use crate::detour::collections::DisjointSets;
use crate::detour::{AgentSize, Neighbor, Side, Tile, TileBuilder};
use crate::message::setting;
use crate::places::bounds_of;
use crate::recast::{Settings, WALKABLE};
use crate::{ErrorKind, Job, Result};

/// What a tile can hold.
const MOST_POLYGONS: usize = 32_767;
const MOST_VERTICES: usize = 65_534;
/// Each makes up to two triangles, of which a polygon can have 255.
const MOST_DETAIL_VERTICES: usize = 120;

/// What is no wider than this many units comes of rounding.
const SLIVER: f64 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub(super) point: Point,
    /// In the level.
    pub(super) position: [f32; 3],
    /// The number of its layer's first vertex.
    pub(super) layer: u32,
}

pub(super) struct Polygon {
    /// In the order of the navmesh, which has the polygon on their right.
    pub(super) corners: Vec<u32>,
    area: u8,
    detail_vertices: Vec<[f32; 3]>,
    /// They count through the corners, and then those vertices.
    detail_triangles: Vec<([u32; 3], [bool; 3])>,
}

#[derive(Default)]
pub(super) struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    pub(super) polygons: Vec<Polygon>,
}

impl Mesh {
    /// Both, side by side.
    pub(super) fn and(mut self, mut other: Self) -> Self {
        let first = self.vertices.len() as u32;
        self.vertices
            .extend(other.vertices.iter().map(|&it| Vertex { layer: it.layer + first, ..it }));
        other.polygons.iter_mut().flat_map(|it| &mut it.corners).for_each(|it| *it += first);
        self.polygons.append(&mut other.polygons);
        self
    }

    pub(super) fn add_layer(
        &mut self,
        sheet: &Sheet<'_>,
        borders: &[Border],
        tolerances: Tolerances,
        most_corners: usize,
    ) {
        let mut relief = Relief::new(sheet, borders);
        relief.refine_insides(tolerances.polygon, |_| true);
        let polygons = relief.merge(most_corners, tolerances.polygon);

        let mut added = vec![0; polygons.len() + 1];
        let mut may_grow = |labels: &[i32]| {
            labels.iter().for_each(|&label| added[label as usize] += usize::from(label > 0));
            labels.iter().all(|&label| added[label as usize] <= MOST_DETAIL_VERTICES)
        };
        relief.refine_edges(tolerances.detail, |labels| may_grow(&labels));
        relief.refine_insides(tolerances.detail, |label| may_grow(&[label]));

        let triangulation = &relief.triangulation;
        let layer = self.vertices.len() as u32;
        self.vertices.extend(triangulation.points().iter().zip(&relief.heights).map(
            |(&point, &height)| Vertex {
                point,
                position: sheet.lattice().in_level(point, height),
                layer,
            },
        ));
        let mut triangles =
            Vec::from_iter(triangulation.labels().iter().copied().zip(0..).filter(|it| it.0 > 0));
        triangles.sort_unstable();
        for (polygon, triangles) in polygons.into_iter().zip(triangles.chunk_by(|a, b| a.0 == b.0))
        {
            let mut vertices = polygon.corners;
            vertices.reverse();
            let corners = Vec::from_iter(vertices.iter().map(|vertex| layer + vertex));
            let mut number_of = |vertex: u32| {
                vertices.iter().position(|&it| it == vertex).unwrap_or_else(|| {
                    vertices.push(vertex);
                    vertices.len() - 1
                }) as u32
            };
            let detail_triangles = Vec::from_iter(triangles.iter().map(|&(label, triangle)| {
                let [a, b, c] = triangulation.corners(triangle);
                let on_outline =
                    [2, 1, 0].map(|side| triangulation.label_across(triangle, side) != label);
                ([a, c, b].map(&mut number_of), on_outline)
            }));
            let detail_vertices = vertices[corners.len()..]
                .iter()
                .map(|&it| self.vertices[(layer + it) as usize].position)
                .collect();
            let area = polygon.label.min(WALKABLE.into()) as u8;
            self.polygons.push(Polygon { corners, area, detail_vertices, detail_triangles });
        }
    }

    /// Drops the slivers that rounding leaves, and the islands of less than `least_area`, in units.
    pub(super) fn drop_specks(&mut self, least_area: f64, borders: Option<[Point; 2]>) {
        let mut islands = DisjointSets::new(self.vertices.len());
        for [from, to] in self.polygons.iter().flat_map(Polygon::edges) {
            islands.join(from as usize, to as usize);
        }
        let (island_of, count) = islands.into_labels();
        let island = |polygon: &Polygon| island_of[polygon.corners[0] as usize] as usize;
        // Each one's area, its longest edge, and whether it goes on in another tile.
        let mut measures = vec![(0.0, 0.0_f64, false); count];
        for polygon in &self.polygons {
            let (area, longest, goes_on) = &mut measures[island(polygon)];
            for ends @ [from, to] in
                polygon.edges().map(|it| it.map(|at| self.vertices[at as usize].point))
            {
                *area +=
                    self.vertices[polygon.corners[0] as usize].point.turn(to, from) as f64 / 2.0;
                *longest = longest.max(from.place().distance(to.place()));
                *goes_on |= borders.is_some_and(|it| beyond(it, ends) != Neighbor::Wall);
            }
        }
        self.polygons.retain(|polygon| {
            let (area, longest, goes_on) = measures[island(polygon)];
            area > SLIVER * longest && (goes_on || area >= least_area)
        });
        let all = std::mem::take(&mut self.vertices);
        let mut numbers = vec![None; all.len()];
        for corner in self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                self.vertices.push(all[*corner as usize]);
                self.vertices.len() as u32 - 1
            });
        }
    }

    /// `square` is the tile's lowest and highest corner, and `borders` the same where it has neighbors.
    pub(super) fn into_tile(
        self,
        settings: &Settings,
        square: [Vec2; 2],
        borders: Option<[Point; 2]>,
        job: &Job<'_>,
    ) -> Result<Option<Tile>> {
        if self.polygons.is_empty() {
            return Ok(None);
        }
        if self.polygons.len() > MOST_POLYGONS || self.vertices.len() > MOST_VERTICES {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "tile {} has {} polygons and {} vertices, and the limits are {MOST_POLYGONS} and \
                 {MOST_VERTICES}; use a smaller tile size, such as {}",
                job.place,
                self.polygons.len(),
                self.vertices.len(),
                setting("tile-size 128")
            )));
        }
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let details = self.polygons.iter().flat_map(|polygon| &polygon.detail_vertices);
        let [low, high] = bounds_of(positions.clone().chain(details.copied()));
        let [[west, south], [east, north]] = square.map(|corner| corner.to_array());
        let mut builder = TileBuilder::new(
            [[west, low[1], south], [east, high[1] + settings.agent_height(), north]],
            settings.cell_size(),
            settings.cell_height(),
            AgentSize::new(
                settings.agent_radius(),
                settings.agent_height(),
                settings.agent_climb(),
            ),
        )
        .with_coord(job.place)
        .with_points(positions);

        let mut owners = FxHashMap::default();
        for (polygon, number) in self.polygons.iter().zip(0_u16..) {
            owners.extend(polygon.edges().map(|edge| (edge, number)));
        }
        for (polygon, number) in self.polygons.iter().zip(0_u16..) {
            let across = |[from, to]: [u32; 2]| match owners.get(&[to, from]) {
                Some(&other) if owners[&[from, to]] == number && other != number => {
                    Neighbor::Polygon(other)
                }
                _ => borders.map_or(Neighbor::Wall, |it| {
                    beyond(it, [from, to].map(|it| self.vertices[it as usize].point))
                }),
            };
            let (area, flags) = (job.surface_of)(polygon.area);
            builder.push_polygon(
                polygon.edges().map(|edge| (edge[0] as u16, across(edge))),
                area,
                flags,
            )?;
            builder.push_detail(
                polygon.detail_vertices.iter().copied(),
                polygon
                    .detail_triangles
                    .iter()
                    .map(|&(corners, sides)| (corners.map(|it| it as u8), sides)),
            )?;
        }
        Ok(Some(builder.build()?))
    }
}

impl Polygon {
    /// Adds corners that lie on an edge, before the one of this number.
    pub(super) fn insert_corners(
        &mut self,
        before: usize,
        corners: impl ExactSizeIterator<Item = u32>,
    ) {
        let count = corners.len() as u32;
        if count > 0 {
            self.corners.splice(before..before, corners);
            let numbers = self.detail_triangles.iter_mut().flat_map(|triangle| &mut triangle.0);
            numbers.filter(|it| **it as usize >= before).for_each(|it| *it += count);
        }
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let corners = &self.corners;
        (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
    }
}

/// What is across an edge that no polygon of the tile shares.
pub(super) fn beyond([low, high]: [Point; 2], [from, to]: [Point; 2]) -> Neighbor {
    let lines = [
        (Side::NegativeX, from.x == low.x && to.x == low.x),
        (Side::PositiveX, from.x == high.x && to.x == high.x),
        (Side::NegativeZ, from.z == low.z && to.z == low.z),
        (Side::PositiveZ, from.z == high.z && to.z == high.z),
    ];
    lines.into_iter().find(|it| it.1).map_or(Neighbor::Wall, |it| Neighbor::Tile(it.0))
}
