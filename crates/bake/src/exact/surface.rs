//! The nodes, linked to their neighbors wherever one can walk there and back.
//!
//! Where one cannot, the link ends at a *stop*: the exact place of the wall or the edge.

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::face::Segment;
use super::lattice::{Body, EAST, NORTH, SOUTH, WAYS, WEST, turned};
use super::nodes::{Columns, Link, Node};
use super::squares::Squares;
use super::walk::{Halt, Outcome, Walker};

/// A stop is this much short of its cause, so that those on the two sides of a thin wall differ.
const SHORT: f64 = 2e-3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Obstacle,
    Drop,
    /// A crack runs out through the floor's edge. The stops beside it tell where that edge is.
    Crack,
}

pub(super) struct Stop {
    pub(super) node: u32,
    pub(super) way: u8,
    pub(super) cause: Cause,
    pub(super) place: DVec2,
    /// Of the feet.
    pub(super) height: f64,
    pub(super) front: Option<Segment>,
}

pub(super) struct Surface {
    pub(super) nodes: Vec<Node>,
    pub(super) stops: Vec<Stop>,
}

impl Surface {
    pub(super) fn new(squares: &Squares, body: &Body, columns: Columns, nodes: Vec<Node>) -> Self {
        let mut linker = Linker {
            squares,
            body,
            columns,
            walker: Walker::new(squares, body),
            on_floors: nodes.len(),
            over_gaps: FxHashMap::default(),
            unlinked: Vec::new(),
            surface: Self { nodes, stops: Vec::new() },
        };
        linker.link_open_floor();
        linker.walk_the_rest();
        linker.link_over_gaps();
        linker.surface
    }

    #[inline]
    pub(super) fn neighbor(&self, node: usize, way: usize) -> Option<usize> {
        self.nodes[node].links[way].node()
    }

    /// The corners of a node's own square, if each is linked to the next.
    #[inline]
    pub(super) fn whole_square(&self, node: usize) -> Option<[usize; 4]> {
        let [east, north] = [self.neighbor(node, EAST)?, self.neighbor(node, NORTH)?];
        let far = self.neighbor(east, NORTH)?;
        (self.neighbor(north, EAST) == Some(far)).then_some([node, east, far, north])
    }
}

struct Linker<'a> {
    squares: &'a Squares,
    body: &'a Body,
    columns: Columns,
    walker: Walker<'a>,
    /// How many nodes have a floor under them. They come first.
    on_floors: usize,
    /// The others, by point.
    over_gaps: FxHashMap<IVec2, Vec<usize>>,
    /// The walks that did not arrive, each with its node and its way.
    unlinked: Vec<(usize, usize, Halt)>,
    surface: Surface,
}

