//! The flags that steer a bake. Each is a setting of the library, by the same name.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use walkable::{Level, Overrides, Settings};

use crate::Result;

/// The settings given on the command line.
#[derive(Clone, Default)]
pub(crate) struct SettingFlags {
    preset: Option<String>,
    config: Option<PathBuf>,
    named: Vec<(&'static str, String)>,
}

impl SettingFlags {
    /// Reads the levels as one, and settles the settings.
    pub(crate) fn open_levels(&self, paths: &[PathBuf]) -> Result<(Level, Settings)> {
        let agents = self.named.iter().filter(|(name, _)| *name == "agent");
        let names: Vec<_> = agents.filter_map(|(_, text)| Some(text.split_once('=')?.0)).collect();
        if let Some((_, name)) =
            names.iter().enumerate().find(|&(place, name)| names[..place].contains(name))
        {
            return Err(crate::Failure::usage(format!(
                "two agents are named `{name}`; give each --agent a name of its own"
            )));
        }
        let mut overrides = Overrides::new();
        if let Some(preset) = &self.preset {
            overrides = overrides.with_preset(preset);
        }
        if let Some(config) = &self.config {
            overrides = overrides.with_file(config);
        }
        for (name, text) in &self.named {
            overrides = overrides.with_named(*name, text);
        }
        Ok(walkable_requests::shared::open_levels(&overrides, paths)?)
    }
}

fn argument(name: &'static str, takes: Option<&'static str>, help: &'static str) -> Arg {
    let check =
        move |text: &str| Settings::default().with_named(name, text).map(|_| text.to_owned());
    let argument = Arg::new(name).long(name).action(ArgAction::Append).value_parser(check);
    let default = Settings::default().named().find(|&(known, _)| known == name);
    let help = match default.map(|(_, value)| value).filter(|value| value != "false") {
        Some(value) => format!("{help} [default: {value}]"),
        None => help.into(),
    };
    let argument = argument.help(help);
    match takes {
        Some(takes) => argument.value_name(takes).allow_hyphen_values(true),
        // A switch is turned off as in `--keep-ground=false`.
        None => argument
            .value_name("BOOL")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
    }
}

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let preset = "Start from the settings for an engine: unreal (centimeters, Unreal's axes)";
        let config = Arg::new("config")
            .long("config")
            .value_name("FILE")
            .value_parser(clap::value_parser!(PathBuf));
        let command = command
            .arg(argument("preset", Some("NAME"), preset))
            .arg(config.help("Read settings from a TOML file, whose keys are these flags' names"));
        command.args(Settings::catalog().map(|setting| {
            argument(setting.name, setting.value_name, setting.help).help_heading(setting.group)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let names = Settings::catalog().map(|setting| setting.name);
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
