//! What Unreal's `ExportNavigation` adds to an OBJ.

use walkable::{Frame, Level, Nav, Settings, TileSize, WarningKind};

use crate::levels::from_text;

const SETTINGS: &str = "rd_bbox 0 -200 0 2964 500 3952\nrd_agh 144\nrd_agr 35\nrd_cs 19\nrd_ch 10\n\
    rd_amc 0.00000\nrd_wc 4\nrd_ams 44\nrd_rmis 0\nrd_rmas 21\nrd_mel 63\nrd_mvpp 6\nrd_ts 52\n";

fn export(side: u32) -> Level {
    let area = |area: u8, x: u32| {
        let corners = [[x, 600], [x, 1400], [x + 800, 1400], [x + 800, 600]];
        format!(
            "AE {area} 4 -110 110\n{}",
            corners.map(|[x, z]| format!("Av {x} 0 {z}\n")).concat()
        )
    };
    let floor = format!("v 0 0 0\nv 0 0 {side}\nv {side} 0 {side}\nv {side} 0 0\nf 1 2 3 4\n");
    from_text(
        &[floor, area(0, 600), "AE 0 0 0 0\n".into(), area(7, 1800), SETTINGS.into()].concat(),
    )
}

fn area_at(nav: &Nav, x: f32, z: f32) -> Option<u8> {
    let found = nav.mesh().nearest([x, 0.0, z], [1.0, 50.0, 1.0], &walkable::StandardFilter::new());
    Some(nav.mesh().polygon(found.ok()?.polygon()).unwrap().area())
}

fn bake(level: &Level, settings: Settings) -> Nav {
    walkable::bake(level, &settings).unwrap()
}

#[test]
fn an_export_brings_its_frame_its_areas_and_its_settings() {
    let plain = bake(&export(4000), Settings::default());
    let unrecorded = bake(&export(4000), Settings::default().with_level_settings(false));
    let own = bake(&export(4000), Settings::unreal().with_agent_height(200.0));
    for (nav, height, beyond_the_box) in
        [(&plain, 144.0, None), (&unrecorded, 180.0, Some(0)), (&own, 200.0, None)]
    {
        let areas = [400.0, 1000.0, 2200.0, 3500.0].map(|x| area_at(nav, x, 1000.0));
        assert_eq!(areas, [Some(0), None, Some(7), beyond_the_box]);
        assert_eq!((nav.frame(), nav.agent_size().height()), (Frame::UnrealNav, height));
        assert!(nav.warnings().all(|it| it.kind() != WarningKind::Frame));
    }
    let settings = plain.settings();
    assert_eq!([settings.agent_climb(), settings.edge_max_length()], [40.0, 63.0 * 19.0]);
    assert_eq!(settings.tile_size(), TileSize::Cells(52));
    assert_eq!(bake(&export(4000), Settings::default().with_frame(Frame::YUp)).frame(), Frame::YUp);
}

#[test]
fn an_export_is_baked_in_centimeters_unless_the_user_wants_meters() {
    let editor = from_text("# UnrealEd OBJ exporter\nv 0 0 0\nv 0 0 900\nv 900 0 900\nf 1 2 3\n");
    let gltf = from_text(
        r#"{"asset": {"version": "2.0", "generator": "Unreal Engine 5.4"},
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAABBBAAAQQQAAAAAAABBB"}]}"#,
    );
    let mut enlarged = gltf.clone();
    enlarged.scale(100.0).unwrap();
    let usual = Settings::default;
    for (level, settings, scale, height) in [
        (&editor, usual(), 1.0, 180.0),
        (&editor, usual().with_scale(0.01), 0.01, 1.8),
        (&gltf, usual(), 100.0, 180.0),
        (&gltf, Settings::unreal(), 100.0, 180.0),
        (&gltf, usual().with_agent_radius(0.4), 1.0, 1.8),
        (&enlarged, Settings::unreal(), 1.0, 180.0),
    ] {
        let nav = bake(level, settings);
        assert_eq!((nav.frame(), nav.settings().scale()), (Frame::Unreal, scale));
        assert!((nav.agent_size().height() / height - 1.0).abs() < 1e-5);
    }
}

#[test]
fn settings_in_other_units_than_the_geometry_are_converted_with_a_word() {
    let nav = bake(&export(40), Settings::default().with_scale(100.0));
    let is_about_units = |it: &&walkable::Warning| it.to_string().contains("centimeters");
    assert_eq!(nav.warnings().find(is_about_units).unwrap().kind(), WarningKind::Level);
    assert!((nav.agent_size().height() - 144.0).abs() < 1e-3);
    assert_eq!([400.0, 1000.0].map(|x| area_at(&nav, x, 1000.0)), [Some(0), None]);
}

#[test]
fn half_an_area_is_named() {
    let floor = "v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n";
    let cut_short = format!("{floor}AE 0 4 0 1\nAv 0 0 0\n");
    assert!(from_text(&cut_short).notes().next().unwrap().contains("line 5"));
}
