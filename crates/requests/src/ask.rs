//! Requests that only look at the navmesh.

use serde::{Deserialize, Serialize};
use walkable::{LinkCrossing, RayHit, Result};

use crate::context::{Context, Operation, bad_request};
use crate::fields::{Number, Point, Whole};
use crate::options::{Among, random_point};
use crate::results::{self, Crossing};

/// Keeps the answer to one request within memory.
const MAX_STEPS: u32 = 1_000_000;

#[derive(Serialize)]
pub(crate) struct Place {
    point: [f32; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Nearest {
    at: Point,
}

impl Operation for Nearest {
    type Reply = Place;

    fn answer(self, context: &mut Context<'_>) -> Result<Place> {
        Ok(Place { point: context.query().nearest(self.at)? })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ground {
    at: Point,
    #[serde(default)]
    below: bool,
}

impl Operation for Ground {
    type Reply = Place;

    fn answer(self, context: &mut Context<'_>) -> Result<Place> {
        let query = context.query();
        let point = if self.below { query.ground_below(self.at) } else { query.ground(self.at) }?;
        Ok(Place { point })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Path {
    from: Point,
    to: Option<Point>,
    to_any: Option<Vec<Point>>,
    max_length: Option<Number>,
    best: Option<bool>,
    #[serde(default)]
    shortest: bool,
    follow_ground: Option<bool>,
    budget: Option<Whole<u32>>,
}

#[derive(Serialize)]
pub(crate) struct Route {
    status: &'static str,
    points: Vec<[f32; 3]>,
    length: f32,
    cost: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<usize>,
    links: Vec<TakenLink>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    not_loaded: bool,
}

#[derive(Serialize)]
struct TakenLink {
    point: usize,
    /// A generated link has none.
    id: Option<u32>,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    arc: Option<Vec<[f32; 3]>>,
}

impl From<(usize, LinkCrossing)> for TakenLink {
    fn from((point, link): (usize, LinkCrossing)) -> Self {
        let Crossing { kind, id, arc } = link.into();
        Self { point, id, kind, arc: id.is_none().then_some(arc) }
    }
}

impl Operation for Path {
    type Reply = Route;

    fn answer(self, context: &mut Context<'_>) -> Result<Route> {
        context.options.best = self.best;
        context.options.budget = self.budget.map(|steps| steps.0 as usize);
        context.options.shortest = self.shortest;
        context.options.follow_ground = self.follow_ground;
        context.options.max_length = self.max_length.map(Number::get);
        let query = context.query();
        let route = match (self.to, self.to_any) {
            (Some(goal), None) => query.path(self.from, goal)?,
            (None, Some(goals)) if !goals.is_empty() => query.path_to_any(self.from, goals)?,
            _ => {
                return Err(bad_request(
                    "give either the field `to`, or `to_any` with at least one point",
                ));
            }
        };
        Ok(Route {
            status: route.status().name(),
            cost: query.cost(&route),
            goal: route.goal().filter(|_| self.to.is_none()),
            points: route.points().to_vec(),
            length: route.length(),
            links: route.crossings().map(TakenLink::from).collect(),
            not_loaded: route.needs_loading(),
        })
    }
}

/// Declares requests that take only `from` and `to`.
macro_rules! segments {
    ($($name:ident),*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            from: Point,
            to: Point,
        }
    )*};
}

segments!(Reachable, Raycast, Sight, Move);

#[derive(Serialize)]
pub(crate) struct Reachability {
    reachable: bool,
}

impl Operation for Reachable {
    type Reply = Reachability;

    fn answer(self, context: &mut Context<'_>) -> Result<Reachability> {
        Ok(Reachability { reachable: context.query().reachable(self.from, self.to)? })
    }
}

#[derive(Serialize)]
struct Hit {
    t: f32,
    point: [f32; 3],
    normal: [f32; 3],
}

impl From<RayHit> for Hit {
    fn from(RayHit { t, point, normal, .. }: RayHit) -> Self {
        Self { t, point, normal }
    }
}

#[derive(Serialize)]
pub(crate) struct Ray {
    hit: bool,
    #[serde(flatten)]
    at: Option<Hit>,
}

impl From<Option<RayHit>> for Ray {
    fn from(hit: Option<RayHit>) -> Self {
        Self { hit: hit.is_some(), at: hit.map(Hit::from) }
    }
}

impl Operation for Raycast {
    type Reply = Ray;

    fn answer(self, context: &mut Context<'_>) -> Result<Ray> {
        Ok(context.query().raycast(self.from, self.to)?.into())
    }
}

#[derive(Serialize)]
pub(crate) struct View {
    clear: bool,
    #[serde(flatten)]
    blocked: Option<Hit>,
}

impl Operation for Sight {
    type Reply = View;

    fn answer(self, context: &mut Context<'_>) -> Result<View> {
        let hit = context.nav.sight(self.from, self.to)?;
        Ok(View { clear: hit.is_none(), blocked: hit.map(Hit::from) })
    }
}

impl Operation for Move {
    type Reply = Place;

    fn answer(self, context: &mut Context<'_>) -> Result<Place> {
        Ok(Place { point: context.query().move_along_surface(self.from, self.to)? })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Slide {
    from: Point,
    by: Point,
    steps: Option<Whole<u32>>,
}

#[derive(Serialize)]
pub(crate) struct Track {
    points: Vec<[f32; 3]>,
    /// After the last step, if ledges are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    contacts: Option<Vec<Edge>>,
}

/// An edge of the navmesh.
#[derive(Serialize)]
pub(crate) struct Edge {
    normal: [f32; 3],
    /// Left out where the bake did not look, since `false` could be wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    ledge: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    drop: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    landing: Option<[f32; 3]>,
}

impl Edge {
    fn new(edge: &results::Edge, context: &Context<'_>) -> Self {
        let ledge = context.nav.settings().has_ledges().then_some(edge.is_ledge);
        Self { normal: edge.normal, ledge, drop: edge.drop, landing: edge.landing }
    }
}

impl Operation for Slide {
    type Reply = Track;

    fn answer(self, context: &mut Context<'_>) -> Result<Track> {
        let steps = self.steps.map_or(1, |steps| steps.0);
        if steps > MAX_STEPS {
            return Err(bad_request(format!(
                "{steps} steps are too many for one request; ask for at most {MAX_STEPS}"
            )));
        }
        let query = context.query();
        let mut mover = query.mover(self.from)?;
        let mut points = Vec::new();
        let mut last = None;
        for _ in 0..steps {
            last = Some(query.slide(&mut mover, self.by)?);
            points.push(mover.position());
        }
        let contacts = last.iter().flat_map(|slide| query.contacts(&mover, slide));
        let contacts = contacts
            .map(|contact| Edge::new(&results::Edge::touched(mover.position(), contact), context));
        Ok(Track {
            points,
            contacts: context.nav.settings().has_ledges().then(|| contacts.collect()),
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wall {
    at: Point,
    radius: Number,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum NearestWall {
    Found {
        distance: f32,
        point: [f32; 3],
        #[serde(flatten)]
        edge: Edge,
    },
    NoneWithin {
        distance: f32,
    },
}

impl Operation for Wall {
    type Reply = NearestWall;

    fn answer(self, context: &mut Context<'_>) -> Result<NearestWall> {
        Ok(match context.query().nearest_wall(self.at, self.radius.0)? {
            Some(wall) => {
                let edge = Edge::new(&wall.into(), context);
                NearestWall::Found { distance: wall.distance, point: wall.point, edge }
            }
            None => NearestWall::NoneWithin { distance: self.radius.0 },
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Random {
    from: Option<Point>,
    seed: Option<Whole<i128>>,
    at: Option<Point>,
    radius: Option<Number>,
    min_radius: Option<Number>,
}

impl Operation for Random {
    type Reply = Place;

    fn answer(self, context: &mut Context<'_>) -> Result<Place> {
        let seed = self.seed.map_or_else(|| fastrand::u64(..), |seed| seed.0 as u64);
        let among = match (self.from, self.at, self.radius, self.min_radius) {
            (None, Some(center), Some(radius), least) => {
                Among::Around(center.0, [least.map_or(0.0, Number::get), radius.0])
            }
            (Some(from), None, None, None) => Among::Reachable(from.0),
            (None, None, None, None) => Among::All,
            _ => {
                return Err(bad_request(
                    "`at` and `radius` go together; give both, or `from`, or neither for anywhere on the mesh",
                ));
            }
        };
        Ok(Place { point: random_point(context.query(), seed, among)? })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckMove {
    from: Point,
    to: Point,
    max_length: Number,
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    allowed: bool,
    point: [f32; 3],
}

impl Operation for CheckMove {
    type Reply = Verdict;

    fn answer(self, context: &mut Context<'_>) -> Result<Verdict> {
        let checked = context.query().check_move(self.from, self.to, self.max_length.0)?;
        Ok(Verdict { allowed: checked.allowed, point: checked.point })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Distances {
    from: Point,
    to: Vec<Point>,
    max_length: Option<Number>,
}

#[derive(Serialize)]
pub(crate) struct Costs {
    distances: Vec<Option<f32>>,
}

impl Operation for Distances {
    type Reply = Costs;

    fn answer(self, context: &mut Context<'_>) -> Result<Costs> {
        context.options.max_length = self.max_length.map(Number::get);
        Ok(Costs { distances: context.query().distances(self.from, self.to)? })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flee {
    from: Point,
    threat: Point,
    distance: Number,
}

impl Operation for Flee {
    type Reply = Place;

    fn answer(self, context: &mut Context<'_>) -> Result<Place> {
        Ok(Place { point: context.query().flee(self.from, self.threat, self.distance.0)? })
    }
}
