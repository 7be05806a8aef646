//! Meshes that RecastDemo leaves silently wrong.

use std::fs;

use glam::{Vec2, Vec3, Vec3Swizzles};
use walkable::recast::{OpenSpan, Side, UNWALKABLE};
use walkable::{
    Bake, ErrorKind, Nav, Obstacle, Partition, RefWidth, Settings, TileSize, WarningKind,
};

use crate::levels::{Shapes, open, tiled, voxels};

fn exported(nav: &Nav) -> Nav {
    Nav::from_bytes(&nav.mesh().to_bytes(RefWidth::Bits32).unwrap().bytes).unwrap()
}

#[test]
fn a_ledge_or_a_sheet_on_a_tile_border_is_not_crossed() {
    let floor = || Shapes::default().floor([0.0; 2], [19.2, 9.0], 0.0);
    let ledge =
        |height| floor().block(Vec3::new(14.4, 0.0, 4.5), Vec3::new(9.6, height, 9.0), 0.0, 0.0);
    let sheet = floor().wall([9.6, 0.0], [9.6, 9.0], 0.0, 3.0);
    for (shapes, top, is_open) in
        [(ledge(0.6), 0.6, true), (ledge(1.5), 1.5, false), (sheet, 0.0, false)]
    {
        let settings = tiled(32).with_agent_radius(0.0);
        let navs = [voxels(settings.clone()), settings].map(|it| shapes.bake(&it));
        for nav in navs.iter().map(exported).chain(navs.clone()) {
            assert_eq!(
                nav.query().reachable([3.0, 0.0, 4.5], [16.0, top, 4.5]).unwrap(),
                is_open,
                "{top}"
            );
        }
    }
}

/// The ground of a one-tile bake, each span with the number of the part that it can walk in.
fn parts_of_one_tile(shapes: &Shapes, settings: &Settings) -> Vec<(OpenSpan, usize)> {
    let level = shapes.level();
    let bake = Bake::new(&level, &settings.clone().with_tile_size(TileSize::Single)).unwrap();
    let mut solid = bake.bakers().unwrap()[0].rasterize([0, 0], &mut Default::default()).unwrap();
    solid.filter();
    let mut ground = solid.compact().unwrap();
    ground.erode();
    let spans = ground.spans().filter(|span| span.area != UNWALKABLE);
    let mut spans: Vec<_> = spans.map(|span| (span, usize::MAX)).collect();
    for first in 0..spans.len() {
        let mut pending = vec![first];
        while let Some(at) = pending.pop() {
            let (span, usize::MAX) = spans[at] else { continue };
            spans[at].1 = first;
            for (side, [x, z]) in Side::ALL.into_iter().zip([[-1, 0], [0, 1], [1, 0], [0, -1]]) {
                let cell = [span.x.wrapping_add_signed(x), span.z.wrapping_add_signed(z)];
                let is_step = |&it: &usize| {
                    span.is_connected(side) && spans[it].0.floor.abs_diff(span.floor) <= 4
                };
                pending.extend(column(&spans, cell).filter(is_step));
            }
        }
    }
    spans
}

fn column(spans: &[(OpenSpan, usize)], [x, z]: [u32; 2]) -> std::ops::Range<usize> {
    spans.partition_point(|it| (it.0.z, it.0.x) < (z, x))
        ..spans.partition_point(|it| (it.0.z, it.0.x) <= (z, x))
}

