//! The places on the lattice where a body with no width can stand.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::face::{Face, Kind};
use super::lattice::Body;
use super::squares::{FEW, Squares};

/// What a node has along one way of the lattice.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Link(u32);

impl Link {
    pub(super) const UNKNOWN: Self = Self(u32::MAX);
    const STOP: u32 = 1 << 31;

    pub(super) fn to_node(node: usize) -> Self {
        Self(node as u32)
    }

    pub(super) fn to_stop(stop: usize) -> Self {
        Self(stop as u32 | Self::STOP)
    }

    #[inline]
    pub(super) fn node(self) -> Option<usize> {
        (self.0 < Self::STOP).then_some(self.0 as usize)
    }

    #[inline]
    pub(super) fn stop(self) -> Option<usize> {
        (self.0 >= Self::STOP).then_some((self.0 & !Self::STOP) as usize)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// For each of the lattice's ways.
    pub(super) links: [Link; 4],
    at: [u16; 2],
    pub(super) height: f32,
    /// In its square, nothing that rises by over half a knee comes lower than this.
    pub(super) ceiling: f32,
    pub(super) area: u8,
}

impl Node {
    pub(super) fn new(at: IVec2, height: f64, ceiling: f32, area: u8) -> Self {
        let at = [at.x as u16, at.y as u16];
        Self { links: [Link::UNKNOWN; 4], at, height: height as f32, ceiling, area }
    }

    #[inline]
    pub(super) fn at(&self) -> IVec2 {
        IVec2::new(self.at[0].into(), self.at[1].into())
    }

    #[inline]
    pub(super) fn height(&self) -> f64 {
        self.height.into()
    }
}

/// The nodes that stand on a floor.
pub(super) struct Columns {
    /// Where each point's nodes start, and where the last one's end. They go from the highest down.
    starts: Vec<u32>,
}

/// Where the plumb line through a point meets a face.
#[derive(Clone, Copy)]
struct Hit<'a> {
    height: f64,
    face: &'a Face,
    /// How many solids the line is in just below.
    depth: u32,
}

impl Columns {
    /// Finds the nodes between two heights.
    pub(super) fn new(squares: &Squares, body: &Body, heights: Range<f64>) -> (Self, Vec<Node>) {
        let size = squares.lattice.size;
        let mut starts = Vec::with_capacity(squares.lattice.count() + 1);
        let mut nodes = Vec::with_capacity(squares.lattice.count());
        let mut hits = Vec::new();
        for at in (0..size.y).flat_map(|z| (0..size.x).map(move |x| IVec2::new(x, z))) {
            let fragments = squares.fragments(starts.len());
            starts.push(nodes.len() as u32);
            hits.clear();
            let mut has_floor = false;
            for fragment in fragments.iter().filter(|it| it.covers_point()) {
                let face = &squares.faces[fragment.face()];
                has_floor |= face.is_walkable();
                hits.push(Hit { height: face.height(DVec2::from(at)), face, depth: 0 });
            }
            if !has_floor {
                continue;
            }
            if hits.len() > 1 {
                hits.sort_by(|a, b| b.height.total_cmp(&a.height));
                count_solids(&mut hits);
            }
            let mut ceiling = f32::MAX;
            let mut lower = fragments;
            for (number, &Hit { height, face, .. }) in hits.iter().enumerate() {
                if face.is_walkable()
                    && heights.contains(&height)
                    && has_room(&hits[..number], height, body)
                {
                    let shin = (height + body.knee / 2.0) as f32;
                    let mut near = fragments;
                    if fragments.len() > FEW {
                        (near, lower) = lower.split_at(lower.partition_point(|it| it.high > shin));
                    }
                    for fragment in near {
                        let is_lower = (fragment.high > shin) & (fragment.low < ceiling);
                        ceiling = select_unpredictable(is_lower, fragment.low, ceiling);
                    }
                    nodes.push(Node::new(at, height, ceiling, face.area));
                }
            }
        }
        starts.push(nodes.len() as u32);
        (Self { starts }, nodes)
    }

    /// The highest node of a point that is `within` some distance of a height.
    #[inline]
    pub(super) fn near(
        &self,
        nodes: &[Node],
        point: usize,
        height: f64,
        within: f64,
    ) -> Option<usize> {
        let (first, end) = (self.starts[point] as usize, self.starts[point + 1] as usize);
        let is_above = |node: &Node| node.height() > height + within;
        let found = first
            + if end - first == 1 {
                usize::from(is_above(&nodes[first]))
            } else {
                nodes[first..end].partition_point(is_above)
            };
        (found < end && nodes[found].height() >= height - within).then_some(found)
    }
}

fn count_solids(hits: &mut [Hit<'_>]) {
    let mut depth = 0_u32;
    for hit in hits {
        depth = match (hit.face.kind, u32::from(hit.face.solids)) {
            // Under the ceiling of a room or a cave there is air, whatever that was dug out of.
            (Kind::Ceiling, 0) => 0,
            (Kind::Ceiling, solids) => depth.saturating_sub(solids),
            (_, solids) => depth + solids,
        };
        hit.depth = depth;
    }
}

/// Whether one can stand on a floor that has these hits above it.
#[inline]
fn has_room(above: &[Hit<'_>], floor: f64, body: &Body) -> bool {
    for hit in above.iter().rev() {
        if hit.height > floor + body.knee {
            return hit.height >= floor + body.height && hit.depth == 0;
        }
        // One stands on that instead. Anything else that is so low is rubble.
        if hit.face.kind == Kind::Floor {
            return false;
        }
    }
    true
}
