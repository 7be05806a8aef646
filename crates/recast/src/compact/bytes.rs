//! Open spans as bytes, which spare a later bake the filters and the search for neighbors.
//!
//! Little-endian: a version byte, the number of runs (`u32`), and each row's span count (`u32`).
//! Five planes of one byte for each span follow: the step in x from the row's previous span, the
//! change in floor (each a wrapping `u16`, low plane first) and the area. Then come three planes of
//! one byte for each run of links, by row and then by side: its length, with the top bit set if its
//! spans have no neighbors, and the wrapping `u16` by which its shift differs from the last run's. A run's
//! shift is its first neighbor's place in that one's row, less its first span's place in its own.
//! One that does not fit 16 bits leads into another column, and so is refused as damage is.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::NOWHERE;
use super::links::Links;
use super::runs::{BLOCK, Run, Runs};
use crate::{CompactHeightfield, Error, ErrorKind, Grid, Result, Side, WALKABLE};

const VERSION: u8 = 1;
const NO_NEIGHBORS: u8 = 0x80;

/// The row that a side of row `z` looks into.
fn row_beside(z: usize, side: Side) -> usize {
    z.wrapping_add_signed(side.step().1 as isize)
}

fn put_planes<const PLANES: usize>(records: &[[u8; PLANES]], bytes: &mut Vec<u8>) {
    (0..PLANES).for_each(|plane| bytes.extend(records.iter().map(|record| record[plane])));
}

fn take_planes<'a, const PLANES: usize>(
    bytes: &mut &'a [u8],
    count: usize,
) -> Option<[&'a [u8]; PLANES]> {
    let all = bytes.split_off(..count.checked_mul(PLANES)?)?;
    Some(std::array::from_fn(|plane| &all[plane * count..][..count]))
}

impl CompactHeightfield {
    /// The spans and their links as bytes. They leave out the grid, and compress well. A later
    /// version may refuse them, so keep the [`Heightfield`](crate::Heightfield) too.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut spans = Vec::with_capacity(self.len());
        let mut runs = Vec::new();
        for z in 0..self.grid.depth {
            let row = self.row(z);
            let mut previous = [0; 2];
            for span in row.clone() {
                let own = [self.xs[span], self.floors[span]];
                let [step, rise] =
                    [0, 1].map(|at| own[at].wrapping_sub(previous[at]).to_le_bytes());
                spans.push([step[0], step[1], rise[0], rise[1], self.areas[span]]);
                previous = own;
            }
            for side in Side::ALL {
                self.put_runs(z, side, &mut runs);
            }
        }
        let mut bytes = vec![VERSION];
        let counts = (0..self.grid.depth).map(|z| self.row(z).len());
        bytes.extend(
            [runs.len()].into_iter().chain(counts).flat_map(|it| (it as u32).to_le_bytes()),
        );
        put_planes(&spans, &mut bytes);
        put_planes(&runs, &mut bytes);
        bytes
    }

    fn put_runs(&self, z: usize, side: Side, records: &mut Vec<[u8; 3]>) {
        let runs = self.runs.get(side, z..z + 1);
        let ends = runs.iter().skip(1).map(|run| run.span).chain([self.row_starts[z + 1]]);
        let mut shift = 0;
        for (run, end) in runs.iter().zip(ends) {
            let length = (end - run.span) as u8;
            if run.neighbor == NOWHERE as u32 {
                records.push([length | NO_NEIGHBORS, 0, 0]);
                continue;
            }
            let place = run.neighbor - self.row_starts[row_beside(z, side)];
            let own = place.wrapping_sub(run.span - self.row_starts[z]) as u16;
            let [low, high] = own.wrapping_sub(std::mem::replace(&mut shift, own)).to_le_bytes();
            records.push([length, low, high]);
        }
    }

    /// Reads the bytes of [`Self::to_bytes`] back into the grid that they came from.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidData`] if they are damaged, of another version, or do not fit the grid.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8], grid: &Grid) -> Result<Self> {
        let message = "the stored open spans cannot be used; make them again from the voxels";
        read(bytes, grid).ok_or_else(|| Error::new(ErrorKind::InvalidData, message))
    }
}

fn read(bytes: &[u8], grid: &Grid) -> Option<CompactHeightfield> {
    let mut bytes = bytes.strip_prefix(&[VERSION])?;
    let counts = bytes.split_off(..4 * (1 + grid.depth))?.as_chunks().0;
    let mut row_starts = vec![NOWHERE as u32 + 1];
    for &count in &counts[1..] {
        row_starts.push(row_starts[row_starts.len() - 1].checked_add(u32::from_le_bytes(count))?);
    }
    let total = row_starts[grid.depth] as usize;
    let [step_low, step_high, rise_low, rise_high, areas] = take_planes(&mut bytes, total - 1)?;
    let runs = take_planes(&mut bytes, u32::from_le_bytes(counts[0]) as usize)?;
    let [mut xs, mut floors] = [[step_low, step_high], [rise_low, rise_high]].map(joined);
    for row in row_starts.windows(2) {
        let row = row[0] as usize..row[1] as usize;
        let mut sums = [0_u16; 2];
        for (x, floor) in xs[row.clone()].iter_mut().zip(&mut floors[row]) {
            sums = [sums[0].wrapping_add(*x), sums[1].wrapping_add(*floor)];
            [*x, *floor] = sums;
        }
    }
    let mut field = CompactHeightfield {
        grid: grid.clone(),
        xs,
        floors,
        areas: [&[0], areas].concat(),
        links: Links::default(),
        runs: Runs::with_capacity(grid.depth, runs[0].len() / 2),
        row_starts,
    };
    let is_in_order = |z: usize| {
        let xs = &field.xs[field.row(z)];
        let rises = xs.iter().zip(xs.iter().skip(1)).fold(true, |all, (a, b)| all & (a <= b));
        rises && xs.last().is_none_or(|&x| usize::from(x) < grid.width)
    };
    let is_sound =
        (0..grid.depth).all(is_in_order) && areas.iter().copied().max() <= Some(WALKABLE);
    // A floor is the top of a span, and later stages take 0 for none.
    let has_floors = field.floors[1..].iter().copied().min() != Some(0);
    (is_sound && has_floors && bytes.is_empty()).then_some(())?;
    // Runs are read in whole blocks, which may reach past the last span.
    field.xs.resize(total + BLOCK, 0);
    dispatch!(Level::new(), simd => field.read_links(simd, runs))?;
    field.xs.truncate(total);
    Some(field.linked())
}