impl Linker<'_> {
    fn join(&mut self, node: usize, way: usize, other: usize) {
        self.surface.nodes[node].links[way] = Link::to_node(other);
        self.surface.nodes[other].links[turned(way, 2)] = Link::to_node(node);
    }

    fn is_unknown(&self, node: usize, way: usize) -> bool {
        self.surface.nodes[node].links[way] == Link::UNKNOWN
    }

    /// The node on a floor at a point, if it is near a height and nothing has come to it along this way.
    #[inline]
    fn on_floor(&self, at: IVec2, way: usize, height: f64, within: f64) -> Option<usize> {
        let point = self.squares.lattice.number(at)?;
        let node = self.columns.near(&self.surface.nodes, point, height, within)?;
        self.is_unknown(node, turned(way, 2)).then_some(node)
    }

    /// Most links need no walk: their ends are nearly level, and nothing is near. A link lies in two
    /// squares, and it is enough that one of them is clear.
    fn link_open_floor(&mut self) {
        let shin = self.body.knee / 2.0;
        for number in 0..self.surface.nodes.len() {
            let node = self.surface.nodes[number];
            for (way, back) in [(EAST, SOUTH), (NORTH, WEST)] {
                let Some(other) = self.on_floor(node.at() + WAYS[way], way, node.height(), shin)
                else {
                    continue;
                };
                let ends = [node.height(), self.surface.nodes[other].height()];
                let is_clear = |square: &Node| {
                    f64::from(square.ceiling) >= ends[0].max(ends[1]) + self.body.height
                        && square.height() <= ends[0].min(ends[1]) + shin
                };
                let beside = node.links[back].node().map(|it| &self.surface.nodes[it]);
                if is_clear(&node) || beside.is_some_and(is_clear) {
                    self.join(number, way, other);
                }
            }
        }
    }

    /// Walks add nodes over gaps, and then start from those too: a row of points may miss every plank.
    fn walk_the_rest(&mut self) {
        let mut node = 0;
        while node < self.surface.nodes.len() {
            for way in 0..4 {
                if self.is_unknown(node, way)
                    && let Err(halt) = self.walk(node, way)
                    && (node < self.on_floors || halt.distance > 0.0)
                {
                    self.unlinked.push((node, way, halt));
                }
            }
            node += 1;
        }
    }

    fn walk(&mut self, number: usize, way: usize) -> Result<(), Halt> {
        let node = self.surface.nodes[number];
        let next = node.at() + WAYS[way];
        let halfway = Halt { distance: 0.5, height: node.height(), front: None, is_drop: false };
        self.squares.lattice.number(next).ok_or(halfway)?;
        match self.walker.walk(node.at(), way, node.height()) {
            Outcome::Arrives { height, has_step } => {
                let other =
                    self.on_floor(next, way, height, self.body.knee / 2.0).ok_or(halfway)?;
                let back = self.surface.nodes[other].height();
                if has_step
                    && let Outcome::Halts(halt) = self.walker.walk(next, turned(way, 2), back)
                {
                    return Err(Halt {
                        distance: 1.0 - halt.distance,
                        height: node.height(),
                        ..halt
                    });
                }
                self.join(number, way, other);
                Ok(())
            }
            Outcome::Bridges { rim, points } => {
                (1..=points).for_each(|it| {
                    self.add_over_gap(node.at() + WAYS[way] * it, rim.height, node.area)
                });
                Err(rim)
            }
            Outcome::Halts(halt) => Err(halt),
        }
    }

    fn add_over_gap(&mut self, at: IVec2, height: f64, area: u8) {
        let Some(point) = self.squares.lattice.number(at) else { return };
        let has_floor =
            self.columns.near(&self.surface.nodes, point, height, self.body.knee).is_some();
        if !has_floor && self.over_gap(at, height).is_none() {
            self.over_gaps.entry(at).or_default().push(self.surface.nodes.len());
            self.surface.nodes.push(Node::new(at, height, f32::MIN, area));
        }
    }

    fn over_gap(&self, at: IVec2, height: f64) -> Option<usize> {
        let is_near =
            |&node: &usize| (self.surface.nodes[node].height() - height).abs() <= self.body.climb;
        self.over_gaps.get(&at)?.iter().copied().find(is_near)
    }

    /// A walk along a crack finds no floor, so a node over one is linked wherever nothing is in the way.
    fn link_over_gaps(&mut self) {
        let unlinked = std::mem::take(&mut self.unlinked);
        let mut over_gaps = Vec::from_iter(self.over_gaps.values().flatten().copied());
        over_gaps.sort_unstable();
        for &(node, way, halt) in unlinked.iter().filter(|it| it.2.is_drop && !over_gaps.is_empty())
        {
            let at = self.surface.nodes[node].at();
            if let Some(other) = self.over_gap(at + WAYS[way], halt.height) {
                self.link_if_clear(node, way, other, halt.height);
            }
        }
        for (node, way) in over_gaps.iter().flat_map(|&node| (0..4).map(move |way| (node, way))) {
            let own = self.surface.nodes[node];
            if let Some(other) = self.over_gap(own.at() + WAYS[way], own.height()) {
                self.link_if_clear(node, way, other, own.height());
            }
        }
        for (node, way, halt) in unlinked {
            self.stop(node, way, halt, self.cause_of(node, way, halt));
        }
        for (node, way) in over_gaps.iter().flat_map(|&node| (0..4).map(move |way| (node, way))) {
            let (at, height) = (self.surface.nodes[node].at(), self.surface.nodes[node].height());
            if self.is_unknown(node, way) {
                let open = Halt { distance: 1.0, height, front: None, is_drop: true };
                let halt = self.walker.glide(at, way, height).unwrap_or(open);
                self.stop(
                    node,
                    way,
                    halt,
                    if halt.is_drop { Cause::Crack } else { Cause::Obstacle },
                );
            }
        }
    }

    fn cause_of(&self, node: usize, way: usize, halt: Halt) -> Cause {
        if !halt.is_drop {
            return Cause::Obstacle;
        }
        let Some([from, to]) = halt.front else {
            return if node < self.on_floors { Cause::Drop } else { Cause::Crack };
        };
        let ahead = DVec2::from(WAYS[way]);
        let place = DVec2::from(self.surface.nodes[node].at()) + ahead * halt.distance;
        let across = (to - from).perp().normalize_or_zero();
        let across = across * across.dot(ahead).signum();
        let [low, high] = [halt.height - self.body.climb, halt.height + self.body.climb];
        let has_floor =
            |distance: f64| self.squares.floor_at(place + across * distance, low, high).is_some();
        // Straight ahead the walk has looked already.
        if across.dot(ahead) < 0.99 && [0.3, 0.65].into_iter().any(has_floor) {
            Cause::Crack
        } else {
            Cause::Drop
        }
    }

    fn link_if_clear(&mut self, node: usize, way: usize, other: usize, height: f64) {
        let [own, far] = [node, other].map(|it| self.surface.nodes[it]);
        let highest = height.max(own.height()).max(far.height());
        if self.is_unknown(node, way)
            && self.is_unknown(other, turned(way, 2))
            && self.walker.glide(own.at(), way, highest).is_none()
        {
            self.join(node, way, other);
        }
    }

    /// Ends a link, unless it has been joined from its other end.
    fn stop(&mut self, node: usize, way: usize, halt: Halt, cause: Cause) {
        if !self.is_unknown(node, way) {
            return;
        }
        let Surface { nodes, stops } = &mut self.surface;
        nodes[node].links[way] = Link::to_stop(stops.len());
        let distance = (halt.distance - SHORT).clamp(SHORT, 1.0 - SHORT);
        let place = DVec2::from(nodes[node].at()) + DVec2::from(WAYS[way]) * distance;
        let Halt { height, front, .. } = halt;
        stops.push(Stop { node: node as u32, way: way as u8, cause, place, height, front });
    }
}
