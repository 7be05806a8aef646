//! The floor under a point, and rays against the level itself.

use crate::ground::Ground;
use crate::{ErrorKind, Filter, Nav, Query, RayHit, Result, detour};

/// How many agent heights the real floor may be from the navmesh.
const FURTHEST_FLOOR: f32 = 8.0;

impl<F: Filter + ?Sized> Query<'_, F> {
    /// The floor straight below or above a point, within the extents' height.
    ///
    /// A navmesh floats up to a cell height over the floor. If the bake
    /// [kept the ground](crate::Settings::with_keep_ground), this is the level's own triangle
    /// instead, and is also found in the margin beside walls that the navmesh leaves out.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no floor there that the filter passes.
    pub fn ground(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        let point = point.into();
        let (at @ [x, y, z], reach) = (self.nav.to_mesh(point)?, self.extents()?[1]);
        let slack = self.slack(at);
        let on_mesh = match self.nav.mesh().nearest(at, [slack, reach, slack], self.filter) {
            Ok(location) => Some(self.floor_under([x, location.point()[1], z])),
            Err(error) if error.kind() == detour::ErrorKind::OffMesh => None,
            Err(error) => return Err(error.into()),
        };
        let gap = |height: f32| (height - y).abs();
        let exact = self.exact().and_then(|ground| {
            let floors = [y - reach, y + reach]
                .into_iter()
                .filter_map(|limit| ground.floor_between(at, limit));
            floors.min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
        });
        // The navmesh knows which faces are buried. It is passed over only for a floor a storey nearer.
        let height = match (on_mesh, exact) {
            (Some(on_mesh), Some(exact))
                if gap(exact) < gap(on_mesh)
                    && (exact - on_mesh).abs() > self.nav.agent_size().height() =>
            {
                Some(exact)
            }
            _ => on_mesh.or(exact),
        };
        height
            .map(|height| self.nav.frame().to_user([x, height, z]))
            .ok_or_else(|| self.off_mesh("no floor below or above", point))
    }

    pub(super) fn exact(&self) -> Option<&Ground> {
        self.nav.world().scene.ground.as_ref().filter(|_| self.options.exact_ground)
    }

    /// The real floor's height at a point of the navmesh, or else the point's own.
    #[inline]
    pub(super) fn floor_under(&self, [x, y, z]: [f32; 3]) -> f32 {
        let Some(ground) = self.exact() else { return y };
        // On a stair the navmesh cuts through the steps. The agent's headroom is free of other floors.
        let size = self.nav.agent_size();
        let above = size.climb().max(size.height() / 2.0).min(size.height() * 0.9);
        let (top, bottom) = (y + above, y - size.climb() - size.height());
        ground
            .floor_between([x, top, z], bottom)
            .or_else(|| self.distant_floor(ground, [x, y, z], [bottom, top]))
            .unwrap_or(y)
    }

    /// The floor of a navmesh that cuts through a hill or spans a dip, as one with coarse detail
    /// does. There is none between the `searched` heights.
    #[cold]
    fn distant_floor(
        &self,
        ground: &Ground,
        [x, y, z]: [f32; 3],
        searched: [f32; 2],
    ) -> Option<f32> {
        // The navmesh may lie on something too steep to count as a floor, such as rubble.
        if ground
            .cast([x, searched[1], z], [x, searched[0], z], false)
            .is_some_and(|hit| hit.point[1] <= y)
        {
            return None;
        }
        let reach = self.nav.agent_size().height() * FURTHEST_FLOOR;
        let is_this_storeys = |&height: &f32| {
            let slack = self.slack([x, height, z]);
            let nearest =
                self.nav.mesh().nearest([x, height, z], [slack, reach, slack], self.filter);
            nearest.is_ok_and(|nearest| {
                (nearest.point()[1] - y).abs() <= self.nav.settings().cell_height()
            })
        };
        let floors = [y - reach, y + reach].map(|limit| ground.floor_between([x, y, z], limit));
        floors
            .into_iter()
            .flatten()
            .filter(is_this_storeys)
            .min_by(|a, b| (a - y).abs().total_cmp(&(b - y).abs()))
    }

    /// Room for the rounding of a point on the navmesh's very edge.
    fn slack(&self, [x, _, z]: [f32; 3]) -> f32 {
        (x.abs().max(z.abs()) * f32::EPSILON * 4.0).max(self.nav.settings().cell_size() * 1e-3)
    }
}

impl Nav {
    /// Where the segment between two points first meets the level's triangles, walls and ceilings
    /// included and from either side: a line of sight. Obstacles are not in its way.
    ///
    /// # Errors
    /// The bake did not [keep the ground](crate::Settings::with_keep_ground), or a point is not finite.
    #[doc(alias = "raycastMesh")]
    pub fn raycast_level(
        &self,
        from: impl Into<[f32; 3]>,
        to: impl Into<[f32; 3]>,
    ) -> Result<Option<RayHit>> {
        let ground = self.world().scene.ground.as_ref();
        let ground = ground.ok_or_else(|| {
            ErrorKind::NotKept.because(
                "this navmesh has none of the level's triangles; bake it with --keep-ground",
            )
        })?;
        let hit = ground.cast(self.to_mesh(from)?, self.to_mesh(to)?, false);
        Ok(hit.map(|hit| RayHit {
            t: hit.fraction,
            point: self.frame().to_user(hit.point),
            normal: self.frame().to_user(hit.normal),
        }))
    }
}
