use walkable_level::{ErrorKind, Level, Link, Volume};

use crate::gset::{SETTINGS, set};
use crate::{SQUARE, assert_refused, describe_parts, plan_areas, read};

const MARKS: &str = "c 1 2 3 4 5 6 0.5 1 5 8\nv 3 1 -1 3\n0 0 0\n0 0 4\n4 0 0\n";

/// A sky box that shares a corner with the ground, after it a stray vertex, and then a pond.
fn scene() -> Level {
    let sky = "g Sky_Box\nusemtl Blue\nv 900 900 900\nv -900 900 900\nf 1 5 6\n";
    let pond = "v 0 -7 0\ng pond deep\nusemtl Water\nv 5 0 5\nf 1 2 8\n";
    read(format!("{SQUARE}g Ground\nusemtl Grass\nf 1 2 3 4\n{sky}{pond}")).unwrap()
}

fn areas(level: &Level) -> Vec<Option<u8>> {
    level.triangle_areas().collect()
}

#[test]
fn a_level_can_be_shared_between_threads() {
    let level = scene();
    let copy = level.clone();
    let counts = std::thread::scope(|scope| {
        scope.spawn(|| (level.parts().len(), { copy }.parts().len())).join()
    });
    assert_eq!(counts.unwrap(), (3, 3));
}

#[test]
fn triangles_from_memory_are_checked() {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    let level = Level::from_triangles(corners, [[0, 1, 2]]).unwrap();
    assert_eq!((level.format(), describe_parts(&level)), (None, vec!["0..1 //".into()]));
    assert_refused(Level::from_triangles(corners, [[0; 3]; 0]), ErrorKind::Empty, "no triangles");
    assert_refused(
        Level::from_triangles(corners, [[0, 1, 3]]),
        ErrorKind::InvalidArgument,
        "3 vertices",
    );
    assert_refused(
        Level::from_triangles([[f32::NAN; 3]], [[0; 3]]),
        ErrorKind::InvalidArgument,
        "vertex 0",
    );
}

#[test]
fn areas_go_by_material_or_by_range() {
    let mut level = scene();
    level.set_area("G*s", 2).unwrap();
    assert_eq!(areas(&level), [Some(2), Some(2), None, None]);
    level.set_triangle_area(1..3, 0).unwrap();
    assert_refused(
        level.set_area("water", 1),
        ErrorKind::NotFound,
        "use one of: Water, Blue, Grass",
    );
    assert_refused(level.set_area("Ground", 1), ErrorKind::NotFound, "no material named `Ground`");
    assert_refused(level.set_area("Water", 64), ErrorKind::InvalidArgument, "0 to 63");
    assert_refused(level.set_triangle_area(3..5, 1), ErrorKind::InvalidArgument, "0..4");
    assert_eq!(areas(&level), [Some(2), Some(0), Some(0), None]);
}

#[test]
fn excluding_takes_the_triangles_and_only_their_own_vertices() {
    for name in ["Sky_Box", "Blue", "Sky*", "*Box", "S*y*o*"] {
        let mut level = scene();
        level.set_area("Water", 1).unwrap();
        level.exclude(name).unwrap();
        assert_eq!(level.triangles(), [[0, 1, 2], [0, 2, 3], [0, 1, 5]]);
        assert_eq!(level.bounds(), [[0.0, -7.0, 0.0], [20.0, 0.0, 20.0]]);
        assert_eq!(describe_parts(&level), ["0..2 /Ground/Grass", "2..3 /pond deep/Water"]);
        assert_eq!(areas(&level), [None, None, Some(1)]);
    }
}

#[test]
fn excluding_needs_a_name_that_leaves_something() {
    let mut level = scene();
    for name in ["Sky", "Box*", "Sky_*_Box", ""] {
        assert_refused(level.exclude(name), ErrorKind::NotFound, "Sky_Box");
    }
    assert_refused(level.exclude("*"), ErrorKind::Empty, "leaves no triangles");
    level.exclude("deep").unwrap();
    assert_eq!(level.triangles().len(), 3);
}

