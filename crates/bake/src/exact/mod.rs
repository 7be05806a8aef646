//! The exact bake: a lattice decides what connects, and the triangles decide where edges lie.
//!
//! A voxel is wrong by its own size, and so is every edge that is made from voxels. Here a tile's
//! floors are only sampled on a lattice. Wherever two samples may not be joined, the bake walks
//! from one to the other through the real triangles, and notes just where it is stopped.
//!
//! 1. [`squares`] lists the triangles under the squares of the lattice.
//! 2. [`nodes`] finds the floors on each of its points that have headroom and are in no solid.
//! 3. [`surface`] links them to their neighbors, by a [`walk`] where there is any doubt.
//! 4. [`layers`] splits that surface into parts that can be drawn flat.
//! 5. [`outline`] joins the places where walks ended, with the [`corners`] between them.
//! 6. [`erode`] moves those outlines in by the radius, and divides the rest into [`areas`].
//! 7. [`relief`] makes triangles that follow the floor, and [`mesh`] convex polygons.
//! 8. [`stitch`] joins the layers, and the [`block`]s that a large tile is baked in.

mod areas;
mod block;
mod corners;
mod erode;
mod face;
mod lattice;
mod layers;
mod mesh;
mod nodes;
mod outline;
mod patch;
mod relief;
mod runs;
mod sheet;
mod sketch;
mod squares;
mod stitch;
mod surface;
mod walk;

pub use areas::DOOR;
pub use patch::Patch;
pub use sketch::{Sample, Sketch};

use crate::jumps::Solids;
use crate::message::setting;
use crate::places::Place;
use crate::source::TILES_TO_PROBE;
use crate::{Baked, Input, Job, Layouts, Marked, Names, Result, Source, Warning, Workspace};

/// The source that puts edges where the level's walls are.
pub struct Exact(pub Layouts);

impl Exact {
    /// An agent's floors and outlines in a place, block by block.
    ///
    /// # Errors
    /// The tile is beyond the limits of a bake.
    pub fn sketches(&self, input: &Input<'_>, agent: usize, place: Place) -> Result<Vec<Sketch>> {
        self.patch(agent, place, &Vec::from_iter(input.near(place))).sketches()
    }

    fn patch<'a>(&'a self, agent: usize, place: Place, triangles: &'a [Marked]) -> Patch<'a> {
        Patch { layouts: &self.0, agent, place, extent: None, triangles }
    }
}

impl Source for Exact {
    fn layouts(&self) -> &Layouts {
        &self.0
    }

    fn warnings(&self, names: &Names<'_>) -> Vec<Warning> {
        Vec::from_iter(self.0.size_warning(names.level))
    }

    fn is_local(&self) -> bool {
        true
    }

    fn is_exact(&self) -> bool {
        true
    }

    fn bake(&self, input: &Input<'_>, job: &Job<'_>, _: &mut Workspace) -> Result<Vec<Baked>> {
        let triangles = Vec::from_iter(input.near(job.place));
        let mut baked = Vec::new();
        for agent in 0..self.0.agents.len() {
            let alike = Vec::from_iter(self.0.alike(agent));
            if alike[0] == agent {
                baked.extend(
                    alike
                        .iter()
                        .copied()
                        .zip(self.patch(agent, job.place, &triangles).bake_for(&alike, job)?),
                );
            }
        }
        baked.sort_by_key(|it| it.0);
        Ok(baked.into_iter().map(|it| it.1).collect())
    }

    fn solids(&self, input: &Input<'_>, agent: usize, place: Place) -> Result<Solids> {
        let triangles = Vec::from_iter(input.near(place));
        self.patch(agent, place, &triangles).solids()
    }

    fn why_empty(&self, input: &Input<'_>, agent: usize) -> String {
        let settings = self.0.agents[agent].settings();
        if let Some(reason) = input.why_no_floor(settings) {
            return reason;
        }
        let has_nodes = |place| {
            let triangles = Vec::from_iter(input.near(place));
            let patch = self.patch(agent, place, &triangles);
            patch.sketches().is_ok_and(|all| all.iter().any(|it| !it.samples.is_empty()))
        };
        let range = self.0.range();
        if range
            .places()
            .step_by((range.count() as usize).div_ceil(TILES_TO_PROBE).max(1))
            .any(has_nodes)
        {
            return format!(
                "no floor outside a volume of area 0 is wide enough for the agent's radius of {}; lower {}",
                settings.agent_radius(),
                setting("agent-radius")
            );
        }
        format!(
            "every floor has less headroom than the agent's height of {}, is inside a solid, or is \
             narrower than a cell; lower {} or {}",
            settings.agent_height(),
            setting("agent-height"),
            setting("agent-radius")
        )
    }
}

/// The slope in degrees that is let pass for one that is given. A ramp that is modelled just at the
/// limit would else be walkable only where its triangles happen to round down.
pub fn steepest(slope: f32) -> f32 {
    (slope + 0.1).min(90.0)
}
