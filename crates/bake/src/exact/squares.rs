//! For each square of the lattice, the faces that reach into it.

use std::hint::select_unpredictable;

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::face::{Face, Kind};
use super::lattice::{Lattice, floor, least, most, square_of};
use crate::message::setting;
use crate::{ErrorKind, Result};

/// They take 12 bytes each.
const MOST_FRAGMENTS: usize = 100_000_000;
/// A face that comes this near to a square is listed there, whatever the rounding.
const NEAR: f64 = 1e-3;
/// The fragments of a square that has more than this are sorted, so that many storeys are quickly passed.
pub(super) const FEW: usize = 48;
const COVERS_POINT: u32 = 1 << 31;

/// A face, in one square.
#[derive(Clone, Copy, Default)]
pub(super) struct Fragment {
    number: u32,
    /// It is between these heights there.
    pub(super) low: f32,
    pub(super) high: f32,
}

impl Fragment {
    #[inline]
    pub(super) fn face(self) -> usize {
        (self.number & !COVERS_POINT) as usize
    }

    /// Whether it is over or under the square's own point.
    #[inline]
    pub(super) fn covers_point(self) -> bool {
        self.number & COVERS_POINT != 0
    }
}

/// A face, in one row of squares.
struct Strip {
    row: u16,
    /// The first square, and the one after the last.
    squares: [u16; 2],
    /// The same for the points that it covers.
    points: [u16; 2],
}

pub(super) struct Squares {
    pub(super) lattice: Lattice,
    pub(super) faces: Vec<Face>,
    /// Where each square's fragments start, and where the last one's end.
    starts: Vec<u32>,
    /// In a square that has more than a [`FEW`], from the highest top down.
    fragments: Vec<Fragment>,
}

impl Squares {
    pub(super) fn new(lattice: Lattice, faces: Vec<Face>) -> Result<Self> {
        let width = lattice.size.x as usize;
        let mut strips = Vec::with_capacity(4 * faces.len());
        let mut last_strips = Vec::with_capacity(faces.len());
        let mut total = 0;
        for face in &faces {
            total += cut_into_strips(face, lattice.size, &mut strips);
            last_strips.push(strips.len());
            if total > MOST_FRAGMENTS {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "the triangles in one part of the level cover over {MOST_FRAGMENTS} cells in all; \
                     remove doubled ones, or use a smaller {}",
                    setting("tile-size")
                )));
            }
        }
        // Each count sits two places on, so that filling moves every start to where it belongs.
        let mut starts = vec![0_u32; lattice.count() + 3];
        for &Strip { row, squares: [first, end], .. } in &strips {
            let row = &mut starts[usize::from(row) * width + 2..];
            row[usize::from(first)] = row[usize::from(first)].wrapping_add(1);
            row[usize::from(end)] = row[usize::from(end)].wrapping_sub(1);
        }
        let (mut count, mut sum) = (0_u32, 0);
        for start in &mut starts {
            count = count.wrapping_add(*start);
            sum += count;
            *start = sum;
        }
        let mut fragments = vec![Fragment::default(); total];
        let mut first = 0;
        for ((face, number), last) in faces.iter().zip(0..).zip(last_strips) {
            let own = &strips[std::mem::replace(&mut first, last)..last];
            cut_into_squares(face, number, own, |square, fragment| {
                let start = &mut starts[square.0 * width + square.1 + 1];
                fragments[*start as usize] = fragment;
                *start += 1;
            });
        }
        for ends in starts.windows(2) {
            let own = &mut fragments[ends[0] as usize..ends[1] as usize];
            if own.len() > FEW {
                own.sort_by(|a, b| b.high.total_cmp(&a.high));
            }
        }
        Ok(Self { lattice, faces, starts, fragments })
    }

    #[inline]
    pub(super) fn fragments(&self, square: usize) -> &[Fragment] {
        &self.fragments[self.starts[square] as usize..self.starts[square + 1] as usize]
    }

    /// The faces that may be between two heights in a square.
    #[inline]
    pub(super) fn between(
        &self,
        square: IVec2,
        low: f64,
        high: f64,
    ) -> impl Iterator<Item = &Face> {
        let all = self.lattice.number(square).map_or(&[][..], |it| self.fragments(it));
        let [low, high] = [low as f32, high as f32];
        let above =
            if all.len() > FEW { &all[..all.partition_point(|it| it.high >= low)] } else { all };
        above
            .iter()
            .filter(move |it| (it.high >= low) & (it.low <= high))
            .map(|it| &self.faces[it.face()])
    }

    /// The highest floor at a place, between two heights.
    pub(super) fn floor_at(&self, place: DVec2, low: f64, high: f64) -> Option<(f64, &Face)> {
        let faces = self.between(square_of(place), low, high);
        let floors = faces.filter(|face| face.is_walkable() && face.covers(place));
        let floors = floors.map(|face| (face.height(place), face));
        floors
            .filter(|it| (low..=high).contains(&it.0))
            .reduce(|a, b| if b.0 > a.0 { b } else { a })
    }
}

