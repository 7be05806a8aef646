#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod area;
mod bake;
mod compact;
mod contour;
mod detail;
mod error;
mod filter;
mod gaps;
mod lattice;
mod parallel;
mod polymesh;
mod region;
mod repair;
mod settings;
#[cfg(test)]
mod slabs;
mod surface;
mod tiling;
mod voxelize;

pub use area::{UNWALKABLE, Volume, WALKABLE};
pub use bake::{BakedTile, Baker, Progress, Stage};
pub use compact::{CompactHeightfield, OpenSpan, Side};
pub use contour::{Contour, Contours};
pub use detail::{DetailMesh, DetailPolygon, DetailTriangle};
pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use parallel::try_map_with;
pub use polymesh::{Neighbor, PolyMesh, Polygon};
pub use region::{DistanceField, Regions};
pub use repair::Repair;
pub use settings::{Partition, Settings, TileSize};
pub use surface::{Surface, Triangles};
pub use tiling::{Grid, Layout};
pub use voxelize::{Heightfield, SolidSpan, Workspace};
