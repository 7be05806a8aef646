//! Picks the crossings that would matter if they were open, and puts those on trial.

use std::collections::BTreeMap;

use glam::Vec3;

use super::finding::{Finding, FindingKind, rounded};
use super::fringe::{self, Crossing};
use super::islands::{Islands, island_of};
use super::trial::Trials;
use super::trip::Trip;
use crate::detour::{Path, Search};
use crate::message::setting;
use crate::recast::{self, Baker, Layout, TileSize};
use crate::scene::to_volume;
use crate::{Level, Nav, PathOptions, PathStatus, Result, StandardFilter, parallel};
use walkable_bake::{areas_of, triangles_of};

/// In cells: the most that rounding to voxels takes from a radius, a climb or a height.
const ROUNDING: u32 = 2;
/// In agent heights: a shorter way round is no hindrance.
const LEAST_DETOUR: f32 = 8.0;
/// In squares of the agent's height: a smaller island is the top of a crate, unless it leads on.
const LEAST_AREA: f32 = 2.0;
/// A way round that takes more nodes than this to find is long enough.
const SEARCH_BUDGET: usize = 300;
/// A trial's cell takes about this many times as long as the bake's.
const TRIAL_COST: f32 = 12.0;
/// The cells that may be tried in any level, however small.
const LEAST_BUDGET: f32 = 2000.0;

/// A crossing that would join two islands, or spare a long way round.
pub(super) struct Gap {
    pub(super) crossing: Crossing,
    pub(super) islands: [usize; 2],
    /// The area that it would open, or for one island the length that it would spare.
    gain: f32,
    /// What shuts it, if it was tried and the agent all but fits.
    pub(super) cause: Option<FindingKind>,
}

#[derive(Default)]
pub(super) struct Gaps {
    gaps: Vec<Gap>,
    pub(super) untried: usize,
}

pub(super) fn find(
    nav: &Nav,
    level: &Level,
    islands: &Islands,
    trip: Option<&Trip>,
) -> Result<Gaps> {
    let bounds = nav.world().scene.plan.layouts.bounds().filter(|_| !nav.settings().as_is());
    let Some(bounds) = bounds else { return Ok(Gaps::default()) };
    let agent = agent_of(nav);
    let smaller = agent
        .clone()
        .with_tile_size(TileSize::Cells(128.max(4 * agent.agent_radius_cells())))
        .with_agent_radius_cells(agent.agent_radius_cells().saturating_sub(ROUNDING))
        .with_agent_height_cells(agent.agent_height_cells().saturating_sub(ROUNDING).max(3))
        .with_agent_climb_cells(agent.agent_climb_cells() + ROUNDING);
    let areas = areas_of(level);
    let baker =
        Baker::with_layout(triangles_of(level, areas.as_deref())?, Layout::new(bounds, &smaller)?);
    let volumes: Vec<_> = level.volumes().map(to_volume).collect::<Result<_>>()?;

    let mut judge = Judge { nav, islands, search: Search::new(), path: Path::new() };
    let crossings = fringe::crossings(nav.mesh(), &baker, &volumes)?;
    let mut gaps = Vec::from_iter(crossings.into_iter().filter_map(|it| judge.gap(it)));
    if trip.is_none() {
        drop_dead_ends(&mut gaps, nav, islands);
    }
    let mut gaps = in_turns(gaps, &agent, trip);

    let trials = Trials {
        mesh: nav.mesh(),
        agent: &agent,
        baker: &baker,
        volumes: &volumes,
        is_exact: nav.settings().exact_radius(),
    };
    let cells_in = |area: f32| area / (agent.cell_size() * agent.cell_size());
    let ground: f32 = islands.0.iter().map(|island| island.area).sum();
    let mut budget =
        LEAST_BUDGET + (cells_in(ground) + 4.0 * level.triangles().len() as f32) / TRIAL_COST;
    let is_affordable = |&gap: &usize| {
        let [low, high] = trials.bounds(&gaps[gap].crossing);
        let cost = cells_in((high[0] - low[0]) * (high[2] - low[2]));
        // The first that passes the budget is still tried, since it may be a long ledge.
        let is_affordable = budget > 0.0 && cost < 8.0 * LEAST_BUDGET.max(budget);
        budget -= if is_affordable { cost } else { 0.0 };
        is_affordable
    };
    let tried: Vec<_> = (0..gaps.len()).filter(is_affordable).collect();
    let causes = parallel::try_map(&tried, |&gap| trials.run(&gaps[gap].crossing))?;
    tried.iter().zip(causes).for_each(|(&gap, cause)| gaps[gap].cause = cause);
    let untried = gaps.len() - tried.len();
    if trip.is_none() {
        // A landing may have led on only through a gap that is really shut.
        gaps.retain(|gap| gap.cause.is_some());
        drop_dead_ends(&mut gaps, nav, islands);
    }
    Ok(Gaps { gaps, untried })
}

