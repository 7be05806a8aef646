//! Joins bakes of tile ranges into the whole.

use std::collections::BTreeMap;

use walkable_bake::Prepared;

use crate::detour::NavMesh;
use crate::message::setting;
use crate::places::{Place, PlaceRange};
use crate::scene::plan::Plan;
use crate::settings::Bearing;
use crate::wire::{CRC_32, Wire};
use crate::world::layers::Contents;
use crate::world::{Origin, Part, World, places_of_range};
use crate::{ErrorKind, Link, Nav, Result, Warning, WarningKind};

impl Part {
    pub(super) fn new(
        Prepared { level, terrains, .. }: &Prepared<'_>,
        range: [[u32; 2]; 2],
    ) -> Self {
        let mut checksum = CRC_32.digest();
        let coordinates = level.vertices().as_flattened().iter().map(|number| number.to_bits());
        for word in coordinates.chain(level.triangles().as_flattened().iter().copied()) {
            checksum.update(&word.to_le_bytes());
        }
        for area in level.triangle_areas() {
            checksum.update(&[area.unwrap_or(u8::MAX)]);
        }
        terrains.iter().for_each(|terrain| checksum.update(&terrain.to_bytes()));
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
    let plan = &first.scene.plan;
    let mut scene = first.scene.clone();
    let mut settings = plan.settings.clone();
    settings.tiles = None;
    scene.plan = Plan { settings, layouts: plan.layouts.clone() }.into();
    let meshes = first.agents.iter().map(|agent| NavMesh::new(*agent.mesh.grid())).collect();
    let mut whole = World { rules: first.rules.clone(), ..World::new(scene, meshes) };

    let mut all = BTreeMap::<Place, Contents>::new();
    for world in &worlds {
        for place in world.places_in(PlaceRange::EVERYWHERE) {
            merge_contents(all.entry(place).or_default(), world.contents(place)?, place)?;
        }
    }
    whole.fill(all.into_iter().collect())?;
    for (&place, own) in worlds.iter().flat_map(|world| world.scene.tiles.iter()) {
        whole.scene.update(place, |stored| {
            stored.digest = stored.digest.or(own.digest);
            stored.extent = stored.extent.or(own.extent);
        });
    }
    for (number, agent) in whole.agents.iter_mut().enumerate() {
        for world in &worlds {
            let known = agent.mesh.clone();
            let is_new = |link: &&Link| {
                known.link_polygons_with_id(link.id()).all(|it| it.link() != Some(link))
            };
            agent.mesh.add_links(world.placed_links(number).filter(is_new).copied())?;
        }
        let edited = Vec::from_iter(worlds.iter().map(|it| it.agents[number].edited_places()));
        agent.by_hand = edited.iter().flat_map(|places| places.keys().copied()).collect();
    }
    let ranges: Option<Vec<_>> =
        worlds.iter().map(|world| Some(world.origin.part.as_ref()?.ranges.clone())).collect();
    let part = first.origin.part.clone().zip(ranges);
    let part = part.map(|(part, ranges)| Part { ranges: ranges.concat(), ..part });
    let missing = part.as_ref().and_then(|part| missing_tiles(part, plan.layouts.range()));
    let part = part.filter(|_| missing.is_some());
    whole.update_indices(&|| Ok(()))?;
    Ok(Nav::new(whole.begin(Origin {
        part,
        warnings: Vec::from_iter(missing),
        ..Origin::default()
    })))
}

/// Adds to what is known of a place what one more part has there.
fn merge_contents(known: &mut Contents, more: Contents, place: Place) -> Result<()> {
    known.resize(more.len(), None);
    for (known, more) in known.iter_mut().zip(more) {
        if known.as_ref().zip(more.as_ref()).is_some_and(|(a, b)| a.clashes_with(b)) {
            return Err(ErrorKind::Mismatch.because(format_args!(
                "two parts hold different tiles at {place}; bake them from the same level and settings"
            )));
        }
        *known = known.take().or(more);
    }
    Ok(())
}

fn missing_tiles(part: &Part, all: PlaceRange) -> Option<Warning> {
    let is_missing =
        |&place: &Place| !part.ranges.iter().any(|&range| places_of_range(range).contains(place));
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
        && first.scene.plan.layouts.bounds() == other.scene.plan.layouts.bounds()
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
