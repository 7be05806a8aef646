//! The options of a query and of an agent, as plain values that any language can fill in.
#![allow(missing_docs, reason = "each field is the option of that name in docs/requests.md")]

use walkable::slide::Mode;
use walkable::{
    AgentId, AgentSettings, Crowd, Error, ErrorKind, Link, LinkMode, Nav, PathOptions, Query,
    RefWidth, Result, Settings, StandardFilter,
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
    pub exact_ground: Option<bool>,
    pub stop_at_wall: bool,
    pub budget: Option<usize>,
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
        let path = self.budget.map_or(path, |steps| path.with_budget(steps));
        let query = (nav.query().with_filter(&self.filter))
            .with_path_options(path)
            .with_shortest(self.shortest)
            .with_prefer_level(self.prefer_level.unwrap_or(true))
            .with_exact_ground(self.exact_ground.unwrap_or(true))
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
    pub manual_links: Option<bool>,
    pub tag: Option<u64>,
}

impl AgentOptions {
    /// All that an agent has.
    pub fn of(settings: &AgentSettings) -> Self {
        Self {
            speed: Some(settings.speed()),
            radius: Some(settings.radius()),
            height: Some(settings.height()),
            acceleration: Some(settings.acceleration()),
            priority: Some(settings.priority()),
            avoidance: Some(settings.avoidance()),
            pushable: Some(settings.pushable()),
            manual_links: Some(settings.link_mode() == LinkMode::Manual),
            tag: settings.tag(),
        }
    }

    /// Adds such an agent on this navmesh, with the filter and the extents of `options`.
    pub fn add(
        &self,
        crowd: &mut Crowd,
        nav: &Nav,
        at: [f32; 3],
        options: &Options,
    ) -> Result<AgentId> {
        let usual = nav.agent_settings(DEFAULT_SPEED * nav.agent_size().height());
        let filter = Some(&options.filter).filter(|it| **it != StandardFilter::new());
        crowd.add(nav, options.on(nav).nearest(at)?, &self.over(usual, filter))
    }

    /// Changes what is not `None`. With `nav`, the agent goes onto that navmesh.
    pub fn change(
        &self,
        crowd: &mut Crowd,
        id: AgentId,
        filter: Option<&StandardFilter>,
        nav: Option<&Nav>,
    ) -> Result<()> {
        let mut settings = crowd.agent(id)?.settings().clone();
        let Some(nav) = nav else { return crowd.set_settings(id, &self.over(settings, filter)) };
        let usual = nav.agent_settings(0.0);
        settings = settings.with_radius(usual.radius()).with_height(usual.height());
        crowd.resettle(nav, id, &self.over(settings, filter))
    }

    fn over(&self, old: AgentSettings, filter: Option<&StandardFilter>) -> AgentSettings {
        fn set<T>(
            old: AgentSettings,
            value: Option<T>,
            with: fn(AgentSettings, T) -> AgentSettings,
        ) -> AgentSettings {
            match value {
                Some(value) => with(old, value),
                None => old,
            }
        }
        let link_mode =
            self.manual_links.map(|it| if it { LinkMode::Manual } else { LinkMode::Automatic });
        let new = set(old, self.speed, AgentSettings::with_speed);
        let new = set(new, self.radius, AgentSettings::with_radius);
        let new = set(new, self.height, AgentSettings::with_height);
        let new = set(new, self.acceleration, AgentSettings::with_acceleration);
        let new = set(new, self.priority, AgentSettings::with_priority);
        let new = set(new, self.avoidance, AgentSettings::with_avoidance);
        let new = set(new, self.pushable, AgentSettings::with_pushable);
        let new = set(new, link_mode, AgentSettings::with_link_mode);
        let new = set(new, self.tag, AgentSettings::with_tag);
        set(new, filter.cloned(), AgentSettings::with_filter)
    }
}

/// A link. What is `None` is as in `Link`, and the radius is the agent's.
#[derive(Clone, Copy)]
pub struct LinkOptions {
    pub id: u32,
    pub ends: [[f32; 3]; 2],
    pub radius: Option<f32>,
    pub both_ways: Option<bool>,
    pub area: Option<u8>,
    pub flags: Option<u16>,
}

impl LinkOptions {
    /// The link for an agent of this radius.
    pub fn link(&self, agent_radius: f32) -> Link {
        let link =
            Link::new(self.id, self.ends[0], self.ends[1], self.radius.unwrap_or(agent_radius));
        link.with_both_ways(self.both_ways.unwrap_or(link.both_ways()))
            .with_area(self.area.unwrap_or(link.area()))
            .with_flags(self.flags.unwrap_or(link.flags()))
    }
}

/// The navmesh in the frame of this name.
pub fn in_frame(nav: &Nav, name: &str) -> Result<Nav> {
    nav.clone().in_frame(Settings::default().with_named("frame", name)?.frame())
}

/// That of Detour's references with so many bits.
pub fn reference_width(bits: u32) -> Result<RefWidth> {
    match bits {
        32 => Ok(RefWidth::Bits32),
        64 => Ok(RefWidth::Bits64),
        _ => Err(invalid_argument(format!("references cannot have {bits} bits; give 32 or 64"))),
    }
}

/// The ground that a random point is drawn from.
#[derive(Clone, Copy)]
pub enum Among {
    All,
    /// What a route leads to from this point.
    Reachable([f32; 3]),
    /// Between two distances from this center.
    Around([f32; 3], [f32; 2]),
}

/// One seed always gives one point.
pub fn random_point(query: Query<'_>, seed: u64, among: Among) -> Result<[f32; 3]> {
    let mut dice = fastrand::Rng::with_seed(seed);
    match among {
        Among::All => query.random_point(|| dice.f32()),
        Among::Reachable(from) => query.random_point_from(from, || dice.f32()),
        Among::Around(center, [least, most]) => {
            query.random_point_around(center, least..=most, || dice.f32())
        }
    }
}
