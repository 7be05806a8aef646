//! From a level to a [`Nav`].

mod advice;
mod as_is;
mod ledges;
mod merge;
mod reachable;
mod reuse;

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use advice::Advisor;
pub use merge::merge;

use crate::detour::{NavMesh, Tile, TileGrid};
use crate::kept::geometry::{areas_of, triangles_of};
use crate::kept::ground::{self, Facet};
use crate::kept::places::{Area, Place};
use crate::kept::plan::Plan;
use crate::kept::{Kept, Scene, to_volume};
use crate::level::{self, Format};
use crate::message::setting;
use crate::recast::{Baker, Layout, Repair, Volume, Workspace};
use crate::tiles::{self, Baked, STEPS};
use crate::world::{AgentMesh, Origin, Part, World, area_of};
use crate::{
    ErrorKind, Level, Link, Nav, Result, Settings, Warning, WarningKind, parallel, recast,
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
}

/// A bake that has been checked and is ready to run.
pub struct Bake<'a> {
    level: Cow<'a, Level>,
    settings: Settings,
    areas: Option<Vec<u8>>,
    volumes: Vec<Volume>,
    /// One for each agent.
    layouts: Vec<Layout>,
    warnings: Vec<Warning>,
    earlier: Option<World>,
    /// The polygons, where the level's faces are the navmesh.
    faces: Option<as_is::Faces>,
}

/// What a bake has for one place.
#[derive(Default)]
struct Outcome {
    kept: Kept,
    /// For each agent; empty if nothing was baked.
    baked: Vec<Baked>,
    is_fresh: bool,
}

