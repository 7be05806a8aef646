//! The navmesh itself, as arrays that an engine can draw or analyse.

use std::collections::BTreeMap;

use crate::{Filter, Query, Result};

/// The loaded polygons that a filter passes, in your coordinates. A polygon's number is its place in these lists,
/// which holds for one state of the navmesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Polygons {
    /// The corners of each polygon in turn.
    pub vertices: Vec<[f32; 3]>,
    /// Where each polygon's corners start among those, and at last how many there are.
    pub starts: Vec<u32>,
    /// For each corner, the polygon beyond the edge to the next corner, or -1 at a wall.
    pub neighbors: Vec<i32>,
    /// Each polygon's area.
    pub areas: Vec<u8>,
    /// Each polygon's flags.
    pub flags: Vec<u16>,
    /// Each polygon's island. No route leads from one island to another.
    pub islands: Vec<u32>,
    /// The triangles that give the polygons their heights.
    pub triangles: Vec<[[f32; 3]; 3]>,
    /// The polygon of each triangle.
    pub triangle_polygons: Vec<u32>,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// All polygons at once. [`debug`](crate::debug) has colored pictures of them.
    pub fn polygons(&self) -> Polygons {
        let frame = self.nav.frame();
        let passed =
            Vec::from_iter(self.nav.mesh().polygons().filter(|&it| self.filter.passes(it)));
        let numbers = BTreeMap::from_iter(passed.iter().map(|it| it.id()).zip(0..));
        let mut all = Polygons { starts: vec![0], ..Polygons::default() };
        for (polygon, number) in passed.into_iter().zip(0..) {
            for edge in polygon.edges() {
                all.vertices.push(frame.to_user(edge.start));
                all.neighbors
                    .push(edge.neighbor.and_then(|it| numbers.get(&it.id())).map_or(-1, |&it| it));
            }
            all.starts.push(all.vertices.len() as u32);
            all.areas.push(polygon.area());
            all.flags.push(polygon.flags());
            all.islands.push(polygon.island().unwrap_or_default() as u32);
            all.triangles.extend(polygon.detail_triangles().map(|it| frame.triangle_to_user(it)));
            all.triangle_polygons.resize(all.triangles.len(), number);
        }
        all
    }

    /// The island that a point is [placed](Self::nearest) on, as numbered in [`Polygons::islands`].
    ///
    /// # Errors
    /// The point is not near the navmesh.
    pub fn island(&self, point: impl Into<[f32; 3]>) -> Result<usize> {
        Ok(self.nav.mesh().polygon(self.locate(point)?.polygon())?.island().unwrap_or_default())
    }
}
