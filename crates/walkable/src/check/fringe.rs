//! Finds the places where a slightly smaller agent could leave the navmesh and come back to it.
//!
//! The fringe is the ground that such an agent has and the navmesh does not. It runs along every
//! wall, so most of it leads nowhere. It is flooded from all of the navmesh's shores at once, and
//! where the floods from two polygons meet there is a crossing.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::detour::{Location, NavMesh, PolyRef, Polygon};
use crate::places::bounds_of;
use crate::recast::{Baker, Grid, OpenSpan, Side, UNWALKABLE, Volume, Workspace};
use crate::{Result, parallel};

/// A way over the fringe between two polygons.
pub(super) struct Crossing {
    pub(super) ends: [Location; 2],
    /// The middles of its cells.
    pub(super) way: Vec<Vec3>,
}

impl Crossing {
    pub(super) fn middle(&self) -> Vec3 {
        self.way[self.way.len() / 2]
    }
}

/// A span of the fringe, or of the navmesh beside it.
struct Node {
    /// Counted from the level's corner.
    span: OpenSpan,
    shore: Option<PolyRef>,
}

const STEPS: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

fn beside(span: &OpenSpan) -> impl Iterator<Item = [u32; 2]> {
    let open = Side::ALL.into_iter().zip(STEPS).filter(|(side, _)| span.is_connected(*side));
    open.map(|(_, [x, z])| [span.x.wrapping_add_signed(x), span.z.wrapping_add_signed(z)])
}

/// The shortest crossing between each two polygons. `baker` is the smaller agent's, in tiles.
pub(super) fn crossings(
    mesh: &NavMesh,
    baker: &Baker<'_>,
    volumes: &[Volume],
) -> Result<Vec<Crossing>> {
    let layout = baker.layout();
    let mut tiles = BTreeMap::<_, Vec<_>>::new();
    for polygon in mesh.polygons() {
        for tile in layout.tiles_touching(bounds_of(polygon.vertices())) {
            tiles.entry(tile).or_default().push(polygon.id());
        }
    }
    let tiles = Vec::from_iter(tiles);
    let nodes = parallel::try_map_with(&tiles, |workspace: &mut Workspace, (tile, polygons)| {
        let mut solid = baker.rasterize(*tile, workspace)?;
        solid.filter();
        let mut ground = solid.compact()?;
        ground.erode();
        volumes.iter().for_each(|volume| ground.mark(volume));
        let mut tile = Tile::new(ground.grid(), ground.spans());
        polygons.iter().flat_map(|&id| mesh.polygon(id)).for_each(|polygon| tile.cover(polygon));
        Ok(tile.nodes())
    })?;
    let nodes: Vec<_> = nodes.into_iter().flatten().collect();

    let settings = layout.settings();
    let cell = Vec3::new(settings.cell_size(), settings.cell_height(), settings.cell_size());
    let point_of = |node: u32| {
        let OpenSpan { x, z, floor, .. } = nodes[node as usize].span;
        Vec3::from(layout.bounds()[0])
            + Vec3::new(x as f32 + 0.5, floor as f32, z as f32 + 0.5) * cell
    };
    let end_at = |node: u32| {
        Some(mesh.polygon(nodes[node as usize].shore?).ok()?.closest_point(point_of(node)))
    };
    let crossing = |way: Vec<u32>| {
        let ends = [end_at(way[0])?, end_at(*way.last()?)?];
        Some(Crossing { ends, way: way.into_iter().map(point_of).collect() })
    };
    Ok(flood(&nodes, settings.agent_climb_cells()).into_iter().filter_map(crossing).collect())
}

/// The smaller agent's ground in one tile.
struct Tile<'a> {
    grid: &'a Grid,
    nodes: Vec<Node>,
    /// Where each cell's nodes start, row by row.
    starts: Vec<u32>,
}

impl<'a> Tile<'a> {
    fn new(grid: &'a Grid, spans: impl Iterator<Item = OpenSpan>) -> Self {
        let [width, depth] = grid.cells();
        let mut tile = Self { grid, nodes: Vec::new(), starts: Vec::new() };
        for span in spans.filter(|span| span.area != UNWALKABLE) {
            tile.starts.resize((span.z * width + span.x + 1) as usize, tile.nodes.len() as u32);
            tile.nodes.push(Node { span, shore: None });
        }
        tile.starts.resize((width * depth + 1) as usize, tile.nodes.len() as u32);
        tile
    }

    fn at(&self, columns: Range<u32>, z: u32) -> Range<usize> {
        let start = |x: u32| self.starts[(z * self.grid.cells()[0] + x) as usize] as usize;
        start(columns.start)..start(columns.end)
    }

