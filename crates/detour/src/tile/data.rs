//! What Detour's tile format says about the ground, and the checks that make it safe to index.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::Vec3;

use super::{AgentSize, Neighbor, TileCoord};
use crate::error::{MAX_COORDINATE, is_coordinate};
use crate::geometry::{Bounds, Ring};
use crate::{Error, ErrorKind, Result};

pub(crate) const MAX_CORNERS: usize = 6;
/// The top bit of a neighbor code marks a tile border, which leaves 15 for a polygon.
pub(crate) const MAX_POLYGONS: usize = BORDER as usize - 1;
pub(crate) const MAX_VERTICES: usize = u16::MAX as usize - 1;
const BORDER: u16 = 0x8000;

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
pub(crate) struct Surface {
    pub(crate) flags: u16,
    pub(crate) area: u8,
}

impl Surface {
    pub(crate) fn bits(self) -> u32 {
        u32::from(self.flags) << 8 | u32::from(self.area)
    }
}

/// A polygon as Detour stores it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Face {
    pub(crate) vertices: [u16; MAX_CORNERS],
    /// For each edge: 0 for a wall, a polygon's index plus 1, or `BORDER` and twice the side.
    pub(crate) codes: [u16; MAX_CORNERS],
    pub(crate) count: u8,
}

impl Face {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        usize::from(self.count)
    }

    #[inline]
    pub(crate) fn neighbor(&self, edge: usize) -> Neighbor {
        match self.codes[edge] {
            0 => Neighbor::Wall,
            code if code < BORDER => Neighbor::Polygon(code - 1),
            code => Neighbor::Tile(Side::ALL[usize::from(code >> 1) % 4]),
        }
    }

    pub(crate) fn set_neighbor(&mut self, edge: usize, neighbor: Neighbor) {
        self.codes[edge] = match neighbor {
            Neighbor::Wall => 0,
            Neighbor::Polygon(index) if usize::from(index) < MAX_POLYGONS => index + 1,
            // An index that does not fit becomes a code that the check refuses.
            Neighbor::Polygon(_) => u16::MAX,
            Neighbor::Tile(side) => BORDER | (side as u16) << 1,
        };
    }

    /// The first edge that has this polygon of the tile across it.
    #[inline]
    pub(crate) fn edge_to(&self, polygon: usize) -> Option<usize> {
        let matches = self
            .codes
            .iter()
            .rev()
            .fold(0_u32, |bits, &code| bits << 1 | u32::from(usize::from(code) == polygon + 1));
        Some(matches.trailing_zeros() as usize).filter(|&edge| edge < self.len())
    }

    /// The indices of an edge's two vertices.
    #[inline]
    pub(crate) fn edge(&self, edge: usize) -> [usize; 2] {
        let next = select_unpredictable(edge + 1 == self.len(), 0, edge + 1);
        [self.vertices[edge].into(), self.vertices[next].into()]
    }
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
    pub(crate) faces: Vec<Face>,
    pub(crate) details: Vec<DetailRange>,
    pub(crate) detail_vertices: Vec<Vec3>,
    /// The detail vertices that RecastDemo has on another storey, with the heights that it gives
    /// them. Only files show those.
    pub(crate) spikes: Vec<(u32, f32)>,
}

impl TileData {
    pub(crate) fn empty(header: Header) -> Self {
        let (vertices, detail_vertices) = Default::default();
        Self {
            header,
            vertices,
            faces: Vec::new(),
            details: Vec::new(),
            detail_vertices,
            detail_triangles: Vec::new(),
            spikes: Vec::new(),
        }
    }

    /// A polygon's vertices as they are stored.
    pub(crate) fn ring(&self, polygon: usize) -> Ring {
        let face = &self.faces[polygon];
        face.vertices[..face.len()]
            .iter()
            .map(|&vertex| self.vertices[usize::from(vertex)])
            .collect()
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

    /// Gives a detail vertex its true height, and remembers the one that it had.
    pub(crate) fn level_spike(&mut self, vertex: u32, height: f32) {
        if let Some(point) =
            self.detail_vertices.get_mut(vertex as usize).filter(|it| is_coordinate(**it))
        {
            self.spikes.push((vertex, std::mem::replace(&mut point.y, height)));
        }
    }

    /// Makes sure that every index is in range and every number usable. Shapes are not judged:
    /// real files hold slivers, and queries survive them.
    pub(super) fn check(&self) -> Result<()> {
        self.header.check()?;
        check_count("polygons", self.faces.len(), MAX_POLYGONS)?;
        check_count("vertices", self.vertices.len(), MAX_VERTICES)?;
        if let Some(vertex) =
            self.vertices.iter().chain(&self.detail_vertices).find(|&&at| !is_coordinate(at))
        {
            return Err(Error::data(format_args!(
                "vertex {vertex} is not finite, or beyond {MAX_COORDINATE:e}"
            )));
        }
        if self.details.len() != self.faces.len() {
            let details = self.details.len();
            let faces = self.faces.len();
            return Err(Error::data(format_args!(
                "{details} detail meshes for {faces} polygons; each needs one"
            )));
        }
        let claimed: usize = self.details.iter().map(|range| usize::from(range.vertex_count)).sum();
        if claimed > self.detail_vertices.len() {
            let held = self.detail_vertices.len();
            return Err(Error::data(format_args!(
                "the detail meshes use {claimed} vertices, of {held}"
            )));
        }
        (0..self.faces.len()).try_for_each(|index| {
            let checked = self.check_face(index).and_then(|()| self.check_detail(index));
            checked.map_err(|error| error.within(format_args!("polygon {index}")))
        })
    }

    fn check_face(&self, index: usize) -> Result<()> {
        let face = &self.faces[index];
        if !(3..=MAX_CORNERS).contains(&face.len()) {
            return Err(Error::data(format_args!(
                "{} vertices; it must have 3 to {MAX_CORNERS}",
                face.count
            )));
        }
        for (&vertex, &code) in face.vertices.iter().zip(&face.codes).take(face.len()) {
            if usize::from(vertex) >= self.vertices.len() {
                return Err(Error::data(format_args!(
                    "vertex {vertex} is named, of {}",
                    self.vertices.len()
                )));
            }
            let is_border = code & !0b110 == BORDER;
            if !is_border
                && (usize::from(code) > self.faces.len() || usize::from(code) == index + 1)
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
        let count = self.faces[index].len() + vertices.len();
        match triangles.iter().map(|&[a, b, c, _]| a.max(b).max(c)).max() {
            Some(last) if usize::from(last) >= count => {
                Err(Error::data(format_args!("a detail triangle names vertex {last}, of {count}")))
            }
            _ => Ok(()),
        }
    }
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
