//! From triangles in memory to a navmesh that is ready for queries.

use std::ops::ControlFlow;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use walkable::Nav;
use walkable_detour::{NavMesh, Tile, TileGrid};
use walkable_recast::Stage;

use super::{Row, Unit, shared};
use crate::options::Options;
use crate::report::amount;
use crate::scene::Scene;
use crate::timing::{Clock, Laps, STEP_NAMES, Step, StepTimes, Work, in_turns, timed};
use crate::{cpp, diff, peers};

/// A name, and a bake that returns its number of polygons.
type Peer = (&'static str, fn(&Scene) -> Result<usize>);

const RUST_PEERS: &[Peer] =
    &[(peers::navmesh_rs::NAME, peers::navmesh_rs::bake), ("rerecast", peers::rerecast::bake)];

pub fn one_thread(scene: &Scene, options: &Options) -> Result<Row> {
    let polygons = scene.navmesh()?.polygon_count();
    let note = format!("{polygons} polygons, {}", diff::verdict(diff::same_stages(scene)?));
    let [mut ours, mut theirs] = [[f64::INFINITY; STEP_NAMES.len()]; 2];
    let mut sides = vec![
        timed(Clock::Processor, || scene.bake()),
        timed(Clock::Processor, || {
            let mut laps = Laps::start();
            let navmesh = cpp::Baker::new(scene).bake(&mut laps)?;
            keep_best(&mut theirs, laps.times);
            about_as_many(navmesh.polygon_count(), polygons, "the C++").map(|()| navmesh)
        }),
    ];
    let rust_peers = if options.rust_peers { RUST_PEERS } else { &[] };
    sides.extend(rust_peers.iter().map(|&(name, bake)| {
        let work = timed(Clock::Processor, move || about_as_many(bake(scene)?, polygons, name));
        may_fail(name, work)
    }));
    sides.push(timed(Clock::Processor, || our_stages(scene).map(|new| keep_best(&mut ours, new))));
    let costs = in_turns(options.seconds, sides)?;
    let names: Vec<_> = rust_peers.iter().map(|peer| peer.0).collect();
    Ok(Row { stages: Some([ours, theirs]), ..Row::new(&costs, 1, &names, note) })
}

pub fn two_threads(scene: &Scene, options: &Options) -> Result<Row> {
    let pool = shared::two_threads()?;
    let (level, settings) = (&scene.level, scene.bake_settings());
    let bake = || anyhow::Ok(pool.install(|| walkable::bake(level, &settings))?);
    let same = bake()?.mesh().tiles().eq(scene.navmesh()?.tiles());
    ensure!(same, "two threads bake another navmesh than one");
    let sides = vec![
        timed(Clock::Wall, bake),
        timed(Clock::Processor, || cpp::Baker::new(scene).bake(&mut Laps::start())),
    ];
    let note = "the same tiles as on 1 thread".into();
    Ok(Row::new(&in_turns(options.seconds, sides)?, 1, &[], note))
}

/// A bake that generates links, against one that does not.
pub fn jumps(scene: &Scene, options: &Options) -> Result<Row> {
    let [down, up, across] = [5.0, 1.8, 4.0].map(|meters| meters * scene.meter());
    let settings =
        scene.bake_settings().with_jump_down(down).with_jump_up(up).with_jump_across(across);
    let bake = || Ok(walkable::bake(&scene.level, &settings)?);
    let note = format!("{} links", bake()?.links().count());
    let sides = vec![timed(Clock::Processor, bake), timed(Clock::Processor, || scene.bake())];
    Ok(Row::new(&in_turns(options.seconds, sides)?, 1, &[], note))
}

/// The default bake for three agents that differ in radius, against that for the narrowest.
pub fn three_agents(scene: &Scene, options: &Options) -> Result<Row> {
    let one = scene.default_settings();
    let sizes = [("guard", 1.0), ("horse", 1.5), ("ogre", 2.5)];
    let three = sizes.into_iter().fold(one.clone(), |settings, (name, times)| {
        settings.with_agent(name, times * one.agent_radius(), one.agent_height(), one.agent_climb())
    });
    let bake =
        |settings| timed(Clock::Processor, move || Ok(walkable::bake(&scene.level, settings)?));
    Ok(Row::new(&in_turns(options.seconds, vec![bake(&three), bake(&one)])?, 1, &[], String::new()))
}

/// Opening the default bake's file, against baking it again.
pub fn load(scene: &Scene, options: &Options) -> Result<Row> {
    let folder = tempfile::TempDir::new()?;
    let path = folder.path().join("level.nav");
    scene.exact()?.save(&path)?;
    let same = Nav::open(&path)?.mesh().tiles().eq(scene.exact()?.mesh().tiles());
    ensure!(same, "the navmesh that was loaded is not the one that was saved");
    let sides = vec![
        timed(Clock::Processor, || Ok(Nav::open(&path)?)),
        timed(Clock::Processor, || Ok(walkable::bake(&scene.level, &scene.default_settings())?)),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, 1, &[], "on 1 thread".into()))
}

/// That file, against the C++'s tiles and the buffers of a binary glTF of the level.
pub fn file_size(scene: &Scene, _: &Options) -> Result<Row> {
    let level = size_of_val(scene.level.vertices()) + size_of_val(scene.level.triangles());
    let sizes = [scene.exact()?.to_bytes().len(), level + scene.cpp()?.byte_count()];
    let note = format!("the level takes {}", amount(level as f64, Unit::Bytes));
    Ok(Row::new(&sizes.map(|it| it as f64), 1, &[], note))
}

/// A bystander's failure is told once, and leaves it with an infinite cost.
fn may_fail<'a>(name: &'a str, mut work: Work<'a>) -> Work<'a> {
    let mut failed = false;
    Box::new(move || {
        let tell = |error: &_| eprintln!("note: {name} failed: {error:#}");
        let cost = if failed { None } else { work().inspect_err(tell).ok() };
        failed = cost.is_none();
        Ok(cost.unwrap_or(f64::INFINITY))
    })
}

fn our_stages(scene: &Scene) -> Result<StepTimes> {
    let laps = Mutex::new(Laps::start());
    let end = |step| laps.lock().expect("timing cannot panic").end(step);
    let baked = scene.baker()?.bake_with_progress(|progress| {
        end(match progress.stage {
            Stage::Rasterize => Step::Rasterize,
            Stage::Filter => Step::Filter,
            Stage::Compact => Step::Compact,
            Stage::Erode => Step::Erode,
            Stage::Regions => Step::Regions,
            Stage::Contours => Step::Contours,
            Stage::PolyMesh => Step::Polygons,
            _ => Step::Detail,
        });
        ControlFlow::Continue(())
    })?;
    let tiles = baked.iter().filter_map(|tile| Tile::from_baked(tile, |_| (0, 1)).transpose());
    let tiles = tiles.collect::<Result<Vec<_>, _>>()?;
    let _navmesh = NavMesh::from_tiles(TileGrid::from_layout(&scene.layout)?, tiles)?;
    end(Step::NavMesh);
    Ok(laps.into_inner()?.times)
}

fn keep_best(best: &mut StepTimes, new: StepTimes) {
    *best = std::array::from_fn(|step| best[step].min(new[step]));
}

/// The peers filter ledges in slightly different ways, so their meshes are alike but not equal.
fn about_as_many(theirs: usize, ours: usize, peer: &str) -> Result<()> {
    ensure!(theirs.abs_diff(ours) <= 5 + ours / 10, "{peer} made {theirs} polygons, and we {ours}");
    Ok(())
}
