//! A tile's polygons, and the checks that make them safe to index.

use std::ops::Range;

use glam::Vec3;
use smallvec::SmallVec;

use super::{AgentSize, Neighbor, TileCoord};
use crate::error::{MAX_COORDINATE, is_coordinate};
use crate::format::Spikes;
use crate::geometry::{Bounds, Ring};
use crate::{Error, ErrorKind, Result};

/// Detail triangles number a polygon's corners in a byte.
pub(crate) const MAX_CORNERS: usize = u8::MAX as usize;
/// No more than Detour's file holds, so that every tile can be exported.
pub(crate) const MAX_POLYGONS: usize = i16::MAX as usize;
pub(crate) const MAX_VERTICES: usize = u16::MAX as usize - 1;

/// One of a tile's four sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Toward the next column.
    PositiveX,
    /// Toward the next row.
    PositiveZ,
    /// Toward the previous column.
    NegativeX,
    /// Toward the previous row.
    NegativeZ,
}

impl Side {
    pub(crate) const ALL: [Self; 4] =
        [Self::PositiveX, Self::PositiveZ, Self::NegativeX, Self::NegativeZ];

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The axis that crosses this side, and the one that runs along it.
    pub(crate) fn axes(self) -> (usize, usize) {
        match self {
            Self::PositiveX | Self::NegativeX => (0, 2),
            Self::PositiveZ | Self::NegativeZ => (2, 0),
        }
    }

    pub(crate) fn offset(self) -> [i32; 2] {
        [[1, 0], [0, 1], [-1, 0], [0, -1]][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub(crate) coord: TileCoord,
    pub(crate) user_id: u32,
    pub(crate) agent: AgentSize,
    pub(crate) bounds: Bounds,
    pub(crate) cells_per_unit: f32,
}

/// What filters see of a polygon.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) struct Attributes {
    pub(crate) flags: u16,
    pub(crate) area: u8,
    /// What opens it if it is a shut door, or else 0.
    pub(crate) key: u8,
}

impl Attributes {
    pub(crate) fn new(area: u8, flags: u16) -> Self {
        Self { flags, area, key: 0 }
    }

    pub(crate) fn bits(self) -> u32 {
        u32::from(self.key) << 24 | u32::from(self.flags) << 8 | u32::from(self.area)
    }

    /// All that decides whether a standard filter passes it.
    #[inline]
    pub(crate) fn access(self) -> (u16, u8) {
        (self.flags, self.key)
    }
}

/// An edge of a polygon, from a vertex to that of the next edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct EdgeRecord {
    pub(crate) vertex: u16,
    pub(crate) across: Neighbor,
}

/// Where a polygon's share of the detail mesh is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DetailRange {
    pub(crate) first_vertex: u32,
    pub(crate) first_triangle: u32,
    pub(crate) vertex_count: u8,
    pub(crate) triangle_count: u8,
}

impl DetailRange {
    #[inline]
    pub(crate) fn vertices(&self) -> Range<usize> {
        self.first_vertex as usize
            ..(self.first_vertex as usize).saturating_add(self.vertex_count.into())
    }

    #[inline]
    pub(crate) fn triangles(&self) -> Range<usize> {
        self.first_triangle as usize
            ..(self.first_triangle as usize).saturating_add(self.triangle_count.into())
    }
}

/// The first two fields are all that queries read.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct TileData {
    /// Three corners, numbered through the polygon's vertices and then its detail vertices, and a
    /// byte with two bits for each edge, of which the lower marks the polygon's outline.
    pub(crate) detail_triangles: Vec<[u8; 4]>,
    pub(crate) header: Header,
    pub(crate) vertices: Vec<Vec3>,
    /// Those of every polygon in turn.
    pub(crate) edges: Vec<EdgeRecord>,
    /// Where each polygon's edges start, and where the last one's end.
    first_edges: Vec<u32>,
    pub(crate) details: Vec<DetailRange>,
    pub(crate) detail_vertices: Vec<Vec3>,
    pub(crate) spikes: Spikes,
}

