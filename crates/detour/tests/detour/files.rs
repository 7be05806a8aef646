//! Tiles and sets in and out of bytes.

use std::fs;

use walkable_detour::{
    AgentSize, ErrorKind, ExportWarningKind, Link, NavMesh, Neighbor, RefWidth, Tile, TileBuilder,
    TileCoord, TileGrid,
};

use crate::levels::{WHOLE, plain_row, plain_tile};
use crate::support::{fixture, golden_files, kind_of, load, root};

fn word(bytes: &[u8], index: usize) -> usize {
    u32::from_le_bytes(bytes[4 * index..][..4].try_into().unwrap()) as usize
}

/// The tiles of a set with 32-bit references.
fn tiles_of(set: &[u8]) -> Vec<&[u8]> {
    let mut rest = &set[40..];
    let mut next = || {
        let size = word(rest.split_off(..8).unwrap(), 1);
        rest.split_off(..size).unwrap()
    };
    (0..word(set, 2)).map(|_| next()).collect()
}

/// A tile's sections, less what Detour scribbles on or pads when it loads one.
fn lasting_parts(tile: &[u8]) -> Vec<Vec<u8>> {
    let [polygons, vertices, pool, details, detail_vertices, triangles, nodes, links] =
        [6, 7, 8, 9, 10, 11, 12, 13].map(|at| word(tile, at));
    let mut rest = tile;
    let mut take = |count: usize, size: usize, kept: std::ops::Range<usize>| -> Vec<u8> {
        rest.split_off(..count * size)
            .unwrap()
            .chunks(size)
            .flat_map(|record| &record[kept.clone()])
            .copied()
            .collect()
    };
    vec![
        take(1, 48, 0..32),
        take(1, 52, 4..52),
        take(vertices - 2 * links, 12, 0..12),
        take(2 * links, 12, 0..0),
        take(polygons, 32, 4..32),
        take(pool, 12, 0..0),
        take(details, 12, 0..10),
        take(detail_vertices, 12, 0..12),
        take(triangles, 4, 0..4),
        take(nodes, 16, 0..0),
        take(links, 36, 0..36),
    ]
}

#[test]
fn an_exported_set_holds_what_recastdemo_saved() {
    for file in golden_files("bin").iter().filter(|file| !file.to_string_lossy().contains("64bit"))
    {
        let (saved, export) =
            (fs::read(file).unwrap(), load(file).to_bytes(RefWidth::Bits32).unwrap());
        let mut theirs = tiles_of(&saved);
        theirs.sort_by_key(|tile| (word(tile, 3), word(tile, 2)));
        let ours = tiles_of(&export.bytes);
        assert_eq!(
            (ours.len(), &export.bytes[..32]),
            (theirs.len(), &saved[..32]),
            "{}",
            file.display()
        );
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            assert!(lasting_parts(ours) == lasting_parts(theirs), "{}", file.display());
        }
    }
}

#[test]
fn the_search_tree_has_every_polygon_once_and_skips_whole_subtrees() {
    let bytes = fixture("keep").tiles().next().unwrap().to_bytes(RefWidth::Bits32, &[]).unwrap();
    let nodes: Vec<_> = bytes[bytes.len() - 16 * word(&bytes, 12)..].chunks(16).collect();
    let index = |node: &[u8]| word(node, 3) as u32 as i32;
    let bound = |node: &[u8], at: usize| u16::from_le_bytes([node[2 * at], node[2 * at + 1]]);
    let mut leaves: Vec<_> =
        nodes.iter().map(|node| index(node)).filter(|&index| index >= 0).collect();
    leaves.sort_unstable();
    assert!(leaves.into_iter().eq(0..137));
    for (at, branch) in nodes.iter().enumerate().filter(|(_, node)| index(node) < 0) {
        for inner in &nodes[at..at + index(branch).unsigned_abs() as usize] {
            assert!((0..3).all(|axis| bound(branch, axis) <= bound(inner, axis)
                && bound(inner, axis + 3) <= bound(branch, axis + 3)));
        }
    }
}

