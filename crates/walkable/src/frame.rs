//! The user's axes, and how they map to the navmesh's.

use crate::detour::Link;

/// The axes in which you give and get points. Inside, a navmesh always has Y up, as in Recast.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Frame {
    /// Recast's own: your (X, Y, Z) is the navmesh's (X, Y, Z).
    #[default]
    YUp,
    /// Blender's and CAD's, with the level file in the same axes: (X, Y, Z) is (X, Z, -Y).
    ZUp,
    /// Unreal's, with a level from the editor's OBJ export: (X, Y, Z) is (X, Z, Y).
    Unreal,
    /// Unreal's, with a level from the `ExportNavigation` command or a navmesh that Unreal
    /// made: (X, Y, Z) is (-X, Z, -Y).
    UnrealNav,
    /// The game's, for the maps of MaNGOS, TrinityCore and AzerothCore: (X, Y, Z) is (Y, Z, X).
    Mangos,
    /// Final Fantasy XI's, where Y points down: (X, Y, Z) is (X, -Y, -Z).
    Ffxi,
}

/// Negates without making a negative zero.
fn minus(value: f32) -> f32 {
    0.0 - value
}

fn map_ends(link: &Link, map: impl Fn([f32; 3]) -> [f32; 3]) -> Link {
    Link::new(link.id(), map(link.from()), map(link.to()), link.radius())
        .with_kind(link.kind())
        .with_both_ways(link.both_ways())
        .with_area(link.area())
        .with_flags(link.flags())
}

impl Frame {
    /// A point or a vector of yours, in the navmesh's axes.
    #[inline]
    pub fn to_mesh(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let [x, y, z] = point.into();
        match self {
            Self::YUp => [x, y, z],
            Self::ZUp => [x, z, minus(y)],
            Self::Unreal => [x, z, y],
            Self::UnrealNav => [minus(x), z, minus(y)],
            Self::Mangos => [y, z, x],
            Self::Ffxi => [x, minus(y), minus(z)],
        }
    }

    /// A point or a vector of the navmesh's, in your axes.
    #[inline]
    pub fn to_user(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let [x, y, z] = point.into();
        match self {
            Self::YUp => [x, y, z],
            Self::ZUp => [x, minus(z), y],
            Self::Unreal => [x, z, y],
            Self::UnrealNav => [minus(x), minus(z), y],
            Self::Mangos => [z, x, y],
            Self::Ffxi => [x, minus(y), minus(z)],
        }
    }

    /// A link of yours, in the navmesh's axes.
    pub fn link_to_mesh(self, link: &Link) -> Link {
        map_ends(link, |end| self.to_mesh(end))
    }

    /// A link of the navmesh's, in your axes.
    pub fn link_to_user(self, link: &Link) -> Link {
        map_ends(link, |end| self.to_user(end))
    }

    /// A point of the navmesh's, in the axes of the level file.
    pub fn to_level(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        if self == Self::ZUp { self.to_user(point) } else { point.into() }
    }

    /// The name of the axis that points up.
    pub(crate) fn up(self) -> &'static str {
        match self {
            Self::YUp => "Y",
            Self::Ffxi => "-Y",
            _ => "Z",
        }
    }

    /// Sizes along your axes, along the navmesh's.
    pub(crate) fn sizes_to_mesh(self, sizes: [f32; 3]) -> [f32; 3] {
        self.to_mesh(sizes).map(f32::abs)
    }
}

/// The lowest and highest corner of the box between two opposite corners.
pub(crate) fn box_between(corners: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
    let [a, b] = corners.map(glam::Vec3::from);
    [a.min(b).into(), a.max(b).into()]
}
