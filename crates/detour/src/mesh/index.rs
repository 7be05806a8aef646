//! Finds tiles by place, and holds what is known of all of them together.

use glam::Vec3;
use smallvec::SmallVec;

use super::TileGrid;
use crate::collections::{Map, Table};
use crate::geometry::Bounds;
use crate::{AgentSize, Tile, TileCoord};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) layer: i32,
    slot: u32,
}

impl Entry {
    #[inline]
    pub(crate) fn slot(self) -> usize {
        self.slot as usize
    }
}

/// What is asked of every tile in turn, kept where that needs no visit to each.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    pub(crate) slot: usize,
    pub(crate) area: f64,
    agent: AgentSize,
}

#[derive(Clone, Default)]
pub(crate) struct TileIndex {
    /// The layers in each column, lowest first.
    columns: Table<SmallVec<[Entry; 1]>>,
    /// Row by row.
    tiles: Map<TileCoord, Summary>,
    first: Option<Summary>,
    /// For each of a box's six faces, how many tiles reach how far; the farthest first.
    reaches: Map<(u8, Reach), u32>,
    pub(crate) polygon_count: usize,
    /// How far any tile's polygons have reached outside its place. It only widens searches, so it
    /// need not shrink.
    margin: f32,
}

/// An `f32` as a whole number that sorts as it does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reach(i32);

impl Reach {
    fn new(value: f32) -> Self {
        Self(Self::flip(value.to_bits().cast_signed()))
    }

    fn value(self) -> f32 {
        f32::from_bits(Self::flip(self.0).cast_unsigned())
    }

    fn flip(bits: i32) -> i32 {
        if bits < 0 { bits ^ i32::MAX } else { bits }
    }

    fn of(tile: &Tile) -> impl Iterator<Item = (u8, Self)> {
        let Bounds { min, max } = tile.shape.bounds;
        (0..).zip([min.x, min.y, min.z, -max.x, -max.y, -max.z].map(Self::new))
    }
}

/// A column's index. The plane is cut into squares of 32 columns, each row by row. Taking
/// the squares in [`z_order`] keeps indices small in a world of any shape.
#[inline]
fn address([x, z]: [i32; 2]) -> u64 {
    let within = u64::from((x & 31 | (z & 31) << 5).cast_unsigned());
    if (x | z) >> 5 == 0 {
        return within;
    }
    z_order([x >> 5, z >> 5]) << 10 | within
}

/// The bits of x and z, interleaved. Squares that are near each other mostly get near numbers.
#[inline]
pub(super) fn z_order([x, z]: [i32; 2]) -> u64 {
    let spread = |square: i32| {
        // The sign goes in the lowest bit.
        let mut bits = u64::from((square << 1 ^ square >> 31).cast_unsigned());
        bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
        bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
        (bits | bits << 1) & 0x5555_5555_5555_5555
    };
    spread(x) | spread(z) << 1
}

impl TileIndex {
    pub(super) fn insert(&mut self, grid: &TileGrid, tile: &Tile, slot: usize) {
        let coord = tile.coord();
        let layers = self.column_mut(coord);
        let place = layers.partition_point(|entry| entry.layer < coord.layer());
        layers.insert(place, Entry { layer: coord.layer(), slot: slot as u32 });
        let summary = Summary { slot, area: tile.shape.area, agent: tile.agent_size() };
        self.tiles.insert(coord, summary);
        self.first = self.find_first();
        self.count_reaches(tile, 1);
        self.polygon_count += tile.polygon_count();
        self.margin = self.margin.max(grid.overhang(tile) + 2.0 * grid.tolerance_in(tile));
    }

    pub(super) fn remove(&mut self, tile: &Tile) {
        let coord = tile.coord();
        self.column_mut(coord).retain(|entry| entry.layer != coord.layer());
        self.tiles.remove(&coord);
        self.first = self.find_first();
        self.count_reaches(tile, -1);
        self.polygon_count -= tile.polygon_count();
    }

    fn count_reaches(&mut self, tile: &Tile, change: i32) {
        for reach in Reach::of(tile) {
            match self.reaches.get(&reach).unwrap_or(&0).wrapping_add_signed(change) {
                0 => self.reaches.remove(&reach),
                count => self.reaches.insert(reach, count),
            };
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Row by row.
    pub(crate) fn summaries(&self) -> impl Iterator<Item = Summary> {
        self.tiles.values().copied()
    }

    fn find_first(&self) -> Option<Summary> {
        self.summaries().next()
    }

    #[inline]
    pub(super) fn first_agent(&self) -> Option<AgentSize> {
        self.first.map(|tile| tile.agent)
    }

    pub(super) fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let reach = |face| {
            let ((_, farthest), _) = self.reaches.iter_from((face, Reach(i32::MIN))).next()?;
            Some(farthest.value())
        };
        Some([[reach(0)?, reach(1)?, reach(2)?], [-reach(3)?, -reach(4)?, -reach(5)?]])
    }

    #[inline]
    pub(crate) fn column(&self, column: [i32; 2]) -> &[Entry] {
        self.columns.get(address(column)).map_or(&[], |layers| layers)
    }

    fn column_mut(&mut self, coord: TileCoord) -> &mut SmallVec<[Entry; 1]> {
        self.columns.get_mut(address(coord.column()))
    }

    pub(crate) fn slot(&self, coord: TileCoord) -> Option<usize> {
        let layers = self.column(coord.column());
        layers.iter().find(|entry| entry.layer == coord.layer()).map(|entry| entry.slot())
    }

    /// Visits, row by row, the slots of the tiles that may have polygons in `area`.
    #[inline]
    pub(crate) fn for_each_in(&self, grid: &TileGrid, area: &Bounds, mut visit: impl FnMut(usize)) {
        if let Some(only) = self.first.filter(|_| self.len() == 1) {
            return visit(only.slot);
        }
        let columns = grid.columns(&area.grown(Vec3::splat(self.margin)));
        if columns.count() >= self.len() as u64 {
            return self.summaries().for_each(|tile| visit(tile.slot));
        }
        for z in columns.first[1]..=columns.last[1] {
            for x in columns.first[0]..=columns.last[0] {
                self.column([x, z]).iter().for_each(|entry| visit(entry.slot()));
            }
        }
    }
}
