//! The queries that need no search, as a user meets them: each side on its own bake, given the same points.

use anyhow::{Result, ensure};
use walkable::Nav;
use walkable_slide::Outcome;

use super::Row;
use super::shared::{Sampler, agreement, distance, each, ground_length};
use crate::cpp;
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::in_turns;

const QUERIES: usize = 20_000;

/// Points up to a meter over the ground, or with `ANYWHERE` within a meter of it along each axis:
/// also in walls, and under the floor.
pub fn nearest<const ANYWHERE: bool>(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, theirs) = (scene.exact()?, cpp::Query::new(scene.cpp()?)?);
    let (meter, extents) = (scene.meter(), nav.agent_size().extents());
    let points = Sampler::new(nav.mesh()).many(QUERIES, |sampler| {
        let (point @ [x, y, z], _) = sampler.on_both(nav, &theirs)?;
        Ok(if ANYWHERE {
            sampler.near(point, [meter; 3])
        } else {
            [x, y + meter * sampler.rng.f32(), z]
        })
    })?;
    let ends = points.iter().map(|&point| {
        (point, [nav.nearest(point).ok(), theirs.nearest(point, extents).map(|it| it.point)])
    });
    let note =
        if ANYWHERE {
            let moves = ends.map(|(point, ends)| {
                ends.map(|end| end.map_or(extents[1], |end| distance(point, end)))
            });
            about_as_far("points move", moves, meter)?
        } else {
            // The C++'s navmesh floats over the floor, and cuts through stairs.
            let is_same =
                |[a, b]: [[f32; 3]; 2]| [a[0], a[2]] == [b[0], b[2]] && (a[1] - b[1]).abs() < meter;
            agreement(ends.map(|(_, [ours, theirs])| {
                Ok(ours.zip(theirs).is_some_and(|it| is_same(it.into())))
            }))?
        };
    let sides = vec![
        each(&points, |&point| nav.nearest(point)),
        each(&points, |&point| theirs.nearest(point, extents)),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[], note))
}

/// Rays of up to 20 meters along each axis. Both sides first place the start.
pub fn raycast(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, theirs) = (scene.exact()?, cpp::Query::new(scene.cpp()?)?);
    let (reach, extents) = (20.0 * scene.meter(), nav.agent_size().extents());
    let rays = Sampler::new(nav.mesh()).many(QUERIES, |sampler| {
        let (from, _) = sampler.on_both(nav, &theirs)?;
        Ok([from, aim_on_ground(nav, sampler.near(from, [reach, 0.0, reach]))])
    })?;
    let ours = |&[from, to]: &[[f32; 3]; 2]| nav.query().raycast(from, to);
    let cpp = |&[from, to]: &[[f32; 3]; 2]| theirs.raycast(theirs.nearest(from, extents)?, to);
    let lengths = rays.iter().map(|ray| {
        let shares = [ours(ray).map_or(Some(0.0), |hit| hit.map(|hit| hit.t)), cpp(ray)];
        shares.map(|share| share.unwrap_or(1.0) * ground_length(ray))
    });
    let note = about_as_far("rays go", lengths, scene.meter())?;
    let sides = vec![each(&rays, ours), each(&rays, cpp)];
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[], note))
}

/// A ray is cast at something that stands on the ground, if there is any there.
fn aim_on_ground(nav: &Nav, point: [f32; 3]) -> [f32; 3] {
    nav.ground(point).unwrap_or(point)
}

/// Moves of 5 cm to 5 m, as many short as long, each with the height at its end.
pub fn slide(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, mut theirs) = (scene.exact()?, cpp::Query::new(scene.cpp()?)?);
    let meter = scene.meter();
    let moves = Sampler::new(nav.mesh()).many(QUERIES, |sampler| {
        let (from, place) = sampler.on_both(nav, &theirs)?;
        let length = 0.05 * meter * 100f32.powf(sampler.rng.f32());
        let (sin, cos) = (std::f32::consts::TAU * sampler.rng.f32()).sin_cos();
        let by = [length * cos, 0.0, length * sin];
        Ok((nav.mover(from)?, by, place, std::array::from_fn(|axis| from[axis] + by[axis])))
    })?;
    let (mut lengths, mut walls) = (Vec::new(), 0);
    for &(mut mover, by, from, to) in &moves {
        walls += usize::from(nav.slide(&mut mover, by)?.outcome() != Outcome::Free);
        let ends = [mover.position(), theirs.slide(from, to).unwrap_or(from.point)];
        lengths.push(ends.map(|end| ground_length(&[from.point, end])));
    }
    let note = format!("{}; {walls} meet a wall", about_as_far("they go", lengths, meter)?);
    let sides = vec![
        each(&moves, |&(mut mover, by, ..)| nav.slide(&mut mover, by).map(|_| mover.position())),
        each(&moves, |&(.., from, to)| theirs.slide(from, to)),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, QUERIES, &[], note))
}

/// The two navmeshes differ, and so do single answers. Their means must not, or the work is not the same.
fn about_as_far(
    what: &str,
    lengths: impl IntoIterator<Item = [f32; 2]>,
    meter: f32,
) -> Result<String> {
    let sums = lengths.into_iter().fold([0.0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
    let [ours, theirs] = sums.map(|sum| sum / meter / QUERIES as f32);
    let note = format!("{what} {ours:.2} and {theirs:.2} m");
    ensure!((0.8..1.25).contains(&(ours / theirs)), "{note}");
    Ok(note)
}
