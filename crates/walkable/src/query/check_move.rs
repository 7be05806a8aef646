//! Judges a move that a client says it has made.

use glam::{Vec3, Vec3Swizzles};

use super::with_scratch;
use crate::detour::{Location, Method, Polygon};
use crate::{ErrorKind, Filter, PathOptions, PathStatus, Query, Result};

/// The answer of [`Query::check_move`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckedMove {
    /// Whether the character could have walked there.
    pub allowed: bool,
    /// Where it may be now: where it says, or else as far as a slide of the greatest length gets it.
    pub point: [f32; 3],
}

/// What a filter passes, but for links.
struct OnFoot<'a, F: ?Sized>(&'a F);

impl<F: Filter + ?Sized> Filter for OnFoot<'_, F> {
    fn passes(&self, polygon: Polygon<'_>) -> bool {
        !polygon.is_link() && self.0.passes(polygon)
    }
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Whether a character at `from` can have walked to `to`, by a way of at most `max_length` seen from
    /// above, and with no link. `from` is the last place that you accepted, and is [placed](Self::nearest).
    /// `to` is not: it has to be on the navmesh, with the feet within a climb of the floor.
    ///
    /// Every [slide](Self::slide) by at most that length is allowed.
    ///
    /// # Errors
    /// `from` is not near the navmesh, a number is not finite, the length is negative, or the answer depends on ground that is not loaded.
    pub fn check_move(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
        max_length: f32,
    ) -> Result<CheckedMove> {
        if !(0.0..=f32::MAX).contains(&max_length) {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "the greatest length cannot be {max_length}; give a finite one, 0 or more"
            )));
        }
        let point = to.into();
        let (to, start) = (Vec3::from(self.nav.to_mesh(point)?), self.locate(from)?);
        if self.can_walk(start, to, max_length)? {
            return Ok(CheckedMove { allowed: true, point });
        }
        let by = (to.as_dvec3() - Vec3::from(start.point()).as_dvec3()).with_y(0.0);
        let by = by.clamp_length_max(max_length.into()).as_vec3();
        self.require_ways(start, max_length)?;
        let mut mover = self.mover_at(start);
        self.slide(&mut mover, self.nav.frame().to_user(by))?;
        Ok(CheckedMove { allowed: false, point: mover.position() })
    }

    fn can_walk(&self, start: Location, to: Vec3, max_length: f32) -> Result<bool> {
        let (size, settings) = (self.nav.agent_size(), self.nav.settings());
        let step = size.climb().max(settings.cell_height());
        let mut goals = Vec::new();
        self.for_each_straight(to, step + size.height(), |ground| {
            if (ground.feet.y - to.y).abs() <= step {
                goals.push(ground.location);
            }
        })?;
        // Both points have been rounded to `f32`, and into their polygons.
        let rounding =
            to.xz().abs().max_element() * f32::EPSILON * 8.0 + settings.cell_size() * 1e-4;
        let options = PathOptions::new().with_max_length(max_length + rounding);
        let options = options.with_length_from_above(true).with_give_up_early(true);
        Ok(!goals.is_empty()
            && PathStatus::Complete
                == with_scratch(|it| {
                    let search = it.search.by(Method::Shortest);
                    search.run(
                        self.nav.mesh(),
                        start,
                        &goals,
                        &OnFoot(self.filter),
                        options,
                        &mut it.path,
                    )
                })?)
    }
}
