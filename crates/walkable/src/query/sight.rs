//! Segments against the level, and against what has been added to it.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::detour::collections::Sort;
use crate::message::setting;
use crate::places::{PlaceRange, bounds_of};
use crate::scene::ground::{GroundHit, Targets};
use crate::scene::placed::Placed;
use crate::{ErrorKind, Frame, Nav, RayHit, Result, Shape};

impl Nav {
    /// What first blocks the line of sight between two points, if anything does: the level, added
    /// geometry, or an obstacle that blocks the ground. Give the heights of eyes, not of feet.
    ///
    /// Nothing slips between triangles that share an edge. From inside an obstacle, `t` is 0.
    ///
    /// # Errors
    /// The bake did not [keep the ground](crate::Settings::with_keep_ground), a point is not
    /// finite, or the segment passes over ground that is not loaded before it meets anything.
    #[doc(alias = "raycastMesh")]
    pub fn sight(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<Option<RayHit>> {
        if !self.settings().keep_ground() {
            return Err(ErrorKind::NotKept.because(format_args!(
                "this navmesh has none of the level's triangles; bake its level with {}",
                setting("keep-ground")
            )));
        }
        let ends = [self.to_mesh(from.into())?, self.to_mesh(to.into())?];
        let segment = Segment::new(ends);
        let cast = self.world().scene.cast(ends[0], ends[1], Targets::All);
        let obstacles = self.obstacles_along(ends);
        let hits =
            obstacles.into_iter().filter_map(|obstacle| segment.meet(obstacle, self.frame()));
        let hit = cast.hit.into_iter().chain(hits).min_by(|a, b| a.fraction.total_cmp(&b.fraction));
        match cast
            .unloaded
            .filter(|&(_, entry)| hit.as_ref().is_none_or(|hit| hit.fraction >= entry))
        {
            Some((place, entry)) => {
                Err(self.not_loaded(place, segment.at(entry.into()).as_vec3().into()))
            }
            None => Ok(hit.map(|hit| RayHit {
                t: hit.fraction,
                point: self.frame().to_user(hit.point),
                normal: self.frame().to_user(hit.normal),
            })),
        }
    }

    /// The blocking obstacles that a segment may meet.
    fn obstacles_along(&self, ends: [[f32; 3]; 2]) -> Vec<&Placed> {
        let scene = &self.world().scene;
        let PlaceRange { first, last } = scene.plan.layouts.tiling.touched(bounds_of(ends));
        let steps = u64::from(first[0].abs_diff(last[0])) + u64::from(first[1].abs_diff(last[1]));
        let mut near: Vec<_> = if steps >= scene.obstacles.len() as u64 {
            scene.obstacles.iter().collect()
        } else {
            let [from, to] = ends.map(|end| Vec3::from(end).as_dvec3());
            let places =
                scene.plan.layouts.tiling.crossed(from, to, 0.0, PlaceRange { first, last });
            places.flat_map(|(place, _)| scene.obstacles.at(place)).collect()
        };
        near.order_by_key(|&(id, _)| id);
        near.dedup_by_key(|&mut (id, _)| id);
        near.into_iter().map(|(_, placed)| placed).filter(|it| it.obstacle.blocks()).collect()
    }
}

struct Segment {
    from: DVec3,
    along: DVec3,
}

/// A share of the way, and the normal of the side that is met there, seen from above.
type SideHit = (f64, DVec2);

impl Segment {
    fn new(ends: [[f32; 3]; 2]) -> Self {
        let [from, to] = ends.map(|end| Vec3::from(end).as_dvec3());
        Self { from, along: to - from }
    }

    fn at(&self, share: f64) -> DVec3 {
        self.from + self.along * share
    }

    /// An obstacle is upright, so the segment is cut to its heights, and the rest seen from above.
    fn meet(&self, placed: &Placed, frame: Frame) -> Option<GroundHit> {
        let [bottom, top] = placed.volume.bounds().map(|corner| f64::from(corner[1]) - self.from.y);
        let [first, last] = match self.along.y {
            0.0 => (bottom <= 0.0 && top >= 0.0).then_some([0.0, 1.0])?,
            rise => {
                [(bottom / rise).min(top / rise).max(0.0), (bottom / rise).max(top / rise).min(1.0)]
            }
        };
        let (is_inside, side) = match *placed.obstacle.shape() {
            Shape::Cylinder { base, radius, .. } => self.meet_circle(
                Vec3::from(frame.to_mesh(base)).xz().as_dvec2(),
                radius.into(),
                first,
            ),
            _ => {
                let (outline, ..) = placed.obstacle.footprint(frame);
                self.meet_outline(&Vec::from_iter(outline.iter().map(|it| it.as_dvec2())), first)
            }
        };
        let (share, normal) = match is_inside {
            true if first > 0.0 => (first, DVec3::Y),
            true => (0.0, self.along),
            false => side.map(|(share, normal)| (share, DVec3::new(normal.x, 0.0, normal.y)))?,
        };
        let facing = normal * -normal.dot(self.along).signum() + 0.0;
        (share <= last).then(|| GroundHit {
            fraction: share as f32,
            point: self.at(share).as_vec3().into(),
            normal: facing.normalize_or(DVec3::Y).as_vec3().into(),
        })
    }

    /// Whether the segment is inside at the share `first`, and else where it enters after that.
    fn meet_circle(&self, center: DVec2, radius: f64, first: f64) -> (bool, Option<SideHit>) {
        let offset = self.from.xz() - center;
        let along = self.along.xz();
        let nearest = -offset.dot(along) / along.length_squared();
        let half_chord_squared = radius * radius - (offset + along * nearest).length_squared();
        let share = nearest - (half_chord_squared / along.length_squared()).sqrt();
        let is_inside = (offset + along * first).length_squared() <= radius * radius;
        (is_inside, (share >= first).then(|| (share, offset + along * share)))
    }

    /// As [`Self::meet_circle`]. Each corner's side of the line is worked out once for both its
    /// edges, so the line cannot slip through a corner.
    fn meet_outline(&self, outline: &[DVec2], first: f64) -> (bool, Option<SideHit>) {
        let start = self.at(first).xz();
        let along = self.along.xz();
        let mut is_inside = false;
        let mut nearest: Option<SideHit> = None;
        for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let edge = b - a;
            is_inside ^= (a.y > start.y) != (b.y > start.y)
                && start.x < a.x + edge.x * (start.y - a.y) / edge.y;
            let sides = [a, b].map(|corner| along.perp_dot(corner - self.from.xz()));
            let share = (a - self.from.xz()).perp_dot(edge) / along.perp_dot(edge);
            let crosses = sides[0] * sides[1] <= 0.0 && sides[0] != sides[1];
            if crosses && share >= first && nearest.is_none_or(|(least, _)| share < least) {
                nearest = Some((share, edge.perp()));
            }
        }
        (is_inside, nearest)
    }
}
