//! A binary heap of nodes.
//!
//! Which of two equally good routes a search takes depends on how its heap moves entries, so this
//! one leaves them where Detour's does. Its loops run for the heap's whole depth, because a loop
//! that stops early is mispredicted, and that costs more than the wasted steps.

use std::hint::select_unpredictable;

/// A node in the low half, and in the high half the bits of a float that is not negative, which
/// sort as it does.
#[derive(Clone, Copy)]
struct Entry(u64);

impl Entry {
    /// Comes after every priority.
    const VACANT: Self = Self(u64::MAX);

    #[inline(always)]
    fn new(node: u32, priority: f32) -> Self {
        Self(u64::from(priority.to_bits()) << 32 | u64::from(node))
    }

    #[inline(always)]
    fn node(self) -> u32 {
        self.0 as u32
    }

    /// Equal priorities are not told apart by their nodes.
    #[inline(always)]
    fn is_after(self, other: Self) -> bool {
        self.0 > other.0 | u64::from(u32::MAX)
    }
}

#[derive(Clone, Default)]
pub(super) struct Heap {
    /// The top is at 1, and the children of `n` at `2n` and `2n + 1`. The last level is filled up
    /// with vacant entries.
    entries: Vec<Entry>,
    len: usize,
}

impl Heap {
    pub(super) fn clear(&mut self) {
        self.entries.iter_mut().take(self.len + 1).for_each(|entry| *entry = Entry::VACANT);
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, node: u32, priority: f32) {
        self.len += 1;
        if self.len >= self.entries.len() {
            self.add_level();
        }
        rise_to_top(&mut self.entries, self.len, Entry::new(node, priority));
    }

    /// Moves a node up to a lower priority. Looking for it costs less than keeping track of every
    /// node's place: few are moved, and those are mostly near the top.
    #[inline(never)]
    pub(super) fn promote(&mut self, node: u32, priority: f32) {
        let is_sought = |entry: &Entry| entry.node() == node;
        // Whole blocks are looked through without a branch.
        let misses =
            |block: &&[Entry; 16]| !block.iter().fold(false, |any, entry| any | is_sought(entry));
        let skipped = 16 * self.entries.as_chunks().0.iter().take_while(misses).count();
        if let Some(place) = self.entries[skipped..].iter().position(is_sought) {
            rise(&mut self.entries, skipped + place, Entry::new(node, priority));
        }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let entries = &mut self.entries[..];
        let rest = self.len.checked_sub(1)?;
        let top = entries[1];
        let last = std::mem::replace(&mut entries[self.len], Entry::VACANT);
        self.len = rest;
        if rest > 0 {
            let hole = sink_hole(entries, rest);
            rise(entries, hole, last);
        }
        Some(top.node())
    }

    #[cold]
    fn add_level(&mut self) {
        self.entries.resize(2 * self.len, Entry::VACANT);
    }
}

/// Fills the top from below, all the way down, and returns the place that is left empty.
#[inline(always)]
fn sink_hole(entries: &mut [Entry], len: usize) -> usize {
    let entries = &mut entries[..2 << len.ilog2()];
    let mut hole = 1;
    while let Some(&[left, right]) = entries.as_chunks().0.get(hole) {
        let is_right = left.is_after(right);
        entries[hole] = select_unpredictable(is_right, right, left);
        hole = 2 * hole + usize::from(is_right);
    }
    select_unpredictable(hole > len, hole / 2, hole)
}

/// For an entry that is not likely to go far.
#[inline(always)]
fn rise(entries: &mut [Entry], mut place: usize, entry: Entry) {
    while place > 1 && entries[place / 2].is_after(entry) {
        entries[place] = entries[place / 2];
        place /= 2;
    }
    entries[place] = entry;
}

/// The same as [`rise`] from the last place: priorities only fall on the way up, so once one
/// parent stays, all the rest do.
#[inline(always)]
fn rise_to_top(entries: &mut [Entry], mut place: usize, entry: Entry) {
    let entries = &mut entries[..=place];
    let mut settled = entry;
    while place > 1 {
        let parent = entries[place / 2];
        let moves = parent.is_after(entry);
        entries[place] = select_unpredictable(moves, parent, settled);
        settled = select_unpredictable(moves, entry, parent);
        place /= 2;
    }
    entries[1] = settled;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_come_out_by_priority_and_both_ways_of_rising_agree() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut heap = Heap::default();
        let mut waiting = Vec::<(u32, f32)>::new();
        for node in 0..20_000 {
            // Few priorities, for many ties. The heap grows and empties by turns.
            let priority = f32::from(rng.u8(..20));
            let is_growing = node % 2000 < 900;
            if waiting.is_empty() || rng.u8(..10) < if is_growing { 7 } else { 2 } {
                let mut plain = heap.entries.clone();
                let place = heap.len + 1;
                heap.push(node, priority);
                waiting.push((node, priority));
                plain.resize(heap.entries.len(), Entry::VACANT);
                rise(&mut plain, place, Entry::new(node, priority));
                assert!(plain.iter().zip(&heap.entries).all(|(a, b)| a.0 == b.0));
            } else if rng.u8(..4) == 0 {
                let place = rng.usize(..waiting.len());
                waiting[place].1 = waiting[place].1.min(priority);
                heap.promote(waiting[place].0, waiting[place].1);
            } else {
                let top = heap.pop().unwrap();
                let (_, least) = waiting.remove(waiting.iter().position(|it| it.0 == top).unwrap());
                assert!(waiting.iter().all(|other| other.1 >= least));
            }
        }
        heap.clear();
        assert_eq!(heap.pop(), None);
    }
}