#[test]
fn every_form_reads_back_the_same() {
    for mesh in golden_files("bin").iter().map(|file| load(file)) {
        for width in [RefWidth::Bits32, RefWidth::Bits64] {
            let back = NavMesh::from_bytes(&mesh.to_bytes(width).unwrap().bytes).unwrap();
            assert!(
                back.tiles().eq(mesh.tiles())
                    && back.links().eq(mesh.links())
                    && back.grid() == mesh.grid()
            );
        }
        for tile in mesh.tiles() {
            assert_eq!(&Tile::from_stored(&tile.to_stored()).unwrap(), tile);
        }
    }
}

#[test]
fn a_lone_tile_is_a_navmesh() {
    let mesh = fixture("keep-marked");
    let links: Vec<_> = mesh.links().copied().collect();
    let bytes = mesh.tiles().next().unwrap().to_bytes(RefWidth::Bits64, &links).unwrap();
    let back = NavMesh::from_bytes(&bytes).unwrap();
    assert!(NavMesh::recognizes(&bytes) && !NavMesh::recognizes(b"v 0 0 0"));
    assert_eq!((back.polygon_count(), back.links().count()), (mesh.polygon_count(), 2));
}

#[test]
fn links_that_detour_cannot_use_are_reported() {
    let mut mesh = plain_row(&[(0, &[WHOLE]), (1, &[WHOLE]), (2, &[WHOLE])]);
    let link = |id, start: f32, end: f32| Link::new(id, [start, 0.0, 5.0], [end, 0.0, 5.0], 1.0);
    mesh.add_links([link(1, 5.0, 15.0), link(2, 5.0, 25.0), link(3, 45.0, 5.0)]).unwrap();
    let warnings = mesh.to_bytes(RefWidth::Bits32).unwrap().warnings;
    let found: Vec<_> =
        warnings.iter().map(|warning| (warning.link().unwrap(), warning.kind())).collect();
    assert_eq!(found, [(2, ExportWarningKind::LinkTooLong), (3, ExportWarningKind::LinkLeftOut)]);
}

#[test]
fn there_is_room_for_every_connection() {
    let strips: Vec<_> =
        (0..40).map(|step| [0, step % 10, 10, step % 10 + 1, step / 10 * 4]).collect();
    let mut mesh = plain_row(&[(0, &[WHOLE]), (1, &strips)]);
    mesh.add_links((0..9).map(|id| Link::new(id, [15.0, 0.0, 5.5], [5.0, 0.0, 5.0], 1.0))).unwrap();
    let bytes = mesh.to_bytes(RefWidth::Bits32).unwrap().bytes;
    assert!(word(tiles_of(&bytes)[0], 8) >= 10 + 9);
}

#[test]
fn references_that_do_not_fit_are_refused() {
    let crowded = plain_tile(TileCoord::new(-1, 0), &vec![[1, 1, 2, 2, 0]; 4097]);
    let tiles = (0..512).map(|x| plain_tile(TileCoord::new(x, 0), &[WHOLE])).chain([crowded]);
    let mesh = NavMesh::from_tiles(TileGrid::new([0.0; 3], [10.0; 2]).unwrap(), tiles).unwrap();
    assert_eq!(kind_of(mesh.to_bytes(RefWidth::Bits32)), ErrorKind::TooLarge);
    assert!(mesh.to_bytes(RefWidth::Bits64).is_ok());
}

#[test]
fn foreign_files_are_named() {
    let message = |bytes: &[u8]| NavMesh::from_bytes(bytes).unwrap_err().to_string();
    let set = fs::read(root().join("fixtures/golden/yard.bin")).unwrap();
    let tile = tiles_of(&set)[0];
    assert!(message(&[&tile[..100], &[0; 12], &tile[100..]].concat()).contains("Unreal"));
    assert!(message(&[b"MSET", &set[4..]].concat()).contains("big-endian"));
    assert!(message(&[&set[..4], &[9, 0, 0, 0], &set[8..]].concat()).contains("version 9"));
    assert!(message(b"v 0 0 0\nv 1 0 0\n").contains("not a"));
}

