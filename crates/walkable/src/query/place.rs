//! The one rule that puts a point on the navmesh.
//!
//! The nearest ground is often the wrong one: behind a wall, on top of the furniture, or a storey
//! down. So a point gets the first of these that there is, within the extents:
//!
//! 1. the ground straight above or below it, on its storey;
//! 2. the nearest ground on its storey that no wall hides from it;
//! 3. the nearest ground that is not hidden.
//!
//! Its storey is that of the floor that it stands on. One in the air or underground belongs to
//! any other storey at its own height, and else to the floor below or above it.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::floors::{Floor, Floors, remoteness};
use super::walls::{Viewpoint, Walls};
use super::with_scratch;
use crate::detour::collections::Sort;
use crate::detour::{AgentSize, Location, Polygon, Ray};
use crate::{Filter, Query, Result};

/// No more hidden places than this are tried at one distance.
const MOST_TRIES: usize = 256;
/// Within this share of the radius from an exact navmesh, the level has surely nothing in the way.
const SURELY_FREE: f32 = 0.8;

/// A place on the navmesh, and where one stands there.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) location: Location,
    pub(super) feet: Vec3,
}

/// Where the rule has put a point.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) location: Location,
    /// Whether only nearer ground could have been a better answer.
    pub(super) is_on_storey: bool,
}

/// The heights at which ground counts. They spread by `slope` for each unit of distance.
#[derive(Clone)]
struct Storey {
    heights: RangeInclusive<f32>,
    slope: f32,
}

impl Storey {
    const ANY: Self = Self { heights: f32::MIN..=f32::MAX, slope: 0.0 };

    fn holds(&self, height: f32, distance: f32) -> bool {
        let spread = self.slope * distance;
        (self.heights.start() - spread..=self.heights.end() + spread).contains(&height)
    }
}

impl<F: Filter + ?Sized> Query<'_, F> {
    pub(super) fn standing(&self, location: Location) -> Standing {
        Standing { location, feet: self.feet(location.point()) }
    }

    /// Visits the navmesh straight below and above a point, at least as far as `reach`.
    pub(super) fn for_each_straight(
        &self,
        at: Vec3,
        reach: f32,
        mut visit: impl FnMut(Standing),
    ) -> Result<()> {
        // Room for the rounding of a point on the navmesh's very edge.
        let slack = at.xz().abs().max_element() * f32::EPSILON * 4.0;
        let slack = slack.max(self.nav.settings().cell_size() * 1e-3);
        Ok(self.nav.mesh().polygons_in_box(at, [slack, reach, slack], self.filter, |polygon| {
            let location = polygon.closest_point(at);
            if Vec3::from(location.point()).xz().distance(at.xz()) <= slack {
                visit(self.standing(location));
            }
        })?)
    }
}

/// Places one point, in the navmesh's axes.
pub(super) struct Placer<'a, F: ?Sized> {
    query: Query<'a, F>,
    at: Vec3,
    extents: Vec3,
    floors: Option<Floors<'a>>,
    size: AgentSize,
    cell_height: f32,
}

impl<'a, F: Filter + ?Sized> Placer<'a, F> {
    #[inline]
    pub(super) fn new(query: &Query<'a, F>, at: [f32; 3]) -> Result<Self> {
        Ok(Self {
            query: *query,
            at: at.into(),
            extents: query.extents()?.into(),
            floors: query.floors(),
            size: query.nav.agent_size(),
            cell_height: query.nav.settings().cell_height(),
        })
    }

    #[inline]
    pub(super) fn place(&self) -> Result<Option<Placement>> {
        match self.in_a_body() {
            Some(location) => Ok(Some(Placement { location, is_on_storey: true })),
            None => self.search(),
        }
    }

    /// The height of the floor that the point belongs to, whether the navmesh covers that or not.
    pub(super) fn height_of_floor(&self) -> Result<Option<f32>> {
        if let Some(location) = self.at_hand() {
            return Ok(Some(self.query.feet(location.point()).y));
        }
        let Some(floor) = self.floor()? else { return Ok(None) };
        // The navmesh knows which faces are buried under others.
        Ok(Some(self.straight_on(floor)?.map_or(floor.height, |ground| ground.feet.y)))
    }

