//! Baking and checking.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use walkable::Collider;
use walkable_requests::shared::{Additions, ColliderArrays, Recipe, Source, invalid_argument};

use crate::convert::{ArrayLike, Keywords, Point, Raise, Record, Tuple, plain, record, rows};
use crate::nav::Nav;

/// Whole numbers that must each fit a `T`. NumPy's own conversion would wrap round, or drop a fraction.
fn narrowed<T: TryFrom<i64>>(name: &str, numbers: impl Iterator<Item = f64>) -> PyResult<Vec<T>> {
    let refuse =
        |number| invalid_argument(format!("`{name}` cannot hold {number}; check the array"));
    let whole = |it: f64| Some(it as i64).filter(|&whole| whole as f64 == it)?.try_into().ok();
    numbers.map(|it| whole(it).ok_or_else(|| refuse(it))).collect::<Result<_, _>>().raise()
}

fn triangles_of(given: &ArrayLike<'_>) -> PyResult<Vec<u32>> {
    narrowed("triangles", rows::<f64>("triangles", given)?.into_iter().flatten())
}

fn collider(given: &Bound<'_, PyAny>) -> PyResult<Collider> {
    let parts = given.py().import("walkable._text")?.call_method1("collider", (given,))?;
    let (fields, [vertices, triangles, heights, holes]): (String, [ArrayLike<'_>; 4]) =
        parts.extract()?;
    let (heights, holes) = (plain::<f32>(&heights)?, plain::<bool>(&holes)?);
    let (vertices, triangles) = (rows("vertices", &vertices)?, triangles_of(&triangles)?);
    let arrays = ColliderArrays {
        vertices: &vertices,
        triangles: triangles.as_chunks().0,
        heights: heights.as_slice()?,
        holes: holes.as_slice()?,
    };
    walkable_requests::shared::collider(&fields, &arrays).raise()
}

/// Does `work` without the GIL.
fn with_recipe<R: Send>(
    py: Python<'_>,
    level: Option<&Bound<'_, PyAny>>,
    colliders: Option<Vec<Bound<'_, PyAny>>>,
    settings: Option<&Keywords<'_>>,
    work: impl FnOnce(Recipe<'_>) -> R + Send,
) -> PyResult<R> {
    let colliders = colliders.iter().flatten().map(collider).collect::<PyResult<_>>()?;
    let named: Vec<(String, String)> =
        py.import("walkable._text")?.call_method1("settings", (settings,))?.extract()?;
    let vertices;
    let indices;
    let areas;
    let source = match level {
        None => Source::Nothing,
        Some(level) if level.is_instance_of::<PyBytes>() => Source::Bytes(level.extract()?),
        Some(arrays) if arrays.is_instance_of::<PyTuple>() => {
            vertices = rows("vertices", &arrays.get_item(0)?)?;
            indices = triangles_of(&arrays.get_item(1)?)?;
            areas = match arrays.get_item(2) {
                Ok(given) => narrowed("areas", plain::<f64>(&given)?.as_array().iter().copied())?,
                Err(_) => Vec::new(),
            };
            Source::Triangles(&vertices, indices.as_chunks().0, &areas)
        }
        Some(paths) => Source::Files(
            paths.extract::<PathBuf>().map(|path| vec![path]).or_else(|_| paths.extract())?,
        ),
    };
    let additions = Additions::default();
    Ok(py.detach(|| work(Recipe { source, colliders, named, additions, reuse: None })))
}

/// Bake a level on all cores, and return its `Nav`.
///
/// `level` is the path of an OBJ, glTF or .gset file, a list of such paths, the bytes of an OBJ or
/// a glTF, or a tuple of arrays: vertices (n, 3), triangles (m, 3), and perhaps an area for each
/// triangle. The settings are the command line's, such as `preset="unreal"`, `cell_size=20` or
/// `agent={"rat": (30, 40, 40)}`. `progress` is called with the share that is done; if it raises,
/// as Ctrl-C does, the bake stops.
///
/// `colliders` are part of the level, or all of it. Each is a dict, such as `{"shape": "sphere", "radius": 1}`.
///
/// `links` and `obstacles` are lists of dicts with the fields of the requests that add them. `volumes` have
/// `points`, `bottom`, `top` and `area`. With `reuse`, an earlier bake, only the tiles that differ are baked.
#[pyfunction]
#[pyo3(signature = (level = None, *, colliders = None, progress = None, links = None, volumes = None, obstacles = None, reuse = None, **settings))]
#[expect(clippy::too_many_arguments, reason = "they are keywords")]
pub(crate) fn bake(
    py: Python<'_>,
    level: Option<&Bound<'_, PyAny>>,
    colliders: Option<Vec<Bound<'_, PyAny>>>,
    progress: Option<Py<PyAny>>,
    links: Option<Py<PyAny>>,
    volumes: Option<Py<PyAny>>,
    obstacles: Option<Py<PyAny>>,
    reuse: Option<&Nav>,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Nav> {
    let text = py.import("walkable._text")?;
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
    let baked = with_recipe(py, level, colliders, settings, |recipe| {
        Recipe { additions, reuse, ..recipe }.bake_watched(report)
    })?;
    raised.and(baked.raise()).map(Nav)
}

/// List what is likely wrong with a level under some settings, and what stands between the two points of a `trip`.
#[pyfunction]
#[pyo3(signature = (level = None, *, colliders = None, trip = None, **settings))]
pub(crate) fn check<'py>(
    py: Python<'py>,
    level: Option<&Bound<'py, PyAny>>,
    colliders: Option<Vec<Bound<'py, PyAny>>>,
    trip: Option<[Point; 2]>,
    settings: Option<&Keywords<'_>>,
) -> PyResult<Record<'py>> {
    let found =
        with_recipe(py, level, colliders, settings, |recipe| recipe.check(trip))?.raise()?;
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
