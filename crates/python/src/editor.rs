//! Changes, streaming and requests.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use walkable::{Changes, Geometry, Link, Obstacle};
use walkable_requests::Service;
use walkable_requests::shared::{invalid_argument, obstacle, set_obstacle};

use crate::convert::{ArrayLike, Point, Raise, exception, rows};
use crate::crowd::Crowd;
use crate::nav::Nav;

/// Changes a navmesh. Obstacles, doors and geometry wait for `update`.
///
/// An obstacle blocks the ground, or with an `area` gives it that area.
#[pyclass(module = "walkable")]
pub(crate) struct Editor(Service);

/// Tiles that `Nav.fetch` has read and made ready to load.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Fetched(pub(crate) walkable::Fetched);

impl Editor {
    pub(crate) fn new(nav: walkable::Nav) -> Self {
        Self(Service::new(nav))
    }

    fn set_obstacle(&mut self, id: u32, obstacle: Obstacle, area: u8) -> PyResult<()> {
        set_obstacle(self.0.editor_mut(), id, obstacle.with_area(area)).raise()
    }
}

#[pymethods]
impl Editor {
    /// The state so far, to query and to hand to other threads.
    #[getter]
    fn nav(&self) -> Nav {
        Nav(self.0.nav().clone())
    }

    /// The crowd that its requests drive. Set it to have them drive one of yours.
    #[getter]
    fn crowd(&self) -> Crowd {
        Crowd(self.0.shared_crowd())
    }

    #[setter]
    fn set_crowd(&mut self, crowd: &Crowd) {
        self.0.set_shared_crowd(crowd.0.clone());
    }

    /// Rebuild the tiles that wait, or at most `max_tiles` of them, and return how many still do.
    #[pyo3(signature = (max_tiles = None))]
    fn update(&mut self, py: Python<'_>, max_tiles: Option<usize>) -> PyResult<usize> {
        let editor = self.0.editor_mut();
        py.detach(|| match max_tiles {
            Some(most) => editor.update(most),
            None => editor.commit(),
        })
        .raise()?;
        Ok(editor.pending())
    }

    /// Add a box that is turned by `yaw` degrees, or put it in place of the obstacle with this id.
    #[pyo3(signature = (id, center, half_extents, *, yaw = 0.0, area = 0))]
    fn set_box(
        &mut self,
        id: u32,
        center: Point,
        half_extents: Point,
        yaw: f32,
        area: u8,
    ) -> PyResult<()> {
        self.set_obstacle(id, Obstacle::cuboid(center, half_extents, yaw), area)
    }

    /// Likewise an upright cylinder.
    #[pyo3(signature = (id, base, radius, height, *, area = 0))]
    fn set_cylinder(
        &mut self,
        id: u32,
        base: Point,
        radius: f32,
        height: f32,
        area: u8,
    ) -> PyResult<()> {
        self.set_obstacle(id, Obstacle::cylinder(base, radius, height), area)
    }

    /// Likewise the space over an outline, between two heights.
    #[pyo3(signature = (id, points, bottom, top, *, area = 0))]
    fn set_prism(
        &mut self,
        id: u32,
        points: ArrayLike<'_>,
        bottom: f32,
        top: f32,
        area: u8,
    ) -> PyResult<()> {
        self.set_obstacle(id, Obstacle::prism(rows::<f32>("points", &points)?, bottom, top), area)
    }

    /// Likewise a door whose leaf is a box. While it is shut, only a query with its `key` passes.
    #[pyo3(signature = (id, center, half_extents, *, yaw = 0.0, open = false, key = None))]
    fn set_door(
        &mut self,
        id: u32,
        center: Point,
        half_extents: Point,
        yaw: f32,
        open: bool,
        key: Option<u8>,
    ) -> PyResult<()> {
        let door = obstacle(Obstacle::cuboid(center, half_extents, yaw), None, Some((open, key)));
        set_obstacle(self.0.editor_mut(), id, door.raise()?).raise()
    }

    /// Open a door.
    fn open_door(&mut self, id: u32) -> PyResult<()> {
        self.0.editor_mut().open_door(id).raise()
    }

