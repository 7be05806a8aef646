//! Runs a bake: each place on some thread, and then what concerns the whole level.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use walkable_bake::jumps::{Solids, SolidsByPlace};
use walkable_bake::{Baked, Input, Job, Report, STEPS, Workspace};

use super::advice::Advisor;
use super::{Bake, Progress, digest, ledges, prune, reuse};
use crate::detour::NavMesh;
use crate::ground::Facet;
use crate::places::{Place, PlaceRange};
use crate::scene::Scene;
use crate::scene::ground::{self, LevelTriangles};
use crate::world::layers::{Contents, Fresh};
use crate::world::{AgentMesh, Origin, Part, World, places_of_range};
use crate::{ErrorKind, Link, Nav, Result, Settings, Warning, WarningKind, parallel};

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

impl Bake<'_> {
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
