//! The spans of a band's columns while triangles are still being added.

use fearless_simd::{prelude::*, u32x8};

use super::Span;
use super::store::Block;
use crate::gaps::lanes_of;

/// The columns that one vector of additions covers.
pub(super) const RUN: usize = 8;

/// A bottom in the low half and a top in the high half; 0 for no span.
pub(super) type Extent = u32;

pub(super) fn extent(bottom: u16, top: u16) -> Extent {
    u32::from(top) << 16 | u32::from(bottom)
}

/// Where the spans of a column that has had several are in the arena.
#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    len: u16,
    /// The place of the current span, which is out of date in the arena.
    current: u16,
    room: u16,
}

/// Most additions only widen the span that was last added to, so each column keeps that span in
/// dense planes, where a whole run of columns is merged at once.
#[derive(Default)]
pub(super) struct Stacks {
    width: usize,
    climb: u16,
    current: Vec<Extent>,
    areas: Vec<u32>,
    /// How far the current span can grow before it touches another: the least bottom in the low
    /// half, and the complement of the greatest top in the high half.
    limits: Vec<u32>,
    /// One more than the column's place in `lists`, or 0.
    list_numbers: Vec<u32>,
    lists: Vec<List>,
    arena: Vec<Span>,
}

impl Stacks {
    /// Every column is empty between bands, so planes that are large enough need no clearing.
    pub(super) fn resized(mut self, width: usize, rows: usize, climb: u16) -> Self {
        let length = width * rows + RUN;
        for plane in [&mut self.current, &mut self.areas, &mut self.limits, &mut self.list_numbers]
        {
            if plane.len() < length {
                *plane = vec![0; length];
            }
        }
        Self { width, climb, ..self }
    }

    pub(super) fn column(&self, x: usize, row: usize) -> usize {
        row * self.width + x
    }

    /// Adds a span, or none, to each of the columns from `first` on.
    #[inline(always)]
    pub(super) fn add_run<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        extents: &[Extent; RUN],
        area: u8,
    ) {
        let columns = first..first + RUN;
        let new = u32x8::from_slice(simd, extents);
        let (current, areas) =
            (&mut self.current[columns.clone()], &mut self.areas[columns.clone()]);
        let (old, old_area) = (u32x8::from_slice(simd, current), u32x8::from_slice(simd, areas));
        let limits = u32x8::from_slice(simd, &self.limits[columns]);
        let bottom = new & 0xffff;
        let top = new >> 16;
        let old_bottom = old & 0xffff;
        let old_top = old >> 16;

        let present = new.simd_ne(0);
        let empty = old.simd_eq(0);
        let touches = bottom.simd_le(old_top) & top.simd_ge(old_bottom);
        let only_widens = present
            & (empty | (touches & bottom.simd_ge(limits & 0xffff) & top.simd_le(!limits >> 16)));
        let top = top.max(old_top);
        only_widens
            .select(empty.select(bottom, bottom.min(old_bottom)) | (top << 16), old)
            .store_slice(current);
        let kept_area =
            (top - old_top).simd_le(u32::from(self.climb)).select(old_area, u32x8::splat(simd, 0));
        only_widens.select(kept_area.max(u32::from(area)), old_area).store_slice(areas);
        for lane in lanes_of((present & !only_widens).to_bitmask()) {
            self.add(first + lane, extents[lane % RUN], area);
        }
    }

    /// Merges a span with every span that it touches, from the bottom up.
    #[inline(never)]
    pub(super) fn add(&mut self, column: usize, added: Extent, area: u8) {
        let mut new = span(added, area.into());
        let current = span(self.current[column], self.areas[column]);
        if self.list_numbers[column] == 0 {
            self.lists.push(List {
                start: self.arena.len() as u32,
                len: u16::from(current.top > 0),
                current: 0,
                room: 4,
            });
            self.arena.extend([current; 4]);
            self.list_numbers[column] = self.lists.len() as u32;
        }
        let list = &mut self.lists[self.list_numbers[column] as usize - 1];
        if list.len == list.room {
            grow(list, &mut self.arena);
        }
        let len = usize::from(list.len);
        let spans = &mut self.arena[list.start as usize..][..len + 1];
        spans[usize::from(list.current)] = current;

        // Levels are mostly modeled from the ground up, so the search can usually start here.
        let mut first =
            if current.top < new.bottom { len.min(usize::from(list.current) + 1) } else { 0 };
        while first < len && spans[first].top < new.bottom {
            first += 1;
        }
        let mut end = first;
        while end < len && spans[end].bottom <= new.top {
            let old = spans[end];
            (new.bottom, new.top) = (new.bottom.min(old.bottom), new.top.max(old.top));
            new.area = new.area.max(if new.top - old.top <= self.climb { old.area } else { 0 });
            end += 1;
        }
        let least = if first > 0 { spans[first - 1].top + 1 } else { 0 };
        let greatest = if end < len { spans[end].bottom - 1 } else { u16::MAX };
        if end != first + 1 && end < len {
            spans.copy_within(end..len, first + 1);
        }
        (list.len, list.current) = ((first + 1 + len - end) as u16, first as u16);
        (self.current[column], self.areas[column]) = (extent(new.bottom, new.top), new.area.into());
        self.limits[column] = extent(least, !greatest);
    }

    /// Empties the first `rows` rows into `block`.
    pub(super) fn take_rows(&mut self, rows: usize, block: &mut Block) {
        for row in 0..rows {
            self.flatten(row, &mut block.spans);
            block.end_row();
        }
        for plane in [&mut self.current, &mut self.areas, &mut self.limits, &mut self.list_numbers]
        {
            plane[..rows * self.width].fill(0);
        }
        self.lists.clear();
        self.arena.clear();
    }

    fn flatten(&mut self, row: usize, output: &mut Vec<Span>) {
        let columns = row * self.width..(row + 1) * self.width;
        let current = &self.current[columns.clone()];
        let areas = &self.areas[columns.clone()];
        let numbers = &self.list_numbers[columns];
        for (first, ((current, areas), numbers)) in (0..)
            .step_by(RUN)
            .zip(current.chunks(RUN).zip(areas.chunks(RUN)).zip(numbers.chunks(RUN)))
        {
            let spans = (first..)
                .zip(current.iter().zip(areas))
                .map(|(x, (&extent, &area)): (u32, _)| Span { x: x as u16, ..span(extent, area) });
            if current == [0; RUN] {
                continue;
            }
            if numbers == [0; RUN] && !current.contains(&0) {
                output.extend(spans);
                continue;
            }
            for (span, &number) in spans.zip(numbers).filter(|(span, _)| span.top > 0) {
                let Some(list) = self.lists.get((number as usize).wrapping_sub(1)) else {
                    output.push(span);
                    continue;
                };
                let all = &mut self.arena[list.start as usize..][..list.len.into()];
                all[usize::from(list.current)] = span;
                output.extend(all.iter().map(|&other| Span { x: span.x, ..other }));
            }
        }
    }
}

#[inline(always)]
fn span(extent: Extent, area: u32) -> Span {
    Span { x: 0, bottom: extent as u16, top: (extent >> 16) as u16, area: area as u16 }
}

#[cold]
fn grow(list: &mut List, arena: &mut Vec<Span>) {
    let old = list.start as usize;
    let start = arena.len();
    // Spans do not touch, so a column holds at most half as many as there are heights.
    (list.start, list.room) = (start as u32, list.room.saturating_mul(2));
    arena.extend_from_within(old..old + usize::from(list.len));
    arena.resize(start + usize::from(list.room), Span::default());
}
