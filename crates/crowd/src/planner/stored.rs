//! The planner in a stored crowd. Its long search is not stored, but made again.

use walkable_detour::NavMesh;

use super::{Job, Planner, start};
use crate::roster::Roster;
use crate::store::Rename;

impl Planner {
    pub(crate) fn to_store(&self) -> Self {
        let job = self.job.clone().map(|job| Job { steps: self.long_search.kept(), ..job });
        Self { queues: self.queues.clone(), job, routes: self.routes.to_store(), ..Self::default() }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.routes.is_sound()
            && self.job.as_ref().is_none_or(|job| !job.trail.polygons().is_empty())
    }

    pub(crate) fn rename(&mut self, roster: &Roster, rename: &mut Rename<'_>) {
        self.routes.rename(rename);
        if let Some(job) = &mut self.job
            && let Some(place) = roster.find(job.agent)
        {
            let navmesh = roster.agents[place].navmesh();
            rename.location(navmesh, &mut job.from);
            rename.location(navmesh, &mut job.target.location);
            job.trail.rename(navmesh, rename);
            job.barred.rename(navmesh, rename);
        }
    }

    /// Takes the long search to where it was.
    pub(crate) fn resume(&mut self, meshes: &[&NavMesh], roster: &Roster) {
        let Some((job, place)) =
            self.job.as_ref().and_then(|it| Some((it, roster.find(it.agent)?)))
        else {
            return;
        };
        let (agent, search) = (&roster.agents[place], &mut self.long_search);
        let mesh = meshes[agent.navmesh()];
        // If it has lost an end, it says so again when its turn comes.
        _ = start(search, mesh, agent, &job.barred, [job.from, job.target.location])
            .and_then(|()| search.advance(mesh, agent.settings().filter(), job.steps));
    }
}
