//! `dtTileCache`, with LZ4 in place of RecastDemo's slower FastLZ.

// SAFETY, for every block below: the pointers come from live `Owned` values, or from Detour together
// with their lengths.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::slice::from_raw_parts_mut;

use anyhow::Result;
use recastnavigation_sys as sys;
use walkable_recast::Grid;

use super::{Baker, NavMesh, Owned, checked, items, succeeded};
use crate::timing::Laps;

/// The layers that there is room for, for each tile.
const LAYERS: u32 = 32;

/// An upright obstacle.
#[derive(Clone, Copy)]
pub struct Cylinder {
    pub base: [f32; 3],
    pub radius: f32,
    pub height: f32,
}

pub struct TileCache {
    // The cache is declared first so that it is dropped before the three that it points to.
    cache: Owned<sys::dtTileCache>,
    compressor: Owned<sys::dtTileCacheCompressor>,
    _allocator: Owned<sys::dtTileCacheAlloc>,
    _flagger: Owned<sys::dtTileCacheMeshProcess>,
    pub navmesh: NavMesh,
    /// The size of all compressed layers.
    pub bytes: usize,
}

impl TileCache {
    pub fn new(baker: &Baker<'_>) -> Result<Self> {
        let mut cache = Self::empty(baker)?;
        for tile @ [x, z] in baker.layout.tiles() {
            cache.add_layers(baker, &baker.layout.grid(tile)?)?;
            let this = cache.cache.pointer();
            let mesh = cache.navmesh.0.pointer();
            let status =
                unsafe { sys::dtTileCache_buildNavMeshTilesAt(this, x as i32, z as i32, mesh) };
            checked(status, "dtTileCache::buildNavMeshTilesAt")?;
        }
        Ok(cache)
    }

    fn empty(baker: &Baker<'_>) -> Result<Self> {
        let layout = baker.layout;
        let settings = baker.layout.settings();
        let side = layout.tile_cells().unwrap_or(0) as i32;
        succeeded((1..256).contains(&side), "dtTileCache, which needs tiles of 1 to 255 cells")?;
        let parameters = sys::dtTileCacheParams {
            orig: layout.bounds()[0],
            cs: settings.cell_size(),
            ch: settings.cell_height(),
            width: side,
            height: side,
            walkableHeight: settings.agent_height(),
            walkableRadius: settings.agent_radius(),
            walkableClimb: settings.agent_climb(),
            maxSimplificationError: settings.edge_max_error(),
            maxTiles: (layout.tiles().count() as u32 * LAYERS) as i32,
            maxObstacles: 256,
        };
        unsafe {
            let allocator = sys::CreateDefaultTileCacheAlloc();
            let flagger = sys::CreateForwardedTileCacheMeshProcess(null_mut(), Some(set_flags));
            let compressor = sys::CreateForwardedTileCacheCompressor(
                null_mut(),
                Some(compressed_room),
                Some(compress),
                Some(decompress),
            );
            let made = Self {
                cache: Owned::new(sys::dtAllocTileCache(), sys::dtFreeTileCache),
                compressor: Owned::new(compressor, sys::DeleteTileCacheCompressor),
                _allocator: Owned::new(allocator, sys::DeleteTileCacheAlloc),
                _flagger: Owned::new(flagger, sys::DeleteTileCacheMeshProcess),
                navmesh: NavMesh::for_layout(layout, LAYERS)?,
                bytes: 0,
            };
            let status = (*made.cache.pointer()).init(&parameters, allocator, compressor, flagger);
            checked(status, "dtTileCache::init").map(|()| made)
        }
    }

    fn add_layers(&mut self, baker: &Baker<'_>, grid: &Grid) -> Result<()> {
        let open = baker.eroded(grid, &mut Laps::start())?;
        let border = grid.border() as i32;
        let height = grid.settings().agent_height_cells() as i32;
        unsafe {
            let set = Owned::new(sys::rcAllocHeightfieldLayerSet(), sys::rcFreeHeightfieldLayerSet);
            let context = baker.recast.context();
            let open = open.pointer();
            let done = sys::rcBuildHeightfieldLayers(context, open, border, height, set.pointer());
            succeeded(done, "rcBuildHeightfieldLayers")?;
            let mut layers = (0..).zip(items(set.layers, set.nlayers));
            layers.try_for_each(|(number, layer)| self.add_layer(grid.tile(), number, layer))
        }
    }

