//! How far each span is from the edge of its area.

use crate::{CompactHeightfield, OpenSpan, Side};

/// Each span's smoothed distance to the edge of its area, in half cells.
#[derive(Clone, Debug)]
pub struct DistanceField<'a> {
    pub(super) field: &'a CompactHeightfield,
    pub(super) distances: Vec<u16>,
    /// The greatest distance before smoothing.
    pub(super) greatest: u16,
}

impl DistanceField<'_> {
    /// Every span with its distance.
    pub fn spans(&self) -> impl Iterator<Item = (OpenSpan, u32)> {
        self.field.spans().zip(self.distances[1..].iter().map(|&distance| distance.into()))
    }
}

impl CompactHeightfield {
    /// Measures the distances that the watershed partition follows.
    #[doc(alias = "rcBuildDistanceField")]
    pub fn distance_field(&self) -> DistanceField<'_> {
        let mut sharp = vec![0; self.len()];
        self.chamfer(1..self.len(), &mut sharp[1..], |span, [a, b, c, d]| {
            let same = |other: usize| self.areas[other] == self.areas[span];
            (a.min(b).min(c).min(d) != 0) & same(a) & same(b) & same(c) & same(d)
        });
        let mut distances = vec![0; self.len()];
        self.grid.threads().fill(&mut distances, |first, part| {
            for (span, distance) in (first..).zip(part) {
                *distance =
                    if sharp[span] <= 2 { sharp[span] } else { self.mean_of_nine(&sharp, span) };
            }
        });
        DistanceField { field: self, distances, greatest: sharp.iter().copied().max().unwrap_or(0) }
    }

    /// A span more than one step from the edge has all eight spans around it.
    #[inline(always)]
    fn mean_of_nine(&self, distances: &[u16], span: usize) -> u16 {
        let mut sum = u32::from(distances[span]);
        for (side, neighbor) in Side::ALL.into_iter().zip(self.neighbors(span)) {
            sum += u32::from(distances[neighbor])
                + u32::from(distances[self.neighbor(neighbor, side.next())]);
        }
        ((sum + 5) / 9) as u16
    }
}