#[test]
fn the_builder_refuses_what_it_cannot_store() {
    let start = || {
        TileBuilder::new([[0.0; 3], [9.0; 3]], 1.0, 1.0, AgentSize::new(0.5, 2.0, 0.9))
            .with_vertices([[0, 0, 0], [0, 0, 9], [9, 0, 0]])
    };
    let build = |vertices: &[u16], neighbor, area| {
        let mut builder = start();
        builder.push_polygon(vertices.iter().map(|&vertex| (vertex, neighbor)), area, 1)?;
        builder.build()
    };
    assert!(build(&[0, 1, 2], Neighbor::Wall, 63).is_ok());
    assert_eq!(kind_of(build(&[0, 1, 2], Neighbor::Wall, 64)), ErrorKind::InvalidArgument);
    assert_eq!(kind_of(build(&[0, 1], Neighbor::Wall, 0)), ErrorKind::InvalidArgument);
    assert_eq!(kind_of(build(&[0, 1, 3], Neighbor::Wall, 0)), ErrorKind::InvalidData);
    assert_eq!(kind_of(build(&[0, 1, 2], Neighbor::Polygon(0x8001), 0)), ErrorKind::InvalidData);
    assert_eq!(kind_of(start().build()), ErrorKind::InvalidData);
    assert_eq!(kind_of(start().push_detail([[0.0; 3]; 256], [])), ErrorKind::TooLarge);
}

#[test]
fn a_polygon_of_many_corners_stays_whole_and_is_split_only_for_detour() {
    let angles = (0..20).map(|corner| corner as f32 * std::f32::consts::TAU / 20.0);
    let points = angles.map(|angle| [10.0 + 8.0 * angle.sin(), 0.0, 10.0 + 8.0 * angle.cos()]);
    let agent = walkable_detour::AgentSize::new(0.6, 2.0, 0.9);
    let mut builder =
        walkable_detour::TileBuilder::new([[0.0; 3], [20.0, 2.0, 20.0]], 0.5, 0.2, agent)
            .with_points(points);
    builder
        .push_polygon((0..20).map(|vertex| (vertex, walkable_detour::Neighbor::Wall)), 0, 1)
        .unwrap();
    let mesh = NavMesh::from_tiles(
        walkable_detour::TileGrid::new([0.0; 3], [20.0; 2]).unwrap(),
        [builder.build().unwrap()],
    )
    .unwrap();
    let tile = mesh.tiles().next().unwrap();
    assert_eq!(&Tile::from_stored(&tile.to_stored()).unwrap(), tile);
    assert_eq!(mesh.polygons().map(|it| it.edge_count()).collect::<Vec<_>>(), [20]);

    let split = NavMesh::from_bytes(&mesh.to_bytes(RefWidth::Bits32).unwrap().bytes).unwrap();
    assert!(split.polygons().all(|it| it.edge_count() <= 6) && split.validate().is_empty());
    assert_eq!((split.polygon_count(), split.island_count()), (5, 1));
}

#[test]
fn a_damaged_stored_tile_is_an_error_or_a_tile() {
    let bytes = crate::support::fixture("hills").tiles().next().unwrap().to_stored();
    let mut rng = fastrand::Rng::with_seed(1);
    let refused = (0..2000).filter(|_| {
        let mut bytes = bytes.clone();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.u8(..);
        Tile::from_stored(&bytes).map(|tile| tile.to_bytes(RefWidth::Bits32, &[])).is_err()
    });
    assert!(refused.count() > 100);
    assert!((0..bytes.len()).all(|length| Tile::from_stored(&bytes[..length]).is_err()));
}
