//! An ordered map, kept as a B-tree.
//!
//! The crates that offer one compile to ten times the code for each type of key and value, which
//! a browser has to download.

use std::fmt;
use std::ops::{Bound, Range};
use std::sync::Arc;

/// The most entries in a node.
const WIDTH: usize = 16;

/// An ordered map, for whatever is not looked up in the middle of a query.
pub struct Map<K, V> {
    root: Option<Node<K, V>>,
    len: usize,
}

/// Never empty, and either all values or all nodes. Nodes that removals thin out are not merged.
type Node<K, V> = Arc<[Entry<K, V>]>;

/// A node's key is above all keys before it, and above none in it.
type Entry<K, V> = (K, Child<K, V>);

#[derive(Clone)]
enum Child<K, V> {
    Value(V),
    Node(Node<K, V>),
}

impl<K, V> Child<K, V> {
    fn value(self) -> Option<V> {
        match self {
            Self::Value(value) => Some(value),
            Self::Node(_) => None,
        }
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self { root: None, len: 0 }
    }
}

impl<K, V> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), len: self.len }
    }
}

impl<K: Ord + Clone, V: Clone> Map<K, V> {
    /// How many keys it has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The value of a key.
    pub fn get(&self, key: &K) -> Option<&V> {
        let mut node = self.root.as_ref()?;
        loop {
            match &node[place_of(key, node)] {
                (_, Child::Node(child)) => node = child,
                (own, Child::Value(value)) => return (own == key).then_some(value),
            }
        }
    }

    /// Sets the value of a key, and returns the one that it had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let root = self.root.get_or_insert_default();
        let old = insert(root, key, value);
        if let Some(halves) = split(root) {
            *root = halves.into();
        }
        self.len += usize::from(old.is_none());
        old
    }

    /// Takes out a key, and returns its value.
    pub fn remove(&mut self, key: &K) -> Option<V> {
        let old = self.get(key)?.clone();
        let root = self.root.as_mut()?;
        remove(root, key);
        match &root[..] {
            [] => self.root = None,
            [(_, Child::Node(only))] => self.root = Some(only.clone()),
            _ => {}
        }
        self.len -= 1;
        Some(old)
    }

    /// The highest key.
    pub fn last_key(&self) -> Option<&K> {
        let mut entry = self.root.as_ref()?.last()?;
        while let Child::Node(node) = &entry.1 {
            entry = node.last()?;
        }
        Some(&entry.0)
    }

    /// All keys in order, with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone + use<'_, K, V> {
        self.iter_at(Bound::Unbounded)
    }

    /// All keys in order.
    pub fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// All values, in the order of their keys.
    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// As [`Self::iter`], from a key on.
    pub fn iter_from(&self, first: K) -> impl Iterator<Item = (&K, &V)> + Clone + use<'_, K, V> {
        self.iter_at(Bound::Included(&first))
    }

    fn iter_at(&self, start: Bound<&K>) -> Iter<'_, K, V> {
        let root = self.root.as_ref().map_or(&[][..], |root| root);
        Iter { root, leaf: rest_of_leaf(root, start), last: None }
    }
}

impl<K: Ord + Clone, V: Clone + PartialEq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: Ord + Clone + fmt::Debug, V: Clone + fmt::Debug> fmt::Debug for Map<K, V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

/// How many of a node's keys pass, from the first on. In so few, halving is slower.
fn leading<K, V>(node: &[Entry<K, V>], passes: impl Fn(&K) -> bool) -> usize {
    node.iter().take_while(|(key, _)| passes(key)).count()
}

/// The last entry whose key is not above this one, or else the first.
fn place_of<K: Ord, V>(key: &K, node: &[Entry<K, V>]) -> usize {
    leading(node, |own| own <= key).saturating_sub(1)
}

/// Puts `entries` in place of a range of a node's own.
fn splice<K: Clone, V: Clone>(node: &mut Node<K, V>, range: Range<usize>, entries: &[Entry<K, V>]) {
    *node = node[..range.start].iter().chain(entries).chain(&node[range.end..]).cloned().collect();
}

