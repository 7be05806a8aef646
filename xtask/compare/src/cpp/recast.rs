//! Recast's stages, called as RecastDemo calls them.

use anyhow::Result;
use recastnavigation_sys as sys;
use walkable_recast::{Grid, Settings};

use super::{Owned, succeeded};

pub type Solid = Owned<sys::rcHeightfield>;
pub type Open = Owned<sys::rcCompactHeightfield>;
pub type Contours = Owned<sys::rcContourSet>;
pub type PolyMesh = Owned<sys::rcPolyMesh>;
pub type DetailMesh = Owned<sys::rcPolyMeshDetail>;

/// The stages for one level's vertices and settings, with Recast's log and timers off.
pub struct Recast<'a> {
    context: Owned<sys::rcContext>,
    vertices: &'a [[f32; 3]],
    settings: &'a Settings,
    height: i32,
    climb: i32,
}

// SAFETY, for every block below: the pointers come from live `Owned` values and slices, each
// stage's input is what the stage before it made, and a `Level` has checked its vertex numbers.
impl<'a> Recast<'a> {
    pub fn new(vertices: &'a [[f32; 3]], settings: &'a Settings) -> Self {
        let context = unsafe { Owned::new(sys::CreateContext(false), sys::DeleteContext) };
        let height = settings.agent_height_cells();
        let climb = settings.agent_climb_cells();
        Self { context, vertices, settings, height: height as i32, climb: climb as i32 }
    }

    pub(super) fn context(&self) -> *mut sys::rcContext {
        self.context.pointer()
    }

    pub fn mark_slopes(&self, triangles: &[[u32; 3]]) -> Vec<u8> {
        let mut areas = vec![0; triangles.len()];
        unsafe {
            sys::rcMarkWalkableTriangles(
                self.context(),
                self.settings.agent_slope(),
                self.vertices.as_ptr().cast(),
                self.vertices.len() as i32,
                triangles.as_ptr().cast(),
                triangles.len() as i32,
                areas.as_mut_ptr(),
            );
        }
        areas
    }

    pub fn rasterize(&self, grid: &Grid, triangles: &[[u32; 3]], areas: &[u8]) -> Result<Solid> {
        assert_eq!(triangles.len(), areas.len());
        let [width, depth] = grid.cells();
        let [low, high] = grid.bounds();
        unsafe {
            let solid = Owned::new(sys::rcAllocHeightfield(), sys::rcFreeHeightField);
            let done = sys::rcCreateHeightfield(
                self.context(),
                solid.pointer(),
                width as i32,
                depth as i32,
                low.as_ptr(),
                high.as_ptr(),
                self.settings.cell_size(),
                self.settings.cell_height(),
            ) && sys::rcRasterizeTriangles(
                self.context(),
                self.vertices.as_ptr().cast(),
                self.vertices.len() as i32,
                triangles.as_ptr().cast(),
                areas.as_ptr(),
                triangles.len() as i32,
                solid.pointer(),
                self.climb,
            );
            succeeded(done, "rcRasterizeTriangles").map(|()| solid)
        }
    }

    pub fn filter(&self, solid: &mut Solid, ledges: bool) {
        let context = self.context();
        let solid = solid.pointer();
        unsafe {
            sys::rcFilterLowHangingWalkableObstacles(context, self.climb, solid);
            if ledges {
                sys::rcFilterLedgeSpans(context, self.height, self.climb, solid);
            }
            sys::rcFilterWalkableLowHeightSpans(context, self.height, solid);
        }
    }

    pub fn compact(&self, solid: Solid) -> Result<Open> {
        unsafe {
            let open = Owned::new(sys::rcAllocCompactHeightfield(), sys::rcFreeCompactHeightfield);
            let (from, to) = (solid.pointer(), open.pointer());
            let done =
                sys::rcBuildCompactHeightfield(self.context(), self.height, self.climb, from, to);
            succeeded(done, "rcBuildCompactHeightfield").map(|()| open)
        }
    }

    pub fn erode(&self, open: &mut Open) -> Result<()> {
        let radius = self.settings.agent_radius_cells() as i32;
        let done = unsafe { sys::rcErodeWalkableArea(self.context(), radius, open.pointer()) };
        succeeded(done, "rcErodeWalkableArea")
    }

    pub fn watershed(&self, open: &mut Open, grid: &Grid) -> Result<()> {
        let done = unsafe {
            sys::rcBuildDistanceField(self.context(), open.pointer())
                && sys::rcBuildRegions(
                    self.context(),
                    open.pointer(),
                    grid.border() as i32,
                    self.settings.region_min_cells() as i32,
                    self.settings.region_merge_cells() as i32,
                )
        };
        succeeded(done, "rcBuildRegions")
    }

    pub fn contours(&self, open: &Open) -> Result<Contours> {
        unsafe {
            let contours = Owned::new(sys::rcAllocContourSet(), sys::rcFreeContourSet);
            let done = sys::rcBuildContours(
                self.context(),
                open.pointer(),
                self.settings.edge_max_error(),
                self.settings.edge_max_length_cells() as i32,
                contours.pointer(),
                sys::rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32,
            );
            succeeded(done, "rcBuildContours").map(|()| contours)
        }
    }

    pub fn poly_mesh(&self, contours: &Contours) -> Result<PolyMesh> {
        let corners = self.settings.verts_per_poly() as i32;
        unsafe {
            let mesh = Owned::new(sys::rcAllocPolyMesh(), sys::rcFreePolyMesh);
            let done =
                sys::rcBuildPolyMesh(self.context(), contours.pointer(), corners, mesh.pointer());
            succeeded(done, "rcBuildPolyMesh").map(|()| mesh)
        }
    }

    pub fn detail_mesh(&self, mesh: &PolyMesh, open: &Open) -> Result<DetailMesh> {
        let [distance, error] = crate::scene::detail_sampling(self.settings);
        unsafe {
            let detail = Owned::new(sys::rcAllocPolyMeshDetail(), sys::rcFreePolyMeshDetail);
            let mesh = mesh.pointer();
            let open = open.pointer();
            let out = detail.pointer();
            let done = sys::rcBuildPolyMeshDetail(self.context(), mesh, open, distance, error, out);
            succeeded(done, "rcBuildPolyMeshDetail").map(|()| detail)
        }
    }
}
