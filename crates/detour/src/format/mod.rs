//! Detour's tile bytes and RecastDemo's sets of them. `layout` lists the fields of each record.
//!
//! A set is a header with the grid, and then each tile after its reference and its size. A tile is a header and
//! arrays: vertices, polygons, a pool that Detour fills on loading, the detail mesh, a search tree and links.

pub(crate) mod bytes;
#[cfg(feature = "foreign")]
mod foreign;
mod layout;
mod open;
mod placement;
mod read;
mod record;
mod set;
mod spikes;
mod tree;
mod wide;
mod write;

pub use layout::FileFormat;
pub use placement::{ExportWarning, ExportWarningKind};
use record::{Field, Values};
pub use set::Export;
pub(crate) use spikes::Spikes;

use crate::{Neighbor, Result, Side, TileGrid};

const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const TILE_VERSION: u32 = 7;
const SET_MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const SET_VERSION: u32 = 1;
const MMAP_MAGIC: u32 = u32::from_be_bytes(*b"MMAP");
const TILE_CACHE_MAGIC: u32 = u32::from_be_bytes(*b"TSET");
const EQEMU_MAGIC: &[u8] = b"EQNAVMESH";
/// How many corners a polygon has room for in C++ Detour.
const CORNERS: usize = 6;
/// Set in the code of an edge on a tile's border.
const BORDER: u16 = 0x8000;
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

/// Detour's code for what is across an edge: 0, a polygon's number plus 1, or `BORDER` and twice the side.
fn code_of(neighbor: Neighbor) -> u16 {
    match neighbor {
        Neighbor::Wall => 0,
        Neighbor::Polygon(index) => index + 1,
        Neighbor::Tile(side) => BORDER | (side as u16) << 1,
    }
}

/// A code that means nothing gives a polygon that no tile has, which the tile's check refuses.
#[inline]
fn neighbor_of(code: u16) -> Neighbor {
    match code {
        0 => Neighbor::Wall,
        _ if code & !0b110 == BORDER => Neighbor::Tile(Side::ALL[usize::from(code >> 1) % 4]),
        _ => Neighbor::Polygon(code - 1),
    }
}

/// A shut door's key, in place of its polygon's first connection. Detour overwrites that.
const fn key_note(key: u8) -> [u8; 4] {
    [b'K', b'E', b'Y', key]
}
