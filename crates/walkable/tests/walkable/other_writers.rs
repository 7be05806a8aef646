//! Writes a navmesh as other programs do, from our own export of it.

use walkable::recast::{Side, UNWALKABLE};
use walkable::{Bake, Nav, RefWidth};

const JUNK: [u8; 4] = [0x3f, 1, 0, 0];

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn word(bytes: &[u8], number: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[number])
}

fn halves(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn doubles(floats: &[u8]) -> Vec<u8> {
    let floats = floats.as_chunks().0.iter();
    floats.flat_map(|&float| f64::from(f32::from_le_bytes(float)).to_le_bytes()).collect()
}

fn padded(mut bytes: Vec<u8>, multiple: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(multiple), JUNK[0]);
    bytes
}

/// Reverses each number of records whose numbers have these sizes.
fn swapped(bytes: &[u8], sizes: &[usize], is_big: bool) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = &mut bytes[..];
    for &size in sizes.iter().cycle().take_while(|_| is_big) {
        let Some(number) = rest.split_off_mut(..size) else { break };
        number.reverse();
    }
    bytes
}

/// The header, vertices, polygons, pool, detail meshes, vertices and triangles, tree and links.
type Sections = [Vec<u8>; 9];

pub(crate) struct Export {
    /// The grid and the two limits.
    pub(crate) parameters: Vec<u8>,
    tiles: Vec<Sections>,
}

impl Export {
    pub(crate) fn new(nav: &Nav, width: RefWidth) -> Self {
        let bytes = nav.mesh().to_bytes(width).unwrap().bytes;
        let [entry, pool] = if width == RefWidth::Bits64 { [16, 16] } else { [8, 12] };
        let mut rest = &bytes[40..];
        let mut tiles = Vec::new();
        while rest.split_off(..entry).is_some() {
            let header = rest;
            let sections =
                [(7, 12), (6, 32), (8, pool), (9, 12), (10, 12), (11, 4), (12, 16), (13, 36)];
            let size = |at: usize| sections[at].1 * word(header, sections[at].0) as usize;
            let sizes: [_; 9] = std::array::from_fn(|at| at.checked_sub(1).map_or(100, size));
            tiles.push(sizes.map(|size| rest.split_off(..size).unwrap().to_vec()));
        }
        Self { parameters: bytes[12..40].to_vec(), tiles }
    }

    fn count(&self) -> u32 {
        self.tiles.len() as u32
    }

    fn entries(
        &self,
        entry: impl Fn(u32) -> Vec<u8>,
        write: impl Fn(&Sections) -> Vec<u8>,
    ) -> Vec<u8> {
        let tiles = self.tiles.iter().map(write);
        tiles.flat_map(|tile| [entry(tile.len() as u32), tile].concat()).collect()
    }

    fn plain_entries(&self) -> Vec<u8> {
        self.entries(|size| words(&[1, size]), |tile| tile.concat())
    }

    fn wide_entries(&self, write: impl Fn(&Sections) -> Vec<u8>) -> Vec<u8> {
        self.entries(|size| [words(&[0, 1, size]), JUNK.into()].concat(), write)
    }

    pub(crate) fn kbengine(&self) -> Vec<u8> {
        [words(&[1, self.count()]), self.parameters.clone(), self.plain_entries()].concat()
    }

