//! `navmesh-rs`, a port of Recast and Detour function by function.

use anyhow::Result;
use navmesh_rs::detour::{self, DefaultFilter, NavMesh, NavMeshCreateParams, NavMeshQuery};
use navmesh_rs::recast::{self, CompactHeightfield, Heightfield, PolyMesh, PolyMeshDetail};
use navmesh_rs::{Error, Limits, Workspace};
use walkable_detour::{Location, RefWidth};
use walkable_recast::Grid;

use crate::benches::locating_extents;
use crate::bins::Bins;
use crate::cpp::nodes_for;
use crate::scene::{Scene, detail_sampling};
use crate::tile_set::TileSet;

pub const NAME: &str = "navmesh-rs";

fn empty(orig: [f32; 3], size: [f32; 2], max_tiles: i32) -> Result<NavMesh> {
    let [tile_width, tile_height] = size;
    let parameters =
        detour::NavMeshParams { orig, tile_width, tile_height, max_tiles, max_polys: 1 << 16 };
    Ok(NavMesh::with_limits(&parameters, Limits::UNLIMITED)?)
}

/// Returns the number of polygons.
pub fn bake(scene: &Scene) -> Result<usize> {
    let layout = &scene.layout;
    let vertices = scene.level.vertices().as_flattened();
    let signed = |triangles: &[[u32; 3]]| -> Vec<i32> {
        triangles.as_flattened().iter().map(|&vertex| vertex as i32).collect()
    };
    let work = &mut Workspace::with_limits(Limits::UNLIMITED);
    let all = signed(scene.level.triangles());
    let slope = scene.settings().agent_slope();
    let mut areas = vec![0; scene.level.triangles().len()];
    recast::mark_walkable_triangles(work, slope, vertices, &all, &mut areas)?;
    let bins = Bins::new(scene, areas);
    let mut polygons = 0;
    let mut navmesh = empty(layout.bounds()[0], layout.tile_size(), layout.tiles().count() as i32)?;
    for tile in layout.tiles().filter(|&tile| !bins.get(tile).0.is_empty()) {
        let grid = layout.grid(tile)?;
        let (triangles, areas) = bins.get(tile);
        let settings = grid.settings();
        let [low, high] = grid.bounds();
        let [width, depth] = grid.cells().map(|cells| cells as i32);
        let size = settings.cell_size();
        let height = settings.cell_height();
        let mut solid = Heightfield::new(work, width, depth, low, high, size, height)?;
        let climb = settings.agent_climb_cells() as i32;
        solid.rasterize_triangles(work, vertices, &signed(triangles), areas, climb)?;
        let (mesh, detail) = meshes(work, solid, &grid)?;
        if mesh.npolys > 0 {
            navmesh.add_tile(tile_bytes(&mesh, &detail, &grid)?)?;
            polygons += mesh.npolys as usize;
        }
    }
    Ok(polygons)
}

fn meshes(
    work: &mut Workspace,
    mut solid: Heightfield,
    grid: &Grid,
) -> Result<(PolyMesh, PolyMeshDetail)> {
    let settings = grid.settings();
    let height = settings.agent_height_cells() as i32;
    let climb = settings.agent_climb_cells() as i32;
    solid.filter_low_hanging_walkable_obstacles(work, climb)?;
    solid.filter_ledge_spans(work, height, climb)?;
    solid.filter_walkable_low_height_spans(work, height)?;
    let mut open = CompactHeightfield::build(work, height, climb, &solid)?;
    drop(solid);
    recast::erode_walkable_area(work, settings.agent_radius_cells() as i32, &mut open)?;
    recast::build_distance_field(work, &mut open)?;
    let least = settings.region_min_cells() as i32;
    let merge = settings.region_merge_cells() as i32;
    recast::build_regions(work, &mut open, grid.border() as i32, least, merge)?;
    let error = settings.edge_max_error();
    let length = settings.edge_max_length_cells() as i32;
    let contours =
        recast::ContourSet::build(work, &open, error, length, recast::CONTOUR_TESS_WALL_EDGES)?;
    let mesh = PolyMesh::build(work, &contours, settings.verts_per_poly() as _)?;
    let [distance, error] = detail_sampling(settings);
    let detail = PolyMeshDetail::build(work, &mesh, &open, distance, error)?;
    Ok((mesh, detail))
}

fn tile_bytes(mesh: &PolyMesh, detail: &PolyMeshDetail, grid: &Grid) -> Result<Vec<u8>> {
    let settings = grid.settings();
    let [x, z] = grid.tile();
    Ok(detour::create_nav_mesh_data(&NavMeshCreateParams {
        verts: &mesh.verts,
        vert_count: mesh.nverts,
        polys: &mesh.polys,
        poly_flags: &vec![1; mesh.npolys as usize],
        poly_areas: &mesh.areas,
        poly_count: mesh.npolys,
        nvp: mesh.nvp,
        detail_meshes: &detail.meshes,
        detail_verts: &detail.verts,
        detail_verts_count: (detail.verts.len() / 3) as i32,
        detail_tris: &detail.tris,
        detail_tri_count: (detail.tris.len() / 4) as i32,
        tile_x: x as i32,
        tile_y: z as i32,
        bmin: mesh.bmin,
        bmax: mesh.bmax,
        walkable_height: settings.agent_height(),
        walkable_radius: settings.agent_radius(),
        walkable_climb: settings.agent_climb(),
        cs: settings.cell_size(),
        ch: settings.cell_height(),
        build_bv_tree: true,
        ..Default::default()
    })?)
}

/// Loads our export with 64-bit references, which are this port's default.
pub fn load(mesh: &walkable_detour::NavMesh) -> Result<NavMesh> {
    let export = mesh.to_bytes(RefWidth::Bits64)?;
    let set = TileSet::parse(&export.bytes, RefWidth::Bits64)?;
    let mut navmesh = empty(set.origin, set.tile_size, set.max_tiles)?;
    for (_, bytes) in set.tiles {
        navmesh.add_tile(bytes.to_vec())?;
    }
    Ok(navmesh)
}

/// A polygon and a point on it.
pub type Place = (detour::PolyRef, [f32; 3]);

pub struct Query<'a> {
    query: NavMeshQuery<'a>,
    filter: DefaultFilter,
    locating_extents: [f32; 3],
    corridor: Vec<detour::PolyRef>,
    corners: Vec<detour::StraightPathPoint>,
}

impl<'a> Query<'a> {
    pub fn new(navmesh: &'a NavMesh, original: &walkable_detour::NavMesh) -> Result<Self> {
        Ok(Self {
            query: NavMeshQuery::new(navmesh, nodes_for(original.polygon_count()))?,
            filter: DefaultFilter::default(),
            locating_extents: locating_extents(original),
            corridor: Vec::new(),
            corners: Vec::new(),
        })
    }

    pub fn locate(&self, location: Location) -> Result<Place, Error> {
        let point = location.point();
        Ok((self.query.find_nearest_poly(&point, &self.locating_extents, &self.filter)?.0, point))
    }

    pub fn path(&mut self, from: Place, to: Place) -> Result<usize, Error> {
        let corridor = &mut self.corridor;
        let room = u16::MAX.into();
        self.query.find_path(from.0, to.0, &from.1, &to.1, &self.filter, corridor, room)?;
        self.query.find_straight_path(&from.1, &to.1, corridor, &mut self.corners, room, 0)?;
        Ok(self.corners.len())
    }
}