/// A value for [`NOWHERE`] and for each span, from its two bytes.
fn joined([low, high]: [&[u8]; 2]) -> Vec<u16> {
    let mut values = Vec::with_capacity(low.len() + 1 + BLOCK);
    values.push(0);
    values.extend(low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])));
    values
}

impl CompactHeightfield {
    /// Later stages index by links, so each is checked to lead into the column beside its span.
    #[inline(always)]
    fn read_links<S: Simd>(&mut self, simd: S, [lengths, low, high]: [&[u8]; 3]) -> Option<()> {
        let changes = low.iter().zip(high).map(|(&low, &high)| i16::from_le_bytes([low, high]));
        let mut records = lengths.iter().copied().zip(changes);
        let mut strays = u16x32::splat(simd, 0);
        for z in 0..self.grid.depth {
            for side in Side::ALL {
                strays |= self.read_side(simd, z, side, &mut records)?;
            }
            self.runs.end_row();
        }
        (strays.as_slice() == [0; BLOCK] && records.next().is_none()).then_some(())
    }

    /// Reads one side's runs of a row. The result is 0 unless some
    /// lead astray. Every run takes the same steps, since their lengths cannot be predicted.
    #[inline(always)]
    fn read_side<S: Simd>(
        &mut self,
        simd: S,
        z: usize,
        side: Side,
        records: &mut impl Iterator<Item = (u8, i16)>,
    ) -> Option<u16x32<S>> {
        let row = self.row(z);
        let beside = Some(row_beside(z, side)).filter(|&z| z < self.grid.depth);
        let beside = beside.map_or(0..0, |z| self.row(z));
        let mut strays = u16x32::splat(simd, 0);
        let mut place = 0;
        let mut shift = 0_i16;
        while place < row.len() {
            let (head, change) = records.next()?;
            let length = usize::from(head & !NO_NEIGHBORS);
            let is_linked = head & NO_NEIGHBORS == 0;
            shift = shift.wrapping_add(change * i16::from(is_linked));
            let other_place = place.wrapping_add_signed(shift.into());
            let linked = length * usize::from(is_linked);
            let fits = (1..=BLOCK).contains(&length) & (length <= row.len() - place);
            if !fits | (linked > beside.len().saturating_sub(other_place)) {
                return None;
            }
            let span = row.start + place;
            let neighbor = beside.start.wrapping_add(other_place) * usize::from(is_linked);
            let own = u16x32::from_slice(simd, &self.xs[span..span + BLOCK]);
            let others = u16x32::from_slice(simd, &self.xs[neighbor..neighbor + BLOCK]);
            let is_in_run = u16x32::from_fn(simd, |lane| lane as u16).simd_lt(linked as u16);
            strays |= is_in_run.select((own + side.step().0 as u16) ^ others, strays);
            self.runs.push(side, Run { span: span as u32, neighbor: neighbor as u32 });
            place += length;
        }
        Some(strays)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use crate::{Baker, CompactHeightfield, Settings, Triangles};

    /// Slanted shards over a floor, so that columns differ in their numbers of spans.
    fn field(rng: &mut fastrand::Rng) -> CompactHeightfield {
        let mut vertices = vec![[0.0, 0.0, 0.0], [0.0, 0.0, 24.0], [24.0, 0.0, 0.0]];
        for _ in 0..12 {
            let [x, y, z] = [(); 3].map(|()| rng.f32() * 9.0);
            vertices.extend([[x, y, z], [x, y + rng.f32(), z + 5.0], [x + 5.0, y, z]]);
        }
        let indices: Vec<_> = (0..13).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
        let baker = Baker::new(Triangles::new(&vertices, &indices).unwrap(), &Settings::default());
        let mut solid = baker.unwrap().rasterize([0, 0], &mut Default::default()).unwrap();
        solid.filter();
        solid.compact().unwrap()
    }

    #[test]
    fn open_spans_come_back_the_same_and_damage_never_panics() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..10 {
            let field = field(&mut rng);
            let bytes = field.to_bytes();
            let read = CompactHeightfield::from_bytes(&bytes, field.grid()).unwrap();
            assert_eq!(format!("{read:?}"), format!("{field:?}"));
            for _ in 0..100 {
                let mut hurt = bytes.clone();
                hurt[rng.usize(..bytes.len())] ^= 1 << rng.u8(..8);
                if let Ok(read) = CompactHeightfield::from_bytes(&hurt, field.grid()) {
                    accepted += 1;
                    _ = read.bake(&[], |_| ControlFlow::Continue(()));
                }
            }
        }
        assert!((50..900).contains(&accepted), "{accepted}");
    }
}
