//! Endless arrays, and the small numbers that index them.

use std::sync::Arc;

const BITS: u32 = 5;
const WIDTH: usize = 1 << BITS;
const FRONT: u64 = 1 << (2 * BITS);

/// A [`Tree`] for what queries read. Its first 1,024 values, which are all that most navmeshes
/// have, are reached without a loop.
#[derive(Clone, Default)]
pub(crate) struct Table<T> {
    front: Arc<[Option<Arc<[T; WIDTH]>>; WIDTH]>,
    rest: Tree<T>,
}

/// An endless array of default values, kept as a radix tree. Reading takes no comparison of keys,
/// and one step for every five bits of the highest index that has been written.
#[derive(Clone, Default)]
pub(crate) struct Tree<T> {
    root: Node<T>,
    /// How many low bits of an index are left for the levels below the root.
    shift: u32,
}

#[derive(Clone, Default)]
enum Node<T> {
    #[default]
    Empty,
    Leaf(Arc<[T; WIDTH]>),
    Branch(Arc<[Node<T>; WIDTH]>),
}

impl<T: Clone + Default> Table<T> {
    /// `None` stands for the default value.
    #[inline(always)]
    pub(crate) fn get(&self, index: u64) -> Option<&T> {
        if index < FRONT {
            return self.front[index as usize / WIDTH]
                .as_ref()
                .map(|it| &it[index as usize % WIDTH]);
        }
        self.get_beyond(index)
    }

    #[cold]
    #[inline(never)]
    fn get_beyond(&self, index: u64) -> Option<&T> {
        self.rest.get(index - FRONT)
    }

    pub(crate) fn get_mut(&mut self, index: u64) -> &mut T {
        if index < FRONT {
            let leaf =
                Arc::make_mut(&mut self.front)[index as usize / WIDTH].get_or_insert_default();
            return &mut Arc::make_mut(leaf)[index as usize % WIDTH];
        }
        self.rest.get_mut(index - FRONT)
    }
}

impl<T: Clone + Default> Tree<T> {
    /// `None` stands for the default value.
    #[inline]
    pub(crate) fn get(&self, index: u64) -> Option<&T> {
        if index >> self.shift >= WIDTH as u64 {
            return None;
        }
        let mut node = &self.root;
        let mut shift = self.shift;
        loop {
            match node {
                Node::Leaf(values) => return Some(&values[index as usize % WIDTH]),
                Node::Branch(children) => node = &children[(index >> shift) as usize % WIDTH],
                Node::Empty => return None,
            }
            shift -= BITS;
        }
    }

    pub(crate) fn get_mut(&mut self, index: u64) -> &mut T {
        while index >> self.shift >= WIDTH as u64 {
            let mut children: [Node<T>; WIDTH] = Default::default();
            children[0] = std::mem::take(&mut self.root);
            self.root = Node::Branch(Arc::new(children));
            self.shift += BITS;
        }
        self.root.get_mut(index, self.shift)
    }
}

impl<T: Clone + Default> Node<T> {
    fn get_mut(&mut self, index: u64, shift: u32) -> &mut T {
        let place = (index >> shift) as usize % WIDTH;
        match self {
            Self::Leaf(values) => &mut Arc::make_mut(values)[place],
            Self::Branch(children) => Arc::make_mut(children)[place].get_mut(index, shift - BITS),
            Self::Empty => {
                *self = match shift {
                    0 => Self::Leaf(Arc::default()),
                    _ => Self::Branch(Arc::default()),
                };
                self.get_mut(index, shift)
            }
        }
    }
}

/// Hands out small numbers. The one given back last is handed out first.
#[derive(Clone, Default)]
pub(crate) struct Numbers {
    /// Every number so far is below this.
    end: u32,
    returned: Tree<u32>,
    returned_count: u32,
}

impl Numbers {
    pub(crate) fn take(&mut self) -> u32 {
        if self.returned_count == 0 {
            self.end += 1;
            return self.end - 1;
        }
        self.returned_count -= 1;
        self.returned.get(self.returned_count.into()).copied().unwrap_or_default()
    }

    pub(crate) fn give_back(&mut self, number: u32) {
        *self.returned.get_mut(self.returned_count.into()) = number;
        self.returned_count += 1;
    }

    pub(crate) fn in_use(&self) -> usize {
        (self.end - self.returned_count) as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_table_reads_back_what_was_written_and_its_clones_stay_as_they_were() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut table = Table::default();
        let mut plain = BTreeMap::new();
        let mut earlier = Vec::new();
        for value in 1..500_u32 {
            let index = rng.u64(..) >> rng.u32(63_u32.saturating_sub(value / 6)..64);
            *table.get_mut(index) = value;
            plain.insert(index, value);
            earlier.push((table.clone(), plain.clone()));
        }
        for (table, then) in earlier {
            for index in plain.keys() {
                assert_eq!(table.get(*index).filter(|&&value| value != 0), then.get(index));
            }
        }
    }
}