/// Drops the gaps to small islands from which the others lead nowhere.
fn drop_dead_ends(gaps: &mut Vec<Gap>, nav: &Nav, islands: &Islands) {
    let height = nav.agent_size().height();
    let pairs = Vec::from_iter(gaps.iter().map(|gap| gap.islands));
    let is_worth = islands.worth_reaching(LEAST_AREA * height * height, &pairs);
    gaps.retain(|&Gap { islands: [a, b], .. }| a == b || (is_worth[a] && is_worth[b]));
}

fn agent_of(nav: &Nav) -> recast::Settings {
    nav.settings().agents().nth(nav.agent_number()).map(|(_, agent)| agent).unwrap_or_default()
}

struct Judge<'a> {
    nav: &'a Nav,
    islands: &'a Islands,
    search: Search,
    path: Path,
}

impl Judge<'_> {
    fn gap(&mut self, crossing: Crossing) -> Option<Gap> {
        let mesh = self.nav.mesh();
        let height = self.nav.agent_size().height();
        let [from, to] = crossing.ends;
        let [first, second] =
            [from, to].map(|end| mesh.polygon(end.polygon()).map_or(0, island_of));
        let islands = [first.min(second), first.max(second)];
        let gain = if first == second {
            let options = PathOptions::new().with_budget(SEARCH_BUDGET);
            self.search
                .find_path(mesh, from, to, &StandardFilter::new(), options, &mut self.path)
                .ok()?;
            let points = self.path.waypoints().iter().map(|it| Vec3::from(it.point()));
            let walked: f32 = points.clone().zip(points.skip(1)).map(|(a, b)| a.distance(b)).sum();
            let across = crossing.way.len() as f32 * self.nav.settings().cell_size();
            let least = LEAST_DETOUR * height + 2.0 * across;
            let is_complete = self.path.status() == PathStatus::Complete;
            Some(if is_complete { walked } else { walked.max(least) }).filter(|&it| it >= least)?
        } else {
            self.islands.0[first].area.min(self.islands.0[second].area)
        };
        Some(Gap { crossing, islands, gain, cause: None })
    }
}

/// Orders the gaps for trial: the shortest of each two islands, then the next of each, and so on.
/// Of those that are all but in one place, the shortest stands for all.
fn in_turns(mut gaps: Vec<Gap>, agent: &recast::Settings, trip: Option<&Trip>) -> Vec<Gap> {
    let spacing = 2.0 * (agent.agent_radius() + agent.cell_size());
    gaps.sort_by_key(|gap| gap.crossing.way.len());
    let mut places = BTreeMap::<_, Vec<Vec3>>::new();
    let mut turns = Vec::new();
    for gap in gaps {
        let earlier = places.entry(gap.islands).or_default();
        if earlier.iter().all(|it| it.distance(gap.crossing.middle()) > spacing) {
            let is_aside = trip.is_some_and(|trip| !trip.borders_on(gap.islands));
            let is_within_one = gap.islands[0] == gap.islands[1];
            let worth = if is_within_one {
                gap.gain * agent.agent_height() / 4.0
            } else {
                gap.gain / (1 + earlier.len()) as f32
            };
            earlier.push(gap.crossing.middle());
            turns.push((is_aside, worth, gap));
        }
    }
    turns.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    turns.into_iter().map(|(_, _, gap)| gap).collect()
}

