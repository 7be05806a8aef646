//! Cuts triangles into one strip for each row, one triangle in each SIMD lane.
//!
//! What is left of a triangle after a cut is the cut's two ends and one or two corners. So following
//! its two sides makes the plain form's crossings, without building the remainder:
//!
//! ```text
//!          behind
//!    ahead   /\
//!        \  /  \        the next line
//!   ------L/----\T-----
//!         |      \      this row's strip
//!   ------+-------+----
//!     leading   trailing
//! ```

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec3;

use super::batch::Batch;
use super::clip::{Polygon, cut_off};
use super::strips::{LANES, Strips, load, store};
use crate::gaps::lanes_of;

const ALL_LANES: u64 = (1 << LANES) - 1;

/// The x, y and z of a point in each lane.
type Points = [[f32; LANES]; 3];

/// The triangles that are being cut. A new one takes the lane of one that is done.
#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Remainders {
    leading: Points,
    ahead: Points,
    /// The same as `ahead` once only one corner is left.
    behind: Points,
    trailing: Points,
    /// The row that is cut off next.
    rows: [i32; LANES],
    last_rows: [i32; LANES],
    /// The strips that were cut off last.
    strips: Strips,
    /// These have a bit for each lane.
    busy: u64,
    uncut: u64,
    two_corners_left: u64,
}

impl Remainders {
    /// Hands a triangle's strips within `band` to `batch`, by the end of [`Self::finish`].
    #[inline]
    pub(super) fn add(
        &mut self,
        corners: &[Vec3; 3],
        area: u8,
        band: Range<i32>,
        batch: &mut Batch,
    ) {
        let Some((first, last)) = batch.lines.rows_reached(corners) else { return };
        let [start, ahead, behind] = starting_at_least_z(corners);
        let first = first + i32::from(batch.lines.z.line_after(first) < start.z);
        let kept = first.max(band.start)..band.end.min(last + 1);
        if kept.is_empty() {
            return;
        }
        let lane = self.busy.trailing_ones() as usize % LANES;
        let planes = [&mut self.leading, &mut self.ahead, &mut self.behind, &mut self.trailing];
        for (points, corner) in planes.into_iter().zip([start, ahead, behind, start]) {
            (0..3).for_each(|axis| points[axis][lane] = corner[axis]);
        }
        self.rows[lane] = first;
        self.last_rows[lane] = kept.end - 1;
        self.strips.origins[lane] = batch.reserve(kept);
        self.strips.areas[lane] = area;
        self.busy |= 1 << lane;
        self.uncut |= 1 << lane;
        self.two_corners_left |= 1 << lane;
        if self.busy == ALL_LANES {
            self.cut_until(LANES as u32 * 3 / 4, batch);
        }
    }

    pub(super) fn finish(&mut self, batch: &mut Batch) {
        self.cut_until(0, batch);
    }

    #[inline(never)]
    fn cut_until(&mut self, busy_lanes: u32, batch: &mut Batch) {
        dispatch!(batch.level, simd => {
            while self.busy.count_ones() > busy_lanes {
                let mut kept = 0;
                for first in (0..LANES).step_by(lanes_in(simd)) {
                    kept |= self.cut_row(simd, first, batch);
                }
                batch.add_strips(simd, &self.strips, kept);
            }
        });
    }

