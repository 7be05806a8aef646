//! The outlines of the surface: rings through its stops and the corners between them.
//!
//! Each has the floor on its left. They are traced and simplified once for all layers, so that two
//! layers agree on the walls at their seam.

use std::ops::Range;

use glam::{DVec2, IVec2};
use walkable_cut::{Slack, simplify};

use super::corners::{Corners, Plot};
use super::lattice::{Body, EAST, NORTH, SOUTH, WAYS, WEST, turned};
use super::layers::Layers;
use super::squares::Squares;
use super::surface::{Cause, Stop, Surface};

/// By what share of the radius a simplified wall may be behind the real one, and before it.
const SLACK: Slack = Slack { left: 0.01, right: 0.03 };

/// The mouth of a crack has no more stops than this, which the outline passes by.
const MOST_CRACKS: usize = 8;

pub(super) struct Outlines {
    /// Those of every ring in turn. A ring's first place comes again as its last.
    pub(super) places: Vec<DVec2>,
    /// For each place, whether the simplified ring has it.
    pub(super) is_kept: Vec<bool>,
    pub(super) rings: Vec<Range<usize>>,
    /// For each place, the node that the wall from it to the next is beside.
    pub(super) nodes: Vec<u32>,
    /// For each layer, the pieces of its seams, with it on their left.
    pub(super) seams: Vec<Vec<[DVec2; 2]>>,
}

struct Tracer<'a> {
    surface: &'a Surface,
    layers: &'a Layers,
    corners: Corners<'a>,
    /// The last stop that is on the outline.
    rim: Option<&'a Stop>,
    /// The stops at cracks that have been passed by since.
    cracks: Vec<&'a Stop>,
    outlines: Outlines,
}

impl Outlines {
    /// `block` is the lowest and highest corner of the block.
    pub(super) fn new(
        squares: &Squares,
        body: &Body,
        surface: &Surface,
        layers: &Layers,
        block: [DVec2; 2],
    ) -> Self {
        let outlines = Self {
            places: Vec::with_capacity(surface.stops.len() * 5 / 4),
            is_kept: Vec::new(),
            rings: Vec::new(),
            nodes: Vec::with_capacity(surface.stops.len() * 5 / 4),
            seams: vec![Vec::new(); layers.all.len()],
        };
        let corners = Corners::new(squares, body);
        let mut tracer =
            Tracer { surface, layers, corners, cracks: Vec::new(), rim: None, outlines };
        let mut is_traced = vec![false; surface.stops.len()];
        // A ring does not start in the mouth of a crack, unless it has nothing else.
        let all = 0..surface.stops.len();
        for first in all.clone().filter(|&it| surface.stops[it].cause != Cause::Crack).chain(all) {
            let mut stop = first;
            while !std::mem::replace(&mut is_traced[stop], true) {
                stop = tracer.go_on(stop);
            }
            tracer.close_mouth(&surface.stops[first]);
            tracer.close_ring();
        }
        for node in 0..surface.nodes.len() {
            tracer.add_posts(node, body);
        }
        for (layer, number) in layers.all.iter().zip(0..) {
            layer.halo.iter().for_each(|&node| tracer.add_seam(number, node as usize));
        }
        tracer.outlines.simplified(body.radius, block)
    }

    /// What bears on a block's side is simplified by itself, so that the next block or tile gets the same.
    fn simplified(mut self, radius: f64, block: [DVec2; 2]) -> Self {
        let slack =
            Slack { left: SLACK.left * radius.max(1.0), right: SLACK.right * radius.max(1.0) };
        let reach = DVec2::splat(radius + 0.5);
        let zone = |place: DVec2| block.map(|corner| (place - corner).abs().cmplt(reach).bitmask());
        self.is_kept = vec![false; self.places.len()];
        for ring in &self.rings {
            // A ring's first place is always kept, so that should be a corner.
            let open = ring.start..ring.end - 1;
            let key = |at: &usize| self.places[*at].dot(DVec2::new(1.0, 0.618));
            let first = open.clone().min_by(|a, b| key(a).total_cmp(&key(b))).unwrap_or(open.start);
            self.places[open.clone()].rotate_left(first - open.start);
            self.nodes[open.clone()].rotate_left(first - open.start);
            self.places[open.end] = self.places[open.start];
            let breaks = (open.start + 1..open.end)
                .filter(|&at| zone(self.places[at - 1]) != zone(self.places[at]));
            let mut start = open.start;
            for end in breaks.chain([open.end]) {
                for kept in simplify(&self.places[start..=end], slack) {
                    self.is_kept[start + kept] = true;
                }
                start = end;
            }
        }
        self
    }

    /// The point of the simplified ring that stands for one of its places.
    pub(super) fn on_simplified(&self, at: usize) -> DVec2 {
        let before = self.is_kept[..=at].iter().rposition(|&it| it).unwrap_or(at);
        let after = at + self.is_kept[at..].iter().position(|&it| it).unwrap_or(0);
        let (start, way) =
            (self.places[before], (self.places[after] - self.places[before]).normalize_or_zero());
        start + way * way.dot(self.places[at] - start)
    }
}

