//! Queries that spread over the ground near a point, nearest polygons first. They take no links.

use glam::{DVec2, Vec3};

use super::{Reached, Surroundings};
use crate::error::{check_point, check_size};
use crate::geometry::{Projection, flat, inward_normal, project, raise, side};
use crate::search::Nodes;
use crate::{Filter, Location, NavMesh, PolyRef, Polygon, Result, Search};

/// The wall nearest to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    distance: f32,
    location: Location,
    normal: [f32; 3],
}

impl WallHit {
    /// How far away it is, on the ground plane.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The nearest place on it.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The way straight out from it toward the point: level, and of length 1 even at distance 0.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }
}

/// The nearest wall found so far.
struct NearestWall<'a> {
    place: DVec2,
    distance_squared: f64,
    best: Option<Wall<'a>>,
}

struct Wall<'a> {
    node: u32,
    polygon: Polygon<'a>,
    nearest: Projection,
}

impl<'a> NearestWall<'a> {
    #[inline]
    fn offer(&mut self, node: u32, polygon: Polygon<'a>, ends: [Vec3; 2]) {
        let nearest = project(self.place, ends[0], ends[1]);
        if nearest.distance_squared < self.distance_squared && flat(ends[0]) != flat(ends[1]) {
            (self.distance_squared, self.best) =
                (nearest.distance_squared, Some(Wall { node, polygon, nearest }));
        }
    }
}

impl Wall<'_> {
    fn location(&self) -> Location {
        self.polygon.on_outline(&self.nearest.on)
    }
}

impl Nodes {
    /// Hands out the nodes in the order in which they were reached: a breadth-first search.
    #[inline]
    fn nth<'a>(&self, mesh: &'a NavMesh, node: u32) -> Option<Polygon<'a>> {
        mesh.find(self.all().get(node as usize)?.polygon)
    }

    /// Reaches a polygon from `parent`, and returns whether that is the first time.
    #[inline]
    fn spread(&mut self, parent: u32, polygon: Polygon<'_>) -> bool {
        let (node, is_new) = self.reach(polygon, Vec3::ZERO);
        if is_new {
            self[node].parent = parent;
        }
        is_new
    }
}

