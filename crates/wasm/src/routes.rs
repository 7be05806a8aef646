//! The queries about routes that a server asks, and that the small entry lacks.

use walkable::RouteSearch;
use walkable::detour::PolyRef;
use walkable_requests::shared::{self, Among, random_point};
use wasm_bindgen::prelude::*;

use crate::convert::{Options, Point, Points, Result, Route, Throw, Vector, prepare, whole};
use crate::nav::{Mover, Nav, to_route};
use crate::records::{record, vector};

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepCorridor)]
    pub(crate) fn keep_corridor(route: &Route, polygons: Vec<u64>);
    fn corridor(route: &Route) -> Vec<u64>;
}

/// A search for a route, a few steps at a time. If the navmesh changes where it has been, it starts again.
#[wasm_bindgen]
pub struct Search(RouteSearch, shared::Options);

#[wasm_bindgen]
impl Nav {
    /// A route from where a mover stands, which is quicker.
    #[wasm_bindgen(js_name = pathFrom)]
    pub fn path_from(&self, mover: &Mover, to: &Point, options: Option<Options>) -> Result<Route> {
        let (options, mut route) = (prepare(options)?, walkable::Route::default());
        let query = options.on(&self.0);
        query.path_from(&mover.mover, to, &mut route).throw()?;
        Ok(to_route(query, &route))
    }

    /// Starts a search for what `path` would give, to spread over several ticks.
    pub fn search(&self, from: &Point, to: &Point, options: Option<Options>) -> Result<Search> {
        let options = prepare(options)?;
        Ok(Search(options.on(&self.0).search(from, to).throw()?, options))
    }

    /// Whether a route can still be walked in this state. If not, or if it is a copy, find it again.
    #[wasm_bindgen(js_name = isOpen)]
    pub fn is_open(&self, route: &Route, options: Option<Options>) -> Result<bool> {
        let polygons = Vec::from_iter(corridor(route).into_iter().map(PolyRef::from));
        Ok(prepare(options)?.on(&self.0).is_corridor_open(&polygons))
    }

    /// What the route to each goal costs, from one search. It is Infinity where there is none.
    pub fn distances(
        &self,
        from: &Point,
        goals: &Points,
        options: Option<Options>,
    ) -> Result<Vec<f32>> {
        let found = prepare(options)?.on(&self.0).distances(from, goals.to_vec()).throw()?;
        Ok(found.into_iter().map(|it| it.unwrap_or(f32::INFINITY)).collect())
    }

    /// Checks that a character can have walked from one point to another within `maxLength`.
    #[wasm_bindgen(js_name = checkMove, unchecked_return_type = "T.CheckedMove")]
    pub fn check_move(
        &self,
        from: &Point,
        to: &Point,
        #[wasm_bindgen(js_name = maxLength)] max_length: f32,
        options: Option<Options>,
    ) -> Result<JsValue> {
        let checked = prepare(options)?.on(&self.0).check_move(from, to, max_length).throw()?;
        Ok(record([("allowed", checked.allowed.into()), ("point", vector(checked.point))]))
    }

    /// A point that a route leads to from another.
    #[wasm_bindgen(js_name = randomPointFrom)]
    pub fn random_point_from(
        &self,
        seed: f64,
        from: &Point,
        options: Option<Options>,
    ) -> Result<Vector> {
        random_point(
            prepare(options)?.on(&self.0),
            whole("seed", seed)?,
            Among::Reachable(from.into()),
        )
        .throw()
        .map(Into::into)
    }
}

#[wasm_bindgen]
impl Search {
    /// Takes up to so many steps on the navmesh as it is now, and gives whether the search has ended.
    pub fn advance(&mut self, nav: &Nav, steps: f64) -> Result<bool> {
        self.0.advance(self.1.on(&nav.0), whole("steps", steps)?).throw()
    }

    /// The route, or before the end the best way so far, whose status is "out_of_budget".
    pub fn route(&mut self, nav: &Nav) -> Result<Route> {
        let query = self.1.on(&nav.0);
        Ok(to_route(query, &self.0.route(query).throw()?))
    }
}
