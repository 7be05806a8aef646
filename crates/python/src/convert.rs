//! Arrays, options and errors.

use std::collections::BTreeMap;

use numpy::ndarray::Array2;
use numpy::{AllowTypeChange, Element, IntoPyArray, PyArray2, PyArrayLikeDyn};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use walkable::Error;
use walkable_requests::shared::{Options, filter, invalid_argument};

pub(crate) type Point = [f32; 3];
/// A point as Python gets it.
pub(crate) type Tuple = (f32, f32, f32);
pub(crate) type Points<'py> = Bound<'py, PyArray2<f32>>;
pub(crate) type ArrayLike<'py, T> = PyArrayLikeDyn<'py, T, AllowTypeChange>;
pub(crate) type Keywords<'py> = Bound<'py, PyDict>;

/// Raises a failure as the exception of its kind.
pub(crate) trait Raise<T> {
    fn raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> Raise<T> for Result<T, E> {
    fn raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let error = error.into();
            exception(error.kind().name(), &error.to_string())
        })
    }
}

pub(crate) fn exception(kind: &str, message: &str) -> PyErr {
    Python::attach(|py| {
        let made = py
            .import("walkable._errors")
            .and_then(|it| it.call_method1("of_kind", (kind, message)));
        made.map_or_else(|error| error, PyErr::from_value)
    })
}

/// The rows of an array whose last axis is three long.
pub(crate) fn rows<'py, T>(name: &str, array: &ArrayLike<'py, T>) -> PyResult<Vec<[T; 3]>>
where
    T: Element + Copy,
{
    let array = array.as_array();
    if !array.is_empty() && (array.ndim() < 2 || array.shape().last() != Some(&3)) {
        let message =
            format!("`{name}` has the shape {:?}; give rows of three numbers", array.shape());
        return Err(invalid_argument(message)).raise();
    }
    Ok(array
        .rows()
        .into_iter()
        .filter(|row| row.len() == 3)
        .map(|row| [row[0], row[1], row[2]])
        .collect())
}

pub(crate) fn to_array<'py>(py: Python<'py>, points: &[Point]) -> Points<'py> {
    Array2::from(points.to_vec()).into_pyarray(py)
}

pub(crate) fn options(keywords: Option<&Keywords<'_>>) -> PyResult<Options> {
    let mut options = Options::default();
    let (mut include, mut exclude) = (None, None);
    let mut costs = BTreeMap::new();
    let mut keys = Vec::new();
    for (name, value) in keywords.into_iter().flatten() {
        match name.extract::<String>()?.as_str() {
            "best" => options.best = value.extract()?,
            "shortest" => options.shortest = value.extract()?,
            "follow_ground" => options.follow_ground = value.extract()?,
            "prefer_level" => options.prefer_level = value.extract()?,
            "stop_at_wall" => options.stop_at_wall = value.extract()?,
            "max_length" => options.max_length = value.extract()?,
            "extents" => options.extents = value.extract()?,
            "include" => include = value.extract()?,
            "exclude" => exclude = value.extract()?,
            "costs" => costs = value.extract()?,
            "keys" => keys = value.extract()?,
            name => {
                return Err(PyTypeError::new_err(format!(
                    "there is no option `{name}`; see walkable.Options"
                )));
            }
        }
    }
    Ok(Options { filter: filter(include, exclude, costs, keys).raise()?, ..options })
}