impl Gaps {
    pub(super) fn findings(&self, nav: &Nav, trip: Option<&Trip>) -> Vec<Finding> {
        let agent = agent_of(nav);
        let on_trip = trip.map(|trip| trip.cheapest_chain(&self.gaps)).unwrap_or_default();
        let mut findings = Vec::from_iter(
            trip.filter(|_| on_trip.is_empty()).and_then(|it| it.nearest_approach(nav)),
        );
        let mut named: Vec<&Gap> = Vec::new();
        let others = self.gaps.iter().filter(|gap| gap.cause.is_some());
        for (gap, number) in on_trip.iter().copied().chain(others).zip(0..) {
            // One step runs along a whole terrace, and one doorway is met from several polygons.
            let apart = match gap.cause {
                Some(FindingKind::ClosedGap) => 4.0 * (agent.agent_radius() + agent.cell_size()),
                _ if gap.islands[0] == gap.islands[1] => LEAST_DETOUR * agent.agent_height(),
                _ => f32::INFINITY,
            };
            let repeats = |other: &&Gap| {
                (other.islands, other.cause) == (gap.islands, gap.cause)
                    && other.crossing.middle().distance(gap.crossing.middle()) < apart
            };
            if !named.iter().any(repeats) {
                named.push(gap);
                let mut finding = gap.explain(nav, &agent);
                finding.is_on_trip = number < on_trip.len();
                findings.push(finding);
            }
        }
        findings
    }
}

impl Gap {
    fn explain(&self, nav: &Nav, agent: &recast::Settings) -> Finding {
        let is_within_one = self.islands[0] == self.islands[1];
        let loss = if is_within_one {
            format!("makes it walk {:.0} or more", self.gain)
        } else {
            format!("cuts off an area of {:.0}", self.gain.ceil())
        };
        let way = &self.crossing.way;
        let step = way.windows(2).map(|it| (it[1].y - it[0].y).abs()).fold(0.0, f32::max);
        let is_step = (step / agent.cell_height()).round() as u32 > agent.agent_climb_cells();
        let set = |name: &str, value: f32| {
            setting(format_args!("{name} {}", (value * 1e4).round() / 1e4))
        };
        let exactly = if nav.settings().exact_radius() {
            String::new()
        } else {
            format!(" and {}", setting("exact-radius"))
        };
        let climb = agent.agent_climb();
        let height = agent.agent_height();
        let cell = agent.cell_height();
        let message = match self.cause {
            Some(FindingKind::ClosedGap) => format!(
                "the agent fits through here, but RecastDemo's voxels shut the way, which {loss}; bake with {}",
                setting("exact-radius")
            ),
            Some(FindingKind::HighStep) => format!(
                "a step is just higher than the agent's climb of {climb}, which {loss}; lower it, or give {}{exactly}",
                set("agent-climb", climb + cell)
            ),
            Some(_) => format!(
                "a ceiling is just lower than the agent's height of {height}, which {loss}; raise it, or give {}{exactly}",
                set("agent-height", height - cell)
            ),
            None if is_step => format!(
                "the way leads over a step of about {}, and the agent climbs {climb}; lower it, add a link, or raise {}",
                rounded(step),
                setting("agent-climb")
            ),
            None => format!(
                "the way leads through here, which is too narrow or too low for the agent; open it up, add a \
                 link, or lower {}",
                setting("agent-radius")
            ),
        };
        let weight = if is_within_one { self.gain * height / 4.0 } else { self.gain };
        let kind = self.cause.unwrap_or(FindingKind::NearestApproach);
        Finding::new(kind, nav.frame().to_user(self.crossing.middle()), weight, message)
    }
}
