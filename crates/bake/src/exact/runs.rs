//! The surface as rows of linked nodes.

use std::ops::Range;

use glam::IVec2;

use super::lattice::{EAST, NORTH, SOUTH, WEST};
use super::surface::Surface;

const NONE: u32 = u32::MAX;
const MANY: u32 = NONE - 1;

/// Nodes that follow each other along x.
pub(super) struct Run {
    pub(super) start: IVec2,
    /// Where they are in the list of all.
    pub(super) nodes: Range<usize>,
    /// The lowest and the highest.
    pub(super) heights: [f32; 2],
    /// The only run that it is linked to in the row before, and in the row after.
    touches: [u32; 2],
}

pub(super) struct Runs {
    pub(super) all: Vec<Run>,
    /// Run by run.
    nodes: Vec<u32>,
    of_node: Vec<u32>,
}

impl Runs {
    pub(super) fn new(surface: &Surface) -> Self {
        let count = surface.nodes.len();
        let mut runs =
            Self { all: Vec::new(), nodes: Vec::with_capacity(count), of_node: vec![0; count] };
        for first in (0..count).filter(|&node| surface.neighbor(node, WEST).is_none()) {
            let start = runs.nodes.len();
            let [mut low, mut high] = [f32::MAX, f32::MIN];
            for node in std::iter::successors(Some(first), |&it| surface.neighbor(it, EAST)) {
                runs.nodes.push(node as u32);
                runs.of_node[node] = runs.all.len() as u32;
                let height = surface.nodes[node].height;
                low = if height < low { height } else { low };
                high = if height > high { height } else { high };
            }
            let (start, nodes) = (surface.nodes[first].at(), start..runs.nodes.len());
            runs.all.push(Run { start, nodes, heights: [low, high], touches: [NONE; 2] });
        }
        for run in 0..runs.all.len() as u32 {
            let mut last = NONE;
            for &node in &runs.nodes[runs.all[run as usize].nodes.clone()] {
                let other =
                    surface.neighbor(node as usize, NORTH).map_or(last, |it| runs.of_node[it]);
                if std::mem::replace(&mut last, other) != other {
                    for (own, side, other) in [(run, 1, other), (other, 0, run)] {
                        let known = &mut runs.all[own as usize].touches[side];
                        *known = if *known == NONE || *known == other { other } else { MANY };
                    }
                }
            }
        }
        runs
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// A node's run.
    #[inline]
    pub(super) fn of(&self, node: usize) -> usize {
        self.of_node[node] as usize
    }

    #[inline]
    pub(super) fn nodes(&self, run: usize) -> &[u32] {
        &self.nodes[self.all[run].nodes.clone()]
    }

    /// The run to the north or the south of one, if neither is linked to any other there.
    pub(super) fn partner(&self, run: usize, way: usize) -> Option<usize> {
        let side = usize::from(way != SOUTH);
        let other = self.all[run].touches[side] as usize;
        self.all.get(other).is_some_and(|it| it.touches[1 - side] as usize == run).then_some(other)
    }
}
