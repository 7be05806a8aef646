//! A state told as the changes that lead to it.

use std::collections::{BTreeMap, BTreeSet};

use crate::block::{checksum, without_checksum};
use crate::detour::Tile;
use crate::scene::rule::FlagRule;
use crate::wire::{Wire, put, take, take_all};
use crate::world::World;
use crate::world::by_hand::Edited;
use crate::{ErrorKind, Geometry, Link, Nav, Obstacle, Result};

/// One call to an [`Editor`](crate::Editor), as a value. Everything is in your coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the editor's method of the same name, with its arguments")]
pub enum Change {
    AddObstacle {
        id: u32,
        obstacle: Obstacle,
    },
    MoveObstacle {
        id: u32,
        obstacle: Obstacle,
    },
    RemoveObstacle {
        id: u32,
    },
    AddGeometry {
        id: u32,
        geometry: Geometry,
    },
    RemoveGeometry {
        id: u32,
    },
    /// With the triangles as a [`Geometry`], which is not scaled or flipped as a level is.
    ReplaceGeometry {
        corners: [[f32; 3]; 2],
        geometry: Geometry,
    },
    AddLink(Link),
    RemoveLink {
        id: u32,
    },
    SetLinkFlags {
        id: u32,
        flags: u16,
    },
    /// This is kept even if it meets no polygon now: its door may be under an obstacle.
    SetFlags {
        corners: [[f32; 3]; 2],
        area: u8,
        flags: u16,
    },
    /// What was done through [`Editor::mesh_mut`](crate::Editor::mesh_mut): all the tiles that an
    /// agent now has in one column and row of the grid, in the navmesh's axes.
    ReplaceTiles {
        agent: String,
        column: [i32; 2],
        tiles: Vec<Tile>,
    },
}

/// What sets one instance of a level apart from the file that it was opened from. Store this, and
/// not the whole navmesh; [`Editor::apply`](crate::Editor::apply) restores the instance.
///
/// ```
/// # use walkable::{Changes, Level, Obstacle, Settings};
/// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
/// # let level = Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?;
/// let dungeon = walkable::bake(&level, &Settings::default())?;
/// let mut instance = dungeon.clone();
/// instance.change(|editor| editor.add_obstacle(1, Obstacle::cylinder([9.0, 0.0, 9.0], 2.0, 3.0)))?;
/// let saved = instance.changes().to_bytes();
///
/// let mut restored = dungeon.clone();
/// restored.change(|editor| editor.apply(&Changes::from_bytes(&saved)?))?;
/// assert_eq!(restored.to_bytes(), instance.to_bytes());
/// # Ok::<(), walkable::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes(Vec<Change>);

const MAGIC: &[u8; 8] = b"\x89WCHG\r\n\x01";

