//! Joins bakes of tile ranges into the whole.

use std::collections::BTreeMap;

use crate::detour::NavMesh;
use crate::kept::places::{Area, Place};
use crate::kept::plan::Plan;
use crate::kept::{Kept, Scene};
use crate::message::setting;
use crate::settings::Bearing;
use crate::world::{Origin, Part, World, area_of};
use crate::{ErrorKind, Level, Link, Nav, Result, Warning, WarningKind};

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

/// Joins bakes of tile ranges ([`Settings::with_tiles`](crate::Settings::with_tiles)), given in any order. Parts that cover the
/// level give exactly the navmesh of one whole bake; if they do not, the result has a warning and
/// can be merged again.
///
/// # Errors
/// [`ErrorKind::Mismatch`] if the parts come from different levels or settings.
pub fn merge(parts: impl IntoIterator<Item = Nav>) -> Result<Nav> {
    let parts: Vec<Nav> = parts.into_iter().collect();
    let worlds = parts.iter().map(|part| part.world().whole()).collect::<Result<Vec<_>>>()?;
    let first = worlds.first().ok_or_else(|| {
        ErrorKind::InvalidArgument.because("there is nothing to merge; give at least one part")
    })?;
    for (number, world) in (1..).zip(&worlds) {
        if let Some(difference) = difference(first, world) {
            return Err(ErrorKind::Mismatch.because(format_args!("parts 1 and {number} {difference}; bake every part from the same level with the same settings")));
        }
    }
    let mut whole = World::clone(first);
    let plan = &first.scene.plan;
    let mut settings = plan.settings.clone();
    settings.tiles = None;
    whole.scene.plan = Plan { settings, layouts: plan.layouts.clone(), tiling: plan.tiling }.into();
    for (index, agent) in whole.agents.iter_mut().enumerate() {
        agent.mesh =
            merge_meshes(&agent.mesh, worlds.iter().map(|world| &world.agents[index].mesh))?;
        let edited = Vec::from_iter(worlds.iter().map(|it| it.agents[index].edited_places()));
        agent.by_hand = edited.iter().flat_map(|places| places.keys().copied()).collect();
        let ledges = worlds.iter().flat_map(|world| world.agents[index].ledges.iter());
        agent.set_ledges(ledges.map(|(&place, ledges)| (place, ledges.clone())).collect())?;
    }
    for world in &worlds[1..] {
        merge_kept(&mut whole.scene, &world.scene);
    }
    let ranges: Option<Vec<_>> =
        worlds.iter().map(|world| Some(world.origin.part.as_ref()?.ranges.clone())).collect();
    let part = first.origin.part.clone().zip(ranges);
    let part = part.map(|(part, ranges)| Part { ranges: ranges.concat(), ..part });
    let missing = part.as_ref().and_then(|part| missing_tiles(part, plan.area()));
    let part = part.filter(|_| missing.is_some());
    Ok(Nav::new(whole.begin(Origin {
        part,
        warnings: Vec::from_iter(missing),
        ..Origin::default()
    })))
}

/// Outside its range a part keeps at most the ground.
fn merge_kept(whole: &mut Scene, part: &Scene) {
    let is_baked = |kept: &Kept| kept.digest.is_some() || kept.voxels.iter().any(Option::is_some);
    for (&place, kept) in part.tiles.iter() {
        if is_baked(kept) || whole.kept(place).is_none() {
            whole.keep(place, Kept::clone(kept));
        }
    }
}

fn missing_tiles(part: &Part, all: Area) -> Option<Warning> {
    let is_missing =
        |&place: &Place| !part.ranges.iter().any(|&range| area_of(range).contains(place));
    let mut missing = all.places().filter(is_missing);
    let first = missing.next()?;
    Some(WarningKind::MissingTiles.because(format_args!(
        "{} tiles are in no part, the first at {first}; bake them with {} and merge again",
        1 + missing.count(),
        setting("tiles")
    )))
}

fn difference(first: &World, other: &World) -> Option<String> {
    if let Some(name) = first.settings().difference(other.settings(), Bearing::Navmesh) {
        let [ours, theirs] = [first, other].map(|world| {
            let values = world.settings().named().filter(|&(own, _)| own == name);
            let shown = Vec::from_iter(values.map(|(name, value)| format!("{name} {value}")));
            if shown.is_empty() { format!("no {name}") } else { shown.join(", ") }
        });
        return Some(format!("have different settings ({ours} and {theirs})"));
    }
    let same_checksum = first
        .origin
        .part
        .as_ref()
        .zip(other.origin.part.as_ref())
        .is_none_or(|(a, b)| a.level_checksum == b.level_checksum);
    let same_grids =
        first.agents.iter().zip(&other.agents).all(|(a, b)| a.mesh.grid() == b.mesh.grid());
    if !(same_checksum
        && same_grids
        && first.scene.plan.bounds() == other.scene.plan.bounds()
        && first.scene.volumes.iter().eq(other.scene.volumes.iter()))
    {
        return Some("are of different levels or tile grids".into());
    }
    let geometry = |world: &World| -> Vec<_> {
        world.scene.pieces.iter().map(|(&id, piece)| (id, piece.geometry.clone())).collect()
    };
    let same_changes = first.scene.obstacles.iter().eq(other.scene.obstacles.iter())
        && first.rules.iter().map(|(_, rule)| rule).eq(other.rules.iter().map(|(_, rule)| rule))
        && geometry(first) == geometry(other);
    (!same_changes).then(|| "have different obstacles, geometry or flags".into())
}

fn merge_meshes<'a>(first: &NavMesh, meshes: impl Iterator<Item = &'a NavMesh>) -> Result<NavMesh> {
    let mut tiles = BTreeMap::new();
    let mut links = Vec::new();
    for mesh in meshes {
        for tile in mesh.tiles() {
            if tiles.insert(tile.coord(), tile).is_some_and(|other| other != tile) {
                let (x, z) = (tile.coord().x(), tile.coord().z());
                return Err(ErrorKind::Mismatch.because(format_args!("two parts hold different tiles at ({x}, {z}); bake them from the same level and settings")));
            }
        }
        let is_fresh = |link: &&Link| link.is_generated() || !links.contains(*link);
        let fresh: Vec<_> = mesh.links().filter(is_fresh).copied().collect();
        links.extend(fresh);
    }
    let mut mesh = NavMesh::from_tiles(*first.grid(), tiles.into_values().cloned())?;
    mesh.add_links(links)?;
    Ok(mesh)
}
