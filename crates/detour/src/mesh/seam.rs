//! Matches the border edges of neighboring tiles.

use glam::Vec3;
use smallvec::SmallVec;

use super::NavMesh;
use super::index::Entry;
use super::patch::Patch;
use crate::collections::Sort;
use crate::tile::BorderEdge;
use crate::{PolyRef, Side, TileCoord};

/// A stretch of a tile's border edge that continues in another tile.
#[derive(Clone, Copy)]
pub(super) struct Seam<'a> {
    pub(super) edge: BorderEdge,
    /// Where the stretch starts and ends along the border, in ascending order.
    pub(super) span: [f32; 2],
    pub(super) other: PolyRef,
    pub(super) other_patch: &'a Patch,
    pub(super) other_coord: TileCoord,
    pub(super) other_edge: u8,
}

/// A border edge, seen from across the border.
#[derive(Clone, Copy)]
struct Profile<'a> {
    edge: BorderEdge,
    patch: &'a Patch,
    coord: TileCoord,
    /// The coordinate of the border itself.
    position: f32,
    span: [f32; 2],
    heights: [f32; 2],
    climb: f32,
    tolerance: f32,
}

impl Profile<'_> {
    fn height_at(&self, along: f32) -> f32 {
        let t = (along - self.span[0]) / (self.span[1] - self.span[0]);
        self.heights[0] + (self.heights[1] - self.heights[0]) * t
    }
}

/// Two edges, by their places in the lists for each side, that overlap at much the same height.
struct Match {
    edges: [usize; 2],
    span: [f32; 2],
    gap: f32,
}

/// The edges on both sides of one border, and memory that the next border uses again.
struct Border<'a> {
    low: Vec<Profile<'a>>,
    high: Vec<Profile<'a>>,
    matches: Vec<Match>,
    /// For each edge, low and then high, the stretches that have a neighbor.
    taken: Vec<SmallVec<[[f32; 2]; 4]>>,
}

impl NavMesh {
    /// Every seam of a tile, by polygon and edge.
    pub(super) fn seams(&self, coord: TileCoord) -> Vec<Seam<'_>> {
        let own = self.index.column(coord.column());
        let tiles = own.iter().filter_map(|entry| self.tile_in(entry.slot()));
        let edge_count = tiles.flat_map(|tile| &tile.shape.borders).map(Vec::len).sum::<usize>();
        let mut seams = Vec::with_capacity(2 * edge_count);
        let mut border = Border::with_capacity(edge_count);
        for side in Side::ALL {
            let [x, z] = side.offset();
            let beside = coord.x().checked_add(x).zip(coord.z().checked_add(z));
            let beside = beside.map_or(&[][..], |(x, z)| self.index.column([x, z]));
            // The layers of Detour's tile cache also meet one another within a column.
            let layers = if own.len() > 1 { own } else { &[] };
            for others in [beside, layers].into_iter().filter(|others| !others.is_empty()) {
                // Both tiles match with the lower one first, so their seams mirror each other.
                let is_low = matches!(side, Side::PositiveX | Side::PositiveZ);
                let Border { low, high, .. } = &mut border;
                let [near, far] = if is_low { [low, high] } else { [high, low] };
                self.find_profiles(own, side, near);
                self.find_profiles(others, side.opposite(), far);
                border.find_matches();
                border.add_seams(coord, is_low, &mut seams);
            }
        }
        seams.order_by(|a, b| a.edge.cmp(&b.edge).then(a.span[0].total_cmp(&b.span[0])));
        seams
    }

    /// The border edges on one side of some tiles, in order along the border.
    fn find_profiles<'a>(&'a self, tiles: &[Entry], side: Side, profiles: &mut Vec<Profile<'a>>) {
        // Indexing by the axis would pass each vertex through memory.
        let runs_along_x = side.axes().1 == 0;
        let along = |vertex: Vec3| if runs_along_x { vertex.x } else { vertex.z };
        let across = |vertex: Vec3| if runs_along_x { vertex.z } else { vertex.x };
        profiles.clear();
        for entry in tiles {
            let Some(patch) = self.slots.get(entry.slot()) else { continue };
            let Some(tile) = patch.tile() else { continue };
            let weld = self.grid.weld(tile);
            profiles.extend(tile.shape.borders[side as usize].iter().map(|&(edge, stored)| {
                let welded = stored.map(|vertex| weld.apply(vertex));
                Profile {
                    edge,
                    patch,
                    coord: tile.coord(),
                    position: across(welded[0]),
                    span: welded.map(along),
                    heights: stored.map(|vertex| vertex.y),
                    climb: tile.agent_size().climb(),
                    tolerance: weld.tolerance,
                }
            }));
        }
        profiles.order_by(|a, b| a.span[0].total_cmp(&b.span[0]));
    }
}

