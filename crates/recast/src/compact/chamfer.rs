//! Distances over the ground in two sweeps: 2 for a straight step and 3 for a diagonal one.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{NOWHERE, Values};
use crate::{CompactHeightfield, Side};

/// Further than anything, and safe to add a step to.
const FAR: u16 = u16::MAX - 3;

impl CompactHeightfield {
    /// Fills `distances`, which stands for the spans of `rows`, with each one's distance to the
    /// nearest of them that has a bit set in `boundary`.
    pub(crate) fn chamfer(&self, rows: Range<usize>, boundary: &[u8], distances: &mut [u16]) {
        let spans = self.rows(rows.clone());
        dispatch!(Level::new(), _simd => {
            for (distance, &sides) in distances.iter_mut().zip(&boundary[spans.clone()]) {
                *distance = if sides == 0 { FAR } else { 0 };
            }
            self.sweep(rows.clone(), Side::NegativeX, spans.start, distances);
            self.sweep(rows.rev(), Side::PositiveX, spans.start, distances);
        });
    }

    /// Lowers each distance by way of the row before and of the span `behind` it in its own row.
    #[inline(always)]
    fn sweep(
        &self,
        rows: impl Iterator<Item = usize>,
        behind: Side,
        first: usize,
        distances: &mut [u16],
    ) {
        let back = behind.previous();
        let ahead = behind.next().next();
        let [mut a, mut b, mut c, mut d] = [const { Vec::new() }; 4];
        let mut last_row = None;
        for z in rows {
            let row = z..z + 1;
            let spans = self.row(z);
            if let Some(last) = last_row.replace(z) {
                let known = Values { first, values: &*distances };
                let straight = self.fetch(back, row.clone(), known, FAR, &mut a);
                let one_way = self.fetch(behind, row.clone(), straight, FAR, &mut b);
                let other_way = self.fetch(
                    back,
                    row,
                    self.fetch(ahead, last..last + 1, known, FAR, &mut c),
                    FAR,
                    &mut d,
                );
                let offers = straight.values.iter().zip(one_way.values).zip(other_way.values);
                for (distance, ((&straight, &one), &other)) in
                    distances[spans.start - first..spans.end - first].iter_mut().zip(offers)
                {
                    *distance = (*distance).min(straight + 2).min(one.min(other) + 3);
                }
            }
            self.sweep_along_row(z, behind, first, distances);
        }
    }

    /// The one step that waits for its own results, and so cannot use lanes.
    #[inline(always)]
    fn sweep_along_row(&self, z: usize, behind: Side, first: usize, distances: &mut [u16]) {
        let runs = self.runs.get(behind, z..z + 1);
        let row_end = self.row(z).end;
        let forwards = behind == Side::NegativeX;
        for turn in 0..runs.len() {
            let place = if forwards { turn } else { runs.len() - 1 - turn };
            if runs[place].neighbor as usize == NOWHERE {
                continue;
            }
            let start = runs[place].span as usize - first;
            let source = runs[place].neighbor as usize - first;
            let len =
                runs.get(place + 1).map_or(row_end, |next| next.span as usize) - first - start;
            let lower = |carried: u32, distance: &mut u16| {
                let lowered = u32::from(*distance).min(carried + 2);
                *distance = lowered as u16;
                lowered
            };
            // With one floor the neighbor is the span just done, whose distance is in a register.
            if source + 1 == start {
                let carried = distances[source].into();
                distances[start..start + len].iter_mut().fold(carried, lower);
            } else if source == start + 1 {
                let carried = distances[start + len].into();
                distances[start..start + len].iter_mut().rfold(carried, lower);
            } else {
                for step in 0..len {
                    let step = if forwards { step } else { len - 1 - step };
                    lower(distances[source + step].into(), &mut distances[start + step]);
                }
            }
        }
    }
}
