//! Adds, replaces and removes tiles, and changes polygons.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::index::{Entry, Summary, TileIndex};
use super::islands::Islands;
use super::patch::{Bridge, Patch, Source};
use super::{NavMesh, Slot};
use crate::error::check_area;
use crate::tile::data::Surface;
use crate::{Error, ErrorKind, PolyRef, Result, Side, Tile, TileCoord};

/// The most generations that one replacement uses up. A slot lasts for about two million.
const GENERATION_STEP: u32 = 256;

impl NavMesh {
    /// Adds a tile in a free place. For several, [`NavMesh::update_tiles`] is quicker.
    ///
    /// # Errors
    /// If its place is taken, or it lies outside its place in the grid.
    #[doc(alias = "addTile")]
    pub fn add_tile(&mut self, tile: Tile) -> Result<()> {
        if self.tile(tile.coord()).is_some() {
            let message =
                format!("there is a tile at {} already; use `replace_tile`", tile.coord());
            return Err(Error::new(ErrorKind::Occupied, message));
        }
        self.update_tiles([], [tile])
    }

    /// Puts a tile in its place, and returns the one that was there, if any.
    ///
    /// # Errors
    /// If it lies outside its place in the grid.
    pub fn replace_tile(&mut self, tile: Tile) -> Result<Option<Tile>> {
        let old = self.tile(tile.coord()).cloned();
        self.update_tiles([], [tile]).map(|()| old)
    }

    /// Takes out the tile in a place and returns it, if there is one.
    #[doc(alias = "removeTile")]
    pub fn remove_tile(&mut self, coord: TileCoord) -> Option<Tile> {
        let old = self.tile(coord).cloned()?;
        self.apply(&[coord], Vec::new());
        Some(old)
    }

    /// Empties the places in `remove`, then puts each tile of `insert` in its place, whether or
    /// not that holds one.
    ///
    /// References into the tiles that go become stale; all others stay valid. Links attach
    /// themselves to the new ground.
    ///
    /// # Errors
    /// If two new tiles have the same place, or one lies outside its place in the grid. Nothing
    /// is changed then.
    pub fn update_tiles(
        &mut self,
        remove: impl IntoIterator<Item = TileCoord>,
        insert: impl IntoIterator<Item = Tile>,
    ) -> Result<()> {
        let mut insert: Vec<_> = insert.into_iter().collect();
        insert.sort_by_key(Tile::coord);
        if let Some(pair) = insert.windows(2).find(|pair| pair[0].coord() == pair[1].coord()) {
            let message = format!("two tiles are given for {}; leave one out", pair[0].coord());
            return Err(Error::new(ErrorKind::Occupied, message));
        }
        insert.iter().try_for_each(|tile| self.grid.check_fit(tile))?;
        self.check_room(insert.len())?;
        self.apply(&remove.into_iter().collect::<Vec<_>>(), insert);
        Ok(())
    }

    /// Sets the flags of a polygon or a link, for example to shut a door. References stay valid.
    ///
    /// # Errors
    /// If the reference is stale.
    #[doc(alias = "setPolyFlags")]
    pub fn set_flags(&mut self, polygon: PolyRef, flags: u16) -> Result<()> {
        self.set_surface(polygon, |surface| Surface { flags, ..surface })
    }

    /// Sets the area of a polygon or a link. References stay valid.
    ///
    /// # Errors
    /// If the reference is stale, or the area is above 63.
    #[doc(alias = "setPolyArea")]
    pub fn set_area(&mut self, polygon: PolyRef, area: u8) -> Result<()> {
        let area = check_area(area)?;
        self.set_surface(polygon, |surface| Surface { area, ..surface })
    }

    fn set_surface(
        &mut self,
        polygon: PolyRef,
        change: impl FnOnce(Surface) -> Surface,
    ) -> Result<()> {
        let old = self.polygon(polygon)?.record.surface;
        let surface = change(old);
        if surface == old {
            return Ok(());
        }
        self.clock += 1;
        self.record((polygon, surface));
        let slot = &mut self.slots[polygon.slot()];
        slot.changed = self.clock;
        let patch = Arc::make_mut(&mut slot.patch);
        patch.polygons[polygon.index()].surface = surface;
        match &mut patch.source {
            Source::Tile(tile) => Arc::make_mut(&mut tile.surfaces)[polygon.index()] = surface,
            Source::Link(link, _) => *link = link.with_flags(surface.flags).with_area(surface.area),
            Source::Vacant => {}
        }
        Ok(())
    }

