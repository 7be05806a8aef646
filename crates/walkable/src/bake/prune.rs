//! Drops the ground that the settings' starting points do not lead to, or that is too small.

use std::collections::BTreeMap;

use crate::detour::Tile;
use crate::message::setting;
use crate::places::Place;
use crate::scene::dropped::Dropped;
use crate::world::{AgentMesh, World};
use crate::{Error, ErrorKind, Nav, Result, Settings};

/// Drops from `world` what has to go from `with_jumps`, which is the same with its generated links.
pub(super) fn prune(world: &mut World, mut with_jumps: World) -> Result<()> {
    if world.settings().min_island() > 0.0 {
        drop_small_islands(&mut with_jumps.agents, world.settings())?;
    }
    keep_reachable(&mut with_jumps)?;
    for (agent, pruned) in with_jumps.agents.iter().enumerate() {
        let whole = &mut world.agents[agent].mesh;
        let mut islands = BTreeMap::<_, Vec<_>>::new();
        let mut places = Vec::<Place>::new();
        for tile in whole.tiles().filter(|&tile| pruned.mesh.tile(tile.coord()) != Some(tile)) {
            let place = tile.coord();
            let kept = pruned.mesh.tile(place).map(Tile::parts).unwrap_or_default();
            let polygons = Vec::from_iter(whole.tile_polygons(place));
            let mut kept = kept.iter().map(|part| part.0).peekable();
            // Parts are in the order of their places, in both.
            for (bounds, polygon) in
                tile.parts().into_iter().filter(|it| kept.next_if_eq(&it.0).is_none())
            {
                islands.entry(polygons[polygon].island()).or_default().push((place, bounds));
            }
            places.push(place);
        }
        let tiles =
            Vec::from_iter(places.iter().filter_map(|&place| pruned.mesh.tile(place).cloned()));
        let lost = whole.link_polygons().filter_map(|it| it.link()).map(|link| link.id());
        let lost = Vec::from_iter(lost.filter(|&id| pruned.mesh.link(id).is_none()));
        for id in lost {
            _ = whole.remove_link(id);
        }
        whole.update_tiles(places, tiles)?;
        islands.into_values().for_each(|parts| world.scene.push_dropped(Dropped { agent, parts }));
    }
    Ok(())
}

/// A point need not suit every agent: a giant has no ground where rats spawn.
fn keep_reachable(world: &mut World) -> Result<()> {
    let Some(&first) = world.settings().keep_reachable.first() else { return Ok(()) };
    let whole = Nav::new(world.clone());
    let settings = whole.settings();
    let points = &settings.keep_reachable;
    let mut is_used = vec![false; points.len()];
    for (number, agent) in world.agents.iter_mut().enumerate() {
        let nav = whole.for_agent_number(number);
        let starts: Vec<_> = points.iter().map(|&point| nav.query().locate(point).ok()).collect();
        is_used.iter_mut().zip(&starts).for_each(|(is_used, start)| *is_used |= start.is_some());
        if agent.mesh.polygon_count() > 0 && starts.iter().all(Option::is_none) {
            return Err(settings.about_agent(&agent.name, no_ground_at(first)));
        }
        agent.mesh.keep_reachable(starts.into_iter().flatten())?;
    }
    let unused = is_used.iter().position(|is_used| !is_used);
    unused.map_or(Ok(()), |place| Err(no_ground_at(points[place])))
}

fn drop_small_islands(agents: &mut [AgentMesh], settings: &Settings) -> Result<()> {
    for agent in &mut *agents {
        agent.mesh.drop_small_islands(settings.min_island())?;
    }
    if agents.iter().all(|agent| agent.mesh.polygon_count() == 0) {
        return Err(ErrorKind::NothingWalkable.because(format_args!(
            "every island has an area of less than {}; lower {}",
            settings.min_island(),
            setting("min-island")
        )));
    }
    Ok(())
}

fn no_ground_at([x, y, z]: [f32; 3]) -> Error {
    ErrorKind::OffMesh.because(format_args!(
        "there is no navmesh near {x},{y},{z}; give {} a point on open floor, such as a spawn point",
        setting("keep-reachable")
    ))
}
