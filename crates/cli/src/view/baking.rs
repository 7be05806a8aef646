//! A bake that the page can watch and cancel, and that keeps what the user has placed.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use walkable::{Change, Link, Nav};

use super::as_field;
use crate::draw::Subject;
use crate::{Failure, Result};

/// A bake of this many cells takes a second or more.
const MANY_CELLS: u64 = 20_000_000;
const STEPS: f32 = 1000.0;

#[derive(Default)]
pub(super) struct Job {
    steps_done: AtomicU32,
    is_cancelled: AtomicBool,
    warnings: OnceLock<Vec<String>>,
}

impl Job {
    /// From 0 to 1.
    pub(super) fn progress(&self) -> f32 {
        self.steps_done.load(Relaxed) as f32 / STEPS
    }

    /// Those that are known before the bake starts.
    pub(super) fn warnings(&self) -> &[String] {
        self.warnings.get().map_or(&[], Vec::as_slice)
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Gives the navmesh, and the milliseconds that it took.
    pub(super) fn run(&self, subject: &Subject) -> Result<(Nav, f64)> {
        let started = Instant::now();
        let bake = subject.prepare_bake()?;
        self.warnings.get_or_init(|| bake.warnings().map(|it| it.spelled(as_field)).collect());
        let nav = bake.run_with_progress(|progress| {
            self.steps_done.fetch_max((progress.fraction * STEPS) as u32, Relaxed);
            if self.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok((nav.for_agent(&subject.agent)?, started.elapsed().as_secs_f64() * 1e3))
    }
}

/// Runs long work on threads of its own. On the shared ones it would keep ticks and cuts waiting.
pub(super) fn apart<T: Send>(threads: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(std::io::Error::other)?.install(work)
}

/// Refuses a long bake that is much larger than the one before, as a slip in the cell size makes it.
pub(super) fn check_size(subject: &Subject, before: &Subject) -> Result<()> {
    let cells = |subject: &Subject| -> Result<u64> {
        Ok(subject.prepare_bake()?.bakers()?.iter().map(|baker| baker.layout().work()).sum())
    };
    // Whatever else is wrong, the bake itself reports.
    let Ok(now) = cells(subject) else { return Ok(()) };
    let times = now / cells(before).unwrap_or(MANY_CELLS).max(1);
    if now < MANY_CELLS || times < 2 {
        return Ok(());
    }
    let message = format!(
        "this bake covers {} million cells, {times} times as many as the last; check the cell size",
        now / 1_000_000
    );
    Err(Failure::new("long_bake", message))
}

/// A fresh bake with whatever sets the earlier navmesh apart from its level.
pub(super) fn with_placed(fresh: &Nav, earlier: &Subject) -> Result<Nav> {
    let (Some(nav), Some(level)) = (&earlier.nav, &earlier.level) else { return Ok(fresh.clone()) };
    let mut changes = Vec::new();
    for (id, geometry) in nav.geometry() {
        changes.push(Change::AddGeometry { id, geometry: geometry.clone() });
    }
    for (id, obstacle) in nav.obstacles() {
        changes.push(Change::AddObstacle { id, obstacle: obstacle.clone() });
    }
    let mut staying = BTreeSet::from_iter(level.links().map(|link| link.id()));
    for change in &nav.changes() {
        if let Change::RemoveLink { id } = *change
            && staying.remove(&id)
        {
            changes.extend(fresh.mesh().link(id).map(|_| change.clone()));
        }
    }
    for (id, flags) in level.links().map(|link| (link.id(), link.flags())) {
        let is_kept = staying.contains(&id) && fresh.mesh().link(id).is_some();
        let own = nav.mesh().link(id).map(Link::flags).filter(|&own| is_kept && own != flags);
        changes.extend(own.map(|flags| Change::SetLinkFlags { id, flags }));
    }
    let placed = nav.links().filter(|link| !link.is_generated() && !staying.contains(&link.id()));
    changes.extend(placed.map(Change::AddLink));
    changes.extend(nav.flag_changes());
    let mut editor = fresh.edit();
    editor.apply(&changes)?;
    editor.commit()?;
    Ok(editor.nav().clone())
}
