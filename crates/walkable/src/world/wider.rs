//! Navmeshes for bodies that are wider than an agent was baked for.
//!
//! One is cut from the agent's own when its radius is first asked for. After a change, only the tiles
//! near that are cut again.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;

use super::World;
use crate::detour::collections::Map;
use crate::detour::{AgentSize, NavMesh, PolyRef, Polygon};
use crate::places::Place;
use crate::scene::ground::Targets;
use crate::{Link, Result, flag, parallel};

/// How many navmeshes a world keeps. A handle keeps its own for as long as it lives.
const MOST_KEPT: usize = 16;

#[derive(Clone)]
pub(crate) struct Wider {
    pub(crate) agent: usize,
    pub(crate) size: AgentSize,
    pub(crate) mesh: NavMesh,
    /// The agent's own navmesh, as it was when this was cut.
    source: NavMesh,
    /// For each link of that, the same in this.
    links: Map<PolyRef, PolyRef>,
}

/// Those that have been asked for, the latest last. They may be of an earlier state of the world.
#[derive(Default)]
pub(crate) struct Widths {
    kept: Mutex<Vec<Arc<Wider>>>,
    /// Held while one is cut, so that other threads wait for it and do not cut the same.
    cutting: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    // What they guard is whole at every step.
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Clone for Widths {
    fn clone(&self) -> Self {
        Self { kept: Mutex::new(lock(&self.kept).clone()), cutting: Mutex::default() }
    }
}

impl Widths {
    /// Makes one the latest: the one that is kept if it is up to date, or else `fresh` if there is one.
    fn renew(
        &self,
        world: &World,
        agent: usize,
        radius: f32,
        fresh: Option<Arc<Wider>>,
    ) -> Option<Arc<Wider>> {
        let mut kept = lock(&self.kept);
        let known = kept.iter().position(|it| it.agent == agent && it.size.radius() == radius);
        let known = known.map(|at| kept.remove(at));
        let latest =
            if known.as_ref().is_some_and(|it| it.is_of(world)) { known } else { fresh.or(known) }?;
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push(latest.clone());
        Some(latest)
    }

    pub(crate) fn get(&self, world: &World, agent: usize, radius: f32) -> Result<Arc<Wider>> {
        let current = || self.renew(world, agent, radius, None);
        if let Some(wider) = current().filter(|it| it.is_of(world)) {
            return Ok(wider);
        }
        // A thread of the pool must not wait, since the one that cuts may be waiting for it.
        let _turn = (!parallel::is_in_pool()).then(|| lock(&self.cutting));
        let earlier = current().unwrap_or_else(|| Wider::empty(world, agent, radius).into());
        let fresh = Wider::follow(&earlier, world)?;
        Ok(self.renew(world, agent, radius, Some(fresh.clone())).unwrap_or(fresh))
    }
}

impl Wider {
    fn empty(world: &World, agent: usize, radius: f32) -> Self {
        let own = &world.agents[agent];
        let mesh = NavMesh::new(*own.mesh.grid());
        let size = AgentSize::new(radius, own.size.height(), own.size.climb());
        Self { agent, size, source: mesh.clone(), mesh, links: Map::default() }
    }

    fn is_of(&self, world: &World) -> bool {
        self.source.revision() == world.agents[self.agent].mesh.revision()
    }

    /// Cuts again what has changed since.
    pub(crate) fn follow(earlier: &Arc<Self>, world: &World) -> Result<Arc<Self>> {
        let own = &world.agents[earlier.agent];
        if earlier.is_of(world) {
            return Ok(earlier.clone());
        }
        let mut wider = if earlier.mesh.grid() == own.mesh.grid() {
            Self::clone(earlier)
        } else {
            Self::empty(world, earlier.agent, earlier.size.radius())
        };
        let before = std::mem::replace(&mut wider.source, own.mesh.clone());
        let differences = Vec::from_iter(before.differences(&own.mesh));
        wider.follow_tiles(world, &differences, before.tile_count() == 0)?;
        wider.follow_links(world, &differences)?;
        Ok(Arc::new(wider))
    }

