//! Tries whether the agent really fits through a crossing, in a small bake with fine cells.

use glam::{Vec3, Vec3Swizzles};

use super::FindingKind;
use super::fringe::Crossing;
use crate::Result;
use crate::detour::collections::DisjointSets;
use crate::detour::{Location, NavMesh, Polygon};
use crate::places::{Bounds, bounds_of, overlap};
use crate::recast::{self, Baker, Layout, OpenSpan, Side, TileSize, Triangles, UNWALKABLE, Volume};

/// How many cells of a trial make the height of one of the bake's.
pub(super) const FINER: f32 = 4.0;

pub(super) struct Trials<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) agent: &'a recast::Settings,
    /// Has the level's triangles sorted into tiles.
    pub(super) baker: &'a Baker<'a>,
    pub(super) volumes: &'a [Volume],
}

/// The triangles round a crossing.
struct Window {
    bounds: Bounds,
    corners: Vec<[f32; 3]>,
    areas: Vec<u8>,
}

impl Trials<'_> {
    /// The box that a trial bakes. Its rim is eroded too, and some ground must be left beyond each end.
    pub(super) fn bounds(&self, crossing: &Crossing) -> Bounds {
        let agent = self.agent;
        let rim = agent.agent_radius() + 2.5 * agent.cell_size();
        let below = 2.0 * (agent.agent_climb() + agent.cell_height());
        let [low, high] = bounds_of(crossing.way.iter().map(|&it| it.into())).map(Vec3::from);
        [low - Vec3::new(rim, below, rim), high + Vec3::new(rim, below + agent.agent_height(), rim)]
            .map(Into::into)
    }

    /// What shuts a crossing, unless the agent misses by more than a cell.
    pub(super) fn run(&self, crossing: &Crossing) -> Result<Option<FindingKind>> {
        let window = self.window(self.bounds(crossing));
        let agent = self.agent;
        let cell_size = agent.cell_size();
        let cell_height = agent.cell_height();
        let sized = |taller_by: f32, climbs_more_by: f32| {
            let in_cells = |size: f32| (size / cell_height * FINER).round() as u32;
            agent
                .clone()
                .with_tile_size(TileSize::Single)
                .with_agent_radius(agent.agent_radius())
                .with_cell_height(cell_height / FINER)
                .with_agent_height_cells(in_cells(agent.agent_height() + taller_by).max(3))
                .with_agent_climb_cells(in_cells(agent.agent_climb() + climbs_more_by))
        };
        let passes = |settings: recast::Settings| self.passes(&window, crossing, &settings);
        let lenient = sized(-cell_height, cell_height);
        // Most crossings fail even this, which costs a ninth as much.
        let rough = lenient
            .clone()
            .with_cell_size(3.0 * cell_size)
            .with_agent_radius((agent.agent_radius() - cell_size).max(0.0));
        Ok(if !passes(rough)? || !passes(lenient)? {
            None
        } else if passes(sized(0.0, 0.0))? {
            Some(FindingKind::ClosedGap)
        } else if passes(sized(0.0, cell_height))? {
            Some(FindingKind::HighStep)
        } else {
            Some(FindingKind::LowCeiling)
        })
    }

    fn window(&self, bounds: Bounds) -> Window {
        let tiles = self.baker.layout().tiles_touching(bounds);
        let is_inside = |(corners, _): &([[f32; 3]; 3], u8)| {
            let own = bounds_of(*corners);
            overlap(own, bounds, 0.0) && own[0][1] <= bounds[1][1] && own[1][1] >= bounds[0][1]
        };
        let (corners, areas): (Vec<_>, _) =
            tiles.flat_map(|tile| self.baker.triangles(tile)).filter(is_inside).unzip();
        Window { bounds, corners: corners.into_flattened(), areas }
    }

    fn passes(
        &self,
        window: &Window,
        crossing: &Crossing,
        settings: &recast::Settings,
    ) -> Result<bool> {
        // So far from the origin that finer cells mean nothing, nothing can be told.
        let Ok(layout) = Layout::new(window.bounds, settings) else { return Ok(false) };
        let indices = Vec::from_iter(
            (0..window.areas.len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)),
        );
        let triangles = Triangles::new(&window.corners, &indices)?.with_areas(&window.areas)?;
        let mut solid = Baker::with_layout(triangles, layout)
            .rasterize([0, 0], &mut recast::Workspace::new())?;
        solid.filter();
        let mut ground = solid.compact()?;
        ground.erode();
        self.volumes.iter().for_each(|volume| ground.mark(volume));

        let settings = ground.grid().settings();
        let cell = Vec3::new(settings.cell_size(), settings.cell_height(), settings.cell_size());
        let is_on = |span: &OpenSpan, polygons: &[Polygon<'_>]| {
            let in_cells = Vec3::new(span.x as f32 + 0.5, span.floor as f32, span.z as f32 + 0.5);
            let point = Vec3::from(window.bounds[0]) + in_cells * cell;
            let is_under = |it: &Polygon<'_>| {
                (it.height(point) - point.y).abs() < settings.agent_height() / 2.0
            };
            polygons.iter().any(|polygon| polygon.contains(point) && is_under(polygon))
        };
        let [start, goal] = crossing.ends.map(|end| self.shore(end));
        let spans: Vec<_> = ground.spans().filter(|span| span.area != UNWALKABLE).collect();
        let parts = connected_parts(&spans, ground.grid().cells()[0], settings.agent_climb_cells());
        let parts_on = |polygons: &[Polygon<'_>]| {
            let mut found = Vec::new();
            for (span, part) in spans.iter().zip(&parts) {
                if !found.contains(part) && is_on(span, polygons) {
                    found.push(*part);
                }
            }
            found
        };
        let from = parts_on(&start);
        Ok(parts_on(&goal).iter().any(|part| from.contains(part)))
    }

    /// An end's polygon and those beside it, since the agent may not fit in the very tip.
    fn shore(&self, end: Location) -> Vec<Polygon<'_>> {
        let own = self.mesh.polygon(end.polygon()).ok();
        let reach = self.agent.agent_radius() + 2.0 * self.agent.cell_size();
        let is_near = |it: &Polygon<'_>| {
            Vec3::from(it.closest_point(end.point()).point())
                .xz()
                .distance(Vec3::from(end.point()).xz())
                < reach
        };
        let beside = own.iter().flat_map(|own| own.edges()).filter_map(|edge| edge.neighbor);
        own.into_iter().chain(beside.filter(is_near)).collect()
    }
}

/// For each span, a number that it shares with all that can be walked to from it.
fn connected_parts(spans: &[OpenSpan], width: u32, climb: u32) -> Vec<u32> {
    let mut parts = DisjointSets::new(spans.len());
    let cell = |span: &OpenSpan| span.z * width + span.x;
    for (side, back) in [(Side::NegativeX, 1), (Side::NegativeZ, width)] {
        let mut first = 0;
        for (span, own) in spans.iter().zip(0..).filter(|(span, _)| span.is_connected(side)) {
            let wanted = cell(span) - back;
            first += spans[first..].iter().take_while(|other| cell(other) < wanted).count();
            let mut column =
                (first..spans.len()).take_while(|&other| cell(&spans[other]) == wanted);
            if let Some(other) =
                column.find(|&other| spans[other].floor.abs_diff(span.floor) <= climb)
            {
                parts.join(own, other);
            }
        }
    }
    parts.into_labels().0.into()
}
