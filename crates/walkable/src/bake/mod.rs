//! From a level to a [`Nav`].

mod advice;
mod digest;
mod ledges;
mod merge;
mod prune;
mod reuse;
mod run;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use advice::Advisor;
pub use merge::merge;
use walkable_bake::{
    AsIs, Exact, Input, Layouts, Prepared, RecastDemo, Source, areas_of, steepest,
};

use crate::level::{self, Format};
use crate::message::setting;
use crate::recast::Baker;
use crate::scene::placed::Placed;
use crate::scene::plan::Plan;
use crate::scene::to_volume;
use crate::world::{AgentMesh, World};
use crate::{
    ErrorKind, Level, Link, Nav, Obstacle, Result, Settings, Warning, WarningKind, recast,
};

/// Bakes a level into a navmesh for each agent of the settings.
///
/// [`Bake`] does the same in two steps, with warnings before the long work and progress during it.
///
/// Settings that were not given come from the level's file: see [`Settings::for_level`].
///
/// # Errors
/// A setting is out of range, the level is beyond a limit, or nothing in it is walkable. The
/// message names the likely cause.
pub fn bake(level: &Level, settings: &Settings) -> Result<Nav> {
    Bake::new(level, settings)?.run()
}

/// How far a bake has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// About how much is done, from 0 to 1.
    pub fraction: f32,
    /// The stage that one tile has just ended, such as `Erode`.
    pub stage: &'static str,
}

/// A bake that has been checked and is ready to run.
pub struct Bake<'a> {
    prepared: Prepared<'a>,
    /// The same with its terrains as triangles, and their areas, once [`Self::bakers`] needs that.
    flattened: OnceLock<(Prepared<'a>, Option<Vec<u8>>)>,
    settings: Settings,
    areas: Option<Vec<u8>>,
    source: Box<dyn Source>,
    warnings: Vec<Warning>,
    earlier: Option<World>,
    obstacles: BTreeMap<u32, Obstacle>,
}

/// The source of tiles that the settings ask for. It may settle some of them, and turn faces over.
fn source_for(level: &mut Cow<'_, Level>, settings: &mut Settings) -> Result<Box<dyn Source>> {
    let bounds = level.recorded_settings().map_or_else(|| level.bounds(), |it| it.bounds());
    let agents = |settings: &Settings| Vec::from_iter(settings.agents().map(|(_, agent)| agent));
    if !settings.as_is() {
        let layouts = Layouts::new(bounds, agents(settings))?;
        return Ok(if settings.exact_radius() {
            Box::new(Exact(layouts))
        } else {
            Box::new(RecastDemo(layouts))
        });
    }
    let source = AsIs::new(level, bounds, &agents(settings))?;
    *settings = settings.clone().with_tile_size(source.tile_size());
    level.to_mut().turn_faces_up();
    Ok(Box::new(source))
}

impl<'a> Bake<'a> {
    /// Checks the level against the settings, which takes little time.
    ///
    /// # Errors
    /// A setting is out of range, the level is too large for the cell size, or it is plainly in
    /// other units or axes and no setting speaks of those.
    pub fn new(level: &'a Level, settings: &Settings) -> Result<Self> {
        let in_vain = settings.changed_for_outlines();
        let mut settings = settings.for_level(level);
        let mut prepared = settings.apply(level)?;
        settings.validate()?;
        if settings.as_is() {
            prepared.flatten()?;
        }
        let source = source_for(&mut prepared.level, &mut settings);
        let advisor = Advisor::new(&prepared, &settings);
        advisor.check_frame_and_units()?;
        let source = source.map_err(|error| advisor.explain_layout(error))?;
        let mut warnings = advisor.warnings(&*source);
        warnings.extend(advisor.unused(&in_vain));
        prepared.level.volumes().try_for_each(|volume| to_volume(volume).map(drop))?;
        let slope = settings.agent_slope();
        let slope = if source.is_exact() { steepest(slope) } else { slope };
        prepared.terrains.iter_mut().try_for_each(|terrain| terrain.mark_slopes(slope))?;
        let mut bake = Self {
            areas: areas_of(&prepared.level),
            prepared,
            flattened: OnceLock::new(),
            settings,
            source,
            warnings,
            earlier: None,
            obstacles: BTreeMap::new(),
        };
        if bake.settings.like_recast() && bake.prepared.level.format() == Some(Format::Gset) {
            bake.follow_recast_demo_flags();
        }
        bake.check_tile_range()?;
        Ok(bake)
    }

    /// Adds a link, given in your coordinates. [`Level::add_link`] takes the level file's.
    ///
    /// # Errors
    /// A number in it is not valid.
    pub fn with_link(mut self, link: Link) -> Result<Self> {
        let [from, to] = [link.from(), link.to()].map(|end| self.settings.frame().to_mesh(end));
        let placed =
            level::Link::new(link.id(), from, to, link.radius()).with_both_ways(link.both_ways());
        self.prepared
            .level
            .to_mut()
            .add_link(placed.with_area(link.area()).with_flags(link.flags()))?;
        Ok(self)
    }

