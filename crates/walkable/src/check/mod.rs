//! Finds what is likely to keep agents from where a designer expects them to go.

mod finding;
mod fringe;
mod gaps;
mod islands;
mod solids;
mod trial;
mod trip;

pub use finding::{Finding, FindingKind};

use crate::message::setting;
use crate::{Bake, Level, Nav, Result, Settings, parallel};
use islands::Islands;
use solids::Solids;

/// Bakes a level, and lists what is likely wrong with it.
///
/// ```
/// # use walkable::{Check, Level, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?;
/// let findings = Check::new(&level, &Settings::default()).run()?;
/// assert_eq!(findings.iter().len(), 0);
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check<'a> {
    level: &'a Level,
    settings: Settings,
    trip: Option<[[f32; 3]; 2]>,
}

/// What a [`Check`] found.
#[derive(Clone, Debug)]
pub struct Findings {
    findings: Vec<Finding>,
    untried: usize,
    nav: Nav,
}

impl Findings {
    /// The findings, worst first. Those that bear on the trip come before all others.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Finding> {
        self.findings.iter()
    }

    /// How many narrow places were not tried, to keep the check short. They matter least, and a
    /// [trip](Check::with_trip) moves those on its way to the front.
    pub fn untried(&self) -> usize {
        self.untried
    }

    /// The navmesh that was checked: the whole level's, with the ground that cannot be reached.
    pub fn nav(&self) -> &Nav {
        &self.nav
    }
}

impl<'a> Check<'a> {
    /// A check of the navmeshes that these settings give.
    pub fn new(level: &'a Level, settings: &Settings) -> Self {
        Self { level, settings: settings.for_level(level), trip: None }
    }

    /// Also names the places that come nearest to joining two points, if no path does.
    #[must_use]
    pub fn with_trip(self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self { trip: Some([from.into(), to.into()]), ..self }
    }

    /// Takes up to three times as long as the bake.
    ///
    /// # Errors
    /// The bake fails, or an end of the trip is near no agent's navmesh.
    pub fn run(&self) -> Result<Findings> {
        self.settings.validate()?;
        let mut settings = self.settings.clone().with_dynamic(false);
        settings.tiles = None;
        let keeps_everything = std::mem::take(&mut settings.keep_reachable).is_empty();
        let level = settings.prepare(self.level)?;
        let frame = settings.frame();

        let mut solids = None;
        let mut baked = None;
        parallel::join(
            || solids = Some(Solids::new(&level)),
            || baked = Some(Bake::new(self.level, &settings).and_then(|bake| bake.run())),
        );
        let (solids, baked) = solids.zip(baked).expect("both have run");
        let mut findings =
            if settings.double_sided() { Vec::new() } else { solids.inside_out(&settings) };
        let strays = solids.strays(frame);
        let nav = baked.map_err(|error| match strays.first() {
            Some(stray) => {
                error.kind().because(format_args!("{}. Also, {}", error.message, stray.message))
            }
            None => error,
        })?;
        findings.extend(strays);

        let mut untried = 0;
        let mut trips = Vec::new();
        for agent in 0..nav.agent_names().len() {
            let nav = nav.for_agent_number(agent);
            let islands = Islands::new(nav.mesh());
            let trip = self.trip.map(|ends| trip::Trip::new(&nav, ends, &islands));
            let broken = trip.as_ref().and_then(|trip| trip.as_ref().ok()?.as_ref());
            let gaps = gaps::find(&nav, &level, &islands, broken)?;
            untried += gaps.untried;

            let mut own = gaps.findings(&nav, broken);
            own.extend(loose_links(&nav));
            if keeps_everything {
                own.extend(solids.ground_inside(&islands, frame, nav.agent_size().climb()));
            }
            findings.extend(own.into_iter().map(|finding| finding.of_agent(nav.agent_name())));
            trips.extend(trip.map(|trip| trip.map(drop)));
        }
        // A trip need not suit every agent: a giant has no ground where rats run.
        trips.into_iter().reduce(Result::or).transpose()?;
        findings.sort_by(Finding::worst_first);
        Ok(Findings { findings, untried, nav })
    }
}

fn loose_links(nav: &Nav) -> Vec<Finding> {
    let query = nav.query();
    let loose =
        nav.links().zip(nav.mesh().link_polygons()).filter(|(_, it)| it.link_ends().is_none());
    let explain = |(link, _): (crate::Link, _)| {
        let gap = |end: [f32; 3]| {
            query.nearest(end).map_or(f32::INFINITY, |it| glam::Vec3::from(it).distance(end.into()))
        };
        let (name, end) = if gap(link.from()) >= gap(link.to()) {
            ("start", link.from())
        } else {
            ("end", link.to())
        };
        let remedy = match query.nearest(end) {
            Ok(nearest) => format!("move it to {}, or widen the link", finding::shown(nearest)),
            Err(_) => format!("move it onto open floor, or lower {}", setting("agent-radius")),
        };
        let message = format!(
            "the {name} of link {} finds no navmesh, so no path takes it; {remedy}",
            link.id()
        );
        Finding::new(FindingKind::LooseLink, end, 0.0, message)
    };
    loose.map(explain).collect()
}
