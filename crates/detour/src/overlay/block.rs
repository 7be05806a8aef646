//! Blocks: the squares of tiles that are indexed each on its own.

use std::ops::Range;

use glam::Vec3Swizzles;

use super::TRANSITIONS_ACROSS;
use super::transitions::{is_on_wall, link_ends};
use crate::collections::Sort;
use crate::digest::Digest;
use crate::mesh::patch::WALL;
use crate::{NavMesh, Polygon, TileCoord};

/// The side of a block in voxels, as nearly as whole tiles allow.
const BLOCK_SIDE: f32 = 256.0;
/// But no more tiles than this, since a change puts a whole block out of use.
const MOST_TILES_ALONG: f32 = 4.0;

/// How a navmesh is cut into blocks. A block goes by its lowest column.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    /// In tiles.
    side: i32,
    /// What a block aims for, in the navmesh's units.
    pub(crate) width: f32,
    outer_spacing: f32,
}

impl Blocks {
    /// `None` while the navmesh has no tile.
    pub(super) fn of(mesh: &NavMesh) -> Option<Self> {
        let width = mesh.tiles().next()?.cell_size() * BLOCK_SIDE;
        let tile = mesh.grid().tile_size()[0];
        Some(Self {
            side: (width / tile).round().clamp(1.0, MOST_TILES_ALONG) as i32,
            width,
            outer_spacing: width.min(MOST_TILES_ALONG * tile) / TRANSITIONS_ACROSS,
        })
    }

    pub(super) fn block_of(self, column: [i32; 2]) -> TileCoord {
        let [x, z] = column.map(|it| it.div_euclid(self.side).saturating_mul(self.side));
        TileCoord::new(x, z)
    }

    /// Row by row, with `margin` more on each side.
    pub(super) fn columns(self, block: TileCoord, margin: i32) -> impl Iterator<Item = TileCoord> {
        let along = move |first: i32| {
            (-margin..self.side + margin).filter_map(move |at| first.checked_add(at))
        };
        along(block.z()).flat_map(move |z| along(block.x()).map(move |x| TileCoord::new(x, z)))
    }
}

/// The polygons that a block has now.
pub(super) struct TileBlock<'a> {
    /// Tile by tile, row by row.
    pub(super) polygons: Vec<Polygon<'a>>,
    /// Each tile's slot, and its polygons among those. In the order of the slots.
    pub(super) tiles: Vec<(usize, Range<usize>)>,
    /// Between transitions into another block, which must agree on it without knowing this one.
    pub(super) outer_spacing: f32,
}

impl<'a> TileBlock<'a> {
    pub(super) fn new(mesh: &'a NavMesh, blocks: Blocks, block: TileCoord) -> Self {
        let mut polygons = Vec::new();
        let mut tiles = Vec::new();
        for entry in blocks.columns(block, 0).flat_map(|it| mesh.index.column(it.column())) {
            let first = polygons.len();
            polygons.extend(mesh.slot_polygons(entry.slot()));
            tiles.push((entry.slot(), first..polygons.len()));
        }
        tiles.order_by_key(|tile| tile.0);
        Self { polygons, tiles, outer_spacing: blocks.outer_spacing }
    }

    /// The column that keeps the block's index: the first that has a polygon.
    pub(super) fn home(&self) -> Option<TileCoord> {
        Some(self.polygons.first()?.tile()?.coord().with_layer(0))
    }

    pub(super) fn number_of(&self, polygon: Polygon<'_>) -> Option<usize> {
        let tile = self.tiles.binary_search_by_key(&polygon.id.slot(), |tile| tile.0).ok()?;
        Some(self.tiles[tile].1.start + polygon.id.index())
    }

    /// Of all that its cells depend on: outlines, slopes, neighbors and the ends of links.
    pub(super) fn digest(&self) -> u64 {
        let mut digest = Digest::default().with(self.outer_spacing.to_bits());
        for &polygon in &self.polygons {
            for (edge, corner) in polygon.corners().iter().enumerate() {
                let across = match polygon.patch.portal(corner.across) {
                    Some(_) => self.across_portal(polygon, edge),
                    None => corner.across,
                };
                digest =
                    digest.with_all(corner.point.xz().to_array().map(f32::to_bits)).with(across);
            }
            let slope = polygon.tile().map(|tile| tile.shape.slopes[polygon.id.index()].bits());
            digest = digest.with_all(slope.unwrap_or_default());
            if polygon.record.has_links {
                let ends = link_ends(polygon).into_iter().flat_map(|end| end.to_array());
                digest = digest.with_all(ends.map(f32::to_bits));
            }
        }
        digest.finish()
    }

    /// Of a polygon in another block, all that counts is whether walls end where the portal does.
    fn across_portal(&self, polygon: Polygon<'_>, edge: usize) -> u32 {
        match polygon.neighbor(edge).and_then(|it| self.number_of(it)) {
            Some(number) => number as u32,
            None => {
                let [start, end] = [0, 1].map(|end| u32::from(is_on_wall(polygon, edge + end)));
                WALL - 1 - start - 2 * end
            }
        }
    }
}
