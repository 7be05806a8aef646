//! Groups a block's polygons into clusters with short borders.
//!
//! Each polygon starts as a cluster. In each round, neighbors pair up, first those that share the
//! most border for their size. What is left between clusters is mostly doorways and narrows.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};

use super::TRANSITIONS_ACROSS;
use crate::collections::{DisjointSets, Sort};
use crate::{NavMesh, Polygon};

/// Larger cells make the search shorter, but the two that hold its ends dearer.
const MOST_POLYGONS: usize = 256;
/// Nor may its polygons times its border be more than this. In the open, where borders are long,
/// that leaves a house a cell of its own, which a search that passes by need not enter.
const MOST_POLYGONS_BY_BORDER: f32 = 5500.0;
/// A cell with fewer is crossed as quickly without shortcuts.
const FEWEST_POLYGONS: usize = 6;
/// How many transitions a cell aims to have along all of its border.
const TRANSITIONS_ROUND: f32 = 40.0;

pub(super) struct TileBlock<'a> {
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

impl<'a> TileBlock<'a> {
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
        tiles.order_by_key(|tile| tile.0);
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
        let (mut borders, mut sizes) = self.portals();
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

    /// The borders between the polygons, and the size of each.
    fn portals(&self) -> (Vec<Border>, Vec<Size>) {
        let mut portals = Vec::new();
        let mut sizes = vec![Size { polygons: 1, border: 0.0 }; self.polygons.len()];
        for (own, polygon) in self.polygons.iter().enumerate() {
            for (start, end) in polygon.sides() {
                let Some(neighbor) = polygon.follow(start.across) else { continue };
                let weight = 1.0 + start.point.xz().distance(end.point.xz()) / self.outer_spacing;
                sizes[own].border += weight;
                if let Some(other) = self.number_of(neighbor).filter(|&other| own < other) {
                    portals.push(([own as u32, other as u32], weight));
                }
            }
        }
        (portals, sizes)
    }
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
