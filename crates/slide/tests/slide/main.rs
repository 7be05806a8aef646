//! Tests of the public API.

mod checker;
mod golden;
mod meshes;
mod placement;
mod properties;
mod walls;
