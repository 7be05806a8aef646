//! What is looked at: a level, a navmesh or both, and the layers that they can be shown as.

use std::sync::Arc;

use walkable::debug::{Drawing, Layer, Stage};
use walkable::{Bake, Check, Finding, Level, Nav, Settings};

use crate::{Failure, Result};

/// A layer, by its name on the command line and in the viewer.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Show {
    Level,
    Voxels,
    Distance,
    Regions,
    Contours,
    Outlines,
    Polygons,
    Detail,
    Islands,
    Tiles,
    Links,
    Obstacles,
    Findings,
}

/// Where a layer's geometry comes from.
pub(crate) enum Origin {
    Level,
    Stage(Stage),
    Navmesh(Layer),
    /// Both kinds of bake.
    Outlines,
    Check,
}

impl Show {
    pub(crate) fn origin(self) -> Origin {
        match self {
            Self::Level => Origin::Level,
            Self::Voxels => Origin::Stage(Stage::Voxels),
            Self::Distance => Origin::Stage(Stage::Distance),
            Self::Regions => Origin::Stage(Stage::Regions),
            Self::Contours => Origin::Stage(Stage::Contours),
            Self::Outlines => Origin::Outlines,
            Self::Polygons => Origin::Navmesh(Layer::Polygons),
            Self::Detail => Origin::Navmesh(Layer::Detail),
            Self::Islands => Origin::Navmesh(Layer::Islands),
            Self::Tiles => Origin::Navmesh(Layer::Tiles),
            Self::Links => Origin::Navmesh(Layer::Links),
            Self::Obstacles => Origin::Navmesh(Layer::Obstacles),
            Self::Findings => Origin::Check,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) level: Option<Arc<Level>>,
    pub(crate) settings: Settings,
    pub(crate) agent: String,
    pub(crate) nav: Option<Nav>,
}

impl Subject {
    /// A subject with no navmesh yet, for the named agent or else the first.
    pub(crate) fn new(
        level: Option<Level>,
        settings: Settings,
        agent: Option<&str>,
    ) -> Result<Self> {
        settings.validate()?;
        let names: Vec<_> = settings.agents().map(|(name, _)| name.to_owned()).collect();
        let Some(agent) =
            names.iter().find(|name| agent.is_none_or(|agent| agent == *name)).cloned()
        else {
            let message = format!(
                "the settings have no agent `{}`; choose one of: {}",
                agent.unwrap_or_default(),
                names.join(", ")
            );
            return Err(Failure::new("not_found", message));
        };
        Ok(Self { level: level.map(Arc::new), settings, agent, nav: None })
    }

    /// A subject for the agent that `nav`'s queries go to.
    pub(crate) fn baked(level: Option<Level>, nav: Nav) -> Self {
        Self {
            level: level.map(Arc::new),
            settings: nav.settings().clone(),
            agent: nav.agent_name().into(),
            nav: Some(nav),
        }
    }

    fn level(&self) -> Result<&Level> {
        let missing = || {
            Failure::usage(
                "a navmesh holds neither its level nor the stages of its bake; name the level's file too",
            )
        };
        self.level.as_deref().ok_or_else(missing)
    }

    pub(crate) fn nav(&self) -> Result<&Nav> {
        self.nav.as_ref().ok_or_else(|| {
            Failure::bad_request("there is no navmesh; change the settings, and bake again")
        })
    }

    pub(crate) fn prepare_bake(&self) -> Result<Bake<'_>> {
        Ok(Bake::new(self.level()?, &self.settings)?)
    }

    pub(crate) fn bake(&mut self) -> Result<()> {
        self.nav = Some(self.prepare_bake()?.run()?.for_agent(&self.agent)?);
        Ok(())
    }

    /// The lowest and highest corner of everything, in the navmesh's axes.
    pub(crate) fn bounds(&self) -> Result<[[f32; 3]; 2]> {
        Ok(match &self.level {
            Some(level) => self.settings.prepare(level)?.bounds(),
            None => self.nav()?.mesh().bounds().unwrap_or_default(),
        })
    }

    /// What a check finds for this agent.
    pub(crate) fn findings(&self, trip: Option<[[f32; 3]; 2]>) -> Result<Vec<Finding>> {
        let mut check = Check::new(self.level()?, &self.settings);
        if let Some([from, to]) = trip {
            check = check.with_trip(from, to);
        }
        let findings = check.run()?;
        let own = findings.iter().filter(|it| it.agent().is_none_or(|name| name == self.agent));
        Ok(own.cloned().collect())
    }

    pub(crate) fn add_to(&self, drawing: &mut Drawing, show: Show) -> Result<()> {
        match show.origin() {
            Origin::Level => drawing.add_level(self.level()?)?,
            Origin::Stage(stage) => drawing.add_stage(&self.prepare_bake()?, &self.agent, stage)?,
            Origin::Navmesh(layer) => drawing.add_layer(self.nav()?, layer),
            Origin::Outlines => {
                for is_exact in [false, true] {
                    let settings = self.settings.clone().with_like_recast(!is_exact);
                    let nav = walkable::bake(self.level()?, &settings.with_exact_radius(is_exact))?;
                    drawing.add_layer(&nav.for_agent(&self.agent)?, Layer::Outline);
                }
            }
            Origin::Check => self.findings(None)?.iter().for_each(|it| drawing.add_finding(it)),
        }
        Ok(())
    }
}