    /// Shut a door.
    fn shut_door(&mut self, id: u32) -> PyResult<()> {
        self.0.editor_mut().shut_door(id).raise()
    }

    /// Remove an obstacle or a door.
    fn remove_obstacle(&mut self, id: u32) -> PyResult<()> {
        self.0.editor_mut().remove_obstacle(id).raise()
    }

    /// Add floors, ramps or walls, as an (n, 3, 3) array of corners. Area 63 is plain ground.
    #[pyo3(signature = (id, triangles, *, area = 63))]
    fn add_geometry(&mut self, id: u32, triangles: ArrayLike<'_>, area: u8) -> PyResult<()> {
        let corners = rows::<f32>("triangles", &triangles)?;
        let (triangles, []) = corners.as_chunks::<3>() else {
            return Err(invalid_argument("a triangle lacks corners; give three for each")).raise();
        };
        self.0
            .editor_mut()
            .add_geometry(id, Geometry::new(triangles.iter().copied()).with_area(area))
            .raise()
    }

    /// Remove geometry.
    fn remove_geometry(&mut self, id: u32) -> PyResult<()> {
        self.0.editor_mut().remove_geometry(id).raise()
    }

    /// Add a link. Each end must be within `radius` of the navmesh, by default the agent's.
    #[pyo3(signature = (id, start, end, *, radius = None, both_ways = true, area = 5, flags = 8))]
    #[expect(clippy::too_many_arguments, reason = "most are keywords")]
    fn add_link(
        &mut self,
        id: u32,
        start: Point,
        end: Point,
        radius: Option<f32>,
        both_ways: bool,
        area: u8,
        flags: u16,
    ) -> PyResult<()> {
        let link = Link::new(id, start, end, radius.unwrap_or(self.0.nav().agent_size().radius()));
        self.0
            .editor_mut()
            .add_link(link.with_both_ways(both_ways).with_area(area).with_flags(flags))
            .raise()
    }

    /// Remove a link.
    fn remove_link(&mut self, id: u32) -> PyResult<()> {
        self.0.editor_mut().remove_link(id).raise()
    }

    /// Set a link's flags. With none, no path takes it.
    fn set_link_flags(&mut self, id: u32, flags: u16) -> PyResult<()> {
        self.0.editor_mut().set_link_flags(id, flags).raise()
    }

    /// Give flags to the ground of an area in a box.
    fn set_flags(&mut self, corner: Point, opposite: Point, area: u8, flags: u16) -> PyResult<()> {
        self.0.editor_mut().set_flags([corner, opposite], area, flags).raise()
    }

    /// Load the tiles within a radius of a point, and return how many came.
    fn load(&mut self, py: Python<'_>, at: Point, radius: f32) -> PyResult<usize> {
        py.detach(|| self.0.editor_mut().load(at, radius)).raise()
    }

    /// Likewise tiles that another thread has read with `Nav.fetch`.
    fn load_fetched(&mut self, py: Python<'_>, fetched: &Fetched) -> PyResult<usize> {
        py.detach(|| self.0.editor_mut().load_fetched(fetched.0.clone())).raise()
    }

    /// Unload the tiles within a radius of a point, and return how many went. No change is lost.
    fn unload(&mut self, at: Point, radius: f32) -> PyResult<usize> {
        self.0.editor_mut().unload(at, radius).raise()
    }

    /// Return what sets the state so far apart from its file, as bytes to store. Call `update` first.
    fn changes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &walkable_requests::shared::changes(self.0.editor()).raise()?))
    }

    /// Make such changes: all of them, or none.
    fn apply(&mut self, changes: &[u8]) -> PyResult<()> {
        self.0.editor_mut().apply(&Changes::from_bytes(changes).raise()?).raise()
    }

    /// Answer a request of `walkable query`, given and returned as a dict.
    fn request<'py>(
        &mut self,
        py: Python<'py>,
        request: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let json = py.import("json")?;
        let request: String =
            py.import("walkable._text")?.call_method1("request", (request,))?.extract()?;
        let reply = py.detach(|| self.0.answer(request));
        match reply.error() {
            Some((kind, message)) => Err(exception(kind, message)),
            None => json.call_method1("loads", (reply.json(),)),
        }
    }
}
