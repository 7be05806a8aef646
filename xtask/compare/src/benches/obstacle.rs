//! One obstacle's update: from the call to a navmesh that shows it.

use anyhow::{Result, ensure};
use walkable::{Nav, Obstacle};

use super::Row;
use super::shared::{FILTER, Sampler, distance};
use crate::cpp::{self, Cylinder};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Laps, Work, in_turns};

const OBSTACLES: usize = 50;

/// Each obstacle is added and removed again. A tile whose last obstacle goes needs no bake here, so
/// there is also a row without `REMOVALS`, in which only the adding is timed.
pub fn update<const REMOVALS: bool>(scene: &Scene, options: &Options) -> Result<Row> {
    let settings = scene.bake_settings().with_dynamic(true);
    let nav = walkable::bake(&scene.level, &settings)?;
    let meter = scene.meter();
    let baker = cpp::Baker::new(scene);
    let cylinders = Sampler::new(nav.mesh()).many(OBSTACLES, |sampler| {
        let [x, y, z] = sampler.location()?.point();
        Ok(Cylinder { base: [x, y - 0.5 * meter, z], radius: meter, height: 2.0 * meter })
    })?;
    let mut rebaked = baker.bake(&mut Laps::start())?;
    let mut cache = cpp::TileCache::new(&baker)?;
    let mut updates = Vec::new();
    for &cylinder in &cylinders {
        let tiles = tiles_under(scene, cylinder);
        check(&nav, cylinder, &tiles, &baker, &mut rebaked, &mut cache)?;
        updates.push((cylinder, tiles));
    }
    let note = describe(scene, &nav, cache.bytes, updates.iter().map(|it| it.1.len()).sum())?;
    let mut editor = nav.edit();
    let mut reference = None;
    let sides = vec![
        in_and_out(&updates, REMOVALS, |&(cylinder, _), is_added| {
            match is_added {
                true => editor.add_obstacle(0, ours(cylinder))?,
                false => editor.remove_obstacle(0)?,
            }
            Ok(editor.commit().map(drop)?)
        }),
        in_and_out(&updates, REMOVALS, |(cylinder, tiles), is_added| {
            rebake(&baker, &mut rebaked, tiles, is_added.then_some(*cylinder).as_slice())
        }),
        in_and_out(&updates, REMOVALS, |&(cylinder, _), _| match reference.take() {
            None => cache.add(cylinder).map(|added| reference = Some(added)),
            Some(added) => cache.remove(added),
        }),
    ];
    let count = (1 + usize::from(REMOVALS)) * OBSTACLES;
    Ok(Row::new(&in_turns(options.seconds, sides)?, count, &["dtTileCache"], note))
}

/// Work that calls `change` to add each obstacle, and then to remove it.
fn in_and_out<'a, T>(
    obstacles: &'a [T],
    times_removals: bool,
    mut change: impl FnMut(&T, bool) -> Result<()> + 'a,
) -> Work<'a> {
    Box::new(move || {
        let mut seconds = 0.0;
        for obstacle in obstacles {
            let start = Clock::Processor.seconds();
            change(obstacle, true)?;
            let added = Clock::Processor.seconds();
            change(obstacle, false)?;
            seconds += if times_removals { Clock::Processor.seconds() } else { added } - start;
        }
        Ok(seconds)
    })
}

fn ours(Cylinder { base, radius, height }: Cylinder) -> Obstacle {
    Obstacle::cylinder(base, radius, height)
}

fn tiles_under(scene: &Scene, Cylinder { base, radius, .. }: Cylinder) -> Vec<[u32; 2]> {
    let corners = [-radius, radius].map(|reach| base.map(|value| value + reach));
    scene.layout.tiles_touching(corners).collect()
}

fn rebake(
    baker: &cpp::Baker<'_>,
    navmesh: &mut cpp::NavMesh,
    tiles: &[[u32; 2]],
    obstacles: &[Cylinder],
) -> Result<()> {
    let laps = &mut Laps::start();
    tiles.iter().try_for_each(|&tile| baker.bake_tile(tile, navmesh, obstacles, laps))
}

/// All three must clear the ground under the obstacle, and the C++ must bake no more tiles.
fn check(
    nav: &Nav,
    cylinder: Cylinder,
    tiles: &[[u32; 2]],
    baker: &cpp::Baker<'_>,
    navmesh: &mut cpp::NavMesh,
    cache: &mut cpp::TileCache,
) -> Result<()> {
    let mut nav = nav.clone();
    let Cylinder { base, radius, height } = cylinder;
    let rebuilt = nav.change(|editor| editor.add_obstacle(0, ours(cylinder)))?;
    ensure!(tiles.len() <= rebuilt, "the C++ bakes {} tiles, and we {rebuilt}", tiles.len());
    rebake(baker, navmesh, tiles, &[cylinder])?;
    let cached = cache.add(cylinder)?;
    let floor = [base[0], base[1] + height / 4.0, base[2]];
    let extents = [radius / 2.0; 3];
    let found = [
        nav.mesh().nearest(floor, extents, &FILTER).ok().map(|location| location.point()),
        cpp::Query::new(navmesh)?.nearest(floor, extents).map(|place| place.point),
        cpp::Query::new(&cache.navmesh)?.nearest(floor, extents).map(|place| place.point),
    ];
    let clear = found.iter().flatten().all(|&point| distance(point, floor) > radius / 2.0);
    ensure!(clear, "the obstacle at {base:?} leaves mesh under it: {found:?}");
    cache.remove(cached)?;
    rebake(baker, navmesh, tiles, &[])
}

fn describe(scene: &Scene, dynamic: &Nav, cache_bytes: usize, rebuilt: usize) -> Result<String> {
    let tiles = dynamic.mesh().tile_count();
    let kept = dynamic.to_bytes().len() - scene.nav()?.to_bytes().len();
    Ok(format!(
        "{:.1} tiles an update; {} bytes kept for each tile, {} by dtTileCache",
        rebuilt as f64 / OBSTACLES as f64,
        kept / tiles,
        cache_bytes / tiles
    ))
}
