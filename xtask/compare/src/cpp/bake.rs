//! A whole C++ bake: from triangles in memory to a `dtNavMesh`.

use anyhow::Result;
use recastnavigation_sys as sys;
use walkable_recast::{Grid, Layout};

use super::recast::{DetailMesh, Open, PolyMesh, Solid};
use super::{NavMesh, Recast, succeeded};
use crate::bins::Bins;
use crate::scene::Scene;
use crate::timing::{Laps, Step};

/// A level with its slopes marked and its triangles sorted into tiles.
pub struct Baker<'a> {
    pub recast: Recast<'a>,
    pub(super) layout: &'a Layout,
    bins: Bins<'a>,
}

impl<'a> Baker<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let recast = Recast::new(scene.level.vertices(), scene.settings());
        let bins = Bins::new(scene, recast.mark_slopes(scene.level.triangles()));
        Self { recast, layout: &scene.layout, bins }
    }

    pub fn bake(&self, laps: &mut Laps) -> Result<NavMesh> {
        let mut navmesh = NavMesh::for_layout(self.layout, 1)?;
        for tile in self.layout.tiles() {
            self.bake_tile(tile, &mut navmesh, laps)?;
        }
        Ok(navmesh)
    }

    pub fn rasterize(&self, grid: &Grid) -> Result<Solid> {
        let (triangles, areas) = self.bins.get(grid.tile());
        self.recast.rasterize(grid, triangles, areas)
    }

    fn bake_tile(&self, tile: [u32; 2], navmesh: &mut NavMesh, laps: &mut Laps) -> Result<()> {
        if self.bins.get(tile).0.is_empty() {
            return Ok(());
        }
        let recast = &self.recast;
        let grid = self.layout.grid(tile)?;
        let mut open = self.eroded(&grid, laps)?;
        recast.watershed(&mut open, &grid)?;
        laps.end(Step::Regions);
        let contours = recast.contours(&open)?;
        laps.end(Step::Contours);
        let mut mesh = recast.poly_mesh(&contours)?;
        laps.end(Step::Polygons);
        let detail = recast.detail_mesh(&mesh, &open)?;
        laps.end(Step::Detail);
        if mesh.npolys > 0 {
            add_tile(navmesh, &grid, &mut mesh, &detail)?;
        }
        laps.end(Step::NavMesh);
        Ok(())
    }

    pub(super) fn eroded(&self, grid: &Grid, laps: &mut Laps) -> Result<Open> {
        let mut solid = self.rasterize(grid)?;
        laps.end(Step::Rasterize);
        self.recast.filter(&mut solid, true);
        laps.end(Step::Filter);
        let mut open = self.recast.compact(solid)?;
        laps.end(Step::Compact);
        self.recast.erode(&mut open)?;
        laps.end(Step::Erode);
        Ok(open)
    }
}

fn add_tile(
    navmesh: &mut NavMesh,
    grid: &Grid,
    mesh: &mut PolyMesh,
    detail: &DetailMesh,
) -> Result<()> {
    let settings = grid.settings();
    let [x, z] = grid.tile();
    let mut data = std::ptr::null_mut();
    let mut size = 0;
    // SAFETY: the arrays come with their own counts, zero is "none" for every other field, and
    // the navmesh takes over the data that Detour has just allocated.
    unsafe {
        std::slice::from_raw_parts_mut(mesh.flags, mesh.npolys as usize).fill(1);
        let mut parameters = sys::dtNavMeshCreateParams {
            verts: mesh.verts,
            vertCount: mesh.nverts,
            polys: mesh.polys,
            polyFlags: mesh.flags,
            polyAreas: mesh.areas,
            polyCount: mesh.npolys,
            nvp: mesh.nvp,
            detailMeshes: detail.meshes,
            detailVerts: detail.verts,
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            tileX: x as i32,
            tileY: z as i32,
            bmin: mesh.bmin,
            bmax: mesh.bmax,
            walkableHeight: settings.agent_height(),
            walkableRadius: settings.agent_radius(),
            walkableClimb: settings.agent_climb(),
            cs: mesh.cs,
            ch: mesh.ch,
            buildBvTree: true,
            ..std::mem::zeroed()
        };
        let done = sys::dtCreateNavMeshData(&mut parameters, &mut data, &mut size);
        succeeded(done, "dtCreateNavMeshData")?;
        navmesh.adopt_tile(data, size, 0)
    }
}
