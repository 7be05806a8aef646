//! Takes the agent's radius from the edges of each layer, and cuts it to the block.
//!
//! Where a layer is bounded by a wall, it is bounded instead by that wall's offset. Where it is
//! bounded by a seam, the offset goes on through the halo, and the wall leads back from there. What
//! this outline goes round just once is a radius from every wall.

use glam::DVec2;
use walkable_cut::{Border, Edge, Point, Slack, Triangulation, offset, round_across, straighten};

use super::areas::Areas;
use super::block::{Block, Survey};
use super::lattice::square_of;
use super::layers::{Layer, Layers};
use super::mesh::beyond;
use super::outline::Outlines;
use super::relief::{Tolerances, follow_the_floor};
use super::sheet::Sheet;
use crate::detour::Neighbor;
use crate::detour::collections::sorted_set;

/// The weight of the block's own outline. No outlines of a layer add up to it.
const IN_BLOCK: i32 = 1 << 20;

/// By how many units rounding may move a point off its line.
const ROUNDING: f64 = 1.5;
/// A nook of the ground is cut off if it is no deeper than this share of the radius.
const NOOK: f64 = 0.08;

pub(super) struct Eroder<'a> {
    outlines: &'a Outlines,
    layers: &'a Layers,
    block: &'a Block<'a>,
    tolerances: Tolerances,
    /// For each layer, the places of the outlines at which a wall starts that bears on it.
    walls: Vec<Vec<usize>>,
}

impl<'a> Eroder<'a> {
    pub(super) fn new(
        block: &'a Block<'a>,
        outlines: &'a Outlines,
        layers: &'a Layers,
        tolerances: Tolerances,
    ) -> Self {
        let halos = layers.all.iter().enumerate();
        let mut guests = Vec::from_iter(
            halos.flat_map(|(layer, it)| it.halo.iter().map(move |&node| (node, layer))),
        );
        guests.sort_unstable();
        let mut is_guest = vec![false; layers.runs.node_count()];
        guests.iter().for_each(|&(node, _)| is_guest[node as usize] = true);

        let mut walls = vec![Vec::new(); layers.all.len()];
        for wall in outlines.rings.iter().flat_map(|ring| ring.start..ring.end - 1) {
            let node = outlines.nodes[wall];
            walls[layers.of(node as usize)].push(wall);
            if is_guest[node as usize] {
                let hosts = &guests[guests.partition_point(|it| it.0 < node)..];
                hosts.iter().take_while(|it| it.0 == node).for_each(|it| walls[it.1].push(wall));
            }
        }
        Self { outlines, layers, block, tolerances, walls }
    }

    /// Whether the body may fit somewhere on a layer. This rules out the tops of most walls.
    pub(super) fn may_have_room(&self, survey: Survey<'_>, layer: &Layer) -> bool {
        // The nearest node is at most half a cell off along each axis. One cell is spared for cracks.
        let links = ((survey.body.radius.powi(2) - 0.25).max(0.0).sqrt() - 0.9).max(0.0) as usize;
        let [first, last] =
            self.block.square.map(|it| square_of(self.block.lattice.to_cells(it.place())));
        self.layers.nodes(layer).any(|node| {
            let at = survey.surface.nodes[node].at();
            let goes_on =
                |way| (0..links).try_fold(node, |it, _| survey.surface.neighbor(it, way)).is_some();
            at.cmpge(first).all() && at.cmple(last + 1).all() && (0..4).all(goes_on)
        })
    }

