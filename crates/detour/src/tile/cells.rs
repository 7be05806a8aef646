//! A uniform grid over a tile that lists the polygons near any place.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::geometry::Bounds;

/// Cells aimed for, and entries allowed, for each polygon.
const CELLS_PER_POLYGON: f32 = 3.0;
const ENTRIES_PER_POLYGON: usize = 32;

pub(crate) struct CellGrid {
    frame: Frame,
    /// Where each cell's run of `polygons` starts, and where the last one ends.
    starts: Box<[u32]>,
    polygons: Box<[u16]>,
}

#[derive(Clone, Copy)]
struct Frame {
    origin: Vec2,
    cells_per_unit: f32,
    size: [usize; 2],
}

/// A rectangle of cells, ends included.
#[derive(Clone, Copy)]
struct Span {
    first: [usize; 2],
    last: [usize; 2],
}

impl Frame {
    fn new(bounds: &Bounds, cells: f32) -> Self {
        let extent = (bounds.max - bounds.min).xz().max(Vec2::splat(1e-6));
        let cells_per_unit =
            (cells / (extent.x * extent.y)).sqrt().min(cells / extent.max_element());
        let size = (extent * cells_per_unit).to_array().map(|cells| cells as usize + 1);
        Self { origin: bounds.min.xz(), cells_per_unit, size }
    }

    /// Places outside the grid fall in its outermost cells.
    #[inline]
    fn cell(&self, point: Vec3) -> [usize; 2] {
        let at = (point.xz() - self.origin) * self.cells_per_unit;
        [(at.x as u32 as usize).min(self.size[0] - 1), (at.y as u32 as usize).min(self.size[1] - 1)]
    }

    #[inline]
    fn span(&self, bounds: &Bounds) -> Span {
        Span { first: self.cell(bounds.min), last: self.cell(bounds.max) }
    }

    /// The cells of each row of a span.
    #[inline]
    fn rows(&self, span: Span) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = self.size[0];
        (span.first[1]..span.last[1] + 1)
            .map(move |z| z * width + span.first[0]..z * width + span.last[0] + 1)
    }
}

impl CellGrid {
    pub(super) fn new(whole: &Bounds, polygons: &[Bounds]) -> Self {
        let (frame, spans) = Self::fit(whole, polygons);
        let mut starts = vec![0_u32; frame.size[0] * frame.size[1] + 1];
        for row in spans.iter().flat_map(|&span| frame.rows(span)) {
            starts[row].iter_mut().for_each(|count| *count += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each run from its end leaves `starts` at the beginnings, and polygons in order.
        let mut entries = vec![0; total as usize];
        for (polygon, &span) in spans.iter().enumerate().rev() {
            for row in frame.rows(span) {
                for start in &mut starts[row] {
                    *start -= 1;
                    entries[*start as usize] = polygon as u16;
                }
            }
        }
        Self { frame, starts: starts.into(), polygons: entries.into() }
    }

    /// Coarsens the grid until it is small: stacked floors put every polygon in every cell.
    fn fit(whole: &Bounds, polygons: &[Bounds]) -> (Frame, Vec<Span>) {
        let mut cells = polygons.len() as f32 * CELLS_PER_POLYGON;
        loop {
            let frame = Frame::new(whole, cells);
            let spans: Vec<_> = polygons.iter().map(|bounds| frame.span(bounds)).collect();
            let size = |span: &Span| {
                (span.last[0] - span.first[0] + 1) * (span.last[1] - span.first[1] + 1)
            };
            if spans.iter().map(size).sum::<usize>() <= polygons.len() * ENTRIES_PER_POLYGON {
                return (frame, spans);
            }
            cells /= 4.0;
        }
    }

    #[inline]
    fn run(&self, [x, z]: [usize; 2]) -> impl Iterator<Item = usize> {
        let cell = z * self.frame.size[0] + x;
        self.polygons[self.starts[cell] as usize..self.starts[cell + 1] as usize]
            .iter()
            .map(|&polygon| polygon.into())
    }

    /// The polygons that may lie above or below `point`.
    #[inline]
    pub(crate) fn at(&self, point: Vec3) -> impl Iterator<Item = usize> {
        self.run(self.frame.cell(point))
    }

    /// For each row of cells in `area`, the polygons that its cells list, repeats and all.
    #[inline]
    pub(crate) fn rows_in(&self, area: &Bounds) -> impl Iterator<Item = &[u16]> {
        let run = |row: Range<usize>| {
            &self.polygons[self.starts[row.start] as usize..self.starts[row.end] as usize]
        };
        self.frame.rows(self.frame.span(area)).map(run)
    }

    /// Visits, once each, the polygons whose `bounds` overlap `area`.
    #[inline]
    pub(crate) fn for_each_in(
        &self,
        area: &Bounds,
        bounds: &[Bounds],
        mut visit: impl FnMut(usize),
    ) {
        let span = self.frame.span(area);
        for z in span.first[1]..span.last[1] + 1 {
            for x in span.first[0]..span.last[0] + 1 {
                for polygon in self.run([x, z]) {
                    // Of the cells that list a polygon, the one with the overlap's lowest corner reports it.
                    let bounds = &bounds[polygon];
                    if bounds.overlaps(area) && self.frame.cell(bounds.min.max(area.min)) == [x, z]
                    {
                        visit(polygon);
                    }
                }
            }
        }
    }
}
