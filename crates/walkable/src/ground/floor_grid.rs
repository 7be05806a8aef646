//! Finds the triangles that face up near a place.
//!
//! Every position that a query gives is put on the floor, and a descent through a tree of boxes would
//! cost several times the query. So these triangles are also listed in a uniform grid. Each entry tells
//! which slices of its cell the triangle's box is in, which rules out most without a look at them.
//! It has the triangle's corners too, since in a large level each further table is a wait for memory.

use glam::{UVec2, UVec3, Vec3, Vec3Swizzles};

const TRIANGLES_IN_CELL: f32 = 6.0;
/// Stacked floors put every triangle in every cell, so the grid is made coarser until it has no more
/// entries than this for each.
const MOST_ENTRIES: usize = 16;
/// A tree is quicker than a cell with more entries.
const MOST_IN_CELL: u32 = 1024;
/// Of a cell, along each axis.
const SLICES: u32 = 8;

pub(super) struct FloorGrid {
    frame: Lattice,
    /// Where each cell's entries start, and where the last one's end.
    starts: Box<[u32]>,
    entries: Box<[Entry]>,
}

/// A triangle, as the numbers of its vertices.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Listed {
    pub(super) corners: [u16; 3],
    pub(super) area: u8,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    triangle: Listed,
    slices: Slices,
}

/// A bit for each slice of a cell, with ten bits apart for x, z and y.
#[derive(Clone, Copy, Default)]
struct Slices(u32);

impl Slices {
    #[inline]
    fn meet(self, other: Self) -> bool {
        /// Adding these carries into the bit above each axis, if it has any.
        const FULL: u32 = 0xff | 0xff << 10 | 0xff << 20;
        const CARRIES: u32 = 1 << 8 | 1 << 18 | 1 << 28;
        ((self.0 & other.0) + FULL) & CARRIES == CARRIES
    }
}

#[derive(Clone, Copy)]
struct Lattice {
    origin: Vec3,
    slices_in_unit: Vec3,
    last_slice: Vec3,
    cells: UVec2,
}

/// A box, as its first and its last slice.
#[derive(Clone, Copy)]
struct SliceBox(UVec3, UVec3);

impl Lattice {
    fn new([low, high]: [Vec3; 2], cells: f32) -> Self {
        let size = (high - low).clamp(Vec3::splat(1e-6), Vec3::splat(1e18));
        let density = (cells / (size.x * size.z)).sqrt().min(cells / size.x.max(size.z));
        let cells = (size.xz() * density).as_uvec2() + 1;
        let [across, up] = [density * SLICES as f32, SLICES as f32 / size.y];
        let last_slice = (UVec3::new(cells.x, 1, cells.y) * SLICES - 1).as_vec3();
        Self { origin: low, slices_in_unit: Vec3::new(across, up, across), last_slice, cells }
    }

    /// What is outside the grid is in its outermost slices.
    #[inline]
    fn span(&self, [low, high]: [Vec3; 2]) -> SliceBox {
        let slice = |point: Vec3| {
            let at = ((point - self.origin) * self.slices_in_unit).max(Vec3::ZERO);
            at.min(self.last_slice).as_ivec3().as_uvec3()
        };
        SliceBox(slice(low), slice(high))
    }
}

impl SliceBox {
    fn cell_count(self) -> usize {
        let cells = self.1 / SLICES + 1 - self.0 / SLICES;
        cells.x as usize * cells.z as usize
    }

    /// Visits each cell's number, with the slices of it that the box is in.
    #[inline]
    fn for_each_cell(self, width: u32, mut visit: impl FnMut(usize, Slices)) {
        let Self(first, last) = self;
        let bits = |first: u32, last: u32| (2_u32 << last).wrapping_sub(1 << first);
        let within = |first: u32, last: u32, cell: u32| {
            bits(first.saturating_sub(cell * SLICES), (last - cell * SLICES).min(SLICES - 1))
        };
        let up = bits(first.y, last.y) << 20;
        for z in first.z / SLICES..last.z / SLICES + 1 {
            for x in first.x / SLICES..last.x / SLICES + 1 {
                let slices =
                    Slices(within(first.x, last.x, x) | within(first.z, last.z, z) << 10 | up);
                visit((z * width + x) as usize, slices);
            }
        }
    }
}

