//! Arguments that several commands take: points, and a navmesh file with its agent.

use std::io::Read;
use std::path::{Path, PathBuf};

use walkable::{Frame, Nav, Settings};

use crate::{Result, output};

pub(crate) fn parse_point(text: &str) -> std::result::Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text
        .split(',')
        .map(|number| number.trim().parse().ok().filter(|number: &f32| number.is_finite()))
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("give three finite numbers as X,Y,Z, such as -4,0,2.5")
}

/// Whether the file's name ends in one of these extensions, in any case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Whether a file is a navmesh and not a level: by its first bytes, or else by its name.
pub(crate) fn is_navmesh(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).is_ok();
    (read && Nav::recognizes(&start))
        || has_extension(path, &["nav", "bin", "navmesh", "mmap", "mmtile"])
}

pub(crate) fn parse_frame(text: &str) -> walkable::Result<Frame> {
    Ok(Settings::default().with_named("frame", text)?.frame())
}

/// How a navmesh that is read is looked at.
#[derive(clap::Args)]
pub(crate) struct NavChoices {
    /// The agent whose navmesh to use, where the file holds several [default: the first]
    #[arg(long, value_name = "NAME")]
    pub(crate) agent: Option<String>,
    /// Your axes, for a navmesh from another program: unreal-nav for Unreal's [default: the file's]
    #[arg(long, value_name = "FRAME", value_parser = parse_frame)]
    pub(crate) frame: Option<Frame>,
}

impl NavChoices {
    pub(crate) fn open(&self, path: &Path) -> Result<Nav> {
        self.apply(Nav::open(path)?)
    }

    fn apply(&self, mut nav: Nav) -> Result<Nav> {
        if let Some(frame) = self.frame {
            nav = nav.in_frame(frame)?;
        }
        if let Some(agent) = &self.agent {
            nav = nav.for_agent(agent)?;
        }
        Ok(nav)
    }
}

#[derive(clap::Args)]
pub(crate) struct NavFile {
    /// A navmesh: .nav, RecastDemo's .bin, or another program's
    #[arg(value_name = "NAV")]
    path: PathBuf,
    #[command(flatten)]
    choices: NavChoices,
}

impl NavFile {
    pub(crate) fn open(&self) -> Result<Nav> {
        self.for_agent(Nav::open(&self.path)?)
    }

    /// Opens it with no tile loaded.
    pub(crate) fn stream(&self) -> Result<Nav> {
        self.for_agent(Nav::stream_file(&self.path)?)
    }

    fn for_agent(&self, nav: Nav) -> Result<Nav> {
        let nav = self.choices.apply(nav)?;
        if self.choices.agent.is_none() && nav.agent_names().len() > 1 {
            let names = nav.agent_names().collect::<Vec<_>>().join(", ");
            output::tell(
                "warning",
                &format!(
                    "the file holds several agents ({names}), and {} is used; choose with --agent",
                    nav.agent_name()
                ),
            );
        }
        Ok(nav)
    }
}
