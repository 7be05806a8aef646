//! An obstacle that has been checked, in the navmesh's axes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::obstacle::{Obstacle, Role, Shape};
use super::plan::Plan;
use crate::detour::{AgentSize, Effect, Footprint, MAX_KEY, Stamp};
use crate::recast::{UNWALKABLE, Volume};
use crate::{ErrorKind, Result, Settings, flag};

/// The most corners that a new prism may have, and the most places where its outline may cross itself.
const MOST_CORNERS: usize = 10_000;
const MOST_CROSSINGS: usize = 1_000;

#[derive(Debug, PartialEq)]
pub(crate) struct Placed {
    pub(crate) obstacle: Obstacle,
    pub(crate) volume: Volume,
    footprint: Footprint,
}

impl Placed {
    pub(crate) fn new(obstacle: Obstacle, settings: &Settings) -> Result<Self> {
        check_sizes(&obstacle.shape)?;
        check_precision(&obstacle.shape, settings)?;
        if let Some(key) =
            obstacle.door().and_then(|it| it.key()).filter(|it| !(1..=MAX_KEY).contains(it))
        {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "a door's key cannot be {key}; give one from 1 to {MAX_KEY}"
            )));
        }
        let area = obstacle.area().unwrap_or(UNWALKABLE);
        if let Shape::Cylinder { base, radius, height } = obstacle.shape {
            let base = Vec3::from(settings.frame().to_mesh(base));
            let volume = Volume::cylinder(base, radius, height, area)?;
            return Ok(Self {
                obstacle,
                volume,
                footprint: Footprint::circle(base.xz().into(), radius)?,
            });
        }
        let (points, bottom, top) = obstacle.footprint(settings.frame());
        if matches!(obstacle.shape, Shape::Prism { .. }) && is_a_line(&points) {
            return Err(ErrorKind::InvalidArgument.because(
                "the prism covers no ground; give it at least 3 points that are not in one line",
            ));
        }
        let volume = Volume::prism(points.iter().map(|it| [it.x, 0.0, it.y]), bottom, top, area)?;
        Ok(Self {
            obstacle,
            volume,
            footprint: Footprint::outline(points.into_iter().map(Into::into))?,
        })
    }

    /// Refuses a prism that would take long to cut with. One in a file is not asked, as that has to open.
    pub(crate) fn check_limits(&self, settings: &Settings) -> Result<()> {
        let Shape::Prism { .. } = self.obstacle.shape else { return Ok(()) };
        let (points, ..) = self.obstacle.footprint(settings.frame());
        if points.len() > MOST_CORNERS {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the prism has {} points, and the limit is {MOST_CORNERS}; give a simpler outline",
                points.len()
            )));
        }
        let sides = Vec::from_iter(
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .map(|(a, b)| [a.as_dvec2(), b.as_dvec2()]),
        );
        let parts = |[a, b]: [glam::DVec2; 2], [c, d]: [glam::DVec2; 2]| {
            (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        };
        let pairs = sides
            .iter()
            .enumerate()
            .flat_map(|(at, &own)| sides[..at].iter().map(move |&other| (own, other)));
        if pairs
            .filter(|&(own, other)| parts(own, other) && parts(other, own))
            .nth(MOST_CROSSINGS)
            .is_some()
        {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the prism's outline crosses itself over {MOST_CROSSINGS} times; give its points in their order round it"
            )));
        }
        Ok(())
    }

    /// How it cuts the tiles of an agent. `flags_of` gives those of ground with an area.
    pub(crate) fn stamp(
        &self,
        plan: &Plan,
        size: AgentSize,
        flags_of: impl Fn(u8, u16) -> u16,
    ) -> Stamp {
        let [bottom, top] = self.volume.bounds().map(|corner| corner[1]);
        let lift = plan.lift();
        let effect = match self.obstacle.role {
            Role::Area(UNWALKABLE) => Effect::Remove,
            Role::Door(door) if door.is_open() => Effect::AddFlags(flag::DOOR),
            Role::Door(door) => Effect::Shut { key: door.key() },
            Role::Area(area) => {
                let (area, flags) = plan.settings.surface_of(area);
                let mark = Effect::Mark { area, flags: flags_of(area, flags) };
                return Stamp::new(self.footprint.clone(), [bottom - lift, top + lift], mark);
            }
        };
        // A head may just touch it, and a floor may lie on its top. However low it is, it blocks its own floor.
        let touch = lift / 25.0;
        let floors = [bottom - size.height() + touch, (top - touch).max(bottom + lift)];
        Stamp::new(self.footprint.clone(), floors, effect).with_margin(size.radius())
    }
}

fn is_a_line(points: &[Vec2]) -> bool {
    let mut spokes = points.iter().map(|&point| point - points[0]);
    let first = spokes.find(|&spoke| spoke != Vec2::ZERO).unwrap_or_default();
    spokes.all(|spoke| first.perp_dot(spoke) == 0.0)
}

/// A turned box's corners are rounded, and a long one's so coarsely that it may lose its width.
fn check_precision(shape: &Shape, settings: &Settings) -> Result<()> {
    let Shape::Cuboid { half_extents, yaw, .. } = *shape else { return Ok(()) };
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

fn check_sizes(shape: &Shape) -> Result<()> {
    let (sizes, what) = match *shape {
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
