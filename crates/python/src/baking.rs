//! Baking.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use walkable_requests::shared::{Source, bake_watched, invalid_argument};

use crate::convert::{ArrayLike, Keywords, Raise, rows};
use crate::nav::Nav;

/// Whole numbers that must each fit a `T`. NumPy's own conversion would wrap round, or drop a fraction.
fn narrowed<T: TryFrom<i64>>(name: &str, numbers: impl Iterator<Item = f64>) -> PyResult<Vec<T>> {
    let refuse =
        |number| invalid_argument(format!("`{name}` cannot hold {number}; check the array"));
    let whole = |it: f64| Some(it as i64).filter(|&whole| whole as f64 == it)?.try_into().ok();
    numbers.map(|it| whole(it).ok_or_else(|| refuse(it))).collect::<Result<_, _>>().raise()
}

/// Bake a level on all cores, and return its `Nav`.
///
/// `level` is the path of an OBJ, glTF or .gset file, a list of such paths, the bytes of an OBJ or
/// a glTF, or a tuple of arrays: vertices (n, 3), triangles (m, 3), and perhaps an area for each
/// triangle. The settings are the command line's, such as `preset="unreal"`, `cell_size=20` or
/// `agent={"rat": (30, 40, 40)}`. `progress` is called with the share that is done; if it raises,
/// as Ctrl-C does, the bake stops.
#[pyfunction]
#[pyo3(signature = (level, *, progress = None, **settings))]
pub(crate) fn bake(
    py: Python<'_>,
    level: &Bound<'_, PyAny>,
    progress: Option<Py<PyAny>>,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Nav> {
    let named: Vec<(String, String)> =
        py.import("walkable._text")?.call_method1("settings", (settings,))?.extract()?;
    let vertices;
    let indices;
    let areas;
    let source = if let Ok(bytes) = level.cast::<PyBytes>() {
        Source::Bytes(bytes.as_bytes())
    } else if let Ok(arrays) = level.cast::<PyTuple>() {
        vertices = rows("vertices", &arrays.get_item(0)?.extract::<ArrayLike<'_, f32>>()?)?;
        let triangles = rows("triangles", &arrays.get_item(1)?.extract::<ArrayLike<'_, f64>>()?)?;
        indices = narrowed::<u32>("triangles", triangles.into_iter().flatten())?;
        areas = match arrays.get_item(2) {
            Ok(given) => narrowed(
                "areas",
                given.extract::<ArrayLike<'_, f64>>()?.as_array().iter().copied(),
            )?,
            Err(_) => Vec::new(),
        };
        Source::Triangles(&vertices, indices.as_chunks().0, &areas)
    } else {
        Source::Files(
            level.extract::<PathBuf>().map(|path| vec![path]).or_else(|_| level.extract())?,
        )
    };
    let mut raised = Ok(());
    let report = |fraction: f32| {
        raised = Python::attach(|py| {
            py.check_signals()?;
            progress.iter().try_for_each(|report| report.call1(py, (fraction,)).map(drop))
        });
        raised.is_ok()
    };
    let baked = py.detach(|| bake_watched(&source, &named, report));
    raised.and(baked.raise()).map(Nav)
}

/// Join bakes that were made with the setting `tiles` into the navmesh of one whole bake.
#[pyfunction]
pub(crate) fn merge(py: Python<'_>, parts: Vec<PyRef<'_, Nav>>) -> PyResult<Nav> {
    let parts: Vec<_> = parts.iter().map(|part| part.0.clone()).collect();
    py.detach(|| walkable::merge(parts)).raise().map(Nav)
}
