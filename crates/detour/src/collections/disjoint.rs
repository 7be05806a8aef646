//! Union-find.

/// Every item points at a lower one in its set, or at itself if it is the lowest.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each of this many items in a set of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest item of this one's set.
    #[inline]
    pub fn lowest(&mut self, mut item: usize) -> usize {
        while self.0[item] as usize != item {
            self.0[item] = self.0[self.0[item] as usize];
            item = self.0[item] as usize;
        }
        item
    }

    /// Makes one set of those of two items.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.lowest(a), self.lowest(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// Each item's set, numbered in the order of their lowest items, and how many sets there are.
    pub fn into_labels(mut self) -> (Box<[u32]>, usize) {
        let mut count = 0;
        for item in 0..self.0.len() {
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        (self.0.into(), count as usize)
    }
}
