//! Corrects which solid spans can be stood on.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask16x32, prelude::*};

use crate::gaps::{LANES, Window, height_and_climb, lanes_of};
use crate::voxelize::Span;
use crate::{Heightfield, Side};

const UNWALKABLE: u16 = crate::UNWALKABLE as u16;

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
        self.rows.each_mut(self.grid.threads(), |row| {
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
        let threads = self.grid.threads();
        let level = Level::new();
        let ledges = threads.map(
            threads.split(self.grid.depth),
            |band| dispatch!(level, simd => self.find_ledges(simd, band)),
        );
        for Ledges { z, first, lanes } in ledges.into_iter().flatten() {
            let spans = &mut self.rows.get_mut(z)[first..];
            lanes_of(lanes).for_each(|lane| spans[lane].area = UNWALKABLE);
        }
        self.clear_rim();
    }

    /// Removes the ground where the agent does not fit under the ceiling.
    #[doc(alias = "rcFilterWalkableLowHeightSpans")]
    pub fn filter_low_ceilings(&mut self) {
        let height = self.grid.settings.agent_height_cells() as i32;
        self.rows.each_mut(self.grid.threads(), |row| {
            for index in 0..row.len().saturating_sub(1) {
                let [below, above] = [row[index], row[index + 1]];
                if (above.x == below.x) & (i32::from(above.bottom) - i32::from(below.top) < height)
                {
                    row[index].area = UNWALKABLE;
                }
            }
        });
    }

    /// The grid's outermost columns are ledges, even under a ceiling too low to be looked at.
    fn clear_rim(&mut self) {
        let last_x = (self.grid.width - 1) as u16;
        let last_z = self.grid.depth - 1;
        for z in 0..=last_z {
            let row = self.rows.get_mut(z);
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

    #[inline(always)]
    fn find_ledges<S: Simd>(&self, simd: S, band: Range<usize>) -> Vec<Ledges> {
        let [height, climb] = height_and_climb(&self.grid.settings);
        let mut window = Window::new();
        let mut ledges = Vec::new();
        for next in band.start.saturating_sub(1)..=band.end {
            window.advance().load(simd, self.rows.get(next), height);
            if next <= band.start {
                continue;
            }
            let count = window.middle().len();
            let mut cursors = [LANES; 4];
            for first in (0..count).step_by(LANES) {
                let found = ledges_among(simd, &window, LANES + first, &mut cursors, height, climb);
                if found != 0 {
                    ledges.push(Ledges { z: next - 1, first, lanes: found });
                }
            }
        }
        ledges
    }
}

/// Some of the spans of row `z` from `first` on.
struct Ledges {
    z: usize,
    first: usize,
    lanes: u64,
}

/// Which of the middle row's gaps from `place` on are on a ledge.
#[inline(always)]
fn ledges_among<S: Simd>(
    simd: S,
    window: &Window,
    place: usize,
    cursors: &mut [usize; 4],
    height: u16,
    climb: u16,
) -> u64 {
    let room @ (own, active) = window.middle().standing_room(simd, place);
    let head = own.floor.saturating_add(height);
    let step_up = own.floor.saturating_add(climb);
    let mut lowest = own.floor;
    let mut highest = own.floor;
    let mut backed = mask16x32::splat(simd, true);
    for (side, cursor) in Side::ALL.into_iter().zip(cursors) {
        // With nothing solid beside or below the agent's head, it could walk off into the void.
        let row = window.towards(side);
        let mut solid = mask16x32::splat(simd, false);
        row.visit_neighbors(
            simd,
            room,
            side,
            cursor,
            #[inline(always)]
            |_, other, beside| {
                solid |= beside & other.bottom.simd_lt(head);
                let open = beside & own.open_into(other) & other.floor.simd_le(step_up);
                lowest = open.select(lowest.min(other.floor), lowest);
                highest = open.select(highest.max(other.floor), highest);
            },
        );
        backed &= solid;
    }
    // A drop of more than the climb also makes the spread more than the climb.
    (((highest - lowest).simd_gt(climb) | !backed) & active).to_bitmask()
}
