//! Writes RecastDemo's file: a header, then the tiles.

use super::bytes::Writer;
use super::placement::place_links;
use super::{ExportWarning, RefWidth, SET_MAGIC, SET_VERSION, wide};
use crate::{Error, ErrorKind, NavMesh, Result, Tile};

/// A navmesh written as RecastDemo's file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// What did not carry over.
    pub warnings: Vec<ExportWarning>,
}

impl NavMesh {
    /// Writes the navmesh as RecastDemo saves it. Each link goes into the tile where it starts.
    ///
    /// # Errors
    /// If the tiles and polygons are too many for 32-bit references, or a tile cannot hold its links.
    #[doc(alias = "saveAll")]
    pub fn to_bytes(&self, width: RefWidth) -> Result<Export> {
        let (links, warnings) = place_links(self);
        let links_in = |tile: &Tile| links.get(&tile.coord()).map_or(&[][..], Vec::as_slice);
        let tiles = self.tiles().map(wide::split).collect::<Result<Vec<_>>>()?;
        let most_polygons =
            tiles.iter().map(|tile| tile.polygon_count() + links_in(tile).len()).max().unwrap_or(1);
        let bits = RefBits::new(width, self.tile_count(), most_polygons)?;

        let mut out = Writer(Vec::new());
        out.u32s(&[SET_MAGIC, SET_VERSION, self.tile_count() as u32]);
        out.f32s(&self.grid().origin());
        out.f32s(&self.grid().tile_size());
        out.u32s(&[1 << bits.tile, 1 << bits.polygon]);
        for ((whole, tile), index) in self.tiles().zip(&tiles).zip(0..) {
            let polygons = self.tile_polygons(tile.coord());
            let ground: usize = polygons.map(|polygon| polygon.neighbors().count()).sum();
            // Each link connects to both its ends, and both to it. Each piece does to the rest.
            let pieces = tile.polygon_count() - whole.polygon_count();
            let connections = ground + 4 * links_in(tile).len() + 2 * pieces;
            let spikes = tile.data().spikes.0.len();
            let bytes = tile.encode_for_detour(width, links_in(tile), connections, spikes)?;
            // A tile's reference is that of its first polygon, in the first generation.
            match width {
                RefWidth::Bits32 => {
                    out.u32s(&[(1 << bits.tile | index) << bits.polygon, bytes.len() as u32])
                }
                RefWidth::Bits64 => {
                    out.bytes(&(1 << 48 | u64::from(index) << bits.polygon).to_le_bytes());
                    out.u32s(&[bytes.len() as u32, 0]);
                }
            }
            out.bytes(&bytes);
        }
        Ok(Export { bytes: out.0, warnings })
    }
}

/// How the bits of a C++ reference are shared out.
struct RefBits {
    tile: u32,
    polygon: u32,
}

impl RefBits {
    /// Detour keeps at least 10 of 32 bits for the generation.
    const AVAILABLE: u32 = 22;

    fn new(width: RefWidth, tiles: usize, polygons: usize) -> Result<Self> {
        let [tile, polygon] = [tiles, polygons].map(|count| count.next_power_of_two().ilog2());
        match width {
            RefWidth::Bits64 => Ok(Self { tile, polygon: 20 }),
            RefWidth::Bits32 if tile + polygon <= Self::AVAILABLE => {
                Ok(Self { tile, polygon: Self::AVAILABLE - tile })
            }
            RefWidth::Bits32 => Err(Error::new(
                ErrorKind::TooLarge,
                format_args!(
                    "{tiles} tiles of up to {polygons} polygons need {} bits, and 32-bit references have {}; \
                     write 64-bit references",
                    tile + polygon,
                    Self::AVAILABLE
                ),
            )),
        }
    }
}
