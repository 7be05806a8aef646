//! Walks from a node towards the next point of the lattice, through an exact section of the level.
//!
//! Seen from the side, each face is a straight piece. The walker stands on one at a time. It steps
//! up or down by at most the climb, crosses cracks and low banks, and stops at a drop or at whatever
//! comes between its knee and its head. In a section `x` is the distance walked, and `y` the height.

use std::hint::select_unpredictable;

use glam::{DVec2, IVec2, Vec2Swizzles, Vec3Swizzles};

use super::face::{Face, Kind, Segment};
use super::lattice::{Body, WAYS, least, most};
use super::squares::Squares;

/// Distances that differ by less are the same.
const TOUCH: f64 = 1e-4;
/// The widest gap in a floor that is walked across.
const CRACK: f64 = 1.0;
/// The same with a low bank in it. A tile's border is no wider.
const LONGEST_GAP: f64 = 3.0;

#[derive(Clone, Copy)]
struct Piece<'a> {
    /// The nearer one first.
    ends: [DVec2; 2],
    face: &'a Face,
    /// Which of the face's sides each end is on.
    sides: [u8; 2],
}

/// What the walker stands on.
#[derive(Clone, Copy)]
struct Footing {
    start: DVec2,
    slope: f64,
    /// Where it ends, and the edge of the floor there.
    end: f64,
    rim: Option<Segment>,
}

impl Footing {
    fn level(start: DVec2, end: f64) -> Self {
        Self { start, slope: 0.0, end, rim: None }
    }

    fn level_from_end(&self) -> Self {
        Self::level(DVec2::new(self.end, self.height(self.end)), self.end)
    }

    fn height(&self, distance: f64) -> f64 {
        self.start.y + self.slope * (distance - self.start.x)
    }
}

impl<'a> Piece<'a> {
    /// Where a face crosses the line from `origin` along an axis.
    #[inline]
    fn of(face: &'a Face, origin: DVec2, ahead: DVec2) -> Option<Self> {
        // A corner that is on the line counts as before it, as it does for the squares.
        let aside = |corner: usize| (face.corners[corner].xz() - origin).dot(ahead.yx().abs());
        let sides = [aside(0), aside(1), aside(2)];
        let beyond = [sides[0] > 0.0, sides[1] > 0.0, sides[2] > 0.0];
        if (beyond[0] == beyond[1]) & (beyond[1] == beyond[2]) {
            return None;
        }
        let lone = usize::from(beyond[1] != beyond[2]) << usize::from(beyond[0] == beyond[1]);
        let seen = |corner: usize| {
            DVec2::new((face.corners[corner].xz() - origin).dot(ahead), face.corners[corner].y)
        };
        let crossing = |from: usize, to: usize| {
            (
                seen(from) + (seen(to) - seen(from)) * (sides[from] / (sides[from] - sides[to])),
                from as u8,
            )
        };
        let (a, b) = (crossing(lone, (lone + 1) % 3), crossing((lone + 2) % 3, lone));
        let (near, far) = select_unpredictable(a.0.x <= b.0.x, (a, b), (b, a));
        Some(Self { ends: [near.0, far.0], face, sides: [near.1, far.1] })
    }

    fn footing_from(&self, distance: f64) -> Footing {
        let [near, far] = self.ends;
        let slope = (far.y - near.y) / (far.x - near.x);
        let start = DVec2::new(distance, near.y + slope * (distance - near.x));
        Footing { start, slope, end: far.x, rim: Some(self.face.side(self.sides[1].into())) }
    }

    /// The distances, within `range`, at which it is between two heights over a footing.
    #[inline]
    fn within(&self, range: [f64; 2], footing: &Footing, heights: [f64; 2]) -> Option<[f64; 2]> {
        let [near, far] = self.ends;
        let (first, last) = (near.y - footing.height(near.x), far.y - footing.height(far.x));
        let misses =
            |from, to, [low, high]: [f64; 2]| (most(from, to) < low) | (least(from, to) > high);
        if misses(first, last, heights) | misses(near.x, far.x, range) {
            return None;
        }
        let mut shares = [0.0_f64, 1.0];
        for (from, to, [low, high]) in [(first, last, heights), (near.x, far.x, range)] {
            if from != to {
                let (a, b) = ((low - from) / (to - from), (high - from) / (to - from));
                shares = [most(shares[0], least(a, b)), least(shares[1], most(a, b))];
            }
        }
        (shares[0] <= shares[1]).then(|| shares.map(|share| near.x + (far.x - near.x) * share))
    }

    /// The line, seen from above, along which it comes in the way at a distance, if that is plain.
    fn front(&self, distance: f64) -> Option<Segment> {
        if self.ends[1].x - self.ends[0].x < 0.01 && self.face.kind != Kind::Floor {
            return Some(self.face.longest_side());
        }
        (distance - self.ends[0].x < TOUCH).then(|| self.face.side(self.sides[0].into()))
    }
}