    fn more(&self, world: &World) -> f32 {
        self.size.radius() - world.agents[self.agent].size.radius()
    }

    fn follow_tiles(
        &mut self,
        world: &World,
        differences: &[[Option<Polygon<'_>>; 2]],
        are_all: bool,
    ) -> Result<()> {
        let (more, layouts) = (self.more(world), &world.scene.plan.layouts);
        let tiles = differences
            .iter()
            .map(|both| both.map(|it| it?.tile()))
            .filter(|[old, new]| old != new);
        let mut coords = BTreeSet::from_iter(tiles.flatten().flatten().map(|tile| tile.coord()));
        if !are_all {
            let near =
                coords.iter().flat_map(|&it| layouts.tiling.grown(it.into(), 1.1 * more).places());
            let near =
                near.flat_map(|it| self.source.tiles_at(it.x(), it.z())).map(|tile| tile.coord());
            coords.extend(Vec::from_iter(near));
        }
        let coords = Vec::from_iter(coords);
        // Another tool's flags mean other things.
        let door_flags = if layouts.bounds().is_some() { flag::DOOR } else { 0 };
        let is_missing = |place: Place| world.unloaded.get(&place).is_some();
        let cut = parallel::try_map(&coords, |&it| {
            Ok(self.source.wider_tile(it, more, door_flags, &is_missing)?)
        })?;
        let leaving =
            Vec::from_iter(coords.into_iter().zip(&cut).filter(|it| it.1.is_none()).map(|it| it.0));
        let coming =
            Vec::from_iter(cut.into_iter().flatten().filter(|tile| !self.mesh.resurface(tile)));
        Ok(self.mesh.update_tiles(leaving, coming)?)
    }

    fn follow_links(
        &mut self,
        world: &World,
        differences: &[[Option<Polygon<'_>>; 2]],
    ) -> Result<()> {
        let [mut leaving, mut sources] = [Vec::new(), Vec::new()];
        let mut coming = Vec::new();
        for [old, new] in
            differences.iter().map(|both| both.map(|it| Some((it?.id(), *it?.link()?))))
        {
            let link = new.and_then(|(_, link)| self.widened(world, link));
            let own = old.and_then(|(id, _)| self.links.remove(&id));
            let is_same = own.and_then(|it| self.mesh.polygon(it).ok()?.link().copied()) == link;
            match (own, new) {
                (Some(own), Some((id, _))) if is_same => _ = self.links.insert(id, own),
                _ => {
                    leaving.extend(own);
                    sources.extend(link.and(new).map(|it| it.0));
                    coming.extend(link);
                }
            }
        }
        self.mesh.remove_links(leaving);
        for (source, own) in sources.into_iter().zip(self.mesh.insert_links(&coming)?) {
            self.links.insert(source, own);
        }
        Ok(())
    }

    /// A link as the wider body takes it, if it can. The ground has drawn back from its ends.
    fn widened(&self, world: &World, link: Link) -> Option<Link> {
        let more = self.more(world);
        let like = |[from, to]: [Vec3; 2], radius: f32| {
            let same = Link::new(link.id(), from, to, radius)
                .with_kind(link.kind())
                .with_both_ways(link.both_ways());
            same.with_area(link.area()).with_flags(link.flags())
        };
        let [from, to] = [link.from(), link.to()].map(Vec3::from);
        if !link.is_generated() {
            return Some(like([from, to], link.radius() + 1.1 * more));
        }
        // A jump was tried with the narrower body, so look for the level beside its line.
        let way = (to - from).with_y(0.0).normalize_or_zero();
        let chest = from.y.max(to.y) + self.size.height() / 2.0;
        let is_clear = |share: &f32| {
            let [from, to] = [from, to]
                .map(|it| it.with_y(chest) + way.cross(Vec3::Y) * share * self.size.radius());
            world.scene.cast(from.into(), to.into(), Targets::All).hit.is_none()
        };
        [-0.9, -0.45, 0.45, 0.9]
            .iter()
            .all(is_clear)
            .then(|| like([from - way * more, to + way * more], link.radius() + more / 4.0))
    }
}
