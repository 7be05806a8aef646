//! Detour's own search in `walkable-detour`, on one navmesh that every side loads.

use anyhow::{Result, ensure};
use walkable_detour::{Link, Location, NavMesh, Path, PathOptions, Search};

use super::Row;
use super::shared::{
    self, FILTER, Sampler, agreement, distance, each, export_to_cpp, ground_length, in_cpp,
};
use crate::cpp;
use crate::options::Options;
use crate::peers::navmesh_rs;
use crate::scene::Scene;
use crate::timing::{Clock, in_turns, timed};

/// One thread's memory for finding paths.
#[derive(Default)]
struct Finder {
    search: Search,
    path: Path,
}

impl Finder {
    fn find(&mut self, mesh: &NavMesh, [from, to]: [Location; 2]) -> Result<&Path> {
        self.search.find_path(mesh, from, to, &FILTER, PathOptions::new(), &mut self.path)?;
        Ok(&self.path)
    }
}

pub fn plain(scene: &Scene, options: &Options) -> Result<Row> {
    against_peers(scene.navmesh()?, scene.meter(), options)
}

/// The same with short one-way and two-way links all over the level.
pub fn with_links(scene: &Scene, options: &Options) -> Result<Row> {
    let bare = scene.navmesh()?;
    let meter = scene.meter();
    let mut mesh = bare.clone();
    let mut sampler = Sampler::new(bare);
    sampler.rng.seed(2);
    for id in 0..100 + bare.polygon_count() as u32 / 20 {
        let start = sampler.location()?.point();
        let aim = sampler.near(start, [6.0 * meter; 3]);
        if let Ok(end) = bare.nearest(aim, [3.0 * meter; 3], &FILTER) {
            let link = Link::new(id, start, end.point(), 0.6 * meter).with_flags(1);
            mesh.add_link(link.with_both_ways(id % 2 == 0))?;
        }
    }
    let mut finder = Finder::default();
    let mut linked = 0;
    for trip in trips(&mesh)? {
        let waypoints = finder.find(&mesh, trip)?.waypoints();
        linked += usize::from(waypoints.iter().any(|waypoint| waypoint.link_id().is_some()));
    }
    ensure!(linked > 0, "no path takes a link, so nothing about links was compared");
    let row = against_peers(&mesh, meter, options)?;
    Ok(Row { note: format!("{}; {linked} take a link", row.note), ..row })
}

/// Two threads that each find all of the paths on one navmesh, against one thread.
pub fn two_threads(scene: &Scene, options: &Options) -> Result<Row> {
    let mesh = scene.navmesh()?;
    let pool = shared::two_threads()?;
    let trips = trips(mesh)?;
    let find_all = || {
        let mut finder = Finder::default();
        trips.iter().try_for_each(|&trip| finder.find(mesh, trip).map(drop))
    };
    let sides = vec![
        timed(Clock::Wall, || pool.broadcast(|_| find_all()).into_iter().collect::<Result<()>>()),
        timed(Clock::Wall, || find_all().and_then(|()| find_all())),
    ];
    let note = "one shared navmesh".into();
    Ok(Row::new(&in_turns(options.seconds, sides)?, 2 * trips.len(), &[], note))
}

fn trips(mesh: &NavMesh) -> Result<Vec<[Location; 2]>> {
    let count = (4_000_000 / mesh.polygon_count().max(1)).clamp(100, 2000);
    Sampler::new(mesh).many(count, Sampler::trip)
}

fn against_peers(mesh: &NavMesh, meter: f32, options: &Options) -> Result<Row> {
    let exported = export_to_cpp(mesh)?;
    let ported = navmesh_rs::load(mesh)?;
    let mut theirs = cpp::Query::new(&exported)?;
    let mut port = navmesh_rs::Query::new(&ported, mesh)?;
    let mut finder = Finder::default();
    let mut inputs = Vec::new();
    let mut verdicts = Vec::new();
    for [from, to] in trips(mesh)? {
        let places = [in_cpp(&theirs, mesh, from)?, in_cpp(&theirs, mesh, to)?];
        // A search that the C++ gives up for want of nodes is not the same work.
        let Some(expected) = theirs.path(places[0], places[1]) else { continue };
        verdicts.push(judge(finder.find(mesh, [from, to])?, &expected, meter));
        inputs.push(([from, to], places, [port.locate(from)?, port.locate(to)?]));
    }
    let mut note = agreement(verdicts.iter().map(|verdict| Ok(*verdict != Verdict::Different)))?;
    let straighter = verdicts.iter().filter(|&verdict| *verdict == Verdict::Straighter).count();
    if straighter > 0 {
        note += &format!(" ({straighter} without Detour's false corners)");
    }
    let mut sides = vec![
        each(&inputs, |&(trip, ..)| finder.find(mesh, trip).map(|path| path.waypoints().len())),
        each(&inputs, |&(_, [from, to], _)| theirs.path(from, to).map(|it| it.corners.len())),
    ];
    if options.rust_peers {
        sides.push(each(&inputs, |&(.., [from, to])| port.path(from, to)));
    }
    Ok(Row::new(&in_turns(options.seconds, sides)?, inputs.len(), &[navmesh_rs::NAME], note))
}

/// How one of our paths compares with Detour's.
#[derive(PartialEq)]
enum Verdict {
    Same,
    /// Two tiles round their border differently, and Detour's funnel turns at the crack between
    /// them. Ours goes through as many polygons to the same end, by a way that is no longer.
    Straighter,
    Different,
}

fn judge(path: &Path, theirs: &cpp::Route<'_>, meter: f32) -> Verdict {
    let ours: Vec<_> = path.points().collect();
    let close = |(a, b): (&[f32; 3], &[f32; 3])| distance(*a, *b) < 1e-2 * meter;
    if ours.len() == theirs.corners.len() && ours.iter().zip(theirs.corners).all(close) {
        Verdict::Same
    } else if path.polygons().len() == theirs.polygons
        && ours.last().zip(theirs.corners.last()).is_some_and(close)
        && ground_length(&ours) < ground_length(theirs.corners) + 1e-2 * meter
    {
        Verdict::Straighter
    } else {
        Verdict::Different
    }
}
