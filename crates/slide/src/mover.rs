//! A place on the navmesh, and the calls that move it.

use glam::DVec2;
use walkable_detour::{Filter, Location, NavMesh, PolyRef, Polygon};

use crate::contact::Contact;
use crate::footing::{Survey, on_ground, settle};
use crate::geometry::flat;
use crate::walk::{Request, walk};
use crate::{Error, Mode, Outcome, Result, Slide, SlideTrace};

/// Something that moves over the navmesh: a polygon, and a place in it in `f64`.
///
/// Keep the mover from tick to tick, not its position: rounding to `f32` on every tick would make
/// the route depend on the tick rate. Every move checks the mover against the navmesh, so it may
/// come from a file, a network or another navmesh.
///
/// ```
/// use walkable_detour::{NavMesh, StandardFilter};
/// use walkable_slide::{Mover, Result};
///
/// fn tick(mesh: &NavMesh, mover: &mut Mover, velocity: &mut [f32; 3], dt: f32) -> Result<()> {
///     let slide = mover.slide(mesh, velocity.map(|speed| speed * dt), &StandardFilter::new())?;
///     *velocity = slide.clip(*velocity);
///     Ok(())
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mover {
    pub(crate) place: DVec2,
    /// `place` rounded into the polygon, at the height of the ground.
    pub(crate) location: Location,
}

impl Mover {
    /// A mover at a location, such as one from [`NavMesh::snap`].
    #[inline]
    pub fn new(location: Location) -> Self {
        Self { place: flat(location.point()), location }
    }

    /// Where it stands, on the ground, rounded toward the inside of its polygon.
    #[inline]
    pub fn position(&self) -> [f32; 3] {
        self.location.point()
    }

    /// Where it stands, with `x` and `z` not rounded.
    #[inline]
    pub fn exact_position(&self) -> [f64; 3] {
        [self.place.x, self.position()[1].into(), self.place.y]
    }

    /// The polygon that it stands in.
    #[inline]
    pub fn polygon(&self) -> PolyRef {
        self.location.polygon()
    }

    /// The same exact place in another polygon, such as its own in a navmesh that has been loaded anew.
    #[must_use]
    pub fn with_polygon(self, polygon: PolyRef) -> Self {
        Self { location: Location::new(polygon, self.position()), ..self }
    }

    /// Its polygon and position, from which paths and rays can start.
    #[inline]
    pub fn location(&self) -> Location {
        self.location
    }

    /// Moves by the `x` and `z` of `by`, gliding along any walls in the way. It allocates nothing.
    ///
    /// Polygons that the filter rejects are walls, though a mover that stands in one may walk out
    /// of it. A mover that has lost its polygon is first [placed again](Self::place).
    ///
    /// # Errors
    /// If `by` is not finite, or as [`Mover::place`]. The mover is then unchanged.
    #[doc(alias = "moveAlongSurface")]
    #[inline]
    pub fn slide(
        &mut self,
        mesh: &NavMesh,
        by: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Slide> {
        self.slide_with(mesh, by, filter, Mode::Slide)
    }

    /// As [`Mover::slide`], with a choice of what to do at a wall.
    ///
    /// # Errors
    /// As [`Mover::slide`].
    #[inline]
    pub fn slide_with(
        &mut self,
        mesh: &NavMesh,
        by: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
        mode: Mode,
    ) -> Result<Slide> {
        self.run(Request { mesh, filter, by: check_displacement(by.into())?, mode }, None)
    }

    /// As [`Mover::slide_with`], and records the polygons visited and the walls touched.
    ///
    /// # Errors
    /// As [`Mover::slide`]. The trace is then empty.
    #[inline]
    pub fn trace(
        &mut self,
        mesh: &NavMesh,
        by: impl Into<[f32; 3]>,
        filter: &(impl Filter + ?Sized),
        mode: Mode,
        trace: &mut SlideTrace,
    ) -> Result<Slide> {
        trace.clear();
        self.run(Request { mesh, filter, by: check_displacement(by.into())?, mode }, Some(trace))
    }

    /// Most moves start and end in one convex polygon, where the walk would go straight to the same end.
    #[inline]
    fn run<F: Filter + ?Sized>(
        &mut self,
        request: Request<'_, F>,
        trace: Option<&mut SlideTrace>,
    ) -> Result<Slide> {
        let Ok(polygon) = request.mesh.polygon(self.polygon()) else {
            return self.run_placed_again(&request, trace);
        };
        polygon.prefetch();
        let end = self.place + request.by;
        let survey = Survey::new(polygon, self.place, end);
        if survey != Survey::StaysInside {
            return self.run_walk(&request, polygon, survey, trace);
        }
        let location = Location::new(polygon.id(), on_ground(polygon, end));
        if !self.started_on(polygon, request.by, location.point()[1]) {
            return self.run_placed_again(&request, trace);
        }
        if let Some(trace) = trace {
            trace.visit(polygon);
        }
        *self = Self { place: end, location };
        Ok(Slide { location, contact: Contact::None, outcome: Outcome::Free, placed_again: false })
    }

    #[inline(never)]
    fn run_walk<'a, F: Filter + ?Sized>(
        &mut self,
        request: &Request<'a, F>,
        polygon: Polygon<'a>,
        survey: Survey,
        mut trace: Option<&mut SlideTrace>,
    ) -> Result<Slide> {
        let start = match survey {
            Survey::Doubtful => self.place_in(request.mesh, polygon),
            _ => Some(self.place),
        };
        if let Some(start) = start {
            let (place, slide) = travel(request, polygon, start, trace.as_deref_mut());
            if self.started_on(polygon, request.by, slide.position()[1]) {
                *self = Self { place, location: slide.location };
                return Ok(slide);
            }
        }
        self.run_placed_again(request, trace)
    }

    #[cold]
    fn run_placed_again<F: Filter + ?Sized>(
        &mut self,
        request: &Request<'_, F>,
        mut trace: Option<&mut SlideTrace>,
    ) -> Result<Slide> {
        if let Some(trace) = &mut trace {
            trace.clear();
        }
        let (polygon, start) = self.find_floor(request.mesh, request.filter)?;
        let (place, slide) = travel(request, polygon, start, trace);
        *self = Self { place, location: slide.location };
        Ok(Slide { placed_again: true, ..slide })
    }
}

/// Walks from a place that is known to be in its polygon. Gives the exact end, and how it went.
#[inline]
fn travel<'a, F: Filter + ?Sized>(
    request: &Request<'a, F>,
    polygon: Polygon<'a>,
    start: DVec2,
    mut trace: Option<&mut SlideTrace>,
) -> (DVec2, Slide) {
    if let Some(trace) = &mut trace {
        trace.visit(polygon);
    }
    let end = walk(request, polygon, start, trace);
    let location = Location::new(end.polygon.id(), settle(end.polygon, end.place));
    (end.place, Slide { location, contact: end.contact, outcome: end.outcome, placed_again: false })
}

#[inline]
fn check_displacement([x, y, z]: [f32; 3]) -> Result<DVec2> {
    if x.is_finite() && y.is_finite() && z.is_finite() {
        Ok(flat([x, y, z]))
    } else {
        Err(bad_displacement([x, y, z]))
    }
}

impl From<Location> for Mover {
    #[inline]
    fn from(location: Location) -> Self {
        Self::new(location)
    }
}

#[cold]
fn bad_displacement(by: [f32; 3]) -> Error {
    let words = &(
        crate::ErrorKind::InvalidArgument,
        "the displacement is {0}; it must be finite, so check the velocity",
    );
    Error::deferred(words, [by; 2])
}
