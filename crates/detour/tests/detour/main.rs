//! The crate's tests, in one binary so that they link once.

mod allocation;
mod changes;
mod damage;
mod files;
mod golden;
mod levels;
mod methods;
mod paths;
mod properties;
mod queries;
mod shortest;
mod support;
