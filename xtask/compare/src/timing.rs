//! Clocks, and the rule by which everything is timed: in turns, best of several rounds.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

use anyhow::Result;

const LEAST_ROUNDS: u32 = 3;

#[derive(Clone, Copy)]
pub enum Clock {
    /// The processor time of the whole process, system time included. For work on one thread it is
    /// the wall time of an idle machine, and other programs disturb it far less.
    Processor,
    Wall,
}

impl Clock {
    pub fn seconds(self) -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match self {
            Self::Processor => cpu_time::ProcessTime::now().as_duration().as_secs_f64(),
            Self::Wall => START.elapsed().as_secs_f64(),
        }
    }
}

/// One side's work. It returns its cost: the less, the better.
pub type Work<'a> = Box<dyn FnMut() -> Result<f64> + 'a>;

/// Work that costs the seconds that it takes. Dropping its result is not timed.
pub fn timed<'a, T>(clock: Clock, mut work: impl FnMut() -> Result<T> + 'a) -> Work<'a> {
    Box::new(move || {
        let start = clock.seconds();
        let _result = black_box(work()?);
        Ok(clock.seconds() - start)
    })
}

/// Runs each side in turn until `seconds` have passed, and returns the least cost of each.
pub fn in_turns(seconds: f64, mut sides: Vec<Work<'_>>) -> Result<Vec<f64>> {
    let start = Instant::now();
    let mut rounds = 0;
    let mut best = vec![f64::INFINITY; sides.len()];
    while rounds < LEAST_ROUNDS || start.elapsed().as_secs_f64() < seconds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = best.min(side()?);
        }
        rounds += 1;
    }
    Ok(best)
}

/// A stage of a bake. Marking slopes and sorting triangles into tiles count as rasterizing.
#[derive(Clone, Copy)]
pub enum Step {
    Rasterize,
    Filter,
    Compact,
    Erode,
    Regions,
    Contours,
    Polygons,
    Detail,
    NavMesh,
}

pub const STEP_NAMES: [&str; 9] = [
    "Rasterize",
    "Filter",
    "Compact",
    "Erode",
    "Regions",
    "Contours",
    "Polygons",
    "Detail",
    "Navmesh",
];

/// The seconds spent in each [`Step`].
pub type StepTimes = [f64; STEP_NAMES.len()];

/// A stopwatch that adds each lap to its step.
pub struct Laps {
    last: f64,
    pub times: StepTimes,
}

impl Laps {
    pub fn start() -> Self {
        Self { last: Clock::Processor.seconds(), times: StepTimes::default() }
    }

    pub fn end(&mut self, step: Step) {
        let now = Clock::Processor.seconds();
        self.times[step as usize] += now - std::mem::replace(&mut self.last, now);
    }
}
