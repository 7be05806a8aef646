//! The commands, run as a user would.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// A scratch folder with the fixtures' levels in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let (folder, levels) = (
            tempfile::tempdir().unwrap(),
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/levels"),
        );
        for name in ["yard.obj", "keep.obj", "keep.gset"] {
            std::fs::copy(levels.join(name), folder.path().join(name)).unwrap();
        }
        Self(folder)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn run(&self, words: &str, input: &[u8]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_walkable"));
        command
            .args(words.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap()
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        let output = self.run(&format!("{words} --json"), b"");
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn ask(&self, nav: &str, lines: &[u8]) -> Vec<Value> {
        let output = self.run(&format!("query {nav}"), lines).stdout;
        String::from_utf8(output)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[test]
fn an_unreal_level_gives_paths_and_slides_in_unreals_coordinates() {
    let folder = Folder::new();
    assert_eq!(folder.json("info yard.obj")["suggested_flags"], json!(["--preset", "unreal"]));
    let built = folder.json("build yard.obj --preset unreal --keep-ground -o yard.nav");
    assert!(
        built["polygons"].as_u64().is_some_and(|count| (43..129).contains(&count))
            && built["warnings"] == json!([])
            && built["ms"]["build"].is_f64(),
        "{built}"
    );
    let route = folder.json("path yard.nav --from -44,-790,457 --to 0,0,0");
    assert_eq!(
        (&route["status"], &route["points"][0]),
        (&json!("complete"), &json!([-44.0, -790.0, 450.0]))
    );
    // The wall is at 1475, and the radius is 30.
    let slid = folder.json("slide yard.nav --from 1300,-200,0 --by 10,-5,0 --steps 60");
    let [x, y, z] = [0, 1, 2].map(|axis| slid["points"][59][axis].as_f64().unwrap());
    assert!((1444.5..=1445.0).contains(&x) && y == -500.0 && z == 0.0, "{slid}");
    assert_eq!(folder.json("info yard.nav")["frame"], "unreal");
}

#[test]
fn the_demo_needs_no_file_and_holds_the_fixtures_yard() {
    let folder = Folder::new();
    assert_eq!(folder.json("demo")["path"]["status"], "complete");
    assert!(folder.read("yard.obj") == include_bytes!("../assets/yard.obj"));
}

#[test]
fn flags_override_a_settings_file_which_overrides_a_geometry_set() {
    let folder = Folder::new();
    folder.write(
        "level.gset",
        "f keep.obj\ns 0.4 0.2 2 0.8 0.9 40 8 20 12 1.3 6 6 1 1 -32 -1 -26 32 20 26 0\n",
    );
    folder.write("bake.toml", "agent-slope = 35\nagent-radius = 1.2\ndynamic = true\n");
    folder
        .json("build level.gset --config bake.toml --agent-slope 30 --dynamic=false -o level.nav");
    let settings = folder.json("info level.nav")["settings"].as_array().unwrap().clone();
    for wanted in [
        ["cell-size", "0.4"],
        ["partition", "monotone"],
        ["agent-radius", "1.2"],
        ["agent-slope", "30"],
        ["dynamic", "false"],
    ] {
        assert!(settings.contains(&json!(wanted)), "{wanted:?}");
    }
}

#[test]
fn materials_and_objects_can_be_marked_and_left_out_across_several_levels() {
    let folder = Folder::new();
    let floor = |name: &str, x: u32| {
        format!(
            "o {name}\nusemtl {name}\nv {x} 0 0\nv {x} 0 9\nv {0} 0 9\nv {0} 0 0\nf -4 -3 -2 -1\n",
            x + 9
        )
    };
    folder.write("a.obj", &(floor("bank", 0) + &floor("river", 9)));
    folder.write("b.obj", &(floor("shore", 18) + &floor("sky", 900)));
    assert_eq!(
        folder.json("build a.obj b.obj --area river=1 --exclude sk* -o level.nav")["triangles"],
        6
    );
    assert_eq!(folder.json("path level.nav --from 4,0,4 --to 23,0,4")["status"], "complete");
    assert_eq!(
        folder.json("path level.nav --from 4,0,4 --to 23,0,4 --exclude 2")["status"],
        "partial"
    );
}

#[test]
fn parts_merge_and_convert_into_the_whole() {
    let folder = Folder::new();
    for command in ["--tiles 0,0,2,9 -o a.nav", "--tiles 3,0,9,9 -o b.nav", "-o whole.bin"] {
        folder.json(&format!("build keep.gset --tile-size 32 {command}"));
    }
    for command in [
        "merge b.nav a.nav -o both.nav",
        "convert both.nav wide.bin --refs 64",
        "convert wide.bin merged.bin",
    ] {
        assert_eq!(folder.json(command)["links"], 2);
    }
    assert!(folder.read("merged.bin") == folder.read("whole.bin"));
}

#[test]
fn a_failure_names_its_cause_and_keeps_the_earlier_output() {
    let folder = Folder::new();
    folder.write("out.nav", "an earlier bake");
    folder.write("bad.obj", "v 0 0 0\nv 0 nan 9\n");
    let failures = [
        ("build missing.obj -o out.nav", 1, "missing.obj"),
        ("build bad.obj -o out.nav", 1, "bad.obj:2"),
        ("build keep.obj --cell-size -1 -o out.nav", 1, "cell size"),
        ("build keep.obj --partition best -o out.nav", 2, "watershed"),
        ("build keep.obj --agent rat -o out.nav", 2, "NAME=RADIUS"),
        ("build keep.obj -o nowhere/out.nav", 1, "no folder"),
        ("build keep.obj -o keep.obj", 2, "would be lost"),
        ("path out.nav --from 0,0,0 --to 1,1,1", 1, "not a navmesh"),
        ("path out.nav --from 0,0 --to 1,1,1", 2, "X,Y,Z"),
    ];
    for (words, status, cause) in failures {
        let output = folder.run(words, b"");
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status)
                && message.contains(cause)
                && output.stdout.is_empty(),
            "{words}: {message}"
        );
    }
    assert_eq!(folder.read("out.nav"), b"an earlier bake");
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_is_answered() {
    let folder = Folder::new();
    folder.json("build keep.obj -o keep.nav");
    let requests: [(&[u8], &str); 10] = [
        (b"{", "bad_request"),
        (b"\xff\xfe", "bad_request"),
        (b"[1]", "bad_request"),
        (br#"{"op": "dance"}"#, "bad_request"),
        (br#"{"op": "nearest", "at": [1e39, 0, 0]}"#, "bad_request"),
        (br#"{"op": "nearest", "at": [0, 0, 0], "extent": [1, 1, 1]}"#, "bad_request"),
        (
            br#"{"op": "slide", "from": [0, 0, 0], "by": [1, 0, 0], "steps": 4000000000}"#,
            "bad_request",
        ),
        (br#"{"op": "nearest", "at": [0, 0, 0], "costs": {"64": 1}}"#, "invalid_argument"),
        (br#"{"op": "nearest", "at": [0, 90, 0]}"#, "off_mesh"),
        (br#"{"op": "remove_obstacle", "id": 1}"#, "not_found"),
    ];
    let lines = [
        requests.map(|(line, _)| line).join(&b'\n'),
        br#"{"op": "nearest", "at": [0, 0, 5]}"#.into(),
    ]
    .join(&b"\r\n\n"[..]);
    let answers = folder.ask("keep.nav", &lines);
    assert!(
        answers
            .iter()
            .map(|answer| answer["error"].as_str())
            .eq(requests.iter().map(|(_, kind)| Some(*kind)).chain([None])),
        "{answers:?}"
    );
    assert_eq!(answers[10], json!({ "point": [0.0, 0.0, 5.0] }));
}

#[test]
fn changes_last_from_one_request_to_the_next() {
    let folder = Folder::new();
    folder.write("room.obj", "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n");
    folder.json("build room.obj --dynamic --tile-size 32 -o room.nav");
    let across = json!({ "op": "path", "from": [3, 0, 10], "to": [17, 0, 10] });
    let changes = [
        json!({ "op": "add_obstacle", "id": 1, "box": { "center": [10, 0, 10], "half_extents": [1, 1, 11] } }),
        json!({ "op": "add_link", "id": 7, "from": [6, 0, 10], "to": [14, 0, 10], "radius": 1, "both_ways": false }),
        json!({ "op": "remove_link", "id": 7 }),
        json!({ "op": "remove_obstacle", "id": 1 }),
    ];
    let answers = folder
        .ask("room.nav", changes.map(|change| format!("{change}\n{across}\n")).concat().as_bytes());
    assert_eq!(
        [1, 3, 5, 7].map(|line| answers[line]["status"].as_str().unwrap()),
        ["partial", "complete", "partial", "complete"]
    );
    assert_eq!(answers[3]["links"], json!([{ "point": 1, "id": 7, "kind": "placed" }]));
}

#[test]
fn another_programs_navmesh_is_asked_in_the_frame_that_is_given() {
    let folder = Folder::new();
    folder.json("build yard.obj --preset unreal --keep-ground=false -o yard.nav");
    folder.json("convert yard.nav yard.bin");
    let kbengine = folder.0.path().join("yard.data");
    std::fs::write(kbengine, &folder.read("yard.bin")[4..]).unwrap();
    assert_eq!(folder.json("info yard.data")["format"], "KBEngine navmesh");
    let trip = "--from -44,-790,457 --to 0,0,0";
    assert_eq!(
        folder.json(&format!("path yard.data --frame unreal {trip}")),
        folder.json(&format!("path yard.nav {trip}"))
    );
    folder.json("draw yard.data --frame unreal -o yard.svg");
}

#[test]
fn check_says_what_stands_between_two_points() {
    let folder = Folder::new();
    folder.write(
        "two.obj",
        "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 12 0 0\nv 12 0 9\nv 21 0 9\nf 1 2 3 4\nf 5 6 7\n",
    );
    assert_eq!(folder.json("check two.obj")["findings"], json!([]));
    let checked = folder.json("check two.obj --from 2,0,2 --to 14,0,7");
    assert_eq!(
        [&checked["reachable"], &checked["findings"][0]["kind"]],
        [&json!(false), &json!("nearest_approach")]
    );
    folder.json("draw two.obj --show polygons,findings -o two.png");
}

#[test]
fn build_stores_what_its_requests_change_and_nothing_if_one_fails() {
    let folder = Folder::new();
    let link = r#"--request {"op":"add_link","id":1,"from":[0,0,2],"to":[0,0,-8]}"#;
    assert_eq!(folder.json(&format!("build keep.obj {link} -o keep.nav"))["links"], 1);
    let before = folder.read("keep.nav");
    let failed =
        folder.run(&format!("build yard.obj --preset unreal {link} {link} -o keep.nav"), b"");
    assert!(String::from_utf8_lossy(&failed.stderr).contains("--request number 2"));
    assert!(!failed.status.success() && folder.read("keep.nav") == before);
}

#[test]
fn a_list_of_colliders_is_a_level_and_an_agent_is_shifted_no_farther_than_its_wall() {
    let folder = Folder::new();
    // Nine heights of 0x0202, in 16 bits.
    folder.write("hill.raw", &"\u{2}".repeat(18));
    let hill = json!({
        "shape": "heightmap", "file": "hill.raw", "columns": 3, "spacing": [10, 10], "scale": [1, 0.01, 1],
    });
    let hut = json!({ "shape": "box", "half_extents": [3, 3, 3], "position": [10, 6, 10] });
    folder.write("hill.colliders", &json!([hill, hut]).to_string());
    folder.json("build hill.colliders -o hill.nav");
    let requests = br#"{"op": "add_agent", "id": 1, "at": [18, 5, 10]}
        {"op": "shift", "id": 1, "by": [-9, 0, 0]}
        {"op": "agents"}"#;
    let at = &folder.ask("hill.nav", requests)[2]["agents"][0]["at"];
    let [x, y] = [0, 1].map(|axis| at[axis].as_f64().unwrap());
    assert!((x - 13.6).abs() < 0.02 && (y - 5.14).abs() < 1e-3, "{at}");

    folder.write("hill.colliders", r#"[{"shape": "sphere"}]"#);
    let refusal = folder.run("build hill.colliders -o hill.nav", b"").stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("collider 0: this shape needs `radius`"));
}
