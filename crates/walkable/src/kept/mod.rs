//! What is kept beside the navmeshes: all that tiles are baked again from, and the exact ground.
//!
//! Everything here is owned by a tile or listed under the tiles that it touches, and a clone
//! shares it. So a change, and a snapshot of one, costs only those tiles.

pub(crate) mod block;
pub(crate) mod geometry;
pub(crate) mod ground;
pub(crate) mod obstacle;
pub(crate) mod places;
pub(crate) mod plan;
mod records;
mod replace;
pub(crate) mod rule;
pub(crate) mod voxels;
pub(crate) mod wire;

use std::sync::Arc;

use geometry::{Geometry, Marked, Piece, with_surface};
use ground::{Facet, Ground, Tree};
use obstacle::Placed;
use places::{Bounds, Listed, Place, bounds_of, union};
use plan::Plan;
use voxels::Voxels;

use crate::detour::collections::{Map, Sort};
use crate::recast::{Grid, Heightfield};
use crate::{Result, level, recast};

/// What one tile keeps of the level.
#[derive(Clone, Default)]
pub(crate) struct Kept {
    /// For each agent, if the navmesh is dynamic.
    pub(crate) voxels: Vec<Option<Voxels>>,
    /// The box around the geometry that has replaced the level's here. The voxels' grid holds it.
    pub(crate) extent: Option<Bounds>,
    pub(crate) ground: Option<Ground>,
    /// Of all that went into the tile's first bake, unless that is unknown or has been replaced.
    pub(crate) digest: Option<u128>,
}

impl Kept {
    pub(crate) fn voxels(&self, agent: usize) -> Option<&Voxels> {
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
    pub(crate) ground: Option<Tree>,
}

impl Added {
    pub(crate) fn triangles(&self, place: Place) -> impl Iterator<Item = Marked> + Clone {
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
    pub(crate) tiles: Map<Place, Arc<Kept>>,
    /// The level's triangles beyond the tiles that it was baked in, if the ground is kept.
    pub(crate) outskirts: Option<Arc<Tree>>,
    pub(crate) volumes: Listed<Volume>,
    /// By id.
    pub(crate) obstacles: Listed<Placed>,
    pub(crate) pieces: Pieces,
    pub(crate) added: Map<Place, Arc<Added>>,
    /// What has replaced the level since it was opened, oldest first. Tiles have it in them already.
    pub(crate) replacements: Listed<(Bounds, Geometry)>,
    /// A box around the baked bounds and all geometry that there has been since.
    pub(crate) reach: Bounds,
}

impl Scene {
    pub(crate) fn new(plan: Plan) -> Self {
        Self {
            reach: plan.bounds().unwrap_or_default(),
            plan: Arc::new(plan),
            tiles: Map::default(),
            outskirts: None,
            volumes: Listed::default(),
            obstacles: Listed::default(),
            pieces: Map::default(),
            added: Map::default(),
            replacements: Listed::default(),
        }
    }

    pub(crate) fn kept(&self, place: Place) -> Option<&Kept> {
        self.tiles.get(&place).map(|kept| &**kept)
    }

    pub(crate) fn keep(&mut self, place: Place, kept: Kept) {
        self.reach = kept.extent.into_iter().fold(self.reach, union);
        if kept.has_blocks() || kept.digest.is_some() {
            self.tiles.insert(place, Arc::new(kept));
        } else {
            self.tiles.remove(&place);
        }
    }

    /// The box around all geometry that has come to a tile since the level was baked.
    pub(crate) fn extent(&self, place: Place) -> Option<Bounds> {
        let added = self.added.get(&place).map(|added| added.extent);
        self.level_extent(place).into_iter().chain(added).reduce(union)
    }

    /// The part of [`Self::extent`] that has replaced the level.
    fn level_extent(&self, place: Place) -> Option<Bounds> {
        self.sources(place).into_iter().filter_map(|it| self.kept(it)?.extent).reduce(union)
    }

    /// The tiles whose voxels make up one's own. A new tile beyond the baked ones has none, but
    /// its border reaches into its neighbors, and must show the level there.
    fn sources(&self, place: Place) -> Vec<Place> {
        if self.plan.area().contains(place) || self.kept(place).is_some_and(Kept::has_blocks) {
            return vec![place];
        }
        self.plan.tiling.around(place).places_in(&self.tiles)
    }

    /// The level's voxels in an agent's tile, in a grid that holds them.
    pub(crate) fn voxels(&self, agent: usize, place: Place, grid: &Grid) -> Result<Heightfield> {
        let mut sources = Vec::new();
        for source in self.sources(place) {
            let Some(kept) = self.kept(source) else { continue };
            let Some(voxels) = kept.voxels(agent) else { continue };
            sources.push(voxels.solid(&self.plan.grid(agent, source, kept.extent)?)?);
        }
        match sources.pop_if(|source| source.grid() == grid) {
            Some(own) => Ok(own),
            None => Ok(Heightfield::from_overlapping(grid, &sources)?),
        }
    }

    /// [`Self::voxels`] with the added geometry.
    pub(crate) fn all_voxels(
        &self,
        agent: usize,
        place: Place,
        grid: &Grid,
    ) -> Result<Heightfield> {
        let mut solid = self.voxels(agent, place, grid)?;
        if let Some(added) = self.added.get(&place) {
            with_surface(added.triangles(place), &self.plan, |surface| solid.add(surface))?;
        }
        Ok(solid)
    }

    /// Checks that these tiles are within the limits of a bake.
    pub(crate) fn check_grids(&self, places: &[Place]) -> Result<()> {
        let agent = self.plan.widest_agent();
        places
            .iter()
            .try_for_each(|&place| self.plan.grid(agent, place, self.extent(place)).map(drop))
    }

    pub(crate) fn push_volume(&mut self, volume: level::Volume) -> Result<()> {
        let baked = to_volume(&volume)?;
        self.volumes.push(self.plan.tiling.touched(baked.bounds()), (volume, baked));
        Ok(())
    }

    pub(crate) fn set_obstacle(&mut self, id: u32, obstacle: Placed) {
        let area = self.plan.tiling.touched(obstacle.volume.bounds());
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
        if pieces.is_empty() {
            self.added.remove(&place);
            return;
        }
        pieces.order_by_key(|&(id, _)| id);
        let triangles = pieces.iter().flat_map(|(_, piece)| piece.triangles_at(place));
        let extent = bounds_of(triangles.clone().flat_map(|(corners, _)| corners));
        let ground =
            self.plan.settings.keep_ground().then(|| Tree::new(triangles.map(Facet::whole)));
        self.reach = union(self.reach, extent);
        self.added.insert(place, Arc::new(Added { pieces, extent, ground }));
    }
}
