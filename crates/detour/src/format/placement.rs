//! Decides which tile each link is stored in, as RecastDemo does.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;

use crate::mesh::compass;
use crate::{Link, NavMesh, Tile, TileCoord};

/// Why a link will not work in C++ Detour as it does here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExportWarningKind {
    /// The link starts in no tile, so it was left out.
    LinkLeftOut,
    /// The link ends beyond the tiles next to its start. It was written, but Detour will not connect it.
    LinkTooLong,
}

/// Something that does not carry over into Detour's format.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportWarning {
    kind: ExportWarningKind,
    link: u32,
}

impl ExportWarning {
    /// What does not carry over.
    pub fn kind(&self) -> ExportWarningKind {
        self.kind
    }

    /// The id of the link, if the warning is about one.
    pub fn link(&self) -> Option<u32> {
        Some(self.link)
    }
}

impl fmt::Display for ExportWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            ExportWarningKind::LinkLeftOut => {
                "starts in no tile and was left out; move its start onto the navmesh"
            }
            ExportWarningKind::LinkTooLong => {
                "is too long for C++ Detour, which connects links only to the next tile; use larger tiles"
            }
        };
        write!(f, "link {} {what}", self.link)
    }
}

/// The links to store in each tile, and what will not work.
pub(super) fn place_links(mesh: &NavMesh) -> (BTreeMap<TileCoord, Vec<Link>>, Vec<ExportWarning>) {
    let mut placed = BTreeMap::<_, Vec<_>>::new();
    let mut warnings = Vec::new();
    for link in mesh.links() {
        let mut warn = |kind| warnings.push(ExportWarning { kind, link: link.id() });
        let Some(owner) = owner_of(mesh, link) else {
            warn(ExportWarningKind::LinkLeftOut);
            continue;
        };
        let [x, z] = mesh.grid().column(link.ends[1]);
        if x.abs_diff(owner.x()).max(z.abs_diff(owner.z())) > 1 {
            warn(ExportWarningKind::LinkTooLong);
        }
        placed.entry(owner).or_default().push(*link);
    }
    (placed, warnings)
}

/// The tile around the link's start whose polygons come nearest to its height, if near enough.
fn owner_of(mesh: &NavMesh, link: &Link) -> Option<TileCoord> {
    let start = link.ends[0];
    let gap = |tile: &Tile| tile.shape.bounds.gap(start).y;
    // Recast's detail mesh floats a cell above the polygons, and RecastDemo measures from that.
    let near = |tile: &&Tile| {
        direction_of(tile, start).is_none()
            && gap(tile) <= tile.agent_size().climb() + tile.cell_size()
    };
    // Rounding can put a tile's own bounds a little into the next column.
    let [x, z] = mesh.grid().column(start);
    let rows = (-1..=1).map(|row| z.saturating_add(row));
    let around = rows.flat_map(|z| (-1..=1).map(move |column| [x.saturating_add(column), z]));
    let tiles = around.flat_map(|[x, z]| mesh.tiles_at(x, z));
    tiles.filter(near).min_by(|a, b| gap(a).total_cmp(&gap(b))).map(Tile::coord)
}

/// In which of Detour's eight directions `point` lies outside the tile, if it does.
pub(super) fn direction_of(tile: &Tile, point: Vec3) -> Option<u8> {
    let bounds = &tile.data().header.bounds;
    let outside = |axis: usize| {
        i64::from(point[axis] >= bounds.max[axis]) - i64::from(point[axis] < bounds.min[axis])
    };
    compass(outside(0), outside(2))
}
