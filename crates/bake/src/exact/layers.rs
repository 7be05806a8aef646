//! Splits the surface into layers that do not lie over themselves, so that each is a flat drawing.
//!
//! A *region* is a stack of [runs](super::runs) that neither fork nor meet. So
//! regions touch only along straight *seams*, from wall to wall. A layer takes in regions for as long
//! as they fit beside what it has.
//!
//! Walls beyond a seam bear on a layer too. So it has a *halo* of the nodes within a radius' walk,
//! and that must fit as well. Else the low ceiling under a stair would be a wall on the stair.

use std::collections::BinaryHeap;
use std::ops::Range;

use glam::IVec2;

use super::lattice::{Body, Lattice, NORTH, SOUTH};
use super::runs::{Run, Runs};
use super::surface::Surface;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Layer {
    pub(super) runs: Vec<usize>,
    /// The nearest nodes first.
    pub(super) halo: Vec<u32>,
}

pub(super) struct Layers {
    pub(super) runs: Runs,
    pub(super) all: Vec<Layer>,
    /// Each run's layer.
    of_run: Vec<u32>,
}

struct Region {
    runs: Vec<usize>,
    /// Each link across a seam: the region there, and the node.
    seams: Vec<(u32, u32)>,
}

impl Layers {
    pub(super) fn new(surface: &Surface, lattice: &Lattice, body: &Body) -> Self {
        let runs = Runs::new(surface);
        let (regions, region_of) = regions(surface, &runs);
        // A diagonal takes the most links, and a wall is up to two beyond its node.
        let depth = (body.radius * std::f64::consts::SQRT_2) as usize + 3;
        let mut stacker = Stacker {
            surface,
            width: lattice.size.x,
            runs: &runs,
            regions: &regions,
            region_of: &region_of,
            depth,
            stacks: Stacks::new(&runs, lattice, depth),
            layer_of: vec![NONE; regions.len()],
            tried_by: vec![NONE; regions.len()],
            owners: vec![NONE; lattice.count()],
            claims: vec![NONE; lattice.count()],
            visits: vec![0; surface.nodes.len()],
            searches: 0,
        };
        let size =
            |region: &Region| region.runs.iter().map(|&it| runs.all[it].nodes.len()).sum::<usize>();
        let mut seeds =
            Vec::from_iter(regions.iter().map(|it| std::cmp::Reverse(size(it))).zip(0..));
        seeds.sort_unstable();
        let mut all = Vec::new();
        for (_, seed) in seeds {
            if stacker.layer_of[seed] == NONE {
                all.push(stacker.grow(seed, all.len() as u32));
            }
        }
        let of_run = region_of.iter().map(|&region| stacker.layer_of[region as usize]).collect();
        Self { runs, all, of_run }
    }

    /// A node's layer.
    #[inline]
    pub(super) fn of(&self, node: usize) -> usize {
        self.of_run[self.runs.of(node)] as usize
    }

    /// A layer's own nodes.
    pub(super) fn nodes<'a>(
        &'a self,
        layer: &'a Layer,
    ) -> impl Iterator<Item = usize> + Clone + 'a {
        layer.runs.iter().flat_map(|&run| self.runs.nodes(run)).map(|&node| node as usize)
    }
}

/// The regions, and each run's.
fn regions(surface: &Surface, runs: &Runs) -> (Vec<Region>, Vec<u32>) {
    let mut regions = Vec::new();
    let mut region_of = vec![0; runs.all.len()];
    for lowest in (0..runs.all.len()).filter(|&run| runs.partner(run, SOUTH).is_none()) {
        let own =
            Vec::from_iter(std::iter::successors(Some(lowest), |&run| runs.partner(run, NORTH)));
        own.iter().for_each(|&run| region_of[run] = regions.len() as u32);
        regions.push(Region { runs: own, seams: Vec::new() });
    }
    for Region { runs: own, seams } in &mut regions {
        for (run, way) in [(own[0], SOUTH), (own[own.len() - 1], NORTH)] {
            let beyond =
                runs.nodes(run).iter().filter_map(|&node| surface.neighbor(node as usize, way));
            seams.extend(beyond.map(|node| (region_of[runs.of(node)], node as u32)));
        }
    }
    (regions, region_of)
}

/// Tells the blocks of the lattice that are near a point with several nodes. Elsewhere all fits.
struct Stacks {
    /// The side of a block.
    side: i32,
    width: i32,
    is_near: Vec<bool>,
}

