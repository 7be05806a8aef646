//! The navmesh: tiles and links, joined into one graph.

mod census;
mod fingerprint;
mod grid;
mod index;
mod islands;
mod join;
mod link_index;
mod links;
pub(crate) mod patch;
mod prune;
mod seam;
mod slots;
mod update;
mod validate;

use std::fmt;

use census::Census;
pub(crate) use census::Holder;
use glam::Vec3;
pub use grid::TileGrid;
pub(crate) use grid::compass;
use index::TileIndex;
use islands::Islands;
use link_index::LinkIndex;
use patch::Patch;
use slots::Slots;
pub use validate::{Defect, DefectKind};

use crate::error::check_point;
use crate::geometry::Bounds;
use crate::overlay::Overlay;
use crate::{AgentSize, Error, Location, PolyRef, Polygon, Result, Tile, TileCoord};

/// So many take about 1.5 MB.
const POLYGONS_IN_CACHE: usize = 4000;

/// Tiles and links, joined and ready for queries.
///
/// Queries take `&self`, so any number of threads can share a navmesh. A clone takes next to no
/// time, and shares all that it does not change: to update a running world, clone, change the clone,
/// and publish it. A change costs as much as the tiles that it touches, whatever the size of the
/// navmesh. Answers do not depend on the order in which tiles arrived.
#[derive(Clone)]
#[doc(alias = "dtNavMesh")]
pub struct NavMesh {
    grid: TileGrid,
    pub(crate) slots: Slots,
    pub(crate) index: TileIndex,
    links: LinkIndex,
    islands: Islands,
    pub(crate) census: Census,
    /// The index for long routes.
    pub(crate) overlay: Option<Overlay>,
    /// Counts the changes.
    pub(crate) clock: u64,
    /// A hash of the changes.
    history: u64,
}

impl NavMesh {
    /// A navmesh with no tiles yet.
    #[doc(alias = "init")]
    pub fn new(grid: TileGrid) -> Self {
        Self {
            grid,
            slots: Slots::default(),
            index: TileIndex::default(),
            links: LinkIndex::default(),
            islands: Islands::default(),
            census: Census::default(),
            overlay: None,
            clock: 0,
            history: 0,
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
        self.clock << 32 | self.history >> 32
    }

    /// The agent that the first tile was baked for, if there is a tile.
    #[inline]
    pub fn agent_size(&self) -> Option<AgentSize> {
        self.index.first_agent()
    }

    /// The lowest and highest corner of the box around all polygons, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.index.bounds()
    }

    /// How many tiles there are.
    pub fn tile_count(&self) -> usize {
        self.index.len()
    }

    /// How many polygons there are, links aside.
    #[inline]
    pub fn polygon_count(&self) -> usize {
        self.index.polygon_count
    }

    /// Whether a query is likely to find its polygons outside the processor's cache.
    #[inline(always)]
    pub(crate) fn outgrows_cache(&self) -> bool {
        self.polygon_count() > POLYGONS_IN_CACHE
    }

    /// The tiles, row by row, with their present flags and areas.
    #[doc(alias = "getTile")]
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.tile_patches().filter_map(Patch::tile)
    }

    /// The tile in a place, if there is one.
    #[doc(alias = "getTileAt")]
    pub fn tile(&self, coord: TileCoord) -> Option<&Tile> {
        self.tile_in(self.index.slot(coord)?)
    }

    /// The tiles of every layer in column `x` and row `z`, lowest layer first.
    #[doc(alias = "getTilesAt")]
    pub fn tiles_at(&self, x: i32, z: i32) -> impl Iterator<Item = &Tile> {
        self.index.column([x, z]).iter().filter_map(|entry| self.tile_in(entry.slot()))
    }

    /// Every polygon, tile by tile. Links are not among them.
    pub fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> {
        self.index.summaries().flat_map(|tile| self.slot_polygons(tile.slot))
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

    #[inline(always)]
    pub(crate) fn find(&self, id: PolyRef) -> Option<Polygon<'_>> {
        let patch = self.slots.find(id)?;
        Some(Polygon { mesh: self, patch, record: patch.polygons.get(id.index())?, id })
    }

    /// The tiles and links that may differ between two navmeshes, each as its first polygon in the one
    /// and in the other. This is quick for two that were once the same.
    #[doc(hidden)]
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = [Option<Polygon<'a>>; 2]> {
        self.slots
            .unshared(&other.slots)
            .map(move |slot| [self, other].map(|it| it.slot_polygons(slot).next()))
    }

    /// Whether a polygon is there, and its tile has not changed since the clock showed `since`.
    pub(crate) fn is_unchanged(&self, id: PolyRef, since: u64) -> bool {
        self.find(id).is_some_and(|polygon| polygon.patch.changed <= since)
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
    pub(crate) fn polygon_in<'a>(&'a self, patch: &'a Patch, index: usize) -> Polygon<'a> {
        let id = patch.home.first.with_index(index);
        Polygon { mesh: self, patch, record: &patch.polygons[index], id }
    }

    pub(crate) fn slot_polygons(&self, slot: usize) -> impl Iterator<Item = Polygon<'_>> + Clone {
        self.slots.get(slot).into_iter().flat_map(move |patch| {
            (0..patch.polygons.len()).map(move |index| self.polygon_in(patch, index))
        })
    }

    fn tile_in(&self, slot: usize) -> Option<&Tile> {
        self.slots.get(slot)?.tile()
    }

    /// Row by row.
    fn tile_patches(&self) -> impl Iterator<Item = &Patch> {
        self.index.summaries().filter_map(|tile| self.slots.get(tile.slot))
    }

    /// Visits, row by row, the tiles that may have polygons in `area`.
    #[inline]
    pub(crate) fn for_each_tile<'a>(
        &'a self,
        area: &Bounds,
        mut visit: impl FnMut(&'a Patch, &'a Tile),
    ) {
        self.index.for_each_in(&self.grid, area, |slot| {
            if let Some(patch) = self.slots.get(slot)
                && let Some(tile) = patch.tile()
            {
                visit(patch, tile);
            }
        });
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
            .field("links", &self.links.len())
            .field("revision", &self.revision())
            .finish()
    }
}
