//! Tells from its contents what a file is, and takes the tiles out of it.

use super::bytes::{Order, take};
#[cfg(feature = "foreign")]
use super::foreign::{self, SETS, TILES};
use super::layout::{FileFormat, SetLayout};
use super::read::{Heading, signed};
use super::record::{Field, Values};
use super::{
    EQEMU_MAGIC, MMAP_MAGIC, SET_MAGIC, SET_VERSION, TILE_CACHE_MAGIC, TILE_MAGIC, grid_of,
};
use crate::{Error, Link, NavMesh, Result, Tile, TileGrid};

#[cfg(not(feature = "foreign"))]
const SETS: &[SetLayout] = &[super::layout::SET_32, super::layout::SET_64];
#[cfg(not(feature = "foreign"))]
const TILES: &[super::layout::TileLayout] = SETS[0].tiles;

/// Where the first tile starts in KBEngine's set, which has no magic number of its own.
const KBENGINE_FIRST_TILE: usize = 44;

impl FileFormat {
    /// The format of a file with these contents, if it is a navmesh's. From the first 512 bytes
    /// alone it is known whether it is, though not always whose.
    ///
    /// A `.mmap` with no magic number is not recognized.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let first_of_kbengine = bytes.get(KBENGINE_FIRST_TILE..).unwrap_or_default();
        if bytes.starts_with(EQEMU_MAGIC) {
            Some(Self::EqEmu)
        } else if order_of(bytes, MMAP_MAGIC) == Some(Order::Little) {
            Some(Self::Mangos)
        } else if order_of(bytes, TILE_CACHE_MAGIC).is_some() {
            Some(Self::TileCache)
        } else if order_of(bytes, TILE_MAGIC).is_some() {
            Some(lone_heading(bytes).map_or(Self::Detour, |heading| heading.format()))
        } else if let Some(order) = order_of(bytes, SET_MAGIC) {
            let unknown = if order == Order::Big { Self::Recast4j } else { Self::Detour };
            Some(find_set(bytes).map_or(unknown, |set| format_of_set(set, bytes)))
        } else {
            let has_version = bytes.starts_with(&SET_VERSION.to_le_bytes());
            order_of(first_of_kbengine, TILE_MAGIC).filter(|_| has_version).map(|_| Self::KbEngine)
        }
    }
}

impl NavMesh {
    /// Whether `bytes` start like something that [`NavMesh::from_bytes`] can read or explain.
    pub fn recognizes(bytes: &[u8]) -> bool {
        FileFormat::of(bytes).is_some()
    }

    /// Reads a set of tiles as RecastDemo saves it, or a lone Detour tile, with 32-bit or 64-bit
    /// references. With the feature `foreign` it reads [other programs' files](FileFormat) too.
    /// Which it is, is told from the contents.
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
        let format = FileFormat::of(bytes).ok_or_else(|| not_a("navmesh file"))?;
        let read = || {
            let (grid, tiles, links) = read_any(format, bytes)?;
            let mut mesh = Self::from_tiles(grid, tiles)?;
            mesh.add_links(links)?;
            Ok(mesh)
        };
        // Whatever is wrong with the contents, it is the file that is at fault.
        read().map_err(|error: Error| Error::data(error).within(format))
    }
}

impl Tile {
    /// Reads a Detour tile with 32-bit or 64-bit references.
    /// With the feature `foreign`, also a `.mmtile`, or a tile of Unreal 4 or of recast4j.
    ///
    /// The links that were stored in it come back beside it, for
    /// [`NavMesh::add_links`](crate::NavMesh::add_links).
    ///
    /// # Errors
    /// If the bytes are cut short, damaged, or in another format.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<Link>)> {
        #[cfg(feature = "foreign")]
        let bytes = match order_of(bytes, MMAP_MAGIC) {
            Some(_) => foreign::unwrap_mmtile(bytes)?,
            None => bytes,
        };
        let (tile, links) = lone_heading(bytes)?.read(bytes)?;
        Ok((tile.ok_or_else(|| Error::data("the tile has no polygons; leave it out"))?, links))
    }
}

fn order_of(bytes: &[u8], magic: u32) -> Option<Order> {
    let orders = [(magic.to_le_bytes(), Order::Little), (magic.to_be_bytes(), Order::Big)];
    orders.into_iter().find(|(magic, _)| bytes.starts_with(magic)).map(|(_, order)| order)
}

fn not_a(what: &str) -> Error {
    Error::data(format_args!(
        "this is not a {what}, or its start is damaged; copy or save it again"
    ))
}

fn lone_heading(bytes: &[u8]) -> Result<Heading> {
    let order = order_of(bytes, TILE_MAGIC).ok_or_else(|| not_a("Detour tile"))?;
    Heading::find(bytes, bytes.len(), TILES, order, &Values::NONE)
}

