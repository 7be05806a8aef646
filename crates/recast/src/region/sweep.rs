//! Monotone regions: runs of a row that continue exactly one run of the row before.

use std::ops::Range;

use super::{Label, NO_REGION, is_region};
use crate::{CompactHeightfield, Regions, Result, Side, UNWALKABLE};

/// The regions that a run of connected spans touches in the row before.
#[derive(Clone, Copy)]
enum Behind {
    Nothing,
    One { label: Label, contacts: u32 },
    Several,
}

/// Labels the field row by row. The regions have neither holes nor overlaps, but can have slits:
/// walls of no width between two rows. `without_slits` starts a new region at each.
pub(super) fn sweep(field: &CompactHeightfield, without_slits: bool) -> Result<Regions<'_>> {
    let grid = &field.grid;
    let mut labels = vec![NO_REGION; field.len()];
    field.each_border_span(|span, label| labels[span] = label);
    let mut runs = Vec::new();
    let mut run_of = Vec::new();
    let mut run_labels = Vec::new();
    // For each region, its contacts with the present row.
    let mut all_contacts = vec![0u32];
    // The columns of each run, and of each region's last run.
    let mut run_columns = Vec::<Range<u32>>::new();
    let mut last_columns = vec![Range::default()];
    for z in grid.border..grid.depth - grid.border {
        let spans = field.seek(grid.border, z)..field.seek(grid.width - grid.border, z);
        runs.clear();
        run_of.clear();
        run_columns.clear();
        for span in spans.clone() {
            let area = field.areas[span];
            if area == UNWALKABLE {
                run_of.push(None);
                continue;
            }
            let (left, before) =
                (field.neighbor(span, Side::NegativeX), field.neighbor(span, Side::NegativeZ));
            let continued = (left >= spans.start && field.areas[left] == area)
                .then(|| run_of[left - spans.start])
                .flatten();
            let x = u32::from(field.xs[span]);
            let run = continued.unwrap_or_else(|| {
                run_columns.push(x..x);
                runs.push(Behind::Nothing);
                runs.len() - 1
            });
            run_of.push(Some(run));
            run_columns[run].end = x + 1;
            if is_region(labels[before]) && field.areas[before] == area {
                runs[run] = runs[run].touch(labels[before], &mut all_contacts);
            }
        }
        run_labels.clear();
        for (&run, columns) in runs.iter().zip(&run_columns) {
            let side_by_side = |before: &Range<u32>| {
                before.end.min(columns.end).saturating_sub(before.start.max(columns.start))
            };
            let label = match run {
                Behind::One { label, contacts }
                    if contacts == all_contacts[usize::from(label)]
                        && !(without_slits
                            && contacts < side_by_side(&last_columns[usize::from(label)])) =>
                {
                    label
                }
                _ => {
                    all_contacts.push(0);
                    last_columns.push(Range::default());
                    field.next_label(all_contacts.len() - 2)?
                }
            };
            last_columns[usize::from(label)] = columns.clone();
            run_labels.push(label);
        }
        for (label, run) in labels[spans].iter_mut().zip(&run_of) {
            *label = run.map_or(NO_REGION, |run| run_labels[run]);
        }
        // Only this row's regions can be touched by the next.
        run_labels.iter().for_each(|&label| all_contacts[usize::from(label)] = 0);
    }
    Ok(Regions { field, labels, count: all_contacts.len() - 1, overlapping: false })
}

impl Behind {
    fn touch(self, touched: Label, all_contacts: &mut [u32]) -> Self {
        let contacts = match self {
            Self::Nothing => 1,
            Self::One { label, contacts } if label == touched => contacts + 1,
            _ => return Self::Several,
        };
        all_contacts[usize::from(touched)] += 1;
        Self::One { label: touched, contacts }
    }
}
