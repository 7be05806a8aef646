//! The sections of a `.nav` that are not about one tile. docs/nav-format.md describes them.

use std::sync::Arc;

use walkable_bake::Layouts;

use crate::detour::collections::Sort;
use crate::detour::{Link, NavMesh, TileGrid};
use crate::places::{Bounds, Place};
use crate::scene::Scene;
use crate::scene::geometry::{Geometry, Piece};
use crate::scene::obstacle::Obstacle;
use crate::scene::placed::Placed;
use crate::scene::plan::Plan;
use crate::scene::rule::FlagRule;
use crate::wire::{Wire, damaged, put, put_bytes, put_each, take, take_all_with, take_bytes};
use crate::world::{Origin, Part, World};
use crate::{Error, ErrorKind, Result, level};

/// The first byte is not text and the line ending would be rewritten, so a text-mode copy shows.
pub(super) const MAGIC: &[u8; 8] = b"\x89WALK\r\n\0";

/// A reader skips a section that it does not know if the tag starts in lower case, and else refuses the file.
pub(super) type Tag = [u8; 4];

const SETTINGS: Tag = *b"SETT";
pub(super) const AGENTS: Tag = *b"AGNT";
const BOUNDS: Tag = *b"BNDS";
const VOLUMES: Tag = *b"VOLS";
const DROPPED: Tag = *b"DROP";
const OBSTACLES: Tag = *b"OBST";
const FLAG_RULES: Tag = *b"FLAG";
const GEOMETRY: Tag = *b"GEOM";
const BEYOND_TILES: Tag = *b"OUTS";
const PART: Tag = *b"PART";
const BY_HAND: Tag = *b"HAND";

pub(super) fn from_later_version(what: impl std::fmt::Display) -> Error {
    ErrorKind::InvalidData.because(format_args!(
        "the navmesh file has {what}, which this version does not know; upgrade Walkable, or bake the level again"
    ))
}

pub(super) fn put_section(tag: Tag, bytes: &[u8], output: &mut Vec<u8>) {
    tag.put(output);
    put_bytes(bytes, output);
}

/// A section that is a list, and is left out if that is empty.
fn put_list<T>(
    tag: Tag,
    items: impl IntoIterator<Item = T>,
    put: impl Fn(T, &mut Vec<u8>),
    output: &mut Vec<u8>,
) {
    let mut items = items.into_iter().peekable();
    if items.peek().is_some() {
        let mut bytes = Vec::new();
        put_each(items, &mut bytes, put);
        put_section(tag, &bytes, output);
    }
}

pub(super) fn write(world: &World, output: &mut Vec<u8>) {
    let scene = &world.scene;
    put_section(SETTINGS, &super::settings::to_bytes(world.settings()), output);
    let put_mesh = |agent: usize, output: &mut Vec<u8>| {
        world.agents[agent].mesh.grid().put(output);
        put_each(world.placed_links(agent), output, Link::put);
    };
    put_list(AGENTS, 0..world.agents.len(), put_mesh, output);
    if let Some(bounds) = scene.plan.layouts.bounds() {
        put_section(BOUNDS, &bounds.to_bytes(), output);
    }
    put_list(VOLUMES, scene.volumes.iter(), |(_, (volume, _)), output| volume.put(output), output);
    put_list(DROPPED, scene.dropped.iter(), |(_, island), output| island.put(output), output);
    let put_obstacle = |(id, placed): (u64, &Placed), output: &mut Vec<u8>| put!(output: id as u32, placed.obstacle);
    put_list(OBSTACLES, scene.obstacles.iter(), put_obstacle, output);
    put_list(FLAG_RULES, world.rules.iter(), |(_, rule), output| rule.put(output), output);
    put_list(
        GEOMETRY,
        scene.pieces.iter(),
        |(id, piece), output| put!(output: id, piece.geometry),
        output,
    );
    let edited = (0_u32..).zip(&world.agents).flat_map(|(agent, own)| {
        Vec::from_iter(own.edited_places().keys().map(|place| (agent, [place.x(), place.z()])))
    });
    put_list(BY_HAND, edited, |place, output| place.put(output), output);
    if let Some(beyond) = scene.beyond_tiles.as_ref() {
        put_section(BEYOND_TILES, &beyond.to_bytes(), output);
    }
    if let Some(part) = world.origin.part.as_ref() {
        put_section(PART, &part.to_bytes(), output);
    }
}

