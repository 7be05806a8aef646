//! Requests that change the navmesh, for as long as the service lasts. They are also written, as
//! the answer to `changes`.

use serde::{Deserialize, Serialize};
use walkable::{
    Change, Door, Editor, ErrorKind, Geometry, Link, LinkKind, Obstacle, Result, Shape,
};

use crate::context::{Context, Done, Operation, bad_request};
use crate::fields::{Number, Point, Whole};
use crate::options::{LinkOptions, invalid_argument};

/// The area of triangles that are given none.
const PLAIN_GROUND: u8 = walkable::recast::WALKABLE;

#[derive(Serialize)]
pub(crate) struct Tiles {
    tiles: usize,
}

fn commit(context: &mut Context<'_>) -> Result<Tiles> {
    Ok(Tiles { tiles: context.editor.commit()? })
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ObstacleFields {
    pub(crate) id: Whole<u32>,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    cuboid: Option<Cuboid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cylinder: Option<Cylinder>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prism: Option<Prism>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Whole<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    door: Option<DoorFields>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object that may have open and key")]
struct DoorFields {
    #[serde(default)]
    open: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<Whole<u8>>,
}

/// Gives a shape what a language has asked for: an area, or else a door that is open or shut and may have a key.
pub fn obstacle(
    shape: Obstacle,
    area: Option<u8>,
    door: Option<(bool, Option<u8>)>,
) -> Result<Obstacle> {
    let Some((is_open, key)) = door else { return Ok(shape.with_area(area.unwrap_or(0))) };
    if area.is_some_and(|area| area != 0) {
        return Err(invalid_argument("a door keeps the area of its ground; give `door` or `area`"));
    }
    let door = if is_open { Door::OPEN } else { Door::SHUT };
    Ok(shape.with_door(key.map_or(door, |key| door.with_key(key))))
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object with a center and half_extents")]
struct Cuboid {
    center: Point,
    half_extents: Point,
    yaw: Option<Number>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object with a base, a radius and a height")]
struct Cylinder {
    base: Point,
    radius: Number,
    height: Number,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "an object with points, a bottom and a top")]
struct Prism {
    points: Vec<Point>,
    bottom: Number,
    top: Number,
}

impl ObstacleFields {
    pub(crate) fn into_obstacle(self) -> Result<Obstacle> {
        let shape = match (self.cuboid, self.cylinder, self.prism) {
            (Some(Cuboid { center, half_extents, yaw }), None, None) => {
                Obstacle::cuboid(center, half_extents, yaw.map_or(0.0, |yaw| yaw.0))
            }
            (None, Some(Cylinder { base, radius, height }), None) => {
                Obstacle::cylinder(base, radius.0, height.0)
            }
            (None, None, Some(Prism { points, bottom, top })) => {
                Obstacle::prism(points, bottom.0, top.0)
            }
            _ => {
                return Err(bad_request(
                    "an obstacle has exactly one shape; give `box`, `cylinder` or `prism`",
                ));
            }
        };
        obstacle(
            shape,
            self.area.map(Whole::get),
            self.door.map(|it| (it.open, it.key.map(Whole::get))),
        )
    }

    fn of(id: u32, obstacle: &Obstacle) -> Option<Self> {
        let area = obstacle.area().map(Whole);
        let door =
            obstacle.door().map(|it| DoorFields { open: it.is_open(), key: it.key().map(Whole) });
        let fields = Self { id: Whole(id), cuboid: None, cylinder: None, prism: None, area, door };
        Some(match *obstacle.shape() {
            Shape::Cuboid { center, half_extents, yaw } => {
                let [center, half_extents] = [center, half_extents].map(Point);
                Self {
                    cuboid: Some(Cuboid { center, half_extents, yaw: Some(Number(yaw)) }),
                    ..fields
                }
            }
            Shape::Cylinder { base, radius, height } => {
                let [radius, height] = [radius, height].map(Number);
                Self { cylinder: Some(Cylinder { base: Point(base), radius, height }), ..fields }
            }
            Shape::Prism { ref points, bottom, top } => {
                let points = points.iter().copied().map(Point).collect();
                Self {
                    prism: Some(Prism { points, bottom: Number(bottom), top: Number(top) }),
                    ..fields
                }
            }
            _ => return None,
        })
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct AddObstacle(ObstacleFields);

impl Operation for AddObstacle {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.add_obstacle(self.0.id.0, self.0.into_obstacle()?)?;
        commit(context)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct MoveObstacle(ObstacleFields);

impl Operation for MoveObstacle {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.move_obstacle(self.0.id.0, self.0.into_obstacle()?)?;
        commit(context)
    }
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

impl Operation for OpenDoor {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.open_door(self.id.0)?;
        commit(context)
    }
}

impl Operation for ShutDoor {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.shut_door(self.id.0)?;
        commit(context)
    }
}

impl Operation for RemoveObstacle {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.remove_obstacle(self.id.0)?;
        commit(context)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddGeometry {
    id: Whole<u32>,
    triangles: Vec<[Point; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Whole<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Vec<Whole<u8>>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReplaceGeometry {
    from: Point,
    to: Point,
    triangles: Vec<[Point; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Whole<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Vec<Whole<u8>>>,
}

fn geometry(
    triangles: Vec<[Point; 3]>,
    area: Option<Whole<u8>>,
    areas: Option<Vec<Whole<u8>>>,
) -> Result<Geometry> {
    let geometry = Geometry::new(triangles);
    match (area, areas) {
        (Some(_), Some(_)) => Err(bad_request(
            "`area` is for all triangles, and `areas` for each; leave out one of them",
        )),
        (Some(area), None) => Ok(geometry.with_area(area.0)),
        (None, Some(areas)) => Ok(geometry.with_areas(areas.into_iter().map(|area| area.0))),
        (None, None) => Ok(geometry),
    }
}

fn triangles_of(geometry: &Geometry) -> Vec<[Point; 3]> {
    geometry.triangles().map(|corners| corners.map(Point)).collect()
}

fn areas_of(geometry: &Geometry) -> Option<Vec<Whole<u8>>> {
    geometry.areas().any(|area| area != PLAIN_GROUND).then(|| geometry.areas().map(Whole).collect())
}

/// Whether some triangles are flat enough to be floors, but all of those face down.
fn is_upside_down(geometry: &Geometry, frame: walkable::Frame) -> bool {
    let upward = geometry.triangles().map(|corners| {
        let [a, b, c] = frame.triangle_to_mesh(corners);
        let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| end[axis] - a[axis]));
        let [x, y, z] = [[1, 2], [2, 0], [0, 1]].map(|[i, j]| u[i] * v[j] - u[j] * v[i]);
        if y * y > x * x + z * z { y } else { 0.0 }
    });
    upward.clone().any(|up| up < 0.0) && !upward.clone().any(|up| up > 0.0)
}

impl AddGeometry {
    fn of(id: u32, geometry: &Geometry) -> Self {
        Self {
            id: Whole(id),
            triangles: triangles_of(geometry),
            area: None,
            areas: areas_of(geometry),
        }
    }
}

impl Operation for AddGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        let Whole(id) = self.id;
        let geometry = geometry(self.triangles, self.area, self.areas)?;
        context.editor.add_geometry(id, geometry.clone())?;
        if is_upside_down(&geometry, context.nav.frame()) {
            context.warnings.push(format!(
                "every flat triangle of geometry {id} faces down, so none is walkable; for a floor, list its corners the other way round"
            ));
        }
        commit(context)
    }
}

impl Operation for RemoveGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.remove_geometry(self.id.0)?;
        commit(context)
    }
}

impl Operation for ReplaceGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        let geometry = geometry(self.triangles, self.area, self.areas)?;
        context
            .editor
            .apply([&Change::ReplaceGeometry { corners: [self.from.0, self.to.0], geometry }])?;
        commit(context)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddLink {
    id: Whole<u32>,
    from: Point,
    to: Point,
    radius: Option<Number>,
    both_ways: Option<bool>,
    area: Option<Whole<u8>>,
    flags: Option<Whole<u16>>,
}

impl AddLink {
    pub(crate) fn options(&self) -> LinkOptions {
        LinkOptions {
            id: self.id.0,
            ends: [self.from.0, self.to.0],
            radius: self.radius.map(Number::get),
            both_ways: self.both_ways,
            area: self.area.map(Whole::get),
            flags: self.flags.map(Whole::get),
        }
    }

    fn of(link: Link) -> Self {
        Self {
            id: Whole(link.id()),
            from: Point(link.from()),
            to: Point(link.to()),
            radius: Some(Number(link.radius())),
            both_ways: Some(link.both_ways()),
            area: Some(Whole(link.area())),
            flags: Some(Whole(link.flags())),
        }
    }
}

impl Operation for AddLink {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        let Whole(id) = self.id;
        let link = self.options().link(context.nav.agent_size().radius());
        let radius = link.radius();
        context.editor.add_link(link)?;
        let nav = context.editor.nav().for_agent(context.nav.agent_name())?;
        if !nav.is_link_attached(id) && nav.is_loaded(self.from) && nav.is_loaded(self.to) {
            context.warnings.push(format!(
                "link {id} has an end with no navmesh within {radius} of it, so no path takes it yet"
            ));
        }
        Ok(Done {})
    }
}

impl Operation for RemoveLink {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        context.editor.remove_link(self.id.0)?;
        context.agents.crowd.set_link_capacity(self.id.0, None);
        Ok(Done {})
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetLinkFlags {
    id: Whole<u32>,
    flags: Whole<u16>,
}

impl Operation for SetLinkFlags {
    type Reply = Done;

    fn answer(self, context: &mut Context<'_>) -> Result<Done> {
        context.editor.set_link_flags(self.id.0, self.flags.0).map(|()| Done {})
    }
}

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

/// Adds an obstacle, or moves the one that has this id.
pub fn set_obstacle(editor: &mut Editor, id: u32, obstacle: Obstacle) -> Result<()> {
    match editor.add_obstacle(id, obstacle.clone()) {
        Err(error) if error.kind() == ErrorKind::Occupied => editor.move_obstacle(id, obstacle),
        added => added,
    }
}

/// The changes to store. They would leave out whatever still waits for an update.
pub fn changes(editor: &Editor) -> Result<Vec<u8>> {
    if editor.pending() > 0 {
        return Err(invalid_argument("some changes are not baked yet; call `update` first"));
    }
    Ok(editor.nav().changes().to_bytes())
}
