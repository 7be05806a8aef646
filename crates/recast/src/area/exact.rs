//! Erosion by the true distance to each wall, for [`Settings::exact_radius`](crate::Settings::exact_radius).
//!
//! Each span learns the offset to the nearest cell that is not ground from its neighbors, as in
//! Danielsson's distance transform. A cell stays only if all of it is clear of all of that one.

use std::collections::VecDeque;

use crate::{CompactHeightfield, Side, UNWALKABLE};

type Offset = [i16; 2];
const FAR: Offset = [i16::MAX; 2];

/// The squares of the gap between two cells, and of the distance between their middles.
#[inline]
fn distances(offset: Offset) -> (i32, i32) {
    let [x, z] = offset.map(|along| i32::from(along).abs());
    ((x - 1).max(0).pow(2) + (z - 1).max(0).pow(2), x * x + z * z)
}

impl CompactHeightfield {
    pub(super) fn erode_exactly(&mut self) {
        let settings = &self.grid.settings;
        // A radius of whole cells must not grow by a rounding error.
        let radius = settings.agent_radius() / settings.cell_size() * (1.0 - 1e-5);
        let is_within = |offset, reach: f32| (distances(offset).0 as f32) < reach * reach;
        let step = |side: Side| [side.step().0 as i16, side.step().1 as i16];
        let is_ground = |span: usize| self.areas[span] != UNWALKABLE;

        let mut nearest = vec![FAR; self.len()];
        let mut pending = VecDeque::new();
        for span in (0..self.len()).filter(|&span| is_ground(span)) {
            if let Some(side) =
                Side::ALL.into_iter().find(|&it| !is_ground(self.neighbor(span, it)))
            {
                nearest[span] = step(side);
                pending.push_back(span);
            }
        }
        while let Some(span) = pending.pop_front() {
            for side in Side::ALL {
                let next = self.neighbor(span, side);
                let offset = [0, 1].map(|axis| nearest[span][axis] - step(side)[axis]);
                if is_ground(next)
                    && distances(offset) < distances(nearest[next])
                    && is_within(offset, radius + 1.0)
                {
                    nearest[next] = offset;
                    pending.push_back(next);
                }
            }
        }
        for (area, &offset) in self.areas.iter_mut().zip(&nearest) {
            *area = if is_within(offset, radius) { UNWALKABLE } else { *area };
        }
    }
}
