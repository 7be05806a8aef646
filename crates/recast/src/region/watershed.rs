//! Regions that grow outwards from the most open ground, one level of distance at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::levels::Levels;
use super::{Label, NO_REGION, is_border, merge};
use crate::parallel::ranges;
use crate::{CompactHeightfield, DistanceField, Regions, Result, Side, UNWALKABLE};

/// How far regions spread into a level before what is left of it starts new ones.
const ROUNDS_PER_LEVEL: usize = 8;
/// Spans left over from earlier levels wait behind the new ones, but go back into row order at
/// every eighth level. The order decides where new regions start.
const LEVELS_BETWEEN_SORTS: usize = 8;

const BATCH: usize = 64;

/// A span's label in the low half, and in the high half a strength that falls by one with each
/// step from where its region began. Borders and unclaimed spans have no strength.
type Claim = u32;

const UNCLAIMED: Claim = 0;
const STEP: Claim = 1 << 16;

impl<'a> DistanceField<'a> {
    /// Splits the walkable surface into regions that grow outwards from the most open ground.
    ///
    /// # Errors
    /// The tile needs more than 65,531 regions.
    #[doc(alias = "rcBuildRegions")]
    pub fn watershed(&self) -> Result<Regions<'a>> {
        self.clone().into_regions()
    }

    pub(super) fn into_regions(self) -> Result<Regions<'a>> {
        let mut basins = Basins::new(&self);
        let count = usize::from(self.greatest).div_ceil(2);
        let parts = basins.spans_by_level(count);
        let mut waiting = Vec::new();
        for (turn, level) in (0..count).rev().enumerate() {
            let left_over = waiting.len();
            parts.iter().for_each(|part| waiting.extend(part.spans_of(level)));
            waiting.rotate_left(left_over);
            if turn % LEVELS_BETWEEN_SORTS == 0 {
                waiting.sort();
            }
            basins.spread(&mut waiting, level);
            basins.start_regions(&waiting, level)?;
        }
        drop(parts);
        basins.spread(&mut waiting, 0);
        let Basins { claims, count, .. } = basins;
        // The distances have done their work, and their memory takes the labels.
        let mut labels = self.distances;
        labels.iter_mut().zip(claims).for_each(|(label, claim)| *label = claim as Label);
        Ok(merge::tidy(Regions { field: self.field, labels, count, overlapping: false }, true))
    }
}

struct Basins<'a> {
    field: &'a CompactHeightfield,
    distances: &'a [u16],
    claims: Vec<Claim>,
    count: usize,
    offers: Vec<Claim>,
    stack: Vec<u32>,
}

impl<'a> Basins<'a> {
    fn new(distances: &'a DistanceField<'_>) -> Self {
        let field = distances.field;
        let mut claims = vec![UNCLAIMED; field.len()];
        field.each_border_span(|span, label| claims[span] = label.into());
        Self {
            field,
            distances: &distances.distances,
            claims,
            count: 0,
            offers: Vec::new(),
            stack: Vec::new(),
        }
    }

    /// The spans to be claimed, in `count` levels of one whole cell of distance.
    fn spans_by_level(&self, count: usize) -> Vec<Levels> {
        let highest = count.saturating_sub(1) as u16;
        let sort = |levels: &mut Vec<u16>, part: Range<usize>| {
            levels.resize(part.len(), 0);
            let spans = self.distances[part.clone()].iter().zip(&self.field.areas[part.clone()]);
            // Only borders have claims yet. Without any, a look would map every page of them twice.
            let claims = &self.claims[if self.field.grid.border > 0 { part.clone() } else { 0..0 }];
            dispatch!(Level::new(), _simd => {
                for (level, (&distance, &area)) in levels.iter_mut().zip(spans) {
                    *level = select_unpredictable(area != UNWALKABLE, (distance / 2).min(highest), count as u16);
                }
                for (level, &claim) in levels.iter_mut().zip(claims) {
                    *level = select_unpredictable(claim == UNCLAIMED, *level, count as u16);
                }
            });
            Levels::sort(part.start as u32, levels, count)
        };
        self.field.threads().map_with(ranges(self.field.len(), Levels::MOST_SPANS), Vec::new, sort)
    }

    /// Lets the regions take over waiting spans, and leaves in `waiting` those that none reached.
    fn spread(&mut self, waiting: &mut Vec<u32>, level: usize) {
        for _ in 0..ROUNDS_PER_LEVEL {
            // Above level 0 a span is away from its area's edge, so its neighbors share its area.
            let grew =
                if level == 0 { self.round::<true>(waiting) } else { self.round::<false>(waiting) };
            if !grew {
                return;
            }
        }
        if level == 0 {
            self.spread_along_narrows(waiting);
        }
    }

