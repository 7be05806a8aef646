//! Makes the index, block by block.

use super::block::{Blocks, TileBlock};
use super::partition::Partition;
use super::stored::StoredCell;
use super::transitions::transitions_of;
use super::{BlockIndex, Overlay};
use crate::collections::sorted_set;
use crate::digest::Digest;
use crate::path::Surveyor;
use crate::{Location, NavMesh, Polygon, TileCoord};

/// The memory with which one thread indexes blocks.
#[doc(hidden)]
#[derive(Default)]
pub struct Indexer(Surveyor);

impl Indexer {
    /// What each column of one of the [`NavMesh::unindexed_blocks`] is to keep.
    pub fn index(
        &mut self,
        mesh: &NavMesh,
        key: TileCoord,
    ) -> Vec<(TileCoord, Option<BlockIndex>)> {
        let Some(blocks) = mesh.blocks() else { return Vec::new() };
        let block = TileBlock::new(mesh, blocks, key);
        let partition = Partition::new(&block);
        let cells =
            (0..partition.clusters.len()).filter_map(|it| self.cell(&block, &partition, it));
        let index = BlockIndex { digest: block.digest(), cells: cells.collect() };
        let kept_by = |column| (column, (block.home() == Some(column)).then(|| index.clone()));
        blocks.columns(key, 0).map(kept_by).collect()
    }

    fn cell(
        &mut self,
        block: &TileBlock<'_>,
        partition: &Partition,
        cluster: usize,
    ) -> Option<StoredCell> {
        let (transitions, spacing) = transitions_of(block, partition, cluster)?;
        let places = Vec::from_iter(transitions.iter().map(|it| Location {
            polygon: block.polygons[it.polygon as usize].id,
            point: [it.point.x, 0.0, it.point.y].into(),
        }));
        let is_inside =
            |polygon: Polygon<'_>| partition.cluster_of(block, polygon) == Some(cluster);
        let shortcuts = self.0.survey(block.polygons.first()?.mesh, &is_inside, &places, spacing);
        let polygons = partition.clusters[cluster].polygons.clone();
        Some(StoredCell { polygons, transitions, spacing, shortcuts: shortcuts.into() })
    }
}

impl NavMesh {
    /// Gives the navmesh an index, with which [`Search::best_path`](crate::Search::best_path)
    /// crosses large stretches of ground in one step. It serves any filter, flags and areas.
    ///
    /// Where tiles or links change, routes go without it until the change is undone, or this is
    /// called again. That indexes only those parts.
    pub fn build_index(&mut self) {
        let mut indexer = Indexer::default();
        let blocks = self.unindexed_blocks(&|_| false).into_iter();
        self.set_block_indices(blocks.flat_map(|key| indexer.index(self, key)).collect());
    }

    /// Whether it has an [index](NavMesh::build_index).
    pub fn has_index(&self) -> bool {
        self.overlay.is_some()
    }

    /// Frees the memory of its [index](NavMesh::build_index).
    pub fn remove_index(&mut self) {
        let homes = self.overlay.iter().flat_map(|it| it.stored.keys());
        self.set_block_indices(homes.map(|&home| (home, None)).collect());
    }

    /// The blocks that do not keep exactly the index that fits them, but for those near a missing tile.
    #[doc(hidden)]
    pub fn unindexed_blocks(&self, is_missing: &dyn Fn(TileCoord) -> bool) -> Vec<TileCoord> {
        let Some(blocks) = self.blocks() else { return Vec::new() };
        let none = Overlay::default();
        let Overlay { stored, in_use, .. } = self.overlay.as_ref().unwrap_or(&none);
        let lacking = self.tiles().map(|tile| blocks.block_of(tile.coord().column()));
        let lacking = lacking.filter(|key| in_use.get(key).is_none());
        let stale = stored.keys().filter_map(|&home| {
            let key = blocks.block_of(home.column());
            in_use.get(&key).is_none_or(|it| it.home != home).then_some(key)
        });
        let mut keys = sorted_set(lacking.chain(stale).collect());
        keys.retain(|&key| !blocks.columns(key, 1).any(is_missing));
        keys
    }

    /// The part of the index that a column keeps.
    #[doc(hidden)]
    pub fn block_index(&self, column: TileCoord) -> Option<&BlockIndex> {
        self.overlay.as_ref()?.stored.get(&column)
    }

    /// Replaces what these columns keep.
    #[doc(hidden)]
    pub fn set_block_indices(&mut self, mut indices: Vec<(TileCoord, Option<BlockIndex>)>) {
        indices.retain(|(column, index)| index.is_some() || self.block_index(*column).is_some());
        if indices.is_empty() {
            return;
        }
        // Routes may differ a little now, and a search in slices must notice.
        self.clock += 1;
        self.record(Digest::default());
        let mut overlay = self.overlay.take().unwrap_or_default();
        let columns = Vec::from_iter(indices.iter().map(|it| it.0.column()));
        for (column, index) in indices {
            match index {
                Some(index) => overlay.stored.insert(column, index),
                None => overlay.stored.remove(&column),
            };
        }
        overlay.follow(self, columns.into_iter());
        self.overlay = Some(overlay).filter(|it| !it.stored.is_empty());
    }

    fn blocks(&self) -> Option<Blocks> {
        self.overlay.as_ref().and_then(|it| it.blocks).or_else(|| Blocks::of(self))
    }
}
