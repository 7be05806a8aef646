//! Reads the fields of a request, with messages that name the field.

use serde_json::{Map, Value};

use crate::{Failure, Result};

/// A type that a field can have.
pub(crate) trait Field<'a>: Sized {
    const WANTED: &'static str;

    fn read(value: &'a Value) -> Option<Self>;
}

macro_rules! field {
    ($type:ty, $wanted:literal, $read:expr) => {
        impl<'a> Field<'a> for $type {
            const WANTED: &'static str = $wanted;

            fn read(value: &'a Value) -> Option<Self> {
                $read(value)
            }
        }
    };
}

/// Some languages write every number with a point.
fn whole<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    let from_float = || {
        value
            .as_f64()
            .filter(|number| number.fract() == 0.0 && (0.0..9e15).contains(number))
            .map(|number| number as u64)
    };
    value.as_u64().or_else(from_float)?.try_into().ok()
}

fn list<'a, T: Field<'a>>(value: &'a Value) -> Option<Vec<T>> {
    value.as_array()?.iter().map(T::read).collect()
}

field!(bool, "true or false", Value::as_bool);
field!(&'a str, "a string", Value::as_str);
field!(u8, "a whole number from 0 to 255", whole);
field!(u16, "a whole number from 0 to 65535", whole);
field!(u32, "a whole number from 0 to 4294967295", whole);
field!(u64, "a whole number, 0 or more", whole);
field!(i128, "a whole number", |value: &Value| whole(value).or(value.as_i64().map(i128::from)));
field!(f32, "a finite number", |value: &Value| Some(value.as_f64()? as f32)
    .filter(|number| number.is_finite()));
field!([f32; 3], "three finite numbers, [x, y, z]", |value| list(value)?.try_into().ok());
field!(Vec<[f32; 3]>, "a list of points, each [x, y, z]", list);
field!(Fields<'a>, "an object", |value: &'a Value| value.as_object().map(Fields));
field!(Vec<Fields<'a>>, "a list of objects", list);

/// A JSON object: a request, or a part of one.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(&'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub(crate) fn of(request: &'a Value) -> Result<Self> {
        Self::read(request).ok_or_else(|| {
            Failure::bad_request(
                r#"a request is a JSON object, such as {"op": "nearest", "at": [0, 0, 0]}"#,
            )
        })
    }

    /// A field that may be left out, or be null.
    pub(crate) fn optional<T: Field<'a>>(self, name: &str) -> Result<Option<T>> {
        let read = |value| {
            T::read(value)
                .ok_or_else(|| Failure::bad_request(format!("`{name}` must be {}", T::WANTED)))
        };
        self.0.get(name).filter(|value| !value.is_null()).map(read).transpose()
    }

    pub(crate) fn required<T: Field<'a>>(self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Failure::bad_request(format!("`{name}` is missing; give {}", T::WANTED)))
    }

    pub(crate) fn point(self, name: &str) -> Result<[f32; 3]> {
        self.required(name)
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'a str> {
        self.0.keys().map(String::as_str)
    }

    /// Refuses a field that is in none of the lists, as a misspelled option would otherwise do nothing.
    pub(crate) fn only(self, known: &[&[&str]]) -> Result<Self> {
        match self.names().find(|name| !known.iter().any(|list| list.contains(name))) {
            Some(name) => Err(Failure::bad_request(format!(
                "there is no field `{name}` here; the fields are: {}",
                known.concat().join(", ")
            ))),
            None => Ok(self),
        }
    }
}
