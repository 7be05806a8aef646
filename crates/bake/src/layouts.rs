//! Where each agent's tiles lie.

use crate::detour::TileGrid;
use crate::message::setting;
use crate::places::{Bounds, Place, PlaceRange, Tiling};
use crate::recast::{self, Grid, Layout};
use crate::{ErrorKind, Result, Warning, WarningKind};

/// The most cells along a side that a level of one tile may grow to. Every change bakes it whole.
const LARGEST_ONE_TILE: u32 = 2048;

/// Six times as many as a world of 2 km has at the default size.
const MANY_CELLS: f64 = 3e8;

/// The tiles that are laid over a level. All agents share their places.
#[derive(Clone)]
pub struct Layouts {
    /// One for each agent; none for a navmesh from another tool.
    pub(crate) agents: Vec<Layout>,
    /// With the margin of the widest agent.
    pub tiling: Tiling,
}

impl Layouts {
    /// For a box, and the settings of each agent.
    ///
    /// # Errors
    /// There is no agent, or the box is too large for their cells.
    pub fn new(bounds: Bounds, agents: impl IntoIterator<Item = recast::Settings>) -> Result<Self> {
        let agents = agents.into_iter().map(|agent| Ok(Layout::new(bounds, &agent)?));
        let agents: Vec<_> = agents.collect::<Result<_>>()?;
        let widest = agents.iter().max_by_key(|layout| layout.border());
        let widest =
            widest.ok_or_else(|| ErrorKind::InvalidSetting.because("there is no agent"))?;
        Ok(Self { tiling: Tiling::of_layout(widest), agents })
    }

    /// For a navmesh from another tool.
    pub fn imported(grid: &TileGrid) -> Self {
        Self { agents: Vec::new(), tiling: Tiling::of_grid(grid) }
    }

    /// The box that was baked, unless the navmesh is from another tool.
    pub fn bounds(&self) -> Option<Bounds> {
        self.agents.first().map(Layout::bounds)
    }

    /// The places that the level was baked in.
    pub fn range(&self) -> PlaceRange {
        let counts = self.agents.first().map_or([0; 2], Layout::tile_counts);
        PlaceRange { first: [0; 2], last: counts.map(|count| count as i32 - 1) }
    }

    /// Each agent's own tiling. A navmesh from another tool has none.
    pub fn tilings(&self) -> impl ExactSizeIterator<Item = Tiling> {
        self.agents.iter().map(Tiling::of_layout)
    }

    /// The grid of each agent's navmesh.
    pub fn tile_grids(&self) -> impl Iterator<Item = Result<TileGrid>> {
        self.agents.iter().map(|layout| Ok(TileGrid::from_layout(layout)?))
    }

    /// The box that an agent's tile is baked in, with room for geometry within `extent` that has come since.
    ///
    /// # Errors
    /// That is beyond the limits of a bake.
    pub fn tile_bounds(
        &self,
        agent: usize,
        place: Place,
        extent: Option<Bounds>,
    ) -> Result<Bounds> {
        Ok(self.grid(agent, place, extent)?.bounds())
    }

    /// Whether a tile has to grow to hold `extent`.
    ///
    /// # Errors
    /// It would grow beyond the limits of a bake, for some agent.
    pub fn grows(&self, place: Place, extent: Option<Bounds>) -> Result<bool> {
        self.grid(self.widest_agent(), place, extent)?;
        Ok(self.grid(0, place, extent)? != self.grid(0, place, None)?)
    }

    /// Says so if a level has so many cells that its bake will take long.
    pub(crate) fn size_warning(&self, level: &str) -> Option<Warning> {
        let layout = self.agents.iter().max_by_key(|layout| layout.work())?;
        let cells = layout.work() as f64;
        let remedy = match layout.tile_cells() {
            Some(side) if 2 * layout.border() > side => format!(
                "most are in the tiles' borders, which the agent's radius makes wide, so check {}, or raise {}",
                setting("agent-radius"),
                setting("tile-size")
            ),
            _ if layout.settings().cell_size() < layout.settings().agent_radius() => {
                format!("a larger {}, up to the agent's radius, is faster", setting("cell-size"))
            }
            _ => format!("check {} against the level's units", setting("agent-radius")),
        };
        (cells > MANY_CELLS).then(|| {
            WarningKind::Size.because(format_args!(
                "{level}: it takes {:.0} million cells of {}, so the bake may take minutes; {remedy}",
                cells / 1e6,
                layout.settings().cell_size()
            ))
        })
    }

    /// The agents that differ from one in no more than their radius, in order. It is among them.
    pub(crate) fn alike(&self, agent: usize) -> impl Iterator<Item = usize> {
        let size = |agent: usize| {
            let settings = self.agents.get(agent)?.settings();
            Some([settings.agent_height(), settings.agent_climb()].map(f32::to_bits))
        };
        (0..self.agents.len()).filter(move |&other| size(other) == size(agent))
    }

    /// The agent whose tiles have the widest border.
    pub(crate) fn widest_agent(&self) -> usize {
        (0..self.agents.len()).max_by_key(|&agent| self.agents[agent].border()).unwrap_or(0)
    }

    pub(crate) fn grid(&self, agent: usize, place: Place, extent: Option<Bounds>) -> Result<Grid> {
        let Some(layout) = self.agents.get(agent) else {
            return Err(ErrorKind::NotKept.because(
                "this navmesh came from another tool; bake its level to get one that can be baked again",
            ));
        };
        let place = [place.x(), place.z()];
        let grid = layout.grown_grid(place, extent.unwrap_or(layout.bounds()))?;
        if self.tiling.is_one_tile() && extent.is_some() {
            let baked = layout.grown_grid(place, layout.bounds())?.cells();
            let [width, depth] = grid.cells();
            if width > baked[0].max(LARGEST_ONE_TILE) || depth > baked[1].max(LARGEST_ONE_TILE) {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "this navmesh is one tile, which would grow to {width} by {depth} cells, and \
                     the limit is {LARGEST_ONE_TILE}; bake it with {}",
                    setting("tile-size 64")
                )));
            }
        }
        Ok(grid)
    }
}
