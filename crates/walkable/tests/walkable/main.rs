//! Tests of the whole job, in one program so that it is linked once.

mod advice;
mod bakes;
mod changes;
mod debug;
mod files;
mod golden;
mod ground;
mod levels;
mod limits;
mod settings;