impl Search {
    /// The nearest wall within `radius` of `center`, if there is one.
    ///
    /// # Errors
    /// If `center` is stale or on a link, or a number is not finite, or the radius is negative.
    #[doc(alias = "findDistanceToWall")]
    pub fn nearest_wall(
        &mut self,
        mesh: &NavMesh,
        center: Location,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Option<WallHit>> {
        let (first, center) = mesh.resolve(center)?;
        let limit = f64::from(check_size("the radius", radius)?).powi(2).next_up();
        let mut walls = NearestWall { place: flat(center), distance_squared: limit, best: None };
        self.nodes().start(first, center);
        for node in 0.. {
            let Some(polygon) = self.nodes().nth(mesh, node) else { break };
            for (a, b) in polygon.sides().filter(|(a, _)| polygon.enter(a.across, filter).is_none())
            {
                walls.offer(node, polygon, [a.point, b.point]);
            }
            let is_near = |a: Vec3, b: Vec3| {
                project(walls.place, a, b).distance_squared < walls.distance_squared
            };
            for (a, _) in polygon.sides().filter(|(a, b)| is_near(a.point, b.point)) {
                if let Some(neighbor) = polygon.enter(a.across, filter) {
                    self.nodes().spread(node, neighbor);
                }
            }
        }
        Ok(walls.best.map(|wall| {
            let distance = wall.nearest.distance_squared.sqrt();
            let normal = if distance > 8.0 * f64::from(wall.polygon.tolerance()) {
                (walls.place - wall.nearest.on.place()) / distance
            } else {
                inward_normal(flat(wall.nearest.on.start), flat(wall.nearest.on.end))
                    .unwrap_or(DVec2::X)
            };
            WallHit {
                distance: distance as f32,
                location: wall.location(),
                normal: raise(normal, 0.0).into(),
            }
        }))
    }

    /// Moves over the ground to the `x` and `z` of `to`, or else to the nearest place on a wall in
    /// the way. `visited` gets the polygons from the start's to the result's.
    ///
    /// This is Detour's way of making small moves, which can go round a corner and so further than
    /// asked. The `walkable-slide` crate never does.
    ///
    /// # Errors
    /// If `from` is stale or on a link, or a point is not finite.
    #[doc(alias = "moveAlongSurface")]
    pub fn move_along_surface(
        &mut self,
        mesh: &NavMesh,
        from: Location,
        to: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
        visited: &mut Vec<PolyRef>,
    ) -> Result<Location> {
        let (first, start) = mesh.resolve(from)?;
        let goal = check_point("the goal", to)?;
        let middle = flat(start).midpoint(flat(goal));
        let reach = (f64::from(start.distance(goal)) / 2.0
            + f64::from(first.tolerance().max(0.001)))
        .powi(2);
        let mut walls =
            NearestWall { place: flat(goal), distance_squared: f64::INFINITY, best: None };
        self.nodes().start(first, start);
        let mut node = 0;
        let (node, location) = loop {
            let Some(polygon) = self.nodes().nth(mesh, node) else {
                break walls.best.map_or_else(
                    || (0, first.closest_point(start)),
                    |wall| (wall.node, wall.location()),
                );
            };
            if polygon.contains(goal) {
                break (
                    node,
                    Location { polygon: polygon.id, point: goal.with_y(polygon.height(goal)) },
                );
            }
            for (a, b) in polygon.sides() {
                match polygon.enter(a.across, filter) {
                    None => walls.offer(node, polygon, [a.point, b.point]),
                    Some(next) if project(middle, a.point, b.point).distance_squared <= reach => {
                        _ = self.nodes().spread(node, next)
                    }
                    Some(_) => {}
                }
            }
            node += 1;
        };
        visited.clear();
        visited.extend(self.nodes().trail(node).map(|node| node.polygon));
        visited.reverse();
        Ok(location)
    }

    /// The polygons within `radius` of `center` that do not overlap one another seen from above:
    /// the one floor whose walls matter for steering. Their costs are 0.
    ///
    /// It compares every pair, so it is meant for a small radius.
    ///
    /// # Errors
    /// As [`Search::nearest_wall`].
    #[doc(alias = "findLocalNeighbourhood")]
    pub fn local_neighborhood(
        &mut self,
        mesh: &NavMesh,
        center: Location,
        radius: f32,
        filter: &(impl Filter + ?Sized),
        found: &mut Surroundings,
    ) -> Result<()> {
        let (first, center) = mesh.resolve(center)?;
        let reach = f64::from(check_size("the radius", radius)?).powi(2);
        self.nodes().start(first, center);
        found.reached.clear();
        found.reached.push(Reached { polygon: first.id, parent: None, cost: 0.0 });
        for index in 0.. {
            let Some(polygon) =
                found.reached.get(index).and_then(|reached| mesh.find(reached.polygon))
            else {
                break;
            };
            for (a, _) in polygon
                .sides()
                .filter(|(a, b)| project(flat(center), a.point, b.point).distance_squared <= reach)
            {
                let Some(next) =
                    polygon.enter(a.across, filter).filter(|&next| self.nodes().spread(0, next))
                else {
                    continue;
                };
                let mut earlier =
                    found.reached.iter().filter_map(|reached| mesh.find(reached.polygon));
                if earlier.all(|other| {
                    other.id == polygon.id || separates(other, next) || separates(next, other)
                }) {
                    found.reached.push(Reached {
                        polygon: next.id,
                        parent: Some(polygon.id),
                        cost: 0.0,
                    });
                }
            }
        }
        Ok(())
    }
}

/// Whether one of `polygon`'s edges has all of `other` outside it.
fn separates(polygon: Polygon<'_>, other: Polygon<'_>) -> bool {
    polygon.sides().map(|(a, b)| (flat(a.point), flat(b.point))).any(|(a, b)| {
        let slack = f64::from(polygon.tolerance()) * a.distance(b);
        a != b && other.corners().iter().all(|corner| side(a, b, flat(corner.point)) <= slack)
    })
}
