//! Who may enter a link.

use std::collections::{BTreeMap, BTreeSet};

use walkable_detour::{LinkKind, PolyRef};

use crate::{Agent, LinkCrossing, LinkMode};

#[derive(Clone, Default)]
pub(crate) struct LinkTraffic {
    /// By id. A placed link is the same ladder on every navmesh.
    pub(crate) capacities: BTreeMap<u32, usize>,
    /// How many agents are on each placed link.
    loads: BTreeMap<u32, usize>,
    /// The navmesh, the link and the direction of each crossing that the crowd is making.
    crossings: BTreeSet<(usize, PolyRef, bool)>,
}

impl LinkTraffic {
    pub(crate) fn clear(&mut self) {
        self.loads.clear();
        self.crossings.clear();
    }

    pub(crate) fn add(&mut self, agent: &Agent, link: LinkCrossing) {
        if link.kind() == LinkKind::Placed {
            *self.loads.entry(link.id()).or_default() += 1;
        }
        if agent.settings().link_mode() == LinkMode::Automatic {
            self.crossings.insert((agent.navmesh(), link.polygon(), link.is_forward()));
        }
    }

    pub(crate) fn admits(&self, agent: &Agent, link: LinkCrossing) -> bool {
        let capacity = self.capacities.get(&link.id()).filter(|_| link.kind() == LinkKind::Placed);
        let is_full = capacity.is_some_and(|most| self.loads.get(&link.id()).unwrap_or(&0) >= most);
        // Two that met halfway would have to pass through each other.
        let is_opposed = agent.settings().link_mode() == LinkMode::Automatic
            && self.crossings.contains(&(agent.navmesh(), link.polygon(), !link.is_forward()));
        !is_full && !is_opposed
    }
}
