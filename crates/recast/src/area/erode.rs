//! Keeps the agent's radius clear of walls and drops.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::compact::Values;
use crate::{CompactHeightfield, Side, UNWALKABLE};

impl CompactHeightfield {
    /// Removes the ground within the agent's radius of a wall, a drop or unwalkable ground.
    #[doc(alias = "rcErodeWalkableArea")]
    pub fn erode(&mut self) {
        let radius = self.grid.settings.agent_radius_cells() as usize;
        if radius == 0 {
            return;
        }
        let boundary = self.edge_of_ground();
        match radius {
            1 => self.clear(&boundary),
            2 => self.clear(&self.within_one_step(&boundary)),
            _ => self.erode_by_distance(&boundary, radius),
        }
    }

    /// For each span, not 0 if it is unwalkable or lacks a walkable neighbor.
    fn edge_of_ground(&self) -> Vec<u8> {
        let walkable: Vec<u8> =
            self.areas.iter().map(|&area| u8::from(area != UNWALKABLE)).collect();
        self.differing_sides(&walkable, 0, |walkable| walkable != 0, 1)
    }

    fn clear(&mut self, marks: &[u8]) {
        for (area, &mark) in self.areas.iter_mut().zip(marks) {
            *area = if mark != 0 { UNWALKABLE } else { *area };
        }
    }

    /// Spreads the marks by a straight or a diagonal step. Two steps are at least two cells, so for
    /// that radius the order of the sweeps cannot matter, and they are not needed.
    fn within_one_step(&self, marks: &[u8]) -> Vec<u8> {
        let level = Level::new();
        self.map_blocks(|scratch, rows, output| {
            dispatch!(level, _simd => self.spread_marks(marks, rows, scratch, output))
        })
    }

    #[inline(always)]
    fn spread_marks(
        &self,
        marks: &[u8],
        rows: Range<usize>,
        [pairs, fetched]: &mut [Vec<u8>; 2],
        output: &mut [u8],
    ) {
        let wider = rows.start.saturating_sub(1)..self.grid.depth.min(rows.end + 1);
        output.copy_from_slice(&marks[self.rows(rows.clone())]);
        for side in Side::ALL {
            // Each neighbor brings the diagonal beside it along.
            let first =
                self.fetch(side.previous(), wider.clone(), Values::of_all(marks), 0, pairs).first;
            pairs
                .iter_mut()
                .zip(&marks[self.rows(wider.clone())])
                .for_each(|(pair, mark)| *pair |= mark);
            let beside =
                self.fetch(side, rows.clone(), Values { first, values: pairs }, 0, fetched);
            output.iter_mut().zip(beside.values).for_each(|(mark, pair)| *mark |= pair);
        }
    }

    fn erode_by_distance(&mut self, boundary: &[u8], radius: usize) {
        let threads = self.threads();
        let depth = self.grid.depth;
        let bands = threads.map(threads.split(depth), |band| {
            // Every row crossed adds at least 2, so rows further off than the radius cannot matter.
            let rows = band.start.saturating_sub(radius)..depth.min(band.end + radius);
            let spans = self.rows(rows.clone());
            let mut distances = vec![0; spans.len()];
            self.chamfer(rows, boundary, &mut distances);
            let own = self.rows(band);
            (own.start - spans.start, own, distances)
        });
        let least = 2 * radius as u16;
        for (skipped, own, distances) in bands {
            for (area, &distance) in self.areas[own].iter_mut().zip(&distances[skipped..]) {
                *area = if distance < least { UNWALKABLE } else { *area };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Settings, slabs};

    #[test]
    fn small_radii_give_what_the_sweeps_do() {
        for seed in 0..60 {
            let radius = 1 + seed as usize % 2;
            let settings =
                Settings::default().with_agent_height(0.6).with_agent_radius_cells(radius as u32);
            let mut quick = slabs::heap(seed, 40, [12.0, 4.0, 12.0], &settings).compact().unwrap();
            let mut swept = quick.clone();
            let before = quick.areas.clone();
            quick.erode();
            swept.erode_by_distance(&swept.edge_of_ground(), radius);
            assert!(quick.areas == swept.areas && quick.areas != before, "seed {seed}");
        }
    }
}
