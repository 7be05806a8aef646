//! The last step of a bake: ledges, and the links from them.

use std::collections::BTreeSet;

use walkable_bake::jumps::SolidsByPlace;
use walkable_bake::{Input, Source};

use crate::Result;
use crate::places::{Place, PlaceRange};
use crate::scene::Scene;
use crate::world::World;

/// The places to bake, for those in `range` to get the ledges of a whole bake.
pub(super) fn with_surroundings(world: &World, range: PlaceRange) -> PlaceRange {
    let agents = (0..world.agents.len()).filter(|_| world.settings().has_ledges());
    let reach = agents.map(|agent| world.scene.jumper(agent).reach()).fold(0.0, f32::max);
    world.scene.plan.layouts.tiling.grown(range, reach)
}

/// Leaves a part with no more outside its range than what all agents share.
pub(super) fn drop_surroundings(world: &mut World, range: PlaceRange) -> Result<()> {
    let mut outside = Vec::from_iter(world.places_in(PlaceRange::EVERYWHERE));
    outside.retain(|&place| !range.contains(place));
    for (layer, agent) in world.layers().filter(|(layer, _)| !layer.is_shared()) {
        layer.clear(world, agent, &outside)?;
    }
    for place in outside {
        world.scene.update(place, |stored| stored.digest = None);
    }
    Ok(())
}

/// Finds an agent's ledges in `range`. `solids` are those of the tiles that were baked afresh. The
/// others keep the ledges of an `earlier` bake wherever nothing within reach has changed.
pub(super) fn find(
    world: &mut World,
    agent: usize,
    (source, input): (&dyn Source, &Input<'_>),
    range: PlaceRange,
    solids: SolidsByPlace,
    earlier: Option<&World>,
) -> Result<()> {
    let scene = world.scene.clone();
    let mesh = world.agents[agent].mesh.clone();
    let outdated = earlier.map(|earlier| outdated(&scene, agent, earlier)).unwrap_or_default();
    let mut places = Vec::from_iter(mesh.tiles().map(|tile| tile.coord()));
    places.retain(|it| range.contains(*it) && (solids.contains_key(it) || outdated.contains(it)));
    let fetch = |place| match scene.stored(place).and_then(|stored| stored.digest) {
        Some(_) => source.solids(input, agent, place).map(Some),
        None => Ok(None),
    };
    world.find_ledges(agent, mesh, &places, solids, fetch)
}

/// The places within reach of one that differs from what an earlier bake has there.
fn outdated(scene: &Scene, agent: usize, earlier: &World) -> BTreeSet<Place> {
    let reach = scene.jumper(agent).reach();
    let layouts = &scene.plan.layouts;
    let differs = |&place: &Place| {
        let [now, before] = [scene, &earlier.scene].map(|it| it.stored(place).map(|it| it.digest));
        now != before || earlier.is_touched(place)
    };
    let changed = layouts.tiling.grown(layouts.range(), reach).places().filter(differs);
    let near =
        changed.map(|it| layouts.tiling.grown(it.into(), reach).intersection(layouts.range()));
    near.flat_map(PlaceRange::places).collect()
}
