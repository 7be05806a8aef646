//! Finds the likely mistake behind a bake that fails, or that will give something odd.

use crate::level::{Direction, Exporter, Survey, Units, UpAxis};
use crate::message::setting;
use crate::{Error, ErrorKind, Frame, Level, Result, Settings, Warning, WarningKind, recast};

/// An agent this tall is in centimeters, and one shorter in meters.
const TALLEST_IN_METERS: f32 = 25.0;
/// Rounding that changes a size by more than this share is worth a word.
const NOTABLE_ROUNDING: f32 = 0.25;
/// Six times as many as a world of 2 km has at the default size.
const MANY_CELLS: f64 = 3e8;
/// Enough tiles to tell at which stage a level's ground disappears.
const TILES_TO_PROBE: usize = 64;

/// A prepared level, and what it seems to be.
pub(super) struct Advisor<'a> {
    level: &'a Level,
    settings: &'a Settings,
    survey: Survey,
}

impl<'a> Advisor<'a> {
    pub(super) fn new(level: &'a Level, settings: &'a Settings) -> Self {
        Self { level, settings, survey: level.survey() }
    }

    pub(super) fn warnings(&self, layouts: &[recast::Layout]) -> Vec<Warning> {
        let about_level = [
            (WarningKind::Frame, self.exporter()),
            (WarningKind::Frame, self.up_axis()),
            (WarningKind::Winding, self.winding()),
            (WarningKind::Units, self.units()),
            (
                WarningKind::Size,
                self.size(layouts).filter(|_| self.units().is_none() && !self.settings.as_is()),
            ),
        ];
        let notes = self.level.notes().map(|note| (WarningKind::Level, Some(note.into())));
        let about_level = notes.chain(about_level).filter_map(|(kind, finding)| {
            Some(kind.because(format_args!("{}: {}", self.level.name(), finding?)))
        });
        let in_cells = self.settings.agents().filter(|_| !self.settings.as_is());
        about_level.chain(in_cells.flat_map(|(name, agent)| rounding(name, &agent))).collect()
    }

    /// Refuses a level that is plainly not what the defaults are for, unless the user has spoken of that.
    pub(super) fn check_frame_and_units(&self) -> Result<()> {
        let settings = self.settings;
        let refuse = |problem: String, insist: &str| {
            Err(ErrorKind::InvalidSetting.because(format_args!(
                "{}: {problem}. To bake it as it is, give {}",
                self.level.name(),
                setting(insist)
            )))
        };
        // One who has sized the bake has looked at the level, and gets only a warning.
        if settings.has_given_size() {
            return Ok(());
        }
        if let Some(problem) = self.up_axis().filter(|_| !settings.is_given("frame")) {
            return refuse(problem, "frame y-up");
        }
        // Faces that are taken as they are need no size.
        match self.units().filter(|_| !settings.is_given("scale") && !settings.as_is()) {
            Some(problem) => refuse(problem, "agent-height 2"),
            None => Ok(()),
        }
    }

    /// Adds the likeliest cause to the error for a grid that is too large or too tall.
    pub(super) fn explain_layout(&self, error: recast::Error) -> Error {
        let oversized =
            matches!(error.kind(), recast::ErrorKind::GridTooLarge | recast::ErrorKind::TooTall);
        let error = Error::from(error).within(self.level.name());
        if oversized && self.tallest_agent() < TALLEST_IN_METERS {
            return error.kind().because(format_args!(
                "{error}. If the level is in centimeters, {}",
                from_centimeters()
            ));
        }
        error
    }

    /// Why `baker` made no polygons.
    pub(super) fn nothing_walkable(&self, baker: &recast::Baker<'_>) -> Error {
        let agent = baker.layout().settings();
        let cause =
            self.up_axis()
                .or_else(|| self.winding())
                .or_else(|| self.too_small(agent))
                .unwrap_or_else(|| match self.settings.as_is() {
                    true => "every face is upright, has no area, or is unwalkable by its material"
                        .into(),
                    false => probe(baker),
                });
        ErrorKind::NothingWalkable
            .because(format_args!("no walkable surface in {}: {cause}", self.level.name()))
    }

    fn tallest_agent(&self) -> f32 {
        self.settings.agents().map(|(_, agent)| agent.agent_height()).fold(0.0, f32::max)
    }

    fn exporter(&self) -> Option<String> {
        let (source, frame, name) = match self.level.exporter()? {
            Exporter::UnrealEditor => ("the Unreal editor", Frame::Unreal, "unreal"),
            Exporter::UnrealGltf => ("Unreal's glTF exporter", Frame::Unreal, "unreal"),
            Exporter::UnrealNavigation => {
                ("Unreal's ExportNavigation", Frame::UnrealNav, "unreal-nav")
            }
            _ => return None,
        };
        (self.settings.frame() != frame).then(|| {
            format!(
                "it was exported by {source}, so points will not be in Unreal's coordinates; use {}",
                setting(format_args!("frame {name}"))
            )
        })
    }

    fn up_axis(&self) -> Option<String> {
        (self.survey.up_axis() != UpAxis::Y).then(|| match self.settings.frame() {
            Frame::ZUp => format!("it seems to have Y up, not Z; try {}", setting("frame y-up")),
            _ => format!("it seems to have Z up; try {}", setting("frame z-up")),
        })
    }

