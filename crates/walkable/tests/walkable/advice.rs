//! Mistakes that people make, and the remedy that each is told.

use walkable::level::ReadOptions;
use walkable::{Bake, ErrorKind, Frame, Level, Settings, WarningKind};

use crate::levels::{Shapes, open, voxels};

fn changed(mut level: Level, change: impl FnOnce(&mut Level)) -> Level {
    change(&mut level);
    level
}

#[test]
fn a_failed_bake_names_the_setting_that_mends_it() {
    let (room, plain) = (Shapes::room(20.0).level(), Settings::default());
    let crawlspace = Shapes::room(20.0)
        .quad([[0.0, 1.5, 0.0], [20.0, 1.5, 0.0], [20.0, 1.5, 20.0], [0.0, 1.5, 20.0]])
        .level();
    let slope = Shapes::default()
        .quad([[0.0; 3], [0.0, 0.0, 20.0], [20.0, 10.0, 20.0], [20.0, 10.0, 0.0]])
        .level();
    let mistakes = [
        (changed(room.clone(), Level::flip_winding), plain.clone(), "try --flip-winding"),
        (
            changed(room.clone(), |level| {
                level.map_points(|point| Frame::ZUp.to_level(point)).unwrap()
            }),
            plain.clone(),
            "--frame z-up",
        ),
        (room.clone(), plain.clone().with_frame(Frame::ZUp), "--frame y-up"),
        (Shapes::room(40_000.0).level(), plain.clone(), "--preset unreal"),
        (open("levels/keep.obj"), Settings::unreal(), "--scale 100"),
        (open("levels/keep.obj"), Settings::unreal().with_scale(0.5), "--scale 50"),
        (room.clone(), plain.clone().with_agent_radius(15.0), "lower --agent-radius"),
        (room.clone(), voxels(plain.clone()).with_region_min(100.0), "--region-min"),
        (crawlspace, plain.clone(), "--agent-height"),
        (slope, plain.clone().with_agent_slope(20.0), "--agent-slope"),
        (room, plain.with_tiles([5, 5], [6, 6]), "--tiles"),
    ];
    for (level, settings, remedy) in mistakes {
        let error = walkable::bake(&level, &settings).unwrap_err();
        let message = error.spelled(|name, value| format!("--{name} {}", value.unwrap_or("")));
        assert!(message.contains(remedy), "no {remedy} in: {message}");
        let message = error.to_string();
        assert!(message.contains('`') && !message.contains("--"), "a flag in: {message}");
    }
}

#[test]
fn a_doubtful_bake_is_warned_of_before_it_starts() {
    let exported = Level::from_bytes(
        b"# UnrealEd OBJ exporter\nv 0 0 0\nv 0 0 900\nv 900 0 900\nf 1 2 3\n",
        &ReadOptions::default(),
    )
    .unwrap();
    let cases = [
        (open("levels/keep.obj"), Settings::default(), None),
        (open("levels/yard.obj"), Settings::unreal(), None),
        (exported.clone(), Settings::unreal(), None),
        (exported, Settings::unreal().with_frame(Frame::UnrealNav), Some(WarningKind::Frame)),
        (
            open("levels/yard.obj"),
            Settings::default().with_agent_height(2.0),
            Some(WarningKind::Units),
        ),
        (
            open("levels/hills.obj"),
            Settings::default().with_flip_winding(true),
            Some(WarningKind::Winding),
        ),
        (
            open("levels/hills.obj"),
            Settings::default().with_frame(Frame::ZUp),
            Some(WarningKind::Frame),
        ),
        (
            open("levels/keep.obj"),
            voxels(Settings::default()).with_agent_radius(0.35),
            Some(WarningKind::Rounding),
        ),
        (open("levels/keep.obj"), Settings::default().with_agent_radius(0.35), None),
        (
            open("levels/keep.obj"),
            Settings::default().with_region_min(3.0),
            Some(WarningKind::Unused),
        ),
        (open("levels/keep.obj"), voxels(Settings::default()).with_region_min(3.0), None),
    ];
    for (number, (level, settings, kind)) in cases.into_iter().enumerate() {
        assert_eq!(
            Bake::new(&level, &settings).unwrap().warnings().next().map(|warning| warning.kind()),
            kind,
            "case {number}"
        );
    }
}

#[test]
fn one_agent_with_nowhere_to_stand_is_a_warning() {
    let nav = Shapes::room(10.0).bake(
        &Settings::default().with_agent("rat", 0.3, 0.6, 0.4).with_agent("dragon", 9.0, 8.0, 2.0),
    );
    assert!(nav.warnings().any(|warning| warning.kind() == WarningKind::NothingWalkable
        && warning.to_string().contains("dragon")));
    assert_eq!(
        nav.for_agent("dragon").unwrap().nearest([5.0, 0.0, 5.0]).unwrap_err().kind(),
        ErrorKind::OffMesh
    );
}

#[test]
fn a_point_off_the_mesh_is_told_in_the_users_coordinates() {
    let nav = walkable::bake(&open("levels/yard.obj"), &Settings::unreal()).unwrap();
    let message = nav.path([0.0; 3], [1.0, 2.0, 9000.0]).unwrap_err().to_string();
    assert!(message.contains("[1.0, 2.0, 9000.0]") && message.contains("Z up"), "{message}");
}

#[test]
fn a_level_in_other_units_or_axes_is_refused_unless_the_user_speaks_of_them() {
    let mut on_its_side = open("levels/hills.obj");
    on_its_side.map_points(|point| Frame::ZUp.to_user(point)).unwrap();
    let usual = Settings::default;
    for (level, cure, answers) in [
        (
            open("levels/yard.obj"),
            "`preset = unreal`",
            [usual().with_scale(1.0), Settings::unreal()],
        ),
        (on_its_side, "`frame = z-up`", [Frame::YUp, Frame::ZUp].map(|it| usual().with_frame(it))),
    ] {
        let error = Bake::new(&level, &usual()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::InvalidSetting && error.to_string().contains(cure),
            "{error}"
        );
        assert!(answers.iter().all(|settings| Bake::new(&level, settings).is_ok()));
    }
}
