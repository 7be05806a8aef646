//! Times a path, for comparison with other languages. It takes a `.nav`, or else bakes the yard.

use std::time::Instant;

use walkable::{Level, Nav, Result, Route, Settings};
use walkable_requests::shared::{Among, random_point};

fn main() -> Result<()> {
    let yard = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/yard.obj");
    let nav = match std::env::args_os().nth(1) {
        Some(path) => Nav::open(path)?,
        None => walkable::bake(&Level::open(yard)?, &Settings::unreal())?,
    };
    let query = nav.query();
    let point = |seed| random_point(nav.query(), seed, Among::All);
    let trip = |seed| Ok([point(seed)?, point(seed + 1000)?]);
    let trips = (0..1000).map(trip).collect::<Result<Vec<_>>>()?;
    let (mut route, mut best, whole) = (Route::default(), f64::INFINITY, Instant::now());
    while whole.elapsed().as_secs() < 1 {
        let round = Instant::now();
        for &[from, to] in &trips {
            query.path_into(from, to, &mut route)?;
        }
        best = best.min(round.elapsed().as_secs_f64());
    }
    println!("{:.3} µs for a path from Rust", 1000.0 * best);
    Ok(())
}