/// It may leave `node` with one entry too many.
fn insert<K: Ord + Clone, V: Clone>(node: &mut Node<K, V>, key: K, value: V) -> Option<V> {
    let place = place_of(&key, node);
    if let Some((_, Child::Node(_))) = node.first()
        && let (lowest, Child::Node(child)) = &mut Arc::make_mut(node)[place]
    {
        if key < *lowest {
            lowest.clone_from(&key);
        }
        let old = insert(child, key, value);
        if let Some(halves) = split(child) {
            splice(node, place..place + 1, &halves);
        }
        return old;
    }
    let place = match node.get(place) {
        Some((own, _)) if *own == key => {
            return std::mem::replace(&mut Arc::make_mut(node)[place].1, Child::Value(value))
                .value();
        }
        Some((own, _)) if *own < key => place + 1,
        _ => 0,
    };
    splice(node, place..place, &[(key, Child::Value(value))]);
    None
}

/// Cuts a node that is too long in two. The first gets more, as keys mostly come in order.
fn split<K: Clone, V: Clone>(node: &[Entry<K, V>]) -> Option<[Entry<K, V>; 2]> {
    let halves: [_; 2] = (node.len() > WIDTH).then(|| node.split_at(WIDTH - 2))?.into();
    Some(halves.map(|half| (half[0].0.clone(), Child::Node(half.into()))))
}

/// The key must be there. It may leave `node` empty.
fn remove<K: Ord + Clone, V: Clone>(node: &mut Node<K, V>, key: &K) {
    let place = place_of(key, node);
    if let Child::Node(_) = node[place].1
        && let Child::Node(child) = &mut Arc::make_mut(node)[place].1
    {
        remove(child, key);
        if !child.is_empty() {
            return;
        }
    }
    splice(node, place..place + 1, &[]);
}

/// The first value from `start` on, and those after it in its leaf.
fn rest_of_leaf<'a, K: Ord, V>(node: &'a [Entry<K, V>], start: Bound<&K>) -> &'a [Entry<K, V>] {
    let place = match start {
        Bound::Unbounded => 0,
        Bound::Included(first) => leading(node, |key| key < first),
        Bound::Excluded(last) => leading(node, |key| key <= last),
    };
    for (_, child) in &node[place.saturating_sub(1)..] {
        let Child::Node(child) = child else { break };
        let rest = rest_of_leaf(child, start);
        if !rest.is_empty() {
            return rest;
        }
    }
    &node[place..]
}

/// Finds each leaf from the root, and so needs no stack.
#[derive(Clone)]
struct Iter<'a, K, V> {
    root: &'a [Entry<K, V>],
    leaf: &'a [Entry<K, V>],
    last: Option<&'a K>,
}

impl<'a, K: Ord, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        if self.leaf.is_empty() {
            let last = self.last?;
            self.leaf = rest_of_leaf(self.root, Bound::Excluded(last));
        }
        let (key, Child::Value(value)) = self.leaf.split_off_first()? else { return None };
        self.last = Some(key);
        Some((key, value))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_map_agrees_with_the_standard_one_and_its_clones_stay_as_they_were() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut map = Map::default();
        let mut plain = BTreeMap::new();
        let mut earlier = Vec::new();
        for turn in 0..30_000 {
            let key = rng.u32(..1500);
            // It fills and empties in turns.
            if rng.u8(..20) < [17, 0, 10][turn / 10_000] {
                assert_eq!(map.insert(key, turn), plain.insert(key, turn));
            } else {
                assert_eq!(map.remove(&key), plain.remove(&key));
            }
            let key = rng.u32(..1500);
            assert_eq!(map.get(&key), plain.get(&key));
            assert!(map.iter_from(key).take(20).eq(plain.range(key..).take(20)));
            assert_eq!((map.len(), map.last_key()), (plain.len(), plain.keys().last()));
            if turn % 300 == 0 {
                earlier.push((map.clone(), plain.clone()));
            }
        }
        assert!(earlier.iter().all(|(map, plain)| map.iter().eq(plain)));
    }
}
