//! Holds one move to the invariants, with geometry of its own.

use glam::{DVec2, Vec3};
use walkable_detour::{Filter, NavMesh, Polygon, StandardFilter};
use walkable_slide::{Mode, Mover, Outcome, Slide, SlideTrace};

/// The angle, in radians, within which a move counts as parallel or square to a wall.
const ANGLE: f64 = 1e-6;

pub(crate) fn flat([x, _, z]: [f32; 3]) -> DVec2 {
    DVec2::new(x.into(), z.into())
}

pub(crate) fn place(mover: &Mover) -> DVec2 {
    let [x, _, z] = mover.exact_position();
    DVec2::new(x, z)
}

fn to_segment(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let share = (point - a).dot(b - a) / (b - a).length_squared().max(1e-300);
    point.distance(a + (b - a) * share.clamp(0.0, 1.0))
}

fn between_segments(first: [DVec2; 2], second: [DVec2; 2]) -> f64 {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    if straddles(first, second) && straddles(second, first) {
        return 0.0;
    }
    let gaps = [first.map(|end| to_segment(end, second)), second.map(|end| to_segment(end, first))];
    gaps.into_iter().flatten().fold(f64::INFINITY, f64::min)
}

fn ends(edge: walkable_detour::Edge<'_>) -> [DVec2; 2] {
    [flat(edge.start), flat(edge.end)]
}

/// 0 inside.
fn to_polygon(point: DVec2, polygon: Polygon<'_>) -> f64 {
    let edges = || polygon.edges().map(ends).filter(|[a, b]| a != b);
    let turns =
        edges().map(|[a, b]| (a - point).perp_dot(b - point).atan2((a - point).dot(b - point)));
    if turns.sum::<f64>().abs() > 5.0 {
        return 0.0;
    }
    edges().map(|edge| to_segment(point, edge)).fold(f64::INFINITY, f64::min)
}

/// What to try. The whole move is ten of `tenth`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub(crate) mover: Mover,
    pub(crate) tenth: [f32; 3],
    pub(crate) shut: bool,
    pub(crate) mode: Mode,
}

/// A move that has been made.
pub(crate) struct Checker<'a> {
    mesh: &'a NavMesh,
    filter: &'a StandardFilter,
    asked: Move,
    by: [f32; 3],
    start: DVec2,
    pub(crate) end: Mover,
    pub(crate) slide: Slide,
    trace: &'a SlideTrace,
    /// A nanometer near the origin, and a tenth of a micrometer 10 km out.
    tolerance: f64,
    meter: f64,
}