impl<'a> Bake<'a> {
    /// Checks the level against the settings, which takes little time.
    ///
    /// # Errors
    /// A setting is out of range, the level is too large for the cell size, or it is plainly in
    /// other units or axes and no setting speaks of those.
    pub fn new(level: &'a Level, settings: &Settings) -> Result<Self> {
        let mut settings = settings.for_level(level);
        let mut level = settings.prepare(level)?;
        settings.validate()?;
        if settings.as_is() {
            settings = settings.with_exact_radius(false);
        }
        let bounds =
            level.recorded_settings().map_or_else(|| level.bounds(), |recorded| recorded.bounds());
        let mut faces =
            settings.as_is().then(|| as_is::Faces::new(&level, bounds, &settings)).transpose()?;
        if let Some(faces) = &faces {
            settings = settings.with_tile_size(faces.tile_size);
            level.to_mut().turn_faces_up();
        }
        let advisor = Advisor::new(&level, &settings);
        advisor.check_frame_and_units()?;
        let layouts = settings.agents().map(|(_, agent)| {
            Layout::new(bounds, &agent).map_err(|error| advisor.explain_layout(error))
        });
        let layouts = layouts.collect::<Result<Vec<_>>>()?;
        let mut warnings = advisor.warnings(&layouts);
        faces.iter_mut().for_each(|faces| warnings.append(&mut faces.warnings));
        let volumes = level.volumes().map(to_volume).collect::<Result<_>>()?;
        let mut bake = Self {
            areas: areas_of(&level),
            level,
            settings,
            volumes,
            layouts,
            warnings,
            earlier: None,
            faces,
        };
        if bake.settings.like_recast() && bake.level.format() == Some(Format::Gset) {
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
        self.level.to_mut().add_link(placed.with_area(link.area()).with_flags(link.flags()))?;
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
        self.volumes.push(to_volume(&volume)?);
        self.level.to_mut().add_volume(volume)?;
        if self.faces.is_some() {
            self.faces =
                Some(as_is::Faces::new(&self.level, self.layouts[0].bounds(), &self.settings)?);
        }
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

    /// The level as it is baked. See [`Settings::prepare`].
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// For each agent, the baker with which to run or look at single tiles and stages.
    ///
    /// # Errors
    /// The level has more triangles than a bake can take.
    pub fn bakers(&self) -> Result<Vec<Baker<'_>>> {
        let triangles = triangles_of(&self.level, self.areas.as_deref())?;
        Ok(self
            .layouts
            .iter()
            .map(|layout| {
                Baker::with_layout(triangles, layout.clone()).with_volumes(self.volumes.clone())
            })
            .collect())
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
        let bakers = self.bakers()?;
        let mut scene = Scene::new(self.plan());
        self.level.volumes().try_for_each(|volume| scene.push_volume(volume.clone()))?;
        let range = self.settings.tiles.map_or(Area::EVERYWHERE, area_of);
        let baked_range = ledges::with_surroundings(&scene, range);
        let total =
            baked_range.intersection(scene.plan.area()).count() as usize * bakers.len() * STEPS;
        let done = AtomicUsize::new(0);
        let report = || {
            let done = (done.fetch_add(1, Ordering::Relaxed) + 1).min(total);
            progress(Progress { fraction: done as f32 / total as f32 })
        };
        let baker = tiles::Baker { scene: &scene, report: &report };
        let places: Vec<_> = scene.plan.area().places().collect();
        let mut outcomes = parallel::try_map_with(&places, |workspace, &place| match baked_range
            .contains(place)
        {
            true => self.bake_place(baker, &bakers, place, workspace),
            // A part has all of the ground, so that it can answer for the whole level.
            false => Ok(Outcome {
                kept: Kept { ground: baker.level_ground(&bakers, place), ..Kept::default() },
                ..Outcome::default()
            }),
        })?;

        let mut origin = Origin {
            part: self.settings.tiles.map(|range| Part::new(&self.level, range)),
            warnings: self.warnings.clone(),
            tiles_baked: outcomes.iter().filter(|outcome| outcome.is_fresh).count(),
            ..Origin::default()
        };
        let mut meshes = Vec::new();
        for (agent, layout) in self.layouts.iter().enumerate() {
            let own = outcomes.iter().filter_map(|outcome| outcome.baked.get(agent));
            origin
                .warnings
                .extend(summarize(own.clone().filter_map(|baked| baked.repair.as_ref())));
            meshes.push(self.assemble(layout, own.filter_map(|baked| baked.tile.clone()))?);
        }
        for (&place, outcome) in places.iter().zip(&mut outcomes) {
            scene.keep(place, std::mem::take(&mut outcome.kept));
        }
        if self.settings.keep_ground() {
            let facets = bakers[0].surface().triangles().map(Facet::whole);
            scene.outskirts = ground::outskirts(&scene.plan, facets);
        }
        let mut world = World::new(scene, meshes);
        if self.settings.tiles.is_none() {
            self.check_walkable(&bakers, &world.agents, &mut origin.warnings)?;
            origin
                .warnings
                .extend(world.agents.iter().flat_map(|it| loose_links(it, &self.settings)));
        }
        if self.settings.min_island() > 0.0 {
            reachable::drop_small_islands(&mut world.agents, &self.settings)?;
        }
        reachable::keep_reachable(&mut world)?;
        for (agent, level) in bakers.iter().enumerate().filter(|_| self.settings.has_ledges()) {
            let fresh = places.iter().zip(&mut outcomes).filter(|(_, it)| it.is_fresh);
            let solids = fresh.map(|(&place, it)| (place, it.baked[agent].solids.take())).collect();
            let earlier = self.earlier.as_ref();
            ledges::find(&mut world, (agent, level), range, solids, earlier)?;
        }
        if baked_range != range {
            ledges::drop_surroundings(&mut world, range)?;
        }
        Ok(Nav::new(world.begin(origin)))
    }

    fn plan(&self) -> Plan {
        Plan::baked(self.settings.clone(), self.layouts.clone())
    }

    fn bake_place(
        &self,
        baker: tiles::Baker<'_>,
        level: &[Baker<'_>],
        place: Place,
        workspace: &mut Workspace,
    ) -> Result<Outcome> {
        if let Some(faces) = &self.faces {
            baker.skip(STEPS * level.len())?;
            let tiles = self.layouts.iter().map(|layout| faces.tile(place, layout, &self.settings));
            let baked: Vec<_> = tiles
                .map(|tile| Ok(Baked { tile: tile?, ..Baked::default() }))
                .collect::<Result<_>>()?;
            let kept = Kept { ground: baker.level_ground(level, place), ..Kept::default() };
            return Ok(Outcome { kept, is_fresh: baked[0].tile.is_some(), baked });
        }
        let Some(digest) = baker.digest(level, place) else {
            return baker.skip(STEPS * level.len()).map(|()| Outcome::default());
        };
        let reused =
            self.earlier.as_ref().and_then(|earlier| reuse::reused(earlier, place, digest));
        let is_fresh = reused.is_none();
        let (kept, baked) = match reused {
            Some(reused) => baker.skip(STEPS * level.len()).map(|()| reused)?,
            None => baker.bake_level(level, place, workspace)?,
        };
        Ok(Outcome { kept: Kept { digest: Some(digest), ..kept }, baked, is_fresh })
    }

    fn assemble(&self, layout: &Layout, tiles: impl Iterator<Item = Tile>) -> Result<NavMesh> {
        let mut mesh = NavMesh::from_tiles(TileGrid::from_layout(layout)?, tiles)?;
        mesh.add_links(self.level.links().map(|link| {
            Link::new(link.id(), link.from(), link.to(), link.radius())
                .with_both_ways(link.both_ways())
                .with_area(link.area())
                .with_flags(link.flags())
        }))?;
        Ok(mesh)
    }

    /// An agent with nowhere to stand is an error if no other has anywhere either.
    fn check_walkable(
        &self,
        bakers: &[Baker<'_>],
        agents: &[AgentMesh],
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        let is_empty = |agent: &AgentMesh| agent.mesh.polygon_count() == 0;
        for (agent, baker) in agents.iter().zip(bakers).filter(|(agent, _)| is_empty(agent)) {
            let error = self.settings.about_agent(
                &agent.name,
                Advisor::new(&self.level, &self.settings).nothing_walkable(baker),
            );
            if agents.iter().all(is_empty) {
                return Err(error);
            }
            warnings.push(WarningKind::NothingWalkable.because(error.message));
        }
        Ok(())
    }

    /// RecastDemo gives no flags to the ground in a `.gset` volume of an area above 4.
    fn follow_recast_demo_flags(&mut self) {
        let areas = self
            .volumes
            .iter()
            .map(Volume::area)
            .filter(|area| (5..recast::WALKABLE).contains(area));
        for area in areas {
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
        let [across, down] = self.layouts[0].tile_counts();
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

fn summarize<'a>(mut repairs: impl Iterator<Item = &'a Repair>) -> Option<Warning> {
    let first = repairs.next()?;
    Some(match repairs.count() {
        0 => WarningKind::Repair.because(first),
        others => WarningKind::Repair.because(format_args!("{first}, as were {others} more")),
    })
}

fn loose_links(agent: &AgentMesh, settings: &Settings) -> impl Iterator<Item = Warning> {
    let loose = agent.mesh.link_polygons().filter(|polygon| polygon.link_ends().is_none());
    loose.filter_map(|polygon| polygon.link()).map(|link| {
        let id = link.id();
        let radius = link.radius();
        let [from, to] = [link.from(), link.to()].map(|end| settings.frame().to_user(end));
        let problem = ErrorKind::OffMesh.because(format_args!("link {id}, from {from:?} to {to:?}, has an end with no navmesh within {radius} of it; move the end, or widen the link"));
        WarningKind::LooseLink.because(settings.about_agent(&agent.name, problem).message)
    })
}
