//! What stands between two points that no path joins.

use glam::{Vec3, Vec3Swizzles};

use super::finding::{Finding, FindingKind, rounded, shown};
use super::gaps::Gap;
use super::islands::{Islands, island_of};
use crate::{Nav, Result};

pub(super) struct Trip {
    /// For each island: whether the start leads to it, and whether it leads to the goal.
    sides: Vec<[bool; 2]>,
}

impl Trip {
    /// `None` if there is a path.
    pub(super) fn new(nav: &Nav, ends: [[f32; 3]; 2], islands: &Islands) -> Result<Option<Self>> {
        let mesh = nav.mesh();
        let from = nav.query().locate(ends[0])?;
        let to = nav.query().locate(ends[1])?;
        if mesh.reachable(from, to)? {
            return Ok(None);
        }
        let sides = islands
            .0
            .iter()
            .map(|it| Ok([mesh.reachable(from, it.heart)?, mesh.reachable(it.heart, to)?]));
        Ok(Some(Self { sides: sides.collect::<Result<_>>()? }))
    }

    pub(super) fn borders_on(&self, [first, second]: [usize; 2]) -> bool {
        self.sides[first] != self.sides[second]
    }

    /// The gaps that would join the two sides with the least change, if any would.
    pub(super) fn cheapest_chain<'a>(&self, gaps: &'a [Gap]) -> Vec<&'a Gap> {
        /// In cells of a gap's length. One that the agent really cannot pass takes a larger change.
        const NEAR_MISS: usize = 20;
        const REAL_BARRIER: usize = 200;
        let start = |side: &[bool; 2]| (if side[0] { 0 } else { usize::MAX }, None);
        let mut best: Vec<(usize, Option<(usize, &Gap)>)> = self.sides.iter().map(start).collect();
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for gap in gaps {
                let price = gap.crossing.way.len()
                    + if gap.cause.is_some() { NEAR_MISS } else { REAL_BARRIER };
                for [from, to] in [gap.islands, [gap.islands[1], gap.islands[0]]] {
                    if best[from].0.saturating_add(price) < best[to].0 {
                        best[to] = (best[from].0 + price, Some((from, gap)));
                        has_improved = true;
                    }
                }
            }
        }
        let goals = (0..best.len()).filter(|&island| self.sides[island][1]);
        let last = goals.min_by_key(|&island| best[island].0).and_then(|island| best[island].1);
        std::iter::successors(last, |&(island, _)| best[island].1).map(|(_, gap)| gap).collect()
    }

    /// Where the walls of the two sides are nearest to each other.
    pub(super) fn nearest_approach(&self, nav: &Nav) -> Option<Finding> {
        let [near, mut far] = [0, 1].map(|side| {
            let polygons = nav.mesh().polygons().filter(|&it| self.sides[island_of(it)][side]);
            let walls = polygons.flat_map(|it| it.edges()).filter(|edge| edge.neighbor.is_none());
            Vec::from_iter(walls.map(|edge| [edge.start, edge.end].map(Vec3::from)))
        });
        let west = |[a, b]: &[Vec3; 2]| a.x.min(b.x);
        far.sort_by(|a, b| west(a).total_cmp(&west(b)));
        let widest = far.iter().chain(&near).map(|[a, b]| (a.x - b.x).abs()).fold(0.0, f32::max);
        let length = |[a, b]: &[Vec3; 2]| a.distance(*b);
        let mut best = [near.first()?[0], far.first()?[0]];
        for wall in near {
            let reach = length(&best) + widest;
            let first = far.partition_point(|other| west(other) < west(&wall) - reach);
            for &other in far[first..].iter().take_while(|other| west(other) <= west(&wall) + reach)
            {
                let pairs = wall.map(|end| [end, nearest_on(other, end)]);
                let pairs = pairs.into_iter().chain(other.map(|end| [nearest_on(wall, end), end]));
                best = pairs.fold(
                    best,
                    |best, pair| if length(&pair) < length(&best) { pair } else { best },
                );
            }
        }
        let [from, to] = best;
        let message = format!(
            "the ground on the way from the start ends {} short of that on the way to the goal, which is {} \
             {}; widen the way, or add a floor, a ramp or a link from {} to {}",
            rounded(from.xz().distance(to.xz())),
            rounded((to.y - from.y).abs()),
            if to.y < from.y { "lower" } else { "higher" },
            shown(nav.frame().to_user(from)),
            shown(nav.frame().to_user(to)),
        );
        let at = nav.frame().to_user((from + to) / 2.0);
        let mut finding = Finding::new(FindingKind::NearestApproach, at, 0.0, message);
        finding.is_on_trip = true;
        Some(finding)
    }
}

fn nearest_on([start, end]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = end - start;
    start
        + along
            * (along.dot(point - start) / along.length_squared().max(f32::MIN_POSITIVE))
                .clamp(0.0, 1.0)
}