impl<'a> Border<'a> {
    fn with_capacity(edges: usize) -> Self {
        Self {
            low: Vec::with_capacity(edges / 2),
            high: Vec::with_capacity(edges / 2),
            matches: Vec::with_capacity(edges),
            taken: Vec::new(),
        }
    }

    /// Matches edges so that no stretch of one has two neighbors. Where two floors are both near
    /// enough, which Detour would connect, the nearer takes it.
    fn find_matches(&mut self) {
        let Self { low, high, matches, taken } = self;
        matches.clear();
        let mut passed = 0;
        for (a, near) in low.iter().enumerate() {
            passed += high[passed..].iter().take_while(|far| far.span[1] <= near.span[0]).count();
            let ahead = (passed..).zip(&high[passed..]);
            for (b, far) in ahead.take_while(|(_, far)| far.span[0] < near.span[1]) {
                if let Some((span, gap)) = meet(near, far) {
                    matches.push(Match { edges: [a, b], span, gap });
                }
            }
        }
        matches.order_by(|a, b| a.gap.total_cmp(&b.gap));

        taken.clear();
        taken.resize_with(low.len() + high.len(), SmallVec::new);
        matches.retain(|found| {
            let edges = [found.edges[0], low.len() + found.edges[1]];
            let tolerance = low[found.edges[0]].tolerance;
            let clashes = |span: &[f32; 2]| {
                span[1].min(found.span[1]) - span[0].max(found.span[0]) > tolerance
            };
            let free = !edges.iter().any(|&edge| taken[edge].iter().any(clashes));
            if free {
                edges.iter().for_each(|&edge| taken[edge].push(found.span));
            }
            free
        });
        // Ends that are all but the same become the first of them, for both tiles.
        let Some(tolerance) = low.first().map(|it| it.tolerance) else { return };
        let mut ends = SmallVec::<[f32; 32]>::from_iter(matches.iter().flat_map(|it| it.span));
        ends.order_by(f32::total_cmp);
        ends.dedup_by(|later, first| *later - *first <= tolerance);
        for end in matches.iter_mut().flat_map(|it| &mut it.span) {
            *end = ends[ends.partition_point(|it| it <= end).saturating_sub(1)];
        }
    }

    /// Adds the matches of the tile at `coord`, which is the lower of the two or the higher.
    fn add_seams(&self, coord: TileCoord, is_low: bool, seams: &mut Vec<Seam<'a>>) {
        for &Match { edges, span, .. } in &self.matches {
            let [low, high] = [&self.low[edges[0]], &self.high[edges[1]]];
            let [own, other] = if is_low { [low, high] } else { [high, low] };
            if own.coord == coord {
                seams.push(Seam {
                    edge: own.edge,
                    span,
                    other: other.patch.home.first.with_index(other.edge.polygon.into()),
                    other_patch: other.patch,
                    other_coord: other.coord,
                    other_edge: other.edge.edge,
                });
            }
        }
    }
}

/// Detour's rule: edges on the same line join where they overlap, if they cross or come within
/// twice the climb at either end of the overlap. Gives the overlap, and how far apart they are.
fn meet(a: &Profile<'_>, b: &Profile<'_>) -> Option<([f32; 2], f32)> {
    let tolerance = a.tolerance.max(b.tolerance);
    let span = [a.span[0].max(b.span[0]), a.span[1].min(b.span[1])];
    if a.coord == b.coord
        || (a.position - b.position).abs() > tolerance
        || span[1] - span[0] <= tolerance
    {
        return None;
    }
    let [first, last] = span.map(|along| b.height_at(along) - a.height_at(along));
    let joins = first * last < 0.0 || first.abs().min(last.abs()) <= 2.0 * a.climb.max(b.climb);
    joins.then_some((span, first.abs() + last.abs()))
}
