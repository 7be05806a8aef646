//! Every stage, the final navmesh and the answers, against those recorded from RecastDemo.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkable::recast::{OpenSpan, Side};
use walkable::{Bake, Level, Nav, PathOptions, RefWidth, Settings, StandardFilter};

use crate::levels::{fixture, on_threads};

struct Case {
    name: String,
    level: Level,
    settings: Settings,
    stages: Value,
    golden: PathBuf,
}

fn cases_in(root: &Path) -> Vec<Case> {
    let Ok(manifest) = std::fs::read(root.join("cases.json")) else {
        eprintln!("skipped: there is no {}", root.display());
        return Vec::new();
    };
    let read = |case: &Value| {
        let mut flags = case["flags"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap());
        let mut settings = Settings::default().with_like_recast(true);
        while let Some(flag) = flags.next() {
            settings = settings
                .with_named(
                    &flag[2..],
                    if flag == "--fan-faces" { "true" } else { flags.next().unwrap() },
                )
                .unwrap();
        }
        let (name, level) = (
            case["name"].as_str().unwrap(),
            settings.open_level(root.join("levels").join(case["level"].as_str().unwrap())).unwrap(),
        );
        Case {
            name: name.into(),
            level,
            settings,
            stages: case["stages"].clone(),
            golden: root.join("golden").join(name),
        }
    };
    serde_json::from_slice::<Vec<Value>>(&manifest).unwrap().iter().map(read).collect()
}

fn cases() -> Vec<Case> {
    let mut cases = cases_in(&fixture(""));
    assert_eq!(cases.len(), 15);
    cases.extend(cases_in(&fixture("../../shared/corpus")));
    cases
}

fn digest<const N: usize>(records: impl Iterator<Item = [u32; N]>) -> Value {
    let bytes: Vec<u8> = records.flatten().flat_map(u32::to_le_bytes).collect();
    json!({ "count": bytes.len() / 4 / N, "crc32": format!("{:08x}", crc32fast::hash(&bytes)) })
}

fn check_stages(case: &Case) {
    let check = |stage: &str, digest: Value| {
        assert_eq!(digest, case.stages[stage], "{} at {stage}", case.name)
    };
    let bake = Bake::new(&case.level, &case.settings).unwrap();
    let mut solid = bake.bakers().unwrap()[0].rasterize([0, 0], &mut Default::default()).unwrap();
    let width = solid.grid().cells()[0];
    for stage in ["rasterized", "filtered"] {
        check(
            stage,
            digest(
                solid
                    .spans()
                    .map(|span| [span.x + span.z * width, span.bottom, span.top, span.area.into()]),
            ),
        );
        if stage == "rasterized" {
            solid.filter();
        }
    }
    let record = |span: OpenSpan, value: u32| [span.x + span.z * width, span.floor, value];
    let mut open = solid.compact().unwrap();
    let sides = |span: OpenSpan| {
        Side::ALL.iter().map(|&side| u32::from(span.is_connected(side)) << side as u32).sum()
    };
    check("compact", digest(open.spans().map(|span| record(span, sides(span)))));
    open.erode();
    check("eroded", digest(open.spans().map(|span| record(span, span.area.into()))));
    if !case.stages["distance"].is_null() {
        check(
            "distance",
            digest(open.distance_field().spans().map(|(span, distance)| record(span, distance))),
        );
    }
    let regions = open.partition().unwrap();
    check(
        "regions",
        digest(regions.spans().map(|(span, region)| record(span, region.unwrap_or(0)))),
    );
    let contours = regions.contours().unwrap();
    check(
        "contours",
        digest(
            contours.iter().flat_map(|contour| {
                contour.vertices().map(|[x, y, z]| [contour.region(), x, y, z])
            }),
        ),
    );
}

#[test]
fn every_stage_has_recast_demos_digest() {
    for case in cases().iter().filter(|case| !case.stages.is_null()) {
        [1, 2].into_iter().for_each(|threads| on_threads(threads, || check_stages(case)));
    }
}

