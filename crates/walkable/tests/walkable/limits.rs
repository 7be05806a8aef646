//! Levels on which C++ Recast clamps, overflows, hangs or leaves a broken mesh.

use walkable::{ErrorKind, Partition, Settings, TileSize, WarningKind};

use crate::levels::{Shapes, assert_arrives, assert_near, open, tiled, voxels};

const PARTITIONS: [Partition; 3] = [Partition::Watershed, Partition::Monotone, Partition::Layers];

fn floors(heights: impl IntoIterator<Item = f32>) -> Shapes {
    heights.into_iter().fold(Shapes::default(), |shapes, y| shapes.floor([0.0; 2], [12.0; 2], y))
}

#[track_caller]
fn assert_refused(shapes: &Shapes, settings: &Settings, words: &str) {
    let error = walkable::bake(&shapes.level(), settings).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(words), "{error:?}");
}

#[test]
fn floors_stay_put_up_to_65535_cells_of_height() {
    let (settings, top) = (Settings::default().with_cell_height(0.25), 65_535.0 * 0.25);
    let nav = floors([0.0, 5000.0, top]).bake(&settings);
    for y in [0.0, 5000.0, top] {
        assert_near(nav.nearest([6.0, y, 6.0]).unwrap(), [6.0, y, 6.0], 0.26);
    }
    assert_refused(&floors([0.0, top + 0.25]), &settings, "cell height");
}

#[test]
fn an_agent_taller_than_255_cells_finds_its_headroom() {
    let nav = floors([0.0, 1.5, 5.0]).bake(&Settings::default().with_cell_height(0.005));
    assert_eq!(nav.mesh().island_count(), 2);
}

#[test]
fn a_radius_above_127_cells_is_kept_clear() {
    let settings = Settings::default().with_cell_size(0.1).with_agent_radius(15.0);
    let lowest = |settings: &Settings| Shapes::room(40.0).bake(settings).bounds().unwrap()[0];
    assert_near(lowest(&settings), [15.0, 0.0, 15.0], 0.01);
    assert_near(lowest(&settings.with_exact_radius(false)), [15.1, 0.2, 15.1], 0.11);
}

#[test]
fn a_hundred_storeys_are_all_kept() {
    let tower = floors((0..100).map(|storey| storey as f32 * 3.0));
    for partition in PARTITIONS {
        assert_eq!(
            tower.bake(&Settings::default().with_partition(partition)).mesh().island_count(),
            100
        );
    }
}

#[test]
fn narrow_spiral_stairs_are_one_island() {
    for (outer, partition) in
        [2.4, 2.6, 3.0].into_iter().flat_map(|outer| PARTITIONS.map(|partition| (outer, partition)))
    {
        let exact = [Settings::default(), tiled(16)];
        for settings in exact.clone().map(voxels).into_iter().chain(exact) {
            let nav = Shapes::spiral(outer).bake(&settings.clone().with_partition(partition));
            assert_eq!(nav.mesh().island_count(), 1, "{outer} {partition:?}");
            assert_arrives(
                nav.query().with_extents([1.0; 3]).path([1.6, 0.0, 0.4], [1.6, 12.0, -0.4]),
                25.0,
                40.0,
            );
            assert_eq!(
                nav.warnings().any(|warning| warning.kind() == WarningKind::Repair),
                partition == Partition::Watershed && !settings.exact_radius()
            );
        }
    }
}

#[test]
fn a_small_area_in_the_only_doorway_survives_the_layer_partition() {
    let mut level = Shapes::room(20.0)
        .wall([10.0, 0.0], [10.0, 8.5], 0.0, 3.0)
        .wall([10.0, 11.5], [10.0, 20.0], 0.0, 3.0)
        .level();
    level
        .add_volume(walkable::level::Volume::new(
            [[9.5, 0.0, 8.0], [9.5, 0.0, 12.0], [10.5, 0.0, 12.0], [10.5, 0.0, 8.0]],
            -1.0,
            1.0,
            3,
        ))
        .unwrap();
    let nav =
        walkable::bake(&level, &Settings::default().with_partition(Partition::Layers)).unwrap();
    assert_arrives(nav.path([3.0, 0.0, 10.0], [17.0, 0.0, 10.0]), 14.0, 14.1);
}

#[test]
fn a_large_maze_in_one_tile_is_sound_and_paths_cross_it() {
    for partition in PARTITIONS {
        let nav = Shapes::maze(50)
            .bake(&Settings::default().with_tile_size(TileSize::Single).with_partition(partition));
        assert_eq!((nav.mesh().island_count(), nav.mesh().validate().len()), (1, 0));
        let route = nav.path([148.5, 0.0, 1.5], [100.5, 0.0, 148.5]).unwrap();
        assert!(route.is_complete(), "{partition:?}");
    }
}

