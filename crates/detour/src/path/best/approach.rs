//! How far it is to the goal from round about it.
//!
//! A goal upstairs, or behind a wall, is farther than it looks. A search that goes by the straight
//! line tries every way that is shorter by that much, all along the route, before it climbs the
//! stairs. So a short search from the goal comes first. Every way in must pass one of the corners
//! at which that one stopped, and the distance by way of those is a far better guess.

use glam::Vec2;

use super::funnel::Funnel;
use crate::PolyRef;
use crate::geometry::lower;

/// More corners than this on the perimeter are merged, since each makes every guess dearer.
const MOST_CORNERS: usize = 4;

/// A point, and the length of the way from it to the goal.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub(super) point: Vec2,
    pub(super) length: f32,
}

impl Corner {
    #[inline]
    pub(super) fn length_from(self, point: Vec2) -> f32 {
        self.length + self.point.distance(point)
    }

    /// The least length of a whole route by way of it.
    pub(super) fn total(self) -> f32 {
        self.length_from(Vec2::ZERO)
    }
}

/// Points count from the search's start. Empty where the straight line is as good a guess.
#[derive(Clone, Default)]
pub(super) struct Approach {
    /// In the order of their totals.
    perimeter: Vec<Corner>,
    /// For each polygon within the perimeter, in their order, the first corners of its ways in.
    within: Vec<(PolyRef, Corner)>,
    /// One bit of each of those polygons, which tells most others from them at once.
    sieve: [u64; 8],
}

fn place_in_sieve(polygon: PolyRef) -> (usize, u64) {
    let place = polygon.index() + 97 * polygon.slot();
    (place / 64 % 8, 1 << (place % 64))
}

impl Approach {
    pub(super) fn clear(&mut self) {
        self.perimeter.clear();
        self.within.clear();
        self.sieve = [0; 8];
    }

    #[inline]
    pub(super) fn is_known(&self) -> bool {
        !self.perimeter.is_empty()
    }

    pub(super) fn add_within(&mut self, polygon: PolyRef, corner: Corner) {
        let (word, bit) = place_in_sieve(polygon);
        self.sieve[word] |= bit;
        let place = self.within.partition_point(|it| it.0 <= polygon);
        self.within.insert(place, (polygon, corner));
    }

    /// Leaves out a corner that gives no shorter guess than another from anywhere.
    pub(super) fn add_to_perimeter(&mut self, corner: Corner) {
        if self.perimeter.iter().all(|other| corner.length < other.length_from(corner.point)) {
            self.perimeter.retain(|other| other.length < corner.length_from(other.point));
            let place = self.perimeter.partition_point(|it| it.total() <= corner.total());
            self.perimeter.insert(place, corner);
        }
    }

    /// Call it when all has been added. It keeps the corners that are best from the start.
    pub(super) fn finish(&mut self) {
        while self.perimeter.len() > MOST_CORNERS
            && let Some(dropped) = self.perimeter.pop()
        {
            // Another stands in for it, and is made shorter until it guesses no more from anywhere.
            let lowered = |corner: &Corner| Corner {
                length: corner.length.min(dropped.length - dropped.point.distance(corner.point)),
                ..*corner
            };
            let guess = |corner: &Corner| lowered(corner).total();
            let best = self.perimeter.iter_mut().max_by(|a, b| guess(a).total_cmp(&guess(b)));
            if let Some(corner) = best {
                *corner = lowered(corner);
            }
        }
    }

    pub(super) fn polygons(&self) -> impl Iterator<Item = PolyRef> {
        self.within.iter().map(|&(polygon, _)| polygon)
    }

    /// The least length of the way from a point of a polygon.
    #[inline]
    pub(super) fn length_from(&self, point: Vec2, polygon: PolyRef) -> f32 {
        let outside = self.perimeter.iter().map(|it| it.length_from(point)).fold(f32::MAX, lower);
        self.ways_in(polygon).map(|it| it.length_from(point)).fold(outside, lower)
    }

    /// The least length of the way from a funnel's apex through its portal into a polygon.
    #[inline(never)]
    pub(super) fn length_through(&self, funnel: &Funnel, polygon: PolyRef) -> f32 {
        let mut least = f32::MAX;
        for corner in self.ways_in(polygon).chain(self.perimeter.iter().copied()) {
            if corner.length_from(funnel.apex) < least {
                least = lower(least, corner.length + funnel.length_by_portal(corner.point));
            }
        }
        least
    }

    #[inline]
    fn ways_in(&self, polygon: PolyRef) -> impl Iterator<Item = Corner> {
        let (word, bit) = place_in_sieve(polygon);
        let within = if self.sieve[word] & bit != 0 { &self.within[..] } else { &[] };
        let first = within.partition_point(|it| it.0 < polygon);
        within[first..].iter().take_while(move |it| it.0 == polygon).map(|it| it.1)
    }
}
