//! Requests that only look at the navmesh.

use serde_json::{Value, json};
use walkable::{PathOptions, Query, RayHit};

use super::fields::Fields;
use crate::output::{number, point, points};
use crate::{Failure, Result};

/// Keeps the answer to one request within memory.
const MAX_STEPS: u32 = 1_000_000;

pub(super) fn nearest(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(json!({ "point": point(query.nearest(request.point("at")?)?) }))
}

pub(super) fn ground(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(json!({ "point": point(query.ground(request.point("at")?)?) }))
}

pub(super) fn path(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    let options =
        PathOptions::new().with_follow_ground(request.optional("follow_ground")?.unwrap_or(false));
    let query = query
        .with_path_options(options)
        .with_shortest(request.optional("shortest")?.unwrap_or(false));
    let route = query.path(request.point("from")?, request.point("to")?)?;
    Ok(json!({
        "status": if route.is_complete() { "complete" } else { "partial" },
        "points": points(route.points().iter().copied()),
        "length": number(route.length()),
        "links": Value::from_iter(route.links().map(|(place, id)| json!({ "point": place, "id": id }))),
    }))
}

pub(super) fn reachable(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(json!({ "reachable": query.reachable(request.point("from")?, request.point("to")?)? }))
}

pub(super) fn raycast(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(describe(query.raycast(request.point("from")?, request.point("to")?)?))
}

pub(super) fn raycast_level(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(describe(query.nav().raycast_level(request.point("from")?, request.point("to")?)?))
}

fn describe(hit: Option<RayHit>) -> Value {
    hit.map_or(json!({ "hit": false }), |hit| json!({ "hit": true, "t": number(hit.t), "point": point(hit.point), "normal": point(hit.normal) }))
}

pub(super) fn move_along_surface(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    Ok(
        json!({ "point": point(query.move_along_surface(request.point("from")?, request.point("to")?)?) }),
    )
}

pub(super) fn slide(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    let (by, steps) = (request.point("by")?, request.optional("steps")?.unwrap_or(1));
    if steps > MAX_STEPS {
        return Err(Failure::bad_request(format!(
            "{steps} steps are too many for one request; ask for at most {MAX_STEPS}"
        )));
    }
    let mut mover = query.mover(request.point("from")?)?;
    let track = (0..steps)
        .map(|_| query.slide(&mut mover, by).map(|_| mover.position()))
        .collect::<walkable::Result<Vec<_>>>()?;
    Ok(json!({ "points": points(track) }))
}

pub(super) fn wall(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    let radius = request.required("radius")?;
    Ok(match query.nearest_wall(request.point("at")?, radius)? {
        Some(wall) => {
            json!({ "distance": number(wall.distance), "point": point(wall.point), "normal": point(wall.normal) })
        }
        None => json!({ "distance": number(radius) }),
    })
}

pub(super) fn random(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    let seed = request.optional("seed")?.map(|seed: i128| seed as u64);
    let mut dice = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let found = match (request.optional::<[f32; 3]>("at")?, request.optional("radius")?) {
        (Some(center), Some(radius)) => query.random_point_around(center, radius, || dice.f32())?,
        (None, None) => query.random_point(|| dice.f32())?,
        _ => {
            return Err(Failure::bad_request(
                "`at` and `radius` go together; give both, or neither for anywhere on the mesh",
            ));
        }
    };
    Ok(json!({ "point": point(found) }))
}
