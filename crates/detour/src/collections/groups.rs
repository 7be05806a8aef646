//! Things that are listed under numbers, such as under the columns of tiles that they touch.

use super::Map;

/// Where to list what touches too many columns. It is shared with one at the end of the world.
pub const ANYWHERE: u64 = 0;

/// The number of a column of tiles. Those of a row follow each other.
pub fn column_key(column: [i32; 2]) -> u64 {
    let [x, z] = column.map(|at| u64::from((at ^ i32::MIN).cast_unsigned()));
    z << 32 | x
}

/// Each key's members, by their ids. A member has a value.
#[derive(Clone, Default)]
pub struct Groups<V>(Map<(u64, u64), V>);

impl<V: Copy> Groups<V> {
    /// Lists a member under a key.
    pub fn insert(&mut self, key: u64, id: u64, value: V) {
        self.0.insert((key, id), value);
    }

    /// Takes a member off a key's list.
    pub fn remove(&mut self, key: u64, id: u64) {
        self.0.remove(&(key, id));
    }

    /// The members of the keys from `first` to `last`.
    pub fn between(&self, first: u64, last: u64) -> impl Iterator<Item = V> {
        self.0
            .iter_from((first, 0))
            .map_while(move |(own, &value)| (own.0 <= last).then_some(value))
    }

    /// The members of a rectangle of columns, ends included, and those of [`ANYWHERE`].
    pub fn in_columns(&self, first: [i32; 2], last: [i32; 2]) -> Vec<V> {
        let mut found = Vec::with_capacity(32);
        for z in first[1]..=last[1] {
            found.extend(self.between(column_key([first[0], z]), column_key([last[0], z])));
        }
        found.extend(self.between(ANYWHERE, ANYWHERE));
        found
    }
}
