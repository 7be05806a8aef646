//! Chooses the links of one tile.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Jumper;
use super::jumper::LANDING_TRIES;
use super::probe::{Footing, Probe, Takeoff};
use crate::Result;
use crate::detour::{
    self, Filter, Link, LinkKind, Location, NavMesh, Path, PathOptions, PathStatus, Polygon, Search,
};

/// What generated links give as their id, which finds none of them.
const NO_ID: u32 = u32::MAX;

/// Whether a link leads away from its ledge, and whether back to it.
type Ways = [bool; 2];

/// All ground and no link. Flags change at run time, and links must not depend on when.
struct OnFoot;

impl Filter for OnFoot {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        !polygon.is_link()
    }
}

pub(super) struct Linker<'a> {
    probe: Probe<'a>,
    mesh: &'a NavMesh,
    memory: &'a mut (Search, Path),
    links: Vec<Link>,
    /// The start and end of every way that a link gives, by the square that its start is in.
    taken: FxHashMap<[i32; 2], Vec<[Vec3; 2]>>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(probe: Probe<'a>, mesh: &'a NavMesh, memory: &'a mut (Search, Path)) -> Self {
        Self { probe, mesh, memory, links: Vec::new(), taken: FxHashMap::default() }
    }

    pub(super) fn finish(self) -> Vec<Link> {
        self.links
    }

    /// Adds the links from a takeoff that are sound and worth having.
    pub(super) fn link(&mut self, takeoff: &Takeoff, fall: Option<Footing>) -> Result<()> {
        let probe = self.probe;
        if let Some(fall) = fall {
            self.try_link(LinkKind::Drop, takeoff, fall)?;
        }
        // Beyond ground that is reached, more at its height is for its own ledges to reach.
        let mut reached = Vec::<f32>::new();
        for side in probe.far_sides(takeoff) {
            if reached.iter().all(|height| (height - side.height).abs() > probe.jumper.climb)
                && self.try_link(LinkKind::Jump, takeoff, side)?
            {
                reached.push(side.height);
            }
        }
        Ok(())
    }

    /// Returns whether the ground is reached now, by whatever means.
    fn try_link(&mut self, kind: LinkKind, takeoff: &Takeoff, ground: Footing) -> Result<bool> {
        let Jumper { radius, cell_size, climb, .. } = *self.probe.jumper;
        let (nearest, airborne_until) = match kind {
            LinkKind::Jump => (ground.distance + radius + cell_size, ground.distance - cell_size),
            _ => (ground.distance, takeoff.lip + radius),
        };
        let mut height = ground.height;
        for attempt in 0..LANDING_TRIES {
            let at = takeoff.at(nearest + f32::from(attempt) * self.probe.jumper.landing_step());
            let floor = self.probe.terrain.surface(self.probe.terrain.cell(at), height + climb);
            let Some(floor) = floor.filter(|it| it.is_floor && it.top >= height - climb) else {
                break;
            };
            height = floor.top;
            let wanted = self.ways(kind, height - takeoff.level);
            let aim = Vec3::new(at.x, height, at.y);
            if wanted == [false; 2] || self.has_like([takeoff.point, aim], wanted, takeoff) {
                return Ok(wanted != [false; 2]);
            }
            let Some(landing) = self.locate(aim, 1.5 * cell_size)? else { continue };
            let ends = [takeoff.point, landing.point().into()];
            if self.probe.is_clear(kind, ends, takeoff.lip + cell_size..airborne_until) {
                if !self.is_short_walk(takeoff.point, landing)? {
                    self.add(kind, ends);
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The ways that the agent manages, where the far end is higher than the ledge by `rise`.
    fn ways(&self, kind: LinkKind, rise: f32) -> Ways {
        let jumper = self.probe.jumper;
        [rise, -rise].map(|rise| {
            let limit = if rise > 0.0 { jumper.jumps.up } else { jumper.jumps.down };
            jumper.manages(rise.abs(), limit)
                || (kind == LinkKind::Jump && rise.abs() <= jumper.climb)
        })
    }

    fn locate(&self, point: Vec3, sideways: f32) -> Result<Option<Location>> {
        let jumper = self.probe.jumper;
        let extents = [sideways, jumper.climb + 2.0 * jumper.cell_height, sideways];
        match self.mesh.nearest(point, extents, &OnFoot) {
            Err(error) if error.kind() == detour::ErrorKind::OffMesh => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    fn is_short_walk(&mut self, from: Vec3, to: Location) -> Result<bool> {
        let jumper = self.probe.jumper;
        let Some(start) = self.locate(from, jumper.cell_size)? else { return Ok(true) };
        let limit = jumper.short_walk(from.distance(to.point().into()));
        let options = PathOptions::new().with_max_length(limit).with_give_up_early(true);
        let (search, path) = &mut *self.memory;
        Ok(search.best_path(self.mesh, start, to, &OnFoot, options, path)? == PathStatus::Complete)
    }

    fn square(&self, point: Vec2) -> [i32; 2] {
        (point / (4.0 * self.probe.jumper.spacing)).floor().as_ivec2().into()
    }

    /// Whether each of these ways is given by a link with both its ends near.
    fn has_like(&self, [ledge, far]: [Vec3; 2], ways: Ways, takeoff: &Takeoff) -> bool {
        let jumper = self.probe.jumper;
        // The jumps from a corner fan out, and would else all count as different.
        let spacing = if takeoff.is_corner { 2.0 * jumper.spacing } else { jumper.spacing };
        let is_near = |a: Vec3, b: Vec3| {
            a.xz().distance_squared(b.xz()) < spacing * spacing && (a.y - b.y).abs() <= jumper.climb
        };
        let is_given = |from: Vec3, to: Vec3| {
            let [low, high] = [-spacing, spacing].map(|offset| self.square(from.xz() + offset));
            let squares = (low[1]..=high[1]).flat_map(|z| (low[0]..=high[0]).map(move |x| [x, z]));
            let mut taken = squares.filter_map(|square| self.taken.get(&square)).flatten();
            taken.any(|&[start, end]| is_near(start, from) && is_near(end, to))
        };
        (!ways[0] || is_given(ledge, far)) && (!ways[1] || is_given(far, ledge))
    }

    fn add(&mut self, kind: LinkKind, [ledge, far]: [Vec3; 2]) {
        let ways = self.ways(kind, far.y - ledge.y);
        let is_two_way = kind == LinkKind::Jump && ways == [true; 2];
        for (is_back, [from, to]) in [(false, [ledge, far]), (true, [far, ledge])] {
            if !ways[usize::from(is_back)] {
                continue;
            }
            self.taken.entry(self.square(from.xz())).or_default().push([from, to]);
            let [drop, jump, climb] = self.probe.jumper.surfaces;
            let (kind, (area, flags)) = match kind {
                LinkKind::Jump if is_back && is_two_way => continue,
                LinkKind::Jump => (kind, jump),
                _ if is_back => (LinkKind::Climb, climb),
                _ => (kind, drop),
            };
            let link = Link::new(NO_ID, from, to, self.probe.jumper.cell_size).with_kind(kind);
            self.links.push(link.with_both_ways(is_two_way).with_area(area).with_flags(flags));
        }
    }
}
