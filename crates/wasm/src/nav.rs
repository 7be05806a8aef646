//! A navmesh, and what it can be asked.

use walkable::Query;
use walkable_requests::shared::{self, Among, random_point};
use wasm_bindgen::prelude::*;

use crate::convert::{
    self, Buffer, Edge, Hit, Options, Point, Points, Result, Route, Slide, Text, Throw, Vector,
    prepare, text, to_crossing, to_edge, to_hit, view, whole,
};

/// One state of a baked level, for one of its agents. It never changes.
#[wasm_bindgen]
pub struct Nav(pub(crate) walkable::Nav);

/// Something that moves over the navmesh. Keep it from tick to tick, not its position.
#[wasm_bindgen]
pub struct Mover {
    pub(crate) mover: walkable::Mover,
    last: Option<walkable::Slide>,
}

pub(crate) fn to_route(query: Query<'_>, route: &walkable::Route) -> Route {
    let links = route.crossings().map(|(point, link)| to_crossing(Some(point), link)).collect();
    let points = route.points().as_flattened();
    let made = convert::route(
        route.status().name(),
        points,
        route.length(),
        query.cost(route),
        route.goal(),
        links,
        route.needs_loading(),
    );
    #[cfg(feature = "full")]
    crate::routes::keep_corridor(
        &made,
        route.on_mesh().polygons().iter().map(|&it| it.into()).collect(),
    );
    made
}

