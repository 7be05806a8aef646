//! Detour's tile bytes and RecastDemo's sets of them, as `docs/detour-files.md` describes.

mod bytes;
#[cfg(feature = "foreign")]
mod foreign;
mod layout;
mod open;
mod placement;
mod read;
mod record;
mod set;
mod tree;
mod wide;
mod write;

pub use layout::FileFormat;
pub use placement::{ExportWarning, ExportWarningKind};
use record::{Field, Values};
pub use set::Export;

use crate::{Result, TileGrid};

const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const TILE_VERSION: u32 = 7;
const SET_MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const SET_VERSION: u32 = 1;
const MMAP_MAGIC: u32 = u32::from_be_bytes(*b"MMAP");
const TILE_CACHE_MAGIC: u32 = u32::from_be_bytes(*b"TSET");
const EQEMU_MAGIC: &[u8] = b"EQNAVMESH";
/// Starts an entry of the connection pool that holds the true height of a spike. Detour overwrites
/// the pool when it loads a tile, so it sees RecastDemo's tile, and this crate the true ground.
const SPIKE_MAGIC: u32 = u32::from_be_bytes(*b"SPIK");
/// Set in the byte with a polygon's area if the polygon stands for a link.
const LINK_TYPE: u8 = 1 << 6;

/// How wide polygon references are in the C++ program that will read a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefWidth {
    /// Detour's default.
    #[default]
    Bits32,
    /// Detour built with `DT_POLYREF64`.
    Bits64,
}

impl RefWidth {
    fn layout(self) -> layout::TileLayout {
        match self {
            Self::Bits32 => layout::TILE_32,
            Self::Bits64 => layout::TILE_64,
        }
    }
}

fn grid_of(header: &Values) -> Result<TileGrid> {
    let tile_size = [Field::TileWidth, Field::TileDepth].map(|field| header.real(field));
    TileGrid::new(header.point(Field::OriginX), tile_size)
}