    /// The borders of what is left of the sheet's layer. Their labels are areas.
    pub(super) fn erode(&self, sheet: &Sheet<'_>, layer: usize, areas: &Areas) -> Vec<Border> {
        let lattice = sheet.lattice();
        let [low, high] = self.block.square;
        // The ground goes on beyond these lines, so its edges must stay on them.
        let seams = self.outlines.seams[layer].iter().filter(|[from, to]| from.y == to.y);
        let zs =
            sorted_set(seams.map(|ends| lattice.point(ends[0]).z).chain([low.z, high.z]).collect());
        let xs = [low.x, high.x];
        let is_fixed = |&Border { ends: [from, to], .. }: &Border| {
            (from.z == to.z && zs.binary_search(&to.z).is_ok())
                || (from.x == to.x && xs.contains(&to.x))
        };

        let mut edges = Vec::new();
        for (chain, is_ring) in self.chains(layer) {
            self.add_offset(sheet, layer, (&chain, is_ring), [&xs, &zs], &mut edges);
        }
        let seams = self.outlines.seams[layer].iter();
        edges.extend(seams.map(|ends| Edge { ends: ends.map(|it| lattice.point(it)), weight: 1 }));
        edges.extend(Edge::around(
            &[low, Point::new(high.x, low.z), high, Point::new(low.x, high.z)],
            IN_BLOCK,
        ));
        areas.divide(sheet, &mut edges);

        let mut overlay = Triangulation::new(&edges);
        overlay.relabel(
            |winding, place| {
                if winding == IN_BLOCK + 1 { areas.at(sheet, place).into() } else { 0 }
            },
        );
        let mut borders = overlay.borders();
        let near = lattice.weld_distance();
        let weld = |at: i32, lines: [i32; 2]| {
            lines.into_iter().find(|line| (line - at).abs() < near).unwrap_or(at)
        };
        for end in borders.iter_mut().flat_map(|border| &mut border.ends) {
            *end = Point::new(weld(end.x, [low.x, high.x]), weld(end.z, [low.z, high.z]));
        }
        borders.retain(|border| border.ends[0] != border.ends[1]);
        let between_areas = lattice.units_in_cell() / 20.0;
        let nook = (NOOK * sheet.body.radius * lattice.units_in_cell()).max(ROUNDING);
        let slack = |border: &Border| match border.right {
            0 => Slack { left: ROUNDING, right: nook },
            _ => Slack { left: between_areas, right: between_areas },
        };
        follow_the_floor(sheet, straighten(borders, slack, is_fixed), |border| {
            match self.block.tile_sides.map(|sides| beyond(sides, border.ends)) {
                Some(Neighbor::Tile(_)) => self.tolerances.tile_side,
                _ if is_fixed(border) => self.tolerances.seam,
                _ => self.tolerances.polygon,
            }
        })
    }

    /// The walls that bear on a layer, in stretches. Each comes with whether it is a whole ring.
    fn chains(&self, layer: usize) -> Vec<(Vec<usize>, bool)> {
        let rings = &self.outlines.rings;
        let mut chains = Vec::new();
        let mut rest = &self.walls[layer][..];
        while let Some(&first) = rest.first() {
            let ring = &rings[rings.partition_point(|ring| ring.end <= first)];
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|&wall| wall < ring.end));
            let is_ring = own.len() + 1 == ring.len();
            let mut stretches = Vec::from_iter(own.chunk_by(|a, b| a + 1 == *b).map(<[_]>::to_vec));
            let wraps = !is_ring && first == ring.start && own[own.len() - 1] + 2 == ring.end;
            if let Some(last) = stretches.pop_if(|_| wraps) {
                stretches[0].splice(..0, last);
            }
            chains.extend(stretches.into_iter().map(|stretch| (stretch, is_ring)));
        }
        chains
    }

    fn add_offset(
        &self,
        sheet: &Sheet<'_>,
        layer: usize,
        (chain, is_ring): (&[usize], bool),
        lines: [&[i32]; 2],
        edges: &mut Vec<Edge>,
    ) {
        let Outlines { places, is_kept, nodes, .. } = self.outlines;
        let lattice = sheet.lattice();
        let simplified = |walls: &[usize]| -> Vec<DVec2> {
            let kept = walls[1..].iter().copied().filter(|&it| is_kept[it]);
            let all = [walls[0]].into_iter().chain(kept).chain([walls[walls.len() - 1] + 1]);
            // The layer beyond a seam has the same walls, though it takes them further.
            let is_end = |at: usize| at == chain[0] || at == chain[chain.len() - 1] + 1;
            let place = |at| if is_end(at) { self.outlines.on_simplified(at) } else { places[at] };
            all.map(|at| lattice.to_units(place(at))).collect()
        };
        let wall = simplified(chain);
        let mut line = offset(&wall, is_ring, sheet.body.radius * lattice.units_in_cell());
        if is_ring {
            line.extend(line.first().copied());
        } else {
            line.insert(0, wall[0]);
            line.push(wall[wall.len() - 1]);
        }
        edges.extend(Edge::along(&round_across(&line, lines), 1));
        let is_own = |wall: usize| self.layers.of(nodes[wall] as usize) == layer;
        for stretch in chain.chunk_by(|&a, &b| is_own(a) == is_own(b)).filter(|it| !is_own(it[0])) {
            let back = Vec::from_iter(simplified(stretch).into_iter().map(Point::round));
            edges.extend(Edge::along(&back, -1));
        }
    }
}
