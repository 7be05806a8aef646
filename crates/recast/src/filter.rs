//! Corrects which solid spans can be stood on.

use std::ops::Range;

use fearless_simd::{Level, dispatch, mask16x32, prelude::*, u16x32};

use crate::gaps::{Gaps, LANES, Window, height_and_climb, lanes_of};
use crate::{Heightfield, Side, UNWALKABLE};

/// Which filters a pass applies. None needs another's results for other spans, so one pass does all.
#[derive(Clone, Copy, Default)]
struct Filters {
    low_obstacles: bool,
    ledges: bool,
    low_ceilings: bool,
}

/// What becomes of the spans of row `z` from `first` on, with a bit for each.
struct Changes {
    z: u32,
    first: u32,
    /// These get the area of the span below them.
    raised: u32,
    /// These then become unwalkable.
    cleared: u32,
}

impl Heightfield {
    /// Runs the three filters that the settings switch on, in the order below.
    pub fn filter(&mut self) {
        let settings = &self.grid.settings;
        self.apply(Filters {
            low_obstacles: settings.low_obstacle_filter(),
            ledges: settings.ledge_filter(),
            low_ceilings: settings.low_ceiling_filter(),
        });
    }

    /// Makes an obstacle walkable where its top is within the agent's climb of the floor under it.
    #[doc(alias = "rcFilterLowHangingWalkableObstacles")]
    pub fn filter_low_obstacles(&mut self) {
        self.apply(Filters { low_obstacles: true, ..Filters::default() });
    }

    /// Removes the ground beside a drop, and ground whose neighbors differ by more than the climb.
    #[doc(alias = "rcFilterLedgeSpans")]
    pub fn filter_ledges(&mut self) {
        self.apply(Filters { ledges: true, ..Filters::default() });
    }

    /// Removes the ground where the agent does not fit under the ceiling.
    #[doc(alias = "rcFilterWalkableLowHeightSpans")]
    pub fn filter_low_ceilings(&mut self) {
        self.apply(Filters { low_ceilings: true, ..Filters::default() });
    }

    fn apply(&mut self, filters: Filters) {
        let threads = self.grid.threads();
        let level = Level::new();
        let changes = threads.map(
            threads.split(self.grid.depth),
            |band| dispatch!(level, simd => self.find_changes(simd, filters, band)),
        );
        // Backwards, so that each span takes an area from before the change. Stacked obstacles
        // would else become a stair.
        for Changes { z, first, raised, cleared } in changes.into_iter().flatten().rev() {
            let row = self.rows.get_mut(z as usize);
            let first = first as usize;
            // The span below a raised one was walkable, and so is not raised itself.
            for span in lanes_of(raised.into()).map(|lane| first + lane) {
                row[span].area = row[span - 1].area;
            }
            lanes_of(cleared.into()).for_each(|lane| row[first + lane].area = UNWALKABLE.into());
        }
    }

    #[inline(always)]
    fn find_changes<S: Simd>(&self, simd: S, filters: Filters, band: Range<usize>) -> Vec<Changes> {
        let [height, climb] = height_and_climb(&self.grid.settings);
        let [obstacle_lanes, ceiling_lanes] =
            [filters.low_obstacles, filters.low_ceilings].map(|is_on| u32::MAX * u32::from(is_on));
        let mut window = Window::new();
        let mut changes = Vec::new();
        for next in band.start.saturating_sub(1)..=band.end {
            window.advance().load(simd, self.rows.get(next), height);
            if next <= band.start {
                continue;
            }
            let row = window.middle();
            let is_outermost_row = next == 1 || next == self.grid.depth;
            let mut cursors = [LANES; 4];
            for first in (0..row.len()).step_by(LANES) {
                let (own, was_walkable) = row.gaps(simd, LANES + first);
                let (below, is_over_ground) = row.gaps(simd, LANES + first - 1);
                let is_low_obstacle = !was_walkable
                    & is_over_ground
                    & own.column.simd_eq(below.column)
                    & (own.floor - below.floor).simd_le(climb);
                let raised = obstacle_lanes
                    & is_low_obstacle.to_bitmask() as u32
                    & u32::MAX >> LANES.saturating_sub(row.len() - first);
                let walkable = raised | was_walkable.to_bitmask() as u32;
                let mut cleared = ceiling_lanes & !own.has_room().to_bitmask() as u32;
                if filters.ledges {
                    let active = mask16x32::from_bitmask(simd, walkable.into()) & own.has_room();
                    let ledges =
                        ledges_among(simd, &window, (own, active), &mut cursors, height, climb);
                    // The grid's outermost columns are ledges, even under a ceiling too low to be looked at.
                    let is_rim = own.column.simd_eq(1)
                        | own.column.simd_eq(u16x32::splat(simd, self.grid.width as u16))
                        | mask16x32::splat(simd, is_outermost_row);
                    cleared |= (ledges | is_rim).to_bitmask() as u32;
                }
                cleared &= walkable;
                if raised | cleared != 0 {
                    changes.push(Changes {
                        z: next as u32 - 1,
                        first: first as u32,
                        raised,
                        cleared,
                    });
                }
            }
        }
        changes
    }
}

/// Which of some gaps of the middle row are on a ledge.
#[inline(always)]
fn ledges_among<S: Simd>(
    simd: S,
    window: &Window,
    room @ (own, active): (Gaps<S>, mask16x32<S>),
    cursors: &mut [usize; 4],
    height: u16,
    climb: u16,
) -> mask16x32<S> {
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
    ((highest - lowest).simd_gt(climb) | !backed) & active
}
