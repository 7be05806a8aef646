#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agents;
mod ask;
mod bake;
mod change;
mod context;
mod crowd;
mod fields;
mod lines;
mod options;
mod reply;
mod results;
mod service;

pub use reply::Reply;
pub use service::Service;

/// The options and results that requests share with the packages for C, Python and JavaScript.
#[doc(hidden)]
pub mod shared {
    pub use crate::bake::{Source, bake, bake_watched};
    pub use crate::change::{changes, obstacle, set_obstacle};
    pub use crate::options::{AgentOptions, Options, filter, invalid_argument, random_point};
    pub use crate::results::{Crossing, Edge};
}