    /// Gives an area, such as [`area::DOOR`](crate::area::DOOR), to the ground within an outline and
    /// between two heights, all in your coordinates. [`Level::add_volume`] takes the level file's.
    ///
    /// # Errors
    /// There are fewer than three points, a number is not finite, or the area is above 63.
    pub fn with_volume(
        mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        bottom: f32,
        top: f32,
        area: u8,
    ) -> Result<Self> {
        let points = points.into_iter().map(|point| self.settings.frame().to_mesh(point));
        let volume = level::Volume::new(points, bottom, top, area);
        to_volume(&volume)?;
        self.prepared.level.to_mut().add_volume(volume)?;
        self.source = source_for(&mut self.prepared.level, &mut self.settings)?;
        Ok(self)
    }

    /// Adds an obstacle or a [door](Obstacle::with_door), as [`Editor::add_obstacle`](crate::Editor::add_obstacle)
    /// would after the bake. It is no [change](Nav::changes) then. It takes the place of any with that id.
    ///
    /// # Errors
    /// The shape is not valid, or is beyond a limit.
    pub fn with_obstacle(mut self, id: u32, obstacle: Obstacle) -> Result<Self> {
        Placed::new(obstacle.clone(), &self.settings)?.check_limits(&self.settings)?;
        self.obstacles.insert(id, obstacle);
        Ok(self)
    }

    /// Takes from an earlier navmesh of this level the tiles whose inputs have not changed, and
    /// bakes only the rest. The result is that of a fresh bake, to the byte.
    ///
    /// If no tile can be reused, a warning says why. [`Nav::tiles_baked`] tells how many were not.
    #[must_use]
    pub fn with_reuse(mut self, earlier: &Nav) -> Self {
        let reason = reuse::obstacle_to_reuse(earlier.world(), &self.plan());
        self.earlier = reason.is_none().then(|| earlier.world().clone());
        self.earlier.iter_mut().flat_map(|it| &mut it.agents).for_each(AgentMesh::note_edits);
        self.warnings.extend(reason.map(|reason| {
            WarningKind::NotReused.because(format_args!(
                "no tile of the earlier navmesh can be reused, so all are baked: {reason}"
            ))
        }));
        self
    }

    /// Signs that the bake will not give what was meant. [`Nav::warnings`] repeats them, and adds
    /// what the bake itself finds.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &Warning> {
        self.warnings.iter()
    }

    /// The level as it is baked, but without its heightmaps. See [`Settings::prepare`].
    pub fn level(&self) -> &Level {
        &self.prepared.level
    }

    /// For each agent, the baker with which to run or look at single tiles and stages.
    ///
    /// # Errors
    /// The level has more triangles than a bake can take.
    pub fn bakers(&self) -> Result<Vec<Baker<'_>>> {
        let volumes = self.prepared.level.volumes().map(to_volume).collect::<Result<Vec<_>>>()?;
        let input = if self.prepared.terrains.is_empty() {
            self.input()?
        } else {
            let mut whole = self.prepared.clone();
            whole.flatten()?;
            let areas = areas_of(&whole.level);
            let (whole, areas) = self.flattened.get_or_init(|| (whole, areas));
            Input::new(whole, areas.as_deref(), &*self.source)?
        };
        let bakers = input.into_bakers().into_iter();
        Ok(bakers.map(|baker| baker.with_volumes(volumes.clone())).collect())
    }

    /// Bakes every tile.
    ///
    /// # Errors
    /// Nothing is walkable, or a tile is too complex.
    pub fn run(&self) -> Result<Nav> {
        self.run_with_progress(|_| ControlFlow::Continue(()))
    }

    pub(crate) fn plan(&self) -> Plan {
        Plan { settings: self.settings.clone(), layouts: self.source.layouts().clone() }
    }

    pub(crate) fn input(&self) -> Result<Input<'_>> {
        Input::new(&self.prepared, self.areas.as_deref(), &*self.source)
    }

    /// RecastDemo gives no flags to the ground in a `.gset` volume of an area above 4.
    fn follow_recast_demo_flags(&mut self) {
        let areas = self.prepared.level.volumes().map(level::Volume::area);
        for area in areas.filter(|area| (5..recast::WALKABLE).contains(area)) {
            if self.settings.area_flags.get(&area).is_none() {
                let message = format!(
                    "as in RecastDemo, area {area} has no flags, so paths keep out of it; open it with {}",
                    setting(format_args!("area-flags {area}=1"))
                );
                self.warnings.push(WarningKind::AreaFlags.because(message));
                self.settings.area_flags.insert(area, 0);
            }
        }
    }

    fn check_tile_range(&self) -> Result<()> {
        let [across, down] =
            self.source.layouts().range().last.map(|last| (last + 1).cast_unsigned());
        match self.settings.tiles {
            Some([[x, z], _]) if x >= across || z >= down => Err(ErrorKind::InvalidSetting.because(format_args!(
                "the range of tiles starts at ({x}, {z}), outside the level's {across} by {down}; count {} from 0, and check {}",
 setting("tiles"), setting("tile-size")
            ))),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Bake<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Bake").field("settings", &self.settings).finish_non_exhaustive()
    }
}
