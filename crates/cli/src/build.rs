//! `walkable build`.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use walkable::{Bake, Nav};

use crate::convert::Destination;
use crate::settings::SettingFlags;
use crate::{Failure, Report, Result, info, output, query};

/// A bake shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
pub(crate) struct Build {
    /// The level; several are baked as one
    #[arg(value_name = "LEVEL", required = true)]
    levels: Vec<PathBuf>,
    /// The navmesh to write: .nav, RecastDemo's .bin, or .obj to lay over the level
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Bake only the tiles whose inputs differ from this earlier .nav's; the result is the same
    #[arg(long, value_name = "OLD")]
    reuse: Option<PathBuf>,
    /// Change the navmesh with this request of `walkable query` before it is written. Repeatable
    #[arg(long, value_name = "JSON")]
    request: Vec<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Build {
    pub(crate) fn run(self) -> Result<Report> {
        Destination::check(&self.output, &self.levels)?;
        let started = Instant::now();
        let (opened, earlier) = rayon::join(
            || self.settings.open_levels(&self.levels),
            || self.reuse.as_ref().map(Nav::stream_file),
        );
        let (level, settings) = opened?;
        let read = started.elapsed();
        let bake = earlier.iter().flatten().fold(Bake::new(&level, &settings)?, Bake::with_reuse);
        let unread = earlier.as_ref().and_then(|earlier| earlier.as_ref().err());
        let mut warnings = Vec::from_iter(unread.map(warn_of_no_reuse));
        warnings.extend(output::warn(bake.warnings()));
        let nav = run_with_bar(&bake)?;
        let build = started.elapsed() - read;
        warnings.extend(output::warn(nav.warnings().skip(bake.warnings().len())));
        let tiles_baked = nav.tiles_baked();
        let nav = changed(nav, &self.request, &mut warnings)?;
        warnings.extend(self.destination.write(&nav, &self.output)?);

        let triangles = bake.level().triangles().len();
        let own = if level.colliders().len() > 0 { level.triangles().len() } else { triangles };
        let baked = [(own, "triangle"), (level.colliders().len(), "collider")];
        let baked =
            baked.iter().filter(|it| it.0 > 0).map(|&(count, noun)| output::count(count, noun));
        let [read, build] = [read, build].map(|time| time.as_secs_f64() * 1e3);
        let mut report = info::summarize(&nav)?;
        report.text = format!(
            "Baked {} into {} in {build:.0} ms{}\n{}",
            Vec::from_iter(baked).join(" and "),
            self.output.display(),
            self.reuse.as_ref().map_or_else(String::new, |_| format!(
                ", {} anew",
                output::count(tiles_baked, "tile")
            )),
            report.text
        );
        report.json["triangles"] = triangles.into();
        report.json["tiles_baked"] = tiles_baked.into();
        report.json["warnings"] = warnings.into();
        report.json["ms"] = json!({ "read": read, "build": build });
        Ok(report)
    }
}

fn changed(nav: Nav, requests: &[String], warnings: &mut Vec<String>) -> Result<Nav> {
    let mut service = query::service(nav);
    for (request, number) in requests.iter().zip(1..) {
        let reply = service.answer(request);
        if let Some((kind, message)) = reply.error() {
            return Err(Failure::new(kind, format!("--request number {number}: {message}")));
        }
        reply.warnings().for_each(|warning| output::tell("warning", warning));
        warnings.extend(reply.warnings().map(str::to_owned));
    }
    Ok(service.nav().clone())
}

/// The first run of a build script has no earlier file yet, and that should not stop it.
fn warn_of_no_reuse(error: &walkable::Error) -> String {
    let problem = error.to_string();
    let problem = problem.split("; ").next().unwrap_or_default();
    let warning = format!("no tile can be reused, so all are baked: {problem}");
    output::tell("warning", &warning);
    warning
}

fn run_with_bar(bake: &Bake<'_>) -> walkable::Result<Nav> {
    if !std::io::stderr().is_terminal() {
        return bake.run();
    }
    let started = Instant::now();
    let bar = OnceLock::new();
    let baked = bake.run_with_progress(|progress| {
        if started.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template("Baking {wide_bar} {percent:>3}%  {eta} left")
                    .unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            bar.get_or_init(|| ProgressBar::new(BAR_STEPS).with_style(style()))
                .set_position((progress.fraction * BAR_STEPS as f32) as u64);
        }
        ControlFlow::Continue(())
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    baked
}
