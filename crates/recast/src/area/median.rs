//! Smooths the boundaries between areas.

use crate::{CompactHeightfield, Side, UNWALKABLE};

impl CompactHeightfield {
    /// Gives each walkable span the median area of the nine spans around it.
    #[doc(alias = "rcMedianFilterWalkableArea")]
    pub fn median_filter(&mut self) {
        let mut smoothed = self.areas.clone();
        self.threads().fill(&mut smoothed, |first, areas| {
            for (span, area) in (first..).zip(areas).filter(|(_, area)| **area != UNWALKABLE) {
                let mut nine = [*area; 9];
                let around = Side::ALL.into_iter().flat_map(|side| {
                    let neighbor = self.neighbor(span, side);
                    [neighbor, self.neighbor(neighbor, side.next())]
                });
                for (slot, other) in nine
                    .iter_mut()
                    .zip(around)
                    .filter(|&(_, other)| self.areas[other] != UNWALKABLE)
                {
                    *slot = self.areas[other];
                }
                *area = *nine.select_nth_unstable(4).1;
            }
        });
        self.areas = smoothed;
    }
}
