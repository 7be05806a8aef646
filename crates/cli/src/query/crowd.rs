//! The request that walks a crowd to its goals.

use serde_json::{Value, json};
use walkable::{AgentSettings, AgentState, Crowd, Query};

use super::fields::Fields;
use crate::output::point;
use crate::{Failure, Result};

pub(super) const FIELDS: &[&str] = &["agents", "radius", "speed", "acceleration", "dt", "steps"];
const AGENT_FIELDS: &[&str] = &["from", "to", "radius", "speed", "acceleration", "priority"];

/// The points in an answer, which keeps it within memory.
const MAX_POINTS: u64 = 2_000_000;
/// The moves behind them, which keeps it within seconds. A long `dt` takes several for a point.
const MAX_MOVES: u64 = 10_000_000;
/// Nobody waits for these ticks, so most requests get all their paths in the first.
const SEARCH_BUDGET: usize = 100_000;
/// What the searches of all ticks together may take. It runs out only on thousands of goals that
/// cannot be reached, in a large level.
const MAX_NODES: u64 = 200_000_000;
/// The default speed, in agent heights a second: a jog in any unit.
const JOG: f32 = 1.75;
const DEFAULT_DT: f32 = 0.05;

pub(super) fn crowd(query: Query<'_>, request: Fields<'_>) -> Result<Value> {
    let (nav, trips) = (query.nav(), request.required::<Vec<Fields<'_>>>("agents")?);
    let dt = request.optional("dt")?.unwrap_or(DEFAULT_DT);
    let steps: u32 = request.required("steps")?;
    let points = trips.len().max(1) as u64 * u64::from(steps);
    check_size("agents times steps", points, MAX_POINTS, "ask for fewer agents or steps")?;

    let jogger = nav.agent_settings(JOG * nav.agent_size().height());
    let shared = settings(jogger.with_filter(query.filter().clone()), request)?;
    let mut crowd = nav.crowd().with_search_budget(SEARCH_BUDGET);
    for &trip in &trips {
        enlist(&mut crowd, query, &shared, trip)?;
    }
    let moves = points * crowd.on_mesh().steps_in(dt).map_err(walkable::Error::from)? as u64;
    check_size(
        "the number of moves",
        moves,
        MAX_MOVES,
        "ask for fewer agents or steps, or a shorter dt",
    )?;

    let (mut tracks, mut nodes) = (vec![Vec::new(); trips.len()], 0);
    for _ in 0..steps {
        crowd.tick(nav, dt)?;
        nodes += crowd.on_mesh().searched() as u64;
        check_size("the number of nodes searched", nodes, MAX_NODES, "ask for fewer agents")?;
        for (track, agent) in tracks.iter_mut().zip(crowd.agents()) {
            track.push(point(agent.position()));
        }
    }
    let mut answer =
        json!({ "states": Value::from_iter(crowd.agents().map(|agent| name(agent.state()))) });
    // `json!` would copy every point.
    answer["tracks"] = tracks.into();
    Ok(answer)
}

fn enlist(
    crowd: &mut Crowd,
    query: Query<'_>,
    shared: &AgentSettings,
    trip: Fields<'_>,
) -> Result<()> {
    let own = settings(shared.clone(), trip.only(&[AGENT_FIELDS])?)?;
    let id = crowd.add(query.nav(), query.nearest(trip.point("from")?)?, &own)?;
    Ok(crowd.set_target(query.nav(), id, query.nearest(trip.point("to")?)?)?)
}

/// The settings, changed by whatever a request or one of its agents gives.
fn settings(base: AgentSettings, given: Fields<'_>) -> Result<AgentSettings> {
    let radius = given.optional("radius")?.unwrap_or(base.radius());
    let speed = given.optional("speed")?.unwrap_or(base.speed());
    let priority = given.optional("priority")?.unwrap_or(base.priority());
    let settings = base.with_radius(radius).with_speed(speed).with_priority(priority);
    Ok(match given.optional("acceleration")? {
        Some(acceleration) => settings.with_acceleration(acceleration),
        None => settings,
    })
}

fn check_size(what: &str, size: u64, limit: u64, remedy: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Failure::new("too_large", format!("{what} is {size}, and the limit is {limit}; {remedy}")))
}

fn name(state: AgentState) -> &'static str {
    match state {
        AgentState::Planning => "planning",
        AgentState::Moving => "moving",
        AgentState::OnLink => "on_link",
        AgentState::Arrived => "arrived",
        AgentState::Unreachable => "unreachable",
        AgentState::OffMesh => "off_mesh",
        _ => "idle",
    }
}

#[cfg(test)]
mod tests {
    use walkable::{Level, Settings};

    use super::super::Session;
    use super::*;

    /// The answer for two agents that swap places, with these further fields.
    fn ask(mut request: Value) -> Value {
        let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
        let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]]).unwrap();
        let mut session = Session::new(walkable::bake(&level, &Settings::default()).unwrap());
        let (west, east) = ([2, 0, 9], [18, 0, 9]);
        request["op"] = "crowd".into();
        request["agents"] =
            json!([{ "from": west, "to": east }, { "from": east, "to": west, "speed": 1 }]);
        session.answer(&request).unwrap_or_else(|failure| failure.to_json())
    }

    #[test]
    fn each_agent_gets_a_track_and_a_state() {
        let answer = ask(json!({ "steps": 140 }));
        assert_eq!(answer["states"], json!(["arrived", "moving"]));
        assert!(answer["tracks"][0][139][0].as_f64().unwrap() > 17.9);
        assert!(answer["tracks"][1][139].is_array() && answer["tracks"][1][140].is_null());
    }

    #[test]
    fn requests_out_of_range_are_refused() {
        assert_eq!(ask(json!({ "steps": 1_000_001 }))["error"], "too_large");
        assert_eq!(ask(json!({ "steps": 1_000_000, "dt": 5 }))["error"], "too_large");
        assert_eq!(ask(json!({ "steps": 1, "dt": -1 }))["error"], "invalid_argument");
        assert_eq!(ask(json!({ "steps": 1, "radius": 0 }))["error"], "invalid_argument");
    }
}
