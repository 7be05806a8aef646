//! Which regions lie above one another.

use super::{Label, is_region};
use crate::Regions;

/// For each label, the regions that share a column with it: itself too, if it overlaps itself.
pub(super) fn stacked_regions(regions: &Regions<'_>) -> Vec<Vec<Label>> {
    let field = regions.field;
    let labels = &regions.labels[..];
    let threads = field.threads();
    let bands = threads.map(threads.split(field.grid.depth), |band| {
        let mut pairs = Vec::new();
        // The same pairs come column after column; a small table of recent ones drops most repeats.
        let mut recent = [0u32; 1024];
        for z in band {
            let xs = &field.xs[field.row(z)];
            let labels = &labels[field.row(z)];
            for upper in 1..xs.len() {
                if xs[upper] != xs[upper - 1] || !is_region(labels[upper]) {
                    continue;
                }
                for lower in (0..upper).rev().take_while(|&lower| xs[lower] == xs[upper]) {
                    let pair = u32::from(labels[upper]) << 16 | u32::from(labels[lower]);
                    if std::mem::replace(
                        &mut recent[(pair.wrapping_mul(0x9e37_79b9) >> 22) as usize],
                        pair,
                    ) != pair
                        && is_region(labels[lower])
                    {
                        pairs.push((labels[upper], labels[lower]));
                    }
                }
            }
            if pairs.len() > 1 << 20 {
                pairs.sort_unstable();
                pairs.dedup();
            }
        }
        pairs
    });
    let mut stacked = vec![Vec::new(); regions.count + 1];
    for (upper, lower) in bands.into_iter().flatten() {
        stacked[usize::from(upper)].push(lower);
        stacked[usize::from(lower)].push(upper);
    }
    for others in &mut stacked {
        others.sort_unstable();
        others.dedup();
    }
    stacked
}
