//! Baking and checking.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use walkable_requests::shared::{Additions, Recipe, Source, invalid_argument};

use crate::convert::{Keywords, Point, Raise, Record, Tuple, plain, record, rows};
use crate::nav::Nav;

/// Whole numbers that must each fit a `T`. NumPy's own conversion would wrap round, or drop a fraction.
fn narrowed<T: TryFrom<i64>>(name: &str, numbers: impl Iterator<Item = f64>) -> PyResult<Vec<T>> {
    let refuse =
        |number| invalid_argument(format!("`{name}` cannot hold {number}; check the array"));
    let whole = |it: f64| Some(it as i64).filter(|&whole| whole as f64 == it)?.try_into().ok();
    numbers.map(|it| whole(it).ok_or_else(|| refuse(it))).collect::<Result<_, _>>().raise()
}

/// Does `work` without the GIL.
fn with_recipe<R: Send>(
    level: &Bound<'_, PyAny>,
    settings: Option<&Keywords<'_>>,
    work: impl FnOnce(Recipe<'_>) -> R + Send,
) -> PyResult<R> {
    let py = level.py();
    let named: Vec<(String, String)> =
        py.import("walkable._text")?.call_method1("settings", (settings,))?.extract()?;
    let vertices;
    let indices;
    let areas;
    let source = if let Ok(bytes) = level.cast::<PyBytes>() {
        Source::Bytes(bytes.as_bytes())
    } else if let Ok(arrays) = level.cast::<PyTuple>() {
        vertices = rows("vertices", &arrays.get_item(0)?)?;
        let triangles = rows::<f64>("triangles", &arrays.get_item(1)?)?;
        indices = narrowed::<u32>("triangles", triangles.into_iter().flatten())?;
        areas = match arrays.get_item(2) {
            Ok(given) => narrowed("areas", plain::<f64>(&given)?.as_array().iter().copied())?,
            Err(_) => Vec::new(),
        };
        Source::Triangles(&vertices, indices.as_chunks().0, &areas)
    } else {
        Source::Files(
            level.extract::<PathBuf>().map(|path| vec![path]).or_else(|_| level.extract())?,
        )
    };
    Ok(py.detach(|| work(Recipe { source, named, additions: Additions::default(), reuse: None })))
}

/// Bake a level on all cores, and return its `Nav`.
///
/// `level` is the path of an OBJ, glTF or .gset file, a list of such paths, the bytes of an OBJ or
/// a glTF, or a tuple of arrays: vertices (n, 3), triangles (m, 3), and perhaps an area for each
/// triangle. The settings are the command line's, such as `preset="unreal"`, `cell_size=20` or
/// `agent={"rat": (30, 40, 40)}`. `progress` is called with the share that is done; if it raises,
/// as Ctrl-C does, the bake stops.
///
/// `links` and `obstacles` are lists of dicts with the fields of the requests that add them. `volumes` have
/// `points`, `bottom`, `top` and `area`. With `reuse`, an earlier bake, only the tiles that differ are baked.
#[pyfunction]
#[pyo3(signature = (level, *, progress = None, links = None, volumes = None, obstacles = None, reuse = None, **settings))]
pub(crate) fn bake(
    level: &Bound<'_, PyAny>,
    progress: Option<Py<PyAny>>,
    links: Option<Py<PyAny>>,
    volumes: Option<Py<PyAny>>,
    obstacles: Option<Py<PyAny>>,
    reuse: Option<&Nav>,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Nav> {
    let text = level.py().import("walkable._text")?;
    let additions: String =
        text.call_method1("additions", (links, volumes, obstacles))?.extract()?;
    let additions = Additions::from_json(&additions).raise()?;
    let reuse = reuse.map(|nav| nav.0.clone());
    let mut raised = Ok(());
    let report = |fraction: f32| {
        raised = Python::attach(|py| {
            py.check_signals()?;
            progress.iter().try_for_each(|report| report.call1(py, (fraction,)).map(drop))
        });
        raised.is_ok()
    };
    let baked = with_recipe(level, settings, |recipe| {
        Recipe { additions, reuse, ..recipe }.bake_watched(report)
    })?;
    raised.and(baked.raise()).map(Nav)
}

/// List what is likely wrong with a level under some settings, and what stands between the two points of a `trip`.
#[pyfunction]
#[pyo3(signature = (level, *, trip = None, **settings))]
pub(crate) fn check<'py>(
    level: &Bound<'py, PyAny>,
    trip: Option<[Point; 2]>,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Record<'py>> {
    let py = level.py();
    let found = with_recipe(level, settings, |recipe| recipe.check(trip))?.raise()?;
    let findings = found.iter().map(|it| {
        record(
            py,
            "Finding",
            (it.kind().name(), it.to_string(), Tuple::from(it.at()), it.agent(), it.is_on_trip()),
        )
    });
    record(py, "Findings", (findings.collect::<PyResult<Vec<_>>>()?, found.untried()))
}

/// Join bakes that were made with the setting `tiles` into the navmesh of one whole bake.
#[pyfunction]
pub(crate) fn merge(py: Python<'_>, parts: Vec<PyRef<'_, Nav>>) -> PyResult<Nav> {
    let parts: Vec<_> = parts.iter().map(|part| part.0.clone()).collect();
    py.detach(|| walkable::merge(parts)).raise().map(Nav)
}
