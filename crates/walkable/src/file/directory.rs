//! Versions 2 and 3 of the format: a head with a directory, and then each tile's blocks.

use std::io::{self, Write};

use super::head::{self, AGENTS, MAGIC, Sections, Tag, from_later_version};
use crate::detour::{Link, NavMesh, TileGrid};
use crate::kept::Kept;
use crate::kept::block::{Block, checksum};
use crate::kept::ground::Ground;
use crate::kept::places::{Area, Bounds, Place};
use crate::kept::voxels::Voxels;
use crate::kept::wire::{Wire, damaged, put, take};
use crate::world::World;
use crate::world::loading::{AgentBlocks, in_tile};
use crate::{Error, Result, parallel};

/// The one that is written.
pub(super) const VERSION: u32 = 3;
/// The magic, the version, the file's length and the head's.
pub(super) const HEADER: usize = MAGIC.len() + 4 + 8 + 8;
const CHECKSUM: usize = 8;

const DIRECTORY: Tag = *b"TILE";

// The kinds of block. As with sections, an unknown one in lower case is skipped.
const MESH: u8 = b'M';
const LEDGES: u8 = b'L';
const VOXELS: u8 = b'V';
const OPEN_GROUND: u8 = b'o';
const GROUND: u8 = b'G';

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
        let places = Vec::from_iter(world.places_in(Area::EVERYWHERE));
        let mut directory = Vec::new();
        let mut blocks = Vec::new();
        for (&place, (entry, own)) in
            places.iter().zip(parallel::map(&places, |&it| list(world, it)))
        {
            directory.extend((!own.is_empty() || entry.digest.is_some()).then_some(entry));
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
    let kept = world.scene.kept(place).cloned().unwrap_or_default();
    let ground = vec![kept.ground.as_ref().map(Ground::block)];
    let mut entry = Entry {
        place: [place.x(), place.z()],
        digest: kept.digest,
        extent: kept.extent,
        blocks: Vec::new(),
    };
    let voxels =
        kept.voxels.into_iter().map(|own| own.map_or((None, None), |it| (Some(it.solid), it.open)));
    let (solid, open) = voxels.unzip();
    let agents = world.mesh_blocks(place);
    let (meshes, ledges) = agents.iter().cloned().map(|it| (it.tiles, it.ledges)).unzip();
    let mut blocks = Vec::new();
    for (kind, all) in
        [(MESH, meshes), (LEDGES, ledges), (VOXELS, solid), (OPEN_GROUND, open), (GROUND, ground)]
    {
        for (agent, block) in (0..).zip(all).filter_map(|(agent, block)| Some((agent, block?))) {
            entry.blocks.push(Listing {
                kind,
                agent,
                length: block.length,
                checksum: block.checksum,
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
    if checksum(checked) != take::<u64>(&mut stated)? {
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

    let mut offset = head.len() as u64;
    for Entry { place: [x, z], digest, extent, blocks } in directory {
        let place = Place::new(x, z);
        let mut meshes = vec![None; world.agents.len()];
        let mut ledges = meshes.clone();
        let mut solid = meshes.clone();
        let mut open = meshes.clone();
        let mut ground = vec![None];
        for listing in &blocks {
            let start = offset;
            offset = offset.saturating_add(listing.length);
            let all = match listing.kind {
                MESH => &mut meshes,
                LEDGES => &mut ledges,
                VOXELS => &mut solid,
                OPEN_GROUND => &mut open,
                GROUND => &mut ground,
                kind if kind.is_ascii_lowercase() => continue,
                kind => {
                    return Err(from_later_version(format_args!(
                        "a block {}",
                        kind.escape_ascii()
                    )));
                }
            };
            let own = all.get_mut(listing.agent as usize).filter(|_| offset <= length);
            let own = own.ok_or_else(|| damaged("its directory does not match it"))?;
            *own = Some(block(start, listing.length, listing.checksum).map_err(in_tile(place))?);
        }
        let voxels =
            solid.into_iter().zip(open).map(|(solid, open)| Some(Voxels { solid: solid?, open }));
        let voxels = voxels.collect();
        let ground = ground.pop().flatten().map(Ground::Unloaded);
        world.scene.keep(place, Kept { voxels, extent, ground, digest });
        if !blocks.is_empty() {
            let agents = meshes.into_iter().zip(ledges);
            world.unloaded.insert(
                place,
                agents.map(|(tiles, ledges)| AgentBlocks { tiles, ledges }).collect(),
            );
        }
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
