//! Chooses the corners of a traced outline to keep (Ramer, Douglas and Peucker).

use smallvec::SmallVec;

use super::trace::Step;
use crate::lattice::squared_distance_to_segment;
use crate::region::NO_REGION;

/// Most outlines keep fewer.
const USUAL_CORNERS: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// In cells.
    pub(super) max_error: f32,
    /// In cells, or 0 for no limit.
    pub(super) max_length: u32,
}

/// The places in `steps` of the corners to keep.
pub(super) fn kept_steps(steps: &[Step], limits: Limits) -> Vec<usize> {
    let mut kept =
        split_edges(&anchors(steps), |from, to| furthest_step(steps, from, to, limits.max_error));
    if limits.max_length > 0 {
        kept =
            split_edges(&kept, |from, to| middle_of_long_wall(steps, from, to, limits.max_length));
    }
    let mut place = 0;
    while place < kept.len() {
        if steps[kept[place]].point == steps[kept[(place + 1) % kept.len()]].point {
            kept.remove(place);
        }
        place += 1;
    }
    kept
}

/// The corners where the neighbor changes, or else the two outermost.
fn anchors(steps: &[Step]) -> SmallVec<[usize; USUAL_CORNERS]> {
    let changes = |&place: &usize| {
        let step = steps[place];
        let next = steps[after(steps, place)];
        step.beyond != next.beyond || step.area_changes != next.area_changes
    };
    let has_neighbors = steps.iter().any(|step| step.beyond != NO_REGION);
    let mut anchors = SmallVec::new();
    if has_neighbors {
        anchors.extend((0..steps.len()).filter(changes));
    }
    if anchors.is_empty() {
        anchors.extend((0..steps.len()).min_by_key(|&place| steps[place].point));
        anchors.extend((0..steps.len()).min_by_key(|&place| std::cmp::Reverse(steps[place].point)));
    }
    anchors
}

#[inline(always)]
fn after(steps: &[Step], place: usize) -> usize {
    if place + 1 == steps.len() { 0 } else { place + 1 }
}

/// Splits each edge of the ring `corners` where `split` says, and then the halves.
fn split_edges(corners: &[usize], split: impl Fn(usize, usize) -> Option<usize>) -> Vec<usize> {
    let mut done = Vec::with_capacity(corners.len() + USUAL_CORNERS);
    let mut ahead: SmallVec<[usize; USUAL_CORNERS]> =
        corners[..1].iter().chain(corners[1..].iter().rev()).copied().collect();
    let mut from = corners[0];
    while let Some(&to) = ahead.last() {
        if let Some(between) = split(from, to) {
            ahead.push(between);
        } else {
            done.push(std::mem::replace(&mut from, to));
            ahead.pop();
        }
    }
    done
}

/// The places after `from`, up to and including `to`.
pub(super) fn between(steps: &[Step], from: usize, to: usize) -> impl Iterator<Item = usize> {
    let [end, wrapped_end] = if to > from { [to + 1, 0] } else { [steps.len(), to + 1] };
    (from + 1..end).chain(0..wrapped_end)
}

/// The step that strays furthest from a wall or an area's boundary, if it strays too far.
fn furthest_step(steps: &[Step], from: usize, to: usize, max_error: f32) -> Option<usize> {
    // Both regions along an edge walk it in the same direction, so that they choose alike.
    let forwards = steps[to].point > steps[from].point;
    let (start, end) = if forwards { (from, to) } else { (to, from) };
    let advance = |place: usize| {
        if forwards { after(steps, place) } else { place.checked_sub(1).unwrap_or(steps.len() - 1) }
    };
    let mut place = advance(start);
    if steps[place].beyond != NO_REGION && !steps[place].area_changes {
        return None;
    }
    let (start_point, end_point) = (steps[start].point.as_vec2(), steps[end].point.as_vec2());
    let mut furthest = None;
    let mut greatest = max_error * max_error;
    while place != end {
        let distance =
            squared_distance_to_segment(steps[place].point.as_vec2(), start_point, end_point);
        if distance > greatest {
            (furthest, greatest) = (Some(place), distance);
        }
        place = advance(place);
    }
    furthest
}

fn middle_of_long_wall(steps: &[Step], from: usize, to: usize, max_length: u32) -> Option<usize> {
    let (start, end) = (steps[from].point, steps[to].point);
    let too_long = start.squared_distance(end) as u64 > u64::from(max_length).pow(2);
    let count = (to + steps.len() - from) % steps.len();
    let half = if end > start { count / 2 } else { count.div_ceil(2) };
    (too_long && count > 1 && steps[after(steps, from)].beyond == NO_REGION)
        .then(|| (from + half) % steps.len())
}
