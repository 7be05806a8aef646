//! A navmesh, and what it can be asked.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use walkable_requests::shared::{self, Among, random_point};

use crate::batches::{answer_all, trips};
use crate::convert::{
    ArrayLike, Keywords, Point, Points, Raise, Record, Reduced, Tuple, options as prepare, record,
    rows, shaped, to_array,
};
use crate::crowd::Crowd;
use crate::editor::{Editor, Fetched};
use crate::results::{Edge, Hit, Route, Slide};
use crate::search::Search;

/// One state of a baked level, for one of its agents. It never changes, and any thread may use it.
///
/// Queries take the keywords of `Options`.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Nav(pub(crate) walkable::Nav);

/// Something that moves over the navmesh. Keep it from tick to tick, not its position.
#[pyclass(module = "walkable")]
pub(crate) struct Mover(walkable::Mover);

fn or_infinity(
    py: Python<'_>,
    distances: impl IntoIterator<Item = Option<f32>>,
) -> Bound<'_, PyArray1<f32>> {
    Vec::from_iter(distances.into_iter().map(|it| it.unwrap_or(f32::INFINITY))).into_pyarray(py)
}

#[pymethods]
impl Nav {
    /// Read a .nav, or another program's navmesh.
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| walkable::Nav::open(path)).raise().map(Self)
    }

    /// Open a .nav with no tile loaded; see `Editor.load`. The file stays open.
    #[staticmethod]
    fn stream(path: PathBuf) -> PyResult<Self> {
        walkable::Nav::stream_file(path).raise().map(Self)
    }

    /// Read a navmesh from memory, for its first agent or the one of this name, and perhaps for a larger radius.
    #[classmethod]
    #[pyo3(signature = (data, agent = None, radius = None))]
    fn from_bytes(
        class: &Bound<'_, PyType>,
        data: &[u8],
        agent: Option<&str>,
        radius: Option<f32>,
    ) -> PyResult<Self> {
        let nav = class.py().detach(|| walkable::Nav::from_bytes(data)).raise()?;
        let nav = Self(nav.for_agent(agent.unwrap_or(nav.agent_name())).raise()?);
        nav.for_radius(class.py(), radius.unwrap_or(nav.0.agent_size().radius()))
    }

    /// Write a .nav, whole or not at all.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).raise()
    }

    /// Return the bytes of a .nav.
    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        py.detach(|| self.0.write_to(&mut bytes)).raise()?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Reduced<'py, (Bound<'py, PyBytes>, &str, f32)>> {
        Ok((
            py.get_type::<Self>().getattr("from_bytes")?,
            (self.to_bytes(py)?, self.0.agent_name(), self.0.agent_size().radius()),
        ))
    }

    fn __repr__(&self) -> String {
        format!("<Nav for {:?}, {} polygons>", self.0.agent_name(), self.0.mesh().polygon_count())
    }

    /// Return a picture from above, which a notebook shows.
    fn _repr_svg_(&self) -> String {
        crate::picture::from_above(&self.0)
    }

    /// Return the same state for the agent of this name.
    fn for_agent(&self, name: &str) -> PyResult<Self> {
        self.0.for_agent(name).raise().map(Self)
    }

    /// Return the same state for a body of this radius, which is at least the agent's.
    fn for_radius(&self, py: Python<'_>, radius: f32) -> PyResult<Self> {
        py.detach(|| self.0.for_radius(radius)).raise().map(Self)
    }

    /// The names of all agents.
    #[getter]
    fn agent_names(&self) -> Vec<&str> {
        self.0.agent_names().collect()
    }

    /// What the bake that made it had to say.
    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().map(ToString::to_string).collect()
    }

    /// The name of the agent that it is for.
    #[getter]
    fn agent_name(&self) -> &str {
        self.0.agent_name()
    }

    /// The body that it is for.
    #[getter]
    fn agent_size<'py>(&self, py: Python<'py>) -> PyResult<Record<'py>> {
        let size = self.0.agent_size();
        record(py, "Size", (size.radius(), size.height(), size.climb()))
    }

    /// The settings that it was baked with, each as its name and its text.
    #[getter]
    fn settings(&self) -> Vec<(&'static str, String)> {
        self.0.settings().named().collect()
    }

    /// The lowest and the highest corner of the box around the loaded polygons, if there are any.
    #[getter]
    fn bounds(&self) -> Option<(Tuple, Tuple)> {
        self.0.bounds().map(|[low, high]| (low.into(), high.into()))
    }

    /// How many islands the loaded polygons make.
    #[getter]
    fn island_count(&self) -> usize {
        self.0.mesh().island_count()
    }

    /// How many tiles its bake did not reuse.
    #[getter]
    fn tiles_baked(&self) -> usize {
        self.0.tiles_baked()
    }

    /// How many tiles are not loaded.
    #[getter]
    fn unloaded_tile_count(&self) -> usize {
        self.0.unloaded_tile_count()
    }

    /// Which program's file it was read from, unless that was a .nav.
    #[getter]
    fn file_format(&self) -> Option<String> {
        self.0.file_format().map(|format| format.to_string())
    }

    /// Return another program's navmesh with its points in other axes, such as "unreal-nav" or "mangos".
    fn in_frame(&self, frame: &str) -> PyResult<Self> {
        shared::in_frame(&self.0, frame).raise().map(Self)
    }

    /// Return the same state with an index of the navmesh as it is now, which makes long routes several times as fast.
    fn with_index(&self, py: Python<'_>) -> Self {
        Self(py.detach(|| self.0.clone().with_index()))
    }

    /// Write RecastDemo's .bin, for Detour with references of 32 or 64 bits, and return what did not carry over.
    #[pyo3(signature = (path, reference_bits = 32))]
    fn export(&self, py: Python<'_>, path: PathBuf, reference_bits: u32) -> PyResult<Vec<String>> {
        let warnings =
            py.detach(|| self.0.export(path, shared::reference_width(reference_bits)?)).raise()?;
        Ok(warnings.iter().map(ToString::to_string).collect())
    }

    /// Return whether the tile over a point is loaded, or there is none to load.
    fn is_loaded(&self, at: Point) -> bool {
        self.0.is_loaded(at)
    }

    /// Do the slow part of `Editor.load`, for `Editor.load_fetched`. It releases the GIL.
    fn fetch(&self, py: Python<'_>, at: Point, radius: f32) -> PyResult<Fetched> {
        py.detach(|| self.0.fetch(at, radius)).raise().map(Fetched)
    }

    /// Return the loaded polygons that the options' filter passes.
    #[pyo3(signature = (**options))]
    fn polygons<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Record<'py>> {
        let options = prepare(options)?;
        let all = py.detach(|| options.on(&self.0).polygons());
        let fields = (
            to_array(py, &all.vertices),
            all.starts.into_pyarray(py),
            all.neighbors.into_pyarray(py),
            all.areas.into_pyarray(py),
            all.flags.into_pyarray(py),
            all.islands.into_pyarray(py),
            shaped(py, all.triangles.as_flattened().as_flattened(), &[all.triangles.len(), 3, 3])?,
            all.triangle_polygons.into_pyarray(py),
        );
        record(py, "Polygons", fields)
    }

    /// Return the island that a point is on, as numbered in `polygons`.
    #[pyo3(signature = (at, **options))]
    fn island(&self, at: Point, options: Option<&Keywords<'_>>) -> PyResult<usize> {
        prepare(options)?.on(&self.0).island(at).raise()
    }

    /// Draw layers by name: polygons, detail, islands, tiles, links, obstacles. With none, the first and the last two.
    #[pyo3(signature = (*layers))]
    fn draw<'py>(&self, py: Python<'py>, layers: Vec<String>) -> PyResult<Record<'py>> {
        let picture = py.detach(|| shared::draw(&self.0, &layers)).raise()?;
        let (triangles, lines) = (picture.triangles.len(), picture.lines.len());
        let fields = (
            shaped(py, picture.triangles.as_flattened().as_flattened(), &[triangles, 3, 3])?,
            shaped(py, picture.triangle_colors.as_flattened(), &[triangles, 3])?,
            shaped(py, picture.lines.as_flattened().as_flattened(), &[lines, 2, 3])?,
            shaped(py, picture.line_colors.as_flattened(), &[lines, 3])?,
        );
        record(py, "Drawing", fields)
    }

    /// Return a map from above with square cells. With `between`, only floors between those two heights count.
    #[pyo3(signature = (cell_size, between = None, **options))]
    fn top_down<'py>(
        &self,
        py: Python<'py>,
        cell_size: f32,
        between: Option<[f32; 2]>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Record<'py>> {
        let options = prepare(options)?;
        let map = py.detach(|| options.on(&self.0).top_down(cell_size, between)).raise()?;
        record(
            py,
            "TopDown",
            (shaped(py, &map.heights, &[map.rows, map.columns])?, <(f32, f32)>::from(map.origin)),
        )
    }

    /// Return an editor that starts from this state, which itself stays as it is.
    fn edit(&self) -> Editor {
        Editor::new(self.0.clone())
    }

    /// Return a crowd with no agents yet.
    fn crowd(&self) -> Crowd {
        self.0.crowd().into()
    }

    /// Return the nearest point on the navmesh.
    #[pyo3(signature = (at, **options))]
    fn nearest(&self, at: Point, options: Option<&Keywords<'_>>) -> PyResult<Tuple> {
        prepare(options)?.on(&self.0).nearest(at).raise().map(Into::into)
    }

    /// Return the nearest point to each of (n, 3), or a row of NaN where there is none. It releases the GIL.
    #[pyo3(signature = (points, **options))]
    fn nearest_many<'py>(
        &self,
        py: Python<'py>,
        points: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Points<'py>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let points = rows::<f32>("points", &points)?;
        let found = py.detach(|| answer_all(&points, |&at| query.nearest(at))).raise()?;
        Ok(to_array(py, &Vec::from_iter(found.into_iter().map(|it| it.unwrap_or([f32::NAN; 3])))))
    }

    /// Return the floor straight below or above a point, within the extents.
    #[pyo3(signature = (at, **options))]
    fn ground(&self, at: Point, options: Option<&Keywords<'_>>) -> PyResult<Tuple> {
        prepare(options)?.on(&self.0).ground(at).raise().map(Into::into)
    }

    /// Return the first floor straight down from a point, however far.
    #[pyo3(signature = (at, **options))]
    fn ground_below(&self, at: Point, options: Option<&Keywords<'_>>) -> PyResult<Tuple> {
        prepare(options)?.on(&self.0).ground_below(at).raise().map(Into::into)
    }

    /// Return a route. If the goal cannot be reached it is partial, which is no error.
    #[pyo3(signature = (start, goal, **options))]
    fn path(
        &self,
        py: Python<'_>,
        start: Point,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Route> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        Ok(Route::new(py, query, &query.path(start, goal).raise()?))
    }

    /// Return a route to whichever of several goals is cheapest to reach.
    #[pyo3(signature = (start, goals, **options))]
    fn path_to_any(
        &self,
        py: Python<'_>,
        start: Point,
        goals: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Route> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        Ok(Route::new(py, query, &query.path_to_any(start, rows::<f32>("goals", &goals)?).raise()?))
    }

    /// Return a route for each start and goal, or None where one is off the mesh. It releases the GIL.
    #[pyo3(signature = (starts, goals, **options))]
    fn path_many(
        &self,
        py: Python<'_>,
        starts: ArrayLike<'_>,
        goals: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Option<Route>>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let trips = trips(rows("starts", &starts)?, rows("goals", &goals)?).raise()?;
        let routes =
            py.detach(|| answer_all(&trips, |&(start, goal)| query.path(start, goal))).raise()?;
        Ok(routes.iter().map(|route| Some(Route::new(py, query, route.as_ref()?))).collect())
    }

    /// Return what the route from each start to its goal costs, which at a cost of 1 is its length.
    ///
    /// It is infinite where the route is not complete, or an end is off the mesh. It releases the GIL.
    #[pyo3(signature = (starts, goals, **options))]
    fn distance_many<'py>(
        &self,
        py: Python<'py>,
        starts: ArrayLike<'_>,
        goals: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let trips = trips(rows("starts", &starts)?, rows("goals", &goals)?).raise()?;
        let cost = |&(start, goal): &_| {
            let route = query.path(start, goal)?;
            if route.needs_loading() {
                return Err(walkable::ErrorKind::NotLoaded
                    .because("a way may lead over ground that is not loaded; load more"));
            }
            Ok(route.is_complete().then(|| query.cost(&route)))
        };
        let costs = py.detach(|| answer_all::<(Point, Point), _>(&trips, cost)).raise()?;
        Ok(or_infinity(py, costs.into_iter().map(Option::flatten)))
    }

    /// Return the same from one start to many goals, to within a few percent, from one search.
    #[pyo3(signature = (start, goals, **options))]
    fn distances<'py>(
        &self,
        py: Python<'py>,
        start: Point,
        goals: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (options, goals) = (prepare(options)?, rows::<f32>("goals", &goals)?);
        Ok(or_infinity(py, py.detach(|| options.on(&self.0).distances(start, goals)).raise()?))
    }

    /// Return a route from where a mover stands, which is quicker.
    #[pyo3(signature = (mover, goal, **options))]
    fn path_from(
        &self,
        mover: PyRef<'_, Mover>,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Route> {
        let (options, mut route) = (prepare(options)?, walkable::Route::default());
        let query = options.on(&self.0);
        query.path_from(&mover.0, goal, &mut route).raise()?;
        Ok(Route::new(mover.py(), query, &route))
    }

    /// Start a search for what `path` would return, to spread over several ticks.
    #[pyo3(signature = (start, goal, **options))]
    fn search(
        &self,
        start: Point,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Search> {
        let options = prepare(options)?;
        Ok(Search(options.on(&self.0).search(start, goal).raise()?, options))
    }

    /// Return whether a route can still be walked in this state. If not, or if it was pickled, find it again.
    #[pyo3(signature = (route, **options))]
    fn is_open(&self, route: &Route, options: Option<&Keywords<'_>>) -> PyResult<bool> {
        Ok(prepare(options)?.on(&self.0).is_corridor_open(&route.corridor))
    }

    /// Check that a character can have walked from one point to another within `max_length`.
    #[pyo3(signature = (start, goal, max_length, /, **options))]
    fn check_move<'py>(
        &self,
        py: Python<'py>,
        start: Point,
        goal: Point,
        max_length: f32,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Record<'py>> {
        let checked = prepare(options)?.on(&self.0).check_move(start, goal, max_length).raise()?;
        record(py, "CheckedMove", (checked.allowed, Tuple::from(checked.point)))
    }

    /// Return whether a path would be complete. It is far quicker than finding it.
    #[pyo3(signature = (start, goal, **options))]
    fn reachable(
        &self,
        start: Point,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<bool> {
        prepare(options)?.on(&self.0).reachable(start, goal).raise()
    }

    /// Walk straight over the navmesh towards a point, and return the wall in the way, or None.
    #[pyo3(signature = (start, goal, **options))]
    fn raycast(
        &self,
        start: Point,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Option<Hit>> {
        Ok(prepare(options)?.on(&self.0).raycast(start, goal).raise()?.map(Into::into))
    }

    /// Return what first blocks the line between two points: the level, added geometry or an obstacle.
    fn sight(&self, start: Point, goal: Point) -> PyResult<Option<Hit>> {
        Ok(self.0.sight(start, goal).raise()?.map(Into::into))
    }

    /// Return the nearest edge of the navmesh within a radius, or None.
    #[pyo3(signature = (at, radius, **options))]
    fn nearest_wall(
        &self,
        at: Point,
        radius: f32,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Option<Edge>> {
        let wall = prepare(options)?.on(&self.0).nearest_wall(at, radius).raise()?;
        Ok(wall.map(|it| shared::Edge::from(it).into()))
    }

    /// Return a point anywhere on the navmesh. One seed always gives one point.
    #[pyo3(signature = (seed, **options))]
    fn random_point(&self, seed: u64, options: Option<&Keywords<'_>>) -> PyResult<Tuple> {
        random_point(prepare(options)?.on(&self.0), seed, Among::All).raise().map(Into::into)
    }

    /// Return a point that a route leads to from `start`.
    #[pyo3(signature = (seed, start, **options))]
    fn random_point_from(
        &self,
        seed: u64,
        start: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Tuple> {
        random_point(prepare(options)?.on(&self.0), seed, Among::Reachable(start))
            .raise()
            .map(Into::into)
    }

    /// Return a point between two distances from `center` that can be reached from it.
    #[pyo3(signature = (seed, center, min_radius, radius, **options))]
    fn random_point_around(
        &self,
        seed: u64,
        center: Point,
        min_radius: f32,
        radius: f32,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Tuple> {
        random_point(
            prepare(options)?.on(&self.0),
            seed,
            Among::Around(center, [min_radius, radius]),
        )
        .raise()
        .map(Into::into)
    }

    /// Return a place within a walk of `distance` that is far from a threat.
    #[pyo3(signature = (start, threat, distance, **options))]
    fn flee(
        &self,
        start: Point,
        threat: Point,
        distance: f32,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Tuple> {
        prepare(options)?.on(&self.0).flee(start, threat, distance).raise().map(Into::into)
    }

    /// Make Detour's small move. To move a character, `slide` is better.
    #[pyo3(signature = (start, goal, **options))]
    fn move_along_surface(
        &self,
        start: Point,
        goal: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Tuple> {
        prepare(options)?.on(&self.0).move_along_surface(start, goal).raise().map(Into::into)
    }

    /// Put a mover on the navmesh near a point.
    #[pyo3(signature = (at, **options))]
    fn mover(&self, at: Point, options: Option<&Keywords<'_>>) -> PyResult<Mover> {
        prepare(options)?.on(&self.0).mover(at).raise().map(Mover)
    }

    /// Move a mover by the level part of `by`, gliding along any walls in the way.
    #[pyo3(signature = (mover, by, **options))]
    fn slide(
        &self,
        mut mover: PyRefMut<'_, Mover>,
        by: Point,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Slide> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let slide = query.slide(&mut mover.0, by).raise()?;
        let contacts = query.contacts(&mover.0, &slide);
        let contacts = contacts.map(|it| shared::Edge::touched(mover.0.position(), it).into());
        Ok(Slide { slide, contacts: contacts.collect() })
    }

    /// Move each mover by its row of `by` on all cores, and return their positions as (n, 3).
    ///
    /// It releases the GIL. If one cannot move, none does.
    #[pyo3(signature = (movers, by, **options))]
    fn slide_many<'py>(
        &self,
        py: Python<'py>,
        mut movers: Vec<PyRefMut<'_, Mover>>,
        by: ArrayLike<'_>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Points<'py>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let by = rows::<f32>("by", &by)?;
        let mut moved: Vec<_> = movers.iter().map(|mover| mover.0).collect();
        let mut slides = Vec::new();
        py.detach(|| query.slide_all(&mut moved, &by, &mut slides)).raise()?;
        slides.into_iter().try_for_each(|slide| slide.map(drop)).raise()?;
        movers.iter_mut().zip(&moved).for_each(|(mover, &moved)| mover.0 = moved);
        Ok(to_array(py, &Vec::from_iter(moved.iter().map(walkable::Mover::position))))
    }
}

#[pymethods]
impl Mover {
    /// Where it stands, on the ground.
    #[getter]
    fn position(&self) -> Tuple {
        self.0.position().into()
    }

    /// Return the whole mover, to store or send.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// Read what `to_bytes` gave, in any language. Its next slide checks it against the navmesh.
    #[classmethod]
    fn from_bytes(_class: &Bound<'_, PyType>, data: &[u8]) -> PyResult<Self> {
        walkable::Mover::from_bytes(data).raise().map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, (Bound<'py, PyBytes>,)>> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(py),)))
    }
}
