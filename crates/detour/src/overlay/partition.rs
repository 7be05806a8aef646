//! Groups a block's polygons into clusters with short borders.
//!
//! Each polygon starts as a cluster. In each round, neighbors pair up, first those that share the
//! most border for their size. What is left between clusters is mostly doorways and narrows.

use glam::{Vec2, Vec3Swizzles};

use super::TRANSITIONS_ACROSS;
use super::block::TileBlock;
use crate::Polygon;
use crate::collections::{DisjointSets, Sort};

/// Larger cells make the search shorter, but the two that hold its ends dearer.
const MOST_POLYGONS: usize = 256;
/// Nor may its polygons times its border be more than this. In the open, where borders are long,
/// that leaves a house a cell of its own, which a search that passes by need not enter.
const MOST_POLYGONS_BY_BORDER: f32 = 5500.0;
/// A cell with fewer is crossed as quickly without shortcuts.
const FEWEST_POLYGONS: usize = 6;
/// How many transitions a cell aims to have along all of its border.
const TRANSITIONS_ROUND: f32 = 40.0;

pub(super) struct Partition {
    pub(super) clusters: Vec<Cluster>,
    /// For each polygon.
    labels: Box<[u32]>,
}

#[derive(Clone, Default)]
pub(super) struct Cluster {
    /// Numbers in the block, ascending.
    pub(super) polygons: Vec<u32>,
    /// Between transitions. `None` if it is too small to become a cell.
    pub(super) spacing: Option<f32>,
}

/// Two clusters, and about how many transitions their border would take.
type Border = ([u32; 2], f32);

/// Of a cluster.
#[derive(Clone, Copy)]
struct Size {
    polygons: usize,
    /// All round it, counted as in a [`Border`].
    border: f32,
}

impl Size {
    fn joined(self, other: Self, shared: f32) -> Self {
        let border = self.border + other.border - 2.0 * shared;
        Self { polygons: self.polygons + other.polygons, border }
    }

    fn is_allowed(self) -> bool {
        self.polygons <= MOST_POLYGONS
            && self.polygons as f32 * self.border <= MOST_POLYGONS_BY_BORDER
    }
}

impl Partition {
    pub(super) fn new(block: &TileBlock<'_>) -> Self {
        let (mut borders, mut sizes) = portals(block);
        let mut sets = DisjointSets::new(block.polygons.len());
        while pair_up(&mut borders, &mut sizes, &mut sets) {}
        let (labels, count) = sets.into_labels();
        let mut partition = Self { clusters: vec![Cluster::default(); count], labels };
        for (at, &cluster) in (0..).zip(&partition.labels) {
            partition.clusters[cluster as usize].polygons.push(at);
        }
        for number in 0..count {
            partition.clusters[number].spacing = partition.spacing_in(block, number);
        }
        partition
    }

    /// `None` for a polygon of another block.
    pub(super) fn cluster_of(&self, block: &TileBlock<'_>, polygon: Polygon<'_>) -> Option<usize> {
        Some(self.labels[block.number_of(polygon)?] as usize)
    }

    /// A cluster that is mostly walled in can afford finer transitions than one in the open.
    fn spacing_in(&self, block: &TileBlock<'_>, cluster: usize) -> Option<f32> {
        let own =
            Some(&self.clusters[cluster].polygons).filter(|it| it.len() >= FEWEST_POLYGONS)?;
        let is_outside = |it| self.cluster_of(block, it) != Some(cluster);
        let [mut low, mut high] = [Vec2::MAX, Vec2::MIN];
        let mut border = 0.0;
        for polygon in own.iter().map(|&at| block.polygons[at as usize]) {
            for (start, end) in polygon.sides() {
                low = low.min(start.point.xz());
                high = high.max(start.point.xz());
                if polygon.follow(start.across).is_some_and(is_outside) {
                    border += start.point.xz().distance(end.point.xz());
                }
            }
        }
        let coarsest = low.distance(high) / TRANSITIONS_ACROSS;
        Some((border / TRANSITIONS_ROUND).max(coarsest / 2.0).min(coarsest))
    }
}

/// The borders between the polygons, and the size of each.
fn portals(block: &TileBlock<'_>) -> (Vec<Border>, Vec<Size>) {
    let mut portals = Vec::new();
    let mut sizes = vec![Size { polygons: 1, border: 0.0 }; block.polygons.len()];
    for (own, polygon) in block.polygons.iter().enumerate() {
        for (start, end) in polygon.sides() {
            let Some(neighbor) = polygon.follow(start.across) else { continue };
            let weight = 1.0 + start.point.xz().distance(end.point.xz()) / block.outer_spacing;
            sizes[own].border += weight;
            if let Some(other) = block.number_of(neighbor).filter(|&other| own < other) {
                portals.push(([own as u32, other as u32], weight));
            }
        }
    }
    (portals, sizes)
}

/// One round. A cluster goes by the number of its lowest polygon. Returns whether any were joined.
fn pair_up(borders: &mut Vec<Border>, sizes: &mut [Size], sets: &mut DisjointSets) -> bool {
    borders.retain_mut(|(pair, _)| {
        let [a, b] = pair.map(|it| sets.lowest(it as usize));
        *pair = [a.min(b) as u32, a.max(b) as u32];
        a != b && sizes[a].polygons + sizes[b].polygons <= MOST_POLYGONS
    });
    borders.order_by_key(|border| border.0);
    borders.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += later.1;
        }
        is_same
    });
    let rank = |(&(pair, weight), place): (&Border, usize)| {
        let [a, b] = pair.map(|it| sizes[it as usize]);
        let share = |size: Size| weight / (size.polygons as f32).sqrt();
        a.joined(b, weight).is_allowed().then_some((!(share(a) + share(b)).to_bits(), place))
    };
    let mut ranked = Vec::from_iter(borders.iter().zip(0..).filter_map(rank));
    ranked.order_by(Ord::cmp);
    let mut is_paired = vec![false; sizes.len()];
    for &(_, place) in &ranked {
        let (pair, weight) = borders[place];
        let [a, b] = pair.map(|it| it as usize);
        if !is_paired[a] && !is_paired[b] {
            is_paired[a] = true;
            is_paired[b] = true;
            sizes[a] = sizes[a].joined(sizes[b], weight);
            sets.join(a, b);
        }
    }
    !ranked.is_empty()
}
