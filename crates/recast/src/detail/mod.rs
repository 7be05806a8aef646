//! Triangles inside each polygon that follow the height of the ground.

mod delaunay;
mod heights;
mod hull;
mod samples;

use glam::Vec3;
use smallvec::SmallVec;

use crate::polymesh::{Face, MAX_CORNERS};
use crate::{Error, PolyMesh, Regions, Result};
use delaunay::Delaunay;
use heights::Heights;
use samples::Samples;

/// Detour's tiles count a polygon's detail vertices and triangles in one byte each.
const MAX_VERTICES: usize = 127;
const MAX_TRIANGLES: usize = 255;

/// One triangle of a [`DetailPolygon`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct DetailTriangle {
    /// The numbers of its corners in [`DetailPolygon::vertices`].
    pub vertices: [u8; 3],
    /// For each edge, from corner i to the next, whether it lies on the polygon's boundary.
    pub on_boundary: [bool; 3],
}

/// The detail of one polygon.
#[derive(Clone, Copy, Debug)]
pub struct DetailPolygon<'a> {
    vertices: &'a [Vec3],
    triangles: &'a [DetailTriangle],
}

impl<'a> DetailPolygon<'a> {
    /// The vertices in the level's coordinates, beginning with the polygon's own. As in
    /// RecastDemo, they are one cell height above the voxels.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f32; 3]> + use<'a> {
        self.vertices.iter().map(|&vertex| vertex.into())
    }

    /// The triangles.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = DetailTriangle> + use<'a> {
        self.triangles.iter().copied()
    }
}

/// The height detail of a [`PolyMesh`].
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcPolyMeshDetail")]
pub struct DetailMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<DetailTriangle>,
    /// Where each polygon's vertices and triangles end.
    ends: Vec<(usize, usize)>,
}

impl DetailMesh {
    /// The detail of each polygon, in the order of [`PolyMesh::polygons`].
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = DetailPolygon<'_>> {
        self.ends.iter().enumerate().map(|(index, end)| {
            let start = index.checked_sub(1).map_or((0, 0), |before| self.ends[before]);
            DetailPolygon {
                vertices: &self.vertices[start.0..end.0],
                triangles: &self.triangles[start.1..end.1],
            }
        })
    }

    fn append(mut self, other: Self) -> Self {
        self.ends.extend(
            other
                .ends
                .iter()
                .map(|end| (end.0 + self.vertices.len(), end.1 + self.triangles.len())),
        );
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles);
        self
    }
}

/// What to do where a polygon's edge passes over or under the far end of its own region, as on a
/// spiral stair. RecastDemo takes that end's floor, and leaves a spike a storey high.
#[derive(Clone, Copy)]
pub(crate) enum Spikes {
    AsRecastDemo,
    Removed,
}

impl PolyMesh {
    /// Samples the ground under each polygon, and adds vertices until the triangles follow it.
    ///
    /// # Errors
    /// `regions` belongs to another tile.
    #[doc(alias = "rcBuildPolyMeshDetail")]
    pub fn detail_mesh(&self, regions: &Regions<'_>) -> Result<DetailMesh> {
        self.detail_mesh_with(regions, Spikes::AsRecastDemo)
    }

    pub(crate) fn detail_mesh_with(
        &self,
        regions: &Regions<'_>,
        spikes: Spikes,
    ) -> Result<DetailMesh> {
        if regions.field.grid != self.grid {
            return Err(Error::invalid_argument(
                "the regions must be the ones that the polygon mesh was made from",
            ));
        }
        let threads = self.grid.threads();
        let build = |builder: &mut Builder<'_>, part: std::ops::Range<usize>| {
            let mut detail = DetailMesh::default();
            self.faces[part].iter().for_each(|face| builder.add_polygon(face, &mut detail));
            detail
        };
        // A few hilly polygons can take most of the time, so the parts are small.
        let parts = crate::parallel::ranges(
            self.faces.len(),
            self.faces.len().div_ceil(threads.parts().pow(2)),
        );
        let parts = threads.map_with(parts, || Builder::new(self, regions, spikes), build);
        Ok(parts.into_iter().reduce(DetailMesh::append).unwrap_or_default())
    }
}