    /// Makes a change that has been checked.
    pub(super) fn apply(&mut self, remove: &[TileCoord], insert: Vec<Tile>) {
        let mut changed: Vec<_> =
            remove.iter().copied().chain(insert.iter().map(Tile::coord)).collect();
        changed.sort_unstable();
        changed.dedup();
        let leaving: Vec<_> = changed.iter().filter_map(|&coord| self.index.slot(coord)).collect();
        if leaving.is_empty() && insert.is_empty() {
            return;
        }
        self.clock += 1;
        let columns = with_neighbors(&changed);
        let joints = self.joints(&columns);
        leaving.into_iter().rev().for_each(|slot| self.vacate(slot));
        let mut summaries = self.index.summaries.clone();
        summaries.retain(|tile| changed.binary_search(&tile.entry.coord).is_err());
        for tile in insert {
            let slot = self.occupy(Source::Tile(tile.clone()));
            summaries.push(Summary::new(&self.grid, slot, &tile));
        }
        let link_reach = self.index.link_reach;
        self.index = Arc::new(TileIndex::new(summaries));

        let entries = self.index.entries.iter().filter(|entry| columns.contains(&entry.column()));
        for slot in entries.map(|entry| entry.slot).collect::<Vec<_>>() {
            self.rejoin_tile(slot, &[]);
        }
        let links = if link_reach == self.index.link_reach {
            self.links_near(&columns)
        } else {
            self.link_slots.clone()
        };
        self.attach_links(&links, Vec::new());
        // Most changes cut nothing off, and finding the islands takes time for every tile.
        if links.is_empty() && self.joints(&columns) == joints {
            self.number_nodes();
        } else {
            self.recount();
        }
    }

    /// All that the islands depend on in these columns, links aside.
    fn joints(&self, columns: &FxHashSet<[i32; 2]>) -> Vec<(Entry, usize, Vec<Bridge>)> {
        let tiles =
            self.index.summaries.iter().filter(|tile| columns.contains(&tile.entry.column()));
        tiles
            .map(|tile| {
                (
                    tile.entry,
                    tile.component_count,
                    self.slots[tile.entry.slot].patch.bridges.clone(),
                )
            })
            .collect()
    }

    pub(super) fn check_room(&self, more: usize) -> Result<()> {
        if self.slots.len() - self.vacant.len() + more > PolyRef::MAX_SLOTS {
            let limit = PolyRef::MAX_SLOTS;
            let message = format!(
                "a navmesh holds at most {limit} tiles and links together; use a larger tile size"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    /// The generation depends on what moves in, so that a reference from another navmesh, such as
    /// one that was changed and saved, is stale where the two differ.
    pub(super) fn occupy(&mut self, source: Source) -> usize {
        let shape = self.record_arrival(&source);
        let patch = Patch::pending(source);
        if let Some(slot) = self.vacant.pop() {
            self.set_patch(slot, patch);
            self.slots[slot].generation += shape % GENERATION_STEP;
            return slot;
        }
        let generation = 1 + shape % (PolyRef::MAX_GENERATION / 16);
        self.slots.push(Slot {
            patch: Arc::new(patch),
            generation,
            first_node: 0,
            changed: self.clock,
        });
        self.slots.len() - 1
    }

    /// Returns a hash of the newcomer's shape.
    fn record_arrival(&mut self, source: &Source) -> u32 {
        let shape = match source {
            Source::Tile(tile) => {
                self.record(&tile.surfaces[..]);
                tile.shape.fingerprint
            }
            Source::Link(link, _) => {
                self.record((link.flags(), link.area()));
                let ends = link.ends.map(|end| end.to_array().map(f32::to_bits));
                FxBuildHasher.hash_one((link.id(), ends, link.radius().to_bits(), link.both_ways()))
            }
            Source::Vacant => 0,
        };
        self.record(shape);
        (shape ^ shape >> 32) as u32
    }

    fn record(&mut self, change: impl Hash) {
        self.revision = FxBuildHasher.hash_one((self.revision, self.clock, change));
    }

    pub(super) fn vacate(&mut self, slot: usize) {
        self.record(slot);
        self.set_patch(slot, Patch::default());
        // A slot that has used up its generations is never filled again, so none comes round twice.
        if self.slots[slot].generation < PolyRef::MAX_GENERATION - GENERATION_STEP {
            self.slots[slot].generation += 1;
            self.vacant.push(slot);
        }
    }

    pub(super) fn set_patch(&mut self, slot: usize, patch: Patch) {
        self.slots[slot].patch = Arc::new(patch);
        self.slots[slot].changed = self.clock;
    }

    /// Brings what depends on every patch up to date.
    pub(super) fn recount(&mut self) {
        self.number_nodes();
        self.islands = Arc::new(Islands::new(self));
    }

    fn number_nodes(&mut self) {
        self.node_count = 0;
        for slot in &mut self.slots {
            slot.first_node = self.node_count;
            self.node_count += slot.patch.polygons.len();
        }
    }
}

/// The columns of these places, and those that share a side with them.
fn with_neighbors(places: &[TileCoord]) -> FxHashSet<[i32; 2]> {
    let offsets = || Side::ALL.map(Side::offset).into_iter().chain([[0, 0]]);
    places
        .iter()
        .flat_map(|at| offsets().map(|[x, z]| [at.x().saturating_add(x), at.z().saturating_add(z)]))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Link, TileGrid};

    #[test]
    fn a_slot_out_of_generations_is_retired() {
        let mut mesh = NavMesh::new(TileGrid::new([0.0; 3], [1.0; 2]).unwrap());
        let link = Link::new(1, [0.0; 3], [1.0; 3], 1.0);
        let first = mesh.add_link(link).unwrap();
        mesh.slots[first.slot()].generation = PolyRef::MAX_GENERATION;
        let last = mesh.first_polygon(first.slot());
        assert!(mesh.polygon(last).is_ok());

        mesh.remove_link(1).unwrap();
        assert_ne!(mesh.add_link(link).unwrap().slot(), first.slot());
        assert!(mesh.polygon(first).is_err() && mesh.polygon(last).is_err());
    }
}