impl Changes {
    /// In the order in which to make them.
    pub fn iter(&self) -> std::slice::Iter<'_, Change> {
        self.0.iter()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Bytes that every later version reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        self.0.put(&mut bytes);
        checksum(&bytes).put(&mut bytes);
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidData`] if the bytes are cut short, damaged or something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let body = without_checksum(bytes).and_then(|body| body.strip_prefix(MAGIC)).ok_or_else(|| {
            ErrorKind::InvalidData.because(
                "these bytes are not stored changes, or are damaged; give all that `Changes::to_bytes` gave",
            )
        })?;
        take_all(body).map(Self)
    }
}

impl<'a> IntoIterator for &'a Changes {
    type Item = &'a Change;
    type IntoIter = std::slice::Iter<'a, Change>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Nav {
    /// The fewest changes that turn the navmesh as it was opened, or baked, into this state.
    /// What is loaded plays no part.
    pub fn changes(&self) -> Changes {
        let world = self.world();
        let corners = |bounds: [[f32; 3]; 2]| bounds.map(|corner| self.frame().to_user(corner));
        let mut changes = Vec::new();
        changes.extend(world.scene.replacements.iter().map(|(_, (region, geometry))| {
            Change::ReplaceGeometry { corners: corners(*region), geometry: geometry.clone() }
        }));
        geometry_changes(world, &mut changes);
        let [cut, as_they_are] = tile_changes(world);
        obstacle_changes(world, cut, &mut changes);
        link_changes(world, &mut changes);
        changes.extend(world.new_rules().iter().map(|rule| self.as_change(rule)));
        changes.extend(as_they_are);
        Changes(changes)
    }

    /// Each [`Change::SetFlags`] that is in force, those in its file too, the earliest first.
    pub fn flag_changes(&self) -> impl Iterator<Item = Change> {
        self.world().rules.iter().map(|(_, rule)| self.as_change(rule))
    }

    fn as_change(&self, &FlagRule { bounds, area, flags }: &FlagRule) -> Change {
        Change::SetFlags { corners: bounds.map(|corner| self.frame().to_user(corner)), area, flags }
    }
}

fn geometry_changes(world: &World, changes: &mut Vec<Change>) {
    let [before, now] = [&world.origin.pieces, &world.scene.pieces];
    let geometry =
        |pieces: &'_ crate::scene::Pieces, id| pieces.get(&id).map(|it| it.geometry.clone());
    let gone =
        before.iter().filter(|&(&id, old)| geometry(now, id).as_ref() != Some(&old.geometry));
    changes.extend(gone.map(|(&id, _)| Change::RemoveGeometry { id }));
    let new = now.iter().filter(|&(&id, new)| geometry(before, id).as_ref() != Some(&new.geometry));
    changes
        .extend(new.map(|(&id, new)| Change::AddGeometry { id, geometry: new.geometry.clone() }));
}

/// `to_cut` are the tiles to put in place before any obstacle comes.
fn obstacle_changes(world: &World, to_cut: Vec<Change>, changes: &mut Vec<Change>) {
    let [before, now] = [&world.origin.obstacles, &world.scene.obstacles];
    let gone = before.iter().filter(|&(id, _)| now.get(id).is_none());
    changes.extend(gone.map(|(id, _)| Change::RemoveObstacle { id: id as u32 }));
    changes.extend(to_cut);
    for (key, placed) in now.iter().filter(|&(key, placed)| before.get(key) != Some(placed)) {
        let id = key as u32;
        let obstacle = placed.obstacle.clone();
        changes.push(match before.get(key) {
            Some(_) => Change::MoveObstacle { id, obstacle },
            None => Change::AddObstacle { id, obstacle },
        });
    }
}

/// The tiles that were changed by hand: those that have been cut since, as they were before, and the others.
fn tile_changes(world: &World) -> [Vec<Change>; 2] {
    let mut changes = [Vec::new(), Vec::new()];
    for (number, agent) in world.agents.iter().enumerate() {
        for (&place, _) in agent.edited_places().iter().filter(|it| *it.1 == Edited::SinceOrigin) {
            // What has changed since the file was opened is in memory, so reading it cannot fail.
            let uncut = world.stored_uncut(number, place).unwrap_or_default();
            changes[usize::from(uncut.is_none())].push(Change::ReplaceTiles {
                agent: agent.name.to_string(),
                column: [place.x(), place.z()],
                tiles: uncut.unwrap_or_else(|| world.tiles_at(number, place).unwrap_or_default()),
            });
        }
    }
    changes
}

/// A level may give one id to several links, and an editor changes them together.
fn link_changes(world: &World, changes: &mut Vec<Change>) {
    let mesh = &world.agents[0].mesh;
    let mut before = BTreeMap::<_, Vec<_>>::new();
    world.origin.links.iter().for_each(|link| before.entry(link.id()).or_default().push(*link));
    let mut staying = BTreeSet::new();
    for (id, old) in before {
        let now: Vec<_> =
            mesh.link_polygons_with_id(id).filter_map(|it| it.link().copied()).collect();
        let flags = now.first().map_or(0, Link::flags);
        if old.iter().map(|link| link.with_flags(flags)).eq(now.iter().copied()) || old == now {
            if old != now {
                changes.push(Change::SetLinkFlags { id, flags });
            }
            staying.insert(id);
        } else {
            changes.push(Change::RemoveLink { id });
        }
    }
    let frame = world.settings().frame();
    let new = world.placed_links(0).filter(|link| !staying.contains(&link.id()));
    changes.extend(new.map(|link| Change::AddLink(frame.link_to_user(link))));
}

impl Wire for Change {
    fn put(&self, output: &mut Vec<u8>) {
        match self {
            Self::AddObstacle { id, obstacle } => put!(output: 0_u8, id, obstacle),
            Self::MoveObstacle { id, obstacle } => put!(output: 1_u8, id, obstacle),
            Self::RemoveObstacle { id } => put!(output: 2_u8, id),
            Self::AddGeometry { id, geometry } => put!(output: 3_u8, id, geometry),
            Self::RemoveGeometry { id } => put!(output: 4_u8, id),
            Self::ReplaceGeometry { corners, geometry } => put!(output: 5_u8, corners, geometry),
            Self::AddLink(link) => put!(output: 6_u8, link),
            Self::RemoveLink { id } => put!(output: 7_u8, id),
            Self::SetLinkFlags { id, flags } => put!(output: 8_u8, id, flags),
            Self::SetFlags { corners, area, flags } => put!(output: 9_u8, corners, area, flags),
            Self::ReplaceTiles { agent, column, tiles } => {
                put!(output: 10_u8, agent, column, tiles)
            }
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(match take::<u8>(input)? {
            0 => Self::AddObstacle { id: take(input)?, obstacle: take(input)? },
            1 => Self::MoveObstacle { id: take(input)?, obstacle: take(input)? },
            2 => Self::RemoveObstacle { id: take(input)? },
            3 => Self::AddGeometry { id: take(input)?, geometry: take(input)? },
            4 => Self::RemoveGeometry { id: take(input)? },
            5 => Self::ReplaceGeometry { corners: take(input)?, geometry: take(input)? },
            6 => Self::AddLink(take(input)?),
            7 => Self::RemoveLink { id: take(input)? },
            8 => Self::SetLinkFlags { id: take(input)?, flags: take(input)? },
            9 => Self::SetFlags { corners: take(input)?, area: take(input)?, flags: take(input)? },
            10 => Self::ReplaceTiles {
                agent: take(input)?,
                column: take(input)?,
                tiles: take(input)?,
            },
            _ => {
                return Err(ErrorKind::InvalidData
                    .because("these changes are from a later version; upgrade Walkable"));
            }
        })
    }
}
