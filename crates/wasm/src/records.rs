//! Plain objects as results, for the calls that the small entry lacks.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(js_name = record)]
    fn from_lists(names: Vec<String>, values: Vec<JsValue>) -> JsValue;
}

/// A field that is `None` is left out.
pub(crate) fn record<const COUNT: usize>(fields: [(&str, JsValue); COUNT]) -> JsValue {
    let (names, values) = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).unzip();
    from_lists(names, values)
}

pub(crate) fn vector(point: [f32; 3]) -> JsValue {
    crate::convert::Vector::from(point).into()
}

/// An array of these values.
pub(crate) fn list(values: impl IntoIterator<Item = impl Into<JsValue>>) -> JsValue {
    Vec::from_iter(values.into_iter().map(Into::<JsValue>::into)).into()
}

/// A number holds an id exactly until one place in a crowd has been used two million times.
pub(crate) fn number(id: impl Into<u64>) -> f64 {
    id.into() as f64
}
