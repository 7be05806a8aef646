//! Runs independent jobs on rayon's threads, or in turn without the `parallel` feature.

#[cfg(feature = "parallel")]
use {rayon::prelude::*, walkable_threads::install};

use crate::Result;

/// The jobs' results in their order, or the first error in that order.
pub fn try_map<T: Sync, R: Send>(
    jobs: &[T],
    work: impl Fn(&T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    try_map_with(jobs, |(), job| work(job))
}

/// Like [`try_map`], with a workspace for each thread.
pub fn try_map_with<T: Sync, W: Default + Send, R: Send>(
    jobs: &[T],
    work: impl Fn(&mut W, &T) -> Result<R> + Sync + Send,
) -> Result<Vec<R>> {
    crate::recast::try_map_with(jobs, work)
}

/// The jobs' results in their order.
pub fn map<T: Sync, R: Send>(jobs: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    return install(|| jobs.par_iter().map(work).collect());
    #[cfg(not(feature = "parallel"))]
    jobs.iter().map(work).collect()
}

/// Whether this is one of the pool's threads. One of those may take up another job while it waits for its own.
pub fn is_in_pool() -> bool {
    #[cfg(feature = "parallel")]
    return rayon::current_thread_index().is_some();
    #[cfg(not(feature = "parallel"))]
    false
}

/// Runs two jobs, at once if there is a thread to spare.
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    install(|| rayon::join(first, second));
    #[cfg(not(feature = "parallel"))]
    {
        first();
        second();
    }
}

/// Calls `work` with a few items at a time, with their inputs and the places for their results. The
/// jobs are tiny, so a thread takes hundreds of items at once.
pub fn zip_chunks<T: Send, I: Sync, R: Send>(
    items: &mut [T],
    inputs: &[I],
    results: &mut [R],
    work: impl Fn(&mut [T], &[I], &mut [R]) + Sync + Send,
) {
    const CHUNK: usize = 32;
    let work = |((items, inputs), results)| work(items, inputs, results);
    #[cfg(feature = "parallel")]
    if items.len() >= 16 * CHUNK && walkable_threads::count() > 1 {
        let jobs = items.par_chunks_mut(CHUNK).zip(inputs.par_chunks(CHUNK));
        return install(|| jobs.zip(results.par_chunks_mut(CHUNK)).with_min_len(8).for_each(work));
    }
    items.chunks_mut(CHUNK).zip(inputs.chunks(CHUNK)).zip(results.chunks_mut(CHUNK)).for_each(work);
}