#[wasm_bindgen]
impl Nav {
    /// Reads a .nav.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &Buffer) -> Result<Nav> {
        walkable::Nav::from_bytes(&view(bytes)?).throw().map(Self)
    }

    /// The same state for the agent of this name.
    #[wasm_bindgen(js_name = forAgent)]
    pub fn for_agent(&self, name: &Text) -> Result<Nav> {
        self.0.for_agent(&text(name)).throw().map(Self)
    }

    /// The names of all agents.
    #[wasm_bindgen(js_name = agentNames, getter)]
    pub fn agent_names(&self) -> Vec<String> {
        self.0.agent_names().map(Into::into).collect()
    }

    /// The nearest point on the navmesh.
    pub fn nearest(&self, at: &Point, options: Option<Options>) -> Result<Vector> {
        prepare(options)?.on(&self.0).nearest(at).throw().map(Into::into)
    }

    /// The floor straight below or above a point, within the extents.
    pub fn ground(&self, at: &Point, options: Option<Options>) -> Result<Vector> {
        prepare(options)?.on(&self.0).ground(at).throw().map(Into::into)
    }

    /// The first floor straight down from a point, however far.
    #[wasm_bindgen(js_name = groundBelow)]
    pub fn ground_below(&self, at: &Point, options: Option<Options>) -> Result<Vector> {
        prepare(options)?.on(&self.0).ground_below(at).throw().map(Into::into)
    }

    /// A route. If the goal cannot be reached it is partial, which is no error.
    pub fn path(&self, from: &Point, to: &Point, options: Option<Options>) -> Result<Route> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        Ok(to_route(query, &query.path(from, to).throw()?))
    }

    /// A route to whichever of several goals is cheapest to reach.
    #[wasm_bindgen(js_name = pathToAny)]
    pub fn path_to_any(
        &self,
        from: &Point,
        goals: &Points,
        options: Option<Options>,
    ) -> Result<Route> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        Ok(to_route(query, &query.path_to_any(from, goals.to_vec()).throw()?))
    }

    /// Whether a path would be complete. It is far quicker than finding it.
    pub fn reachable(&self, from: &Point, to: &Point, options: Option<Options>) -> Result<bool> {
        prepare(options)?.on(&self.0).reachable(from, to).throw()
    }

    /// Walks straight over the navmesh towards a point, and gives the wall in the way, if any.
    pub fn raycast(
        &self,
        from: &Point,
        to: &Point,
        options: Option<Options>,
    ) -> Result<Option<Hit>> {
        Ok(prepare(options)?.on(&self.0).raycast(from, to).throw()?.map(to_hit))
    }

    /// What first blocks the line between two points: the level, added geometry or an obstacle.
    pub fn sight(&self, from: &Point, to: &Point) -> Result<Option<Hit>> {
        Ok(self.0.sight(from, to).throw()?.map(to_hit))
    }

    /// The nearest edge of the navmesh within a radius, if any.
    #[wasm_bindgen(js_name = nearestWall)]
    pub fn nearest_wall(
        &self,
        at: &Point,
        radius: f32,
        options: Option<Options>,
    ) -> Result<Option<Edge>> {
        let wall = prepare(options)?.on(&self.0).nearest_wall(at, radius).throw()?;
        Ok(wall.map(|it| to_edge(it.into())))
    }

    /// A point anywhere on the navmesh. One seed always gives one point.
    #[wasm_bindgen(js_name = randomPoint)]
    pub fn random_point(&self, seed: f64, options: Option<Options>) -> Result<Vector> {
        random_point(prepare(options)?.on(&self.0), whole("seed", seed)?, Among::All)
            .throw()
            .map(Into::into)
    }

    /// A point between two distances from `center` that can be reached from it.
    #[wasm_bindgen(js_name = randomPointAround)]
    pub fn random_point_around(
        &self,
        seed: f64,
        center: &Point,
        #[wasm_bindgen(js_name = minRadius)] min_radius: f32,
        radius: f32,
        options: Option<Options>,
    ) -> Result<Vector> {
        let around = Among::Around(center.into(), [min_radius, radius]);
        random_point(prepare(options)?.on(&self.0), whole("seed", seed)?, around)
            .throw()
            .map(Into::into)
    }

    /// A place within a walk of `distance` that is far from a threat.
    pub fn flee(
        &self,
        from: &Point,
        threat: &Point,
        distance: f32,
        options: Option<Options>,
    ) -> Result<Vector> {
        prepare(options)?.on(&self.0).flee(from, threat, distance).throw().map(Into::into)
    }

    /// Detour's small move. To move a character, `slide` is better.
    #[wasm_bindgen(js_name = moveAlongSurface)]
    pub fn move_along_surface(
        &self,
        from: &Point,
        to: &Point,
        options: Option<Options>,
    ) -> Result<Vector> {
        prepare(options)?.on(&self.0).move_along_surface(from, to).throw().map(Into::into)
    }

    /// Puts a mover on the navmesh near a point.
    pub fn mover(&self, at: &Point, options: Option<Options>) -> Result<Mover> {
        Ok(Mover { mover: prepare(options)?.on(&self.0).mover(at).throw()?, last: None })
    }

    /// Moves a mover by the level part of `by`, gliding along any walls in the way.
    pub fn slide(&self, mover: &mut Mover, by: &Point, options: Option<Options>) -> Result<Slide> {
        let options = prepare(options)?;
        let query = options.on(&self.0);
        let Mover { mover, last } = mover;
        let slide = last.insert(
            query.slide_displacing::<{ cfg!(feature = "full") }>(mover, by.into()).throw()?,
        );
        let contacts = query
            .contacts(mover, slide)
            .map(|it| to_edge(shared::Edge::touched(mover.position(), it)));
        Ok(convert::slide(slide.outcome().name(), contacts.collect(), slide.placed_again()))
    }
}

#[wasm_bindgen]
impl Mover {
    /// Where it stands, on the ground.
    #[wasm_bindgen(getter)]
    pub fn position(&self) -> Vector {
        self.mover.position().into()
    }

    /// The nearest velocity to this one that goes into none of the walls that its last slide ended against.
    pub fn clip(&self, velocity: &Point) -> Vector {
        self.last.map_or(velocity.into(), |slide| slide.clip(velocity)).into()
    }

    /// The whole mover, to store or send.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Vec<u8> {
        self.mover.to_bytes().into()
    }

    /// Reads what `toBytes` gave, in any language. Its next slide checks it against the navmesh.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &Buffer) -> Result<Mover> {
        Ok(Self { mover: walkable::Mover::from_bytes(&view(bytes)?).throw()?, last: None })
    }
}
