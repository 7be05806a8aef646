//! Groups a block's polygons into clusters with short borders.
//!
//! Each polygon starts as a cluster. In each round, neighbors pair up, first those that share the
//! most border for their size. What is left between clusters is mostly doorways and narrows.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use super::TRANSITIONS_ACROSS;
use crate::disjoint::DisjointSets;
use crate::{NavMesh, Polygon};

/// Larger cells make the search shorter, but the two that hold its ends dearer.
const MOST_POLYGONS: usize = 256;
/// A cell with fewer is crossed as quickly without shortcuts.
const FEWEST_POLYGONS: usize = 12;
/// How many transitions a cell aims to have along all of its border.
const TRANSITIONS_ROUND: f32 = 40.0;

pub(super) struct Block<'a> {
    /// Tile by tile.
    pub(super) polygons: Vec<Polygon<'a>>,
    /// Each tile's slot, and its polygons among those. In the order of the slots.
    pub(super) tiles: Vec<(usize, Range<usize>)>,
    pub(super) clusters: Vec<Cluster>,
    /// For each polygon.
    cluster_of: Box<[u32]>,
    /// Between transitions into another block, which must agree on it without knowing this one.
    outer_spacing: f32,
}

#[derive(Clone, Default)]
pub(super) struct Cluster {
    /// Numbers in the block, ascending.
    pub(super) polygons: Vec<usize>,
    /// Between transitions. `None` if it is too small to become a cell.
    pub(super) spacing: Option<f32>,
}

/// Two clusters, and about how many transitions their border would take.
type Border = ([u32; 2], f32);

impl<'a> Block<'a> {
    pub(super) fn new(
        mesh: &'a NavMesh,
        columns: impl Iterator<Item = [i32; 2]>,
        outer_spacing: f32,
    ) -> Self {
        let mut polygons = Vec::new();
        let mut tiles = Vec::new();
        for entry in columns.flat_map(|column| mesh.index.column(column)) {
            let first = polygons.len();
            polygons.extend(mesh.slot_polygons(entry.slot()));
            tiles.push((entry.slot(), first..polygons.len()));
        }
        tiles.sort_unstable_by_key(|tile| tile.0);
        let mut block =
            Self { polygons, tiles, clusters: Vec::new(), cluster_of: Box::new([]), outer_spacing };
        block.find_clusters();
        block
    }

    pub(super) fn number_of(&self, polygon: Polygon<'_>) -> Option<usize> {
        let tile = self.tiles.binary_search_by_key(&polygon.id.slot(), |tile| tile.0).ok()?;
        Some(self.tiles[tile].1.start + polygon.id.index())
    }

    /// Between the transitions from a cluster with this spacing into a polygon of another.
    pub(super) fn spacing_towards(&self, own: f32, neighbor: Polygon<'_>) -> f32 {
        self.number_of(neighbor).map_or(self.outer_spacing, |at| {
            self.clusters[self.cluster_of[at] as usize].spacing.map_or(own, |other| own.min(other))
        })
    }

    fn find_clusters(&mut self) {
        let mut borders = self.portals();
        let mut sizes = vec![1; self.polygons.len()];
        let mut sets = DisjointSets::new(self.polygons.len());
        while pair_up(&mut borders, &mut sizes, &mut sets) {}
        let count;
        (self.cluster_of, count) = sets.into_labels();
        self.clusters = vec![Cluster::default(); count];
        for (at, &cluster) in self.cluster_of.iter().enumerate() {
            self.clusters[cluster as usize].polygons.push(at);
        }
        for number in 0..count {
            self.clusters[number].spacing = self.spacing_in(number);
        }
    }

    /// A cluster that is mostly walled in can afford finer transitions than one in the open.
    fn spacing_in(&self, cluster: usize) -> Option<f32> {
        let own =
            Some(&self.clusters[cluster].polygons).filter(|it| it.len() >= FEWEST_POLYGONS)?;
        let is_outside =
            |it| self.number_of(it).is_none_or(|at| self.cluster_of[at] as usize != cluster);
        let [mut low, mut high] = [Vec2::MAX, Vec2::MIN];
        let mut border = 0.0;
        for polygon in own.iter().map(|&at| self.polygons[at]) {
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

    fn portals(&self) -> Vec<Border> {
        let mut portals = Vec::new();
        for (own, polygon) in self.polygons.iter().enumerate() {
            for (start, end) in polygon.sides() {
                let other = polygon.follow(start.across).and_then(|it| self.number_of(it));
                if let Some(other) = other.filter(|&other| own < other) {
                    let length = start.point.xz().distance(end.point.xz());
                    portals.push(([own as u32, other as u32], 1.0 + length / self.outer_spacing));
                }
            }
        }
        portals
    }
}

/// One round. A cluster goes by the number of its lowest polygon. Returns whether any were joined.
fn pair_up(borders: &mut Vec<Border>, sizes: &mut [usize], sets: &mut DisjointSets) -> bool {
    borders.retain_mut(|(pair, _)| {
        let [a, b] = pair.map(|it| sets.lowest(it as usize));
        *pair = [a.min(b) as u32, a.max(b) as u32];
        a != b && sizes[a] + sizes[b] <= MOST_POLYGONS
    });
    borders.sort_by_key(|border| border.0);
    borders.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += later.1;
        }
        is_same
    });
    let rank = |(pair, weight): &Border| {
        let [a, b] = pair.map(|it| weight / (sizes[it as usize] as f32).sqrt());
        (!(a + b).to_bits(), *pair)
    };
    let mut ranked = Vec::from_iter(borders.iter().map(rank));
    ranked.sort_unstable();
    let mut is_paired = vec![false; sizes.len()];
    for [a, b] in ranked.into_iter().map(|(_, pair)| pair.map(|it| it as usize)) {
        if !is_paired[a] && !is_paired[b] {
            is_paired[a] = true;
            is_paired[b] = true;
            sizes[a] += sizes[b];
            sets.join(a, b);
        }
    }
    !borders.is_empty()
}
