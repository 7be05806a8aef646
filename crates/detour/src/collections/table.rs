//! Endless arrays, and the small numbers that index them.

use std::sync::Arc;

const LEAF_BITS: u32 = 5;
const LEAF_WIDTH: usize = 1 << LEAF_BITS;
const FRONT: u64 = 1024;
/// Branches are narrow, because copying one takes an atomic step for each child.
const BRANCH_BITS: u32 = 3;
const BRANCH_WIDTH: usize = 1 << BRANCH_BITS;

type Leaf<T> = Option<Arc<[T; LEAF_WIDTH]>>;

/// A [`Tree`] for what queries read. Its first 1,024 values, which are all that most navmeshes
/// have, are reached without a loop.
#[derive(Clone, Default)]
pub(crate) struct Table<T> {
    front: Arc<[Leaf<T>; FRONT as usize / LEAF_WIDTH]>,
    rest: Tree<T>,
}

/// An endless array of default values, kept as a radix tree. Reading takes no comparison of keys,
/// and one step for every three bits of the highest index that has been written.
#[derive(Clone, Default)]
pub(crate) struct Tree<T> {
    root: Option<Arc<Branch<T>>>,
    /// How many low bits of a leaf's number are left for the branches below the root.
    shift: u32,
}

#[derive(Clone)]
enum Branch<T> {
    Upper([Option<Arc<Branch<T>>>; BRANCH_WIDTH]),
    Lowest([Leaf<T>; BRANCH_WIDTH]),
}

#[inline(always)]
fn value<T>(leaf: &Leaf<T>, index: u64) -> Option<&T> {
    leaf.as_ref().map(|values| &values[index as usize % LEAF_WIDTH])
}

impl<T: Clone + Default> Table<T> {
    /// `None` stands for the default value.
    #[inline(always)]
    pub(crate) fn get(&self, index: u64) -> Option<&T> {
        if index < FRONT {
            return value(&self.front[index as usize / LEAF_WIDTH], index);
        }
        self.get_beyond(index)
    }

    #[cold]
    #[inline(never)]
    fn get_beyond(&self, index: u64) -> Option<&T> {
        self.rest.get(index - FRONT)
    }

    /// The indices below `end` at which two tables do not share their memory.
    pub(crate) fn unshared<'a>(
        &'a self,
        other: &'a Self,
        end: u64,
    ) -> impl Iterator<Item = u64> + 'a {
        let address = |table: &Self, index| table.get(index).map(std::ptr::from_ref);
        let leaves =
            (0..end).step_by(LEAF_WIDTH).filter(move |&it| address(self, it) != address(other, it));
        leaves.flat_map(|first| first..first + LEAF_WIDTH as u64)
    }

    pub(crate) fn get_mut(&mut self, index: u64) -> &mut T {
        if index < FRONT {
            let leaf = &mut Arc::make_mut(&mut self.front)[index as usize / LEAF_WIDTH];
            return &mut Arc::make_mut(leaf.get_or_insert_default())[index as usize % LEAF_WIDTH];
        }
        self.rest.get_mut(index - FRONT)
    }
}

impl<T: Clone + Default> Tree<T> {
    /// `None` stands for the default value.
    #[inline]
    pub(crate) fn get(&self, index: u64) -> Option<&T> {
        let leaf = index >> LEAF_BITS;
        if leaf >> self.shift >= BRANCH_WIDTH as u64 {
            return None;
        }
        let mut branch = &self.root;
        let mut shift = self.shift;
        loop {
            match branch.as_deref()? {
                Branch::Upper(children) => {
                    branch = &children[(leaf >> shift) as usize % BRANCH_WIDTH]
                }
                Branch::Lowest(leaves) => {
                    return value(&leaves[leaf as usize % BRANCH_WIDTH], index);
                }
            }
            shift -= BRANCH_BITS;
        }
    }

    pub(crate) fn get_mut(&mut self, index: u64) -> &mut T {
        &mut self.leaf_mut(index)[index as usize % LEAF_WIDTH]
    }

    /// Changes the values at these indices, with one descent for each run of close ones.
    pub(crate) fn change_each(
        &mut self,
        indices: impl Iterator<Item = u64>,
        change: impl Fn(&mut T),
    ) {
        let mut indices = indices.peekable();
        while let Some(&first) = indices.peek() {
            let leaf = self.leaf_mut(first);
            while let Some(index) = indices.next_if(|it| it >> LEAF_BITS == first >> LEAF_BITS) {
                change(&mut leaf[index as usize % LEAF_WIDTH]);
            }
        }
    }

    fn leaf_mut(&mut self, index: u64) -> &mut [T; LEAF_WIDTH] {
        let leaf = index >> LEAF_BITS;
        while leaf >> self.shift >= BRANCH_WIDTH as u64 {
            let children = std::array::from_fn(|_| self.root.take());
            self.root = Some(Arc::new(Branch::Upper(children)));
            self.shift += BRANCH_BITS;
        }
        let mut branch = &mut self.root;
        let mut shift = self.shift;
        loop {
            let empty = || match shift {
                0 => Arc::new(Branch::Lowest(Default::default())),
                _ => Arc::new(Branch::Upper(Default::default())),
            };
            match Arc::make_mut(branch.get_or_insert_with(empty)) {
                Branch::Upper(children) => {
                    branch = &mut children[(leaf >> shift) as usize % BRANCH_WIDTH]
                }
                Branch::Lowest(leaves) => {
                    return Arc::make_mut(
                        leaves[leaf as usize % BRANCH_WIDTH].get_or_insert_default(),
                    );
                }
            }
            shift -= BRANCH_BITS;
        }
    }
}

/// Hands out small numbers. The one given back last is handed out first.
#[derive(Clone, Default)]
pub(crate) struct Numbers {
    /// Every number so far is below this.
    pub(crate) end: u32,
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
