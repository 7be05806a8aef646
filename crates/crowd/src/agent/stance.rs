//! An archer's order: to stand between two distances of something, and in sight of it.
//!
//! While the place that the agent is at or going to will do, it keeps that. Otherwise it tries places on
//! rings round its quarry, and goes to the one that is the shortest walk away.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use walkable_detour::{Location, Method, NavMesh, Path, PathOptions, Ray, Search};

use super::route::Outcome;
use super::{Agent, Target, Task};
use crate::avoid::Body;
use crate::plane::{flat, raise};
use crate::{AgentId, Quarry};

/// The cosine and sine of the angle between the places on a ring, and how many make a circle.
const TURN: Vec2 = Vec2::new(0.980_785_25, 0.195_090_32);
const TURNS: usize = 32;
/// Where the rings are in the range. They leave room for the quarry to move.
const RINGS: [f32; 3] = [0.15, 0.5, 0.85];
/// At what share of their heights two see each other.
const EYE: f32 = 0.75;
/// The nodes of the search among the places, and what trying them counts as.
const NODES: usize = 256;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stance {
    pub(crate) quarry: Quarry,
    pub(super) range: [f32; 2],
    /// Where the quarry was when no place would do, unless the navmesh has changed since.
    pub(super) failed_at: Option<Vec3>,
}

/// An archer's quarry as it is now.
#[derive(Clone, Copy)]
pub(crate) struct Mark<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) feet: Vec3,
    pub(crate) height: f32,
    /// As [`NavMeshes::sees`](crate::NavMeshes::sees).
    pub(crate) sees: &'a dyn Fn([f32; 3], [f32; 3]) -> Option<bool>,
}

impl Agent {
    pub(crate) fn take_stance(&mut self, quarry: Quarry, range: [f32; 2]) {
        if self.stance.as_ref().is_none_or(|it| (it.quarry, it.range) != (quarry, range)) {
            self.stance = Some(Box::new(Stance { quarry, range, failed_at: None }));
            self.stay();
            self.outcome = Outcome::Unknown;
        }
    }

    pub(crate) fn quarry(&self) -> Option<Quarry> {
        self.stance.as_ref().map(|stance| stance.quarry)
    }

    /// The agent whose moves it answers, as a follower or an archer.
    pub(crate) fn watched(&self) -> Option<AgentId> {
        match self.quarry() {
            Some(Quarry::Agent(id)) => Some(id),
            _ => self.followed(),
        }
    }

    /// Takes where it stands for its target.
    fn stay(&mut self) {
        let location = self.corridor.start();
        self.command(Task::Seek(Target::at(location)));
        self.corridor.reset(location);
        self.outcome = Outcome::Reaches;
    }

    /// Notes whether its place will do, and returns whether it should look for another.
    pub(crate) fn review_stance(&mut self, mark: Mark<'_>) -> bool {
        let (Some(stance), Some(target)) = (self.stance.as_deref().copied(), self.seeking()) else {
            return false;
        };
        let is_stranded = self.progress.has_arrived() || self.outcome == Outcome::Short;
        let place = if is_stranded { self.corridor.start() } else { target.location };
        self.is_out_of_reach = !self.will_do(place, stance.range, mark);
        if !self.is_out_of_reach
            && self.outcome != Outcome::Reaches
            && place == self.corridor.start()
        {
            self.stay();
        }
        let has_moved = |from: Vec3| from.distance(mark.feet) > self.settings.radius();
        self.is_out_of_reach && !self.is_off_mesh && stance.failed_at.is_none_or(has_moved)
    }

    fn will_do(&self, place: Location, [least, most]: [f32; 2], mark: Mark<'_>) -> bool {
        let feet = Vec3::from(place.point());
        let [from, to] = [
            feet + Vec3::Y * EYE * self.settings.height(),
            mark.feet + Vec3::Y * EYE * mark.height,
        ];
        let over_the_ground = || {
            matches!(mark.mesh.raycast(place, mark.feet, self.settings.filter()), Ok(Ray::Clear(_)))
        };
        (least..=most).contains(&feet.distance(mark.feet))
            && (mark.sees)(from.into(), to.into()).unwrap_or_else(over_the_ground)
    }

    /// Goes to the nearest place that will do and that none of the `others` is making for. Returns the nodes spent.
    pub(crate) fn change_stance(
        &mut self,
        mark: Mark<'_>,
        others: &mut dyn Iterator<Item = &Body>,
        (search, path): &mut (Search, Path),
    ) -> usize {
        let Some(range) = self.stance.as_ref().map(|stance| stance.range) else { return 0 };
        let (mesh, filter, start) = (mark.mesh, self.settings.filter(), self.corridor.start());
        let is_near = |it: &&Body| {
            it.goal.point.distance(mark.feet) < range[1] + it.radius + self.settings.radius()
        };
        let others = Vec::from_iter(others.filter(is_near));
        let mut places = self.places_round(mark, range);
        places.retain(|&place| {
            let is_taken = |it: &&Body| {
                it.goal.point.distance(place.point().into()) < it.radius + self.settings.radius()
            };
            !others.iter().any(is_taken)
                && search.reachable(mesh, start, place, filter) == Ok(true)
                && self.will_do(place, range, mark)
        });
        let distance = |it: &Location| Vec3::from(it.point()).distance(start.point().into());
        places.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let options = PathOptions::new().with_budget(NODES);
        let found = search.by(Method::Best).run(mesh, start, &places, filter, options, path);
        let place = places.get(found.ok().and(path.goal()).unwrap_or(0)).copied();
        if let Some(place) = place {
            self.seek(mesh, Target::at(place));
            self.goal.point = place.point().into();
        } else {
            self.stay();
            self.give_up();
        }
        self.is_out_of_reach = place.is_none();
        if let Some(stance) = &mut self.stance {
            stance.failed_at = place.is_none().then_some(mark.feet);
        }
        2 * NODES
    }

    /// The ground that is nearest to points on the rings, on any storey. The first are straight towards the agent.
    fn places_round(&self, mark: Mark<'_>, [least, most]: [f32; 2]) -> Vec<Location> {
        let center = flat(mark.feet.into());
        let first = (flat(self.position()) - center).normalize_or(Vec2::X);
        let mut places = Vec::new();
        for way in std::iter::successors(Some(first), |&way| Some(TURN.rotate(way))).take(TURNS) {
            for radius in RINGS.map(|share| least + (most - least) * share) {
                let point = raise(center + way * radius, mark.feet.y);
                let near = (radius * TURN.y / 2.0).max((most - least) * RINGS[0]);
                let first = places.len();
                _ = mark.mesh.polygons_in_box(
                    point,
                    [near, most, near],
                    self.settings.filter(),
                    |polygon| {
                        let place = polygon.closest_point(point);
                        let gap = |it: &Location| flat(it.point()).distance(flat(point));
                        let is_alike = |it: &&mut Location| {
                            (it.point()[1] - place.point()[1]).abs() < self.settings.height()
                        };
                        match places[first..].iter_mut().find(is_alike) {
                            Some(known) if gap(&place) < gap(known) => *known = place,
                            Some(_) => {}
                            None => places.push(place),
                        }
                    },
                );
            }
        }
        places
    }
}
