//! The height of the ground at any cell around one polygon.
//!
//! The detail mesh samples heights under a polygon. But a column may hold several floors, and the
//! polygon's simplified outline overhangs its own ground, so a sample must be told which floor is meant.
//!
//! A cell in the polygon's region has that region's floor. Any other has the floor that a
//! breadth-first flood from the region reaches first, which keeps stacked floors apart. A flood
//! that reaches a cell in n steps depends only on the cells within n of it, so most questions are
//! answered from a few cells, and the polygon's whole patch is rarely filled.

use std::ops::Range;

use glam::Vec3;
use smallvec::SmallVec;

use crate::compact::NOWHERE;
use crate::lattice::{Bounds, Point};
use crate::polymesh::{MAX_CORNERS, Vertex};
use crate::region::{Label, NO_REGION};
use crate::{Regions, Side};

/// No floor is at height 0.
const UNSET: u16 = 0;
/// How many cells round a question are flooded, in turn, before the whole patch is.
const FLOOD_REACHES: [i32; 3] = [2, 4, 8];

/// Floors for a rectangle of cells, counted from the tile's corner.
#[derive(Default)]
struct Patch {
    xs: Range<i32>,
    zs: Range<i32>,
    /// With a rim of cells that count as reached, so that a flood needs no test for the bounds.
    floors: Vec<u16>,
    /// Places in `floors`, with their spans.
    queue: Vec<(u32, u32)>,
}

impl Patch {
    fn reset(&mut self, xs: Range<i32>, zs: Range<i32>) {
        let stride = xs.len() + 2;
        self.floors.clear();
        self.floors.resize(stride * (zs.len() + 2), !UNSET);
        self.floors
            .chunks_exact_mut(stride)
            .skip(1)
            .take(zs.len())
            .for_each(|row| row[1..stride - 1].fill(UNSET));
        self.queue.clear();
        (self.xs, self.zs) = (xs, zs);
    }

    fn holds(&self, cell: Point) -> bool {
        self.xs.contains(&cell.x) && self.zs.contains(&cell.z)
    }

    #[inline(always)]
    fn stride(&self) -> i32 {
        self.xs.end - self.xs.start + 2
    }

    #[inline(always)]
    fn place(&self, cell: Point) -> u32 {
        ((cell.z - self.zs.start + 1) * self.stride() + cell.x - self.xs.start + 1) as u32
    }

    fn cell(&self, place: u32) -> Point {
        Point {
            x: place as i32 % self.stride() + self.xs.start - 1,
            z: place as i32 / self.stride() + self.zs.start - 1,
        }
    }

    #[inline(always)]
    fn beside(&self, place: u32, side: Side) -> u32 {
        place.wrapping_add_signed(side.step().0 + side.step().1 * self.stride())
    }

    #[inline(always)]
    fn floor(&self, cell: Point) -> u16 {
        if self.holds(cell) { self.floors[self.place(cell) as usize] } else { UNSET }
    }

    /// Gives a place the floor of `span` and queues it, unless it has been reached already.
    #[inline(always)]
    fn reach(&mut self, regions: &Regions<'_>, place: u32, span: usize) {
        let floor = &mut self.floors[place as usize];
        if *floor == UNSET && span != NOWHERE {
            *floor = regions.field.floors[span];
            self.queue.push((place, span as u32));
        }
    }

    fn seed_with_region(&mut self, regions: &Regions<'_>, label: Label) {
        let border = regions.field.grid.border as i32;
        for z in self.zs.clone() {
            for span in
                spans_at(regions, self.xs.clone(), z).filter(|&span| regions.labels[span] == label)
            {
                self.reach(
                    regions,
                    self.place(Point { x: i32::from(regions.field.xs[span]) - border, z }),
                    span,
                );
            }
        }
    }

    /// Floods for at most `steps` steps, or until `goal` has a floor.
    fn flood(&mut self, regions: &Regions<'_>, steps: usize, goal: Option<Point>) {
        let mut next = 0;
        for _ in 0..steps {
            let end = self.queue.len();
            if next == end || goal.is_some_and(|goal| self.floor(goal) != UNSET) {
                return;
            }
            for index in std::mem::replace(&mut next, end)..end {
                let (place, span) = self.queue[index];
                let [left, after, right, before] = regions.field.neighbors(span as usize);
                let stride = self.stride() as u32;
                self.reach(regions, place - 1, left);
                self.reach(regions, place + stride, after);
                self.reach(regions, place + 1, right);
                self.reach(regions, place - stride, before);
            }
        }
    }
}

