//! Opening and saving navmeshes.

use std::ffi::c_char;

use walkable::Nav;

use crate::WalkableStatus;
use crate::boundary::{create, given, guard, items, text};

/// One state of a baked level, for one of its agents. It never changes.
pub struct WalkableNav(pub(crate) Nav);

/// Bytes or text that a call fills in. Reuse it, and it allocates only to grow.
pub struct WalkableBuffer(Vec<u8>);

impl WalkableBuffer {
    pub(crate) fn set(&mut self, bytes: &[u8]) {
        self.0.clear();
        self.0.extend_from_slice(bytes);
        self.0.push(0);
    }

    fn set_lines(&mut self, lines: impl Iterator<Item = impl ToString>) {
        self.set(String::from_iter(lines.map(|line| line.to_string() + "\n")).as_bytes());
    }
}

/// An empty buffer.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_buffer_new() -> Box<WalkableBuffer> {
    Box::new(WalkableBuffer(vec![0]))
}

/// Ends a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_buffer_free(buffer: Option<Box<WalkableBuffer>>) {
    drop(buffer);
}

/// What it holds, followed by a 0, until it is filled again. NULL counts as empty.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_buffer_data(buffer: Option<&WalkableBuffer>) -> *const c_char {
    buffer.map_or(c"".as_ptr(), |buffer| buffer.0.as_ptr().cast())
}

/// How many bytes it holds, without that 0.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_buffer_size(buffer: Option<&WalkableBuffer>) -> usize {
    buffer.map_or(0, |buffer| buffer.0.len() - 1)
}

/// Reads a .nav, or another program's navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_open(
    path: *const c_char,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(Nav::open(text("path", path)?)?))) }
}

/// Opens a .nav with no tile loaded; see walkable_editor_load. The file stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_stream(
    path: *const c_char,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(Nav::stream_file(text("path", path)?)?))) }
}

/// Reads a navmesh from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_from_bytes(
    bytes: *const u8,
    count: usize,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(Nav::from_bytes(items("bytes", bytes, count)?)?))) }
}

/// Another handle to the same state, for the agent of this name, or with NULL for the same agent. It is cheap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_for_agent(
    nav: Option<&WalkableNav>,
    name: *const c_char,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            let nav = &given("nav", nav)?.0;
            Ok(WalkableNav(if name.is_null() {
                nav.clone()
            } else {
                nav.for_agent(text("name", name)?)?
            }))
        })
    }
}

/// Another handle to the same state, for a body of this radius, which is at least the agent's. The first
/// call for a radius cuts its navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_for_radius(
    nav: Option<&WalkableNav>,
    radius: f32,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(given("nav", nav)?.0.for_radius(radius)?))) }
}

/// Ends a handle to a navmesh.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_free(nav: Option<Box<WalkableNav>>) {
    drop(nav);
}

/// Writes a .nav, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_save(
    nav: Option<&WalkableNav>,
    path: *const c_char,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    guard(|| given("nav", nav)?.0.save(unsafe { text("path", path) }?))
}

/// Gives the bytes of a .nav.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_to_bytes(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        let mut bytes = Vec::new();
        given("nav", nav)?.0.write_to(&mut bytes)?;
        given("out", out).map(|out| out.set(&bytes))
    })
}

/// Gives the agents' names, one on each line.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_agent_names(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?.set_lines(given("nav", nav)?.0.agent_names());
        Ok(())
    })
}

/// Gives the warnings of the bake that made it, one on each line.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_warnings(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?.set_lines(given("nav", nav)?.0.warnings());
        Ok(())
    })
}