    /// Whether the point belongs to another storey than this ground, which is below or above it.
    pub(super) fn is_off_storey(&self, ground: Standing) -> Result<bool> {
        if (self.at.y - ground.feet.y).abs() <= self.step() {
            return Ok(false);
        }
        Ok(match self.place()? {
            Some(own) => !self.is_same_storey(ground, 0.0, self.query.standing(own.location)),
            None => self.floors.is_some_and(|it| it.near(self.at, self.size.climb()).is_some()),
        })
    }

    /// Many points are on the navmesh already, or on the floor just under it.
    #[inline]
    fn at_hand(&self) -> Option<Location> {
        self.query.nav.mesh().nearest(self.at, [0.0, self.hand(), 0.0], self.query.filter).ok()
    }

    #[inline]
    fn hand(&self) -> f32 {
        let near = self.size.climb().clamp(1.01 * self.cell_height, 2.0 * self.cell_height);
        near.min(self.extents.y)
    }

    /// Most are where the body of an agent on the navmesh could be. The bake has found that space
    /// free, so no wall hides them, and they are over no crack.
    #[inline]
    fn in_a_body(&self) -> Option<Location> {
        let (mesh, filter) = (self.query.nav.mesh(), self.query.filter);
        let is_within = |it: &Location, of: f32, gap: f32| (it.point()[1] - of).abs() <= gap;
        let straight =
            mesh.nearest_straight(self.at, self.size.height().min(self.extents.y), filter);
        if straight.is_some_and(|it| is_within(&it, self.at.y, self.hand())) {
            return straight;
        }
        let floor =
            self.floors?.straight(self.at, self.extents.y).filter(|&it| self.stands_on(it))?;
        let is_on_floor = |it: &Location| is_within(it, floor, self.step() / 2.0);
        straight.filter(is_on_floor).or_else(|| {
            let free = SURELY_FREE * f32::from(self.query.nav.settings().exact_radius());
            let reach = self.extents.xz().min_element().min(free * self.size.radius());
            let beside = mesh.nearest(self.at.with_y(floor), [reach, self.step(), reach], filter);
            beside.ok().filter(is_on_floor).filter(|it| {
                Vec3::from(it.point()).xz().distance(self.at.xz()) <= reach
                    && is_within(it, self.at.y, self.extents.y)
            })
        })
    }

    fn stands_on(&self, floor: f32) -> bool {
        (-self.step()..=self.size.height()).contains(&(self.at.y - floor))
    }

    fn search(&self) -> Result<Option<Placement>> {
        if let Some(location) = self.at_hand() {
            return Ok(Some(Placement { location, is_on_storey: true }));
        }
        let found =
            |ground: Standing, is_on_storey| Placement { location: ground.location, is_on_storey };
        let floor = self.floor()?;
        let straight = floor.map(|floor| self.straight_on(floor)).transpose()?.flatten();
        let stands = floor.is_some_and(|floor| self.stands_on(floor.height));
        if !stands && let Some(ground) = self.at_own_height(floor.zip(straight))? {
            return Ok(Some(found(ground, true)));
        }
        if let Some(ground) = straight {
            return Ok(Some(found(ground, stands)));
        }
        let feet = floor.map_or(self.at.y, |floor| floor.height);
        if let Some(floor) = floor
            && let Some(ground) = self.nearest_in_sight(feet, &self.storey_of(floor))?
        {
            return Ok(Some(found(ground, stands)));
        }
        Ok(self.nearest_in_sight(feet, &Storey::ANY)?.map(|ground| found(ground, false)))
    }

    /// The most that the heights of one floor differ by at one place.
    fn step(&self) -> f32 {
        self.size.climb() + if self.floors.is_some() { 0.1 } else { 1.0 } * self.cell_height
    }

    /// How far up and down the navmesh is looked for, so that its floor may be within `reach`.
    fn mesh_reach(&self, reach: f32) -> f32 {
        (reach + self.floors.map_or(0.0, |_| 2.0 * self.size.height())).min(f32::MAX)
    }

    /// The floor that the point belongs to: the level's, or else the navmesh's.
    fn floor(&self) -> Result<Option<Floor>> {
        if let Some(floor) = self.floors.and_then(|floors| floors.near(self.at, self.extents.y)) {
            return Ok(Some(floor));
        }
        let straight = self.best_straight(|height| remoteness(self.at.y, height))?;
        Ok(straight.map(|ground| Floor::level(ground.feet.y)))
    }