#[test]
fn appending_keeps_both_levels_whole() {
    let (mut level, mut second) = (set(&format!("{SETTINGS}{MARKS}")).unwrap(), scene());
    second.set_area("Blue", 9).unwrap();
    level.append(second).unwrap();
    level.append(set(MARKS).unwrap()).unwrap();
    assert_eq!(level.triangles()[4..7], [[4, 8, 9], [4, 5, 11], [12, 13, 14]]);
    assert_eq!(describe_parts(&level)[2], "4..5 /Sky_Box/Blue");
    assert_eq!(areas(&level), [None, None, None, None, Some(9), None, None, None]);
    assert_eq!(
        (Vec::from_iter(level.links().map(Link::id)), level.volumes().len()),
        (vec![1000, 1001], 2)
    );
    assert_eq!(level.bounds(), [[-900.0, -7.0, 0.0], [900.0; 3]]);
    assert_eq!(level.recorded_settings().unwrap().bounds(), [[-900.0, -7.0, -3.0], [900.0; 3]]);
}

#[test]
fn scaling_takes_everything_along_or_changes_nothing() {
    let mut level = set(&format!("{SETTINGS}{MARKS}")).unwrap();
    for factor in [0.0, -1.0, f32::NAN, 2e37] {
        assert_refused(level.scale(factor), ErrorKind::InvalidArgument, "factor");
    }
    level.scale(2.0).unwrap();
    assert_eq!(level.bounds(), [[0.0; 3], [40.0, 0.0, 40.0]]);
    assert!(level.links().eq([&Link::new(1000, [2.0, 4.0, 6.0], [8.0, 10.0, 12.0], 1.0)]));
    assert!(level.volumes().eq([&Volume::new(
        [[0.0; 3], [0.0, 0.0, 8.0], [8.0, 0.0, 0.0]],
        -2.0,
        6.0,
        1
    )]));
    let recorded = level.recorded_settings().unwrap();
    assert_eq!(
        (recorded.cell_size(), recorded.agent_slope(), recorded.bounds()[1]),
        (1.0, 45.0, [42.0, 44.0, 46.0])
    );
}

#[test]
fn a_z_up_level_stands_up_with_its_marks() {
    let mut level = set(SETTINGS).unwrap();
    level
        .add_volume(Volume::new([[0.0, 0.0, 1.0], [4.0, 0.0, 1.0], [0.0, 4.0, 1.0]], -1.0, 3.0, 1))
        .unwrap();
    level.add_link(Link::new(0, [1.0, 2.0, 3.0], [4.0, 5.0, 6.0], 0.5)).unwrap();
    assert_refused(
        level.map_points(|[x, y, z]| [x, y, 1.0 / z]),
        ErrorKind::InvalidArgument,
        "finite",
    );
    level.map_points(|[x, y, z]| [x, z, -y]).unwrap();
    assert_eq!(level.bounds(), [[0.0; 3], [20.0, 20.0, 0.0]]);
    assert!(level.volumes().eq([&Volume::new(
        [[0.0, 1.0, 0.0], [4.0, 1.0, 0.0], [0.0, 1.0, -4.0]],
        -1.0,
        3.0,
        1
    )]));
    assert!(level.links().eq([&Link::new(0, [1.0, 3.0, -2.0], [4.0, 6.0, -5.0], 0.5)]));
    assert_eq!(
        level.recorded_settings().unwrap().bounds(),
        [[-1.0, -3.0, -22.0], [21.0, 23.0, 2.0]]
    );
}

#[test]
fn flipping_turns_floors_over() {
    let mut level = set("").unwrap();
    level.flip_winding();
    assert_eq!(plan_areas(&level), [-200.0, -200.0]);
}