/// Gives the number of squares.
#[inline]
fn cut_into_strips(face: &Face, size: IVec2, strips: &mut Vec<Strip>) -> usize {
    let ordered = |a: DVec2, b: DVec2| select_unpredictable(a.y > b.y, (b, a), (a, b));
    let (lower, higher) = ordered(face.corners[0].xz(), face.corners[1].xz());
    let (other, north) = ordered(higher, face.corners[2].xz());
    let (south, middle) = ordered(lower, other);
    // Two faces work out the side that they share alike, so no point is in both or in neither.
    let side = |from: DVec2, to: DVec2| (from, (to.x - from.x) / (to.y - from.y));
    let (long, first, second) = (side(south, north), side(south, middle), side(middle, north));
    let across = |z: f64| {
        let on = |(from, slope): (DVec2, f64)| from.x + (z - from.y) * slope;
        let (a, b) = (on(long), on(select_unpredictable(z < middle.y, first, second)));
        (least(a, b), most(a, b))
    };
    let width = f64::from(size.x);
    let clamp = |x: f64| least(most(x, 0.0), width);
    let rows = floor(south.y).max(0)..floor(north.y).min(size.y - 1) + 1;
    let mut lower = across(rows.start.into());
    let mut total = 0;
    for row in rows {
        let z = f64::from(row);
        let is_crossed = (south.y <= z) & (z < north.y);
        let from = select_unpredictable(is_crossed, lower, (south.x, south.x));
        lower = across(z + 1.0);
        let to = select_unpredictable(z + 1.0 < north.y, lower, (north.x, north.x));
        let bend = select_unpredictable((z <= middle.y) & (middle.y <= z + 1.0), middle.x, to.0);
        let west = floor(clamp(least(least(from.0, to.0), bend) - NEAR)) as u16;
        let east = floor(clamp(most(most(from.1, to.1), bend) + NEAR + 1.0)) as u16;
        if west < east {
            let ceiling = |x: f64| -floor(-clamp(x)) as u16;
            let points =
                if face.kind == Kind::Wall { [0; 2] } else { [ceiling(from.0), ceiling(from.1)] };
            strips.push(Strip { row: row as u16, squares: [west, east], points });
            total += usize::from(east - west);
        }
    }
    total
}

/// `put` is given each square's row and its place in that.
#[inline]
fn cut_into_squares(
    face: &Face,
    number: u32,
    strips: &[Strip],
    mut put: impl FnMut((usize, usize), Fragment),
) {
    let [a, b, c] = face.corners;
    let (bottom, top) = (least(least(a.y, b.y), c.y), most(most(a.y, b.y), c.y));
    let (gradient, start) = (face.gradient, face.height(DVec2::ZERO));
    let (down, up) = match face.kind {
        Kind::Wall => (f64::MIN, f64::MAX),
        _ => (
            least(gradient.x, 0.0) + least(gradient.y, 0.0),
            most(gradient.x, 0.0) + most(gradient.y, 0.0),
        ),
    };
    for &Strip { row, squares: [first, end], points } in strips {
        let start = start + gradient.y * f64::from(row);
        for x in first..end {
            let height = start + gradient.x * f64::from(x);
            let covers = (points[0] <= x) & (x < points[1]);
            let number = number | (u32::from(covers) * COVERS_POINT);
            let (low, high) = (most(height + down, bottom) as f32, least(height + up, top) as f32);
            put((row.into(), x.into()), Fragment { number, low, high });
        }
    }
}
