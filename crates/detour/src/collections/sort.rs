//! Sorting that costs a browser little to download.
//!
//! The standard sort compiles to 4 KB for each place that calls it. In WebAssembly these calls all
//! share one, which sorts the items' numbers and saves 26 KB gzipped. Both are stable, so the order is the same.

use std::cmp::Ordering;

/// The stable sorts of a slice.
pub trait Sort<T> {
    /// As `sort_by`.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if cfg!(target_family = "wasm") {
            sort_by_numbers(self, compare);
        } else {
            self.sort_by(compare);
        }
    }
}

/// The items in order, each once.
pub fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.order_by(T::cmp);
    items.dedup();
    items
}

fn sort_by_numbers<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().enumerate()
    {
        items.swap(a, b);
    }
}

/// For each place in turn, the one to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for place in 0..count {
        // An item before this place has been swapped away.
        while order[place] < place {
            order[place] = order[order[place]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_by_numbers_gives_the_standard_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut items = Vec::from_iter((0..count).map(|number| (rng.u8(..30), number)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort_by_numbers(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
