//! Writes one tile.

use super::bytes::Writer;
use super::layout::COUNTS;
use super::placement::direction_of;
use super::record::{Field, Values};
use super::{LINK_TYPE, RefWidth, SPIKE_MAGIC, TILE_MAGIC, TILE_VERSION, tree};
use crate::tile::data::{Face, MAX_CORNERS, MAX_VERTICES, Surface};
use crate::{Error, ErrorKind, Link, Result, Tile};

/// How many records of each kind a tile holds, in the order of its header.
#[derive(Clone, Copy)]
struct Counts {
    polygons: usize,
    vertices: usize,
    pool: usize,
    details: usize,
    detail_vertices: usize,
    triangles: usize,
    tree_nodes: usize,
    links: usize,
    /// The entries of the pool that hold the true height of a spike.
    spikes: usize,
}

impl Counts {
    fn in_order(&self) -> [usize; 8] {
        [
            self.polygons,
            self.vertices,
            self.pool,
            self.details,
            self.detail_vertices,
            self.triangles,
            self.tree_nodes,
            self.links,
        ]
    }

    fn tile_size(&self, width: RefWidth) -> u64 {
        let mut header = Values::NONE;
        header[Field::Corners] = MAX_CORNERS as f64;
        COUNTS.iter().zip(self.in_order()).for_each(|(&field, count)| header[field] = count as f64);
        width.layout().size(&header)
    }
}

impl Tile {
    /// Writes the tile for C++ Detour's `addTile`, with the links that start in it.
    ///
    /// The room for connections is what Detour's builder would leave. To export a whole navmesh,
    /// with each link in the right tile, use [`NavMesh::to_bytes`](crate::NavMesh::to_bytes).
    ///
    /// # Errors
    /// If a link is invalid, or the links' ends take the tile over 65,534 vertices.
    pub fn to_bytes(&self, width: RefWidth, links: &[Link]) -> Result<Vec<u8>> {
        self.encode_for_detour(width, links, 0, 0)
    }

    /// Writes the tile without what [`Tile::from_bytes`] works out for itself: the room for
    /// connections and the search tree. That is about half the size, but C++ Detour cannot use it.
    pub fn to_lean_bytes(&self) -> Vec<u8> {
        self.encode(&self.counts(), RefWidth::Bits32, &[])
    }

    /// `connections` is how many the tile is known to need, and `spikes` how many true heights to note.
    pub(super) fn encode_for_detour(
        &self,
        width: RefWidth,
        links: &[Link],
        connections: usize,
        spikes: usize,
    ) -> Result<Vec<u8>> {
        links.iter().try_for_each(Link::check)?;
        let ground = self.counts();
        let edge_count: usize = self.data().faces.iter().map(|face| face.len()).sum();
        let borders: usize = self.shape.borders.iter().map(Vec::len).sum();
        let ends_inside =
            links.iter().filter(|link| direction_of(self, link.ends[1]).is_none()).count();
        let counts = Counts {
            polygons: ground.polygons + links.len(),
            vertices: ground.vertices + 2 * links.len(),
            pool: connections
                .max(spikes)
                .max(edge_count + 2 * (borders + links.len() + ends_inside)),
            // Detour's builder adds one empty node more, which its queries take for polygon 0.
            tree_nodes: 2 * ground.polygons - 1,
            links: links.len(),
            spikes,
            ..ground
        };
        if counts.vertices.max(counts.polygons) > MAX_VERTICES {
            let coord = self.coord();
            let links = links.len();
            return Err(Error::new(
                ErrorKind::TooLarge,
                format_args!(
                    "{links} links take tile {coord} over {MAX_VERTICES} vertices; use a smaller tile size"
                ),
            ));
        }
        Ok(self.encode(&counts, width, links))
    }

    fn counts(&self) -> Counts {
        let data = self.data();
        Counts {
            polygons: data.faces.len(),
            vertices: data.vertices.len(),
            pool: data.spikes.len(),
            details: data.details.len(),
            detail_vertices: data.detail_vertices.len(),
            triangles: data.detail_triangles.len(),
            tree_nodes: 0,
            links: 0,
            spikes: data.spikes.len(),
        }
    }

    fn encode(&self, counts: &Counts, width: RefWidth, links: &[Link]) -> Vec<u8> {
        let data = self.data();
        let mut out = Writer(Vec::with_capacity(counts.tile_size(width) as usize));
        self.write_header(&mut out, counts);
        out.points(&data.vertices);
        links.iter().for_each(|link| out.points(&link.ends));
        for (face, surface) in data.faces.iter().zip(self.surfaces.iter()) {
            write_polygon(&mut out, face, *surface);
        }
        for (link, start) in links.iter().zip((data.vertices.len()..).step_by(2)) {
            let face = Face {
                vertices: [start as u16, start as u16 + 1, 0, 0, 0, 0],
                count: 2,
                ..Face::default()
            };
            write_polygon(
                &mut out,
                &face,
                Surface { flags: link.flags(), area: link.area() | LINK_TYPE },
            );
        }
        let pool_entry = width.layout().pool_entry;
        for &(vertex, _) in &data.spikes[..counts.spikes] {
            let entry = [SPIKE_MAGIC, vertex, data.detail_vertices[vertex as usize].y.to_bits(), 0];
            out.u32s(&entry[..pool_entry / size_of::<u32>()]);
        }
        out.zeros((counts.pool - counts.spikes) * pool_entry);
        for detail in &data.details {
            out.u32s(&[detail.first_vertex, detail.first_triangle]);
            out.bytes(&[detail.vertex_count, detail.triangle_count, 0, 0]);
        }
        let spiked = self.shape.with_spikes();
        let shape = spiked.as_ref().unwrap_or(&self.shape);
        out.points(&shape.data.detail_vertices);
        out.bytes(data.detail_triangles.as_flattened());
        if counts.tree_nodes > 0 {
            tree::write(&mut out, shape);
        }
        for (link, polygon) in links.iter().zip(data.faces.len()..) {
            out.points(&link.ends);
            out.f32s(&[link.radius()]);
            out.u16s(&[polygon as u16]);
            out.bytes(&[
                link.both_ways().into(),
                direction_of(self, link.ends[1]).unwrap_or(u8::MAX),
            ]);
            out.u32s(&[link.id()]);
        }
        out.0
    }

    fn write_header(&self, out: &mut Writer, counts: &Counts) {
        let header = &self.data().header;
        out.u32s(&[TILE_MAGIC, TILE_VERSION]);
        out.u32s(
            &[header.coord.x(), header.coord.z(), header.coord.layer()].map(i32::cast_unsigned),
        );
        out.u32s(&[header.user_id]);
        out.u32s(&counts.in_order().map(|count| count as u32));
        out.u32s(&[(counts.polygons - counts.links) as u32]);
        out.f32s(&[header.agent.height(), header.agent.radius(), header.agent.climb()]);
        out.points(&[header.bounds.min, header.bounds.max]);
        out.f32s(&[header.cells_per_unit]);
    }
}

fn write_polygon(out: &mut Writer, face: &Face, surface: Surface) {
    out.zeros(4);
    out.u16s(&face.vertices);
    out.u16s(&face.codes);
    out.u16s(&[surface.flags]);
    out.bytes(&[face.count, surface.area]);
}