/// The sections that have not been read yet.
pub(super) struct Sections<'a>(Vec<(Tag, &'a [u8])>);

impl<'a> Sections<'a> {
    pub(super) fn split(mut input: &'a [u8]) -> Result<Self> {
        let mut sections: Vec<(Tag, _)> = Vec::new();
        while !input.is_empty() {
            sections.push((take(&mut input)?, take_bytes(&mut input)?));
        }
        sections.order_by_key(|&(tag, _)| tag);
        if sections.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(damaged("a section comes twice"));
        }
        Ok(Self(sections))
    }

    pub(super) fn take<T: Wire>(&mut self, tag: Tag) -> Result<Option<T>> {
        self.take_with(tag, T::take)
    }

    pub(super) fn take_with<T>(
        &mut self,
        tag: Tag,
        take: impl Fn(&mut &[u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        self.remove(tag).map(|input| take_all_with(input, take)).transpose()
    }

    fn remove(&mut self, tag: Tag) -> Option<&'a [u8]> {
        let place = self.0.iter().position(|&(own, _)| own == tag)?;
        Some(self.0.remove(place).1)
    }

    pub(super) fn take_list<T: Wire>(&mut self, tag: Tag) -> Result<Vec<T>> {
        self.take(tag).map(Option::unwrap_or_default)
    }

    /// Reads all that is left into a world with these navmeshes, and with no more of its tiles.
    pub(super) fn into_world(
        mut self,
        meshes: Vec<NavMesh>,
        version: u32,
    ) -> Result<(World, Origin)> {
        let mut scene = Scene::new(self.take_plan(&meshes, version)?);
        for volume in self.take_list::<level::Volume>(VOLUMES)? {
            scene.push_volume(volume)?;
        }
        for island in self.take_list(DROPPED)? {
            scene.push_dropped(island);
        }
        for (id, obstacle) in self.take_list::<(u32, Obstacle)>(OBSTACLES)? {
            scene.set_obstacle(id, Placed::new(obstacle, &scene.plan.settings)?);
        }
        let pieces = self.take_list::<(u32, Geometry)>(GEOMETRY)?.into_iter();
        let pieces = pieces.map(|(id, it)| Ok((id, Arc::new(Piece::new(it, &scene.plan, None)?))));
        let pieces = pieces.collect::<Result<_>>()?;
        scene.set_pieces(pieces);
        scene.beyond_tiles = self.take(BEYOND_TILES)?.map(Arc::new);

        let mut world = World::new(scene, meshes);
        for rule in self.take_list::<FlagRule>(FLAG_RULES)? {
            world.rules.push(world.scene.plan.cut_places(rule.bounds), rule);
        }
        let edited = self.take_list::<(u32, [i32; 2])>(BY_HAND)?;
        for (agent, own) in (0..).zip(&mut world.agents) {
            let places = edited.iter().filter(|it| it.0 == agent);
            own.by_hand = places.map(|&(_, [x, z])| Place::new(x, z)).collect();
        }
        let origin = Origin { part: self.take(PART)?, ..Origin::default() };
        match self.0.iter().map(|(tag, _)| tag).find(|tag| !tag[0].is_ascii_lowercase()) {
            Some(tag) => Err(from_later_version(format_args!("a section {}", tag.escape_ascii()))),
            None => Ok((world, origin)),
        }
    }

    fn take_plan(&mut self, meshes: &[NavMesh], version: u32) -> Result<Plan> {
        let settings = self.take_with(SETTINGS, |input| super::settings::read(input, version))?;
        let mut settings = settings.ok_or_else(|| damaged("it has no settings"))?;
        if meshes.len() != settings.agents().count() {
            return Err(damaged("its agents and navmeshes do not match"));
        }
        let bounds = self.take::<Bounds>(BOUNDS)?;
        if let Some(bounds) = bounds.filter(|_| version < 3 && settings.exact_radius()) {
            settings = super::settings::in_sixths(settings, bounds);
        }
        let layouts = match bounds {
            Some(bounds) => Layouts::new(bounds, settings.agents().map(|(_, agent)| agent))?,
            None => Layouts::imported(meshes[0].grid()),
        };
        Ok(Plan { settings, layouts })
    }
}

impl Wire for TileGrid {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.origin(), self.tile_size());
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self::new(take::<[f32; 3]>(input)?, take(input)?)?)
    }
}

impl Wire for Part {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.level_checksum, self.ranges);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self { level_checksum: take(input)?, ranges: take(input)? })
    }
}
