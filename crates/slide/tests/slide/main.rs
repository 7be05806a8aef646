//! Tests of the public API.

mod golden;