impl<'a> Tracer<'a> {
    /// Follows the outline from a stop to the next, round the nodes of one square.
    fn go_on(&mut self, stop: usize) -> usize {
        let surface = self.surface;
        let from = &surface.stops[stop];
        let (mut node, mut way) = (from.node as usize, turned(from.way.into(), 1));
        let diagonal = WAYS[usize::from(from.way)] + WAYS[way];
        let square = surface.nodes[node].at() + diagonal.min(IVec2::ZERO);
        let mut heights = [from.height; 2];
        let mut seams = Vec::new();
        let next = loop {
            let own = &surface.nodes[node];
            heights = [heights[0].min(own.height()), heights[1].max(own.height())];
            let Some(other) = own.links[way].node() else {
                break own.links[way].stop().unwrap_or(stop);
            };
            let layers = [node, other].map(|it| self.layers.of(it));
            if layers[0] != layers[1] {
                seams.push((DVec2::from(own.at()) + DVec2::from(WAYS[way]) / 2.0, layers));
            }
            (node, way) = (other, turned(way, 3));
        };
        let to = &surface.stops[next];
        heights = [heights[0].min(to.height), heights[1].max(to.height)];

        if from.cause == Cause::Crack
            && self.rim.is_some()
            && self.cracks.len() < MOST_CRACKS
            && seams.is_empty()
        {
            self.cracks.push(from);
        } else {
            self.close_mouth(from);
            self.outlines.places.push(from.place);
        }
        let first = self.outlines.places.len().saturating_sub(1);
        self.corners.between(Plot { square, heights }, [from, to], &mut self.outlines.places);
        if !seams.is_empty() {
            self.end_seams(first, [from, to], &seams);
        }
        let last_node = if seams.is_empty() { from.node } else { to.node };
        self.outlines.nodes.resize(self.outlines.places.len(), last_node);
        next
    }

    /// Leads the outline to a stop, across the mouths of the cracks before it.
    fn close_mouth(&mut self, to: &'a Stop) {
        if let Some(from) = self.rim.replace(to).filter(|_| !self.cracks.is_empty()) {
            let node = self.cracks[self.cracks.len() - 1].node;
            let on_floor = self.cracks.drain(..).filter(|it| it.front.is_some()).map(|it| it.place);
            self.corners.round_pit(
                [from, to],
                &Vec::from_iter(on_floor),
                &mut self.outlines.places,
            );
            self.outlines.nodes.resize(self.outlines.places.len(), node);
        }
    }

    /// Leads the seams that end in a square to its piece of outline, which starts at the place
    /// `first`. Each is given as the middle of a link, and the layers before and after that.
    fn end_seams(&mut self, first: usize, [from, to]: [&Stop; 2], seams: &[(DVec2, [usize; 2])]) {
        let Outlines { places, nodes, .. } = &mut self.outlines;
        let line = seams[0].0.y;
        let after = |at: usize| places.get(at + 1).copied().unwrap_or(to.place);
        let crossing =
            (first..places.len()).find(|&at| (places[at].y < line) != (after(at).y < line));
        let (at, end) = crossing.map_or((first, from.place), |at| {
            let along = after(at) - places[at];
            (at, (places[at] + along * ((line - places[at].y) / along.y)).with_y(line))
        });
        places.insert(at + 1, end);
        nodes.resize(at + 1, from.node);
        for &(middle, [before, after]) in seams {
            self.outlines.seams[before].push([end, middle]);
            self.outlines.seams[after].push([middle, end]);
        }
    }

    /// Adds the seam between a layer and a node of its halo, if one starts there.
    fn add_seam(&mut self, layer: usize, node: usize) {
        let surface = self.surface;
        for way in [SOUTH, NORTH] {
            let own = surface.neighbor(node, way).filter(|&it| self.layers.of(it) == layer);
            let Some(first) = own.map(|own| if way == SOUTH { own } else { node }) else {
                continue;
            };
            let before = surface.neighbor(first, WEST).and_then(|it| surface.whole_square(it));
            if before.is_none() {
                let after = |&it: &usize| surface.whole_square(it).and(surface.neighbor(it, EAST));
                let last = std::iter::successors(Some(first), after).last().unwrap_or(first);
                let middle = |it: usize| DVec2::from(surface.nodes[it].at()) + DVec2::Y / 2.0;
                let ends = if way == SOUTH { [last, first] } else { [first, last] };
                self.outlines.seams[layer].push(ends.map(middle));
            }
        }
    }

    /// Adds a ring round whatever stands within a node's square, between its links.
    #[inline]
    fn add_posts(&mut self, node: usize, body: &Body) {
        let nodes = &self.surface.nodes;
        let own = &nodes[node];
        if f64::from(own.ceiling) < own.height() + body.height
            && let Some(corners) = self.surface.whole_square(node)
        {
            let range = |[low, high]: [f64; 2], it: f64| [low.min(it), high.max(it)];
            let heights =
                corners.iter().map(|&it| nodes[it].height()).fold([own.height(); 2], range);
            self.corners.within(Plot { square: own.at(), heights }, &mut self.outlines.places);
            self.outlines.nodes.resize(self.outlines.places.len(), node as u32);
            self.close_ring();
        }
    }

    fn close_ring(&mut self) {
        let Outlines { places, nodes, rings, .. } = &mut self.outlines;
        self.rim = None;
        let start = rings.last().map_or(0, |ring| ring.end);
        if start < places.len() {
            places.push(places[start]);
            nodes.push(u32::MAX);
            rings.push(start..places.len());
        }
    }
}
