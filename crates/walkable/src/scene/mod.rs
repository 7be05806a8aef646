//! What lies beside the navmeshes: all that tiles are baked again from, and the exact ground.
//!
//! Everything here is owned by a tile or listed under the tiles that it touches, and a clone
//! shares it. So a change, and a snapshot of one, costs only those tiles.

pub(crate) mod dropped;
pub(crate) mod geometry;
pub(crate) mod ground;
pub(crate) mod listed;
pub(crate) mod obstacle;
pub(crate) mod placed;
pub(crate) mod plan;
mod rebake;
mod recent;
mod replace;
pub(crate) mod rule;
mod voxels;

use std::sync::Arc;

use dropped::Dropped;
use geometry::{Geometry, Piece};
use ground::LevelTriangles;
use listed::Listed;
use placed::Placed;
use plan::Plan;
use recent::RecentSolids;
use walkable_bake::Marked;
use walkable_bake::jumps::Jumper;

use crate::block::Block;
use crate::detour::collections::{Map, Sort};
use crate::ground::Facets;
use crate::places::{Bounds, Place, bounds_of, union};
use crate::{Result, level, recast};

/// What one tile stores of the level.
#[derive(Clone, Default)]
pub(crate) struct Stored {
    /// For each agent, if the navmesh is dynamic: its solid voxels.
    pub(crate) voxels: Vec<Option<Block>>,
    /// The box around the geometry that has replaced the level's here. The voxels' grid holds it.
    pub(crate) extent: Option<Bounds>,
    pub(crate) ground: Option<LevelTriangles>,
    /// Of all that went into the tile's first bake, unless that is unknown or has been replaced.
    pub(crate) digest: Option<u128>,
}

impl Stored {
    /// An agent's solid voxels.
    pub(crate) fn voxels(&self, agent: usize) -> Option<&Block> {
        self.voxels.get(agent)?.as_ref()
    }

    pub(crate) fn has_blocks(&self) -> bool {
        self.ground.is_some() || self.voxels.iter().any(Option::is_some)
    }
}

/// The added geometry that touches one tile.
pub(crate) struct Added {
    /// By id.
    pieces: Vec<(u32, Arc<Piece>)>,
    /// The box around their triangles here.
    pub(crate) extent: Bounds,
    /// If the ground is kept.
    pub(crate) ground: Option<Facets>,
}

impl Added {
    pub(crate) fn triangles(&self, place: Place) -> impl Iterator<Item = Marked> {
        self.pieces.iter().flat_map(move |(_, piece)| piece.triangles_at(place))
    }
}

/// One of the level's own volumes, as given and as the bake takes it.
pub(crate) type Volume = (level::Volume, recast::Volume);

pub(crate) fn to_volume(volume: &level::Volume) -> Result<recast::Volume> {
    Ok(recast::Volume::prism(volume.points(), volume.bottom(), volume.top(), volume.area())?)
}

/// Added geometry, by id.
pub(crate) type Pieces = Map<u32, Arc<Piece>>;

#[derive(Clone)]
pub(crate) struct Scene {
    pub(crate) plan: Arc<Plan>,
    pub(crate) tiles: Map<Place, Arc<Stored>>,
    /// The level's triangles beyond the tiles that it was baked in, if the ground is kept.
    pub(crate) beyond_tiles: Option<Arc<Facets>>,
    pub(crate) volumes: Listed<Volume>,
    pub(crate) dropped: Listed<Dropped>,
    /// By id.
    pub(crate) obstacles: Listed<Placed>,
    pub(crate) pieces: Pieces,
    pub(crate) added: Map<Place, Arc<Added>>,
    /// What has replaced the level since it was opened, oldest first. Tiles have it in them already.
    pub(crate) replacements: Listed<(Bounds, Geometry)>,
    /// A box around the baked bounds and all geometry that there has been since.
    pub(crate) reach: Bounds,
    /// Shared with the clones that have the same geometry.
    recent_solids: Arc<RecentSolids>,
}

