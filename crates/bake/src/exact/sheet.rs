//! One layer at a time, as a map from places to floors.

use glam::{DVec2, IVec2};
use walkable_cut::Point;

use super::face::Face;
use super::lattice::{Body, Lattice, floor};
use super::layers::Layer;
use super::nodes::Node;
use super::squares::Squares;
use super::surface::Surface;

const NONE: u32 = u32::MAX;

pub(super) struct Sheet<'a> {
    pub(super) squares: &'a Squares,
    pub(super) body: &'a Body,
    pub(super) surface: &'a Surface,
    pub(super) layer: &'a Layer,
    /// The lowest and the highest of its nodes.
    pub(super) heights: [f32; 2],
    /// The box around them.
    pub(super) bounds: [IVec2; 2],
    /// For each point of the lattice.
    nodes: Vec<u32>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(squares: &'a Squares, body: &'a Body, surface: &'a Surface) -> Self {
        static EMPTY: Layer = Layer { nodes: Vec::new(), halo: Vec::new() };
        let nodes = vec![NONE; squares.lattice.count()];
        Self {
            squares,
            body,
            surface,
            layer: &EMPTY,
            heights: [0.0; 2],
            bounds: [IVec2::ZERO; 2],
            nodes,
        }
    }

    pub(super) fn lattice(&self) -> &'a Lattice {
        &self.squares.lattice
    }

    pub(super) fn load(&mut self, layer: &'a Layer) {
        let width = self.lattice().size.x;
        let point_of = |node: &Node| (node.at().y * width + node.at().x) as usize;
        for node in self.all_nodes() {
            self.nodes[point_of(&self.surface.nodes[node])] = NONE;
        }
        self.layer = layer;
        let [mut lowest, mut highest] = [f32::MAX, f32::MIN];
        let [mut first, mut last] = [IVec2::MAX, IVec2::MIN];
        for number in self.all_nodes() {
            let node = &self.surface.nodes[number];
            self.nodes[point_of(node)] = number as u32;
            [lowest, highest] = [lowest.min(node.height), highest.max(node.height)];
            [first, last] = [first.min(node.at()), last.max(node.at())];
        }
        (self.heights, self.bounds) = ([lowest, highest], [first, last]);
    }

    /// Those of the halo, and then the layer's own.
    pub(super) fn all_nodes(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.layer.halo.iter().rev().chain(&self.layer.nodes).map(|&node| node as usize)
    }

    /// Whether all its heights are this near to each other.
    pub(super) fn is_level(&self, within: f64) -> bool {
        f64::from(self.heights[1] - self.heights[0]) <= within
    }

    #[inline]
    pub(super) fn node_at(&self, at: IVec2) -> Option<usize> {
        let node = self.nodes[self.lattice().number(at)?];
        (node != NONE).then_some(node as usize)
    }

    /// The nodes at the corners of a place's square, the nearest first.
    #[inline]
    pub(super) fn around(&self, place: DVec2) -> impl Iterator<Item = usize> {
        let nearest = IVec2::new(floor(place.x + 0.5), floor(place.y + 0.5));
        let offset = place - DVec2::from(nearest);
        let side = IVec2::select(offset.cmplt(DVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let steps = [IVec2::ZERO, side.with_y(0), side.with_x(0), side];
        steps.into_iter().filter_map(move |step| self.node_at(nearest + step))
    }

    pub(super) fn node_under(&self, point: Point) -> Option<usize> {
        self.around(self.lattice().to_cells(point.place())).next()
    }

    /// The floor at a place near a node: its height, and its face unless there is a crack.
    pub(super) fn floor_near(&self, node: usize, place: DVec2) -> (f64, Option<&'a Face>) {
        let height = self.surface.nodes[node].height();
        let Body { climb, grade, .. } = *self.body;
        let distance = place.distance(self.surface.nodes[node].at().into());
        let range = climb + grade * distance;
        let above = range.min(self.body.height.max(grade * distance));
        match self.squares.floor_at(place, height - range, height + above) {
            Some((height, face)) => (height, Some(face)),
            None => (height, None),
        }
    }

    pub(super) fn height(&self, place: DVec2) -> f64 {
        let node = self.around(place).next();
        node.map_or(self.heights[0].into(), |node| self.floor_near(node, place).0)
    }

    pub(super) fn height_of(&self, point: Point) -> f64 {
        self.height(self.lattice().to_cells(point.place()))
    }
}
