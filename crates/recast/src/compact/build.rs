//! Keeps the walkable spans of a heightfield and links each to its neighbors.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::NOWHERE;
use super::links::Links;
use super::runs::{Run, Runs};
use crate::gaps::{LANES, Window, height_and_climb, lanes_of};
use crate::parallel::take_front;
use crate::{CompactHeightfield, Error, Heightfield, Result, Side, UNWALKABLE};

/// Room for runs is reserved as if they were this long.
const USUAL_RUN: usize = 6;

/// One band's share of the arrays being filled.
struct Band<'a> {
    rows: Range<usize>,
    xs: &'a mut [u16],
    floors: &'a mut [u16],
    areas: &'a mut [u8],
}

impl Heightfield {
    /// Keeps the space above walkable spans, and finds where the agent can step between columns.
    ///
    /// # Errors
    /// The tile has more than 2^31 walkable spans.
    #[doc(alias = "rcBuildCompactHeightfield")]
    pub fn compact(self) -> Result<CompactHeightfield> {
        let field = self.open_spans()?;
        // The solid spans go before the largest part is made.
        drop(self);
        Ok(field.linked())
    }

    /// With runs, but no links yet.
    fn open_spans(&self) -> Result<CompactHeightfield> {
        let threads = self.grid.threads();
        let level = Level::new();
        let row_starts = self.walkable_row_starts()?;
        let total = row_starts[self.grid.depth] as usize;
        let mut xs = vec![0; total];
        let mut floors = vec![0; total];
        let mut areas = vec![UNWALKABLE; total];
        let mut rest = (&mut xs[1..], &mut floors[1..], &mut areas[1..]);
        let share = |rows: Range<usize>| {
            let count = (row_starts[rows.end] - row_starts[rows.start]) as usize;
            Band {
                rows,
                xs: take_front(&mut rest.0, count),
                floors: take_front(&mut rest.1, count),
                areas: take_front(&mut rest.2, count),
            }
        };
        let bands = threads.split(self.grid.depth).into_iter().map(share).collect();
        let runs = threads
            .map(bands, |band| dispatch!(level, simd => self.fill_band(simd, &row_starts, band)));
        let runs =
            runs.into_iter().reduce(Runs::append).unwrap_or_else(|| Runs::with_capacity(0, 0));
        Ok(CompactHeightfield {
            grid: self.grid.clone(),
            row_starts,
            xs,
            floors,
            areas,
            links: Links::default(),
            runs,
        })
    }

    fn walkable_row_starts(&self) -> Result<Vec<u32>> {
        let mut starts = vec![1; self.grid.depth + 1];
        self.grid.threads().fill(&mut starts[1..], |first, counts| {
            for (count, z) in counts.iter_mut().zip(first..) {
                *count = self.rows.get(z).iter().map(|span| u32::from(span.is_walkable())).sum();
            }
        });
        let mut total = 0;
        for start in &mut starts {
            total += u64::from(*start);
            *start = total as u32;
        }
        i32::try_from(total)
            .map(|_| starts)
            .map_err(|_| Error::too_complex("spans", i32::MAX as usize, self.grid.side()))
    }

    #[inline(always)]
    fn fill_band<S: Simd>(&self, simd: S, row_starts: &[u32], mut band: Band<'_>) -> Runs {
        let [height, climb] = height_and_climb(&self.grid.settings);
        let mut window = Window::new();
        let mut runs = Runs::with_capacity(band.rows.len(), band.xs.len() / USUAL_RUN);
        for next in band.rows.start.saturating_sub(1)..band.rows.end + 1 {
            let row = window.advance();
            row.load(simd, self.rows.get(next), height);
            row.keep_walkable(simd);

            if band.rows.contains(&next) {
                convert_into(take_front(&mut band.xs, row.len()), row.columns(), |column| {
                    column - 1
                });
                take_front(&mut band.floors, row.len()).copy_from_slice(row.floors());
                convert_into(take_front(&mut band.areas, row.len()), row.areas(), |area| {
                    area as u8
                });
            }
            if next <= band.rows.start {
                continue;
            }
            let z = next - 1;
            for side in Side::ALL {
                let starts =
                    [z, z.saturating_add_signed(side.step().1 as isize)].map(|z| row_starts[z]);
                find_runs(simd, &window, side, starts, climb, &mut runs);
            }
            runs.end_row();
        }
        runs
    }
}

#[inline(always)]
fn convert_into<A: Copy, B>(output: &mut [B], input: &[A], convert: impl Fn(A) -> B) {
    for (output, &input) in output.iter_mut().zip(input) {
        *output = convert(input);
    }
}

/// Adds the middle row's runs on `side`, given the numbers of its first span and of the other row's.
#[inline(always)]
fn find_runs<S: Simd>(
    simd: S,
    window: &Window,
    side: Side,
    [first_span, first_neighbor]: [u32; 2],
    climb: u16,
    runs: &mut Runs,
) {
    let count = window.middle().len();
    let mut cursor = LANES;
    for first in (0..count).step_by(LANES) {
        let (own, is_walkable) = window.middle().gaps(simd, LANES + first);
        // The two halves of the place at which each lane met its neighbor. None does at 0.
        let mut low = u16x32::splat(simd, 0);
        let mut high = low;
        // The visits go downwards, so the lowest neighbor within reach wins.
        window.towards(side).visit_neighbors(
            simd,
            (own, is_walkable & own.has_room()),
            side,
            &mut cursor,
            #[inline(always)]
            |place, other, beside| {
                let step = other.floor.max(own.floor) - other.floor.min(own.floor);
                let reachable = beside & own.open_into(other) & step.simd_le(climb);
                low = reachable.select(u16x32::splat(simd, place as u16), low);
                high = reachable.select(u16x32::splat(simd, (place >> 16) as u16), high);
            },
        );
        let changes =
            (low ^ low.slide::<{ LANES - 1 }>(low)) | (high ^ high.slide::<{ LANES - 1 }>(high));
        let starts =
            (changes.simd_ne(0).to_bitmask() | 1) & ((1 << (count - first).min(LANES)) - 1);
        for lane in lanes_of(starts).map(|lane| lane % LANES) {
            let place = u32::from(high[lane]) << 16 | u32::from(low[lane]);
            let neighbor = (first_neighbor + place + lane as u32).wrapping_sub(LANES as u32);
            let neighbor = std::hint::select_unpredictable(place == 0, NOWHERE as u32, neighbor);
            runs.push(side, Run { span: first_span + (first + lane) as u32, neighbor });
        }
    }
}
