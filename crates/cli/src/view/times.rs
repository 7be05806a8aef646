//! How long each stage of a bake takes.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Value, json};
use walkable::recast::{self, Baker, Stage, Volume};

use crate::Result;
use crate::draw::Subject;

/// Of a level with more tiles, about this many are timed, evenly spread.
const MAX_TILES: usize = 128;
const STAGES: [(Stage, &str); 8] = [
    (Stage::Rasterize, "Rasterize"),
    (Stage::Filter, "Filter"),
    (Stage::Compact, "Compact"),
    (Stage::Erode, "Erode"),
    (Stage::Regions, "Regions"),
    (Stage::Contours, "Contours"),
    (Stage::PolyMesh, "Polygons"),
    (Stage::DetailMesh, "Detail"),
];

/// Bakes tiles again one at a time, as in a real bake their stages overlap.
pub(super) fn measure(subject: &Subject) -> Result<Value> {
    let bake = subject.prepare_bake()?;
    let agent = subject.settings.agents().position(|(name, _)| name == subject.agent).unwrap_or(0);
    let baker = bake.bakers()?.swap_remove(agent);
    let volumes = bake
        .level()
        .volumes()
        .map(|volume| Volume::prism(volume.points(), volume.bottom(), volume.top(), volume.area()));
    let volumes =
        volumes.collect::<std::result::Result<Vec<_>, _>>().map_err(walkable::Error::from)?;
    let tiles = baker.layout().tiles().count();
    let sample: Vec<_> = baker.layout().tiles().step_by(tiles.div_ceil(MAX_TILES).max(1)).collect();
    let mut laps = Vec::new();
    for &tile in &sample {
        laps.extend(time_tile(&baker, tile, &volumes).map_err(walkable::Error::from)?);
    }
    let total =
        |stage: Stage| laps.iter().filter(|lap| lap.0 == stage).map(|lap| lap.1).sum::<f64>();
    let stages = STAGES.map(|(stage, name)| json!({ "name": name, "milliseconds": total(stage) }));
    Ok(json!({ "stages": stages, "timed": sample.len(), "tiles": tiles }))
}

/// The milliseconds of each stage, in the order in which they ran.
fn time_tile(
    baker: &Baker<'_>,
    tile: [u32; 2],
    volumes: &[Volume],
) -> std::result::Result<Vec<(Stage, f64)>, recast::Error> {
    let mut previous = Instant::now();
    let solid = baker.rasterize(tile, &mut Default::default())?;
    let ends = Mutex::new(vec![(Stage::Rasterize, Instant::now())]);
    solid.bake(volumes, |stage| {
        ends.lock().unwrap_or_else(PoisonError::into_inner).push((stage, Instant::now()));
        ControlFlow::Continue(())
    })?;
    let lap = |(stage, end): (Stage, Instant)| {
        (stage, (end - std::mem::replace(&mut previous, end)).as_secs_f64() * 1e3)
    };
    Ok(ends.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().map(lap).collect())
}
