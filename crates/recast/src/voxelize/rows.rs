//! Cuts a triangle into one strip for each row.

use std::ops::{Range, RangeInclusive};

use glam::Vec3;

use super::clip::{Polygon, crossing, cut_off};
use super::strips::Strips;

/// Hands the triangle's strips within `band` to `strips`.
///
/// What is left of a triangle after a cut is the cut's two ends and one or two corners, so
/// following its two sides makes the plain form's crossings without building the remainder.
#[inline]
pub(super) fn cut(corners: [Vec3; 3], area: u8, band: Range<i32>, strips: &mut Strips) {
    let Some((first, last)) = strips.lines.rows_reached(&corners) else { return };
    let last = last.min(band.end - 1);
    let [start, mut ahead, mut behind] = starting_at_least_z(corners);
    let mut leading = start;
    let mut trailing = start;
    let mut uncut = true;
    let mut two_corners_left = true;
    for row in first..=last {
        let line = strips.lines.z.line_after(row);
        if line == ahead.z || line == behind.z || (uncut && line <= start.z) {
            if line < start.z {
                continue;
            }
            let mut rest = Polygon::from_slice(&[leading, ahead]);
            rest.extend(two_corners_left.then_some(behind));
            rest.extend((!uncut).then_some(trailing));
            return cut_plainly(rest, area, row..=last, band.start, strips);
        }
        let mut strip = strips.open();
        strip.push(leading);
        let (passed_ahead, passed_behind) = (ahead.z < line, behind.z < line);
        let old_trailing = trailing;
        if passed_ahead {
            strip.push(ahead);
            if passed_behind {
                strip.push_if(two_corners_left, behind);
                strip.push_if(!uncut, old_trailing);
                return strip.close(row, row >= band.start, area);
            }
            (leading, ahead) = (ahead, behind);
        } else if passed_behind {
            (trailing, behind) = (behind, ahead);
        }
        let corner = trailing;
        (leading, trailing) =
            (crossing(leading, ahead, 2, line), crossing(behind, trailing, 2, line));
        strip.push(leading);
        strip.push(trailing);
        strip.push_if(passed_behind, corner);
        strip.push_if(!uncut, old_trailing);
        strip.close(row, row >= band.start, area);
        two_corners_left &= !(passed_ahead || passed_behind);
        uncut = false;
    }
}

#[inline(always)]
fn starting_at_least_z([a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
    if a.z <= b.z && a.z <= c.z {
        [a, b, c]
    } else if b.z <= c.z {
        [b, c, a]
    } else {
        [c, a, b]
    }
}

/// A corner exactly on a line repeats vertices, and the number of vertices decides whether a
/// sliver counts, so such triangles take the plain form.
#[inline(never)]
fn cut_plainly(
    mut rest: Polygon,
    area: u8,
    rows: RangeInclusive<i32>,
    first_kept: i32,
    strips: &mut Strips,
) {
    for row in rows {
        let strip = cut_off(&mut rest, 2, strips.lines.z.line_after(row));
        if strip.len() >= 3 && row >= first_kept {
            strips.add(&strip, row, area);
        }
    }
}