/// The spans of some columns of one row, counted from the tile's corner.
#[inline]
fn spans_at(regions: &Regions<'_>, xs: Range<i32>, z: i32) -> impl Iterator<Item = usize> {
    let border = regions.field.grid.border;
    regions
        .field
        .spans_between(xs.start as usize + border..xs.end as usize + border, z as usize + border)
}

pub(super) struct Heights<'a> {
    regions: &'a Regions<'a>,
    cells_per_unit: f32,
    cell_height: f32,
    corners: SmallVec<[Vertex; MAX_CORNERS]>,
    label: Label,
    /// The cells of the polygon's bounds, and one more on each side.
    xs: Range<i32>,
    zs: Range<i32>,
    patch: Patch,
    patch_is_whole: bool,
}

impl<'a> Heights<'a> {
    pub(super) fn new(regions: &'a Regions<'a>) -> Self {
        let settings = &regions.field.grid.settings;
        let cells_per_unit = 1.0 / settings.cell_size();
        let cell_height = settings.cell_height();
        Self {
            regions,
            cells_per_unit,
            cell_height,
            corners: SmallVec::new(),
            label: NO_REGION,
            xs: 0..0,
            zs: 0..0,
            patch: Patch::default(),
            patch_is_whole: false,
        }
    }

    pub(super) fn begin_polygon(&mut self, corners: impl Iterator<Item = Vertex>, label: Label) {
        (self.corners, self.label, self.patch_is_whole) = (corners.collect(), label, false);
        let first = self.corners[0].point;
        let grid = &self.regions.field.grid;
        let Bounds { low, high } = self
            .corners
            .iter()
            .fold(Bounds::of(first, first), |bounds, corner| bounds.including(corner.point));
        self.xs = (low.x - 1).max(0)..(high.x + 1).min(grid.width as i32);
        self.zs = (low.z - 1).max(0)..(high.z + 1).min(grid.depth as i32);
    }

    /// The height of the ground at `point`. Its own height picks between floors beside a gap.
    pub(super) fn at(&mut self, point: Vec3) -> f32 {
        // Truncation differs from floor only below 0, which is clamped away.
        let cell_along = |at: f32, cells: &Range<i32>| {
            ((at * self.cells_per_unit + 0.01) as i32).min(cells.end - 1).max(cells.start)
        };
        let cell = Point { x: cell_along(point.x, &self.xs), z: cell_along(point.z, &self.zs) };
        let floor = self.look_nearby(cell).or_else(|| {
            self.fill_whole_patch();
            Some(self.patch.floor(cell))
                .filter(|&floor| floor != UNSET)
                .or_else(|| self.search_rings(cell, point.y))
        });
        floor.map_or(point.y, |floor| f32::from(floor) * self.cell_height)
    }

    fn look_nearby(&mut self, cell: Point) -> Option<u16> {
        if self.patch_is_whole || self.label == NO_REGION {
            return None;
        }
        let regions = self.regions;
        if let Some(span) = self.own_span(cell).or_else(|| self.one_step_to(cell)) {
            return Some(regions.field.floors[span]);
        }
        FLOOD_REACHES.into_iter().find_map(|reach| {
            let around = |at: i32, cells: &Range<i32>| {
                (at - reach).max(cells.start)..(at + reach + 1).min(cells.end)
            };
            self.patch.reset(around(cell.x, &self.xs), around(cell.z, &self.zs));
            self.patch.seed_with_region(regions, self.label);
            self.patch.flood(regions, reach as usize, Some(cell));
            Some(self.patch.floor(cell)).filter(|&floor| floor != UNSET)
        })
    }

    /// The lowest span of the polygon's region in a cell.
    #[inline]
    fn own_span(&self, cell: Point) -> Option<usize> {
        spans_at(self.regions, cell.x..cell.x + 1, cell.z)
            .find(|&span| self.regions.labels[span] == self.label)
    }

    /// The span that a flood's first step reaches in a cell: the sides are in the order of its seeds.
    fn one_step_to(&self, cell: Point) -> Option<usize> {
        let sides = [Side::PositiveZ, Side::PositiveX, Side::NegativeX, Side::NegativeZ];
        sides.into_iter().find_map(|side| {
            let from = Point { x: cell.x - side.step().0, z: cell.z - side.step().1 };
            let is_in_patch = self.xs.contains(&from.x) && self.zs.contains(&from.z);
            let seed = is_in_patch.then(|| self.own_span(from))??;
            Some(self.regions.field.neighbor(seed, side)).filter(|&span| span != NOWHERE)
        })
    }

