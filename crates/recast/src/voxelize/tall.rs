//! Columns with so many spans that a look at each, for every new one, would take too long.

use super::Span;
use super::cells::Extent;

/// One column's spans, lowest first.
#[derive(Default)]
pub(super) struct TallColumn(Vec<Span>);

impl TallColumn {
    pub(super) fn add(&mut self, extent @ [bottom, top]: Extent, area: u8, climb: u16) {
        let first = self.0.partition_point(|old| old.top < bottom);
        let touched = first..self.0.partition_point(|old| old.bottom <= top);
        let new = Span { x: 0, bottom, top, area: area.into() };
        let merged =
            self.0[touched.clone()].iter().fold(new, |all, &old| merged(all, old, extent, climb));
        self.0.splice(touched, [merged]);
    }

    pub(super) fn into_spans(self, x: u16) -> impl Iterator<Item = Span> {
        self.0.into_iter().map(move |span| Span { x, ..span })
    }
}

/// What a span that was `added` has grown to, with one more old span that it touches. That one's
/// area counts unless its top is buried deeper than the climb.
pub(super) fn merged(all: Span, old: Span, added: Extent, climb: u16) -> Span {
    let counts = added[1] <= old.top.saturating_add(climb);
    Span {
        x: 0,
        bottom: all.bottom.min(old.bottom),
        top: all.top.max(old.top),
        area: all.area.max(if counts { old.area } else { 0 }),
    }
}