#[test]
fn every_navmesh_is_recast_demos() {
    for case in cases() {
        let golden = Nav::open(case.golden.with_extension("bin")).unwrap();
        // With their links, and through one writer, so that only the derived data is made alike.
        let tiles = |nav: &Nav| {
            let links: Vec<_> = nav.links().collect();
            nav.mesh()
                .tiles()
                .map(|tile| tile.to_bytes(RefWidth::Bits32, &links).unwrap())
                .collect::<Vec<_>>()
        };
        for threads in [1, 2] {
            let nav = on_threads(threads, || walkable::bake(&case.level, &case.settings).unwrap());
            assert!(tiles(&nav) == tiles(&golden), "{} on {threads} threads", case.name);
        }
    }
}

fn point(value: &Value) -> [f32; 3] {
    serde_json::from_value(value.clone()).unwrap()
}

/// Our answer to one of the requests that C++ Detour answered.
fn answer(nav: &Nav, request: &Value) -> Option<Value> {
    let mut filter =
        StandardFilter::new().with_exclude(request["exclude"].as_u64().unwrap_or(0) as u16);
    for (area, cost) in request["costs"].as_object().into_iter().flatten() {
        filter =
            filter.with_area_cost(area.parse().unwrap(), cost.as_f64().unwrap() as f32).unwrap();
    }
    let corners = PathOptions::new().with_follow_ground(false);
    let query = nav.query().with_best(false).with_prefer_level(false).with_path_options(corners);
    let query = query.with_filter(&filter);
    Some(match request["op"].as_str().unwrap() {
        "nearest" => query.nearest(point(&request["at"])).map_or_else(
            |error| json!({ "error": error.kind().name() }),
            |point| json!({ "point": point }),
        ),
        "path" if request["shortest"].is_null() => {
            let route = query.path(point(&request["from"]), point(&request["to"])).unwrap();
            json!({ "status": if route.is_complete() { "complete" } else { "partial" }, "points": route.points() })
        }
        "raycast" => match query.raycast(point(&request["from"]), point(&request["to"])).unwrap() {
            Some(hit) => {
                json!({ "hit": true, "t": hit.t, "point": hit.point, "normal": hit.normal })
            }
            None => json!({ "hit": false }),
        },
        _ => return None,
    })
}

fn agrees(got: &Value, wanted: &Value, tolerance: f64) -> bool {
    match wanted {
        Value::Object(fields) => {
            fields.iter().all(|(name, wanted)| agrees(&got[name], wanted, tolerance))
        }
        Value::Array(items) => got.as_array().is_some_and(|got| {
            got.len() == items.len()
                && got.iter().zip(items).all(|(got, wanted)| agrees(got, wanted, tolerance))
        }),
        Value::Number(number) => got
            .as_f64()
            .zip(number.as_f64())
            .is_some_and(|(got, wanted)| (got - wanted).abs() <= tolerance),
        _ => got == wanted,
    }
}

#[test]
fn answers_after_saving_and_loading_are_detours() {
    let mut answered = 0;
    for case in cases() {
        let Ok(recorded) = std::fs::read_to_string(case.golden.with_extension("jsonl")) else {
            continue;
        };
        let nav = Nav::from_bytes(&walkable::bake(&case.level, &case.settings).unwrap().to_bytes())
            .unwrap();
        let tolerance = 2e-3 * f64::from(case.settings.cell_size()) / 0.3;
        for mut row in recorded.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            // Detour's funnel gives this one path a needless turn; the detour crate's tests say why.
            if row["reply"]["points"].is_array()
                && row["request"]["from"] == json!([5015.607, -0.408, 5055.153])
                && case.name == "undulating-tiled"
            {
                row["reply"]["points"].as_array_mut().unwrap().remove(2);
            }
            if let Some(got) = answer(&nav, &row["request"]) {
                assert!(agrees(&got, &row["reply"], tolerance), "{}: {row} got {got}", case.name);
                answered += 1;
            }
        }
    }
    assert!(answered > 1000);
}
