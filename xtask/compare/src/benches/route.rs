//! The default route, as a user meets it: each side on its own bake, from two points.

use anyhow::{Result, ensure};
use walkable::{Nav, PathOptions, Route};

use super::Row;
use super::shared::{Sampler, distance, each};
use crate::cpp;
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Work, in_turns};

type Trip = [[f32; 3]; 2];

/// With `ON_GROUND` ours follows the ground, and the C++ looks up a height every meter.
pub fn route<const ON_GROUND: bool>(scene: &Scene, options: &Options) -> Result<Row> {
    let (nav, mut theirs) = (scene.exact()?, cpp::Query::new(scene.cpp()?)?);
    let (trips, note) = trips(nav, &mut theirs, scene.meter())?;
    let bytes = nav.to_bytes();
    let sides: Vec<Work<'_>> = vec![
        // Just opened, so that whatever a first route has to wait for is timed.
        Box::new(|| time_ours(&Nav::from_bytes(&bytes)?, &trips, ON_GROUND)),
        their_work(theirs, nav, &trips, ON_GROUND.then(|| scene.meter())),
    ];
    Ok(Row::new(&in_turns(options.seconds, sides)?, trips.len(), &[], note))
}

fn time_ours(nav: &Nav, trips: &[Trip], on_ground: bool) -> Result<f64> {
    let query = nav.query().with_path_options(PathOptions::new().with_follow_ground(on_ground));
    let mut route = Route::default();
    each(trips, |&[from, to]| query.path_into(from, to, &mut route))()
}

/// With a `step`, it also looks up a height after each.
fn their_work<'a>(
    mut theirs: cpp::Query<'a>,
    nav: &Nav,
    trips: &'a [Trip],
    step: Option<f32>,
) -> Work<'a> {
    let extents = nav.agent_size().extents();
    each(trips, move |&[from, to]| {
        let [from, to] = [theirs.nearest(from, extents)?, theirs.nearest(to, extents)?];
        match step {
            Some(step) => theirs.path_on_ground(from, to, step).map(<[_]>::len),
            None => theirs.path(from, to).map(|it| it.corners.len()),
        }
    })
}

/// Trips from anywhere to anywhere that both sides complete, and how long their routes are.
fn trips(nav: &Nav, theirs: &mut cpp::Query<'_>, meter: f32) -> Result<(Vec<Trip>, String)> {
    let count = (4_000_000 / nav.mesh().polygon_count()).clamp(100, 1000);
    let mut sampler = Sampler::new(nav.mesh());
    let (mut trips, mut ours_over, mut theirs_over) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..100 * count {
        let [(from, start), (to, end)] =
            [sampler.on_both(nav, theirs)?, sampler.on_both(nav, theirs)?];
        if !nav.query().reachable(from, to)? {
            continue;
        }
        let arrives =
            |points: &&[[f32; 3]]| points.last().is_some_and(|&it| distance(it, to) < meter);
        let Some(points) = theirs.path_on_ground(start, end, meter).filter(arrives) else {
            continue;
        };
        let route = nav.path(from, to)?;
        let walked = points.windows(2).map(|leg| distance(leg[0], leg[1])).sum::<f32>();
        theirs_over.push(walked.max(meter) / route.length().max(meter));
        let shortest = nav.query().with_shortest(true).path(from, to)?;
        let [own, least] = [route, shortest].map(|it| it.length().max(meter));
        ours_over.push(own / least);
        trips.push([from, to]);
        if trips.len() == count {
            break;
        }
    }
    ensure!(trips.len() == count, "only {} of {count} trips were found", trips.len());
    let [[mean, worst], [their_mean, their_worst]] = [ours_over, theirs_over].map(|ratios| {
        let excesses = ratios.iter().map(|ratio| 100.0 * (ratio - 1.0));
        [excesses.clone().sum::<f32>() / count as f32, excesses.fold(0.0, f32::max)]
    });
    let note = format!(
        "{mean:.2}% over the shortest, {worst:.1}% at worst; the C++'s {their_mean:.1}% over ours, {their_worst:.0}% at worst"
    );
    ensure!(mean < 0.5 && worst < 3.0, "{note}");
    Ok((trips, note))
}
