#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agents;
mod ask;
mod bake;
mod change;
mod colliders;
mod context;
mod crowd;
mod fields;
mod lines;
mod options;
mod picture;
mod reply;
mod results;
mod roll;
mod service;

pub use reply::Reply;
pub use service::Service;

/// The options and results that requests share with the packages for C, Python and JavaScript.
#[doc(hidden)]
pub mod shared {
    pub use crate::bake::{Additions, Recipe, Source, Volume};
    pub use crate::change::{changes, obstacle, set_obstacle};
    pub use crate::colliders::{ColliderArrays, collider, open_levels};
    pub use crate::crowd::SharedCrowd;
    pub use crate::options::{
        AgentOptions, Among, LinkOptions, Options, filter, in_frame, invalid_argument,
        random_point, reference_width,
    };
    pub use crate::picture::{Picture, draw};
    pub use crate::results::{Crossing, Edge, Order};
}
