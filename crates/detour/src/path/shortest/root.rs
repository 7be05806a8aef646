//! Makes roots of corners, and looks out from roots.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::cone::View;
use super::memory::{Key, Task};
use super::{Root, Sight};
use crate::geometry::{cross, flat};
use crate::{Filter, Polygon};

/// The way that a path turns round a corner, which is also the side that the corner is on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hand {
    Left,
    Right,
}

/// A corner to turn round.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    root: Root,
    /// The direction that the corner was seen in. What lies on the other hand was seen already.
    heading: DVec2,
    hand: Hand,
    corner: u32,
    /// Ends in the polygon that `corner` counts in.
    trail: u32,
    key: Key,
}

/// A vertex, as one of the polygons that meet there has it.
#[derive(Clone, Copy)]
struct Pivot<'a> {
    polygon: Polygon<'a>,
    corner: usize,
}

impl<'a> Pivot<'a> {
    /// The same vertex in the next polygon on one hand, unless there is a wall.
    #[inline]
    fn rotate(self, hand: Hand, filter: &(impl Filter + ?Sized)) -> Option<Self> {
        let edge = if hand == Hand::Left {
            self.corner
        } else {
            self.corner + self.polygon.edge_count() - 1
        };
        let (polygon, back) = self.polygon.across(edge).filter(|&(next, _)| filter.passes(next))?;
        Some(Self::new(polygon, back + usize::from(hand == Hand::Left)))
    }

    #[inline]
    fn new(polygon: Polygon<'a>, corner: usize) -> Self {
        Self {
            polygon,
            corner: if corner < polygon.edge_count() {
                corner
            } else {
                corner - polygon.edge_count()
            },
        }
    }

    /// The last polygon before a wall on one hand, unless there is open ground all round.
    #[inline]
    fn at_wall(self, hand: Hand, filter: &(impl Filter + ?Sized)) -> Option<Self> {
        let mut pivot = self;
        for _ in 0..self.polygon.mesh.slots.node_count() {
            match pivot.rotate(hand, filter) {
                None => return Some(pivot),
                Some(next) if next.polygon.id == self.polygon.id => break,
                Some(next) => pivot = next,
            }
        }
        None
    }
}

impl<'a, F: Filter + ?Sized> Sight<'a, F> {
    /// Queues a turn round a vertex, if a wall ends there and no shorter way to it is known.
    #[inline]
    pub(super) fn offer_turn(
        &mut self,
        from: Root,
        polygon: Polygon<'a>,
        corner: usize,
        hand: Hand,
        trail: u32,
    ) {
        let pivot = Pivot::new(polygon, corner);
        let Some(wall) = pivot.at_wall(hand, self.filter) else { return };
        // A corner is named by its wall: its place is not enough where floors are stacked or just touch.
        let key = (wall.polygon.id.into(), (wall.corner as u64) << 1 | hand as u64);
        let root = from.step_to(flat(polygon.corner(corner).point));
        if self.memory.improves(key, root.distance) {
            let turn = Turn {
                root,
                heading: root.place - from.place,
                hand,
                corner: pivot.corner as u32,
                trail,
                key,
            };
            self.memory.push(root.distance + self.goals.distance(root.place), Task::Turn(turn));
        }
    }

    /// Looks from a corner into what it hid: from the old heading round to its wall.
    pub(super) fn turn(&mut self, Turn { root, heading, hand, corner, mut trail, key }: Turn) {
        let Some(first) = self
            .mesh
            .find(self.memory.polygon_at(trail))
            .filter(|_| self.memory.is_best(key, root.distance))
        else {
            return;
        };
        let mut pivot = Pivot::new(first, corner as usize);
        let mut view = match hand {
            Hand::Left => View { right: heading, ..View::default() },
            Hand::Right => View { left: heading, ..View::default() },
        };
        loop {
            self.look_from(root, view, pivot.polygon, trail);
            // A wall ends the rotation, unless the filter has changed since the turn was queued.
            let next = pivot.rotate(hand, self.filter).filter(|next| next.polygon.id != first.id);
            let Some(next) = next else { return };
            (pivot, view, trail) =
                (next, View::default(), self.memory.extend(trail, next.polygon.id));
        }
    }

    /// Looks in every direction from the start or the end of a link, which may be on an edge or a vertex.
    pub(super) fn look_around(&mut self, root: Root, first: Polygon<'a>, trail: u32) {
        let mut touched: SmallVec<[(Polygon<'a>, u32); 16]> = smallvec![(first, trail)];
        let mut next = 0;
        while let Some(&(polygon, trail)) = touched.get(next) {
            self.look_from(root, View::default(), polygon, trail);
            for (a, b) in polygon.sides() {
                let (left, right) = (flat(a.point) - root.place, flat(b.point) - root.place);
                if cross(left, right) <= 0.0
                    && left.dot(right) <= 0.0
                    && let Some(neighbor) = polygon.enter(a.across, self.filter)
                    && touched.iter().all(|(seen, _)| seen.id != neighbor.id)
                {
                    touched.push((neighbor, self.memory.extend(trail, neighbor.id)));
                }
            }
            next += 1;
        }
    }
}