impl TileData {
    pub(crate) fn empty(header: Header) -> Self {
        Self {
            header,
            vertices: Vec::new(),
            edges: Vec::new(),
            first_edges: vec![0],
            details: Vec::new(),
            detail_vertices: Vec::new(),
            detail_triangles: Vec::new(),
            spikes: Spikes::default(),
        }
    }

    pub(crate) fn reserve(&mut self, polygons: usize) {
        self.first_edges.reserve_exact(polygons);
    }

    /// Makes room for all that another has, and for some more polygons.
    pub(crate) fn reserve_like(&mut self, other: &Self, more: usize) {
        self.reserve(other.polygon_count() + more);
        self.details.reserve_exact(other.polygon_count() + more);
        self.vertices.reserve_exact(other.vertices.len() + 2 * more);
        self.edges.reserve_exact(other.edges.len() + 4 * more);
        self.detail_vertices.reserve_exact(other.detail_vertices.len());
        self.detail_triangles.reserve_exact(other.detail_triangles.len() + 2 * more);
    }

    #[inline]
    pub(crate) fn polygon_count(&self) -> usize {
        self.first_edges.len() - 1
    }

    #[inline]
    pub(crate) fn edges_of(&self, polygon: usize) -> &[EdgeRecord] {
        &self.edges[self.first_edges[polygon] as usize..self.first_edges[polygon + 1] as usize]
    }

    /// Each polygon's edges.
    pub(crate) fn outlines(&self) -> impl Iterator<Item = &[EdgeRecord]> {
        (0..self.polygon_count()).map(|polygon| self.edges_of(polygon))
    }

    /// The vertices at which an edge of a polygon starts and ends.
    #[inline]
    pub(crate) fn ends(&self, polygon: usize, edge: usize) -> [Vec3; 2] {
        vertices_of(self.edges_of(polygon), edge).map(|vertex| self.vertices[vertex])
    }

    /// A polygon's vertices as they are stored.
    pub(crate) fn ring(&self, polygon: usize) -> Ring {
        self.edges_of(polygon).iter().map(|edge| self.vertices[usize::from(edge.vertex)]).collect()
    }

    pub(crate) fn push_polygon(&mut self, edges: impl IntoIterator<Item = EdgeRecord>) {
        self.edges.extend(edges);
        self.first_edges.push(self.edges.len() as u32);
    }

    /// Appends the detail mesh of the next polygon that has none. The counts must fit a byte.
    pub(crate) fn push_detail(&mut self, vertices: &[Vec3], triangles: &[[u8; 4]]) {
        self.details.push(DetailRange {
            first_vertex: self.detail_vertices.len() as u32,
            first_triangle: self.detail_triangles.len() as u32,
            vertex_count: vertices.len() as u8,
            triangle_count: triangles.len() as u8,
        });
        self.detail_vertices.extend_from_slice(vertices);
        self.detail_triangles.extend_from_slice(triangles);
    }

    /// The same for a fan over a polygon's corners, which stands in for a detail mesh as in Detour.
    pub(crate) fn push_fan(&mut self, corners: usize) {
        let last = corners.clamp(1, MAX_CORNERS) as u8 - 1;
        let triangle =
            |corner| pack_triangle(([0, corner - 1, corner], [corner == 2, true, corner == last]));
        self.push_detail(&[], &SmallVec::<[_; 8]>::from_iter((2..=last).map(triangle)));
    }

    /// Makes sure that every index is in range and every number usable. Shapes are not judged:
    /// real files hold slivers, and queries survive them.
    pub(super) fn check(&self) -> Result<()> {
        self.header.check()?;
        check_count("polygons", self.polygon_count(), MAX_POLYGONS)?;
        check_count("vertices", self.vertices.len(), MAX_VERTICES)?;
        if let Some(vertex) =
            self.vertices.iter().chain(&self.detail_vertices).find(|&&at| !is_coordinate(at))
        {
            return Err(Error::data(format_args!(
                "vertex {vertex} is not finite, or beyond {MAX_COORDINATE:e}"
            )));
        }
        if self.details.len() != self.polygon_count() {
            let details = self.details.len();
            let polygons = self.polygon_count();
            return Err(Error::data(format_args!(
                "{details} detail meshes for {polygons} polygons; each needs one"
            )));
        }
        let claimed: usize = self.details.iter().map(|range| usize::from(range.vertex_count)).sum();
        if claimed > self.detail_vertices.len() {
            let held = self.detail_vertices.len();
            return Err(Error::data(format_args!(
                "the detail meshes use {claimed} vertices, of {held}"
            )));
        }
        (0..self.polygon_count()).try_for_each(|index| {
            let checked = self.check_outline(index).and_then(|()| self.check_detail(index));
            checked.map_err(|error| error.within(format_args!("polygon {index}")))
        })
    }

