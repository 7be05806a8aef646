//! Shapes that come and go at run time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::recast::{UNWALKABLE, Volume};
use crate::{ErrorKind, Frame, Result, Settings};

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

/// An obstacle, with its shape in the navmesh's axes.
#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) obstacle: Obstacle,
    pub(crate) volume: Volume,
}

impl Placed {
    pub(crate) fn new(obstacle: Obstacle, settings: &Settings) -> Result<Self> {
        obstacle.check_precision(settings)?;
        Ok(Self { volume: obstacle.to_volume(settings.frame(), settings.cell_height())?, obstacle })
    }
}

/// An upright shape, in your coordinates, that blocks the ground or gives it an area.
///
/// Give its real size: each agent's radius is kept clear for you. It blocks a floor if an agent
/// standing there would touch it.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "dtTileCacheObstacle")]
pub struct Obstacle {
    pub(crate) shape: Shape,
    pub(crate) area: u8,
}

impl Obstacle {
    /// A box, turned by `yaw` degrees about the up axis: from X towards Y in the frames with Z up,
    /// and from Z towards X in [`Frame::YUp`].
    #[doc(alias = "addBoxObstacle", alias = "box")]
    pub fn cuboid(
        center: impl Into<[f32; 3]>,
        half_extents: impl Into<[f32; 3]>,
        yaw: f32,
    ) -> Self {
        Self {
            shape: Shape::Cuboid { center: center.into(), half_extents: half_extents.into(), yaw },
            area: UNWALKABLE,
        }
    }

    /// A cylinder standing on `base`.
    pub fn cylinder(base: impl Into<[f32; 3]>, radius: f32, height: f32) -> Self {
        Self { shape: Shape::Cylinder { base: base.into(), radius, height }, area: UNWALKABLE }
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
            area: UNWALKABLE,
        }
    }

    /// Gives the ground inside the shape an area from 1 to 62, such as mud, or 63 for plain ground, instead of blocking it.
    /// Where two overlap, the one with the higher id wins. Area 0 blocks again.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The area that it gives the ground, or `None` if it blocks.
    pub fn area(&self) -> Option<u8> {
        (self.area != UNWALKABLE).then_some(self.area)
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
                let [width, height, depth] =
                    if frame == Frame::YUp { [x, y, z] } else { [x, z, y] };
                let center = place(center);
                let corner = |signs: [f32; 2]| {
                    let offset =
                        turned(yaw % 360.0).rotate(Vec2::from(signs) * Vec2::new(width, depth));
                    center.xz()
                        + place(if frame == Frame::YUp {
                            [offset.x, 0.0, -offset.y]
                        } else {
                            [offset.x, offset.y, 0.0]
                        })
                        .xz()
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

    /// The shape in the navmesh's axes. One with an area reaches `slack` further up and down, as
    /// the navmesh is up to a cell above the floor.
    fn to_volume(&self, frame: Frame, slack: f32) -> Result<Volume> {
        self.check()?;
        let slack = if self.area == UNWALKABLE { 0.0 } else { slack };
        let (points, bottom, top) = self.footprint(frame);
        let first_side = points
            .iter()
            .map(|&point| point - points[0])
            .find(|&side| side != Vec2::ZERO)
            .unwrap_or_default();
        if matches!(self.shape, Shape::Prism { .. })
            && points.iter().all(|&point| first_side.perp_dot(point - points[0]) == 0.0)
        {
            return Err(ErrorKind::InvalidArgument.because(
                "the prism covers no ground; give it at least 3 points that are not in one line",
            ));
        }
        Ok(match self.shape {
            Shape::Cylinder { base, radius, height } => Volume::cylinder(
                Vec3::from(frame.to_mesh(base)) - Vec3::Y * slack,
                radius,
                height + 2.0 * slack,
                self.area,
            )?,
            _ => Volume::prism(
                points.iter().map(|point| [point.x, 0.0, point.y]),
                bottom - slack,
                top + slack,
                self.area,
            )?,
        })
    }

    /// A turned box's corners are rounded, and a long one's so coarsely that it may lose its width.
    fn check_precision(&self, settings: &Settings) -> Result<()> {
        let Shape::Cuboid { half_extents, yaw, .. } = self.shape else { return Ok(()) };
        let [width, _, depth] = settings.frame().sizes_to_mesh(half_extents);
        let error = width.max(depth) * f32::EPSILON;
        if yaw % 360.0 != 0.0 && error > settings.cell_size().max(width.min(depth) / 1000.0) {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "a turned box with half extents of {half_extents:?} has corners too far away to \
                 place; keep them under {}",
                settings.cell_size() / f32::EPSILON
            )));
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let (sizes, what) = match self.shape {
            Shape::Cuboid { half_extents, .. } => (half_extents.to_vec(), "box's half extents"),
            Shape::Cylinder { radius, height, .. } => {
                (vec![radius, height], "cylinder's radius and height")
            }
            Shape::Prism { bottom, top, .. } => {
                (vec![top - bottom], "prism's height from bottom to top")
            }
        };
        if sizes.iter().all(|&size| size > 0.0 && size.is_finite()) {
            return Ok(());
        }
        Err(ErrorKind::InvalidArgument
            .because(format_args!("the {what} cannot be {sizes:?}; give finite sizes above 0")))
    }
}
