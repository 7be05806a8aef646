//! What voxels do to a level that its maker may not expect.

use crate::message::setting;
use crate::places::Place;
use crate::source::TILES_TO_PROBE;
use crate::{Input, Warning, WarningKind, recast};

/// Rounding that changes a size by more than this share is worth a word.
const NOTABLE_ROUNDING: f32 = 0.25;

/// Runs the early stages again on some tiles, to see at which the last ground goes.
pub(super) fn why_empty(input: &Input<'_>, number: usize) -> String {
    let layout = input.agents[number].layout();
    let agent = layout.settings();
    let stages_survived = |mut solid: recast::Heightfield| {
        let has_ground =
            |solid: &recast::Heightfield| solid.spans().any(|span| span.area != recast::UNWALKABLE);
        let rasterized = has_ground(&solid);
        let mut roomy = solid.clone();
        roomy.filter_low_ceilings();
        solid.filter();
        let filtered = has_ground(&solid);
        let eroded = solid.compact().is_ok_and(|mut open| {
            open.erode();
            open.spans().any(|span| span.area != recast::UNWALKABLE)
        });
        [rasterized, has_ground(&roomy), filtered, eroded]
            .iter()
            .rposition(|&left| left)
            .map_or(0, |stage| stage + 1)
    };
    let tiles = layout.tiles().step_by(layout.tiles().count().div_ceil(TILES_TO_PROBE).max(1));
    let survived = tiles
        .filter_map(|[x, z]| {
            input
                .rasterize(number, Place::new(x as i32, z as i32), &mut recast::Workspace::new())
                .ok()
        })
        .map(stages_survived)
        .max();
    why_nothing_survives(survived.unwrap_or(0), agent)
}

fn why_nothing_survives(stages_survived: usize, agent: &recast::Settings) -> String {
    let [cell_size, height, climb, radius, region_min] =
        ["cell-size", "agent-height", "agent-climb", "agent-radius", "region-min"].map(setting);
    match stages_survived {
        0 => format!(
            "its floors are too thin for a cell, or outside the bounds being baked; lower {cell_size}"
        ),
        1 => format!(
            "every floor has less headroom than the agent's height of {}; lower {height}",
            agent.agent_height()
        ),
        2 => format!(
            "every floor is a ledge at a cell size of {}; lower {cell_size}, or raise {climb}",
            agent.cell_size()
        ),
        3 | 4 if agent.agent_climb_cells() == 0 => format!(
            "with a climb of less than a cell, every slope falls apart into strips; raise {climb}"
        ),
        3 => format!(
            "no floor is wide enough for the agent's radius of {}; lower {radius}",
            agent.agent_radius()
        ),
        _ if agent.region_min_cells() == 0 => format!(
            "what is left clear of the agent's radius is single cells, or inside a volume of \
             area 0; lower {cell_size} or {radius}"
        ),
        _ => format!(
            "what is left clear of the agent's radius is smaller than {0} by {0} cells, or inside \
             a volume of area 0; lower {region_min}, {cell_size} or {radius}",
            agent.region_min()
        ),
    }
}

pub(super) fn rounding(whose: &str, agent: &recast::Settings) -> Vec<Warning> {
    let sizes = [
        (
            "radius",
            agent.agent_radius(),
            agent.agent_radius_cells(),
            agent.cell_size(),
            "cell-size",
        ),
        (
            "height",
            agent.agent_height(),
            agent.agent_height_cells(),
            agent.cell_height(),
            "cell-height",
        ),
        (
            "climb",
            agent.agent_climb(),
            agent.agent_climb_cells(),
            agent.cell_height(),
            "cell-height",
        ),
    ];
    let notable = sizes.into_iter().filter(|&(_, size, cells, cell, _)| {
        (cells as f32 * cell - size).abs() > size * NOTABLE_ROUNDING
    });
    let warn = |(what, size, cells, cell, of_cell): (&str, f32, u32, f32, &str)| {
        let rounded = (cells as f32 * cell * 1e4).round() / 1e4;
        WarningKind::Rounding.because(format_args!("in whole cells, {whose}'s {what} of {size} becomes {rounded}; use a {} that divides it, such as {}", setting(of_cell), size / (size / cell).ceil()))
    };
    notable.map(warn).collect()
}
