//! A block's index as it is kept, in memory and in a file. `docs/nav-format.md` describes the bytes.

use std::sync::Arc;

use glam::Vec2;

use super::transitions::MOST_NUMBERED;
use super::{Shortcuts, Transition};
use crate::format::bytes::{Writer, take_array};
use crate::{Error, Result};

/// In place of an edge, for the end of a link.
const NO_EDGE: u8 = MOST_NUMBERED as u8;

/// The index of one block of tiles. It serves whenever the block is as it was when this was made.
#[doc(hidden)]
#[derive(Clone)]
pub struct BlockIndex {
    pub(super) digest: u64,
    pub(super) cells: Arc<[StoredCell]>,
}

pub(super) struct StoredCell {
    /// Their numbers in the block, ascending.
    pub(super) polygons: Vec<u32>,
    pub(super) transitions: Vec<Transition<u32>>,
    pub(super) spacing: f32,
    pub(super) shortcuts: Arc<Shortcuts>,
}

pub(super) fn damaged() -> Error {
    Error::data("its index is damaged; copy or save it again")
}

impl BlockIndex {
    /// The same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut output = Writer(self.digest.to_le_bytes().into());
        self.cells.iter().for_each(|cell| cell.write(&mut output));
        output.0
    }

    /// # Errors
    /// If the bytes are not those of an index.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let digest = u64::from_le_bytes(take_array(&mut bytes)?);
        let mut cells = Vec::new();
        while !bytes.is_empty() {
            cells.push(StoredCell::read(&mut bytes)?);
        }
        Ok(Self { digest, cells: cells.into() })
    }
}

impl StoredCell {
    fn write(&self, output: &mut Writer) {
        output.f32s(&[self.spacing]);
        output.u16s(&[self.polygons.len() as u16, self.transitions.len() as u16]);
        output.u32s(&self.polygons);
        for transition in &self.transitions {
            output.f32s(&transition.point.to_array());
            let place = self.polygons.partition_point(|&it| it < transition.polygon);
            output.bytes(&[place as u8, transition.edge.unwrap_or(NO_EDGE)]);
        }
        self.shortcuts.write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self> {
        let number = |input: &mut &[u8]| {
            Some(f32::from_le_bytes(take_array(input)?))
                .filter(|it| it.is_finite())
                .ok_or_else(damaged)
        };
        let spacing = number(input)?;
        let polygon_count = u16::from_le_bytes(take_array(input)?);
        let transition_count = usize::from(u16::from_le_bytes(take_array(input)?));
        if transition_count > MOST_NUMBERED {
            return Err(damaged());
        }
        let polygons = (0..polygon_count).map(|_| take_array(input).map(u32::from_le_bytes));
        let polygons = polygons.collect::<Result<Vec<_>>>()?;
        let mut transitions = Vec::with_capacity(transition_count);
        for _ in 0..transition_count {
            let point = Vec2::new(number(input)?, number(input)?);
            let [place, edge] = take_array(input)?;
            let &polygon = polygons.get(usize::from(place)).ok_or_else(damaged)?;
            transitions.push(Transition {
                point,
                polygon,
                edge: Some(edge).filter(|&it| it != NO_EDGE),
            });
        }
        let shortcuts = Shortcuts::read(input, transition_count)?.into();
        Ok(Self { polygons, transitions, spacing, shortcuts })
    }
}
