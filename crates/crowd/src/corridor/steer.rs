//! Finds where to head next: a funnel through portals that are drawn in from the walls.
//!
//! The taut path touches every corner. Agents that followed it would scrape along walls, and all
//! make for the same point of a doorway.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use walkable_detour::{Filter, NavMesh, Polygon};

use super::Corridor;
use crate::plane::{flat, rounding, to_segment};

/// How many polygons ahead the funnel looks.
const HORIZON: usize = 32;
/// The share of a portal's width that each end may be drawn in by.
const MOST_INSET: f32 = 0.4;
/// Within this share of the clearance, a walker is on a portal.
const ON_PORTAL: f32 = 0.04;
/// How many polygons round a vertex are searched for a wall.
const FAN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TurnKind {
    Corner,
    /// The start of a link.
    Link,
    /// The end of the corridor.
    End,
}

/// A place where the way stops being straight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(crate) place: Vec2,
    pub(crate) kind: TurnKind,
    /// The index of the polygon before it.
    pub(crate) index: u32,
}

/// The next two turns. They are the same if the first is not a corner.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Aim {
    pub(crate) first: Turn,
    pub(crate) second: Turn,
}

impl Aim {
    /// The same turns once the corridor has dropped its first polygons, unless one is among them.
    pub(crate) fn after(self, dropped: usize) -> Option<Self> {
        let shift =
            |turn: Turn| Some(Turn { index: turn.index.checked_sub(dropped as u32)?, ..turn });
        Some(Self { first: shift(self.first)?, second: shift(self.second)? })
    }
}

/// The way out of one polygon of the corridor.
#[derive(Clone, Copy)]
struct Gate {
    /// Left and right, drawn in.
    posts: [Vec2; 2],
    edge: [Vec2; 2],
    kind: TurnKind,
}

impl Gate {
    fn stop(place: Vec2, kind: TurnKind) -> Self {
        Self { posts: [place; 2], edge: [place; 2], kind }
    }
}

struct Funnel<'a, F: ?Sized> {
    corridor: &'a Corridor,
    mesh: &'a NavMesh,
    filter: &'a F,
    clearance: f32,
    gates: SmallVec<[Gate; HORIZON]>,
    /// The polygon after the last gate.
    frontier: Polygon<'a>,
}

impl Corridor {
    /// The next turns of a way that keeps up to `clearance` from corners. `None` if the corridor
    /// is broken before them.
    pub(crate) fn aim(
        &self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        clearance: f32,
    ) -> Option<Aim> {
        let frontier = mesh.polygon(self.start.polygon()).ok()?;
        let mut funnel =
            Funnel { corridor: self, mesh, filter, clearance, gates: SmallVec::new(), frontier };
        let first = funnel.next_turn(flat(self.start.point()), 0)?;
        let second = match first.kind {
            TurnKind::Corner => funnel.next_turn(first.place, first.index as usize + 1)?,
            TurnKind::Link | TurnKind::End => first,
        };
        Some(Aim { first, second })
    }
}

impl<F: Filter + ?Sized> Funnel<'_, F> {
    /// Narrows the view from `apex` gate by gate, until one side crosses the other.
    fn next_turn(&mut self, apex: Vec2, mut index: usize) -> Option<Turn> {
        // A portal that the apex is on has no left or right.
        let near = (self.clearance * ON_PORTAL + rounding(apex)).powi(2);
        let mut gate = self.gate(index)?;
        while gate.kind == TurnKind::Corner && to_segment(apex, gate.edge).length_squared() <= near
        {
            index += 1;
            gate = self.gate(index)?;
        }
        let turns = |gate: Gate, index: usize| {
            gate.posts.map(|place| Turn { place, kind: gate.kind, index: index as u32 })
        };
        let is_left_of = |a: Turn, b: Turn| (b.place - apex).perp_dot(a.place - apex) > 0.0;
        let [mut left, mut right] = turns(gate, index);
        for index in index + 1..=index + HORIZON {
            if gate.kind != TurnKind::Corner {
                break;
            }
            gate = self.gate(index)?;
            let [new_left, new_right] = turns(gate, index);
            if !is_left_of(right, new_right) {
                if is_left_of(new_right, left) {
                    return Some(left);
                }
                right = new_right;
            }
            if !is_left_of(new_left, left) {
                if is_left_of(right, new_left) {
                    return Some(right);
                }
                left = new_left;
            }
        }
        Some(match gate.kind {
            TurnKind::Corner if left.index < right.index => right,
            TurnKind::Corner => left,
            kind => Turn { place: gate.posts[0], kind, index: self.gates.len() as u32 - 1 },
        })
    }

    /// Gates are worked out once each, in order, and only when they are needed.
    #[inline]
    fn gate(&mut self, index: usize) -> Option<Gate> {
        if index == self.gates.len() {
            let gate = self.leave_frontier(index)?;
            self.gates.push(gate);
        }
        Some(self.gates[index])
    }

    fn leave_frontier(&mut self, index: usize) -> Option<Gate> {
        let Some(&next) = self.corridor.polygons.get(index + 1) else {
            return Some(Gate::stop(flat(self.corridor.end.point()), TurnKind::End));
        };
        let polygon = self.frontier;
        let exit = (0..polygon.edge_count()).find_map(|edge| {
            Some((edge, polygon.neighbor(edge).filter(|entered| entered.id() == next)?))
        });
        let Some((edge, entered)) = exit else {
            let crossing = self.corridor.link_after(self.mesh, index)?;
            return Some(Gate::stop(flat(crossing.from().point()), TurnKind::Link));
        };
        self.frontier = entered;
        let [left, right] = [edge, edge + 1].map(|vertex| flat(polygon.vertex(vertex)));
        if let Some(bend) = self.bend_on([left, right], [polygon, entered]) {
            return Some(Gate { posts: [bend; 2], edge: [left, right], kind: TurnKind::Corner });
        }
        let inset = (right - left) * (self.clearance / left.distance(right)).min(MOST_INSET);
        let inset_at = |vertex| if self.is_at_wall(polygon, vertex) { inset } else { Vec2::ZERO };
        Some(Gate {
            posts: [left + inset_at(edge), right - inset_at(edge + 1)],
            edge: [left, right],
            kind: TurnKind::Corner,
        })
    }

    /// Where the path bends on a portal between two costs, if it does.
    fn bend_on(&self, edge: [Vec2; 2], sides: [Polygon<'_>; 2]) -> Option<Vec2> {
        let [near, far] = sides;
        if near.area() == far.area() || near.unit_cost(self.filter) == far.unit_cost(self.filter) {
            return None;
        }
        let is_on = |bend: &Vec2| {
            to_segment(*bend, edge).length() <= self.clearance * ON_PORTAL + rounding(*bend)
        };
        self.corridor.bends.iter().copied().rfind(is_on)
    }

    /// Whether a wall or another area begins at a vertex. Tiles have corners in the open.
    fn is_at_wall(&self, first: Polygon<'_>, vertex: usize) -> bool {
        if first.neighbor(vertex + first.edge_count() - 1).is_none() {
            return true;
        }
        let is_open = |next: Polygon<'_>| next.area() == first.area() && self.filter.passes(next);
        let mut polygon = first;
        let mut edge = vertex;
        for _ in 0..FAN {
            match polygon.across(edge).filter(|&(next, _)| is_open(next)) {
                Some((next, _)) if next.id() == first.id() => return false,
                Some((next, shared)) => (polygon, edge) = (next, shared + 1),
                None => break,
            }
        }
        true
    }
}
