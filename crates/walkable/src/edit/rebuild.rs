//! Makes the tiles that changes have touched, in batches, and puts them in place all at once.

use super::Editor;
use crate::detour::Tile;
use crate::places::{Bounds, Place};
use crate::scene::Scene;
use crate::world::cuts::Cut;
use crate::world::layers::Changed;
use crate::world::{AgentMesh, World};
use crate::{Result, parallel};

/// An agent's number and a place.
pub(super) type AgentPlace = (usize, Place);

/// From which step a tile has to be made again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Redo {
    Bake,
    Cut,
}

/// A thread is worth waking for this many cuts.
const CUTS_TO_SHARE: usize = 8;

struct Job {
    agent: usize,
    place: Place,
    redo: Redo,
    /// If it has been baked already.
    baked: Option<Vec<Tile>>,
}

/// Tiles being made for one state of the scene. Later changes wait for the next rebuild, so that
/// a stream of changes cannot keep this one from ending.
pub(super) struct Rebuild {
    scene: Scene,
    waiting: Vec<Job>,
    done: Vec<(Job, Cut)>,
    /// Flags or tiles have changed since some of those were cut.
    is_outdated: bool,
    obstructed: Vec<Bounds>,
}

impl Editor {
    /// The number of tiles, over all agents, that wait to be rebuilt.
    pub fn pending(&self) -> usize {
        self.dirty.len() + self.rebuild.as_ref().map_or(0, |rebuild| rebuild.waiting.len())
    }

    /// Rebuilds every tile that waits, in parallel, and publishes. Returns the number rebuilt.
    ///
    /// # Errors
    /// As for [`Self::update`].
    pub fn commit(&mut self) -> Result<usize> {
        let unfinished = if self.rebuild.is_some() { self.update(usize::MAX)? } else { 0 };
        Ok(unfinished + self.update(usize::MAX)?)
    }

    /// Rebuilds at most `max_tiles` tiles, for a tick with a budget, and returns how many it did.
    /// Every call publishes new links and flags, even with no tile pending. A batch of tiles is
    /// published when its last one is done.
    ///
    /// # Errors
    /// A tile has become too complex, was changed by hand, or is damaged in its file. The changes to obstacles and
    /// geometry that were not yet published are dropped then.
    pub fn update(&mut self, max_tiles: usize) -> Result<usize> {
        let rebuild = self.rebuild.take().unwrap_or_else(|| self.start_rebuild());
        let rebuilt = self.advance(rebuild, max_tiles).inspect_err(|_| {
            self.wanted = self.nav.world().scene.clone();
            self.dirty.clear();
        })?;
        self.publish();
        Ok(rebuilt)
    }

    fn start_rebuild(&mut self) -> Rebuild {
        let job = |((agent, place), redo)| Job { agent, place, redo, baked: None };
        Rebuild {
            scene: self.wanted.clone(),
            waiting: std::mem::take(&mut self.dirty).into_iter().map(job).collect(),
            done: Vec::new(),
            is_outdated: false,
            obstructed: std::mem::take(&mut self.obstructed),
        }
    }

    fn advance(&mut self, mut rebuild: Rebuild, max_tiles: usize) -> Result<usize> {
        if self.nav.world().agents.iter().any(AgentMesh::is_lent) {
            self.nav.world_mut().agents.iter_mut().for_each(AgentMesh::note_edits);
        }
        let mut jobs = rebuild.waiting.split_off(rebuild.waiting.len().saturating_sub(max_tiles));
        let count = jobs.len();
        if rebuild.waiting.is_empty() && rebuild.is_outdated {
            jobs.extend(rebuild.done.drain(..).map(|(job, cut)| Job {
                baked: (job.redo == Redo::Bake).then(|| cut.uncut.unwrap_or(cut.tiles)),
                ..job
            }));
        }
        let run = |job: &Job| job.run(self.nav.world(), &rebuild.scene);
        let is_little = jobs.len() < CUTS_TO_SHARE && jobs.iter().all(|job| job.redo == Redo::Cut);
        let cuts =
            if is_little { jobs.iter().map(run).collect() } else { parallel::try_map(&jobs, run) }?;
        rebuild.done.extend(jobs.into_iter().zip(cuts));
        if rebuild.waiting.is_empty() {
            self.transact(|world| rebuild.install(world))?;
        } else {
            self.rebuild = Some(rebuild);
        }
        Ok(count)
    }
}

impl Job {
    /// `world` is still without the changes of `scene`.
    fn run(&self, world: &World, scene: &Scene) -> Result<Cut> {
        let Self { agent, place, .. } = *self;
        let uncut = match self.redo {
            Redo::Cut => world.uncut_tiles(agent, place)?,
            Redo::Bake => {
                world.agents[agent].require_unedited(place)?;
                let bake = || Ok(Vec::from_iter(scene.bake_again(agent, place)?));
                self.baked.clone().map_or_else(bake, Result::Ok)?
            }
        };
        world.cut(scene, agent, place, uncut)
    }
}

impl Rebuild {
    /// Has the tiles that are done cut again at the end, as what they were cut from or with has changed.
    pub(super) fn cut_again(&mut self) {
        self.is_outdated = true;
    }

    fn install(self, world: &mut World) -> Result<()> {
        world.scene = self.scene;
        let mut by_agent = Vec::from_iter(world.agents.iter().map(|_| (Vec::new(), Vec::new())));
        for (job, cut) in self.done {
            let (baked, cuts) = &mut by_agent[job.agent];
            if job.redo == Redo::Bake {
                baked.push(job.place);
            }
            cuts.push(cut);
        }
        for (agent, (baked, cuts)) in by_agent.into_iter().enumerate() {
            if !baked.is_empty() {
                world.fit_grid_to_only_tile(agent)?;
            }
            let cut = Vec::from_iter(cuts.iter().map(|it| it.place));
            world.put(agent, cuts)?;
            world.rebuild_layers(
                agent,
                &Changed { baked: &baked, cut: &cut, obstacles: &self.obstructed },
            )?;
        }
        Ok(())
    }
}
