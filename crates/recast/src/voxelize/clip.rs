//! The grid's lines, and the plain way to cut a polygon along them.
//!
//! Each cut is made on what the last one left, so rounding carries from cell to cell. The fast
//! paths make the same cuts in the same order, and tests hold them to this form.

use fearless_simd::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;

use crate::Grid;

pub(super) type Polygon = SmallVec<[Vec3; 8]>;

/// The cell boundaries along one axis.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) origin: f32,
    pub(super) cell: f32,
    pub(super) cells_per_unit: f32,
    pub(super) count: i32,
}

impl Axis {
    fn new(origin: f32, cell: f32, count: usize) -> Self {
        Self { origin, cell, cells_per_unit: 1.0 / cell, count: count as i32 }
    }

    #[inline]
    fn cell_of(self, at: f32) -> i32 {
        ((at - self.origin) * self.cells_per_unit) as i32
    }

    /// Cell -1 stands for everything before the grid.
    #[inline]
    fn cells_between(self, low: f32, high: f32) -> (i32, i32) {
        (
            self.cell_of(low).max(-1).min(self.count - 1),
            self.cell_of(high).max(0).min(self.count - 1),
        )
    }

    /// Where `cell` ends.
    #[inline]
    pub(super) fn line_after(self, cell: i32) -> f32 {
        self.origin + cell as f32 * self.cell + self.cell
    }

    /// The same for each lane.
    #[inline(always)]
    pub(super) fn lines_after<S: Simd>(self, cells: S::i32s) -> S::f32s {
        cells.to_float::<S::f32s>() * self.cell + self.origin + self.cell
    }
}

/// The boundaries of a grid's cells.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) x: Axis,
    pub(super) z: Axis,
    pub(super) low: Vec3,
    pub(super) high: Vec3,
    pub(super) heights_per_unit: f32,
}

impl Lines {
    pub(super) fn new(grid: &Grid) -> Self {
        let cell = grid.settings.cell_size();
        Self {
            x: Axis::new(grid.low.x, cell, grid.width),
            z: Axis::new(grid.low.z, cell, grid.depth),
            low: grid.low,
            high: grid.high,
            heights_per_unit: 1.0 / grid.settings.cell_height(),
        }
    }

    /// The first and last row of a triangle, unless it misses the grid.
    #[inline]
    pub(super) fn rows_reached(&self, &[a, b, c]: &[Vec3; 3]) -> Option<(i32, i32)> {
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        (low.cmple(self.high) & high.cmpge(self.low))
            .all()
            .then(|| self.z.cells_between(low.z, high.z))
    }

    /// Cuts one row's `strip` into cells, and gives each one's column, bottom and top.
    pub(super) fn cut_cells(&self, strip: &[Vec3], mut each: impl FnMut(usize, u16, u16)) {
        let (left, right) = extent(strip, 0);
        if self.x.cell_of(right) < 0 || self.x.cell_of(left) >= self.x.count {
            return;
        }
        let (first, last) = self.x.cells_between(left, right);
        let mut rest = Polygon::from_slice(strip);
        let height = self.high.y - self.low.y;
        for x in first..=last {
            let cell = cut_off(&mut rest, 0, self.x.line_after(x));
            let (low, high) = extent(&cell, 1);
            let (low, high) = (low - self.low.y, high - self.low.y);
            if cell.len() >= 3 && x >= 0 && high >= 0.0 && low <= height {
                let bottom = ((low * self.heights_per_unit) as u16).min(u16::MAX - 1);
                let top = (high.min(height) * self.heights_per_unit).ceil() as u16;
                each(x as usize, bottom, top.max(bottom + 1));
            }
        }
    }
}

fn extent(polygon: &[Vec3], axis: usize) -> (f32, f32) {
    polygon.iter().fold((f32::MAX, f32::MIN), |(low, high), point| {
        (low.min(point[axis]), high.max(point[axis]))
    })
}

/// Where the edge from `from` to `to` meets `line`. The result depends on the edge's direction.
#[inline(always)]
fn crossing(from: Vec3, to: Vec3, axis: usize, line: f32) -> Vec3 {
    let (before, after) = (line - from[axis], line - to[axis]);
    from + (to - from) * (before / (before - after))
}

/// Returns the part of `rest` before `line`, and leaves the part beyond it.
#[inline]
pub(super) fn cut_off(rest: &mut Polygon, axis: usize, line: f32) -> Polygon {
    let mut near = Polygon::new();
    let mut far = Polygon::new();
    let Some(mut from) = rest.last().copied() else { return near };
    for &to in rest.iter() {
        let crosses = (from[axis] <= line) != (to[axis] <= line);
        if crosses {
            let point = crossing(from, to, axis, line);
            near.push(point);
            far.push(point);
        }
        // A corner on the line belongs to both parts, unless a crossing has just stood in for it.
        let shared = to[axis] == line && !crosses;
        if to[axis] < line || shared {
            near.push(to);
        }
        if to[axis] > line || shared {
            far.push(to);
        }
        from = to;
    }
    *rest = far;
    near
}
