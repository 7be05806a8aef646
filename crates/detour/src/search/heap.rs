//! A binary heap of nodes that knows where each one is.
//!
//! Which of two equally good routes a search takes depends on how its heap moves entries, so this
//! one moves them as Detour's does.

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    /// The bits of a float that is not negative, which sort as it does.
    priority: u32,
    node: u32,
}

#[derive(Clone, Default)]
pub(super) struct Heap {
    entries: Vec<Entry>,
    /// For each node, its place in `entries`.
    places: Vec<u32>,
}

impl Heap {
    pub(super) fn clear(&mut self) {
        self.entries.drain(..).for_each(|entry| self.places[entry.node as usize] = ABSENT);
    }

    #[inline(always)]
    pub(super) fn make_room(&mut self, node: usize) {
        if node >= self.places.len() {
            self.places.resize(2 * node + 1, ABSENT);
        }
    }

    #[inline(always)]
    pub(super) fn contains(&self, node: u32) -> bool {
        self.places[node as usize] != ABSENT
    }

    /// Adds a node, or moves it up to a lower priority.
    #[inline(always)]
    pub(super) fn offer(&mut self, node: u32, priority: f32) {
        let entry = Entry { priority: priority.to_bits(), node };
        let mut place = self.places[node as usize] as usize;
        if place == ABSENT as usize {
            place = self.entries.len();
            self.entries.push(entry);
        }
        self.rise(place, entry);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<u32> {
        let top = self.entries.first()?.node;
        let last = self.entries.pop()?;
        if !self.entries.is_empty() {
            let hole = self.sink_hole();
            self.rise(hole, last);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    /// Fills the top from below, all the way down, and returns the place that is left empty.
    #[inline(always)]
    fn sink_hole(&mut self) -> usize {
        let (entries, places) = (&mut self.entries[..], &mut self.places[..]);
        let (mut hole, mut child) = (0, 1);
        while child < entries.len() {
            let sibling = (child + 1).min(entries.len() - 1);
            child += usize::from(entries[child].priority > entries[sibling].priority);
            entries[hole] = entries[child];
            places[entries[hole].node as usize] = hole as u32;
            (hole, child) = (child, 2 * child + 1);
        }
        hole
    }

    #[inline(always)]
    fn rise(&mut self, mut place: usize, entry: Entry) {
        let (entries, places) = (&mut self.entries[..], &mut self.places[..]);
        while place > 0 {
            let parent = (place - 1) / 2;
            if entries[parent].priority <= entry.priority {
                break;
            }
            entries[place] = entries[parent];
            places[entries[place].node as usize] = place as u32;
            place = parent;
        }
        entries[place] = entry;
        places[entry.node as usize] = place as u32;
    }
}
