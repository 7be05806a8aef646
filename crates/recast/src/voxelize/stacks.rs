//! The spans of a band's columns while triangles are still being added.
//!
//! A new span merges with every old one that it touches. Old spans do not touch each other, so each
//! can be tested on its own, in any order. Eight columns therefore share pages of four spans each,
//! unsorted, and one vector tests a whole page. Columns are sorted once, when they are taken out.

use fearless_simd::{mask16x32, prelude::*, u16x8, u16x32};
use rustc_hash::FxHashMap;

use super::Span;
use super::cells::Extent;
use super::store::ColumnBlock;
use super::tall::{TallColumn, merged};
use crate::gaps::lanes_of;

/// The columns that share pages.
pub(super) const RUN: usize = 8;
/// The spans that each of them has in one page.
const LAYERS: usize = 4;
/// Times the bits of some columns, this gives the bits of all their slots.
const EVERY_LAYER: u32 = 0x0101_0101;

/// A run with more pages than this becomes [`TallColumn`]s.
const MOST_PAGES: usize = 32;
/// In place of the follower of such a run.
const TALL: u32 = u32::MAX;

/// Slots for spans, by layer and then by column. A column fills them from its first on.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Page {
    bottoms: [u16; LAYERS * RUN],
    /// 0 in an empty slot.
    tops: [u16; LAYERS * RUN],
    areas: [u16; LAYERS * RUN],
}

impl Page {
    const EMPTY: Self = Self { bottoms: [u16::MAX; _], tops: [0; _], areas: [0; _] };
}

#[derive(Default)]
pub(super) struct Stacks {
    runs_in_row: usize,
    run_count: usize,
    climb: u16,
    /// Each run's first page, and then those that were added.
    pages: Vec<Page>,
    /// The page that follows each in its run, or 0.
    followers: Vec<u32>,
    tall: FxHashMap<usize, [TallColumn; RUN]>,
}

impl Stacks {
    /// Every column is empty between bands, so none needs clearing.
    pub(super) fn resized(mut self, width: usize, rows: usize, climb: u16) -> Self {
        let runs_in_row = width.div_ceil(RUN);
        let run_count = runs_in_row * rows;
        self.pages.reserve((2 * run_count).saturating_sub(self.pages.len()));
        self.pages.resize(run_count, Page::EMPTY);
        self.followers.resize(run_count, 0);
        Self { runs_in_row, run_count, climb, ..self }
    }

    #[inline(always)]
    pub(super) fn column(&self, x: usize, row: usize) -> usize {
        row * self.runs_in_row * RUN + x
    }

    /// Adds finished spans to a row.
    #[inline(always)]
    pub(super) fn add_spans<S: Simd>(&mut self, simd: S, row: usize, spans: &[Span]) {
        for span in spans {
            let column = self.column(span.x.into(), row);
            let extents = [u16x8::splat(simd, span.bottom), u16x8::splat(simd, span.top)];
            self.add_run(simd, column / RUN, 1 << (column % RUN), extents, span.area as u8);
        }
    }

