//! The one interface to whatever makes tiles.

use std::ops::ControlFlow;

use crate::detour::Tile;
use crate::jumps::Solids;
use crate::places::Place;
use crate::recast::{self, Volume};
use crate::{ErrorKind, Input, Layouts, Result, Voxels, Warning};

/// How often the bake of one agent's tile reports, unless it is repaired.
pub const STEPS: usize = 8;
/// Enough tiles to tell at which stage a level's ground disappears.
pub(crate) const TILES_TO_PROBE: usize = 64;

/// Memory that one thread reuses from tile to tile.
pub type Workspace = recast::Workspace;

/// A way to make a level's tiles.
pub trait Source: Send + Sync {
    /// Where they lie.
    fn layouts(&self) -> &Layouts;

    /// Signs that they will not be what was meant.
    fn warnings(&self, names: &Names<'_>) -> Vec<Warning>;

    /// Whether a tile depends only on the triangles [near](Input::near) it and the volumes over it,
    /// so that it can be reused while those stay the same.
    fn is_local(&self) -> bool;

    /// Whether it needs to know the sides of solids, and lets a slope pass that is just at the limit.
    fn is_exact(&self) -> bool {
        false
    }

    /// Each agent's tile in a place.
    ///
    /// # Errors
    /// A tile is too complex, or the job's report has stopped the bake.
    fn bake(
        &self,
        input: &Input<'_>,
        job: &Job<'_>,
        workspace: &mut Workspace,
    ) -> Result<Vec<Baked>>;

    /// What an agent's ledges are looked for in, in a place that is not baked afresh.
    ///
    /// # Errors
    /// The place is outside the level's tiles.
    fn solids(&self, input: &Input<'_>, agent: usize, place: Place) -> Result<Solids> {
        Ok(Voxels::of_level(input, agent, place)?.solids())
    }

    /// Why an agent has no polygons, with the remedy.
    fn why_empty(&self, input: &Input<'_>, agent: usize) -> String;
}

/// How a warning speaks of things.
pub struct Names<'a> {
    /// The level.
    pub level: &'a str,
    /// Each agent.
    pub agents: Vec<&'a str>,
    /// A point, in the user's coordinates.
    pub point: &'a dyn Fn([f32; 3]) -> [f32; 3],
}

/// Is told a step's name, and for what share of a tile that has ended.
pub type Report<'a> = &'a (dyn Fn(&'static str, f32) -> ControlFlow<()> + Sync);

/// Turns what a [`Report`] answers into a result.
///
/// # Errors
/// It has stopped the bake.
pub fn proceed(flow: ControlFlow<()>) -> Result<()> {
    flow.continue_value().ok_or_else(|| ErrorKind::Cancelled.because("the bake was cancelled"))
}

/// The bake of one place.
pub struct Job<'a> {
    /// Which that is.
    pub place: Place,
    /// These give the ground in them their area, each in turn.
    pub volumes: Vec<Volume>,
    /// Turns the area that a polygon is baked with into its area and flags.
    pub surface_of: &'a dyn Fn(u8) -> (u8, u16),
    /// Whether the tile will be baked again at run time.
    pub keeps_voxels: bool,
    /// Whether its ledges will be looked for.
    pub keeps_solids: bool,
    /// Called after each of the [`STEPS`] with its name, and may stop the bake.
    pub report: Report<'a>,
}

impl Job<'_> {
    /// Counts a step as done.
    ///
    /// # Errors
    /// The report has stopped the bake.
    pub(crate) fn end(&self, step: &'static str) -> Result<()> {
        proceed((self.report)(step, 1.0))
    }

    /// Counts steps as done that there was no need for.
    ///
    /// # Errors
    /// The report has stopped the bake.
    pub fn skip(&self, steps: usize) -> Result<()> {
        (0..steps).try_for_each(|_| self.end("Other"))
    }
}

/// One agent's share of one place.
#[derive(Default)]
pub struct Baked {
    /// Unless it has no polygons.
    pub tile: Option<Tile>,
    /// What had to be done to make it sound, if anything.
    pub repair: Option<String>,
    /// Packed, if the job keeps them and there are any.
    pub voxels: Option<Vec<u8>>,
    /// If the job keeps them, and there are any.
    pub solids: Option<Solids>,
}
