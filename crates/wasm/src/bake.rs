//! Baking, checking and saving. `js/index.js` gives these the form that users call.

use walkable_requests::shared::{Additions, ColliderArrays, Recipe, Source, collider};
use wasm_bindgen::prelude::*;

use crate::convert::{Buffer, Points, Result, Throw, view};
use crate::nav::Nav;
use crate::records::{list, record, vector};

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "(fraction: number) => boolean")]
    pub type Progress;

    fn call(progress: &Progress, fraction: f32) -> bool;
}

/// A level with its settings. It is a file's bytes if it has any, and else triangles.
#[wasm_bindgen]
pub struct Level {
    bytes: Option<Vec<u8>>,
    vertices: Vec<f32>,
    triangles: Vec<u32>,
    areas: Vec<u8>,
    colliders: Vec<walkable::Collider>,
    /// Each name, and then its text.
    settings: Vec<String>,
    reuse: Option<walkable::Nav>,
}

impl Level {
    fn recipe(&self, additions: Additions) -> Recipe<'_> {
        let triangles = if self.triangles.is_empty() && !self.colliders.is_empty() {
            Source::Nothing
        } else {
            Source::Triangles(
                self.vertices.as_chunks().0,
                self.triangles.as_chunks().0,
                &self.areas,
            )
        };
        let named = self.settings.as_chunks().0.iter().cloned().map(|[name, text]| (name, text));
        Recipe {
            source: self.bytes.as_deref().map_or(triangles, Source::Bytes),
            colliders: self.colliders.clone(),
            named: named.collect(),
            additions,
            reuse: self.reuse.clone(),
        }
    }
}

#[wasm_bindgen]
impl Level {
    /// Takes copies of them.
    #[wasm_bindgen(constructor)]
    pub fn new(
        settings: Vec<String>,
        bytes: Option<Vec<u8>>,
        vertices: Vec<f32>,
        triangles: Vec<u32>,
        areas: Vec<u8>,
    ) -> Self {
        Self { bytes, vertices, triangles, areas, colliders: Vec::new(), settings, reuse: None }
    }

    /// Adds a collider. `fields` is JSON, with all but its arrays.
    pub fn add(
        &mut self,
        fields: &str,
        vertices: &[f32],
        triangles: &[u32],
        heights: &[f32],
        holes: &[u8],
    ) -> Result<()> {
        let (vertices, triangles) = (vertices.as_chunks().0, triangles.as_chunks().0);
        let holes = &Vec::from_iter(holes.iter().map(|&it| it != 0));
        let arrays = ColliderArrays { vertices, triangles, heights, holes };
        collider(fields, &arrays).throw().map(|it| self.colliders.push(it))
    }

    /// Has its bake take over the unchanged tiles of an earlier one.
    pub fn reuse(&mut self, earlier: &Nav) {
        self.reuse = Some(earlier.0.clone());
    }

    /// `additions` is JSON.
    pub fn bake(&self, additions: &str, progress: &Progress) -> Result<Nav> {
        let recipe = self.recipe(Additions::from_json(additions).throw()?);
        recipe.bake(|fraction| call(progress, fraction)).throw().map(Nav)
    }

    /// `trip` has two points, or none.
    #[wasm_bindgen(unchecked_return_type = "T.Findings")]
    pub fn check(&self, trip: &Points) -> Result<JsValue> {
        let trip = trip.to_vec();
        let trip = (!trip.is_empty()).then(|| trip.try_into().unwrap_or([[f32::NAN; 3]; 2]));
        let found = self.recipe(Additions::default()).check(trip).throw()?;
        let findings = found.iter().map(|it| {
            record([
                ("kind", it.kind().name().into()),
                ("message", it.to_string().into()),
                ("at", vector(it.at())),
                ("agent", it.agent().into()),
                ("isOnTrip", it.is_on_trip().into()),
            ])
        });
        Ok(record([("findings", list(findings)), ("untried", found.untried().into())]))
    }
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
