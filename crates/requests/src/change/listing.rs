//! What has been changed, written as the requests that would change it so.

use serde::{Deserialize, Serialize};
use walkable::{Change, Editor, LinkKind, Result};

use super::geometry::{areas_of, triangles_of};
use super::*;
use crate::options::invalid_argument;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Changes {}

#[derive(Serialize)]
pub(crate) struct Requests {
    requests: Vec<Request>,
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    AddObstacle(ObstacleFields),
    MoveObstacle(ObstacleFields),
    RemoveObstacle(RemoveObstacle),
    AddGeometry(AddGeometry),
    RemoveGeometry(RemoveGeometry),
    ReplaceGeometry(ReplaceGeometry),
    AddLink(AddLink),
    RemoveLink(RemoveLink),
    SetLinkFlags(SetLinkFlags),
    SetFlags(SetFlags),
}

impl Request {
    fn of(change: &Change) -> Option<Self> {
        Some(match *change {
            Change::AddObstacle { id, ref obstacle } => {
                Self::AddObstacle(ObstacleFields::of(id, obstacle)?)
            }
            Change::MoveObstacle { id, ref obstacle } => {
                Self::MoveObstacle(ObstacleFields::of(id, obstacle)?)
            }
            Change::RemoveObstacle { id } => Self::RemoveObstacle(RemoveObstacle { id: Whole(id) }),
            Change::AddGeometry { id, ref geometry } => {
                Self::AddGeometry(AddGeometry::of(id, geometry))
            }
            Change::RemoveGeometry { id } => Self::RemoveGeometry(RemoveGeometry { id: Whole(id) }),
            Change::ReplaceGeometry { corners: [from, to], ref geometry } => {
                Self::ReplaceGeometry(ReplaceGeometry {
                    from: Point(from),
                    to: Point(to),
                    triangles: triangles_of(geometry),
                    area: None,
                    areas: areas_of(geometry),
                })
            }
            Change::AddLink(link) => Self::AddLink(AddLink::of(link)),
            Change::RemoveLink { id } => Self::RemoveLink(RemoveLink { id: Whole(id) }),
            Change::SetLinkFlags { id, flags } => {
                Self::SetLinkFlags(SetLinkFlags { id: Whole(id), flags: Whole(flags) })
            }
            Change::SetFlags { corners: [from, to], area, flags } => Self::SetFlags(SetFlags {
                from: Point(from),
                to: Point(to),
                area: Whole(area),
                flags: Whole(flags),
                allow_empty: true,
            }),
            _ => return None,
        })
    }
}

impl Operation for Changes {
    type Reply = Requests;

    fn answer(self, context: &mut Context<'_>) -> Result<Requests> {
        let requests = context.nav.changes().iter().map(Request::of).collect::<Option<_>>();
        let unknown = "tiles were changed through `mesh_mut`, which no request can do; store `Nav::changes` as bytes";
        Ok(Requests { requests: requests.ok_or_else(|| ErrorKind::Other.because(unknown))? })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Contents {}

#[derive(Serialize)]
pub(crate) struct Placed {
    obstacles: Vec<ObstacleFields>,
    geometry: Vec<AddGeometry>,
    links: Vec<AddLink>,
    loose_links: Vec<u32>,
}

impl Operation for Contents {
    type Reply = Placed;

    fn answer(self, Context { nav, .. }: &mut Context<'_>) -> Result<Placed> {
        let links = || nav.links().filter(|link| link.kind() == LinkKind::Placed);
        Ok(Placed {
            obstacles: nav.obstacles().filter_map(|(id, it)| ObstacleFields::of(id, it)).collect(),
            geometry: nav.geometry().map(|(id, it)| AddGeometry::of(id, it)).collect(),
            links: links().map(AddLink::of).collect(),
            loose_links: links()
                .map(|it| it.id())
                .filter(|&id| !nav.is_link_attached(id))
                .collect(),
        })
    }
}

/// The changes to store. They would leave out whatever still waits for an update.
pub fn changes(editor: &Editor) -> Result<Vec<u8>> {
    if editor.pending() > 0 {
        return Err(invalid_argument("some changes are not baked yet; call `update` first"));
    }
    Ok(editor.nav().changes().to_bytes())
}
