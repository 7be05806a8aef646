//! Changes, streaming and requests.

use std::ffi::c_char;

use walkable::{Changes, Editor, Fetched, Geometry, Obstacle, Result};
use walkable_requests::Service;
use walkable_requests::shared::{self, LinkOptions, invalid_argument, set_obstacle};

use crate::boundary::{answer, create, given, guard, items, points, read, text, unless_zero};
use crate::{WalkableBuffer, WalkableCrowd, WalkableNav, WalkableStatus, WalkableVec3};

/// Changes a navmesh. Obstacles, doors and geometry wait for walkable_editor_update.
pub struct WalkableEditor(Service);

/// An upright shape: a box if `half_extents` is set, a prism if `points` is, or else a cylinder.
#[repr(C)]
pub struct WalkableObstacle {
    /// Its sizeof.
    pub size: u32,
    /// 0 blocks. Any other gives the ground inside that area.
    pub area: u8,
    /// A box's center, or the middle of a cylinder's base.
    pub at: WalkableVec3,
    /// Of a box.
    pub half_extents: WalkableVec3,
    /// By how many degrees a box is turned.
    pub yaw: f32,
    /// Of a cylinder.
    pub radius: f32,
    /// Of a cylinder.
    pub height: f32,
    /// Of a prism.
    pub bottom: f32,
    /// Of a prism.
    pub top: f32,
    /// A prism's outline.
    pub points: *const WalkableVec3,
    /// How many there are.
    pub point_count: usize,
    /// Whether it is a door, which has no `area`.
    pub is_door: bool,
    /// Whether that is open.
    pub is_open: bool,
    /// Its key, from 1 to 63. 0 is none.
    pub key: u8,
    /// Its id, in a bake. An editor is given that apart.
    pub id: u32,
}

/// A way between two points that does not follow the ground.
#[repr(C)]
pub struct WalkableLink {
    /// Its sizeof.
    pub size: u32,
    /// Your name for it.
    pub id: u32,
    /// Its start.
    pub from: WalkableVec3,
    /// Its end.
    pub to: WalkableVec3,
    /// How far each end may be from the navmesh. 0 is the agent's radius.
    pub radius: f32,
    /// Whether it can only be taken from its start.
    pub one_way: bool,
    /// 0 is the usual 5.
    pub area: u8,
    /// 0 is the usual 8.
    pub flags: u16,
}

impl WalkableObstacle {
    pub(crate) unsafe fn obstacle(&self) -> Result<Obstacle> {
        // SAFETY: by the header's rules.
        let outline = unsafe { points("points", self.points, self.point_count) }?;
        let shape = match (unless_zero(self.half_extents), outline, unless_zero(self.radius)) {
            (Some(half_extents), [], None) => Obstacle::cuboid(self.at, half_extents, self.yaw),
            (None, [_, ..], None) => {
                Obstacle::prism(outline.iter().copied(), self.bottom, self.top)
            }
            (None, [], Some(radius)) => Obstacle::cylinder(self.at, radius, self.height),
            _ => {
                return Err(invalid_argument(
                    "an obstacle has one shape; set just one of `half_extents`, `points` and `radius`",
                ));
            }
        };
        let door = self.is_door.then(|| (self.is_open, unless_zero(self.key)));
        shared::obstacle(shape, Some(self.area), door)
    }
}

impl WalkableLink {
    pub(crate) fn options(&self) -> LinkOptions {
        LinkOptions {
            id: self.id,
            ends: [self.from.into(), self.to.into()],
            radius: unless_zero(self.radius),
            both_ways: Some(!self.one_way),
            area: unless_zero(self.area),
            flags: unless_zero(self.flags),
        }
    }
}

fn edit(editor: Option<&mut WalkableEditor>) -> Result<&mut Editor> {
    Ok(given("editor", editor)?.0.editor_mut())
}

/// An editor that starts from this state, which itself stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_new(
    nav: Option<&WalkableNav>,
    out: *mut *mut WalkableEditor,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableEditor(Service::new(given("nav", nav)?.0.clone())))) }
}

/// Ends an editor.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_free(editor: Option<Box<WalkableEditor>>) {
    drop(editor);
}

/// The state so far, to query and to hand to other threads. It is cheap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_nav(
    editor: Option<&WalkableEditor>,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableNav(given("editor", editor)?.0.nav().clone()))) }
}

/// Rebuilds at most `max_tiles` of the tiles that wait, and gives how many still do. SIZE_MAX is all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_update(
    editor: Option<&mut WalkableEditor>,
    max_tiles: usize,
    out: *mut usize,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        answer(out, || {
            let editor = edit(editor)?;
            if max_tiles == usize::MAX { editor.commit() } else { editor.update(max_tiles) }?;
            Ok(editor.pending())
        })
    }
}

/// Adds an obstacle or a door, or moves the one that has this id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_set_obstacle(
    editor: Option<&mut WalkableEditor>,
    id: u32,
    obstacle: *const WalkableObstacle,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let obstacle = unsafe { read("obstacle", obstacle)?.obstacle() }?;
        set_obstacle(edit(editor)?, id, obstacle)
    })
}

/// Removes an obstacle.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_remove_obstacle(
    editor: Option<&mut WalkableEditor>,
    id: u32,
) -> WalkableStatus {
    guard(|| edit(editor)?.remove_obstacle(id))
}

