//! The `walkable` command: a thin shell over the library of the same name.

mod build;
mod check;
mod convert;
mod demo;
mod draw;
mod failure;
mod info;
mod input;
mod output;
mod query;
mod settings;
mod view;
mod walk;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, Result};
use output::Report;

/// Bake navigation meshes from levels, and find paths on them.
#[derive(Parser)]
#[command(
    name = "walkable",
    version,
    after_help = "Start with `walkable demo`, which needs no file."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// The number of threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024), help_heading = "Global options")]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Bake levels (.obj, .gset, .gltf, .glb) into a navmesh
    Build(build::Build),
    /// Bake a level, and list what is likely to keep agents from their goals
    Check(check::Check),
    /// Describe a level or a navmesh
    Info(info::Info),
    /// Find a route between two points
    Path(walk::Path),
    /// Move a point, sliding along walls
    Slide(walk::Slide),
    /// Answer requests in JSON Lines from standard input
    Query(query::Query),
    /// Convert any navmesh to .nav, RecastDemo's .bin or .obj
    Convert(convert::Convert),
    /// Join bakes of tile ranges into one navmesh
    Merge(convert::Merge),
    /// Draw a navmesh, or any stage of a level's bake, as a picture
    Draw(draw::Draw),
    /// Look at a level or a navmesh in the browser: tune the bake, and try queries
    View(view::View),
    /// Bake a built-in level, find a path on it and slide along a wall
    Demo(demo::Demo),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(arguments: Arguments) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.unwrap_or(0).into())
        .build_global();
    pool.map_err(|error| {
        Failure::new(
            "io",
            format!("cannot start the threads: {error}; ask for fewer with --threads"),
        )
    })?;
    let report: Report = match arguments.command {
        Command::Build(command) => command.run()?,
        Command::Check(command) => command.run()?,
        Command::Info(command) => command.run()?,
        Command::Path(command) => command.run()?,
        Command::Slide(command) => command.run()?,
        Command::Convert(command) => command.run()?,
        Command::Merge(command) => command.run()?,
        Command::Draw(command) => command.run()?,
        Command::Demo(command) => command.run()?,
        Command::View(command) => return command.run(arguments.json),
        Command::Query(command) => return command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "walkable", &mut script);
            return Ok(output::print(String::from_utf8_lossy(&script).trim_end())?);
        }
    };
    report.print(arguments.json)
}