impl Stacks {
    fn new(runs: &Runs, lattice: &Lattice, reach: usize) -> Self {
        let side = reach as i32;
        let size = lattice.size / side + 3;
        let mut counts = vec![0_u8; lattice.count()];
        for run in &runs.all {
            counts[points_of(run, lattice.size.x)]
                .iter_mut()
                .for_each(|it| *it = it.saturating_add(1));
        }
        let mut is_near = vec![false; size.element_product() as usize];
        for (row, z) in counts.chunks(lattice.size.x as usize).zip(0..) {
            for (_, x) in
                row.chunks(reach).zip(0..).filter(|it| it.0.iter().any(|&count| count > 1))
            {
                for row in 0..3 {
                    is_near[((z / side + row) * size.x + x) as usize..][..3].fill(true);
                }
            }
        }
        Self { side, width: size.x, is_near }
    }

    fn is_near(&self, at: IVec2) -> bool {
        let block = at / self.side + 1;
        self.is_near[(block.y * self.width + block.x) as usize]
    }
}

fn points_of(run: &Run, width: i32) -> Range<usize> {
    let first = (run.start.y * width + run.start.x) as usize;
    first..first + run.nodes.len()
}

struct Stacker<'a> {
    surface: &'a Surface,
    width: i32,
    runs: &'a Runs,
    regions: &'a [Region],
    /// For each run.
    region_of: &'a [u32],
    /// Of a halo, in links.
    depth: usize,
    stacks: Stacks,
    /// For each region.
    layer_of: Vec<u32>,
    tried_by: Vec<u32>,
    /// For each point of the lattice, the last layer that has had a node there, and that node.
    owners: Vec<u32>,
    claims: Vec<u32>,
    /// For each node, the last search that has come to it.
    visits: Vec<u32>,
    searches: u32,
}

impl Stacker<'_> {
    /// Takes the regions behind the longest seams first, so that those that are left are short.
    fn grow(&mut self, seed: usize, number: u32) -> Layer {
        let mut taken = Vec::new();
        let mut waiting = BinaryHeap::from([(0, seed)]);
        while let Some((_, region)) = waiting.pop() {
            let is_new = std::mem::replace(&mut self.tried_by[region], number) != number;
            if is_new && self.layer_of[region] == NONE && self.claim(region, number) {
                self.layer_of[region] = number;
                taken.push(&self.regions[region]);
                let seams = self.regions[region].seams.chunk_by(|a, b| a.0 == b.0);
                waiting.extend(seams.map(|seam| (seam.len(), seam[0].0 as usize)));
            }
        }
        let seams = taken.iter().flat_map(|region| &region.seams).map(|it| it.1).collect();
        let halo = self.halo(seams, |stacker, region| stacker.layer_of[region] == number);
        Layer { runs: taken.iter().flat_map(|region| region.runs.iter().copied()).collect(), halo }
    }

    /// Gives a layer the points of a region and of its halo, unless it has other nodes on any.
    fn claim(&mut self, region: usize, layer: u32) -> bool {
        let Region { runs, seams } = &self.regions[region];
        let surface = self.surface;
        let at = |node: u32| surface.nodes[node as usize].at();
        let near_stacks = seams.iter().map(|it| it.1).filter(|&node| self.stacks.is_near(at(node)));
        let halo = self.halo(near_stacks.collect(), |_, other| other == region);
        let halo = halo.iter().rev().map(|node| {
            let point = (at(*node).y * self.width + at(*node).x) as usize;
            (point..point + 1, std::slice::from_ref(node))
        });
        let own = runs
            .iter()
            .map(|&run| (points_of(&self.runs.all[run], self.width), self.runs.nodes(run)));
        let all = halo.chain(own);
        let clashes = |(points, nodes): (Range<usize>, &[u32])| {
            let held = self.owners[points.clone()].iter().zip(&self.claims[points]).zip(nodes);
            held.fold(false, |any, ((&owner, claim), node)| {
                any | (owner == layer) & (claim != node)
            })
        };
        if all.clone().any(clashes) {
            return false;
        }
        for (points, nodes) in all {
            self.owners[points.clone()].fill(layer);
            self.claims[points].copy_from_slice(nodes);
        }
        true
    }

    /// The nodes near those of some seams that are not in a region of one's own, the nearest first.
    fn halo(&mut self, mut halo: Vec<u32>, is_own: impl Fn(&Self, usize) -> bool) -> Vec<u32> {
        self.searches += 1;
        let (surface, depth) = (self.surface, self.depth);
        let mut is_new = |&node: &u32| {
            std::mem::replace(&mut self.visits[node as usize], self.searches) != self.searches
                && !is_own(self, self.region_of[self.runs.of(node as usize)] as usize)
        };
        halo.retain(&mut is_new);
        let mut done = 0;
        for _ in 1..depth {
            for at in std::mem::replace(&mut done, halo.len())..halo.len() {
                for link in surface.nodes[halo[at] as usize].links {
                    halo.extend(link.node().map(|node| node as u32).filter(&mut is_new));
                }
            }
        }
        halo
    }
}
