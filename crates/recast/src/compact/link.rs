//! Keeps the walkable spans of a heightfield and links each to its neighbors.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x16, prelude::*};

use crate::gaps::{LANES, Window, lanes_of};
use crate::parallel::take_front;
use crate::voxelize::Span;
use crate::{CompactHeightfield, Error, Heightfield, UNWALKABLE};

/// One band's share of the arrays being filled.
struct Band<'a> {
    rows: Range<usize>,
    xs: &'a mut [u16],
    floors: &'a mut [u16],
    areas: &'a mut [u8],
    links: &'a mut [[u32; 4]],
}

fn is_walkable(span: &Span) -> bool {
    span.area != UNWALKABLE
}

impl Heightfield {
    /// Keeps the space above walkable spans, and finds where the agent can step between columns.
    ///
    /// # Errors
    /// The tile has more than 2^31 walkable spans.
    #[doc(alias = "rcBuildCompactHeightfield")]
    pub fn compact(&self) -> Result<CompactHeightfield, Error> {
        let (threads, level) = (self.grid.threads(), Level::new());
        let mut row_starts = vec![1; self.rows.len() + 1];
        threads.fill(&mut row_starts[1..], |first, counts| {
            for (count, row) in counts.iter_mut().zip(&self.rows[first..]) {
                *count = row.iter().map(|span| u32::from(is_walkable(span))).sum();
            }
        });
        let mut total = 0;
        for start in &mut row_starts {
            total += *start as usize;
            *start = total as u32;
        }
        if i32::try_from(total).is_err() {
            return Err(Error::too_complex("spans", i32::MAX as usize, self.grid.side()));
        }

        let (mut xs, mut floors, mut areas, mut links) =
            (vec![0; total], vec![0; total], vec![UNWALKABLE; total], vec![[0; 4]; total]);
        let mut rest = (&mut xs[1..], &mut floors[1..], &mut areas[1..], &mut links[1..]);
        let share = |rows: Range<usize>| {
            let count = (row_starts[rows.end] - row_starts[rows.start]) as usize;
            let (xs, floors) = (take_front(&mut rest.0, count), take_front(&mut rest.1, count));
            Band {
                rows,
                xs,
                floors,
                areas: take_front(&mut rest.2, count),
                links: take_front(&mut rest.3, count),
            }
        };
        let bands = threads.split(self.rows.len()).into_iter().map(share).collect();
        threads.map(bands, |mut band| {
            self.copy_walkable(&mut band);
            dispatch!(level, simd => self.link(simd, &row_starts, &mut band));
        });
        Ok(CompactHeightfield { grid: self.grid.clone(), row_starts, xs, floors, areas, links })
    }

    fn copy_walkable(&self, band: &mut Band<'_>) {
        let mut places = band.xs.iter_mut().zip(band.floors.iter_mut()).zip(band.areas.iter_mut());
        for row in &self.rows[band.rows.clone()] {
            for (span, ((x, floor), area)) in
                row.iter().filter(|span| is_walkable(span)).zip(&mut places)
            {
                (*x, *floor, *area) = (span.x, span.top, span.area);
            }
        }
    }

    #[inline(always)]
    fn link<S: Simd>(&self, simd: S, row_starts: &[u32], band: &mut Band<'_>) {
        let settings = &self.grid.settings;
        let (height, climb) =
            (settings.agent_height_cells() as i32, settings.agent_climb_cells() as i32);
        let (mut window, first) =
            (Window::new(self.grid.width), row_starts[band.rows.start] as usize);
        for next in band.rows.start.saturating_sub(1)..=band.rows.end {
            let spans = self.rows.get(next).map_or(&[][..], Vec::as_slice);
            window.advance().load(spans, height, row_starts[next], is_walkable);
            if next <= band.rows.start {
                continue;
            }
            for place in window.groups() {
                for layer in window.middle().layers(place) {
                    let own = window.middle().gaps(simd, layer, place);
                    let mut found = [[0; LANES]; 4];
                    for ((row, place), found) in window.around(place).into_iter().zip(&mut found) {
                        let mut ids = i32x16::splat(simd, 0);
                        // Downwards, so that the lowest reachable neighbor wins.
                        for layer in row.layers(place).rev() {
                            let other = row.gaps(simd, layer, place);
                            let reachable = own.opens_into(other)
                                & (other.floor - own.floor).abs().simd_le(climb);
                            ids = reachable.select(other.id, ids);
                        }
                        ids.store_array(found);
                    }
                    let ids = own.id.to_array();
                    for lane in lanes_of(own.highest_feet.simd_gt(0).to_bitmask()) {
                        let lane = lane % LANES;
                        band.links[ids[lane] as usize - first] = [
                            found[0][lane] as u32,
                            found[1][lane] as u32,
                            found[2][lane] as u32,
                            found[3][lane] as u32,
                        ];
                    }
                }
            }
        }
    }
}
