//! The queries other than paths.

mod around;
mod local;
mod nearest;
mod random;
mod ray;
pub(crate) mod ray_walk;

pub use around::{Reached, Surroundings};
pub use local::WallHit;
pub(crate) use nearest::Fit;
pub use random::Distances;
pub(crate) use random::Region;
pub use ray::{Ray, RayHit, RayTrace};
