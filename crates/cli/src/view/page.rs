//! The page's files, which are part of the binary.

use hyper::StatusCode;

use super::http::Response;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../assets/viewer/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "advice.js",
    "api.js",
    "camera.js",
    "baking.js",
    "dom.js",
    "draft.js",
    "findings.js",
    "geometry.js",
    "layers.js",
    "main.js",
    "notices.js",
    "pointer.js",
    "radius.js",
    "renderer.js",
    "report.js",
    "settings.js",
    "shaders.js",
    "simulation.js",
    "sketch.js",
    "toolbar.js",
    "vector.js",
    "world.js",
    "tools/crowd.js",
    "tools/door.js",
    "tools/edit.js",
    "tools/link.js",
    "tools/measure.js",
    "tools/obstacle.js",
    "tools/path.js",
    "tools/two-points.js",
    "tools/walk.js",
];

pub(super) fn file(path: &str) -> Option<Response> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let content_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Response::new(StatusCode::OK, content_type, *text))
}
