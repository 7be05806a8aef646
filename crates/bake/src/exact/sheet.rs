//! A layer and its halo, as a map from places to floors.

use glam::{DVec2, IVec2};
use walkable_cut::Point;

use super::block::Survey;
use super::face::Face;
use super::lattice::{Body, Lattice, square_of};
use super::layers::{Layer, Layers};
use super::squares::Squares;
use super::surface::Surface;

const NONE: u32 = u32::MAX;

pub(super) struct Sheet<'a> {
    pub(super) squares: &'a Squares,
    pub(super) body: &'a Body,
    pub(super) surface: &'a Surface,
    /// The lowest and the highest of its nodes.
    heights: [f32; 2],
    /// The box around them.
    pub(super) bounds: [IVec2; 2],
    /// For each point in that.
    nodes: Vec<u32>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(survey: Survey<'a>, layers: &Layers, layer: &Layer) -> Self {
        let Survey { squares, body, surface } = survey;
        let halo = layer.halo.iter().rev().map(|node| {
            let own = &surface.nodes[*node as usize];
            (own.at(), [own.height; 2], std::slice::from_ref(node))
        });
        let runs = layer.runs.iter().map(|&run| {
            (layers.runs.all[run].start, layers.runs.all[run].heights, layers.runs.nodes(run))
        });
        let rows = halo.chain(runs);
        let [mut lowest, mut highest] = [f32::MAX, f32::MIN];
        let [mut first, mut last] = [IVec2::MAX, IVec2::MIN];
        for (start, [low, high], nodes) in rows.clone() {
            [lowest, highest] = [lowest.min(low), highest.max(high)];
            [first, last] =
                [first.min(start), last.max(start + IVec2::X * (nodes.len() as i32 - 1))];
        }
        let size = last - first + 1;
        let mut map = vec![NONE; size.x as usize * size.y as usize];
        for (start, _, nodes) in rows {
            let at = start - first;
            map[(at.y * size.x + at.x) as usize..][..nodes.len()].copy_from_slice(nodes);
        }
        let heights = [lowest, highest];
        Self { squares, body, surface, heights, bounds: [first, last], nodes: map }
    }

    pub(super) fn lattice(&self) -> &'a Lattice {
        &self.squares.lattice
    }

    pub(super) fn all_nodes(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter(|&&node| node != NONE).map(|&node| node as usize)
    }

    /// Whether all its heights are this near to each other.
    pub(super) fn is_level(&self, within: f64) -> bool {
        f64::from(self.heights[1] - self.heights[0]) <= within
    }

    #[inline]
    pub(super) fn node_at(&self, at: IVec2) -> Option<usize> {
        let [first, last] = self.bounds;
        let [offset, size] = [at - first, last - first + 1].map(|it| it.as_uvec2());
        let node = if offset.cmplt(size).all() {
            self.nodes[(offset.y * size.x + offset.x) as usize]
        } else {
            NONE
        };
        (node != NONE).then_some(node as usize)
    }

    /// The nodes at the corners of a place's square, the nearest first.
    #[inline]
    pub(super) fn around(&self, place: DVec2) -> impl Iterator<Item = usize> {
        let nearest = square_of(place + 0.5);
        let offset = place - DVec2::from(nearest);
        let side = IVec2::select(offset.cmplt(DVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let steps = [IVec2::ZERO, side.with_y(0), side.with_x(0), side];
        steps.into_iter().filter_map(move |step| self.node_at(nearest + step))
    }

    /// The floor at a place near a node: its height, and its face unless there is a crack.
    pub(super) fn floor_near(&self, node: usize, place: DVec2) -> (f64, Option<&'a Face>) {
        let height = self.surface.nodes[node].height();
        let Body { climb, grade, .. } = *self.body;
        let distance = place.distance(self.surface.nodes[node].at().into());
        let range = climb + grade * distance;
        let above = range.min(self.body.height.max(grade * distance));
        // The bottom of a crack is far below, and does not slope up to the node.
        let is_near = |&(floor, face): &(f64, &Face)| {
            floor.max(face.height(self.surface.nodes[node].at().into())) >= height - climb
        };
        let floor = self.squares.floor_at(place, height - range, height + above).filter(is_near);
        floor.map_or((height, None), |(height, face)| (height, Some(face)))
    }

    pub(super) fn height_of(&self, point: Point) -> f64 {
        let place = self.lattice().to_cells(point.place());
        let node = self.around(place).next();
        node.map_or(self.heights[0].into(), |node| self.floor_near(node, place).0)
    }
}
