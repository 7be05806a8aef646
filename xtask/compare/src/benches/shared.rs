//! What the benches have in common: seeded inputs, the C++'s copy of our navmesh, and agreement.

use std::hint::black_box;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use rayon::{ThreadPool, ThreadPoolBuilder};
use walkable::Nav;
use walkable_detour::{Location, NavMesh, RefWidth, StandardFilter};

use crate::cpp;
use crate::tile_set::TileSet;
use crate::timing::{Clock, Work, timed};

pub static FILTER: StandardFilter = StandardFilter::new();

/// The share of answers that may differ: Detour has faults that we do not copy, and a point on an
/// edge can be given to either polygon.
const MOST_DIFFERENT: f64 = 0.01;

pub fn two_threads() -> Result<ThreadPool> {
    Ok(ThreadPoolBuilder::new().num_threads(2).build()?)
}

/// The same random inputs on every run.
pub struct Sampler<'a> {
    mesh: &'a NavMesh,
    pub rng: Rng,
}

impl<'a> Sampler<'a> {
    pub fn new(mesh: &'a NavMesh) -> Self {
        Self { mesh, rng: Rng::with_seed(1) }
    }

    pub fn location(&mut self) -> Result<Location> {
        Ok(self.mesh.random_point(&FILTER, || self.rng.f32())?)
    }

    /// Two locations anywhere on the mesh, with a way from the first to the second.
    pub fn trip(&mut self) -> Result<[Location; 2]> {
        loop {
            let (from, to) = (self.location()?, self.location()?);
            if self.mesh.reachable(from, to)? {
                return Ok([from, to]);
            }
        }
    }

    /// A point on our floor, and the C++'s place for it, where both bakes have ground.
    pub fn on_both(
        &mut self,
        nav: &Nav,
        theirs: &cpp::Query<'_>,
    ) -> Result<([f32; 3], cpp::Place)> {
        for _ in 0..1000 {
            let point @ [x, _, z] = nav.query().point_of(self.location()?);
            let place = theirs.nearest(point, locating_extents(self.mesh));
            if let Some(place) = place.filter(|it| [it.point[0], it.point[2]] == [x, z]) {
                return Ok((point, place));
            }
        }
        bail!("the two bakes have no ground in common")
    }

    /// A point in the box round `center`.
    pub fn near(&mut self, center: [f32; 3], extents: [f32; 3]) -> [f32; 3] {
        std::array::from_fn(|axis| center[axis] + extents[axis] * (2.0 * self.rng.f32() - 1.0))
    }

    pub fn many<T>(
        &mut self,
        count: usize,
        mut make: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| make(self)).collect()
    }
}

/// Our navmesh as C++ Detour loads it from our export.
pub fn export_to_cpp(mesh: &NavMesh) -> Result<cpp::NavMesh> {
    let export = mesh.to_bytes(RefWidth::Bits32)?;
    let loaded = cpp::NavMesh::load(&TileSet::parse(&export.bytes, RefWidth::Bits32)?)?;
    ensure!(loaded.polygon_count() >= mesh.polygon_count(), "the export has lost polygons");
    Ok(loaded)
}

/// A box for finding a location's polygon in a peer's copy of the mesh.
pub fn locating_extents(mesh: &NavMesh) -> [f32; 3] {
    mesh.agent_size().map_or([0.0; 3], |agent| [agent.climb(), agent.height(), agent.climb()])
}

pub fn in_cpp(query: &cpp::Query<'_>, mesh: &NavMesh, location: Location) -> Result<cpp::Place> {
    let point = location.point();
    let place = query.nearest(point, locating_extents(mesh));
    Ok(cpp::Place { point, ..place.with_context(|| format!("the C++ has no mesh at {point:?}"))? })
}

/// Work that answers every input.
pub fn each<'a, I, T>(inputs: &'a [I], mut answer: impl FnMut(&I) -> T + 'a) -> Work<'a> {
    timed(Clock::Processor, move || {
        inputs.iter().for_each(|input| drop(black_box(answer(input))));
        Ok(())
    })
}

/// Counts the answers that agree, and fails if too few do.
pub fn agreement(verdicts: impl Iterator<Item = Result<bool>>) -> Result<String> {
    let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
    let same = verdicts.iter().filter(|&&same| same).count();
    let all = verdicts.len();
    let enough = all > 0 && (all - same) as f64 <= MOST_DIFFERENT * all as f64;
    ensure!(enough, "only {same} of {all} answers agree");
    Ok(format!("{same} of {all} agree"))
}

pub fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The length of a path seen from above.
pub fn ground_length(points: &[[f32; 3]]) -> f32 {
    points.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2])).sum()
}
