//! A navmesh that is cut for twice the radius, against one that is baked.

use anyhow::Result;
use walkable::{Nav, Settings};

use super::Row;
use super::shared::Sampler;
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns, timed};

const ROUTES: usize = 100;

fn bake(scene: &Scene, settings: &Settings) -> Result<Nav> {
    Ok(walkable::bake(&scene.level, settings)?)
}

pub fn cut(scene: &Scene, options: &Options) -> Result<Row> {
    let settings = scene.exact_settings();
    let bytes = bake(scene, &settings)?.to_bytes();
    let cut: Work<'_> = Box::new(|| {
        // A navmesh that was just opened has kept no radius.
        let nav = Nav::from_bytes(&bytes)?;
        timed(Clock::Processor, || Ok(nav.for_radius(2.0 * settings.agent_radius())?))()
    });
    let sides = vec![cut, timed(Clock::Processor, || bake(scene, &settings))];
    Ok(Row::new(&in_turns(options.seconds, sides)?, 1, &[], String::new()))
}

pub fn routes(scene: &Scene, options: &Options) -> Result<Row> {
    let settings = scene.exact_settings();
    let cut = bake(scene, &settings)?.for_radius(2.0 * settings.agent_radius())?;
    let baked = bake(scene, &settings.with_agent_radius(cut.agent_size().radius()))?;
    let mut sampler = Sampler::new(cut.mesh());
    let mut trips = Vec::new();
    while trips.len() < ROUTES {
        let [from, to] = [sampler.location()?.point(), sampler.location()?.point()];
        let is_joined = |nav: &Nav| nav.query().reachable(from, to) == Ok(true);
        if is_joined(&cut) && is_joined(&baked) {
            trips.push([from, to]);
        }
    }
    let walk =
        |nav: &Nav| trips.iter().try_for_each(|&[from, to]| Ok(nav.path(from, to).map(drop)?));
    let sides =
        vec![timed(Clock::Processor, || walk(&cut)), timed(Clock::Processor, || walk(&baked))];
    let [own, other] = [&cut, &baked].map(|nav| nav.mesh().polygon_count());
    Ok(Row::new(
        &in_turns(options.seconds, sides)?,
        ROUTES,
        &[],
        format!("{own} polygons against {other}"),
    ))
}
