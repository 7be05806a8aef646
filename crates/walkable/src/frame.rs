//! The user's axes, and how they map to the navmesh's.

use glam::{DMat3, Vec3};
use walkable_bake::Axes;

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
    /// Unity's, which is left-handed and whose floors run clockwise. (X, Y, Z) is (-X, Y, Z), as it is in an
    /// OBJ or a glTF that Unity imports or exports.
    Unity,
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
            Self::Unity => [minus(x), y, z],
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
            Self::Unity => [minus(x), y, z],
        }
    }

    /// A triangle of yours, in the navmesh's axes and with its winding.
    pub fn triangle_to_mesh(self, corners: [[f32; 3]; 3]) -> [[f32; 3]; 3] {
        self.rewound(corners).map(|corner| self.to_mesh(corner))
    }

    /// A triangle of the navmesh's, in your axes and with your winding.
    pub(crate) fn triangle_to_user(self, corners: [[f32; 3]; 3]) -> [[f32; 3]; 3] {
        self.rewound(corners).map(|corner| self.to_user(corner))
    }

    fn rewound(self, [a, b, c]: [[f32; 3]; 3]) -> [[f32; 3]; 3] {
        if self == Self::Unity { [a, c, b] } else { [a, b, c] }
    }

    /// How colliders are placed.
    pub(crate) fn axes(self) -> Axes {
        let matrix = |[x, y, z]: [[f32; 3]; 3]| {
            let [x, y, z] = [x, y, z].map(|column| Vec3::from(column).as_dvec3());
            DMat3::from_cols(x, y, z)
        };
        let second = if self.up() == "Z" { Vec3::Y } else { Vec3::Z };
        Axes {
            to_mesh: matrix(Vec3::AXES.map(|axis| self.to_mesh(axis))),
            upright: matrix([Vec3::X.into(), self.to_user(Vec3::Y), second.into()]),
            is_clockwise: self == Self::Unity,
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
            Self::YUp | Self::Unity => "Y",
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