#[test]
fn no_tile_border_opens_a_way_that_one_tile_has_shut() {
    let mut crossings = 0;
    for seed in 0..120 {
        let dice = &mut fastrand::Rng::with_seed(seed);
        let side = dice.u32(8..24);
        // Cells of a quarter are exact, so that tiles round as one does and walls meet their borders.
        let settings = voxels(tiled(side))
            .with_cell_size(0.25)
            .with_agent_radius([0.0, 0.0, 0.25][dice.usize(..3)]);
        let mut shapes = Shapes::room(24.0);
        for _ in 0..14 {
            let mut line =
                || (dice.u32(..96 / side) * side + dice.u32(1..4)).saturating_sub(2) as f32 / 4.0;
            let [a, b] = [Vec2::new(line(), line()), Vec2::new(line(), line())];
            let (middle, size) = ((a + b) / 2.0, (a - b).abs());
            let base = Vec3::new(middle.x, [0.0, 0.0, 2.5][dice.usize(..3)], middle.y);
            shapes =
                shapes.block(base, Vec3::new(size.x, 0.3 + 2.0 * dice.f32(), size.y), 0.0, 0.0);
        }
        let spans = parts_of_one_tile(&shapes, &settings);
        let nav = shapes.bake(&settings);
        for polygon in nav.mesh().polygons() {
            for edge in polygon.edges() {
                let Some(other) = edge.neighbor.filter(|it| it.tile() != polygon.tile()) else {
                    continue;
                };
                let along =
                    (Vec3::from(edge.end) - Vec3::from(edge.start)).xz().normalize_or_zero();
                let part = |polygon: walkable::detour::Polygon<'_>, inward: Vec2| {
                    let at = Vec3::from(edge.start).xz() + (along + inward) / 8.0;
                    let floor = polygon.height([at.x, 0.0, at.y]) / 0.2;
                    let spans = &spans[column(&spans, (at * 4.0).to_array().map(|it| it as u32))];
                    spans.iter().min_by_key(|it| it.0.floor.abs_diff(floor as u32)).map(|it| it.1)
                };
                let parts = [part(polygon, -along.perp()), part(other, along.perp())];
                assert!(
                    parts[0].is_some() && parts[0] == parts[1],
                    "seed {seed}: {edge:?} joins {parts:?}"
                );
                crossings += 1;
            }
        }
    }
    assert!(crossings > 10_000, "{crossings}");
}

/// How far the detail mesh of a winding stair is from the treads that its polygons stand on.
fn worst_spike(nav: &Nav) -> f32 {
    let misses = nav.mesh().polygons().flat_map(|polygon| {
        let heights = polygon.vertices().map(|vertex| vertex[1]);
        let [low, high] =
            heights.fold([f32::MAX, f32::MIN], |[low, high], y| [low.min(y), high.max(y)]);
        polygon.detail_triangles().flatten().map(move |[_, y, _]| (low - y).max(y - high))
    });
    misses.fold(0.0, f32::max)
}

#[test]
fn no_query_follows_a_spike_and_exact_heights_exports_none() {
    let mut spiked = 0;
    for (step, partition) in
        (0..30).zip([Partition::Monotone, Partition::Layers].into_iter().cycle())
    {
        let stair = Shapes::spiral(4.0 + step as f32 * 0.1);
        let settings = voxels(Settings::default()).with_partition(partition);
        let [plain, exact] =
            [false, true].map(|it| stair.bake(&settings.clone().with_exact_heights(it)));
        for nav in [&plain, &exact, &exported(&plain), &Nav::from_bytes(&plain.to_bytes()).unwrap()]
        {
            assert!(worst_spike(nav) < 1.0, "{step}: {}", worst_spike(nav));
        }
        // What C++ Detour sees: the true heights are in the pool, which it overwrites.
        let [plain, exact] = [plain, exact].map(|nav| {
            let mut bytes = nav.mesh().to_bytes(RefWidth::Bits32).unwrap().bytes;
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .filter(|word| *word == b"KIPS")
                .for_each(|word| *word = [0; 4]);
            worst_spike(&Nav::from_bytes(&bytes).unwrap())
        });
        assert!(exact < 1.0);
        spiked += usize::from(plain > 1.5);
    }
    assert!(spiked > 2, "{spiked}");
}