macro_rules! ensure {
    ($holds:expr, $($message:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}

type Verdict = Result<(), String>;

impl<'a> Checker<'a> {
    pub(crate) fn new(mesh: &'a NavMesh, asked: Move, trace: &'a mut SlideTrace) -> Self {
        let filter = if asked.shut { &crate::meshes::SHUT } else { &crate::meshes::OPEN };
        let (by, mut start, mut end) = (asked.tenth.map(|it| it * 10.0), asked.mover, asked.mover);
        // A start that was rounded to `f32` may lie just outside, and is first put on the outline.
        start.place(mesh, filter).unwrap();
        let slide = end.trace(mesh, by, filter, asked.mode, trace).unwrap();
        let meter = f64::from(mesh.agent_size().unwrap().height()) / 2.0;
        let tolerance = 1e-9 * meter + 1e-11 * place(&end).length();
        Self { mesh, filter, asked, by, start: place(&start), end, slide, trace, tolerance, meter }
    }

    /// Widens the tolerance to how far rounding to `f32` can part the edges of a polygon with no area.
    pub(crate) fn among_slivers(self) -> Self {
        let width = 2.0 * f64::from(f32::EPSILON) * (self.start.length() + 10.0 * self.meter);
        Self { tolerance: width, ..self }
    }

    pub(crate) fn check(&self) -> Verdict {
        ensure!(!self.slide.placed_again(), "it was placed again");
        self.ends_on_its_polygon()?;
        self.goes_no_further_than_asked()?;
        self.passes_only_through_portals()?;
        self.stops_only_when_it_must()?;
        self.is_the_same_at_any_tick_rate()?;
        self.repeats_to_the_bit()
    }

    fn polygon(&self) -> Polygon<'a> {
        self.mesh.polygon(self.end.polygon()).unwrap()
    }

    fn step(&self, mut mover: Mover, by: [f32; 3]) -> (Mover, Slide) {
        let slide = mover.slide_with(self.mesh, by, self.filter, self.asked.mode).unwrap();
        (mover, slide)
    }

    fn ends_on_its_polygon(&self) -> Verdict {
        let (polygon, point) = (self.polygon(), self.end.position());
        let gap = to_polygon(place(&self.end), polygon);
        ensure!(gap <= self.tolerance, "it ends {gap} outside");
        // Only a polygon thinner than rounding may fail to hold the `f32` point: then it holds none nearby.
        if !polygon.contains(point) {
            let near =
                |value: f64| [(value as f32).next_down(), value as f32, (value as f32).next_up()];
            let (xs, zs) = (near(place(&self.end).x), near(place(&self.end).y));
            let better = xs.iter().any(|&x| zs.iter().any(|&z| polygon.contains([x, 0.0, z])));
            ensure!(!better && [xs[1], zs[1]] == [point[0], point[2]], "its position is outside");
        }
        ensure!(point[1].is_finite() && point[1] == polygon.height(point), "it is off the ground");
        ensure!(self.slide.location() == self.end.location(), "the summary is elsewhere");
        Ok(())
    }

    fn goes_no_further_than_asked(&self) -> Verdict {
        let (by, moved) = (flat(self.by), place(&self.end) - self.start);
        // Each velocity is a projection of `by`, so the end is in the circle that has `by` as its
        // diameter: neither further than asked, nor against the input.
        let excess = moved.distance(by / 2.0) - by.length() / 2.0;
        ensure!(excess <= self.tolerance, "it moves {moved}, which is {excess} too far");
        let is_free = self.slide.outcome() == Outcome::Free;
        ensure!(is_free == self.trace.walls().is_empty(), "the walls and the outcome disagree");
        ensure!(!is_free || moved.distance(by) <= self.tolerance, "a free move falls short");
        let normals = self.trace.walls().iter().map(|wall| wall.normal());
        for normal in normals.chain(self.slide.normals()) {
            ensure!((Vec3::from(normal).length() - 1.0).abs() < 1e-6, "a normal is {normal:?}");
        }
        let clipped = flat(self.slide.clip(self.by));
        let is_clear = |normal| clipped.dot(flat(normal)) >= -1e-6 * by.length();
        ensure!(self.slide.normals().all(is_clear), "the clipped velocity goes into a wall");
        Ok(())
    }

    /// A chain of open portals cannot lead through a wall, nor to a storey that is out of reach.
    fn passes_only_through_portals(&self) -> Verdict {
        let ids = self.trace.polygons();
        let whole =
            ids[0] == self.asked.mover.polygon() && ids[ids.len() - 1] == self.end.polygon();
        ensure!(whole, "the polygons do not lead from the start to the end");
        let (by, is_free) = (flat(self.by), self.slide.outcome() == Outcome::Free);
        for pair in ids.windows(2) {
            let mut portals = self.mesh.polygon(pair[0]).unwrap().edges().filter(|edge| {
                edge.neighbor.is_some_and(|next| next.id() == pair[1] && self.filter.passes(next))
            });
            let is_passed = portals.any(|portal| {
                let gap = if is_free {
                    between_segments([self.start, place(&self.end)], ends(portal))
                } else {
                    to_segment(self.start + by / 2.0, ends(portal)) - by.length() / 2.0
                };
                gap <= self.tolerance
            });
            ensure!(is_passed, "it gets from {:?} to {:?} by no portal", pair[0], pair[1]);
        }
        for wall in self.trace.walls() {
            let beyond =
                self.mesh.polygon(wall.location().polygon()).unwrap().neighbor(wall.edge());
            ensure!(!beyond.is_some_and(|it| self.filter.passes(it)), "a portal counts as a wall");
        }
        Ok(())
    }

    fn stops_only_when_it_must(&self) -> Verdict {
        if self.slide.outcome() != Outcome::Blocked {
            let speed = flat(self.slide.clip(self.by)).length();
            let has_moved = place(&self.end) != self.start || speed < 1e-4 * self.meter;
            ensure!(has_moved, "it stays put, though it is not blocked");
            return Ok(());
        }
        ensure!(self.slide.normals().len() > 0, "it is blocked by nothing");
        let (again, slide) = self.step(self.end, self.by);
        ensure!(
            (again == self.end && slide.outcome() == Outcome::Blocked)
                || self.stops_by_grazing(&self.slide),
            "it jitters to {again:?}"
        );
        if self.asked.mode == Mode::Slide {
            let (here, heading) = (place(&self.end), flat(self.by).normalize());
            // Polygons are convex, so if any direction made progress, the one to some vertex would.
            for vertex in self.polygons_at_end().iter().flat_map(Polygon::vertices) {
                let way = flat(vertex) - here;
                let progress = way.dot(heading) - ANGLE * way.length();
                ensure!(progress <= self.tolerance, "it sticks, though {vertex:?} is free");
            }
            let left = flat(self.slide.clip(self.by)).length();
            ensure!(
                left <= 2.0 * ANGLE * flat(self.by).length(),
                "it is blocked with a speed of {left}"
            );
        }
        Ok(())
    }

    /// The polygons that the mover can step into without moving.
    fn polygons_at_end(&self) -> Vec<Polygon<'a>> {
        let (mut found, mut next) = (vec![self.polygon()], 0);
        while let Some(&polygon) = found.get(next) {
            next += 1;
            for edge in polygon.edges() {
                let Some(neighbor) = edge.neighbor.filter(|&it| self.filter.passes(it)) else {
                    continue;
                };
                let is_new = found.iter().all(|known| known.id() != neighbor.id());
                if is_new && ends(edge).contains(&place(&self.end)) {
                    found.push(neighbor);
                }
            }
        }
        found
    }

    /// Whether and where a line meets a wall that it parallels to within rounding has no answer.
    /// A slide goes on either way, so only a mover that stops at walls is excused.
    fn stops_by_grazing(&self, slide: &Slide) -> bool {
        let angle = ANGLE.max(self.tolerance / self.meter);
        let grazes = |normal| flat(self.by).normalize().dot(flat(normal)).abs() < angle;
        self.asked.mode == Mode::StopAtWall && slide.normals().any(grazes)
    }

    /// Whether it was stopped within the tolerance of a wall's end, which it might as well have missed.
    fn clips_a_corner(&self, slide: &Slide, end: &Mover) -> bool {
        let mut vertices = self.mesh.polygon(end.polygon()).unwrap().vertices().map(flat);
        (slide.outcome(), slide.normals().len()) == (Outcome::Blocked, 1)
            && vertices.any(|it| it != place(end) && it.distance(place(end)) <= self.tolerance)
    }

    fn is_the_same_at_any_tick_rate(&self) -> Verdict {
        let first = self.step(self.asked.mover, self.asked.tenth);
        let (stepped, last) =
            (1..10).fold(first, |(mover, _), _| self.step(mover, self.asked.tenth));
        if self.stops_by_grazing(&last) || self.stops_by_grazing(&self.slide) {
            return Ok(());
        }
        if self.clips_a_corner(&last, &stepped) || self.clips_a_corner(&self.slide, &self.end) {
            return Ok(());
        }
        let apart = place(&stepped).distance(place(&self.end));
        ensure!(
            apart <= 1e-4 * self.meter + self.tolerance,
            "ten steps end {apart} away, at {stepped:?}"
        );
        Ok(())
    }

    /// Without a trace, and after a trip over the network.
    fn repeats_to_the_bit(&self) -> Verdict {
        let sent = Mover::from_bytes(&self.asked.mover.to_bytes()).map_err(|it| it.to_string())?;
        let (again, slide) = self.step(sent, self.by);
        ensure!(
            again.to_bytes() == self.end.to_bytes() && slide == self.slide,
            "it does not repeat"
        );
        Ok(())
    }

    pub(crate) fn describe(&self) -> String {
        let Self { asked, end, slide, trace, .. } = self;
        let polygons: Vec<_> = trace.polygons().iter().map(|&id| self.mesh.polygon(id)).collect();
        format!("{asked:?}\n{end:?}\n{slide:?}\n{:?}\n{polygons:?}", trace.walls())
    }
}
