use walkable_level::{Direction, Level, Units, UpAxis};

use crate::{SQUARE, corpus, fixture, read};

fn guesses(level: &Level) -> (UpAxis, bool, Units) {
    let survey = level.survey();
    (survey.up_axis(), survey.floors_flipped(), survey.units())
}

/// Tries a level that is in metres with every mix of mistakes.
fn assert_mistakes_are_seen(level: &Level) {
    for units in [Units::Meters, Units::Centimeters, Units::Millimeters] {
        for (up_axis, flipped) in
            [(UpAxis::Y, false), (UpAxis::Y, true), (UpAxis::Z, false), (UpAxis::Z, true)]
        {
            let mut level = level.clone();
            level.scale(units.per_meter().unwrap()).unwrap();
            if up_axis == UpAxis::Z {
                level.map_points(|[x, y, z]| [x, -z, y]).unwrap();
            }
            if flipped {
                level.flip_winding();
            }
            assert_eq!(guesses(&level), (up_axis, flipped, units), "{}", level.name());
        }
    }
}

/// A closed box that faces outwards.
fn solid(low: [f32; 3], high: [f32; 3]) -> Level {
    let vertices = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 0 1 1\nv 1 1 1\nv 1 1 0\n";
    let mut level =
        read(format!("{vertices}f 5 6 7 8\nf 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8"))
            .unwrap();
    level
        .map_points(|at| [0, 1, 2].map(|axis| low[axis] + at[axis] * (high[axis] - low[axis])))
        .unwrap();
    level
}

#[test]
fn mistakes_are_seen_in_terrain_and_in_closed_solids() {
    for (name, to_meters) in [("hills.obj", 1.0), ("keep.obj", 1.0), ("yard.obj", 0.01)] {
        let mut level = Level::open(fixture(name)).unwrap();
        level.scale(to_meters).unwrap();
        assert_mistakes_are_seen(&level);
    }
}

#[test]
fn mistakes_are_seen_in_a_sample_of_a_large_level() {
    let keep = Level::open(fixture("keep.obj")).unwrap();
    let mut town = keep.clone();
    for at in 1..100 {
        let mut next = keep.clone();
        next.map_points(|[x, y, z]| [x + 64.0 * (at % 10) as f32, y, z + 52.0 * (at / 10) as f32])
            .unwrap();
        town.append(next).unwrap();
    }
    assert_mistakes_are_seen(&town);
}

#[test]
fn mistakes_are_seen_in_other_peoples_levels() {
    for name in ["castle", "nav_test", "undulating"] {
        let Some(path) = corpus(&format!("levels/{name}.obj")) else { return };
        assert_mistakes_are_seen(&Level::open(path).unwrap());
    }
    for name in ["dungeon", "house", "twisted"] {
        let Some(path) = corpus(&format!("levels/{name}.obj")) else { return };
        assert_eq!(
            guesses(&Level::open(path).unwrap()),
            (UpAxis::Y, false, Units::Meters),
            "{name}"
        );
    }
}

#[test]
fn a_lone_floor_is_enough() {
    let floor = |side: &str, face: &str| guesses(&read(SQUARE.replace("20", side) + face).unwrap());
    assert_eq!(floor("20", "f 1 2 3 4"), (UpAxis::Y, false, Units::Meters));
    assert_eq!(floor("20", "f 4 3 2 1"), (UpAxis::Y, true, Units::Meters));
    assert_eq!(floor("20", "f 1 2 3 4\nf 4 3 2 1"), (UpAxis::Y, false, Units::Meters));
    assert_eq!(floor("40000", "f 1 2 3 4"), (UpAxis::Y, false, Units::Centimeters));
    assert_eq!(floor("2000", "f 1 2 3 4"), (UpAxis::Y, false, Units::Unknown));
    assert_eq!(floor("0.2", "f 1 2 3 4"), (UpAxis::Y, false, Units::Unknown));
    assert_eq!(floor("0", "f 1 2 3 4"), (UpAxis::Y, false, Units::Unknown));
}

#[test]
fn sound_levels_of_odd_shapes_raise_no_alarm() {
    let mut room = solid([0.0; 3], [12.0, 3.0, 9.0]);
    room.flip_winding();
    let mut tower = solid([0.0; 3], [10.0, 60.0, 0.3]);
    tower.append(solid([0.0, 0.0, 10.0], [10.0, 60.0, 10.3])).unwrap();
    for height in (0..20).map(|storey| 3.0 * storey as f32) {
        tower.append(solid([0.0, height, 0.0], [10.0, height + 0.3, 10.0])).unwrap();
    }
    let corners = "v 0 0 0\nv 0 0 3\nv 50 0 3\nv 50 0 0\nv 0 4 0\nv 0 4 3\nv 50 4 3\nv 50 4 0\n";
    let corridor = read(format!("{corners}f 1 2 3 4\nf 1 4 8 5\nf 2 3 7 6")).unwrap();
    for (name, level) in [("room", room), ("tower", tower), ("corridor", corridor)] {
        assert_eq!(guesses(&level), (UpAxis::Y, false, Units::Meters), "{name}");
    }
}

#[test]
fn shares_and_size_are_measured() {
    let mut level = solid([0.0; 3], [1.0, 2.0, 4.0]);
    level.append(read("v 0 0 0\nv 0 0 4\nv 1 0 4\nv 1 0 0\nf 4 3 2 1").unwrap()).unwrap();
    let survey = level.survey();
    let directions =
        [Direction::PositiveX, Direction::PositiveY, Direction::NegativeY, Direction::NegativeZ];
    assert_eq!(directions.map(|direction| survey.facing(direction) * 32.0), [8.0, 4.0, 8.0, 2.0]);
    assert_eq!(survey.size(), [1.0, 2.0, 4.0]);
}

#[test]
fn a_tall_and_narrow_level_is_not_taken_for_centimeters() {
    let corners = |y: f32| [[0.0, y, 0.0], [0.0, y, 12.0], [12.0, y, 12.0], [12.0, y, 0.0]];
    let vertices = [-2000.0, 0.0, 2000.0].into_iter().flat_map(corners);
    let triangles =
        [0, 4, 8].into_iter().flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]);
    let tower = Level::from_triangles(vertices, triangles).unwrap();
    assert_eq!(tower.survey().units(), Units::Meters);
}
