//! Walks the node tree, to find where each mesh stands.

use std::collections::BTreeSet;
use std::sync::Arc;

use gltf::json::{Accessor, Index, Mesh, Node, Root, deserialize};

use super::buffers::Buffers;
use super::matrix::Matrix;
use super::{accessor, damaged, get, name};
use crate::error::Result;
use crate::part::Names;

/// How many named nodes above a mesh are remembered, counting from the root.
const MAX_ANCESTORS: usize = 64;

pub(super) struct Placement {
    /// Known to exist.
    pub(super) mesh: Index<Mesh>,
    pub(super) names: Names,
    matrix: Matrix,
    instances: Option<Instances>,
}

/// The attributes of `EXT_mesh_gpu_instancing`, with which one node places many copies.
struct Instances {
    translations: Option<Index<Accessor>>,
    rotations: Option<Index<Accessor>>,
    scales: Option<Index<Accessor>>,
    count: u64,
}

impl Placement {
    pub(super) fn copies(&self) -> u64 {
        self.instances.as_ref().map_or(1, |instances| instances.count)
    }

    /// The world transform of each copy.
    pub(super) fn matrices(&self, buffers: &Buffers) -> Result<Vec<Matrix>> {
        fn read<const N: usize>(
            buffers: &Buffers,
            index: Option<Index<Accessor>>,
        ) -> Result<Vec<[f32; N]>> {
            index.map_or(Ok(Vec::new()), |index| accessor::vectors(buffers, index))
        }
        let Some(instances) = &self.instances else { return Ok(vec![self.matrix]) };
        let translations = read(buffers, instances.translations)?;
        let (rotations, scales) =
            (read(buffers, instances.rotations)?, read(buffers, instances.scales)?);
        let local = |at| {
            Matrix::from_parts(
                translations.get(at).copied(),
                rotations.get(at).copied(),
                scales.get(at).copied(),
            )
        };
        Ok((0..instances.count as usize).map(|at| self.matrix.times(&local(at))).collect())
    }
}

/// The meshes of the default scene, depth first. A file with no nodes gives each of its meshes once.
pub(super) fn placements(root: &Root) -> Result<Vec<Placement>> {
    if root.nodes.is_empty() {
        return Ok(root
            .meshes
            .iter()
            .zip(0..)
            .map(|(mesh, index)| place(mesh, Index::new(index)))
            .collect());
    }
    let mut placements = Vec::new();
    let mut visited = vec![false; root.nodes.len()];
    let mut pending: Vec<_> = top_nodes(root)?
        .into_iter()
        .rev()
        .map(|top| (top, Matrix::IDENTITY, Arc::default()))
        .collect();
    while let Some((index, outer, ancestors)) = pending.pop() {
        let node = get(root, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(damaged(format!("node {index} has two parents, or is in a cycle")));
        }
        let matrix = outer.times(&local_matrix(node));
        let object = name(node.name.as_deref());
        if let Some(children) = &node.children {
            let lineage: Arc<[_]> =
                <[_]>::iter(&ancestors).chain(&object).take(MAX_ANCESTORS).cloned().collect();
            pending
                .extend(children.iter().rev().map(|&child| (child, matrix, Arc::clone(&lineage))));
        }
        if let Some(mesh) = node.mesh {
            let plain = place(get(root, mesh, "mesh")?, mesh);
            let names = Names { object, ancestors, ..plain.names };
            placements.push(Placement { mesh, names, matrix, instances: instances(root, node)? });
        }
    }
    Ok(placements)
}

fn place(mesh: &Mesh, index: Index<Mesh>) -> Placement {
    let names = Names { group: name(mesh.name.as_deref()), ..Names::default() };
    Placement { mesh: index, names, matrix: Matrix::IDENTITY, instances: None }
}

/// The roots of the default scene, or else of the first, or else of the whole file.
fn top_nodes(root: &Root) -> Result<Vec<Index<Node>>> {
    if !root.scenes.is_empty() {
        return Ok(get(root, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: BTreeSet<usize> = children.map(Index::value).collect();
    Ok((0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect())
}

fn local_matrix(node: &Node) -> Matrix {
    match &node.matrix {
        Some(columns) => Matrix::from_columns(columns),
        None => Matrix::from_parts(
            node.translation,
            node.rotation.map(|rotation| rotation.0),
            node.scale,
        ),
    }
}

fn instances(root: &Root, node: &Node) -> Result<Option<Instances>> {
    let extension = node
        .extensions
        .as_ref()
        .and_then(|extensions| extensions.others.get("EXT_mesh_gpu_instancing"));
    let Some(extension) = extension else { return Ok(None) };
    let attribute = |key: &str| -> Result<Option<Index<Accessor>>> {
        let value = extension["attributes"][key].clone();
        deserialize::from_value(value)
            .map_err(|_| damaged(format!("the {key} of some instances is not an accessor")))
    };
    let (translations, rotations, scales) =
        (attribute("TRANSLATION")?, attribute("ROTATION")?, attribute("SCALE")?);
    let mut count = None;
    for index in [translations, rotations, scales].into_iter().flatten() {
        let length = get(root, index, "accessor")?.count.0;
        if *count.get_or_insert(length) != length {
            return Err(damaged("the attributes of some instances differ in length"));
        }
    }
    Ok(count.map(|count| Instances { translations, rotations, scales, count }))
}
