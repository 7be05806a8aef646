//! One search for one agent, which may span ticks.

use walkable_detour::{
    BestSearch, Location, NavMesh, Path, PathOptions, PathStatus, SearchState, SlicedSearch,
};

use crate::{Agent, Result};

/// The best route, unless the agent has barred a portal: only Detour's search puts a price on one.
#[derive(Clone, Default)]
pub(super) struct AgentSearch {
    best: BestSearch,
    round_portals: SlicedSearch,
    is_barred: bool,
}

impl AgentSearch {
    /// Starts from where the agent's corridor does.
    pub(super) fn start(&mut self, mesh: &NavMesh, agent: &Agent, to: Location) -> Result<()> {
        let from = agent.corridor().start();
        self.is_barred = !agent.barred().is_empty();
        if self.is_barred {
            return Ok(self.round_portals.start(mesh, from, to, PathOptions::new())?);
        }
        mesh.polygon(from.polygon()).and(mesh.polygon(to.polygon()))?;
        self.best.start(from, [to], PathOptions::new());
        Ok(())
    }

    pub(super) fn advance(
        &mut self,
        mesh: &NavMesh,
        agent: &Agent,
        budget: usize,
    ) -> Result<SearchState> {
        let filter = agent.settings().filter();
        Ok(match self.is_barred {
            true => {
                self.round_portals.advance(mesh, &agent.barred().over(agent.settings()), budget)?
            }
            false => self.best.advance(mesh, filter, budget)?,
        })
    }

    /// Writes the best path so far.
    pub(super) fn finish(
        &mut self,
        mesh: &NavMesh,
        agent: &Agent,
        path: &mut Path,
    ) -> Result<PathStatus> {
        let filter = agent.settings().filter();
        Ok(match self.is_barred {
            true => self.round_portals.finish(mesh, filter, path)?,
            false => self.best.finish(mesh, filter, path)?,
        })
    }

    pub(super) fn expanded(&self) -> usize {
        if self.is_barred { self.round_portals.expanded() } else { self.best.expanded() }
    }
}
