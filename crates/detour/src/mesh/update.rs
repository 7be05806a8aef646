//! Adds, replaces and removes tiles, and changes polygons.

use std::sync::Arc;

use super::index::z_order;
use super::islands::GraphChange;
use super::patch::{Entrance, Home, Patch, Source};
use super::{Holder, NavMesh};
use crate::collections::{Sort, sorted_set};
use crate::connectivity::VertexId;
use crate::digest::Digest;
use crate::error::check_area;
use crate::overlay::Overlay;
use crate::tile::data::Attributes;
use crate::{Error, ErrorKind, PolyRef, Result, Side, Tile, TileCoord};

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
        insert.order_by_key(Tile::coord);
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
        self.set_surface(polygon, |surface| Attributes::new(surface.area, flags))
    }

    /// Sets the area of a polygon or a link. References stay valid.
    ///
    /// # Errors
    /// If the reference is stale, or the area is above 63.
    #[doc(alias = "setPolyArea")]
    pub fn set_area(&mut self, polygon: PolyRef, area: u8) -> Result<()> {
        let area = check_area(area)?;
        self.set_surface(polygon, |surface| Attributes { area, ..surface })
    }

    /// Gives the tile in its place another's flags and areas, if they have the same shape, and tells
    /// whether they have. References stay valid.
    #[doc(hidden)]
    pub fn resurface(&mut self, tile: &Tile) -> bool {
        if !self.tile(tile.coord()).is_some_and(|own| own.has_shape_of(tile)) {
            return false;
        }
        let polygons = self.tile_polygons(tile.coord()).zip(tile.surfaces.iter());
        let changed = polygons.filter(|(polygon, surface)| polygon.record.surface != **surface);
        for (polygon, surface) in Vec::from_iter(changed.map(|(it, &surface)| (it.id, surface))) {
            _ = self.set_surface(polygon, |_| surface);
        }
        true
    }

    fn set_surface(
        &mut self,
        polygon: PolyRef,
        change: impl FnOnce(Attributes) -> Attributes,
    ) -> Result<()> {
        let found = self.polygon(polygon)?;
        let holder = if found.is_link() { Holder::Link } else { Holder::Ground };
        let old = found.record.surface;
        let surface = change(old);
        if surface == old {
            return Ok(());
        }
        self.census.count(holder, &[old], -1);
        self.census.count(holder, &[surface], 1);
        self.clock += 1;
        self.record(Digest::default().with(polygon).with(surface.bits()));
        if let Some(patch) = self.slots.get_mut(polygon.slot()) {
            patch.set_surface(polygon.index(), surface);
            patch.changed = self.clock;
        }
        self.update_overlay(|overlay, mesh| {
            let ground = mesh.find(polygon).filter(|it| !it.is_link());
            if let Some(it) = ground {
                overlay.resurface(it);
            }
        });
        Ok(())
    }

    /// Makes a change that has been checked.
    pub(super) fn apply(&mut self, remove: &[TileCoord], insert: Vec<Tile>) {
        let places =
            sorted_set(remove.iter().copied().chain(insert.iter().map(Tile::coord)).collect());
        let leaving: Vec<_> = places.iter().filter_map(|&coord| self.index.slot(coord)).collect();
        if leaving.is_empty() && insert.is_empty() {
            return;
        }
        let mut change = self.begin_change();
        let mut areas = Vec::new();
        let mut vertices = vec![Vec::new(); places.len()];
        let number_of = |tile: &Tile| places.partition_point(|&place| place < tile.coord());
        for slot in leaving.into_iter().rev() {
            let Some(patch) = self.vacate(slot, &mut change) else { continue };
            let Some(tile) = patch.tile() else { continue };
            self.index.remove(tile);
            self.census.count(Holder::Ground, &tile.surfaces, -1);
            areas.push(tile.shape.bounds);
            vertices[number_of(tile)] = patch.home.components.to_vec();
        }
        // A new tile takes over its predecessor's vertices, so the islands mostly stay as they are.
        // New ones are made in an order that keeps neighbors together, where a cut copies less.
        let mut by_nearness = Vec::from_iter(&insert);
        by_nearness.order_by_key(|tile| z_order(tile.coord().column()));
        for tile in by_nearness {
            let own = &mut vertices[number_of(tile)];
            while own.len() < tile.shape.component_count {
                own.push(self.islands.add_vertex(tile.coord().column()));
            }
        }
        for tile in insert {
            let own = vertices[number_of(&tile)].drain(..tile.shape.component_count).collect();
            self.place_tile(tile, own);
        }
        change.removed_vertices = vertices.concat();

        for column in with_neighbors(&places) {
            for entry in self.index.column(column).to_vec() {
                areas.extend(self.tile_in(entry.slot()).map(|tile| tile.shape.bounds));
                self.rejoin_tile(entry.slot(), |_| {}, &mut change);
            }
        }
        self.attach_links(&self.links_near(&areas), &mut change);
        // A transition depends on the walls on both sides of its portal, so corners count too.
        let around = |at: &TileCoord| {
            let [x, z] = at.column();
            (0..9).map(move |it| [x.saturating_add(it % 3 - 1), z.saturating_add(it / 3 - 1)])
        };
        change.columns.extend(places.iter().flat_map(around));
        self.end_change(change);
    }

    /// Gives a tile a slot, not yet joined.
    fn place_tile(&mut self, tile: Tile, components: Arc<[VertexId]>) {
        let surfaces = tile.surfaces.iter().map(|surface| surface.bits());
        self.record(Digest::default().with(tile.shape.fingerprint).with_all(surfaces));
        let (first, first_node) = self.slots.reserve(tile.polygon_count(), tile.shape.fingerprint);
        self.census.count(Holder::Ground, &tile.surfaces, 1);
        self.index.insert(&self.grid, &tile, first.slot());
        let home = Home { first, first_node, components, serial: 0 };
        self.slots.put(Patch::pending(home, Source::Tile(tile)));
    }

    /// Joins a tile to what is around it now, after `edit` has had its say on the links' entrances.
    pub(super) fn rejoin_tile(
        &mut self,
        slot: usize,
        edit: impl FnOnce(&mut Vec<Entrance>),
        change: &mut GraphChange,
    ) {
        let Some(old) = self.slots.get(slot) else { return };
        let Some(tile) = old.tile() else { return };
        let mut entrances = old.entrances.clone();
        edit(&mut entrances);
        change.columns.push(tile.coord().column());
        self.set_patch(self.join_tile(&old.home, tile, entrances), change);
    }

    pub(super) fn check_room(&self, more: usize) -> Result<()> {
        if self.slots.in_use() + more > PolyRef::MAX_SLOTS {
            let limit = PolyRef::MAX_SLOTS;
            let message = format!(
                "a navmesh holds at most {limit} tiles and links together; use a larger tile size"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(())
    }

    pub(super) fn begin_change(&mut self) -> GraphChange {
        self.clock += 1;
        // Growing a list goes past the allocator's quick path.
        GraphChange {
            edges: Vec::with_capacity(32),
            columns: Vec::with_capacity(32),
            removed_vertices: Vec::new(),
        }
    }

    pub(super) fn end_change(&mut self, change: GraphChange) {
        self.update_overlay(|overlay, mesh| overlay.follow(mesh, change.columns.iter().copied()));
        self.islands.apply(change);
    }

    fn update_overlay(&mut self, update: impl FnOnce(&mut Overlay, &Self)) {
        if let Some(mut overlay) = self.overlay.take() {
            update(&mut overlay, self);
            self.overlay = Some(overlay);
        }
    }

    pub(crate) fn record(&mut self, change: Digest) {
        let words = [self.history, self.clock, change.finish()];
        self.history = Digest::default().with_all(words).finish();
    }

    pub(super) fn vacate(&mut self, slot: usize, change: &mut GraphChange) -> Option<Arc<Patch>> {
        self.record(Digest::default().with(slot as u64));
        let patch = self.slots.vacate(slot)?;
        change.edges.extend(patch.bridges.iter().map(|&bridge| (bridge, -1)));
        Some(patch)
    }

    pub(super) fn set_patch(&mut self, patch: Patch, change: &mut GraphChange) {
        change.edges.extend(patch.bridges.iter().map(|&bridge| (bridge, 1)));
        if let Some(old) = self.slots.put(Patch { changed: self.clock, ..patch }) {
            change.edges.extend(old.bridges.iter().map(|&bridge| (bridge, -1)));
        }
    }
}

/// The columns of these places, and those that share a side with them.
fn with_neighbors(places: &[TileCoord]) -> Vec<[i32; 2]> {
    let offsets = || Side::ALL.map(Side::offset).into_iter().chain([[0, 0]]);
    let columns = places.iter().flat_map(|at| {
        offsets().map(|[x, z]| [at.x().saturating_add(x), at.z().saturating_add(z)])
    });
    sorted_set(columns.collect())
}
