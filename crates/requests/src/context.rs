//! What a request is answered with.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkable::{Editor, Error, ErrorKind, Nav, Query, Result};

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
    include: Option<Whole<u16>>,
    exclude: Option<Whole<u16>>,
    #[serde(default)]
    costs: BTreeMap<u8, Number>,
    #[serde(default)]
    keys: Vec<Whole<u8>>,
    prefer_level: Option<bool>,
}

impl Common {
    pub(crate) const FIELDS: [&str; 8] =
        ["agent", "agent_radius", "extents", "include", "exclude", "costs", "keys", "prefer_level"];
}

pub(crate) struct Context<'a> {
    pub(crate) editor: &'a mut Editor,
    /// The agents that last from request to request.
    pub(crate) agents: &'a mut NumberedCrowd,
    /// As it was before the request, for the agent and the radius that it names.
    pub(crate) nav: Nav,
    pub(crate) options: Options,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        editor: &'a mut Editor,
        agents: &'a mut NumberedCrowd,
        common: Common,
    ) -> Result<Self> {
        let [include, exclude] = [common.include, common.exclude].map(|it| it.map(Whole::get));
        let costs = common.costs.into_iter().map(|(area, cost)| (area, cost.get()));
        let options = Options {
            filter: filter(include, exclude, costs, common.keys.into_iter().map(Whole::get))?,
            extents: common.extents.map(Into::into),
            prefer_level: common.prefer_level,
            ..Options::default()
        };
        let nav = match &common.agent {
            Some(name) => editor.nav().for_agent(name)?,
            None => editor.nav().clone(),
        };
        let nav =
            common.agent_radius.map_or(Ok(nav.clone()), |radius| nav.for_radius(radius.get()))?;
        Ok(Self { editor, agents, nav, options, warnings: Vec::new() })
    }

    pub(crate) fn query(&self) -> Query<'_> {
        self.options.on(&self.nav)
    }
}
