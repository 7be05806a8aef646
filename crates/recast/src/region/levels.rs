//! A counting sort of spans by their levels of distance.

/// Spans that follow each other mostly have one level, so each would wait for the last one's
/// counter. Stretches that are sorted side by side have counters of their own.
const STRETCHES: usize = 4;

/// Some spans by level, and then in their own order.
pub(super) struct Levels {
    first: u32,
    /// Counted from the first.
    spans: Vec<u16>,
    /// Where each stretch's spans of each level end.
    ends: Vec<[u32; STRETCHES]>,
}

impl Levels {
    /// The most spans that are sorted together.
    pub(super) const MOST_SPANS: usize = 1 << 16;

    /// Sorts the spans from `first` on, which have these levels. Those of level `count` are dropped.
    pub(super) fn sort(first: u32, levels: &[u16], count: usize) -> Self {
        let mut ends = vec![[0; STRETCHES]; count + 1];
        side_by_side(levels, |stretch, _, level| ends[level][stretch] += 1);
        ends[count] = [0; STRETCHES];
        let mut total = 0;
        for end in ends.as_flattened_mut() {
            total += std::mem::replace(end, total);
        }
        // The dropped spans all land in one place at the end.
        let mut spans = vec![0; total as usize + 1];
        side_by_side(levels, |stretch, place, level| {
            let end = &mut ends[level][stretch];
            spans[*end as usize] = place as u16;
            *end += u32::from(level < count);
        });
        Self { first, spans, ends }
    }

    pub(super) fn spans_of(&self, level: usize) -> impl Iterator<Item = u32> {
        let end_of = |level: usize| self.ends[level][STRETCHES - 1] as usize;
        let own = &self.spans[level.checked_sub(1).map_or(0, end_of)..end_of(level)];
        own.iter().map(|&span| self.first + u32::from(span))
    }
}

/// Visits each level with its stretch and its place. The last stretch takes what is left over.
#[inline(always)]
fn side_by_side(levels: &[u16], mut visit: impl FnMut(usize, usize, usize)) {
    let length = levels.len() / STRETCHES;
    let stretches: [_; STRETCHES] = std::array::from_fn(|it| &levels[it * length..][..length]);
    for step in 0..length {
        for (stretch, levels) in stretches.iter().enumerate() {
            visit(stretch, stretch * length + step, levels[step].into());
        }
    }
    for (place, &level) in levels.iter().enumerate().skip(STRETCHES * length) {
        visit(STRETCHES - 1, place, level.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_has_its_spans_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let count = rng.usize(1..6);
            let levels = Vec::from_iter((0..length).map(|_| rng.u16(..=count as u16)));
            let sorted = Levels::sort(7, &levels, count);
            for level in 0..count {
                let own = (7..).zip(&levels).filter(|it| usize::from(*it.1) == level);
                assert!(sorted.spans_of(level).eq(own.map(|it| it.0)));
            }
        }
    }
}