impl Scene {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            reach: plan.layouts.bounds().unwrap_or_default(),
            plan: Arc::new(plan),
            tiles: Map::default(),
            beyond_tiles: None,
            volumes: Listed::default(),
            dropped: Listed::default(),
            obstacles: Listed::default(),
            pieces: Map::default(),
            added: Map::default(),
            replacements: Listed::default(),
            recent_solids: Arc::default(),
        }
    }

    #[inline]
    pub(crate) fn stored(&self, place: Place) -> Option<&Stored> {
        self.tiles.get(&place).map(|stored| &**stored)
    }

    pub(crate) fn store(&mut self, place: Place, stored: Stored) {
        self.recent_solids = Arc::default();
        self.reach = stored.extent.into_iter().fold(self.reach, union);
        if stored.has_blocks() || stored.digest.is_some() || stored.extent.is_some() {
            self.tiles.insert(place, Arc::new(stored));
        } else {
            self.tiles.remove(&place);
        }
    }

    /// Changes what a tile stores.
    pub(crate) fn update(&mut self, place: Place, change: impl FnOnce(&mut Stored)) {
        let mut stored = self.stored(place).cloned().unwrap_or_default();
        change(&mut stored);
        self.store(place, stored);
    }

    pub(crate) fn volumes_at(&self, place: Place) -> Vec<recast::Volume> {
        self.volumes.at(place).into_iter().map(|(_, (_, volume))| volume.clone()).collect()
    }

    pub(crate) fn jumper(&self, agent: usize) -> Jumper {
        let Plan { settings, layouts } = &*self.plan;
        let height = self.reach[1][1] - self.reach[0][1];
        let jumps = settings.jumps_of(agent);
        Jumper::new((layouts, agent), jumps, settings.jump_surfaces(), height)
    }

    pub(crate) fn push_volume(&mut self, volume: level::Volume) -> Result<()> {
        let baked = to_volume(&volume)?;
        self.volumes.push(self.plan.layouts.tiling.touched(baked.bounds()), (volume, baked));
        Ok(())
    }

    pub(crate) fn set_obstacle(&mut self, id: u32, obstacle: Placed) {
        let area = self.plan.cut_places(obstacle.volume.bounds());
        self.obstacles.insert(id.into(), area, obstacle);
    }

    /// Puts geometry under an id, or takes it away, and returns the places that this touches.
    pub(crate) fn set_piece(&mut self, id: u32, piece: Option<Arc<Piece>>) -> Vec<Place> {
        let old = match &piece {
            Some(piece) => self.pieces.insert(id, piece.clone()),
            None => self.pieces.remove(&id),
        };
        let places: Vec<_> = old.iter().chain(&piece).flat_map(|piece| piece.places()).collect();
        for &place in &places {
            let mut pieces = self.added.get(&place).map_or_else(Vec::new, |it| it.pieces.clone());
            pieces.retain(|&(other, _)| other != id);
            pieces.extend(piece.clone().map(|piece| (id, piece)));
            self.set_added(place, pieces);
        }
        places
    }

    /// Puts much geometry into a scene that has none, making each tile's ground only once.
    pub(crate) fn set_pieces(&mut self, pieces: Vec<(u32, Arc<Piece>)>) {
        let mut placed = Vec::new();
        for (id, piece) in pieces {
            placed.extend(piece.places().map(|place| (place, (id, piece.clone()))));
            self.pieces.insert(id, piece);
        }
        placed.order_by_key(|&(place, _)| place);
        for here in placed.chunk_by(|a, b| a.0 == b.0) {
            self.set_added(here[0].0, here.iter().map(|(_, piece)| piece.clone()).collect());
        }
    }

    fn set_added(&mut self, place: Place, mut pieces: Vec<(u32, Arc<Piece>)>) {
        self.recent_solids = Arc::default();
        if pieces.is_empty() {
            self.added.remove(&place);
            return;
        }
        pieces.order_by_key(|&(id, _)| id);
        let facets = pieces.iter().flat_map(|(_, piece)| piece.facets_at(place));
        let extent = bounds_of(facets.clone().flat_map(|it| it.corners));
        let ground = self.plan.settings.keep_ground().then(|| Facets::new(facets, Vec::new()));
        self.reach = union(self.reach, extent);
        self.added.insert(place, Arc::new(Added { pieces, extent, ground }));
    }
}
