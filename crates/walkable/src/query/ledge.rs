//! Tells the navmesh's ledges from its walls.

use glam::{Vec3, Vec3Swizzles};

use crate::{Filter, Query};

/// An edge of the navmesh beyond which the floor falls away by more than the agent's climb.
///
/// Only a bake [with ledges](crate::Settings::has_ledges) knows of any.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ledge {
    /// How far it is down to the ground, unless there is none below.
    pub drop: Option<f32>,
    /// Where one would come down who stepped off: on the navmesh, if that is near.
    pub landing: Option<[f32; 3]>,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// The ledge at a point of the navmesh's edge that has this normal, both in the navmesh's axes.
    pub(super) fn ledge_at(&self, point: [f32; 3], normal: [f32; 3]) -> Option<Ledge> {
        let world = self.nav.world();
        let agent = &world.agents[self.nav.agent_number()];
        let cell_size = world.settings().cell_size();
        // The ledges are on the edge of the navmesh as it was baked.
        let more = self.nav.agent_size().radius() - agent.size.radius();
        let edge = (Vec3::from(point) - Vec3::from(normal) * more).to_array();
        let extents = [cell_size / 4.0 + more / 10.0, agent.size.height() / 2.0 + more];
        let places =
            world.scene.plan.layouts.tiling.near([edge; 2], (cell_size + more).into()).places();
        let near = places
            .filter_map(|place| agent.ledges.get(&place))
            .flat_map(|own| own.ledges.near(edge.into(), Vec3::from(normal).xz(), extents));
        let (_, stretch) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
        let landing = stretch.landing(edge.into()).map(|landing| {
            let sideways = self.nav.agent_size().radius() + 2.0 * cell_size;
            let extents = [sideways, agent.size.climb() + world.settings().cell_height(), sideways];
            let on_mesh = self.nav.mesh().nearest(landing, extents, self.filter);
            self.feet(on_mesh.map_or(landing.into(), |location| location.point()))
        });
        Some(Ledge {
            drop: landing.map(|landing| self.feet(point).y - landing.y),
            landing: landing.map(|landing| self.nav.frame().to_user(landing)),
        })
    }
}
