//! A navmesh, and what it can be asked.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use walkable::ErrorKind;
use walkable_requests::shared::{self, invalid_argument, random_point};

use crate::convert::{
    ArrayLike, Keywords, Point, Points, Raise, Tuple, options as prepare, rows, to_array,
};
use crate::crowd::Crowd;
use crate::editor::Editor;
use crate::results::{Edge, Hit, Route, Slide};

/// What pickle calls to make an object again, and with what.
type Recipe<'py, Arguments> = (Bound<'py, PyAny>, Arguments);

/// One state of a baked level, for one of its agents. It never changes, and any thread may use it.
///
/// Queries take the keywords of `Options`.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Nav(pub(crate) walkable::Nav);

/// Something that moves over the navmesh. Keep it from tick to tick, not its position.
#[pyclass(module = "walkable")]
pub(crate) struct Mover(walkable::Mover);

/// In a batch, a point with no navmesh near it spoils no other answer.
fn unless_off_mesh<T>(answer: walkable::Result<T>) -> walkable::Result<Option<T>> {
    match answer {
        Err(error) if error.kind() == ErrorKind::OffMesh => Ok(None),
        answer => answer.map(Some),
    }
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
    ) -> PyResult<Recipe<'py, (Bound<'py, PyBytes>, &str, f32)>> {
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

    /// Return an editor that starts from this state, which itself stays as it is.
    fn edit(&self) -> Editor {
        Editor::new(self.0.clone())
    }

    /// Return a crowd with no agents yet.
    fn crowd(&self) -> Crowd {
        Crowd(self.0.crowd())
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
        points: ArrayLike<'_, f32>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Points<'py>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let points = rows("points", &points)?;
        let nearest = |&at| Ok(unless_off_mesh(query.nearest(at))?.unwrap_or([f32::NAN; 3]));
        let found: walkable::Result<Vec<_>> = py.detach(|| points.iter().map(nearest).collect());
        Ok(to_array(py, &found.raise()?))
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
        goals: ArrayLike<'_, f32>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Route> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        Ok(Route::new(py, query, &query.path_to_any(start, rows("goals", &goals)?).raise()?))
    }

    /// Return a route for each start and goal, or None where one is off the mesh. It releases the GIL.
    #[pyo3(signature = (starts, goals, **options))]
    fn path_many(
        &self,
        py: Python<'_>,
        starts: ArrayLike<'_, f32>,
        goals: ArrayLike<'_, f32>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Option<Route>>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let starts = rows("starts", &starts)?;
        let goals = rows("goals", &goals)?;
        if starts.len() != goals.len() {
            let message = format!(
                "there are {} goals for {} starts; give one for each",
                goals.len(),
                starts.len()
            );
            return Err(invalid_argument(message)).raise();
        }
        let trips = starts.into_iter().zip(goals);
        let routes: walkable::Result<Vec<_>> = py.detach(|| {
            trips.map(|(start, goal)| unless_off_mesh(query.path(start, goal))).collect()
        });
        Ok(routes
            .raise()?
            .iter()
            .map(|route| Some(Route::new(py, query, route.as_ref()?)))
            .collect())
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
        random_point(prepare(options)?.on(&self.0), seed, None).raise().map(Into::into)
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
        random_point(prepare(options)?.on(&self.0), seed, Some((center, [min_radius, radius])))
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
        by: ArrayLike<'_, f32>,
        options: Option<&Keywords<'_>>,
    ) -> PyResult<Points<'py>> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let by = rows("by", &by)?;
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

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py, (Bound<'py, PyBytes>,)>> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(py),)))
    }
}
