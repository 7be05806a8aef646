//! Spreads independent jobs over threads. Results keep the order of the jobs.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The jobs' results, or the first error in their order. Each thread has a workspace. This serves
/// Walkable's own crates too.
#[doc(hidden)]
pub fn try_map_with<T: Sync, W: Default + Send, R: Send, E: Send>(
    jobs: &[T],
    work: impl Fn(&mut W, &T) -> Result<R, E> + Sync + Send,
) -> Result<Vec<R>, E> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    // Jobs after a failed one are skipped and earlier ones are not, so the error is always the same.
    let first_failure = AtomicUsize::new(usize::MAX);
    let run = |workspace: &mut W, (index, job)| {
        (index < first_failure.load(Relaxed)).then(|| {
            work(workspace, job).inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed))
        })
    };
    // Even a single job starts on a pool thread, from where it can share out its stages cheaply.
    let threads = Threads::all();
    let results =
        threads.enter(|| threads.map_with(jobs.iter().enumerate().collect(), W::default, run));
    results.into_iter().flatten().collect()
}

/// How many threads a piece of work may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads(usize);

impl Threads {
    pub(crate) const ONE: Self = Self(1);

    pub(crate) fn all() -> Self {
        #[cfg(feature = "parallel")]
        return Self(walkable_threads::count());
        #[cfg(not(feature = "parallel"))]
        Self::ONE
    }

    /// Runs `work` on a pool thread, from where handing out jobs costs least.
    pub(crate) fn enter<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        #[cfg(feature = "parallel")]
        if self.0 > 1 {
            return walkable_threads::install(|| rayon::scope(|_| work()));
        }
        work()
    }

    /// The number of parts to cut work into, so that uneven parts still balance.
    pub(crate) fn parts(self) -> usize {
        if self.0 > 1 { self.0 * 4 } else { 1 }
    }

    /// Cuts `0..count` into about [`Self::parts`] ranges.
    pub(crate) fn split(self, count: usize) -> Vec<Range<usize>> {
        ranges(count, count.div_ceil(self.parts()))
    }

    /// Cuts `0..count` into one range for each thread, for work that is even, or dear to join.
    pub(crate) fn shares(self, count: usize) -> Vec<Range<usize>> {
        ranges(count, count.div_ceil(self.0))
    }

    pub(crate) fn map<T: Send, R: Send>(
        self,
        jobs: Vec<T>,
        work: impl Fn(T) -> R + Sync + Send,
    ) -> Vec<R> {
        self.map_with(jobs, || (), |(), job| work(job))
    }

    /// Like [`Self::map`], with scratch memory that later jobs reuse.
    pub(crate) fn map_with<T: Send, S: Send, R: Send>(
        self,
        jobs: Vec<T>,
        scratch: impl Fn() -> S + Sync + Send,
        work: impl Fn(&mut S, T) -> R + Sync + Send,
    ) -> Vec<R> {
        #[cfg(feature = "parallel")]
        if self.0 > 1 && jobs.len() > 1 {
            use rayon::prelude::*;
            // rayon's own `map_init` would make a scratch for each split, not for each thread.
            let idle = std::sync::Mutex::new(Vec::new());
            let lock = || idle.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let run = |job| {
                let reused = lock().pop();
                let mut own = reused.unwrap_or_else(&scratch);
                let result = work(&mut own, job);
                lock().push(own);
                result
            };
            return walkable_threads::install(|| {
                jobs.into_par_iter().with_max_len(1).map(run).collect()
            });
        }
        let mut own = scratch();
        jobs.into_iter().map(|job| work(&mut own, job)).collect()
    }

    /// Fills `output` in parts; `work` gets the index of a part's first element.
    pub(crate) fn fill<T: Send>(
        self,
        output: &mut [T],
        work: impl Fn(usize, &mut [T]) + Sync + Send,
    ) {
        if self.0 == 1 {
            return work(0, output);
        }
        let size = output.len().div_ceil(self.parts()).max(1);
        self.map(output.chunks_mut(size).enumerate().collect(), |(part, slice)| {
            work(part * size, slice)
        });
    }
}

/// Cuts `0..count` into ranges of `size`, the last of which may be shorter.
pub(crate) fn ranges(count: usize, size: usize) -> Vec<Range<usize>> {
    let size = size.max(1);
    (0..count).step_by(size).map(|start| start..count.min(start + size)).collect()
}

/// Takes the first `count` elements off `rest`.
pub(crate) fn take_front<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    let (front, back) = std::mem::take(rest).split_at_mut(count);
    *rest = back;
    front
}
