//! A cell: its polygons, and the transitions by which a route enters and leaves it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3Swizzles};

use super::Shortcuts;
use super::partition::{Cluster, TileBlock};
use crate::{Filter, NavMesh, PolyRef, Polygon};

/// Transitions and edges are numbered in a byte. A cluster with more of either is no cell.
const MOST_NUMBERED: usize = u8::MAX as usize;
/// At a higher cost than this, a sum of shortcuts could overflow.
const DEAREST: f32 = 1e18;

#[derive(Clone)]
pub(crate) struct Cell {
    /// In the order of their polygons.
    pub(crate) transitions: Vec<Transition>,
    /// Filled when a route first needs it.
    pub(crate) shortcuts: Arc<OnceLock<Shortcuts>>,
    /// The widest stretch of its border that one transition stands for.
    pub(crate) spacing: f32,
    /// The navmesh's clock when it was built, or one of its polygons last changed.
    pub(crate) changed: u64,
    all: Polygons,
    /// Of those, one for each combination of area and flags.
    distinct: Polygons,
    /// Of all that the shortcuts depend on.
    shape: u64,
}

#[derive(Clone, Default)]
struct Polygons {
    inside: Vec<PolyRef>,
    /// The neighbors in other cells.
    outside: Vec<PolyRef>,
}

#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub(crate) point: Vec2,
    /// Inside the cell.
    pub(crate) polygon: PolyRef,
    /// The polygon's edge that it is on, unless it is the end of a link.
    pub(crate) edge: Option<u8>,
    /// The polygon across that edge. At the end of a link it is the same polygon.
    pub(crate) beyond: PolyRef,
}

impl Cell {
    pub(super) fn new(block: &TileBlock<'_>, cluster: &Cluster) -> Option<Self> {
        let own_spacing = cluster.spacing?;
        let position = |it| cluster.polygons.binary_search(&block.number_of(it)?).ok();
        let mut transitions = Vec::new();
        let mut all = Polygons::default();
        let mut widest = 0.0_f32;
        let mut shape = Vec::new();
        for polygon in cluster.polygons.iter().map(|&at| block.polygons[at]) {
            let first = transitions.len();
            all.inside.push(polygon.id);
            for (edge, corner) in polygon.corners().iter().enumerate() {
                let neighbor = polygon.follow(corner.across);
                let inside = neighbor.and_then(position);
                shape.extend(corner.point.xz().to_array().map(f32::to_bits));
                shape.push(inside.map_or(u32::MAX, |at| at as u32));
                let Some(neighbor) = neighbor.filter(|_| inside.is_none()) else { continue };
                let spacing = block.spacing_towards(own_spacing, neighbor);
                let portal = BorderPortal::new(polygon, edge);
                widest = widest.max(spacing.min(portal.length()));
                all.outside.push(neighbor.id);
                let edge = Some(edge as u8);
                let transition =
                    |point| Transition { point, polygon: polygon.id, edge, beyond: neighbor.id };
                transitions.extend(portal.points(spacing).map(transition));
            }
            transitions.extend(polygon.attached_links().map(|(_, [near, _], _)| Transition {
                point: near.point.xz(),
                polygon: polygon.id,
                edge: None,
                beyond: polygon.id,
            }));
            shape.extend(polygon.detail_triangles().flatten().flatten().map(f32::to_bits));
            let own = &transitions[first..];
            shape.extend(own.iter().flat_map(|it| it.point.to_array().map(f32::to_bits)));
            shape.extend([own.len() as u32, polygon.edge_count() as u32]);
            if transitions.len().max(polygon.edge_count()) > MOST_NUMBERED {
                return None;
            }
        }
        // It is neither stored nor ordered by, so it need not be the same on every platform.
        let mut hasher = DefaultHasher::new();
        shape.hash(&mut hasher);
        let mut cell = Self {
            transitions,
            shortcuts: Arc::default(),
            spacing: widest,
            changed: 0,
            all,
            distinct: Polygons::default(),
            shape: hasher.finish(),
        };
        cell.find_surfaces(block.polygons.first()?.mesh);
        Some(cell)
    }

    /// Takes over the shortcuts of an earlier cell of the same shape, if there is one.
    pub(super) fn inherit(&mut self, earlier: &[Arc<Self>]) {
        if let Some(same) = earlier.iter().find(|it| it.shape == self.shape) {
            self.shortcuts = same.shortcuts.clone();
        }
    }

    pub(super) fn find_surfaces(&mut self, mesh: &NavMesh) {
        let distinct = |polygons: &[PolyRef]| {
            let mut seen = Vec::new();
            let is_new = |id: &PolyRef| {
                let surface = mesh.find(*id).map(|it| it.record.surface);
                let is_new = !seen.contains(&surface);
                if is_new {
                    seen.push(surface);
                }
                is_new
            };
            polygons.iter().copied().filter(is_new).collect()
        };
        self.distinct =
            Polygons { inside: distinct(&self.all.inside), outside: distinct(&self.all.outside) };
        self.changed = mesh.clock;
    }

