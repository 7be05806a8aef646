//! From a level to a [`Nav`].

mod advice;
mod digest;
mod ledges;
mod merge;
mod prune;
mod reuse;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use advice::Advisor;
pub use merge::merge;
use walkable_bake::jumps::{Solids, SolidsByPlace};
use walkable_bake::{
    AsIs, Baked, Exact, Input, Job, Layouts, Prepared, RecastDemo, Report, STEPS, Source,
    Workspace, areas_of, steepest,
};

use crate::detour::NavMesh;
use crate::ground::Facet;
use crate::level::{self, Format};
use crate::message::setting;
use crate::places::{Place, PlaceRange};
use crate::recast::Baker;
use crate::scene::ground::{self, LevelTriangles};
use crate::scene::placed::Placed;
use crate::scene::plan::Plan;
use crate::scene::{Scene, to_volume};
use crate::world::layers::{Contents, Fresh};
use crate::world::{AgentMesh, Origin, Part, World, places_of_range};
use crate::{
    ErrorKind, Level, Link, Nav, Obstacle, Result, Settings, Warning, WarningKind, parallel, recast,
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

/// What a bake has for one place.
#[derive(Default)]
struct Outcome {
    contents: Contents,
    digest: Option<u128>,
    is_fresh: bool,
    /// For each agent, if it is fresh.
    solids: Vec<Option<Solids>>,
    repairs: Vec<Option<String>>,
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

    /// Like [`Self::run`], calling `progress` from the baking threads as each stage of each tile ends.
    ///
    /// # Errors
    /// Also [`ErrorKind::Cancelled`], soon after `progress` returns [`ControlFlow::Break`].
    pub fn run_with_progress(
        &self,
        progress: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Nav> {
        let input = self.input()?;
        let layouts = self.source.layouts();
        let mut scene = Scene::new(self.plan());
        self.prepared.level.volumes().try_for_each(|volume| scene.push_volume(volume.clone()))?;
        let meshes = layouts.tile_grids().map(|grid| grid.map(NavMesh::new));
        let mut world = World::new(scene, meshes.collect::<Result<_>>()?);

        let range = self.settings.tiles.map_or(PlaceRange::EVERYWHERE, places_of_range);
        // What is dropped depends on the whole level.
        let baked_range = if self.settings.prunes() {
            PlaceRange::EVERYWHERE
        } else {
            ledges::with_surroundings(&world, range)
        };
        let steps =
            baked_range.intersection(layouts.range()).count() * (world.agents.len() * STEPS) as u64;
        let done = AtomicU64::new(0);
        let report = |stage, share: f32| {
            const WHOLE: f32 = 65_536.0;
            let parts = (share * WHOLE).ceil() as u64;
            let done = done.fetch_add(parts, Ordering::Relaxed) + parts;
            progress(Progress { fraction: (done as f32 / WHOLE / steps as f32).min(1.0), stage })
        };
        let places: Vec<_> = layouts.range().places().collect();
        let mut outcomes = parallel::try_map_with(&places, |workspace, &place| {
            // A part has all of the ground, so that it can answer for the whole level.
            if !baked_range.contains(place) {
                return Ok(self.outcome_of(&world, &input, place, Vec::new()));
            }
            self.bake_place(&world, &input, place, &report, workspace)
        })?;

        let mut origin = Origin {
            part: self.settings.tiles.map(|range| Part::new(&self.prepared, range)),
            warnings: self.warnings.clone(),
            tiles_baked: outcomes.iter().filter(|outcome| outcome.is_fresh).count(),
            ..Origin::default()
        };
        for agent in 0..world.agents.len() {
            let repairs = outcomes.iter().filter_map(|it| it.repairs.get(agent)?.as_deref());
            origin.warnings.extend(summarize(repairs));
        }
        self.assemble(&mut world, &input, places.iter().copied().zip(&mut outcomes))?;
        if self.settings.tiles.is_none() {
            self.check_walkable(&input, &world.agents, &mut origin.warnings)?;
            origin
                .warnings
                .extend(world.agents.iter().flat_map(|it| loose_links(it, &self.settings)));
        }
        let mut solids = Vec::from_iter((0..world.agents.len()).map(|agent| {
            let fresh = places.iter().zip(&mut outcomes).filter(|(_, it)| it.is_fresh);
            SolidsByPlace::from_iter(fresh.map(|(&place, it)| (place, it.solids[agent].take())))
        }));
        let mut find_ledges = |world: &mut World, range, is_last: bool| {
            for (agent, solids) in
                solids.iter_mut().enumerate().filter(|_| self.settings.has_ledges())
            {
                let solids = if is_last { std::mem::take(solids) } else { solids.clone() };
                ledges::find(
                    world,
                    agent,
                    (&*self.source, &input),
                    range,
                    solids,
                    self.earlier.as_ref(),
                )?;
            }
            Result::Ok(())
        };
        if self.settings.prunes() {
            // Jumps count as ways, and then are found again for the ground that is left.
            let mut with_jumps = world.clone();
            find_ledges(&mut with_jumps, baked_range, false)?;
            prune::prune(&mut world, with_jumps)?;
        }
        find_ledges(&mut world, range, true)?;
        if baked_range != range {
            ledges::drop_surroundings(&mut world, range)?;
        }
        if !self.obstacles.is_empty() {
            let mut nav = Nav::new(world);
            nav.change(|editor| {
                self.obstacles.iter().try_for_each(|(&id, it)| editor.add_obstacle(id, it.clone()))
            })?;
            world = nav.world().clone();
        }
        world.update_indices(&|| walkable_bake::proceed(report("Index", 0.0)))?;
        Ok(Nav::new(world.begin(origin)))
    }

    pub(crate) fn plan(&self) -> Plan {
        Plan { settings: self.settings.clone(), layouts: self.source.layouts().clone() }
    }

    pub(crate) fn input(&self) -> Result<Input<'_>> {
        Input::new(&self.prepared, self.areas.as_deref(), &*self.source)
    }

    fn bake_place(
        &self,
        world: &World,
        input: &Input<'_>,
        place: Place,
        report: Report<'_>,
        workspace: &mut Workspace,
    ) -> Result<Outcome> {
        let job = Job {
            place,
            volumes: world.scene.volumes_at(place),
            surface_of: &|area| self.settings.surface_of(area),
            keeps_voxels: self.settings.dynamic(),
            keeps_solids: self.settings.has_ledges(),
            report,
        };
        let digest =
            if self.source.is_local() { digest::digest(&world.scene, input, place) } else { None };
        if let Some((earlier, digest)) = self.earlier.as_ref().zip(digest)
            && let Some(contents) = reuse::reused(earlier, place, digest)
        {
            job.skip(STEPS * world.agents.len())?;
            return Ok(Outcome { contents, digest: Some(digest), ..Outcome::default() });
        }
        let baked = self.source.bake(input, &job, workspace)?;
        let is_fresh = digest.is_some() || baked.iter().any(|it| it.tile.is_some());
        let baked = if is_fresh { baked } else { Vec::new() };
        Ok(Outcome { digest, is_fresh, ..self.outcome_of(world, input, place, baked) })
    }

    /// Shares out among the layers what has been baked in a place, and its ground.
    fn outcome_of(
        &self,
        world: &World,
        input: &Input<'_>,
        place: Place,
        agents: Vec<Baked>,
    ) -> Outcome {
        let plan = &world.scene.plan;
        let ground = self.settings.keep_ground().then(|| {
            let facets = input.triangles_near(place).map(Facet::whole);
            LevelTriangles::new(
                plan,
                place,
                facets,
                input.terrain_parts(place, ground::margin(plan)),
            )
        });
        let mut fresh = Fresh { agents, ground: ground.flatten() };
        if fresh.agents.is_empty() && fresh.ground.is_none() {
            return Outcome::default();
        }
        let contents =
            world.layers().map(|(layer, agent)| layer.take_from(&mut fresh, agent)).collect();
        let (solids, repairs) = fresh.agents.into_iter().map(|it| (it.solids, it.repair)).unzip();
        Outcome { contents, solids, repairs, ..Outcome::default() }
    }

    fn assemble<'o>(
        &self,
        world: &mut World,
        input: &Input<'_>,
        outcomes: impl Iterator<Item = (Place, &'o mut Outcome)>,
    ) -> Result<()> {
        let mut contents = Vec::new();
        for (place, outcome) in outcomes.filter(|(_, it)| !it.contents.is_empty()) {
            world.scene.update(place, |stored| stored.digest = outcome.digest);
            contents.push((place, std::mem::take(&mut outcome.contents)));
        }
        world.fill(contents)?;
        for agent in &mut world.agents {
            agent.mesh.add_links(self.prepared.level.links().map(|link| {
                Link::new(link.id(), link.from(), link.to(), link.radius())
                    .with_both_ways(link.both_ways())
                    .with_area(link.area())
                    .with_flags(link.flags())
            }))?;
        }
        if self.settings.keep_ground() {
            let facets = input.all().map(Facet::whole);
            world.scene.beyond_tiles = ground::beyond_tiles(&world.scene.plan, facets);
        }
        Ok(())
    }

    /// An agent with nowhere to stand is an error if no other has anywhere either.
    fn check_walkable(
        &self,
        input: &Input<'_>,
        agents: &[AgentMesh],
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        let is_empty = |agent: &AgentMesh| agent.mesh.polygon_count() == 0;
        for (number, (name, own)) in self.settings.agents().enumerate() {
            if !is_empty(&agents[number]) {
                continue;
            }
            let advisor = Advisor::new(&self.prepared, &self.settings);
            let error = advisor.nothing_walkable(&own, || self.source.why_empty(input, number));
            let error = self.settings.about_agent(name, error);
            if agents.iter().all(is_empty) {
                return Err(error);
            }
            warnings.push(WarningKind::NothingWalkable.because(error.message));
        }
        Ok(())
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

fn summarize<'a>(mut repairs: impl Iterator<Item = &'a str>) -> Option<Warning> {
    let first = repairs.next()?;
    Some(match repairs.count() {
        0 => WarningKind::Repair.because(first),
        others => WarningKind::Repair.because(format_args!("{first}, as were {others} more")),
    })
}

fn loose_links(agent: &AgentMesh, settings: &Settings) -> impl Iterator<Item = Warning> {
    let loose = agent.mesh.link_polygons().filter(|polygon| polygon.link_ends().is_none());
    loose.filter_map(|polygon| polygon.link()).filter(|link| !link.is_generated()).map(|link| {
        let id = link.id();
        let radius = link.radius();
        let [from, to] = [link.from(), link.to()].map(|end| settings.frame().to_user(end));
        let problem = ErrorKind::OffMesh.because(format_args!("link {id}, from {from:?} to {to:?}, has an end with no navmesh within {radius} of it; move the end, or widen the link"));
        WarningKind::LooseLink.because(settings.about_agent(&agent.name, problem).message)
    })
}
