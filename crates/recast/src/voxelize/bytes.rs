//! A heightfield's spans as bytes, to keep and bake again later.
//!
//! Little-endian: a version byte, each row's span count (`u32`), then seven planes of one byte for
//! each span: the step in x from the row's previous span, the change in top, the thickness (each a
//! wrapping `u16`, low plane first) and the area. Planes of small differences compress well.

use super::Span;
use super::store::{ColumnBlock, Rows};
use crate::{Error, ErrorKind, Grid, Heightfield, Result, WALKABLE};

const VERSION: u8 = 1;
const PLANES: usize = 7;

impl Heightfield {
    /// The spans as bytes that every later version reads. They leave out the grid, and compress well.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![VERSION];
        bytes.extend(self.rows.iter().flat_map(|row| (row.len() as u32).to_le_bytes()));
        let start = bytes.len();
        let count = self.rows.iter().map(<[Span]>::len).sum::<usize>();
        bytes.resize(start + count * PLANES, 0);
        let mut index = start;
        for row in self.rows.iter() {
            let mut previous = Span::default();
            for &span in row {
                let [step, rise, thickness] = [
                    span.x - previous.x,
                    span.top.wrapping_sub(previous.top),
                    span.top - span.bottom,
                ]
                .map(u16::to_le_bytes);
                for (plane, byte) in [
                    step[0],
                    step[1],
                    rise[0],
                    rise[1],
                    thickness[0],
                    thickness[1],
                    span.area as u8,
                ]
                .into_iter()
                .enumerate()
                {
                    bytes[index + plane * count] = byte;
                }
                (previous, index) = (span, index + 1);
            }
        }
        bytes
    }

    /// Reads the bytes of [`Self::to_bytes`] back into the grid that they came from.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidData`] if they are cut short, damaged or do not fit the grid.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8], grid: &Grid) -> Result<Self> {
        let message =
            "the stored voxels are damaged or belong to another tile; bake the level again";
        let rows =
            read_rows(bytes, grid).ok_or_else(|| Error::new(ErrorKind::InvalidData, message))?;
        Ok(Self { grid: grid.clone(), rows })
    }
}

fn read_rows(bytes: &[u8], grid: &Grid) -> Option<Rows> {
    let (counts, planes) = bytes.strip_prefix(&[VERSION])?.split_at_checked(grid.depth * 4)?;
    let counts = counts.as_chunks().0.iter().map(|&count| u32::from_le_bytes(count) as usize);
    let total = counts.clone().try_fold(0, usize::checked_add)?;
    if total.checked_mul(PLANES)? != planes.len() {
        return None;
    }
    let plane = |plane: usize| &planes[plane * total..][..total];
    let wide = |low: usize| {
        plane(low).iter().zip(plane(low + 1)).map(|(&low, &high)| u16::from_le_bytes([low, high]))
    };
    // The planes are first put side by side as they are, in a loop that vectorizes.
    let mut block = ColumnBlock::with_capacity(grid.depth, total);
    let fields = wide(0).zip(wide(2)).zip(wide(4)).zip(plane(6));
    let differences: Vec<Span> = fields
        .map(|(((x, top), bottom), &area)| Span { x, bottom, top, area: area.into() })
        .collect();
    let mut rest = &differences[..];
    let mut sound = true;
    for count in counts {
        let mut previous = Span::default();
        block.spans.extend(rest.split_off(..count)?.iter().map(
            |&Span { x: step, bottom: thickness, top: rise, area }| {
                let x = previous.x.saturating_add(step);
                let top = previous.top.wrapping_add(rise);
                let span = Span { x, bottom: top.wrapping_sub(thickness), top, area };
                let is_apart = (previous.top == 0) | (step > 0) | (span.bottom > previous.top);
                sound &= is_apart & (span.bottom < top) & (area <= WALKABLE.into());
                previous = span;
                span
            },
        ));
        sound &= usize::from(previous.x) < grid.width;
        block.end_row();
    }
    sound.then(|| Rows::new(vec![block]))
}
