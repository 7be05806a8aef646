//! Moves a mover whose ground has been taken.
//!
//! The nearest ground that is left may be behind a wall. So the mover goes over the navmesh as it
//! was before, polygon by polygon and the nearest first, until one of them overlaps the navmesh as it is.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use glam::{DVec2, Vec3};
use walkable_detour::{Filter, Location, NavMesh, Polygon};

use crate::footing::settle;
use crate::geometry::{Segment, flat, leeway, nearest_of, raise};
use crate::placement::step;
use crate::{ErrorKind, Mover, Result};

/// Any ground that the mover may have stood on.
struct Anywhere;

impl Filter for Anywhere {
    fn passes(&self, _: Polygon<'_>) -> bool {
        true
    }
}

impl Mover {
    /// How many agent heights [`Mover::place_from`] moves a mover at most.
    pub const FARTHEST_PLACING: f32 = 32.0;

    /// As [`Mover::place`], given also the navmesh as it was `before` a change. If an obstacle or a
    /// larger radius has taken the mover's ground, it goes over the ground as it was to the nearest that
    /// is left. So it passes no wall, no shut door and no link.
    ///
    /// # Errors
    /// If no ground is left within a walk of [`Mover::FARTHEST_PLACING`] agent heights. The mover is then unchanged.
    pub fn place_from(
        &mut self,
        before: &NavMesh,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> Result<bool> {
        let error = match self.place(mesh, filter) {
            Err(error) if error.kind() == ErrorKind::OffMesh => error,
            placed => return placed,
        };
        let mut start = *self;
        let found = start.place(before, &Anywhere).ok();
        let (polygon, place) =
            found.and_then(|_| start.walk_out(before, mesh, filter)).ok_or(error)?;
        *self = Self { place, location: Location::new(polygon.id(), settle(polygon, place)) };
        Ok(true)
    }

    /// A polygon is entered at the point of its portal that is nearest to where the one before it was.
    fn walk_out<'a>(
        &self,
        before: &NavMesh,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
    ) -> Option<(Polygon<'a>, DVec2)> {
        let mut limit = f64::from(before.agent_size()?.height() * Self::FARTHEST_PLACING);
        let mut entries = vec![(before.polygon(self.polygon()).ok()?, self.place)];
        // The bits of floats from 0 up are in their order.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut visited = BTreeSet::new();
        let mut best = None;
        while let Some(Reverse((bits, number))) = open.pop() {
            let (walked, (old, entry)) = (f64::from_bits(bits), entries[number]);
            if walked >= limit {
                break;
            } else if !visited.insert(old.id()) {
                continue;
            }
            for_each_overlap(old, mesh, filter, entry, |polygon, place| {
                if walked + entry.distance(place) < limit {
                    limit = walked + entry.distance(place);
                    best = Some((polygon, place));
                }
            });
            for edge in 0..old.edge_count() {
                if let Some(next) = old.neighbor(edge).filter(|&next| filter.passes(next)) {
                    let place = Segment::of(old, edge).nearest(entry);
                    open.push(Reverse(((walked + entry.distance(place)).to_bits(), entries.len())));
                    entries.push((next, place));
                }
            }
        }
        best
    }
}

/// Visits the polygons of `mesh` that share ground with an `old` one, each with the shared place that is nearest to `entry`.
fn for_each_overlap<'a>(
    old: Polygon<'_>,
    mesh: &'a NavMesh,
    filter: &(impl Filter + ?Sized),
    entry: DVec2,
    mut visit: impl FnMut(Polygon<'a>, DVec2),
) {
    let Some(step) = old.tile().map(|tile| step(tile.agent_size())) else { return };
    let corners = || old.vertices().map(Vec3::from);
    let [low, high] = [corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max)];
    let extents = (high - low) / 2.0 + Vec3::Y * step;
    _ = mesh.polygons_in_box(low.midpoint(high), extents, filter, |polygon| {
        let shared = Segment::outline(old).fold(polygon.vertices().map(flat).collect(), clip);
        let sides = shared.iter().zip(shared.iter().cycle().skip(1));
        let sides = sides.map(|(&start, &end)| Segment { start, end });
        // Polygons that only touch may be on the two sides of a wall that has no thickness.
        let has_area = sides.clone().any(|side| {
            shared.iter().any(|&it| side.depth(it) > leeway(it) * side.along().length())
        });
        if let Some((_, place)) = nearest_of(entry, sides.map(|side| side.nearest(entry)))
            && has_area
            && (polygon.height(raise(place, 0.0)) - old.height(raise(place, 0.0))).abs() <= step
        {
            visit(polygon, place);
        }
    });
}

/// The part of a convex outline that is on the inner side of an edge.
fn clip(outline: Vec<DVec2>, edge: Segment) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(outline.len() + 1);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [first, last] = [from, to].map(|it| edge.depth(it));
        if first >= 0.0 {
            kept.push(from);
        }
        if first * last < 0.0 {
            kept.push(from.lerp(to, first / (first - last)));
        }
    }
    kept
}
