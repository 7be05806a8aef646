#![doc = include_str!("../README.md")]

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arc_swap::ArcSwapOption;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

// No lock guards these, since a fork could copy it while it is held.
/// The process that rayon's global pool belongs to, or 0 before its first use.
static GLOBAL_OWNER: AtomicU32 = AtomicU32::new(0);
static OWN: ArcSwapOption<Pool> = ArcSwapOption::const_empty();

struct Pool {
    process: u32,
    count: usize,
    /// Until it is dropped.
    threads: Option<ThreadPool>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Ending a parent's threads takes their locks, which nobody here would release.
        if self.process != process() {
            std::mem::forget(self.threads.take());
        }
    }
}

fn process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}

fn start(count: usize) -> Result<Arc<Pool>, ThreadPoolBuildError> {
    let threads = ThreadPoolBuilder::new().num_threads(count).build()?;
    // A thread takes locks as it starts, and the caller may be about to fork.
    threads.broadcast(|_| ());
    let pool = Arc::new(Pool { process: process(), count, threads: Some(threads) });
    OWN.store(Some(pool.clone()));
    Ok(pool)
}

/// The pool to enter, unless rayon's own choice is right: the pool of this thread, or else the global one.
fn pool() -> Option<Arc<Pool>> {
    if rayon::current_thread_index().is_some() {
        return None;
    }
    let process = process();
    let count = match OWN.load_full() {
        Some(pool) if pool.process == process => return Some(pool),
        Some(inherited) => inherited.count,
        None => match GLOBAL_OWNER.compare_exchange(0, process, Relaxed, Relaxed) {
            Err(owner) if owner != process => 0,
            _ => return None,
        },
    };
    Some(start(count).expect("the system should let a forked process start threads"))
}

/// Sets how many threads later work is spread over. 0 is one for each core.
///
/// # Errors
/// The system refuses that many. The earlier threads then stay.
pub fn set_count(count: usize) -> std::io::Result<()> {
    start(count).map(drop).map_err(std::io::Error::other)
}

/// How many threads work is spread over.
pub fn count() -> usize {
    let own = pool().and_then(|pool| pool.threads.as_ref().map(ThreadPool::current_num_threads));
    own.unwrap_or_else(rayon::current_num_threads)
}

/// Runs `work`, which may use rayon. Nothing else may.
pub fn install<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match pool().as_ref().and_then(|pool| pool.threads.as_ref()) {
        Some(threads) => threads.install(work),
        None => work(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_goes_to_the_callers_pool_then_to_the_chosen_one_and_never_to_a_parents() {
        set_count(3).unwrap();
        assert_eq!([count(), install(rayon::current_num_threads)], [3, 3]);
        let callers = ThreadPoolBuilder::new().num_threads(5).build().unwrap();
        assert_eq!(callers.install(count), 5);

        OWN.store(Some(Arc::new(Pool {
            process: process() + 1,
            count: 4,
            threads: Some(callers),
        })));
        assert_eq!(install(rayon::current_num_threads), 4);
    }
}
