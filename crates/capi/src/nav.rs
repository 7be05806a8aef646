//! Opening and saving navmeshes.

use std::ffi::c_char;

use walkable::Nav;
use walkable_requests::shared::{in_frame, reference_width};

use crate::boundary::{answer, create, describe, given, guard, items, text};
use crate::{WalkableStatus, WalkableVec3};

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

/// Gives the name of the agent that it is for.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_agent_name(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?.set(given("nav", nav)?.0.agent_name().as_bytes());
        Ok(())
    })
}

/// Gives the settings that it was baked with, as NAME=VALUE, one on each line.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_settings(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        let settings = given("nav", nav)?.0.settings().named();
        given("out", out)?.set_lines(settings.map(|(name, text)| format!("{name}={text}")));
        Ok(())
    })
}

/// Says which program's file it was read from. That is empty for a .nav or a bake.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_nav_file_format(
    nav: Option<&WalkableNav>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        let format = given("nav", nav)?.0.file_format().map(|it| it.to_string());
        given("out", out)?.set(format.unwrap_or_default().as_bytes());
        Ok(())
    })
}

/// A navmesh as a whole.
#[repr(C)]
pub struct WalkableNavInfo {
    /// Its sizeof.
    pub size: u32,
    /// The radius of the body that it is for.
    pub agent_radius: f32,
    /// The body's height.
    pub agent_height: f32,
    /// The highest step that it takes.
    pub agent_climb: f32,
    /// The lowest and the highest corner of the box around the loaded polygons. With none they are zero.
    pub bounds: [WalkableVec3; 2],
    /// How many polygons are loaded.
    pub polygon_count: usize,
    /// How many islands they make.
    pub island_count: usize,
    /// How many tiles are not loaded.
    pub unloaded_tile_count: usize,
    /// How many tiles its bake did not reuse.
    pub tiles_baked: usize,
}

/// Describes a navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_info(
    nav: Option<&WalkableNav>,
    out: *mut WalkableNavInfo,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        describe(out, || {
            let nav = &given("nav", nav)?.0;
            Ok(WalkableNavInfo {
                size: 0,
                agent_radius: nav.agent_size().radius(),
                agent_height: nav.agent_size().height(),
                agent_climb: nav.agent_size().climb(),
                bounds: nav.bounds().unwrap_or_default().map(Into::into),
                polygon_count: nav.mesh().polygon_count(),
                island_count: nav.mesh().island_count(),
                unloaded_tile_count: nav.unloaded_tile_count(),
                tiles_baked: nav.tiles_baked(),
            })
        })
    }
}

/// Whether the tile over a point is loaded, or there is none to load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_is_loaded(
    nav: Option<&WalkableNav>,
    at: WalkableVec3,
    out: *mut bool,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { answer(out, || Ok(given("nav", nav)?.0.is_loaded(at))) }
}

/// Another program's navmesh with its points in other axes, such as "unreal-nav" or "mangos".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_in_frame(
    nav: Option<&WalkableNav>,
    frame: *const c_char,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || in_frame(&given("nav", nav)?.0, text("frame", frame)?).map(WalkableNav))
    }
}

/// The same state with an index of the navmesh as it is now, which makes long routes several times as fast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_with_index(
    nav: Option<&WalkableNav>,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(given("nav", nav)?.0.clone().with_index()))) }
}

/// Writes RecastDemo's .bin, for Detour with references of 32 or 64 bits. Gives what did not carry over, one on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_export(
    nav: Option<&WalkableNav>,
    path: *const c_char,
    reference_bits: u32,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let (path, out) = (unsafe { text("path", path) }?, given("out", out)?);
        out.set_lines(given("nav", nav)?.0.export(path, reference_width(reference_bits)?)?.iter());
        Ok(())
    })
}
