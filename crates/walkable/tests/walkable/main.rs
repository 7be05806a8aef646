//! Tests of the whole job, in one program so that it is linked once.

mod advice;
mod bakes;
mod building;
mod changes;
mod debug;
mod files;
mod golden;
mod ground;
mod instances;
mod layers;
mod levels;
mod limits;
mod reuse;
mod settings;
mod sight;
mod streaming;
