#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod area;
mod bake;
mod check;
mod crowds;
pub mod debug;
mod disk;
mod edit;
mod error;
mod file;
pub mod flag;
mod frame;
mod jumps;
mod kept;
mod message;
mod nav;
mod parallel;
mod query;
mod settings;
mod tiles;
mod warning;
mod world;

pub use walkable_crowd as crowd;
pub use walkable_detour as detour;
pub use walkable_level as level;
pub use walkable_recast as recast;
pub use walkable_slide as slide;

pub use bake::{Bake, Progress, bake, merge};
pub use check::{Check, Finding, FindingKind, Findings};
pub use crowd::{AgentId, AgentSettings, AgentState, Event, EventKind, LinkMode};
pub use crowds::{Agent, Crowd};
pub use detour::{
    AgentSize, FileFormat, Filter, Link, LinkKind, PathOptions, PathStatus, RefWidth,
    StandardFilter,
};
pub use disk::{check_writable, write_whole};
pub use edit::{Change, Changes, Editor, Fetched, Reader};
pub use error::{Error, ErrorKind, Result};
pub use frame::Frame;
pub use kept::geometry::Geometry;
pub use kept::obstacle::{Obstacle, Shape};
pub use level::Level;
pub use nav::Nav;
pub use query::{Contact, Ledge, LinkCrossing, Mover, Query, RayHit, Route, Slide, WallHit};
pub use recast::{Partition, TileSize};
pub use settings::{Overrides, SettingInfo, Settings};
pub use warning::{Warning, WarningKind};

/// Compiles the code in the project's README and manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/introduction.md")]
#[doc = include_str!("../../../docs/recipes.md")]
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
