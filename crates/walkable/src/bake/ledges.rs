//! The last step of a bake: ledges, and the links from them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::Result;
use crate::jumps::solids::{Solids, SolidsByPlace};
use crate::jumps::{self, Jumper};
use crate::kept::places::{Area, Place};
use crate::kept::{Kept, Scene};
use crate::recast::Baker;
use crate::tiles::tile_at;
use crate::world::World;

/// The places to bake, for those in `range` to get the ledges of a whole bake.
pub(super) fn with_surroundings(scene: &Scene, range: Area) -> Area {
    let agents = (0..scene.plan.layouts.len()).filter(|_| scene.plan.settings.has_ledges());
    let reach = agents.map(|agent| Jumper::new(scene, agent).reach()).fold(0.0, f32::max);
    scene.plan.tiling.grown(range, reach)
}

/// Leaves a part with no more outside its range than the ground.
pub(super) fn drop_surroundings(world: &mut World, range: Area) -> Result<()> {
    let mut outside = world.places_in(Area::EVERYWHERE);
    outside.retain(|&place| !range.contains(place));
    for agent in &mut world.agents {
        let tiles = outside.iter().filter(|&&place| agent.mesh.tile(place).is_some());
        agent.mesh.update_tiles(Vec::from_iter(tiles.copied()), [])?;
    }
    for place in outside {
        let ground = world.scene.kept(place).and_then(|kept| kept.ground.clone());
        world.scene.keep(place, Kept { ground, ..Kept::default() });
    }
    Ok(())
}

/// Finds an agent's ledges in `range`. `solids` are those of the tiles that were baked afresh.
/// Those of an `earlier` bake are taken wherever nothing within reach has changed.
pub(super) fn find(
    world: &mut World,
    (agent, level): (usize, &Baker<'_>),
    range: Area,
    solids: SolidsByPlace,
    earlier: Option<&World>,
) -> Result<()> {
    let scene = &world.scene;
    let mesh = &world.agents[agent].mesh;
    let mut places = Vec::from_iter(mesh.tiles().map(|tile| tile.coord()));
    places.retain(|&place| range.contains(place));
    let mut ledges = Vec::new();
    if let Some(earlier) = earlier {
        let outdated = outdated(scene, agent, earlier);
        places.retain(|&place| {
            let old = (!outdated.contains(&place)).then(|| earlier.ledges_at(agent, place).ok());
            old.flatten().map(|old| ledges.push((place, old))).is_none()
        });
    }
    let fetch = |place| match scene.kept(place).and_then(|kept| kept.digest) {
        Some(_) => Ok(Solids::new(&level.rasterize(tile_at(place))?, scene, agent, place)),
        None => Ok(None),
    };
    let found = jumps::find(scene, agent, mesh, &places, solids, fetch)?;
    ledges.extend(found.into_iter().map(|(place, found)| (place, Arc::new(found))));
    world.agents[agent].set_ledges(ledges)
}

/// The places within reach of one that differs from what an earlier bake has there.
fn outdated(scene: &Scene, agent: usize, earlier: &World) -> BTreeSet<Place> {
    let reach = Jumper::new(scene, agent).reach();
    let plan = &scene.plan;
    let differs = |&place: &Place| {
        let [now, before] = [scene, &earlier.scene].map(|it| it.kept(place).map(|it| it.digest));
        now != before || earlier.is_touched(place)
    };
    let changed = plan.tiling.grown(plan.area(), reach).places().filter(differs);
    let near =
        changed.map(|place| plan.tiling.grown(place.into(), reach).intersection(plan.area()));
    near.flat_map(Area::places).collect()
}
