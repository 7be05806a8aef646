//! Links as runs, for the stages that look at every span's neighbors.
//!
//! Spans that follow each other mostly have neighbors that follow each other. Fetching a value
//! from every span's neighbor is then a few block copies, and what is done with the values is a
//! plain loop over slices.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::NOWHERE;
use crate::gaps::LANES;
use crate::parallel::{ranges, take_front};
use crate::{CompactHeightfield, Side};

/// The longest run. Every copy moves this many values, and the next one overwrites the excess.
pub(crate) const BLOCK: usize = LANES;
/// The spans that [`CompactHeightfield::map_blocks`] works on at a time, to stay in the cache.
const SPANS_AT_A_TIME: usize = 8192;

/// Consecutive spans whose neighbors are consecutive from `neighbor` on, or all [`NOWHERE`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) span: u32,
    pub(super) neighbor: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Runs {
    by_side: [Vec<Run>; 4],
    row_starts: Vec<[u32; 4]>,
}

impl Runs {
    pub(super) fn with_capacity(rows: usize, runs: usize) -> Self {
        let mut row_starts = Vec::with_capacity(rows + 1);
        row_starts.push([0; 4]);
        Self { by_side: [(); 4].map(|()| Vec::with_capacity(runs)), row_starts }
    }

    /// From each span's neighbor on each side.
    pub(super) fn from_fn(row_starts: &[u32], neighbor: impl Fn(usize, Side) -> usize) -> Self {
        let mut runs = Self::with_capacity(row_starts.len(), 0);
        for row in row_starts.windows(2) {
            for side in Side::ALL {
                let mut expected = NOWHERE;
                for (place, span) in (row[0]..row[1]).enumerate() {
                    let found = neighbor(span as usize, side);
                    if found != expected || place % BLOCK == 0 {
                        runs.push(side, Run { span, neighbor: found as u32 });
                    }
                    expected = found + usize::from(found != NOWHERE);
                }
            }
            runs.end_row();
        }
        runs
    }

    #[inline(always)]
    pub(super) fn push(&mut self, side: Side, run: Run) {
        self.by_side[side as usize].push(run);
    }

    #[inline(always)]
    pub(super) fn end_row(&mut self) {
        self.row_starts.push(self.lengths());
    }

    pub(super) fn append(mut self, other: Self) -> Self {
        let offsets = self.lengths();
        self.row_starts.extend(
            other.row_starts[1..]
                .iter()
                .map(|starts| std::array::from_fn(|side| starts[side] + offsets[side])),
        );
        self.by_side.iter_mut().zip(other.by_side).for_each(|(runs, more)| runs.extend(more));
        self
    }

    #[inline(always)]
    fn lengths(&self) -> [u32; 4] {
        std::array::from_fn(|side| self.by_side[side].len() as u32)
    }

    #[inline(always)]
    pub(super) fn get(&self, side: Side, rows: Range<usize>) -> &[Run] {
        let side = side as usize;
        &self.by_side[side]
            [self.row_starts[rows.start][side] as usize..self.row_starts[rows.end][side] as usize]
    }
}

/// One value for each span from `first` on.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a, T> {
    pub(crate) first: usize,
    pub(crate) values: &'a [T],
}

impl<'a, T> Values<'a, T> {
    /// Values for every span of a field, [`NOWHERE`] included.
    #[inline(always)]
    pub(crate) fn of_all(values: &'a [T]) -> Self {
        Self { first: NOWHERE + 1, values: &values[NOWHERE + 1..] }
    }
}

impl CompactHeightfield {
    /// For each span of `rows`, the value of its neighbor on `side`, or `missing` if it has none.
    /// The result lives in `buffer`, and has spare values at its end.
    #[inline(always)]
    pub(crate) fn fetch<'a, T: Copy>(
        &self,
        side: Side,
        rows: Range<usize>,
        source: Values<'_, T>,
        missing: T,
        buffer: &'a mut Vec<T>,
    ) -> Values<'a, T> {
        let spans = self.rows(rows.clone());
        let nothing = [missing; BLOCK];
        if buffer.len() < spans.len() + BLOCK {
            // With room for a longer row, so that it seldom grows again.
            buffer.resize(spans.len() + 8 * BLOCK, missing);
        }
        let output = &mut buffer[..];
        for run in self.runs.get(side, rows) {
            let output = &mut output[run.span as usize - spans.start..][..BLOCK];
            let rest = source
                .values
                .get((run.neighbor as usize).wrapping_sub(source.first)..)
                .unwrap_or(&nothing);
            match rest.first_chunk::<BLOCK>() {
                Some(block) => output.copy_from_slice(block),
                None => copy_last_few(output, rest),
            }
        }
        Values { first: spans.start, values: buffer }
    }

    /// Makes one value for each span, calling `fill` with a few rows at a time, on any thread.
    pub(crate) fn map_blocks<T: Copy + Default + Send, W: Default + Send>(
        &self,
        fill: impl Fn(&mut W, Range<usize>, &mut [T]) + Sync + Send,
    ) -> Vec<T> {
        let mut output = vec![T::default(); self.len()];
        let mut rest = &mut output[NOWHERE + 1..];
        let blocks =
            ranges(self.grid.depth, (SPANS_AT_A_TIME * self.grid.depth / self.len()).max(16));
        let jobs = blocks
            .into_iter()
            .map(|rows| (rows.clone(), take_front(&mut rest, self.rows(rows).len())))
            .collect();
        self.threads()
            .map_with(jobs, W::default, |scratch, (rows, output)| fill(scratch, rows, output));
        output
    }

    /// For each span, a bit for each side on which the neighbor has another value. Spans whose
    /// value is not `wanted` get `otherwise`.
    pub(crate) fn differing_sides<T: Copy + PartialEq + Send + Sync>(
        &self,
        values: &[T],
        missing: T,
        wanted: impl Fn(T) -> bool + Sync,
        otherwise: u8,
    ) -> Vec<u8> {
        let level = Level::new();
        self.map_blocks(|buffer: &mut Vec<T>, rows, output: &mut [u8]| {
            dispatch!(level, _simd => {
                let own = &values[self.rows(rows.clone())];
                for side in Side::ALL {
                    let beside = self.fetch(side, rows.clone(), Values::of_all(values), missing, buffer);
                    for ((sides, &own), &other) in output.iter_mut().zip(own).zip(beside.values) {
                        *sides |= u8::from(own != other) << side as u8;
                    }
                }
                for (sides, &own) in output.iter_mut().zip(own) {
                    *sides = std::hint::select_unpredictable(wanted(own), *sides, otherwise);
                }
            })
        })
    }
}

#[cold]
#[inline(never)]
fn copy_last_few<T: Copy>(output: &mut [T], rest: &[T]) {
    output[..rest.len()].copy_from_slice(rest);
}
