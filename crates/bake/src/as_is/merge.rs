//! Joins the triangles of each face into convex polygons.

use glam::DVec3;

use super::{Polygon, Precision, owners_of, upward_width};

/// Takes out the longest inner edges first, which leaves the roundest polygons.
pub(super) fn merge(
    points: &[DVec3],
    mut polygons: Vec<Polygon>,
    precision: Precision,
    most_corners: usize,
) -> Vec<Polygon> {
    let mut owners = owners_of(&polygons);
    let point = |vertex: u32| points[vertex as usize];
    let length = |[start, end]: &[u32; 2]| point(*start).distance_squared(point(*end));
    let mut edges: Vec<_> =
        polygons.iter().flat_map(Polygon::edges).filter(|it| it[0] < it[1]).collect();
    edges.sort_by(|a, b| length(b).total_cmp(&length(a)));
    for [start, end] in edges {
        let (Some(&first), Some(&second)) = (owners.get(&[start, end]), owners.get(&[end, start]))
        else {
            continue;
        };
        let [kept, taken] = [first, second].map(|it| &polygons[it as usize]);
        if kept.origin != taken.origin
            || kept.corners.len() + taken.corners.len() - 2 > most_corners
        {
            continue;
        }
        let corners: Vec<_> = around(kept, end).chain(around(taken, start)).collect();
        if is_flat_and_convex(&corners.iter().map(|&it| point(it)).collect::<Vec<_>>(), precision) {
            for edge in taken.edges() {
                owners.entry(edge).and_modify(|it| *it = if *it == second { first } else { *it });
            }
            owners.remove(&[start, end]);
            owners.remove(&[end, start]);
            polygons[first as usize].corners = corners;
            polygons[second as usize].corners.clear();
        }
    }
    polygons.retain(|polygon| !polygon.corners.is_empty());
    polygons
}

/// All corners but one, from `first` on.
fn around(polygon: &Polygon, first: u32) -> impl Iterator<Item = u32> {
    let corners = polygon.corners.iter().copied().cycle();
    corners.skip_while(move |&corner| corner != first).take(polygon.corners.len() - 1)
}

/// No corner may be straight, so that two polygons never share two edges.
fn is_flat_and_convex(corners: &[DVec3], precision: Precision) -> bool {
    let turn = |at: usize| [0, 1, 2].map(|step| corners[(at + step) % corners.len()]);
    let fan =
        corners[1..].windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
    let normal = fan.sum::<DVec3>();
    let rise = |corner: &DVec3| normal.dot(*corner - corners[0]) / normal.y;
    (0..corners.len()).all(|at| upward_width(turn(at)) > precision.rounding)
        && corners.iter().all(|corner| rise(corner).abs() <= precision.weld)
}
