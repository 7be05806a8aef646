use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::{succeed, walkable};

struct Viewer {
    process: Child,
    address: String,
    /// What every path starts with.
    root: String,
    folder: TempDir,
}

impl Viewer {
    fn start(arguments: &str) -> Self {
        Self::start_in(tempdir().unwrap(), arguments)
    }

    fn start_in(folder: TempDir, arguments: &str) -> Self {
        let viewer = Self::launch(folder, arguments);
        while !viewer.call("status", json!({}))["progress"].is_null() {
            std::thread::yield_now();
        }
        viewer
    }

    /// Does not wait for the first bake.
    fn launch(folder: TempDir, arguments: &str) -> Self {
        let mut command = walkable(folder.path(), &format!("view --json {arguments}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        let (port, secret) =
            url.strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
        let root = format!("/{}", secret.trim_end_matches('/'));
        Self { process, address: format!("127.0.0.1:{port}"), root, folder }
    }

    /// Sends text as it is, and returns the status and the body.
    fn send(&self, request: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut response).unwrap();
        let body = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response.split_off(body))
    }

    fn post(&self, name: &str, request: Value) -> (u16, Vec<u8>) {
        let body = request.to_string();
        self.send(&format!(
            "POST {}/api/{name} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.root,
            self.address,
            body.len()
        ))
    }

    fn call(&self, name: &str, request: Value) -> Value {
        serde_json::from_slice(&self.post(name, request).1).unwrap()
    }

    /// Makes a call, and returns the state after it.
    fn change(&self, name: &str, request: Value) -> Value {
        let (status, reply) = self.post(name, request);
        assert_eq!(status, 200, "{}", String::from_utf8_lossy(&reply));
        self.call("state", json!({}))
    }

    /// Bakes with the present settings, and then these.
    fn bake_with(&self, changed: &[[&str; 2]]) -> Value {
        let state = self.call("state", json!({}));
        let present = state["settings"].as_array().unwrap().iter();
        let present = present.map(|setting| json!([setting["name"], setting["value"]]));
        let settings = Value::from_iter(present.chain(changed.iter().map(|pair| json!(pair))));
        self.change("bake", json!({ "settings": settings }))
    }

