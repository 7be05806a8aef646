//! How far each span is from the edge of its area.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::compact::Values;
use crate::{CompactHeightfield, OpenSpan, Side};

/// Each span's smoothed distance to the edge of its area, in half cells.
#[derive(Clone, Debug)]
pub struct DistanceField<'a> {
    pub(super) field: &'a CompactHeightfield,
    pub(super) distances: Vec<u16>,
    /// The greatest distance before smoothing.
    pub(super) greatest: u16,
}

impl DistanceField<'_> {
    /// Every span with its distance.
    pub fn spans(&self) -> impl Iterator<Item = (OpenSpan, u32)> {
        self.field.spans().zip(self.distances[1..].iter().map(|&distance| distance.into()))
    }
}

impl CompactHeightfield {
    /// Measures the distances that the watershed partition follows.
    #[doc(alias = "rcBuildDistanceField")]
    pub fn distance_field(&self) -> DistanceField<'_> {
        let mut sharp = vec![0; self.len()];
        let level = Level::new();
        self.chamfer(
            0..self.grid.depth,
            &self.differing_sides(&self.areas, u8::MAX, |_| true, 0),
            &mut sharp[1..],
        );
        let greatest = sharp.iter().fold(0, |greatest, &distance| distance.max(greatest));
        let smooth = self.map_blocks(|scratch, rows, output| dispatch!(level, _simd => self.smooth(&sharp, rows, scratch, output)));
        // Keeping the older array leaves no hole in the heap, where the watershed's would not fit.
        sharp.copy_from_slice(&smooth);
        DistanceField { field: self, distances: sharp, greatest }
    }

    /// Takes the mean of nine for spans more than one step from the edge, which have all eight around them.
    #[inline(always)]
    fn smooth(
        &self,
        sharp: &[u16],
        rows: Range<usize>,
        scratch: &mut Smoothing,
        output: &mut [u16],
    ) {
        let own = &sharp[self.rows(rows.clone())];
        let wider = rows.start.saturating_sub(1)..self.grid.depth.min(rows.end + 1);
        scratch.sums.clear();
        scratch.sums.extend(own.iter().map(|&distance| u32::from(distance)));
        for side in Side::ALL {
            // Each neighbor brings the diagonal beside it along.
            let first = self
                .fetch(side.next(), wider.clone(), Values::of_all(sharp), 0, &mut scratch.pairs)
                .first;
            for (pair, &distance) in scratch.pairs.iter_mut().zip(&sharp[self.rows(wider.clone())])
            {
                *pair = pair.saturating_add(distance);
            }
            let pairs = self.fetch(
                side,
                rows.clone(),
                Values { first, values: &scratch.pairs },
                0,
                &mut scratch.fetched,
            );
            for (sum, &pair) in scratch.sums.iter_mut().zip(pairs.values) {
                *sum += u32::from(pair);
            }
        }
        for ((distance, &own), &sum) in output.iter_mut().zip(own).zip(&scratch.sums) {
            *distance = if own <= 2 { own } else { ((sum + 5) / 9) as u16 };
        }
    }
}

#[derive(Default)]
struct Smoothing {
    sums: Vec<u32>,
    pairs: Vec<u16>,
    fetched: Vec<u16>,
}
