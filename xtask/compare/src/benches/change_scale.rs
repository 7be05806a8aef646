//! What a change costs in a world 100 times as large, with 100 times the obstacles, links and flags.
//!
//! The ground is flat and the tiles are small, so that baking hides none of the bookkeeping. Every
//! change is made while a snapshot of the state before it is held.

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use walkable::{Editor, Level, Link, Nav, Obstacle, Settings, TileSize};
use walkable_detour::NavMesh;

use super::Row;
use crate::options::Options;
use crate::scene::Scene;
use crate::timing::{Clock, Work, in_turns, timed};

const TILE_CELLS: u32 = 16;
const TILE: f32 = 4.8;
const REPEATS: usize = 200;
const OWN_ID: u32 = u32::MAX;
/// Points in the middle of the world, where both sizes look alike: on each bank, and on the bridge.
const WEST: [f32; 3] = [-2.5 * TILE, 0.0, 2.5 * TILE];
const EAST: [f32; 3] = [2.5 * TILE, 0.0, 2.5 * TILE];
/// Four whole blocks of the index meet beside this tile.
const AT_BLOCKS_CORNER: [f32; 3] = [-1.5 * TILE, 0.0, -1.5 * TILE];
const BRIDGE: [f32; 3] = [0.5 * TILE, 0.0, 0.5 * TILE];

/// Two banks that only a bridge of one tile joins, `side` tiles square in all.
pub fn banks(side: i32) -> Result<Level> {
    let far = side as f32 / 2.0 * TILE;
    let floors = [[-far, -far, 0.0, far], [0.0, 0.0, TILE, TILE], [TILE, -far, far, far]];
    let corners =
        |[x0, z0, x1, z1]: [f32; 4]| [[x0, 0.0, z0], [x0, 0.0, z1], [x1, 0.0, z1], [x1, 0.0, z0]];
    let triangles =
        [0, 4, 8].into_iter().flat_map(|it| [[it, it + 1, it + 2], [it, it + 2, it + 3]]);
    Ok(Level::from_triangles(floors.map(corners).concat(), Vec::from_iter(triangles))?)
}

/// Each tile of the banks starts a link, and one in five has an obstacle and flags of its own.
fn furnished(side: i32) -> Result<Nav> {
    let settings = Settings::default()
        .with_like_recast(true)
        .with_tile_size(TileSize::Cells(TILE_CELLS))
        .with_dynamic(true);
    let mut editor = walkable::bake(&banks(side)?, &settings)?.edit();
    let range = || -side / 2..side / 2;
    let tiles = range().flat_map(|x| range().map(move |z| [x, z])).filter(|&[x, _]| x != 0);
    for (tile, id) in tiles.zip(0..) {
        let [x, z] = tile.map(|at| (at as f32 + 0.3) * TILE);
        editor.add_link(Link::new(id, [x, 0.0, z], [x, 0.0, z + TILE], 0.6))?;
        if (tile[0] + tile[1]).rem_euclid(5) == 2 {
            editor.add_obstacle(id, Obstacle::cylinder([x + 2.0, -0.5, z + 2.0], 0.2, 3.0))?;
            editor.set_flags([[x, -1.0, z], [x + 0.1, 1.0, z + 0.1]], 0, 3)?;
        }
    }
    editor.commit()?;
    Ok(editor.nav().clone())
}

/// The large world, and the small one.
fn worlds() -> Result<&'static [Nav; 2]> {
    static WORLDS: OnceLock<[Nav; 2]> = OnceLock::new();
    if let Some(worlds) = WORLDS.get() {
        return Ok(worlds);
    }
    let made = [furnished(100)?, furnished(10)?];
    Ok(WORLDS.get_or_init(|| made))
}

