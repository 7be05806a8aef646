//! The queries that need no search, on our navmesh and on the peers' copies of it.

use anyhow::{Context, Result};
use walkable_slide::{Mover, Outcome};

use super::Row;
use super::shared::{
    FILTER, Sampler, agreement, distance, each, export_to_cpp, ground_length, in_cpp,
};
use crate::cpp;
use crate::options::Options;
use crate::peers::navmesh_rs;
use crate::scene::Scene;
use crate::timing::in_turns;

const QUERIES: usize = 20_000;

/// Points within a meter of the mesh, in RecastDemo's search box.
pub fn nearest(scene: &Scene, options: &Options) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let meter = scene.meter();
    let extents = [2.0 * meter, 4.0 * meter, 2.0 * meter];
    let points = Sampler::new(mesh).many(QUERIES, |sampler| {
        sampler.location().map(|location| sampler.near(location.point(), [meter; 3]))
    })?;
    let exported = export_to_cpp(mesh)?;
    let ported = navmesh_rs::load(mesh)?;
    let theirs = cpp::Query::new(&exported)?;
    let port = navmesh_rs::Query::new(&ported, mesh)?;
    let note = agreement(points.iter().map(|&point| {
        let ours = mesh.nearest(point, extents, &FILTER)?;
        let theirs = theirs.nearest(point, extents);
        Ok(theirs.is_some_and(|theirs| distance(ours.point(), theirs.point) < 1e-3 * meter))
    }))?;
    let mut sides = vec![
        each(&points, |&point| mesh.nearest(point, extents, &FILTER)),
        each(&points, |&point| theirs.nearest(point, extents)),
    ];
    if options.rust_peers {
        sides.push(each(&points, |&point| port.nearest(point, extents)));
    }
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[navmesh_rs::NAME], note))
}

/// Rays of up to 20 meters along each axis.
pub fn raycast(scene: &Scene, options: &Options) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let reach = 20.0 * scene.meter();
    let exported = export_to_cpp(mesh)?;
    let ported = navmesh_rs::load(mesh)?;
    let theirs = cpp::Query::new(&exported)?;
    let port = navmesh_rs::Query::new(&ported, mesh)?;
    let rays = Sampler::new(mesh).many(QUERIES, |sampler| {
        let from = sampler.location()?;
        let to = sampler.near(from.point(), [reach, 0.0, reach]);
        Ok((from, in_cpp(&theirs, mesh, from)?, port.locate(from)?, to))
    })?;
    let note = agreement(rays.iter().map(|&(from, their_from, _, to)| {
        let ours = mesh.raycast(from, to, &FILTER)?.hit().map_or(1.0, |hit| hit.t());
        Ok((ours - theirs.raycast(their_from, to).unwrap_or(1.0)).abs() < 1e-3)
    }))?;
    let mut sides = vec![
        each(&rays, |&(from, _, _, to)| mesh.raycast(from, to, &FILTER)),
        each(&rays, |&(_, from, _, to)| theirs.raycast(from, to)),
    ];
    if options.rust_peers {
        let as_the_cpp = |&(_, from, ported, to): &_| {
            Ok((port.raycast(ported, to)?.min(1.0) - theirs.raycast(from, to).unwrap_or(1.0)).abs()
                < 1e-3)
        };
        agreement(rays.iter().map(as_the_cpp)).context("navmesh-rs and the C++")?;
        sides.push(each(&rays, |&(_, _, from, to)| port.raycast(from, to)));
    }
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[navmesh_rs::NAME], note))
}

/// Moves of 5 cm to 5 m, as many short as long, each with the height at its end.
pub fn slide(scene: &Scene, options: &Options) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let meter = scene.meter();
    let exported = export_to_cpp(mesh)?;
    let mut theirs = cpp::Query::new(&exported)?;
    let moves = Sampler::new(mesh).many(QUERIES, |sampler| {
        let from = sampler.location()?;
        let length = 0.05 * meter * 100f32.powf(sampler.rng.f32());
        let (sin, cos) = (std::f32::consts::TAU * sampler.rng.f32()).sin_cos();
        let by = [length * cos, 0.0, length * sin];
        let to = std::array::from_fn(|axis| from.point()[axis] + by[axis]);
        Ok((Mover::new(from), by, in_cpp(&theirs, mesh, from)?, to))
    })?;
    // The two follow different rules along a wall. There ours must end within its stride, on ground
    // that the C++ has too.
    let mut verdicts = Vec::new();
    let mut walls = 0;
    for &(mut mover, by, from, to) in &moves {
        let is_free = mover.slide(mesh, by, &FILTER)?.outcome() == Outcome::Free;
        let end = mover.position();
        let expected = match is_free {
            true => theirs.slide(from, to),
            false => theirs.nearest(end, [0.1 * meter, meter, 0.1 * meter]).map(|it| it.point),
        };
        let slack = 1e-2 * meter;
        let is_within = ground_length(&[from.point, end]) < distance(from.point, to) + slack;
        verdicts.push(Ok(is_within && expected.is_some_and(|it| distance(it, end) < slack)));
        walls += usize::from(!is_free);
    }
    let note = format!("{}; {walls} meet a wall", agreement(verdicts.into_iter())?);
    let sides = vec![
        each(&moves, |&(mut mover, by, ..)| mover.slide(mesh, by, &FILTER)),
        each(&moves, |&(.., from, to)| theirs.slide(from, to)),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[], note))
}
