//! Who may enter a link.

use crate::store::Rename;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

use walkable_detour::LinkKind;

use crate::{Agent, LinkCrossing, LinkMode};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct LinkTraffic {
    /// By id. A placed link is the same ladder on every navmesh.
    pub(crate) capacities: BTreeMap<u32, u64>,
    /// How many agents are on each placed link.
    loads: BTreeMap<u32, u64>,
    /// The navmesh, the link and the direction of each crossing that the crowd is making.
    crossings: BTreeSet<(usize, u64, bool)>,
    /// Those of them that have only just begun.
    starts: BTreeSet<(usize, u64, bool)>,
}

impl LinkTraffic {
    pub(crate) fn clear(&mut self) {
        self.loads.clear();
        self.crossings.clear();
        self.starts.clear();
    }

    pub(crate) fn rename(&mut self, rename: &mut Rename<'_>) {
        for crossings in [&mut self.crossings, &mut self.starts] {
            let renamed = |&(navmesh, link, is_forward): &(usize, u64, bool)| {
                let mut link = link.into();
                rename.polygon(navmesh, &mut link);
                (navmesh, link.into(), is_forward)
            };
            *crossings = crossings.iter().map(renamed).collect();
        }
    }

    pub(crate) fn add(&mut self, agent: &Agent, link: LinkCrossing) {
        if link.kind() == LinkKind::Placed {
            *self.loads.entry(link.id()).or_default() += 1;
        }
        if agent.settings().link_mode() == LinkMode::Automatic {
            let crossing = (agent.navmesh(), link.polygon().into(), link.is_forward());
            self.crossings.insert(crossing);
            if agent.is_setting_off() {
                self.starts.insert(crossing);
            }
        }
    }

    /// Whether another is taking it the same way.
    pub(crate) fn is_in_use(&self, agent: &Agent, link: LinkCrossing) -> bool {
        self.crossings.contains(&(agent.navmesh(), link.polygon().into(), link.is_forward()))
    }

    /// Two that set off side by side would wedge each other where their lines meet.
    pub(crate) fn has_room(&self, agent: &Agent, link: LinkCrossing) -> bool {
        self.admits(agent, link)
            && !self.starts.contains(&(agent.navmesh(), link.polygon().into(), link.is_forward()))
    }

    pub(crate) fn admits(&self, agent: &Agent, link: LinkCrossing) -> bool {
        let capacity = self.capacities.get(&link.id()).filter(|_| link.kind() == LinkKind::Placed);
        let is_full = capacity.is_some_and(|most| self.loads.get(&link.id()).unwrap_or(&0) >= most);
        // Two that met halfway would have to pass through each other.
        let is_opposed = agent.settings().link_mode() == LinkMode::Automatic
            && self.crossings.contains(&(
                agent.navmesh(),
                link.polygon().into(),
                !link.is_forward(),
            ));
        !is_full && !is_opposed
    }
}
