//! Gathers the strips of some thousand triangles, and adds them to the columns in the triangles' order.
//!
//! Merging spans depends on that order, but cutting does not. So strips may arrive in any order, and
//! wait in queues with others of their length, which keeps the SIMD lanes equally busy.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x8};
use glam::Vec3;

use super::cells::{Extent, cut_into_cells, unpack};
use super::clip::Lines;
use super::stacks::{RUN, Stacks};
use super::strips::{CORNERS, LANES, Strips, load, store};
use crate::Grid;
use crate::gaps::lanes_of;

/// A batch ends at so many strips or cells, while they are still in the cache.
const MOST_STRIPS: usize = 4096;
const MOST_CELLS: usize = 1 << 15;
/// No spans, as far as a run can reach from [`RUN`]. Strips with a common span point there.
const BLANK: usize = 2 * RUN;

/// One row of one triangle. All zeros is one with no cells.
#[derive(Clone, Copy, Default)]
struct Strip {
    /// Of its first cell, among those of the band.
    column: u32,
    /// Where its cells' spans start in [`Batch::cells`], or 0 if they are all `common`.
    cells: u32,
    common: Extent,
    length: u16,
    area: u8,
}

#[derive(Clone, Copy, Default)]
struct Queue {
    strips: Strips,
    /// Where each one's spans go.
    cells: [u32; LANES],
    len: usize,
}

pub(super) struct Batch {
    pub(super) lines: Lines,
    pub(super) level: Level,
    pub(super) first_row: i32,
    /// In the order of their triangles. Those from `strip_count` on are all zeros.
    strips: Vec<Strip>,
    strip_count: usize,
    cells: Vec<Extent>,
    cell_count: usize,
    queues: Vec<Queue>,
    /// Strips that came one by one.
    loose: Queue,
    pub(super) stacks: Stacks,
}

