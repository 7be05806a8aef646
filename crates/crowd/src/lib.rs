#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agent;
mod arguments;
mod avoid;
mod check;
mod corridor;
mod crowd;
mod event;
mod links;
mod order;
mod plane;
mod planner;
mod roster;
mod settings;
mod store;
mod tick;

pub use agent::{Agent, AgentState, LinkCrossing};
pub use arguments::{NavMeshes, Within};
pub use corridor::{Corridor, Shortcuts};
pub use crowd::Crowd;
pub use event::{Event, EventKind};
pub use order::{Order, Quarry};
pub use roster::AgentId;
pub use settings::{AgentSettings, LinkMode};
pub use walkable_detour::{Error, ErrorKind, Result};