    /// Adds a span to each of a run's columns that has a bit in `lanes`.
    #[inline(always)]
    pub(super) fn add_run<S: Simd>(
        &mut self,
        simd: S,
        run: usize,
        lanes: u8,
        [bottoms, tops]: [u16x8<S>; 2],
        area: u8,
    ) {
        if self.followers[run] == TALL {
            return self.add_each(run, lanes, [bottoms.into(), tops.into()], area);
        }
        let bottom = u16x32::block_splat(bottoms);
        let top = u16x32::block_splat(tops);
        let mut unplaced = u32::from(lanes) * EVERY_LAYER;
        let own_slots = unplaced;
        // Slots that a span touches besides the one that it goes into.
        let mut bridged = 0;
        let mut number = run;
        let mut pages = 1;
        loop {
            let page = &mut self.pages[number];
            let old_bottom = u16x32::from_slice(simd, &page.bottoms);
            let old_top = u16x32::from_slice(simd, &page.tops);
            let old_area = u16x32::from_slice(simd, &page.areas);
            let empty = old_top.simd_eq(0).to_bitmask() as u32;
            let touched = (bottom.simd_le(old_top) & old_bottom.simd_le(top)).to_bitmask() as u32;
            let fitting = (touched | empty) & unplaced;
            let above_fitting = fitting << RUN | fitting << (2 * RUN) | fitting << (3 * RUN);
            let chosen = fitting & !above_fitting;
            bridged |= touched & !empty & own_slots & !chosen;

            let is_chosen = mask16x32::from_bitmask(simd, chosen.into());
            let is_within_climb = top.simd_le(old_top.saturating_add(self.climb));
            let new_area =
                is_within_climb.select(old_area, u16x32::splat(simd, 0)).max(u16::from(area));
            is_chosen.select(bottom.min(old_bottom), old_bottom).store_slice(&mut page.bottoms);
            is_chosen.select(top.max(old_top), old_top).store_slice(&mut page.tops);
            is_chosen.select(new_area, old_area).store_slice(&mut page.areas);

            // Only a column that fills this page can have spans in the next.
            if (own_slots & !empty) >> (3 * RUN) == 0 {
                break;
            }
            unplaced &= !(((fitting | above_fitting) >> (3 * RUN)) * EVERY_LAYER);
            if unplaced == 0 && self.followers[number] == 0 {
                break;
            }
            number = self.follower(number);
            pages += 1;
        }
        if bridged != 0 {
            let columns = bridged.to_le_bytes().into_iter().fold(0, |all, layer| all | layer);
            // Adding a span again changes nothing where it is merged already.
            self.add_each(run, columns, [bottoms.into(), tops.into()], area);
        }
        if pages > MOST_PAGES {
            self.make_tall(simd, run);
        }
    }

    #[cold]
    fn add_each(&mut self, run: usize, lanes: u8, [bottoms, tops]: [[u16; RUN]; 2], area: u8) {
        for lane in lanes_of(lanes.into()) {
            let extent = [bottoms[lane], tops[lane]];
            match self.tall.get_mut(&run) {
                Some(columns) => columns[lane].add(extent, area, self.climb),
                None => self.add(run * RUN + lane, extent, area),
            }
        }
    }

    #[cold]
    fn make_tall<S: Simd>(&mut self, simd: S, run: usize) {
        let mut layers = Vec::new();
        self.take_sorted(simd, run, &mut layers);
        self.tall.insert(run, Default::default());
        self.followers[run] = TALL;
        for Layer { bottoms, tops, areas } in layers {
            for lane in (0..RUN).filter(|&lane| tops[lane] > 0) {
                self.add_each(run, 1 << lane, [bottoms.into(), tops.into()], areas[lane] as u8);
            }
        }
    }

    /// Merges one span with every span in the pages that it touches.
    fn add(&mut self, column: usize, extent @ [bottom, top]: Extent, area: u8) {
        let mut all = Span { x: 0, bottom, top, area: area.into() };
        // A page, and a slot in it.
        let mut read = (column / RUN, column % RUN);
        let mut write = read;
        while let old @ Span { top: 1.., .. } = self.pages[read.0].take(read.1) {
            read = self.slot_above(read);
            if old.top < bottom || old.bottom > top {
                self.pages[write.0].put(write.1, old);
                write = self.slot_above(write);
            } else {
                all = merged(all, old, extent, self.climb);
            }
        }
        self.pages[write.0].put(write.1, all);
    }

    fn slot_above(&mut self, (page, slot): (usize, usize)) -> (usize, usize) {
        if slot + RUN < LAYERS * RUN {
            (page, slot + RUN)
        } else {
            (self.follower(page), slot % RUN)
        }
    }

    /// The page after this one, which is added if there is none.
    #[inline(always)]
    fn follower(&mut self, page: usize) -> usize {
        if self.followers[page] == 0 {
            self.add_page(page);
        }
        self.followers[page] as usize
    }

    #[cold]
    fn add_page(&mut self, after: usize) {
        self.followers[after] = self.pages.len() as u32;
        self.pages.push(Page::EMPTY);
        self.followers.push(0);
    }

