//! `rerecast`. It has no Detour, so its bake ends with the detail mesh.

use anyhow::Result;
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, TriMesh};
use walkable_recast::Grid;

use crate::bins::Bins;
use crate::scene::{Scene, detail_sampling};

/// Returns the number of polygons.
pub fn bake(scene: &Scene) -> Result<usize> {
    let vertices = scene.level.vertices();
    let triangles = scene.level.triangles();
    let mut mesh = TriMesh {
        vertices: vertices.iter().map(|&vertex| vertex.into()).collect(),
        indices: triangles.iter().map(|&triangle| triangle.into()).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; triangles.len()],
    };
    mesh.mark_walkable_triangles(scene.settings().agent_slope().to_radians());
    let bins = Bins::new(scene, mesh.area_types.iter().map(|area| area.0).collect());
    let mut polygons = 0;
    for tile in scene.layout.tiles() {
        let (triangles, areas) = bins.get(tile);
        if !triangles.is_empty() {
            mesh.indices = triangles.iter().map(|&triangle| triangle.into()).collect();
            mesh.area_types = areas.iter().map(|&area| AreaType(area)).collect();
            polygons += bake_tile(&mesh, &scene.layout.grid(tile)?)?;
        }
    }
    Ok(polygons)
}

fn bake_tile(mesh: &TriMesh, grid: &Grid) -> Result<usize> {
    let settings = grid.settings();
    let [low, high] = grid.bounds();
    let height = settings.agent_height_cells() as u16;
    let climb = settings.agent_climb_cells() as u16;
    let mut solid = HeightfieldBuilder {
        aabb: Aabb3d { min: low.into(), max: high.into() },
        cell_size: settings.cell_size(),
        cell_height: settings.cell_height(),
    }
    .build()?;
    solid.rasterize_triangles(mesh, climb)?;
    solid.filter_low_hanging_walkable_obstacles(climb);
    solid.filter_ledge_spans(height, climb);
    solid.filter_walkable_low_height_spans(height);
    let mut open = solid.into_compact(height, climb)?;
    open.erode_walkable_area(settings.agent_radius_cells() as u16);
    open.build_distance_field();
    let least = settings.region_min_cells() as u16;
    let merge = settings.region_merge_cells() as u16;
    open.build_regions(grid.border() as u16, least, merge)?;
    let error = settings.edge_max_error();
    let length = settings.edge_max_length_cells() as u16;
    let contours = open.build_contours(error, length, BuildContoursFlags::DEFAULT);
    let polygons = contours.into_polygon_mesh(settings.verts_per_poly() as u16)?;
    let [distance, error] = detail_sampling(settings);
    std::hint::black_box(DetailNavmesh::new(&polygons, &open, distance, error)?);
    Ok(polygons.polygon_count())
}
