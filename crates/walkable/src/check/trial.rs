//! Tries whether the agent really fits through a crossing, in a small exact bake.

use std::ops::ControlFlow;

use glam::Vec3;
use walkable_bake::{Job, Layouts, Marked, Patch};

use super::FindingKind;
use super::fringe::Crossing;
use crate::Result;
use crate::detour::{Location, NavMesh, StandardFilter, TileGrid};
use crate::places::{Bounds, Place, bounds_of, overlap};
use crate::recast::{self, Baker, TileSize, Volume};

pub(super) struct Trials<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) agent: &'a recast::Settings,
    /// Has the level's triangles sorted into tiles.
    pub(super) baker: &'a Baker<'a>,
    pub(super) volumes: &'a [Volume],
    /// Whether the navmesh is from the exact bake, which shuts nothing that the agent fits.
    pub(super) is_exact: bool,
}

impl Trials<'_> {
    /// The box that a trial bakes, with some ground beyond each end.
    pub(super) fn bounds(&self, crossing: &Crossing) -> Bounds {
        let agent = self.agent;
        let rim = agent.agent_radius() + 2.5 * agent.cell_size();
        let below = 2.0 * (agent.agent_climb() + agent.cell_height());
        let [low, high] = bounds_of(crossing.way.iter().map(|&it| it.into())).map(Vec3::from);
        [low - Vec3::new(rim, below, rim), high + Vec3::new(rim, below + agent.agent_height(), rim)]
            .map(Into::into)
    }

    /// What shuts a crossing, unless the agent misses by more than a cell height.
    pub(super) fn run(&self, crossing: &Crossing) -> Result<Option<FindingKind>> {
        let bounds = self.bounds(crossing);
        let triangles = self.triangles_near(bounds);
        let agent = self.agent;
        let cell_height = agent.cell_height();
        let passes = |taller_by: f32, climbs_more_by: f32| {
            let settings = agent
                .clone()
                .with_tile_size(TileSize::Single)
                .with_agent_radius(agent.agent_radius())
                .with_agent_height(
                    (agent.agent_height() + taller_by).max(agent.agent_height() / 2.0),
                )
                .with_agent_climb(agent.agent_climb() + climbs_more_by)
                .with_cell_size(
                    agent.agent_radius().clamp(agent.cell_size() / 4.0, agent.cell_size()),
                );
            // So far from the origin that finer cells mean nothing, nothing can be told.
            Layouts::new(bounds, [settings])
                .map_or(Ok(false), |it| self.joins(crossing, &it, &triangles))
        };
        Ok(if !passes(-cell_height, cell_height)? {
            None
        } else if passes(0.0, 0.0)? {
            (!self.is_exact).then_some(FindingKind::ClosedGap)
        } else if passes(0.0, cell_height)? {
            Some(FindingKind::HighStep)
        } else {
            Some(FindingKind::LowCeiling)
        })
    }

    fn triangles_near(&self, bounds: Bounds) -> Vec<Marked> {
        let margin = self.agent.agent_radius() + 3.0 * self.agent.cell_size();
        let wider = [Vec3::from(bounds[0]) - margin, Vec3::from(bounds[1]) + margin];
        let all =
            self.baker.layout().tiles_touching(wider).flat_map(|tile| self.baker.triangles(tile));
        let near = all.filter(|(corners, _)| overlap(bounds_of(*corners), bounds, margin));
        near.map(|(corners, area)| Marked { corners, area, is_solid: false }).collect()
    }

    /// Whether a crossing's ends are on one island of a bake.
    fn joins(&self, crossing: &Crossing, layouts: &Layouts, triangles: &[Marked]) -> Result<bool> {
        let job = Job {
            place: Place::default(),
            volumes: self.volumes.to_vec(),
            surface_of: &|_| (0, 1),
            keeps_voxels: false,
            keeps_solids: false,
            report: &|_, _| ControlFlow::Continue(()),
        };
        let tile =
            Patch { layouts, agent: 0, place: job.place, extent: None, triangles }.bake(&job)?.tile;
        let grid: Option<TileGrid> = layouts.tile_grids().next().transpose()?;
        let Some(grid) = grid else { return Ok(false) };
        let trial = NavMesh::from_tiles(grid, tile)?;
        let cell = self.agent.cell_size();
        let island_at = |end: Location| {
            // The agent may not fit in the very tip of RecastDemo's navmesh.
            let middle = Vec3::from(self.mesh.polygon(end.polygon()).ok()?.center());
            let inland = Vec3::from(end.point()).move_towards(middle, cell);
            let extents = [2.0 * cell, self.agent.agent_height() / 2.0, 2.0 * cell];
            trial
                .polygon(trial.nearest(inland, extents, &StandardFilter::new()).ok()?.polygon())
                .ok()?
                .island()
        };
        let [from, to] = crossing.ends.map(island_at);
        Ok(from.is_some() && from == to)
    }
}
