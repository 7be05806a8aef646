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

use glam::DVec2;
pub(crate) use memory::Memory;
use memory::Task;

use super::gates::Portals;
use super::{Path, PathOptions, PathStatus};
use crate::geometry::flat;
use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result, Search};

impl Search {
    /// Finds the route from `from` to `to` that is shortest on the ground plane, and writes it
    /// into `path`. It works across tiles, stacked floors and links.
    ///
    /// The filter decides where the path may go, but **its costs are ignored**: every polygon and
    /// link costs its length seen from above. Use [`Search::find_path`] to weigh areas.
    ///
    /// If the goal cannot be reached, this is the shortest path to where that search would end.
    /// If the budget runs out, it is that search's path, with a budget of its own.
    ///
    /// # Errors
    /// If a location is stale, not finite, or on a link. The path is then empty.
    pub fn shortest_path(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: Location,
        filter: &(impl Filter + ?Sized),
        options: PathOptions,
        path: &mut Path,
    ) -> Result<PathStatus> {
        path.clear();
        let ((first, start), (last, goal)) = (mesh.resolve(from)?, mesh.resolve(to)?);
        let mut found = Location { polygon: last.id, point: goal };
        let mut status = PathStatus::Complete;
        let search = |memory: &mut Memory, to: Location, corridor: &mut Vec<PolyRef>| {
            let mut sight =
                Sight { mesh, filter, memory, goal: flat(to.point), goal_polygon: to.polygon };
            mesh.find(to.polygon).is_some_and(|last| mesh.connects(first, last))
                && sight.run(first, flat(start), options.budget(), corridor)
        };
        if !search(&mut self.sight, found, &mut path.polygons) {
            let plain = PathOptions::new()
                .with_budget(options.budget())
                .with_give_up_early(options.give_up_early());
            status = self.find_path(mesh, from, to, &Unweighted(filter), plain, path)?;
            let end = mesh.polygon(path.polygons.last().copied().unwrap_or(first.id))?;
            found = Location {
                polygon: end.id,
                point: if end.id == last.id { goal } else { end.closest_point(goal).point },
            };
            if status == PathStatus::Partial {
                search(&mut self.sight, found, &mut path.polygons);
            }
            path.waypoints.clear();
        }
        path.status = status;
        path.pull_taut(mesh, [start, found.point], Portals::Exact, options)
    }
}

/// A filter without its costs.
struct Unweighted<'a, F: ?Sized>(&'a F);

impl<F: Filter + ?Sized> Filter for Unweighted<'_, F> {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        self.0.passes(polygon)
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
    memory: &'a mut Memory,
    goal: DVec2,
    goal_polygon: PolyRef,
}

impl<'a, F: Filter + ?Sized> Sight<'a, F> {
    /// Replaces `corridor` with the polygons of the shortest path, and returns whether it found one.
    fn run(
        &mut self,
        first: Polygon<'a>,
        start: DVec2,
        budget: usize,
        corridor: &mut Vec<PolyRef>,
    ) -> bool {
        let trail = self.memory.start(first.id);
        self.look_around(Root { place: start, distance: 0.0 }, first, trail);
        for _ in 0..budget {
            match self.memory.pop() {
                None => break,
                Some(Task::Arrive { trail }) => {
                    self.memory.write_corridor(trail, corridor);
                    return true;
                }
                Some(Task::Cone(cone)) => self.follow(cone),
                Some(Task::Turn(turn)) => self.turn(turn),
                Some(Task::Land { root, link, trail }) => self.land(root, link, trail),
            }
        }
        false
    }

    /// Offers the goal and the links in a polygon. `way_to` gives the way to a place in it.
    #[inline]
    fn offer_targets(&mut self, polygon: Polygon<'a>, trail: u32, way_to: impl Fn(DVec2) -> Root) {
        if polygon.id == self.goal_polygon {
            self.memory.push(way_to(self.goal).distance, Task::Arrive { trail });
        }
        if polygon.record.has_links {
            self.offer_links(polygon, trail, way_to);
        }
    }

    fn offer_links(&mut self, polygon: Polygon<'a>, trail: u32, way_to: impl Fn(DVec2) -> Root) {
        for exit in polygon.exits() {
            let Some(link) = self
                .mesh
                .find(exit.polygon)
                .filter(|&link| link.is_link() && self.filter.passes(link))
            else {
                continue;
            };
            let Some(landing) =
                link.link_ends().into_iter().flatten().find(|end| end.polygon != polygon.id)
            else {
                continue;
            };
            let Some(ground) =
                self.mesh.find(landing.polygon).filter(|&ground| self.filter.passes(ground))
            else {
                continue;
            };
            let root = way_to(flat(exit.midpoint)).step_to(flat(landing.point));
            if self.memory.improves(link_key(link.id, ground.id), root.distance) {
                let trail = self.memory.extend(trail, link.id);
                let trail = self.memory.extend(trail, ground.id);
                self.memory.push(
                    root.distance + root.place.distance(self.goal),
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
