//! The spans of a band's columns while triangles are still being added.

use super::Span;

/// A column's highest span, which most additions only widen. A `top` of 0 is an empty column.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Highest {
    bottom: u16,
    top: u16,
    /// The lowest height that touches none of the spans below; 0 when there are none.
    clear_from: u16,
    area: u8,
}

/// Where a column's lower spans are in the arena. There is always room for the highest too.
#[derive(Clone, Copy, Default)]
struct Lower {
    start: u32,
    len: u16,
    room: u16,
}

pub(super) struct Stacks {
    width: usize,
    climb: u16,
    highest: Vec<Highest>,
    lower: Vec<Lower>,
    arena: Vec<Span>,
    /// Columns that have lower spans and have not been taken yet.
    stacked: usize,
    row: Vec<Span>,
}

impl Stacks {
    pub(super) fn new(width: usize, rows: usize, climb: u16) -> Self {
        let (highest, lower) =
            (vec![Highest::default(); width * rows], vec![Lower::default(); width * rows]);
        Self { width, climb, highest, lower, arena: Vec::new(), stacked: 0, row: Vec::new() }
    }

    /// Adds a span, given by its bottom and top, to each column from `x` on. A top of 0 adds none.
    #[inline(always)]
    pub(super) fn add_run(
        &mut self,
        row: usize,
        x: usize,
        heights: impl Iterator<Item = (u16, u16)>,
        area: u8,
    ) {
        for (column, (bottom, top)) in (row.wrapping_mul(self.width).wrapping_add(x)..).zip(heights)
        {
            let old = self.highest[column];
            let empty = old.top == 0;
            let only_widens =
                (bottom <= old.top) & (top >= old.bottom) & (bottom >= old.clear_from);
            if top == 0 {
                continue;
            }
            if empty | only_widens {
                let top = top.max(old.top);
                let bottom = if empty { bottom } else { bottom.min(old.bottom) };
                let area = area.max(if top - old.top <= self.climb { old.area } else { 0 });
                self.highest[column] = Highest { bottom, top, area, clear_from: old.clear_from };
            } else {
                self.insert(column, Span { x: 0, bottom, top, area });
            }
        }
    }

    /// Merges `new` with every span that it touches, from the bottom up.
    #[inline(never)]
    fn insert(&mut self, column: usize, mut new: Span) {
        let len = usize::from(self.lower[column].len) + 1;
        if len >= usize::from(self.lower[column].room) {
            self.grow(column);
        }
        let (lower, highest) = (&mut self.lower[column], &mut self.highest[column]);
        let spans = &mut self.arena[lower.start as usize..][..=len];
        spans[len - 1] =
            Span { x: 0, bottom: highest.bottom, top: highest.top, area: highest.area };

        let mut first = 0;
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
        if end != first + 1 && end < len {
            spans.copy_within(end..len, first + 1);
        }
        spans[first] = new;

        let last = first + len - end;
        let Span { bottom, top, area, .. } = spans[last];
        *highest = Highest {
            bottom,
            top,
            area,
            clear_from: last.checked_sub(1).map_or(0, |below| spans[below].top + 1),
        };
        lower.len = last as u16;
    }

    fn grow(&mut self, column: usize) {
        let (lower, start) = (&mut self.lower[column], self.arena.len());
        self.stacked += usize::from(lower.room == 0);
        // Spans do not touch, so a column holds at most half as many as there are heights.
        lower.room = lower.room.saturating_mul(2).max(4);
        self.arena.resize(start + usize::from(lower.room), Span::default());
        if lower.len > 0 {
            self.arena.copy_within(
                lower.start as usize..lower.start as usize + usize::from(lower.len),
                start,
            );
        }
        lower.start = start as u32;
    }

    /// Empties a row into its flat form.
    pub(super) fn take_row(&mut self, row: usize) -> Vec<Span> {
        let columns = row * self.width..(row + 1) * self.width;
        self.row.clear();
        for (x, (highest, lower)) in
            self.highest[columns.clone()].iter_mut().zip(&mut self.lower[columns]).enumerate()
        {
            let Highest { bottom, top, area, .. } = std::mem::take(highest);
            if lower.room > 0 {
                let Lower { start, len, .. } = std::mem::take(lower);
                for &span in &self.arena[start as usize..][..len.into()] {
                    self.row.push(Span { x: x as u16, ..span });
                }
                self.stacked -= 1;
            }
            if top > 0 {
                self.row.push(Span { x: x as u16, bottom, top, area });
            }
        }
        if self.stacked == 0 {
            self.arena.clear();
        }
        self.row.clone()
    }
}
