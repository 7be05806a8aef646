//! Distances over the ground in two sweeps: 2 for a straight step and 3 for a diagonal one.

use std::ops::Range;

use crate::{CompactHeightfield, Side};

/// Further than anything, and safe to add a step to.
const FAR: u16 = u16::MAX - 3;

impl CompactHeightfield {
    /// Fills `distances`, which stands for `spans`, with each span's distance to the nearest one
    /// that is not `interior`. Spans outside the range count as far away.
    #[inline(always)]
    pub(crate) fn chamfer(
        &self,
        spans: Range<usize>,
        distances: &mut [u16],
        interior: impl Fn(usize, [usize; 4]) -> bool,
    ) {
        let through = |distances: &[u16], neighbor: usize, then: Side| {
            let at =
                |span: usize| distances.get(span.wrapping_sub(spans.start)).copied().unwrap_or(FAR);
            (at(neighbor) + 2).min(at(self.neighbor(neighbor, then)) + 3)
        };
        for (place, span) in (0..distances.len()).zip(spans.clone()) {
            let around @ [left, _, _, before] = self.neighbors(span);
            distances[place] = if interior(span, around) {
                through(distances, before, Side::PositiveX).min(FAR).min(through(
                    distances,
                    left,
                    Side::NegativeZ,
                ))
            } else {
                0
            };
        }
        for (place, span) in (0..distances.len()).zip(spans.clone()).rev() {
            if distances[place] > 0 {
                let [_, after, right, _] = self.neighbors(span);
                let nearest = through(distances, after, Side::NegativeX).min(distances[place]);
                distances[place] = nearest.min(through(distances, right, Side::PositiveZ));
            }
        }
    }
}
