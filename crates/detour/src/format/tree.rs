//! The bounding volume tree that C++ Detour searches. It is written for Detour, and never read.

use std::array;

use glam::Vec3;

use super::bytes::Writer;
use crate::tile::Prepared;

struct Leaf {
    min: [u16; 3],
    max: [u16; 3],
    polygon: u32,
}

pub(super) fn write(out: &mut Writer, tile: &Prepared) {
    let header = &tile.data.header;
    let cells = |point: Vec3| {
        ((point - header.bounds.min) * header.cells_per_unit).to_array().map(|at| at as u16)
    };
    let leaves = tile.polygon_bounds.iter().zip(0..);
    let mut leaves: Vec<_> = leaves
        .map(|(at, polygon)| Leaf { min: cells(at.min), max: cells(at.max), polygon })
        .collect();
    write_subtree(out, &mut leaves);
}

/// Nodes go depth first. A leaf holds its polygon; a branch holds minus the size of its subtree.
fn write_subtree(out: &mut Writer, leaves: &mut [Leaf]) {
    let min: [u16; 3] =
        array::from_fn(|axis| leaves.iter().fold(u16::MAX, |min, leaf| min.min(leaf.min[axis])));
    let max: [u16; 3] =
        array::from_fn(|axis| leaves.iter().fold(0, |max, leaf| leaf.max[axis].max(max)));
    out.u16s(&min);
    out.u16s(&max);
    if let [leaf] = leaves {
        return out.u32s(&[leaf.polygon]);
    }
    out.u32s(&[(2 * leaves.len() as u32 - 1).wrapping_neg()]);
    let length = |axis: usize| max[axis] - min[axis];
    let longest =
        (1..3).fold(0, |longest, axis| if length(axis) > length(longest) { axis } else { longest });
    leaves.sort_by_key(|leaf| leaf.min[longest]);
    let (low, high) = leaves.split_at_mut(leaves.len() / 2);
    write_subtree(out, low);
    write_subtree(out, high);
}
