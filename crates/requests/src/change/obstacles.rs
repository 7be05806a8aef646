//! Obstacles and doors.

use serde::{Deserialize, Serialize};
use walkable::{Door, Editor, ErrorKind, Obstacle, Result, Shape};

use super::{OpenDoor, RemoveObstacle, ShutDoor, Tiles, commit};
use crate::context::{Context, Operation, bad_request};
use crate::fields::{Number, Point, Whole};
use crate::options::invalid_argument;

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

    pub(super) fn of(id: u32, obstacle: &Obstacle) -> Option<Self> {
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

/// Adds an obstacle, or moves the one that has this id.
pub fn set_obstacle(editor: &mut Editor, id: u32, obstacle: Obstacle) -> Result<()> {
    match editor.add_obstacle(id, obstacle.clone()) {
        Err(error) if error.kind() == ErrorKind::Occupied => editor.move_obstacle(id, obstacle),
        added => added,
    }
}
