//! Obstacles on the default bake: from the call to a navmesh that shows them.

use anyhow::{Result, ensure};
use walkable::{Nav, Obstacle};

use super::Row;
use super::shared::{FILTER, Sampler, distance};
use crate::cpp::{self, Cylinder};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns, timed};

const OBSTACLES: usize = 50;
const CARTS: usize = 200;
/// dtTileCache forgets the tiles beyond the 64 that it can queue, so it is updated after this many moves.
const MOVES_IN_QUEUE: usize = 16;

/// Each obstacle is added and removed again. Only the adding is timed, as the other needs no cut.
pub fn add(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, mut cache, cylinders) = prepare(scene, OBSTACLES)?;
    let mut tiles = 0;
    for &cylinder in &cylinders {
        tiles += check(&nav, cylinder, &mut cache)?;
    }
    let note = format!("{:.1} tiles an update", tiles as f64 / OBSTACLES as f64);
    let mut editor = nav.edit();
    let mut reference = None;
    let sides = vec![
        in_and_out(&cylinders, |cylinder, is_added| {
            if is_added {
                editor.add_obstacle(0, ours(cylinder))
            } else {
                editor.remove_obstacle(0)
            }?;
            Ok(editor.commit().map(drop)?)
        }),
        in_and_out(&cylinders, |cylinder, _| {
            match reference.take() {
                None => reference = Some(cache.add(cylinder)?),
                Some(added) => cache.remove(added)?,
            }
            cache.update()
        }),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, OBSTACLES, &[], note))
}

/// One tick, in which every cart moves by a tenth of a meter.
pub fn carts(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, mut cache, mut carts) = prepare(scene, CARTS)?;
    // So dtTileCache gets the carts of one tile together.
    carts.sort_by_key(|cart| nav.mesh().grid().coord_at(cart.base));
    let moved = |cart: &Cylinder, tick: u32| {
        let [x, y, z] = cart.base;
        Cylinder { base: [x + (tick % 16) as f32 * 0.1 * scene.meter(), y, z], ..*cart }
    };
    let mut editor = nav.edit();
    let mut references = Vec::new();
    for (&cart, id) in carts.iter().zip(0..) {
        editor.add_obstacle(id, ours(cart))?;
        references.push(cache.add(cart)?);
        cache.update()?;
    }
    let note = format!("in {} of {} tiles", editor.commit()?, nav.mesh().tile_count());
    let [mut own_tick, mut peer_tick] = [0; 2];
    let sides = vec![
        timed(Clock::Processor, || {
            own_tick += 1;
            for (cart, id) in carts.iter().zip(0..) {
                editor.move_obstacle(id, ours(moved(cart, own_tick)))?;
            }
            Ok(editor.commit()?)
        }),
        timed(Clock::Processor, || {
            peer_tick += 1;
            for (carts, references) in
                carts.chunks(MOVES_IN_QUEUE).zip(references.chunks_mut(MOVES_IN_QUEUE))
            {
                for (cart, reference) in carts.iter().zip(references) {
                    cache.remove(*reference)?;
                    *reference = cache.add(moved(cart, peer_tick))?;
                }
                cache.update()?;
            }
            Ok(())
        }),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, 1, &[], note))
}

fn prepare(scene: &Scene, count: usize) -> Result<(Nav, cpp::TileCache, Vec<Cylinder>)> {
    let nav = walkable::bake(&scene.level, &scene.exact_settings())?;
    let meter = scene.meter();
    let cylinders = Sampler::new(nav.mesh()).many(count, |sampler| {
        let [x, y, z] = sampler.location()?.point();
        Ok(Cylinder { base: [x, y - 0.5 * meter, z], radius: meter, height: 2.0 * meter })
    })?;
    Ok((nav, cpp::TileCache::new(&cpp::Baker::new(scene))?, cylinders))
}

/// Work that calls `change` to add each obstacle, and then to remove it.
fn in_and_out<'a>(
    obstacles: &'a [Cylinder],
    mut change: impl FnMut(Cylinder, bool) -> Result<()> + 'a,
) -> Work<'a> {
    Box::new(move || {
        let mut seconds = 0.0;
        for &obstacle in obstacles {
            let start = Clock::Processor.seconds();
            change(obstacle, true)?;
            seconds += Clock::Processor.seconds() - start;
            change(obstacle, false)?;
        }
        Ok(seconds)
    })
}

fn ours(Cylinder { base, radius, height }: Cylinder) -> Obstacle {
    Obstacle::cylinder(base, radius, height)
}

/// Both must clear the ground under the obstacle. Gives how many tiles we cut.
fn check(nav: &Nav, cylinder: Cylinder, cache: &mut cpp::TileCache) -> Result<usize> {
    let mut nav = nav.clone();
    let Cylinder { base, radius, height } = cylinder;
    let tiles = nav.change(|editor| editor.add_obstacle(0, ours(cylinder)))?;
    let cached = cache.add(cylinder)?;
    cache.update()?;
    let floor = [base[0], base[1] + height / 4.0, base[2]];
    let extents = [radius / 2.0; 3];
    let found = [
        nav.mesh().nearest(floor, extents, &FILTER).ok().map(|location| location.point()),
        cpp::Query::new(&cache.navmesh)?.nearest(floor, extents).map(|place| place.point),
    ];
    let clear = found.iter().flatten().all(|&point| distance(point, floor) > radius / 2.0);
    ensure!(clear, "the obstacle at {base:?} leaves mesh under it: {found:?}");
    cache.remove(cached)?;
    cache.update().map(|()| tiles)
}
