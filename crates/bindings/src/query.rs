//! The options of a query.

use walkable::slide::Mode;
use walkable::{AgentSettings, Nav, PathOptions, Query, StandardFilter};

use crate::Result;

/// As the fields of a request.
#[derive(Default)]
#[expect(missing_docs, reason = "docs/requests.md describes them")]
pub struct Options {
    pub best: Option<bool>,
    pub shortest: bool,
    pub follow_ground: Option<bool>,
    pub prefer_level: Option<bool>,
    pub stop_at_wall: bool,
    pub max_length: Option<f32>,
    pub extents: Option<[f32; 3]>,
    pub include: Option<u16>,
    pub exclude: u16,
    pub costs: Vec<(u8, f32)>,
}

/// Options that have been checked, for any number of queries on any navmesh.
pub struct Prepared {
    options: Options,
    filter: StandardFilter,
}

impl Options {
    /// Checks them.
    pub fn prepare(self) -> Result<Prepared> {
        let mut filter = StandardFilter::new();
        filter = filter.with_include(self.include.unwrap_or(u16::MAX)).with_exclude(self.exclude);
        for &(area, cost) in &self.costs {
            filter = filter.with_area_cost(area, cost)?;
        }
        Ok(Prepared { options: self, filter })
    }
}

impl Prepared {
    /// Those of a query that is given none.
    pub const DEFAULT: &'static Self = &Self {
        options: Options {
            best: None,
            shortest: false,
            follow_ground: None,
            prefer_level: None,
            stop_at_wall: false,
            max_length: None,
            extents: None,
            include: None,
            exclude: 0,
            costs: Vec::new(),
        },
        filter: StandardFilter::new(),
    };

    /// A query with these options.
    #[inline]
    pub fn on<'a>(&'a self, nav: &'a Nav) -> Query<'a> {
        let options = &self.options;
        let path = PathOptions::new()
            .with_follow_ground(options.follow_ground.unwrap_or(true))
            .with_max_length(options.max_length.unwrap_or(f32::INFINITY));
        let query = (nav.query().with_filter(&self.filter))
            .with_path_options(path)
            .with_shortest(options.shortest)
            .with_prefer_level(options.prefer_level.unwrap_or(true))
            .with_slide_mode(if options.stop_at_wall { Mode::StopAtWall } else { Mode::Slide });
        let query = options.best.map_or(query, |best| query.with_best(best));
        options.extents.map_or(query, |extents| query.with_extents(extents))
    }

    /// With this filter, and no size yet. Agents with the default one share their searches.
    pub(crate) fn agent_settings(&self) -> AgentSettings {
        let settings = AgentSettings::new(0.0, 0.0, 0.0);
        match self.filter == StandardFilter::new() {
            true => settings,
            false => settings.with_filter(self.filter.clone()),
        }
    }
}

/// The point that the request `random` gives for a seed: anywhere, or between two distances from a
/// center.
pub fn random_point(
    query: Query<'_>,
    seed: u64,
    around: Option<([f32; 3], [f32; 2])>,
) -> Result<[f32; 3]> {
    let mut dice = fastrand::Rng::with_seed(seed);
    Ok(match around {
        None => query.random_point(|| dice.f32()),
        Some((center, [0.0, radius])) => query.random_point_around(center, radius, || dice.f32()),
        Some((center, [least, most])) => {
            query.random_point_between(center, least, most, || dice.f32())
        }
    }?)
}
