//! The shortest ways between the transitions of one cell.

use smallvec::SmallVec;

use super::stored::damaged;
use super::transitions::MOST_NUMBERED;
use crate::Result;
use crate::format::bytes::{Writer, take, take_array};

/// So many shortcuts are tried at once.
pub(crate) const LANES: usize = 8;
/// Lengths are whole numbers of a unit, below this one, which stands for no way.
const NO_WAY: u16 = u16::MAX;

/// One way, from a transition to one of the same or a higher number.
#[derive(Clone)]
pub(crate) struct Way {
    pub(crate) length: f32,
    /// The edge by which each polygon on it is left.
    pub(crate) edges: SmallVec<[u8; 32]>,
}

pub(crate) struct Shortcuts {
    count: usize,
    unit: f32,
    /// A row for each transition, in whole groups of [`LANES`]. Infinite where there is no way.
    lengths: Vec<f32>,
    /// For each of the [`pairs`], where its way starts in `edges`, and then where the last ends.
    first_edges: Vec<u32>,
    edges: Vec<u8>,
}

/// Each transition with itself and every later one.
fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |low| (low..count).map(move |high| [low, high]))
}

impl Shortcuts {
    /// `ways` has one entry for each of the [`pairs`] of so many transitions.
    pub(crate) fn new(count: usize, ways: &[Option<Way>]) -> Self {
        let longest = ways.iter().flatten().map(|way| way.length).fold(0.0, f32::max);
        let mut all = Self::empty(count, longest.max(1e-20) / f32::from(NO_WAY - 2));
        for (pair, way) in pairs(count).zip(ways) {
            let way = way.as_ref().filter(|way| way.edges.len() <= MOST_NUMBERED);
            all.edges.extend(way.iter().flat_map(|way| &way.edges));
            all.end_way(pair, way.map_or(NO_WAY, |way| all.units(way.length)));
        }
        all
    }

    fn empty(count: usize, unit: f32) -> Self {
        let lengths = vec![f32::INFINITY; count * count.next_multiple_of(LANES)];
        let mut first_edges = Vec::with_capacity(count * (count + 1) / 2 + 1);
        first_edges.push(0);
        Self { count, unit, lengths, first_edges, edges: Vec::new() }
    }

    /// An infinite length gives [`NO_WAY`].
    fn units(&self, length: f32) -> u16 {
        (length / self.unit + 0.5) as u16
    }

    /// Call it for each of the [`pairs`] in turn, when its edges have been added.
    #[inline]
    fn end_way(&mut self, [low, high]: [usize; 2], units: u16) {
        if units != NO_WAY {
            let width = self.count.next_multiple_of(LANES);
            let length = f32::from(units) * self.unit;
            self.lengths[low * width + high] = length;
            self.lengths[high * width + low] = length;
        }
        self.first_edges.push(self.edges.len() as u32);
    }

    #[inline]
    pub(crate) fn lengths_from(&self, transition: usize) -> &[f32] {
        let width = self.count.next_multiple_of(LANES);
        &self.lengths[transition * width..][..width]
    }

    pub(crate) fn edges(&self, [low, high]: [usize; 2]) -> &[u8] {
        let pair = low * self.count + high - low * (low + 1) / 2;
        &self.edges[self.first_edges[pair] as usize..self.first_edges[pair + 1] as usize]
    }

    /// Most ways start as the one before does, so only the rest is written.
    pub(super) fn write(&self, output: &mut Writer) {
        output.f32s(&[self.unit]);
        let mut before: &[u8] = &[];
        for pair @ [low, high] in pairs(self.count) {
            let edges = self.edges(pair);
            let shared = edges.iter().zip(before).take_while(|(a, b)| a == b).count();
            output.u16s(&[self.units(self.lengths_from(low)[high])]);
            output.bytes(&[shared as u8, (edges.len() - shared) as u8]);
            output.bytes(&edges[shared..]);
            before = edges;
        }
    }

    pub(super) fn read(input: &mut &[u8], count: usize) -> Result<Self> {
        let unit = f32::from_le_bytes(take_array(input)?);
        // Each pair takes four bytes at least, which bounds the memory.
        if !(unit.is_normal() && unit > 0.0) || input.len() < 2 * count * count {
            return Err(damaged());
        }
        let mut all = Self::empty(count, unit);
        let mut before = 0..0;
        for pair in pairs(count) {
            let [low, high, shared, more] = take_array(input)?;
            let [shared, more] = [shared, more].map(usize::from);
            if shared > before.len() || shared + more > MOST_NUMBERED {
                return Err(damaged());
            }
            all.edges.extend_from_within(before.start..before.start + shared);
            all.edges.extend_from_slice(take(input, more)?);
            before = before.end..all.edges.len();
            all.end_way(pair, u16::from_le_bytes([low, high]));
        }
        all.edges.shrink_to_fit();
        Ok(all)
    }
}
