//! Where a heightfield's spans are kept.
//!
//! Rows lie end to end in few large blocks. An allocation for each row would cost a small tile its
//! time, and a large one its memory: allocators keep freed small pieces, which the large arrays of
//! later stages cannot use.

use super::Span;

/// Rows that follow each other.
#[derive(Clone, Debug)]
pub(crate) struct ColumnBlock {
    pub(super) spans: Vec<Span>,
    /// Where each row starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl ColumnBlock {
    pub(super) fn with_capacity(rows: usize, spans: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { spans: Vec::with_capacity(spans), starts }
    }

    /// Makes a row of the spans that were added since the last one.
    pub(super) fn end_row(&mut self) {
        self.starts.push(self.spans.len());
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn row_mut(&mut self, row: usize) -> &mut [Span] {
        &mut self.spans[self.starts[row]..self.starts[row + 1]]
    }
}

/// Each row's spans, by column and then upwards. Empty columns take no room and no time.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// All but the last have the same number of rows.
    blocks: Vec<ColumnBlock>,
}

impl Rows {
    pub(super) fn new(blocks: Vec<ColumnBlock>) -> Self {
        Self { blocks }
    }

    /// `count` rows, each of what `fill` appends for it.
    pub(super) fn from_fn(count: usize, mut fill: impl FnMut(usize, &mut Vec<Span>)) -> Self {
        let mut block = ColumnBlock::with_capacity(count, 0);
        for z in 0..count {
            fill(z, &mut block.spans);
            block.end_row();
        }
        Self::new(vec![block])
    }

    /// A row beyond the last is empty.
    #[inline]
    pub(crate) fn get(&self, z: usize) -> &[Span] {
        let (block, row) = self.place(z);
        let block = self.blocks.get(block).filter(|block| row < block.len());
        block.map_or(&[], |block| &block.spans[block.starts[row]..block.starts[row + 1]])
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, z: usize) -> &mut [Span] {
        let (block, row) = self.place(z);
        self.blocks[block].row_mut(row)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Span]> + Clone {
        self.blocks
            .iter()
            .flat_map(|block| block.starts.windows(2).map(|row| &block.spans[row[0]..row[1]]))
    }

    #[inline]
    fn place(&self, z: usize) -> (usize, usize) {
        let rows = self.blocks[0].len();
        (z / rows, z % rows)
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
