//! Crowds and corridors, through the public API.

mod changes;
mod combat;
mod corridors;
mod jams;
mod links;
mod orders;
mod planning;
mod scenarios;
mod support;
