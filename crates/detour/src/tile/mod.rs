//! A tile: the polygons of one square of the world, which know nothing yet of their neighbors.

#[cfg(feature = "recast")]
mod baked;
mod builder;
mod cells;
pub(crate) mod data;
mod detail;
mod prepare;

use std::fmt;
use std::sync::Arc;

pub use builder::{Neighbor, TileBuilder};
pub use data::Side;
use data::{Attributes, TileData};
pub(crate) use detail::Detail;
pub(crate) use prepare::{BorderEdge, Prepared};

use crate::Result;

/// A tile's place in the [`TileGrid`](crate::TileGrid). Ordered row by row, then by layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileCoord {
    z: i32,
    x: i32,
    layer: i32,
}

impl TileCoord {
    /// The place in column `x` and row `z`, on layer 0.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { z, x, layer: 0 }
    }

    /// Sets the layer. Only tiles from Detour's tile cache use more than one.
    #[must_use]
    pub const fn with_layer(self, layer: i32) -> Self {
        Self { layer, ..self }
    }

    /// The column.
    pub const fn x(self) -> i32 {
        self.x
    }

    /// The row, which Detour calls `y`.
    pub const fn z(self) -> i32 {
        self.z
    }

    /// The layer.
    pub const fn layer(self) -> i32 {
        self.layer
    }

    pub(crate) const fn column(self) -> [i32; 2] {
        [self.x, self.z]
    }
}

impl fmt::Display for TileCoord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layer {
            0 => write!(f, "({}, {})", self.x, self.z),
            layer => write!(f, "({}, {}, layer {layer})", self.x, self.z),
        }
    }
}

/// The size of the agent that a tile was baked for, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AgentSize {
    height: f32,
    radius: f32,
    climb: f32,
}

impl AgentSize {
    /// An agent's radius, its height, and the highest step that it can climb.
    pub const fn new(radius: f32, height: f32, climb: f32) -> Self {
        Self { height, radius, climb }
    }

    /// The headroom that the agent needs.
    pub const fn height(self) -> f32 {
        self.height
    }

    /// How far the navmesh keeps from walls.
    pub const fn radius(self) -> f32 {
        self.radius
    }

    /// The highest step that the agent can climb.
    pub const fn climb(self) -> f32 {
        self.climb
    }

    /// Extents that suit [`NavMesh::nearest`](crate::NavMesh::nearest): the height sideways, and
    /// twice that vertically.
    pub const fn extents(self) -> [f32; 3] {
        [self.height, 2.0 * self.height, self.height]
    }
}

/// The polygons of one square of the world, checked and ready to join a [`NavMesh`](crate::NavMesh).
///
/// A tile never changes, and its clones share its memory. Make one with a [`TileBuilder`] or
/// [`Tile::from_bytes`], on any thread. Two tiles are equal if they hold the same numbers.
#[derive(Clone)]
#[doc(alias = "dtMeshTile")]
pub struct Tile {
    pub(crate) shape: Arc<Prepared>,
    /// Kept apart so that opening a door does not copy the geometry.
    pub(crate) surfaces: Arc<[Attributes]>,
}

impl Tile {
    pub(crate) fn new(data: TileData, surfaces: Vec<Attributes>) -> Result<Self> {
        data.check().map_err(|error| error.within(format_args!("tile {}", data.header.coord)))?;
        Ok(Self { shape: Arc::new(Prepared::new(data)), surfaces: surfaces.into() })
    }

    #[inline]
    pub(crate) fn data(&self) -> &TileData {
        &self.shape.data
    }

    /// Its place in the grid.
    pub fn coord(&self) -> TileCoord {
        self.data().header.coord
    }

    /// The lowest and highest corner of the box that it was baked in.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.data().header.bounds.to_arrays()
    }

    /// The agent that it was baked for.
    #[inline]
    pub fn agent_size(&self) -> AgentSize {
        self.data().header.agent
    }

    /// The width of the cells that it was baked with, to within rounding: Detour stores the reciprocal.
    pub fn cell_size(&self) -> f32 {
        self.data().header.cells_per_unit.recip()
    }

    /// The number given to [`TileBuilder::with_user_id`].
    pub fn user_id(&self) -> u32 {
        self.data().header.user_id
    }

    /// How many polygons it has.
    pub fn polygon_count(&self) -> usize {
        self.surfaces.len()
    }

    /// For each polygon, the box around it, its area and its flags.
    #[doc(hidden)]
    pub fn boxes(&self) -> impl Iterator<Item = ([[f32; 3]; 2], u8, u16)> {
        let polygons = self.shape.polygon_bounds.iter().zip(self.surfaces.iter());
        polygons.map(|(bounds, surface)| (bounds.to_arrays(), surface.area, surface.flags))
    }

    /// The same tile, with the flags that `flags_of` gives for each of those.
    #[doc(hidden)]
    pub fn with_flags(&self, flags_of: impl Fn([[f32; 3]; 2], u8, u16) -> u16) -> Self {
        let flags = self.boxes().map(|(bounds, area, flags)| flags_of(bounds, area, flags));
        let surfaces =
            flags.zip(self.surfaces.iter()).map(|(flags, &old)| Attributes { flags, ..old });
        Self { shape: self.shape.clone(), surfaces: surfaces.collect() }
    }

    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape) || self.data() == other.data()
    }
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        self.surfaces == other.surfaces && self.has_shape_of(other)
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tile")
            .field("coord", &self.coord())
            .field("polygons", &self.polygon_count())
            .finish()
    }
}