/// `prepare` gives work that makes a change, or on `false` undoes it, and tells the number of islands.
fn compare<W: FnMut(bool) -> Result<usize> + 'static>(
    options: &Options,
    worlds: &[Nav; 2],
    more_islands: isize,
    prepare: impl Fn(&Nav) -> Result<W>,
) -> Result<Row> {
    let side = |nav: &Nav| -> Result<Work<'static>> {
        let mut change = prepare(nav)?;
        let islands = change(true)? as isize - change(false)? as isize;
        ensure!(islands == more_islands, "the change made {islands} more islands");
        Ok(timed(Clock::Processor, move || {
            (0..2 * REPEATS).try_for_each(|turn| change(turn % 2 == 0).map(drop))
        }))
    };
    let costs = in_turns(options.seconds, worlds.iter().map(side).collect::<Result<_>>()?)?;
    let [first, second] = worlds.each_ref().map(|world| world.mesh().tile_count());
    let note = format!("{:.2} times as dear; {first} tiles and {second}", costs[0] / costs[1]);
    Ok(Row::new(&costs, 2 * REPEATS, &[], note))
}

fn edits(
    mut editor: Editor,
    change: impl Fn(&mut Editor, bool) -> walkable::Result<()>,
) -> impl FnMut(bool) -> Result<usize> {
    move |is_made| {
        change(&mut editor, is_made)?;
        editor.commit()?;
        Ok(editor.nav().mesh().island_count())
    }
}

fn barrier() -> Obstacle {
    Obstacle::cuboid(BRIDGE, [0.1, 1.0, TILE / 2.0], 0.0)
}

pub fn obstacle<const CUTS: bool>(_: &Scene, options: &Options) -> Result<Row> {
    let obstacle = || if CUTS { barrier() } else { Obstacle::cylinder(WEST, 0.2, 3.0) };
    compare(options, worlds()?, CUTS.into(), |nav| {
        Ok(edits(nav.edit(), move |editor, is_made| {
            if is_made {
                editor.add_obstacle(OWN_ID, obstacle())
            } else {
                editor.remove_obstacle(OWN_ID)
            }
        }))
    })
}

/// The large world with the index, against itself without. The small one would get none.
pub fn indexed<const IS_LINK: bool>(_: &Scene, options: &Options) -> Result<Row> {
    let [large, _] = worlds()?;
    let pair = [large.clone().with_index(), large.clone()];
    ensure!(pair[0].mesh().has_index() && !pair[1].mesh().has_index(), "only one must be indexed");
    compare(options, &pair, 0, |nav| {
        Ok(edits(nav.edit(), |editor, is_made| match (IS_LINK, is_made) {
            (true, true) => editor.add_link(Link::new(OWN_ID, WEST, EAST, 0.6)),
            (true, false) => editor.remove_link(OWN_ID),
            (false, true) => {
                editor.add_obstacle(OWN_ID, Obstacle::cylinder(AT_BLOCKS_CORNER, 0.2, 3.0))
            }
            (false, false) => editor.remove_obstacle(OWN_ID),
        }))
    })
}

pub fn link<const JOINS: bool>(_: &Scene, options: &Options) -> Result<Row> {
    compare(options, worlds()?, -isize::from(JOINS), |nav| {
        let mut editor = nav.edit();
        if JOINS {
            editor.add_obstacle(OWN_ID, barrier())?;
        }
        Ok(edits(editor, |editor, is_made| {
            if is_made {
                editor.add_link(Link::new(OWN_ID, WEST, EAST, 0.6))
            } else {
                editor.remove_link(OWN_ID)
            }
        }))
    })
}

pub fn flags(_: &Scene, options: &Options) -> Result<Row> {
    let door = [-1.0, 1.0].map(|reach| WEST.map(|at| at + reach));
    compare(options, worlds()?, 0, |nav| {
        Ok(edits(nav.edit(), move |editor, is_made| editor.set_flags(door, 0, (!is_made).into())))
    })
}

pub fn tile<const CUTS: bool>(_: &Scene, options: &Options) -> Result<Row> {
    compare(options, worlds()?, CUTS.into(), |nav| {
        let mut mesh = nav.mesh().clone();
        let coord = mesh.grid().coord_at(if CUTS { BRIDGE } else { WEST });
        let tile = mesh.tile(coord).context("there is no tile to remove")?.clone();
        Ok(move |is_made| {
            let _snapshot = NavMesh::clone(&mesh);
            if is_made {
                mesh.remove_tile(coord);
            } else {
                mesh.add_tile(tile.clone())?;
            }
            Ok(mesh.island_count())
        })
    })
}