#[test]
fn small_islands_are_counted_across_tiles() {
    let crates = [(9.6, 4.8, 3.0), (19.2, 4.8, 3.0), (9.6, 24.0, 5.1)];
    let add = |all: Shapes, (x, z, side)| {
        all.block(Vec3::new(x, 0.0, z), Vec3::new(side, 1.5, side), 0.0, 0.0)
    };
    let level = crates.into_iter().fold(Shapes::room(28.8), add).level();
    let settings = tiled(32).with_min_island(8.0);
    let ladder =
        walkable::Link::new(1, [19.2, 1.5, 4.8], [24.0, 0.0, 4.8], 0.6).with_both_ways(false);
    let nav = Bake::new(&level, &settings).unwrap().with_link(ladder).unwrap().run().unwrap();
    let has_top =
        |(x, z, _)| nav.query().with_extents([1.0, 0.5, 1.0]).nearest([x, 1.5, z]).is_ok();
    assert_eq!(crates.map(has_top), [false, true, true]);
    let refusal = |settings: Settings| walkable::bake(&level, &settings).unwrap_err().kind();
    assert_eq!(refusal(settings.with_min_island(1e6)), ErrorKind::NothingWalkable);
}

#[test]
fn an_enormous_obstacle_blocks_exactly_or_is_refused() {
    let nav = Shapes::room(20.0).bake(&tiled(32).with_dynamic(true).with_keep_ground(true));
    let free = |obstacle: Obstacle| {
        let mut nav = nav.clone();
        nav.change(|editor| editor.add_obstacle(1, obstacle))?;
        let is_free = |at| nav.query().with_extents([0.1, 1.0, 0.1]).nearest(at).is_ok();
        walkable::Result::Ok([[6.0, 0.0, 14.0], [14.0, 0.0, 6.0]].map(is_free))
    };
    let prism =
        |points: [[f32; 2]; 3]| Obstacle::prism(points.map(|[x, z]| [x, 0.0, z]), -1.0, 2.0);
    assert_eq!(free(prism([[-1e20, -1e20], [0.0, 1e20], [1e20, -1e20]])).unwrap(), [false; 2]);
    assert_eq!(free(prism([[-1e12, -1e12], [1e12, 1e12], [1e12, -1e12]])).unwrap(), [true, false]);
    assert_eq!(free(Obstacle::cylinder([1e8 + 8.0, -1.0, 10.0], 1e8, 3.0)).unwrap(), [true, false]);
    let turned = |length| free(Obstacle::cuboid([6.0, 0.0, 14.0], [length, 2.0, 1.0], 30.0));
    assert_eq!(turned(1e6).unwrap(), [false, true]);
    assert_eq!(turned(1e9).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn absurd_work_is_refused_or_warned_of_before_it_starts() {
    let keep = open("levels/keep.obj");
    let error =
        Bake::new(&keep, &tiled(8).with_cell_size(0.3).with_agent_radius(1000.0)).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains("radius"), "{error}");
    let bake = Bake::new(&keep, &tiled(8).with_cell_size(0.3).with_agent_radius(200.0)).unwrap();
    assert!(
        bake.warnings()
            .any(|it| it.kind() == WarningKind::Size && it.to_string().contains("borders"))
    );
}

#[test]
fn a_write_spares_a_read_only_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    walkable::write_whole(&out, b"first").unwrap();
    let mut permissions = fs::metadata(&out).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&out, permissions).unwrap();
    assert!(walkable::check_writable(&out).unwrap_err().to_string().contains("read-only"));
    assert!(walkable::write_whole(&out, b"second").is_err() && fs::read(&out).unwrap() == b"first");
    assert!(walkable::check_writable(out.join("below")).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_keeps_its_owner_and_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "first").unwrap();
    fs::set_permissions(&out, fs::Permissions::from_mode(0o640)).unwrap();
    // Only root may give a file away. For anyone else it stays their own.
    _ = chown(&out, Some(1234), Some(5678));
    let state = || fs::metadata(&out).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = state();
    walkable::write_whole(&out, b"second").unwrap();
    assert_eq!((state(), fs::read(&out).unwrap()), (before, b"second".into()));
}
