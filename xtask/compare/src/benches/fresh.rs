//! What only a new process can show: the first bake, and peak memory.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use walkable_benches::Soup;

use super::Row;
use crate::cpp;
use crate::options::Options;
use crate::scene::{Scene, Source, workspace};
use crate::timing::{Clock, Laps, Work, in_turns};

pub fn first_bake<const THREADS: usize>(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = TempDir::new()?;
    let level = level_file(scene, folder.path())?;
    let mut ours = build_command(&level, folder.path(), scene, THREADS)?;
    ours.arg("--like-recast");
    let settings = scene.settings();
    for (flag, value) in [
        ("--tile-size", scene.layout.tile_cells().unwrap_or(0) as f32),
        ("--cell-size", settings.cell_size()),
        ("--cell-height", settings.cell_height()),
        ("--edge-max-length", settings.edge_max_length()),
    ] {
        ours.args([flag, &value.to_string()]);
    }
    let polygons = scene.navmesh()?.polygon_count();
    ensure!(reply(&mut ours)?["polygons"] == polygons, "`walkable build` baked another navmesh");
    let commands = [ours, child("cpp", &level, scene, options)?];
    let milliseconds = in_turns(options.seconds, reading("/ms/build", commands))?;
    Ok(Row::new(&milliseconds, 1000, &[], "`ms.build` of `walkable build --json`".into()))
}

/// Our default bake, which is told only the agent's size, against the C++ for the same agent.
pub fn first_exact_bake<const THREADS: usize>(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = TempDir::new()?;
    let level = level_file(scene, folder.path())?;
    let ours = build_command(&level, folder.path(), scene, THREADS)?;
    let mut commands = [ours, child("cpp", &level, scene, options)?];
    let [ours, theirs] = [reply(&mut commands[0])?, reply(&mut commands[1])?];
    let note = format!("{} polygons, and the C++ {}", ours["polygons"], theirs["polygons"]);
    let milliseconds = in_turns(options.seconds, reading("/ms/build", commands))?;
    Ok(Row::new(&milliseconds, 1000, &[], note))
}

/// `walkable build` for the scene's agent.
fn build_command(level: &Path, folder: &Path, scene: &Scene, threads: usize) -> Result<Command> {
    let mut build = Command::new(command_line()?);
    build.arg("build").arg(level).arg("-o").arg(folder.join("out.nav"));
    build.args(["--json", "--fan-faces", "--threads", &threads.to_string()]);
    let settings = scene.settings();
    for (flag, value) in [
        ("--agent-height", settings.agent_height()),
        ("--agent-radius", settings.agent_radius()),
        ("--agent-climb", settings.agent_climb()),
    ] {
        build.args([flag, &value.to_string()]);
    }
    Ok(build)
}

pub fn peak_memory(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = TempDir::new()?;
    let level = level_file(scene, folder.path())?;
    let commands = [child("ours", &level, scene, options)?, child("cpp", &level, scene, options)?];
    let note = "resident, on 1 thread, with the level".into();
    Ok(Row::new(&in_turns(0.0, reading("/peak", commands))?, 1, &[], note))
}

/// The work of `--child`: bakes once, and prints the time and the peak memory.
pub fn bake_once(side: &str, scene: &Scene) -> Result<()> {
    let start = Clock::Wall.seconds();
    let polygons = match side {
        "cpp" => cpp::Baker::new(scene).bake(&mut Laps::start())?.polygon_count(),
        _ => scene.bake()?.mesh().polygon_count(),
    };
    let milliseconds = 1000.0 * (Clock::Wall.seconds() - start);
    println!(
        "{}",
        json!({"polygons": polygons, "ms": {"build": milliseconds}, "peak": peak(std::process::id())})
    );
    Ok(())
}

/// The most bytes that a process has had resident, where Linux's `/proc` tells.
pub fn peak(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}

fn child(side: &str, level: &Path, scene: &Scene, options: &Options) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--child", side, "--scale", &options.scale.to_string(), "--tile-size"]);
    command.arg(scene.layout.tile_cells().unwrap_or(0).to_string()).arg(level);
    Ok(command)
}

fn level_file(scene: &Scene, folder: &Path) -> Result<PathBuf> {
    let path = match &scene.source {
        Source::File(path)
            if !scene.source.is_scaled() && path.extension().is_some_and(|it| it == "obj") =>
        {
            path.clone()
        }
        _ => {
            let vertices = scene.level.vertices();
            let triangles = scene.level.triangles();
            let soup = Soup { vertices: vertices.into(), triangles: triangles.into() };
            let path = folder.join("level.obj");
            soup.write_obj(std::fs::File::create(&path)?)?;
            path
        }
    };
    Ok(path)
}

/// Builds `walkable` as a user would, and returns where it is.
pub fn command_line() -> Result<PathBuf> {
    let mut build = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    build.args(["build", "--quiet", "--release", "--package", "walkable-cli"]);
    build.arg("--message-format=json-render-diagnostics").current_dir(workspace());
    let output = build.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the command line does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut built =
        messages.filter_map(|message| Some(message.ok()?["executable"].as_str()?.into()));
    built.next().context("cargo built no executable")
}

/// For each command, work that costs the number at `pointer` in its reply.
pub fn reading(pointer: &'static str, commands: [Command; 2]) -> Vec<Work<'static>> {
    let work = |mut command| -> Work<'static> {
        Box::new(move || {
            let number = reply(&mut command)?.pointer(pointer).and_then(Value::as_f64);
            number.with_context(|| format!("{command:?} reported no {pointer}"))
        })
    };
    commands.map(work).into()
}

pub fn reply(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed: {complaint}");
    Ok(serde_json::from_slice(&output.stdout)?)
}