    /// Marks the spans whose middles a polygon lies over.
    fn cover(&mut self, polygon: Polygon<'_>) {
        let settings = self.grid.settings();
        let origin = Vec3::from(self.grid.bounds()[0]);
        let cell = Vec3::new(settings.cell_size(), settings.cell_height(), settings.cell_size());
        let in_cells = |point: [f32; 3]| (Vec3::from(point) - origin) / cell;
        let [low, high] = bounds_of(polygon.detail_triangles().flatten()).map(in_cells);
        let slack = settings.agent_height_cells() as f32 / 2.0 + 1.0;
        let is_level = high.y - low.y < slack / 2.0;
        let [width, depth] = self.grid.cells();
        let sides: Vec<_> = polygon.edges().map(|it| [it.start, it.end].map(in_cells)).collect();
        for z in low.z.round() as u32..(high.z.round() as u32).min(depth) {
            let row = z as f32 + 0.5;
            let crossed = sides.iter().filter(|[from, to]| (from.z < row) != (to.z < row));
            let xs = crossed
                .map(|[from, to]| from.x + (to.x - from.x) * (row - from.z) / (to.z - from.z));
            let [west, east] =
                xs.fold([f32::MAX, f32::MIN], |[west, east], x| [west.min(x), east.max(x)]);
            let [west, east] = [west, east].map(|x| (x.round() as u32).min(width));
            let nodes = self.at(west.min(east)..east, z);
            for node in &mut self.nodes[nodes] {
                let floor = node.span.floor as f32;
                let is_near = |height: f32| (height - floor).abs() < slack;
                let height = || {
                    let middle = origin + Vec3::new(node.span.x as f32 + 0.5, floor, row) * cell;
                    (polygon.height(middle) - origin.y) / cell.y
                };
                if is_near(floor.clamp(low.y, high.y)) && (is_level || is_near(height())) {
                    node.shore = Some(polygon.id());
                }
            }
        }
    }

    /// The tile's own share of the fringe and its shores.
    fn nodes(&self) -> Vec<Node> {
        let border = self.grid.border();
        let side = self.grid.cells()[0] - 2 * border;
        let climb = self.grid.settings().agent_climb_cells();
        let mut is_kept: Vec<_> = self.nodes.iter().map(|node| node.shore.is_none()).collect();
        for fringe in self.nodes.iter().filter(|node| node.shore.is_none()) {
            for other in beside(&fringe.span).flat_map(|[x, z]| self.at(x..x + 1, z)) {
                is_kept[other] |= self.nodes[other].span.floor.abs_diff(fringe.span.floor) <= climb;
            }
        }
        let own = |(node, _): (&Node, bool)| {
            let mut span = node.span;
            let [x, z] = [span.x, span.z].map(|at| at.wrapping_sub(border));
            let [across, down] = self.grid.tile();
            (x < side && z < side).then(|| {
                [span.x, span.z] = [across * side + x, down * side + z];
                Node { span, shore: node.shore }
            })
        };
        self.nodes.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).filter_map(own).collect()
    }
}

/// Each way as its nodes, from one shore to another.
fn flood(nodes: &[Node], climb: u32) -> Vec<Vec<u32>> {
    #[derive(Clone, Copy)]
    struct Reached {
        shore: PolyRef,
        steps: u32,
        from: u32,
    }
    // The nodes of a cell follow one another, lowest first.
    let cell_of = |node: &Node| [node.span.x, node.span.z];
    let firsts = (0..nodes.len()).rev().map(|node| (cell_of(&nodes[node]), node));
    let firsts: FxHashMap<_, _> = firsts.collect();
    let start = |(node, from): (&Node, u32)| Some(Reached { shore: node.shore?, steps: 0, from });
    let mut reached: Vec<_> = nodes.iter().zip(0..).map(start).collect();
    let mut pending: VecDeque<_> =
        reached.iter().flatten().copied().map(|it| (it.from, it)).collect();
    let mut meetings = BTreeMap::new();
    while let Some((node, here)) = pending.pop_front() {
        let span = &nodes[node as usize].span;
        for cell in beside(span) {
            let column = firsts.get(&cell).map_or(0..0, |&first| first..nodes.len());
            let mut column = column.take_while(|&other| cell_of(&nodes[other]) == cell);
            let Some(next) = column.find(|&it| nodes[it].span.floor.abs_diff(span.floor) <= climb)
            else {
                continue;
            };
            match reached[next] {
                None => {
                    let there = Reached { steps: here.steps + 1, from: node, ..here };
                    reached[next] = Some(there);
                    pending.push_back((next as u32, there));
                }
                Some(there) if here.shore < there.shore && here.steps + there.steps > 0 => {
                    let meeting = (here.steps + there.steps, [node, next as u32]);
                    let best = meetings.entry([here.shore, there.shore]).or_insert(meeting);
                    *best = meeting.min(*best);
                }
                Some(_) => {}
            }
        }
    }
    let back_from = |node: u32| {
        std::iter::successors(Some(node), |&at| {
            reached[at as usize].map(|it| it.from).filter(|&it| it != at)
        })
    };
    let way = |(_, [near, far]): (u32, [u32; 2])| {
        let mut way: Vec<_> = back_from(near).collect();
        way.reverse();
        way.extend(back_from(far));
        way
    };
    meetings.into_values().map(way).collect()
}
