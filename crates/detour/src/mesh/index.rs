//! Finds tiles by place, and holds what is known of all of them together.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::TileGrid;
use crate::geometry::Bounds;
use crate::{Tile, TileCoord};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry {
    pub(crate) coord: TileCoord,
    pub(crate) slot: usize,
}

impl Entry {
    pub(super) fn column(&self) -> [i32; 2] {
        [self.coord.x(), self.coord.z()]
    }
}

/// What the index needs of one tile. It is kept from one index to the next, because reaching it
/// through every tile's pointers would take longer than the rest of a small change.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub(super) entry: Entry,
    bounds: Bounds,
    polygon_count: usize,
    pub(super) component_count: usize,
    overhang: f32,
    link_reach: f32,
    magnitude: f32,
}

impl Summary {
    pub(super) fn new(grid: &TileGrid, slot: usize, tile: &Tile) -> Self {
        let Bounds { min, max } = tile.data().header.bounds.union(tile.shape.bounds);
        Self {
            entry: Entry { coord: tile.coord(), slot },
            bounds: tile.shape.bounds,
            polygon_count: tile.polygon_count(),
            component_count: tile.shape.component_count,
            overhang: grid.overhang(tile),
            // Detour's search box grows by up to two cells when it is rounded for its tree.
            link_reach: tile.agent_size().climb() + 2.0 * tile.cell_size(),
            magnitude: min.xz().abs().max(max.xz().abs()).max_element(),
        }
    }
}

pub(crate) struct TileIndex {
    /// Row by row.
    pub(crate) entries: Vec<Entry>,
    /// In the same order.
    pub(super) summaries: Vec<Summary>,
    /// The layers in each column, as a run of `entries`.
    columns: FxHashMap<(i32, i32), Range<u32>>,
    pub(crate) bounds: Bounds,
    pub(crate) polygon_count: usize,
    /// How far `f32` rounding can put a point from a line that it should be on.
    pub(crate) tolerance: f32,
    /// How far any tile's polygons may reach outside its place.
    margin: f32,
    /// How far above or below the ground a link's end may be.
    pub(super) link_reach: f32,
}

impl TileIndex {
    pub(super) fn new(mut summaries: Vec<Summary>) -> Self {
        summaries.sort_by_key(|tile| tile.entry.coord);
        let entries: Vec<_> = summaries.iter().map(|tile| tile.entry).collect();
        let (mut bounds, mut polygon_count) = (Bounds::EMPTY, 0);
        let [mut overhang, mut link_reach, mut magnitude] = [0.0_f32; 3];
        for tile in &summaries {
            bounds = bounds.union(tile.bounds);
            polygon_count += tile.polygon_count;
            overhang = overhang.max(tile.overhang);
            link_reach = link_reach.max(tile.link_reach);
            magnitude = magnitude.max(tile.magnitude);
        }

        let mut columns = FxHashMap::with_capacity_and_hasher(entries.len(), Default::default());
        for (entry, position) in entries.iter().zip(0..) {
            columns.entry(entry.column().into()).or_insert(position..position).end += 1;
        }
        let tolerance = 2.0 * f32::EPSILON * magnitude;
        Self {
            entries,
            summaries,
            columns,
            bounds,
            polygon_count,
            tolerance,
            margin: overhang + 2.0 * tolerance,
            link_reach,
        }
    }

    #[inline]
    pub(crate) fn column(&self, column: [i32; 2]) -> &[Entry] {
        self.columns
            .get(&column.into())
            .map_or(&[], |run| &self.entries[run.start as usize..run.end as usize])
    }

    pub(crate) fn slot(&self, coord: TileCoord) -> Option<usize> {
        self.column([coord.x(), coord.z()])
            .iter()
            .find(|entry| entry.coord == coord)
            .map(|entry| entry.slot)
    }

    /// The first and last column whose tiles may have polygons in `area`.
    #[inline]
    pub(super) fn columns_in(&self, grid: &TileGrid, area: &Bounds) -> [[i32; 2]; 2] {
        [
            grid.column(area.min - Vec3::splat(self.margin)),
            grid.column(area.max + Vec3::splat(self.margin)),
        ]
    }

    /// Visits, row by row, the slots of the tiles that may have polygons in `area`.
    #[inline]
    pub(crate) fn for_each_in(&self, grid: &TileGrid, area: &Bounds, mut visit: impl FnMut(usize)) {
        if let [only] = self.entries[..] {
            return visit(only.slot);
        }
        let [first, last] = self.columns_in(grid, area);
        let count = |axis: usize| u64::from(first[axis].abs_diff(last[axis])) + 1;
        if count(0).saturating_mul(count(1)) >= self.entries.len() as u64 {
            return self.entries.iter().for_each(|entry| visit(entry.slot));
        }
        for z in first[1]..=last[1] {
            for x in first[0]..=last[0] {
                self.column([x, z]).iter().for_each(|entry| visit(entry.slot));
            }
        }
    }
}
