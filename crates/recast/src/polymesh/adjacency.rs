//! Finds what lies across each polygon edge.

use super::{Face, HEIGHT_TOLERANCE, MAX_CORNERS, Vertex};
use crate::contour::Corner;
use crate::{Contours, Neighbor};

/// An edge that rises in vertex number, filed under the vertex that it leaves.
struct Rising {
    to: u32,
    face: usize,
    place: usize,
    /// The face and place of the edge that runs the other way.
    twin: (usize, usize),
    older: Option<usize>,
}

pub(super) fn neighbors(
    faces: &[Face],
    vertices: &[Vertex],
    contours: &Contours,
) -> Vec<[Neighbor; MAX_CORNERS]> {
    let all_edges = || {
        faces.iter().enumerate().flat_map(|(face, polygon)| {
            polygon.edges().enumerate().map(move |(place, edge)| (face, place, edge))
        })
    };
    let mut newest = vec![None; vertices.len()];
    let mut rising = Vec::with_capacity(faces.len() * 3);
    for (face, place, (from, to)) in all_edges().filter(|&(_, _, (from, to))| from < to) {
        let older = newest[from as usize].replace(rising.len());
        rising.push(Rising { to, face, place, twin: (face, 0), older });
    }
    for (face, place, (from, to)) in all_edges().filter(|&(_, _, (from, to))| from > to) {
        let mut candidates = std::iter::successors(newest[to as usize], |&edge| rising[edge].older);
        if let Some(edge) = candidates
            .find(|&edge| rising[edge].to == from && rising[edge].twin.0 == rising[edge].face)
        {
            rising[edge].twin = (face, place);
        }
    }

    let mut neighbors = vec![[Neighbor::Wall; MAX_CORNERS]; faces.len()];
    let false_portals: Vec<_> =
        contours.iter().flat_map(|contour| &contour.false_portals).collect();
    for (face, place, (from, to)) in all_edges() {
        let ends = [from, to].map(|vertex| vertices[vertex as usize]);
        if let Some(side) = contours.grid.side_between(ends[0].point, ends[1].point)
            && !false_portals
                .iter()
                .any(|wall| is_same(wall[0], ends[0]) && is_same(wall[1], ends[1]))
        {
            neighbors[face][place] = Neighbor::Tile(side);
        }
    }
    for edge in rising.iter().filter(|edge| edge.twin.0 != edge.face) {
        neighbors[edge.face][edge.place] = Neighbor::Polygon(edge.twin.0 as u32);
        neighbors[edge.twin.0][edge.twin.1] = Neighbor::Polygon(edge.face as u32);
    }
    neighbors
}

fn is_same(corner: Corner, vertex: Vertex) -> bool {
    corner.point == vertex.point && corner.height.abs_diff(vertex.height) <= HEIGHT_TOLERANCE
}
