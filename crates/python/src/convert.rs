//! Arrays, options and errors.

use std::collections::BTreeMap;

use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray2, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use walkable::Error;
use walkable_requests::shared::{Options, filter, invalid_argument};

pub(crate) type Point = [f32; 3];
/// A point as Python gets it.
pub(crate) type Tuple = (f32, f32, f32);
pub(crate) type Points<'py> = Bound<'py, PyArray2<f32>>;
pub(crate) type ArrayLike<'py> = Bound<'py, PyAny>;
/// An instance of a class in `_records.py`.
pub(crate) type Record<'py> = Bound<'py, PyAny>;
/// What pickle calls to make an object again, and with what.
pub(crate) type Reduced<'py, Arguments> = (Bound<'py, PyAny>, Arguments);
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

/// Copies it if need be. A field of a packed array has strides that are no whole number of items, which a view cannot have.
pub(crate) fn plain<'py, T: Element>(
    given: &ArrayLike<'py>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let py = given.py();
    let contiguous_and_aligned = ["C", "A", "E"];
    py.import("numpy")?
        .call_method1("require", (given, numpy::dtype::<T>(py), contiguous_and_aligned))?
        .extract()
}

/// The rows of an array whose last axis is three long.
pub(crate) fn rows<T: Element + Copy>(name: &str, given: &ArrayLike<'_>) -> PyResult<Vec<[T; 3]>> {
    let array = plain::<T>(given)?;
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

pub(crate) fn shaped<'py, T: Element + Copy>(
    py: Python<'py>,
    items: &[T],
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    items.to_vec().into_pyarray(py).reshape(shape)
}

pub(crate) fn record<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> PyResult<Record<'py>> {
    py.import("walkable._records")?.getattr(class)?.call1(fields)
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
            "exact_ground" => options.exact_ground = value.extract()?,
            "budget" => options.budget = value.extract()?,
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
