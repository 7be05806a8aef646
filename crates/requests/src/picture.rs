//! Debug geometry as flat lists.
#![allow(missing_docs, reason = "each field is a list of those of `walkable::debug`")]

use walkable::debug::{Drawing, Layer};
use walkable::{Nav, Result};

use crate::options::invalid_argument;

const LAYERS: [(&str, Layer); 6] = [
    ("polygons", Layer::Polygons),
    ("detail", Layer::Detail),
    ("islands", Layer::Islands),
    ("tiles", Layer::Tiles),
    ("links", Layer::Links),
    ("obstacles", Layer::Obstacles),
];

pub struct Picture {
    pub triangles: Vec<[[f32; 3]; 3]>,
    pub triangle_colors: Vec<[u8; 3]>,
    pub lines: Vec<[[f32; 3]; 2]>,
    pub line_colors: Vec<[u8; 3]>,
}

/// The layers of these names, or with none the polygons, the links and the obstacles.
pub fn draw(nav: &Nav, layers: &[impl AsRef<str>]) -> Result<Picture> {
    let names = Vec::from_iter(layers.iter().map(AsRef::as_ref));
    if let Some(name) = names.iter().find(|name| LAYERS.iter().all(|layer| layer.0 != **name)) {
        let known = LAYERS.map(|layer| layer.0).join(", ");
        return Err(invalid_argument(format!(
            "there is no layer `{name:.64}`; choose from {known}"
        )));
    }
    let names = if names.is_empty() { vec!["polygons", "links", "obstacles"] } else { names };
    let mut drawing = Drawing::new(nav.settings());
    for (_, layer) in LAYERS.into_iter().filter(|layer| names.contains(&layer.0)) {
        drawing.add_layer(nav, layer);
    }
    let (triangles, triangle_colors) = drawing.triangles().map(|it| (it.corners, it.color)).unzip();
    let (lines, line_colors) = drawing.lines().map(|it| (it.ends, it.color)).unzip();
    Ok(Picture { triangles, triangle_colors, lines, line_colors })
}
