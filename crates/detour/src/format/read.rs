//! Reads one tile, in any layout.

use std::array;

use glam::Vec3;

use super::bytes::{Fields, Order, take};
use super::key_note;
use super::layout::{FileFormat, TILE_32, TileLayout};
use super::record::{Field, Record, Values};
use super::{LINK_TYPE, Spikes, TILE_MAGIC, neighbor_of};
use crate::MAX_KEY;
use crate::error::MAX_AREA;
use crate::geometry::{Bounds, lerp};
use crate::tile::data::{Attributes, DetailRange, EdgeRecord, Header, MAX_CORNERS, TileData};
use crate::{AgentSize, Error, Link, Result, Tile, TileCoord};

/// Each of Unreal's segment links has this many polygons, and becomes as many links.
const SEGMENT_PARTS: usize = 4;

/// A tile's header, and the layout under which it makes sense.
pub(super) struct Heading {
    layout: &'static TileLayout,
    order: Order,
    values: Values,
}

/// The layouts under which `bytes` start as a tile does.
pub(super) fn signed<'a>(
    bytes: &'a [u8],
    layouts: &'static [TileLayout],
    order: Order,
    set: &'a Values,
) -> impl Iterator<Item = Heading> + 'a {
    layouts.iter().filter_map(move |layout| {
        let values = layout.header.read(&mut &*bytes, order, set).ok()?;
        layout.has_signature(&values).then_some(Heading { layout, order, values })
    })
}

impl Tile {
    /// Reads what [`Tile::to_stored`] wrote.
    #[doc(hidden)]
    pub fn from_stored(bytes: &[u8]) -> Result<Self> {
        let mut values = TILE_32.header.read(&mut &*bytes, Order::Little, &Values::NONE)?;
        // The room for corners is what the rest leaves over.
        let spare = (bytes.len() as u64).saturating_sub(TILE_32.size(&values));
        let corners = spare / (4 * values.count(Field::Polygons).max(1) as u64);
        values[Field::Corners] = corners.min(MAX_CORNERS as u64) as f64;
        let is_whole =
            TILE_32.has_signature(&values) && TILE_32.size(&values) == bytes.len() as u64;
        let heading = Heading { layout: &TILE_32, order: Order::Little, values };
        let tile = if is_whole && heading.counts_agree() { heading.read(bytes)?.0 } else { None };
        tile.ok_or_else(|| Error::data("a tile is damaged; copy or bake the file again"))
    }
}

impl Heading {
    /// Nothing in a tile names its layout, but only one makes its counts add up to its size.
    pub(super) fn find(
        bytes: &[u8],
        size: usize,
        layouts: &'static [TileLayout],
        order: Order,
        set: &Values,
    ) -> Result<Self> {
        let mut expected = None;
        for mut heading in signed(bytes, layouts, order, set) {
            for corners in heading.layout.corner_counts(set) {
                heading.values[Field::Corners] = corners as f64;
                let described = heading.layout.size(&heading.values);
                if described == size as u64 && heading.counts_agree() {
                    return Ok(heading);
                }
                expected.get_or_insert(described);
            }
        }
        let problem = match expected {
            Some(expected) if expected == size as u64 => "the tile's counts disagree".into(),
            Some(expected) => {
                format!("the tile has {size} bytes where its header describes {expected}")
            }
            None => {
                let first = &layouts[0];
                let mut bytes = bytes;
                let header = first.header.read(&mut bytes, order, set)?;
                if first.header.has(Field::Magic) && header[Field::Magic] != f64::from(TILE_MAGIC) {
                    return Err(Error::data("this is not a tile; the file is damaged"));
                }
                format!("the tile is of version {}", header[Field::Version])
            }
        };
        Err(Error::data(format_args!(
            "{problem}; it is damaged, or has a layout that is not known, as that of Unreal 5.8 is \
             not; save it again, or bake its level"
        )))
    }

    pub(super) fn format(&self) -> FileFormat {
        if self.order == Order::Big { FileFormat::Recast4j } else { self.layout.format }
    }

    /// Links have their polygons and vertices after those of the ground.
    fn counts_agree(&self) -> bool {
        let count = |field| self.values[field];
        let parts = SEGMENT_PARTS as f64 * count(Field::Segments);
        count(Field::FirstLink) + count(Field::Links) + parts == count(Field::Polygons)
            && count(Field::FirstLink) == count(Field::Details)
            && 2.0 * count(Field::Links) + 4.0 * parts <= count(Field::Vertices)
    }

    fn header(&self) -> Header {
        let values = &self.values;
        let [x, z, layer] = [Field::X, Field::Z, Field::Layer].map(|field| values[field] as i32);
        let has_resolutions = values[Field::SecondCellsPerUnit] != 0.0;
        let resolution = if has_resolutions { values.count(Field::Resolution).min(2) } else { 0 };
        Header {
            coord: TileCoord::new(x, z).with_layer(layer),
            user_id: values[Field::Id] as u32,
            agent: AgentSize::new(
                values.real(Field::AgentRadius),
                values.real(Field::AgentHeight),
                values.real(Field::AgentClimb),
            ),
            bounds: Bounds { min: values.point(Field::FromX), max: values.point(Field::ToX) },
            cells_per_unit: values.after(Field::CellsPerUnit, resolution),
        }
    }