    fn straight_on(&self, floor: Floor) -> Result<Option<Standing>> {
        let gap = |height: f32| (height - floor.height).abs();
        Ok(self.best_straight(gap)?.filter(|ground| gap(ground.feet.y) <= self.step()))
    }

    /// The ground straight below or above, within the extents, whose height has the least `score`.
    fn best_straight(&self, score: impl Fn(f32) -> f32) -> Result<Option<Standing>> {
        let mut best: Option<Standing> = None;
        self.query.for_each_straight(self.at, self.mesh_reach(self.extents.y), |ground| {
            if self.is_within_height(ground)
                && best.is_none_or(|best| score(ground.feet.y) < score(best.feet.y))
            {
                best = Some(ground);
            }
        })?;
        Ok(best)
    }

    fn is_within_height(&self, ground: Standing) -> bool {
        let reach =
            self.extents.y + self.at.y.abs() * (4.0 * f32::EPSILON) + self.cell_height * 1e-3;
        [ground.feet.y, ground.location.point()[1]].iter().any(|y| (y - self.at.y).abs() <= reach)
    }

    fn storey_of(&self, floor: Floor) -> Storey {
        Storey {
            heights: floor.height - self.step()..=floor.height + self.step(),
            slope: floor.slope.min(self.floors.map_or(0.0, |floors| floors.steepest())),
        }
    }

    /// For a point that stands on nothing: the nearest ground at its own height, unless that is
    /// only further along the slope of the ground `straight` below or above it.
    fn at_own_height(&self, straight: Option<(Floor, Standing)>) -> Result<Option<Standing>> {
        let lowest = self.at.y - self.size.height() / 2.0 - self.cell_height;
        let level = Storey { heights: lowest..=self.at.y + self.step(), slope: 0.0 };
        let is_other_storey = |&other: &Standing| {
            straight.is_none_or(|(floor, own)| !self.is_same_storey(own, floor.slope, other))
        };
        // This spares a point under a hillside the search for what is in sight.
        if straight.is_some()
            && self.nearest(self.at.y, &level, None)?.filter(is_other_storey).is_none()
        {
            return Ok(None);
        }
        Ok(self.nearest_in_sight(self.at.y, &level)?.filter(is_other_storey))
    }

    /// Whether the slope at one place explains the height of another, or a straight walk leads there.
    fn is_same_storey(&self, own: Standing, slope: f32, other: Standing) -> bool {
        let storey = self.storey_of(Floor { height: own.feet.y, slope });
        let mesh = self.query.nav.mesh();
        let goal = other.location.point();
        let ends_there = |last: Polygon<'_>| (last.height(goal) - goal[1]).abs() <= self.step();
        storey.holds(other.feet.y, own.feet.xz().distance(other.feet.xz()))
            || matches!(mesh.raycast(own.location, goal, self.query.filter),
                Ok(Ray::Clear(last)) if mesh.polygon(last).is_ok_and(ends_there))
    }

    /// The nearest ground that no wall hides from one whose feet are at this height.
    fn nearest_in_sight(&self, feet: f32, storey: &Storey) -> Result<Option<Standing>> {
        if self.floors.is_none() {
            return self.nearest(feet, storey, None);
        }
        let walls = Walls::new(self.query.nav, self.at.with_y(feet));
        match self.nearest(feet, storey, Some((&walls, Viewpoint::Outside)))? {
            None if walls.are_all_round()? => {
                self.nearest(feet, storey, Some((&walls, Viewpoint::InsideSolid)))
            }
            found => Ok(found),
        }
    }

