//! The shortest ways between the transitions of one cell.

use std::ops::Range;

/// So many shortcuts are tried at once.
pub(crate) const LANES: usize = 8;

/// It names no polygon, so it serves any cell of the same shape.
pub(crate) struct Shortcuts {
    /// Of a row, in whole groups of [`LANES`].
    width: usize,
    /// A row for each transition. Infinite where there is no way.
    lengths: Vec<f32>,
    /// For each pair, the part of `edges` that leads from the lower transition to the higher.
    ways: Vec<Range<u32>>,
    /// The edge by which each polygon on a way is left.
    edges: Vec<u8>,
}

fn pair(low: usize, high: usize) -> usize {
    high * (high + 1) / 2 + low
}

impl Shortcuts {
    /// With no way yet between any two of so many transitions.
    pub(crate) fn new(count: usize) -> Self {
        let width = count.next_multiple_of(LANES);
        let lengths = vec![f32::INFINITY; count * width];
        Self { width, lengths, ways: vec![0..0; pair(0, count)], edges: Vec::new() }
    }

    /// `edges` come in reverse, as a search finds them.
    pub(crate) fn add(
        &mut self,
        [low, high]: [usize; 2],
        length: f32,
        edges: impl Iterator<Item = u8>,
    ) {
        self.lengths[low * self.width + high] = length;
        self.lengths[high * self.width + low] = length;
        let first = self.edges.len();
        self.edges.extend(edges);
        self.edges[first..].reverse();
        self.ways[pair(low, high)] = first as u32..self.edges.len() as u32;
    }

    #[inline]
    pub(crate) fn lengths_from(&self, transition: usize) -> &[f32] {
        &self.lengths[transition * self.width..][..self.width]
    }

    pub(crate) fn edges(&self, [low, high]: [usize; 2]) -> &[u8] {
        let Range { start, end } = self.ways[pair(low, high)];
        &self.edges[start as usize..end as usize]
    }
}
