//! Tiles, links and flags that change at run time.

use std::collections::HashSet;

use fastrand::Rng;
use walkable_detour::{
    AgentSize, DefectKind, ErrorKind, Link, NavMesh, Neighbor, PathOptions, PathStatus, PolyRef,
    RefWidth, Search, SlicedSearch, Tile, TileBuilder, TileCoord,
};

use crate::levels::{LEVELS, WHOLE, plain_row, plain_tile};
use crate::support::{ALL, at, fixture, kind_of, route};

/// Everything that queries can see, with polygons named by where they are.
fn describe(mesh: &NavMesh) -> String {
    let polygons = mesh.polygons().chain(mesh.link_polygons());
    let lines = polygons.map(|polygon| {
        let (outline, neighbors) =
            (polygon.vertices(), polygon.neighbors().map(|next| next.center()));
        format!(
            "{:?} {:?} {:?}\n",
            polygon.island(),
            outline.collect::<Vec<_>>(),
            neighbors.collect::<Vec<_>>()
        )
    });
    lines.collect()
}

#[test]
fn the_types_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync + Clone + 'static>() {}
    shareable::<(NavMesh, Tile, Search, SlicedSearch)>();
}

#[test]
fn the_order_of_arrival_changes_nothing() {
    for level in LEVELS.iter() {
        let (whole, mut rng) = (&level.mesh, Rng::with_seed(level.seed));
        let mut tiles: Vec<_> = whole.tiles().cloned().collect();
        rng.shuffle(&mut tiles);
        let mut mesh = NavMesh::new(*whole.grid());
        mesh.add_links(whole.links().copied()).unwrap();
        tiles.iter().for_each(|tile| mesh.add_tile(tile.clone()).unwrap());
        for tile in tiles.iter().take(5) {
            assert_eq!(mesh.remove_tile(tile.coord()).as_ref(), Some(tile));
            assert_eq!(mesh.validate(), []);
        }
        mesh.update_tiles([], tiles.into_iter().take(8)).unwrap();
        assert!(describe(&mesh) == describe(whole), "seed {}", level.seed);
        assert!(mesh.to_bytes(RefWidth::Bits32) == whole.to_bytes(RefWidth::Bits32));
    }
}

#[test]
fn an_old_reference_never_comes_back() {
    let mut mesh = plain_row(&[(0, &[WHOLE]), (1, &[WHOLE])]);
    let (tile, neighbor) =
        (plain_tile(TileCoord::new(0, 0), &[WHOLE]), at(&mesh, [15.0, 0.0, 5.0]));
    let mut seen = HashSet::new();
    for _ in 0..20_000 {
        assert!(seen.insert(u64::from(at(&mesh, [5.0, 0.0, 5.0]).polygon())));
        mesh.replace_tile(tile.clone()).unwrap();
    }
    assert!(
        seen.into_iter()
            .chain([0, u64::MAX])
            .all(|old| kind_of(mesh.polygon(PolyRef::from(old))) == ErrorKind::StaleReference)
    );
    assert!(mesh.reachable(neighbor, at(&mesh, [5.0, 0.0, 5.0])).unwrap());
}

#[test]
fn a_clone_changes_alone() {
    let before = plain_row(&[(0, &[WHOLE]), (1, &[WHOLE]), (2, &[WHOLE])]);
    let (mut after, description) = (before.clone(), describe(&before));
    let first = at(&before, [5.0, 0.0, 5.0]).polygon();
    after.remove_tile(TileCoord::new(1, 0)).unwrap();
    after.set_flags(first, 2).unwrap();
    assert_eq!((before.island_count(), after.island_count()), (1, 2));
    assert_eq!([&before, &after].map(|mesh| mesh.polygon(first).unwrap().flags()), [1, 2]);
    assert!(describe(&before) == description && after.revision() > before.revision());
}

