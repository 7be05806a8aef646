//! Keeps the agent's radius clear of walls and drops.

use crate::{CompactHeightfield, UNWALKABLE};

impl CompactHeightfield {
    /// Removes the ground within the agent's radius of a wall, a drop or unwalkable ground.
    #[doc(alias = "rcErodeWalkableArea")]
    pub fn erode(&mut self) {
        let radius = self.grid.settings.agent_radius_cells() as usize;
        if radius == 0 {
            return;
        }
        let (threads, depth) = (self.grid.threads(), self.grid.depth);
        let walkable: Vec<u8> =
            self.areas.iter().map(|&area| u8::from(area != UNWALKABLE)).collect();
        let boundary = self.differing_sides(&walkable, 0, |walkable| walkable != 0, 1);
        let bands = threads.map(threads.split(depth), |band| {
            // Every row crossed adds at least 2, so rows further off than the radius cannot matter.
            let rows = band.start.saturating_sub(radius)..depth.min(band.end + radius);
            let spans = self.rows(rows.clone());
            let mut distances = vec![0; spans.len()];
            self.chamfer(rows, &boundary, &mut distances);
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
