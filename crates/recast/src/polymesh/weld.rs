//! Gives outlines that meet at a corner one shared vertex.

use super::Vertex;
use crate::Contour;

/// Corners in one place are the same vertex when their heights differ by this many cells or fewer.
pub(crate) const HEIGHT_TOLERANCE: u16 = 2;
const NONE: u32 = u32::MAX;

pub(super) struct Welded {
    pub(super) vertices: Vec<Vertex>,
    /// For each vertex, whether it only splits a straight tile edge.
    pub(super) removable: Vec<bool>,
    numbers: Vec<u32>,
    starts: Vec<usize>,
}

impl Welded {
    /// The vertex of each corner of one contour.
    pub(super) fn numbers(&self, contour: usize) -> &[u32] {
        &self.numbers[self.starts[contour]..self.starts[contour + 1]]
    }
}

pub(super) fn weld(contours: &[Contour]) -> Welded {
    let corners: usize = contours.iter().map(|contour| contour.corners.len()).sum();
    let mut welded = Welded {
        vertices: Vec::with_capacity(corners),
        removable: Vec::with_capacity(corners),
        numbers: Vec::with_capacity(corners),
        starts: vec![0],
    };
    // Each bucket's vertices are chained newest first, and the newest that fits wins.
    let mut newest = vec![NONE; corners.next_power_of_two()];
    let mut older = Vec::with_capacity(corners);
    for contour in contours {
        for corner in &contour.corners {
            let key = (corner.point.x as u64) << 16 | corner.point.z as u64;
            let bucket =
                (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & (newest.len() - 1);
            let fits = |vertex: Vertex| {
                vertex.point == corner.point
                    && vertex.height.abs_diff(corner.height) <= HEIGHT_TOLERANCE
            };
            let mut number = newest[bucket];
            while number != NONE && !fits(welded.vertices[number as usize]) {
                number = older[number as usize];
            }
            if number == NONE {
                number = welded.vertices.len() as u32;
                older.push(std::mem::replace(&mut newest[bucket], number));
                welded.vertices.push(Vertex { point: corner.point, height: corner.height });
                welded.removable.push(false);
            }
            welded.removable[number as usize] |= corner.splits_tile_edge;
            welded.numbers.push(number);
        }
        welded.starts.push(welded.numbers.len());
    }
    welded
}
