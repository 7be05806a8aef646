//! `walkable convert` and `walkable merge`, and the writing of navmesh files.

use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use walkable::{Nav, RefWidth};

use crate::draw::obj;
use crate::input::{NavChoices, has_extension};
use crate::{Failure, Report, Result, info, output};

/// How a navmesh is written. The file's name chooses the format.
#[derive(clap::Args)]
pub(crate) struct Destination {
    /// For a .bin: the bits in a polygon reference; 64 for C++ built with DT_POLYREF64
    #[arg(long, value_name = "BITS", default_value = "32", value_parser = clap::builder::PossibleValuesParser::new(["32", "64"]).map(width))]
    refs: RefWidth,
}

fn width(bits: String) -> RefWidth {
    if bits == "64" { RefWidth::Bits64 } else { RefWidth::Bits32 }
}

impl Destination {
    /// Refuses, before any long work, a name that is not for a navmesh.
    pub(crate) fn check(path: &Path, levels: &[PathBuf]) -> Result<()> {
        if has_extension(path, &["png", "svg"]) {
            return Err(Failure::usage(format!(
                "{} is the name of a picture; use `walkable draw` for one, or a name that ends in .nav, .bin or .obj",
                path.display()
            )));
        }
        Self::check_place(path, levels)
    }

    /// Refuses a place that cannot be written, or that holds a level.
    pub(crate) fn check_place(path: &Path, levels: &[PathBuf]) -> Result<()> {
        let is_input = path.canonicalize().is_ok_and(|own| {
            levels.iter().any(|level| level.canonicalize().is_ok_and(|level| level == own))
        });
        if is_input || obj::is_someone_elses(path) || has_extension(path, &["gset", "gltf", "glb"])
        {
            return Err(Failure::usage(format!(
                "{} is the name of a level, which would be lost; choose another name, such as level.nav",
                path.display()
            )));
        }

        match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            Some(folder) => Err(Failure::new(
                "io",
                format!(
                    "cannot write {}: there is no folder {}; make it first",
                    path.display(),
                    folder.display()
                ),
            )),
            None => Ok(walkable::check_writable(path)?),
        }
    }

    /// Writes the file, and prints and returns the warnings.
    pub(crate) fn write(&self, nav: &Nav, path: &Path) -> Result<Vec<String>> {
        if has_extension(path, &["bin"]) {
            return Ok(output::warn(&nav.export(path, self.refs)?));
        }
        if has_extension(path, &["obj"]) {
            obj::write_navmesh(nav, path)?
        } else {
            nav.save(path)?
        }
        Ok(Vec::new())
    }

    fn write_and_report(&self, nav: &Nav, path: &Path) -> Result<Report> {
        let warnings = [output::warn(nav.warnings()), self.write(nav, path)?].concat();
        let mut report = info::summarize(nav)?;
        report.text = format!("Wrote {}\n{}", path.display(), report.text);
        report.json["warnings"] = warnings.into();
        Ok(report)
    }
}

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// The navmesh to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .nav, .bin, or .obj to lay over the level in an editor
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    choices: NavChoices,
    #[command(flatten)]
    destination: Destination,
}

impl Convert {
    pub(crate) fn run(self) -> Result<Report> {
        Destination::check(&self.output, &[])?;
        let nav = self.choices.open(&self.input)?;
        self.destination.write_and_report(&nav, &self.output)
    }
}

#[derive(clap::Args)]
pub(crate) struct Merge {
    /// Navmeshes baked with --tiles from one level and the same settings
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// The navmesh to write: .nav, or RecastDemo's .bin
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

impl Merge {
    pub(crate) fn run(self) -> Result<Report> {
        Destination::check(&self.output, &[])?;
        let parts = self.parts.iter().map(Nav::open).collect::<walkable::Result<Vec<_>>>()?;
        self.destination.write_and_report(&walkable::merge(parts)?, &self.output)
    }
}
