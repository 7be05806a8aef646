//! Headers and other records, described as lists of fields so that one reader serves every layout.

use std::ops::{Index, IndexMut};

use glam::Vec3;

use super::bytes::{Fields, Number, Order, take};
use crate::Result;

/// What a number in a record means. The three of a point follow one another here.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "foreign"), expect(dead_code))]
pub(super) enum Field {
    Magic,
    Version,
    Tiles,
    OriginX,
    OriginY,
    OriginZ,
    TileWidth,
    TileDepth,
    /// Of a tile, in bytes.
    Size,
    /// The most that a polygon can have.
    Corners,
    X,
    Z,
    Layer,
    /// The user's number for a tile or a link.
    Id,
    Polygons,
    Vertices,
    Pool,
    Details,
    DetailVertices,
    Triangles,
    TreeNodes,
    Links,
    FirstLink,
    Segments,
    Clusters,
    AgentHeight,
    AgentRadius,
    AgentClimb,
    CellsPerUnit,
    /// Unreal 5.2 has three sizes of cell, and each tile's `Resolution` picks one.
    SecondCellsPerUnit,
    ThirdCellsPerUnit,
    Resolution,
    /// The lowest corner of a tile, or the start of a link or of an edge.
    FromX,
    FromY,
    FromZ,
    /// The highest corner, or the end.
    ToX,
    ToY,
    ToZ,
    /// The edge on which a segment link ends.
    FarFromX,
    FarFromY,
    FarFromZ,
    FarToX,
    FarToY,
    FarToZ,
    Radius,
    SnapHeight,
    Direction,
    /// Padding, or something that is made anew.
    Ignored,
}

/// Runs of numbers of one kind.
#[derive(Clone, Copy)]
pub(super) struct Record(pub(super) &'static [(Number, &'static [Field])]);

impl Record {
    pub(super) fn size(self) -> usize {
        self.0.iter().map(|(kind, fields)| kind.size() * fields.len()).sum()
    }

    pub(super) fn has(self, field: Field) -> bool {
        self.0.iter().any(|(_, fields)| fields.contains(&field))
    }

    /// Takes a record from the front of `input`. A field that it lacks has its `inherited` value.
    pub(super) fn read(
        self,
        input: &mut &[u8],
        order: Order,
        inherited: &Values,
    ) -> Result<Values> {
        let mut fields = Fields(take(input, self.size())?, order);
        let mut values = inherited.clone();
        for &(kind, run) in self.0 {
            run.iter().for_each(|&field| values[field] = fields.number(kind));
        }
        Ok(values)
    }
}

/// A number for each field.
#[derive(Clone)]
pub(super) struct Values([f64; Field::Ignored as usize + 1]);

impl Values {
    pub(super) const NONE: Self = Self([0.0; _]);

    pub(super) fn count(&self, field: Field) -> usize {
        self[field] as usize
    }

    pub(super) fn real(&self, field: Field) -> f32 {
        self[field] as f32
    }

    /// The value of the field that comes some steps after `first`.
    pub(super) fn after(&self, first: Field, steps: usize) -> f32 {
        self.0[first as usize + steps] as f32
    }

    pub(super) fn point(&self, x: Field) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.after(x, axis)))
    }
}

impl Index<Field> for Values {
    type Output = f64;

    fn index(&self, field: Field) -> &f64 {
        &self.0[field as usize]
    }
}

impl IndexMut<Field> for Values {
    fn index_mut(&mut self, field: Field) -> &mut f64 {
        &mut self.0[field as usize]
    }
}
