//! Moves tiles between the navmeshes and their blocks.
//!
//! A place that is not loaded is always up to date: a change there is baked at once, and its
//! result kept as a block. So loading and saving only ever decode or copy.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{AgentMesh, World};
use crate::detour::{NavMesh, Tile};
use crate::jumps::ledges::Ledges;
use crate::kept::Kept;
use crate::kept::block::Block;
use crate::kept::ground::Ground;
use crate::kept::places::{Area, Place};
use crate::kept::voxels::Voxels;
use crate::kept::wire::{Wire, damaged, take_all};
use crate::{Error, Result, parallel};

/// What one agent has in one place.
#[derive(Clone, Default)]
pub(crate) struct AgentBlocks {
    pub(crate) tiles: Option<Block>,
    pub(crate) ledges: Option<Block>,
}

/// For each agent.
pub(crate) type MeshBlocks = Arc<[AgentBlocks]>;

/// A place that has been read and decoded.
#[derive(Clone)]
pub(crate) struct Decoded {
    place: Place,
    /// What it was decoded from, which tells whether it has changed since.
    source: (MeshBlocks, Option<Arc<Kept>>),
    /// For each agent.
    tiles: Vec<Vec<Tile>>,
    ledges: Vec<Arc<Ledges>>,
    kept: Kept,
}

impl Decoded {
    pub(crate) fn place(&self) -> Place {
        self.place
    }
}

pub(crate) fn in_tile(place: Place) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("tile {place}"))
}

pub(super) fn encode(mesh: &NavMesh, place: Place) -> Option<Block> {
    let tiles: Vec<_> = mesh.tiles_at(place.x(), place.z()).cloned().collect();
    (!tiles.is_empty()).then(|| Block::new(tiles.to_bytes()))
}

impl World {
    /// The places in `area` that hold anything, loaded or not, row by row.
    pub(crate) fn places_in(&self, area: Area) -> BTreeSet<Place> {
        let mut places = BTreeSet::from_iter(area.places_in(&self.scene.tiles));
        places.extend(area.places_in(&self.unloaded));
        for mesh in self.agents.iter().map(|agent| &agent.mesh) {
            if area.count() <= mesh.tile_count() as u64 {
                places.extend(
                    area.places().filter(|it| mesh.tiles_at(it.x(), it.z()).next().is_some()),
                );
            } else {
                let columns = mesh.tiles().map(|tile| tile.coord().with_layer(0));
                places.extend(columns.filter(|&place| area.contains(place)));
            }
        }
        places
    }

    /// An agent's tiles in a place, loaded or not.
    pub(crate) fn tiles_at(&self, agent: usize, place: Place) -> Result<Vec<Tile>> {
        let Some(blocks) = self.unloaded.get(&place) else {
            return Ok(self.agents[agent].mesh.tiles_at(place.x(), place.z()).cloned().collect());
        };
        let decode = |block: &Block| {
            let tiles: Vec<Tile> = take_all(&block.bytes()?)?;
            let is_here = tiles.iter().all(|tile| tile.coord().with_layer(0) == place);
            if is_here { Ok(tiles) } else { Err(damaged("a tile is in another's place")) }
        };
        blocks[agent].tiles.as_ref().map_or(Ok(Vec::new()), decode).map_err(in_tile(place))
    }

    /// What the navmeshes have in a place, loaded or not.
    pub(crate) fn mesh_blocks(&self, place: Place) -> MeshBlocks {
        let encode = |(agent, own): (usize, &AgentMesh)| {
            let ledges = own.ledges.get(&place).and_then(|it| super::ledges::encode(it));
            self.shared_with_file(
                agent,
                place,
                AgentBlocks { tiles: encode(&own.mesh, place), ledges },
            )
        };
        let encoded = || self.agents.iter().enumerate().map(encode).collect();
        self.unloaded.get(&place).cloned().unwrap_or_else(encoded)
    }

    /// Changes what an agent has in a place that is not loaded.
    pub(super) fn store(
        &mut self,
        agent: usize,
        place: Place,
        change: impl FnOnce(&mut AgentBlocks),
    ) {
        let mut blocks = self.mesh_blocks(place).to_vec();
        change(&mut blocks[agent]);
        blocks[agent] = self.shared_with_file(agent, place, blocks[agent].clone());
        self.unloaded.insert(place, blocks.into());
    }

    /// Blocks that are as the file has them need no memory.
    fn shared_with_file(&self, agent: usize, place: Place, own: AgentBlocks) -> AgentBlocks {
        let Some(on_file) = self.origin.on_file.get(&place).map(|it| &it[agent]) else {
            return own;
        };
        let either =
            |own, on_file: &Option<Block>| if own == *on_file { on_file.clone() } else { own };
        AgentBlocks {
            tiles: either(own.tiles, &on_file.tiles),
            ledges: either(own.ledges, &on_file.ledges),
        }
    }

