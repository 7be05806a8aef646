//! Shapes that come and go at run time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Frame;
use crate::recast::UNWALKABLE;

/// The shape of an [`Obstacle`], as it was given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the constructors")]
pub enum Shape {
    /// See [`Obstacle::cuboid`].
    Cuboid { center: [f32; 3], half_extents: [f32; 3], yaw: f32 },
    /// See [`Obstacle::cylinder`].
    Cylinder { base: [f32; 3], radius: f32, height: f32 },
    /// See [`Obstacle::prism`].
    Prism { points: Vec<[f32; 3]>, bottom: f32, top: f32 },
}

/// An upright shape, in your coordinates, that blocks the ground, gives it an area, or is a door.
///
/// Give its real size: each agent's radius is kept clear for you. It blocks a floor if an agent
/// standing there would touch it.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "dtTileCacheObstacle")]
pub struct Obstacle {
    pub(crate) shape: Shape,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// It blocks if that is [`UNWALKABLE`].
    Area(u8),
    Door(Door),
}

/// The state of an [`Obstacle`] that [opens and shuts](crate::Editor::open_door).
///
/// An open door's ground has the flag [`DOOR`](crate::flag::DOOR) as well as its own. A shut one is a wall
/// to routes, movers, jumps and sight. Only a filter that [has its key](crate::StandardFilter::with_key) passes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Door {
    pub(crate) is_open: bool,
    key: Option<u8>,
}

impl Door {
    /// A shut door with no key.
    pub const SHUT: Self = Self { is_open: false, key: None };
    /// An open door with no key.
    pub const OPEN: Self = Self { is_open: true, key: None };

    /// Sets its key, from 1 to 63. Any number of doors may have the same.
    #[must_use]
    pub const fn with_key(self, key: u8) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Whether it is open.
    pub const fn is_open(self) -> bool {
        self.is_open
    }

    /// Its key, if it has one.
    pub const fn key(self) -> Option<u8> {
        self.key
    }
}

impl Obstacle {
    /// A box, turned by `yaw` degrees about the up axis: from X towards Y in the frames with Z up,
    /// and from Z towards X in [`Frame::YUp`] and [`Frame::Unity`].
    #[doc(alias = "addBoxObstacle", alias = "box")]
    pub fn cuboid(
        center: impl Into<[f32; 3]>,
        half_extents: impl Into<[f32; 3]>,
        yaw: f32,
    ) -> Self {
        Self {
            shape: Shape::Cuboid { center: center.into(), half_extents: half_extents.into(), yaw },
            role: Role::Area(UNWALKABLE),
        }
    }

    /// A cylinder standing on `base`.
    pub fn cylinder(base: impl Into<[f32; 3]>, radius: f32, height: f32) -> Self {
        Self {
            shape: Shape::Cylinder { base: base.into(), radius, height },
            role: Role::Area(UNWALKABLE),
        }
    }

    /// The space over a convex or concave outline between two heights. The points' own heights are ignored.
    pub fn prism(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        bottom: f32,
        top: f32,
    ) -> Self {
        Self {
            shape: Shape::Prism {
                points: points.into_iter().map(Into::into).collect(),
                bottom,
                top,
            },
            role: Role::Area(UNWALKABLE),
        }
    }

    /// Gives the ground inside the shape an area from 1 to 62, such as mud, or 63 for plain ground, instead of blocking it.
    /// Where two overlap, the one with the higher id wins. Area 0 blocks again.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { role: Role::Area(area), ..self }
    }

    /// Makes it a door, in place of any area. Give it the shape of the door's leaf, however thin.
    #[must_use]
    pub fn with_door(self, door: Door) -> Self {
        Self { role: Role::Door(door), ..self }
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The area that it gives the ground, if it gives one.
    pub fn area(&self) -> Option<u8> {
        if let Role::Area(area @ 1..) = self.role { Some(area) } else { None }
    }

    /// Its state, if it is a door.
    pub fn door(&self) -> Option<Door> {
        if let Role::Door(door) = self.role { Some(door) } else { None }
    }

    /// Whether it is in the way: it gives no area, and is no open door.
    pub fn blocks(&self) -> bool {
        self.area().is_none() && !self.door().is_some_and(Door::is_open)
    }

    /// Its outline at its bottom, and its height, for drawing. A cylinder has 24 sides.
    pub fn outline(&self, frame: Frame) -> (Vec<[f32; 3]>, f32) {
        let (points, bottom, top) = self.footprint(frame);
        (
            points.into_iter().map(|point| frame.to_user([point.x, bottom, point.y])).collect(),
            top - bottom,
        )
    }

    /// The outline on the navmesh's ground plane, the bottom and the top.
    pub(crate) fn footprint(&self, frame: Frame) -> (Vec<Vec2>, f32, f32) {
        let place = |point: [f32; 3]| Vec3::from(frame.to_mesh(point));
        // The library's sine is the same on every machine, so servers agree on the navmesh.
        let turned = |degrees: f32| {
            Vec2::new(libm::cosf(degrees.to_radians()), libm::sinf(degrees.to_radians()))
        };
        match self.shape {
            Shape::Cuboid { center, half_extents, yaw } => {
                let [x, y, z] = half_extents;
                let [width, height, depth] = if frame.up() == "Z" { [x, z, y] } else { [x, y, z] };
                let center = place(center);
                let corner = |signs: [f32; 2]| {
                    let offset =
                        turned(yaw % 360.0).rotate(Vec2::from(signs) * Vec2::new(width, depth));
                    let level = match frame {
                        Frame::YUp | Frame::Unity => [offset.x, 0.0, -offset.y],
                        Frame::Ffxi => [offset.x, 0.0, offset.y],
                        _ => [offset.x, offset.y, 0.0],
                    };
                    center.xz() + place(level).xz()
                };
                (
                    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner).into(),
                    center.y - height,
                    center.y + height,
                )
            }
            Shape::Cylinder { base, radius, height } => {
                let base = place(base);
                (
                    (0..24).map(|step| base.xz() + turned(step as f32 * 15.0) * radius).collect(),
                    base.y,
                    base.y + height,
                )
            }
            Shape::Prism { ref points, bottom, top } => {
                (points.iter().map(|&point| place(point).xz()).collect(), bottom, top)
            }
        }
    }
}
