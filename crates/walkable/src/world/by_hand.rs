//! Tiles that were changed through `Editor::mesh_mut`, and so cannot be baked again.

use super::cuts::Cut;
use super::{AgentMesh, World};
use crate::detour::collections::Map;
use crate::detour::{NavMesh, Tile};
use crate::places::Place;
use crate::{ErrorKind, Result};

/// When a tile was last changed by hand.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edited {
    BeforeOrigin,
    SinceOrigin,
}

#[derive(Clone, Default)]
pub(crate) struct ByHand {
    known: Map<Place, Edited>,
    /// The navmesh as it was handed out, until it has been compared with what came of it.
    lent: Option<NavMesh>,
}

impl FromIterator<Place> for ByHand {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        let mut by_hand = Self::default();
        for place in places {
            by_hand.known.insert(place, Edited::BeforeOrigin);
        }
        by_hand
    }
}

impl AgentMesh {
    pub(crate) fn lend(&mut self) -> &mut NavMesh {
        self.by_hand.lent.get_or_insert_with(|| self.mesh.clone());
        &mut self.mesh
    }

    pub(crate) fn is_lent(&self) -> bool {
        self.by_hand.lent.is_some()
    }

    pub(crate) fn edited_places(&self) -> Map<Place, Edited> {
        let mut places = self.by_hand.known.clone();
        let Some(before) = &self.by_hand.lent else { return places };
        for (one, other) in [(before, &self.mesh), (&self.mesh, before)] {
            for tile in one.tiles().filter(|&tile| other.tile(tile.coord()) != Some(tile)) {
                places.insert(tile.coord().with_layer(0), Edited::SinceOrigin);
            }
        }
        for (&place, ledges) in self.ledges.iter() {
            if !ledges.links(before).eq(ledges.links(&self.mesh)) {
                places.insert(place, Edited::SinceOrigin);
            }
        }
        places
    }

    /// Call this before anything else changes the tiles, or that would count as done by hand.
    pub(crate) fn note_edits(&mut self) {
        if self.is_lent() {
            let known = self.edited_places();
            for &place in known.keys() {
                if self.uncut_at(place).is_none() {
                    self.uncut.remove(&place);
                }
            }
            self.by_hand = ByHand { known, lent: None };
        }
    }

    /// What a place's tiles were cut from, unless they have been changed by hand since.
    pub(crate) fn uncut_at(&self, place: Place) -> Option<&Vec<Tile>> {
        let [x, z] = [place.x(), place.z()];
        let is_same = |before: &NavMesh| before.tiles_at(x, z).eq(self.mesh.tiles_at(x, z));
        self.uncut.get(&place).filter(|_| self.by_hand.lent.as_ref().is_none_or(is_same))
    }

    /// Only after [`Self::note_edits`] is this up to date.
    pub(crate) fn is_edited(&self, place: Place) -> bool {
        self.by_hand.known.get(&place).is_some()
    }

    pub(crate) fn require_unedited(&self, place: Place) -> Result<()> {
        if !self.is_edited(place) {
            return Ok(());
        }
        Err(ErrorKind::NotKept.because(format_args!(
            "tile {place} was changed through `mesh_mut`, which this change would undo; make this \
             change first, or shut ground with `set_flags` and mark it with an obstacle's area"
        )))
    }
}

impl World {
    /// Puts tiles that were made by hand in a place, whether that is loaded or not.
    pub(crate) fn put_edited(
        &mut self,
        agent: usize,
        place: Place,
        tiles: Vec<Tile>,
    ) -> Result<()> {
        if tiles.iter().any(|tile| tile.coord().with_layer(0) != place) {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "a tile is not in column {place}; give only those that are"
            )));
        }
        let own = &mut self.agents[agent];
        own.note_edits();
        own.by_hand.known.insert(place, Edited::SinceOrigin);
        self.put(agent, vec![Cut { place, uncut: None, tiles }])
    }
}
