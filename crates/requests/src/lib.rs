#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod agents;
mod ask;
mod change;
mod context;
mod crowd;
mod failure;
mod fields;
mod lines;
mod reply;
mod service;

pub use reply::Reply;
pub use service::Service;
