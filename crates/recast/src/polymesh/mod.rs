//! Convex polygons from outlines.

mod adjacency;
mod ears;
mod merge;
mod straighten;
mod weld;

use crate::lattice::{Point, turn};
use crate::region::Label;
use crate::{Contours, Error, Grid, Result, Side};
pub(crate) use weld::HEIGHT_TOLERANCE;

pub(crate) const MAX_CORNERS: usize = 6;
/// Detour's tiles number vertices in 16 bits, and neighbors in 15.
const MAX_VERTICES: usize = 65_534;
const MAX_POLYGONS: usize = 32_767;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub(crate) point: Point,
    pub(crate) height: u16,
}

/// What lies across a polygon's edge.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Neighbor {
    /// Nothing that can be walked on.
    Wall,
    /// The polygon with this number in the same mesh.
    Polygon(u32),
    /// The next tile on this side.
    Tile(Side),
}

/// A polygon while the mesh is being built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    corners: [u32; MAX_CORNERS],
    len: u8,
    pub(crate) area: u8,
    /// [`NO_REGION`](crate::region::NO_REGION) if it covers parts of several.
    pub(crate) label: Label,
}

impl Face {
    fn triangle([a, b, c]: [u32; 3], label: Label, area: u8) -> Self {
        Self { corners: [a, b, c, 0, 0, 0], len: 3, area, label }
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[u32] {
        &self.corners[..self.len.into()]
    }

    /// The corner at `place`, which may be up to one turn past the end.
    #[inline]
    fn corner(&self, place: usize) -> u32 {
        self.corners[place.checked_sub(self.len.into()).unwrap_or(place)]
    }

    /// Whether it is convex, the right way round, and has an area.
    fn is_sound(&self, vertices: &[Vertex]) -> bool {
        let point = |place: usize| vertices[self.corner(place) as usize].point;
        let mut turns = (0..self.len.into())
            .map(|place| turn(point(place), point(place + 1), point(place + 2)));
        turns.clone().all(|turn| turn >= 0) && turns.any(|turn| turn > 0)
    }

    /// Each edge's ends, beginning with the edge that leaves the first corner.
    fn edges(&self) -> impl DoubleEndedIterator<Item = (u32, u32)> + ExactSizeIterator {
        (0..self.len.into()).map(|place| (self.corners[place], self.corner(place + 1)))
    }
}

/// One convex polygon of a [`PolyMesh`].
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a> {
    face: &'a Face,
    neighbors: &'a [Neighbor; MAX_CORNERS],
}

impl<'a> Polygon<'a> {
    /// The numbers of its vertices in [`PolyMesh::vertices`].
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.face.corners().iter().copied()
    }

    /// What lies across each edge. Edge i goes from vertex i to the next.
    pub fn neighbors(&self) -> impl ExactSizeIterator<Item = Neighbor> + use<'a> {
        self.neighbors[..self.face.len.into()].iter().copied()
    }

    /// The area of its ground.
    pub fn area(&self) -> u8 {
        self.face.area
    }
}

/// The convex polygons of one tile.
#[derive(Clone, Debug)]
#[doc(alias = "rcPolyMesh")]
pub struct PolyMesh {
    pub(crate) grid: Grid,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) faces: Vec<Face>,
    neighbors: Vec<[Neighbor; MAX_CORNERS]>,
}

impl PolyMesh {
    /// The tile's cells and settings.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The lowest and highest corner of the tile, without its border.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.grid.mesh_bounds().map(Into::into)
    }

    /// Each vertex as x, y and z in cells, from the lowest corner of [`Self::bounds`].
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.vertices
            .iter()
            .map(|vertex| [vertex.point.x as u32, vertex.height.into(), vertex.point.z as u32])
    }

    /// Every polygon, in the order of their numbers.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = Polygon<'_>> {
        self.faces.iter().zip(&self.neighbors).map(|(face, neighbors)| Polygon { face, neighbors })
    }
}

impl Contours {
    /// Cuts each outline into triangles, and merges those into convex polygons.
    ///
    /// # Errors
    /// [`ErrorKind::UnsoundRegions`](crate::ErrorKind::UnsoundRegions) if an outline crosses itself, and
    /// [`ErrorKind::TileTooComplex`](crate::ErrorKind::TileTooComplex) above 65,534 vertices or 32,767 polygons.
    #[doc(alias = "rcBuildPolyMesh")]
    pub fn poly_mesh(&self) -> Result<PolyMesh> {
        let grid = &self.grid;
        let threads = self.grid.threads();
        let max_corners = grid.settings.verts_per_poly() as usize;
        let welded = weld::weld(&self.contours);
        if welded.vertices.len() > MAX_VERTICES {
            return Err(Error::too_complex("vertices", MAX_VERTICES, grid.side()));
        }
        let parts = threads.map(threads.split(self.contours.len()), |part| {
            let mut faces = Vec::new();
            let mut clipper = ears::Clipper::default();
            let mut merger = merge::Merger::default();
            for index in part {
                let contour = &self.contours[index];
                let numbers = welded.numbers(index);
                let triangles =
                    clipper.triangulate(contour.corners.iter().map(|corner| corner.point))?;
                let triangles = triangles.iter().map(|triangle| {
                    Face::triangle(
                        triangle.map(|place| numbers[place]),
                        contour.label,
                        contour.area,
                    )
                });
                merger.merge(triangles, &welded.vertices, max_corners, &mut faces);
            }
            Some(faces)
        });
        let faces = parts
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| Error::unsound("an outline crosses itself"))?;

        let mut vertices = welded.vertices;
        let mut faces = faces.concat();
        straighten::remove_vertices(&welded.removable, &mut vertices, &mut faces, max_corners);
        if !faces.iter().all(|face| face.is_sound(&vertices)) {
            return Err(Error::unsound("an outline folds over itself"));
        }
        if faces.len() > MAX_POLYGONS {
            return Err(Error::too_complex("polygons", MAX_POLYGONS, grid.side()));
        }
        let neighbors = adjacency::neighbors(&faces, &vertices, self);
        Ok(PolyMesh { grid: grid.clone(), vertices, faces, neighbors })
    }
}

/// Whether the corner at `b` is strictly convex.
fn is_convex(vertices: &[Vertex], a: u32, b: u32, c: u32) -> bool {
    turn(vertices[a as usize].point, vertices[b as usize].point, vertices[c as usize].point) > 0
}
