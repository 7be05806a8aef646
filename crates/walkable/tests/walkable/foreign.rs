//! The navmesh files of other programs.

use std::fs;

use fastlz_rs::CompressionLevel;
use walkable::{Bake, ErrorKind, FileFormat, Frame, Nav, RefWidth};

use crate::levels::{assert_arrives, assert_near, corpus, open, tiled, voxels};
use crate::other_writers::{Export, tile_cache};

fn keep(corners: u32) -> Nav {
    let baked = walkable::bake(&open("levels/keep.gset"), &tiled(64).with_verts_per_poly(corners));
    Nav::from_bytes(&baked.unwrap().mesh().to_bytes(RefWidth::Bits32).unwrap().bytes).unwrap()
}

fn every_file(nav: &Nav) -> Vec<(FileFormat, Vec<u8>)> {
    let [narrow, wide] = [RefWidth::Bits32, RefWidth::Bits64].map(|it| Export::new(nav, it));
    let mut files =
        vec![(FileFormat::KbEngine, narrow.kbengine()), (FileFormat::EqEmu, narrow.eqemu())];
    files.extend([true, false].map(|is_old| (FileFormat::Unreal4, wide.unreal_4(is_old, &[]))));
    files.extend([0, 2, 3].map(|release| (FileFormat::Unreal5, wide.unreal_5(release))));
    files.push((FileFormat::Recast4j, wide.recast4j(1, 7, 6, true)));
    for (set, version, corners) in [(0x8801, 0x8807, 6), (0x8801, 0x8808, 8), (0x8802, 0x8809, 12)]
    {
        let write = |is_big| (FileFormat::Recast4j, wide.recast4j(set, version, corners, is_big));
        files.extend([true, false].map(write));
    }
    files
}

#[track_caller]
fn assert_same(got: &Nav, wanted: &Nav) {
    assert!(got.mesh().tiles().eq(wanted.mesh().tiles()), "{:?}", got.file_format());
    assert!(got.links().eq(wanted.links()) && wanted.links().count() > 1);
    assert_eq!(got.mesh().island_count(), wanted.mesh().island_count());
}

#[test]
fn every_wrapper_holds_the_same_navmesh() {
    let nav = keep(6);
    for (format, bytes) in every_file(&nav) {
        let read = Nav::from_bytes(&bytes).unwrap();
        assert!(Nav::recognizes(&bytes[..64]));
        assert_eq!(read.file_format(), Some(format));
        assert_same(&read, &nav);
    }
    let triangles = keep(3);
    let bytes = Export::new(&triangles, RefWidth::Bits64).recast4j(0x8801, 0x8807, 3, true);
    assert_same(&Nav::from_bytes(&bytes).unwrap(), &triangles);
}

#[test]
fn a_polygon_of_many_corners_is_read_and_saved_whole() {
    const CORNERS: usize = 12;
    let ring = (0..CORNERS)
        .map(|at| glam::Vec2::from_angle(at as f32 * -std::f32::consts::FRAC_PI_6) * 10.0);
    let big = |values: &[u32]| Vec::from_iter(values.iter().flat_map(|it| it.to_be_bytes()));
    let floats = |values: &[f32]| big(&Vec::from_iter(values.iter().map(|it| it.to_bits())));
    let tile = [
        big(&[0x444e_4156, 0x8809, 0, 0, 0, 0, 1, 12, 0, 1, 0, 10, 0, 0, 1]),
        floats(&[2.0, 0.6, 0.9, -10.0, -1.0, -10.0, 10.0, 1.0, 10.0, 3.0]),
        ring.flat_map(|at| floats(&[at.x, at.x / 10.0, at.y])).collect(),
        (0..CORNERS as u16).flat_map(u16::to_be_bytes).collect(),
        [&[0; 2 * CORNERS][..], &[0, 1, CORNERS as u8, 7]].concat(),
        [0, 0, 0, 0, 0, 0, 0, 0, 0, 10].into(),
        (1..11).flat_map(|at| [0, at, at + 1, 0]).collect(),
    ];
    let nav = Nav::from_bytes(&Nav::from_bytes(&tile.concat()).unwrap().to_bytes()).unwrap();
    assert_eq!((nav.mesh().polygon_count(), nav.mesh().island_count()), (1, 1));
    assert!(nav.mesh().validate().is_empty() && nav.mesh().polygons().all(|it| it.area() == 7));
    let route = nav.path([3.0, 0.0, 8.0], [3.0, 0.0, -8.0]).unwrap();
    assert_near(route.points()[0], [3.0, 0.3, 8.0], 1e-5);
    assert_arrives(Ok(route), 15.99, 16.01);
}

