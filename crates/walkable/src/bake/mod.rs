//! From a level to a [`Nav`].

mod advice;
mod merge;

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use advice::Advisor;
pub(crate) use merge::Part;
pub use merge::merge;

use crate::detour::{NavMesh, Tile, TileGrid};
use crate::edit::{Scene, Voxels, to_volumes};
use crate::ground::Ground;
use crate::level::{self, Format};
use crate::nav::{AgentMesh, World};
use crate::recast::{Baker, Heightfield, Layout, Repair, Stage, Triangles, Volume};
use crate::{
    ErrorKind, Level, Link, Nav, Result, Settings, Warning, WarningKind, parallel, recast,
};

/// Bakes a level into a navmesh for each agent of the settings.
///
/// [`Bake`] does the same in two steps, with warnings before the long work and progress during it.
///
/// A `.gset`'s bounds always apply. For its other settings, start from [`Settings::recorded_in`].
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
#[derive(Debug)]
pub struct Bake<'a> {
    level: Cow<'a, Level>,
    settings: Settings,
    areas: Option<Vec<u8>>,
    volumes: Vec<Volume>,
    /// One for each agent.
    layouts: Vec<Layout>,
    warnings: Vec<Warning>,
}

/// One agent's share of one tile.
#[derive(Default)]
struct Baked {
    tile: Option<Tile>,
    voxels: Option<Arc<[u8]>>,
    repair: Option<Repair>,
}

impl<'a> Bake<'a> {
    /// Checks the level against the settings, which takes little time.
    ///
    /// # Errors
    /// A setting is out of range, or the level is too large for the cell size.
    pub fn new(level: &'a Level, settings: &Settings) -> Result<Self> {
        settings.validate()?;
        let level = settings.prepare(level)?;
        let advisor = Advisor::new(&level, settings);
        let bounds =
            level.recorded_settings().map_or_else(|| level.bounds(), |recorded| recorded.bounds());
        let layouts = settings.agents().map(|(_, agent)| {
            Layout::new(bounds, &agent).map_err(|error| advisor.explain_layout(error))
        });
        let layouts = layouts.collect::<Result<Vec<_>>>()?;
        let warnings = advisor.warnings(&layouts[0]);
        let volumes = to_volumes(level.volumes())?;
        let mut bake = Self {
            areas: areas_of(&level),
            level,
            settings: settings.clone(),
            volumes,
            layouts,
            warnings,
        };
        bake.follow_recast_demo_flags();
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
        self.volumes.extend(to_volumes(std::iter::once(&volume))?);
        self.level.to_mut().add_volume(volume)?;
        Ok(self)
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
        let in_range =
            |tile: &[u32; 2]| self.settings.tiles.is_none_or(|range| merge::holds(range, *tile));
        let tiles: Vec<_> = self.layouts[0].tiles().filter(in_range).collect();
        let (total, done) =
            (tiles.len() * bakers.len() * Stage::DetailMesh as usize, AtomicUsize::new(0));
        let report = |_| {
            progress(Progress {
                fraction: (done.fetch_add(1, Ordering::Relaxed) + 1).min(total) as f32
                    / total as f32,
            })
        };
        let mut baked = parallel::try_map(&tiles, |&tile| self.bake_tile(&bakers, tile, &report))?;

        let (mut agents, mut voxels, mut warnings) =
            (Vec::new(), Vec::new(), self.warnings.clone());
        for (index, (name, agent)) in self.settings.agents().enumerate() {
            let own: Vec<Baked> =
                baked.iter_mut().map(|agents| std::mem::take(&mut agents[index])).collect();
            voxels.push(Arc::new(
                tiles
                    .iter()
                    .zip(&own)
                    .filter_map(|(&tile, baked)| Some((tile, baked.voxels.clone()?)))
                    .collect(),
            ));
            warnings.extend(summarize(own.iter().filter_map(|baked| baked.repair.as_ref())));
            let mesh = self
                .assemble(&self.layouts[index], own.into_iter().filter_map(|baked| baked.tile))?;
            agents.push(AgentMesh::new(name, &agent, mesh));
        }
        if self.settings.tiles.is_none() {
            self.check_walkable(&bakers, &agents, &mut warnings)?;
            agents.iter().for_each(|agent| warnings.extend(loose_links(agent, &self.settings)));
        }
        let ground =
            self.settings.keep_ground().then(|| Ground::new(&self.level, bakers[0].surface()));
        let scene = Scene {
            bounds: Some(self.layouts[0].bounds()),
            volumes: self.level.volumes().cloned().collect(),
            voxels,
            ground,
            ..Scene::default()
        };
        let part = self.settings.tiles.map(|range| Part::new(&self.level, range));
        let mut nav = Nav::new(World {
            settings: Arc::new(self.settings.clone()),
            agents,
            scene,
            rules: Vec::new(),
            part,
            warnings,
        });
        if !self.settings.keep_reachable.is_empty() {
            nav.keep_reachable()?;
        }
        Ok(nav)
    }

