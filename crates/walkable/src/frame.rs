//! The user's axes, and how they map to the navmesh's.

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
    /// Unreal's, with a level from the `ExportNavigation` command: (X, Y, Z) is (-X, Z, -Y).
    UnrealNav,
}

/// Negates without making a negative zero.
fn minus(value: f32) -> f32 {
    0.0 - value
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
        }
    }

    /// A point of the navmesh's, in the axes of the level file.
    pub fn to_level(self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        if self == Self::ZUp { self.to_user(point) } else { point.into() }
    }

    /// Sizes have no sign, so they only change places. The same swap goes both ways.
    pub(crate) fn swap_sizes(self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        if self == Self::YUp { [x, y, z] } else { [x, z, y] }
    }
}

/// The lowest and highest corner of the box between two opposite corners.
pub(crate) fn box_between(corners: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
    let [a, b] = corners.map(glam::Vec3::from);
    [a.min(b).into(), a.max(b).into()]
}
