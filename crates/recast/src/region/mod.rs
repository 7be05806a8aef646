//! Splits the walkable surface into regions that each become one outline.

mod distance;
mod layers;
mod levels;
mod merge;
mod overlaps;
mod sweep;
mod watershed;

pub use distance::DistanceField;

use crate::{CompactHeightfield, Error, Grid, OpenSpan, Partition, Result, UNWALKABLE};

/// A span's region: [`NO_REGION`], a number from 1, or one of the tile's four borders.
pub(crate) type Label = u16;

pub(crate) const NO_REGION: Label = 0;
const FIRST_BORDER: Label = Label::MAX - 3;

#[inline(always)]
pub(crate) fn is_border(label: Label) -> bool {
    label >= FIRST_BORDER
}

/// Whether the label is a region of the tile's own.
#[inline(always)]
pub(crate) fn is_region(label: Label) -> bool {
    label.wrapping_sub(1) < FIRST_BORDER - 1
}

/// The region of every span of a [`CompactHeightfield`].
#[derive(Clone, Debug)]
pub struct Regions<'a> {
    pub(crate) field: &'a CompactHeightfield,
    pub(crate) labels: Vec<Label>,
    pub(crate) count: usize,
    /// Whether a region lies over itself, as on a spiral stair.
    pub(crate) overlapping: bool,
}

impl Regions<'_> {
    /// The number of regions. They are numbered from 1.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Every span with its region. Unwalkable ground, dropped islands and the border have none.
    pub fn spans(&self) -> impl Iterator<Item = (OpenSpan, Option<u32>)> {
        self.field
            .spans()
            .zip(self.labels[1..].iter().map(|&label| is_region(label).then_some(label.into())))
    }

    /// Gives each region the number of the group that `group_of` puts it in, or drops it for
    /// [`NO_REGION`]. Groups are numbered in the order of their first regions.
    fn regroup(&mut self, group_of: impl Fn(Label) -> Label) {
        let mut numbers = vec![NO_REGION; self.count + 1];
        let mut table = numbers.clone();
        let mut groups = 0;
        for (label, entry) in (0..).zip(&mut table).skip(1) {
            let group = usize::from(group_of(label));
            if group != 0 && numbers[group] == NO_REGION {
                groups += 1;
                numbers[group] = groups;
            }
            *entry = numbers[group];
        }
        self.count = groups.into();
        self.field.threads().fill(&mut self.labels, |_, labels| {
            for label in labels {
                *label = table.get(usize::from(*label)).copied().unwrap_or(*label);
            }
        });
    }
}

impl CompactHeightfield {
    /// Splits the walkable surface into regions, in the way that the settings choose.
    ///
    /// # Errors
    /// The tile needs more than 65,531 regions.
    #[doc(
        alias = "rcBuildRegions",
        alias = "rcBuildRegionsMonotone",
        alias = "rcBuildLayerRegions"
    )]
    pub fn partition(&self) -> Result<Regions<'_>> {
        match self.grid.settings.partition() {
            Partition::Watershed => self.distance_field().into_regions(),
            Partition::Monotone => self.monotone(true),
            Partition::Layers => Ok(layers::join(sweep::sweep(self, false)?)),
        }
    }

    /// Without `merging`, every region's exact outline is a simple polygon.
    pub(crate) fn monotone(&self, merging: bool) -> Result<Regions<'_>> {
        Ok(merge::tidy(sweep::sweep(self, !merging)?, merging))
    }

    /// Calls `paint` for each walkable span of the border. The rows at both ends take the corners.
    fn each_border_span(&self, mut paint: impl FnMut(usize, Label)) {
        let Grid { width, depth, border, .. } = self.grid;
        if border == 0 {
            return;
        }
        let mut paint_all = |spans: std::ops::Range<usize>, side: Label| {
            spans
                .filter(|&span| self.areas[span] != UNWALKABLE)
                .for_each(|span| paint(span, FIRST_BORDER + side));
        };
        for z in border..depth - border {
            paint_all(self.row(z).start..self.seek(border, z), 0);
            paint_all(self.seek(width - border, z)..self.row(z).end, 1);
        }
        paint_all(self.rows(0..border), 2);
        paint_all(self.rows(depth - border..depth), 3);
    }

    /// The label for one more region than `count`.
    fn next_label(&self, count: usize) -> Result<Label> {
        let limit = usize::from(FIRST_BORDER) - 1;
        if count < limit {
            Ok(count as Label + 1)
        } else {
            Err(Error::too_complex("regions", limit, self.grid.side()))
        }
    }
}
