//! Which faces stay fans, and what becomes of the rest.

use walkable_level::{Level, ReadOptions};

use crate::{corpus, describe_parts, plan_areas, read};

const NOTCHED: [[f32; 2]; 6] =
    [[0.0, 20.0], [8.0, 20.0], [8.0, 8.0], [20.0, 8.0], [20.0, 0.0], [0.0, 0.0]];

fn face(corners: impl IntoIterator<Item = [f32; 3]>) -> String {
    let vertices: String =
        corners.into_iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")).collect();
    let indices: String =
        (1..=vertices.lines().count()).rev().map(|back| format!(" -{back}")).collect();
    format!("{vertices}f{indices}\n")
}

fn floor(outline: &[[f32; 2]]) -> String {
    face(outline.iter().map(|&[x, z]| [x, 0.0, z]))
}

fn is_fanned(bytes: &[u8]) -> bool {
    let fans = Level::from_bytes(bytes, &ReadOptions::default().with_fan_faces(true)).unwrap();
    read(bytes).unwrap().triangles() == fans.triangles()
}

#[test]
fn a_notch_is_kept_unless_fans_are_asked_for() {
    let covered = |options| {
        let level = Level::from_bytes(floor(&NOTCHED).as_bytes(), &options).unwrap();
        plan_areas(&level).iter().map(|area| area.abs()).sum::<f64>()
    };
    assert_eq!(covered(ReadOptions::default()), 256.0);
    assert!(covered(ReadOptions::default().with_fan_faces(true)) > 256.0);
}

#[test]
fn random_outlines_are_covered_once_in_any_plane_and_winding() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..300 {
        let count = random.usize(4..40);
        let corner = |at: usize| {
            let (angle, radius) =
                (at as f32 * std::f32::consts::TAU / count as f32, 1.0 + 9.0 * random.f32());
            [radius * angle.cos(), radius * angle.sin()]
        };
        let mut outline = Vec::from_iter((0..count).map(corner));
        if random.bool() {
            outline.reverse();
        }
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let area: f64 = edges.map(|(a, b)| f64::from(a[1] * b[0] - a[0] * b[1]) / 2.0).sum();

        let turn = random.usize(0..3);
        let tilted =
            outline.iter().map(|&[x, z]| [0, 1, 2].map(|axis| [x, 0.3 * x, z][(axis + turn) % 3]));
        let mut level = read(face(tilted)).unwrap();
        level.map_points(|point| [0, 1, 2].map(|axis| point[(axis + 3 - turn) % 3])).unwrap();
        let areas = plan_areas(&level);
        let (signed, covered) =
            (areas.iter().sum::<f64>(), areas.iter().map(|area| area.abs()).sum::<f64>());
        assert!((signed - area).abs() < 1e-3 && covered < area.abs() * 1.005, "{outline:?}");
    }
}

#[test]
fn faces_that_a_fan_covers_stay_fans() {
    let faces = [
        (
            "a twisted quad",
            face([[0.0, 0.0, 0.0], [0.0, 0.9, 1.0], [1.0, -0.2, 1.0], [1.0, 0.7, 0.0]]),
        ),
        (
            "corners in a line",
            floor(&[[0.0, 0.0], [0.0, 1.0], [0.0, 2.0], [2.0, 2.0], [2.0, 0.0], [1.0, 0.0]]),
        ),
        (
            "a line bent by rounding",
            floor(&[[0.0, 0.0], [0.334, 1.0], [0.667, 2.0], [1.0, 3.0], [5.0, 0.0]]),
        ),
        ("a dart from its notch", floor(&[[1.0, 1.0], [0.0, 5.0], [3.0, 0.0], [-3.0, -3.0]])),
        ("a point", floor(&[[1.0, 1.0]; 5])),
        ("a bow tie", floor(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]])),
    ];
    for (what, text) in faces {
        assert!(is_fanned(text.as_bytes()), "{what}");
    }
}

#[test]
fn parts_follow_when_a_face_needs_fewer_triangles() {
    let repeated = [&NOTCHED[..3], &NOTCHED[2..]].concat();
    let level = read(format!("g a\n{}g b\n{}", floor(&repeated), floor(&NOTCHED))).unwrap();
    assert_eq!(describe_parts(&level), ["0..4 /a/", "4..8 /b/"]);
    assert_eq!(plan_areas(&level).iter().map(|area| area.abs()).sum::<f64>(), 512.0);
}

#[test]
fn real_quads_stay_fans_and_real_concave_faces_do_not() {
    for (name, fanned) in [("twisted", true), ("nav_test", false)] {
        let Some(path) = corpus(&format!("levels/{name}.obj")) else { return };
        assert_eq!(is_fanned(&std::fs::read(path).unwrap()), fanned, "{name}");
    }
}

#[test]
fn a_repeated_corner_adds_nothing_unless_fans_are_asked_for() {
    let text = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3 1\nf 1 2 1\nf 3 3 3\nf 1 2 2 3\n".as_bytes();
    assert_eq!(read(text).unwrap().triangles(), [[0, 1, 2]; 2]);
    let fans = Level::from_bytes(text, &ReadOptions::default().with_fan_faces(true)).unwrap();
    assert_eq!(fans.triangles().len(), 6);
}
