//! The `.nav` container: a header, tagged sections and a checksum.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::wire::{Wire, damaged, put_each, take, take_bytes};
use crate::detour::NavMesh;
use crate::edit::{Placed, Scene, Voxels};
use crate::ground::Ground;
use crate::nav::{AgentMesh, World};
use crate::{ErrorKind, Obstacle, Result, Settings};

/// The first byte is not text and the line ending would be rewritten, so a text-mode copy shows.
pub(super) const MAGIC: &[u8; 8] = b"\x89WALK\r\n\0";
const VERSION: u32 = 1;
const LENGTH_AT: usize = MAGIC.len() + 4;

/// A reader skips a section that it does not know if the tag starts in lower case, and else refuses the file.
type Tag = [u8; 4];

const SETTINGS: Tag = *b"SETT";
const MESHES: Tag = *b"MESH";
const BOUNDS: Tag = *b"BNDS";
const VOLUMES: Tag = *b"VOLS";
const VOXELS: Tag = *b"VOXL";
const OBSTACLES: Tag = *b"OBST";
const FLAG_RULES: Tag = *b"FLAG";
const GROUND: Tag = *b"GRND";
const PART: Tag = *b"PART";

pub(super) fn write(world: &World) -> Vec<u8> {
    let (mut output, scene) = (MAGIC.to_vec(), &world.scene);
    (VERSION, 0u64).put(&mut output);
    let mut section = |tag: Tag, present: bool, put: &dyn Fn(&mut Vec<u8>)| {
        if present {
            (tag, 0u64).put(&mut output);
            let start = output.len();
            put(&mut output);
            let length = (output.len() - start) as u64;
            output[start - 8..start].copy_from_slice(&length.to_le_bytes());
        }
    };
    section(SETTINGS, true, &|output| world.settings.put(output));
    section(MESHES, true, &|output| {
        put_each(&world.agents, output, |agent, output| agent.mesh.put(output))
    });
    section(BOUNDS, scene.bounds.is_some(), &|output| {
        scene.bounds.iter().for_each(|bounds| bounds.put(output))
    });
    section(VOLUMES, !scene.volumes.is_empty(), &|output| scene.volumes.to_vec().put(output));
    section(VOXELS, world.settings.dynamic(), &|output| {
        put_each(&scene.voxels, output, |voxels, output| voxels.put(output))
    });
    section(OBSTACLES, !scene.obstacles.is_empty(), &|output| {
        put_each(&scene.obstacles, output, |(&id, placed), output| {
            (id, placed.obstacle.clone()).put(output)
        });
    });
    section(FLAG_RULES, !world.rules.is_empty(), &|output| world.rules.put(output));
    section(GROUND, scene.ground.is_some(), &|output| {
        scene.ground.iter().for_each(|ground| ground.layers.put(output))
    });
    section(PART, world.part.is_some(), &|output| {
        world.part.iter().for_each(|part| part.put(output))
    });

    let length = output.len() as u64 + 4;
    output[LENGTH_AT..LENGTH_AT + 8].copy_from_slice(&length.to_le_bytes());
    crc32fast::hash(&output).put(&mut output);
    output
}

pub(super) fn read(bytes: &[u8]) -> Result<World> {
    let mut sections = Sections::split(bytes)?;
    let settings: Settings =
        sections.take(SETTINGS)?.ok_or_else(|| damaged("it has no settings"))?;
    let meshes: Vec<NavMesh> = sections.take(MESHES)?.unwrap_or_default();
    let voxels: Vec<Voxels> = if settings.dynamic() {
        sections.take(VOXELS)?.unwrap_or_default()
    } else {
        vec![Voxels::default(); meshes.len()]
    };
    if [meshes.len(), voxels.len()] != [settings.agents().count(); 2] {
        return Err(damaged("its agents and navmeshes do not match"));
    }
    let obstacles: Vec<(u32, Obstacle)> = sections.take(OBSTACLES)?.unwrap_or_default();
    let scene = Scene {
        bounds: sections.take(BOUNDS)?,
        volumes: sections.take::<Vec<_>>(VOLUMES)?.unwrap_or_default().into(),
        voxels: voxels.into_iter().map(Arc::new).collect(),
        obstacles: obstacles
            .into_iter()
            .map(|(id, obstacle)| Ok((id, Placed::new(obstacle, &settings)?)))
            .collect::<Result<_>>()?,
        ground: sections.take(GROUND)?.map(|layers| Ground { layers }),
    };
    let agents = settings
        .agents()
        .zip(meshes)
        .map(|((name, agent), mesh)| AgentMesh::new(name, &agent, mesh))
        .collect();
    let (rules, part) = (sections.take(FLAG_RULES)?.unwrap_or_default(), sections.take(PART)?);
    if let Some(tag) = sections.0.keys().find(|tag| !tag[0].is_ascii_lowercase()) {
        return Err(from_later_version(format_args!("a section {}", tag.escape_ascii())));
    }
    Ok(World { settings: Arc::new(settings), agents, scene, rules, part, warnings: Vec::new() })
}

fn from_later_version(what: impl std::fmt::Display) -> crate::Error {
    ErrorKind::InvalidData.because(format_args!("the navmesh file has {what}, which this version does not know; upgrade Walkable, or bake the level again"))
}

struct Sections<'a>(BTreeMap<Tag, &'a [u8]>);

impl<'a> Sections<'a> {
    fn split(bytes: &'a [u8]) -> Result<Self> {
        let (checked, checksum) =
            bytes.split_last_chunk().ok_or_else(|| damaged("it is cut short"))?;
        let mut input = checked.get(MAGIC.len()..).unwrap_or_default();
        let (version, length): (u32, u64) =
            take(&mut input).map_err(|_| damaged("it is cut short"))?;
        if version != VERSION {
            return Err(from_later_version(format_args!("format version {version}")));
        }
        if length != bytes.len() as u64 {
            return Err(damaged(&format!(
                "it has {} bytes, but should have {length}",
                bytes.len()
            )));
        }
        if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
            return Err(damaged("its checksum does not match"));
        }
        let mut sections = BTreeMap::new();
        while !input.is_empty() {
            if sections.insert(take(&mut input)?, take_bytes(&mut input)?).is_some() {
                return Err(damaged("a section comes twice"));
            }
        }
        Ok(Self(sections))
    }

    fn take<T: Wire>(&mut self, tag: Tag) -> Result<Option<T>> {
        let Some(mut input) = self.0.remove(&tag) else { return Ok(None) };
        let value = take(&mut input).map_err(|error| ErrorKind::InvalidData.because(error))?;
        if input.is_empty() {
            Ok(Some(value))
        } else {
            Err(damaged("a section is longer than what it holds"))
        }
    }
}