    pub(crate) fn eqemu(&self) -> Vec<u8> {
        let plain =
            [words(&[self.count()]), self.parameters.clone(), self.plain_entries()].concat();
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 6);
        [b"EQNAVMESH".into(), words(&[2, packed.len() as u32, plain.len() as u32]), packed].concat()
    }

    pub(crate) fn mmtiles(&self, version: u32, settings: usize) -> impl Iterator<Item = Vec<u8>> {
        self.tiles.iter().map(move |tile| {
            let mut tile = tile.concat();
            tile[4] = version as u8;
            tile.drain(16..if version == 6 { 20 } else { 16 });
            let header = words(&[0x4d4d_4150, version, 9, tile.len() as u32]);
            [header, JUNK.into(), vec![7; settings], tile].concat()
        })
    }

    /// `segments` are added to the first tile: two edges and a radius each.
    pub(crate) fn unreal_4(&self, is_old: bool, segments: &[[f32; 13]]) -> Vec<u8> {
        let tiles = self.wide_entries(|tile| {
            let segments = if *tile == self.tiles[0] { segments } else { &[] };
            let count = segments.len() as u32;
            let mut tile = tile.clone();
            let [polygons, vertices, ground] = [6, 7, 14].map(|at| word(&tile[0], at));
            tile[0].splice(24..32, words(&[polygons + 4 * count, vertices + 16 * count]));
            let (start, floats) = (&tile[0][..56], &tile[0][60..]);
            tile[0] = if is_old {
                [start, &words(&[count, ground, polygons, vertices]), floats, &words(&[2])].concat()
            } else {
                [start, &words(&[ground, count, polygons, vertices, 2]), floats].concat()
            };
            tile[1].extend(vec![0; 16 * 12 * segments.len()]);
            tile[2].extend([&[0; 28][..], &[8, 0, 0, 0x85]].concat().repeat(4 * segments.len()));
            tile[8] = tile[8]
                .chunks(36)
                .flat_map(|link| unreal_link(link, <[u8]>::to_vec, &[]))
                .collect();
            for segment in segments {
                tile[8].extend(words(&segment.map(f32::to_bits)));
                tile[8].extend(words(&[0, 77, 0x2000_0000]));
            }
            [tile.concat(), vec![9; 2 * 20], padded(vec![0; 2 * ground as usize], 4)].concat()
        });
        [b"TESM".into(), words(&[1, self.count()]), self.parameters.clone(), tiles].concat()
    }

    /// `release` is 0, 2 for three sizes of cell, or 3 for long ids too.
    pub(crate) fn unreal_5(&self, release: u8) -> Vec<u8> {
        let tiles = self.wide_entries(|tile| {
            let at = |number| word(&tile[0], number);
            let header = [
                halves(&[7, at(4), at(6), at(7)]),
                words(&[at(2), at(3)]),
                halves(&[
                    at(8),
                    at(9),
                    at(10),
                    at(11),
                    at(12),
                    at(13),
                    at(14),
                    0,
                    at(6),
                    at(7),
                    1,
                    0x3f01,
                ]),
                doubles(&tile[0][72..96]),
            ];
            let details =
                tile[4].chunks(12).flat_map(|it| [&it[..2], &it[4..6], &it[8..10]].concat());
            let high_id: &[u8] = if release > 2 { &JUNK } else { &[] };
            let links =
                tile[8].chunks(36).flat_map(|it| padded(unreal_link(it, doubles, high_id), 8));
            let sections = [
                header.concat(),
                doubles(&tile[1]),
                tile[2].clone(),
                tile[3].clone(),
                details.collect(),
                doubles(&tile[5]),
                tile[6].clone(),
                tile[7].clone(),
                links.collect(),
                vec![9; 32],
                vec![0; 2 * at(14) as usize],
            ];
            sections.map(|section| padded(section, 8)).concat()
        });
        let first = &self.tiles[0][0];
        let cells = doubles(&first[96..]);
        let cells = if release == 0 { cells } else { [&[64; 8], &cells[..], &[63; 8]].concat() };
        let start =
            [b"TESM".into(), words(&[1, self.count()]), JUNK.into(), doubles(&first[60..72])];
        [start.concat(), cells, doubles(&self.parameters[..20]), words(&[1 << 31; 2]), tiles]
            .concat()
    }

    /// With room for `corners` in a polygon, which none of these may exceed.
    pub(crate) fn recast4j(&self, set: u32, version: u32, corners: usize, is_big: bool) -> Vec<u8> {
        let swap = |bytes: &[u8], sizes: &[usize]| swapped(bytes, sizes, is_big);
        let list = |six: &[u8]| swap(&[six, &[0; 64]].concat()[..2 * corners], &[2]);
        let write = |tile: &Sections| {
            let polygon = |it: &[u8]| {
                let first = if version < 0x8808 { &it[..4] } else { &[] };
                [first, &list(&it[4..16]), &list(&it[16..28]), &swap(&it[28..], &[2, 1, 1])]
                    .concat()
            };
            let detail = |it: &[u8]| swap(&it[..if version == 7 { 12 } else { 10 }], &[4, 4, 1, 1]);
            let sections = [
                swap(&[&tile[0][..4], &words(&[version]), &tile[0][8..]].concat(), &[4]),
                swap(&tile[1], &[4]),
                tile[2].chunks(32).flat_map(polygon).collect(),
                if version == 7 { tile[3].clone() } else { Vec::new() },
                tile[4].chunks(12).flat_map(detail).collect(),
                swap(&tile[5], &[4]),
                tile[6].clone(),
                vec![0; tile[7].len() / 16 * if version == 0x8809 { 28 } else { 16 }],
                swap(&tile[8], &[4, 4, 4, 4, 4, 4, 4, 2, 1, 1, 4]),
            ];
            sections.concat()
        };
        let entry = |size| swap(&words(&[0, 1, size, 0][..if set == 1 { 4 } else { 3 }]), &[4]);
        let stated = if set == 0x8802 { words(&[corners as u32]) } else { Vec::new() };
        let header = [words(&[0x4d53_4554, set, self.count()]), self.parameters.clone(), stated];
        [swap(&header.concat(), &[4]), self.entries(entry, write)].concat()
    }
}

