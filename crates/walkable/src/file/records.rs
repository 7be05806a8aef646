//! The form of each thing that a `.nav` holds. docs/nav-format.md describes them.

use std::sync::Arc;

use super::wire::{Wire, damaged, put_bytes, put_each, take, take_bytes, take_each};
use crate::bake::Part;
use crate::detour::{NavMesh, Tile, TileGrid};
use crate::edit::{FlagRule, Shape, Voxels};
use crate::ground::{Layer, Tree, Triangle};
use crate::level::Volume;
use crate::{ErrorKind, Link, Obstacle, Result, Settings, parallel};

/// Writes each value in turn.
macro_rules! put {
    ($output:ident: $($value:expr),*) => {{ $($value.put($output);)* }};
}

type Point = [f32; 3];

impl Wire for Settings {
    fn put(&self, output: &mut Vec<u8>) {
        put_each(self.named(), output, |(name, text), output| (name.to_owned(), text).put(output));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let named: Vec<(String, String)> = take(input)?;
        named.iter().try_fold(Self::default(), |settings, (name, text)| {
            let unknown = |_| ErrorKind::InvalidData.because(format_args!("the file has the setting {name} = {text}, from a later version; upgrade Walkable"));
            settings.with_named(name, text).map_err(unknown)
        })
    }
}

impl Wire for NavMesh {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.grid().origin(), self.grid().tile_size());
        put_each(self.tiles(), output, |tile, output| put_bytes(&tile.to_lean_bytes(), output));
        put_each(self.links(), output, Link::put);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let grid = TileGrid::new(take::<Point>(input)?, take::<[f32; 2]>(input)?)?;
        let tiles = parallel::try_map(&take_each(input, take_bytes)?, |bytes| {
            Ok(Tile::from_bytes(bytes)?.0)
        })?;
        let mut mesh = Self::from_tiles(grid, tiles)?;
        mesh.add_links(take::<Vec<Link>>(input)?)?;
        Ok(mesh)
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

impl Wire for Voxels {
    fn put(&self, output: &mut Vec<u8>) {
        put_each(&self.0, output, |(tile, packed), output| put!(output: tile, packed));
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(take::<Vec<_>>(input)?.into_iter().collect())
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
        self.area.put(output);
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
        Ok(Self { shape, area: take(input)? })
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

impl Wire for Layer {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.region, self.tree.vertices);
        put_each(
            &self.tree.triangles,
            output,
            |triangle, output| put!(output: triangle.corners, triangle.walkable),
        );
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        let (region, vertices): (_, Vec<Point>) = take(input)?;
        let triangles = take_each(input, |input| {
            Ok(Triangle { corners: take(input)?, walkable: take(input)? })
        })?;
        let in_range = triangles
            .iter()
            .flat_map(|triangle| triangle.corners)
            .all(|corner| (corner as usize) < vertices.len());
        if !(in_range && vertices.as_flattened().iter().all(|number| number.is_finite())) {
            return Err(damaged("a ground triangle has no valid corner"));
        }
        Ok(Self { region, tree: Arc::new(Tree::from_sorted(vertices, triangles)) })
    }
}

impl Wire for Part {
    fn put(&self, output: &mut Vec<u8>) {
        put!(output: self.level_checksum, self.ranges);
    }

    fn take(input: &mut &[u8]) -> Result<Self> {
        Ok(Self { level_checksum: take(input)?, ranges: take(input)? })
    }
}
