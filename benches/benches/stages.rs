//! Each stage of a bake alone, on one thread, with `village` as one tile.

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use walkable::detour::{NavMesh, Tile};
use walkable::recast::{Baker, Heightfield, Layout, Partition, Settings, TileSize, Triangles};

fn voxel_stages(criterion: &mut Criterion, triangles: Triangles<'_>, settings: &Settings) {
    let grid = Layout::new(triangles.bounds(), settings).unwrap().grid([0, 0]).unwrap();
    let mut group = criterion.benchmark_group("stage");
    let slope = settings.agent_slope();
    group.bench_function("slopes", |bench| bench.iter(|| triangles.mark_slopes(slope)));
    let surface = triangles.mark_slopes(slope);
    group.bench_function("rasterize", |bench| {
        bench.iter(|| Heightfield::rasterize(&surface, &grid));
    });
    let mut solid = Heightfield::rasterize(&surface, &grid);
    group.bench_function("filter", |bench| {
        bench.iter_batched_ref(|| solid.clone(), |solid| solid.filter(), BatchSize::PerIteration);
    });
    solid.filter();
    group.bench_function("compact", |bench| {
        bench.iter_batched(
            || solid.clone(),
            |solid| solid.compact().unwrap(),
            criterion::BatchSize::LargeInput,
        );
    });
    let open = solid.compact().unwrap();
    group.bench_function("erode", |bench| {
        bench.iter_batched_ref(|| open.clone(), |open| open.erode(), BatchSize::PerIteration);
    });
}

fn mesh_stages(criterion: &mut Criterion, triangles: Triangles<'_>, settings: &Settings) {
    let eroded = |partition| {
        let baker = Baker::new(triangles, &settings.clone().with_partition(partition)).unwrap();
        let mut solid = baker.rasterize([0, 0], &mut Default::default()).unwrap();
        solid.filter();
        let mut open = solid.compact().unwrap();
        open.erode();
        open
    };
    let mut group = criterion.benchmark_group("stage");
    for (name, partition) in [("monotone", Partition::Monotone), ("layers", Partition::Layers)] {
        let open = eroded(partition);
        group.bench_function(name, |bench| bench.iter(|| open.partition().unwrap()));
    }
    let open = eroded(Partition::Watershed);
    group.bench_function("distance", |bench| bench.iter(|| open.distance_field()));
    let distances = open.distance_field();
    group.bench_function("watershed", |bench| bench.iter(|| distances.watershed().unwrap()));
    let regions = distances.watershed().unwrap();
    group.bench_function("contours", |bench| bench.iter(|| regions.contours().unwrap()));
    let contours = regions.contours().unwrap();
    group.bench_function("polygons", |bench| bench.iter(|| contours.poly_mesh().unwrap()));
    let mesh = contours.poly_mesh().unwrap();
    group.bench_function("detail", |bench| bench.iter(|| mesh.detail_mesh(&regions).unwrap()));
    let baked = open.mesh().unwrap();
    group.bench_function("navmesh", |bench| {
        bench.iter(|| Tile::from_baked(&baked, |_| (0, 1)).unwrap().map(NavMesh::from));
    });
}

fn stages(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let level = walkable_benches::generate("village").unwrap();
    let triangles = Triangles::new(&level.vertices, &level.triangles).unwrap();
    let settings = Settings::default().with_tile_size(TileSize::Single);
    voxel_stages(criterion, triangles, &settings);
    mesh_stages(criterion, triangles, &settings);
}

criterion_group!(benches, stages);
criterion_main!(benches);
