//! Keeps the targets of followers and archers up to date.

use walkable_detour::NavMesh;

use super::Crowd;
use crate::agent::{Mark, Sighting, Task};
use crate::{Event, EventKind, Quarry};

/// As [`NavMeshes::sees`](crate::NavMeshes::sees).
pub(super) type Sight<'a> = &'a dyn Fn([f32; 3], [f32; 3]) -> Option<bool>;

impl Crowd {
    /// Archers look for new places until `budget` nodes are spent. Returns how many were.
    pub(super) fn watch(&mut self, meshes: &[&NavMesh], sees: Sight<'_>, budget: usize) -> usize {
        if !std::mem::take(&mut self.has_watchers) {
            return 0;
        }
        let (count, mut spent) = (self.roster.agents.len(), 0);
        // Each time another goes first, so that all get their turn.
        let first = (self.stepper.clock.wrapping_mul(0x9E37_79B9) % count.max(1) as u32) as usize;
        for place in (first..count).chain(0..first) {
            let watched = self.roster.agents[place].watched();
            let Ok(seen) = watched.map(|id| self.agent(id).map(Sighting::from)).transpose() else {
                let id = self.roster.agents[place].id();
                _ = self.order(id, |agent| agent.command(Task::Stand));
                self.stepper.events.push(Event::new(id, EventKind::LostTarget));
                continue;
            };
            let agent = &mut self.roster.agents[place];
            let mesh = meshes[agent.navmesh()];
            let mark = |feet: [f32; 3], height| Mark { mesh, feet: feet.into(), height, sees };
            let mark = match (agent.quarry(), seen) {
                (None, None) => continue,
                (None, Some(prey)) => {
                    agent.watch(mesh, prey);
                    None
                }
                (Some(Quarry::Point(point)), _) => Some(mark(point, agent.settings().height())),
                (Some(Quarry::Agent(_)), seen) => seen.map(|it| mark(it.position, it.height)),
            };
            if let Some(mark) = mark.filter(|&mark| agent.review_stance(mark) && spent < budget) {
                let (before, after) = self.stepper.bodies.split_at(place);
                let others = &mut before.iter().chain(&after[1..]);
                spent += agent.change_stance(mark, others, &mut self.planner.spare);
                self.stepper.bodies[place] = agent.body();
            }
            self.planner.hear(agent);
            self.has_watchers = true;
        }
        spent
    }
}
