//! The same work through the C API and from Rust.
#![expect(unsafe_code, reason = "the C API takes pointers")]

use std::ptr;

use anyhow::{Result, ensure};
use walkable::{Nav, Route};
use walkable_c::*;

use super::Row;
use super::shared::{Sampler, each};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::in_turns;

const TRIPS: usize = 500;
const MOVERS: usize = 20_000;

/// The handle that a call of the C API writes.
fn handle<T>(create: impl FnOnce(*mut *mut T) -> WalkableStatus) -> Result<Box<T>> {
    let mut out = ptr::null_mut();
    ensure!(create(&mut out) == WalkableStatus::Ok, "the C API failed");
    // SAFETY: each handle is a box, and now ours.
    Ok(unsafe { Box::from_raw(out) })
}

/// Both are read from the same bytes, so that they lie alike in memory.
fn both(scene: &Scene) -> Result<(Nav, Box<WalkableNav>)> {
    let mut bytes = Vec::new();
    scene.nav()?.write_to(&mut bytes)?;
    // SAFETY: the pointers are valid for the call.
    let in_c = handle(|out| unsafe { walkable_nav_from_bytes(bytes.as_ptr(), bytes.len(), out) })?;
    Ok((Nav::from_bytes(&bytes)?, in_c))
}

pub fn path(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, in_c) = both(scene)?;
    let trips = Sampler::new(nav.mesh()).many(TRIPS, |it| Ok(it.trip()?.map(|end| end.point())))?;
    let mut route = Route::default();
    let mut route_in_c = walkable_route_new();
    let mut find_in_c = |&[from, to]: &[[f32; 3]; 2]| {
        walkable_path(Some(&in_c), None, from.into(), to.into(), Some(&mut route_in_c));
        walkable_route_point_count(Some(&route_in_c))
    };
    let mut find = |&[from, to]: &[[f32; 3]; 2]| {
        nav.query().path_into(from, to, &mut route).map(|()| route.points().len()).ok()
    };
    ensure!(trips.iter().all(|it| find(it) == Some(find_in_c(it))), "the routes differ");
    let sides = vec![each(&trips, find_in_c), each(&trips, find)];
    Ok(Row::new(&in_turns(options.seconds, sides)?, TRIPS, &[], "as many points".into()))
}

/// Each mover keeps its own heading, with a stride of up to a meter along each axis.
pub fn slide(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, in_c) = both(scene)?;
    let starts = Sampler::new(nav.mesh()).many(MOVERS, |sampler| {
        Ok((sampler.location()?.point(), sampler.near([0.0; 3], [scene.meter(); 3])))
    })?;
    let mut movers = Vec::new();
    let mut movers_in_c = Vec::new();
    for &(at, _) in &starts {
        movers.push(Box::new(nav.mover(at)?));
        // SAFETY: `out` is valid.
        let create = |out| unsafe { walkable_mover_new(Some(&in_c), None, at.into(), out) };
        movers_in_c.push(handle(create)?);
    }
    let strides: Vec<_> = starts.iter().map(|start| start.1).enumerate().collect();
    let mut outcome = WalkableOutcome::Free;
    let sides = vec![
        // SAFETY: `outcome` is valid.
        each(&strides, |&(at, by)| unsafe {
            walkable_slide(Some(&in_c), None, Some(&mut movers_in_c[at]), by.into(), &mut outcome)
        }),
        each(&strides, |&(at, by)| nav.slide(&mut movers[at], by).map(|slide| slide.outcome())),
    ];
    let costs = in_turns(options.seconds, sides)?;
    let ends_in_c = movers_in_c.iter().map(|it| walkable_mover_position(Some(it)));
    let same = ends_in_c.eq(movers.iter().map(|it| it.position().into()));
    ensure!(same, "the movers ended in different places");
    Ok(Row::new(&costs, MOVERS, &[], "the same bits".into()))
}
