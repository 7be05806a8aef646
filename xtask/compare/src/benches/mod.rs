//! What is measured, on which levels, and against which target.

mod bake;
mod c_api;
mod change_scale;
mod crowd;
mod fresh;
mod obstacle;
mod path;
mod query;
mod radius;
mod route;
mod shared;
mod shortest;
mod world;

use anyhow::Result;
use walkable_recast::TileSize;

use crate::options::Options;
use crate::scene::{BANKS, PANDORA, STEELRIBS, Scene};
use crate::timing::StepTimes;
pub use change_scale::banks;
pub use fresh::bake_once;
pub use shared::locating_extents;

pub struct Bench {
    pub name: &'static str,
    pub title: &'static str,
    /// What the ratio compares us with.
    pub peer: &'static str,
    /// The geometric mean to reach.
    pub target: f64,
    /// The ratio that no level may fall below.
    pub floor: Option<f64>,
    pub unit: Unit,
    /// Whether a plain `--json` runs it.
    pub headline: bool,
    /// Each level's name, and its tile size in cells or 0 for one tile.
    pub levels: &'static [(&'static str, u32)],
    /// The tile size for any other level.
    pub other_tiles: TileSize,
    pub run: fn(&Scene, &Options) -> Result<Row>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

/// The costs of one bench on one level.
pub struct Row {
    pub ours: f64,
    pub peer: f64,
    pub others: Vec<(&'static str, f64)>,
    /// Ours, then the C++'s.
    pub stages: Option<[StepTimes; 2]>,
    pub note: String,
}

impl Row {
    /// From the costs of `count` operations: ours, the peer's, then those of any `others` that ran.
    fn new(costs: &[f64], count: usize, others: &[&'static str], note: String) -> Self {
        let each: Vec<_> = costs.iter().map(|cost| cost / count as f64).collect();
        let others = others.iter().copied().zip(each[2..].iter().copied()).collect();
        Self { ours: each[0], peer: each[1], others, stages: None, note }
    }

    pub fn ratio(&self) -> f64 {
        self.peer / self.ours
    }
}

const BAKE_LEVELS: &[(&str, u32)] = &[
    ("dungeon", 0),
    ("nav_test", 0),
    ("undulating", 0),
    (PANDORA, 0),
    (STEELRIBS, 0),
    ("city", 0),
    ("castle-tiled", 128),
    ("city-tiled", 128),
    ("terrain-tiled", 128),
];
const QUERY_LEVELS: &[(&str, u32)] = &[
    ("dungeon", 0),
    ("nav_test", 0),
    (PANDORA, 0),
    ("city", 128),
    ("terrain", 128),
    ("world", 256),
];

const BAKE: Bench = Bench {
    name: "bake-1",
    title: "RecastDemo's bake, 1 thread",
    peer: "C++",
    target: 5.0,
    floor: Some(3.0),
    unit: Unit::Seconds,
    headline: true,
    levels: BAKE_LEVELS,
    other_tiles: TileSize::Auto,
    run: bake::one_thread,
};
pub const EXACT: Bench = Bench {
    name: "exact-1",
    title: "First exact bake, 1 thread",
    target: 3.0,
    floor: Some(1.5),
    levels: &[
        ("dungeon", 0),
        ("nav_test", 0),
        ("undulating", 0),
        ("castle", 128),
        (PANDORA, 0),
        (STEELRIBS, 0),
        ("city", 128),
        ("terrain", 128),
    ],
    run: fresh::first_exact_bake::<1>,
    ..BAKE
};
const HEADLINE: Bench = Bench { floor: None, levels: QUERY_LEVELS, ..BAKE };
const EXTRA: Bench = Bench { headline: false, ..HEADLINE };
const ROUTE: Bench = Bench {
    name: "route",
    title: "Route, corners only",
    target: 4.0,
    floor: Some(1.0),
    run: route::route::<false>,
    ..HEADLINE
};
const OBSTACLE: Bench = Bench {
    name: "obstacle-cut",
    title: "Adding an obstacle",
    peer: "dtTileCache",
    target: 2.0,
    levels: &[("city", 128)],
    other_tiles: TileSize::Cells(128),
    run: obstacle::add,
    ..EXTRA
};
const CROWD: Bench = Bench {
    name: "crowd",
    title: "Tick of 1,000 agents",
    peer: "DetourCrowd",
    target: 6.0,
    levels: &[("city", 128)],
    run: crowd::tick::<1>,
    ..EXTRA
};

const CHANGE_SCALE: Bench = Bench {
    name: "change-scale",
    title: "An obstacle in a large world",
    peer: "In a small one",
    target: 1.0 / 1.5,
    levels: &[(BANKS, 16)],
    run: change_scale::obstacle::<false>,
    ..EXTRA
};
const INDEXED_CHANGE: Bench = Bench {
    title: "An obstacle, with the index",
    peer: "Without",
    run: change_scale::indexed::<false>,
    ..CHANGE_SCALE
};
const STREAM: Bench = Bench {
    name: "stream",
    title: "Opening a region",
    peer: "The whole",
    target: 10.0,
    levels: &[("world", 128)],
    run: world::stream::<true>,
    ..EXTRA
};

const C_API: Bench = Bench {
    name: "c-api",
    title: "Path from C",
    peer: "From Rust",
    target: 1.0 / 1.1,
    levels: &[("nav_test", 0), ("city", 128)],
    run: c_api::path,
    ..EXTRA
};

/// The bake on one thread comes first: the chart and `--diff` use its levels.
pub static BENCHES: &[Bench] = &[
    BAKE,
    Bench {
        name: "bake-2",
        title: "RecastDemo's bake, 2 threads",
        target: 8.0,
        levels: BAKE_LEVELS,
        run: bake::two_threads,
        ..HEADLINE
    },
    Bench {
        name: "nearest",
        title: "Nearest point",
        target: 2.5,
        run: query::nearest::<true>,
        ..HEADLINE
    },
    Bench {
        name: "nearest-above",
        title: "Nearest point, from above the ground",
        target: 2.5,
        run: query::nearest::<false>,
        ..HEADLINE
    },
    Bench { name: "raycast", title: "Raycast", target: 1.3, run: query::raycast, ..HEADLINE },
    Bench { name: "slide", title: "Slide", target: 1.5, run: query::slide, ..HEADLINE },
    ROUTE,
    Bench {
        name: "route-ground",
        title: "Route on the ground",
        run: route::route::<true>,
        ..ROUTE
    },
    Bench { name: "path", title: "Detour's path", target: 2.4, run: path::plain, ..HEADLINE },
    Bench {
        name: "shortest",
        title: "Shortest path",
        peer: "polyanya",
        target: 3.0,
        levels: &[("undulating", 0), ("terrain", 0)],
        other_tiles: TileSize::Single,
        run: shortest::shortest,
        ..HEADLINE
    },
    Bench {
        name: "first-1",
        title: "RecastDemo's first bake, 1 thread",
        headline: false,
        run: fresh::first_bake::<1>,
        ..BAKE
    },
    Bench {
        name: "first-2",
        title: "RecastDemo's first bake, 2 threads",
        target: 8.0,
        levels: BAKE_LEVELS,
        run: fresh::first_bake::<2>,
        ..EXTRA
    },
    EXACT,
    Bench {
        name: "exact-2",
        title: "First exact bake, 2 threads",
        target: 5.0,
        floor: None,
        run: fresh::first_exact_bake::<2>,
        ..EXACT
    },
    Bench {
        name: "agents",
        title: "Bake for three agents",
        peer: "For one",
        target: 1.0 / 1.6,
        levels: &[("city", 128)],
        run: bake::three_agents,
        ..EXTRA
    },
    Bench {
        name: "load",
        title: "Loading a .nav",
        peer: "Our bake",
        target: 50.0,
        levels: &[("world", 256)],
        run: bake::load,
        ..EXTRA
    },
    Bench {
        name: "load",
        title: "Size of a .nav",
        peer: "glTF and .bin",
        target: 1.0,
        unit: Unit::Bytes,
        levels: &[("world", 256)],
        run: bake::file_size,
        ..EXTRA
    },
    Bench {
        name: "jumps",
        title: "Bake with generated links",
        peer: "Without",
        target: 1.0 / 1.5,
        floor: Some(1.0 / 1.5),
        levels: &[("city", 128), (STEELRIBS, 128)],
        run: bake::jumps,
        ..EXTRA
    },
    OBSTACLE,
    Bench {
        title: "Adding an obstacle, in tiles of 48",
        target: 1.0,
        levels: &[("city", 48)],
        other_tiles: TileSize::Cells(48),
        ..OBSTACLE
    },
    Bench { name: "carts", title: "Moving 200 carts", run: obstacle::carts, ..OBSTACLE },
    Bench {
        name: "radius",
        title: "Cutting a level for twice the radius",
        peer: "Its bake",
        target: 4.0,
        run: radius::cut,
        ..OBSTACLE
    },
    Bench {
        name: "radius",
        title: "Routes for that radius",
        peer: "On a bake for it",
        target: 1.0,
        run: radius::routes,
        ..OBSTACLE
    },
    Bench {
        name: "memory",
        title: "Peak memory of a bake",
        target: 104.0 / 75.0,
        unit: Unit::Bytes,
        levels: &[("city", 0)],
        run: fresh::peak_memory,
        ..EXTRA
    },
    Bench {
        name: "links",
        title: "Detour's path with links",
        target: 2.0,
        levels: &[("dungeon", 32), ("city", 128)],
        run: path::with_links,
        ..EXTRA
    },
    Bench {
        name: "path-2",
        title: "Detour's paths on 2 threads",
        peer: "1 thread",
        target: 1.8,
        levels: &[("city", 128), ("terrain", 128)],
        run: path::two_threads,
        ..EXTRA
    },
    CHANGE_SCALE,
    Bench {
        title: "An obstacle that halves it",
        run: change_scale::obstacle::<true>,
        ..CHANGE_SCALE
    },
    Bench { title: "A link in a large world", run: change_scale::link::<false>, ..CHANGE_SCALE },
    Bench {
        title: "A link that joins its halves",
        run: change_scale::link::<true>,
        ..CHANGE_SCALE
    },
    Bench { title: "Flags in a large world", run: change_scale::flags, ..CHANGE_SCALE },
    Bench { title: "A tile in a large world", run: change_scale::tile::<false>, ..CHANGE_SCALE },
    Bench { title: "A tile that halves it", run: change_scale::tile::<true>, ..CHANGE_SCALE },
    INDEXED_CHANGE,
    Bench { title: "A link, with the index", run: change_scale::indexed::<true>, ..INDEXED_CHANGE },
    STREAM,
    Bench { title: "Memory of a region", unit: Unit::Bytes, run: world::stream::<false>, ..STREAM },
    Bench { name: "reuse", title: "Baking again, with a house moved", run: world::reuse, ..STREAM },
    C_API,
    Bench { title: "Slide from C", run: c_api::slide, ..C_API },
    CROWD,
    Bench {
        name: "crowd-dense",
        title: "Tick of 1,000 agents, dense",
        run: crowd::tick::<10>,
        ..CROWD
    },
    Bench {
        name: "chasers",
        title: "Tick of 1,000 chasers",
        target: 3.0,
        run: crowd::chasers,
        ..CROWD
    },
    Bench {
        name: "crowd-scale",
        title: "One agent among 10,000",
        peer: "Among 1,000",
        // Ten times the agents may cost twelve times as much.
        target: 10.0 / 12.0,
        run: crowd::scaling,
        ..CROWD
    },
];
