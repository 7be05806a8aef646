//! What is solid, column by column and across the borders of tiles.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::places::Place;
use crate::recast::{Grid, Heightfield, Layout, UNWALKABLE, Volume};

/// `None` is a place that is known to be empty.
pub type SolidsByPlace = FxHashMap<Place, Option<Solids>>;

/// A solid stretch of one column.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) bottom: f32,
    pub(super) top: f32,
    /// Whether its top is flat enough, and of an area, to stand on.
    pub(super) is_floor: bool,
}

/// A [`Span`] in cell heights, as a bake holds those of the whole level at once.
#[derive(Clone, Copy)]
struct Packed {
    heights: [u16; 2],
    is_floor: bool,
}

/// One tile's voxels from before the filters. A clone shares them.
#[derive(Clone)]
pub struct Solids {
    grid: Grid,
    /// Its lowest column, counted from the level's.
    first: IVec2,
    size: UVec2,
    base: f32,
    /// Where each column's spans start, and then where the last one's end.
    starts: Arc<[u32]>,
    /// In no order within a column.
    spans: Arc<[Packed]>,
}

impl Solids {
    /// `origin` is the lowest corner of the level's bounds.
    pub(crate) fn new(voxels: &Heightfield, origin: [f32; 3]) -> Self {
        let grid = voxels.grid().clone();
        let (low, size) = (Vec3::from(grid.bounds()[0]), UVec2::from(grid.cells()));
        let mut starts = vec![0_u32; size.element_product() as usize + 1];
        let mut spans = Vec::new();
        for span in voxels.spans() {
            let heights = [span.bottom as u16, span.top as u16];
            spans.push(Packed { heights, is_floor: span.area != UNWALKABLE });
            starts[(span.z * size.x + span.x) as usize + 1] = spans.len() as u32;
        }
        // An empty column ends where the one before it does.
        let mut end = 0;
        for start in &mut starts {
            end = end.max(*start);
            *start = end;
        }
        let offset = (low - Vec3::from(origin)).xz();
        let first = (offset / grid.settings().cell_size()).round().as_ivec2();
        Self { grid, first, size, base: low.y, starts: starts.into(), spans: spans.into() }
    }

    /// The same, with a span in each column of each volume.
    #[must_use]
    pub fn with_obstacles<'a>(self, volumes: impl Iterator<Item = &'a Volume>) -> Self {
        let mut added = Vec::new();
        for volume in volumes {
            let [bottom, top] =
                volume.bounds().map(|it| (it[1] - self.base) / self.grid.settings().cell_height());
            let span = Packed { heights: [bottom as u16, top.ceil() as u16], is_floor: false };
            let columns = volume.columns(&self.grid).into_iter().filter(|_| top > 0.0);
            added.extend(columns.map(|[x, z]| ((z * self.size.x + x) as usize, span)));
        }
        if added.is_empty() {
            return self;
        }
        added.sort_by_key(|&(column, _)| column);
        let mut starts = Vec::with_capacity(self.starts.len());
        let mut spans = Vec::with_capacity(self.spans.len() + added.len());
        let mut copied = 0;
        for (count, &(column, span)) in (0..).zip(&added) {
            starts.extend(self.starts[starts.len()..=column].iter().map(|start| start + count));
            let start = self.starts[column] as usize;
            spans.extend_from_slice(&self.spans[copied..start]);
            spans.push(span);
            copied = start;
        }
        starts.extend(self.starts[starts.len()..].iter().map(|start| start + added.len() as u32));
        spans.extend_from_slice(&self.spans[copied..]);
        Self { starts: starts.into(), spans: spans.into(), ..self }
    }

    /// The bytes of memory that they take.
    pub fn memory(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.spans)
    }

    #[inline]
    fn column(&self, cell: IVec2) -> Option<(&[Packed], f32)> {
        let at = cell.wrapping_sub(self.first).as_uvec2();
        at.cmplt(self.size).all().then(|| {
            let column = (at.y * self.size.x + at.x) as usize;
            (&self.spans[self.starts[column] as usize..self.starts[column + 1] as usize], self.base)
        })
    }
}

/// The solids in and round one tile, as one grid of columns.
pub(super) struct Terrain<'a> {
    origin: Vec2,
    cell_size: f32,
    cell_height: f32,
    tile_cells: Option<i32>,
    home: Option<&'a Solids>,
    all: &'a SolidsByPlace,
}

impl<'a> Terrain<'a> {
    pub(super) fn new(layout: &Layout, all: &'a SolidsByPlace, home: Place) -> Self {
        Self {
            origin: Vec3::from(layout.bounds()[0]).xz(),
            cell_size: layout.settings().cell_size(),
            cell_height: layout.settings().cell_height(),
            tile_cells: layout.tile_cells().map(u32::cast_signed),
            home: all.get(&home).and_then(Option::as_ref),
            all,
        }
    }

    #[inline]
    pub(super) fn cell(&self, point: Vec2) -> IVec2 {
        let cells = (point - self.origin) / self.cell_size;
        // `floor` is a library call on baseline x86-64.
        let whole = cells.as_ivec2();
        whole - IVec2::from(cells.cmplt(whole.as_vec2()))
    }

    #[inline]
    pub(super) fn middle(&self, cell: IVec2) -> Vec2 {
        self.origin + (cell.as_vec2() + 0.5) * self.cell_size
    }

    #[inline]
    pub(super) fn spans(&self, cell: IVec2) -> impl Iterator<Item = Span> + Clone + use<'a> {
        let at_home = self.home.and_then(|home| home.column(cell));
        let (spans, base) = at_home.or_else(|| self.elsewhere(cell)).unwrap_or_default();
        let cell_height = self.cell_height;
        let height = move |cells: u16| base + f32::from(cells) * cell_height;
        spans.iter().map(move |&Packed { heights: [bottom, top], is_floor }| Span {
            bottom: height(bottom),
            top: height(top),
            is_floor,
        })
    }

    fn elsewhere(&self, cell: IVec2) -> Option<(&'a [Packed], f32)> {
        let tile = cell.div_euclid(IVec2::splat(self.tile_cells?));
        self.all.get(&Place::new(tile.x, tile.y))?.as_ref()?.column(cell)
    }

    /// The highest span of a column whose top is no higher than `limit`.
    #[inline]
    pub(super) fn surface(&self, cell: IVec2, limit: f32) -> Option<Span> {
        let below = self.spans(cell).filter(|span| span.top <= limit);
        below.reduce(|highest, span| if span.top > highest.top { span } else { highest })
    }
}
