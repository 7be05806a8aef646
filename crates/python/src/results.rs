//! What queries return.

use numpy::PyArray2;
use pyo3::prelude::*;
use pyo3::types::PyType;
use walkable::detour::PolyRef;
use walkable::{LinkCrossing, Query, RayHit};
use walkable_requests::shared;

use crate::convert::{Point, Reduced, Tuple, to_array};

/// The points to walk to in turn.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Route {
    /// "complete", "partial" if the goal cannot be reached, "too_far" or "out_of_budget".
    #[pyo3(get)]
    status: String,
    /// The start, each turn, both ends of each link, and the end, as an (n, 3) array.
    #[pyo3(get)]
    points: Py<PyArray2<f32>>,
    /// The sum of the distances between the points. That of a route which is not complete is finite too.
    #[pyo3(get)]
    length: f32,
    /// What it costs under the costs that it was found with.
    #[pyo3(get)]
    cost: f32,
    /// The number of the goal that it reaches.
    #[pyo3(get)]
    goal: Option<usize>,
    /// Each link that it takes, with the number of the point where that starts.
    #[pyo3(get)]
    links: Vec<(usize, Crossing)>,
    /// Whether it is partial, and loading more may complete it.
    #[pyo3(get)]
    needs_loading: bool,
    /// They mean nothing to another process, so a pickle has none.
    pub(crate) corridor: Vec<PolyRef>,
}

type RouteFields =
    (String, Py<PyArray2<f32>>, f32, f32, Option<usize>, Vec<(usize, Crossing)>, bool);
type CrossingFields = (String, Option<u32>, Vec<Tuple>);

impl Route {
    pub(crate) fn new(py: Python<'_>, query: Query<'_>, route: &walkable::Route) -> Self {
        Self {
            status: route.status().name().into(),
            points: to_array(py, route.points()).unbind(),
            length: route.length(),
            cost: query.cost(route),
            goal: route.goal(),
            links: route.crossings().map(|(point, link)| (point, link.into())).collect(),
            needs_loading: route.needs_loading(),
            corridor: route.on_mesh().polygons().to_vec(),
        }
    }
}

#[pymethods]
impl Route {
    fn __repr__(&self) -> String {
        format!("<Route {}, {} long>", self.status, self.length)
    }

    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, fields: RouteFields) -> Self {
        let (status, points, length, cost, goal, links, needs_loading) = fields;
        Self { status, points, length, cost, goal, links, needs_loading, corridor: Vec::new() }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, (RouteFields,)>> {
        let Self { length, cost, goal, needs_loading, .. } = *self;
        let fields = (
            self.status.clone(),
            self.points.clone_ref(py),
            length,
            cost,
            goal,
            self.links.clone(),
            needs_loading,
        );
        Ok((py.get_type::<Self>().getattr("_restore")?, (fields,)))
    }
}

/// A link, in the direction in which it is taken.
#[pyclass(frozen, get_all, from_py_object, module = "walkable")]
#[derive(Clone)]
pub(crate) struct Crossing {
    /// "placed", "drop", "jump" or "climb".
    kind: String,
    /// Its id, if it was placed.
    id: Option<u32>,
    /// The way of the feet, from the start to the end.
    arc: Vec<Tuple>,
}

impl From<LinkCrossing> for Crossing {
    fn from(link: LinkCrossing) -> Self {
        let shared::Crossing { kind, id, arc } = link.into();
        Self { kind: kind.into(), id, arc: arc.into_iter().map(Into::into).collect() }
    }
}

#[pymethods]
impl Crossing {
    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, fields: CrossingFields) -> Self {
        let (kind, id, arc) = fields;
        Self { kind, id, arc }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Reduced<'py, (CrossingFields,)>> {
        Ok((
            py.get_type::<Self>().getattr("_restore")?,
            ((self.kind.clone(), self.id, self.arc.clone()),),
        ))
    }
}

/// Where a ray stopped.
#[pyclass(frozen, get_all, module = "walkable")]
pub(crate) struct Hit {
    /// How much of the way it got, from 0 to 1.
    t: f32,
    /// The place.
    point: Tuple,
    /// The way straight out from what it hit.
    normal: Tuple,
}

impl From<RayHit> for Hit {
    fn from(RayHit { t, point, normal, .. }: RayHit) -> Self {
        Self { t, point: point.into(), normal: normal.into() }
    }
}

/// An edge of the navmesh.
#[pyclass(frozen, get_all, module = "walkable")]
#[derive(Clone)]
pub(crate) struct Edge {
    /// How far away it is, seen from above.
    distance: f32,
    /// The nearest place on it.
    point: Tuple,
    /// The way straight back from it.
    normal: Tuple,
    /// Whether it is a ledge. Only a bake with `ledges` or jumps knows of any.
    ledge: bool,
    /// How far down the ground below a ledge is.
    drop: Option<f32>,
    /// Where one would come down.
    landing: Option<Tuple>,
}

impl From<shared::Edge> for Edge {
    fn from(edge: shared::Edge) -> Self {
        Self {
            distance: edge.distance,
            point: edge.point.into(),
            normal: edge.normal.into(),
            ledge: edge.is_ledge,
            drop: edge.drop,
            landing: edge.landing.map(Into::into),
        }
    }
}

/// How a move went.
#[pyclass(frozen, module = "walkable")]
pub(crate) struct Slide {
    pub(crate) slide: walkable::Slide,
    /// The edges that the mover still pushes against: none, one, or two in a corner.
    #[pyo3(get)]
    pub(crate) contacts: Vec<Edge>,
}

#[pymethods]
impl Slide {
    /// "free", "slid" or "blocked".
    #[getter]
    fn outcome(&self) -> &'static str {
        self.slide.outcome().name()
    }

    /// Whether the mover's tile had changed, so that it was first placed again.
    #[getter]
    fn placed_again(&self) -> bool {
        self.slide.placed_again()
    }

    /// Return the nearest velocity to this one that goes into none of the contacts.
    fn clip(&self, velocity: Point) -> Tuple {
        self.slide.clip(velocity).into()
    }
}
