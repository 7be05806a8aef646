//! The limits that nearby walls set.

use smallvec::{SmallVec, smallvec};
use walkable_detour::{Filter, Location, NavMesh, PolyRef};

use super::limits::Limit;
use crate::plane::{flat, to_segment};

/// How many polygons are searched for walls. Sliding minds those that are missed.
const MOST_POLYGONS: usize = 8;

/// Adds a limit for each wall within `reach` that faces the agent, so that it takes at least
/// `time` to get there. The ends of walls set none: sliding takes an agent round them.
pub(super) fn add_limits(
    mesh: &NavMesh,
    at: Location,
    filter: &(impl Filter + ?Sized),
    (reach, time): (f32, f32),
    limits: &mut Vec<Limit>,
) {
    let place = flat(at.point());
    let mut reached: SmallVec<[PolyRef; MOST_POLYGONS]> = smallvec![at.polygon()];
    for index in 0..MOST_POLYGONS {
        let Some(polygon) = reached.get(index).and_then(|&id| mesh.polygon(id).ok()) else { break };
        for (edge, start) in polygon.vertices().map(flat).enumerate() {
            let ends = [start, flat(polygon.vertex(edge + 1))];
            let along = ends[1] - start;
            let offset = place - start;
            // Inside is positive, and both are multiples of the edge's length.
            let inside = offset.perp_dot(along);
            let length_squared = along.length_squared();
            if inside * inside >= reach * reach * length_squared {
                continue;
            }
            match polygon.neighbor(edge).filter(|&next| filter.passes(next)) {
                Some(next) => {
                    let is_near = to_segment(place, ends).length_squared() < reach * reach;
                    if is_near && !reached.contains(&next.id()) {
                        reached.push(next.id());
                    }
                }
                None => {
                    let is_beside = offset.dot(along) > 0.0 && offset.dot(along) < length_squared;
                    if is_beside && (index == 0 || inside >= 0.0) {
                        let length = length_squared.sqrt();
                        limits.push(Limit::new(along.perp() / length, inside / length / time));
                    }
                }
            }
        }
    }
}
