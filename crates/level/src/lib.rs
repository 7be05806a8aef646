#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod collider;
mod error;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
mod gset;
mod level;
mod marks;
mod obj;
mod open;
mod part;
mod recognize;
mod recorded;
mod select;
mod survey;
mod text;
mod transform;

pub use collider::Collider;
#[doc(hidden)]
pub use collider::Form;
pub use error::{Error, ErrorKind, Result};
pub use level::{Exporter, Format, Level};
pub use marks::{Link, Volume};
pub use open::ReadOptions;
pub use part::Part;
pub use recorded::{RecordedPartition, RecordedSettings};
pub use survey::{Direction, Survey, Units, UpAxis};
