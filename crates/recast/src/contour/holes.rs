//! Joins each hole to its region's outline by a bridge of no width.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::Corner;
use crate::lattice::{Bounds, Point, Strictness, edges, faces, obstructs, turn};
use crate::{Contour, Error, Result};

struct Hole {
    corners: Vec<Corner>,
    leftmost: usize,
    bounds: Bounds,
}

/// Returns the outlines, with the holes joined in.
pub(super) fn join(contours: Vec<Contour>) -> Result<Vec<Contour>> {
    let (holes, mut outlines): (Vec<_>, Vec<_>) = contours.into_iter().partition(is_hole);
    let mut by_region = BTreeMap::<_, Vec<Hole>>::new();
    for hole in holes {
        by_region.entry(hole.label).or_default().push(Hole::new(hole.corners));
    }
    for (label, mut holes) in by_region {
        let mut own = outlines.iter_mut().filter(|outline| outline.label == label);
        let (Some(outline), None) = (own.next(), own.next()) else {
            return Err(Error::unsound("a region with holes has no outline or several"));
        };
        holes.sort_by_key(|hole| hole.corners[hole.leftmost].point);
        for first in 0..holes.len() {
            let bridge = find_bridge(&outline.corners, &holes[first..]);
            let (from, to) =
                bridge.ok_or_else(|| Error::unsound("a hole cannot be joined to its outline"))?;
            outline.corners = round_trip(&outline.corners, from)
                .chain(round_trip(&holes[first].corners, to))
                .collect();
        }
    }
    Ok(outlines)
}

fn is_hole(contour: &Contour) -> bool {
    let doubled_area: i64 = edges(&contour.corners)
        .map(|(from, to)| turn(Point::default(), from.point, to.point))
        .sum();
    (doubled_area + 1) / 2 < 0
}

impl Hole {
    fn new(corners: Vec<Corner>) -> Self {
        let leftmost = (0..corners.len()).min_by_key(|&place| corners[place].point).unwrap_or(0);
        let start = Bounds::of(corners[0].point, corners[0].point);
        Self {
            bounds: corners.iter().fold(start, |bounds, corner| bounds.including(corner.point)),
            corners,
            leftmost,
        }
    }
}

/// All corners from `start` round to `start` again.
fn round_trip(corners: &[Corner], start: usize) -> impl Iterator<Item = Corner> {
    corners[start..].iter().chain(&corners[..=start]).copied()
}

/// The shortest clear bridge to the first corner of `holes[0]` that has one, as places in the
/// outline and in the hole. The other holes are still to be joined, and may be in the way.
fn find_bridge(outline: &[Corner], holes: &[Hole]) -> Option<(usize, usize)> {
    let hole = &holes[0];
    (hole.leftmost..hole.corners.len()).chain(0..hole.leftmost).find_map(|in_hole| {
        let target = hole.corners[in_hole].point;
        let facing = edges(outline).enumerate().filter(|&(place, (before, corner))| {
            let after = outline.get(place + 1).unwrap_or(&outline[0]);
            faces(before.point, corner.point, after.point, target, Strictness::Strict)
        });
        let mut nearest: BinaryHeap<_> = facing
            .map(|(place, (_, corner))| Reverse((corner.point.squared_distance(target), place)))
            .collect();
        let is_clear = |&place: &usize| {
            let bridge = (outline[place].point, target);
            let blocks = |corners: &[Corner]| {
                edges(corners)
                    .any(|(from, to)| obstructs((from.point, to.point), bridge, Strictness::Strict))
            };
            !blocks(outline)
                && !holes.iter().any(|hole| {
                    hole.bounds.overlaps(Bounds::of(bridge.0, target)) && blocks(&hole.corners)
                })
        };
        std::iter::from_fn(|| nearest.pop())
            .map(|Reverse((_, place))| place)
            .find(is_clear)
            .map(|place| (place, in_hole))
    })
}
