//! RecastDemo's bake. A first bake and one at run time take a tile through the same steps, and
//! differ only in where they start.
//!
//! ```text
//! level's triangles -> voxels -> open ground -> tile
//!                      + added   + volumes
//!                      geometry
//! ```
//!
//! A dynamic navmesh keeps the level's voxels, to start from.

mod advice;
mod voxels;

pub use voxels::Voxels;

use crate::detour::Tile;
use crate::input::tile_at;
use crate::recast::{self, CompactHeightfield, Heightfield};
use crate::{Baked, Input, Job, Layouts, Names, Result, STEPS, Source, Warning, Workspace};

/// The source that bakes tiles from voxels, as RecastDemo does.
pub struct RecastDemo(pub Layouts);

impl Source for RecastDemo {
    fn layouts(&self) -> &Layouts {
        &self.0
    }

    fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        let agents = names.agents.iter().zip(&self.0.agents);
        let rounding = agents.flat_map(|(name, layout)| advice::rounding(name, layout.settings()));
        self.0.size_warning(names.level).into_iter().chain(rounding).collect()
    }

    fn is_local(&self) -> bool {
        true
    }

    fn bake(
        &self,
        input: &Input<'_>,
        job: &Job<'_>,
        workspace: &mut Workspace,
    ) -> Result<Vec<Baked>> {
        let agents = &input.agents;
        if input.near(job.place).next().is_none() {
            return agents.iter().map(|_| job.skip(STEPS).map(|()| Baked::default())).collect();
        }
        let tile = tile_at(job.place);
        let mut shared: Vec<Option<Heightfield>> = vec![None; agents.len()];
        let mut baked = Vec::new();
        for (number, agent) in agents.iter().enumerate() {
            let solid = match shared[number].take() {
                Some(solid) => solid,
                None => input.rasterize(number, job.place, workspace)?,
            };
            // Agents whose voxels are the same rasterize them once.
            for (later, other) in shared.iter_mut().zip(agents).skip(number + 1) {
                if later.is_none() {
                    *later = solid.reuse(&other.layout().grid(tile)?);
                }
            }
            baked.push(Voxels::new(solid, agent.layout()).bake(job)?);
        }
        Ok(baked)
    }

    fn why_empty(&self, input: &Input<'_>, agent: usize) -> String {
        let settings = input.agents[agent].layout().settings();
        input.why_no_floor(settings).unwrap_or_else(|| advice::why_empty(input, agent))
    }
}

/// The steps from the open ground on.
fn finish(ground: CompactHeightfield, job: &Job<'_>) -> Result<Baked> {
    let report = job.report;
    let baked = ground.bake(&job.volumes, |stage| report(name_of(stage), 1.0))?;
    let tile = Tile::from_baked(&baked, job.surface_of)?;
    Ok(Baked { tile, repair: baked.repair().map(ToString::to_string), ..Baked::default() })
}

fn name_of(stage: recast::Stage) -> &'static str {
    match stage {
        recast::Stage::Erode => "Erode",
        recast::Stage::Regions => "Regions",
        recast::Stage::Contours => "Contours",
        recast::Stage::PolyMesh => "Polygons",
        _ => "Detail",
    }
}
