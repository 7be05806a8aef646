//! The number of threads.

use crate::{ErrorKind, Result};

const MOST_THREADS: usize = 1024;

/// Sets how many threads bakes, loads, batches and ticks are spread over, in the whole process. 0, as at first, is one
/// for each core. No result depends on it. A call from within a rayon pool of yours still uses that pool.
///
/// # Errors
/// It is above 1,024, or the system refuses that many. Without the feature `parallel` there is always one.
pub fn set_thread_count(count: usize) -> Result<()> {
    if count > MOST_THREADS {
        return Err(ErrorKind::TooLarge.because(format_args!(
            "the number of threads is {count}, and the limit is {MOST_THREADS}; give 0 for one on each core"
        )));
    }
    #[cfg(feature = "parallel")]
    walkable_threads::set_count(count).map_err(|error| {
        ErrorKind::Io.because(format_args!("cannot start {count} threads: {error}; ask for fewer"))
    })?;
    Ok(())
}

/// How many threads work is spread over.
pub fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return walkable_threads::count();
    #[cfg(not(feature = "parallel"))]
    1
}