#[test]
fn a_path_through_thousands_of_polygons_is_complete() {
    let walls = (1..100).map(|row| (row as f32 * 3.0, (row % 2) as f32 * 3.0));
    let serpent = walls.fold(Shapes::room(300.0), |shapes, (z, gap)| {
        shapes.wall([gap, z], [297.0 + gap, z], 0.0, 3.0)
    });
    let route = serpent
        .bake(&tiled(32).with_cell_size(0.4).with_agent_radius(0.4))
        .path([150.0, 0.0, 1.5], [150.0, 0.0, 298.5])
        .unwrap();
    assert!(route.is_complete() && route.on_mesh().polygons().len() > 2048);
}

#[test]
fn a_long_path_one_cell_wide_becomes_one_island() {
    let shapes = Shapes::room(6.0).floor([5.0, 2.05], [900.0, 2.95], 0.0);
    let nav = shapes.bake(
        &Settings::default()
            .with_agent_radius(0.0)
            .with_edge_max_error(0.5)
            .with_tile_size(TileSize::Single),
    );
    assert_arrives(nav.path([1.0, 0.0, 2.4], [899.0, 0.0, 2.4]), 897.9, 898.1);
}

#[test]
fn tiles_connect_far_from_the_origin_until_f32_is_too_coarse() {
    let square = |at: f32| Shapes::default().floor([at; 2], [at + 40.0; 2], 0.0);
    assert_arrives(
        square(131_100.0)
            .bake(&tiled(32))
            .path([131_103.0, 0.0, 131_103.0], [131_137.0, 0.0, 131_137.0]),
        48.0,
        50.0,
    );
    assert_refused(&square(1e7), &Settings::default(), "nearer the origin");
}

#[test]
fn a_link_may_cross_several_tiles() {
    let nav = walkable::bake(&open("faults/long_offmesh_link.gset"), &tiled(32)).unwrap();
    let route = nav.path([2.0, 0.0, 2.0], [38.0, 0.0, 6.0]);
    assert_eq!(
        route
            .as_ref()
            .unwrap()
            .crossings()
            .map(|(point, link)| (point, link.id))
            .collect::<Vec<_>>(),
        [(1, 1000)]
    );
    assert_arrives(route, 37.5, 37.8);
}

#[test]
fn detail_sampling_can_be_off() {
    let nav =
        walkable::bake(&open("levels/keep.obj"), &Settings::default().with_detail_distance(0.0))
            .unwrap();
    assert_arrives(nav.path([-28.0, 0.0, 5.0], [-10.0, 0.0, 5.0]), 17.9, 18.1);
}

#[test]
fn a_tile_with_too_many_vertices_suggests_a_tile_size() {
    let islets =
        (0..130 * 130).map(|islet| [(islet % 130) as f32 * 6.0, (islet / 130) as f32 * 6.0]);
    let shapes = islets.fold(Shapes::default(), |shapes, [x, z]| {
        shapes.floor([x + 0.1, z + 0.1], [x + 4.9, z + 4.9], 0.0)
    });
    let settings =
        Settings::default().with_cell_size(1.0).with_agent_radius(0.0).with_region_min(0.0);
    let settings = settings.with_tile_size(TileSize::Single);
    assert_refused(&shapes, &settings, "a smaller tile size");
    assert_refused(&shapes, &settings.with_exact_radius(false), "a tile size of 128");
}

#[test]
fn an_enormous_grid_is_refused_until_the_limit_is_raised() {
    let specks = Shapes::room(10.0).floor([30_000.0; 2], [30_010.0; 2], 0.0);
    let settings = tiled(1024).with_agent_height(2.0);
    assert_refused(&specks, &settings, "max cells");
    assert_eq!(specks.bake(&settings.with_max_cells(1 << 34)).mesh().island_count(), 2);
}

#[test]
fn a_repaired_spiral_takes_no_heights_from_another_turn() {
    let nav = Shapes::spiral(3.5).bake(&voxels(Settings::default()));
    assert!(nav.warnings().any(|warning| warning.kind() == WarningKind::Repair));
    for polygon in nav.mesh().polygons() {
        let corners = || polygon.vertices().map(|[_, y, _]| y);
        let range = corners().fold(f32::MAX, f32::min) - 1.0..corners().fold(0.0, f32::max) + 1.0;
        assert!(
            polygon.detail_triangles().flatten().all(|[_, y, _]| range.contains(&y)),
            "{polygon:?}"
        );
    }
}

#[test]
fn rubble_bakes_for_an_agent_with_no_radius() {
    // Ledges a step apart leave walls of no width between cells of one region.
    let settings =
        Settings::default().with_agent_radius(0.0).with_agent_height(1.0).with_edge_max_error(0.5);
    for seed in 0..40 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let rubble = (0..150).fold(Shapes::room(20.0), |shapes, _| {
            let [base, size] =
                [[20.0, 4.0, 20.0], [5.0, 1.0, 3.0]].map(|most| most.map(|most| most * dice.f32()));
            shapes.block(base.into(), size.into(), 6.0 * dice.f32(), 2.0 * dice.f32())
        });
        assert_eq!(rubble.bake(&settings).mesh().validate(), [], "seed {seed}");
    }
}