    /// One step of growth, in which every span sees the claims from before the step.
    fn round<const CHECK_AREAS: bool>(&mut self, waiting: &mut Vec<u32>) -> bool {
        let mut offers = std::mem::take(&mut self.offers);
        offers.clear();
        let mut links = [[0; 4]; BATCH];
        for batch in waiting.chunks(BATCH) {
            // A level's spans are scattered over the field. A tight loop overlaps their cache misses.
            links
                .iter_mut()
                .zip(batch)
                .for_each(|(links, &span)| *links = self.field.links.offsets(span as usize));
            offers.extend(
                batch
                    .iter()
                    .zip(&links)
                    .map(|(&span, links)| self.best_offer::<CHECK_AREAS>(span as usize, links)),
            );
        }
        let claims = &mut self.claims[..];
        let spans = &mut waiting[..];
        let mut kept = 0;
        for (place, &offer) in (0..spans.len()).zip(&offers) {
            let span = spans[place];
            claims[span as usize] = offer;
            spans[kept] = span;
            kept += usize::from(offer == UNCLAIMED);
        }
        self.offers = offers;
        let grew = kept < waiting.len();
        waiting.truncate(kept);
        grew
    }

    /// The span's own claim if it has one, else that of its strongest neighbor, one step weaker.
    #[inline(always)]
    fn best_offer<const CHECK_AREAS: bool>(&self, span: usize, links: &[i32; 4]) -> Claim {
        let offer = |side: usize| {
            // A missing neighbor is the span itself here, which offers it nothing new.
            let neighbor = span.wrapping_add_signed(links[side] as isize);
            let same_area = !CHECK_AREAS || self.field.areas[neighbor] == self.field.areas[span];
            select_unpredictable(same_area, self.claims[neighbor], UNCLAIMED)
        };
        // Of equal strengths the first wins.
        let stronger = |a: Claim, b: Claim| select_unpredictable(b > (a | (STEP - 1)), b, a);
        let best = stronger(stronger(offer(0), offer(1)), stronger(offer(2), offer(3)));
        let best = stronger(UNCLAIMED, best);
        let weaker = if best >= 2 * STEP { best - STEP } else { best };
        select_unpredictable(self.claims[span] == UNCLAIMED, weaker, self.claims[span])
    }

    /// Spreads to the end, looking only at spans beside new claims: rounds over everything that
    /// waits would take quadratic time along a narrow path.
    fn spread_along_narrows(&mut self, waiting: &mut Vec<u32>) {
        let mut watchers: Vec<(u32, u32)> = waiting
            .iter()
            .flat_map(|&span| {
                self.field.neighbors(span as usize).map(|neighbor| (neighbor as u32, span))
            })
            .collect();
        watchers.sort_unstable();
        let mut frontier = waiting.clone();
        while !frontier.is_empty() {
            let mut claimed = frontier.clone();
            self.round::<true>(&mut frontier);
            claimed.retain(|&span| self.claims[span as usize] != UNCLAIMED);
            frontier.clear();
            for span in claimed {
                let first = watchers.partition_point(|&(watched, _)| watched < span);
                let beside = watchers[first..]
                    .iter()
                    .take_while(|&&(watched, _)| watched == span)
                    .map(|&(_, watcher)| watcher);
                frontier
                    .extend(beside.filter(|&watcher| self.claims[watcher as usize] == UNCLAIMED));
            }
            frontier.sort_unstable();
            frontier.dedup();
        }
        waiting.retain(|&span| self.claims[span as usize] == UNCLAIMED);
    }

    fn start_regions(&mut self, waiting: &[u32], level: usize) -> Result<()> {
        for &span in waiting {
            if self.claims[span as usize] == UNCLAIMED
                && !self.touches_another(span as usize, NO_REGION)
            {
                let label = self.field.next_label(self.count)?;
                self.flood(span, label, 2 * level.saturating_sub(1) as u16);
                self.count += 1;
            }
        }
        Ok(())
    }

    /// Claims the spans at `least` distance or more around `seed`, short of other regions.
    fn flood(&mut self, seed: u32, label: Label, least: u16) {
        let claim = !(STEP - 1) | Claim::from(label);
        let area = self.field.areas[seed as usize];
        self.claims[seed as usize] = claim;
        self.stack.push(seed);
        while let Some(span) = self.stack.pop() {
            if self.touches_another(span as usize, label) {
                self.claims[span as usize] = UNCLAIMED;
                continue;
            }
            for neighbor in self.field.neighbors(span as usize) {
                if (self.claims[neighbor] == UNCLAIMED)
                    & (self.distances[neighbor] >= least)
                    & (self.field.areas[neighbor] == area)
                {
                    self.claims[neighbor] = claim;
                    self.stack.push(neighbor as u32);
                }
            }
        }
    }

    /// Whether one of the eight spans around has the same area and another label. A border
    /// counts only across a corner.
    #[inline(always)]
    fn touches_another(&self, span: usize, own: Label) -> bool {
        let field = self.field;
        let mut touches = false;
        let alike = |other: usize| field.areas[other] == field.areas[span];
        let foreign = |label: Label| (label != NO_REGION) & (label != own);
        for (side, neighbor) in Side::ALL.into_iter().zip(field.neighbors(span)) {
            let label = self.claims[neighbor] as Label;
            let corner = field.neighbor(neighbor, side.next());
            touches |= alike(neighbor)
                & !is_border(label)
                & (foreign(label) | (alike(corner) & foreign(self.claims[corner] as Label)));
        }
        touches
    }
}
