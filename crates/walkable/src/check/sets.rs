//! Disjoint sets, each known by its lowest member.

pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|item| self.root(item));
        self.0[a.max(b) as usize] = a.min(b);
    }

    pub(super) fn into_roots(mut self) -> Vec<u32> {
        (0..self.0.len() as u32).map(|item| self.root(item)).collect()
    }
}
