//! Removes the vertices that only split a straight tile edge, so that tiles meet along whole edges.

use std::collections::VecDeque;

use super::ears::Clipper;
use super::merge::Merger;
use super::{Face, Vertex};
use crate::lattice::edges;
use crate::region::{Label, NO_REGION};

/// A corner of the gap that a vertex's polygons leave, with the ground that was beside it.
#[derive(Clone, Copy)]
struct RimCorner {
    vertex: u32,
    label: Label,
    area: u8,
}

pub(super) fn remove_vertices(
    removable: &[bool],
    vertices: &mut Vec<Vertex>,
    faces: &mut Vec<Face>,
    max_corners: usize,
) {
    let mut clipper = Clipper::default();
    let mut merger = Merger::default();
    let mut removed = Vec::new();
    for vertex in
        (0..).zip(removable).filter_map(|(vertex, &removable)| removable.then_some(vertex))
    {
        if !can_remove(vertex, faces) {
            continue;
        }
        let mut others = faces.clone();
        let Some(rim) = chain(take_faces(vertex, &mut others)) else { continue };
        // Where the gap cannot be filled, keeping the vertex does no harm.
        let Some(triangles) =
            clipper.triangulate(rim.iter().map(|corner| vertices[corner.vertex as usize].point))
        else {
            continue;
        };
        let fill = triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|place| rim[place]);
            let label = if a.label == b.label && b.label == c.label { a.label } else { NO_REGION };
            Face::triangle([a.vertex, b.vertex, c.vertex], label, a.area)
        });

        merger.merge(fill, vertices, max_corners, &mut others);

        *faces = others;
        removed.push(vertex);
    }
    for &vertex in removed.iter().rev() {
        vertices.remove(vertex as usize);
    }
    for corner in faces.iter_mut().flat_map(|face| &mut face.corners) {
        *corner -= removed.partition_point(|vertex| vertex < corner) as u32;
    }
}

/// The polygons at the vertex must be one fan, with enough edges left over to close the gap.
fn can_remove(vertex: u32, faces: &[Face]) -> bool {
    let mut edges_left = 0;
    let mut spokes = Vec::new();
    for face in faces.iter().filter(|face| face.corners().contains(&vertex)) {
        edges_left +=
            face.corners().iter().filter(|&&corner| corner != vertex).count() as isize - 1;
        spokes.extend(
            face.edges()
                .filter(|&(from, to)| from == vertex || to == vertex)
                .map(|(from, to)| if to == vertex { from } else { to }),
        );
    }
    spokes.sort_unstable();
    edges_left > 2
        && spokes.chunk_by(|a, b| a == b).filter(|sharers| sharers.len() == 1).count() <= 2
}

/// Takes out the polygons at `vertex`, and returns their edges that do not touch it.
fn take_faces(vertex: u32, faces: &mut Vec<Face>) -> Vec<[RimCorner; 2]> {
    let mut rim_edges = Vec::new();
    let mut place = 0;
    while place < faces.len() {
        if !faces[place].corners().contains(&vertex) {
            place += 1;
            continue;
        }
        let face = faces.swap_remove(place);
        let away = edges(face.corners()).filter(|&(from, to)| from != vertex && to != vertex);
        rim_edges.extend(away.map(|(from, to)| {
            [from, to].map(|vertex| RimCorner { vertex, label: face.label, area: face.area })
        }));
    }
    rim_edges
}

/// Puts the edges end to end, unless they fall into several pieces.
fn chain(mut loose: Vec<[RimCorner; 2]>) -> Option<VecDeque<RimCorner>> {
    let mut rim = VecDeque::from([loose.first()?[0]]);
    while !loose.is_empty() {
        let before = loose.len();
        let mut place = 0;
        while let Some(&[from, to]) = loose.get(place) {
            if rim[0].vertex == to.vertex {
                rim.push_front(from);
            } else if rim[rim.len() - 1].vertex == from.vertex {
                rim.push_back(to);
            } else {
                place += 1;
                continue;
            }
            loose.swap_remove(place);
        }
        if loose.len() == before {
            return None;
        }
    }
    (rim.len() >= 3).then_some(rim)
}
