//! Mends T-junctions: where one face's vertex lies on another's edge, the two share no whole edge.

use glam::DVec3;

use super::point_tree::PointTree;
use super::{Polygon, Precision, owners_of, upward_width};

/// Splits each triangle at the vertices that lie on its open edges.
pub(super) fn mend(
    points: &[DVec3],
    triangles: Vec<Polygon>,
    precision: Precision,
) -> Vec<Polygon> {
    let owners = owners_of(&triangles);
    let is_open = |&[start, end]: &[u32; 2]| !owners.contains_key(&[end, start]);
    let mut loose: Vec<_> =
        triangles.iter().flat_map(Polygon::edges).filter(is_open).flatten().collect();
    loose.sort_unstable();
    loose.dedup();
    let point = |vertex: u32| points[vertex as usize];
    let tree = PointTree::new(loose.into_iter().map(|vertex| (point(vertex), vertex)).collect());

    let mut mended = Vec::with_capacity(triangles.len());
    for triangle in &triangles {
        let mut outline = Vec::new();
        for edge in triangle.edges() {
            let mut on_edge = Vec::new();
            if is_open(&edge) {
                tree.along(edge.map(point), precision.weld, |vertex, share, offset| {
                    if offset.y.abs() <= precision.step && !triangle.corners.contains(&vertex) {
                        on_edge.push((share, vertex));
                    }
                });
            }
            on_edge.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            outline.push([edge[0]].into_iter().chain(on_edge.iter().map(|it| it.1)).collect());
        }
        split(outline, |corners| {
            if upward_width(corners.map(point)) > 0.0 {
                mended.push(Polygon { corners: corners.into(), origin: triangle.origin });
            }
        });
    }
    mended
}

/// Halves a triangle until no side has a vertex but its first. `sides` has those of each side.
fn split(sides: Vec<Vec<u32>>, mut take: impl FnMut([u32; 3])) {
    let mut pending = vec![sides];
    while let Some(mut sides) = pending.pop() {
        let Some(busy) = sides.iter().position(|side| side.len() > 1) else {
            take([0, 1, 2].map(|side| sides[side][0]));
            continue;
        };
        sides.rotate_left(busy);
        let (before, after) = sides[0].split_at(sides[0].len() / 2);
        pending.push(vec![after.into(), sides[1].clone(), vec![sides[2][0]]]);
        pending.push(vec![before.into(), vec![after[0]], sides[2].clone()]);
    }
}
