//! What a request is answered with.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkable::detour::MAX_KEY;
use walkable::{Editor, Error, ErrorKind, Nav, Query, Result, StandardFilter};

use crate::crowd::NumberedCrowd;
use crate::fields::{Number, Point, Whole};
use crate::options::{Options, filter};

pub(crate) fn bad_request(message: impl std::fmt::Display) -> Error {
    ErrorKind::BadRequest.because(message)
}

pub(crate) fn check_size(what: &str, size: u64, limit: u64, remedy: &str) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(ErrorKind::TooLarge
        .because(format_args!("{what} is {size}, and the limit is {limit}; {remedy}")))
}

/// A request's own fields, and how it is answered.
pub(crate) trait Operation: DeserializeOwned {
    type Reply: Serialize;

    fn answer(self, context: &mut Context<'_>) -> Result<Self::Reply>;
}

/// The reply `{}`.
#[derive(Serialize)]
pub(crate) struct Done {}

/// What any request may carry, but for its `op` and `tag`.
#[derive(Deserialize)]
pub(crate) struct Common {
    agent: Option<String>,
    agent_radius: Option<Number>,
    extents: Option<Point>,
    prefer_level: Option<bool>,
    exact_ground: Option<bool>,
}

/// The fields that any request may carry to give its filter.
#[derive(Deserialize)]
pub(crate) struct FilterFields {
    include: Option<Whole<u16>>,
    exclude: Option<Whole<u16>>,
    costs: Option<BTreeMap<u8, Number>>,
    keys: Option<Vec<Whole<u8>>>,
}

impl FilterFields {
    pub(crate) const FIELDS: [&str; 4] = ["include", "exclude", "costs", "keys"];

    /// A filter that is like `old` in what is not given.
    pub(crate) fn over(&self, old: &StandardFilter) -> Result<StandardFilter> {
        let costs: Vec<_> = match &self.costs {
            Some(costs) => costs.iter().map(|(&area, cost)| (area, cost.0)).collect(),
            None => (0..=u8::MAX)
                .map_while(|area| Some((area, old.area_cost(area)?)))
                .filter(|it| it.1 != 1.0)
                .collect(),
        };
        let keys: Vec<_> = match &self.keys {
            Some(keys) => keys.iter().map(|key| key.0).collect(),
            None => (1..=MAX_KEY).filter(|&key| old.has_key(key)).collect(),
        };
        let include = self.include.map_or(old.include(), Whole::get);
        filter(Some(include), Some(self.exclude.map_or(old.exclude(), Whole::get)), costs, keys)
    }
}

impl Common {
    pub(crate) const FIELDS: [&str; 5] =
        ["agent", "agent_radius", "extents", "prefer_level", "exact_ground"];
}

pub(crate) struct Context<'a> {
    pub(crate) editor: &'a mut Editor,
    /// The agents that last from request to request.
    pub(crate) agents: NumberedCrowd<'a>,
    /// As it was before the request, for the agent and the radius that it names.
    pub(crate) nav: Nav,
    /// Whether it names either.
    pub(crate) names_navmesh: bool,
    pub(crate) filter: FilterFields,
    pub(crate) options: Options,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        editor: &'a mut Editor,
        agents: NumberedCrowd<'a>,
        common: Common,
        filter: FilterFields,
    ) -> Result<Self> {
        let options = Options {
            filter: filter.over(&StandardFilter::new())?,
            extents: common.extents.map(Into::into),
            prefer_level: common.prefer_level,
            exact_ground: common.exact_ground,
            ..Options::default()
        };
        let nav = match &common.agent {
            Some(name) => editor.nav().for_agent(name)?,
            None => editor.nav().clone(),
        };
        let nav =
            common.agent_radius.map_or(Ok(nav.clone()), |radius| nav.for_radius(radius.get()))?;
        let names_navmesh = common.agent.is_some() || common.agent_radius.is_some();
        Ok(Self { editor, agents, nav, names_navmesh, filter, options, warnings: Vec::new() })
    }

    pub(crate) fn query(&self) -> Query<'_> {
        self.options.on(&self.nav)
    }
}
