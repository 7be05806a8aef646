//! Makes a tile from a polygon mesh in cell units.

use glam::Vec3;
use smallvec::SmallVec;

use super::data::{Attributes, EdgeRecord, Header, MAX_CORNERS, TileData, pack_triangle};
use super::{AgentSize, Side, Tile, TileCoord};
use crate::error::check_area;
use crate::geometry::Bounds;
use crate::{Error, ErrorKind, Result};

/// What lies across an edge of a polygon that is given to a [`TileBuilder`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighbor {
    /// Nothing.
    Wall,
    /// Another polygon of the same tile, by the order in which they are pushed.
    Polygon(u16),
    /// Whatever the next tile on that side has there.
    Tile(Side),
}

/// Makes a [`Tile`] from a polygon mesh in cell units, with the same bits as Detour's builder.
///
/// Polygons are convex and wind as Recast's do: +z, then +x, then -z, then -x.
///
/// ```
/// use walkable_detour::{AgentSize, Neighbor, TileBuilder};
///
/// let bounds = [[0.0; 3], [10.0, 2.0, 10.0]];
/// let mut builder = TileBuilder::new(bounds, 0.5, 0.2, AgentSize::new(0.6, 2.0, 0.9))
///     .with_vertices([[0, 0, 0], [0, 0, 20], [20, 0, 20], [20, 0, 0]]);
/// builder.push_polygon((0..4).map(|vertex| (vertex, Neighbor::Wall)), 0, 1)?;
/// assert_eq!(builder.build()?.polygon_count(), 1);
/// # Ok::<(), walkable_detour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "dtCreateNavMeshData", alias = "dtNavMeshCreateParams")]
pub struct TileBuilder {
    pub(super) data: TileData,
    surfaces: Vec<Attributes>,
    cell: Vec3,
}

impl TileBuilder {
    /// Starts a tile at (0, 0) that was baked in `bounds`: its lowest and its highest corner.
    pub fn new(
        bounds: [impl Into<[f32; 3]>; 2],
        cell_size: f32,
        cell_height: f32,
        agent: AgentSize,
    ) -> Self {
        let bounds: [[f32; 3]; 2] = bounds.map(Into::into);
        let bounds = Bounds { min: bounds[0].into(), max: bounds[1].into() };
        let header = Header {
            coord: TileCoord::default(),
            user_id: 0,
            agent,
            bounds,
            cells_per_unit: 1.0 / cell_size,
        };
        Self {
            data: TileData::empty(header),
            surfaces: Vec::new(),
            cell: Vec3::new(cell_size, cell_height, cell_size),
        }
    }

    /// Sets the tile's place in the grid.
    #[must_use]
    pub fn with_coord(mut self, coord: TileCoord) -> Self {
        self.data.header.coord = coord;
        self
    }

    /// Sets a number that is stored with the tile, and means nothing to this crate.
    #[must_use]
    pub fn with_user_id(mut self, id: u32) -> Self {
        self.data.header.user_id = id;
        self
    }

    /// Sets the vertices, in cells from the lowest corner of the bounds.
    #[must_use]
    pub fn with_vertices(mut self, vertices: impl IntoIterator<Item = [u16; 3]>) -> Self {
        let origin = self.data.header.bounds.min;
        let cell = self.cell;
        self.data.vertices =
            vertices.into_iter().map(|at| origin + Vec3::from(at.map(f32::from)) * cell).collect();
        self
    }

    /// Sets the vertices in world units, for polygons that were not made from cells.
    #[must_use]
    pub fn with_points(mut self, points: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Self {
        self.data.vertices = points.into_iter().map(|point| Vec3::from(point.into())).collect();
        self
    }

    /// Adds a polygon: each of its vertices, with what lies across the edge from it to the next.
    ///
    /// # Errors
    /// If it does not have 3 to 255 vertices, or its area is above 63.
    pub fn push_polygon(
        &mut self,
        edges: impl IntoIterator<Item = (u16, Neighbor)>,
        area: u8,
        flags: u16,
    ) -> Result<()> {
        let edges: SmallVec<[_; 8]> = edges.into_iter().take(MAX_CORNERS + 1).collect();
        if !(3..=MAX_CORNERS).contains(&edges.len()) {
            let index = self.surfaces.len();
            return Err(Error::argument(format_args!(
                "polygon {index} must have 3 to {MAX_CORNERS} vertices"
            )));
        }
        self.surfaces.push(Attributes::new(check_area(area)?, flags));
        self.data
            .push_polygon(edges.into_iter().map(|(vertex, across)| EdgeRecord { vertex, across }));
        Ok(())
    }

    /// Adds the detail mesh of the next polygon that has none. Give one to every polygon or to none.
    ///
    /// `vertices` are those that the detail mesh adds, in world units. A triangle is three corners,
    /// numbered through the polygon's own vertices and then these, and says for the edge from each
    /// corner to the next whether it lies on the polygon's outline.
    ///
    /// # Errors
    /// If there are more than 255 vertices or triangles.
    pub fn push_detail(
        &mut self,
        vertices: impl IntoIterator<Item = [f32; 3]>,
        triangles: impl IntoIterator<Item = ([u8; 3], [bool; 3])>,
    ) -> Result<()> {
        const LIMIT: usize = u8::MAX as usize;
        let vertices: SmallVec<[_; 32]> =
            vertices.into_iter().take(LIMIT + 1).map(Vec3::from).collect();
        let triangles: SmallVec<[_; 64]> =
            triangles.into_iter().take(LIMIT + 1).map(pack_triangle).collect();
        if vertices.len().max(triangles.len()) > LIMIT {
            let index = self.data.details.len();
            return Err(Error::new(
                ErrorKind::TooLarge,
                format_args!(
                    "detail mesh {index} has over {LIMIT} vertices or triangles; sample it more coarsely"
                ),
            ));
        }
        self.data.push_detail(&vertices, &triangles);
        Ok(())
    }

    /// Checks the tile and prepares it for queries.
    ///
    /// # Errors
    /// If it is empty, has more than 32,767 polygons or 65,534 vertices, names a vertex or a
    /// neighbor that it does not have, or holds a number that is not finite.
    pub fn build(mut self) -> Result<Tile> {
        if !self.cell.cmpgt(Vec3::ZERO).all() {
            let size = self.cell.x;
            let height = self.cell.y;
            return Err(Error::argument(format_args!(
                "cells are {size} wide and {height} high; both must be positive"
            )));
        }
        if self.data.details.is_empty() {
            for polygon in 0..self.data.polygon_count() {
                self.data.push_fan(self.data.edges_of(polygon).len());
            }
        }
        self.data.edges.shrink_to_fit();
        Tile::new(self.data, self.surfaces)
    }
}
