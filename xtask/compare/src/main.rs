//! Times Walkable against C++ Recast/Detour and its Rust peers. See `docs/performance.md`.

mod accuracy;
mod benches;
mod bins;
mod chart;
mod cpp;
mod diff;
mod options;
mod peers;
mod report;
mod scene;
mod tile_set;
mod timing;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use benches::BENCHES;
use options::Options;
use report::Report;
use scene::{Case, Scene};

fn main() -> ExitCode {
    let options = match Options::parse() {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error:#}");
            return ExitCode::from(2);
        }
    };
    run(&options).map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(options: &Options) -> Result<()> {
    ensure!(!cfg!(debug_assertions), "a debug build measures nothing; run `cargo xtask compare`");
    // Everything runs on this one thread, unless it asks for more.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let mut runner = Runner { options, scenes: Vec::new(), failures: 0 };
    match &options.child {
        Some(side) => runner.bake_once(side),
        None if options.diff => runner.diff(),
        None if options.accuracy => runner.accuracy(),
        None => runner.measure()?,
    }
    ensure!(runner.failures == 0, "{} of the rows failed", runner.failures);
    Ok(())
}

struct Runner<'a> {
    options: &'a Options,
    /// Kept, so that no level is read or baked twice.
    scenes: Vec<Scene>,
    failures: usize,
}

impl Runner<'_> {
    fn measure(&mut self) -> Result<()> {
        let options = self.options;
        let mut report = Report::new(options.json);
        for &bench in &options.benches {
            for case in options.cases(bench) {
                if let Some(row) = self.attempt(bench.name, &case, |at| (bench.run)(at, options)) {
                    report.add(bench, case.label, row);
                }
            }
            report.end_bench(bench);
        }
        report.summarize(&options.benches);
        if let Some(path) = &options.chart {
            std::fs::write(path, chart::draw(&report.stages()))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    fn bake_once(&mut self, side: &str) {
        for case in self.options.cases(&BENCHES[0]) {
            self.attempt("bake", &case, |scene| benches::bake_once(side, scene));
        }
    }

    fn accuracy(&mut self) {
        for case in self.options.cases(&benches::EXACT) {
            self.attempt("accuracy", &case, |scene| accuracy::print(&case.label, scene));
        }
    }

    fn diff(&mut self) {
        for case in self.options.cases(&BENCHES[0]) {
            if let Some(repaired) = self.attempt("diff", &case, diff::same_stages) {
                println!("{}: {}", case.label, diff::verdict(repaired));
            }
        }
    }

    /// Does the work on the case's scene. A failure is told and counted, and the run goes on.
    fn attempt<T>(
        &mut self,
        name: &str,
        case: &Case,
        work: impl FnOnce(&Scene) -> Result<T>,
    ) -> Option<T> {
        if !case.source.is_present() {
            eprintln!("skipped {name} on {}: the level is not in ../shared/corpus", case.label);
            return None;
        }
        let result = self.scene(case).and_then(work).inspect_err(|error| {
            eprintln!("error: {name} on {}: {error:#}", case.label);
        });
        self.failures += usize::from(result.is_err());
        result.ok()
    }

    fn scene(&mut self, case: &Case) -> Result<&Scene> {
        let settings = options::settings(self.options.scale, case.tile_size);
        let same = |scene: &Scene| scene.source == case.source && *scene.settings() == settings;
        let index = self.scenes.iter().position(same).unwrap_or(self.scenes.len());
        if index == self.scenes.len() {
            self.scenes.push(Scene::load(&case.source, &settings)?);
        }
        Ok(&self.scenes[index])
    }
}