    /// The transitions of a polygon, with their numbers, given the first of those.
    #[inline]
    pub(crate) fn transitions_from(
        &self,
        first: usize,
        polygon: PolyRef,
    ) -> impl Iterator<Item = (usize, &Transition)> {
        (first..).zip(&self.transitions[first..]).take_while(move |it| it.1.polygon == polygon)
    }

    /// What a unit of distance costs, if the whole cell passes and that is the same all over it.
    /// The neighbors must cost the same too: where a route bends, it needs finer points than these.
    pub(crate) fn unit_cost(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Option<f32> {
        let Polygons { inside, outside } =
            if filter.as_standard().is_some() { &self.distinct } else { &self.all };
        let cost =
            |&id| mesh.find(id).filter(|&it| filter.passes(it)).map(|it| it.unit_cost(filter));
        let first = cost(inside.first()?).filter(|cost| (0.0..=DEAREST).contains(cost))?;
        let is_even = inside[1..].iter().all(|id| cost(id) == Some(first))
            && outside.iter().filter_map(cost).all(|cost| cost == first);
        is_even.then_some(first)
    }
}

/// An edge between two cells, the same from both sides.
struct BorderPortal {
    ends: [Vec2; 2],
    /// How many spacings the nearest transition is from each end. Short routes turn round the
    /// corners of walls, so one lies right on those.
    insets: [f32; 2],
}

impl BorderPortal {
    fn new(polygon: Polygon<'_>, edge: usize) -> Self {
        let mut ends = [0, 1].map(|end| polygon.corner(edge + end).point.xz());
        let mut insets = [0, 1].map(|end| if is_on_wall(polygon, edge + end) { 0.0 } else { 0.5 });
        if ends[0].to_array() > ends[1].to_array() {
            ends.reverse();
            insets.reverse();
        }
        Self { ends, insets }
    }

    fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    fn points(&self, spacing: f32) -> impl Iterator<Item = Vec2> + use<> {
        let Self { ends: [start, end], insets } = *self;
        let inset = insets[0] + insets[1];
        let gaps = ((self.length() / spacing - inset).round() as usize).min(MOST_NUMBERED);
        let span = gaps as f32 + inset;
        (0..=gaps).map(move |at| {
            let share = if span > 0.0 { (at as f32 + insets[0]) / span } else { 0.5 };
            if share == 1.0 { end } else { start + (end - start) * share }
        })
    }
}

/// Whether a wall ends at a polygon's corner. It may be that of any polygon round it.
fn is_on_wall(first: Polygon<'_>, corner: usize) -> bool {
    let mut at = (first, corner);
    // In a tangled mesh from a damaged file, the way round may never close.
    for _ in 0..MOST_NUMBERED {
        let Some((next, edge)) = at.0.across(at.1) else { return true };
        if next.id == first.id {
            break;
        }
        at = (next, edge + 1);
    }
    false
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::{AgentSize, Neighbor, TileBuilder, TileGrid};

    #[test]
    fn a_transition_lies_on_a_wall_that_only_touches_a_portals_end() {
        // A fan of triangles round (20, 20): four are half a square with a wall, and eight are whole.
        let rim = [[0, 20], [0, 40], [20, 40], [40, 40], [40, 20], [40, 0], [20, 0], [0, 0]];
        for count in [4, 8] {
            let vertices = rim.into_iter().chain([[20, 20]]).map(|[x, z]| [x, 0, z]);
            let agent = AgentSize::new(0.6, 2.0, 0.9);
            let mut builder = TileBuilder::new([[0.0; 3], [40.0, 2.0, 40.0]], 1.0, 0.2, agent)
                .with_vertices(vertices);
            let beside = |it: u16| if it < count { Neighbor::Polygon(it) } else { Neighbor::Wall };
            for at in 0..count {
                let [before, after] = [at + 7, at + 1].map(|it| it % 8);
                let corners = [(8, beside(before)), (at, Neighbor::Wall), (after, beside(after))];
                builder.push_polygon(corners, 0, 1).unwrap();
            }
            let grid = TileGrid::new([0.0; 3], [40.0; 2]).unwrap();
            let mesh = NavMesh::from_tiles(grid, [builder.build().unwrap()]).unwrap();
            let portal = BorderPortal::new(mesh.polygons().nth(2).unwrap(), 0);
            let is_at_middle = portal.points(8.0).any(|point| point == vec2(20.0, 20.0));
            assert_eq!(is_at_middle, count == 4);
        }
    }
}
