//! glTF 2.0 and GLB.
//!
//! The `gltf` crate parses the JSON. Its validation and its accessor iterators are not used:
//! they panic on some damaged files, and refuse good ones over a texture extension.

mod accessor;
mod attributes;
mod buffers;
mod compression;
mod document;
mod matrix;
mod mesh;
mod pose;
mod scene;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gltf::json::root::Get;
use gltf::json::{Index, Root};

use crate::error::{Error, ErrorKind, Result};
use crate::part::{Names, extend_parts};
use crate::{Exporter, Level, Part, geometry};
use buffers::Buffers;
use matrix::Matrix;
use mesh::{LastPositions, Primitive};

/// Instances and shared accessors let a small file ask for any amount of memory.
const MAX_TRIANGLES: u64 = 100_000_000;

pub(crate) fn read(source: &mut dyn Read, path: Option<&Path>) -> Result<Level> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(Error::io)?;
    let (root, binary_chunk) = document::parse(&bytes)?;
    let buffers = Buffers::new(&root, binary_chunk, path.and_then(Path::parent));

    let scene = scene::walk(&root)?;
    check_size(&root, &scene.placements)?;
    // Each mesh is decoded once, however often it is placed, unless it has a pose of its own.
    let mut decoded: Vec<Option<Vec<Primitive>>> = root.meshes.iter().map(|_| None).collect();
    let mut last_positions = LastPositions::default();
    let mut soup = Soup::default();
    for placement in &scene.placements {
        let pose = scene.pose(placement, &buffers)?;
        let mut posed = None;
        let slot =
            if pose.is_at_rest() { &mut decoded[placement.mesh.value()] } else { &mut posed };
        let primitives = match slot {
            Some(primitives) => primitives,
            None => {
                let mesh = get(&root, placement.mesh, "mesh")?;
                slot.insert(mesh::decode(&buffers, mesh, &pose, &mut last_positions)?)
            }
        };
        if primitives.is_empty() {
            continue;
        }
        let mut names = placement.names.clone();
        for matrix in placement.matrices(&buffers)?.iter().filter(|matrix| !matrix.collapses()) {
            for primitive in &*primitives {
                names.material.clone_from(&primitive.material);
                soup.add(primitive, matrix, &names)?;
            }
        }
    }
    if soup.triangles.is_empty() {
        let remedy = "check that the export includes the level's meshes, and not only a selection";
        return Err(Error::new(ErrorKind::Empty, "the scene has no triangles", remedy));
    }
    let mut level = Level {
        notes: scene::note_on_others(&root, &scene).into_iter().collect(),
        has_double_sided_material: soup.has_double_sided_material,
        ..Level::new(soup.vertices, soup.triangles, soup.parts)
    };
    if root.asset.generator.as_ref().is_some_and(|it| it.starts_with("Unreal Engine")) {
        level.exporter = Some(Exporter::UnrealGltf);
        // glTF is in meters, but Unreal's exporter can be told to keep its centimeters.
        let is_unscaled = level.survey().units() == crate::Units::Centimeters;
        level.meter = Some(if is_unscaled { 100.0 } else { 1.0 });
    }
    Ok(level)
}

fn check_size(root: &Root, placements: &[scene::Placement]) -> Result<()> {
    let sizes: Vec<u64> =
        root.meshes.iter().map(|mesh| mesh::declared_triangles(root, mesh)).collect();
    let placed = placements
        .iter()
        .map(|placement| sizes[placement.mesh.value()].saturating_mul(placement.copies()));
    let total = placed.fold(0, u64::saturating_add);
    if total > MAX_TRIANGLES {
        let problem = format!(
            "the scene has {total} triangles with its instances, over the limit of {MAX_TRIANGLES}"
        );
        return Err(Error::new(
            ErrorKind::TooLarge,
            problem,
            "export collision geometry only, without foliage",
        ));
    }
    Ok(())
}

/// The scene's triangles in world space.
#[derive(Default)]
struct Soup {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    parts: Vec<Part>,
    has_double_sided_material: bool,
}

impl Soup {
    fn add(&mut self, primitive: &Primitive, matrix: &Matrix, names: &Names) -> Result<()> {
        self.has_double_sided_material |= primitive.is_double_sided;
        let first = self.vertices.len();
        self.vertices.extend(primitive.vertices.iter().map(|&vertex| matrix.apply(vertex)));
        if let Some(vertex) =
            self.vertices[first..].iter().find(|&&vertex| !geometry::is_finite(vertex))
        {
            let name = names.object.as_deref().or(names.group.as_deref()).unwrap_or("unnamed");
            return Err(damaged(format!("the object `{name}` has a vertex at {vertex:?}")));
        }
        // In glTF a mirrored node keeps its outside out, so its corners run the other way.
        let order = if matrix.mirrors() { [0, 2, 1] } else { [0, 1, 2] };
        self.triangles.extend(
            primitive.triangles.iter().map(|corners| order.map(|at| corners[at] + first as u32)),
        );
        extend_parts(&mut self.parts, names, self.triangles.len());
        Ok(())
    }
}

fn get<'a, T>(root: &'a Root, index: Index<T>, what: &str) -> Result<&'a T>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| damaged(format!("{what} {index} is used but does not exist")))
}

fn name(name: Option<&str>) -> Option<Arc<str>> {
    name.filter(|name| !name.is_empty()).map(Arc::from)
}

fn damaged(problem: impl Into<String>) -> Error {
    Error::malformed(problem, "the glTF file is damaged, so export it again")
}
