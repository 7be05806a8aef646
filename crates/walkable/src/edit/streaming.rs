//! Loads and unloads regions.

use std::fmt;

use super::Editor;
use crate::places::Place;
use crate::world::World;
use crate::world::loading::Decoded;
use crate::{ErrorKind, Nav, Result};

/// Tiles that [`Nav::fetch`] has read and made ready, for [`Editor::load_fetched`].
#[derive(Clone)]
pub struct Fetched(Vec<Decoded>);

impl Nav {
    /// Does the slow part of [`Editor::load`] without the editor: it reads and decodes the tiles
    /// within `radius` of a point that are not loaded. Call it on a snapshot, on any thread.
    ///
    /// # Errors
    /// As for [`Editor::load`].
    pub fn fetch(&self, at: impl Into<[f32; 3]>, radius: f32) -> Result<Fetched> {
        self.world().decode(&self.places_within(at.into(), radius)?).map(Fetched)
    }

    /// Whether the tile over a point is loaded, or there is none to load.
    pub fn is_loaded(&self, point: impl Into<[f32; 3]>) -> bool {
        let world = self.world();
        world
            .unloaded
            .get(&world.scene.plan.layouts.tiling.place(self.frame().to_mesh(point)))
            .is_none()
    }

    /// How many tiles are not loaded. The agents' tiles in one place count as one.
    pub fn unloaded_tile_count(&self) -> usize {
        self.world().unloaded.len()
    }

    fn places_within(&self, at: [f32; 3], radius: f32) -> Result<Vec<Place>> {
        let at = self.to_mesh(at)?;
        if radius.is_nan() || radius < 0.0 {
            return Err(ErrorKind::InvalidArgument
                .because(format_args!("the radius cannot be {radius}; give 0 or more")));
        }
        let tiling = &self.world().scene.plan.layouts.tiling;
        let radius = f64::from(radius.min(f32::MAX));
        let square = self.world().places_in(tiling.near([at; 2], radius)).into_iter();
        Ok(square.filter(|&place| tiling.distance(place, at) <= radius).collect())
    }
}

impl Editor {
    /// Loads the tiles that come within `radius` of a point, seen from above, with every change
    /// that has been made to them. Returns how many were not loaded before.
    ///
    /// It [commits](Self::commit) what waits, and publishes. Readers carry on meanwhile.
    ///
    /// # Errors
    /// A number is not valid, or one of the tiles cannot be read or is damaged. None is loaded then.
    pub fn load(&mut self, at: impl Into<[f32; 3]>, radius: f32) -> Result<usize> {
        self.load_fetched(self.nav.fetch(at, radius)?)
    }

    /// Like [`Self::load`], for tiles that another thread has read. Any that has changed since is
    /// read again.
    ///
    /// # Errors
    /// As for [`Self::load`].
    pub fn load_fetched(&mut self, fetched: Fetched) -> Result<usize> {
        self.stream(|world| world.install(fetched.0))
    }

    /// Unloads the tiles that come within `radius` of a point, and returns how many were loaded.
    /// Nothing is lost: a tile that differs from its file stays in memory, packed.
    ///
    /// It [commits](Self::commit) what waits, and publishes.
    ///
    /// # Errors
    /// A number is not valid.
    pub fn unload(&mut self, at: impl Into<[f32; 3]>, radius: f32) -> Result<usize> {
        self.commit()?;
        let places = self.nav.places_within(at.into(), radius)?;
        self.stream(|world| world.unload(places))
    }

    fn stream(&mut self, change: impl FnOnce(&mut World) -> Result<usize>) -> Result<usize> {
        self.commit()?;
        let count = self.transact(change)?;
        self.wanted = self.nav.world().scene.clone();
        self.publish();
        Ok(count)
    }
}

impl fmt::Debug for Fetched {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Fetched").field("tiles", &self.0.len()).finish()
    }
}
