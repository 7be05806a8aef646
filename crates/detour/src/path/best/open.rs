//! The open list: numbers, each waiting with the bits of its priority.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NOTHING: u64 = u64::MAX;

/// The next to be taken is mostly one that has just been added, so the best of those stays out of
/// the heap.
#[derive(Clone)]
pub(super) struct Open {
    newest: u64,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Default for Open {
    fn default() -> Self {
        Self { newest: NOTHING, heap: BinaryHeap::new() }
    }
}

impl Open {
    pub(super) fn clear(&mut self) {
        self.newest = NOTHING;
        self.heap.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, priority: u32, number: u32) {
        let entry = u64::from(priority) << 32 | u64::from(number);
        let other = entry.max(self.newest);
        self.newest = entry.min(self.newest);
        if other != NOTHING {
            self.heap.push(Reverse(other));
        }
    }

    /// The lowest priority, with the lowest of its numbers.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<[u32; 2]> {
        let mut entry = std::mem::replace(&mut self.newest, NOTHING);
        if entry == NOTHING {
            entry = self.heap.pop()?.0;
        } else if let Some(mut top) = self.heap.peek_mut().filter(|top| top.0 < entry) {
            std::mem::swap(&mut top.0, &mut entry);
        }
        Some([(entry >> 32) as u32, entry as u32])
    }

    /// In no order.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> {
        let entries = self.heap.iter().map(|entry| entry.0).chain([self.newest]);
        entries.filter(|&entry| entry != NOTHING).map(|entry| entry as u32)
    }
}
