//! Finds the likely mistake behind a bake that fails, or that will give something odd.

use walkable_bake::{Names, Prepared, Source};

use crate::level::{Direction, Exporter, Survey, Units, UpAxis};
use crate::message::setting;
use crate::{Error, ErrorKind, Frame, Level, Result, Settings, Warning, WarningKind, recast};

/// An agent this tall is in centimeters, and one shorter in meters.
const TALLEST_IN_METERS: f32 = 25.0;

/// A prepared level, and what it seems to be.
pub(super) struct Advisor<'a> {
    level: &'a Level,
    settings: &'a Settings,
    survey: Survey,
    /// Colliders come from an engine, and a few of them tell nothing of its axes or its units.
    guesses: bool,
}

impl<'a> Advisor<'a> {
    pub(super) fn new(
        Prepared { level, has_colliders, .. }: &'a Prepared<'_>,
        settings: &'a Settings,
    ) -> Self {
        Self { level, settings, survey: level.survey(), guesses: !has_colliders }
    }

    pub(super) fn warnings(&self, source: &dyn Source) -> Vec<Warning> {
        let about_level = [
            (WarningKind::Frame, self.exporter()),
            (WarningKind::Frame, self.up_axis()),
            (WarningKind::Winding, self.winding()),
            (WarningKind::Units, self.units()),
        ];
        let notes = self.level.notes().map(|note| (WarningKind::Level, Some(note.into())));
        let about_level = notes.chain(about_level).filter_map(|(kind, finding)| {
            Some(kind.because(format_args!("{}: {}", self.level.name(), finding?)))
        });
        let whose =
            |(name, _)| if name == crate::settings::DEFAULT_AGENT { "the agent" } else { name };
        let mut of_source = source.warnings(&Names {
            level: self.level.name(),
            agents: self.settings.agents().map(whose).collect(),
            point: &|point| self.settings.frame().to_user(point),
        });
        // A part is quicker than the whole, and wrong units are the likelier cause of many cells.
        if self.settings.tiles.is_some() || self.units().is_some() {
            of_source.retain(|warning| warning.kind() != WarningKind::Size);
        }
        about_level.chain(of_source).collect()
    }

    /// Says so if these settings, which shape only RecastDemo's outlines, have no effect.
    pub(super) fn unused(&self, names: &[&str]) -> Option<Warning> {
        (self.settings.exact_radius() && !names.is_empty()).then(|| {
            let islands = names
                .contains(&"region-min")
                .then(|| format!(". To drop small islands, use {}", setting("min-island")));
            WarningKind::Unused.because(format_args!(
                "only RecastDemo's outlines are shaped by {}; leave that out, or add {}{}",
                Vec::from_iter(names.iter().map(setting)).join(", "),
                setting("like-recast"),
                islands.unwrap_or_default()
            ))
        })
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
    pub(super) fn explain_layout(&self, error: Error) -> Error {
        let error = error.within(self.level.name());
        if error.kind() == ErrorKind::TooLarge && self.tallest_agent() < TALLEST_IN_METERS {
            return error.kind().because(format_args!(
                "{}. If the level is in centimeters, {}",
                error.message,
                self.cure_for_centimeters()
            ));
        }
        error
    }

    /// Why an agent has no polygons. The source's own reason serves if the level shows no other.
    pub(super) fn nothing_walkable(
        &self,
        agent: &recast::Settings,
        of_source: impl FnOnce() -> String,
    ) -> Error {
        let cause = self.up_axis().or_else(|| self.winding()).or_else(|| self.too_small(agent));
        let cause = cause.unwrap_or_else(of_source);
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
        (self.guesses && self.survey.up_axis() != UpAxis::Y).then(|| match self.settings.frame() {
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
        (self.guesses && self.survey.floors_flipped() && self.survey.up_axis() == UpAxis::Y)
            .then(|| format!("its floors seem to face down, as {share:.0}% of its flat area does; the faces are probably wound the other way: {remedy}"))
    }

    fn units(&self) -> Option<String> {
        let height = self.tallest_agent();
        let [width, _, depth] = self.survey.size();
        let (units, remedy) = match self.survey.units() {
            _ if !self.guesses => return None,
            Units::Centimeters if height < TALLEST_IN_METERS => {
                ("centimeters", self.cure_for_centimeters())
            }
            Units::Millimeters if height < TALLEST_IN_METERS => {
                ("millimeters", format!("use {}", self.rescale(0.001)))
            }
            Units::Meters if height >= TALLEST_IN_METERS => {
                ("meters", format!("use {}, or sizes in meters", self.rescale(100.0)))
            }
            _ => return None,
        };
        Some(format!(
            "it is {width} by {depth} and seems to be in {units}, but the agent's height is {height}; {remedy}"
        ))
    }

    /// A level only a few agents across was probably made in larger units.
    fn too_small(&self, agent: &recast::Settings) -> Option<String> {
        let [width, _, depth] = self.survey.size();
        let height = agent.agent_height();
        let cell = agent.cell_size();
        let remedy = if height >= TALLEST_IN_METERS {
            format!(
                "if the level is in meters and the settings in centimeters, use {}",
                self.rescale(100.0)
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

    fn cure_for_centimeters(&self) -> String {
        format!("use {} or {}", setting("preset unreal"), self.rescale(0.01))
    }

    /// The level has been scaled already, and the setting would replace that scale.
    fn rescale(&self, factor: f64) -> String {
        setting(format_args!("scale {}", (f64::from(self.settings.scale()) * factor) as f32))
    }
}
