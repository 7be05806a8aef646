//! Lays a path on the detail mesh.

use std::mem;

use super::{Path, Waypoint};
use crate::geometry::{crossing, flat, lerp};
use crate::tile::Detail;
use crate::{Location, NavMesh, Polygon, Tile};

/// A change of slope that moves the path by less than this share of a cell gets no waypoint.
const FLATNESS: f32 = 0.01;

impl Path {
    /// Adds a waypoint wherever a leg crosses an edge of a detail triangle and the slope changes.
    pub(super) fn follow_ground(&mut self, mesh: &NavMesh) {
        let mut corners = mem::replace(&mut self.waypoints, mem::take(&mut self.corners));
        self.waypoints.clear();
        for corner in &mut corners {
            if let Some(polygon) = mesh.find(corner.location.polygon) {
                corner.location.point.y = polygon.height(corner.location.point);
            }
        }
        for (index, from) in corners.iter().enumerate() {
            let first = self.waypoints.len();
            self.waypoints.push(*from);
            let Some(to) = corners.get(index + 1).filter(|_| from.link.is_none()) else { continue };
            let flatness = flatness(mesh, from).max(flatness(mesh, to));
            for index in from.index..=to.index {
                if let Some(polygon) = mesh.find(self.polygons[index]) {
                    add_crossings(polygon, index, [from, to], flatness, &mut self.waypoints);
                }
            }
            let kept = keep_bends(&mut self.waypoints[first..], to, flatness);
            self.waypoints.truncate(first + kept);
        }
        self.corners = corners;
    }
}

fn flatness(mesh: &NavMesh, at: &Waypoint) -> f32 {
    mesh.find(at.location.polygon).map_or(0.0, |polygon| {
        (polygon.tile().map_or(0.0, Tile::cell_size) * FLATNESS).max(polygon.tolerance())
    })
}

/// Adds the places where a leg crosses the edges of a polygon's detail triangles, but for its ends.
fn add_crossings(
    polygon: Polygon<'_>,
    index: usize,
    leg: [&Waypoint; 2],
    margin: f32,
    out: &mut Vec<Waypoint>,
) {
    let [from, to] = leg.map(|end| flat(end.location.point));
    let direction = (to - from).normalize_or_zero();
    let margin = f64::from(margin);
    for [a, b] in polygon.detail().into_iter().flat_map(Detail::edges) {
        // A leg along a wall runs through the detail vertices on it, to within rounding.
        let touches = direction.perp_dot(flat(a) - from).abs() <= f64::from(polygon.tolerance());
        let share = crossing(from, to, flat(a), flat(b)).filter(|t| (0.0..=1.0).contains(t));
        let Some(point) = (if touches { Some(a) } else { share.map(|t| lerp(a, b, t as f32)) })
        else {
            continue;
        };
        if direction.dot(flat(point) - from) > margin && direction.dot(to - flat(point)) > margin {
            let point = polygon.settle(point);
            let location =
                Location { polygon: polygon.id, point: point.with_y(polygon.height(point)) };
            out.push(Waypoint { location, link: None, index });
        }
    }
}

/// Sorts a leg's waypoints, moves those where it bends to the front, and returns how many they are.
fn keep_bends(leg: &mut [Waypoint], end: &Waypoint, flatness: f32) -> usize {
    let start = flat(leg[0].location.point);
    let along = |waypoint: &Waypoint| flat(waypoint.location.point).distance(start) as f32;
    leg[1..].sort_unstable_by(|a, b| along(a).total_cmp(&along(b)).then(a.index.cmp(&b.index)));
    let mut kept = 1;
    for index in 1..leg.len() {
        let before = leg[kept - 1];
        let here = leg[index];
        if along(&here) - along(&before) <= flatness {
            continue;
        }
        let after = leg[index + 1..]
            .iter()
            .find(|next| along(next) - along(&here) > flatness)
            .unwrap_or(end);
        let t = (along(&here) - along(&before)) / (along(after) - along(&before));
        if (lerp(before.location.point, after.location.point, t).y - here.location.point.y).abs()
            > flatness
        {
            leg[kept] = here;
            kept += 1;
        }
    }
    kept
}
