//! What an exact bake holds between the triangles and the polygons, for pictures.

use super::Patch;
use super::block::Block;
use super::surface::Surface;
use crate::Result;
use crate::recast::{Grid, Settings};

/// A block's floors and their outlines, before the agent's radius is taken from them.
pub struct Sketch {
    /// The tile's cells.
    pub grid: Grid,
    /// Row by row.
    pub samples: Vec<Sample>,
    /// The simplified walls that come into the block, each with its layer.
    pub walls: Vec<([[f32; 3]; 2], usize)>,
}

/// A floor in one cell, with headroom and in no solid.
#[derive(Clone, Copy)]
pub struct Sample {
    /// Of the grid.
    pub cell: [u32; 2],
    /// Of the floor.
    pub height: f32,
    /// The number of its layer.
    pub layer: usize,
    /// About how many cells it is from an edge.
    pub distance: u32,
}

impl Patch<'_> {
    pub(super) fn sketches(&self) -> Result<Vec<Sketch>> {
        self.each_block(&self.grid()?, |block| {
            block.sketch(self.layouts.agents[self.agent].settings())
        })
    }
}

impl Block<'_> {
    /// Runs the bake as far as its outlines.
    fn sketch(&self, settings: &Settings) -> Result<Sketch> {
        let floors = self.floors(|_| Ok(()))?;
        let (layers, outlines) = self.trace(&floors, &self.body(settings), |_| Ok(()))?;
        let (lattice, nodes) = (&self.lattice, &floors.surface.nodes);
        let [first, end] = self.cells;
        let border = (lattice.size - (end - first)) / 2;
        let own_cell = |node: usize| {
            let cell = nodes[node].at() - border + first;
            (cell.cmpge(first).all() && cell.cmplt(end).all())
                .then(|| (cell.as_uvec2() + self.grid.border()).into())
        };
        let in_level =
            |place, node: usize| lattice.in_level(lattice.point(place), nodes[node].height());
        let sample = |(node, distance): (usize, u32)| {
            let height = in_level(nodes[node].at().into(), node)[1];
            Some(Sample { cell: own_cell(node)?, height, layer: layers.of(node), distance })
        };
        let mut samples =
            Vec::from_iter(distances(&floors.surface).into_iter().enumerate().filter_map(sample));
        samples.sort_by(|a, b| {
            (a.cell[1], a.cell[0]).cmp(&(b.cell[1], b.cell[0])).then(a.height.total_cmp(&b.height))
        });

        let mut walls = Vec::new();
        for ring in &outlines.rings {
            let mut kept = Vec::from_iter(ring.clone().filter(|&at| outlines.is_kept[at]));
            // Near a block's side, places are kept that are no corners.
            let straight = Vec::from_iter(kept.windows(3).filter_map(|three| {
                let [before, at, after] = [0, 1, 2].map(|it| outlines.places[three[it]]);
                ((after - before).normalize_or_zero().perp_dot(at - before).abs() < 0.01)
                    .then_some(three[1])
            }));
            kept.retain(|at| straight.binary_search(at).is_err());
            for (from, to) in kept.iter().copied().zip(kept.iter().copied().skip(1)) {
                let beside = |at: usize| outlines.nodes[at] as usize;
                if (from..to).any(|at| own_cell(beside(at)).is_some()) {
                    let ends = [
                        in_level(outlines.places[from], beside(from)),
                        in_level(outlines.places[to], beside(to - 1)),
                    ];
                    walls.push((ends, layers.of(beside(from))));
                }
            }
        }
        Ok(Sketch { grid: self.grid.clone(), samples, walls })
    }
}

/// For each node, the least number of links to one that has a stop.
fn distances(surface: &Surface) -> Vec<u32> {
    let mut distances = vec![u32::MAX; surface.nodes.len()];
    let mut reached = Vec::from_iter(surface.stops.iter().map(|stop| stop.node as usize));
    reached.retain(|&node| std::mem::replace(&mut distances[node], 0) != 0);
    let mut done = 0;
    while let Some(&node) = reached.get(done) {
        done += 1;
        for other in (0..4).filter_map(|way| surface.neighbor(node, way)) {
            if distances[other] == u32::MAX {
                distances[other] = distances[node] + 1;
                reached.push(other);
            }
        }
    }
    distances
}
