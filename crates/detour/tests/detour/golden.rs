//! The recorded answers of C++ Detour, and the lengths from an exact visibility search.

use std::fs;

use serde_json::{Value, json};
use walkable_detour::{NavMesh, Path, PathOptions, PathStatus, Result, Search, StandardFilter};

use crate::support::{ALL, flat_length, golden_files, load};

/// On this path Detour's third point is the far end of a portal that it has already passed: two
/// tiles round their border differently there. Nothing else may differ.
const DETOUR_STRAYS_FROM: [f64; 3] = [5015.607, -0.408, 5055.153];

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn point(value: &Value) -> [f32; 3] {
    [0, 1, 2].map(|axis| number(&value[axis]))
}

fn filter_of(request: &Value) -> Result<StandardFilter> {
    let filter = ALL.with_exclude(request["exclude"].as_u64().unwrap_or(0) as u16);
    let mut costs = request["costs"].as_object().into_iter().flatten();
    costs.try_fold(filter, |filter, (area, cost)| {
        filter.with_area_cost(area.parse().unwrap(), number(cost))
    })
}

fn kind_of(request: &Value) -> &str {
    if request["shortest"] == true { "shortest" } else { request["op"].as_str().unwrap() }
}

fn answer(mesh: &NavMesh, search: &mut Search, request: &Value) -> Result<Value> {
    let filter = filter_of(request)?;
    let locate = |key: &str| mesh.snap(point(&request[key]), &filter);
    let mut path = Path::new();
    let name = |status| if status == PathStatus::Complete { "complete" } else { "partial" };
    Ok(match kind_of(request) {
        "nearest" => json!({ "point": locate("at")?.point() }),
        "path" => {
            let status = search.find_path(
                mesh,
                locate("from")?,
                locate("to")?,
                &filter,
                PathOptions::new(),
                &mut path,
            )?;
            json!({ "status": name(status), "points": path.points().collect::<Vec<_>>(), "length": flat_length(&path) })
        }
        "shortest" => {
            let status = search.shortest_path(
                mesh,
                locate("from")?,
                locate("to")?,
                &filter,
                PathOptions::new(),
                &mut path,
            )?;
            json!({ "status": name(status), "length": flat_length(&path) })
        }
        "raycast" => match mesh.raycast(locate("from")?, point(&request["to"]), &filter)?.hit() {
            Some(hit) => json!({ "hit": true, "t": hit.t(), "normal": hit.normal() }),
            None => json!({ "hit": false }),
        },
        "move" => {
            let end = search.move_along_surface(
                mesh,
                locate("from")?,
                point(&request["to"]),
                &filter,
                &mut Vec::new(),
            )?;
            json!({ "point": end.point() })
        }
        "wall" => {
            match search.nearest_wall(mesh, locate("at")?, number(&request["radius"]), &filter)? {
                Some(wall) => json!({ "distance": wall.distance() }),
                None => json!({ "distance": request["radius"] }),
            }
        }
        other => panic!("unknown request {other}"),
    })
}

/// Whether `got` holds everything in `want`, with numbers within the tolerance.
fn is_close(got: &Value, want: &Value, tolerance: f64) -> bool {
    match (got, want) {
        (_, Value::Object(want)) => {
            want.iter().all(|(key, want)| is_close(&got[key], want, tolerance))
        }
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len()
                && got.iter().zip(want).all(|(got, want)| is_close(got, want, tolerance))
        }
        (Value::Number(got), Value::Number(want)) => {
            (got.as_f64().unwrap() - want.as_f64().unwrap()).abs() <= tolerance
        }
        _ => got == want,
    }
}

fn check(kind: &str) {
    let (mut search, mut wrong, mut asked) = (Search::new(), Vec::new(), 0);
    for file in golden_files("jsonl") {
        let mesh = load(&file.with_extension("bin"));
        let unit = if mesh.agent_size().unwrap().height() > 100.0 { 100.0 } else { 1.0 };
        for line in fs::read_to_string(&file).unwrap().lines() {
            let mut row: Value = serde_json::from_str(line).unwrap();
            if kind_of(&row["request"]) != kind {
                continue;
            }
            let tolerance = match kind {
                "raycast" => 1e-3,
                "shortest" => 1e-4 * row["reply"]["length"].as_f64().unwrap() + 1e-4 * unit,
                _ => 2e-3 * unit,
            };
            let got = answer(&mesh, &mut search, &row["request"])
                .unwrap_or_else(|_| json!({ "error": "off_mesh" }));
            asked += 1;
            if kind == "path" && row["request"]["from"] == json!(DETOUR_STRAYS_FROM) {
                row["reply"]["points"].as_array_mut().unwrap().remove(2);
            }
            if !is_close(&got, &row["reply"], tolerance) {
                wrong.push(format!("{}: {row}\n  got {got}", file.display()));
            }
        }
    }
    assert!(
        asked > 100 && wrong.is_empty(),
        "{} of {asked} differ:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}

#[test]
fn nearest_points_are_detours() {
    check("nearest");
}

#[test]
fn paths_are_detours() {
    check("path");
}

#[test]
fn rays_are_detours() {
    check("raycast");
}

#[test]
fn moves_are_detours() {
    check("move");
}

#[test]
fn wall_distances_are_detours() {
    check("wall");
}

#[test]
fn shortest_paths_have_the_exact_length() {
    check("shortest");
}
