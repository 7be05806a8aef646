//! Walks the node tree, to find where each mesh stands.

use std::collections::BTreeSet;
use std::sync::Arc;

use gltf::json::{Accessor, Index, Mesh, Node, Root, Skin, Value, deserialize};

use super::buffers::Buffers;
use super::matrix::Matrix;
use super::pose::Pose;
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
    skin: Option<Index<Skin>>,
    /// Of the morph targets.
    weights: Vec<f32>,
}

pub(super) struct Scene {
    pub(super) placements: Vec<Placement>,
    /// The world transform of each node that is in the scene.
    matrices: Vec<Option<Matrix>>,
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

impl Scene {
    pub(super) fn pose(&self, placement: &Placement, buffers: &Buffers) -> Result<Pose> {
        let weights = placement.weights.clone();
        let Some(skin) = placement.skin else { return Ok(Pose { weights, joints: Vec::new() }) };
        let skin = get(buffers.root, skin, "skin")?;
        let inverses = skin.inverse_bind_matrices.map(|it| accessor::vectors::<16>(buffers, it));
        let inverses = inverses.transpose()?.unwrap_or_default();
        let joints = skin.joints.iter().enumerate().map(|(number, &joint)| {
            let own = local_matrix(get(buffers.root, joint, "node")?);
            let inverse =
                inverses.get(number).map_or(Matrix::IDENTITY, |it| Matrix::from_columns(it));
            Ok(self.matrices[joint.value()].unwrap_or(own).times(&inverse))
        });
        Ok(Pose { weights, joints: joints.collect::<Result<_>>()? })
    }
}

/// The visible meshes of the default scene, depth first. A file with no nodes gives each mesh once.
pub(super) fn walk(root: &Root) -> Result<Scene> {
    let mut scene = Scene { placements: Vec::new(), matrices: vec![None; root.nodes.len()] };
    if root.nodes.is_empty() {
        let meshes = root.meshes.iter().zip(0..);
        scene.placements.extend(meshes.map(|(mesh, index)| place(mesh, Index::new(index))));
        return Ok(scene);
    }
    let tops = top_nodes(root)?.into_iter().rev();
    let mut pending: Vec<_> =
        tops.map(|top| (top, Matrix::IDENTITY, Arc::default(), true)).collect();
    while let Some((index, outer, ancestors, is_parent_visible)) = pending.pop() {
        let node = get(root, index, "node")?;
        let matrix = outer.times(&local_matrix(node));
        if scene.matrices[index.value()].replace(matrix).is_some() {
            return Err(damaged(format!("node {index} has two parents, or is in a cycle")));
        }
        // Hidden nodes are still walked, since they may be the joints of a skin that is seen.
        let is_visible = is_parent_visible
            && extension(node, "KHR_node_visibility").is_none_or(|it| it["visible"] != false);
        let object = name(node.name.as_deref());
        if let Some(children) = &node.children {
            let lineage: Arc<[_]> =
                <[_]>::iter(&ancestors).chain(&object).take(MAX_ANCESTORS).cloned().collect();
            let children = children.iter().rev();
            pending
                .extend(children.map(|&child| (child, matrix, Arc::clone(&lineage), is_visible)));
        }
        if let Some(mesh) = node.mesh.filter(|_| is_visible) {
            let plain = place(get(root, mesh, "mesh")?, mesh);
            scene.placements.push(Placement {
                mesh,
                names: Names { object, ancestors, ..plain.names },
                // Only its joints place a skinned mesh.
                matrix: if node.skin.is_some() { Matrix::IDENTITY } else { matrix },
                instances: instances(root, node)?,
                skin: node.skin,
                weights: node.weights.clone().unwrap_or(plain.weights),
            });
        }
    }
    Ok(scene)
}

fn place(mesh: &Mesh, index: Index<Mesh>) -> Placement {
    Placement {
        mesh: index,
        names: Names { group: name(mesh.name.as_deref()), ..Names::default() },
        matrix: Matrix::IDENTITY,
        instances: None,
        skin: None,
        weights: mesh.weights.clone().unwrap_or_default(),
    }
}

/// Says so if scenes other than the one that is read have nodes of their own.
pub(super) fn note_on_others(root: &Root, scene: &Scene) -> Option<String> {
    let is_left_out =
        |node: &Index<Node>| scene.matrices.get(node.value()).is_some_and(Option::is_none);
    let others = root.scenes.iter().filter(|other| other.nodes.iter().any(is_left_out)).count();
    (others > 0).then(|| {
        format!(
            "it has {} scenes, and only the default one is read, which leaves out {others}; \
             export the scenes that you want as one",
            root.scenes.len()
        )
    })
}

fn extension<'a>(node: &'a Node, name: &str) -> Option<&'a Value> {
    node.extensions.as_ref()?.others.get(name)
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
    let Some(extension) = extension(node, "EXT_mesh_gpu_instancing") else { return Ok(None) };
    let attribute = |key: &str| -> Result<Option<Index<Accessor>>> {
        let value = extension["attributes"][key].clone();
        deserialize::from_value(value)
            .map_err(|_| damaged(format!("the {key} of some instances is not an accessor")))
    };
    let translations = attribute("TRANSLATION")?;
    let rotations = attribute("ROTATION")?;
    let scales = attribute("SCALE")?;
    let mut count = None;
    for index in [translations, rotations, scales].into_iter().flatten() {
        let length = get(root, index, "accessor")?.count.0;
        if *count.get_or_insert(length) != length {
            return Err(damaged("the attributes of some instances differ in length"));
        }
    }
    Ok(count.map(|count| Instances { translations, rotations, scales, count }))
}
