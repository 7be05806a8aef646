//! The heights on another storey that RecastDemo gives a few detail vertices.
//!
//! A tile has the true heights. Only an export shows the spikes, with a note of the true heights in
//! its pool of connections. Detour overwrites that pool, so it sees RecastDemo's tile.

use std::ops::Range;

use super::bytes::{Fields, Number, Writer};
use crate::error::is_coordinate;
use crate::tile::Prepared;
use crate::tile::data::TileData;

/// Starts an entry of the pool that holds a true height.
const NOTE_MAGIC: u32 = u32::from_be_bytes(*b"SPIK");

/// Detail vertices, each with RecastDemo's height.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spikes(pub(super) Vec<(u32, f32)>);

impl Spikes {
    /// Gives a detail vertex its true height, and remembers the one that it had.
    pub(crate) fn level(tile: &mut TileData, vertex: u32, height: f32) {
        let point = tile.detail_vertices.get_mut(vertex as usize);
        if let Some(point) = point.filter(|point| is_coordinate(**point)) {
            tile.spikes.0.push((vertex, std::mem::replace(&mut point.y, height)));
        }
    }

    /// Takes over the spikes of some of another tile's detail vertices, which start at `first` here.
    pub(crate) fn copy_from(&mut self, other: &Self, vertices: Range<usize>, first: usize) {
        for &(vertex, height) in other.0.iter().filter(|it| vertices.contains(&(it.0 as usize))) {
            self.0.push(((vertex as usize - vertices.start + first) as u32, height));
        }
    }

    /// The tile as RecastDemo has it, if that differs.
    pub(super) fn restore(tile: &TileData) -> Option<Prepared> {
        let mut tile = (!tile.spikes.0.is_empty()).then(|| tile.clone())?;
        for (vertex, height) in std::mem::take(&mut tile.spikes.0) {
            tile.detail_vertices[vertex as usize].y = height;
        }
        Some(Prepared::new(tile))
    }

    pub(super) fn read_notes<'a>(tile: &mut TileData, pool: impl Iterator<Item = Fields<'a>>) {
        for mut entry in pool.take_while(|entry| entry.0.starts_with(&NOTE_MAGIC.to_le_bytes())) {
            let [_, vertex, height] =
                [Number::U32, Number::U32, Number::F32].map(|it| entry.number(it));
            Self::level(tile, vertex as u32, height as f32);
        }
    }

    /// Writes the first `count` notes, each as an entry of `size` bytes.
    pub(super) fn write_notes(tile: &TileData, count: usize, size: usize, out: &mut Writer) {
        for &(vertex, _) in &tile.spikes.0[..count] {
            let entry = [NOTE_MAGIC, vertex, tile.detail_vertices[vertex as usize].y.to_bits(), 0];
            out.u32s(&entry[..size / size_of::<u32>()]);
        }
    }
}
