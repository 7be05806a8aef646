//! For each square of the lattice, the faces that reach into it.

use glam::{DVec2, IVec2, Vec3Swizzles};

use super::face::{Face, Kind};
use super::lattice::{Lattice, floor, least, most};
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
    face: u32,
    row: u32,
    /// The first square, and the one after the last.
    squares: [u32; 2],
    /// The same for the points that it covers.
    points: [u32; 2],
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
        let mut total = 0;
        for (face, number) in faces.iter().zip(0..) {
            total += cut_into_strips(face, number, lattice.size, &mut strips);
            if total > MOST_FRAGMENTS {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "the triangles in one tile cover over {MOST_FRAGMENTS} cells in all; remove \
                     doubled ones, or use a smaller {}",
                    setting("tile-size")
                )));
            }
        }
        // Each count sits two places on, so that filling moves every start to where it belongs.
        let mut starts = vec![0_u32; lattice.count() + 3];
        for Strip { row, squares, .. } in &strips {
            let [first, end] = squares.map(|x| *row as usize * width + x as usize + 2);
            starts[first] = starts[first].wrapping_add(1);
            starts[end] = starts[end].wrapping_sub(1);
        }
        let (mut count, mut sum) = (0_u32, 0);
        for start in &mut starts {
            count = count.wrapping_add(*start);
            sum += count;
            *start = sum;
        }
        let mut fragments = vec![Fragment::default(); total];
        for strip in &strips {
            let [first, end] = strip.squares.map(|x| strip.row as usize * width + x as usize + 1);
            let pieces = cut_into_squares(&faces[strip.face as usize], strip);
            for (start, fragment) in starts[first..end].iter_mut().zip(pieces) {
                fragments[*start as usize] = fragment;
                *start += 1;
            }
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
        let faces = self.between(IVec2::new(floor(place.x), floor(place.y)), low, high);
        let floors = faces.filter(|face| face.is_walkable() && face.covers(place));
        let floors = floors.map(|face| (face.height(place), face));
        floors
            .filter(|it| (low..=high).contains(&it.0))
            .reduce(|a, b| if b.0 > a.0 { b } else { a })
    }
}

/// Gives the number of squares.
fn cut_into_strips(face: &Face, number: u32, size: IVec2, strips: &mut Vec<Strip>) -> usize {
    let mut corners = face.corners.map(|corner| corner.xz());
    for [a, b] in [[0, 1], [1, 2], [0, 1]] {
        if corners[a].y > corners[b].y {
            corners.swap(a, b);
        }
    }
    let [south, middle, north] = corners;
    // Two faces work out the side that they share alike, so no point is in both or in neither.
    let slope = |from: DVec2, to: DVec2| (to.x - from.x) / (to.y - from.y);
    let slopes = [slope(south, north), slope(south, middle), slope(middle, north)];
    let across = |z: f64| {
        let long = south.x + (z - south.y) * slopes[0];
        let short = if z < middle.y {
            south.x + (z - south.y) * slopes[1]
        } else {
            middle.x + (z - middle.y) * slopes[2]
        };
        (south.y <= z && z < north.y).then(|| [least(long, short), most(long, short)])
    };
    let clamp = |x: i32| x.clamp(0, size.x) as u32;
    let rows = floor(south.y).max(0)..=floor(north.y).min(size.y - 1);
    let mut lower = across(f64::from(*rows.start()));
    let mut total = 0;
    for row in rows {
        let z = f64::from(row);
        let upper = across(z + 1.0);
        let [mut west, mut east] = lower.unwrap_or([south.x; 2]);
        let [from, to] = upper.unwrap_or([north.x; 2]);
        let is_here = (z <= middle.y) & (middle.y <= z + 1.0);
        for x in [from, to, if is_here { middle.x } else { from }] {
            [west, east] = [least(west, x), most(east, x)];
        }
        let squares = [clamp(floor(west - NEAR)), clamp(floor(east + NEAR + 1.0))];
        if squares[0] < squares[1] {
            let covered = lower.filter(|_| face.kind != Kind::Wall).unwrap_or_default();
            let points = covered.map(|x| clamp(-floor(-x)));
            strips.push(Strip { face: number, row: row as u32, squares, points });
            total += (squares[1] - squares[0]) as usize;
        }
        lower = upper;
    }
    total
}

fn cut_into_squares(face: &Face, strip: &Strip) -> impl Iterator<Item = Fragment> {
    let [a, b, c] = face.corners.map(|corner| corner.y);
    let [bottom, top] = [least(least(a, b), c), most(most(a, b), c)];
    let start = face.height(DVec2::new(0.0, strip.row.into()));
    let [lowest, highest] = match face.kind {
        Kind::Wall => [f64::MIN, f64::MAX],
        _ => [face.gradient.min(DVec2::ZERO), face.gradient.max(DVec2::ZERO)]
            .map(|rise| start + rise.element_sum()),
    };
    (strip.squares[0]..strip.squares[1]).map(move |x| {
        let rise = face.gradient.x * f64::from(x);
        let covers = (strip.points[0] <= x) & (x < strip.points[1]);
        let [low, high] = [lowest + rise, highest + rise];
        Fragment {
            number: strip.face | if covers { COVERS_POINT } else { 0 },
            low: most(low, bottom) as f32,
            high: least(high, top) as f32,
        }
    })
}
