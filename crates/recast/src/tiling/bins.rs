//! Triangles sorted into the parts of a level that they reach.

use std::ops::Range;

use crate::parallel::Threads;

/// Triangle numbers for each cell of a table of bins, in ascending order, which keeps the bits.
#[derive(Clone, Debug)]
pub(crate) struct Bins {
    starts: Vec<usize>,
    triangles: Vec<u32>,
}

impl Bins {
    /// Puts each of `triangles` into the columns and rows of bins that `reach` gives for it.
    pub(crate) fn new(
        [across, down]: [u32; 2],
        triangles: &[u32],
        threads: Threads,
        reach: impl Fn(u32) -> [Range<u32>; 2] + Sync,
    ) -> Self {
        let parts = threads.map(threads.split(triangles.len()), |part| {
            let mut entries = Vec::with_capacity(part.len() + part.len() / 4);
            for &triangle in &triangles[part] {
                let [columns, rows] = reach(triangle);
                for row in rows {
                    for column in columns.clone() {
                        entries.push((row * across + column, triangle));
                    }
                }
            }
            entries
        });
        // Each count sits two places on, so that filling moves every start to where it belongs.
        let mut starts = vec![0; across as usize * down as usize + 2];
        parts.iter().flatten().for_each(|&(bin, _)| starts[bin as usize + 2] += 1);
        for bin in 2..starts.len() {
            starts[bin] += starts[bin - 1];
        }
        let mut sorted = vec![0; starts[starts.len() - 1]];
        parts.iter().flatten().for_each(|&(bin, triangle)| {
            sorted[starts[bin as usize + 1]] = triangle;
            starts[bin as usize + 1] += 1;
        });
        Self { starts, triangles: sorted }
    }

    pub(crate) fn get(&self, bin: usize) -> &[u32] {
        &self.triangles[self.starts[bin]..self.starts[bin + 1]]
    }
}
