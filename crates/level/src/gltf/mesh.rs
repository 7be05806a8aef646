//! A mesh's primitives as triangles, in the mesh's own space.

use std::borrow::Cow;
use std::sync::Arc;

use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index, Mesh, Root};

use super::attributes::Attributes;
use super::buffers::Buffers;
use super::pose::Pose;
use super::{accessor, damaged, name};
use crate::error::Result;

pub(super) struct Primitive {
    pub(super) vertices: Vec<[f32; 3]>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) material: Option<Arc<str>>,
    pub(super) is_double_sided: bool,
}

/// A primitive that has a surface, as points and lines do not.
struct TrianglePrimitive<'a> {
    source: &'a json::mesh::Primitive,
    mode: Mode,
    positions: Index<Accessor>,
}

fn surfaces(mesh: &Mesh) -> impl Iterator<Item = TrianglePrimitive<'_>> {
    mesh.primitives.iter().filter_map(|source| {
        let Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) = source.mode
        else {
            return None;
        };
        Some(TrianglePrimitive {
            source,
            mode,
            positions: *source.attributes.get(&Valid(Semantic::Positions))?,
        })
    })
}

/// How many triangles the JSON says that a mesh has, before any memory is spent on them.
pub(super) fn declared_triangles(root: &Root, mesh: &Mesh) -> u64 {
    let counts = surfaces(mesh).map(|TrianglePrimitive { source, mode, positions }| {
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
    pose: &Pose,
    last: &mut LastPositions,
) -> Result<Vec<Primitive>> {
    let mut primitives = Vec::new();
    for surface in surfaces(mesh) {
        let attributes = Attributes::new(buffers, surface.source)?;
        let unpacked = attributes.unpacked_triangles();
        let mut positions = match unpacked {
            Some(_) => Cow::Owned(attributes.vectors(Semantic::Positions)?.unwrap_or_default()),
            None => Cow::Borrowed(last.read(buffers, surface.positions)?),
        };
        let mut triangles = match (unpacked, surface.source.indices) {
            (Some(triangles), _) => triangles,
            (None, Some(indices)) => assemble(surface.mode, &accessor::indices(buffers, indices)?),
            (None, None) => assemble(surface.mode, &Vec::from_iter(0..positions.len() as u32)),
        };
        if !pose.is_at_rest() && pose.apply(&attributes, positions.to_mut())? {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        if !triangles.is_empty() {
            let material = surface.source.material.and_then(|index| buffers.root.get(index));
            primitives.push(Primitive {
                vertices: keep_used(&positions, triangles.as_flattened_mut())?,
                triangles,
                material: material.and_then(|material| name(material.name.as_deref())),
                is_double_sided: material.is_some_and(|material| material.double_sided),
            });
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
