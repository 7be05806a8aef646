//! Finds new ground for a mover whose own has been taken, on its side of every wall.
//!
//! A mover does not know what the navmesh was like before. But an obstacle that it is inside must have
//! come since it last moved, so the ground without those is the ground as it was.

use glam::{Vec3, Vec3Swizzles};

use super::place::Placer;
use crate::scene::placed::Placed;
use crate::{Filter, Nav, Query, Result, slide};

impl<F: Filter + ?Sized> Query<'_, F> {
    /// Checks a mover against the navmesh, and gives it new ground if it needs that.
    pub(super) fn place_again(&self, mover: &mut slide::Mover) -> Result<()> {
        let (nav, at) = (self.nav, mover.position());
        if nav.mesh().polygon(mover.polygon()).is_err() {
            // It waits for a tile that has been unloaded.
            nav.require_loaded(at, 0.0)?;
        }
        match mover.place(nav.mesh(), self.filter) {
            Err(error) if error.kind() == slide::ErrorKind::OffMesh => {}
            placed => return Ok(placed.map(drop)?),
        }
        let before = nav.without_obstacles_on(at)?;
        // One that has grown stood on the narrower navmesh.
        for before in [nav.in_state_of(&before)?, before] {
            if mover.clone().place(before.mesh(), self.filter).is_ok() {
                let placed = mover.place_from(before.mesh(), nav.mesh(), self.filter);
                return placed.map(drop).map_err(|_| self.no_floor_left(at));
            }
        }
        // The level itself has changed, so only its walls can tell where the mover may go.
        let placed = self.floors().map(|_| Placer::new(self, at)?.place()).transpose()?.flatten();
        let placed = placed.filter(|it| it.is_on_storey).ok_or_else(|| self.no_floor_left(at))?;
        *mover = placed.location.into();
        Ok(())
    }

    fn no_floor_left(&self, at: [f32; 3]) -> crate::Error {
        crate::ErrorKind::OffMesh.because(format_args!(
            "the mover is off the mesh: no floor is left that it could get to from {:?}; \
             it carries on when its floor is back, or make a new mover elsewhere",
            self.nav.frame().to_user(at)
        ))
    }
}

impl Nav {
    /// This agent's own navmesh without the obstacles that its body is in at a point, as far as a mover is ever moved.
    fn without_obstacles_on(&self, at: [f32; 3]) -> Result<Self> {
        let (agent, mut before) = (self.agent_number(), self.for_agent_number(self.agent_number()));
        let (scene, size) = (&self.world().scene, before.agent_size());
        let tiling = &scene.plan.layouts.tiling;
        let holds_body = |it: &Placed| {
            let [bottom, top] = it.volume.bounds().map(|corner| corner[1]);
            // One that it stands against is not among them, whatever the rounding.
            it.obstacle.blocks()
                && (bottom - size.height()..top + size.climb()).contains(&at[1])
                && it.volume.comes_within(
                    (0.98 * size.radius()).max(f32::MIN_POSITIVE),
                    Vec3::from(at).xz(),
                )
        };
        let near = tiling.near([at; 2], (size.height() * slide::Mover::FARTHEST_PLACING).into());
        let mut places = std::collections::BTreeSet::new();
        let world = before.world_mut();
        for (id, obstacle) in scene.obstacles.at(tiling.place(at)) {
            if holds_body(obstacle) {
                places.extend(
                    world.places_in(
                        scene.plan.cut_places(obstacle.volume.bounds()).intersection(near),
                    ),
                );
                world.scene.obstacles.remove(id);
            }
        }
        let loaded = places.into_iter().filter(|place| world.unloaded.get(place).is_none());
        let cuts = loaded
            .map(|it| world.cut(&world.scene, agent, it, self.world().uncut_tiles(agent, it)?));
        let cuts = cuts.collect::<Result<_>>()?;
        world.put(agent, cuts)?;
        Ok(before)
    }
}
