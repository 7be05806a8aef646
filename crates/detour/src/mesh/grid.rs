//! The lattice that tiles sit on.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::error::{MAX_COORDINATE, check_point};
use crate::geometry::Bounds;
use crate::{Error, Result, Side, Tile, TileCoord};

/// Where tile (0, 0) starts, and how large tiles are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "dtNavMeshParams")]
pub struct TileGrid {
    origin: Vec3,
    tile_size: Vec2,
    /// The largest coordinate of tile (0, 0).
    magnitude: f32,
}

impl TileGrid {
    /// A grid with the lowest corner of tile (0, 0) at `origin`, and tiles of `tile_size` along x and z.
    ///
    /// # Errors
    /// If a number is not finite, or a size is not positive.
    pub fn new(origin: impl Into<[f32; 3]>, tile_size: [f32; 2]) -> Result<Self> {
        if !tile_size.iter().all(|size| (f32::MIN_POSITIVE..=MAX_COORDINATE).contains(size)) {
            return Err(Error::argument(format_args!(
                "the tile size is {tile_size:?}; it must be finite and positive"
            )));
        }
        Ok(Self::at(check_point("the grid's origin", origin)?, tile_size.into()))
    }

    fn at(origin: Vec3, tile_size: Vec2) -> Self {
        let magnitude = origin.xz().abs().max((origin.xz() + tile_size).abs()).max_element();
        Self { origin, tile_size, magnitude }
    }

    /// The grid on which `tile` fills its place exactly: the one for a navmesh of a single tile.
    pub fn around(tile: &Tile) -> Self {
        let Bounds { min, max } = tile.data().header.bounds;
        let tile_size = (max - min).xz().max(Vec2::splat(tile.cell_size()));
        let offset = Vec2::new(tile.coord().x() as f32, tile.coord().z() as f32) * tile_size;
        Self::at(min - Vec3::new(offset.x, 0.0, offset.y), tile_size)
    }

    /// The lowest corner of tile (0, 0).
    pub fn origin(&self) -> [f32; 3] {
        self.origin.into()
    }

    /// A tile's size along x and z.
    pub fn tile_size(&self) -> [f32; 2] {
        self.tile_size.into()
    }

    /// The place, on layer 0, of the tile that covers a point.
    #[doc(alias = "calcTileLoc")]
    pub fn coord_at(&self, point: impl Into<[f32; 3]>) -> TileCoord {
        let [x, z] = self.column(point.into().into());
        TileCoord::new(x, z)
    }

    #[inline]
    pub(crate) fn column(&self, point: Vec3) -> [i32; 2] {
        // `floor` is a library call on baseline x86-64.
        let floor =
            |value: f32| (value as i32).saturating_sub(i32::from(value < value as i32 as f32));
        ((point.xz() - self.origin.xz()) / self.tile_size).to_array().map(floor)
    }

    #[inline]
    pub(super) fn columns(&self, area: &Bounds) -> Columns {
        Columns { first: self.column(area.min), last: self.column(area.max) }
    }

    /// How far `f32` rounding can put a point near this one from a line that it should be on.
    /// Vertices are worked out from the grid's origin, so they have its error too.
    #[inline]
    pub(crate) fn tolerance_at(&self, point: Vec3) -> f32 {
        2.0 * f32::EPSILON * point.x.abs().max(point.z.abs()).max(self.magnitude)
    }

    /// The greatest tolerance anywhere in a tile.
    pub(super) fn tolerance_in(&self, tile: &Tile) -> f32 {
        let Bounds { min, max } = tile.data().header.bounds.union(tile.shape.bounds);
        self.tolerance_at(min.abs().max(max.abs()))
    }

    /// The lowest and highest corner of a tile's place. Each line of the grid is computed from its
    /// own number alone, so the tiles on both sides get the same bits.
    fn square(&self, coord: TileCoord) -> [Vec2; 2] {
        let line = |index: i32, offset: i64| (i64::from(index) + offset) as f32;
        [0, 1].map(|offset| {
            self.origin.xz()
                + Vec2::new(line(coord.x(), offset), line(coord.z(), offset)) * self.tile_size
        })
    }

    /// How far a tile's polygons reach outside its place.
    pub(super) fn overhang(&self, tile: &Tile) -> f32 {
        let [low, high] = self.square(tile.coord());
        let bounds = &tile.shape.bounds;
        (low - bounds.min.xz()).max(bounds.max.xz() - high).max_element().max(0.0)
    }

    pub(super) fn check_fit(&self, tile: &Tile) -> Result<()> {
        let [low, high] = self.square(tile.coord());
        let allowed = self.tile_size.max_element() / 2.0 + tile.cell_size();
        if low.is_finite() && high.is_finite() && self.overhang(tile) <= allowed {
            return Ok(());
        }
        let coord = tile.coord();
        let bounds = &tile.shape.bounds;
        Err(Error::argument(format_args!(
            "tile {coord} spans {} to {} in x and z, but its place in the grid is {low} to {high}; \
             use the origin and tile size that it was baked with",
            bounds.min.xz(),
            bounds.max.xz()
        )))
    }

    pub(super) fn weld(&self, tile: &Tile) -> Weld {
        let lines = self.square(tile.coord());
        let magnitude =
            lines[0].abs().max(lines[1].abs()).max(self.origin.xz().abs()).max_element();
        let cell = tile.cell_size();
        Weld { lines, tolerance: (8.0 * f32::EPSILON * magnitude + cell / 256.0).min(0.45 * cell) }
    }
}

/// A rectangle of the grid's columns, ends included.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) first: [i32; 2],
    pub(super) last: [i32; 2],
}

impl Columns {
    #[inline]
    pub(super) fn count(self) -> u64 {
        let along = |axis: usize| u64::from(self.first[axis].abs_diff(self.last[axis])) + 1;
        along(0).saturating_mul(along(1))
    }

    pub(super) fn iter(self) -> impl Iterator<Item = [i32; 2]> {
        let Self { first, last } = self;
        (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]))
    }
}

/// Moves the vertices on a tile's border onto the lines of the grid.
///
/// Two tiles round their shared border differently about half the time. Along the border they
/// agree already: both count whole cells from the same start.
#[derive(Clone, Copy, Default)]
pub(crate) struct Weld {
    lines: [Vec2; 2],
    /// Coordinates nearer than this are the same cell boundary.
    pub(crate) tolerance: f32,
}

impl Weld {
    #[inline]
    pub(crate) fn apply(&self, vertex: Vec3) -> Vec3 {
        let snap = |at: Vec2, line: Vec2| {
            Vec2::select((at - line).abs().cmple(Vec2::splat(self.tolerance)), line, at)
        };
        let welded = snap(snap(vertex.xz(), self.lines[0]), self.lines[1]);
        Vec3::new(welded.x, vertex.y, welded.y)
    }

    /// The side of the tile that two welded vertices are both on, if there is one.
    pub(crate) fn side_of(&self, from: Vec3, to: Vec3) -> Option<Side> {
        let [low, high] = self.lines;
        let lines = Side::ALL.into_iter().zip([high.x, high.y, low.x, low.y]);
        lines
            .into_iter()
            .find(|&(side, line)| [from, to].map(|it| it[side.axes().0]) == [line; 2])
            .map(|it| it.0)
    }
}

/// Detour's number for one of the eight directions, counted from +x through +z; `None` for no offset.
pub(crate) fn compass(x: i64, z: i64) -> Option<u8> {
    const AROUND: [(i64, i64); 8] =
        [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    AROUND.iter().position(|&offset| offset == (x.signum(), z.signum())).map(|index| index as u8)
}
