//! Monotone regions: runs of a row that continue exactly one run of the row before.

use super::{Label, NO_REGION, is_region};
use crate::{CompactHeightfield, Error, Regions, Side, UNWALKABLE};

/// The regions that a run of connected spans touches in the row before.
#[derive(Clone, Copy)]
enum Behind {
    Nothing,
    One { label: Label, contacts: u32 },
    Several,
}

/// Labels the field row by row. The regions have neither holes nor overlaps.
pub(super) fn sweep(field: &CompactHeightfield) -> Result<Regions<'_>, Error> {
    let (grid, mut labels) = (&field.grid, vec![NO_REGION; field.len()]);
    field.each_border_span(|span, label| labels[span] = label);
    let (mut runs, mut run_of, mut run_labels) = (Vec::new(), Vec::new(), Vec::new());
    // For each region, its contacts with the present row.
    let mut all_contacts = vec![0u32];
    for z in grid.border..grid.depth - grid.border {
        let spans = field.seek(grid.border, z)..field.seek(grid.width - grid.border, z);
        runs.clear();
        run_of.clear();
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
            let run = continued.unwrap_or_else(|| {
                runs.push(Behind::Nothing);
                runs.len() - 1
            });
            run_of.push(Some(run));
            if is_region(labels[before]) && field.areas[before] == area {
                runs[run] = runs[run].touch(labels[before], &mut all_contacts);
            }
        }
        run_labels.clear();
        for &run in &runs {
            run_labels.push(match run {
                Behind::One { label, contacts } if contacts == all_contacts[usize::from(label)] => {
                    label
                }
                _ => {
                    all_contacts.push(0);
                    field.next_label(all_contacts.len() - 2)?
                }
            });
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