fn unreal_link(link: &[u8], reals: fn(&[u8]) -> Vec<u8>, high_id: &[u8]) -> Vec<u8> {
    let sizes = reals(&[&link[..28], &(-1_f32).to_le_bytes()].concat());
    [&sizes, &link[32..], high_id, &link[28..30], &[0x80, 0x40 | link[30] << 7]].concat()
}

/// RecastDemo's tile cache of a tiled bake. A column's lowest floor is in layer 0, and so on.
pub(crate) fn tile_cache(bake: &Bake<'_>, level: fastlz_rs::CompressionLevel) -> Vec<u8> {
    let baker = bake.bakers().unwrap().remove(0);
    let (layout, settings) = (baker.layout(), baker.layout().settings());
    let floats = |values: &[f32]| words(&Vec::from_iter(values.iter().map(|it| it.to_bits())));
    let side = layout.tile_cells().unwrap();
    let cells = (side * side) as usize;
    let mut entries = Vec::new();
    for [x, z] in layout.tiles() {
        let mut solid = baker.rasterize([x, z], &mut Default::default()).unwrap();
        solid.filter();
        let mut ground = solid.compact().unwrap();
        ground.erode();
        let mut layers: Vec<Vec<u8>> = Vec::new();
        for span in ground.spans().filter(|span| span.area != UNWALKABLE) {
            let [column, row] = [span.x, span.z].map(|at| at.wrapping_sub(layout.border()));
            if column < side && row < side {
                let cell = (row * side + column) as usize;
                let layer = layers.iter().take_while(|layer| layer[cell] != 255).count();
                if layer == layers.len() {
                    layers.push([vec![255; cells], vec![0; 2 * cells]].concat());
                }
                let sides = Side::ALL.map(|side| u8::from(span.is_connected(side)) << side as u8);
                layers[layer][cell] = span.floor as u8;
                layers[layer][cells + cell] = span.area;
                layers[layer][2 * cells + cell] = sides.iter().sum::<u8>() << (4 * (cell % 2));
            }
        }
        for (grids, layer) in layers.iter().zip(0..) {
            let packed = fastlz_rs::CompressState::new().compress_to_vec(grids, level).unwrap();
            let header = words(&[1, 56 + packed.len() as u32, 0x4454_4c52, 1, x, z, layer]);
            let size = [0, 0, 0, 0, side as u8, side as u8, 0, 0, 0, 0, 0x3f, 1];
            entries.push(
                [header, floats(layout.bounds().as_flattened()), size.into(), packed].concat(),
            );
        }
    }
    let agent = [settings.agent_height(), settings.agent_radius(), settings.agent_climb(), 1.3];
    let header = [
        words(&[0x5453_4554, 1, entries.len() as u32]),
        vec![0; 28],
        floats(&layout.bounds()[0]),
        floats(&[settings.cell_size(), settings.cell_height()]),
        words(&[side, side]),
        floats(&agent),
        vec![0; 8],
    ];
    [header.concat(), entries.concat()].concat()
}
