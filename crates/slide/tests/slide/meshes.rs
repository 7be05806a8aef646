//! The navmeshes that the tests run on.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use walkable_detour::{AgentSize, NavMesh, Neighbor, StandardFilter, Tile, TileBuilder, TileGrid};
use walkable_level::Level;
use walkable_recast::{Baker, Settings, TileSize, Triangles};
use walkable_slide::Mover;

pub(crate) const DOOR: u16 = 4;
pub(crate) const OPEN: StandardFilter = StandardFilter::new();
pub(crate) const SHUT: StandardFilter = StandardFilter::new().with_exclude(DOOR);

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) fn load(file: &Path) -> NavMesh {
    NavMesh::from_bytes(&fs::read(file).unwrap()).unwrap()
}

/// The project's golden files with this extension, and those of the corpus where it is present.
pub(crate) fn golden_files(extension: &str) -> Vec<PathBuf> {
    let listed = ["fixtures/golden", "../shared/corpus/golden"].into_iter().filter_map(|folder| {
        fs::read_dir(root().join(folder)).inspect_err(|_| println!("skipped {folder}")).ok()
    });
    let mut files: Vec<_> = listed.flatten().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

pub(crate) fn mover_at(mesh: &NavMesh, point: [f32; 3]) -> Mover {
    Mover::new(mesh.snap(point, &OPEN).unwrap())
}

/// Units to the meter, and meters from the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    unit: f32,
    offset: f32,
}

impl Frame {
    pub(crate) const PLAIN: Self = Self { unit: 1.0, offset: 0.0 };
    pub(crate) const ALL: [Self; 4] = [
        Self::PLAIN,
        Self { unit: 1.0, offset: 10_000.0 },
        Self { unit: 100.0, offset: 0.0 },
        Self { unit: 100.0, offset: 10_000.0 },
    ];

    fn apply(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        [x + self.offset, y, z - self.offset].map(|value| value * self.unit)
    }
}

pub(crate) fn bake(level: &str, frame: Frame, tile_size: TileSize) -> NavMesh {
    let level = Level::open(root().join("fixtures").join(level)).unwrap();
    let vertices: Vec<_> = level.vertices().iter().map(|&vertex| frame.apply(vertex)).collect();
    let settings = Settings::default()
        .with_cell_size(0.3 * frame.unit)
        .with_cell_height(0.2 * frame.unit)
        .with_agent_height(2.0 * frame.unit)
        .with_agent_radius(0.6 * frame.unit)
        .with_agent_climb(0.9 * frame.unit)
        .with_edge_max_length(12.0 * frame.unit)
        .with_tile_size(tile_size);
    let baker =
        Baker::new(Triangles::new(&vertices, level.triangles()).unwrap(), &settings).unwrap();
    let baked = baker.bake().unwrap();
    let tiles = baked.iter().filter_map(|tile| Tile::from_baked(tile, |_| (0, 1)).unwrap());
    NavMesh::from_tiles(TileGrid::from_layout(baker.layout()).unwrap(), tiles).unwrap()
}

/// A polygon's vertices, in cells.
pub(crate) type Ring = Vec<[u16; 3]>;

/// A level rectangle, from its lowest `x` and `z` to its highest.
pub(crate) fn rectangle([x0, z0]: [u16; 2], [x1, z1]: [u16; 2], y: u16) -> Ring {
    vec![[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]]
}

/// A tile with cells of 1, for an agent 2 high. Rings that share an edge are neighbors.
pub(crate) fn tile(rings: &[Ring]) -> Tile {
    tile_in(rings, Frame::PLAIN, 1.0)
}

fn tile_in(rings: &[Ring], frame: Frame, cell: f32) -> Tile {
    let edge = |ring: &Ring, index: usize| (ring[index], ring[(index + 1) % ring.len()]);
    let mut owners = HashMap::new();
    for (polygon, ring) in (0..).zip(rings) {
        owners.extend((0..ring.len()).map(|index| (edge(ring, index), polygon)));
    }
    let bounds = [[0.0; 3], [200.0 * cell; 3]].map(|corner| frame.apply(corner));
    let agent = AgentSize::new(0.6 * frame.unit, 2.0 * frame.unit, 0.9 * frame.unit);
    let mut builder = TileBuilder::new(bounds, cell * frame.unit, cell * frame.unit, agent)
        .with_vertices(rings.concat());
    let mut vertices = 0..;
    for (own, ring) in (0..).zip(rings) {
        let neighbors = (0..ring.len()).map(|index| edge(ring, index)).map(|(start, end)| {
            let owner = owners.get(&(end, start)).filter(|&&owner| start != end && owner != own);
            owner.map_or(Neighbor::Wall, |&polygon| Neighbor::Polygon(polygon))
        });
        let edges = neighbors.map(|neighbor| (vertices.next().unwrap(), neighbor));
        builder.push_polygon(edges, 0, 1).unwrap();
    }
    builder.build().unwrap()
}

/// A slanted grid of triangles with holes, polygons of no area, and edges of no length.
///
/// Rounding leaves some of the flat polygons a hair wide, and turns others inside out.
pub(crate) fn slivers(frame: Frame, rng: &mut Rng) -> NavMesh {
    let corner = |i: u16, j: u16| [12 * i + 4 * j, 0, 12 * j + 4 * (i % 2)];
    let mut rings = Vec::new();
    for (i, j) in (0..10).flat_map(|i| (0..10).map(move |j| (i, j))) {
        let [a, b, c, d] = [corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j)];
        for triangle in [[a, b, c], [a, c, d]] {
            if rng.u8(..5) > 0 {
                splinter(triangle, 2, rng, &mut rings);
            }
        }
    }
    NavMesh::from(tile_in(&rings, frame, 0.3))
}

fn splinter(mut triangle: [[u16; 3]; 3], depth: u8, rng: &mut Rng, rings: &mut Vec<Ring>) {
    triangle.rotate_left(rng.usize(..3));
    let [a, b, c] = triangle;
    match rng.u8(..5) {
        0..3 if depth > 0 => {
            // The height tells this vertex from the one that the other side may put on the same edge.
            let height = u16::from((a[0], a[2]) < (b[0], b[2]));
            let middle = [a[0].midpoint(b[0]), height, a[2].midpoint(b[2])];
            rings.push(vec![a, b, middle]);
            splinter([a, middle, c], depth - 1, rng, rings);
            splinter([middle, b, c], depth - 1, rng, rings);
        }
        3 => rings.push(vec![a, b, b, c]),
        _ => rings.push(triangle.into()),
    }
}
