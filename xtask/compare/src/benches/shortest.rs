//! Exact shortest paths, against `polyanya` on the same polygons.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use walkable_detour::{NavMesh, Path, PathOptions, Search};

use super::Row;
use super::shared::{FILTER, Sampler, agreement, each, ground_length};
use crate::options::Options;
use crate::peers::polyanya;
use crate::scene::Scene;
use crate::timing::in_turns;

/// Trips within the largest island: `polyanya` knows only a plane, where islands could overlap.
pub fn shortest(scene: &Scene, options: &Options) -> Result<Row> {
    ensure!(scene.layout.tile_cells().is_none(), "polyanya needs one tile; pass --tile-size 0");
    let mesh = scene.navmesh()?;
    let island = largest_island(mesh);
    let mut sampler = Sampler::new(mesh);
    let theirs = polyanya::convert(mesh, island)?;
    let mut trips = Vec::new();
    while trips.len() < (2_000_000 / mesh.polygon_count().max(1)).clamp(100, 2000) {
        let trip = sampler.trip()?;
        if mesh.polygon(trip[0].polygon())?.island() == island {
            let [from, to] = trip.map(|end| polyanya::locate(&theirs, end.point()));
            trips.push((trip, from.zip(to).context("polyanya has no mesh at a trip's end")?));
        }
    }
    let mut search = Search::new();
    let mut path = Path::new();
    let note = agreement(trips.iter().map(|&([from, to], (start, end))| {
        search.shortest_path(mesh, from, to, &FILTER, PathOptions::new(), &mut path)?;
        let length = ground_length(&path.points().collect::<Vec<_>>());
        let tolerance = 1e-4 * length + 1e-3 * scene.meter();
        Ok(theirs.path(start, end).is_some_and(|path| (path.length - length).abs() < tolerance))
    }))?;
    let sides = vec![
        each(&trips, |&([from, to], _)| {
            search.shortest_path(mesh, from, to, &FILTER, PathOptions::new(), &mut path)
        }),
        each(&trips, |&(_, (from, to))| theirs.path(from, to)),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, trips.len(), &[], note))
}

fn largest_island(mesh: &NavMesh) -> Option<usize> {
    let mut sizes = BTreeMap::new();
    for polygon in mesh.polygons() {
        *sizes.entry(polygon.island()).or_insert(0) += 1;
    }
    sizes.into_iter().max_by_key(|&(_, size)| size)?.0
}
