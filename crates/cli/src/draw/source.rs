//! The files and flags that `draw` and `view` both take.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};
use walkable::{Frame, Level, Settings};

use super::Subject;
use crate::input::{NavChoices, is_navmesh, parse_frame};
use crate::settings::SettingFlags;
use crate::{Failure, Result};

pub(crate) struct Source {
    pub(crate) files: Vec<PathBuf>,
    /// The agent that `--agent` picks, where it does not define one.
    agent: Option<String>,
    settings: SettingFlags,
    frame: Option<Frame>,
    /// One of the other settings' flags that was given, if any was.
    any_flag: Option<String>,
}

impl Source {
    pub(crate) fn levels(&self) -> Vec<PathBuf> {
        self.files.iter().filter(|file| !is_navmesh(file)).cloned().collect()
    }

    /// Reads the files, and bakes nothing yet.
    pub(crate) fn open(&self) -> Result<Subject> {
        let navmeshes: Vec<_> = self.files.iter().filter(|file| is_navmesh(file)).collect();
        match (navmeshes.as_slice(), &self.any_flag) {
            ([], _) => {
                let (level, settings) = self.settings.open_levels(&self.files)?;
                Subject::new(Some(level), settings, self.agent.as_deref())
            }
            ([file], None) => {
                let nav = NavChoices { agent: self.agent.clone(), frame: self.frame }.open(file)?;
                Ok(Subject::baked(self.read_level(nav.settings())?, nav))
            }
            ([file], Some(flag)) => Err(Failure::usage(format!(
                "--{flag} steers a bake, and {} is baked already; leave out one of them",
                file.display()
            ))),
            _ => Err(Failure::usage(
                "several navmeshes are named; give one, and any levels to show under it",
            )),
        }
    }

    /// The level files as one level, if there are any.
    pub(crate) fn read_level(&self, settings: &Settings) -> Result<Option<Level>> {
        let files = self.levels();
        Ok((!files.is_empty()).then(|| settings.open_levels(files)).transpose()?)
    }
}

impl clap::Args for Source {
    fn augment_args(command: Command) -> Command {
        let files = Arg::new("files")
            .value_name("FILE")
            .required(true)
            .num_args(1..)
            .value_parser(clap::value_parser!(PathBuf));
        let command = command
            .arg(files.help("A level, which is baked; or a navmesh, with or without its level"));
        SettingFlags::augment_args(command).mut_arg("agent", |agent| {
            let help =
                "Show this agent, where there are several; or with sizes, bake a navmesh for it";
            agent
                .value_name("NAME[=RADIUS,HEIGHT,CLIMB]")
                .value_parser(clap::value_parser!(String))
                .help(help)
        })
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Source {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut matches = matches.clone();
        let agents: Vec<_> = matches.get_many::<String>("agent").into_iter().flatten().collect();
        let picks = matches!(agents.as_slice(), [name] if !name.contains('='));
        let agent = if picks { matches.remove_one("agent") } else { None };
        let flags = <SettingFlags as clap::Args>::augment_args(Command::new("settings"));
        let mut frames = matches.get_many::<String>("frame").into_iter().flatten();
        Ok(Self {
            files: matches.get_many("files").into_iter().flatten().cloned().collect(),
            agent,
            settings: SettingFlags::from_arg_matches(&matches)?,
            frame: frames.next_back().and_then(|text| parse_frame(text).ok()),
            any_flag: flags
                .get_arguments()
                .map(|flag| flag.get_id().to_string())
                .find(|flag| flag != "frame" && matches.contains_id(flag)),
        })
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|source| *self = source)
    }
}
