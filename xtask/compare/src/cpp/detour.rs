//! `dtNavMesh` and `dtNavMeshQuery`.

// SAFETY, for every block below: the pointers come from live `Owned` values, and from arrays and
// buffers of the lengths that are passed with them.

use std::marker::PhantomData;
use std::ptr::null_mut;

use anyhow::Result;
use recastnavigation_sys as sys;
use walkable_recast::Layout;

use super::{Owned, checked};
use crate::tile_set::TileSet;

/// The most that Detour can number.
const NODES: usize = 65_535;
/// A 32-bit reference has this many bits for its tile and polygon together.
const INDEX_BITS: u32 = 22;

/// Enough search nodes, though a polygon gets one for each tile side that it is entered from. Every
/// search clears the node table, so any more would slow Detour down.
pub fn nodes_for(polygons: usize) -> usize {
    (2 * polygons).clamp(64, NODES)
}

pub struct NavMesh(pub(super) Owned<sys::dtNavMesh>);

impl NavMesh {
    fn new(orig: [f32; 3], size: [f32; 2], tiles: i32, polygons: i32) -> Result<Self> {
        let parameters = sys::dtNavMeshParams {
            orig,
            tileWidth: size[0],
            tileHeight: size[1],
            maxTiles: tiles,
            maxPolys: polygons,
        };
        let mesh = unsafe { Owned::new(sys::dtAllocNavMesh(), sys::dtFreeNavMesh) };
        checked(unsafe { sys::dtNavMesh_init(mesh.pointer(), &parameters) }, "dtNavMesh::init")?;
        Ok(Self(mesh))
    }

    pub(super) fn for_layout(layout: &Layout, layers: u32) -> Result<Self> {
        let [across, down] = layout.tile_counts();
        let tiles = (across * down * layers).next_power_of_two() as i32;
        Self::new(layout.bounds()[0], layout.tile_size(), tiles, (1 << INDEX_BITS) / tiles)
    }

    /// Loads a saved set as RecastDemo does, each tile under its recorded reference.
    pub fn load(set: &TileSet<'_>) -> Result<Self> {
        let mut mesh = Self::new(set.origin, set.tile_size, set.max_tiles, set.max_polygons)?;
        for &(reference, bytes) in &set.tiles {
            unsafe {
                let data = sys::dtAlloc(bytes.len(), sys::dtAllocHint_DT_ALLOC_PERM).cast::<u8>();
                assert!(!data.is_null(), "the C++ ran out of memory");
                data.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
                mesh.adopt_tile(data, bytes.len() as i32, reference.try_into()?)?;
            }
        }
        Ok(mesh)
    }

    /// # Safety
    /// `data` is a tile of `size` bytes from `dtAlloc`, which nothing else will free.
    pub(super) unsafe fn adopt_tile(&mut self, data: *mut u8, size: i32, id: u32) -> Result<()> {
        let mesh = self.0.pointer();
        let flags = sys::dtTileFlags_DT_TILE_FREE_DATA as i32;
        let status = unsafe { sys::dtNavMesh_addTile(mesh, data, size, flags, id, null_mut()) };
        checked(status, "dtNavMesh::addTile")
    }

    /// Of its tiles together, which is all but the size of its file.
    pub fn byte_count(&self) -> usize {
        let slots = 0..unsafe { self.0.getMaxTiles() };
        slots.map(|slot| unsafe { (*self.0.getTile(slot)).dataSize as usize }).sum()
    }

    pub fn polygon_count(&self) -> usize {
        let count = |slot| unsafe { (*self.0.getTile(slot)).header.as_ref() };
        let slots = 0..unsafe { self.0.getMaxTiles() };
        slots.filter_map(count).map(|header| header.polyCount as usize).sum()
    }
}

/// A polygon and a point on it.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub polygon: sys::dtPolyRef,
    pub point: [f32; 3],
}

pub struct Route<'a> {
    /// The length of the corridor.
    pub polygons: usize,
    pub corners: &'a [[f32; 3]],
}

/// A query object with every buffer that it needs, made once.
pub struct Query<'a> {
    query: Owned<sys::dtNavMeshQuery>,
    filter: sys::dtQueryFilter,
    corridor: Vec<sys::dtPolyRef>,
    corners: Vec<[f32; 3]>,
    /// The polygon that the way goes on in from each corner.
    polygons: Vec<sys::dtPolyRef>,
    on_ground: Vec<[f32; 3]>,
    mesh: PhantomData<&'a NavMesh>,
}

