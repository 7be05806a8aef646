//! Joins layers at their seams, and blocks at their sides.
//!
//! Those all run along an axis. Vertices on one line that are in the same place become one, and any
//! other is added to the edge that it lies on.

use walkable_cut::Point;

use super::mesh::Mesh;
use crate::detour::collections::DisjointSets;

/// A point, with the coordinate first that stays the same along an edge.
type Place = (bool, i32, i32);

fn places([from, to]: [Point; 2]) -> Option<[Place; 2]> {
    let is_along_x = from.z == to.z;
    let place = |it: Point| if is_along_x { (true, it.z, it.x) } else { (false, it.x, it.z) };
    (is_along_x || from.x == to.x).then(|| [place(from), place(to)])
}

impl Mesh {
    /// Heights that differ by over `storey` are those of different floors.
    pub(super) fn stitch(&mut self, storey: f32) {
        let vertices = &self.vertices;
        let places_of = |edge: [u32; 2]| places(edge.map(|it| vertices[it as usize].point));
        let mut ends = Vec::new();
        for edge in self.polygons.iter().flat_map(|polygon| polygon.edges()) {
            ends.extend(places_of(edge).into_iter().flatten().zip(edge));
        }
        let height = |vertex: u32| vertices[vertex as usize].position[1];
        ends.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then(height(a.1).total_cmp(&height(b.1))).then(a.1.cmp(&b.1))
        });
        ends.dedup();
        let mut same = DisjointSets::new(vertices.len());
        for pair in ends
            .windows(2)
            .filter(|it| it[0].0 == it[1].0 && height(it[1].1) - height(it[0].1) <= storey)
        {
            same.join(pair[0].1 as usize, pair[1].1 as usize);
        }

        for polygon in &mut self.polygons {
            // From the last edge on, so that those before it keep their numbers.
            for (number, edge) in Vec::from_iter(polygon.edges()).into_iter().enumerate().rev() {
                let Some([from, to]) = places_of(edge) else { continue };
                let onward = &ends[ends.partition_point(|it| it.0 <= from.min(to))..];
                let is_on = |&&(place, vertex): &&(Place, u32)| {
                    let share = (place.2 - from.2) as f32 / (to.2 - from.2) as f32;
                    let on_edge = height(edge[0]) + (height(edge[1]) - height(edge[0])) * share;
                    let layer = |it: u32| vertices[it as usize].layer;
                    layer(vertex) != layer(edge[0]) && (height(vertex) - on_edge).abs() <= storey
                };
                let mut between = Vec::from_iter(
                    onward.iter().take_while(|it| it.0 < from.max(to)).filter(is_on),
                );
                between.dedup_by_key(|it| it.0);
                between.sort_by_key(|it| it.0.2.abs_diff(from.2));
                polygon.insert_corners(number + 1, between.iter().map(|it| it.1));
            }
            polygon.corners.iter_mut().for_each(|it| *it = same.lowest(*it as usize) as u32);
        }
    }
}
