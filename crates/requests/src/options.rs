//! The options of a query and of an agent, as plain values that any language can fill in.
#![allow(missing_docs, reason = "each field is the option of that name in docs/requests.md")]

use walkable::slide::Mode;
use walkable::{
    AgentId, AgentSettings, Crowd, Error, ErrorKind, LinkMode, Nav, PathOptions, Query, Result,
    StandardFilter,
};

/// The default speed, in agent heights a second: a jog in any unit.
const DEFAULT_SPEED: f32 = 1.75;

/// The error for an argument that a language has given, and that is not valid.
pub fn invalid_argument(message: impl std::fmt::Display) -> Error {
    ErrorKind::InvalidArgument.because(message)
}

/// For any number of queries on any navmesh. `docs/requests.md` describes each.
#[derive(Clone, Default)]
pub struct Options {
    pub best: Option<bool>,
    pub shortest: bool,
    pub follow_ground: Option<bool>,
    pub prefer_level: Option<bool>,
    pub stop_at_wall: bool,
    pub max_length: Option<f32>,
    pub extents: Option<[f32; 3]>,
    pub filter: StandardFilter,
}

/// The filter for some flags, the costs of some areas, and the keys of some doors.
pub fn filter(
    include: Option<u16>,
    exclude: Option<u16>,
    costs: impl IntoIterator<Item = (u8, f32)>,
    keys: impl IntoIterator<Item = u8>,
) -> Result<StandardFilter> {
    let mut filter = StandardFilter::new();
    filter = filter.with_include(include.unwrap_or(u16::MAX)).with_exclude(exclude.unwrap_or(0));
    for (area, cost) in costs {
        filter = filter.with_area_cost(area, cost)?;
    }
    Ok(keys.into_iter().try_fold(filter, StandardFilter::with_key)?)
}

impl Options {
    /// A query with these options.
    #[inline]
    pub fn on<'a>(&'a self, nav: &'a Nav) -> Query<'a> {
        let path = PathOptions::new()
            .with_follow_ground(self.follow_ground.unwrap_or(true))
            .with_max_length(self.max_length.unwrap_or(f32::INFINITY));
        let query = (nav.query().with_filter(&self.filter))
            .with_path_options(path)
            .with_shortest(self.shortest)
            .with_prefer_level(self.prefer_level.unwrap_or(true))
            .with_slide_mode(if self.stop_at_wall { Mode::StopAtWall } else { Mode::Slide });
        let query = self.best.map_or(query, |best| query.with_best(best));
        self.extents.map_or(query, |extents| query.with_extents(extents))
    }
}

/// A crowd's agent. What is `None` comes from the navmesh or from the speed, or is as in `AgentSettings`.
#[derive(Clone, Copy, Default)]
pub struct AgentOptions {
    pub speed: Option<f32>,
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub acceleration: Option<f32>,
    pub priority: Option<u8>,
    pub avoidance: Option<bool>,
    pub pushable: Option<bool>,
    pub manual_links: bool,
}

impl AgentOptions {
    /// Adds such an agent on this navmesh, with the filter and the extents of `options`.
    pub fn add(
        &self,
        crowd: &mut Crowd,
        nav: &Nav,
        at: [f32; 3],
        options: &Options,
    ) -> Result<AgentId> {
        let usual =
            nav.agent_settings(self.speed.unwrap_or(DEFAULT_SPEED * nav.agent_size().height()));
        let [radius, height] =
            [self.radius.unwrap_or(usual.radius()), self.height.unwrap_or(usual.height())];
        let mut settings = AgentSettings::new(radius, height, usual.speed())
            .with_priority(self.priority.unwrap_or(usual.priority()))
            .with_avoidance(self.avoidance.unwrap_or(true))
            .with_pushable(self.pushable.unwrap_or(true))
            .with_link_mode(if self.manual_links { LinkMode::Manual } else { LinkMode::Automatic });
        if let Some(acceleration) = self.acceleration {
            settings = settings.with_acceleration(acceleration);
        }
        if options.filter != StandardFilter::new() {
            settings = settings.with_filter(options.filter.clone());
        }
        crowd.add(nav, options.on(nav).nearest(at)?, &settings)
    }
}

/// A point anywhere, or between two distances from a center. One seed always gives one point.
pub fn random_point(
    query: Query<'_>,
    seed: u64,
    around: Option<([f32; 3], [f32; 2])>,
) -> Result<[f32; 3]> {
    let mut dice = fastrand::Rng::with_seed(seed);
    match around {
        None => query.random_point(|| dice.f32()),
        Some((center, [least, most])) => {
            query.random_point_around(center, least..=most, || dice.f32())
        }
    }
}
