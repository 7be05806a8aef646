//! Handles for bodies of any radius. Radii are rounded up a ladder, so that many share one navmesh.

use crate::message::setting;
use crate::world::wider::Wider;
use crate::{ErrorKind, Nav, Result};

/// Each radius of the ladder is this many times the one before.
const RUNG: f32 = 1.03;
/// How many cells wider than its bake a body may be. The time grows with the square of that.
const MOST_CELLS: f32 = 256.0;

impl Nav {
    /// The same level, with queries going to a navmesh for a body of this radius. It is as high as
    /// this handle's agent, and climbs as well. A larger radius than a body has keeps its routes further from walls.
    ///
    /// The radius is rounded up by at most 3%. The first call cuts the navmesh, and the first after a change
    /// cuts the tiles near that. Any other takes next to no time, on any thread.
    ///
    /// ```
    /// # use walkable::{Level, Settings};
    /// # let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
    /// # let nav = walkable::bake(&Level::from_triangles(floor, [[0, 1, 2], [0, 2, 3]])?, &Settings::default())?;
    /// let ogre = nav.for_radius(1.5)?;
    /// assert!(ogre.nearest([0.5, 0.0, 10.0])?[0] >= 1.5);
    /// # Ok::<(), walkable::Error>(())
    /// ```
    ///
    /// # Errors
    /// The radius is not finite, is less than the agent was baked for, or is over 256 cells more.
    pub fn for_radius(&self, radius: f32) -> Result<Self> {
        let (world, agent) = (self.world(), self.agent_number());
        let rung = self.rung_of(radius)?;
        let mut nav = self.for_agent_number(agent);
        if rung > nav.agent_size().radius() {
            nav.wider = Some(world.widths.get(world, agent, rung)?);
        }
        Ok(nav)
    }

    /// The radius of the navmesh that a body gets.
    pub(crate) fn rung_of(&self, radius: f32) -> Result<f32> {
        let baked = self.world().agents[self.agent_number()].size.radius();
        let cell_size = self.settings().cell_size();
        // A radius may have been rounded on its way here, also one that is a rung.
        let is_met = |rung: f32| rung * 1.0001 >= radius;
        if !(radius.is_finite() && radius * 1.0001 >= baked) {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "the radius cannot be {radius}, as this navmesh was baked for {baked}; give that or more, \
                 or bake it with the {} of the narrowest body",
                setting("agent-radius")
            )));
        } else if radius > baked + MOST_CELLS * cell_size {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the radius is {radius}, and the limit for this navmesh is {}; bake one with that {}",
                baked + MOST_CELLS * cell_size,
                setting("agent-radius")
            )));
        }
        let mut ladder =
            std::iter::successors(Some(baked), |rung| Some((rung * RUNG).max(cell_size / 100.0)));
        Ok(ladder.find(|&rung| is_met(rung)).unwrap_or(radius))
    }

    /// A handle for this one's agent and radius, in another state of its level. References into
    /// the tiles that are the same stay valid.
    pub(crate) fn in_state_of(&self, other: &Self) -> Result<Self> {
        let mut nav = other.for_agent(self.agent_name())?;
        if let Some(wider) = &self.wider {
            let is_same_agent = wider.agent == nav.agent_number()
                && self.world().agents[wider.agent].size == nav.agent_size();
            if !is_same_agent {
                return nav.for_radius(wider.size.radius());
            }
            nav.wider = Some(Wider::follow(wider, nav.world())?);
        }
        Ok(nav)
    }
}
