//! Matches the border edges of neighboring tiles.

use smallvec::SmallVec;

use super::NavMesh;
use super::index::Entry;
use super::patch::Patch;
use crate::tile::BorderEdge;
use crate::{PolyRef, Side, TileCoord};

/// A stretch of a tile's border edge that continues in another tile.
#[derive(Clone, Copy)]
pub(super) struct Seam<'a> {
    pub(super) edge: BorderEdge,
    pub(super) side: Side,
    /// Where the stretch starts and ends along the border, in ascending order.
    pub(super) span: [f32; 2],
    pub(super) other: PolyRef,
    pub(super) other_patch: &'a Patch,
    pub(super) other_coord: TileCoord,
    /// The other polygon's edge along the border, before welding.
    pub(super) other_stored_span: [f32; 2],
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
    stored_span: [f32; 2],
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

impl NavMesh {
    /// Every seam of a tile, by polygon and edge.
    pub(super) fn seams(&self, coord: TileCoord) -> Vec<Seam<'_>> {
        let own = self.index.column(coord.column());
        let mut seams = Vec::new();
        for side in Side::ALL {
            let [x, z] = side.offset();
            let beside = coord.x().checked_add(x).zip(coord.z().checked_add(z));
            let beside = beside.map_or(&[][..], |(x, z)| self.index.column([x, z]));
            // The layers of Detour's tile cache also meet one another within a column.
            let layers = if own.len() > 1 { own } else { &[] };
            for others in [beside, layers].into_iter().filter(|others| !others.is_empty()) {
                let near = self.profiles(own, side);
                let far = self.profiles(others, side.opposite());
                seams.extend(join(coord, &near, &far, side));
            }
        }
        seams.sort_by(|a, b| a.edge.cmp(&b.edge).then(a.span[0].total_cmp(&b.span[0])));
        seams
    }

    /// The border edges on one side of some tiles, in order along the border.
    fn profiles(&self, tiles: &[Entry], side: Side) -> Vec<Profile<'_>> {
        let (across, along) = side.axes();
        let mut profiles = Vec::new();
        for entry in tiles {
            let Some(patch) = self.slots.get(entry.slot()) else { continue };
            let Some(tile) = patch.tile() else { continue };
            let data = tile.data();
            let weld = self.grid.weld(tile);
            profiles.extend(tile.shape.borders[side as usize].iter().map(|&edge| {
                let [a, b] = data.faces[usize::from(edge.polygon)]
                    .edge(edge.edge.into())
                    .map(|at| data.vertices[at]);
                let stored = if a[along] < b[along] { [a, b] } else { [b, a] };
                let welded = stored.map(|vertex| weld.apply(vertex));
                Profile {
                    edge,
                    patch,
                    coord: tile.coord(),
                    position: welded[0][across],
                    span: welded.map(|vertex| vertex[along]),
                    stored_span: stored.map(|vertex| vertex[along]),
                    heights: stored.map(|vertex| vertex.y),
                    climb: tile.agent_size().climb(),
                    tolerance: weld.tolerance,
                }
            }));
        }
        profiles.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        profiles
    }
}

/// The seams to the `far` edges from those `near` edges that are in the tile at `coord`.
fn join<'a>(
    coord: TileCoord,
    near: &[Profile<'_>],
    far: &[Profile<'a>],
    side: Side,
) -> impl Iterator<Item = Seam<'a>> {
    // Both tiles run the same computation with the lower one first, so their seams mirror each other.
    let near_is_low = matches!(side, Side::PositiveX | Side::PositiveZ);
    let matches = if near_is_low { best_matches(near, far) } else { best_matches(far, near) };
    matches.into_iter().filter_map(move |Match { edges: [low, high], span, .. }| {
        let (own, other) =
            if near_is_low { (&near[low], &far[high]) } else { (&near[high], &far[low]) };
        (own.coord == coord).then_some(Seam {
            edge: own.edge,
            side,
            span,
            other: other.patch.home.first.with_index(other.edge.polygon.into()),
            other_patch: other.patch,
            other_coord: other.coord,
            other_stored_span: other.stored_span,
        })
    })
}

/// Matches edges so that no stretch of one has two neighbors. Where two floors are both near
/// enough, which Detour would connect, the nearer takes it.
fn best_matches(low: &[Profile<'_>], high: &[Profile<'_>]) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut passed = 0;
    for (a, near) in low.iter().enumerate() {
        passed += high[passed..].iter().take_while(|far| far.span[1] <= near.span[0]).count();
        let ahead =
            high.iter().enumerate().skip(passed).take_while(|(_, far)| far.span[0] < near.span[1]);
        matches.extend(ahead.filter_map(|(b, far)| {
            meet(near, far).map(|(span, gap)| Match { edges: [a, b], span, gap })
        }));
    }
    matches.sort_by(|a, b| a.gap.total_cmp(&b.gap));

    let mut taken = vec![SmallVec::<[[f32; 2]; 4]>::new(); low.len() + high.len()];
    matches.retain(|found| {
        let edges = [found.edges[0], low.len() + found.edges[1]];
        let tolerance = low[found.edges[0]].tolerance;
        let clashes =
            |span: &[f32; 2]| span[1].min(found.span[1]) - span[0].max(found.span[0]) > tolerance;
        let free = !edges.iter().any(|&edge| taken[edge].iter().any(clashes));
        if free {
            edges.iter().for_each(|&edge| taken[edge].push(found.span));
        }
        free
    });
    matches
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
