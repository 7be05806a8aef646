//! Walkable's development tasks.

mod same_bits;

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str = "\
Usage: cargo xtask TASK

  compare [OPTIONS] [LEVEL...]  Time Walkable against Recast/Detour and its peers (see its --help)
  level NAME OUT.obj            Write a generated level: village, city, terrain or world
  soak [MOVES]                  Hold random slides to every invariant: 10 million by default
  package OUT [c|python|js]...  Build the packages for other languages; all of them by default
  package --header              Generate the C header again
  same-bits                     Check that results are the same here, on ARM and in WebAssembly
  api-check BASE                Check that the public API has not broken since the commit BASE";

type Outcome = Result<ExitCode, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compare", ref rest @ ..] => compare(rest),
        ["level", name, out] => level(name, Path::new(out)),
        ["soak"] => soak("10000000"),
        ["soak", moves] => soak(moves),
        ["package", ref rest @ ..] => {
            run(cargo(&["run", "--locked", "--package", "walkable-package", "--"]).args(rest))
        }
        ["same-bits"] => same_bits::same_bits(),
        ["api-check", base] => api_check(base),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(ExitCode::SUCCESS)
        }
        _ => {
            eprintln!("{USAGE}");
            Ok(ExitCode::from(2))
        }
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn compare(arguments: &[&str]) -> Outcome {
    let mut command = cargo(&["run", "--release", "--manifest-path"]);
    command.arg(root().join("xtask/compare/Cargo.toml")).arg("--").args(arguments);
    // Otherwise an installed Recast, built with unknown flags, would be linked in preference.
    run(command.env("RECAST_VENDOR", "true"))
}

fn level(name: &str, out: &Path) -> Outcome {
    let soup = walkable_benches::generate(name).ok_or_else(|| {
        format!("there is no level {name:?}; choose from {}", walkable_benches::LEVELS.join(", "))
    })?;
    File::create(out)
        .and_then(|file| soup.write_obj(file))
        .map_err(|error| format!("cannot write {}: {error}", out.display()))?;
    println!("wrote {} triangles to {}", soup.triangles.len(), out.display());
    Ok(ExitCode::SUCCESS)
}

/// Runs the slide crate's own property test, for longer than its test suite can afford.
fn soak(moves: &str) -> Outcome {
    moves.parse::<usize>().map_err(|_| format!("MOVES must be a whole number, not {moves:?}"))?;
    let mut command = cargo(&["test", "--release", "--package", "walkable-slide", "--test"]);
    command.args(["slide", "--", "--ignored", "--nocapture", "--exact", "properties::soak"]);
    command.env("WALKABLE_SOAK_MOVES", moves).current_dir(root());
    let report = String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?;
    print!("{report}");
    // Cargo also succeeds when no test has that name.
    if !report.contains("ok. 1 passed") {
        return Err("the soak did not pass".into());
    }
    println!("{moves} moves broke no invariant");
    Ok(ExitCode::SUCCESS)
}

fn api_check(base: &str) -> Outcome {
    if !cargo(&["semver-checks", "--version"]).output()?.status.success() {
        return Err(
            "cargo-semver-checks is missing; run `cargo install cargo-semver-checks`".into()
        );
    }
    // Judged as a minor release, so that raising the version cannot excuse a break.
    let mut command = cargo(&["semver-checks", "--workspace", "--release-type", "minor"]);
    // A crate that is newer than the base has nothing to break.
    for entry in std::fs::read_dir(root().join("crates"))? {
        let name = entry?.file_name().display().to_string();
        let mut lookup = Command::new("git");
        let listing = lookup
            .args(["ls-tree", base, &format!("crates/{name}")])
            .current_dir(root())
            .output()?;
        if listing.status.success() && listing.stdout.is_empty() {
            command.args(["--exclude", &format!("walkable-{name}")]);
        }
    }
    run(command.args(["--baseline-rev", base]).current_dir(root()))
}

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments);
    command
}

/// Runs the command and takes on its exit status.
fn run(command: &mut Command) -> Outcome {
    let code = command.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
