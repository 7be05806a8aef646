//! Drops small islands, and merges small regions into their neighbors.

use smallvec::SmallVec;

use super::overlaps::stacked_regions;
use super::{Label, NO_REGION, is_border, is_region};
use crate::{Regions, Side};

type Ring = SmallVec<[Label; 8]>;

#[derive(Clone, Default)]
struct Region {
    /// 0 once the region has been dropped or merged away.
    spans: usize,
    area: u8,
    /// The labels met on a walk round the outline; [`NO_REGION`] is a wall.
    ring: Ring,
    stacked: Vec<Label>,
    overlaps_itself: bool,
}

/// Regions by label. Rings and stacks keep old labels, and `merged_into` says what became of them.
struct Graph {
    regions: Vec<Region>,
    merged_into: Vec<Label>,
}

pub(super) fn tidy(mut regions: Regions<'_>, merging: bool) -> Regions<'_> {
    let settings = &regions.field.grid.settings;
    let mut graph = Graph::new(&regions);
    graph.drop_small_islands(settings.region_min_cells() as usize);
    while merging && graph.merge_pass(settings.region_merge_cells() as usize) {}
    regions.overlapping =
        graph.regions.iter().any(|region| region.overlaps_itself && region.spans > 0);
    regions.regroup(|label| {
        Some(graph.current(label)).filter(|&label| graph.get(label).spans > 0).unwrap_or(NO_REGION)
    });
    regions
}

impl Graph {
    fn new(labelled: &Regions<'_>) -> Self {
        let mut regions = vec![Region::default(); labelled.count + 1];
        let extents = extents(&labelled.labels, labelled.count);
        let stacked = stacked_regions(labelled);
        labelled.field.threads().fill(&mut regions[1..], |first, part| {
            for (label, region) in (first + 1..).zip(part) {
                let Extent { first_span, spans } = extents[label];
                region.spans = spans as usize;
                region.area = labelled.field.areas[first_span as usize];
                region.ring = walk_ring(labelled, first_span as usize);
                region.overlaps_itself = stacked[label].contains(&(label as Label));
            }
        });
        regions.iter_mut().zip(stacked).for_each(|(region, stacked)| region.stacked = stacked);
        Self { merged_into: (0..regions.len() as Label).collect(), regions }
    }

    fn get(&self, label: Label) -> &Region {
        &self.regions[usize::from(label)]
    }

    fn labels(&self) -> std::ops::Range<Label> {
        1..self.regions.len() as Label
    }

    fn current(&self, mut label: Label) -> Label {
        while is_region(label) && self.merged_into[usize::from(label)] != label {
            label = self.merged_into[usize::from(label)];
        }
        label
    }

    fn drop_small_islands(&mut self, least: usize) {
        let mut seen = vec![false; self.regions.len()];
        let mut island = Vec::new();
        for first in self.labels() {
            if std::mem::replace(&mut seen[usize::from(first)], true) {
                continue;
            }
            island.clear();
            island.push(first);
            let mut spans = 0;
            let mut reaches_border = false;
            let mut next = 0;
            while let Some(&label) = island.get(next) {
                spans += self.get(label).spans;
                for &other in &self.get(label).ring {
                    reaches_border |= is_border(other);
                    if is_region(other) && !std::mem::replace(&mut seen[usize::from(other)], true) {
                        island.push(other);
                    }
                }
                next += 1;
            }
            // An island at the border may be part of something large in the next tile.
            if spans < least && !reaches_border {
                island.iter().for_each(|&label| self.regions[usize::from(label)].spans = 0);
            }
        }
    }

    /// Merges each region that is small, or has no wall, into its smallest neighbor.
    fn merge_pass(&mut self, small: usize) -> bool {
        let mut merged = false;
        for label in self.labels() {
            let region = self.get(label);
            if region.spans == 0
                || region.overlaps_itself
                || (region.spans > small && region.ring.contains(&NO_REGION))
            {
                continue;
            }
            self.refresh_ring(label);
            let mut best: Option<Label> = None;
            for other in self.get(label).ring.clone().into_iter().filter(|&other| is_region(other))
            {
                if best.is_none_or(|best| self.get(other).spans < self.get(best).spans) {
                    self.refresh_ring(other);
                    if self.may_merge(label, other) {
                        best = Some(other);
                    }
                }
            }
            merged |= best.is_some_and(|target| target != label && self.merge(label, target));
        }
        merged
    }

    fn refresh_ring(&mut self, label: Label) {
        let mut ring = std::mem::take(&mut self.regions[usize::from(label)].ring);
        ring.iter_mut().for_each(|other| *other = self.current(*other));
        drop_repeats(&mut ring);
        self.regions[usize::from(label)].ring = ring;
    }

    /// Regions that meet twice would enclose a hole, and stacked ones would overlap.
    fn may_merge(&self, label: Label, other: Label) -> bool {
        let [one, two] = [label, other].map(|it| self.get(it));
        let meetings =
            |region: &Region, with: Label| region.ring.iter().filter(|&&met| met == with).count();
        two.spans > 0
            && !two.overlaps_itself
            && one.area == two.area
            && meetings(one, other) <= 1
            && meetings(two, label) <= 1
            && !one.stacked.iter().any(|&stacked| self.current(stacked) == other)
    }

    /// Fails when `label` lies in a hole of `target`, whose ring then does not meet it.
    fn merge(&mut self, label: Label, target: Label) -> bool {
        let after = |region: Label, met: Label| {
            let ring = &self.get(region).ring;
            let at = ring.iter().position(|&other| other == met)?;
            Some(ring[at + 1..].iter().chain(&ring[..at]).copied())
        };
        let Some((outer, inner)) = after(target, label).zip(after(label, target)) else {
            return false;
        };
        let mut ring: Ring = outer.chain(inner).collect();
        drop_repeats(&mut ring);
        let gone = std::mem::take(&mut self.regions[usize::from(label)]);
        self.merged_into[usize::from(label)] = target;
        let region = &mut self.regions[usize::from(target)];
        (region.ring, region.spans) = (ring, region.spans + gone.spans);
        region.stacked.extend(gone.stacked);
        true
    }
}

#[derive(Clone, Copy, Default)]
struct Extent {
    first_span: u32,
    spans: u32,
}

/// For each label up to `count`. Those of borders are counted with one more.
fn extents(labels: &[Label], count: usize) -> Vec<Extent> {
    const AT_ONCE: usize = 8;
    let mut extents = vec![Extent::default(); count + 2];
    let mut add = |span: usize, label: Label, spans: usize| {
        let extent = &mut extents[usize::from(label).min(count + 1)];
        *extent = Extent { first_span: span as u32, spans: extent.spans + spans as u32 };
    };
    // Backwards, so that the first span is written last.
    let (rest, groups) = labels.as_rchunks::<AT_ONCE>();
    for (number, group) in groups.iter().enumerate().rev() {
        let first = rest.len() + number * AT_ONCE;
        if *group == [group[0]; AT_ONCE] {
            add(first, group[0], AT_ONCE);
        } else {
            (0..AT_ONCE).rev().for_each(|at| add(first + at, group[at], 1));
        }
    }
    rest.iter().enumerate().rev().for_each(|(span, &label)| add(span, label, 1));
    extents
}

fn drop_repeats(ring: &mut Ring) {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
}

/// Walks round a region from its first span, with the outside on one hand.
fn walk_ring(regions: &Regions<'_>, first: usize) -> Ring {
    let field = regions.field;
    let own = regions.labels[first];
    let mut ring = Ring::new();
    let Some(first_side) =
        Side::ALL.into_iter().find(|&side| regions.labels[field.neighbor(first, side)] != own)
    else {
        return ring;
    };
    let mut span = first;
    let mut side = first_side;
    let mut last = own;
    // Links that lead one way only can keep a walk from ever coming back.
    for _ in 0..4 * field.len() {
        let neighbor = field.neighbor(span, side);
        let label = regions.labels[neighbor];
        if label == own {
            (span, side) = (neighbor, side.previous());
        } else {
            if std::mem::replace(&mut last, label) != label {
                ring.push(label);
            }
            side = side.next();
        }
        if span == first && side == first_side {
            break;
        }
    }
    drop_repeats(&mut ring);
    ring
}
