//! The Rust peers, each driven through its documented API.

pub mod navmesh_rs;
pub mod polyanya;
pub mod rerecast;
