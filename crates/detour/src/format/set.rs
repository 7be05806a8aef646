//! RecastDemo's file: a header, then the tiles.

use super::bytes::{Fields, Reader, Writer};
use super::placement::place_links;
use super::read::check_signature;
use super::{ExportWarning, RefWidth, TILE_MAGIC};
use crate::{Error, ErrorKind, Link, NavMesh, Result, Tile, TileGrid};

const SET_MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const SET_VERSION: u32 = 1;
const SET_HEADER_SIZE: usize = 40;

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
    /// Whether `bytes` start like something that [`NavMesh::from_bytes`] can read or explain.
    pub fn recognizes(bytes: &[u8]) -> bool {
        has_magic(bytes, SET_MAGIC) || has_magic(bytes, TILE_MAGIC)
    }

    /// Reads a set of tiles as RecastDemo saves it, or a lone Detour tile, with 32-bit or 64-bit
    /// references. Which it is, is told from the contents.
    ///
    /// # Errors
    /// If the bytes are cut short, damaged, or in another format.
    #[doc(alias = "loadAll")]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"\x89WAL") {
            return Err(Error::data(
                "this is a .nav; open it with `walkable::Nav::open`, or make a .bin of it with `walkable convert`",
            ));
        }
        let read = || {
            let (grid, tiles, links) = if has_magic(bytes, TILE_MAGIC) {
                read_lone_tile(bytes)?
            } else {
                read_set(bytes)?
            };
            let mut mesh = Self::from_tiles(grid, tiles)?;
            mesh.add_links(links)?;
            Ok(mesh)
        };
        // Whatever is wrong with the contents, it is the file that is at fault.
        read().map_err(|error: Error| Error::data(error))
    }

    /// Writes the navmesh as RecastDemo saves it. Each link goes into the tile where it starts.
    ///
    /// # Errors
    /// If the tiles and polygons are too many for 32-bit references, or a tile cannot hold its links.
    #[doc(alias = "saveAll")]
    pub fn to_bytes(&self, width: RefWidth) -> Result<Export> {
        let (links, warnings) = place_links(self);
        let links_in = |tile: &Tile| links.get(&tile.coord()).map_or(&[][..], Vec::as_slice);
        let most_polygons =
            self.tiles().map(|tile| tile.polygon_count() + links_in(tile).len()).max().unwrap_or(1);
        let bits = RefBits::new(width, self.tile_count(), most_polygons)?;

        let mut out = Writer(Vec::new());
        out.u32s(&[SET_MAGIC, SET_VERSION, self.tile_count() as u32]);
        out.f32s(&self.grid().origin());
        out.f32s(&self.grid().tile_size());
        out.u32s(&[1 << bits.tile, 1 << bits.polygon]);
        for (tile, index) in self.tiles().zip(0..) {
            // Each link connects to both its ends, and both to it.
            let ground: usize =
                self.tile_polygons(tile.coord()).map(|polygon| polygon.exits().len()).sum();
            let bytes =
                tile.encode_for_detour(width, links_in(tile), ground + 4 * links_in(tile).len())?;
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

/// In either byte order.
fn has_magic(bytes: &[u8], magic: u32) -> bool {
    bytes.starts_with(&magic.to_le_bytes()) || bytes.starts_with(&magic.to_be_bytes())
}

fn read_lone_tile(bytes: &[u8]) -> Result<(TileGrid, Vec<Tile>, Vec<Link>)> {
    let (tile, links) = Tile::from_bytes(bytes)?;
    Ok((TileGrid::around(&tile), vec![tile], links))
}

fn read_set(bytes: &[u8]) -> Result<(TileGrid, Vec<Tile>, Vec<Link>)> {
    let mut reader = Reader(bytes);
    check_signature("RecastDemo navmesh", &mut Fields(reader.bytes(8)?), SET_MAGIC, SET_VERSION)?;
    let mut fields = Fields(reader.bytes(SET_HEADER_SIZE - 8)?);
    let count = fields.u32();
    let grid = TileGrid::new(fields.point(), [fields.f32(), fields.f32()])?;

    // Each tile follows its reference and its size, which are padded when references are 64 bits.
    let has_tile_at =
        |offset: usize| reader.0.get(offset..).is_some_and(|rest| has_magic(rest, TILE_MAGIC));
    let reference_size = if has_tile_at(16) && !has_tile_at(8) { 8 } else { 4 };
    let mut read_tile = || {
        let size = Fields(&reader.bytes(2 * reference_size)?[reference_size..]).u32();
        Tile::from_bytes(reader.bytes(size as usize)?)
    };
    let (mut tiles, mut links) = (Vec::new(), Vec::new());
    for number in 1..=count {
        let (tile, stored) =
            read_tile().map_err(|error| error.within(format_args!("entry {number} of {count}")))?;
        tiles.push(tile);
        links.extend(stored);
    }
    if !reader.0.is_empty() {
        let left = reader.0.len();
        return Err(Error::data(format_args!(
            "{left} bytes follow the last of {count} tiles; the file is damaged"
        )));
    }
    Ok((grid, tiles, links))
}
