//! What is fixed when a level is baked: the settings, and the tiles that they lay over it.

use super::places::{Area, Bounds, Place, Tiling};
use crate::detour::TileGrid;
use crate::message::setting;
use crate::recast::{Grid, Layout};
use crate::{ErrorKind, Result, Settings};

/// The most cells along a side that a level of one tile may grow to. Every change bakes it whole.
const LARGEST_ONE_TILE: u32 = 2048;

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) settings: Settings,
    /// One for each agent; none for a navmesh from another tool.
    pub(crate) layouts: Vec<Layout>,
    /// With the margin of the widest agent.
    pub(crate) tiling: Tiling,
}

impl Plan {
    /// There is a layout for each of the settings' agents.
    pub(crate) fn baked(settings: Settings, layouts: Vec<Layout>) -> Self {
        let tiling = Tiling::of_layout(&layouts[widest(&layouts)]);
        Self { settings, layouts, tiling }
    }

    pub(crate) fn imported(settings: Settings, grid: &TileGrid) -> Self {
        Self { settings, layouts: Vec::new(), tiling: Tiling::of_grid(grid) }
    }

    /// The box that was baked, unless the navmesh is from another tool.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.layouts.first().map(Layout::bounds)
    }

    /// The agent whose tiles have the widest border.
    pub(crate) fn widest_agent(&self) -> usize {
        widest(&self.layouts)
    }

    /// The places that the level was baked in.
    pub(crate) fn area(&self) -> Area {
        let counts = self.layouts.first().map_or([0; 2], Layout::tile_counts);
        Area { first: [0; 2], last: counts.map(|count| count as i32 - 1) }
    }

    /// The cells of an agent's tile, with room for geometry within `extent` that has come since.
    pub(crate) fn grid(&self, agent: usize, place: Place, extent: Option<Bounds>) -> Result<Grid> {
        if self.settings.as_is() {
            return Err(ErrorKind::NotKept.because(format_args!(
                "a navmesh made with {} has no voxels to bake again; change its level, and build that",
                setting("as-is")
            )));
        }
        let Some(layout) = self.layouts.get(agent) else {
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

fn widest(layouts: &[Layout]) -> usize {
    (0..layouts.len()).max_by_key(|&agent| layouts[agent].border()).unwrap_or(0)
}