    /// Empties the first `rows` rows into `block`.
    #[inline(always)]
    pub(super) fn take_rows<S: Simd>(&mut self, simd: S, rows: usize, block: &mut ColumnBlock) {
        let mut layers = Vec::new();
        let mut spans = Vec::new();
        for row in 0..rows {
            let mut count = 0;
            for number in 0..self.runs_in_row {
                let run = row * self.runs_in_row + number;
                if self.followers[run] == TALL {
                    self.followers[run] = 0;
                    spans.truncate(count);
                    let columns = (number * RUN..).zip(self.tall.remove(&run).unwrap_or_default());
                    spans.extend(columns.flat_map(|(x, column)| column.into_spans(x as u16)));
                    count = spans.len();
                    continue;
                }
                self.take_sorted(simd, run, &mut layers);
                if layers.is_empty() {
                    continue;
                }
                if spans.len() < count + layers.len() * RUN {
                    spans.resize(2 * (count + layers.len() * RUN), Span::default());
                }
                count += write(simd, &layers, number * RUN, &mut spans[count..]);
            }
            block.spans.extend_from_slice(&spans[..count]);
            block.end_row();
        }
        self.pages.truncate(self.run_count);
        self.followers.truncate(self.run_count);
    }

    /// Moves a run's spans to `sorted`, each column's lowest first.
    #[inline(always)]
    fn take_sorted<S: Simd>(&mut self, simd: S, run: usize, sorted: &mut Vec<Layer<S>>) {
        sorted.clear();
        let mut number = run;
        loop {
            let page = &mut self.pages[number];
            let follower = std::mem::take(&mut self.followers[number]);
            for slots in (0..LAYERS).map(|layer| layer * RUN..(layer + 1) * RUN) {
                let tops = u16x8::from_slice(simd, &page.tops[slots.clone()]);
                if tops.simd_eq(0).all_true() {
                    return;
                }
                let bottoms = u16x8::from_slice(simd, &page.bottoms[slots.clone()]);
                let areas = u16x8::from_slice(simd, &page.areas[slots.clone()]);
                insert(Layer { bottoms, tops, areas }, sorted);
                page.bottoms[slots.clone()].fill(u16::MAX);
                page.tops[slots.clone()].fill(0);
                page.areas[slots].fill(0);
            }
            if follower == 0 {
                return;
            }
            number = follower as usize;
        }
    }
}

impl Page {
    #[inline(always)]
    fn take(&mut self, slot: usize) -> Span {
        let span =
            Span { x: 0, bottom: self.bottoms[slot], top: self.tops[slot], area: self.areas[slot] };
        self.put(slot, Span { bottom: u16::MAX, ..Span::default() });
        span
    }

    #[inline(always)]
    fn put(&mut self, slot: usize, span: Span) {
        self.bottoms[slot] = span.bottom;
        self.tops[slot] = span.top;
        self.areas[slot] = span.area;
    }
}

/// A span, or none, for each column of a run.
#[derive(Clone, Copy)]
struct Layer<S: Simd> {
    bottoms: u16x8<S>,
    tops: u16x8<S>,
    areas: u16x8<S>,
}

/// One step of an insertion sort, in each column.
#[inline(always)]
fn insert<S: Simd>(mut carried: Layer<S>, sorted: &mut Vec<Layer<S>>) {
    for lower in sorted.iter_mut() {
        let swaps = carried.bottoms.simd_lt(lower.bottoms);
        for (low, high) in [
            (&mut lower.bottoms, &mut carried.bottoms),
            (&mut lower.tops, &mut carried.tops),
            (&mut lower.areas, &mut carried.areas),
        ] {
            (*low, *high) = (swaps.select(*high, *low), swaps.select(*low, *high));
        }
    }
    sorted.push(carried);
}

/// Writes a run's spans by column, and returns how many there are.
#[inline(always)]
fn write<S: Simd>(simd: S, layers: &[Layer<S>], first_x: usize, output: &mut [Span]) -> usize {
    let xs = u16x8::from_fn(simd, |lane| lane as u16) + first_x as u16;
    let mut counts = u16x8::splat(simd, 0);
    for layer in layers {
        counts += layer.tops.min(1);
    }
    let mut starts = [0; RUN];
    let mut total = 0;
    for (start, &count) in starts.iter_mut().zip(counts.as_slice()) {
        *start = total;
        total += usize::from(count);
    }
    // An empty slot lands on a later column's span, which is written after it.
    for (height, layer) in layers.iter().enumerate().rev() {
        let mut spans = [[0; 4]; RUN];
        let planes = [xs, layer.bottoms, layer.tops, layer.areas];
        u16x8::store_four_interleaved(planes, spans.as_flattened_mut());
        for (start, [x, bottom, top, area]) in starts.into_iter().zip(spans) {
            output[start + height] = Span { x, bottom, top, area };
        }
    }
    total
}
