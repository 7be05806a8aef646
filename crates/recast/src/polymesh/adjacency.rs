//! Finds what lies across each polygon edge.

use super::{Face, MAX_CORNERS, Vertex};
use crate::{Grid, Neighbor, Side};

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
    grid: &Grid,
) -> Vec<[Neighbor; MAX_CORNERS]> {
    let all_edges = || {
        faces.iter().enumerate().flat_map(|(face, polygon)| {
            polygon.edges().enumerate().map(move |(place, edge)| (face, place, edge))
        })
    };
    let (mut newest, mut rising) =
        (vec![None; vertices.len()], Vec::with_capacity(faces.len() * 3));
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
    if grid.border > 0 {
        for (face, place, (from, to)) in all_edges() {
            neighbors[face][place] =
                tile_side(vertices[from as usize], vertices[to as usize], grid)
                    .map_or(Neighbor::Wall, Neighbor::Tile);
        }
    }
    for edge in rising.iter().filter(|edge| edge.twin.0 != edge.face) {
        neighbors[edge.face][edge.place] = Neighbor::Polygon(edge.twin.0 as u32);
        neighbors[edge.twin.0][edge.twin.1] = Neighbor::Polygon(edge.face as u32);
    }
    neighbors
}

fn tile_side(from: Vertex, to: Vertex, grid: &Grid) -> Option<Side> {
    let (xs, zs, far) =
        ([from.point.x, to.point.x], [from.point.z, to.point.z], [grid.side() as i32; 2]);
    Side::ALL
        .into_iter()
        .zip([xs == [0; 2], zs == far, xs == far, zs == [0; 2]])
        .find_map(|(side, on)| on.then_some(side))
}
