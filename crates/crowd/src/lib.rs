#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agent;
mod avoid;
mod corridor;
mod crowd;
mod error;
mod event;
mod links;
mod plane;
mod planner;
mod roster;
mod settings;
mod tick;

pub use agent::{Agent, AgentState, LinkCrossing};
pub use corridor::{Corridor, Shortcuts};
pub use crowd::Crowd;
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, EventKind};
pub use roster::AgentId;
pub use settings::{AgentSettings, LinkMode};