    /// Bakes one tile for every agent. Agents whose voxels are the same rasterize it once.
    fn bake_tile(
        &self,
        bakers: &[Baker<'_>],
        tile: [u32; 2],
        report: &(impl Fn(Stage) -> ControlFlow<()> + Sync),
    ) -> Result<Vec<Baked>> {
        let mut solids: Vec<Option<Heightfield>> = vec![None; bakers.len()];
        let mut bake = |index: usize| {
            let solid = solids[index].take().map_or_else(|| bakers[index].rasterize(tile), Ok)?;
            if solid.spans().next().is_none() {
                let stopped =
                    (0..Stage::DetailMesh as usize).any(|_| report(Stage::DetailMesh).is_break());
                return if stopped {
                    Err(ErrorKind::Cancelled.because("the bake was cancelled"))
                } else {
                    Ok(Baked::default())
                };
            }
            for (later, layout) in solids
                .iter_mut()
                .zip(&self.layouts)
                .skip(index + 1)
                .filter(|(later, _)| later.is_none())
            {
                *later = solid.reuse(&layout.grid(tile)?);
            }
            let voxels = self.settings.dynamic().then(|| Voxels::pack(&solid));
            let baked = solid.bake(&self.volumes, report)?;
            Ok(Baked {
                tile: to_tile(&baked, &self.settings)?,
                voxels,
                repair: baked.repair().cloned(),
            })
        };
        (0..bakers.len()).map(&mut bake).collect()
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
            warnings.push(WarningKind::NothingWalkable.because(error));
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
        for area in areas.filter(|_| self.level.format() == Some(Format::Gset)) {
            self.settings.area_flags.entry(area).or_insert_with(|| {
                let message = format!("as in RecastDemo, area {area} has no flags, so paths keep out of it; open it with --area-flags {area}=1");
                self.warnings.push(WarningKind::AreaFlags.because(message));
                0
            });
        }
    }

    fn check_tile_range(&self) -> Result<()> {
        let [across, down] = self.layouts[0].tile_counts();
        match self.settings.tiles {
            Some([[x, z], _]) if x >= across || z >= down => Err(ErrorKind::InvalidSetting.because(format_args!(
                "the range of tiles starts at ({x}, {z}), outside the level's {across} by {down}; count --tiles from 0, and check --tile-size"
            ))),
            _ => Ok(()),
        }
    }
}

/// Each triangle's area, unless all are plain ground.
pub(crate) fn areas_of(level: &Level) -> Option<Vec<u8>> {
    level
        .triangle_areas()
        .any(|area| area.is_some())
        .then(|| level.triangle_areas().map(|area| area.unwrap_or(recast::WALKABLE)).collect())
}

pub(crate) fn triangles_of<'a>(level: &'a Level, areas: Option<&'a [u8]>) -> Result<Triangles<'a>> {
    let triangles = Triangles::new(level.vertices(), level.triangles())?;
    Ok(areas.map_or(Ok(triangles), |areas| triangles.with_areas(areas))?)
}

/// The tile for queries, unless the bake left no polygons.
pub(crate) fn to_tile(baked: &recast::BakedTile, settings: &Settings) -> Result<Option<Tile>> {
    Ok(Tile::from_baked(baked, |area| settings.surface_of(area))?)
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
        let (id, radius) = (link.id(), link.radius());
        let [from, to] = [link.from(), link.to()].map(|end| settings.frame().to_user(end));
        let problem = ErrorKind::OffMesh.because(format_args!("link {id}, from {from:?} to {to:?}, has an end with no navmesh within {radius} of it; move the end, or widen the link"));
        WarningKind::LooseLink.because(settings.about_agent(&agent.name, problem))
    })
}
