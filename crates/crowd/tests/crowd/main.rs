//! Crowds and corridors, through the public API.

mod changes;
mod corridors;
mod jams;
mod links;
mod orders;
mod planning;
mod support;
