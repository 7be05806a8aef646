//! Joins bakes of tile ranges into the whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::detour::NavMesh;
use crate::nav::World;
use crate::{ErrorKind, Level, Nav, Result, Settings, WarningKind};

/// What a navmesh that lacks some of its tiles knows of the whole.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Part {
    /// Tells parts of different levels apart.
    pub(crate) level_checksum: u32,
    /// The first and last tile of each range that has been baked.
    pub(crate) ranges: Vec<[[u32; 2]; 2]>,
}

impl Part {
    pub(super) fn new(level: &Level, range: [[u32; 2]; 2]) -> Self {
        let mut checksum = crc32fast::Hasher::new();
        let words = level
            .vertices()
            .as_flattened()
            .iter()
            .map(|number| number.to_bits())
            .chain(level.triangles().as_flattened().iter().copied());
        let mut bytes = words
            .flat_map(u32::to_le_bytes)
            .chain(level.triangle_areas().map(|area| area.unwrap_or(u8::MAX)))
            .peekable();
        while bytes.peek().is_some() {
            checksum.update(&bytes.by_ref().take(1 << 16).collect::<Vec<_>>());
        }
        Self { level_checksum: checksum.finalize(), ranges: vec![range] }
    }
}

pub(super) fn holds([first, last]: [[u32; 2]; 2], [x, z]: [u32; 2]) -> bool {
    (first[0]..=last[0]).contains(&x) && (first[1]..=last[1]).contains(&z)
}

/// Joins bakes of tile ranges ([`Settings::with_tiles`]), given in any order. Parts that cover the
/// level give exactly the navmesh of one whole bake; if they do not, the result has a warning and
/// can be merged again.
///
/// # Errors
/// [`ErrorKind::Mismatch`] if the parts come from different levels or settings.
pub fn merge(parts: impl IntoIterator<Item = Nav>) -> Result<Nav> {
    let parts: Vec<Nav> = parts.into_iter().collect();
    let worlds: Vec<&World> = parts.iter().map(Nav::world).collect();
    let first = *worlds.first().ok_or_else(|| {
        ErrorKind::InvalidArgument.because("there is nothing to merge; give at least one part")
    })?;
    for (number, world) in (1..).zip(&worlds) {
        if let Some(difference) = difference(first, world) {
            return Err(ErrorKind::Mismatch.because(format_args!("parts 1 and {number} {difference}; bake every part from the same level with the same settings")));
        }
    }
    let mut whole = World {
        settings: Arc::new(without_range(&first.settings)),
        warnings: Vec::new(),
        ..first.clone()
    };
    for (index, agent) in whole.agents.iter_mut().enumerate() {
        agent.mesh =
            merge_meshes(&agent.mesh, worlds.iter().map(|world| &world.agents[index].mesh))?;
    }
    for (index, voxels) in whole.scene.voxels.iter_mut().enumerate() {
        *voxels = Arc::new(
            worlds
                .iter()
                .flat_map(|world| world.scene.voxels.get(index))
                .flat_map(|voxels| &voxels.0)
                .map(|(&tile, bytes)| (tile, bytes.clone()))
                .collect(),
        );
    }
    let ranges: Option<Vec<_>> =
        worlds.iter().map(|world| world.part.as_ref().map(|part| part.ranges.clone())).collect();
    whole.part =
        whole.part.zip(ranges).map(|(part, ranges)| Part { ranges: ranges.concat(), ..part });
    if let Some(part) = &whole.part {
        let missing: Vec<_> = whole
            .layout(&whole.scene, 0)?
            .tiles()
            .filter(|&tile| !part.ranges.iter().any(|&range| holds(range, tile)))
            .collect();
        match missing.first() {
            Some([x, z]) => whole.warnings.push(WarningKind::MissingTiles.because(format_args!(
                "{} tiles are in no part, the first at ({x}, {z}); bake them with --tiles and merge again",
                missing.len()
            ))),
            None => whole.part = None,
        }
    }
    Ok(Nav::new(whole))
}

fn without_range(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.tiles = None;
    settings
}

fn difference(first: &World, other: &World) -> Option<String> {
    let [ours, theirs] =
        [first, other].map(|world| without_range(&world.settings).named().collect::<Vec<_>>());
    let show = |setting: Option<&(&str, String)>| {
        setting.map_or("nothing more".into(), |(name, value)| format!("{name} {value}"))
    };
    if let Some(place) =
        (0..ours.len().max(theirs.len())).find(|&place| ours.get(place) != theirs.get(place))
    {
        return Some(format!(
            "have different settings ({} and {})",
            show(ours.get(place)),
            show(theirs.get(place))
        ));
    }
    let same_checksum = first
        .part
        .as_ref()
        .zip(other.part.as_ref())
        .is_none_or(|(a, b)| a.level_checksum == b.level_checksum);
    let same_grids =
        first.agents.iter().zip(&other.agents).all(|(a, b)| a.mesh.grid() == b.mesh.grid());
    if !(same_checksum
        && same_grids
        && first.scene.bounds == other.scene.bounds
        && first.scene.volumes == other.scene.volumes)
    {
        return Some("are of different levels or tile grids".into());
    }
    (first.scene.obstacles != other.scene.obstacles || first.rules != other.rules)
        .then(|| "have different obstacles or flags".into())
}

fn merge_meshes<'a>(first: &NavMesh, meshes: impl Iterator<Item = &'a NavMesh>) -> Result<NavMesh> {
    let (mut tiles, mut links) = (BTreeMap::new(), Vec::new());
    for mesh in meshes {
        for tile in mesh.tiles() {
            if tiles.insert(tile.coord(), tile).is_some_and(|other| other != tile) {
                let (x, z) = (tile.coord().x(), tile.coord().z());
                return Err(ErrorKind::Mismatch.because(format_args!("two parts hold different tiles at ({x}, {z}); bake them from the same level and settings")));
            }
        }
        let fresh: Vec<_> = mesh.links().filter(|link| !links.contains(*link)).cloned().collect();
        links.extend(fresh);
    }
    let mut mesh = NavMesh::from_tiles(*first.grid(), tiles.into_values().cloned())?;
    mesh.add_links(links)?;
    Ok(mesh)
}