    /// The tile, unless it has no ground, and its links. `bytes` has the size that was found.
    pub(super) fn read(&self, mut bytes: &[u8]) -> Result<(Option<Tile>, Vec<Link>)> {
        let layout = self.layout;
        take(&mut bytes, layout.header.size())?;
        let [vertices, polygons, pool, details, detail_vertices, triangles, _, links, segments, ..] =
            layout.sections(&self.values).map(|(count, size)| {
                let (section, rest) =
                    bytes.split_at((count * size).next_multiple_of(layout.alignment));
                bytes = rest;
                section[..count * size].chunks_exact(size.max(1)).map(|it| Fields(it, self.order))
            });
        let point = |mut fields: Fields<'_>| fields.point(layout.coordinate);
        let mut vertices: Vec<_> = vertices.map(point).collect();
        let link_vertices = vertices
            .split_off(vertices.len() - 2 * links.len() - 4 * SEGMENT_PARTS * segments.len());
        let mut data = TileData::empty(self.header());
        data.vertices = vertices;
        data.reserve(details.len());
        let mut surfaces = Vec::with_capacity(polygons.len());
        for fields in polygons {
            let (edges, surface) = self.polygon(fields)?;
            if surfaces.len() < details.len() {
                data.push_polygon(edges);
            }
            surfaces.push(surface);
        }
        data.edges.shrink_to_fit();
        let link_surfaces = surfaces.split_off(details.len());
        if surfaces.iter().any(|surface| surface.area > MAX_AREA) {
            return Err(Error::data(
                "a polygon of the ground is marked as a link; the tile is damaged",
            ));
        }

        let (point_surfaces, segment_surfaces) = link_surfaces.split_at(links.len());
        let mut all_links = Vec::new();
        for ((record, &surface), snapped) in links.zip(point_surfaces).zip(link_vertices.chunks(2))
        {
            all_links.push(self.point_link(record, surface, snapped)?);
        }
        for (record, parts) in segments.zip(segment_surfaces.chunks(SEGMENT_PARTS)) {
            all_links.extend(self.segment_links(record, parts[0])?);
        }
        all_links.iter().try_for_each(Link::check).map_err(Error::data)?;

        data.details = details.map(|fields| self.detail(fields)).collect();
        data.detail_vertices = detail_vertices.map(point).collect();
        data.detail_triangles = triangles.map(|fields| array::from_fn(|at| fields.0[at])).collect();
        Spikes::read_notes(&mut data, pool);
        let tile = (!surfaces.is_empty()).then(|| Tile::new(data, surfaces)).transpose()?;
        Ok((tile, all_links))
    }

    /// The surface's area still has the polygon's type in its top bits.
    #[inline]
    fn polygon<'a>(
        &self,
        mut fields: Fields<'a>,
    ) -> Result<(impl Iterator<Item = EdgeRecord> + use<'a>, Attributes)> {
        let room = self.values.count(Field::Corners);
        let note = take(&mut fields.0, self.layout.first_connection)?;
        let key = note.last().copied().filter(|&key| key <= MAX_KEY && note == key_note(key));
        let mut list = || take(&mut fields.0, 2 * room).map(|list| Fields(list, self.order));
        let [mut vertices, mut codes] = [list()?, list()?];
        let flags = fields.u16();
        let count = usize::from(fields.u8());
        if count > room {
            return Err(Error::data(format_args!(
                "a polygon has {count} vertices, and room for {room}; the tile is damaged"
            )));
        }
        let edge = move |_| EdgeRecord { vertex: vertices.u16(), across: neighbor_of(codes.u16()) };
        Ok(((0..count).map(edge), Attributes { flags, area: fields.u8(), key: key.unwrap_or(0) }))
    }

    #[inline]
    fn detail(&self, mut fields: Fields<'_>) -> DetailRange {
        DetailRange {
            first_vertex: fields.number(self.layout.detail_index) as u32,
            first_triangle: fields.number(self.layout.detail_index) as u32,
            vertex_count: fields.u8(),
            triangle_count: fields.u8(),
        }
    }

    /// `snapped` is where the program that saved the link had put its ends on the ground.
    fn point_link(
        &self,
        fields: Fields<'_>,
        surface: Attributes,
        snapped: &[Vec3],
    ) -> Result<Link> {
        let values = self.record(self.layout.link, fields)?;
        let mut ends = [Field::FromX, Field::ToX].map(|end| values.point(end));
        // Unreal lets a link look farther up and down for ground than a link here does.
        if values[Field::SnapHeight] as f32 > self.values.real(Field::AgentClimb) {
            ends.iter_mut().zip(snapped).for_each(|(end, snapped)| end.y = snapped.y);
        }
        Ok(self.link(&values, ends, Attributes { area: surface.area ^ LINK_TYPE, ..surface }))
    }

    /// Links spread along two edges, in place of one that may be taken anywhere between them.
    fn segment_links(
        &self,
        fields: Fields<'_>,
        surface: Attributes,
    ) -> Result<[Link; SEGMENT_PARTS]> {
        let values = self.record(self.layout.segment, fields)?;
        let edges = [[Field::FromX, Field::ToX], [Field::FarFromX, Field::FarToX]];
        Ok(array::from_fn(|part| {
            let share = (part as f32 + 0.5) / SEGMENT_PARTS as f32;
            let ends = edges.map(|[from, to]| lerp(values.point(from), values.point(to), share));
            self.link(&values, ends, Attributes { area: surface.area & MAX_AREA, ..surface })
        }))
    }

    fn record(&self, record: Record, mut fields: Fields<'_>) -> Result<Values> {
        record.read(&mut fields.0, self.order, &Values::NONE)
    }

    fn link(&self, values: &Values, [start, end]: [Vec3; 2], surface: Attributes) -> Link {
        Link::new(values[Field::Id] as u32, start, end, values.real(Field::Radius))
            .with_both_ways(values[Field::Direction] as u8 & self.layout.both_ways != 0)
            .with_area(surface.area)
            .with_flags(surface.flags)
    }
}
