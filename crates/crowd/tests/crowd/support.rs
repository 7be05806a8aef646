//! Levels to walk in, and a run that measures what the agents did.

use std::path::Path;

use walkable_crowd::{AgentId, AgentSettings, AgentState, Crowd};
use walkable_detour::{Location, NavMesh, StandardFilter, Tile, TileGrid};
use walkable_recast::{Baker, Settings, TileSize, Triangles};

pub(crate) type Point = [f32; 3];
pub(crate) type Trip = (Point, Point);

pub(crate) const ALL: StandardFilter = StandardFilter::new();
pub(crate) const DT: f32 = 0.05;

pub(crate) fn person() -> AgentSettings {
    AgentSettings::new(0.6, 2.0, 3.5)
}

#[derive(Clone, Default)]
pub(crate) struct Level(Vec<Point>);

impl Level {
    pub(crate) fn plain() -> Self {
        Self::default().floor([-30.0, -30.0], [30.0, 30.0], 0.0)
    }

    /// Two rooms, with a doorway of this width and depth between them.
    pub(crate) fn rooms(width: f32, depth: f32) -> Self {
        let (x, z) = (depth / 2.0, width / 2.0);
        Self::plain().block([-x, -30.0], [x, -z]).block([-x, z], [x, 30.0])
    }

    pub(crate) fn floor(mut self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        self.0.extend([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]]);
        self
    }

    pub(crate) fn block(mut self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Self {
        let ring = [[x0, z0], [x0, z1], [x1, z1], [x1, z0], [x0, z0]];
        for (&[ax, az], &[bx, bz]) in ring.iter().zip(&ring[1..]) {
            self.0.extend([[ax, 0.0, az], [bx, 0.0, bz], [bx, 1.5, bz], [ax, 1.5, az]]);
        }
        self.floor([x0, z0], [x1, z1], 1.5)
    }

    pub(crate) fn bake(&self) -> NavMesh {
        self.bake_as(1.0, TileSize::Single)
    }

    pub(crate) fn bake_tiled(&self) -> NavMesh {
        self.bake_as(1.0, TileSize::Cells(32))
    }

    /// Bakes it with `unit` units to the meter.
    pub(crate) fn bake_as(&self, unit: f32, tile_size: TileSize) -> NavMesh {
        let vertices: Vec<Point> =
            self.0.iter().map(|point| point.map(|part| part * unit)).collect();
        let faces: Vec<[u32; 3]> = (0..vertices.len() as u32)
            .step_by(4)
            .flat_map(|a| [[a, a + 1, a + 2], [a, a + 2, a + 3]])
            .collect();
        let settings = Settings::default()
            .with_cell_size(0.3 * unit)
            .with_cell_height(0.2 * unit)
            .with_agent_height(2.0 * unit)
            .with_agent_radius_cells(2)
            .with_agent_climb(0.9 * unit)
            .with_edge_max_length(12.0 * unit)
            .with_tile_size(tile_size);
        let baker = Baker::new(Triangles::new(&vertices, &faces).unwrap(), &settings).unwrap();
        let baked = baker.bake().unwrap();
        let tiles = baked.iter().filter_map(|tile| Tile::from_baked(tile, |_| (0, 1)).unwrap());
        NavMesh::from_tiles(TileGrid::from_layout(baker.layout()).unwrap(), tiles).unwrap()
    }
}

pub(crate) fn golden(name: &str) -> NavMesh {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/golden").join(name);
    NavMesh::from_bytes(&std::fs::read(file).unwrap()).unwrap()
}

pub(crate) fn at(mesh: &NavMesh, point: Point) -> Location {
    mesh.snap(point, &ALL).unwrap()
}

pub(crate) fn flat_distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[2] - b[2])
}

/// Across a circle.
pub(crate) fn ring(count: usize, radius: f32) -> Vec<Trip> {
    let trip = |index: usize| {
        let (sine, cosine) = (index as f32 * std::f32::consts::TAU / count as f32).sin_cos();
        ([radius * cosine, 0.0, radius * sine], [-radius * cosine, 0.0, -radius * sine])
    };
    (0..count).map(trip).collect()
}

/// Two blocks of agents, three meters apart, that swap sides.
pub(crate) fn swap(columns: usize, rows: usize) -> Vec<Trip> {
    let spots = (0..columns * rows).map(|index| {
        (8.0 + 3.0 * (index / rows) as f32, 3.0 * (index % rows) as f32 - 1.5 * (rows - 1) as f32)
    });
    spots.flat_map(|(x, z)| [x, -x].map(|x| ([x, 0.0, z], [-x, 0.0, z]))).collect()
}

