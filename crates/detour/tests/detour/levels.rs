//! Levels made for the tests: baked at random, or put together by hand.

use std::sync::LazyLock;

use fastrand::Rng;
use walkable_detour::{
    AgentSize, Link, NavMesh, Neighbor, Side, Tile, TileBuilder, TileCoord, TileGrid,
};
use walkable_recast::{Baker, Partition, Settings, TileSize, Triangles, Volume};

use crate::support::ALL;

/// The flags of the polygons in a door.
pub(crate) const DOOR: u16 = 4;

pub(crate) struct Level {
    pub(crate) seed: u64,
    pub(crate) mesh: NavMesh,
    /// The length of a meter.
    pub(crate) unit: f32,
    /// A few steps of `f32` where the level lies.
    pub(crate) rounding: f32,
}

/// One-tile and tiled, in meters and centimeters, at the origin and far from it.
/// Level 155 has a path that runs along a portal.
pub(crate) static LEVELS: LazyLock<Vec<Level>> =
    LazyLock::new(|| (0..24).chain([155]).map(random_level).collect());

#[derive(Default)]
struct Soup {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
}

impl Soup {
    fn quad(&mut self, corners: [[f32; 3]; 4]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }

    fn floor(&mut self, [x0, z0, x1, z1]: [f32; 4], height: impl Fn(f32, f32) -> f32) {
        self.quad([(x0, z0), (x0, z1), (x1, z1), (x1, z0)].map(|(x, z)| [x, height(x, z), z]));
    }
}

/// Hills, walls at any angle, and a deck with a ramp up to it.
fn random_soup(rng: &mut Rng) -> Soup {
    let mut soup = Soup::default();
    let swell = if rng.bool() { 0.7 } else { 0.0 };
    for cell in 0..100_u8 {
        let (x, z) = (f32::from(cell % 10) * 3.0, f32::from(cell / 10) * 3.0);
        soup.floor([x, z, x + 3.0, z + 3.0], |x, z| swell * (x * 0.5).sin() * (z * 0.4).cos());
    }
    for _ in 0..12 {
        let (x, z, length) = (2.0 + rng.f32() * 26.0, 2.0 + rng.f32() * 26.0, rng.f32() * 7.0);
        let angle = if rng.bool() { rng.f32() * 8.0 } else { f32::from(rng.u8(..8)) }
            * std::f32::consts::FRAC_PI_4;
        let (far_x, far_z) = (
            (x + length * angle.cos()).clamp(0.0, 30.0),
            (z + length * angle.sin()).clamp(0.0, 30.0),
        );
        soup.quad([[x, -1.0, z], [x, 3.0, z], [far_x, 3.0, far_z], [far_x, -1.0, far_z]]);
    }
    soup.floor([12.0, 8.0, 24.0, 20.0], |_, _| 5.0);
    soup.floor([2.0, 10.0, 12.0, 14.0], |x, _| (x - 2.0) / 2.0);
    soup
}

pub(crate) fn random_level(seed: u64) -> Level {
    let mut rng = Rng::with_seed(seed);
    let unit = if seed % 4 == 3 { 100.0 } else { 1.0 };
    let offset = [-13.7, 0.0, 5_000.3, 10_000.0, -131_100.0][seed as usize % 5];
    let place = |[x, y, z]: [f32; 3]| [(x + offset) * unit, y * unit, (z + offset) * unit];
    let mut soup = random_soup(&mut rng);
    soup.vertices.iter_mut().for_each(|vertex| *vertex = place(*vertex));
    let settings = Settings::default()
        .with_cell_size(0.3 * unit)
        .with_cell_height(0.2 * unit)
        .with_agent_height(2.0 * unit)
        .with_agent_radius(0.6 * unit)
        .with_agent_climb(0.9 * unit)
        .with_edge_max_length(12.0 * unit)
        .with_verts_per_poly(if seed % 7 == 6 { 3 } else { 6 })
        .with_partition(
            [Partition::Watershed, Partition::Monotone, Partition::Layers][rng.usize(..3)],
        )
        .with_tile_size(if seed.is_multiple_of(3) {
            TileSize::Single
        } else {
            TileSize::Cells(rng.u32(16..48))
        });
    let door = Volume::aligned_box(
        place([14.0, -2.0, 0.0]),
        place([16.0, 2.0, 10.0 + 21.0 * rng.f32()]),
        3,
    )
    .unwrap();
    let baker = Baker::new(Triangles::new(&soup.vertices, &soup.triangles).unwrap(), &settings)
        .unwrap()
        .with_volumes([door]);
    let surface = |area| if area == 3 { (3, DOOR) } else { (0, 1) };
    let tiles = baker
        .bake()
        .unwrap()
        .into_iter()
        .filter_map(|baked| Tile::from_baked(&baked, surface).unwrap());
    let mut mesh =
        NavMesh::from_tiles(TileGrid::from_layout(baker.layout()).unwrap(), tiles).unwrap();
    for id in 0..rng.u32(..4) {
        let [start, end] = [(); 2].map(|()| mesh.random_point(&ALL, || rng.f32()).unwrap().point());
        mesh.add_link(Link::new(id, start, end, 0.5 * unit).with_both_ways(rng.bool())).unwrap();
    }
    Level { seed, mesh, unit, rounding: (offset.abs() + 30.0) * unit * 8.0 * f32::EPSILON }
}

/// A tile of 10 by 10 units, in cells of 1, with a rectangle for each `[x0, z0, x1, z1, y]`. They
/// are joined to other tiles, but not to each other.
pub(crate) fn plain_tile(coord: TileCoord, rectangles: &[[u16; 5]]) -> Tile {
    let (x, z) = (coord.x() as f32 * 10.0, coord.z() as f32 * 10.0);
    let corners =
        |&[x0, z0, x1, z1, y]: &[u16; 5]| [[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]];
    let mut builder = TileBuilder::new(
        [[x, 0.0, z], [x + 10.0, 10.0, z + 10.0]],
        1.0,
        1.0,
        AgentSize::new(0.5, 2.0, 0.9),
    )
    .with_coord(coord)
    .with_vertices(rectangles.iter().flat_map(corners));
    for first in (0..).step_by(4).take(rectangles.len()) {
        let sides = [Side::NegativeX, Side::PositiveZ, Side::PositiveX, Side::NegativeZ];
        builder.push_polygon((first..).zip(sides.map(Neighbor::Tile)), 0, 1).unwrap();
    }
    builder.build().unwrap()
}

pub(crate) const WHOLE: [u16; 5] = [0, 0, 10, 10, 0];

/// A row of plain tiles, given by their columns.
pub(crate) fn plain_row(tiles: &[(i32, &[[u16; 5]])]) -> NavMesh {
    let tiles = tiles.iter().map(|&(x, rectangles)| plain_tile(TileCoord::new(x, 0), rectangles));
    NavMesh::from_tiles(TileGrid::new([0.0; 3], [10.0; 2]).unwrap(), tiles).unwrap()
}
