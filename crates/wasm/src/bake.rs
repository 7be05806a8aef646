//! Baking and saving. `js/index.js` gives these the form that users call.

use walkable_requests::shared::Source;
use wasm_bindgen::prelude::*;

use crate::convert::{Buffer, Result, Throw, view};
use crate::nav::Nav;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "(fraction: number) => boolean")]
    pub type Progress;

    fn call(progress: &Progress, fraction: f32) -> bool;
}

/// `settings` has each name, and then its text.
fn bake(source: &Source<'_>, settings: Vec<String>, progress: &Progress) -> Result<Nav> {
    let named: Vec<_> =
        settings.as_chunks().0.iter().cloned().map(|[name, text]| (name, text)).collect();
    walkable_requests::shared::bake(source, &named, |fraction| call(progress, fraction))
        .throw()
        .map(Nav)
}

/// Bakes an OBJ or a glTF.
#[wasm_bindgen(js_name = bakeBytes)]
pub fn bake_bytes(bytes: &[u8], settings: Vec<String>, progress: &Progress) -> Result<Nav> {
    bake(&Source::Bytes(bytes), settings, progress)
}

/// Bakes triangles.
#[wasm_bindgen(js_name = bakeTriangles)]
pub fn bake_triangles(
    vertices: &[f32],
    triangles: &[u32],
    areas: &[u8],
    settings: Vec<String>,
    progress: &Progress,
) -> Result<Nav> {
    bake(
        &Source::Triangles(vertices.as_chunks().0, triangles.as_chunks().0, areas),
        settings,
        progress,
    )
}

#[wasm_bindgen]
impl Nav {
    /// Reads a .nav with no tile loaded; see `Editor.load`.
    pub fn stream(bytes: &Buffer) -> Result<Nav> {
        walkable::Nav::stream(std::io::Cursor::new(view(bytes)?)).throw().map(Self)
    }

    /// The bytes of a .nav.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.write_to(&mut bytes).throw().map(|()| bytes)
    }

    /// Joins it with another bake that was made with the setting `tiles`.
    pub fn merge(&self, other: &Nav) -> Result<Nav> {
        walkable::merge([self.0.clone(), other.0.clone()]).throw().map(Self)
    }

    /// What the bake that made it had to say.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().map(ToString::to_string).collect()
    }
}