impl Batch {
    /// With the memory of an earlier one, if there is one.
    pub(super) fn new(old: Option<Self>, grid: &Grid, band_rows: usize) -> Self {
        let (strips, cells, mut queues, stacks) =
            old.map(|old| (old.strips, old.cells, old.queues, old.stacks)).unwrap_or_default();
        queues.resize(queue_for(grid.width) + 1, Queue::default());
        Self {
            lines: Lines::new(grid),
            level: Level::new(),
            first_row: 0,
            strips,
            strip_count: 0,
            cells,
            cell_count: BLANK,
            queues,
            loose: Queue::default(),
            stacks: stacks.resized(grid.width, band_rows, grid.settings.agent_climb_cells() as u16),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.strip_count > MOST_STRIPS || self.cell_count > MOST_CELLS
    }

    /// Makes places for a triangle's strips, and returns the one that its row 0 would have.
    #[inline]
    pub(super) fn reserve(&mut self, rows: Range<i32>) -> i32 {
        let origin = self.strip_count as i32 - rows.start;
        self.strip_count += rows.len();
        if self.strips.len() < self.strip_count {
            self.strips.resize(self.strip_count + MOST_STRIPS / 4, Strip::default());
        }
        origin
    }

    /// For the cells that have been counted, and for a run that reaches beyond them.
    #[inline(always)]
    fn make_room(&mut self) {
        if self.cells.len() < self.cell_count + RUN {
            self.cells.resize(self.cell_count + MOST_CELLS / 8, [0; 2]);
        }
    }

    /// Takes the strips in the lanes of `kept`.
    #[inline(always)]
    pub(super) fn add_strips<S: Simd>(&mut self, simd: S, strips: &Strips, kept: u64) {
        let [mut places, mut columns, mut lengths, mut common_spans] = [[0; LANES]; 4];
        let mut inside = 0;
        let mut common = 0;
        for first in (0..LANES).step_by(S::f32s::LEN) {
            let reach = strips.reach(simd, first, self.lines.x);
            let (spans, is_common) = strips.common_span(simd, first, &reach, &self.lines);
            let rows: S::i32s = load(simd, &strips.rows, first);
            let row_starts = (rows - self.first_row) * self.stacks.column(0, 1) as i32;
            store(rows + load::<S, S::i32s>(simd, &strips.origins, first), &mut places, first);
            store(row_starts + reach.first, &mut columns, first);
            store(reach.last - reach.first + 1, &mut lengths, first);
            store(spans, &mut common_spans, first);
            inside |= reach.is_inside.to_bitmask() << first;
            common |= is_common.to_bitmask() << first;
        }
        for lane in lanes_of(kept & inside & common).map(|lane| lane % LANES) {
            self.strips[places[lane] as usize] = Strip {
                column: columns[lane] as u32,
                cells: 0,
                common: unpack(common_spans[lane]),
                length: lengths[lane] as u16,
                area: strips.areas[lane],
            };
        }
        let mut cell_count = self.cell_count;
        for lane in lanes_of(kept & inside & !common).map(|lane| lane % LANES) {
            let length = lengths[lane] as usize;
            let cells = cell_count as u32;
            let strip = Strip {
                column: columns[lane] as u32,
                cells,
                common: [0; 2],
                length: length as u16,
                area: strips.areas[lane],
            };
            let place = places[lane] as usize;
            let xs = strips.xs.each_ref().map(|plane| plane[lane]);
            let ys = strips.ys.each_ref().map(|plane| plane[lane]);
            let corner_count = strips.corner_counts[lane];
            let number = queue_for(length);
            // Each strip of a queue gets as many spans as the longest.
            cell_count += length.next_power_of_two();
            let queue = &mut self.queues[number];
            let len = queue.len % LANES;
            self.strips[place] = strip;
            for corner in 0..CORNERS {
                queue.strips.xs[corner][len] = xs[corner];
                queue.strips.ys[corner][len] = ys[corner];
            }
            queue.strips.corner_counts[len] = corner_count;
            queue.cells[len] = cells;
            queue.len = len + 1;
            if len + 1 == LANES {
                self.cell_count = cell_count;
                self.cut_queue(number);
            }
        }
        self.cell_count = cell_count;
    }

    /// Takes one strip with any number of corners.
    pub(super) fn add_strip(&mut self, corners: &[Vec3], origin: i32, row: i32, area: u8) {
        if corners.len() > CORNERS {
            self.strips[(origin + row) as usize] = Strip { area, ..self.cut_plainly(corners, row) };
            return;
        }
        let Queue { strips, len, .. } = &mut self.loose;
        for place in 0..CORNERS {
            let corner = corners[place.min(corners.len() - 1)];
            strips.xs[place][*len] = corner.x;
            strips.ys[place][*len] = corner.y;
        }
        strips.corner_counts[*len] = corners.len() as i32;
        strips.rows[*len] = row;
        strips.origins[*len] = origin;
        strips.areas[*len] = area;
        *len += 1;
        if *len == LANES {
            self.add_loose_strips();
        }
    }

    fn cut_plainly(&mut self, corners: &[Vec3], row: i32) -> Strip {
        let mut spans = Vec::new();
        self.lines.cut_cells(corners, |x, bottom, top| spans.push((x, [bottom, top])));
        let Some((&(first, _), &(last, _))) = spans.first().zip(spans.last()) else {
            return Strip::default();
        };
        let length = last - first + 1;
        let start = self.cell_count;
        self.cell_count += length;
        self.make_room();
        let cells = &mut self.cells[start..][..length];
        cells.fill([0; 2]);
        for (x, extent) in spans {
            cells[x - first] = extent;
        }
        let column = self.stacks.column(first, (row - self.first_row) as usize) as u32;
        Strip { column, cells: start as u32, length: length as u16, ..Strip::default() }
    }

    fn add_loose_strips(&mut self) {
        let strips = self.loose.strips;
        let kept = (1 << std::mem::take(&mut self.loose.len)) - 1;
        dispatch!(self.level, simd => self.add_strips(simd, &strips, kept));
    }

    #[inline(never)]
    fn cut_queue(&mut self, number: usize) {
        self.make_room();
        let Queue { strips, cells, len } = &mut self.queues[number];
        let starts = &cells[..std::mem::take(len)];
        dispatch!(self.level, simd => cut_into_cells(simd, &self.lines, strips, starts, &mut self.cells));
    }

    /// Adds all its strips to the columns, and starts afresh.
    pub(super) fn finish(&mut self) {
        self.add_loose_strips();
        (0..self.queues.len()).for_each(|number| self.cut_queue(number));
        dispatch!(self.level, simd => self.merge(simd));
        self.strip_count = 0;
        self.cell_count = BLANK;
    }

    #[inline(always)]
    fn merge<S: Simd>(&mut self, simd: S) {
        for strip in &mut self.strips[..self.strip_count] {
            let Strip { column, cells, common, length, area } = std::mem::take(strip);
            // Runs start at multiples of their length, so the first begins before the strip.
            let before = column as usize % RUN;
            let step = RUN * usize::from(cells != 0);
            let mut place = (cells as usize).max(RUN) - before;
            let mut run = column as usize / RUN;
            let mut left = before + usize::from(length);
            let mut lanes = u8::MAX << before;
            while left > 0 {
                let (low, high) = self.cells[place..place + RUN].as_flattened().split_at(RUN);
                let (bottoms, tops) =
                    u16x8::from_slice(simd, low).deinterleave(u16x8::from_slice(simd, high));
                let [bottoms, tops] = [bottoms | common[0], tops | common[1]];
                lanes &= u8::MAX >> RUN.saturating_sub(left) & tops.simd_ne(0).to_bitmask() as u8;
                self.stacks.add_run(simd, run, lanes, [bottoms, tops], area);
                place += step;
                run += 1;
                left = left.saturating_sub(RUN);
                lanes = u8::MAX;
            }
        }
    }
}

/// There is one for each length up to 4, and then one for each power of 2.
#[inline(always)]
fn queue_for(length: usize) -> usize {
    length.min(length.next_power_of_two().ilog2() as usize + 2)
}
