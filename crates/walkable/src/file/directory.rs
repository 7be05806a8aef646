//! Versions 2 and 3 of the format: a head with a directory, and then each tile's blocks.

use std::io::{self, Write};

use super::head::{self, AGENTS, MAGIC, Sections, Tag, from_later_version};
use crate::block::{Block, checksum, is_intact};
use crate::detour::{Link, NavMesh, TileGrid};
use crate::places::{Bounds, Place, PlaceRange};
use crate::wire::in_tile;
use crate::wire::{Wire, damaged, put, take};
use crate::world::World;
use crate::{Error, Result, parallel};

/// The one that is written.
pub(super) const VERSION: u32 = 3;
/// The magic, the version, the file's length and the head's.
pub(super) const HEADER: usize = MAGIC.len() + 4 + 8 + 8;
const CHECKSUM: usize = 8;

const DIRECTORY: Tag = *b"TILE";

/// One place in the directory.
struct Entry {
    place: [i32; 2],
    digest: Option<u128>,
    extent: Option<Bounds>,
    blocks: Vec<Listing>,
}

/// One block in the directory. Blocks lie in the file in this order, end to end.
struct Listing {
    kind: u8,
    agent: u32,
    length: u64,
    checksum: u64,
}

/// A file that is ready to be written.
pub(super) struct Output {
    /// All that comes before the blocks.
    head: Vec<u8>,
    blocks: Vec<(Place, Block)>,
}

impl Output {
    pub(super) fn new(world: &World) -> Self {
        let places = Vec::from_iter(world.places_in(PlaceRange::EVERYWHERE));
        let mut directory = Vec::new();
        let mut blocks = Vec::new();
        for (&place, (entry, own)) in
            places.iter().zip(parallel::map(&places, |&it| list(world, it)))
        {
            if !own.is_empty() || entry.digest.is_some() || entry.extent.is_some() {
                directory.push(entry);
            }
            blocks.extend(own.into_iter().map(|block| (place, block)));
        }
        let mut sections = Vec::new();
        head::write(world, &mut sections);
        head::put_section(DIRECTORY, &directory.to_bytes(), &mut sections);

        let head_length = (HEADER + sections.len() + CHECKSUM) as u64;
        let length = head_length + blocks.iter().map(|(_, block)| block.length).sum::<u64>();
        let mut head = Vec::new();
        let output = &mut head;
        put!(output: MAGIC, VERSION, length, head_length);
        head.extend(sections);
        checksum(&head).put(&mut head);
        Self { head, blocks }
    }

    /// `unreadable` is told of a block that cannot be copied from an open file, and gives either
    /// the error to stop with, or nothing to have the block left blank.
    pub(super) fn write(
        &self,
        output: &mut dyn Write,
        unreadable: impl Fn(Error) -> Option<Error>,
    ) -> io::Result<()> {
        output.write_all(&self.head)?;
        for (place, block) in &self.blocks {
            match block.bytes().map_err(in_tile(*place)).map_err(&unreadable) {
                Ok(bytes) => output.write_all(&bytes)?,
                Err(None) => output.write_all(&vec![0; block.length as usize])?,
                Err(Some(error)) => return Err(io::Error::other(error)),
            }
        }
        output.flush()
    }
}

fn list(world: &World, place: Place) -> (Entry, Vec<Block>) {
    let stored = world.scene.stored(place);
    let mut entry = Entry {
        place: [place.x(), place.z()],
        digest: stored.and_then(|it| it.digest),
        extent: stored.and_then(|it| it.extent),
        blocks: Vec::new(),
    };
    let mut blocks = Vec::new();
    for (layer, agent) in world.layers() {
        if let Some(block) = layer.encode(world, agent, place) {
            let Block { length, checksum, .. } = block;
            entry.blocks.push(Listing {
                kind: layer.kind(),
                agent: agent as u32,
                length,
                checksum,
            });
            blocks.push(block);
        }
    }
    (entry, blocks)
}

/// How long the head is, by the start of a file of this length.
pub(super) fn head_length(start: &[u8], length: u64) -> Result<u64> {
    let stated = start.get(HEADER - 8..).and_then(|mut input| take::<u64>(&mut input).ok());
    stated
        .filter(|stated| ((HEADER + CHECKSUM) as u64..=length).contains(stated))
        .ok_or_else(|| damaged("its head is not within it"))
}

/// Reads the head of a file of `length`, into a world with nothing loaded. `block` is given an
/// offset, a length and a checksum.
pub(super) fn read(
    head: &[u8],
    length: u64,
    block: impl Fn(u64, u64, u64) -> Result<Block>,
) -> Result<World> {
    let (checked, mut stated) = head.split_at(head.len() - CHECKSUM);
    if !is_intact(checked, take(&mut stated)?) {
        return Err(damaged("the checksum of its head does not match"));
    }
    let mut sections = Sections::split(&checked[HEADER..])?;
    let meshes =
        sections.take_list::<(TileGrid, Vec<Link>)>(AGENTS)?.into_iter().map(|(grid, links)| {
            let mut mesh = NavMesh::new(grid);
            mesh.add_links(links)?;
            Ok(mesh)
        });
    let meshes = meshes.collect::<Result<_>>()?;
    let directory: Vec<Entry> = sections.take_list(DIRECTORY)?;
    let (mut world, mut origin) = sections.into_world(meshes, take(&mut &head[MAGIC.len()..])?)?;

    let layers = Vec::from_iter(world.layers().map(|(layer, agent)| (layer.kind(), agent)));
    let mut offset = head.len() as u64;
    for Entry { place: [x, z], digest, extent, blocks } in directory {
        let place = Place::new(x, z);
        let mut own = vec![None; layers.len()];
        for listing in &blocks {
            let start = offset;
            offset = offset.saturating_add(listing.length);
            if layers.iter().all(|&(kind, _)| kind != listing.kind) {
                if listing.kind.is_ascii_lowercase() {
                    continue;
                }
                return Err(from_later_version(format_args!(
                    "a block {}",
                    listing.kind.escape_ascii()
                )));
            }
            let number = layers.iter().position(|&it| it == (listing.kind, listing.agent as usize));
            let number = number.filter(|_| offset <= length);
            let number = number.ok_or_else(|| damaged("its directory does not match it"))?;
            own[number] =
                Some(block(start, listing.length, listing.checksum).map_err(in_tile(place))?);
        }
        if !blocks.is_empty() {
            world.store_blocks(place, own);
        }
        world.scene.update(place, |stored| {
            stored.digest = digest;
            stored.extent = extent;
        });
    }
    origin.on_file = world.unloaded.clone();
    Ok(world.begin(origin))
}

impl Wire for Entry {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.place, self.digest, self.extent, self.blocks);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            place: take(input)?,
            digest: take(input)?,
            extent: take(input)?,
            blocks: take(input)?,
        })
    }
}

impl Wire for Listing {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.kind, self.agent, self.length, self.checksum);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            kind: take(input)?,
            agent: take(input)?,
            length: take(input)?,
            checksum: take(input)?,
        })
    }
}
