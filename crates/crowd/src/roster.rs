//! Keeps the agents, and hands out their handles.

use crate::{Agent, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

/// Names an agent in a [`Crowd`](crate::Crowd).
///
/// It stops being valid when the agent is removed, and never becomes valid again. It converts to
/// and from `u64` for storage and networking; 0 is never valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    slot: u32,
    generation: u32,
}

impl AgentId {
    /// A small number that no other agent in the crowd has at the same time, for indexing arrays.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl From<u64> for AgentId {
    fn from(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> u32::BITS) as u32 }
    }
}

impl From<AgentId> for u64 {
    fn from(id: AgentId) -> Self {
        u64::from(id.generation) << u32::BITS | u64::from(id.slot)
    }
}

/// Where the agent of a slot is, if it has one.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Entry {
    place: u32,
    listed: u32,
}

/// The agents lie side by side, so that a tick costs nothing for those that have left.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub(crate) agents: Vec<Agent>,
    entries: Vec<Entry>,
    /// The slots in the order that the user sees, which sorting leaves alone.
    list: Vec<u32>,
    /// The next handles of the empty slots.
    vacant: Vec<AgentId>,
}

impl Roster {
    pub(crate) fn insert(&mut self, make: impl FnOnce(AgentId) -> Agent) -> AgentId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            AgentId { slot: self.entries.len() as u32 - 1, generation: 1 }
        });
        let last = self.agents.len() as u32;
        self.entries[id.index()] = Entry { place: last, listed: last };
        self.list.push(id.slot);
        self.agents.push(make(id));
        id
    }

    /// Removes the agent in a place, and moves the last one there.
    pub(crate) fn swap_remove(&mut self, place: usize) {
        let id = self.agents.swap_remove(place).id();
        if let Some(moved) = self.agents.get(place) {
            self.entries[moved.id().index()].place = place as u32;
        }
        let listed = self.entries[id.index()].listed;
        self.list.swap_remove(listed as usize);
        if let Some(&moved) = self.list.get(listed as usize) {
            self.entries[moved as usize].listed = listed;
        }
        // A slot that has run out of generations is never used again.
        self.vacant
            .extend(id.generation.checked_add(1).map(|generation| AgentId { generation, ..id }));
    }

    pub(crate) fn sort_by_key<K: Ord>(&mut self, key: impl FnMut(&Agent) -> K) {
        self.agents.sort_by_cached_key(key);
        for (agent, place) in self.agents.iter().zip(0..) {
            self.entries[agent.id().index()].place = place;
        }
    }

    /// Whether each slot is an agent's or vacant at most once, and the lists lead to each other.
    pub(crate) fn is_sound(&self) -> bool {
        let is_listed = |(agent, place): (&Agent, u32)| {
            let entry = self.entries.get(agent.id().index()).filter(|it| it.place == place);
            entry.and_then(|it| self.list.get(it.listed as usize)) == Some(&agent.id().slot)
        };
        let mut slots =
            Vec::from_iter(self.list.iter().copied().chain(self.vacant.iter().map(|id| id.slot)));
        slots.sort_unstable();
        self.list.len() == self.agents.len()
            && self.agents.iter().zip(0..).all(is_listed)
            && slots.is_sorted_by(|a, b| a < b)
            && slots.last().is_none_or(|&last| (last as usize) < self.entries.len())
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &Agent> + Clone {
        self.list.iter().map(|&slot| &self.agents[self.entries[slot as usize].place as usize])
    }

    pub(crate) fn find(&self, id: AgentId) -> Option<usize> {
        let place = self.entries.get(id.index())?.place as usize;
        (self.agents.get(place)?.id() == id).then_some(place)
    }

    pub(crate) fn find_mut(&mut self, id: AgentId) -> Option<&mut Agent> {
        self.find(id).map(|place| &mut self.agents[place])
    }

    pub(crate) fn place(&self, id: AgentId) -> Result<usize> {
        self.find(id).ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                format_args!(
                    "{id:?} is not in this crowd; forget a handle once its agent is removed"
                ),
            )
        })
    }
}