    fn fill_whole_patch(&mut self) {
        if std::mem::replace(&mut self.patch_is_whole, true) {
            return;
        }
        self.patch.reset(self.xs.clone(), self.zs.clone());
        if self.label != NO_REGION {
            self.patch.seed_with_region(self.regions, self.label);
        }
        if let Some((place, span)) =
            self.patch.queue.is_empty().then(|| self.walk_to_middle()).flatten()
        {
            self.patch.reset(self.xs.clone(), self.zs.clone());
            self.patch.reach(self.regions, place, span as usize);
        }
        self.patch.flood(self.regions, usize::MAX, None);
    }

    /// For a polygon with no region of its own: the span at its middle, or as far as a depth-first
    /// walk from the span that best matches a corner gets.
    fn walk_to_middle(&mut self) -> Option<(u32, u32)> {
        const AROUND: [(i32, i32); 9] =
            [(0, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
        let regions = self.regions;
        let count = self.corners.len() as i32;
        let near_corners = self.corners.iter().flat_map(|corner| {
            AROUND.map(|(x, z)| {
                (Point { x: corner.point.x + x, z: corner.point.z + z }, corner.height)
            })
        });
        let spans =
            near_corners.filter(|&(cell, _)| self.patch.holds(cell)).flat_map(|(cell, height)| {
                spans_at(regions, cell.x..cell.x + 1, cell.z)
                    .map(move |span| (cell, span, regions.field.floors[span].abs_diff(height)))
            });
        let (cell, span, _) = spans.min_by_key(|&(_, _, difference)| difference)?;
        let sum = self
            .corners
            .iter()
            .fold((0, 0), |(x, z), corner| (x + corner.point.x, z + corner.point.z));
        let middle = Point { x: sum.0 / count, z: sum.1 / count };
        let mut last = (self.patch.place(cell), span as u32);
        self.patch.queue.push(last);
        while let Some((place, span)) = self.patch.queue.pop() {
            last = (place, span);
            let cell = self.patch.cell(place);
            let towards = match (middle.x - cell.x, middle.z - cell.z) {
                (0, 0) => break,
                (0, 1..) => Side::PositiveZ,
                (0, _) => Side::NegativeZ,
                (1.., _) => Side::PositiveX,
                _ => Side::NegativeX,
            };
            let mut sides = Side::ALL;
            // The last one is taken from the stack first.
            sides.swap(towards as usize, Side::ALL.len() - 1);
            for side in sides {
                self.patch.reach(
                    regions,
                    self.patch.beside(place, side),
                    regions.field.neighbor(span as usize, side),
                );
            }
        }
        Some(last)
    }

    /// The floor nearest to `height` in the first ring of cells around `cell` that has any.
    fn search_rings(&self, cell: Point, height: f32) -> Option<u16> {
        (1..=self.xs.len().max(self.zs.len()) as i32).find_map(|ring| {
            let offsets = (0..4).flat_map(|side| {
                (1 - ring..=ring).map(move |along| {
                    [(ring, along), (-along, ring), (-ring, -along), (along, -ring)][side]
                })
            });
            let floors = offsets
                .map(|(x, z)| self.patch.floor(Point { x: cell.x + x, z: cell.z + z }))
                .filter(|&floor| floor != UNSET);
            floors
                .min_by_key(|&floor| (f32::from(floor) * self.cell_height - height).abs().to_bits())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Settings, slabs};

    #[test]
    fn a_look_nearby_finds_the_floor_that_the_whole_flood_does() {
        let mut beside_own_ground = 0;
        for seed in 0..10 {
            let settings = Settings::default().with_agent_height(0.6);
            let field = slabs::heap(seed, 40, [12.0, 4.0, 12.0], &settings).compact().unwrap();
            let regions = field.partition().unwrap();
            let [mut quick, mut whole] = [(); 2].map(|()| Heights::new(&regions));
            for label in 1..=regions.count as Label {
                let corners =
                    [[8, 8], [40, 40]].map(|[x, z]| Vertex { point: Point { x, z }, height: 0 });
                quick.begin_polygon(corners.into_iter(), label);
                whole.begin_polygon(corners.into_iter(), label);
                whole.fill_whole_patch();
                for cell in (7..41).flat_map(|z| (7..41).map(move |x| Point { x, z })).step_by(3) {
                    let floor = quick.look_nearby(cell);
                    assert!(floor.is_none_or(|floor| floor == whole.patch.floor(cell)));
                    beside_own_ground += usize::from(
                        quick.own_span(cell).is_none() && quick.one_step_to(cell).is_some(),
                    );
                }
            }
        }
        assert!(beside_own_ground > 100);
    }
}
