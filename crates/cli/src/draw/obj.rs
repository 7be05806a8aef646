//! Geometry as an OBJ file, which must never take the place of a level.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkable::debug::{Drawing, Layer};
use walkable::{Nav, Settings};

use crate::Result;
use crate::input::has_extension;

pub(super) fn write(drawing: &Drawing, path: &Path) -> Result<()> {
    Ok(walkable::write_whole(path, drawing.to_obj().as_bytes())?)
}

pub(crate) fn write_navmesh(nav: &Nav, path: &Path) -> Result<()> {
    let mut drawing = Drawing::new(nav.settings());
    drawing.add_layer(nav, Layer::Polygons);
    drawing.add_layer(nav, Layer::Links);
    write(&drawing, path)
}

/// Whether there is an OBJ at `path` that has something in it and was not written by this program.
pub(crate) fn is_someone_elses(path: &Path) -> bool {
    let header = Drawing::new(&Settings::default()).to_obj();
    let mut start = Vec::new();
    let mut read = || File::open(path)?.take(header.len() as u64).read_to_end(&mut start);
    has_extension(path, &["obj"])
        && path.is_file()
        && !read().is_ok_and(|length| length == 0 || start == header.as_bytes())
}