    fn add_layer(
        &mut self,
        [x, z]: [u32; 2],
        number: i32,
        layer: &sys::rcHeightfieldLayer,
    ) -> Result<()> {
        let mut header = sys::dtTileCacheLayerHeader {
            magic: sys::DT_TILECACHE_MAGIC,
            version: sys::DT_TILECACHE_VERSION,
            tx: x as i32,
            ty: z as i32,
            tlayer: number,
            bmin: layer.bmin,
            bmax: layer.bmax,
            hmin: layer.hmin as u16,
            hmax: layer.hmax as u16,
            width: layer.width as u8,
            height: layer.height as u8,
            minx: layer.minx as u8,
            maxx: layer.maxx as u8,
            miny: layer.miny as u8,
            maxy: layer.maxy as u8,
        };
        let mut data = null_mut();
        let mut size = 0;
        let flags = sys::dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8;
        unsafe {
            let status = sys::dtBuildTileCacheLayer(
                self.compressor.pointer(),
                &mut header,
                layer.heights,
                layer.areas,
                layer.cons,
                &mut data,
                &mut size,
            );
            checked(status, "dtBuildTileCacheLayer")?;
            self.bytes += size as usize;
            let status = (*self.cache.pointer()).addTile(data, size, flags, null_mut());
            checked(status, "dtTileCache::addTile")
        }
    }

    /// It shows after [`Self::update`], as does a removal.
    pub fn add(&mut self, Cylinder { base, radius, height }: Cylinder) -> Result<u32> {
        let cache = self.cache.pointer();
        let mut obstacle = 0;
        // The layers are already eroded, so the caller has to keep the agent's radius clear.
        let radius = radius + self.cache.m_params.walkableRadius;
        let added = unsafe { (*cache).addObstacle(base.as_ptr(), radius, height, &mut obstacle) };
        checked(added, "dtTileCache::addObstacle")?;
        Ok(obstacle)
    }

    pub fn remove(&mut self, obstacle: u32) -> Result<()> {
        let removed = unsafe { (*self.cache.pointer()).removeObstacle(obstacle) };
        checked(removed, "dtTileCache::removeObstacle")
    }

    pub fn update(&mut self) -> Result<()> {
        let cache = self.cache.pointer();
        let mesh = self.navmesh.0.pointer();
        let mut done = false;
        while !done {
            checked(unsafe { (*cache).update(0.0, mesh, &mut done) }, "dtTileCache::update")?;
        }
        Ok(())
    }
}

unsafe extern "C" fn set_flags(
    _: *mut c_void,
    parameters: *mut sys::dtNavMeshCreateParams,
    _areas: *mut u8,
    flags: *mut u16,
) {
    unsafe { from_raw_parts_mut(flags, (*parameters).polyCount as usize).fill(1) }
}

unsafe extern "C" fn compressed_room(_: *mut c_void, size: i32) -> i32 {
    lz4_flex::block::get_maximum_output_size(size as usize) as i32
}

unsafe extern "C" fn compress(
    _: *mut c_void,
    from: *const u8,
    size: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> sys::dtStatus {
    unsafe {
        let to = from_raw_parts_mut(to, room as usize);
        status(lz4_flex::compress_into(items(from, size), to).ok(), &mut *written)
    }
}

unsafe extern "C" fn decompress(
    _: *mut c_void,
    from: *const u8,
    size: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> sys::dtStatus {
    unsafe {
        let to = from_raw_parts_mut(to, room as usize);
        status(lz4_flex::decompress_into(items(from, size), to).ok(), &mut *written)
    }
}

fn status(length: Option<usize>, written: &mut i32) -> sys::dtStatus {
    *written = length.unwrap_or(0) as i32;
    if length.is_some() { sys::DT_SUCCESS } else { sys::DT_FAILURE }
}
