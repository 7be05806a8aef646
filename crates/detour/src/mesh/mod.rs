//! The navmesh: tiles and links, joined into one graph.

mod grid;
mod index;
mod islands;
mod join;
mod links;
pub(crate) mod patch;
mod prune;
mod seam;
mod update;
mod validate;

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
pub use grid::TileGrid;
pub(crate) use grid::compass;
use index::TileIndex;
use islands::Islands;
use patch::Patch;
pub use validate::{Defect, DefectKind};

use crate::error::check_point;
use crate::{AgentSize, Error, Location, PolyRef, Polygon, Result, Tile, TileCoord};

/// Tiles and links, joined and ready for queries.
///
/// Queries take `&self`, so any number of threads can share a navmesh. A clone shares every tile
/// that it does not change: to update a running world, clone, change the clone, and publish it.
/// Answers do not depend on the order in which tiles arrived.
#[derive(Clone)]
#[doc(alias = "dtNavMesh")]
pub struct NavMesh {
    grid: TileGrid,
    pub(crate) slots: Vec<Slot>,
    vacant: Vec<usize>,
    /// The slots of the links, in the order in which they were added.
    link_slots: Vec<usize>,
    pub(crate) index: Arc<TileIndex>,
    islands: Arc<Islands>,
    /// Polygons and links together.
    pub(crate) node_count: usize,
    /// Counts the changes.
    pub(crate) clock: u64,
    /// A hash of the changes.
    revision: u64,
}

/// Holds a tile or a link.
#[derive(Clone)]
pub(crate) struct Slot {
    pub(crate) patch: Arc<Patch>,
    generation: u32,
    /// How many polygons the slots before it hold, which gives each polygon a dense number.
    pub(crate) first_node: usize,
    /// The clock when the patch last changed.
    pub(crate) changed: u64,
}

impl NavMesh {
    /// A navmesh with no tiles yet.
    #[doc(alias = "init")]
    pub fn new(grid: TileGrid) -> Self {
        Self {
            grid,
            slots: Vec::new(),
            vacant: Vec::new(),
            link_slots: Vec::new(),
            index: Arc::new(TileIndex::new(Vec::new())),
            islands: Arc::default(),
            node_count: 0,
            clock: 0,
            revision: 0,
        }
    }

    /// A navmesh of these tiles, given in any order.
    ///
    /// # Errors
    /// If two tiles have the same place, or one lies outside its place in the grid.
    pub fn from_tiles(grid: TileGrid, tiles: impl IntoIterator<Item = Tile>) -> Result<Self> {
        let mut mesh = Self::new(grid);
        mesh.update_tiles([], tiles)?;
        Ok(mesh)
    }

    /// The grid that the tiles sit on.
    #[doc(alias = "getParams")]
    #[inline]
    pub fn grid(&self) -> &TileGrid {
        &self.grid
    }

    /// A number to compare with an earlier one, to tell that tiles, links, flags or areas have changed.
    /// A clone has the same one until either changes; a navmesh with other contents has another.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The agent that the first tile was baked for, if there is a tile.
    pub fn agent_size(&self) -> Option<AgentSize> {
        self.tiles().next().map(Tile::agent_size)
    }

    /// The lowest and highest corner of the box around all polygons, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        (self.tile_count() > 0).then(|| self.index.bounds.to_arrays())
    }

    /// How many tiles there are.
    pub fn tile_count(&self) -> usize {
        self.index.entries.len()
    }

    /// How many polygons there are, links aside.
    #[inline]
    pub fn polygon_count(&self) -> usize {
        self.index.polygon_count
    }

    /// The tiles, row by row, with their present flags and areas.
    #[doc(alias = "getTile")]
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.index.entries.iter().filter_map(|entry| self.slots[entry.slot].patch.tile())
    }

    /// The tile in a place, if there is one.
    #[doc(alias = "getTileAt")]
    pub fn tile(&self, coord: TileCoord) -> Option<&Tile> {
        self.slots[self.index.slot(coord)?].patch.tile()
    }

    /// Every polygon, tile by tile. Links are not among them.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.index.entries.iter().flat_map(|entry| self.slot_polygons(entry.slot))
    }

    /// The polygons of the tile in a place, in their stored order; none if there is no tile.
    #[doc(alias = "getPolyRefBase")]
    pub fn tile_polygons(&self, coord: TileCoord) -> impl Iterator<Item = Polygon<'_>> {
        self.index.slot(coord).into_iter().flat_map(|slot| self.slot_polygons(slot))
    }

    /// The polygon or link that a reference names.
    ///
    /// # Errors
    /// If the reference is stale.
    #[doc(alias = "getTileAndPolyByRef", alias = "isValidPolyRef")]
    #[inline]
    pub fn polygon(&self, id: PolyRef) -> Result<Polygon<'_>> {
        self.find(id).ok_or_else(|| Error::stale(id))
    }

    #[inline]
    pub(crate) fn find(&self, id: PolyRef) -> Option<Polygon<'_>> {
        let slot = self.slots.get(id.slot()).filter(|slot| slot.generation == id.generation())?;
        Some(Polygon {
            mesh: self,
            patch: &slot.patch,
            record: slot.patch.polygons.get(id.index())?,
            id,
        })
    }

    /// Checks a location that a caller gave, and moves its point onto its polygon if it is beside it.
    #[inline]
    pub(crate) fn resolve(&self, location: Location) -> Result<(Polygon<'_>, Vec3)> {
        let point = check_point("a location's point", location.point)?;
        let polygon = self.polygon(location.polygon)?;
        if polygon.is_link() {
            return Err(Error::argument(
                "a query cannot start or end on a link; use one of the link's ends",
            ));
        }
        Ok((polygon, polygon.clamp(point)))
    }

    #[inline]
    pub(crate) fn first_polygon(&self, slot: usize) -> PolyRef {
        PolyRef::first_in(slot, self.slots[slot].generation)
    }

    #[inline]
    pub(crate) fn slot_polygon(&self, slot: usize, index: usize) -> Polygon<'_> {
        let patch = &*self.slots[slot].patch;
        Polygon {
            mesh: self,
            patch,
            record: &patch.polygons[index],
            id: self.first_polygon(slot).with_index(index),
        }
    }

    pub(crate) fn slot_polygons(&self, slot: usize) -> impl Iterator<Item = Polygon<'_>> + Clone {
        (0..self.slots[slot].patch.polygons.len()).map(move |index| self.slot_polygon(slot, index))
    }

    /// The tile of a polygon that is known to be current, even if its patch is still pending.
    fn tile_of(&self, polygon: PolyRef) -> Option<&Tile> {
        self.slots[polygon.slot()].patch.tile()
    }
}

impl From<Tile> for NavMesh {
    /// A navmesh of one tile, on the grid [around](TileGrid::around) it.
    fn from(tile: Tile) -> Self {
        let mut mesh = Self::new(TileGrid::around(&tile));
        mesh.apply(&[], vec![tile]);
        mesh
    }
}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("tiles", &self.tile_count())
            .field("polygons", &self.polygon_count())
            .field("links", &self.link_slots.len())
            .field("revision", &self.revision)
            .finish()
    }
}
