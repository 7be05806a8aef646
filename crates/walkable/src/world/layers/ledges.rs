//! Ledges, and the links that are generated from them.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashSet;
use walkable_bake::jumps::{self, Footing, Ledges, Solids, SolidsByPlace, Stretch};

use super::{Changed, Content, Derived, Fresh, Layer};
use crate::Result;
use crate::block::Block;
use crate::detour::{Link, LinkKind, NavMesh, PolyRef};
use crate::places::{Place, bounds_of, overlap};
use crate::wire::in_tile;
use crate::wire::{Wire, damaged, put, put_each, take, take_all_with, take_each};
use crate::world::World;

const KIND: u8 = b'L';
/// The kinds of link, in the order of their numbers in a file.
const LINK_KINDS: [LinkKind; 3] = [LinkKind::Drop, LinkKind::Jump, LinkKind::Climb];

/// The ledges of a loaded place.
#[derive(Clone)]
pub(crate) struct PlacedLedges {
    pub(crate) ledges: Arc<Ledges>,
    /// The links from them, which the navmesh holds.
    links: Arc<[PolyRef]>,
}

impl PlacedLedges {
    pub(crate) fn links<'a>(&self, mesh: &'a NavMesh) -> impl Iterator<Item = &'a Link> {
        self.links.iter().filter_map(|&id| mesh.polygon(id).ok()?.link())
    }
}

pub(crate) struct Jumps;

impl Layer for Jumps {
    fn kind(&self) -> u8 {
        KIND
    }

    fn is_in_navmesh(&self) -> bool {
        true
    }

    /// They are found once every tile is there.
    fn take_from(&self, _: &mut Fresh, _: usize) -> Option<Content> {
        None
    }

    fn encode(&self, world: &World, agent: usize, place: Place) -> Option<Block> {
        if let Some(blocks) = world.unloaded.get(&place) {
            return blocks.get(KIND, agent).cloned();
        }
        let own = &world.agents[agent];
        own.ledges.get(&place).map(|it| encode(&it.ledges, it.links(&own.mesh)))
    }

    fn decode(&self, world: &World, agent: usize, place: Place) -> Result<Option<Content>> {
        if let Some(blocks) = world.unloaded.get(&place) {
            let content = blocks.get(KIND, agent).map(|it| take_all_with(&it.bytes()?, decode));
            return content.transpose().map_err(in_tile(place));
        }
        let own = &world.agents[agent];
        let content = |it: &PlacedLedges| {
            Content::Ledges(it.ledges.clone(), it.links(&own.mesh).copied().collect())
        };
        Ok(own.ledges.get(&place).map(content))
    }

    fn store(&self, world: &mut World, agent: usize, place: Place, block: Block) {
        world.set_unloaded(KIND, agent, place, Some(block));
    }

    /// A link that stays keeps its reference.
    fn install(
        &self,
        world: &mut World,
        agent: usize,
        contents: Vec<(Place, Option<Content>)>,
    ) -> Result<()> {
        let own = &mut world.agents[agent];
        own.note_edits();
        let mut leaving = Vec::new();
        let mut coming = Vec::new();
        for (place, content) in contents {
            leaving.extend(own.ledges.remove(&place));
            if let Some(Content::Ledges(ledges, links)) = content {
                coming.push((place, ledges, links));
            }
        }
        let links = || coming.iter().flat_map(|(.., links)| links);
        let staying: FxHashSet<_> = links().filter_map(|it| own.mesh.generated_link(it)).collect();
        let leaving = leaving.iter().flat_map(|old| old.links.iter().copied());
        own.mesh.remove_links(leaving.filter(|id| !staying.contains(id)));
        own.mesh.add_links(links().copied())?;
        for (place, ledges, links) in coming {
            let links = links.iter().filter_map(|it| own.mesh.generated_link(it)).collect();
            own.ledges.insert(place, PlacedLedges { ledges, links });
        }
        Ok(())
    }
}

