//! Results that are whole arrays. Each is a struct to read, which owns what it points to.

use std::ffi::{CString, c_char};

use walkable::{Polygons, TopDown};
use walkable_requests::shared::{Picture, draw};

use crate::boundary::{c_string, free_view, given, items, read, text, view};
use crate::query::query;
use crate::{WalkableBake, WalkableNav, WalkableOptions, WalkableStatus, WalkableVec3};

/// The polygons of a navmesh. Their numbers hold for one state of it.
#[repr(C)]
pub struct WalkablePolygons {
    /// How many polygons there are.
    pub count: usize,
    /// Where each one's corners start in `vertices`, and at last how many corners there are.
    pub starts: *const u32,
    /// The corners of each polygon in turn.
    pub vertices: *const WalkableVec3,
    /// For each corner, the polygon beyond the edge to the next corner, or -1 at a wall.
    pub neighbors: *const i32,
    /// Each polygon's area.
    pub areas: *const u8,
    /// Each polygon's flags.
    pub flags: *const u16,
    /// Each polygon's island. No route leads from one island to another.
    pub islands: *const u32,
    /// How many triangles give the polygons their heights.
    pub triangle_count: usize,
    /// Three corners for each.
    pub triangles: *const WalkableVec3,
    /// The polygon of each.
    pub triangle_polygons: *const u32,
}

/// Gives the loaded polygons that the options' filter passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_polygons(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    out: *mut *mut WalkablePolygons,
) -> WalkableStatus {
    let show = |all: &Polygons| WalkablePolygons {
        count: all.areas.len(),
        starts: all.starts.as_ptr(),
        vertices: all.vertices.as_ptr().cast(),
        neighbors: all.neighbors.as_ptr(),
        areas: all.areas.as_ptr(),
        flags: all.flags.as_ptr(),
        islands: all.islands.as_ptr(),
        triangle_count: all.triangles.len(),
        triangles: all.triangles.as_ptr().cast(),
        triangle_polygons: all.triangle_polygons.as_ptr(),
    };
    // SAFETY: by the header's rules.
    unsafe { view(out, || Ok(query(nav, options)?.polygons()), show) }
}

/// Ends them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_polygons_free(polygons: *mut WalkablePolygons) {
    // SAFETY: by the header's rules it is from the call above.
    unsafe { free_view::<_, Polygons>(polygons) }
}

/// Triangles and lines for an engine's debug drawing.
#[repr(C)]
pub struct WalkableDrawing {
    /// How many triangles there are.
    pub triangle_count: usize,
    /// Three corners for each.
    pub triangles: *const WalkableVec3,
    /// Red, green and blue for each.
    pub triangle_colors: *const u8,
    /// How many lines there are.
    pub line_count: usize,
    /// Two ends for each.
    pub lines: *const WalkableVec3,
    /// Red, green and blue for each.
    pub line_colors: *const u8,
}

/// Draws layers by name: polygons, detail, islands, tiles, links, obstacles. With none it draws the first and the last two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_draw(
    nav: Option<&WalkableNav>,
    layers: *const *const c_char,
    count: usize,
    out: *mut *mut WalkableDrawing,
) -> WalkableStatus {
    let show = |picture: &Picture| WalkableDrawing {
        triangle_count: picture.triangles.len(),
        triangles: picture.triangles.as_ptr().cast(),
        triangle_colors: picture.triangle_colors.as_ptr().cast(),
        line_count: picture.lines.len(),
        lines: picture.lines.as_ptr().cast(),
        line_colors: picture.line_colors.as_ptr().cast(),
    };
    // SAFETY: by the header's rules.
    unsafe {
        let make = || {
            let names = items("layers", layers, count)?.iter().map(|&it| text("a layer", it));
            draw(&given("nav", nav)?.0, &names.collect::<Result<Vec<_>, _>>()?)
        };
        view(out, make, show)
    }
}

/// Ends a drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_drawing_free(drawing: *mut WalkableDrawing) {
    // SAFETY: by the header's rules it is from the call above.
    unsafe { free_view::<_, Picture>(drawing) }
}

