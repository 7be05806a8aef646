//! Drops a grid of plumb lines through the level, to see what lies above what.

use crate::Level;
use crate::geometry::{self, Vector};

/// Lines along each side of the grid.
const SIDE: usize = 16;
/// Where in its square a line stands: off the middle, which would often be on an edge or a diagonal.
const OFFSET: [f64; 2] = [0.437, 0.581];
/// Ends the probing of a level that stacks large faces by the thousand.
const MAX_HITS: usize = 1 << 15;

/// Where the lines meet the surface, by line and then from the bottom up.
pub(super) struct Columns(Vec<Hit>);

struct Hit {
    line: usize,
    height: f64,
    faces_up: bool,
}

impl Columns {
    pub(super) fn probe(level: &Level, up: usize, [low, high]: [Vector; 2]) -> Self {
        let ground = [(up + 1) % 3, (up + 2) % 3];
        let lines_per_unit = ground.map(|axis| SIDE as f64 / (high[axis] - low[axis]));
        let to_grid = |point: Vector| {
            let along = |side: usize| {
                (point[ground[side]] - low[ground[side]]) * lines_per_unit[side] - OFFSET[side]
            };
            [along(0), along(1), point[up]]
        };
        let mut hits = Vec::new();
        for [a, b, c] in super::sample_solids(level) {
            pierce([to_grid(a), to_grid(b), to_grid(c)], &mut hits);
            if hits.len() > MAX_HITS {
                break;
            }
        }
        hits.sort_by(|a, b| a.line.cmp(&b.line).then(a.height.total_cmp(&b.height)));
        Self(hits)
    }

    fn lines(&self) -> impl Iterator<Item = &[Hit]> {
        self.0.chunk_by(|a, b| a.line == b.line)
    }

    /// Counts the places with room to stand on a face that looks up, and on one that looks down.
    ///
    /// This tells solids that are inside out, whose "floors" are the insides of slabs, from rooms with ceilings.
    pub(super) fn floors(&self, headroom: f64) -> [usize; 2] {
        let mut counts = [0; 2];
        for line in self.lines() {
            // Faces at one height count together, so that a two-sided floor is a floor either way.
            let mut layers = line.chunk_by(|a, b| b.height - a.height < headroom * 1e-3).peekable();
            while let Some(layer) = layers.next() {
                if layers.peek().is_none_or(|above| above[0].height - layer[0].height >= headroom) {
                    counts[0] += usize::from(layer.iter().any(|hit| hit.faces_up));
                    counts[1] += usize::from(layer.iter().any(|hit| !hit.faces_up));
                }
            }
        }
        counts
    }

    /// The rises from each face to the next above it that looks the same way.
    pub(super) fn storeys(&self) -> impl Iterator<Item = f64> {
        self.lines().flat_map(|line| {
            let mut below = [None; 2];
            line.iter().filter_map(move |hit| {
                Some(hit.height - below[usize::from(hit.faces_up)].replace(hit.height)?)
            })
        })
    }
}

/// Records the lines that pass through a triangle, given in grid coordinates with its height last.
fn pierce(triangle: [Vector; 3], hits: &mut Vec<Hit>) {
    let [a, b, c] = triangle;
    let line_after = |position: f64| ((position + 1.0) as u32).min(SIDE as u32) as usize;
    let lines = |side: usize| {
        line_after(a[side].min(b[side]).min(c[side]))..line_after(a[side].max(b[side]).max(c[side]))
    };
    for row in lines(0) {
        for column in lines(1) {
            let point = [row as f64, column as f64, 0.0];
            let weights =
                [[b, c], [c, a], [a, b]].map(|[from, to]| geometry::normal([point, from, to])[2]);
            let total: f64 = weights.iter().sum();
            if weights.iter().all(|weight| weight * total > 0.0) {
                let height = geometry::dot(weights, [a[2], b[2], c[2]]) / total;
                hits.push(Hit { line: row * SIDE + column, height, faces_up: total > 0.0 });
            }
        }
    }
}