impl<'a> Query<'a> {
    pub fn new(mesh: &'a NavMesh) -> Result<Self> {
        let nodes = nodes_for(mesh.polygon_count());
        let query = unsafe { Owned::new(sys::dtAllocNavMeshQuery(), sys::dtFreeNavMeshQuery) };
        let status =
            unsafe { sys::dtNavMeshQuery_init(query.pointer(), mesh.0.pointer(), nodes as i32) };
        checked(status, "dtNavMeshQuery::init")?;
        let filter = unsafe { sys::dtQueryFilter::new() };
        let corridor = vec![0; nodes];
        let corners = vec![[0.0; 3]; nodes];
        let (polygons, on_ground) = (corridor.clone(), Vec::new());
        Ok(Self { query, filter, corridor, corners, polygons, on_ground, mesh: PhantomData })
    }

    pub fn nearest(&self, at: [f32; 3], extents: [f32; 3]) -> Option<Place> {
        let mut place = Place::default();
        let polygon = &mut place.polygon;
        let point = place.point.as_mut_ptr();
        unsafe {
            self.query.findNearestPoly(at.as_ptr(), extents.as_ptr(), &self.filter, polygon, point)
        };
        (place.polygon != 0).then_some(place)
    }

    /// `findPath`, then `findStraightPath`. Gives `None` if the search ran out of nodes.
    pub fn path(&mut self, from: Place, to: Place) -> Option<Route<'_>> {
        self.straight_path(from, to, 0)
    }

    /// The same with a point after each `step`, at the height that `getPolyHeight` gives. The
    /// crossings tell its polygon, which is quicker than RecastDemo's `moveAlongSurface`.
    pub fn path_on_ground(&mut self, from: Place, to: Place, step: f32) -> Option<&[[f32; 3]]> {
        let crossings = sys::dtStraightPathOptions_DT_STRAIGHTPATH_ALL_CROSSINGS as i32;
        let count = self.straight_path(from, to, crossings)?.corners.len();
        self.on_ground.clear();
        let mut ahead = 0.0;
        for (leg, &polygon) in self.corners[..count].windows(2).zip(&self.polygons) {
            let along = [0, 1, 2].map(|axis| leg[1][axis] - leg[0][axis]);
            let length = (along[0] * along[0] + along[2] * along[2]).sqrt();
            while ahead < length {
                let mut point = [0, 1, 2].map(|axis| leg[0][axis] + along[axis] * ahead / length);
                let mut height = point[1];
                unsafe { self.query.getPolyHeight(polygon, point.as_ptr(), &mut height) };
                point[1] = height;
                self.on_ground.push(point);
                ahead += step;
            }
            ahead -= length;
        }
        self.on_ground.extend(self.corners[..count].last());
        Some(&self.on_ground)
    }

    fn straight_path(&mut self, from: Place, to: Place, options: i32) -> Option<Route<'_>> {
        let mut polygons = 0;
        let mut corners = 0;
        let room = self.corridor.len() as i32;
        let (start, end) = (from.point.as_ptr(), to.point.as_ptr());
        let status = unsafe {
            self.query.findPath(
                from.polygon,
                to.polygon,
                start,
                end,
                &self.filter,
                self.corridor.as_mut_ptr(),
                &mut polygons,
                room,
            ) | self.query.findStraightPath(
                start,
                end,
                self.corridor.as_ptr(),
                polygons,
                self.corners.as_mut_ptr().cast(),
                null_mut(),
                self.polygons.as_mut_ptr(),
                &mut corners,
                room,
                options,
            )
        };
        let route =
            Route { polygons: polygons as usize, corners: &self.corners[..corners as usize] };
        (status & sys::DT_OUT_OF_NODES == 0).then_some(route)
    }

    /// `moveAlongSurface`, then `getPolyHeight`. Gives `None` where the height query fails.
    pub fn slide(&mut self, from: Place, to: [f32; 3]) -> Option<[f32; 3]> {
        let mut end = [0.0; 3];
        let mut height = 0.0;
        let mut visited = 0;
        let status = unsafe {
            self.query.moveAlongSurface(
                from.polygon,
                from.point.as_ptr(),
                to.as_ptr(),
                &self.filter,
                end.as_mut_ptr(),
                self.corridor.as_mut_ptr(),
                &mut visited,
                self.corridor.len() as i32,
            );
            let last = *self.corridor[..visited as usize].last()?;
            self.query.getPolyHeight(last, end.as_ptr(), &mut height)
        };
        (status & sys::DT_SUCCESS != 0).then_some([end[0], height, end[2]])
    }

    /// The fraction of the way at which a wall is hit.
    pub fn raycast(&self, from: Place, to: [f32; 3]) -> Option<f32> {
        unsafe {
            let mut hit: sys::dtRaycastHit = std::mem::zeroed();
            let start = from.point.as_ptr();
            let end = to.as_ptr();
            self.query.raycast1(from.polygon, start, end, &self.filter, 0, &mut hit, 0);
            (hit.t != f32::MAX).then_some(hit.t)
        }
    }
}
