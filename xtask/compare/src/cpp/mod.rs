//! Safe handles on C++ Recast and Detour. All of the project's `unsafe` is in this folder.

#![allow(unsafe_code)]

mod bake;
mod crowd;
mod detour;
mod recast;
mod records;
mod tile_cache;

use std::ops::Deref;
use std::ptr::NonNull;

use anyhow::{Result, ensure};
use recastnavigation_sys as sys;

pub use bake::Baker;
pub use crowd::{Crowd, Quality};
pub use detour::{NavMesh, Place, Query, Route, nodes_for};
pub use recast::{Open, Recast};
pub use tile_cache::{Cylinder, TileCache};

/// A C++ object, and the function that frees it.
pub struct Owned<T> {
    object: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    /// `object` is null or newly constructed, and `free` is its destructor.
    unsafe fn new(object: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self { object: NonNull::new(object).expect("the C++ ran out of memory"), free }
    }

    fn pointer(&self) -> *mut T {
        self.object.as_ptr()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object lives until `drop`.
        unsafe { self.object.as_ref() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: as promised to `new`.
        unsafe { (self.free)(self.pointer()) }
    }
}

/// # Safety
/// Unless `count` is 0, `first` points to that many items, which outlive `'a`.
unsafe fn items<'a, T>(first: *const T, count: i32) -> &'a [T] {
    // SAFETY: as promised by the caller.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count as usize) } }
}

fn succeeded(done: bool, function: &str) -> Result<()> {
    ensure!(done, "the C++ failed in {function}");
    Ok(())
}

fn checked(status: sys::dtStatus, function: &str) -> Result<()> {
    succeeded(status & sys::DT_SUCCESS != 0, function)
}
