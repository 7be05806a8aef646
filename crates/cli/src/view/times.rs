//! How long each stage of a bake takes.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Value, json};

use crate::Result;
use crate::draw::Subject;

/// Of a longer bake, only the start is timed.
const MOST_SECONDS: f64 = 3.0;

struct Laps {
    /// Each stage's milliseconds, in the order in which they first ran.
    stages: Vec<(&'static str, f64)>,
    last: Instant,
    fraction: f32,
}

/// Bakes again on one thread, as in a real bake the tiles' stages overlap.
pub(super) fn measure(subject: &Subject) -> Result<Value> {
    let bake = subject.prepare_bake()?;
    let start = Instant::now();
    let laps = Mutex::new(Laps { stages: Vec::new(), last: start, fraction: 0.0 });
    let note = |progress: walkable::Progress| {
        let mut laps = laps.lock().unwrap_or_else(PoisonError::into_inner);
        let now = Instant::now();
        let milliseconds = (now - std::mem::replace(&mut laps.last, now)).as_secs_f64() * 1e3;
        match laps.stages.iter_mut().find(|stage| stage.0 == progress.stage) {
            Some(stage) => stage.1 += milliseconds,
            None => laps.stages.push((progress.stage, milliseconds)),
        }
        laps.fraction = progress.fraction;
        let is_enough = (now - start).as_secs_f64() > MOST_SECONDS && progress.fraction > 0.0;
        if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    // A bake that finds no ground has been timed all the same.
    _ = super::baking::apart(1, || Ok(bake.run_with_progress(note)));
    let Laps { stages, fraction, .. } = laps.into_inner().unwrap_or_else(PoisonError::into_inner);
    let stages = stages.iter().map(|(name, it)| json!({ "name": name, "milliseconds": it }));
    Ok(json!({ "stages": Vec::from_iter(stages), "fraction": fraction }))
}
