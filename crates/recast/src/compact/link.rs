//! Keeps the walkable spans of a heightfield and links each to its neighbors.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use super::runs::Runs;
use crate::gaps::{LANES, Window};
use crate::parallel::take_front;
use crate::{CompactHeightfield, Error, Heightfield, Result, Side, UNWALKABLE};

/// One band's share of the arrays being filled.
struct Band<'a> {
    rows: Range<usize>,
    xs: &'a mut [u16],
    floors: &'a mut [u16],
    areas: &'a mut [u8],
    links: &'a mut [[u32; 4]],
}

impl Heightfield {
    /// Keeps the space above walkable spans, and finds where the agent can step between columns.
    ///
    /// # Errors
    /// The tile has more than 2^31 walkable spans.
    #[doc(alias = "rcBuildCompactHeightfield")]
    pub fn compact(&self) -> Result<CompactHeightfield> {
        let threads = self.grid.threads();
        let level = Level::new();
        let row_starts = self.walkable_row_starts()?;
        let total = row_starts[self.grid.depth] as usize;
        let mut xs = vec![0; total];
        let mut floors = vec![0; total];
        let mut areas = vec![UNWALKABLE; total];
        let mut links = vec![[0; 4]; total];
        let mut rest = (&mut xs[1..], &mut floors[1..], &mut areas[1..], &mut links[1..]);
        let share = |rows: Range<usize>| {
            let count = (row_starts[rows.end] - row_starts[rows.start]) as usize;
            Band {
                rows,
                xs: take_front(&mut rest.0, count),
                floors: take_front(&mut rest.1, count),
                areas: take_front(&mut rest.2, count),
                links: take_front(&mut rest.3, count),
            }
        };
        let bands = threads.split(self.grid.depth).into_iter().map(share).collect();
        let runs = threads
            .map(bands, |band| dispatch!(level, simd => self.fill_band(simd, &row_starts, band)));
        let runs = runs.into_iter().reduce(Runs::append).unwrap_or_else(Runs::new);
        Ok(CompactHeightfield {
            grid: self.grid.clone(),
            row_starts,
            xs,
            floors,
            areas,
            links,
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
        let settings = &self.grid.settings;
        let height = settings.agent_height_cells() as i32;
        let climb = settings.agent_climb_cells() as i32;
        let mut window = Window::new();
        let mut runs = Runs::new();
        let mut found: [Vec<i32>; 4] = Default::default();
        for next in band.rows.start.saturating_sub(1)..band.rows.end + 1 {
            let row = window.advance();
            row.load(self.rows.get(next), height);
            row.keep_walkable(simd);

            if band.rows.contains(&next) {
                narrow(take_front(&mut band.xs, row.len()), row.xs(), |x| x as u16);
                narrow(take_front(&mut band.floors, row.len()), row.floors(), |floor| floor as u16);
                narrow(take_front(&mut band.areas, row.len()), row.areas(), |area| area as u8);
            }
            if next <= band.rows.start {
                continue;
            }
            let z = next - 1;
            let count = window.middle().len();
            for (side, found) in Side::ALL.into_iter().zip(&mut found) {
                let first_neighbor = row_starts[z.saturating_add_signed(side.step().1 as isize)];
                find_neighbors(simd, &window, side, first_neighbor as i32, climb, found);
            }
            runs.add_row(simd, row_starts[z], count, &found);
            let [a, b, c, d] = &found;
            let sides = a[1..].iter().zip(&b[1..]).zip(c[1..].iter().zip(&d[1..]));
            for (links, ((&a, &b), (&c, &d))) in
                take_front(&mut band.links, count).iter_mut().zip(sides)
            {
                *links = [a as u32, b as u32, c as u32, d as u32];
            }
        }
        runs
    }
}

#[inline(always)]
fn narrow<A: Copy, B>(output: &mut [B], input: &[A], convert: impl Fn(A) -> B) {
    for (output, &input) in output.iter_mut().zip(input) {
        *output = convert(input);
    }
}

/// Fills `found`, from its second place on, with the middle row's neighbors on `side`.
#[inline(always)]
fn find_neighbors<S: Simd>(
    simd: S,
    window: &Window,
    side: Side,
    first_neighbor: i32,
    climb: i32,
    found: &mut Vec<i32>,
) {
    let lane_numbers = i32x16::from_fn(simd, |lane| lane as i32);
    let mut cursor = LANES;
    found.resize(window.middle().len().next_multiple_of(LANES) + 1, 0);
    for (group, output) in found[1..].chunks_exact_mut(LANES).enumerate() {
        let room @ (own, _) = window.middle().standing_room(simd, (group + 1) * LANES);
        let mut neighbors = i32x16::splat(simd, 0);
        // The visits go downwards, so the lowest neighbor within reach wins.
        window.towards(side).visit_neighbors(
            simd,
            room,
            side,
            &mut cursor,
            #[inline(always)]
            |place, other, beside| {
                let reachable =
                    beside & own.open_into(other) & (other.floor - own.floor).abs().simd_le(climb);
                neighbors = reachable.select(
                    lane_numbers + (first_neighbor + place as i32 - LANES as i32),
                    neighbors,
                );
            },
        );
        neighbors.store_slice(output);
    }
}
