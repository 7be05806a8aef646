//! Turns what `walkable-recast` bakes into tiles.

use walkable_recast as recast;

use super::data::{MAX_POLYGONS, MAX_VERTICES};
use super::{AgentSize, Neighbor, Side, Tile, TileBuilder, TileCoord};
use crate::format::Spikes;
use crate::{Error, ErrorKind, Result, TileGrid};

impl Tile {
    /// Makes a tile of a baked one, or `None` if that has no polygons.
    ///
    /// `surface` turns the area that a polygon was baked with into its area and flags. RecastDemo
    /// gives plain ground area 0 and flags 1.
    ///
    /// # Errors
    /// If it has more than 32,767 polygons or 65,534 vertices, is more than 65,535 cells along an
    /// axis, or `surface` gives an area above 63.
    pub fn from_baked(
        baked: &recast::BakedTile,
        surface: impl FnMut(u8) -> (u8, u16),
    ) -> Result<Option<Self>> {
        Self::from_meshes(baked.poly_mesh(), Some(baked.detail_mesh()), surface)
    }

    /// As [`Tile::from_baked`], for a bake that was run stage by stage.
    ///
    /// # Errors
    /// As [`Tile::from_baked`], and if the detail mesh is not that of the polygons.
    pub fn from_meshes(
        mesh: &recast::PolyMesh,
        detail: Option<&recast::DetailMesh>,
        mut surface: impl FnMut(u8) -> (u8, u16),
    ) -> Result<Option<Self>> {
        if mesh.polygons().len() == 0 {
            return Ok(None);
        }
        let mut builder = start(mesh)?;
        for polygon in mesh.polygons() {
            let (area, flags) = surface(polygon.area());
            builder.push_polygon(
                polygon
                    .vertices()
                    .map(|vertex| vertex as u16)
                    .zip(polygon.neighbors().map(neighbor)),
                area,
                flags,
            )?;
        }
        for (polygon, detail) in
            mesh.polygons().zip(detail.into_iter().flat_map(recast::DetailMesh::polygons))
        {
            let triangles =
                detail.triangles().map(|triangle| (triangle.vertices, triangle.on_boundary));
            let corners = polygon.vertices().len();
            let first = builder.data.detail_vertices.len();
            builder.push_detail(detail.vertices().skip(corners), triangles)?;
            for (vertex, height) in detail.spikes() {
                Spikes::level(&mut builder.data, (first + vertex - corners) as u32, height);
            }
        }
        builder.build().map(Some)
    }
}

impl TileGrid {
    /// The grid that a bake's tiles sit on.
    ///
    /// # Errors
    /// If the layout's coordinates are too large for a navmesh.
    pub fn from_layout(layout: &recast::Layout) -> Result<Self> {
        // A level that is only a wall has no width, but its grid must have some.
        let width = |size: f32| if size > 0.0 { size } else { layout.settings().cell_size() };
        Self::new(layout.bounds()[0], layout.tile_size().map(width))
    }
}

/// A builder with the mesh's vertices, once it is known that all its numbers fit 16 bits.
fn start(mesh: &recast::PolyMesh) -> Result<TileBuilder> {
    let (settings, [x, z]) = (mesh.grid().settings(), mesh.grid().tile());
    let coord = TileCoord::new(x.cast_signed(), z.cast_signed());
    let limits = [
        ("polygons", mesh.polygons().len(), MAX_POLYGONS),
        ("vertices", mesh.vertices().len(), MAX_VERTICES),
        (
            "cells along an axis",
            mesh.vertices().flatten().max().unwrap_or(0) as usize,
            u16::MAX.into(),
        ),
    ];
    if let Some((name, count, limit)) = limits.into_iter().find(|(_, count, limit)| count > limit) {
        let message = format!(
            "tile {coord} has {count} {name}, and a tile holds at most {limit}; use a smaller tile size"
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let agent =
        AgentSize::new(settings.agent_radius(), settings.agent_height(), settings.agent_climb());
    let builder =
        TileBuilder::new(mesh.bounds(), settings.cell_size(), settings.cell_height(), agent);
    Ok(builder
        .with_coord(coord)
        .with_vertices(mesh.vertices().map(|vertex| vertex.map(|cells| cells as u16))))
}

fn neighbor(baked: recast::Neighbor) -> Neighbor {
    match baked {
        recast::Neighbor::Polygon(index) => Neighbor::Polygon(index as u16),
        recast::Neighbor::Tile(recast::Side::PositiveX) => Neighbor::Tile(Side::PositiveX),
        recast::Neighbor::Tile(recast::Side::PositiveZ) => Neighbor::Tile(Side::PositiveZ),
        recast::Neighbor::Tile(recast::Side::NegativeX) => Neighbor::Tile(Side::NegativeX),
        recast::Neighbor::Tile(recast::Side::NegativeZ) => Neighbor::Tile(Side::NegativeZ),
        _ => Neighbor::Wall,
    }
}
