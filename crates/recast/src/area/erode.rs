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
        let bands = threads.map(threads.split(depth), |band| {
            // Every row crossed adds at least 2, so rows further off than the radius cannot matter.
            let spans = self.rows(band.start.saturating_sub(radius)..depth.min(band.end + radius));
            let mut distances = vec![0; spans.len()];
            let walkable = |span: usize| self.areas[span] != UNWALKABLE;
            self.chamfer(spans.clone(), &mut distances, |span, [a, b, c, d]| {
                walkable(span) & walkable(a) & walkable(b) & walkable(c) & walkable(d)
            });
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
