//! What a request is answered with.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkable::{AgentId, AgentSettings, Crowd, Editor, Nav, Query, StandardFilter};

use crate::failure::Result;
use crate::fields::{Number, Point, Whole};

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
    extents: Option<Point>,
    include: Option<Whole<u16>>,
    exclude: Option<Whole<u16>>,
    #[serde(default)]
    costs: BTreeMap<u8, Number>,
    prefer_level: Option<bool>,
}

impl Common {
    pub(crate) const FIELDS: [&str; 6] =
        ["agent", "extents", "include", "exclude", "costs", "prefer_level"];
}

/// The agents that last from request to request.
#[derive(Clone)]
pub(crate) struct Lasting {
    pub(crate) crowd: Crowd,
    /// By the user's id.
    pub(crate) members: BTreeMap<u32, AgentId>,
    /// The last agent's filter and settings. Only agents with the very same filter share searches.
    pub(crate) template: Option<(StandardFilter, AgentSettings)>,
}

pub(crate) struct Context<'a> {
    pub(crate) editor: &'a mut Editor,
    pub(crate) lasting: &'a mut Lasting,
    /// As it was before the request, for the agent that it names.
    pub(crate) nav: Nav,
    pub(crate) filter: StandardFilter,
    extents: Option<Point>,
    prefer_level: bool,
    pub(crate) warnings: Vec<String>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        editor: &'a mut Editor,
        lasting: &'a mut Lasting,
        common: Common,
    ) -> Result<Self> {
        let mut filter = StandardFilter::new()
            .with_include(common.include.map_or(u16::MAX, |flags| flags.0))
            .with_exclude(common.exclude.map_or(0, |flags| flags.0));
        for (area, Number(cost)) in common.costs {
            filter = filter.with_area_cost(area, cost)?;
        }
        let nav = match &common.agent {
            Some(name) => editor.nav().for_agent(name)?,
            None => editor.nav().clone(),
        };
        Ok(Self {
            editor,
            lasting,
            nav,
            filter,
            extents: common.extents,
            prefer_level: common.prefer_level.unwrap_or(true),
            warnings: Vec::new(),
        })
    }

    pub(crate) fn query(&self) -> Query<'_> {
        self.query_on(&self.nav)
    }

    /// With the request's filter and extents.
    pub(crate) fn query_on<'q>(&'q self, nav: &'q Nav) -> Query<'q> {
        let query = nav.query().with_filter(&self.filter).with_prefer_level(self.prefer_level);
        self.extents.map_or(query, |extents| query.with_extents(extents))
    }
}
