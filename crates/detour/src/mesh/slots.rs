//! The places that tiles and links are kept in, which references name.

use std::sync::Arc;

use super::patch::Patch;
use crate::PolyRef;
use crate::collections::{Numbers, Table};

/// The most generations that one replacement uses up. A slot lasts for about two million.
const GENERATION_STEP: u32 = 256;

#[derive(Clone, Default)]
struct Slot {
    patch: Option<Arc<Patch>>,
    /// 0 until the slot is first used.
    generation: u32,
    /// A search keeps its nodes in an array. These are the slot's places in it, whoever moves in.
    first_node: u32,
    node_room: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Slots {
    table: Table<Slot>,
    numbers: Numbers,
    node_count: u32,
}

impl Slots {
    /// Above the node number of every polygon and link.
    #[inline]
    pub(crate) fn node_count(&self) -> usize {
        self.node_count as usize
    }

    pub(super) fn in_use(&self) -> usize {
        self.numbers.in_use()
    }

    #[inline(always)]
    pub(crate) fn get(&self, slot: usize) -> Option<&Patch> {
        self.table.get(slot as u64)?.patch.as_deref()
    }

    /// The patch that a reference leads into, unless it is stale.
    #[inline(always)]
    pub(crate) fn find(&self, id: PolyRef) -> Option<&Patch> {
        let slot = self.table.get(id.slot() as u64)?;
        slot.patch.as_deref().filter(|_| slot.generation == id.generation())
    }

    /// The slots in which two do not share one patch.
    pub(super) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let address = |slots: &Self, slot| slots.get(slot).map(std::ptr::from_ref);
        let slots =
            self.table.unshared(&other.table, self.numbers.end.max(other.numbers.end).into());
        slots
            .map(|slot| slot as usize)
            .filter(move |&slot| address(self, slot) != address(other, slot))
    }

    pub(super) fn get_mut(&mut self, slot: usize) -> Option<&mut Patch> {
        self.table.get_mut(slot as u64).patch.as_mut().map(Arc::make_mut)
    }

    /// Finds a slot for a patch of so many polygons, and returns the reference and the node number
    /// of the first.
    ///
    /// The generation depends on `shape`, a hash of what moves in, so that a reference from another
    /// navmesh, such as one that was changed and saved, is stale where the two differ.
    pub(super) fn reserve(&mut self, polygon_count: usize, shape: u64) -> (PolyRef, u32) {
        let number = self.numbers.take();
        let slot = self.table.get_mut(number.into());
        let shape = (shape ^ shape >> 32) as u32;
        let mut room = polygon_count as u32;
        if slot.generation == 0 {
            slot.generation = 1 + shape % (PolyRef::MAX_GENERATION / 16);
        } else {
            slot.generation += shape % GENERATION_STEP;
            // Doubling keeps the ranges that a slot has outgrown smaller than the one that it has.
            room = if room > slot.node_room { room.max(2 * slot.node_room) } else { 0 };
        }
        if room > 0 {
            slot.first_node = self.node_count;
            slot.node_room = room;
            self.node_count += room;
        }
        (PolyRef::first_in(number as usize, slot.generation), slot.first_node)
    }

    /// Puts a patch in the slot that was reserved for it, and returns the one that was there.
    pub(super) fn put(&mut self, patch: Patch) -> Option<Arc<Patch>> {
        self.table.get_mut(patch.home.first.slot() as u64).patch.replace(Arc::new(patch))
    }

    pub(super) fn vacate(&mut self, number: usize) -> Option<Arc<Patch>> {
        let slot = self.table.get_mut(number as u64);
        // A slot that has used up its generations is never filled again, so none comes round twice.
        if slot.generation < PolyRef::MAX_GENERATION - GENERATION_STEP {
            slot.generation += 1;
            self.numbers.give_back(number as u32);
        }
        slot.patch.take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_out_of_generations_is_retired() {
        let mut slots = Slots::default();
        let (first, _) = slots.reserve(1, 7);
        slots.vacate(first.slot());
        assert_eq!(slots.reserve(1, 7).0.slot(), first.slot());
        slots.table.get_mut(first.slot() as u64).generation = PolyRef::MAX_GENERATION;
        slots.vacate(first.slot());
        assert_ne!(slots.reserve(1, 7).0.slot(), first.slot());
    }

    #[test]
    fn a_tile_that_keeps_growing_takes_few_nodes() {
        let mut slots = Slots::default();
        for polygon_count in 1..=1000 {
            let (first, first_node) = slots.reserve(polygon_count, 0);
            assert!(first_node as usize + polygon_count <= slots.node_count());
            slots.vacate(first.slot());
        }
        assert!(slots.node_count() < 4000);
    }
}
