//! Triangles inside each polygon that follow the height of the ground.
//!
//! A polygon is flat, and the ground under it is not. Its edges are sampled first, and then a grid
//! inside it. The sample that is farthest from the triangles so far is added, until all are near enough.

mod delaunay;
mod heights;
mod hull;
mod samples;
mod spikes;

use glam::Vec3;
use smallvec::SmallVec;

use crate::polymesh::{Face, MAX_CORNERS, Vertex};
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
    spikes: &'a [Spike],
}

#[derive(Clone, Copy, Debug)]
struct Spike {
    vertex: usize,
    true_height: f32,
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

    /// The vertices that are on another storey, each with the height that it should have.
    ///
    /// RecastDemo leaves these where a polygon's edge passes over its own region, as on a winding
    /// stair. With [`Settings::exact_heights`](crate::Settings::exact_heights) there are none.
    pub fn spikes(&self) -> impl ExactSizeIterator<Item = (usize, f32)> + use<'a> {
        self.spikes.iter().map(|spike| (spike.vertex, spike.true_height))
    }
}

/// The height detail of a [`PolyMesh`].
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcPolyMeshDetail")]
pub struct DetailMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<DetailTriangle>,
    spikes: Vec<Spike>,
    /// Whether there were any spikes, even if they have been removed.
    pub(crate) had_spikes: bool,
    /// Where each polygon's share of those three ends.
    ends: Vec<[usize; 3]>,
}

impl DetailMesh {
    /// The detail of each polygon, in the order of [`PolyMesh::polygons`].
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = DetailPolygon<'_>> {
        self.ends.iter().enumerate().map(|(index, end)| {
            let start = index.checked_sub(1).map_or([0; 3], |before| self.ends[before]);
            DetailPolygon {
                vertices: &self.vertices[start[0]..end[0]],
                triangles: &self.triangles[start[1]..end[1]],
                spikes: &self.spikes[start[2]..end[2]],
            }
        })
    }

    fn lengths(&self) -> [usize; 3] {
        [self.vertices.len(), self.triangles.len(), self.spikes.len()]
    }

    fn append(mut self, other: Self) -> Self {
        let before = self.lengths();
        self.ends
            .extend(other.ends.iter().map(|end| [0, 1, 2].map(|list| before[list] + end[list])));
        self.spikes.extend(other.spikes);
        self.had_spikes |= other.had_spikes;
        self.vertices.extend(other.vertices);
        self.triangles.extend(other.triangles);
        self
    }
}

/// What to do with [spikes](DetailPolygon::spikes).
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spikes {
    AsInSettings,
    Removed,
}

impl PolyMesh {
    /// Samples the ground under each polygon, and adds vertices until the triangles follow it.
    ///
    /// # Errors
    /// `regions` belongs to another tile.
    #[doc(alias = "rcBuildPolyMeshDetail")]
    pub fn detail_mesh(&self, regions: &Regions<'_>) -> Result<DetailMesh> {
        self.detail_mesh_with(regions, Spikes::AsInSettings)
    }

    /// Whether no polygon joins two storeys.
    pub(crate) fn follows_ground(&self, regions: &Regions<'_>) -> bool {
        self.faces.iter().all(|face| {
            let corners: SmallVec<[_; MAX_CORNERS]> =
                face.corners().iter().map(|&it| self.vertices[it as usize]).collect();
            spikes::Polygon::new(regions, &corners).is_on_one_storey()
        })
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
            let mut detail = DetailMesh {
                vertices: Vec::with_capacity(part.len() * MAX_CORNERS),
                triangles: Vec::with_capacity(part.len() * MAX_CORNERS),
                ends: Vec::with_capacity(part.len()),
                ..DetailMesh::default()
            };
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
    regions: &'a Regions<'a>,
    removes_spikes: bool,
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
        let cell_size = settings.cell_size();
        let cell_height = settings.cell_height();
        let spacing = if settings.detail_distance() < 0.9 {
            0.0
        } else {
            cell_size * settings.detail_distance()
        };
        Self {
            mesh,
            regions,
            removes_spikes: spikes == Spikes::Removed || settings.exact_heights(),
            sampling: Sampling {
                cell_size,
                cell_height,
                spacing,
                max_error: cell_height * settings.detail_error(),
            },
            heights: Heights::new(regions),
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
        self.heights.begin_polygon(cells.clone(), face.label);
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
        self.find_spikes(&cells.collect::<SmallVec<[_; MAX_CORNERS]>>(), detail);
        self.store(detail);
    }

    fn find_spikes(&mut self, corners: &[Vertex], detail: &mut DetailMesh) {
        let Sampling { cell_size, cell_height, .. } = self.sampling;
        let origin = self.origin();
        let mut polygon = spikes::Polygon::new(self.regions, corners);
        for (vertex, point) in self.vertices.iter_mut().enumerate().skip(corners.len()) {
            let in_cells = *point / Vec3::new(cell_size, cell_height, cell_size);
            let Some(floor) = polygon.true_floor(in_cells) else { continue };
            let height = f32::from(floor) * cell_height;
            detail.had_spikes = true;
            if self.removes_spikes {
                point.y = height;
            } else {
                detail.spikes.push(Spike { vertex, true_height: height + origin.y });
            }
        }
    }

    fn origin(&self) -> Vec3 {
        self.mesh.grid.mesh_bounds()[0] + Vec3::new(0.0, self.sampling.cell_height, 0.0)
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
        let origin = self.origin();
        detail.vertices.extend(self.vertices.iter().map(|&vertex| vertex + origin));
        detail.triangles.extend(
            self.triangles.iter().take(MAX_TRIANGLES).map(|&vertices @ [a, b, c]| DetailTriangle {
                vertices,
                on_boundary: [(a, b), (b, c), (c, a)]
                    .map(|(from, to)| next_on_hull[usize::from(from)] == to),
            }),
        );
        detail.ends.push(detail.lengths());
    }
}
