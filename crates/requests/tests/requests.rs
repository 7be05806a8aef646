//! The service as a program on the other end of a pipe meets it.

use std::io::Read;

use serde_json::{Value, json};
use walkable::{Level, Settings, TileSize};
use walkable_requests::Service;

/// A floor of 20 by 20, with a navmesh for a guard and one for an ogre.
fn service() -> Service {
    let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
    let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]]).unwrap();
    let settings = Settings::default()
        .with_tile_size(TileSize::Cells(32))
        .with_dynamic(true)
        .with_agent("guard", 0.6, 2.0, 0.9)
        .with_agent("ogre", 2.4, 3.0, 0.9);
    Service::new(walkable::bake(&level, &settings).unwrap())
}

fn ask(service: &mut Service, request: Value) -> Value {
    serde_json::from_str(service.answer(request.to_string()).json()).unwrap()
}

fn serve(input: impl Read) -> Vec<String> {
    let mut replies = Vec::new();
    let send = |reply: walkable_requests::Reply| {
        replies.push(reply.json().to_owned());
        Ok(())
    };
    service().serve(input, send).unwrap();
    replies
}

const NEAREST: &str = r#"{"op": "nearest", "at": [9, 0, 9]}"#;
const NEAREST_REPLY: &str = r#"{"point":[9.0,0.0,9.0]}"#;