    /// Cuts one strip off each triangle from lane `first` on. Returns the lanes whose strips count.
    #[inline(always)]
    fn cut_row<S: Simd>(&mut self, simd: S, first: usize, batch: &mut Batch) -> u64 {
        let own_lanes = ((1 << lanes_in(simd)) - 1) << first;
        let rows: S::i32s = load(simd, &self.rows, first);
        let line = batch.lines.z.lines_after::<S>(rows);
        let leading = Point::load(simd, &self.leading, first);
        let ahead = Point::load(simd, &self.ahead, first);
        let behind = Point::load(simd, &self.behind, first);
        let trailing = Point::load(simd, &self.trailing, first);
        let is_uncut = S::mask32s::from_bitmask(simd, self.uncut >> first);
        let has_two = S::mask32s::from_bitmask(simd, self.two_corners_left >> first);

        let on_line =
            line.simd_eq(ahead.z) | line.simd_eq(behind.z) | (is_uncut & line.simd_le(leading.z));
        for lane in lanes_of(on_line.to_bitmask() << first & self.busy) {
            self.cut_plainly(lane, batch);
        }

        let passed_ahead = ahead.z.simd_lt(line);
        let passed_behind = behind.z.simd_lt(line);
        let is_last = passed_ahead & passed_behind;
        let next_ahead = Point::either(passed_ahead, behind, ahead);
        let next_behind = Point::either(passed_behind, ahead, behind);
        let next_leading = Point::either(passed_ahead, ahead, leading).towards(next_ahead, line);
        let next_trailing =
            next_behind.towards(Point::either(passed_behind, behind, trailing), line);

        let second = Point::either(passed_ahead, ahead, next_leading);
        let third = Point::either(
            is_last,
            Point::either(has_two, behind, trailing),
            Point::either(passed_ahead, next_leading, next_trailing),
        );
        let passed_one = passed_ahead ^ passed_behind;
        let fourth =
            Point::either(passed_one, Point::either(passed_ahead, next_trailing, behind), trailing);
        for (corner, point) in [leading, second, third, fourth, trailing].into_iter().enumerate() {
            store(point.x, &mut self.strips.xs[corner], first);
            store(point.y, &mut self.strips.ys[corner], first);
        }
        let three = S::i32s::splat(simd, 3);
        let corners = passed_one.select(three + 1, three);
        let corners = (is_uncut | (is_last & !has_two)).select(corners, corners + 1);
        store(corners, &mut self.strips.corner_counts, first);
        store(rows, &mut self.strips.rows, first);

        next_leading.store(&mut self.leading, first);
        next_ahead.store(&mut self.ahead, first);
        next_behind.store(&mut self.behind, first);
        next_trailing.store(&mut self.trailing, first);
        store(rows + 1, &mut self.rows, first);
        let kept = rows.simd_ge(batch.first_row).to_bitmask() << first & self.busy;
        let is_done = is_last | rows.simd_ge(load::<S, S::i32s>(simd, &self.last_rows, first));
        self.busy &= !(is_done.to_bitmask() << first);
        self.uncut &= !own_lanes;
        self.two_corners_left &= !(passed_one.to_bitmask() << first);
        kept
    }

    /// A corner exactly on a line repeats vertices, and the number of vertices decides whether a
    /// sliver counts, so the rest of such a triangle takes the plain form.
    #[inline(never)]
    fn cut_plainly(&mut self, lane: usize, batch: &mut Batch) {
        let point = |points: &Points| Vec3::from(points.each_ref().map(|axis| axis[lane]));
        let mut rest = Polygon::from_slice(&[point(&self.leading), point(&self.ahead)]);
        if self.two_corners_left >> lane & 1 == 1 {
            rest.push(point(&self.behind));
        }
        if self.uncut >> lane & 1 == 0 {
            rest.push(point(&self.trailing));
        }
        for row in self.rows[lane]..=self.last_rows[lane] {
            let strip = cut_off(&mut rest, 2, batch.lines.z.line_after(row));
            if strip.len() >= 3 && row >= batch.first_row {
                batch.add_strip(&strip, self.strips.origins[lane], row, self.strips.areas[lane]);
            }
        }
        self.busy &= !(1 << lane);
    }
}

#[inline(always)]
fn lanes_in<S: Simd>(_: S) -> usize {
    S::f32s::LEN
}

/// By indexing, since no branch could predict it.
#[inline(always)]
fn starting_at_least_z(corners @ [a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
    let least = usize::from((a.z > b.z) | (a.z > c.z)) * (1 + usize::from(b.z > c.z));
    [corners[least], corners[[1, 2, 0][least]], corners[[2, 0, 1][least]]]
}

#[derive(Clone, Copy)]
struct Point<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    z: S::f32s,
}

impl<S: Simd> Point<S> {
    #[inline(always)]
    fn load(simd: S, [x, y, z]: &Points, first: usize) -> Self {
        Self { x: load(simd, x, first), y: load(simd, y, first), z: load(simd, z, first) }
    }

    #[inline(always)]
    fn store(self, [x, y, z]: &mut Points, first: usize) {
        store(self.x, x, first);
        store(self.y, y, first);
        store(self.z, z, first);
    }

    #[inline(always)]
    fn either(lanes: S::mask32s, this: Self, other: Self) -> Self {
        Self {
            x: lanes.select(this.x, other.x),
            y: lanes.select(this.y, other.y),
            z: lanes.select(this.z, other.z),
        }
    }

    /// Where the edge from here meets a row's line, rounded as in the plain form.
    #[inline(always)]
    fn towards(self, to: Self, line: S::f32s) -> Self {
        let before = line - self.z;
        let share = before / (before - (line - to.z));
        Self {
            x: self.x + (to.x - self.x) * share,
            y: self.y + (to.y - self.y) * share,
            z: self.z + (to.z - self.z) * share,
        }
    }
}
