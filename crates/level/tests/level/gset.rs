use walkable_level::{Error, ErrorKind, Format, Level, Link, RecordedPartition, Volume};

use crate::{SQUARE, assert_refused, fixture, open, read};

pub(crate) const SETTINGS: &str =
    "s 0.5 0.25 2 0.75 1 45 8 20 12 1.5 5.000000 6 3 2 -1 -2 -3 21 22 23 32.000000\n";

fn mesh() -> Vec<u8> {
    format!("{SQUARE}f 1 2 3 4\n").into()
}

pub(crate) fn set(lines: &str) -> Result<Level, Error> {
    open(&[("a.gset", format!("f floor.obj\n{lines}").as_bytes()), ("floor.obj", &mesh())])
}

#[test]
fn links_and_volumes_come_in_order() {
    let level = Level::open(fixture("keep.gset")).unwrap();
    assert_eq!((level.format(), level.triangles().len()), (Some(Format::Gset), 1760));
    assert_eq!(level.recorded_settings(), None);
    let jump = Link::new(1000, [-20.0, 3.0, 17.0], [-13.0, 0.0, 15.0], 0.6).with_both_ways(false);
    let ladder = Link::new(1001, [0.0, 2.0, 14.0], [0.0, 0.0, 8.5], 0.6);
    assert_eq!(Vec::from_iter(level.links()), [&jump, &ladder]);
    assert_eq!(Vec::from_iter(level.volumes().map(Volume::area)), [1, 3, 4, 0]);
    let hole =
        Volume::new([[-2.0, 0.0, -22.0], [0.0, 0.0, -14.0], [3.0, 0.0, -21.0]], -1.0, 3.0, 0);
    assert_eq!(level.volumes().last(), Some(&hole));
}

#[test]
fn settings_are_read_in_recast_demos_order() {
    let level = set(SETTINGS).unwrap();
    let read = level.recorded_settings().unwrap();
    assert_eq!(
        [read.cell_size(), read.cell_height(), read.region_min(), read.region_merge()],
        [0.5, 0.25, 8.0, 20.0]
    );
    assert_eq!(
        [read.agent_height(), read.agent_radius(), read.agent_climb(), read.agent_slope()],
        [2.0, 0.75, 1.0, 45.0]
    );
    assert_eq!([read.edge_max_length(), read.edge_max_error()], [12.0, 1.5]);
    assert_eq!([read.detail_distance(), read.detail_error()], [6.0, 3.0]);
    assert_eq!(
        (read.verts_per_poly(), read.partition(), read.tile_size()),
        (5, RecordedPartition::Layers, 32)
    );
    assert_eq!(read.bounds(), [[-1.0, -2.0, -3.0], [21.0, 22.0, 23.0]]);
    assert_eq!(
        set(&SETTINGS.replace("32.000000", "")).unwrap().recorded_settings().unwrap().tile_size(),
        0
    );
}

#[test]
fn the_mesh_is_found_wherever_recast_demo_left_it() {
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.gset", b"Meshes/floor.obj", "Meshes/floor.obj"),
        ("a.gset", b"Meshes/floor.obj", "floor.obj"),
        ("Sets/a.gset", b"Meshes\\floor.obj", "Meshes/floor.obj"),
        ("a.gset", b"D:\\Recast\\Meshes\\Floor.OBJ", "floor.obj"),
        ("a.gset", b"\"my  floor #2.obj\"", "my  floor #2.obj"),
        ("a.gset", "바닥.obj".as_bytes(), "바닥.obj"),
        ("바닥.gset", b"\xb9\xd9\xb4\xda.obj", "바닥.obj"),
    ];
    for (name, written, place) in cases {
        let level = open(&[(name, &[b"f ", written].concat()), (place, &mesh())]);
        assert_eq!(level.unwrap().triangles().len(), 2, "{place}");
    }
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    for (lines, kind, words) in [
        ("c 0 0 0 1 1 1 0.6", ErrorKind::Malformed, "7 numbers, not 10"),
        ("c 0 0 0 1 1 inf 0.6 1 5 8", ErrorKind::Malformed, "`inf`"),
        ("c 0 0 0 1 1 1 -1 1 5 8", ErrorKind::InvalidArgument, "radius -1"),
        ("c 0 0 0 1 1 1 1 1 64 8", ErrorKind::InvalidArgument, "0 to 63"),
        ("c 0 0 0 1 1 1 1 1 5 65536", ErrorKind::InvalidArgument, "0 to 65535"),
        ("v 3 1 0 1\n0 0 0\n1 0 0", ErrorKind::Malformed, "3 points, but 2 follow"),
        ("v 2 1 0 1\n0 0 0\n1 0 0", ErrorKind::InvalidArgument, "at least 3"),
        ("v 3.5 1 0 1", ErrorKind::InvalidArgument, "whole number"),
        ("v 3 1 5 1\n0 0 0\n1 0 0\n0 0 1", ErrorKind::InvalidArgument, "from height 5 to 1"),
        ("0 0 0", ErrorKind::Malformed, "no volume"),
        ("s 0.3 0.2", ErrorKind::Malformed, "2 numbers, not 21"),
        (&SETTINGS.replace("3 2 -1", "3 3 -1"), ErrorKind::InvalidArgument, "partition is 3"),
        (&SETTINGS.replace("21", "-21"), ErrorKind::InvalidArgument, "inside out"),
        ("f floor.obj", ErrorKind::Malformed, "second mesh"),
    ] {
        assert_refused(set(lines), kind, "a.gset:2: ");
        assert_refused(set(lines), kind, words);
    }
}

#[test]
fn a_bad_mesh_is_the_one_blamed() {
    let set: (_, &[u8]) = ("a.gset", b"\n\nf floor.obj");
    assert_refused(open(&[set]), ErrorKind::Io, "a.gset:3: the mesh `floor.obj` was not found");
    assert_refused(open(&[set, ("floor.obj", b"v 1")]), ErrorKind::Malformed, "floor.obj:1: ");
    assert_refused(open(&[set, ("floor.obj", set.1)]), ErrorKind::Unsupported, "only names a mesh");
    assert_refused(open(&[("a.gset", SETTINGS.as_bytes())]), ErrorKind::Empty, "names no mesh");
    assert_refused(read(set.1), ErrorKind::Unsupported, "by its path");
}
