//! What varies between the programs that store Detour's tiles, and how Detour itself stores them.

use std::fmt;

use super::bytes::Number::{self, F32, I32, U8, U16, U32};
use super::bytes::Order;
use super::record::Field::{self, *};
use super::record::{Record, Values};
use super::{SET_MAGIC, SET_VERSION, TILE_MAGIC, TILE_VERSION};

/// The program whose layout a navmesh file has. All but Detour's need the feature `foreign`.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum FileFormat {
    /// RecastDemo's set of tiles, or one tile.
    Detour,
    /// Unreal Engine 4's tiles.
    Unreal4,
    /// Unreal Engine 5's tiles.
    Unreal5,
    /// KBEngine's `.navmesh`.
    KbEngine,
    /// The `.mmap` and `.mmtile` of MaNGOS, TrinityCore and AzerothCore.
    Mangos,
    /// EQEmu's `.nav`.
    EqEmu,
    /// The files of recast4j and DotRecast.
    Recast4j,
    /// RecastDemo's tile cache. It holds voxels, which `walkable::Nav` builds into a navmesh.
    TileCache,
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Detour => "Detour navmesh",
            Self::Unreal4 => "Unreal 4 navmesh",
            Self::Unreal5 => "Unreal 5 navmesh",
            Self::KbEngine => "KBEngine navmesh",
            Self::Mangos => "MaNGOS or TrinityCore mmap",
            Self::EqEmu => "EQEmu navmesh",
            Self::Recast4j => "recast4j or DotRecast navmesh",
            Self::TileCache => "RecastDemo tile cache",
        })
    }
}

/// A file of tiles: a header, then each tile after an entry that gives its size.
#[derive(Clone, Copy)]
pub(super) struct SetLayout {
    pub(super) format: FileFormat,
    pub(super) order: Order,
    pub(super) version: u32,
    pub(super) header: Record,
    pub(super) entry: Record,
    pub(super) tiles: &'static [TileLayout],
}

/// A tile: a header, then the sections that [`Self::sections`] lists. Sizes are in bytes.
#[derive(Clone, Copy)]
pub(super) struct TileLayout {
    /// Unless the set around it tells more.
    pub(super) format: FileFormat,
    pub(super) version: u32,
    pub(super) header: Record,
    /// Each section is padded to a multiple of this.
    pub(super) alignment: usize,
    pub(super) coordinate: Number,
    /// What comes before a polygon's vertices.
    pub(super) first_connection: usize,
    /// Whether polygons may have room for more or fewer corners than six.
    pub(super) has_any_corners: bool,
    pub(super) pool_entry: usize,
    /// How a detail mesh gives its first vertex and its first triangle.
    pub(super) detail_index: Number,
    pub(super) detail_size: usize,
    pub(super) tree_node: usize,
    pub(super) link: Record,
    /// The bit of a link's `Direction` that makes it two-way.
    pub(super) both_ways: u8,
    pub(super) segment: Record,
    /// If not 0, each polygon of the ground also has its cluster's number.
    pub(super) cluster: usize,
}

impl SetLayout {
    pub(super) fn has_signature(&self, header: &Values) -> bool {
        is_signed(self.header, header, SET_MAGIC, self.version)
    }
}

fn is_signed(record: Record, header: &Values, magic: u32, version: u32) -> bool {
    (!record.has(Magic) || header[Magic] == f64::from(magic))
        && (!record.has(Version) || header[Version] == f64::from(version))
}

impl TileLayout {
    pub(super) fn has_signature(&self, header: &Values) -> bool {
        is_signed(self.header, header, TILE_MAGIC, self.version)
    }

    /// How many records each section has, and their size.
    pub(super) fn sections(&self, header: &Values) -> [(usize, usize); 11] {
        let point = 3 * self.coordinate.size();
        [
            (Vertices, point),
            (Polygons, self.first_connection + 4 * header.count(Corners) + 4),
            (Pool, self.pool_entry),
            (Details, self.detail_size),
            (DetailVertices, point),
            (Triangles, 4),
            (TreeNodes, self.tree_node),
            (Links, self.link.size()),
            (Segments, self.segment.size()),
            (Clusters, self.cluster),
            (FirstLink, if self.cluster > 0 { 2 } else { 0 }),
        ]
        .map(|(field, size)| (header.count(field), size))
    }

    pub(super) fn size(&self, header: &Values) -> u64 {
        let padded = |(count, size): (usize, usize)| {
            (count as u64 * size as u64).next_multiple_of(self.alignment as u64)
        };
        self.header.size() as u64 + self.sections(header).map(padded).iter().sum::<u64>()
    }

    /// The room for corners that a polygon may have, the likeliest first.
    pub(super) fn corner_counts(&self, set: &Values) -> impl Iterator<Item = usize> {
        /// recast4j's and DotRecast's own tools go up to 12.
        const MOST: usize = 32;
        let stated = Some(set.count(Corners)).filter(|count| (3..=MOST).contains(count));
        let others = (3..=MOST).filter(move |_| self.has_any_corners && stated.is_none());
        [stated.unwrap_or(super::CORNERS)].into_iter().chain(others)
    }
}

pub(super) const COUNTS: &[Field] =
    &[Polygons, Vertices, Pool, Details, DetailVertices, Triangles, TreeNodes, Links];
pub(super) const AGENT: &[Field] = &[AgentHeight, AgentRadius, AgentClimb];
pub(super) const ENDS: &[Field] = &[FromX, FromY, FromZ, ToX, ToY, ToZ];
pub(super) const GRID: &[Field] = &[OriginX, OriginY, OriginZ, TileWidth, TileDepth];
/// The most tiles and polygons, which only share out the bits of a reference.
pub(super) const LIMITS: (Number, &[Field]) = (U32, &[Ignored; 2]);

pub(super) const TILE_32: TileLayout = TileLayout {
    format: FileFormat::Detour,
    version: TILE_VERSION,
    header: Record(&[
        (U32, &[Magic, Version]),
        (I32, &[X, Z, Layer]),
        (U32, &[Id]),
        (U32, COUNTS),
        (U32, &[FirstLink]),
        (F32, AGENT),
        (F32, ENDS),
        (F32, &[CellsPerUnit]),
    ]),
    alignment: 1,
    coordinate: F32,
    first_connection: 4,
    has_any_corners: false,
    pool_entry: 12,
    detail_index: U32,
    detail_size: 12,
    tree_node: 16,
    link: Record(&[
        (F32, ENDS),
        (F32, &[Radius]),
        (U16, &[Ignored]),
        (U8, &[Direction, Ignored]),
        (U32, &[Id]),
    ]),
    both_ways: 1,
    segment: Record(&[]),
    cluster: 0,
};

pub(super) const TILE_64: TileLayout = TileLayout { pool_entry: 16, ..TILE_32 };

pub(super) const SET_32: SetLayout = SetLayout {
    format: FileFormat::Detour,
    order: Order::Little,
    version: SET_VERSION,
    header: Record(&[(U32, &[Magic, Version, Tiles]), (F32, GRID), LIMITS]),
    entry: Record(&[(U32, &[Ignored, Size])]),
    tiles: &[TILE_32, TILE_64],
};

pub(super) const SET_64: SetLayout =
    SetLayout { entry: Record(&[(U32, &[Ignored, Ignored, Size, Ignored])]), ..SET_32 };
