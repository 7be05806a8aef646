//! Drops the ground that the settings' starting points do not lead to, or that is too small.

use crate::message::setting;
use crate::world::{AgentMesh, World};
use crate::{Error, ErrorKind, Nav, Result, Settings};

/// A point need not suit every agent: a giant has no ground where rats spawn.
pub(super) fn keep_reachable(world: &mut World) -> Result<()> {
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

pub(super) fn drop_small_islands(agents: &mut [AgentMesh], settings: &Settings) -> Result<()> {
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
