//! What a navmesh is, and its polygons as arrays.

use walkable_requests::shared;
use wasm_bindgen::prelude::*;

use crate::convert::{Options, Point, Result, Text, Throw, prepare, text, whole};
use crate::nav::Nav;
use crate::records::{list, record, vector};

#[wasm_bindgen]
impl Nav {
    /// The name of the agent that it is for.
    #[wasm_bindgen(js_name = agentName, getter)]
    pub fn agent_name(&self) -> String {
        self.0.agent_name().into()
    }

    /// The body that it is for.
    #[wasm_bindgen(js_name = agentSize, getter, unchecked_return_type = "T.Size")]
    pub fn agent_size(&self) -> JsValue {
        let size = self.0.agent_size();
        record([
            ("radius", size.radius().into()),
            ("height", size.height().into()),
            ("climb", size.climb().into()),
        ])
    }

    /// The settings that it was baked with, each as its name and its text.
    #[wasm_bindgen(getter, unchecked_return_type = "[string, string][]")]
    pub fn settings(&self) -> JsValue {
        list(self.0.settings().named().map(|(name, text)| list([name, &text])))
    }

    /// The lowest and the highest corner of the box around the loaded polygons, if there are any.
    #[wasm_bindgen(getter, unchecked_return_type = "[T.Vector, T.Vector] | undefined")]
    pub fn bounds(&self) -> JsValue {
        self.0.bounds().map(|corners| list(corners.map(vector))).into()
    }

    /// How many islands the loaded polygons make.
    #[wasm_bindgen(js_name = islandCount, getter)]
    pub fn island_count(&self) -> usize {
        self.0.mesh().island_count()
    }

    /// How many tiles its bake did not reuse.
    #[wasm_bindgen(js_name = tilesBaked, getter)]
    pub fn tiles_baked(&self) -> usize {
        self.0.tiles_baked()
    }

    /// How many tiles are not loaded.
    #[wasm_bindgen(js_name = unloadedTileCount, getter)]
    pub fn unloaded_tile_count(&self) -> usize {
        self.0.unloaded_tile_count()
    }

    /// Whether the tile over a point is loaded, or there is none to load.
    #[wasm_bindgen(js_name = isLoaded)]
    pub fn is_loaded(&self, at: &Point) -> bool {
        self.0.is_loaded(at)
    }

    /// Which program's file it was read from, unless that was a .nav.
    #[wasm_bindgen(js_name = fileFormat, getter)]
    pub fn file_format(&self) -> Option<String> {
        self.0.file_format().map(|format| format.to_string())
    }

    /// Another program's navmesh with its points in other axes, such as "unreal-nav" or "mangos".
    #[wasm_bindgen(js_name = inFrame)]
    pub fn in_frame(&self, frame: &Text) -> Result<Nav> {
        shared::in_frame(&self.0, &text(frame)).throw().map(Self)
    }

    /// The same state with an index of the navmesh as it is now, which makes long routes several times as fast.
    #[wasm_bindgen(js_name = withIndex)]
    pub fn with_index(&self) -> Nav {
        Self(self.0.clone().with_index())
    }

    /// RecastDemo's .bin, for Detour with references of 32 or 64 bits, and what did not carry over.
    #[wasm_bindgen(js_name = exportBytes, unchecked_return_type = "{ bytes: Uint8Array, warnings: string[] }")]
    pub fn export_bytes(
        &self,
        #[wasm_bindgen(js_name = referenceBits)] reference_bits: Option<f64>,
    ) -> Result<JsValue> {
        let width =
            shared::reference_width(whole("referenceBits", reference_bits.unwrap_or(32.0))?);
        let (bytes, warnings) = self.0.export_bytes(width.throw()?).throw()?;
        Ok(record([
            ("bytes", bytes.into()),
            ("warnings", list(warnings.iter().map(ToString::to_string))),
        ]))
    }

    /// The loaded polygons that the options' filter passes.
    #[wasm_bindgen(unchecked_return_type = "T.Polygons")]
    pub fn polygons(&self, options: Option<Options>) -> Result<JsValue> {
        let all = prepare(options)?.on(&self.0).polygons();
        Ok(record([
            ("vertices", all.vertices.into_flattened().into()),
            ("starts", all.starts.into()),
            ("neighbors", all.neighbors.into()),
            ("areas", all.areas.into()),
            ("flags", all.flags.into()),
            ("islands", all.islands.into()),
            ("triangles", all.triangles.into_flattened().into_flattened().into()),
            ("trianglePolygons", all.triangle_polygons.into()),
        ]))
    }

    /// The island that a point is on, as numbered in `polygons`.
    pub fn island(&self, at: &Point, options: Option<Options>) -> Result<usize> {
        prepare(options)?.on(&self.0).island(at).throw()
    }

    /// Draws layers by name: polygons, detail, islands, tiles, links, obstacles. With none, the first and the last two.
    #[wasm_bindgen(unchecked_return_type = "T.Drawing")]
    pub fn draw(&self, layers: Option<Vec<String>>) -> Result<JsValue> {
        let picture = shared::draw(&self.0, &layers.unwrap_or_default()).throw()?;
        Ok(record([
            ("triangles", picture.triangles.into_flattened().into_flattened().into()),
            ("triangleColors", picture.triangle_colors.into_flattened().into()),
            ("lines", picture.lines.into_flattened().into_flattened().into()),
            ("lineColors", picture.line_colors.into_flattened().into()),
        ]))
    }

    /// A map from above with square cells, of the floors between two heights or else of all.
    #[wasm_bindgen(js_name = topDown, unchecked_return_type = "T.TopDown")]
    pub fn top_down(
        &self,
        #[wasm_bindgen(js_name = cellSize)] cell_size: f32,
        lowest: Option<f32>,
        highest: Option<f32>,
        options: Option<Options>,
    ) -> Result<JsValue> {
        let between = [lowest.unwrap_or(f32::MIN), highest.unwrap_or(f32::MAX)];
        let map = prepare(options)?.on(&self.0).top_down(cell_size, Some(between)).throw()?;
        Ok(record([
            ("origin", list(map.origin)),
            ("columns", map.columns.into()),
            ("rows", map.rows.into()),
            ("heights", map.heights.into()),
        ]))
    }
}