impl FloorGrid {
    /// Each triangle comes with its box. `None` if too many are in one place for a grid to help.
    pub(super) fn new(triangles: &[(Listed, [Vec3; 2])]) -> Option<Self> {
        // A large triangle reaches far beyond its tile. Only between these do the boxes differ.
        let mut contested = [Vec3::MAX, Vec3::MIN];
        for &(_, [low, high]) in triangles {
            contested = [contested[0].min(high), contested[1].max(low)];
        }
        let mut cells = (triangles.len() as f32 / TRIANGLES_IN_CELL).clamp(1.0, 1e6);
        let (frame, spans) = loop {
            let frame = Lattice::new(contested, cells);
            let spans = Vec::from_iter(triangles.iter().map(|it| frame.span(it.1)));
            let entries: u64 = spans.iter().map(|it| it.cell_count() as u64).sum();
            if entries <= MOST_ENTRIES as u64 * spans.len() as u64 {
                u32::try_from(entries).ok()?;
                break (frame, spans);
            }
            cells /= 4.0;
        };
        let mut starts = vec![0_u32; frame.cells.element_product() as usize + 1];
        for span in &spans {
            span.for_each_cell(frame.cells.x, |cell, _| starts[cell] += 1);
        }
        if starts.iter().any(|&count| count > MOST_IN_CELL) {
            return None;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each cell from its end leaves `starts` at the beginnings, and triangles in order.
        let mut entries = vec![Entry::default(); total as usize];
        for (&(triangle, _), span) in triangles.iter().zip(spans).rev() {
            span.for_each_cell(frame.cells.x, |cell, slices| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = Entry { triangle, slices };
            });
        }
        Some(Self { frame, starts: starts.into(), entries: entries.into() })
    }

    /// Visits the triangles whose boxes overlap this one, and some that are near it. One that
    /// is in several of its cells is visited for each.
    #[inline]
    pub(super) fn for_each(&self, bounds: [Vec3; 2], visit: impl FnMut(Listed)) {
        self.for_each_in(self.frame.span(bounds), visit);
    }

    #[inline]
    fn for_each_in(&self, span: SliceBox, mut visit: impl FnMut(Listed)) {
        span.for_each_cell(self.frame.cells.x, |cell, slices| {
            let own = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
            for entries in own.chunks(32) {
                // A branch for each entry would be mispredicted at each one that is met.
                let mut met = 0_u32;
                for entry in entries.iter().rev() {
                    met = met << 1 | u32::from(entry.slices.meet(slices));
                }
                while met != 0 {
                    visit(entries[met.trailing_zeros() as usize].triangle);
                    met &= met - 1;
                }
            }
        });
    }

    /// The same for a box of these half sizes that is moved between two points.
    #[inline]
    pub(super) fn for_each_along(
        &self,
        ends: [Vec3; 2],
        half: Vec3,
        mut visit: impl FnMut(Listed),
    ) {
        let Lattice { origin, slices_in_unit, cells, .. } = self.frame;
        let axis = (ends[1] - ends[0]).xz().abs().max_position();
        let in_cells = |end: Vec3| ((end - origin) * slices_in_unit).xz()[axis] / SLICES as f32;
        let [start, end] =
            if in_cells(ends[0]) <= in_cells(ends[1]) { ends } else { [ends[1], ends[0]] };
        let [first, last] = [start, end].map(in_cells);
        // One box for each column of cells, which stays out of the next so that none is read twice.
        let [first_column, last_column] = [first, last].map(|it| (it as u32).min(cells[axis] - 1));
        let mut from = start;
        for column in first_column..=last_column {
            let share = ((column + 1) as f32 - first) / (last - first);
            let to = if column == last_column { end } else { start + (end - start) * share };
            let SliceBox(mut low, mut high) =
                self.frame.span([from.min(to) - half, from.max(to) + half]);
            if column != first_column {
                low[2 * axis] = column * SLICES;
            }
            if column != last_column {
                high[2 * axis] = (column + 1) * SLICES - 1;
            }
            self.for_each_in(SliceBox(low, high), &mut visit);
            from = to;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_every_box_that_a_look_at_all_of_them_finds() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let random_box = |rng: &mut fastrand::Rng| {
            let low = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 40.0 - 20.0;
            [low, low + Vec3::new(rng.f32(), rng.f32(), rng.f32()).powf(8.0) * 50.0]
        };
        let mut found_in_all = 0;
        for count in [0, 1, 2, 30, 900] {
            let boxes = Vec::from_iter(
                (0..count).map(|it| (Listed { corners: [it; 3], area: 1 }, random_box(rng))),
            );
            let grid = FloorGrid::new(&boxes).unwrap();
            for _ in 0..200 {
                let wanted @ [low, high] = random_box(rng);
                let mut found = Vec::new();
                grid.for_each(wanted, |triangle| found.push(triangle));
                for (triangle, own) in &boxes {
                    let overlaps = own[0].cmple(high).all() && own[1].cmpge(low).all();
                    assert!(!overlaps || found.contains(triangle));
                }
                found_in_all += found.len();

                let [start, end] = [low, random_box(rng)[0]];
                found.clear();
                grid.for_each_along([start, end], Vec3::splat(0.01), |it| found.push(it));
                for point in (0..=20).map(|step| start + (end - start) * (step as f32 / 20.0)) {
                    let holds = |own: &[Vec3; 2]| (own[0].cmple(point) & own[1].cmpge(point)).all();
                    assert!(boxes.iter().all(|(it, own)| !holds(own) || found.contains(it)));
                }
            }
        }
        assert!(found_in_all < 200 * 900 / 2, "{found_in_all}");
    }

    #[test]
    fn a_heap_of_triangles_is_left_to_the_tree() {
        assert!(FloorGrid::new(&[(Listed::default(), [Vec3::ZERO, Vec3::ONE]); 2000]).is_none());
    }
}
