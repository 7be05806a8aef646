//! Builds a navmesh from RecastDemo's tile cache.
//!
//! The cache holds each tile's ground after erosion, in layers that do not overlap. The layers of
//! a place, with the rim of its neighbors', are the open ground that a bake has at that stage, so
//! the rest of a bake is run on them.

use std::collections::BTreeMap;

use crate::detour::{NavMesh, Tile, TileGrid};
use crate::places::{Bounds, Place, PlaceRange};
use crate::recast::{CompactHeightfield, Layout, OpenSpan, UNWALKABLE};
use crate::wire::take;
use crate::{Error, ErrorKind, Result, Settings, TileSize, parallel};

const LAYER_MAGIC: u32 = u32::from_be_bytes(*b"DTLR");
const HEADER_SIZE: usize = 92;
const LAYER_HEADER_SIZE: usize = 56;
const NO_FLOOR: u8 = u8::MAX;
/// Enough of the neighbors' cells to tell a border from a wall, and for the heights along it.
const RIM: i64 = 3;

struct Layer<'a> {
    bottom: f32,
    /// Three grids of a byte for each cell: floors, areas, and the sides that lead on.
    packed: &'a [u8],
}

struct Cache<'a> {
    settings: Settings,
    origin: [f32; 3],
    /// In cells.
    side: usize,
    layers: BTreeMap<Place, Vec<Layer<'a>>>,
}

fn damaged(problem: impl std::fmt::Display) -> Error {
    ErrorKind::InvalidData.because(format_args!("{problem}; copy or save it again"))
}

fn split<'a>(input: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    input.split_off(..count).ok_or_else(|| damaged("it is cut short"))
}

pub(super) fn build(bytes: &[u8]) -> Result<NavMesh> {
    let cache = Cache::read(bytes)?;
    let bounds = cache.first_tile();
    let layout =
        Layout::new(bounds, &cache.settings.agents().next().expect("there is an agent").1)?;
    let places: Vec<_> = cache.layers.keys().copied().collect();
    let tiles = parallel::try_map(&places, |&place| cache.build_tile(&layout, place))?;
    Ok(NavMesh::from_tiles(TileGrid::from_layout(&layout)?, tiles.into_iter().flatten())?)
}

impl<'a> Cache<'a> {
    fn read(mut input: &'a [u8]) -> Result<Self> {
        let header = &mut split(&mut input, HEADER_SIZE)?;
        let [magic, version, count]: [u32; 3] = take(header)?;
        if magic != u32::from_be_bytes(*b"TSET") || version != 1 {
            return Err(ErrorKind::InvalidData.because(
                "it is big-endian or of another version, as recast4j's is; save its navmesh instead",
            ));
        }
        let _navmesh_parameters: [u32; 7] = take(header)?;
        let origin = take(header)?;
        let [cell_size, cell_height]: [f32; 2] = take(header)?;
        let [side, depth]: [u32; 2] = take(header)?;
        let [height, radius, climb, edge_error]: [f32; 4] = take(header)?;
        if side != depth || side > u8::MAX.into() {
            return Err(damaged(format_args!("its tiles have {side} by {depth} cells")));
        }
        let settings = Settings::default()
            .with_cell_size(cell_size)
            .with_cell_height(cell_height)
            .with_agent_height(height)
            .with_agent_radius(radius)
            .with_agent_climb(climb)
            .with_edge_max_error(edge_error)
            .with_edge_max_length(0.0)
            .with_region_min(0.0)
            .with_tile_size(TileSize::Cells(side));
        let mut cache = Self { settings, origin, side: side as usize, layers: BTreeMap::new() };
        for number in 1..=count {
            let added = cache.read_layer(&mut input);
            added.map_err(|error| error.within(format_args!("layer {number} of {count}")))?;
        }
        if !input.is_empty() {
            return Err(damaged(format_args!("{} bytes follow the last layer", input.len())));
        }
        Ok(cache)
    }

    fn read_layer(&mut self, input: &mut &'a [u8]) -> Result<()> {
        let [_reference, size]: [u32; 2] = take(&mut split(input, 8)?)?;
        let mut packed = split(input, size as usize)?;
        let header = &mut split(&mut packed, LAYER_HEADER_SIZE)?;
        let [magic, version, x, z, _layer]: [u32; 5] = take(header)?;
        let [[_, bottom, _], _]: Bounds = take(header)?;
        let _floor_range: u32 = take(header)?;
        let cells: [u8; 2] = take(header)?;
        if [magic, version] != [LAYER_MAGIC, 1] || cells.map(usize::from) != [self.side; 2] {
            return Err(damaged("its header is damaged"));
        }
        if !(0.0..=f32::from(u16::MAX))
            .contains(&((bottom - self.origin[1]) / self.settings.cell_height()).round())
        {
            return Err(damaged("it lies outside the heights of the level"));
        }
        let place = Place::new(x.cast_signed(), z.cast_signed());
        self.layers.entry(place).or_default().push(Layer { bottom, packed });
        Ok(())
    }

    /// The box of tile (0, 0), as high as all the layers reach.
    fn first_tile(&self) -> Bounds {
        let bottoms = || self.layers.values().flatten().map(|layer| layer.bottom);
        let [x, y, z] = self.origin;
        let side = self.side as f32 * self.settings.cell_size();
        let layer_height = f32::from(NO_FLOOR) * self.settings.cell_height();
        let top = bottoms().fold(y, f32::max) + layer_height;
        [[x, bottoms().fold(y, f32::min), z], [x + side, top, z + side]]
    }

    fn build_tile(&self, layout: &Layout, place: Place) -> Result<Option<Tile>> {
        let own = [place.x(), place.z()];
        let grid = layout.grown_grid(own, layout.bounds())?;
        let around = PlaceRange {
            first: own.map(|at| at.saturating_sub(1)),
            last: own.map(|at| at.saturating_add(1)),
        };
        let side = self.side as i64;
        let mut spans = Vec::new();
        for other in around.places() {
            let corner = [other.x() - own[0], other.z() - own[1]].map(|it| i64::from(it) * side);
            for layer in self.layers.get(&other).into_iter().flatten() {
                let rise = (layer.bottom - layout.bounds()[0][1]) / self.settings.cell_height();
                for (cell, [floor, area, sides]) in (0..).zip(self.unpack(layer)?) {
                    let at = [corner[0] + cell % side, corner[1] + cell / side];
                    let is_near = at.iter().all(|at| (-RIM..side + RIM).contains(at));
                    if is_near && floor != NO_FLOOR && area != UNWALKABLE {
                        spans.push(OpenSpan::new(
                            at.map(|at| (at + i64::from(grid.border())) as u32),
                            (rise.round() as u32).saturating_add(floor.into()),
                            area,
                            // The upper four bits are the sides that lead to another layer.
                            std::array::from_fn(|bit| (sides | sides >> 4) >> bit & 1 != 0),
                        ));
                    }
                }
            }
        }
        let baked = CompactHeightfield::from_spans(&grid, spans)?.mesh()?;
        Ok(Tile::from_baked(&baked, |area| self.settings.surface_of(area))?)
    }

    fn unpack(&self, layer: &Layer<'_>) -> Result<impl Iterator<Item = [u8; 3]> + use<>> {
        let cells = self.side * self.side;
        let mut grids = vec![0; 3 * cells];
        if fastlz_rs::decompress_to_buf(layer.packed, &mut grids).ok() != Some(grids.len()) {
            return Err(damaged("a layer does not unpack to the size of a tile"));
        }
        Ok((0..cells).map(move |cell| [0, 1, 2].map(|grid| grids[grid * cells + cell])))
    }
}
