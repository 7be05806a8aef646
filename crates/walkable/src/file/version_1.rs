//! Reads the first format, which has each kind of thing for all tiles in one section.

use std::sync::Arc;

use super::head::{MAGIC, Sections, Tag};
use crate::block::Block;
use crate::detour::{Link, NavMesh, Tile, TileGrid};
use crate::ground::{Facet, Window};
use crate::places::Place;
use crate::recast::{UNWALKABLE, WALKABLE};
use crate::wire::{CRC_32, Wire, damaged, take, take_bytes, take_each};
use crate::world::World;
use crate::world::layers::Voxels;
use crate::{Result, parallel};

const MESHES: Tag = *b"MESH";
const VOXELS: Tag = *b"VOXL";
const GROUND: Tag = *b"GRND";

/// The magic, the version and the file's length.
const HEADER: usize = MAGIC.len() + 4 + 8;

/// A place, and the voxels there.
type PackedVoxels = ([i32; 2], Arc<[u8]>);

/// The header has been checked.
pub(super) fn read(bytes: &[u8]) -> Result<World> {
    let (checked, checksum) = bytes.split_last_chunk().ok_or_else(|| damaged("it is cut short"))?;
    if CRC_32.checksum(checked) != u32::from_le_bytes(*checksum) {
        return Err(damaged("its checksum does not match"));
    }
    let mut sections = Sections::split(checked.get(HEADER..).unwrap_or_default())?;
    let meshes = sections.take_with(MESHES, |input| take_each(input, take_mesh))?;
    let voxels: Vec<Vec<PackedVoxels>> = sections.take_list(VOXELS)?;
    let layers = sections.take_with(GROUND, |input| take_each(input, take_layer))?;
    let (mut world, origin) = sections.into_world(meshes.unwrap_or_default(), 1)?;

    let agents = if world.settings().dynamic() { world.agents.len() } else { 0 };
    if voxels.len() != agents {
        return Err(damaged("its agents and voxels do not match"));
    }
    for (agent, own) in voxels.into_iter().enumerate() {
        for ([x, z], packed) in own {
            // They are packed as one chunk, which now has its length before it.
            let block = Block::new(packed.to_bytes());
            Voxels.set(&mut world, agent, Place::new(x, z), Some(block));
        }
    }
    // A later layer hides the earlier ones within its window.
    for (window, facets) in layers.unwrap_or_default() {
        world.scene.replace_ground(window, &facets)?;
    }
    Ok(world.begin(origin))
}

fn take_mesh(input: &mut &[u8]) -> Result<NavMesh> {
    let grid = TileGrid::take(input)?;
    let tiles = take_each(input, take_bytes)?;
    let tiles = parallel::try_map(&tiles, |bytes| Ok(Tile::from_bytes(bytes)?.0))?;
    let mut mesh = NavMesh::from_tiles(grid, tiles)?;
    mesh.add_links(take::<Vec<Link>>(input)?)?;
    Ok(mesh)
}

fn take_layer(input: &mut &[u8]) -> Result<(Window, Vec<Facet>)> {
    let window = take(input)?;
    let vertices: Vec<[f32; 3]> = take(input)?;
    let corner = |input: &mut &[u8]| {
        let vertex = vertices.get(take::<u32>(input)? as usize);
        let finite = vertex.filter(|vertex| vertex.iter().all(|number| number.is_finite()));
        finite.copied().ok_or_else(|| damaged("a ground triangle has no valid corner"))
    };
    let facets = take_each(input, |input| {
        let corners = [corner(input)?, corner(input)?, corner(input)?];
        let area = if take(input)? { WALKABLE } else { UNWALKABLE };
        Ok(Facet { corners, area, is_solid: false, window })
    })?;
    Ok((window, facets))
}
