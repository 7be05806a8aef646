//! The input triangles, and which of them are flat enough to stand on.

use glam::Vec3;

use crate::parallel::Threads;
use crate::{Error, Result, UNWALKABLE, WALKABLE};

/// Checked level geometry: Y is up, and floors wind counter-clockwise seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Triangles<'a> {
    vertices: &'a [[f32; 3]],
    indices: &'a [[u32; 3]],
    areas: Option<&'a [u8]>,
    bounds: [[f32; 3]; 2],
}

impl<'a> Triangles<'a> {
    /// Borrows vertices and the three vertex indices of each triangle.
    ///
    /// # Errors
    /// A vertex is not finite, or an index is beyond the vertices.
    pub fn new(vertices: &'a [[f32; 3]], indices: &'a [[u32; 3]]) -> Result<Self> {
        let first = Vec3::from(vertices.first().copied().unwrap_or_default());
        let (mut low, mut high) = (first, first);
        for (index, &vertex) in vertices.iter().enumerate() {
            let point = Vec3::from(vertex);
            if !point.is_finite() {
                return Err(Error::invalid_argument(format!(
                    "vertex {index} is {vertex:?}, but must be finite"
                )));
            }
            (low, high) = (low.min(point), high.max(point));
        }
        let count = vertices.len();
        if let Some(highest) =
            indices.as_flattened().iter().copied().max().filter(|&index| index as usize >= count)
        {
            return Err(Error::invalid_argument(format!(
                "a triangle uses vertex {highest}, but there are {count} vertices, counted from 0"
            )));
        }
        if u32::try_from(indices.len()).is_err() {
            return Err(Error::invalid_argument(
                "a level can have at most 2^32 triangles; bake it in parts",
            ));
        }
        Ok(Self { vertices, indices, areas: None, bounds: [low.into(), high.into()] })
    }

    /// Gives each triangle the area that it has if it is flat enough, in place of [`WALKABLE`].
    /// Where two areas share a voxel, the higher number wins.
    ///
    /// # Errors
    /// There is not one area for each triangle, or an area is above 63.
    pub fn with_areas(self, areas: &'a [u8]) -> Result<Self> {
        if areas.len() != self.indices.len() {
            let given = areas.len();
            let wanted = self.indices.len();
            return Err(Error::invalid_argument(format!(
                "{given} areas were given for {wanted} triangles; give one for each"
            )));
        }
        crate::area::check(areas.iter().copied().max().unwrap_or(0))?;
        Ok(Self { areas: Some(areas), ..self })
    }

    /// The lowest and highest corner of the box around all vertices.
    #[doc(alias = "rcCalcBounds")]
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    /// Marks triangles steeper than `max_slope` degrees, or facing down, as [`UNWALKABLE`].
    #[doc(alias = "rcMarkWalkableTriangles", alias = "rcClearUnwalkableTriangles")]
    pub fn mark_slopes(self, max_slope: f32) -> Surface<'a> {
        let least_upward = libm::cosf(max_slope / 180.0 * std::f32::consts::PI);
        let mut areas =
            self.areas.map_or_else(|| vec![WALKABLE; self.indices.len()], <[u8]>::to_vec);
        let threads = if areas.len() > 20_000 { Threads::all() } else { Threads::ONE };
        threads.fill(&mut areas, |first, areas| {
            for (index, area) in (first..).zip(areas) {
                let [a, b, c] = self.corners(index);
                let normal = (b - a).cross(c - a);
                // A triangle with no area gives NaN, which is not walkable.
                let walkable = normal.y * (1.0 / normal.length()) > least_upward;
                *area = if walkable { *area } else { UNWALKABLE };
            }
        });
        Surface { triangles: self, areas }
    }

    #[inline]
    fn corners(&self, index: usize) -> [Vec3; 3] {
        let [a, b, c] = self.indices[index];
        [
            self.vertices[a as usize].into(),
            self.vertices[b as usize].into(),
            self.vertices[c as usize].into(),
        ]
    }
}

/// Triangles that each have an area, with the steep ones marked [`UNWALKABLE`].
#[derive(Clone, Debug)]
pub struct Surface<'a> {
    triangles: Triangles<'a>,
    areas: Vec<u8>,
}

impl Surface<'_> {
    /// Each triangle's corners and area, in the order given.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = ([[f32; 3]; 3], u8)> {
        (0..self.len()).map(|index| self.triangle(index))
    }

    /// One of those.
    ///
    /// # Panics
    /// If there is no triangle of that number.
    #[inline]
    pub fn triangle(&self, number: usize) -> ([[f32; 3]; 3], u8) {
        (self.corners(number).map(Into::into), self.area(number))
    }

    pub(crate) fn numbers(&self) -> Vec<u32> {
        (0..self.len() as u32).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.areas.len()
    }

    #[inline]
    pub(crate) fn corners(&self, index: usize) -> [Vec3; 3] {
        self.triangles.corners(index)
    }

    #[inline]
    pub(crate) fn area(&self, index: usize) -> u8 {
        self.areas[index]
    }
}
