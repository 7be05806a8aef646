//! Triangles sorted into the parts of a level that they reach.

use std::ops::Range;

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
        triangles: impl Iterator<Item = u32> + Clone,
        reach: impl Fn(u32) -> [Range<u32>; 2],
    ) -> Self {
        let across = across as usize;
        let visit = |each: &mut dyn FnMut(usize, u32)| {
            for triangle in triangles.clone() {
                let [columns, rows] = reach(triangle);
                for row in rows {
                    columns
                        .clone()
                        .for_each(|column| each(row as usize * across + column as usize, triangle));
                }
            }
        };
        // Each count sits two places on, so that filling moves every start to where it belongs.
        let mut starts = vec![0; across * down as usize + 2];
        visit(&mut |bin, _| starts[bin + 2] += 1);
        for bin in 2..starts.len() {
            starts[bin] += starts[bin - 1];
        }
        let mut sorted = vec![0; starts[starts.len() - 1]];
        visit(&mut |bin, triangle| {
            sorted[starts[bin + 1]] = triangle;
            starts[bin + 1] += 1;
        });
        Self { starts, triangles: sorted }
    }

    pub(crate) fn get(&self, bin: usize) -> &[u32] {
        &self.triangles[self.starts[bin]..self.starts[bin + 1]]
    }
}
