//! Arguments, results and errors.

use walkable::{Error, LinkCrossing, RayHit};
use walkable_requests::shared::{self, invalid_argument};
use wasm_bindgen::prelude::*;

pub(crate) type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as T from "./types.js";"#;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "T.Point")]
    pub type Point;
    #[wasm_bindgen(typescript_type = "readonly T.Point[]")]
    pub type Points;
    #[wasm_bindgen(typescript_type = "T.Buffer")]
    pub type Buffer;
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;
    #[wasm_bindgen(typescript_type = "T.Options")]
    pub type Options;
    #[wasm_bindgen(typescript_type = "T.Vector")]
    pub type Vector;
    #[wasm_bindgen(typescript_type = "T.Route")]
    pub type Route;
    #[wasm_bindgen(typescript_type = "T.Crossing")]
    pub type Crossing;
    #[wasm_bindgen(typescript_type = "T.Hit")]
    pub type Hit;
    #[wasm_bindgen(typescript_type = "T.Edge")]
    pub type Edge;
    #[wasm_bindgen(typescript_type = "T.Slide")]
    pub type Slide;

    pub(crate) fn error(kind: &str, message: &str) -> JsValue;
    pub(crate) fn text(value: &Text) -> String;
    #[wasm_bindgen(catch)]
    pub(crate) fn view(bytes: &Buffer) -> Result<Vec<u8>>;
    fn coordinate(point: &Point, axis: u32) -> f32;
    fn flatten(points: &Points) -> Vec<f32>;
    #[wasm_bindgen(js_name = strangeKey)]
    fn strange_key(object: &JsValue, known: &str) -> Option<String>;
    /// A field as a number, which is NaN if it is none, or a switch as 0 or 1.
    fn field(object: &JsValue, name: &str) -> Option<f64>;
    fn extents(options: &Options) -> Option<Point>;
    /// Each area, and then its cost.
    fn costs(options: &Options) -> Vec<f64>;
    fn keys(options: &Options) -> Vec<f64>;

    fn vector(x: f32, y: f32, z: f32) -> Vector;
    pub(crate) fn route(
        status: &str,
        points: &[f32],
        length: f32,
        cost: f32,
        goal: Option<usize>,
        links: Vec<Crossing>,
        needs_loading: bool,
    ) -> Route;
    fn crossing(point: Option<usize>, kind: &str, id: Option<u32>, arc: &[f32]) -> Crossing;
    fn hit(t: f32, point: Vector, normal: Vector) -> Hit;
    fn edge(
        distance: f32,
        point: Vector,
        normal: Vector,
        is_ledge: bool,
        depth: Option<f32>,
        landing: Option<Vector>,
    ) -> Edge;
    pub(crate) fn slide(outcome: &str, contacts: Vec<Edge>, placed_again: bool) -> Slide;
}

/// Throws a failure as a `WalkableError`.
pub(crate) trait Throw<T> {
    fn throw(self) -> Result<T>;
}

impl<T, E: Into<Error>> Throw<T> for std::result::Result<T, E> {
    fn throw(self) -> Result<T> {
        self.map_err(|failure| thrown(&failure.into()))
    }
}

fn thrown(failure: &Error) -> JsValue {
    error(failure.kind().name(), &failure.to_string())
}

/// What is not three numbers becomes NaN, which the library refuses.
impl From<&Point> for [f32; 3] {
    fn from(point: &Point) -> Self {
        [0, 1, 2].map(|axis| coordinate(point, axis))
    }
}

impl From<[f32; 3]> for Vector {
    fn from([x, y, z]: [f32; 3]) -> Self {
        vector(x, y, z)
    }
}

impl Points {
    pub(crate) fn to_vec(&self) -> Vec<[f32; 3]> {
        flatten(self).as_chunks().0.to_vec()
    }
}

/// JavaScript's own conversion to an integer would wrap round, or drop the fraction.
pub(crate) fn whole<T: TryFrom<u64>>(name: &str, number: f64) -> Result<T> {
    let exact = Some(number as u64).filter(|&whole| whole as f64 == number);
    let bits = 8 * size_of::<T>();
    let refuse = || {
        invalid_argument(format!(
            "`{name}` is out of range; give a whole number from 0, below 2^{bits}"
        ))
    };
    exact.and_then(|it| it.try_into().ok()).ok_or_else(refuse).throw()
}

/// The fields of an object of options.
pub(crate) struct Fields<'a>(&'a JsValue);

impl<'a> Fields<'a> {
    /// `known` has the names that it may have, with commas between them.
    pub(crate) fn new(object: &'a JsValue, known: &str) -> Result<Self> {
        let refuse =
            |name| invalid_argument(format!("there is no option `{name}`; choose from {known}"));
        strange_key(object, known).map_or(Ok(Self(object)), |name| Err(refuse(name))).throw()
    }

    pub(crate) fn switch(&self, name: &str, default: bool) -> bool {
        self.choice(name).unwrap_or(default)
    }

    pub(crate) fn choice(&self, name: &str) -> Option<bool> {
        field(self.0, name).map(|number| number != 0.0)
    }

    pub(crate) fn number(&self, name: &str) -> Option<f32> {
        field(self.0, name).map(|number| number as f32)
    }

    pub(crate) fn whole<T: TryFrom<u64>>(&self, name: &str) -> Result<Option<T>> {
        field(self.0, name).map(|number| whole(name, number)).transpose()
    }
}

pub(crate) fn prepare(options: Option<Options>) -> Result<shared::Options> {
    const KNOWN: &str = "best, shortest, followGround, preferLevel, exactGround, budget, stopAtWall, maxLength, extents, include, exclude, costs, keys";
    let Some(options) = options else {
        return Ok(shared::Options::default());
    };
    let fields = Fields::new(&options, KNOWN)?;
    let costs = costs(&options);
    let costs =
        costs.as_chunks().0.iter().map(|&[area, cost]| Ok((whole("an area", area)?, cost as f32)));
    let costs = costs.collect::<Result<Vec<_>>>()?;
    let keys =
        keys(&options).into_iter().map(|key| whole("a key", key)).collect::<Result<Vec<_>>>()?;
    Ok(shared::Options {
        best: fields.choice("best"),
        shortest: fields.switch("shortest", false),
        follow_ground: fields.choice("followGround"),
        prefer_level: fields.choice("preferLevel"),
        exact_ground: fields.choice("exactGround"),
        budget: fields.whole("budget")?,
        stop_at_wall: fields.switch("stopAtWall", false),
        max_length: fields.number("maxLength"),
        extents: extents(&options).as_ref().map(Into::into),
        filter: shared::filter(fields.whole("include")?, fields.whole("exclude")?, costs, keys)
            .throw()?,
    })
}

pub(crate) fn to_crossing(point: Option<usize>, link: LinkCrossing) -> Crossing {
    let shared::Crossing { kind, id, arc } = link.into();
    crossing(point, kind, id, arc.as_flattened())
}

pub(crate) fn to_hit(RayHit { t, point, normal, .. }: RayHit) -> Hit {
    hit(t, point.into(), normal.into())
}

pub(crate) fn to_edge(own: shared::Edge) -> Edge {
    let landing = own.landing.map(Into::into);
    edge(own.distance, own.point.into(), own.normal.into(), own.is_ledge, own.drop, landing)
}
