//! The flags that steer a bake. Each is a setting of the library, by the same name.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use walkable::{Level, Settings};

use crate::Result;

/// A flag's name, what it takes (nothing for a switch) and its help.
type Flag = (&'static str, &'static str, &'static str);

const LEVEL_FLAGS: &[Flag] = &[
    ("frame", "FRAME", "Your axes: y-up, z-up, unreal or unreal-nav"),
    ("scale", "FACTOR", "Enlarge the level first; sizes and points are in the new units"),
    ("flip-winding", "", "Turn every triangle over"),
    ("fan-faces", "", "Split every OBJ face as a fan, as RecastDemo does, even a concave one"),
    (
        "exclude",
        "NAME",
        "Leave out objects, groups and materials of this name; * matches anything. Repeatable",
    ),
    (
        "area",
        "MATERIAL=AREA",
        "Give a material an area from 1 to 62, or 0 for unwalkable. Repeatable",
    ),
    ("area-flags", "AREA=FLAGS", "Set the flags of an area's polygons. Repeatable"),
];

const AGENT_FLAGS: &[Flag] = &[
    ("agent-radius", "LENGTH", "The distance kept from walls"),
    ("agent-height", "LENGTH", "The headroom needed"),
    ("agent-climb", "LENGTH", "The highest step"),
    ("agent-slope", "DEGREES", "The steepest slope"),
    ("agent", "NAME=RADIUS,HEIGHT,CLIMB", "Bake a navmesh for this agent. Repeatable"),
];

const MESH_FLAGS: &[Flag] = &[
    ("cell-size", "LENGTH", "The side of a voxel"),
    ("cell-height", "LENGTH", "The height of a voxel"),
    (
        "tile-size",
        "CELLS",
        "The side of a tile; 0 for one tile; auto is one tile up to 512 by 512 cells, else 128",
    ),
    ("partition", "KIND", "How to split the surface: watershed, monotone or layers"),
    ("region-min", "CELLS", "Drop islands smaller than a square with this side"),
    ("region-merge", "CELLS", "Merge regions smaller than a square with this side"),
    ("edge-max-length", "LENGTH", "Split longer walls; 0 for no limit"),
    ("edge-max-error", "CELLS", "How far a wall may stray from the voxels"),
    ("verts-per-poly", "N", "The most vertices in a polygon, 3 to 6"),
    ("detail-distance", "CELLS", "The spacing of height samples; under 0.9 for none"),
    ("detail-error", "CELL_HEIGHTS", "How far heights may stray from the voxels"),
    ("low-obstacle-filter", "BOOL", "Walk over curbs and other low obstacles"),
    ("ledge-filter", "BOOL", "Remove the ground beside drops"),
    ("low-ceiling-filter", "BOOL", "Remove the ground under low ceilings"),
    ("median-filter", "", "Smooth away specks of one area inside another"),
    ("max-cells", "N", "Refuse a level that covers more cells"),
];

const KEEP_FLAGS: &[Flag] = &[
    ("tiles", "X0,Z0,X1,Z1", "Bake only this range of tiles, ends included, for `merge`"),
    ("keep-reachable", "X,Y,Z", "Drop what cannot be reached from this point. Repeatable"),
    ("keep-ground", "", "Keep the level's triangles, for exact ground heights"),
    ("dynamic", "", "Keep the voxels, so that obstacles can come and go"),
];

const GROUPS: [(&str, &[Flag]); 4] = [
    ("Level", LEVEL_FLAGS),
    ("Agent", AGENT_FLAGS),
    ("Mesh", MESH_FLAGS),
    ("What to keep", KEEP_FLAGS),
];

/// The settings given on the command line.
#[derive(Clone, Default)]
pub(crate) struct SettingFlags {
    preset: Option<String>,
    config: Option<PathBuf>,
    named: Vec<(&'static str, String)>,
}

impl SettingFlags {
    /// Reads the levels as one, and settles the settings: a `.gset`'s own, then the preset, the
    /// settings file and the flags.
    pub(crate) fn open_levels(&self, paths: &[PathBuf]) -> Result<(Level, Settings)> {
        let given = self.over(Settings::default())?;
        let mut levels = paths.iter().map(|path| given.open_level(path));
        let mut level = levels
            .next()
            .ok_or_else(|| crate::Failure::usage("no level is named; give at least one"))??;
        for other in levels {
            level.append(other?)?;
        }
        if level.recorded_settings().is_none() {
            return Ok((level, given));
        }
        // Recorded lengths are in the level's own units, so they are scaled with it.
        let settings = self.over(Settings::recorded_in(&*given.prepare(&level)?))?;
        Ok((level, settings))
    }

    fn over(&self, mut settings: Settings) -> Result<Settings> {
        let agents = self.named.iter().filter(|(name, _)| *name == "agent");
        let names: Vec<_> = agents.filter_map(|(_, text)| Some(text.split_once('=')?.0)).collect();
        if let Some((_, name)) =
            names.iter().enumerate().find(|&(place, name)| names[..place].contains(name))
        {
            return Err(crate::Failure::usage(format!(
                "two agents are named `{name}`; give each --agent a name of its own"
            )));
        }
        if let Some(preset) = &self.preset {
            settings = settings.with_named("preset", preset)?;
        }
        if let Some(config) = &self.config {
            settings = settings.with_toml_file(config)?;
        }
        Ok(self
            .named
            .iter()
            .try_fold(settings, |settings, (name, text)| settings.with_named(name, text))?)
    }
}

fn argument(&(name, takes, help): &Flag) -> Arg {
    let check =
        move |text: &str| Settings::default().with_named(name, text).map(|_| text.to_owned());
    let argument = Arg::new(name).long(name).action(ArgAction::Append).value_parser(check);
    if takes.is_empty() {
        // `--dynamic=false` overrides a settings file.
        return argument
            .help(help)
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true");
    }
    let default = Settings::default()
        .named()
        .find(|&(known, _)| known == name)
        .map(|(_, value)| format!(" [default: {value}]"));
    argument
        .help(format!("{help}{}", default.unwrap_or_default()))
        .value_name(takes)
        .allow_hyphen_values(true)
}

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let preset = (
            "preset",
            "NAME",
            "Start from the settings for an engine: unreal (centimeters, Unreal's axes)",
        );
        let config = Arg::new("config")
            .long("config")
            .value_name("FILE")
            .value_parser(clap::value_parser!(PathBuf));
        let command = command
            .arg(argument(&preset))
            .arg(config.help("Read settings from a TOML file, whose keys are these flags' names"));
        command.args(GROUPS.iter().flat_map(|&(heading, flags)| {
            flags.iter().map(move |flag| argument(flag).help_heading(heading))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let names = GROUPS.iter().flat_map(|(_, flags)| flags.iter().map(|&(name, ..)| name));
        let named = names.flat_map(|name| {
            matches
                .get_many::<String>(name)
                .into_iter()
                .flatten()
                .map(move |text| (name, text.clone()))
        });
        Ok(Self {
            preset: matches.get_one("preset").cloned(),
            config: matches.get_one("config").cloned(),
            named: named.collect(),
        })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
