//! Requests that change the navmesh, for as long as the service lasts.

mod geometry;
mod links;
mod listing;
mod obstacles;

pub(crate) use geometry::{AddGeometry, ReplaceGeometry};
pub(crate) use links::{AddLink, SetLinkFlags};
pub use listing::changes;
pub(crate) use listing::{Changes, Contents};
pub(crate) use obstacles::{AddObstacle, MoveObstacle, ObstacleFields};
pub use obstacles::{obstacle, set_obstacle};
use serde::{Deserialize, Serialize};
use walkable::{Change, ErrorKind, Result};

use crate::context::{Context, Done, Operation};
use crate::fields::{Number, Point, Whole};

#[derive(Serialize)]
pub(crate) struct Tiles {
    tiles: usize,
}

fn commit(context: &mut Context<'_>) -> Result<Tiles> {
    Ok(Tiles { tiles: context.editor.commit()? })
}

/// Declares requests that take only an `id`.
macro_rules! by_id {
    ($($name:ident),*) => {$(
        #[derive(Deserialize, Serialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            id: Whole<u32>,
        }
    )*};
}

by_id!(RemoveObstacle, OpenDoor, ShutDoor, RemoveGeometry, RemoveLink);

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetFlags {
    from: Point,
    to: Point,
    area: Whole<u8>,
    flags: Whole<u16>,
    /// The answer to `changes` has it, since a stored door may have no ground when it is replayed.
    #[serde(default)]
    allow_empty: bool,
}

impl Operation for SetFlags {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let Self { from, to, area: Whole(area), flags: Whole(flags), allow_empty } = self;
        let corners = [from.0, to.0];
        if allow_empty {
            context.editor.apply([&Change::SetFlags { corners, area, flags }])?;
        } else {
            context.editor.set_flags(corners, area, flags)?;
        }
        Ok(Done {})
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Region {
    at: Point,
    radius: Number,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Load(Region);

impl Operation for Load {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        Ok(Tiles { tiles: context.editor.load(self.0.at, self.0.radius.0)? })
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Unload(Region);

impl Operation for Unload {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        Ok(Tiles { tiles: context.editor.unload(self.0.at, self.0.radius.0)? })
    }
}
