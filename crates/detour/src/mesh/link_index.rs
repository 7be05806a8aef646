//! Finds links by their order, their ids and their places.

use glam::Vec3;

use super::TileGrid;
use super::grid::Columns;
use crate::Link;
use crate::collections::{ANYWHERE, Groups, Map, column_key};
use crate::geometry::Bounds;

/// A box that covers more columns than this is not listed, or looked up, column by column.
const MOST_COLUMNS: u64 = 16;

/// Each map leads to links' slots. A serial orders the links: placed ones as they were added, and
/// then generated ones by their digests.
#[derive(Clone, Default)]
pub(super) struct LinkIndex {
    by_serial: Map<u64, usize>,
    by_id: Groups<usize>,
    /// Under each column, where an end may find its ground; or under [`ANYWHERE`], if that
    /// may be in many.
    by_column: Groups<usize>,
    next_serial: u64,
}

/// The boxes, endless upward and downward, in which a link's ends look for ground.
pub(super) fn end_boxes(grid: &TileGrid, link: &Link) -> [Bounds; 2] {
    link.ends.map(|end| {
        let reach = link.radius() + 2.0 * grid.tolerance_at(end);
        Bounds::around(end, Vec3::new(reach, f32::MAX, reach))
    })
}

fn keys(columns: Columns) -> Option<impl Iterator<Item = u64>> {
    (columns.count() <= MOST_COLUMNS).then(|| columns.iter().map(column_key))
}

fn keys_of(grid: &TileGrid, link: &Link) -> Vec<u64> {
    match end_boxes(grid, link).map(|end| keys(grid.columns(&end))) {
        [Some(start), Some(end)] => start.chain(end).collect(),
        _ => vec![ANYWHERE],
    }
}

fn generated_serial(link: &Link) -> u64 {
    link.digest().finish() | 1 << 63
}

impl LinkIndex {
    /// Returns its serial.
    pub(super) fn push(&mut self, grid: &TileGrid, link: &Link, slot: usize) -> u64 {
        let serial = if link.is_generated() { generated_serial(link) } else { self.next_serial };
        if !link.is_generated() {
            self.next_serial += 1;
            self.by_id.insert(link.id().into(), serial, slot);
        }
        self.by_serial.insert(serial, slot);
        for key in keys_of(grid, link) {
            self.by_column.insert(key, serial, slot);
        }
        serial
    }

    pub(super) fn remove(&mut self, grid: &TileGrid, link: &Link, serial: u64) {
        self.by_serial.remove(&serial);
        self.by_id.remove(link.id().into(), serial);
        for key in keys_of(grid, link) {
            self.by_column.remove(key, serial);
        }
    }

    /// The slot of this link, if it is a generated one.
    pub(super) fn generated(&self, link: &Link) -> Option<usize> {
        link.is_generated().then(|| self.by_serial.get(&generated_serial(link)).copied())?
    }

    pub(super) fn len(&self) -> usize {
        self.by_serial.len()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = usize> {
        self.by_serial.values().copied()
    }

    pub(super) fn with_id(&self, id: u32) -> impl Iterator<Item = usize> {
        self.by_id.between(id.into(), id.into())
    }

    /// Every link with an end that may find its ground in `area`, and some others, maybe twice.
    pub(super) fn near(&self, grid: &TileGrid, area: &Bounds) -> Vec<usize> {
        let columns = grid.columns(area);
        if columns.count() > MOST_COLUMNS {
            return self.all().collect();
        }
        self.by_column.in_columns(columns.first, columns.last)
    }
}