    fn check_outline(&self, index: usize) -> Result<()> {
        let edges = self.edges_of(index);
        if !(3..=MAX_CORNERS).contains(&edges.len()) {
            let count = edges.len();
            return Err(Error::data(format_args!(
                "{count} vertices; it must have 3 to {MAX_CORNERS}"
            )));
        }
        for &EdgeRecord { vertex, across } in edges {
            if usize::from(vertex) >= self.vertices.len() {
                let count = self.vertices.len();
                return Err(Error::data(format_args!("vertex {vertex} is named, of {count}")));
            }
            if let Neighbor::Polygon(other) = across
                && (usize::from(other) >= self.polygon_count() || usize::from(other) == index)
            {
                return Err(Error::data(
                    "a neighbor is neither another polygon of the tile nor one of its sides",
                ));
            }
        }
        Ok(())
    }

    fn check_detail(&self, index: usize) -> Result<()> {
        let range = &self.details[index];
        let (Some(vertices), Some(triangles)) = (
            self.detail_vertices.get(range.vertices()),
            self.detail_triangles.get(range.triangles()),
        ) else {
            return Err(Error::data("its detail mesh runs past the end of the tile's"));
        };
        let count = self.edges_of(index).len() + vertices.len();
        match triangles.iter().map(|&[a, b, c, _]| a.max(b).max(c)).max() {
            Some(last) if usize::from(last) >= count => {
                Err(Error::data(format_args!("a detail triangle names vertex {last}, of {count}")))
            }
            _ => Ok(()),
        }
    }
}

/// A detail triangle: its corners, and whether the edge from each to the next is on the outline.
pub(crate) fn pack_triangle(([a, b, c], outline): ([u8; 3], [bool; 3])) -> [u8; 4] {
    [a, b, c, u8::from(outline[0]) | u8::from(outline[1]) << 2 | u8::from(outline[2]) << 4]
}

/// The numbers of the vertices at which an edge of an outline starts and ends.
#[inline]
pub(crate) fn vertices_of(outline: &[EdgeRecord], edge: usize) -> [usize; 2] {
    let next = std::hint::select_unpredictable(edge + 1 == outline.len(), 0, edge + 1);
    [edge, next].map(|at| outline[at].vertex.into())
}

impl Header {
    fn check(&self) -> Result<()> {
        let Bounds { min, max } = self.bounds;
        if !(is_coordinate(min) && is_coordinate(max) && min.cmple(max).all()) {
            return Err(Error::data(format_args!(
                "bounds run from {min} to {max}; they must be finite and in order"
            )));
        }
        let sizes = Vec3::new(self.agent.height(), self.agent.radius(), self.agent.climb());
        if !is_coordinate(sizes) || sizes.min_element() < 0.0 {
            return Err(Error::data(format_args!(
                "{:?} must be finite and not negative",
                self.agent
            )));
        }
        if !(MAX_COORDINATE.recip()..=MAX_COORDINATE).contains(&self.cells_per_unit) {
            let size = self.cells_per_unit.recip();
            return Err(Error::data(format_args!(
                "the cell size is {size}; it must be finite and positive"
            )));
        }
        Ok(())
    }
}

fn check_count(name: &str, count: usize, limit: usize) -> Result<()> {
    match count {
        0 => Err(Error::data(format_args!("no {name}; leave an empty tile out"))),
        _ if count > limit => Err(Error::new(
            ErrorKind::TooLarge,
            format_args!(
                "{count} {name}, and a tile holds at most {limit}; use a smaller tile size"
            ),
        )),
        _ => Ok(()),
    }
}