#[test]
fn flags_and_areas_outlast_a_neighbor_and_are_exported() {
    let mut mesh = plain_row(&[(0, &[WHOLE])]);
    let door = at(&mesh, [5.0, 0.0, 5.0]).polygon();
    mesh.set_flags(door, 4).and_then(|()| mesh.set_area(door, 3)).unwrap();
    mesh.add_tile(plain_tile(TileCoord::new(1, 0), &[WHOLE])).unwrap();
    for mesh in
        [&mesh, &NavMesh::from_bytes(&mesh.to_bytes(RefWidth::Bits32).unwrap().bytes).unwrap()]
    {
        assert_eq!(
            mesh.polygons().map(|polygon| (polygon.flags(), polygon.area())).collect::<Vec<_>>(),
            [(4, 3), (1, 0)]
        );
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut mesh = plain_row(&[(0, &[WHOLE])]);
    let (revision, tile) = (mesh.revision(), |x| plain_tile(TileCoord::new(x, 0), &[WHOLE]));
    let link = Link::new(1, [0.0; 3], [1.0; 3], 1.0);
    assert_eq!(kind_of(mesh.add_tile(tile(0))), ErrorKind::Occupied);
    assert_eq!(
        kind_of(mesh.update_tiles([TileCoord::new(0, 0)], [tile(1), tile(1)])),
        ErrorKind::Occupied
    );
    assert_eq!(
        kind_of(mesh.add_tile(fixture("keep-tiled").tiles().last().unwrap().clone())),
        ErrorKind::InvalidArgument
    );
    assert_eq!(kind_of(mesh.add_links([link, link.with_area(64)])), ErrorKind::InvalidArgument);
    assert_eq!(kind_of(mesh.remove_link(1)), ErrorKind::NotFound);
    assert_eq!(kind_of(mesh.keep_reachable([])), ErrorKind::InvalidArgument);
    assert_eq!((mesh.revision(), mesh.tile_count(), mesh.links().count()), (revision, 1, 0));
}

#[test]
fn a_long_link_comes_and_goes_with_its_ground() {
    let mut mesh = plain_row(&[(0, &[WHOLE])]);
    let link = mesh
        .add_link(Link::new(7, [5.0, 0.5, 5.0], [95.0, 0.0, 5.0], 1.0).with_both_ways(false))
        .unwrap();
    assert_eq!(mesh.polygon(link).unwrap().link_ends(), None);

    mesh.add_tile(plain_tile(TileCoord::new(9, 0), &[WHOLE])).unwrap();
    let (from, to) = (at(&mesh, [1.0, 0.0, 5.0]), at(&mesh, [99.0, 0.0, 5.0]));
    let path = route(&mesh, from, to, PathOptions::new());
    let waypoints: Vec<_> =
        path.waypoints().iter().map(|waypoint| (waypoint.point()[0], waypoint.link_id())).collect();
    assert_eq!(waypoints, [(1.0, None), (5.0, Some(7)), (95.0, None), (99.0, None)]);
    assert_eq!(
        (path.polygons()[1], path.polygons()[path.waypoints()[1].corridor_index()]),
        (link, link)
    );
    assert_eq!(
        (mesh.reachable(from, to), mesh.reachable(to, from), mesh.island_count()),
        (Ok(true), Ok(false), 2)
    );

    mesh.set_flags(link, 0).unwrap();
    assert_eq!(
        (route(&mesh, from, to, PathOptions::new()).status(), mesh.link(7).unwrap().flags()),
        (PathStatus::Partial, 0)
    );
    mesh.remove_link(7).unwrap();
    assert!(mesh.polygon(link).is_err() && !mesh.reachable(from, to).unwrap());
}

#[test]
fn one_way_links_are_followed_from_island_to_island() {
    let mut mesh = plain_row(&[(0, &[WHOLE]), (2, &[WHOLE]), (4, &[WHOLE]), (6, &[WHOLE])]);
    let middle = |island: usize| [20.0 * island as f32 + 5.0, 0.0, 5.0];
    mesh.add_links(
        [(0, 1), (1, 2), (2, 1), (3, 2)]
            .map(|(a, b)| Link::new(0, middle(a), middle(b), 1.0).with_both_ways(false)),
    )
    .unwrap();
    let from = |a| {
        [0, 1, 2, 3].map(|b| mesh.reachable(at(&mesh, middle(a)), at(&mesh, middle(b))).unwrap())
    };
    assert_eq!([from(0), from(2)], [[true, true, true, false], [false, true, true, false]]);

    assert_eq!(mesh.keep_reachable([at(&mesh, middle(0))]), Ok(1));
    assert_eq!((mesh.tile_count(), mesh.links().count()), (3, 3));
}

#[test]
fn keeping_what_is_reachable_keeps_every_path() {
    for whole in ["keep-marked", "keep-marked-tiled"].map(fixture) {
        let (mut kept, start, mut rng) = (whole.clone(), [-28.0, 0.0, 5.0], Rng::with_seed(1));
        let dropped = kept.keep_reachable([at(&whole, start)]).unwrap();
        let lost = whole.polygons().filter(|polygon| {
            !whole.reachable(at(&whole, start), polygon.closest_point(polygon.center())).unwrap()
        });
        assert!(dropped > 0 && dropped == lost.count() && kept.validate().is_empty());
        for _ in 0..50 {
            let goal = kept.random_point(&ALL, || rng.f32()).unwrap().point();
            let [before, after] = [&whole, &kept]
                .map(|mesh| route(mesh, at(mesh, start), at(mesh, goal), PathOptions::new()));
            assert!(after.status() == PathStatus::Complete && before.points().eq(after.points()));
        }
    }
}

#[test]
fn layers_of_one_column_are_joined() {
    let mut mesh = plain_row(&[(0, &[[0, 0, 5, 10, 0]])]);
    mesh.add_tile(plain_tile(TileCoord::new(0, 0).with_layer(1), &[[5, 2, 10, 8, 1]])).unwrap();
    assert_eq!((mesh.island_count(), mesh.validate()), (1, vec![]));
}

#[test]
fn an_edge_joins_the_nearer_of_two_floors() {
    let mesh = plain_row(&[(0, &[WHOLE]), (1, &[[0, 0, 10, 10, 1], WHOLE])]);
    let heights: Vec<_> =
        mesh.polygons().next().unwrap().neighbors().map(|next| next.center()[1]).collect();
    assert_eq!((heights, mesh.validate()), (vec![0.0], vec![]));
}

#[test]
fn the_validator_finds_each_defect() {
    let defects = |polygons: &[&[(u16, Neighbor)]]| {
        let mut builder =
            TileBuilder::new([[0.0; 3], [9.0; 3]], 1.0, 1.0, AgentSize::new(0.5, 2.0, 0.9))
                .with_vertices([[0, 0, 0], [0, 0, 9], [9, 0, 9], [9, 0, 0], [2, 0, 2]]);
        polygons
            .iter()
            .for_each(|edges| builder.push_polygon(edges.iter().copied(), 0, 1).unwrap());
        NavMesh::from(builder.build().unwrap())
            .validate()
            .iter()
            .map(|defect| defect.kind())
            .collect::<Vec<_>>()
    };
    let wall = |vertex| (vertex, Neighbor::Wall);
    assert_eq!(defects(&[&[0, 4, 2].map(wall)]), [DefectKind::NoArea]);
    assert_eq!(defects(&[&[0, 1, 4, 3].map(wall)]), [DefectKind::Concave]);
    assert_eq!(
        defects(&[&[wall(0), wall(1), (2, Neighbor::Polygon(1))], &[0, 2, 3].map(wall)]),
        [DefectKind::OneSidedEdge]
    );
}

#[test]
fn any_sequence_of_tiles_and_links_equals_a_navmesh_made_at_once() {
    for level in LEVELS.iter().take(6) {
        let mut rng = Rng::with_seed(level.seed);
        let tiles: Vec<_> = level.mesh.tiles().collect();
        let mut mesh = level.mesh.clone();
        for id in 1000..1060 {
            let tile = tiles[rng.usize(..tiles.len())];
            let [from, to] =
                [(); 2].map(|()| level.mesh.random_point(&ALL, || rng.f32()).unwrap().point());
            let radius = [0.5, 1e6][usize::from(rng.u8(..10) == 0)];
            match rng.u8(..5) {
                0 => drop(mesh.remove_tile(tile.coord())),
                1 => drop(mesh.replace_tile(tile.clone()).unwrap()),
                2 => drop(mesh.remove_link(rng.u32(1000..=id))),
                _ => {
                    let link = Link::new(id, from, to, radius).with_both_ways(rng.bool());
                    mesh.add_link(link).unwrap();
                }
            }
            let mut fresh = NavMesh::from_tiles(*mesh.grid(), mesh.tiles().cloned()).unwrap();
            fresh.add_links(mesh.links().copied()).unwrap();
            assert!(describe(&mesh) == describe(&fresh), "seed {}", level.seed);
            assert_eq!(mesh.island_count(), fresh.island_count());
            assert_eq!(mesh.bounds(), fresh.bounds());
        }
    }
}

#[test]
fn a_far_tile_changes_no_answer() {
    let near = plain_row(&[(0, &[[0, 0, 10, 5, 0]])]);
    let mut with_far = near.clone();
    with_far.add_tile(plain_tile(TileCoord::new(100_000, 0), &[WHOLE])).unwrap();
    for mesh in [&near, &with_far] {
        let ray = mesh.raycast(at(mesh, [1.0, 0.0, 1.0]), [2.0, 0.0, 5.01], &ALL).unwrap();
        assert!(ray.hit().is_some());
        assert_eq!(kind_of(mesh.nearest([2.0, 0.0, 5.01], [0.0; 3], &ALL)), ErrorKind::OffMesh);
    }
}