/// Where a walk ends short of the next point.
#[derive(Clone, Copy)]
pub(super) struct Halt {
    pub(super) distance: f64,
    /// Of the feet.
    pub(super) height: f64,
    /// The wall or the edge that ends it, if that is a plain line.
    pub(super) front: Option<Segment>,
    /// Whether the floor ends there, with nothing in the way.
    pub(super) is_drop: bool,
}

pub(super) enum Outcome {
    /// The next point has floor at this height. The walk back may differ if there was a step.
    Arrives {
        height: f64,
        has_step: bool,
    },
    /// This many points are over a gap, which starts at this rim and is crossed at its height.
    Bridges {
        rim: Halt,
        points: i32,
    },
    Halts(Halt),
}

pub(super) struct Walker<'a> {
    squares: &'a Squares,
    body: &'a Body,
    from: IVec2,
    way: usize,
    /// How many cells of the section are known.
    known: i32,
    /// Between which heights they are.
    heights: [f64; 2],
    pieces: Vec<Piece<'a>>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(squares: &'a Squares, body: &'a Body) -> Self {
        Self {
            squares,
            body,
            from: IVec2::ZERO,
            way: 0,
            known: 0,
            heights: [0.0; 2],
            pieces: Vec::new(),
        }
    }

    pub(super) fn walk(&mut self, from: IVec2, way: usize, height: f64) -> Outcome {
        self.start(from, way, height);
        let Body { knee, slack, .. } = *self.body;
        let here = Footing::level(DVec2::new(0.0, height), 0.0);
        let mut footing = self.floor_after(&here, 2.0 * slack, TOUCH).unwrap_or(here);
        let mut has_step = false;
        // Each turn moves on or up to another piece.
        for _ in 0..8 + 4 * self.pieces.len() {
            let end = footing.end.min(1.0);
            let [first, last] = [footing.start.y, footing.height(end)];
            self.look(1.0, first.min(last), first.max(last));
            let step = self.step_up(&footing, end, [slack, knee]);
            let reach = step.map_or(end, |(distance, _)| distance);
            let next = if let Some((distance, piece)) = self.obstacle(&footing, reach) {
                match self.clamber(&footing, distance) {
                    Some(top) => top,
                    None => return halt(&footing, distance, piece.front(distance), false),
                }
            } else if let Some((distance, piece)) = step {
                let tread = piece.footing_from(distance);
                if !piece.face.is_walkable() || self.is_ladder(&footing, &tread) {
                    return halt(&footing, distance, piece.front(distance), false);
                }
                tread
            } else if footing.end >= 1.0 {
                return Outcome::Arrives { height: footing.height(1.0), has_step };
            } else {
                let next = match self.cross(&footing) {
                    Ok(next) => next,
                    Err(rim) => return halt(&footing, end, rim, true),
                };
                if next.start.x > 1.0 {
                    let height = footing.height(end).min(next.start.y);
                    let rim = Halt { distance: end, height, front: footing.rim, is_drop: true };
                    return Outcome::Bridges { rim, points: next.start.x as i32 };
                }
                next
            };
            has_step |= (next.start.y - footing.height(next.start.x)).abs() > 4.0 * slack;
            footing = next;
        }
        halt(&footing, footing.start.x, None, false)
    }

    /// What ends a level walk from a point to the next, for one who needs no floor.
    pub(super) fn glide(&mut self, from: IVec2, way: usize, height: f64) -> Option<Halt> {
        self.start(from, way, height);
        let (distance, piece) =
            self.obstacle(&Footing::level(DVec2::new(0.0, height), 1.0), 1.0)?;
        Some(Halt { distance, height, front: piece.front(distance), is_drop: false })
    }

    fn start(&mut self, from: IVec2, way: usize, height: f64) {
        (self.from, self.way, self.known) = (from, way, 0);
        // Most walks stay about level, and need little of the section.
        let margin = self.body.grade.min(self.body.knee) / 4.0;
        self.heights = [height - margin, height + margin + self.body.height.max(self.body.climb)];
        self.pieces.clear();
        self.look(1.0, height, height);
    }

    /// Makes sure that the section is known up to a distance, for feet between two heights.
    #[inline]
    fn look(&mut self, distance: f64, lowest: f64, highest: f64) {
        let Body { height, climb, grade, slack, .. } = *self.body;
        let [low, high] = [lowest - slack / 2.0, highest + height.max(climb)];
        if low < self.heights[0] || high > self.heights[1] {
            let wider = [low - grade / 2.0, high + grade / 2.0];
            self.heights = [self.heights[0].min(wider[0]), self.heights[1].max(wider[1])];
            self.pieces.clear();
            let known = std::mem::take(&mut self.known);
            self.cut_section(known.into());
        }
        if f64::from(self.known) < distance {
            self.cut_section(distance);
        }
    }

    fn cut_section(&mut self, distance: f64) {
        let step = WAYS[self.way];
        let [low, high] = self.heights;
        while f64::from(self.known) < distance {
            let square = self.from + step * self.known + step.min(IVec2::ZERO);
            self.known += 1;
            for face in self.squares.between(square, low, high) {
                self.pieces.extend(Piece::of(face, self.from.into(), step.into()));
            }
        }
    }

    /// The first of some pieces to be between two heights over a footing, up to a distance.
    #[inline]
    fn first(
        &self,
        footing: &Footing,
        range: [f64; 2],
        heights: [f64; 2],
        counts: impl Fn(&Piece<'_>, f64) -> bool,
    ) -> Option<(f64, Piece<'a>)> {
        let mut first: Option<(f64, Piece<'a>)> = None;
        for piece in &self.pieces {
            if let Some([distance, _]) = piece.within(range, footing, heights)
                && first.is_none_or(|first| distance < first.0)
                && counts(piece, distance)
            {
                first = Some((distance, *piece));
            }
        }
        first
    }

    fn obstacle(&self, footing: &Footing, reach: f64) -> Option<(f64, Piece<'a>)> {
        // The face of a step that was just taken is behind the walker.
        let start = if footing.start.x > 0.0 { footing.start.x + 2.0 * TOUCH } else { 0.0 };
        let range = [start, reach.max(start) + 4.0 * TOUCH];
        self.first(footing, range, [self.body.knee, self.body.height], |_, _| true)
    }

    fn step_up(&self, footing: &Footing, end: f64, heights: [f64; 2]) -> Option<(f64, Piece<'a>)> {
        let goes_on = |piece: &Piece<'_>, distance: f64| {
            piece.face.kind == Kind::Floor && piece.ends[1].x > distance + TOUCH
        };
        self.first(footing, [footing.start.x, end], heights, goes_on)
    }

    /// The top of an obstacle, for a body whose climb is more than its height.
    fn clamber(&self, footing: &Footing, distance: f64) -> Option<Footing> {
        let Body { knee, climb, .. } = *self.body;
        let (distance, top) = self
            .step_up(footing, distance + 4.0 * TOUCH, [knee, climb])
            .filter(|_| climb > knee)?;
        top.face.is_walkable().then(|| top.footing_from(distance))
    }

    /// Whether a step has another so close behind it that the two are one, and too high.
    fn is_ladder(&mut self, footing: &Footing, tread: &Footing) -> bool {
        let Body { climb, slack, .. } = *self.body;
        let rise = tread.start.y - footing.height(tread.start.x);
        if rise <= 4.0 * slack {
            return false;
        }
        let range = [tread.start.x, tread.start.x + (climb / 4.0).min(0.5)];
        self.look(range[1], tread.start.y, tread.start.y);
        let heights = [(climb - rise).max(climb / 4.0), climb];
        self.first(tread, range, heights, |piece, _| piece.face.is_walkable()).is_some()
    }

    /// The nearest floor within a height of a footing's end, and at most a distance on.
    fn floor_after(&self, footing: &Footing, height: f64, distance: f64) -> Option<Footing> {
        let rim = footing.level_from_end();
        let mut nearest: Option<Footing> = None;
        for piece in
            self.pieces.iter().filter(|it| it.face.is_walkable() && it.ends[1].x > rim.end + TOUCH)
        {
            if piece.ends[0].x > rim.end + distance {
                continue;
            }
            let next = piece.footing_from(most(piece.ends[0].x, rim.end));
            let is_better = |best: Footing| {
                next.start.x < best.start.x - TOUCH
                    || (next.start.x < best.start.x + TOUCH && next.start.y > best.start.y)
            };
            if (next.start.y - rim.start.y).abs() <= height && nearest.is_none_or(is_better) {
                nearest = Some(next);
            }
        }
        nearest
    }

    /// The floor that follows a footing, across any crack or low bank. Else the edge of the
    /// floor, unless a bank lies there: its corners are no pit's.
    fn cross(&mut self, footing: &Footing) -> Result<Footing, Option<Segment>> {
        let climb = self.body.climb;
        // Mostly the floor goes on level, which is known already.
        if let Some(next) = self.floor_after(footing, 2.0 * self.body.slack, TOUCH) {
            return Ok(next);
        }
        let rim = footing.level_from_end();
        let mut gap = CRACK;
        loop {
            self.look(rim.end + gap, rim.start.y - climb, rim.start.y);
            if let Some(next) = self.floor_after(footing, climb, gap) {
                return self.obstacle(&rim, next.start.x).is_none().then_some(next).ok_or(None);
            }
            let banks = self.pieces.iter().filter(|piece| piece.face.kind == Kind::Bank);
            let banks =
                banks.filter_map(|it| it.within([rim.end, f64::MAX], &rim, [-climb, climb]));
            let near = banks.filter(|[start, _]| *start <= rim.end + gap - CRACK + 0.1);
            let longer =
                near.map(|[_, end]| end - rim.end + CRACK).fold(gap, f64::max).min(LONGEST_GAP);
            if longer <= gap {
                return Err(footing.rim.filter(|_| gap < 1.2 * CRACK));
            }
            gap = longer;
        }
    }
}

fn halt(footing: &Footing, distance: f64, front: Option<Segment>, is_drop: bool) -> Outcome {
    Outcome::Halts(Halt { distance, height: footing.height(distance), front, is_drop })
}
