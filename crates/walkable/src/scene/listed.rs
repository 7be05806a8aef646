//! Things that are listed under the places that they touch.

use std::sync::Arc;

use crate::detour::collections::{ANYWHERE, Groups, Map, column_key, sorted_set};
use crate::places::{Place, PlaceRange};

/// An item that covers more places than this is not listed under each.
const MOST_PLACES: u64 = 64;

/// Items by key, each also listed under the places that it touches.
pub(crate) struct Listed<T> {
    items: Map<u64, (PlaceRange, Arc<T>)>,
    /// Under [`ANYWHERE`] are the few that are very large.
    by_place: Groups<u64>,
}

impl<T> Clone for Listed<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), by_place: self.by_place.clone() }
    }
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { items: Map::default(), by_place: Groups::default() }
    }
}

fn headings(area: PlaceRange) -> impl Iterator<Item = u64> {
    let small =
        (area.count() <= MOST_PLACES).then(|| area.places().map(|it| column_key([it.x(), it.z()])));
    let large = small.is_none().then_some(ANYWHERE);
    small.into_iter().flatten().chain(large)
}

impl<T> Listed<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn get(&self, key: u64) -> Option<&T> {
        self.items.get(&key).map(|(_, item)| &**item)
    }

    /// In the order of their keys.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &T)> {
        self.items.iter().map(|(&key, (_, item))| (key, &**item))
    }

    pub(crate) fn insert(&mut self, key: u64, area: PlaceRange, item: T) {
        let old = self.items.insert(key, (area, Arc::new(item))).map(|(area, _)| area);
        if old != Some(area) {
            if let Some(old) = old {
                self.unlist(key, old);
            }
            headings(area).for_each(|it| self.by_place.insert(it, key, key));
        }
    }

    /// Adds an item after all the others.
    pub(crate) fn push(&mut self, area: PlaceRange, item: T) {
        self.insert(self.next_key(), area, item);
    }

    /// The least key that is after all the others.
    pub(crate) fn next_key(&self) -> u64 {
        self.items.last_key().map_or(0, |key| key + 1)
    }

    pub(crate) fn remove(&mut self, key: u64) {
        if let Some((area, _)) = self.items.remove(&key) {
            self.unlist(key, area);
        }
    }

    fn unlist(&mut self, key: u64, area: PlaceRange) {
        headings(area).for_each(|heading| self.by_place.remove(heading, key));
    }

    pub(crate) fn at(&self, place: Place) -> Vec<(u64, &T)> {
        self.within(place.into())
    }

    /// The items that touch one of these places, in the order of their keys.
    pub(crate) fn within(&self, area: PlaceRange) -> Vec<(u64, &T)> {
        let keys = match area.count() {
            0 => Vec::new(),
            count if count > self.len() as u64 => self.items.keys().copied().collect(),
            _ => self.by_place.in_columns(area.first, area.last),
        };
        let touching = |key| {
            let (own, item) = self.items.get(&key)?;
            (own.intersection(area).count() > 0).then_some((key, &**item))
        };
        sorted_set(keys).into_iter().filter_map(touching).collect()
    }
}