    /// Reads those of the places that are not loaded, in parallel.
    pub(crate) fn decode(&self, places: &[Place]) -> Result<Vec<Decoded>> {
        let decode = |&place: &Place| {
            let Some(blocks) = self.unloaded.get(&place) else { return Ok(None) };
            let kept = self.scene.tiles.get(&place);
            let tiles = (0..self.agents.len()).map(|agent| self.tiles_at(agent, place));
            let ledges = (0..self.agents.len()).map(|agent| self.ledges_at(agent, place));
            Ok(Some(Decoded {
                place,
                source: (blocks.clone(), kept.cloned()),
                tiles: tiles.collect::<Result<_>>()?,
                ledges: ledges.collect::<Result<_>>()?,
                kept: kept.map_or(Ok(Kept::default()), |it| it.loaded()).map_err(in_tile(place))?,
            }))
        };
        Ok(parallel::try_map(places, decode)?.into_iter().flatten().collect())
    }

    /// Loads places that were decoded from this state or another of the same world, and returns how
    /// many were not loaded yet. After an error the world is half changed.
    pub(crate) fn install(&mut self, decoded: Vec<Decoded>) -> Result<usize> {
        let is_current = |Decoded { place, source: (blocks, kept), .. }: &Decoded| {
            self.unloaded.get(place).is_some_and(|now| Arc::ptr_eq(now, blocks))
                && self.scene.tiles.get(place).map(Arc::as_ptr) == kept.as_ref().map(Arc::as_ptr)
        };
        let (mut current, outdated): (Vec<_>, Vec<_>) = decoded.into_iter().partition(is_current);
        current.extend(self.decode(&Vec::from_iter(outdated.iter().map(Decoded::place)))?);
        for (agent, own) in self.agents.iter_mut().enumerate() {
            let tiles = current.iter_mut().flat_map(|it| std::mem::take(&mut it.tiles[agent]));
            own.note_edits();
            own.mesh.update_tiles([], tiles)?;
            own.set_ledges(
                current.iter().map(|it| (it.place, it.ledges[agent].clone())).collect(),
            )?;
        }
        let count = current.len();
        for Decoded { place, kept, .. } in current {
            self.unloaded.remove(&place);
            self.scene.keep(place, kept);
        }
        Ok(count)
    }

    /// Returns how many of the places were loaded, and held anything.
    pub(crate) fn unload(&mut self, places: impl IntoIterator<Item = Place>) -> Result<usize> {
        let mut leaving = Vec::new();
        for place in places {
            let kept = self.scene.kept(place).filter(|kept| kept.has_blocks());
            let blocks = self.mesh_blocks(place);
            if self.unloaded.get(&place).is_none()
                && (kept.is_some() || blocks.iter().any(|own| own.tiles.is_some()))
            {
                kept.map(Kept::unloaded).into_iter().for_each(|kept| self.scene.keep(place, kept));
                self.unloaded.insert(place, blocks);
                leaving.push(place);
            }
        }
        for own in &mut self.agents {
            own.set_ledges(leaving.iter().map(|&place| (place, Arc::default())).collect())?;
            own.note_edits();
            let mesh = &mut own.mesh;
            let tiles = leaving.iter().flat_map(|place| mesh.tiles_at(place.x(), place.z()));
            mesh.update_tiles(Vec::from_iter(tiles.map(Tile::coord)), [])?;
        }
        Ok(leaving.len())
    }

    /// The same state with everything loaded.
    pub(crate) fn whole(&self) -> Result<Cow<'_, Self>> {
        let mut whole = Cow::Borrowed(self);
        if !self.unloaded.is_empty() {
            whole.to_mut().install(self.decode(&Area::EVERYWHERE.places_in(&self.unloaded))?)?;
        }
        Ok(whole)
    }
}

impl Kept {
    /// With its voxels in memory, so that no rebuild waits for a file.
    pub(crate) fn loaded(&self) -> Result<Self> {
        let voxels = self.voxels.iter().map(|own| own.as_ref().map(Voxels::held).transpose());
        Ok(Self {
            voxels: voxels.collect::<Result<_>>()?,
            ground: self.ground.as_ref().map(Ground::loaded).transpose()?,
            ..*self
        })
    }

    fn unloaded(&self) -> Self {
        Self {
            voxels: self.voxels.iter().map(|own| own.as_ref().map(Voxels::released)).collect(),
            ground: self.ground.as_ref().map(Ground::unloaded),
            ..*self
        }
    }
}
