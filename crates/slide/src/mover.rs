//! A place on the navmesh, and the calls that move it.

use glam::DVec2;
use walkable_detour::{Filter, Location, NavMesh, PolyRef, Polygon};

use crate::contact::Contact;
use crate::error::Cause;
use crate::footing::{Survey, on_ground, regain, settle};
use crate::geometry::{flat, tolerance};
use crate::placement::storey_gap;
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
        self.run(&Request { mesh, filter, by: check_displacement(by.into())?, mode }, None)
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
        self.run(&Request { mesh, filter, by: check_displacement(by.into())?, mode }, Some(trace))
    }

    #[inline]
    fn run<F: Filter + ?Sized>(
        &mut self,
        request: &Request<'_, F>,
        mut trace: Option<&mut SlideTrace>,
    ) -> Result<Slide> {
        match self.run_in_own_polygon(request, trace.as_deref_mut()) {
            Some(slide) => Ok(slide),
            None => self.run_placed_again(request, trace),
        }
    }

    /// `None`, with the mover unchanged, if it does not stand in the polygon that it names.
    #[inline]
    fn run_in_own_polygon<F: Filter + ?Sized>(
        &mut self,
        request: &Request<'_, F>,
        trace: Option<&mut SlideTrace>,
    ) -> Option<Slide> {
        let polygon = request.mesh.polygon(self.polygon()).ok()?;
        let gap = storey_gap(polygon)?;
        let (tolerance, end) = (tolerance(request.mesh, self.place), self.place + request.by);
        let survey = Survey::new(polygon, self.place, end, tolerance);
        let (moved, slide) = if survey.holds_start & survey.holds_end {
            // Both ends are in one convex polygon, so the walk would go straight to this same end.
            if let Some(trace) = trace {
                trace.visit(polygon);
            }
            let location = Location::new(polygon.id(), on_ground(polygon, end));
            let (contact, outcome) = (Contact::None, Outcome::Free);
            (end, Slide { location, contact, outcome, placed_again: false })
        } else if survey.holds_start {
            travel(request, polygon, self.place, trace)
        } else {
            travel(request, polygon, regain(polygon, self.place, tolerance)?, trace)
        };
        // A short move that ends at the mover's height began there too, which saves a height query.
        let kept_height = (slide.position()[1] - self.position()[1]).abs() <= gap
            && request.by.abs().max_element() <= f64::from(2.0 * gap);
        (kept_height || self.is_on_storey_of(polygon)).then(|| {
            *self = Self { place: moved, location: slide.location };
            slide
        })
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
fn check_displacement(by: [f32; 3]) -> Result<DVec2> {
    if by.iter().all(|value| value.is_finite()) {
        Ok(flat(by))
    } else {
        Err(Error(Cause::Displacement(by)))
    }
}

impl From<Location> for Mover {
    #[inline]
    fn from(location: Location) -> Self {
        Self::new(location)
    }
}