/// Opens a door.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_open_door(
    editor: Option<&mut WalkableEditor>,
    id: u32,
) -> WalkableStatus {
    guard(|| edit(editor)?.open_door(id))
}

/// Shuts a door.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_shut_door(
    editor: Option<&mut WalkableEditor>,
    id: u32,
) -> WalkableStatus {
    guard(|| edit(editor)?.shut_door(id))
}

/// Adds floors, ramps or walls: three corners for each triangle. Area 63 is plain ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_add_geometry(
    editor: Option<&mut WalkableEditor>,
    id: u32,
    corners: *const WalkableVec3,
    triangle_count: usize,
    area: u8,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let triangles =
            unsafe { items("corners", corners.cast::<[[f32; 3]; 3]>(), triangle_count) }?;
        edit(editor)?.add_geometry(id, Geometry::new(triangles.iter().copied()).with_area(area))
    })
}

/// Removes geometry.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_remove_geometry(
    editor: Option<&mut WalkableEditor>,
    id: u32,
) -> WalkableStatus {
    guard(|| edit(editor)?.remove_geometry(id))
}

/// Adds a link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_add_link(
    editor: Option<&mut WalkableEditor>,
    link: *const WalkableLink,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let given = unsafe { read("link", link) }?;
        let editor = edit(editor)?;
        editor.add_link(given.options().link(editor.nav().agent_size().radius()))
    })
}

/// Removes a link.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_remove_link(
    editor: Option<&mut WalkableEditor>,
    id: u32,
) -> WalkableStatus {
    guard(|| edit(editor)?.remove_link(id))
}

/// Sets a link's flags. With none, no path takes it.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_set_link_flags(
    editor: Option<&mut WalkableEditor>,
    id: u32,
    flags: u16,
) -> WalkableStatus {
    guard(|| edit(editor)?.set_link_flags(id, flags))
}

/// Gives flags to the ground of an area in the box between two corners.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_set_flags(
    editor: Option<&mut WalkableEditor>,
    from: WalkableVec3,
    to: WalkableVec3,
    area: u8,
    flags: u16,
) -> WalkableStatus {
    guard(|| edit(editor)?.set_flags([from, to], area, flags))
}

/// Loads the tiles within a radius of a point.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_load(
    editor: Option<&mut WalkableEditor>,
    at: WalkableVec3,
    radius: f32,
) -> WalkableStatus {
    guard(|| edit(editor)?.load(at, radius).map(drop))
}

/// Tiles that have been read and made ready to load.
pub struct WalkableFetched(Fetched);

/// Does the slow part of walkable_editor_load without the editor, so on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_nav_fetch(
    nav: Option<&WalkableNav>,
    at: WalkableVec3,
    radius: f32,
    out: *mut *mut WalkableFetched,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableFetched(given("nav", nav)?.0.fetch(at, radius)?))) }
}

/// Does the rest.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_load_fetched(
    editor: Option<&mut WalkableEditor>,
    fetched: Option<&WalkableFetched>,
) -> WalkableStatus {
    guard(|| edit(editor)?.load_fetched(given("fetched", fetched)?.0.clone()).map(drop))
}

/// Ends a handle to fetched tiles. Those that were loaded stay.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_fetched_free(fetched: Option<Box<WalkableFetched>>) {
    drop(fetched);
}

/// Unloads the tiles within a radius of a point. No change is lost.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_unload(
    editor: Option<&mut WalkableEditor>,
    at: WalkableVec3,
    radius: f32,
) -> WalkableStatus {
    guard(|| edit(editor)?.unload(at, radius).map(drop))
}

/// Gives what sets the state so far apart from its file, as bytes to store. No tile may be waiting for an update.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_changes(
    editor: Option<&WalkableEditor>,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        given("out", out)?
            .set(&walkable_requests::shared::changes(given("editor", editor)?.0.editor())?);
        Ok(())
    })
}

/// Makes such changes: all of them, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_apply(
    editor: Option<&mut WalkableEditor>,
    bytes: *const u8,
    count: usize,
) -> WalkableStatus {
    guard(|| {
        // SAFETY: by the header's rules.
        let bytes = unsafe { items("bytes", bytes, count) }?;
        edit(editor)?.apply(&Changes::from_bytes(bytes)?)
    })
}

/// Another handle to the crowd that the editor's requests drive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_crowd(
    editor: Option<&WalkableEditor>,
    out: *mut *mut WalkableCrowd,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe { create(out, || Ok(WalkableCrowd(given("editor", editor)?.0.shared_crowd()))) }
}

/// Has its requests drive a crowd of yours from now on.
#[unsafe(no_mangle)]
pub extern "C" fn walkable_editor_set_crowd(
    editor: Option<&mut WalkableEditor>,
    crowd: Option<&WalkableCrowd>,
) -> WalkableStatus {
    guard(|| {
        given("editor", editor)?.0.set_shared_crowd(given("crowd", crowd)?.0.clone());
        Ok(())
    })
}

/// Answers one JSON request, as `walkable query` does. A request that fails is answered in JSON too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_editor_request(
    editor: Option<&mut WalkableEditor>,
    request: *const c_char,
    out: Option<&mut WalkableBuffer>,
) -> WalkableStatus {
    guard(|| {
        let out = given("out", out)?;
        // SAFETY: by the header's rules.
        let request = unsafe { text("request", request) }?;
        out.set(given("editor", editor)?.0.answer(request).json().as_bytes());
        Ok(())
    })
}
