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
  package OUT [LANGUAGE]...     Build the packages for c, csharp, python and js; all by default
  package --generate            Generate the C header and the C# declarations again
  same-bits                     Check that results are the same here, on ARM and in WebAssembly";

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
    command.env("RECAST_VENDOR", "true");
    // We pick the processor's best instructions at run time, so the C++ gets them too. Fused
    // multiplies would give it other navmeshes than RecastDemo's.
    run(command.env("CXXFLAGS", "-march=native -ffp-contract=off"))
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
