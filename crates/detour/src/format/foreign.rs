//! The layouts of other programs. All hold the same tile, with other fields around it.

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::bytes::Number::{self, F32, F64, I32, U8, U16, U32};
use super::bytes::{Order, take};
use super::layout::{
    AGENT, COUNTS, ENDS, FileFormat, GRID, LIMITS, SET_32, SET_64, SetLayout, TILE_32, TILE_64,
    TileLayout,
};
use super::record::Field::{self, *};
use super::record::{Record, Values};
use super::{EQEMU_MAGIC, MMAP_MAGIC, grid_of};
use crate::{Error, Result, TileGrid};

/// The layouts that a tile with a magic number may have.
pub(super) const TILES: &[TileLayout] = &[
    TILE_32,
    TILE_64,
    UNREAL_4_25,
    UNREAL_4_26,
    TileLayout { pool_entry: 16, ..VERSION_6 },
    VERSION_6,
    TileLayout { format: FileFormat::Recast4j, has_any_corners: true, ..TILE_64 },
    RECAST4J_8807,
    TileLayout { version: 0x8808, first_connection: 0, ..RECAST4J_8807 },
    TileLayout { version: 0x8809, first_connection: 0, tree_node: 28, ..RECAST4J_8807 },
];

pub(super) const SETS: &[SetLayout] = &[
    SetLayout { tiles: TILES, ..SET_32 },
    SetLayout { tiles: TILES, ..SET_64 },
    SetLayout { format: FileFormat::Recast4j, order: Order::Big, tiles: TILES, ..SET_64 },
    SetLayout { format: FileFormat::Recast4j, order: Order::Big, tiles: TILES, ..SET_32 },
    RECAST4J_SET_8801,
    SetLayout { order: Order::Big, ..RECAST4J_SET_8801 },
    RECAST4J_SET_8802,
    SetLayout { order: Order::Big, ..RECAST4J_SET_8802 },
    UNREAL_5_0_SET,
    UNREAL_5_2_SET,
    SetLayout {
        format: FileFormat::KbEngine,
        header: Record(&[(U32, &[Version, Tiles]), (F32, GRID), LIMITS]),
        ..SET_32
    },
];

/// Detour before it had layers.
const VERSION_6: TileLayout = TileLayout {
    version: 6,
    header: Record(&[
        (U32, &[Magic, Version]),
        (I32, &[X, Z]),
        (U32, &[Id]),
        (U32, COUNTS),
        (U32, &[FirstLink]),
        (F32, AGENT),
        (F32, ENDS),
        (F32, &[CellsPerUnit]),
    ]),
    ..TILE_32
};

const RECAST4J_8807: TileLayout = TileLayout {
    format: FileFormat::Recast4j,
    version: 0x8807,
    has_any_corners: true,
    pool_entry: 0,
    detail_size: 10,
    ..TILE_32
};

const RECAST4J_SET_8801: SetLayout = SetLayout {
    format: FileFormat::Recast4j,
    version: 0x8801,
    entry: Record(&[(U32, &[Ignored, Ignored, Size])]),
    tiles: TILES,
    ..SET_32
};

const RECAST4J_SET_8802: SetLayout = SetLayout {
    version: 0x8802,
    header: Record(&[(U32, &[Magic, Version, Tiles]), (F32, GRID), LIMITS, (U32, &[Corners])]),
    ..RECAST4J_SET_8801
};

const FAR_ENDS: &[Field] = &[FarFromX, FarFromY, FarFromZ, FarToX, FarToY, FarToZ];
/// How every link of Unreal's ends: its polygon, then its side or its count of polygons.
const DIRECTION: (Number, &[Field]) = (U8, &[Ignored, Ignored, Ignored, Direction]);

const UNREAL_4_25: TileLayout = TileLayout {
    format: FileFormat::Unreal4,
    header: Record(&[
        (U32, &[Magic, Version]),
        (I32, &[X, Z, Layer]),
        (U32, &[Id]),
        (U32, COUNTS),
        (U32, &[Segments, FirstLink, Ignored, Ignored]),
        (F32, AGENT),
        (F32, ENDS),
        (F32, &[CellsPerUnit]),
        (U32, &[Clusters]),
    ]),
    alignment: 4,
    link: Record(&[(F32, ENDS), (F32, &[Radius, SnapHeight]), (U32, &[Id]), DIRECTION]),
    both_ways: 0x80,
    segment: Record(&[
        (F32, ENDS),
        (F32, FAR_ENDS),
        (F32, &[Radius, SnapHeight]),
        (U32, &[Id]),
        DIRECTION,
    ]),
    cluster: 20,
    ..TILE_64
};

const UNREAL_4_26: TileLayout = TileLayout {
    header: Record(&[
        (U32, &[Magic, Version]),
        (I32, &[X, Z, Layer]),
        (U32, &[Id]),
        (U32, COUNTS),
        (U32, &[FirstLink, Segments, Ignored, Ignored, Clusters]),
        (F32, AGENT),
        (F32, ENDS),
        (F32, &[CellsPerUnit]),
    ]),
    ..UNREAL_4_25
};