type Contents = (TileGrid, Vec<Tile>, Vec<Link>);

fn read_any(format: FileFormat, bytes: &[u8]) -> Result<Contents> {
    match format {
        FileFormat::TileCache => Err(Error::data(
            "it holds voxels, not polygons; open it with `walkable::Nav`, with the feature `foreign`",
        )),
        #[cfg(not(feature = "foreign"))]
        _ if format != FileFormat::Detour => {
            Err(Error::data("this build does not read it; turn on the feature `foreign`"))
        }
        #[cfg(feature = "foreign")]
        FileFormat::EqEmu => read_set(&foreign::EQEMU_SET, &foreign::unpack_eqemu(bytes)?),
        _ if format == FileFormat::Mangos || order_of(bytes, TILE_MAGIC).is_some() => {
            let (tile, links) = Tile::from_bytes(bytes)?;
            Ok((TileGrid::around(&tile), vec![tile], links))
        }
        _ => read_set(find_set(bytes)?, bytes),
    }
}

/// A set's header and the size of its first tile, with the bytes from that tile on.
fn first_entry<'a>(set: &SetLayout, mut bytes: &'a [u8]) -> Result<(Values, &'a [u8])> {
    let header = set.header.read(&mut bytes, set.order, &Values::NONE)?;
    Ok((set.entry.read(&mut bytes, set.order, &header)?, bytes))
}

/// Sets share their magic number and mostly their version, so they are told apart by where their
/// first tile starts.
fn find_set(bytes: &[u8]) -> Result<&'static SetLayout> {
    let header_of = |set: &SetLayout| set.header.read(&mut &*bytes, set.order, &Values::NONE);
    let mut sets = SETS.iter().filter(|set| header_of(set).is_ok_and(|it| set.has_signature(&it)));
    let starts_well = |set: &&SetLayout| match first_entry(set, bytes) {
        Ok((entry, tile)) => signed(tile, set.tiles, set.order, &entry).next().is_some(),
        Err(_) => bytes.len() == set.header.size(),
    };
    if let Some(set) = sets.clone().find(starts_well) {
        return Ok(set);
    }
    let Some(usual) = sets.next() else {
        let order = order_of(bytes, SET_MAGIC).unwrap_or(Order::Little);
        let version = SETS[0].header.read(&mut &*bytes, order, &Values::NONE)?[Field::Version];
        let order = if order == Order::Big { "big-endian and " } else { "" };
        return Err(Error::data(format_args!(
            "it is {order}of version {version}, which is not read{FEATURE}; save it as RecastDemo does"
        )));
    };
    let has_a_tile = |start: &[u8]| order_of(start, TILE_MAGIC).is_some();
    if usual.format == FileFormat::Detour
        && bytes.len() > 256
        && !bytes[..256].chunks(4).any(has_a_tile)
    {
        return Err(Error::data(format_args!(
            "its first tile has no magic number, so it is damaged, or Unreal 5's in a layout that \
             is not read{FEATURE}; export the level with `ExportNavigation`, and bake that"
        )));
    }
    // Reading it says what is wrong.
    Ok(usual)
}

const FEATURE: &str = if cfg!(feature = "foreign") { "" } else { " without the feature `foreign`" };

/// Unreal 4's set is RecastDemo's, so only its tiles tell.
fn format_of_set(set: &SetLayout, bytes: &[u8]) -> FileFormat {
    let heading = first_entry(set, bytes).and_then(|(entry, tile)| {
        Heading::find(tile, entry.count(Field::Size), set.tiles, set.order, &entry)
    });
    let own = heading.ok().filter(|_| set.format == FileFormat::Detour);
    own.map_or(set.format, |heading| heading.format())
}

fn read_set(set: &SetLayout, mut bytes: &[u8]) -> Result<Contents> {
    let header = set.header.read(&mut bytes, set.order, &Values::NONE)?;
    let grid = grid_of(&header)?;
    let mut read_tile = || {
        let size = set.entry.read(&mut bytes, set.order, &header)?.count(Field::Size);
        let tile = take(&mut bytes, size)?;
        Heading::find(tile, size, set.tiles, set.order, &header)?.read(tile)
    };
    let mut tiles = Vec::new();
    let mut links = Vec::new();
    let count = header.count(Field::Tiles);
    for number in 1..=count {
        let (tile, stored) =
            read_tile().map_err(|error| error.within(format_args!("entry {number} of {count}")))?;
        tiles.extend(tile);
        links.extend(stored);
    }
    if !bytes.is_empty() {
        let left = bytes.len();
        return Err(Error::data(format_args!(
            "{left} bytes follow the last of {count} tiles; the file is damaged"
        )));
    }
    Ok((grid, tiles, links))
}
