//! Takes a level's faces as the navmesh.
//!
//! A navmesh has convex polygons that share whole edges, within one tile each. Faces
//! from a modelling tool are none of that, so they go through these steps:
//!
//! 1. [`cut`] splits the triangles along their [`overlaps`], the volumes' outlines and the tiles' borders.
//! 2. [`weld`] makes one vertex of those that are equal but for rounding.
//! 3. [`junctions`] splits each edge that another face's vertex lies on.
//! 4. [`merge`] joins the triangles of each face again, as far as they stay flat and convex.
//!
//! Cutting takes no care of its neighbors, since the next two steps mend what it leaves.

mod cut;
mod flaws;
mod junctions;
mod merge;
mod overlaps;
mod point_tree;
mod weld;

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::detour::{AgentSize, Neighbor, Side, Tile, TileBuilder};
use crate::level::Level;
use crate::message::setting;
use crate::places::{Bounds, Place, bounds_of};
use crate::recast::{self, Layout, TileSize};
use crate::{
    Baked, ErrorKind, Input, Job, Layouts, Names, Result, STEPS, Source, Warning, Workspace,
};
use flaws::Flaws;

/// What a tile can hold, less room for the links that an export adds.
const MOST_POLYGONS: usize = 32_000;
const MOST_VERTICES: usize = 60_000;
/// The side, in cells, of the largest tile that is chosen. A layout takes no larger.
const LARGEST_TILE: u32 = 16_000;
const SMALLEST_TILE: u32 = 8;

/// What all the pieces of one polygon have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Origin {
    face: u32,
    area: u8,
    place: Place,
}

/// A convex polygon that faces up.
#[derive(Clone, Debug)]
struct Polygon {
    corners: Vec<u32>,
    origin: Origin,
}

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let corners = &self.corners;
        (0..corners.len()).map(|at| [corners[at], corners[(at + 1) % corners.len()]])
    }
}

/// For each edge, in its direction, the first polygon that has it.
type Owners = FxHashMap<[u32; 2], u32>;

fn owners_of(polygons: &[Polygon]) -> Owners {
    let mut owners = Owners::default();
    for (polygon, number) in polygons.iter().zip(0..) {
        polygon.edges().for_each(|edge| _ = owners.entry(edge).or_insert(number));
    }
    owners
}

/// Twice the area of a triangle seen from above; negative if it faces down.
fn upward_area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).y
}

/// How wide a triangle is seen from above, across its longest edge; negative if it faces down.
fn upward_width(corners: [DVec3; 3]) -> f64 {
    let [a, b, c] = corners.map(|corner| corner.with_y(0.0));
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    upward_area(corners) / longest.max(f64::MIN_POSITIVE)
}

/// How near counts as equal.
#[derive(Clone, Copy)]
struct Precision {
    /// What rounding to `f32` can move a point by. A narrower triangle is a line.
    rounding: f64,
    /// Points that are nearer, seen from above, are one. It is more than what tiles allow when they join.
    weld: f64,
    /// The same in height. A road is laid a little above the terrain, so that it shows.
    step: f64,
}

impl Precision {
    fn new(bounds: Bounds, settings: &recast::Settings) -> Self {
        let magnitude = Vec3::from(bounds[0]).abs().max(Vec3::from(bounds[1]).abs()).max_element();
        let rounding = f64::from(f32::EPSILON * magnitude);
        let weld = 16.0 * rounding + f64::from(settings.cell_size()) / 200.0;
        Self { rounding, weld, step: weld.max(f64::from(settings.cell_height()) / 4.0) }
    }
}

/// The source that takes a level's faces as the polygons.
pub struct AsIs {
    layouts: Layouts,
    flaws: Flaws,
    points: Vec<DVec3>,
    polygons: Vec<Polygon>,
    owners: Owners,
    by_place: BTreeMap<Place, Vec<u32>>,
}

impl Source for AsIs {
    fn layouts(&self) -> &Layouts {
        &self.layouts
    }

    fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        self.flaws.warnings(names)
    }

    /// Which way is up, and which of some close vertices stands for them, depend on the whole level.
    fn is_local(&self) -> bool {
        false
    }

    fn bake(&self, _: &Input<'_>, job: &Job<'_>, _: &mut Workspace) -> Result<Vec<Baked>> {
        let bake = |layout| {
            job.skip(STEPS)?;
            Ok(Baked { tile: self.tile(layout, job)?, ..Baked::default() })
        };
        self.layouts.agents.iter().map(bake).collect()
    }

    fn why_empty(&self, _: &Input<'_>, _: usize) -> String {
        "every face is upright, has no area, or is unwalkable by its material".into()
    }
}

