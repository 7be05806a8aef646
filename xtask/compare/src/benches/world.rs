//! A part of a large world against the whole, through the command line: opening it, and baking it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use walkable_benches::Soup;

use super::Row;
use super::fresh::{command_line, peak, reading, reply};
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns};

const REGION_RADIUS: f32 = 100.0;

/// From the start of `walkable query` to its first answer: the seconds, or else the peak memory.
pub fn stream<const SECONDS: bool>(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = TempDir::new()?;
    let path = folder.path().join("world.nav");
    let settings = scene.bake_settings().with_dynamic(true).with_keep_ground(true);
    let nav = walkable::bake(&scene.level, &settings)?;
    nav.save(&path)?;
    // Where polygons are densest, which is the dearest region to load.
    let tile = nav.mesh().tiles().max_by_key(|tile| tile.polygon_count()).context("no tile")?;
    let at = nav.mesh().tile_polygons(tile.coord()).next().context("no polygon")?.center();
    let load = json!({"op": "load", "at": at, "radius": REGION_RADIUS * scene.meter()});
    let requests = format!("{load}\n{}\n", json!({"op": "ground", "at": at}));
    let binary = command_line()?;
    let side = |flags: &'static [&'static str]| -> Work<'_> {
        let mut command = Command::new(&binary);
        command.arg("query").arg(&path).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped());
        let requests = &requests;
        Box::new(move || {
            let start = Clock::Wall.seconds();
            let mut child = command.spawn()?;
            child.stdin.as_ref().context("no input")?.write_all(requests.as_bytes())?;
            let output = BufReader::new(child.stdout.take().context("no output")?);
            let answer = output.lines().nth(1).context("no answer")??;
            let costs = [Some(Clock::Wall.seconds() - start), peak(child.id()).map(|it| it as f64)];
            child.wait()?;
            ensure!(answer.contains("point"), "the ground was not found: {answer}");
            costs[usize::from(!SECONDS)].context("this system does not tell the peak memory")
        })
    };
    let costs = in_turns(options.seconds, vec![side(&["--empty"]), side(&[])])?;
    let note = format!("{} m across; dynamic, with the ground kept", 2.0 * REGION_RADIUS);
    Ok(Row::new(&costs, 1, &[], note))
}

/// `ms.build` after a house has been moved, with `--reuse` and without.
pub fn reuse(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = TempDir::new()?;
    let binary = command_line()?;
    let build = |level: &str, output: &str| {
        let mut command = Command::new(&binary);
        command.current_dir(folder.path()).args(["build", level, "-o", output, "--json"]);
        command.arg("--like-recast");
        command.arg(format!("--tile-size={}", scene.layout.tile_cells().unwrap_or(0)));
        command
    };
    write_with_house(scene, 0.0, &folder.path().join("before.obj"))?;
    write_with_house(scene, 20.0, &folder.path().join("after.obj"))?;
    reply(&mut build("before.obj", "before.nav"))?;
    let mut again = build("after.obj", "again.nav");
    again.arg("--reuse=before.nav");
    let baked: Value = reply(&mut again)?["tiles_baked"].take();
    let milliseconds =
        in_turns(options.seconds, reading("/ms/build", [again, build("after.obj", "fresh.nav")]))?;
    let [again, fresh] =
        ["again.nav", "fresh.nav"].map(|name| std::fs::read(folder.path().join(name)));
    ensure!(again? == fresh?, "the bake that reused another is not a fresh one");
    Ok(Row::new(&milliseconds, 1000, &[], format!("{baked} tiles baked")))
}

/// The level with four walls of 10 m, `shift` meters east of its middle and as high as it is.
fn write_with_house(scene: &Scene, shift: f32, path: &Path) -> Result<()> {
    let mut soup =
        Soup { vertices: scene.level.vertices().into(), triangles: scene.level.triangles().into() };
    let [low, high] = scene.level.bounds();
    let first = soup.vertices.len() as u32;
    for (offset, side) in [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]].into_iter().zip(0..)
    {
        let x = low[0].midpoint(high[0]) + (offset[0] + shift) * scene.meter();
        let z = low[2].midpoint(high[2]) + offset[1] * scene.meter();
        soup.vertices.extend([[x, low[1], z], [x, high[1], z]]);
        let [own, next] = [side, (side + 1) % 4].map(|corner| first + 2 * corner);
        soup.triangles.extend([[own, next, next + 1], [own, next + 1, own + 1]]);
    }
    Ok(soup.write_obj(std::fs::File::create(path)?)?)
}
