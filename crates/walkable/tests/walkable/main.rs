//! Tests of the whole job, in one program so that it is linked once.

mod advice;
mod as_is;
mod bakes;
mod best;
mod building;
mod changes;
mod check;
mod debug;
mod files;
mod foreign;
mod golden;
mod ground;
mod index;
mod instances;
mod jumps;
mod layers;
mod levels;
mod limits;
mod other_writers;
mod placing;
mod reuse;
mod settings;
mod sight;
mod soundness;
mod streaming;
mod unreal;
