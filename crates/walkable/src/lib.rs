#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod area;
mod bake;
mod block;
mod check;
mod crowds;
pub mod debug;
mod disk;
mod edit;
mod file;
pub mod flag;
mod frame;
mod ground;
mod nav;
mod query;
mod radius;
mod records;
mod scene;
mod settings;
mod threads;
mod wire;
mod world;

#[doc(hidden)]
pub use walkable_bake::parallel;
use walkable_bake::{message, places};

pub use walkable_crowd as crowd;
pub use walkable_detour as detour;
pub use walkable_level as level;
pub use walkable_recast as recast;
pub use walkable_slide as slide;

pub use bake::{Bake, Progress, bake, merge};
pub use check::{Check, Finding, FindingKind, Findings};
pub use crowd::{
    AgentId, AgentSettings, AgentState, Event, EventKind, LinkMode, Order, Quarry, Within,
};
pub use crowds::{Agent, Crowd};
pub use detour::{
    AgentSize, Distances, FileFormat, Filter, Link, LinkKind, PathOptions, PathStatus, RefWidth,
    StandardFilter,
};
#[doc(hidden)]
pub use disk::{check_writable, write_whole};
pub use edit::{Change, Changes, Editor, Fetched, Reader};
pub use frame::Frame;
pub use level::{Collider, Level};
pub use nav::Nav;
pub use query::{
    CheckedMove, Contact, Ledge, LinkCrossing, Mover, Polygons, Query, RayHit, Route, RouteSearch,
    Slide, TopDown, WallHit,
};
pub use recast::{Partition, TileSize};
pub use scene::geometry::Geometry;
pub use scene::obstacle::{Door, Obstacle, Shape};
pub use settings::{Overrides, SettingInfo, Settings};
pub use threads::{set_thread_count, thread_count};
pub use walkable_bake::{Error, ErrorKind, Result, Warning, WarningKind};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Compiles the code in the project's README and manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/introduction.md")]
#[doc = include_str!("../../../docs/settings.md")]
#[doc = include_str!("../../../docs/unreal.md")]
#[doc = include_str!("../../../docs/other-navmeshes.md")]
#[doc = include_str!("../../../docs/checking.md")]
#[doc = include_str!("../../../docs/changes.md")]
#[doc = include_str!("../../../docs/crowds.md")]
#[doc = include_str!("../../../docs/jumps.md")]
#[doc = include_str!("../../../docs/levels.md")]
#[doc = include_str!("../../../docs/worlds.md")]
#[doc = include_str!("../../../docs/queries.md")]
#[doc = include_str!("../../../docs/sliding.md")]
struct Manual;
