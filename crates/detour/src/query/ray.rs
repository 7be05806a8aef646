//! Asks whether an agent can walk in a straight line.

use super::ray_walk::{End, Line};
use crate::error::check_point;
use crate::geometry::raise;
use crate::{Filter, Location, NavMesh, PolyRef, Result};

/// How a ray along the ground ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "dtRaycastHit")]
pub enum Ray {
    /// It reached the goal's `x` and `z`, in this polygon, which may be on another floor than the goal.
    Clear(PolyRef),
    /// It met a wall.
    Hit(RayHit),
}

/// Where a ray met a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    t: f32,
    location: Location,
    normal: [f32; 3],
}

/// The polygons that a ray crossed, and what that cost. Reuse it, and rays allocate nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RayTrace {
    polygons: Vec<PolyRef>,
    cost: f32,
}

impl Ray {
    /// The hit, if there was one.
    #[inline]
    pub fn hit(self) -> Option<RayHit> {
        match self {
            Self::Clear(_) => None,
            Self::Hit(hit) => Some(hit),
        }
    }

    #[inline]
    fn new(End { polygon, block }: End<'_>) -> Self {
        block.map_or(Self::Clear(polygon.id), |block| {
            Self::Hit(RayHit {
                t: block.t,
                location: polygon.on_outline(&block.on),
                normal: raise(block.normal, 0.0).into(),
            })
        })
    }
}

impl RayHit {
    /// How much of the way the ray got, from 0 to 1.
    pub fn t(&self) -> f32 {
        self.t
    }

    /// The place on the ground where it stopped.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The wall's normal: level, of length 1, and pointing away from the wall.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }
}

impl RayTrace {
    /// An empty trace.
    pub fn new() -> Self {
        Self::default()
    }

    /// The polygons crossed, from the start's on, each a neighbor of the one before.
    pub fn polygons(&self) -> &[PolyRef] {
        &self.polygons
    }

    /// What the filter charges for the way up to the goal or the hit.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

impl NavMesh {
    /// Walks straight from `from` toward the `x` and `z` of `to`, until a wall is in the way.
    ///
    /// The ray may start on a wall, run along one, touch a corner, or end on a wall, and still be
    /// clear. It takes no links.
    ///
    /// # Errors
    /// If `from` is stale or on a link, or a point is not finite.
    pub fn raycast(
        &self,
        from: Location,
        to: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Ray> {
        let goal = check_point("the goal", to)?;
        let (polygon, start) = self.resolve(from)?;
        Ok(Ray::new(Line::new(polygon, start, goal, filter).walk(polygon, |_, _, _| {})))
    }

    /// As [`NavMesh::raycast`], and records the polygons crossed and their cost.
    ///
    /// # Errors
    /// As [`NavMesh::raycast`].
    #[doc(alias = "DT_RAYCAST_USE_COSTS")]
    pub fn trace_ray(
        &self,
        from: Location,
        to: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
        trace: &mut RayTrace,
    ) -> Result<Ray> {
        let (polygon, start) = self.resolve(from)?;
        let line = Line::new(polygon, start, check_point("the goal", to)?, filter);
        trace.polygons.clear();
        trace.polygons.push(polygon.id);
        let end;
        (end, trace.cost) = line.walk_with_cost(polygon, |entered| trace.polygons.push(entered));
        Ok(Ray::new(end))
    }
}