impl AsIs {
    /// For a level's faces within a box, and the settings of each agent, of which there must be one.
    /// Left to itself, it makes one tile, and halves the tiles until each can hold its polygons.
    ///
    /// # Errors
    /// A tile would have too many polygons, or the box is too large.
    pub fn new(level: &Level, bounds: Bounds, agents: &[recast::Settings]) -> Result<Self> {
        let settings = &agents[0];
        let is_chosen = settings.tile_size() == TileSize::Auto;
        let size = Vec3::from(bounds[1]) - Vec3::from(bounds[0]);
        let cells = (size.x.max(size.z) / settings.cell_size()).ceil() as u32;
        let mut side = cells.min(LARGEST_TILE);
        loop {
            let tile_size = match settings.tile_size() {
                TileSize::Auto if side == cells => TileSize::Single,
                TileSize::Auto => TileSize::Cells(side),
                given => given,
            };
            let tiled = agents.iter().map(|agent| agent.clone().with_tile_size(tile_size));
            let faces = Self::in_tiles(level, Layouts::new(bounds, tiled)?);
            let load = faces.load();
            if load <= 1.0 {
                return Ok(faces);
            }
            if !is_chosen || side <= SMALLEST_TILE {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "a tile would have over {MOST_POLYGONS} polygons or {MOST_VERTICES} vertices; use {}",
                    if is_chosen { format!("a smaller {}", setting("cell-size")) } else { setting("tile-size auto") },
                )));
            }
            side = side.div_ceil(load.sqrt().ceil().max(2.0) as u32).max(SMALLEST_TILE);
        }
    }

    /// As it was asked for, or as it was chosen.
    pub fn tile_size(&self) -> TileSize {
        self.layouts.agents[0].settings().tile_size()
    }

    fn in_tiles(level: &Level, layouts: Layouts) -> Self {
        let layout = &layouts.agents[0];
        let settings = layout.settings();
        let precision = Precision::new(layout.bounds(), settings);
        let borders = cut::Borders::new(layout);
        let mut flaws = Flaws::default();
        let mut welder = weld::Welder::new(&borders, precision);
        cut::each_piece(level, &borders, precision, &mut flaws, |piece, origin| {
            welder.add(piece, origin)
        });
        let (points, triangles) = welder.finish();
        let triangles = junctions::mend(&points, triangles, precision);
        let polygons =
            merge::merge(&points, triangles, precision, settings.verts_per_poly() as usize);
        let owners = owners_of(&polygons);
        flaws.find_unjoined(&points, &polygons, &owners, settings);

        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        for (polygon, number) in polygons.iter().zip(0..) {
            by_place.entry(polygon.origin.place).or_default().push(number);
        }
        Self { layouts, flaws, points, polygons, owners, by_place }
    }

    /// The vertices of some polygons, in ascending order.
    fn vertices_of(&self, numbers: &[u32]) -> Vec<u32> {
        let corners = numbers.iter().flat_map(|&number| &self.polygons[number as usize].corners);
        let mut vertices: Vec<_> = corners.copied().collect();
        vertices.sort_unstable();
        vertices.dedup();
        vertices
    }

    /// How full the fullest tile is. Over 1 is too full.
    fn load(&self) -> f64 {
        let loads = self.by_place.values().map(|numbers| {
            let vertices = self.vertices_of(numbers).len() as f64 / MOST_VERTICES as f64;
            vertices.max(numbers.len() as f64 / MOST_POLYGONS as f64)
        });
        loads.fold(0.0, f64::max)
    }

    /// The tile of one place, for the agent of `layout`.
    fn tile(&self, layout: &Layout, job: &Job<'_>) -> Result<Option<Tile>> {
        let place = job.place;
        let Some(numbers) = self.by_place.get(&place) else { return Ok(None) };
        let vertices = self.vertices_of(numbers);
        let points = || vertices.iter().map(|&it| self.points[it as usize].as_vec3().to_array());
        let [low, high] = bounds_of(points());
        let [[west, south], [east, north]] = cut::Borders::new(layout).square(place);
        let agent = layout.settings();
        let mut builder = TileBuilder::new(
            [[west, low[1], south], [east, high[1] + agent.agent_height(), north]],
            agent.cell_size(),
            agent.cell_height(),
            AgentSize::new(agent.agent_radius(), agent.agent_height(), agent.agent_climb()),
        )
        .with_coord(place)
        .with_points(points());
        for &number in numbers {
            let polygon = &self.polygons[number as usize];
            let edges = polygon.edges().map(|edge| {
                (
                    vertices.partition_point(|&it| it < edge[0]) as u16,
                    self.across(number, edge, numbers),
                )
            });
            let (area, flags) = (job.surface_of)(polygon.origin.area);
            builder.push_polygon(edges, area, flags)?;
        }
        Ok(Some(builder.build()?))
    }

    /// What lies across an edge of a polygon, whose tile has the polygons `numbers`.
    fn across(&self, polygon: u32, [start, end]: [u32; 2], numbers: &[u32]) -> Neighbor {
        let is_owner = self.owners.get(&[start, end]) == Some(&polygon);
        let Some(&other) = self.owners.get(&[end, start]).filter(|_| is_owner) else {
            return Neighbor::Wall;
        };
        let [from, to] = [polygon, other].map(|it| self.polygons[it as usize].origin.place);
        match [to.x() - from.x(), to.z() - from.z()] {
            [0, 0] => Neighbor::Polygon(numbers.partition_point(|&it| it < other) as u16),
            [1, 0] => Neighbor::Tile(Side::PositiveX),
            [-1, 0] => Neighbor::Tile(Side::NegativeX),
            [0, 1] => Neighbor::Tile(Side::PositiveZ),
            [0, -1] => Neighbor::Tile(Side::NegativeZ),
            _ => Neighbor::Wall,
        }
    }
}