#[test]
fn a_segment_link_becomes_links_along_its_edges() {
    let segment = [-20.0, 3.0, 17.0, -20.0, 3.0, 19.0, -13.0, 0.0, 14.0, -13.0, 0.0, 16.0, 0.5];
    let bytes = Export::new(&keep(6), RefWidth::Bits64).unreal_4(true, &[segment]);
    let links: Vec<_> =
        Nav::from_bytes(&bytes).unwrap().links().filter(|it| it.id() == 77).collect();
    assert_eq!(Vec::from_iter(links.iter().map(|it| it.to()[2])), [14.25, 14.75, 15.25, 15.75]);
    assert_eq!((links[0].from(), links[0].area(), links[0].flags()), ([-20.0, 3.0, 17.25], 5, 8));
    assert!(!links[0].both_ways());
}

#[test]
fn a_map_takes_its_own_tiles_from_its_folder() {
    let nav = keep(6);
    let export = Export::new(&nav, RefWidth::Bits64);
    let trinity = [b"PAMM\x10\0\0\0", &export.parameters[..], &[0; 4]].concat();
    for (version, settings, map, gap) in
        [(7, 0, &export.parameters, ""), (6, 0, &export.parameters, ""), (7, 36, &trinity, "_")]
    {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("034.mmap"), map).unwrap();
        assert!(Nav::open(path("034.mmap")).unwrap_err().to_string().contains("034????.mmtile"));
        for (tile, number) in export.mmtiles(version, settings).zip(10..) {
            fs::write(path(&format!("034{gap}20{gap}{number}.mmtile")), &tile).unwrap();
            fs::write(path(&format!("0341{gap}20{gap}{number}.mmtile")), &tile).unwrap();
        }
        assert_same(&Nav::open(path("034.mmap")).unwrap(), &nav);
        assert_eq!(Nav::stream_file(path("034.mmap")).unwrap().mesh().tile_count(), 0);
        let first = path(&format!("034{gap}20{gap}10.mmtile"));
        assert_eq!(Nav::open(&first).unwrap().mesh().tile_count(), 1);
        fs::write(&first, &fs::read(&first).unwrap()[..150]).unwrap();
        let message = Nav::open(path("034.mmap")).unwrap_err().to_string();
        assert!(message.contains("10.mmtile") && message.contains("cut short"), "{message}");
    }
}

#[test]
fn a_frame_can_be_given_and_is_saved() {
    let [from, to] = [[3.8, 7.4, -6.3], [19.9, 0.2, 5.1]];
    let nav = keep(6);
    let plain = nav.path(from, to).unwrap();
    for frame in [Frame::UnrealNav, Frame::Mangos] {
        let framed = Nav::from_bytes(&nav.clone().in_frame(frame).unwrap().to_bytes()).unwrap();
        let route = framed.path(frame.to_user(from), frame.to_user(to)).unwrap();
        assert!(
            route.points().iter().map(|&it| frame.to_mesh(it)).eq(plain.points().iter().copied())
        );
    }
    assert_eq!(Frame::Mangos.to_mesh([1.0, 2.0, 3.0]), [2.0, 3.0, 1.0]);
}

fn cache_of_the_keep(level: CompressionLevel) -> (Nav, Vec<u8>) {
    let keep = open("levels/keep.obj");
    let bake = Bake::new(&keep, &voxels(tiled(48)).with_region_min(0.0).with_edge_max_length(0.0))
        .unwrap();
    (bake.run().unwrap(), tile_cache(&bake, level))
}