impl Derived for Jumps {
    fn rebuild(&self, world: &mut World, agent: usize, changed: &Changed<'_>) -> Result<()> {
        if !world.settings().has_ledges() {
            return Ok(());
        }
        let scene = world.scene.clone();
        let (tiling, jumper) = (&scene.plan.layouts.tiling, scene.jumper(agent));
        let around = |places: &[Place]| -> BTreeSet<_> {
            places
                .iter()
                .flat_map(|&it| world.places_in(tiling.grown(it.into(), jumper.reach())))
                .collect()
        };
        let mut places = around(changed.baked);
        places.extend(changed.cut);
        for &bounds in changed.obstacles {
            // Further off it cannot make or end a ledge, and bears only on the links from one.
            places.extend(world.places_in(tiling.near(bounds, jumper.probe_length().into())));
            let reach = jumper.reach() + 1.1 * world.agents[agent].size.radius();
            let is_near = |it: &Stretch| overlap(bounds_of(it.ends.map(Into::into)), bounds, reach);
            let may_leap = |place: &Place| {
                let ledges = world.agents[agent].ledges.get(place);
                world.unloaded.get(place).is_some()
                    || ledges.is_some_and(|it| it.ledges.stretches().iter().any(is_near))
            };
            places.extend(
                world.places_in(tiling.near(bounds, reach.into())).into_iter().filter(may_leap),
            );
        }
        let places = Vec::from_iter(places);

        let mut mesh = world.agents[agent].mesh.clone();
        if !world.unloaded.is_empty() {
            let near = around(&places);
            let away = near.into_iter().filter(|place| world.unloaded.get(place).is_some());
            let tiles = away.map(|it| world.tiles_at(agent, it)).collect::<Result<Vec<_>>>()?;
            mesh.update_tiles([], tiles.into_iter().flatten())?;
        }
        let fetch = |place| {
            let is_empty = scene.stored(place).is_none()
                && scene.added.get(&place).is_none()
                && scene.obstacles.at(place).is_empty();
            if is_empty { Ok(None) } else { scene.solids(agent, place).map(Some) }
        };
        world.find_ledges(agent, mesh, &places, SolidsByPlace::default(), fetch)
    }
}

impl World {
    /// Finds an agent's ledges in some places, loaded or not. See [`jumps::find`].
    pub(crate) fn find_ledges(
        &mut self,
        agent: usize,
        mesh: NavMesh,
        places: &[Place],
        solids: SolidsByPlace,
        fetch: impl Fn(Place) -> Result<Option<Solids>> + Sync + Send,
    ) -> Result<()> {
        let jumper = self.scene.jumper(agent);
        let found = jumps::find(&self.scene.plan.layouts, &jumper, &mesh, places, solids, fetch)?;
        // While it lives, a change to the agent's own navmesh has to copy what they share.
        drop(mesh);
        let mut loaded = Vec::new();
        for (&place, found) in places.iter().zip(found) {
            let found = Some(found).filter(|it| !it.0.stretches().is_empty() || !it.1.is_empty());
            if self.unloaded.get(&place).is_some() {
                let block = found.map(|(ledges, links)| encode(&ledges, links.iter()));
                self.set_unloaded(KIND, agent, place, block);
            } else {
                loaded.push((place, found.map(|(it, links)| Content::Ledges(it.into(), links))));
            }
        }
        Jumps.install(self, agent, loaded)
    }

    /// An agent's links, but for those from its ledges.
    pub(crate) fn placed_links(&self, agent: usize) -> impl Iterator<Item = &Link> {
        let has_ledges = self.settings().has_ledges();
        self.agents[agent].mesh.links().take_while(move |link| !(has_ledges && link.is_generated()))
    }
}

fn encode<'a>(ledges: &Ledges, links: impl Iterator<Item = &'a Link>) -> Block {
    let mut bytes = Vec::new();
    put_each(ledges.stretches(), &mut bytes, |stretch, output| {
        let below = stretch.below.map(|footing| [footing.distance, footing.height]);
        put!(output: stretch.ends.map(|end| end.to_array()), below);
    });
    put_each(links, &mut bytes, |link, output| {
        let kind = LINK_KINDS.iter().take_while(|&&kind| kind != link.kind()).count() as u8;
        put!(output: kind, link);
    });
    Block::new(bytes)
}

fn decode(input: &mut &[u8]) -> Result<Content> {
    let stretches = take_each(input, |input| {
        let ends = take::<[[f32; 3]; 2]>(input)?.map(Vec3::from);
        let below = take::<Option<[f32; 2]>>(input)?;
        if !below.iter().flatten().all(|number| number.is_finite()) {
            return Err(damaged("a ledge's depth is not finite"));
        }
        Ok(Stretch { ends, below: below.map(|[distance, height]| Footing { distance, height }) })
    })?;
    let links = take_each(input, |input| {
        let kind = LINK_KINDS.get(usize::from(take::<u8>(input)?));
        Ok(take::<Link>(input)?.with_kind(*kind.ok_or_else(|| damaged("a link has no kind"))?))
    })?;
    Ok(Content::Ledges(Ledges::new(stretches).into(), links))
}