    /// Searches ever larger cubes, so that wide extents cost only as much as the answer is far.
    fn nearest(
        &self,
        feet: f32,
        storey: &Storey,
        sight: Option<(&Walls<'_>, Viewpoint)>,
    ) -> Result<Option<Standing>> {
        let Some([low, high]) = self.query.nav.mesh().bounds() else { return Ok(None) };
        let farthest = (Vec3::from(high) - self.at).max(self.at - Vec3::from(low)).max_element();
        let limit = self.extents.max_element().min(farthest + self.size.height());
        let mut reach = (2.0 * self.size.height()).max(limit / 4096.0);
        with_scratch(|scratch| {
            loop {
                let is_last = reach >= limit;
                let cube = Cube { from: self.at.with_y(feet), reach, is_last };
                let found = self.nearest_in(cube, storey, sight, &mut scratch.candidates)?;
                if found.is_some() || is_last {
                    return Ok(found);
                }
                reach *= 2.0;
            }
        })
    }

    fn nearest_in(
        &self,
        cube: Cube,
        storey: &Storey,
        sight: Option<(&Walls<'_>, Viewpoint)>,
        candidates: &mut Vec<(f32, Location)>,
    ) -> Result<Option<Standing>> {
        let is_hidden =
            |ground: &Standing| sight.is_some_and(|(walls, from)| walls.hide(ground.feet, from));
        let counts = |ground: &Standing| {
            self.is_within_height(*ground)
                && storey.holds(ground.feet.y, ground.feet.xz().distance(self.at.xz()))
        };
        // Each polygon's nearest point mostly does. If not, a part of it may still count.
        for (spacing, tries) in [(None, 1), (Some(cube.reach / 16.0), MOST_TRIES)] {
            self.list_candidates(cube, spacing, candidates)?;
            let places = candidates.iter().map(|&(_, location)| self.query.standing(location));
            if let Some(found) = places.filter(counts).take(tries).find(|it| !is_hidden(it)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Each polygon's nearest point, and with a `spacing` points along its edges; nearest first.
    fn list_candidates(
        &self,
        cube: Cube,
        spacing: Option<f32>,
        candidates: &mut Vec<(f32, Location)>,
    ) -> Result<()> {
        candidates.clear();
        let rounding = self.at.xz().abs().max_element() * f32::EPSILON * 4.0;
        let sideways = self.extents.xz().min(Vec2::splat(cube.reach)) + rounding;
        let upwards = self.extents.y.min(cube.reach + (cube.from.y - self.at.y).abs());
        let extents = [sideways.x, self.mesh_reach(upwards), sideways.y];
        let is_beside = |point: Vec3| (point - self.at).xz().abs().cmple(sideways).all();
        self.query.nav.mesh().polygons_in_box(self.at, extents, self.query.filter, |polygon| {
            let mut add = |near: Vec3| {
                let location = polygon.closest_point(near);
                let distance = cube.from.distance(location.point().into());
                if is_beside(location.point().into()) && (cube.is_last || distance <= cube.reach) {
                    candidates.push((distance, location));
                }
            };
            add(self.at);
            let Some(spacing) = spacing else { return };
            for edge in polygon.edges() {
                let start = Vec3::from(edge.start);
                let along = Vec3::from(edge.end) - start;
                let length = along.xz().length().max(f32::MIN_POSITIVE);
                let nearest = ((self.at - start).xz().dot(along.xz()) / length).clamp(0.0, length);
                let steps = (sideways.length() / spacing).ceil() as i32;
                let distances = (-steps..=steps).map(|step| nearest + step as f32 * spacing);
                let points = distances.filter(|it| (0.0..=length).contains(it));
                points
                    .map(|it| start + along * (it / length))
                    .filter(|&it| is_beside(it))
                    .for_each(&mut add);
            }
        })?;
        // The order must not depend on the polygons' references, which differ between equal navmeshes.
        candidates.order_by_key(|(distance, location)| {
            (distance.to_bits(), location.point().map(f32::to_bits))
        });
        Ok(())
    }
}

/// One round of the search for the nearest ground.
#[derive(Clone, Copy)]
struct Cube {
    from: Vec3,
    reach: f32,
    /// Whether no larger one follows, so that its corners count too.
    is_last: bool,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Level, Settings};

    #[test]
    fn a_point_in_a_body_is_placed_as_the_whole_rule_places_it() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/keep.obj");
        let nav = crate::bake(&Level::open(path).unwrap(), &Settings::default()).unwrap();
        let (query, mut rng) = (nav.query(), fastrand::Rng::with_seed(1));
        let mut quick = 0;
        for _ in 0..3000 {
            let ground = query.random_point(|| rng.f32()).unwrap();
            let placer = Placer::new(&query, ground.map(|it| it + 3.0 * rng.f32() - 1.5)).unwrap();
            let Some(found) = placer.in_a_body() else { continue };
            let plain = placer.search().unwrap().unwrap().location;
            let [found, plain] = [found, plain].map(|it| Vec3::from(it.point()));
            assert!(found.distance(plain) < 0.01, "{}: {found}, not {plain}", placer.at);
            quick += 1;
        }
        assert!(quick > 1500, "{quick}");
    }
}
