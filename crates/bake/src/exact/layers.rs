//! Splits the surface into layers that do not lie over themselves, so that each is a flat drawing.
//!
//! A *run* is a row of linked nodes, and a *region* a stack of runs that neither fork nor meet. So
//! regions touch only along straight *seams*, from wall to wall. A layer takes in regions for as long
//! as they fit beside what it has.
//!
//! Walls beyond a seam bear on a layer too. So it has a *halo* of the nodes within a radius' walk,
//! and that must fit as well. Else the low ceiling under a stair would be a wall on the stair.

use std::collections::BinaryHeap;

use super::lattice::{Body, EAST, Lattice, NORTH, SOUTH, WEST};
use super::surface::Surface;

const NONE: u32 = u32::MAX;
const MANY: u32 = NONE - 1;

#[derive(Default)]
pub(super) struct Layer {
    pub(super) nodes: Vec<u32>,
    pub(super) halo: Vec<u32>,
}

pub(super) struct Layers {
    pub(super) all: Vec<Layer>,
    /// Each node's layer.
    pub(super) of_node: Vec<u32>,
}

#[derive(Default)]
struct Region {
    nodes: Vec<u32>,
    /// Each link across a seam: the region there, and the node.
    seams: Vec<(u32, u32)>,
}

impl Layers {
    pub(super) fn new(surface: &Surface, lattice: &Lattice, body: &Body) -> Self {
        let (regions, region_of) = regions(surface);
        let mut stacker = Stacker {
            surface,
            lattice,
            regions: &regions,
            region_of: &region_of,
            // A diagonal takes the most links, and a wall is up to two beyond its node.
            depth: (body.radius * std::f64::consts::SQRT_2) as usize + 3,
            layer_of: vec![NONE; regions.len()],
            tried_by: vec![NONE; regions.len()],
            claims: vec![(NONE, NONE); lattice.count()],
            visits: vec![0; surface.nodes.len()],
            searches: 0,
        };
        let mut seeds = Vec::from_iter(0..regions.len());
        seeds.sort_by_key(|&region| std::cmp::Reverse(regions[region].nodes.len()));
        let mut all = Vec::new();
        for seed in seeds {
            if stacker.layer_of[seed] == NONE {
                all.push(stacker.grow(seed, all.len() as u32));
            }
        }
        let of_node = region_of.iter().map(|&region| stacker.layer_of[region as usize]).collect();
        Self { all, of_node }
    }
}

/// The regions, and each node's.
fn regions(surface: &Surface) -> (Vec<Region>, Vec<u32>) {
    let along = |first: usize| std::iter::successors(Some(first), |&it| surface.neighbor(it, EAST));
    let firsts = (0..surface.nodes.len()).filter(|&node| surface.neighbor(node, WEST).is_none());
    let firsts = Vec::from_iter(firsts);
    let mut run_of = vec![0; surface.nodes.len()];
    for (&first, run) in firsts.iter().zip(0..) {
        along(first).for_each(|node| run_of[node] = run);
    }
    // For each run, the only one before it and the only one after it.
    let mut touching = vec![[NONE; 2]; firsts.len()];
    for (node, &run) in run_of.iter().enumerate() {
        if let Some(other) = surface.neighbor(node, NORTH).map(|it| run_of[it]) {
            for (own, side, other) in [(run, 1, other), (other, 0, run)] {
                let known = &mut touching[own as usize][side];
                *known = if *known == NONE || *known == other { other } else { MANY };
            }
        }
    }
    let partner = |run: usize, side: usize| {
        let other = touching[run][side] as usize;
        touching.get(other).is_some_and(|back| back[1 - side] as usize == run).then_some(other)
    };

    let mut regions = Vec::new();
    let mut region_of = run_of;
    let mut ends = Vec::new();
    for lowest in (0..firsts.len()).filter(|&run| partner(run, 0).is_none()) {
        let mut region = Region::default();
        let mut highest = lowest;
        for run in std::iter::successors(Some(lowest), |&run| partner(run, 1)) {
            region.nodes.extend(along(firsts[run]).map(|node| node as u32));
            highest = run;
        }
        region.nodes.iter().for_each(|&node| region_of[node as usize] = regions.len() as u32);
        ends.push([(lowest, SOUTH), (highest, NORTH)]);
        regions.push(region);
    }
    for (region, ends) in regions.iter_mut().zip(ends) {
        for (run, way) in ends {
            let beyond = along(firsts[run]).filter_map(|node| surface.neighbor(node, way));
            region.seams.extend(beyond.map(|node| (region_of[node], node as u32)));
        }
    }
    (regions, region_of)
}

struct Stacker<'a> {
    surface: &'a Surface,
    lattice: &'a Lattice,
    regions: &'a [Region],
    region_of: &'a [u32],
    /// Of a halo, in links.
    depth: usize,
    /// For each region.
    layer_of: Vec<u32>,
    tried_by: Vec<u32>,
    /// For each point of the lattice, the last layer that has had a node there, and that node.
    claims: Vec<(u32, u32)>,
    /// For each node, the last search that has come to it.
    visits: Vec<u32>,
    searches: u32,
}

impl Stacker<'_> {
    /// Takes the regions behind the longest seams first, so that those that are left are short.
    fn grow(&mut self, seed: usize, number: u32) -> Layer {
        let mut layer = Layer::default();
        let mut waiting = BinaryHeap::from([(0, seed)]);
        while let Some((_, region)) = waiting.pop() {
            if self.layer_of[region] != NONE
                || std::mem::replace(&mut self.tried_by[region], number) == number
            {
                continue;
            }
            let Region { nodes, seams } = &self.regions[region];
            let halo = self.halo(seams, |other| other == region as u32);
            let fits = |&node: &u32| {
                let (owner, other) = self.claims[self.point_of(node)];
                owner != number || other == node
            };
            if !nodes.iter().chain(&halo).all(fits) {
                continue;
            }
            for &node in halo.iter().rev().chain(nodes) {
                let point = self.point_of(node);
                self.claims[point] = (number, node);
            }
            self.layer_of[region] = number;
            layer.nodes.extend(nodes);
            layer.halo.extend(halo);
            waiting
                .extend(seams.chunk_by(|a, b| a.0 == b.0).map(|it| (it.len(), it[0].0 as usize)));
        }
        self.searches += 1;
        layer.halo.retain(|&node| {
            self.layer_of[self.region_of[node as usize] as usize] != number
                && std::mem::replace(&mut self.visits[node as usize], self.searches)
                    != self.searches
        });
        layer
    }

    #[inline]
    fn point_of(&self, node: u32) -> usize {
        let at = self.surface.nodes[node as usize].at();
        (at.y * self.lattice.size.x + at.x) as usize
    }

    /// The nodes near some seams that are not in a region of one's own, the nearest first.
    fn halo(&mut self, seams: &[(u32, u32)], is_own: impl Fn(u32) -> bool) -> Vec<u32> {
        self.searches += 1;
        let mut is_new = |&node: &u32| {
            !is_own(self.region_of[node as usize])
                && std::mem::replace(&mut self.visits[node as usize], self.searches)
                    != self.searches
        };
        let mut halo = Vec::from_iter(seams.iter().map(|it| it.1).filter(&mut is_new));
        let mut done = 0;
        for _ in 1..self.depth {
            for at in std::mem::replace(&mut done, halo.len())..halo.len() {
                let links = self.surface.nodes[halo[at] as usize].links;
                let others = links.iter().filter_map(|link| Some(link.node()? as u32));
                halo.extend(others.filter(&mut is_new));
            }
        }
        halo
    }
}
