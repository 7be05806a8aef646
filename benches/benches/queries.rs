//! Each query, and each change at run time, on one thread on `city`.

use criterion::{Criterion, criterion_group, criterion_main};
use fastrand::Rng;
use walkable::detour::{Location, NavMesh, Path, Search, Surroundings};
use walkable::{Level, Nav, Obstacle, PathOptions, Settings, StandardFilter, TileSize};
use walkable_crowd::{AgentSettings, AgentState, Crowd};
use walkable_slide::Mover;

const FILTER: &StandardFilter = &StandardFilter::new();
const EXTENTS: [f32; 3] = [2.0, 4.0, 2.0];

/// One set of inputs. There are enough for the processor not to learn them by heart.
struct Sample {
    from: Location,
    /// Anywhere that can be reached.
    goal: Location,
    /// Within a meter of `from` along each axis.
    offset: [f32; 3],
}

impl Sample {
    fn many(mesh: &NavMesh) -> Vec<Self> {
        let mut rng = Rng::with_seed(1);
        let samples = std::iter::repeat_with(|| {
            let [from, goal] = [(); 2].map(|()| mesh.random_point(FILTER, || rng.f32()).unwrap());
            Self { from, goal, offset: [(); 3].map(|()| 2.0 * rng.f32() - 1.0) }
        });
        samples.filter(|it| mesh.reachable(it.from, it.goal).unwrap()).take(4096).collect()
    }

    fn within(&self, meters: f32) -> [f32; 3] {
        std::array::from_fn(|axis| self.from.point()[axis] + meters * self.offset[axis])
    }
}

struct Runner<'a> {
    criterion: &'a mut Criterion,
    samples: Vec<Sample>,
}

impl Runner<'_> {
    fn bench<T>(&mut self, name: &str, mut answer: impl FnMut(&Sample) -> T) {
        let mut samples = self.samples.iter().cycle();
        self.criterion.bench_function(name, |bench| bench.iter(|| samples.next().map(&mut answer)));
    }
}

fn lookups(runner: &mut Runner<'_>, mesh: &NavMesh) {
    let mut rng = Rng::with_seed(2);
    runner.bench("query/nearest", |it| mesh.nearest(it.within(1.0), EXTENTS, FILTER).unwrap());
    runner.bench("query/height", |it| {
        mesh.polygon(it.from.polygon()).unwrap().height(it.from.point())
    });
    runner.bench("query/box", |it| {
        let mut count = 0;
        mesh.polygons_in_box(it.from.point(), EXTENTS, FILTER, |_| count += 1).unwrap();
        count
    });
    runner.bench("query/raycast", |it| mesh.raycast(it.from, it.within(20.0), FILTER).unwrap());
    runner.bench("query/reachable", |it| mesh.reachable(it.from, it.goal).unwrap());
    runner.bench("query/random", |_| mesh.random_point(FILTER, || rng.f32()).unwrap());
}

fn local_searches(runner: &mut Runner<'_>, mesh: &NavMesh) {
    let mut search = Search::new();
    let mut found = Surroundings::new();
    let mut visited = Vec::new();
    let mut rng = Rng::with_seed(3);
    runner.bench("query/move", |it| {
        search.move_along_surface(mesh, it.from, it.within(1.0), FILTER, &mut visited).unwrap()
    });
    runner.bench("query/wall", |it| search.nearest_wall(mesh, it.from, 10.0, FILTER).unwrap());
    runner.bench("query/circle", |it| {
        search.polygons_around_circle(mesh, it.from, 20.0, FILTER, &mut found).unwrap();
    });
    runner.bench("query/neighborhood", |it| {
        search.local_neighborhood(mesh, it.from, 5.0, FILTER, &mut found).unwrap();
    });
    runner.bench("query/random-around", |it| {
        search.random_point_around(mesh, it.from, 20.0, FILTER, || rng.f32()).unwrap()
    });
}

fn paths(runner: &mut Runner<'_>, mesh: &NavMesh) {
    let mut search = Search::new();
    let mut path = Path::new();
    let plain = PathOptions::new();
    for (name, options) in
        [("path/plain", plain), ("path/follow-ground", plain.with_follow_ground(true))]
    {
        runner.bench(name, |it| {
            search.find_path(mesh, it.from, it.goal, FILTER, options, &mut path).unwrap()
        });
    }
    runner.bench("path/shortest", |it| {
        search.shortest_path(mesh, it.from, it.goal, FILTER, plain, &mut path).unwrap()
    });
}

fn slides(runner: &mut Runner<'_>, mesh: &NavMesh) {
    for (name, meters) in [("slide/short", 0.2), ("slide/long", 5.0)] {
        runner.bench(name, |it| {
            Mover::new(it.from).slide(mesh, it.offset.map(|part| meters * part), FILTER).unwrap()
        });
    }
}

/// A tick of 1,000 agents, each of whom turns back on arriving.
fn crowd(runner: &mut Runner<'_>, mesh: &NavMesh) {
    let mut crowd = Crowd::new();
    let person = AgentSettings::new(0.6, 2.0, 3.5);
    let mut agents = Vec::new();
    for sample in &runner.samples[..1000] {
        let id = crowd.add(mesh, sample.from, &person).unwrap();
        crowd.set_target(mesh, id, sample.goal).unwrap();
        agents.push((id, [sample.goal, sample.from]));
    }
    runner.bench("crowd/tick", |_| {
        for (id, ends) in &mut agents {
            if crowd.agent(*id).unwrap().state() == AgentState::Arrived {
                ends.reverse();
                crowd.set_target(mesh, *id, ends[0]).unwrap();
            }
        }
        crowd.tick(mesh, 0.05).unwrap();
    });
}

fn obstacles(runner: &mut Runner<'_>, level: &Level) {
    let settings = Settings::default().with_tile_size(TileSize::Cells(48)).with_dynamic(true);
    let mut editor = walkable::bake(level, &settings).unwrap().edit();
    runner.bench("obstacle/add-and-remove", |it| {
        editor.add_obstacle(0, Obstacle::cylinder(it.from.point(), 1.0, 2.0)).unwrap();
        let added = editor.commit().unwrap();
        editor.remove_obstacle(0).unwrap();
        added + editor.commit().unwrap()
    });
}

fn queries(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let soup = walkable_benches::generate("city").unwrap();
    let level = Level::from_triangles(soup.vertices, soup.triangles).unwrap();
    let nav = walkable::bake(&level, &Settings::default()).unwrap();
    let bytes = nav.to_bytes();
    criterion.bench_function("file/load", |bench| bench.iter(|| Nav::from_bytes(&bytes).unwrap()));
    let runner = &mut Runner { criterion, samples: Sample::many(nav.mesh()) };
    lookups(runner, nav.mesh());
    local_searches(runner, nav.mesh());
    paths(runner, nav.mesh());
    slides(runner, nav.mesh());
    crowd(runner, nav.mesh());
    obstacles(runner, &level);
}

criterion_group!(benches, queries);
criterion_main!(benches);
