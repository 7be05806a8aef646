//! Detour's tile bytes and RecastDemo's sets of them, as `docs/detour-files.md` describes.

mod bytes;
mod placement;
mod read;
mod set;
mod tree;
mod write;

pub use placement::{ExportWarning, ExportWarningKind};
pub use set::Export;

const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const TILE_VERSION: u32 = 7;
const HEADER_SIZE: usize = 100;
const VERTEX_SIZE: usize = 12;
const POLYGON_SIZE: usize = 32;
const DETAIL_SIZE: usize = 12;
const TRIANGLE_SIZE: usize = 4;
const TREE_NODE_SIZE: usize = 16;
const LINK_SIZE: usize = 36;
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
    /// The size of an entry in the pool where Detour keeps the connections between polygons.
    fn pool_entry_size(self) -> usize {
        match self {
            Self::Bits32 => 12,
            Self::Bits64 => 16,
        }
    }
}

/// How many records of each kind a tile holds, in the order of its header.
#[derive(Clone, Copy)]
struct Counts {
    polygons: usize,
    vertices: usize,
    pool: usize,
    details: usize,
    detail_vertices: usize,
    triangles: usize,
    tree_nodes: usize,
    links: usize,
}

impl Counts {
    fn tile_size(&self, width: RefWidth) -> u64 {
        let parts = [
            (1, HEADER_SIZE),
            (self.vertices, VERTEX_SIZE),
            (self.polygons, POLYGON_SIZE),
            (self.pool, width.pool_entry_size()),
            (self.details, DETAIL_SIZE),
            (self.detail_vertices, VERTEX_SIZE),
            (self.triangles, TRIANGLE_SIZE),
            (self.tree_nodes, TREE_NODE_SIZE),
            (self.links, LINK_SIZE),
        ];
        parts.iter().map(|&(count, size)| count as u64 * size as u64).sum()
    }
}