const UNREAL_5: TileLayout = TileLayout {
    format: FileFormat::Unreal5,
    header: Record(&[
        (U16, &[Version, Layer, Polygons, Vertices]),
        (I32, &[X, Z]),
        (U16, &[Pool, Details, DetailVertices, Triangles, TreeNodes, Links, FirstLink]),
        (U16, &[Segments, Ignored, Ignored, Clusters]),
        (U8, &[Resolution, Ignored]),
        (F64, ENDS),
    ]),
    alignment: 8,
    coordinate: F64,
    detail_index: U16,
    detail_size: 6,
    link: Record(&[(F64, ENDS), (F64, &[Radius, SnapHeight]), (U32, &[Id]), DIRECTION]),
    segment: Record(&[(F64, ENDS), (F64, FAR_ENDS), (F64, &[Radius]), (U32, &[Id]), DIRECTION]),
    cluster: 32,
    ..UNREAL_4_25
};

/// Later releases give a link an id of 64 bits, of which the lower half is kept.
const UNREAL_5_WIDE_IDS: TileLayout = TileLayout {
    link: Record(&[
        (F64, ENDS),
        (F64, &[Radius, SnapHeight]),
        (U32, &[Id, Ignored]),
        DIRECTION,
        (U32, &[Ignored]),
    ]),
    ..UNREAL_5
};

const UNREAL_5_0_SET: SetLayout = SetLayout {
    format: FileFormat::Unreal5,
    header: Record(&[
        (U32, &[Magic, Version, Tiles, Ignored]),
        (F64, AGENT),
        (F64, &[CellsPerUnit]),
        (F64, GRID),
        LIMITS,
    ]),
    tiles: &[UNREAL_5, UNREAL_5_WIDE_IDS],
    ..SET_64
};

const UNREAL_5_2_SET: SetLayout = SetLayout {
    header: Record(&[
        (U32, &[Magic, Version, Tiles, Ignored]),
        (F64, AGENT),
        (F64, &[CellsPerUnit, SecondCellsPerUnit, ThirdCellsPerUnit]),
        (F64, GRID),
        LIMITS,
    ]),
    ..UNREAL_5_0_SET
};

/// What EQEmu packs.
pub(super) const EQEMU_SET: SetLayout = SetLayout {
    format: FileFormat::EqEmu,
    header: Record(&[(U32, &[Tiles]), (F32, GRID), LIMITS]),
    ..SET_32
};

/// The set inside an EQEmu file.
pub(super) fn unpack_eqemu(mut bytes: &[u8]) -> Result<Vec<u8>> {
    /// Tiles pack to about a quarter. The spare megabyte is for tiny files.
    const MOST_GROWTH: usize = 64;
    const VERSION_AND_SIZE: Record = Record(&[(U32, &[Version, Size])]);
    take(&mut bytes, EQEMU_MAGIC.len())?;
    let packed = VERSION_AND_SIZE.read(&mut bytes, Order::Little, &Values::NONE)?;
    if packed[Version] != 2.0 {
        let version = packed[Version];
        return Err(Error::data(format_args!(
            "it is of version {version}, and only version 2 is read; save it with today's map editor"
        )));
    }
    let size =
        Record(&[(U32, &[Size])]).read(&mut bytes, Order::Little, &Values::NONE)?.count(Size);
    let packed = take(&mut bytes, packed.count(Size))?;
    let limit = packed.len().saturating_mul(MOST_GROWTH).saturating_add(1 << 20);
    if size > limit {
        return Err(Error::data(format_args!(
            "it claims to unpack to {size} bytes, and the limit for its size is {limit}; it is damaged"
        )));
    }
    let unpacked = decompress_to_vec_zlib_with_limit(packed, size).ok();
    unpacked.filter(|unpacked| unpacked.len() == size).ok_or_else(|| {
        Error::data(format_args!("it does not unpack to {size} bytes; copy or save it again"))
    })
}

/// The tile inside a `.mmtile`.
pub(super) fn unwrap_mmtile(bytes: &[u8]) -> Result<&[u8]> {
    const HEADER: Record = Record(&[(U32, &[Magic, Ignored, Ignored, Size, Ignored])]);
    let mut rest = bytes;
    let size = HEADER.read(&mut rest, Order::Little, &Values::NONE)?.count(Size);
    // Each project adds settings of its own to the header, so the tile is found from the end.
    let settings = rest.len().saturating_sub(size);
    take(&mut &rest[settings..], size)
}

impl TileGrid {
    /// Reads the `.mmap` of MaNGOS, TrinityCore or AzerothCore, which holds only the grid.
    /// [`Tile::from_bytes`](crate::Tile::from_bytes) reads each `.mmtile`.
    ///
    /// # Errors
    /// If the bytes are not a `.mmap`.
    pub fn from_mmap(mut bytes: &[u8]) -> Result<Self> {
        const PLAIN: Record = Record(&[(F32, GRID), LIMITS]);
        const TRINITY: Record = Record(&[(U32, &[Magic, Ignored]), (F32, GRID), LIMITS]);
        let record = if bytes.starts_with(&MMAP_MAGIC.to_le_bytes()) { TRINITY } else { PLAIN };
        let grid = if record.has(Magic) || bytes.len() == PLAIN.size() {
            record.read(&mut bytes, Order::Little, &Values::NONE).and_then(|it| grid_of(&it))
        } else {
            Err(Error::data(format_args!("it has {} bytes, not 28; copy it again", bytes.len())))
        };
        grid.map_err(|error| Error::data(error).within(FileFormat::Mangos))
    }
}
