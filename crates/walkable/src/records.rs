//! The form of each thing that a `.nav` holds. docs/nav-format.md describes them.

use crate::Result;
use crate::detour::{Link, Tile};
use crate::level::Volume;
use crate::scene::geometry::Geometry;
use crate::scene::obstacle::{Door, Obstacle, Role, Shape};
use crate::scene::rule::FlagRule;
use crate::wire::{Wire, damaged, put, put_bytes, put_each, take, take_bytes};

type Point = [f32; 3];

/// In place of an obstacle's area.
const DOOR: u8 = u8::MAX;

impl Wire for Tile {
    fn put(&self, output: &mut Vec<u8>) {
        put_bytes(&self.to_stored(), output);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self::from_stored(take_bytes(input)?)?)
    }
}

impl Wire for Link {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.id(), self.from(), self.to(), self.radius(), self.both_ways(), self.area(), self.flags());
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let link =
            Self::new(take(input)?, take::<Point>(input)?, take::<Point>(input)?, take(input)?);
        Ok(link.with_both_ways(take(input)?).with_area(take(input)?).with_flags(take(input)?))
    }
}

impl Wire for Volume {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.points().collect::<Vec<_>>(), self.bottom(), self.top(), self.area());
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self::new(take::<Vec<Point>>(input)?, take(input)?, take(input)?, take(input)?))
    }
}

impl Wire for Obstacle {
    fn put(&self, output: &mut Vec<u8>) {
        match &self.shape {
            Shape::Cuboid { center, half_extents, yaw } => {
                put!(output: 0u8, center, half_extents, yaw)
            }
            Shape::Cylinder { base, radius, height } => put!(output: 1u8, base, radius, height),
            Shape::Prism { points, bottom, top } => put!(output: 2u8, points, bottom, top),
        }
        match self.role {
            Role::Area(area) => area.put(output),
            Role::Door(door) => put!(output: DOOR, door.is_open(), door.key()),
        }
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let shape = match take::<u8>(input)? {
            0 => Shape::Cuboid {
                center: take(input)?,
                half_extents: take(input)?,
                yaw: take(input)?,
            },
            1 => Shape::Cylinder { base: take(input)?, radius: take(input)?, height: take(input)? },
            2 => Shape::Prism { points: take(input)?, bottom: take(input)?, top: take(input)? },
            _ => return Err(damaged("an obstacle has an unknown shape")),
        };
        let role = match take(input)? {
            DOOR => {
                let door = if take(input)? { Door::OPEN } else { Door::SHUT };
                Role::Door(take::<Option<u8>>(input)?.map_or(door, |key| door.with_key(key)))
            }
            area => Role::Area(area),
        };
        Ok(Self { shape, role })
    }
}

impl Wire for FlagRule {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.bounds, self.area, self.flags);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self { bounds: take(input)?, area: take(input)?, flags: take(input)? })
    }
}

impl Wire for Geometry {
    fn put(&self, output: &mut Vec<u8>) {
        put_each(self.triangles().zip(self.areas()), output, |triangle, output| {
            triangle.put(output)
        });
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let (triangles, areas): (Vec<_>, Vec<_>) =
            take::<Vec<([Point; 3], u8)>>(input)?.into_iter().unzip();
        Ok(Self::new(triangles).with_areas(areas))
    }
}
