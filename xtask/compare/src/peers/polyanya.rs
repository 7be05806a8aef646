//! `polyanya`, given the polygons of one island of our navmesh, seen from above.

use std::collections::HashMap;

use anyhow::Result;
use polyanya::{Coords, Mesh, Vertex};
use walkable_detour::{NavMesh, Polygon};

const OUTSIDE: u32 = u32::MAX;

/// One polygon's share of the angle round a vertex.
struct Wedge {
    polygon: u32,
    /// The direction in which it starts, going counter-clockwise.
    angle: f32,
    ends_at_wall: bool,
}

/// Mirrors z, which makes our polygons counter-clockwise.
fn flat([x, _, z]: [f32; 3]) -> [f32; 2] {
    [x, -z]
}

pub fn convert(navmesh: &NavMesh, island: Option<usize>) -> Result<Mesh> {
    let mut numbers = HashMap::new();
    let mut vertices: Vec<([f32; 2], Vec<Wedge>)> = Vec::new();
    let mut polygons = Vec::new();
    for polygon in navmesh.polygons().filter(|polygon| polygon.island() == island) {
        let corners = polygon.vertices().enumerate().map(|(corner, point)| {
            let number = *numbers.entry(point.map(f32::to_bits)).or_insert(vertices.len());
            if number == vertices.len() {
                vertices.push((flat(point), Vec::new()));
            }
            vertices[number].1.push(wedge(polygon, corner, polygons.len() as u32));
            number as u32
        });
        let corners = corners.collect();
        polygons.push(polyanya::Polygon::new(corners, polygon.neighbors().count() <= 1));
    }
    Ok(Mesh::new(vertices.into_iter().map(vertex).collect(), polygons)?)
}

fn wedge(polygon: Polygon<'_>, corner: usize, number: u32) -> Wedge {
    let count = polygon.edge_count();
    let [here, next] = [corner, (corner + 1) % count].map(|at| flat(polygon.vertex(at)));
    Wedge {
        polygon: number,
        angle: (next[1] - here[1]).atan2(next[0] - here[0]),
        ends_at_wall: polygon.neighbor((corner + count - 1) % count).is_none(),
    }
}

fn vertex((point, mut wedges): ([f32; 2], Vec<Wedge>)) -> Vertex {
    wedges.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    let around = wedges
        .iter()
        .flat_map(|wedge| [wedge.polygon].into_iter().chain(wedge.ends_at_wall.then_some(OUTSIDE)));
    Vertex::new(point.into(), around.collect())
}

/// Finds the point's polygon ahead of time, as a location of ours has it.
pub fn locate(mesh: &Mesh, point: [f32; 3]) -> Option<Coords> {
    mesh.get_closest_point(Coords::on_mesh(flat(point).into()))
}
