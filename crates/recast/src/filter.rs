//! Corrects which solid spans can be stood on.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::gaps::{LANES, Window, ceiling, lanes_of};
use crate::voxelize::Span;
use crate::{Heightfield, UNWALKABLE};

impl Heightfield {
    /// Runs the three filters that the settings switch on, in the order below.
    pub fn filter(&mut self) {
        let settings = self.grid.settings.clone();
        if settings.low_obstacle_filter() {
            self.filter_low_obstacles();
        }
        if settings.ledge_filter() {
            self.filter_ledges();
        }
        if settings.low_ceiling_filter() {
            self.filter_low_ceilings();
        }
    }

    /// Makes an obstacle walkable where its top is within the agent's climb of the floor under it.
    #[doc(alias = "rcFilterLowHangingWalkableObstacles")]
    pub fn filter_low_obstacles(&mut self) {
        let climb = self.grid.settings.agent_climb_cells() as u16;
        self.each_row(|row| {
            // The area from before the change, so that stacked obstacles do not become a stair.
            let mut below = Span::default();
            for span in row {
                let unchanged = *span;
                if (span.x == below.x)
                    & (span.area == UNWALKABLE)
                    & (span.top.wrapping_sub(below.top) <= climb)
                {
                    span.area = below.area;
                }
                below = unchanged;
            }
        });
    }

    /// Removes the ground beside a drop, and ground whose neighbors differ by more than the climb.
    #[doc(alias = "rcFilterLedgeSpans")]
    pub fn filter_ledges(&mut self) {
        let (threads, level) = (self.grid.threads(), Level::new());
        let ledges = threads.map(
            threads.split(self.grid.depth),
            |band| dispatch!(level, simd => self.find_ledges(simd, band)),
        );
        for (z, index) in ledges.into_iter().flatten() {
            self.rows[z as usize][index as usize].area = UNWALKABLE;
        }
        self.clear_rim();
    }

    /// Removes the ground where the agent does not fit under the ceiling.
    #[doc(alias = "rcFilterWalkableLowHeightSpans")]
    pub fn filter_low_ceilings(&mut self) {
        let height = self.grid.settings.agent_height_cells() as i32;
        self.each_row(|row| {
            for index in 0..row.len().saturating_sub(1) {
                if ceiling(row, index) - i32::from(row[index].top) < height {
                    row[index].area = UNWALKABLE;
                }
            }
        });
    }

    fn each_row(&mut self, work: impl Fn(&mut [Span]) + Sync + Send) {
        self.grid
            .threads()
            .fill(&mut self.rows, |_, rows| rows.iter_mut().for_each(|row| work(row)));
    }

    /// The grid's outermost columns are ledges, even under a ceiling too low to be looked at.
    fn clear_rim(&mut self) {
        let (last_x, last_z) = ((self.grid.width - 1) as u16, self.grid.depth - 1);
        for (z, row) in self.rows.iter_mut().enumerate() {
            let whole = z == 0 || z == last_z;
            row.iter_mut()
                .take_while(|span| whole || span.x == 0)
                .for_each(|span| span.area = UNWALKABLE);
            row.iter_mut()
                .rev()
                .take_while(|span| span.x == last_x)
                .for_each(|span| span.area = UNWALKABLE);
        }
    }

    /// The row and the place in it of each ledge in `band`.
    #[inline(always)]
    fn find_ledges<S: Simd>(&self, simd: S, band: Range<usize>) -> Vec<(u32, u32)> {
        let settings = &self.grid.settings;
        let (height, climb) =
            (settings.agent_height_cells() as i32, settings.agent_climb_cells() as i32);
        let (mut window, mut ledges) = (Window::new(self.grid.width), Vec::new());
        for next in band.start.saturating_sub(1)..=band.end {
            let (spans, row) =
                (self.rows.get(next).map_or(&[][..], Vec::as_slice), window.advance());
            row.load(spans, height, 0, |_| true);
            row.load_void(spans, height);
            if next <= band.start {
                continue;
            }
            for place in window.groups() {
                for layer in window.middle().layers(place) {
                    let (found, ids) = ledges_in_layer(simd, &window, layer, place, climb);
                    ledges.extend(lanes_of(found).map(|lane| (next as u32 - 1, ids[lane] as u32)));
                }
            }
        }
        ledges
    }
}

/// Which of sixteen gaps are on a ledge, and their spans' numbers.
#[inline(always)]
fn ledges_in_layer<S: Simd>(
    simd: S,
    window: &Window,
    layer: usize,
    place: usize,
    climb: i32,
) -> (u64, [i32; LANES]) {
    let own = window.middle().gaps(simd, layer, place);
    let (mut lowest, mut highest, mut void) = (own.floor, own.floor, own.floor - 1);
    for (row, place) in window.around(place) {
        void = void.max(row.void(simd, place));
        for layer in row.layers(place) {
            let other = row.gaps(simd, layer, place);
            let open = own.opens_into(other) & other.floor.simd_le(own.floor + climb);
            lowest = open.select(lowest.min(other.floor), lowest);
            highest = open.select(highest.max(other.floor), highest);
        }
    }
    // A drop of more than the climb also makes the spread more than the climb.
    let ledge = (highest - lowest).simd_gt(climb) | own.floor.simd_le(void);
    ((ledge & own.highest_feet.simd_gt(0)).to_bitmask(), own.id.to_array())
}
