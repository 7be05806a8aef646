//! What holds for the whole process.

use std::ffi::c_char;

use crate::WalkableStatus;
use crate::boundary::{answer, guard};

/// The library's version, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn walkable_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets how many threads bakes, loads, batches and ticks are spread over. 0, as at first, is one for each core.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_set_thread_count(count: usize) -> WalkableStatus {
    guard(|| walkable::set_thread_count(count))
}

/// How many threads that is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_thread_count(out: *mut usize) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(walkable::thread_count())) }
}
