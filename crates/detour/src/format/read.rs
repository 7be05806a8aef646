//! Reads one tile.

use std::array;

use glam::Vec3;

use super::bytes::{Fields, Reader};
use super::{
    Counts, DETAIL_SIZE, HEADER_SIZE, LINK_SIZE, LINK_TYPE, POLYGON_SIZE, RefWidth, TILE_MAGIC,
    TILE_VERSION, TREE_NODE_SIZE, TRIANGLE_SIZE, VERTEX_SIZE,
};
use crate::error::MAX_AREA;
use crate::geometry::Bounds;
use crate::tile::data::{DetailRange, Face, Header, Surface, TileData};
use crate::{AgentSize, Error, Link, Result, Tile, TileCoord};

const FOREIGN: &str =
    "it is damaged, or from a fork with another layout such as Unreal's; bake the level again";

impl Tile {
    /// Reads a Detour tile with 32-bit or 64-bit references, or one from [`Tile::to_lean_bytes`].
    ///
    /// The links that were stored in it come back beside it, for
    /// [`NavMesh::add_links`](crate::NavMesh::add_links).
    ///
    /// # Errors
    /// If the bytes are cut short, damaged, or in another format.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, Vec<Link>)> {
        let mut reader = Reader(bytes);
        let (header, counts) = read_header(reader.bytes(HEADER_SIZE)?)?;
        let width = width_by_size(&counts, bytes.len())?;

        let vertices = reader.records::<VERTEX_SIZE>(counts.vertices)?;
        let polygons = reader.records::<POLYGON_SIZE>(counts.polygons)?;
        reader.bytes(counts.pool * width.pool_entry_size())?;
        let details = reader.records::<DETAIL_SIZE>(counts.details)?;
        let detail_vertices = reader.records::<VERTEX_SIZE>(counts.detail_vertices)?;
        let triangles = reader.records::<TRIANGLE_SIZE>(counts.triangles)?;
        reader.records::<TREE_NODE_SIZE>(counts.tree_nodes)?;
        let links = reader.records::<LINK_SIZE>(counts.links)?;

        // Each link has a polygon and two vertices, after those of the ground.
        let (ground, link_polygons) = polygons.split_at(counts.polygons - counts.links);
        let (faces, surfaces): (Vec<_>, Vec<_>) = ground.iter().map(read_polygon).unzip();
        if surfaces.iter().any(|surface| surface.area > MAX_AREA) {
            return Err(Error::data(
                "a polygon of the ground is marked as a link; the tile is damaged",
            ));
        }
        let data = TileData {
            header,
            vertices: read_points(&vertices[..counts.vertices - 2 * counts.links]),
            faces,
            details: details.iter().map(read_detail).collect(),
            detail_vertices: read_points(detail_vertices),
            detail_triangles: triangles.to_vec(),
        };
        let links = links.iter().zip(link_polygons).map(|(link, polygon)| read_link(link, polygon));
        Ok((Self::new(data, surfaces)?, links.collect::<Result<_>>()?))
    }
}

fn read_header(record: &[u8]) -> Result<(Header, Counts)> {
    let mut fields = Fields(record);
    check_signature("Detour tile", &mut fields, TILE_MAGIC, TILE_VERSION)?;
    let [x, z, layer] = array::from_fn(|_| fields.u32().cast_signed());
    let user_id = fields.u32();
    let [
        polygons,
        vertices,
        pool,
        details,
        detail_vertices,
        triangles,
        tree_nodes,
        links,
        first_link,
    ] = array::from_fn(|_| fields.u32() as usize);
    if first_link.checked_add(links) != Some(polygons) || links > vertices / 2 {
        return Err(Error::data(format_args!(
            "the tile's counts disagree: {polygons} polygons and {vertices} vertices, with {links} links from \
             polygon {first_link} on; {FOREIGN}"
        )));
    }
    let header = Header {
        coord: TileCoord::new(x, z).with_layer(layer),
        user_id,
        agent: {
            let [height, radius, climb] = [fields.f32(), fields.f32(), fields.f32()];
            AgentSize::new(radius, height, climb)
        },
        bounds: Bounds { min: fields.point(), max: fields.point() },
        cells_per_unit: fields.f32(),
    };
    Ok((
        header,
        Counts { polygons, vertices, pool, details, detail_vertices, triangles, tree_nodes, links },
    ))
}

pub(super) fn check_signature(
    name: &str,
    fields: &mut Fields<'_>,
    magic: u32,
    version: u32,
) -> Result<()> {
    let found = (fields.u32(), fields.u32());
    if found.0 == magic.swap_bytes() {
        Err(Error::data(format_args!("a big-endian {name}; save it again in little-endian order")))
    } else if found.0 != magic {
        Err(Error::data(format_args!(
            "not a {name}: it starts with {:#010x}, not {magic:#010x}",
            found.0
        )))
    } else if found.1 != version {
        Err(Error::data(format_args!(
            "a {name} of version {}; only version {version} can be read",
            found.1
        )))
    } else {
        Ok(())
    }
}

/// Nothing in a tile says how wide its references are, but only one width adds up to its size.
fn width_by_size(counts: &Counts, size: usize) -> Result<RefWidth> {
    [RefWidth::Bits32, RefWidth::Bits64]
        .into_iter()
        .find(|&width| counts.tile_size(width) == size as u64)
        .ok_or_else(|| {
            let expected = counts.tile_size(RefWidth::Bits32);
            Error::data(format_args!(
                "the tile has {size} bytes where its header describes {expected}; {FOREIGN}"
            ))
        })
}

fn read_points(records: &[[u8; VERTEX_SIZE]]) -> Vec<Vec3> {
    records.iter().map(|record| Fields(record).point()).collect()
}

/// The surface's area still has the polygon's type in its top bits.
#[inline]
fn read_polygon(record: &[u8; POLYGON_SIZE]) -> (Face, Surface) {
    let mut fields = Fields(record);
    let _first_connection = fields.u32();
    let vertices = array::from_fn(|_| fields.u16());
    let codes = array::from_fn(|_| fields.u16());
    let flags = fields.u16();
    let [count, area] = fields.bytes();
    (Face { vertices, codes, count }, Surface { flags, area })
}

fn read_detail(record: &[u8; DETAIL_SIZE]) -> DetailRange {
    let mut fields = Fields(record);
    let (first_vertex, first_triangle) = (fields.u32(), fields.u32());
    let [vertex_count, triangle_count] = fields.bytes();
    DetailRange { first_vertex, first_triangle, vertex_count, triangle_count }
}

fn read_link(record: &[u8; LINK_SIZE], polygon: &[u8; POLYGON_SIZE]) -> Result<Link> {
    let (_, surface) = read_polygon(polygon);
    let mut fields = Fields(record);
    let (start, end, radius) = (fields.point(), fields.point(), fields.f32());
    let _polygon = fields.u16();
    let [direction, _side] = fields.bytes();
    let link = Link::new(fields.u32(), start, end, radius)
        .with_both_ways(direction & 1 != 0)
        .with_area(surface.area ^ LINK_TYPE)
        .with_flags(surface.flags);
    link.check().map(|()| link).map_err(Error::data)
}