#[test]
fn a_bad_request_names_its_field_and_keeps_its_tag() {
    let mut service = service();
    for (fields, named) in [
        (r#""op": "fly""#, "nearest"),
        (r#""at": [1, 0, 1]"#, "`op`"),
        (r#""op": "nearest""#, "`at`"),
        (r#""op": "nearest", "at": [1, 0]"#, "`at`"),
        (r#""op": "nearest", "at": [1, 0, 1, 2]"#, "`at`"),
        (r#""op": "nearest", "at": [1e39, 0, 1]"#, "`at[0]`"),
        (r#""op": "nearest", "at": [1, 0, 1], "extent": [1, 1, 1]"#, "`extent`"),
        (r#""op": "nearest", "at": [1, 0, 1], "costs": {"mud": 2}"#, "costs"),
        (r#""op": "remove_link", "id": 1.5"#, "`id`"),
        (r#""op": "remove_link", "id": -1"#, "`id`"),
        (r#""op": "add_obstacle", "id": 1, "box": {"center": [1, 0, 1]}"#, "`half_extents`"),
        (
            r#""op": "add_geometry", "id": 1, "triangles": [[[0, 0, 0], [1, 0, 1]]]"#,
            "`triangles[0]`",
        ),
    ] {
        let reply = service.answer(format!("{{{fields}, \"tag\": [12345678901234567890123,\n1]}}"));
        let (kind, message) = reply.error().unwrap();
        assert!(kind == "bad_request" && message.contains(named), "{fields}: {message}");
        assert!(reply.json().ends_with(r#","tag":[12345678901234567890123,1]}"#));
    }
    for request in ["[]", "7", "{", "\u{0}"] {
        assert_eq!(service.answer(request).error().unwrap().0, "bad_request");
    }
}

#[test]
fn fields_may_be_null_repeated_or_written_with_a_point() {
    let request = r#"{"steps": 9, "op": "slide", "from": [9, 0, 9], "by": [1, 0, 0], "steps": 2.0, "extents": null, "costs": {"0": 2}}"#;
    assert_eq!(service().answer(request).json(), r#"{"points":[[10.0,0.0,9.0],[11.0,0.0,9.0]]}"#);
}

#[test]
fn lines_come_in_utf_8_or_utf_16_with_any_ending() {
    let text = format!("\u{feff}{NEAREST}\r\n\r\n{NEAREST}");
    let wide = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(serve(&bytes[..]), [NEAREST_REPLY; 2]);
    }
    assert!(serve(&wide(u16::to_le_bytes)[2..])[0].contains("UTF-16"));
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_next_is_answered() {
    let long = std::io::repeat(b' ').take(Service::LONGEST_REQUEST as u64 + 9);
    let replies = serve(long.chain(&b"{}\n"[..]).chain(NEAREST.as_bytes()));
    assert!(replies.len() == 2 && replies[0].contains("too_large") && replies[1] == NEAREST_REPLY);
}

#[test]
fn memory_stays_within_five_times_the_request_and_its_reply() {
    let zeros = "0,".repeat(200_000);
    let keys: String = (0..50_000).map(|key| format!("\"{key}\":0,")).collect();
    for request in [
        format!(r#"{{"op": "nearest", "at": [{zeros}0]}}"#),
        format!(r#"{{"op": "nearest", "at": [9, 0, 9], "tag": [{zeros}0]}}"#),
        format!(r#"{{{keys}"op": "nearest"}}"#),
        r#"{"op": "slide", "from": [9, 0, 9], "by": [1, 0, 0], "steps": 100000}"#.into(),
    ] {
        let mut service = service();
        let mut size = request.len();
        let peak =
            allocation_counter::measure(|| size += service.answer(&request).json().len()).bytes_max;
        assert!(
            request.len() + (peak as usize) < 5 * size,
            "{peak} bytes for {size}: {request:.40}"
        );
    }
}

#[test]
fn a_crowd_lasts_and_each_agent_walks_its_own_navmesh() {
    let mut service = service();
    let mut ask = |request| ask(&mut service, request);
    assert_eq!(ask(json!({"op": "tick", "dt": -1}))["error"], "invalid_argument");
    assert_eq!(ask(json!({"op": "add_agent", "id": 9, "at": [4, 0, 4]})), json!({}));
    assert_eq!(
        ask(json!({"op": "add_agent", "id": 2, "at": [4, 0, 14], "agent": "ogre", "speed": 3})),
        json!({})
    );
    assert_eq!(ask(json!({"op": "add_agent", "id": 2, "at": [9, 0, 9]}))["error"], "occupied");
    assert_eq!(
        ask(json!({"op": "set_target", "id": 9, "to": [16, 0, 4], "tag": "a"})),
        json!({"tag": "a"})
    );
    assert_eq!(ask(json!({"op": "set_velocity", "id": 2, "velocity": [3, 0, 0]})), json!({}));
    let before = ask(json!({"op": "tick", "steps": 0}));
    assert_eq!(ask(json!({"op": "tick", "steps": 4_000_000_000_u32}))["error"], "too_large");
    assert_eq!(ask(json!({"op": "tick", "steps": 0})), before);

    let agents = &ask(json!({"op": "tick", "steps": 200}))["agents"];
    assert_eq!(
        [&agents[0]["id"], &agents[1]["id"], &agents[1]["state"]],
        [&json!(2), &json!(9), &json!("arrived")]
    );
    assert!((16.5..17.7).contains(&agents[0]["at"][0].as_f64().unwrap()), "{agents}");
    assert_eq!(ask(json!({"op": "remove_agent", "id": 2})), json!({}));
    assert_eq!(ask(json!({"op": "remove_agent", "id": 2}))["error"], "not_found");
}

#[test]
fn a_tick_tells_of_a_chase_that_goes_over_a_link() {
    let mut service = service();
    let mut ask = |request| ask(&mut service, request);
    let wall = json!({"center": [10, 1, 10], "half_extents": [0.5, 2, 12]});
    for request in [
        json!({"op": "add_obstacle", "id": 1, "box": wall}),
        json!({"op": "add_link", "id": 7, "from": [7, 0, 10], "to": [13, 0, 10]}),
        json!({"op": "add_agent", "id": 1, "at": [18, 0, 16], "pushable": false}),
        json!({"op": "add_agent", "id": 2, "at": [3, 0, 10], "manual_links": true}),
        json!({"op": "set_target", "id": 2, "follow": 1, "stop_distance": 2}),
        json!({"op": "set_link_capacity", "id": 7, "capacity": 0}),
    ] {
        assert_eq!(ask(request)["error"], Value::Null);
    }
    let tick = || json!({"op": "tick", "steps": 80, "events": true});
    assert_eq!(ask(tick())["events"], json!([]));
    ask(json!({"op": "set_link_capacity", "id": 7}));
    let reply = ask(tick());
    assert_eq!(
        [&reply["events"][0]["event"], &reply["agents"][1]["link"]["id"]],
        [&json!("entered_link"), &json!(7)]
    );
    ask(json!({"op": "finish_link", "id": 2}));
    let events = &ask(tick())["events"];
    assert_eq!([&events[0]["event"], &events[1]["event"]], ["left_link", "arrived"]);
    assert_eq!(ask(json!({"op": "set_target", "id": 2, "follow": 2}))["error"], "bad_request");
    assert_eq!(ask(json!({"op": "set_link_capacity", "id": 8}))["error"], "not_found");
}

/// The answer for two agents that swap places, with these further fields.
fn swap(mut request: Value) -> Value {
    let [west, east] = [[2, 0, 9], [18, 0, 9]];
    request["op"] = "crowd".into();
    request["agents"] =
        json!([{ "from": west, "to": east }, { "from": east, "to": west, "speed": 1 }]);
    ask(&mut service(), request)
}

#[test]
fn each_agent_of_a_crowd_that_is_walked_at_once_gets_a_track_and_a_state() {
    let answer = swap(json!({ "steps": 140 }));
    assert_eq!(answer["states"], json!(["arrived", "moving"]));
    assert!(answer["tracks"][0][139][0].as_f64().unwrap() > 17.9);
    assert!(answer["tracks"][1][139].is_array() && answer["tracks"][1][140].is_null());
}

#[test]
fn crowds_out_of_range_are_refused() {
    assert_eq!(swap(json!({ "steps": 1_000_001 }))["error"], "too_large");
    assert_eq!(swap(json!({ "steps": 1_000_000, "dt": 5 }))["error"], "too_large");
    assert_eq!(swap(json!({ "steps": 1, "dt": -1 }))["error"], "invalid_argument");
    assert_eq!(swap(json!({ "steps": 1, "radius": 0 }))["error"], "invalid_argument");
}

#[test]
fn the_answer_to_changes_restores_every_kind_of_change() {
    let deck = json!([[[4.1, 0.3, 4], [4.1, 0.3, 9], [9, 0.3, 9]]]);
    let work = [
        json!({"op": "replace_geometry", "from": [4, 0, 4], "to": [9, 0, 9], "triangles": deck, "area": 2}),
        json!({"op": "add_geometry", "id": 1, "triangles": deck, "areas": [4]}),
        json!({"op": "add_obstacle", "id": 1, "box": {"center": [14, 1, 4], "half_extents": [1, 1, 2], "yaw": 33.3}}),
        json!({"op": "add_obstacle", "id": 2, "cylinder": {"base": [14, 0, 14], "radius": 2, "height": 2}, "area": 3}),
        json!({"op": "add_obstacle", "id": 3, "prism": {"points": [[2, 0, 14], [5, 0, 14], [5, 0, 17]], "bottom": 0, "top": 2}}),
        json!({"op": "add_link", "id": 1, "from": [2, 0, 2], "to": [18, 0, 18], "both_ways": false}),
        json!({"op": "set_flags", "from": [13, -1, 13], "to": [15, 1, 15], "area": 3, "flags": 0}),
    ];
    let [mut first, mut second] = [service(), service()];
    work.iter().for_each(|request| {
        assert!(ask(&mut first, request.clone())["error"].is_null(), "{request}")
    });
    let saved = ask(&mut first, json!({"op": "changes"}));
    let saved = saved["requests"].as_array().unwrap();
    saved.iter().for_each(|request| _ = ask(&mut second, request.clone()));
    assert!(saved.len() == work.len() && first.nav().to_bytes() == second.nav().to_bytes());
}

#[test]
fn a_loose_link_and_a_floor_that_faces_down_get_a_warning() {
    for request in [
        r#"{"op": "add_link", "id": 1, "from": [2, 0, 2], "to": [90, 0, 2]}"#,
        r#"{"op": "add_geometry", "id": 1, "triangles": [[[4, 3, 4], [9, 3, 9], [4, 3, 9]]]}"#,
    ] {
        let reply = service().answer(request);
        assert_eq!((reply.error(), reply.warnings().len()), (None, 1));
    }
}

/// Three floors in a row, and a shelf high over the first that only the rat fits on.
fn platforms() -> Service {
    let floors = [[0.0, 10.0, 0.0], [14.0, 10.0, 0.0], [28.0, 10.0, 0.0], [2.0, 2.4, 10.0]];
    let corners = |[x, side, y]: [f32; 3]| {
        [[x, y, 0.0], [x, y, 10.0], [x + side, y, 10.0], [x + side, y, 0.0]]
    };
    let triangles = [0, 4, 8, 12].map(|it| [[it, it + 1, it + 2], [it, it + 2, it + 3]]);
    let level = Level::from_triangles(floors.map(corners).concat(), triangles.concat()).unwrap();
    let settings = Settings::default().with_dynamic(true);
    let settings = settings.with_agent("ogre", 1.0, 2.0, 0.5).with_agent("rat", 0.2, 0.4, 0.3);
    Service::new(walkable::bake(&level, &settings).unwrap())
}

/// Makes requests that must succeed, and then gives the events of 200 steps.
fn events_after<const N: usize>(service: &mut Service, requests: [Value; N]) -> Vec<Value> {
    for request in requests {
        assert_eq!(ask(service, request)["message"], Value::Null);
    }
    let reply = ask(service, json!({"op": "tick", "steps": 200, "events": true}));
    reply["events"].as_array().unwrap().iter().map(|it| it["event"].clone()).collect()
}

fn link(id: u32, from: f32, to: f32) -> Value {
    json!({"op": "add_link", "id": id, "from": [from, 0, 5], "to": [to, 0, 5]})
}

#[test]
fn going_from_one_link_straight_to_the_next_is_reported() {
    let mut service = platforms();
    let agent = json!({"op": "add_agent", "id": 1, "at": [5, 0, 5], "manual_links": true});
    let order = json!({"op": "set_target", "id": 1, "to": [35, 0, 5]});
    let setup = [link(1, 8.0, 19.0), link(2, 19.1, 30.0), agent, order];
    assert_eq!(events_after(&mut service, setup), ["entered_link"]);
    let finish = json!({"op": "finish_link", "id": 1});
    assert_eq!(events_after(&mut service, [finish]), ["left_link", "entered_link"]);
}

#[test]
fn a_landing_place_that_is_rebuilt_in_mid_air_does_not_make_the_goal_unreachable() {
    let requests = [
        link(1, 8.0, 16.0),
        json!({"op": "add_agent", "id": 1, "at": [7, 0, 5]}),
        json!({"op": "set_target", "id": 1, "to": [22, 0, 5]}),
        json!({"op": "tick", "steps": 15}),
        json!({"op": "add_obstacle", "id": 1, "cylinder": {"base": [17, 0, 9], "radius": 0.5, "height": 2}}),
    ];
    assert_eq!(events_after(&mut platforms(), requests), ["left_link", "arrived"]);
}

#[test]
fn prey_on_another_storey_is_not_reached_from_below() {
    let requests = [
        json!({"op": "add_agent", "id": 1, "at": [3, 10, 5], "agent": "rat"}),
        json!({"op": "add_agent", "id": 2, "at": [3, 0, 5]}),
        json!({"op": "set_target", "id": 2, "follow": 1, "stop_distance": 2}),
    ];
    assert_eq!(events_after(&mut platforms(), requests), ["unreachable"]);
}

#[test]
fn a_links_capacity_goes_with_it() {
    let requests = [
        link(1, 8.0, 16.0),
        json!({"op": "set_link_capacity", "id": 1, "capacity": 0}),
        json!({"op": "remove_link", "id": 1}),
        link(1, 8.0, 16.0),
        json!({"op": "add_agent", "id": 1, "at": [5, 0, 5]}),
        json!({"op": "set_target", "id": 1, "to": [22, 0, 5]}),
    ];
    assert_eq!(events_after(&mut platforms(), requests), ["entered_link", "left_link", "arrived"]);
}

#[test]
fn a_door_opens_by_id_or_to_its_key_and_is_among_the_changes() {
    let [service, restored] = [&mut service(), &mut service()];
    let gate = json!({"center": [10, 1, 10], "half_extents": [0.05, 1, 12]});
    let door = json!({"op": "add_obstacle", "id": 1, "box": gate, "door": {"key": 3}});
    let end = |service: &mut Service, keys: &[u8], radius: f32| {
        let trip = json!({"op": "path", "from": [3, 0, 10], "to": [17, 0, 10], "keys": keys, "agent_radius": radius});
        let reply = ask(service, trip);
        (reply["points"].as_array().unwrap().last().unwrap()[0].as_f64().unwrap() * 10.0).round()
            / 10.0
    };
    ask(service, door);
    assert_eq!(
        [end(service, &[], 0.6), end(service, &[2], 1.5), end(service, &[2, 3], 1.5)],
        [9.3, 8.4, 17.0]
    );
    ask(service, json!({"op": "open_door", "id": 1}));
    let changes = ask(service, json!({"op": "changes"}));
    ask(restored, changes["requests"][0].clone());
    assert_eq!(end(restored, &[], 0.6), 17.0);
    ask(restored, json!({"op": "shut_door", "id": 1}));
    assert_eq!([end(restored, &[], 0.6), end(restored, &[3], 0.6)], [9.3, 17.0]);
}

#[test]
fn a_crowd_is_changed_listed_saved_and_shared_with_the_program() {
    let mut first = service();
    let nav = first.nav().clone();
    let own =
        u64::from(first.crowd_mut().add(&nav, [16.0, 0.0, 4.0], &nav.agent_settings(2.0)).unwrap());
    for request in [
        json!({"op": "add_agent", "id": 0, "at": [4, 0, 4]}),
        json!({"op": "set_target", "id": 0, "follow": own, "range": [3, 5]}),
        json!({"op": "set_agent", "id": 0, "radius": 1, "priority": 3}),
        json!({"op": "replan", "id": 0}),
    ] {
        assert_eq!(ask(&mut first, request), json!({}));
    }
    assert_eq!(
        ask(&mut first, json!({"op": "add_agent", "id": own + 1, "at": [9, 0, 9]}))["error"],
        "bad_request"
    );
    let agents = &ask(&mut first, json!({"op": "agents"}))["agents"];
    assert_eq!([&agents[0]["radius"], &agents[1]["id"]], [&json!(1.0), &json!(own)]);
    assert_eq!(agents[0]["order"], json!({"op": "set_target", "follow": own, "range": [3.0, 5.0]}));

    let mut second = service();
    let saved = &ask(&mut first, json!({"op": "save_crowd"}))["crowd"];
    assert_eq!(
        ask(&mut second, json!({"op": "restore_crowd", "crowd": "AAAA"}))["error"],
        "invalid_data"
    );
    assert_eq!(ask(&mut second, json!({"op": "restore_crowd", "crowd": saved})), json!({}));
    let [one, other] =
        [first, second].map(|mut it| ask(&mut it, json!({"op": "tick", "steps": 100})));
    assert_eq!(one, other);
    assert!((11.0..=13.0).contains(&one["agents"][0]["at"][0].as_f64().unwrap()), "{one}");
}

#[test]
fn questions_of_a_server_and_what_is_in_the_world() {
    let mut service = service();
    let mut ask = |request| ask(&mut service, request);
    let (from, to) = ([2, 0, 2], [18, 0, 2]);
    let distances =
        &ask(json!({"op": "distances", "from": from, "to": [to, [99, 0, 0]]}))["distances"];
    assert!((distances[0].as_f64().unwrap() - 16.0).abs() < 0.5 && distances[1].is_null());
    let allowed = [17, 15].map(|most| {
        ask(json!({"op": "check_move", "from": from, "to": to, "max_length": most}))["allowed"]
            .clone()
    });
    assert_eq!(allowed, [true, false]);
    assert_eq!(
        ask(json!({"op": "path", "from": from, "to": [18, 0, 18], "budget": 1, "best": false}))["status"],
        "out_of_budget"
    );

    let barrel = json!({"base": [9.0, 0.0, 9.0], "radius": 1.0, "height": 2.0});
    ask(json!({"op": "add_obstacle", "id": 3, "cylinder": barrel}));
    ask(json!({"op": "add_link", "id": 4, "from": from, "to": [99, 0, 0]}));
    let contents = ask(json!({"op": "contents"}));
    assert_eq!(
        [&contents["obstacles"][0]["cylinder"], &contents["loose_links"]],
        [&barrel, &json!([4])]
    );
}