    #[cfg(unix)]
    fn assert_command_writes_the_download(&self) {
        let state = self.call("state", json!({}));
        let command = state["command"].as_str().unwrap();
        let script = command.replacen("walkable", r#""$0""#, 1);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_walkable")]).current_dir(&self.folder);
        assert!(shell.output().unwrap().status.success(), "{command}");
        let written = fs::read(self.folder.path().join(state["download"].as_str().unwrap()));
        assert!(self.post("navmesh", json!({})).1 == written.unwrap(), "{command}");
    }

    /// A layer's numbers of triangles and of lines.
    fn counts(&self, layer: &str, center: [f32; 3]) -> [usize; 2] {
        let (status, bytes) = self.post("geometry", json!({ "layer": layer, "center": center }));
        assert_eq!(status, 200);
        let [triangles, lines] =
            [0, 4].map(|at| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize);
        assert!(
            serde_json::from_slice::<Value>(&bytes[8 + 48 * triangles + 32 * lines..])
                .unwrap()
                .is_array()
        );
        [triangles, lines]
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn link(id: u32) -> Value {
    json!({ "op": "add_link", "id": id, "from": [0, 0, 2], "to": [0, 0, -8] })
}

fn obstacle() -> Value {
    json!({ "op": "add_obstacle", "id": 7, "box": { "center": [0, 1, 2], "half_extents": [1, 1, 1] } })
}

#[test]
#[cfg(unix)]
fn the_download_is_what_the_command_writes() {
    let viewer = Viewer::start("KEEP");
    viewer.bake_with(&[["agent-radius", "0.3"], ["tile-size", "48"], ["dynamic", "true"]]);
    viewer.assert_command_writes_the_download();
    for edit in [link(2), obstacle(), link(1)] {
        viewer.change("edit", edit);
    }
    viewer.assert_command_writes_the_download();
    viewer.bake_with(&[["jump-down", "3"]]);
    viewer.assert_command_writes_the_download();
}

#[test]
#[cfg(unix)]
fn the_command_for_a_scaled_gset_bakes_the_same() {
    let viewer = Viewer::start("KEEP --scale 2 --cell-size 0.3 --agent-radius 0.6");
    viewer.assert_command_writes_the_download();
    let first = viewer.call("state", json!({}))["navmesh"]["links"][0]["id"].clone();
    viewer.change("edit", json!({ "op": "remove_link", "id": first }));
    let before = viewer.change("edit", link(first.as_u64().unwrap() as u32));
    let after = viewer.bake_with(&[["agent-height", "2"]]);
    assert_eq!(after["navmesh"]["links"], before["navmesh"]["links"]);
    viewer.assert_command_writes_the_download();
}

#[test]
fn what_was_placed_outlasts_bakes_and_can_be_undone() {
    let viewer = Viewer::start("KEEP");
    let placed = |state: &Value| {
        ["links", "obstacles"].map(|kind| state["navmesh"][kind].as_array().unwrap().len())
    };
    // The level has two links of its own.
    viewer.change("edit", link(1));
    assert_eq!(placed(&viewer.bake_with(&[["dynamic", "true"]])), [3, 0]);
    viewer.change("edit", obstacle());
    let baked = viewer.bake_with(&[["dynamic", "false"], ["agent-radius", "0.3"]]);
    assert_eq!(placed(&baked), [3, 1]);

    let failed = viewer.call("bake", json!({ "settings": [["agent-radius", "60"]] }));
    assert_eq!(failed["error"], "nothing_walkable");
    assert_eq!(viewer.call("state", json!({})), baked);

    let undone = viewer.change("undo", json!({}));
    assert_eq!((placed(&undone), &undone["agent"]["radius"]), ([3, 1], &json!(0.6)));
    let labels = [0; 4].map(|_| viewer.call("undo", json!({}))["label"].clone());
    assert_eq!(json!(labels), json!(["the change", "the bake", "the change", null]));
    assert_eq!(placed(&viewer.call("state", json!({}))), [2, 0]);
}

#[test]
fn undo_reaches_back_ten_bakes() {
    let viewer = Viewer::start("KEEP");
    for _ in 0..12 {
        viewer.change("bake", json!({ "settings": [["cell-size", "0.6"]] }));
    }
    let undone = std::iter::repeat_with(|| viewer.call("undo", json!({})));
    assert_eq!(undone.take_while(|it| it["label"] == "the bake").count(), 10);
}

#[test]
fn a_bake_keeps_the_flags_of_an_opened_file_and_takes_in_the_levels_new_links() {
    let folder = tempdir().unwrap();
    let shut = r#"{"op":"set_flags","from":[-99,-9,-99],"to":[99,9,99],"area":3,"flags":0}"#;
    let barred = r#"{"op":"set_link_flags","id":1001,"flags":0}"#;
    succeed(folder.path(), &format!("build KEEP --request {shut} --request {barred} -o old.nav"));
    let keep = std::path::Path::new(crate::KEEP);
    fs::copy(keep.with_extension("obj"), folder.path().join("keep.obj")).unwrap();
    let level = fs::read_to_string(keep).unwrap() + "c -10 0 8 -5 0 8 0.6 1 5 8\n";
    fs::write(folder.path().join("keep.gset"), level).unwrap();
    let state = Viewer::start_in(folder, "old.nav keep.gset").bake_with(&[]);
    let command = state["command"].as_str().unwrap();
    assert!(command.contains("set_flags") && command.contains("set_link_flags"), "{command}");
    assert_eq!(state["navmesh"]["links"].as_array().unwrap().len(), 3);
}

#[test]
fn a_long_bake_is_served_meanwhile_asked_about_and_cancelled() {
    let viewer = Viewer::launch(tempdir().unwrap(), "KEEP --cell-size 0.002 --agent-radius 0.01");
    assert!(viewer.call("status", json!({}))["progress"].is_number());
    assert!(viewer.counts("level", [0.0; 3])[0] > 100);
    assert_eq!(viewer.call("check", json!({}))["error"], "busy");
    assert_eq!(viewer.call("geometry", json!({ "layer": "voxels" }))["error"], "busy");
    assert!(viewer.call("cancel", json!({}))["progress"].is_null());
    assert!(viewer.change("bake", json!({ "settings": [] }))["navmesh"].is_object());
    let small = json!({ "settings": [["cell-size", "0.005"]] });
    assert_eq!(viewer.call("bake", small)["error"], "long_bake");
}

#[test]
fn a_long_bake_keeps_no_cut_waiting() {
    let viewer = Viewer::start("KEEP");
    let settings = [["cell-size", "0.002"], ["agent-radius", "0.01"], ["tile-size", "128"]];
    std::thread::scope(|scope| {
        scope.spawn(|| viewer.call("bake", json!({ "settings": settings, "anyway": true })));
        let progress = || viewer.call("status", json!({}))["progress"].as_f64();
        while progress().is_none_or(|share| share == 0.0) {
            std::thread::yield_now();
        }
        viewer.change("edit", obstacle());
        viewer.change("radius", json!({ "radius": 1 }));
        assert!(progress().is_some_and(|share| share < 0.9));
        viewer.call("cancel", json!({}));
    });
}

#[test]
fn each_stage_is_timed() {
    let viewer = Viewer::start("KEEP");
    let times = viewer.call("times", json!({}));
    assert!(
        times["stages"]
            .as_array()
            .unwrap()
            .iter()
            .all(|stage| stage["milliseconds"].as_f64().unwrap() > 0.0),
        "{times}"
    );
}

#[test]
fn changes_last_and_reach_every_agent() {
    let viewer = Viewer::start("KEEP --dynamic --agent rat=0.3,0.5,0.4 --agent ogre=1,3,1");
    assert_eq!(viewer.counts("obstacles", [0.0; 3]), [0, 0]);
    assert_eq!(viewer.call("edit", obstacle())["tiles"], 2);
    let state = viewer.change("agent", json!({ "name": "ogre" }));
    assert_eq!(
        (&state["agent"]["radius"], &state["navmesh"]["obstacles"][0]["id"]),
        (&json!(1.0), &json!(7))
    );
    assert_eq!(viewer.counts("obstacles", [0.0; 3]), [10, 8]);
}

#[test]
fn a_failed_bake_still_shows_the_level_and_bad_settings_change_nothing() {
    let viewer = Viewer::start("KEEP --agent-radius 60 --cell-size 0.3");
    let state = viewer.call("state", json!({}));
    assert!(
        state["navmesh"].is_null() && state["problem"].as_str().unwrap().contains("walkable"),
        "{state}"
    );
    assert!(
        viewer.counts("level", [0.0; 3])[0] > 100 && viewer.counts("voxels", [0.0; 3])[0] > 100
    );
    for settings in [
        json!([["cell-size", "-1"]]),
        json!([["config", "other.toml"]]),
        json!([["exclude", "nothing"]]),
        json!(3),
    ] {
        assert_eq!(viewer.post("bake", json!({ "settings": settings })).0, 400);
    }
    assert_eq!(viewer.call("state", json!({})), state);
    assert!(viewer.change("bake", json!({ "settings": [] }))["navmesh"].is_object());
}

#[test]
fn a_navmesh_alone_answers_but_cannot_be_baked() {
    let folder = tempdir().unwrap();
    succeed(folder.path(), "build KEEP -o keep.nav");
    let viewer = Viewer::start_in(folder, "keep.nav");
    assert_eq!(
        viewer.call("query", json!({ "op": "path", "from": [0, 0, 2], "to": [0, 0, -8] }))["status"],
        "complete"
    );
    assert!(
        viewer.call("bake", json!({ "settings": [] }))["message"]
            .as_str()
            .unwrap()
            .contains("no level")
    );
}

#[test]
fn stages_of_a_large_level_are_sent_only_near_the_view() {
    let folder = tempdir().unwrap();
    let corners =
        "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 900 0 0\nv 900 0 9\nv 909 0 9\nv 909 0 0\n";
    fs::write(folder.path().join("far.obj"), format!("{corners}f 1 2 3 4\nf 5 6 7 8\n")).unwrap();
    let viewer = Viewer::start_in(folder, "far.obj");
    assert_eq!(
        [0.0, 450.0, 900.0].map(|x| viewer.counts("contours", [x, 0.0, 0.0])[1] > 0),
        [true, false, true]
    );
}

#[test]
fn every_file_of_the_page_is_served() {
    let viewer = Viewer::start("KEEP");
    for folder in ["/", "/tools/"] {
        for entry in fs::read_dir(format!("{}/assets/viewer{folder}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .map(Result::unwrap)
        {
            if let Ok(bytes) = fs::read(entry.path()) {
                let request = format!(
                    "GET {}{folder}{} HTTP/1.1\r\nHost: localhost\r\n\r\n",
                    viewer.root,
                    entry.file_name().display()
                );
                assert!(viewer.send(&request) == (200, bytes), "{request}");
            }
        }
    }
}

#[test]
fn foreign_oversized_and_malformed_requests_are_refused_while_others_stall() {
    let viewer = Viewer::start("KEEP");
    fs::write(viewer.folder.path().join("beside.txt"), "not on the command line").unwrap();
    let mut stalled: Vec<_> =
        (0..20).map(|_| TcpStream::connect(&viewer.address).unwrap()).collect();
    stalled.iter_mut().for_each(|stream| stream.write_all(b"POST /api/sta").unwrap());
    let root = &viewer.root;
    let post = |headers: &str| {
        format!("POST {root}/api/state HTTP/1.1\r\nHost: localhost:9\r\n{headers}\r\n\r\n{{}}")
    };
    for (request, status) in [
        (format!("GET {root}/ HTTP/1.1\r\nHost: example.com\r\n\r\n"), 403),
        (format!("GET {root}/ HTTP/1.1\r\nHost: localhost.example.com:80\r\n\r\n"), 403),
        (format!("GET {root}/ HTTP/1.0\r\n\r\n"), 403),
        (format!("GET {root}/beside.txt HTTP/1.1\r\nHost: localhost\r\n\r\n"), 404),
        (format!("GET {root}/tools/../beside.txt HTTP/1.1\r\nHost: localhost\r\n\r\n"), 404),
        (format!("GET {root}/api/navmesh HTTP/1.1\r\nHost: localhost\r\n\r\n"), 405),
        ("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".into(), 403),
        (post("Content-Length: 2").replace(root, ""), 403),
        (post("Content-Length: 2").replace(root, &format!("/{}", "0".repeat(32))), 403),
        ("\u{16}\u{3}\u{1}\r\n\r\n".into(), 400),
        (post("Origin: http://example.com\r\nContent-Length: 2"), 403),
        (post("Origin: http://localhost:8\r\nContent-Length: 2"), 403),
        (post("Origin: null\r\nContent-Length: 2"), 403),
        (post("Content-Length: 99999999999"), 413),
        (post("Content-Length: -2"), 400),
        (post("Transfer-Encoding: chunked"), 411),
        (post(&format!("Cookie: {}", "a".repeat(40_000))), 431),
        (post("Content-Length: 1"), 400),
        (post("Origin: http://localhost:9\r\nContent-Length: 2"), 200),
    ] {
        assert_eq!(viewer.send(&request).0, status, "{request:.80}");
    }
}

#[test]
fn head_gets_no_body_and_expect_gets_its_go_ahead() {
    let viewer = Viewer::start("KEEP");
    assert_eq!(
        viewer.send(&format!("HEAD {}/ HTTP/1.1\r\nHost: localhost\r\n\r\n", viewer.root)),
        (200, Vec::new())
    );

    let mut stream = BufReader::new(TcpStream::connect(&viewer.address).unwrap());
    let head = format!(
        "POST {}/api/state HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n",
        viewer.root
    );
    stream.get_mut().write_all(head.as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_line(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 100"), "{response}");
    stream.get_mut().write_all(b"{}").unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.contains("HTTP/1.1 200"), "{response}");
}
