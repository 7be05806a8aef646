//! Which regions lie above one another.
//!
//! A column whose spans all have the regions of their neighbors in the column before shows nothing
//! new. So only the spans at which a region begins in its row are looked at.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u16x32};

use super::{Label, NO_REGION, is_region};
use crate::compact::{BLOCK, Values};
use crate::gaps::lanes_of;
use crate::{Regions, Side};

/// A list of pairs that grows past this is rid of its repeats.
const MOST_PAIRS: usize = 1 << 20;

/// For each label, the regions that share a column with it: itself too, if it overlaps itself.
pub(super) fn stacked_regions(regions: &Regions<'_>) -> Vec<Vec<Label>> {
    let settings = &regions.field.grid.settings;
    // Then two spans of a column can have one neighbor, where their region does not overlap itself.
    let looks_at_all = settings.agent_climb_cells() >= settings.agent_height_cells();
    stacked_regions_with(regions, looks_at_all)
}

fn stacked_regions_with(regions: &Regions<'_>, looks_at_all: bool) -> Vec<Vec<Label>> {
    let threads = regions.field.threads();
    let level = Level::new();
    let bands = threads.map(
        threads.split(regions.field.grid.depth),
        |band| dispatch!(level, simd => pairs_in(simd, regions, band, looks_at_all)),
    );
    let mut stacked = vec![Vec::new(); regions.count + 1];
    for [one, other] in bands.into_iter().flatten() {
        stacked[usize::from(one)].push(other);
        stacked[usize::from(other)].push(one);
    }
    for others in &mut stacked {
        others.sort_unstable();
        others.dedup();
    }
    stacked
}

/// The pairs of regions that share a column in these rows, some more than once.
#[inline(always)]
fn pairs_in<S: Simd>(
    simd: S,
    regions: &Regions<'_>,
    rows: Range<usize>,
    looks_at_all: bool,
) -> Vec<[Label; 2]> {
    let field = regions.field;
    let all_labels = Values::of_all(&regions.labels);
    let mut pairs = Vec::new();
    // The same pairs come row after row; a small table of recent ones drops most repeats.
    let mut recent = [[NO_REGION; 2]; 256];
    let mut buffer = Vec::new();
    for z in rows {
        let row = field.row(z);
        let xs = &field.xs[row.clone()];
        if xs.iter().zip(xs.iter().skip(1)).fold(true, |all, (a, b)| all & (a != b)) {
            continue;
        }
        let before = field.fetch(Side::NegativeX, z..z + 1, all_labels, NO_REGION, &mut buffer);
        let labels = &regions.labels[row.start..];
        for first in (0..row.len()).step_by(BLOCK) {
            let own = labels.get(first..first + BLOCK).filter(|_| !looks_at_all);
            let mut begins = u64::MAX >> (64 - BLOCK.min(row.len() - first));
            if let Some(own) = own {
                let own = u16x32::from_slice(simd, own);
                let before = u16x32::from_slice(simd, &before.values[first..first + BLOCK]);
                begins &= (own.simd_ne(before) & own.simd_ne(NO_REGION)).to_bitmask();
            }
            for span in lanes_of(begins).map(|lane| first + lane) {
                let is_in_column = |&other: &usize| xs[other] == xs[span];
                let mut note = |other: usize| {
                    let pair = [labels[span], labels[other]];
                    let place = usize::from(pair[0].wrapping_mul(17) ^ pair[1]) % recent.len();
                    if std::mem::replace(&mut recent[place], pair) != pair
                        && pair.into_iter().all(is_region)
                    {
                        pairs.push(pair);
                    }
                };
                (0..span).rev().take_while(is_in_column).for_each(&mut note);
                (span + 1..xs.len()).take_while(is_in_column).for_each(note);
            }
        }
        if pairs.len() > MOST_PAIRS {
            pairs.sort_unstable();
            pairs.dedup();
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Settings, slabs};

    #[test]
    fn where_regions_begin_shows_every_pair() {
        for seed in 0..30 {
            let field =
                slabs::heap(seed, 40, [16.0, 12.0, 16.0], &Settings::default()).compact().unwrap();
            let regions = field.partition().unwrap();
            let stacked = stacked_regions_with(&regions, false);
            assert!(stacked.iter().any(|others| !others.is_empty()));
            assert_eq!(stacked, stacked_regions_with(&regions, true), "seed {seed}");
        }
    }
}
