//! Baking.

use std::ffi::{c_char, c_void};

use walkable::Result;
use walkable_requests::shared::{Additions, Recipe, Source, Volume, invalid_argument};

use crate::boundary::{create, given, items, points, read, read_all, text};
use crate::{
    WalkableCollider, WalkableLink, WalkableNav, WalkableObstacle, WalkableStatus, WalkableVec3,
};

/// What to bake, and how. Give one of `path`, `bytes` and `triangles`, or `colliders`, or both.
#[repr(C)]
pub struct WalkableBake {
    /// Its sizeof.
    pub size: u32,
    /// An OBJ, glTF or .gset file.
    pub path: *const c_char,
    /// An OBJ or a glTF in memory.
    pub bytes: *const u8,
    /// How many there are.
    pub byte_count: usize,
    /// With the axes that a level file has in your frame.
    pub vertices: *const WalkableVec3,
    /// How many there are.
    pub vertex_count: usize,
    /// Three vertices' numbers for each. Floors run counter-clockwise, seen from above.
    pub triangles: *const u32,
    /// How many triangles there are.
    pub triangle_count: usize,
    /// One for each triangle, where 63 is plain ground and 0 is unwalkable; or NULL.
    pub areas: *const u8,
    /// Each as NAME=VALUE, such as "preset=unreal", "agent=rat=30,40,40" or "config=bake.toml".
    pub settings: *const *const c_char,
    /// How many there are.
    pub setting_count: usize,
    /// Called on your thread with the share that is done; return false to cancel. It may be NULL, and must not throw.
    pub progress: Option<unsafe extern "C" fn(fraction: f32, user: *mut c_void) -> bool>,
    /// Handed to `progress`.
    pub user: *mut c_void,
    /// Links to add.
    pub links: *const WalkableLink,
    /// How many there are.
    pub link_count: usize,
    /// Volumes to add.
    pub volumes: *const WalkableVolume,
    /// How many there are.
    pub volume_count: usize,
    /// Obstacles and doors to add, each with its `id`.
    pub obstacles: *const WalkableObstacle,
    /// How many there are.
    pub obstacle_count: usize,
    /// An earlier bake of this level, whose unchanged tiles are taken over; or NULL.
    pub reuse: *const WalkableNav,
    /// Shapes that are part of the level.
    pub colliders: *const WalkableCollider,
    /// How many there are.
    pub collider_count: usize,
}

/// Gives an area to the ground within an outline and between two heights.
#[repr(C)]
pub struct WalkableVolume {
    /// Its sizeof.
    pub size: u32,
    /// From 1 to 63. 0 is unwalkable.
    pub area: u8,
    /// The lower height.
    pub bottom: f32,
    /// The upper height.
    pub top: f32,
    /// The outline.
    pub points: *const WalkableVec3,
    /// How many there are.
    pub point_count: usize,
}

impl WalkableBake {
    pub(crate) unsafe fn recipe(&self) -> Result<Recipe<'_>> {
        // SAFETY: by the header's rules.
        unsafe {
            let volume =
                |WalkableVolume { area, bottom, top, points: first, point_count, .. }| {
                    Ok(Volume {
                        points: points("points", first, point_count)?.to_vec(),
                        bottom,
                        top,
                        area,
                    })
                };
            let volumes = read_all("volumes", self.volumes, self.volume_count)?;
            let obstacles = read_all("obstacles", self.obstacles, self.obstacle_count)?;
            let additions = Additions {
                links: read_all("links", self.links, self.link_count)?
                    .iter()
                    .map(WalkableLink::options)
                    .collect(),
                volumes: volumes.into_iter().map(volume).collect::<Result<_>>()?,
                obstacles: obstacles
                    .iter()
                    .map(|it| Ok((it.id, it.obstacle()?)))
                    .collect::<Result<_>>()?,
            };
            let reuse = self.reuse.as_ref().map(|nav| nav.0.clone());
            let colliders = read_all("colliders", self.colliders, self.collider_count)?;
            let colliders = colliders.iter().map(|it| it.collider()).collect::<Result<_>>()?;
            Ok(Recipe { source: self.source()?, colliders, named: self.named()?, additions, reuse })
        }
    }

    unsafe fn source(&self) -> Result<Source<'_>> {
        // SAFETY: by the header's rules.
        unsafe {
            Ok(match [self.path.is_null(), self.bytes.is_null(), self.triangles.is_null()] {
                [true, true, true] if self.collider_count > 0 => Source::Nothing,
                [false, true, true] => Source::Files(vec![text("path", self.path)?.into()]),
                [true, false, true] => Source::Bytes(items("bytes", self.bytes, self.byte_count)?),
                [true, true, false] => Source::Triangles(
                    points("vertices", self.vertices, self.vertex_count)?,
                    items("triangles", self.triangles.cast(), self.triangle_count)?,
                    items(
                        "areas",
                        self.areas,
                        if self.areas.is_null() { 0 } else { self.triangle_count },
                    )?,
                ),
                _ => {
                    return Err(invalid_argument(
                        "a bake takes one level; set just one of `path`, `bytes` and `triangles`, or `colliders`",
                    ));
                }
            })
        }
    }

    unsafe fn named(&self) -> Result<Vec<(String, String)>> {
        let split = |&setting: &*const c_char| {
            // SAFETY: by the header's rules.
            let setting = unsafe { text("a setting", setting) }?;
            let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
            Ok((name.into(), value.into()))
        };
        // SAFETY: by the header's rules.
        unsafe { items("settings", self.settings, self.setting_count) }?.iter().map(split).collect()
    }
}

/// Bakes a level, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_bake(
    bake: *const WalkableBake,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            let bake = read("bake", bake)?;
            let progress =
                |fraction| bake.progress.is_none_or(|report| report(fraction, bake.user));
            bake.recipe()?.bake_watched(progress).map(WalkableNav)
        })
    }
}

/// Joins bakes that were made with the setting `tiles`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_merge(
    parts: *const *const WalkableNav,
    count: usize,
    out: *mut *mut WalkableNav,
) -> WalkableStatus {
    // SAFETY: by the header's rules.
    unsafe {
        create(out, || {
            let parts = items("parts", parts, count)?.iter();
            let parts = parts.map(|part| Ok(given("a part", part.as_ref())?.0.clone()));
            Ok(WalkableNav(walkable::merge(parts.collect::<Result<Vec<_>>>()?)?))
        })
    }
}