pub(crate) fn send(
    crowd: &mut Crowd,
    mesh: &NavMesh,
    (from, to): Trip,
    settings: &AgentSettings,
) -> AgentId {
    let id = crowd.add(mesh, at(mesh, from), settings).unwrap();
    crowd.set_target(mesh, id, at(mesh, to)).unwrap();
    id
}

pub(crate) fn crowd_of(mesh: &NavMesh, trips: &[Trip], settings: &AgentSettings) -> Crowd {
    let mut crowd = Crowd::new();
    trips.iter().for_each(|&trip| _ = send(&mut crowd, mesh, trip, settings));
    crowd
}

pub(crate) fn positions(crowd: &Crowd) -> Vec<Point> {
    crowd.agents().map(|agent| agent.position()).collect()
}

/// The least distance between two agents on one storey, as a share of their two radii.
pub(crate) fn spacing(crowd: &Crowd) -> f32 {
    let bodies: Vec<_> = crowd.agents().map(|agent| (agent.position(), agent.settings())).collect();
    let mut least = f32::INFINITY;
    for (index, &(a, first)) in bodies.iter().enumerate() {
        for &(b, second) in &bodies[..index] {
            if (a[1] - b[1]).abs() < first.height().min(second.height()) / 2.0 {
                let squared = (a[0] - b[0]).powi(2) + (a[2] - b[2]).powi(2);
                least = least.min(squared / (first.radius() + second.radius()).powi(2));
            }
        }
    }
    least.sqrt()
}

/// What happened until every agent had come to rest.
#[derive(Debug)]
pub(crate) struct Run {
    /// When the last one stopped, or infinity.
    pub(crate) seconds: f32,
    /// The least [`spacing`].
    pub(crate) spacing: f32,
    /// Everybody's position after each tick.
    pub(crate) moments: Vec<Vec<Point>>,
}

/// Ticks until nobody has moved for three seconds, and checks that nobody jumps or leaves the mesh.
pub(crate) fn run(crowd: &mut Crowd, mesh: &NavMesh, dt: f32, most_seconds: f32) -> Run {
    let mut run = Run { seconds: f32::INFINITY, spacing: f32::INFINITY, moments: Vec::new() };
    let mut last_move = 0.0;
    for now in (1..).map(|tick| tick as f32 * dt).take_while(|&now| now < most_seconds + 3.0) {
        crowd.tick(mesh, dt).unwrap();
        let moment = positions(crowd);
        for (agent, &before) in crowd.agents().zip(run.moments.last().unwrap_or(&moment)) {
            let stride = flat_distance(before, agent.position());
            assert!(stride <= agent.settings().speed() * dt * 1.01, "{agent:?} jumped {stride}");
            let polygon = mesh.polygon(agent.location().polygon());
            assert!(agent.link().is_some() || polygon.unwrap().contains(agent.position()));
        }
        let is_busy = crowd.agents().any(|agent| {
            matches!(agent.state(), AgentState::Planning | AgentState::Moving | AgentState::Blocked)
                && !agent.is_queuing()
        });
        if is_busy || run.moments.last() != Some(&moment) {
            last_move = now;
        }
        run.spacing = run.spacing.min(spacing(crowd));
        run.moments.push(moment);
        if now > last_move + 2.9 {
            run.seconds = last_move;
            break;
        }
    }
    run
}

/// Checks that everybody comes to rest at their own target in time, and that nobody overlaps.
#[track_caller]
pub(crate) fn assert_arrive(crowd: &mut Crowd, mesh: &NavMesh, dt: f32, seconds: f32) -> Run {
    let run = run(crowd, mesh, dt, seconds);
    for agent in crowd.agents().filter(|agent| agent.target().is_some()) {
        let miss = flat_distance(agent.position(), agent.target().unwrap());
        assert_eq!(agent.state(), AgentState::Arrived, "{agent:?}");
        assert!(miss < 0.2 * agent.settings().radius(), "{agent:?} is {miss} from its target");
    }
    assert!(run.seconds <= seconds, "they were still moving after {seconds} s");
    assert!(run.spacing > 0.95, "two came within {} of their radii", run.spacing);
    run
}
