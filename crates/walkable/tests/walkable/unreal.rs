//! What Unreal's `ExportNavigation` adds to an OBJ.

use walkable::{ErrorKind, Level, Nav, Overrides, Settings, TileSize, WarningKind};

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

fn bake(level: &Level, scale: &str) -> Nav {
    let overrides =
        Overrides::new().with_named("level-settings", "true").with_named("scale", scale);
    walkable::bake(level, &overrides.settings_for(level).unwrap()).unwrap()
}

#[test]
fn areas_always_apply_and_settings_on_request() {
    let unasked = walkable::bake(&export(4000), &Settings::unreal()).unwrap();
    assert!(unasked.warnings().any(|it| it.to_string().contains("`level-settings`")));
    let asked = bake(&export(4000), "1");
    for (nav, beyond_the_box) in [(&unasked, Some(0)), (&asked, None)] {
        let areas = [400.0, 1000.0, 2200.0, 3500.0].map(|x| area_at(nav, x, 1000.0));
        assert_eq!(areas, [Some(0), None, Some(7), beyond_the_box]);
    }
    let settings = asked.settings();
    assert_eq!([settings.agent_climb(), settings.edge_max_length()], [40.0, 63.0 * 19.0]);
    assert_eq!(settings.tile_size(), TileSize::Cells(52));
}

#[test]
fn settings_in_other_units_than_the_geometry_are_converted_with_a_word() {
    let nav = bake(&export(40), "100");
    let is_about_units = |it: &&walkable::Warning| it.to_string().contains("centimeters");
    assert_eq!(nav.warnings().find(is_about_units).unwrap().kind(), WarningKind::Level);
    assert!((nav.agent_size().height() - 144.0).abs() < 1e-3);
    assert_eq!([400.0, 1000.0].map(|x| area_at(&nav, x, 1000.0)), [Some(0), None]);
}

#[test]
fn missing_settings_and_half_an_area_are_named() {
    let floor = "v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n";
    let asked = Settings::default().with_level_settings(true);
    assert_eq!(walkable::bake(&from_text(floor), &asked).unwrap_err().kind(), ErrorKind::NotFound);
    let cut_short = format!("{floor}AE 0 4 0 1\nAv 0 0 0\n");
    assert!(from_text(&cut_short).notes().next().unwrap().contains("line 5"));
}