/// A map of the ground. Its columns run along the first of your two level axes, and its rows along the second.
#[repr(C)]
pub struct WalkableTopDown {
    /// The center of the first cell, on those two axes.
    pub origin: [f32; 2],
    /// How many cells a row has.
    pub columns: usize,
    /// How many rows there are.
    pub rows: usize,
    /// Row by row, the height of the top floor at each cell's center, or NaN where there is none.
    pub heights: *const f32,
}

/// Maps the floors between two heights. Give -INFINITY and INFINITY for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_top_down(
    nav: Option<&WalkableNav>,
    options: Option<&WalkableOptions>,
    cell_size: f32,
    lowest: f32,
    highest: f32,
    out: *mut *mut WalkableTopDown,
) -> WalkableStatus {
    let show = |map: &TopDown| WalkableTopDown {
        origin: map.origin,
        columns: map.columns,
        rows: map.rows,
        heights: map.heights.as_ptr(),
    };
    // SAFETY: by the header's rules.
    unsafe { view(out, || query(nav, options)?.top_down(cell_size, Some([lowest, highest])), show) }
}

/// Ends a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_top_down_free(map: *mut WalkableTopDown) {
    // SAFETY: by the header's rules it is from the call above.
    unsafe { free_view::<_, TopDown>(map) }
}

/// What is likely wrong with a level, worst first. Each list has an item for each finding.
#[repr(C)]
pub struct WalkableFindings {
    /// How many there are.
    pub count: usize,
    /// Such as "closed_gap".
    pub kinds: *const *const c_char,
    /// The problem and the remedy.
    pub messages: *const *const c_char,
    /// The agent that it is about, or "" if it is about the level.
    pub agents: *const *const c_char,
    /// The place.
    pub at: *const WalkableVec3,
    /// Whether it stands between the ends of the trip.
    pub is_on_trip: *const bool,
    /// How many narrow places were not tried, to keep the check short.
    pub untried: usize,
}

struct Texts {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

struct FindingLists {
    texts: [Texts; 3],
    at: Vec<[f32; 3]>,
    is_on_trip: Vec<bool>,
    untried: usize,
}

impl FindingLists {
    fn new(findings: &walkable::Findings) -> Self {
        let texts = |text: fn(&walkable::Finding) -> String| {
            let owned = Vec::from_iter(findings.iter().map(|it| c_string(&text(it))));
            Texts { pointers: owned.iter().map(|it| it.as_ptr()).collect(), _owned: owned }
        };
        Self {
            texts: [
                texts(|it| it.kind().name().into()),
                texts(ToString::to_string),
                texts(|it| it.agent().unwrap_or_default().into()),
            ],
            at: findings.iter().map(walkable::Finding::at).collect(),
            is_on_trip: findings.iter().map(walkable::Finding::is_on_trip).collect(),
            untried: findings.untried(),
        }
    }
}

/// Checks the level and the settings of a bake. `trip` is NULL, or two points that a route should join.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_check(
    bake: *const WalkableBake,
    trip: *const WalkableVec3,
    out: *mut *mut WalkableFindings,
) -> WalkableStatus {
    let show = |lists: &FindingLists| WalkableFindings {
        count: lists.at.len(),
        kinds: lists.texts[0].pointers.as_ptr(),
        messages: lists.texts[1].pointers.as_ptr(),
        agents: lists.texts[2].pointers.as_ptr(),
        at: lists.at.as_ptr().cast(),
        is_on_trip: lists.is_on_trip.as_ptr(),
        untried: lists.untried,
    };
    // SAFETY: by the header's rules.
    unsafe {
        let trip = trip.cast::<[[f32; 3]; 2]>().as_ref().copied();
        view(out, || Ok(FindingLists::new(&read("bake", bake)?.recipe()?.check(trip)?)), show)
    }
}

/// Ends them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn walkable_findings_free(findings: *mut WalkableFindings) {
    // SAFETY: by the header's rules it is from the call above.
    unsafe { free_view::<_, FindingLists>(findings) }
}
