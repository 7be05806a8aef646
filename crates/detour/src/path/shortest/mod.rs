//! Exact shortest paths, after Cui, Harabor and Grastien, "Compromise-free Pathfinding on a
//! Navigation Mesh" (Polyanya, IJCAI 2017).
//!
//! A shortest path turns only at corners of the mesh. From each such *root* the search follows
//! cones of sight from polygon to polygon; a corner at the side of a cone becomes a root for what
//! lies behind it. Cones are bounded by directions to vertices, never by computed points, so every
//! decision is a sign that `f64` gets right, and there are no tolerances.

mod cone;
mod memory;
mod root;

use glam::{DVec2, Vec3};
pub(super) use memory::Shortest;
use memory::Task;

use super::Path;
use super::trip::{Goals, Outcome, Trip, nearest};
use crate::geometry::flat;
use crate::{Filter, NavMesh, PolyRef, Polygon, Result};

impl Shortest {
    pub(super) fn begin(
        &mut self,
        first: Polygon<'_>,
        start: Vec3,
        filter: &(impl Filter + ?Sized),
        trip: &Trip,
    ) {
        let trail = self.start(first.id, trip.options.max_length().into());
        let mut sight = Sight { mesh: first.mesh, filter, memory: self, goals: &trip.goals };
        sight.look_around(Root { place: flat(start), distance: 0.0 }, first, trail);
    }

    /// Takes tasks from the queue until `budget` is used up.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        goals: &Goals,
        budget: &mut usize,
    ) -> Outcome {
        let mut sight = Sight { mesh, filter, memory: self, goals };
        while *budget > 0 {
            let Some(task) = sight.memory.pop() else { return Outcome::Exhausted };
            *budget -= 1;
            match task {
                Task::Arrive { trail, goal, point } => {
                    sight.memory.arrival = Some((trail, goal, point));
                    return Outcome::Arrived(trail);
                }
                Task::Cone(cone) => sight.follow(cone),
                Task::Turn(turn) => sight.turn(turn),
                Task::Land { root, link, trail } => sight.land(root, link, trail),
            }
        }
        Outcome::Paused
    }

    /// The trail that ends nearest to a goal.
    pub(super) fn nearest(&self, mesh: &NavMesh, goal: Vec3) -> u32 {
        let ends = self.polygons().zip(0..).filter_map(|(id, trail)| {
            Some((mesh.find(id).filter(|it| !it.is_link())?.center().into(), trail))
        });
        nearest(ends, goal).map_or(0, |(_, trail)| trail)
    }

    /// The first trail that ends in a polygon.
    pub(super) fn first_in(&self, polygon: PolyRef) -> Option<u32> {
        self.polygons().position(|id| id == polygon).map(|trail| trail as u32)
    }

    /// Writes a trail's corridor. Returns where the path ends, and which goal that is, if any.
    pub(super) fn trace(
        &self,
        mesh: &NavMesh,
        last: u32,
        aim: Vec3,
        path: &mut Path,
    ) -> Result<(Vec3, Option<u32>)> {
        self.write_corridor(last, &mut path.polygons);
        Ok(match self.arrival {
            Some((trail, goal, point)) if trail == last => (point, Some(goal)),
            _ => (mesh.polygon(self.polygon_at(last))?.closest_point(aim).point, None),
        })
    }
}

/// A point that paths go straight from, with the length of the way to it.
#[derive(Clone, Copy)]
struct Root {
    place: DVec2,
    distance: f64,
}

impl Root {
    #[inline]
    fn step_to(self, place: DVec2) -> Self {
        Self { place, distance: self.distance + self.place.distance(place) }
    }
}

/// One search.
struct Sight<'a, F: ?Sized> {
    mesh: &'a NavMesh,
    filter: &'a F,
    memory: &'a mut Shortest,
    goals: &'a Goals,
}

impl<'a, F: Filter + ?Sized> Sight<'a, F> {
    /// Offers the goals and the links in a polygon. `way_to` gives the way to a place in it.
    #[inline]
    fn offer_targets(&mut self, polygon: Polygon<'a>, trail: u32, way_to: impl Fn(DVec2) -> Root) {
        for &(place, goal) in self.goals.in_polygon(polygon.id) {
            let point = place.point;
            self.memory.push(way_to(flat(point)).distance, Task::Arrive { trail, goal, point });
        }
        if polygon.record.has_links {
            self.offer_links(polygon, trail, way_to);
        }
    }

    fn offer_links(&mut self, polygon: Polygon<'a>, trail: u32, way_to: impl Fn(DVec2) -> Root) {
        for (link, entrance) in polygon.link_steps() {
            let landing = link.link_steps().find(|(ground, _)| ground.id != polygon.id);
            let is_open = |&(ground, _): &_| self.filter.passes(link) && self.filter.passes(ground);
            let Some((ground, landing)) = landing.filter(is_open) else { continue };
            let root = way_to(flat(entrance)).step_to(flat(landing));
            if self.memory.improves(link_key(link.id, ground.id), root.distance) {
                let trail = self.memory.extend(trail, link.id);
                let trail = self.memory.extend(trail, ground.id);
                self.memory.push(
                    root.distance + self.goals.distance(root.place),
                    Task::Land { root, link: link.id, trail },
                );
            }
        }
    }

    fn land(&mut self, root: Root, link: PolyRef, trail: u32) {
        let ground = self.memory.polygon_at(trail);
        if let Some(polygon) = self
            .mesh
            .find(ground)
            .filter(|_| self.memory.is_best(link_key(link, ground), root.distance))
        {
            self.look_around(root, polygon, trail);
        }
    }
}

/// Names one of a link's two ends.
fn link_key(link: PolyRef, landing: PolyRef) -> memory::Key {
    (link.into(), landing.into())
}