/// The settings of this stage, in the level's units.
#[derive(Clone, Copy)]
struct Sampling {
    cell_size: f32,
    cell_height: f32,
    /// 0 when sampling is off.
    spacing: f32,
    max_error: f32,
}

/// Reusable memory for one polygon after another. Coordinates count from the tile's corner.
struct Builder<'a> {
    mesh: &'a PolyMesh,
    sampling: Sampling,
    heights: Heights<'a>,
    samples: Samples,
    delaunay: Delaunay,
    vertices: Vec<Vec3>,
    hull: Vec<u8>,
    triangles: Vec<[u8; 3]>,
}

impl<'a> Builder<'a> {
    fn new(mesh: &'a PolyMesh, regions: &'a Regions<'a>, spikes: Spikes) -> Self {
        let settings = &mesh.grid.settings;
        let (cell_size, cell_height) = (settings.cell_size(), settings.cell_height());
        let spacing = if settings.detail_distance() < 0.9 {
            0.0
        } else {
            cell_size * settings.detail_distance()
        };
        Self {
            mesh,
            sampling: Sampling {
                cell_size,
                cell_height,
                spacing,
                max_error: cell_height * settings.detail_error(),
            },
            heights: Heights::new(regions, spikes),
            samples: Samples::new(),
            delaunay: Delaunay::default(),
            vertices: Vec::new(),
            hull: Vec::new(),
            triangles: Vec::new(),
        }
    }

    fn add_polygon(&mut self, face: &Face, detail: &mut DetailMesh) {
        let Sampling { cell_size, cell_height, spacing, .. } = self.sampling;
        let cells = face.corners().iter().map(|&corner| self.mesh.vertices[corner as usize]);
        let corners: SmallVec<[Vec3; MAX_CORNERS]> = cells
            .clone()
            .map(|vertex| {
                Vec3::new(
                    vertex.point.x as f32 * cell_size,
                    f32::from(vertex.height) * cell_height,
                    vertex.point.z as f32 * cell_size,
                )
            })
            .collect();
        self.heights.begin_polygon(cells, face.label);
        hull::follow_edges(
            &corners,
            self.sampling,
            &mut self.heights,
            &mut self.vertices,
            &mut self.hull,
        );
        hull::triangulate(&self.vertices, &self.hull, corners.len(), &mut self.triangles);
        if spacing > 0.0 && hull::least_width(&corners) >= spacing * 2.0 {
            self.samples.scatter(&corners, self.sampling, &mut self.heights);
            self.refine();
        }
        self.store(detail);
    }

    /// Adds the sample that is furthest from the triangles, until none is too far.
    fn refine(&mut self) {
        self.delaunay.forget();
        while self.vertices.len() < MAX_VERTICES {
            let Some(sample) =
                self.samples.take_worst(&self.vertices, &self.triangles, self.sampling.max_error)
            else {
                break;
            };
            self.vertices.push(sample);
            self.delaunay.triangulate(&self.vertices, &self.hull, &mut self.triangles);
        }
    }

    fn store(&self, detail: &mut DetailMesh) {
        let mut next_on_hull = [u8::MAX; MAX_VERTICES + 1];
        crate::lattice::edges(&self.hull)
            .for_each(|(from, to)| next_on_hull[usize::from(from)] = to);
        let origin =
            self.mesh.grid.mesh_bounds()[0] + Vec3::new(0.0, self.sampling.cell_height, 0.0);
        detail.vertices.extend(self.vertices.iter().map(|&vertex| vertex + origin));
        detail.triangles.extend(
            self.triangles.iter().take(MAX_TRIANGLES).map(|&vertices @ [a, b, c]| DetailTriangle {
                vertices,
                on_boundary: [(a, b), (b, c), (c, a)]
                    .map(|(from, to)| next_on_hull[usize::from(from)] == to),
            }),
        );
        detail.ends.push((detail.vertices.len(), detail.triangles.len()));
    }
}
