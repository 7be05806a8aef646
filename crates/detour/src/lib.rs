#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod collections;
mod connectivity;
mod cut;
mod digest;
mod error;
mod filter;
mod format;
mod geometry;
mod link;
mod location;
mod mesh;
mod outline;
mod overlay;
mod path;
mod polygon;
mod query;
mod search;
mod tile;

pub use cut::{Effect, Footprint, Stamp};
pub use error::{Error, ErrorKind, Result};
pub use filter::{Filter, MAX_KEY, StandardFilter, Step};
pub use format::{Export, ExportWarning, ExportWarningKind, FileFormat, RefWidth};
pub use link::{Link, LinkKind};
pub use location::{Location, PolyRef};
pub use mesh::{Defect, DefectKind, NavMesh, TileGrid};
#[doc(hidden)]
pub use overlay::{BlockIndex, Indexer};
pub use path::{
    Crossings, Method, Path, PathOptions, PathStatus, SearchState, SlicedSearch, Waypoint,
};
pub use polygon::{Edge, Polygon};
pub use query::{Distances, Ray, RayHit, RayTrace, Reached, Surroundings, WallHit};
pub use search::Search;
pub use tile::{AgentSize, Neighbor, Side, Tile, TileBuilder, TileCoord};