    fn winding(&self) -> Option<String> {
        let (up, down) =
            (self.survey.facing(Direction::PositiveY), self.survey.facing(Direction::NegativeY));
        let verb = if self.settings.flip_winding() { "leave out" } else { "try" };
        let mut remedy = format!("{verb} {}", setting("flip-winding"));
        if self.level.has_double_sided_material() {
            remedy += &format!(", or {}, as its materials are", setting("double-sided"));
        }
        let share = 100.0 * down / (up + down).max(f32::MIN_POSITIVE);
        (self.survey.floors_flipped() && self.survey.up_axis() == UpAxis::Y)
            .then(|| format!("its floors seem to face down, as {share:.0}% of its flat area does; the faces are probably wound the other way: {remedy}"))
    }

    fn units(&self) -> Option<String> {
        let height = self.tallest_agent();
        let [width, _, depth] = self.survey.size();
        let (units, remedy) = match self.survey.units() {
            Units::Centimeters if height < TALLEST_IN_METERS => ("centimeters", from_centimeters()),
            Units::Millimeters if height < TALLEST_IN_METERS => {
                ("millimeters", format!("use {}", setting("scale 0.001")))
            }
            Units::Meters if height >= TALLEST_IN_METERS => {
                ("meters", format!("use {}, or sizes in meters", setting("scale 100")))
            }
            _ => return None,
        };
        Some(format!(
            "it is {width} by {depth} and seems to be in {units}, but the agent's height is {height}; {remedy}"
        ))
    }

    fn size(&self, layouts: &[recast::Layout]) -> Option<String> {
        let layout = layouts.iter().max_by_key(|layout| layout.work())?;
        let cells = layout.work() as f64;
        let remedy = match layout.tile_cells() {
            Some(side) if 2 * layout.border() > side => format!(
                "most are in the tiles' borders, which the agent's radius makes wide, so check {}, or raise {}",
                setting("agent-radius"),
                setting("tile-size")
            ),
            _ if self.settings.exact_radius() => {
                format!(
                    "{} makes 36 of each, so leave it out, or raise {}",
                    setting("exact-radius"),
                    setting("cell-size")
                )
            }
            _ => format!("a larger {} is faster", setting("cell-size")),
        };
        (cells > MANY_CELLS && self.settings.tiles.is_none()).then(|| {
            format!(
                "it takes {:.0} million cells of {}, so the bake may take minutes; {remedy}",
                cells / 1e6,
                layout.settings().cell_size()
            )
        })
    }

    /// A level only a few agents across was probably made in larger units.
    fn too_small(&self, agent: &recast::Settings) -> Option<String> {
        let [width, _, depth] = self.survey.size();
        let height = agent.agent_height();
        let cell = agent.cell_size();
        let remedy = if height >= TALLEST_IN_METERS {
            format!(
                "if the level is in meters and the settings in centimeters, use {}",
                setting("scale 100")
            )
        } else {
            format!(
                "enlarge the level with {}, or lower {} and the agent's sizes",
                setting("scale"),
                setting("cell-size")
            )
        };
        (width.max(depth) < cell * 10.0).then(|| format!("it is only {width} by {depth}, for cells of {cell} and an agent of height {height} and radius {}; {remedy}", agent.agent_radius()))
    }
}

/// Runs the early stages again on some tiles, to see at which the last ground goes.
fn probe(baker: &recast::Baker<'_>) -> String {
    let layout = baker.layout();
    let agent = baker.layout().settings();
    if baker.surface().triangles().all(|(_, area)| area == recast::UNWALKABLE) {
        return format!(
            "no face is flatter than {} degrees and facing up; raise {}, or try {} or {}",
            agent.agent_slope(),
            setting("agent-slope"),
            setting("flip-winding"),
            setting("frame z-up")
        );
    }
    let stages_survived = |mut solid: recast::Heightfield| {
        let has_ground =
            |solid: &recast::Heightfield| solid.spans().any(|span| span.area != recast::UNWALKABLE);
        let rasterized = has_ground(&solid);
        let mut roomy = solid.clone();
        roomy.filter_low_ceilings();
        solid.filter();
        let eroded = solid.compact().is_ok_and(|mut open| {
            open.erode();
            open.spans().any(|span| span.area != recast::UNWALKABLE)
        });
        [rasterized, has_ground(&roomy), has_ground(&solid), eroded]
            .iter()
            .rposition(|&left| left)
            .map_or(0, |stage| stage + 1)
    };
    let tiles = layout.tiles().step_by(layout.tiles().count().div_ceil(TILES_TO_PROBE).max(1));
    let survived = tiles.filter_map(|tile| baker.rasterize(tile).ok()).map(stages_survived).max();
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

fn from_centimeters() -> String {
    format!("use {} or {}", setting("preset unreal"), setting("scale 0.01"))
}

fn rounding(name: &str, agent: &recast::Settings) -> Vec<Warning> {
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
    let whose = if name == crate::settings::DEFAULT_AGENT { "the agent" } else { name };
    let notable = sizes.into_iter().skip(usize::from(agent.exact_radius())).filter(
        |&(_, size, cells, cell, _)| (cells as f32 * cell - size).abs() > size * NOTABLE_ROUNDING,
    );
    let warn = |(what, size, cells, cell, of_cell): (&str, f32, u32, f32, &str)| {
        let rounded = (cells as f32 * cell * 1e4).round() / 1e4;
        WarningKind::Rounding.because(format_args!("in whole cells, {whose}'s {what} of {size} becomes {rounded}; use a {} that divides it, such as {}", setting(of_cell), size / (size / cell).ceil()))
    };
    notable.map(warn).collect()
}