#[test]
fn a_tile_cache_is_built_into_the_navmesh_of_its_level() {
    for level in [CompressionLevel::Level1, CompressionLevel::Level2] {
        let (baked, bytes) = cache_of_the_keep(level);
        let built = Nav::from_bytes(&bytes).unwrap();
        assert_eq!(built.mesh().island_count(), baked.mesh().island_count());
        assert!(built.mesh().validate().is_empty());
        let [from, to] = [[3.8, 7.4, -6.3], [19.9, 0.2, 5.1]];
        let length = baked.path(from, to).unwrap().length();
        assert_arrives(built.path(from, to), 0.95 * length, 1.05 * length);
    }
    let Some(path) = corpus("detour/dungeon_tilecache.tset") else { return };
    assert_arrives(
        Nav::open(path).unwrap().path([22.6, 10.2, -45.9], [6.5, 10.2, -18.3]),
        32.0,
        60.0,
    );
}

#[test]
fn any_wrong_bit_in_the_heights_of_a_tile_caches_layer_is_survived() {
    let (_, whole) = cache_of_the_keep(CompressionLevel::Level1);
    // The file's header, the first layer's entry, and that layer's header as far as its lowest height.
    let height = 92 + 8 + 24;
    let refused = (0..32).filter(|bit| {
        let mut bytes = whole.clone();
        bytes[height + bit / 8] ^= 1 << (bit % 8);
        Nav::from_bytes(&bytes).is_err()
    });
    assert!((1..32).contains(&refused.count()));
}

#[test]
fn a_damaged_file_is_refused_by_name_or_survives_queries() {
    let mut files = every_file(&keep(6));
    files.push((FileFormat::TileCache, cache_of_the_keep(CompressionLevel::Level2).1));
    let mut dice = fastrand::Rng::with_seed(16);
    let mut survivors = 0;
    for (format, whole) in &files {
        for _ in 0..20 {
            let error = Nav::from_bytes(&whole[..dice.usize(256..whole.len())]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::InvalidData);
            assert!(error.to_string().contains(&format.to_string()), "{format}: {error}");
        }
        for _ in 0..if *format == FileFormat::TileCache { 60 } else { 150 } {
            let mut bytes = whole.clone();
            for _ in 0..dice.u8(1..4) {
                let end = if dice.bool() { 256 } else { bytes.len() };
                bytes[dice.usize(..end)] = [0, 1, 0x7f, 0xff, dice.u8(..)][dice.usize(..5)];
            }
            match Nav::from_bytes(&bytes) {
                Ok(nav) => {
                    survivors += 1;
                    _ = nav.path([3.8, 7.4, -6.3], [19.9, 0.2, 5.1]);
                    assert!(Nav::from_bytes(&nav.to_bytes()).is_ok());
                }
                Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidData),
            }
        }
    }
    assert!(survivors > 200, "{survivors}");
}

#[test]
fn what_a_file_may_unpack_to_is_capped_and_an_unknown_unreal_5_is_named() {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 1 << 24], 6);
    let sizes = [2, packed.len() as u32, 1 << 24].map(u32::to_le_bytes).concat();
    let message =
        Nav::from_bytes(&[b"EQNAVMESH", &sizes[..], &packed].concat()).unwrap_err().to_string();
    assert!(message.contains("EQEmu") && message.contains("limit"), "{message}");

    let mut later = Export::new(&keep(6), RefWidth::Bits64).unreal_5(2);
    later.splice(16..16, [0; 8]);
    assert!(Nav::from_bytes(&later).unwrap_err().to_string().contains("Unreal 5"));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [link, middle, target] = ["link", "middle", "target"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("middle", &link).unwrap();
    std::os::unix::fs::symlink(&target, &middle).unwrap();
    walkable::write_whole(&link, b"whole").unwrap();
    assert!(link.is_symlink() && middle.is_symlink() && fs::read(&target).unwrap() == b"whole");
    fs::remove_file(&target).unwrap();
    std::os::unix::fs::symlink("link", &target).unwrap();
    assert_eq!(walkable::write_whole(&link, b"loop").unwrap_err().kind(), ErrorKind::Io);
}
