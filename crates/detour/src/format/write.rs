//! Writes one tile.

use super::bytes::Writer;
use super::key_note;
use super::layout::COUNTS;
use super::placement::direction_of;
use super::record::{Field, Values};
use super::{CORNERS, LINK_TYPE, RefWidth, Spikes, TILE_MAGIC, TILE_VERSION, code_of, tree, wide};
use crate::tile::data::{Attributes, EdgeRecord, MAX_VERTICES};
use crate::{Error, ErrorKind, Link, Neighbor, Result, Tile};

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
    /// The room that each polygon has.
    corners: usize,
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
        header[Field::Corners] = self.corners as f64;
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
    /// If a link is invalid, the links' ends take the tile over 65,534 vertices, or a polygon of
    /// over six corners cannot be split.
    pub fn to_bytes(&self, width: RefWidth, links: &[Link]) -> Result<Vec<u8>> {
        wide::split(self)?.encode_for_detour(width, links, 0, 0)
    }

    /// The tile for a `.nav`: with no room for connections, no tree, and room for all its corners.
    #[doc(hidden)]
    pub fn to_stored(&self) -> Vec<u8> {
        self.encode(&self.counts(), RefWidth::Bits32, &[])
    }

    fn counts(&self) -> Counts {
        let data = self.data();
        Counts {
            polygons: data.polygon_count(),
            vertices: data.vertices.len(),
            pool: data.spikes.0.len(),
            details: data.details.len(),
            detail_vertices: data.detail_vertices.len(),
            triangles: data.detail_triangles.len(),
            tree_nodes: 0,
            links: 0,
            spikes: data.spikes.0.len(),
            corners: data.outlines().map(<[_]>::len).fold(CORNERS, usize::max),
        }
    }

    /// For a tile that has been [split](wide::split). `connections` is how many it is known to need,
    /// and `spikes` how many true heights to note.
    pub(super) fn encode_for_detour(
        &self,
        width: RefWidth,
        links: &[Link],
        connections: usize,
        spikes: usize,
    ) -> Result<Vec<u8>> {
        links.iter().try_for_each(Link::check)?;
        let data = self.data();
        let borders: usize = self.shape.borders.iter().map(Vec::len).sum();
        let ends_inside =
            links.iter().filter(|link| direction_of(self, link.ends[1]).is_none()).count();
        let counts = Counts {
            polygons: data.polygon_count() + links.len(),
            vertices: data.vertices.len() + 2 * links.len(),
            pool: connections
                .max(spikes)
                .max(data.edges.len() + 2 * (borders + links.len() + ends_inside)),
            // Detour's builder adds one empty node more, which its queries take for polygon 0.
            tree_nodes: 2 * data.polygon_count() - 1,
            links: links.len(),
            spikes,
            ..self.counts()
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

    fn encode(&self, counts: &Counts, width: RefWidth, links: &[Link]) -> Vec<u8> {
        let data = self.data();
        let mut out = Writer(Vec::with_capacity(counts.tile_size(width) as usize));
        self.write_header(&mut out, counts);
        out.points(&data.vertices);
        links.iter().for_each(|link| out.points(&link.ends));
        for (outline, surface) in data.outlines().zip(self.surfaces.iter()) {
            write_polygon(&mut out, counts.corners, outline, *surface);
        }
        for (link, start) in links.iter().zip((data.vertices.len()..).step_by(2)) {
            let end = |vertex: usize| EdgeRecord { vertex: vertex as u16, across: Neighbor::Wall };
            let surface = Attributes::new(link.area() | LINK_TYPE, link.flags());
            write_polygon(&mut out, counts.corners, &[end(start), end(start + 1)], surface);
        }
        let pool_entry = width.layout().pool_entry;
        Spikes::write_notes(data, counts.spikes, pool_entry, &mut out);
        out.zeros((counts.pool - counts.spikes) * pool_entry);
        for detail in &data.details {
            out.u32s(&[detail.first_vertex, detail.first_triangle]);
            out.bytes(&[detail.vertex_count, detail.triangle_count, 0, 0]);
        }
        let spiked = Spikes::restore(data);
        let shape = spiked.as_ref().unwrap_or(&self.shape);
        out.points(&shape.data.detail_vertices);
        out.bytes(data.detail_triangles.as_flattened());
        if counts.tree_nodes > 0 {
            tree::write(&mut out, shape);
        }
        for (link, polygon) in links.iter().zip(data.polygon_count()..) {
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

fn write_polygon(out: &mut Writer, room: usize, outline: &[EdgeRecord], surface: Attributes) {
    let unused = 2 * (room - outline.len());
    out.bytes(&if surface.key == 0 { [0; 4] } else { key_note(surface.key) });
    outline.iter().for_each(|edge| out.u16s(&[edge.vertex]));
    out.zeros(unused);
    outline.iter().for_each(|edge| out.u16s(&[code_of(edge.across)]));
    out.zeros(unused);
    out.u16s(&[surface.flags]);
    out.bytes(&[outline.len() as u8, surface.area]);
}
