//! Saves and restores a crowd.

use walkable_detour::NavMesh;

use super::Crowd;
use crate::store::State;
use crate::{Agent, Error, NavMeshes, Result};

impl Crowd {
    /// The whole crowd, as bytes that every later version reads.
    ///
    /// # Errors
    /// If an agent has a filter of your own making. Only a [`StandardFilter`](walkable_detour::StandardFilter) can be stored.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if let Some(agent) = self.agents().find(|it| it.settings().filter().as_standard().is_none())
        {
            return Err(Error::argument(format_args!(
                "{:?} has a filter that cannot be stored; give it a `StandardFilter` in a clone of the crowd, and save that",
                agent.id()
            )));
        }
        let state = State {
            fingerprints: self
                .meshes
                .iter()
                .map(|it| it.as_ref().map(NavMesh::fingerprint))
                .collect(),
            search_budget: if self.search_budget == usize::MAX {
                u64::MAX
            } else {
                self.search_budget as u64
            },
            clock: self.stepper.clock,
            roster: self.roster.clone(),
            planner: self.planner.to_store(),
            links: self.stepper.links.clone(),
            events: self.stepper.events.clone(),
        };
        state.into_bytes(&self.meshes)
    }

    /// Reads what [`Self::to_bytes`] wrote. The agents have their old ids. On navmeshes with the same contents, in
    /// any process, it carries on with the same bits as the one that was saved. On others it does as after a change.
    ///
    /// # Errors
    /// If the bytes are damaged or of a later version, or a navmesh that has had an agent is missing.
    pub fn from_bytes(meshes: &(impl NavMeshes + ?Sized), bytes: &[u8]) -> Result<Self> {
        meshes.with_all(|meshes| Ok(Self::from_state(State::from_bytes(bytes, meshes)?, meshes)))
    }

    fn from_state(state: State, meshes: &[&NavMesh]) -> Self {
        let State { fingerprints, search_budget, clock, roster, planner, links, events } = state;
        let same = |(known, &mesh): (&Option<u64>, &&NavMesh)| {
            (*known == Some(mesh.fingerprint())).then(|| mesh.clone())
        };
        let mut crowd = Self {
            search_budget: search_budget.try_into().unwrap_or(usize::MAX),
            meshes: fingerprints.iter().zip(meshes).map(same).collect(),
            has_watchers: true,
            roster,
            planner,
            ..Self::new()
        };
        let stepper = &mut crowd.stepper;
        (stepper.clock, stepper.links, stepper.events) = (clock, links, events);
        stepper.bodies = crowd.roster.agents.iter().map(Agent::body).collect();
        crowd.planner.resume(meshes, &crowd.roster);
        for ((mesh, known), navmesh) in meshes.iter().zip(fingerprints).zip(0..=u8::MAX) {
            if known.is_some() {
                crowd.catch_up(navmesh, mesh, |_| true);
            }
        }
        crowd
    }
}
