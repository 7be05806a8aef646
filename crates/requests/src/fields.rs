//! Reads a request's fields. They stay as text until it is known what each should be, so no tree
//! of values is ever built.

use std::fmt;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use walkable::{Error, Result};

use crate::context::bad_request;

/// More than any request has, so an unknown one is among them.
const MOST_FIELDS: usize = 64;
/// A message may quote what it was given, but not all of a huge value.
const LONGEST_MESSAGE: usize = 600;

/// The fields of a request that have not been read yet.
#[derive(Default)]
pub(crate) struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Fields<'a> {
    pub(crate) fn parse(request: &'a [u8]) -> Result<Self> {
        serde_json::from_slice(request).map_err(|error| {
            if error.is_data() {
                return bad_request(r#"a request is a JSON object, such as {"op": "nearest", "at": [0, 0, 0]}"#);
            }
            bad_request(format_args!(
                "the line is not JSON: {error}; send one object on each line, in UTF-8, or in UTF-16 with a byte order mark"
            ))
        })
    }

    pub(crate) fn take_text(&mut self, name: &str) -> Option<&'a RawValue> {
        let place = self.0.iter().position(|(own, _)| own == name)?;
        Some(self.0.remove(place).1)
    }

    /// Reads these fields, and leaves the others.
    pub(crate) fn take<T: DeserializeOwned>(&mut self, names: &[&str]) -> Result<T> {
        Self(self.0.extract_if(.., |(name, _)| names.contains(&name.as_str())).collect()).read()
    }

    /// A field that is null counts as left out.
    pub(crate) fn read<T: DeserializeOwned>(self) -> Result<T> {
        let given = self.0.into_iter().filter(|(_, value)| value.get() != "null");
        serde_path_to_error::deserialize(MapDeserializer::new(given)).map_err(explain)
    }
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let problem = error.inner().to_string();
    // Lines and columns count from the field's own start, which tells nobody anything.
    let problem = problem.rsplit_once(" at line ").map_or(&*problem, |(problem, _)| problem);
    let field = format!("`{}`", error.path());
    let is_named = error.path().iter().len() == 0 || problem.contains(&field);
    let message = if is_named { problem.into() } else { format!("{field}: {problem}") };
    bad_request(message.chars().take(LONGEST_MESSAGE).collect::<String>())
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        input.deserialize_map(Fields::default())
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, _>()? {
            // Of a field that comes twice, the last counts.
            self.take_text(&name);
            if self.0.len() < MOST_FIELDS || matches!(name.as_str(), "op" | "tag") {
                self.0.push((name, value));
            }
        }
        Ok(self)
    }
}

/// A finite number.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Number(pub(crate) f32);

/// A whole number in the range of `T`. Some languages write every number with a point.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Whole<T>(pub(crate) T);

/// Three finite numbers.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Point(pub(crate) [f32; 3]);

impl Number {
    pub(crate) fn get(self) -> f32 {
        self.0
    }
}

impl<T> Whole<T> {
    pub(crate) fn get(self) -> T {
        self.0
    }
}

impl From<Point> for [f32; 3] {
    fn from(point: Point) -> Self {
        point.0
    }
}

/// Takes any JSON number that `read` makes something of.
struct Numeric<T> {
    wanted: &'static str,
    read: fn(f64, Option<i128>) -> Option<T>,
}

impl<T> Numeric<T> {
    fn visit<E: de::Error>(self, number: f64, whole: Option<i128>) -> std::result::Result<T, E> {
        let given = || whole.map_or_else(|| format!("{number:?}"), |whole| whole.to_string());
        (self.read)(number, whole)
            .ok_or_else(|| E::invalid_value(Unexpected::Other(&given()), &self))
    }
}

impl<T> Visitor<'_> for Numeric<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.wanted)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> std::result::Result<T, E> {
        self.visit(number as f64, Some(number.into()))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> std::result::Result<T, E> {
        self.visit(number as f64, Some(number.into()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> std::result::Result<T, E> {
        let is_whole = number.fract() == 0.0 && number.abs() < 9e15;
        self.visit(number, is_whole.then_some(number as i128))
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let read = |number: f64, _| Some(Self(number as f32)).filter(|number| number.0.is_finite());
        input.deserialize_f64(Numeric { wanted: "a finite number", read })
    }
}

macro_rules! whole_numbers {
    ($($type:ty: $wanted:literal),*) => {$(
        impl<'de> Deserialize<'de> for Whole<$type> {
            fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
                let read = |_, whole: Option<i128>| whole?.try_into().ok().map(Self);
                input.deserialize_f64(Numeric { wanted: $wanted, read })
            }
        }
    )*};
}

whole_numbers!(
    u8: "a whole number from 0 to 255",
    u16: "a whole number from 0 to 65535",
    u32: "a whole number from 0 to 4294967295",
    u64: "a whole number from 0 up",
    i128: "a whole number"
);

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        input.deserialize_seq(Self([0.0; 3]))
    }
}

impl<'de> Visitor<'de> for Point {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("three finite numbers, [x, y, z]")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(
        mut self,
        mut list: A,
    ) -> std::result::Result<Self, A::Error> {
        let mut count = 0;
        while let Some(Number(number)) = list.next_element()? {
            if let Some(own) = self.0.get_mut(count) {
                *own = number;
            }
            count += 1;
        }
        if count == 3 { Ok(self) } else { Err(de::Error::invalid_length(count, &self)) }
    }
}
