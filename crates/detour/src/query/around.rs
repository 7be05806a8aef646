//! Dijkstra's search over the polygons that touch a shape.

use glam::Vec3;
use smallvec::SmallVec;

use crate::error::{check_point, check_size};
use crate::geometry::{clip, flat, project, ring_area, ring_edges, side};
use crate::search::Nodes;
use crate::{Error, Filter, Location, NavMesh, PolyRef, Polygon, Result, Search, Step};

/// A polygon or link that a search reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// The polygon.
    pub polygon: PolyRef,
    /// The one that it was reached from, unless it is the first.
    pub parent: Option<PolyRef>,
    /// The cost of getting to the middle of the edge where it was entered.
    pub cost: f32,
}

/// The polygons around a place, and the ways to them. Reuse it, and searches allocate nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surroundings {
    pub(super) reached: Vec<Reached>,
}

impl Surroundings {
    /// Nothing reached yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// What was reached, cheapest first.
    #[doc(alias = "isInClosedList")]
    pub fn reached(&self) -> &[Reached] {
        &self.reached
    }

    /// Fills `corridor` with the polygons from the first to `polygon`, and returns whether that
    /// was reached. [`NavMesh::straight_path`] makes waypoints of them.
    #[doc(alias = "getPathFromDijkstraSearch")]
    pub fn corridor_to(&self, polygon: PolyRef, corridor: &mut Vec<PolyRef>) -> bool {
        corridor.clear();
        let mut wanted = Some(polygon);
        // Parents come before their children, so one pass backward finds them all.
        for reached in self.reached.iter().rev() {
            if wanted == Some(reached.polygon) {
                corridor.push(reached.polygon);
                wanted = reached.parent;
            }
        }
        corridor.reverse();
        !corridor.is_empty()
    }
}

impl Search {
    /// Finds the polygons and links that can be reached from `center` through edges within
    /// `radius` of it on the ground plane.
    ///
    /// # Errors
    /// If `center` is stale or on a link, or a number is not finite, or the radius is negative.
    #[doc(alias = "findPolysAroundCircle")]
    pub fn polygons_around_circle(
        &mut self,
        mesh: &NavMesh,
        center: Location,
        radius: f32,
        filter: &(impl Filter + ?Sized),
        found: &mut Surroundings,
    ) -> Result<()> {
        let (first, center) = mesh.resolve(center)?;
        let touches = in_circle(center, check_size("the radius", radius)?);
        found.reached.clear();
        self.nodes().flood(first, center, filter, touches, |reached| found.reached.push(reached));
        Ok(())
    }

    /// Finds the polygons and links that can be reached from `start` through edges that touch a
    /// convex shape on the ground plane. The shape may wind either way.
    ///
    /// # Errors
    /// If `start` is stale or on a link, a point is not finite, or the shape has no area.
    #[doc(alias = "findPolysAroundShape")]
    pub fn polygons_around_shape(
        &mut self,
        mesh: &NavMesh,
        start: Location,
        shape: &[impl Copy + Into<[f32; 3]>],
        filter: &(impl Filter + ?Sized),
        found: &mut Surroundings,
    ) -> Result<()> {
        let (first, start) = mesh.resolve(start)?;
        let shape = shape.iter().map(|&point| check_point("a corner of the shape", point));
        let shape: SmallVec<[Vec3; 64]> = shape.collect::<Result<_>>()?;
        let winding = ring_area(&shape);
        if winding == 0.0 {
            return Err(Error::argument(
                "the shape has no area; give at least three corners that are not in line",
            ));
        }
        let touches = |portal: [Vec3; 2]| {
            let inside = |kept: SmallVec<_>, [a, b]: [Vec3; 2]| {
                clip(&kept, |at| side(flat(a), flat(b), flat(at)) * winding.signum())
            };
            !ring_edges(&shape).fold(SmallVec::from_slice(&portal), inside).is_empty()
        };
        found.reached.clear();
        self.nodes().flood(first, start, filter, touches, |reached| found.reached.push(reached));
        Ok(())
    }
}

pub(super) fn in_circle(center: Vec3, radius: f32) -> impl Fn([Vec3; 2]) -> bool {
    move |[a, b]| project(flat(center), a, b).distance_squared <= f64::from(radius).powi(2)
}

impl Nodes {
    /// Reports, cheapest first, what can be reached through the portals that `touches` accepts.
    pub(super) fn flood(
        &mut self,
        first: Polygon<'_>,
        start: Vec3,
        filter: &(impl Filter + ?Sized),
        touches: impl Fn([Vec3; 2]) -> bool,
        mut report: impl FnMut(Reached),
    ) {
        self.start(first, start);
        self.open(0, 0.0);
        while let Some(current) = self.pop() {
            let node = self[current];
            let Some(polygon) = first.mesh.find(node.polygon) else { continue };
            let previous = self.parent_of(&node).map(|parent| parent.polygon);
            report(Reached { polygon: polygon.id, parent: previous, cost: node.cost });
            for exit in polygon.exits() {
                let edge = polygon.sides().find(|(a, _)| polygon.leads_to(a.across, exit.polygon));
                let portal = edge.map_or([exit.midpoint; 2], |(a, b)| [a.point, b.point]);
                let Some(next) = first
                    .mesh
                    .find(exit.polygon)
                    .filter(|&next| filter.passes(next) && touches(portal))
                else {
                    continue;
                };
                let (reached, is_new) = self.reach(next, exit.midpoint);
                let step = Step::new(
                    [node.position, self[reached].position],
                    polygon,
                    previous,
                    Some(next.id),
                );
                let cost = node.cost + step.cost(filter);
                if is_new || (self.is_open(reached) && cost < self[reached].cost) {
                    (self[reached].cost, self[reached].parent) = (cost, current);
                    self.open(reached, cost);
                }
            }
        }
    }
}
