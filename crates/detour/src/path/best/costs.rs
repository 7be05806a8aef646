//! The costs of the routes to many goals, from one search that goes on until it has met them all.

use super::labels::Entry;
use crate::path::trip::Outcome;
use crate::{Filter, Location, NavMesh, Result, Search};

impl Search {
    /// For each goal, what the [best route](Search::best_path) to it costs, to within about 1%. It is
    /// `None` if there is no route, or none of at most `max_length` seen from above.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link, or a cost is negative or not finite.
    pub fn costs_to(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        goals: &[Location],
        filter: &(impl Filter + ?Sized),
        max_length: f32,
    ) -> Result<Vec<Option<f32>>> {
        let resolve = |it: Location| mesh.resolve(it).map(|(_, point)| Location { point, ..it });
        let from = resolve(from)?;
        // One that cannot be reached would keep the search going over all the ground.
        let mut wanted = Vec::new();
        for (&goal, number) in goals.iter().zip(0..) {
            if self.reachable(mesh, from, goal, filter)? {
                wanted.push((resolve(goal)?, number));
            }
        }
        let search = &mut self.by(crate::Method::Best).best.search;
        search.begin(mesh, filter, from, wanted.iter().copied(), max_length);
        search.spread_outwards();
        let mut costs = vec![None; goals.len()];
        let (mut missing, mut budget) = (wanted.len(), usize::MAX);
        while missing > 0
            && let Outcome::Arrived(last) = search.run(mesh, filter, &mut budget)?
        {
            let label = &search.labels[last as usize];
            if let Entry::Goal(goal) = label.entry
                && costs[goal as usize].is_none()
            {
                costs[goal as usize] = Some(label.cost);
                missing -= 1;
            }
        }
        Ok(costs)
    }
}
