//! The points by which a route enters and leaves a cell.

use glam::{Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use super::block::TileBlock;
use super::partition::Partition;
use crate::Polygon;
use crate::collections::Sort;

/// Transitions, edges and the steps of a shortcut are counted in a byte.
pub(super) const MOST_NUMBERED: usize = u8::MAX as usize;

/// It names its polygon by its number in the block while it is stored, and by reference in use.
#[derive(Clone, Copy)]
pub(crate) struct Transition<P> {
    pub(crate) point: Vec2,
    /// Inside the cell.
    pub(crate) polygon: P,
    /// The polygon's edge that it is on, unless it is the end of a link.
    pub(crate) edge: Option<u8>,
}

/// A cluster's transitions in the order of their polygons, and the widest stretch of its border that
/// one stands for. `None` if the cluster is too small or too large to be a cell.
pub(super) fn transitions_of(
    block: &TileBlock<'_>,
    partition: &Partition,
    cluster: usize,
) -> Option<(Vec<Transition<u32>>, f32)> {
    let own_spacing = partition.clusters[cluster].spacing?;
    let mut transitions = Vec::new();
    let mut widest = 0.0_f32;
    for &number in &partition.clusters[cluster].polygons {
        let polygon = block.polygons[number as usize];
        for edge in 0..polygon.edge_count() {
            let Some(neighbor) = polygon.neighbor(edge) else { continue };
            let spacing = match partition.cluster_of(block, neighbor) {
                Some(other) if other == cluster => continue,
                Some(other) => {
                    own_spacing.min(partition.clusters[other].spacing.unwrap_or(f32::MAX))
                }
                None => block.outer_spacing,
            };
            let portal = BorderPortal::new(polygon, edge);
            widest = widest.max(spacing.min(portal.length()));
            let transition = |point| Transition { point, polygon: number, edge: Some(edge as u8) };
            transitions.extend(portal.points(spacing).map(transition));
        }
        let ends = link_ends(polygon).into_iter();
        transitions.extend(ends.map(|point| Transition { point, polygon: number, edge: None }));
        if transitions.len() > MOST_NUMBERED || polygon.edge_count() >= MOST_NUMBERED {
            return None;
        }
    }
    Some((transitions, widest))
}

/// Where links end on a polygon, in an order that does not depend on when they were added.
pub(super) fn link_ends(polygon: Polygon<'_>) -> SmallVec<[Vec2; 4]> {
    let mut ends =
        SmallVec::<[Vec2; 4]>::from_iter(polygon.attached_links().map(|it| it.1[0].point.xz()));
    ends.order_by_key(|end| end.to_array().map(f32::to_bits));
    ends.dedup();
    ends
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
pub(super) fn is_on_wall(first: Polygon<'_>, corner: usize) -> bool {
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
    use crate::{AgentSize, NavMesh, Neighbor, TileBuilder, TileGrid};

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
