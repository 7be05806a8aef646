//! A mesh's primitives as triangles, in the mesh's own space.

use std::sync::Arc;

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Mesh, Root};

use super::buffers::Buffers;
use super::{accessor, damaged, document, get, name};
use crate::error::Result;

pub(super) struct Primitive {
    pub(super) vertices: Vec<[f32; 3]>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) material: Option<Arc<str>>,
}

/// A primitive that has a surface, as points and lines do not.
struct Surface<'a> {
    source: &'a json::mesh::Primitive,
    mode: Mode,
    positions: Index<Accessor>,
}

fn surfaces(mesh: &Mesh) -> impl Iterator<Item = Surface<'_>> {
    mesh.primitives.iter().filter_map(|source| {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = source.mode
        else {
            return None;
        };
        Some(Surface {
            source,
            mode,
            positions: *source.attributes.get(&Valid(Semantic::Positions))?,
        })
    })
}

/// How many triangles the JSON says that a mesh has, before any memory is spent on them.
pub(super) fn declared_triangles(root: &Root, mesh: &Mesh) -> u64 {
    let counts = surfaces(mesh).map(|Surface { source, mode, positions }| {
        let corners =
            root.get(source.indices.unwrap_or(positions)).map_or(0, |accessor| accessor.count.0);
        if mode == Mode::Triangles { corners / 3 } else { corners.saturating_sub(2) }
    });
    counts.fold(0, u64::saturating_add)
}

/// The positions that were read last. Some exporters share one accessor among all the primitives of a file.
#[derive(Default)]
pub(super) struct LastPositions {
    index: Option<Index<Accessor>>,
    positions: Vec<[f32; 3]>,
}

impl LastPositions {
    fn read(&mut self, buffers: &Buffers, index: Index<Accessor>) -> Result<&[[f32; 3]]> {
        if self.index != Some(index) {
            *self = Self { index: Some(index), positions: accessor::vectors(buffers, index)? };
        }
        Ok(&self.positions)
    }
}

/// The primitives that have triangles.
pub(super) fn decode(
    buffers: &Buffers,
    mesh: &Mesh,
    last: &mut LastPositions,
) -> Result<Vec<Primitive>> {
    let mut primitives = Vec::new();
    for surface in surfaces(mesh) {
        if get(buffers.root, surface.positions, "accessor")?.buffer_view.is_none() {
            document::check_draco(surface.source)?;
        }
        let positions = last.read(buffers, surface.positions)?;
        let corners = match surface.source.indices {
            Some(indices) => accessor::indices(buffers, indices)?,
            None => (0..positions.len() as u32).collect(),
        };
        let mut triangles = assemble(surface.mode, &corners);
        if !triangles.is_empty() {
            let vertices = keep_used(positions, triangles.as_flattened_mut())?;
            let material = surface
                .source
                .material
                .and_then(|index| name(buffers.root.get(index)?.name.as_deref()));
            primitives.push(Primitive { vertices, triangles, material });
        }
    }
    Ok(primitives)
}

fn assemble(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let steps = 0..corners.len().saturating_sub(2);
    match mode {
        Mode::TriangleStrip => steps
            .map(|at| [corners[at], corners[at + 1 + at % 2], corners[at + 2 - at % 2]])
            .collect(),
        Mode::TriangleFan => {
            steps.map(|at| [corners[0], corners[at + 1], corners[at + 2]]).collect()
        }
        _ => corners.as_chunks().0.to_vec(),
    }
}

/// Returns the positions that the corners use, in their order, and renumbers the corners.
fn keep_used(positions: &[[f32; 3]], corners: &mut [u32]) -> Result<Vec<[f32; 3]>> {
    let (lowest, highest) =
        corners.iter().fold((u32::MAX, 0), |(low, high), &at| (low.min(at), high.max(at)));
    let positions = positions.get(lowest as usize..=highest as usize).ok_or_else(|| {
        damaged(format!("a triangle uses vertex {highest}, but its mesh has {}", positions.len()))
    })?;
    let mut new_index = vec![0; positions.len()];
    for &corner in &*corners {
        new_index[(corner - lowest) as usize] = 1;
    }
    let mut used = Vec::new();
    for (index, &position) in new_index.iter_mut().zip(positions).filter(|(index, _)| **index != 0)
    {
        *index = used.len() as u32;
        used.push(position);
    }
    for corner in corners {
        *corner = new_index[(*corner - lowest) as usize];
    }
    Ok(used)
}
