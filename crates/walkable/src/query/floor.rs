//! The floor under a point.

use glam::Vec3;

use crate::kept::Scene;
use crate::kept::ground::Targets;
use crate::{ErrorKind, Filter, Query, Result, detour};

/// How many agent heights the real floor may be from the navmesh.
const FURTHEST_FLOOR: f32 = 8.0;

impl<F: Filter + ?Sized> Query<'_, F> {
    /// The floor straight below or above a point, within the extents' height.
    ///
    /// A navmesh floats a cell height over the floor, or a few on a slope. If the bake
    /// [kept the ground](crate::Settings::with_keep_ground), this is the level's own triangle
    /// instead, and is also found in the margin beside walls that the navmesh leaves out.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no floor there that the filter passes.
    pub fn ground(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        let point = point.into();
        let at @ [x, y, z] = self.nav.to_mesh(point)?;
        let reach = self.extents()?[1];
        self.nav.require_loaded(at, 0.0)?;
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
                .filter_map(|limit| ground.height_between(at, limit, Targets::Floors));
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

    /// The first floor straight down from a point, however far, as for something that falls.
    ///
    /// Unless the bake [kept the ground](crate::Settings::with_keep_ground), only the navmesh counts
    /// as floor, so beside a wall or a ledge this can be the storey below.
    ///
    /// # Errors
    /// [`ErrorKind::OffMesh`] if there is no floor below.
    pub fn ground_below(&self, point: impl Into<[f32; 3]>) -> Result<[f32; 3]> {
        /// The largest coordinate that a navmesh takes.
        const DEEPEST: f32 = 1e18;
        let point = point.into();
        let at @ [x, y, z] = self.nav.to_mesh(point)?;
        self.nav.require_loaded(at, 0.0)?;
        let cell_height = self.nav.settings().cell_height();
        // Feet that stand on the real floor are under the navmesh.
        let top = y + self.nav.agent_size().climb().clamp(2.0 * cell_height, 3.0 * cell_height);
        let slack = self.slack(at);
        let mut on_mesh = None;
        self.nav.mesh().polygons_in_box(
            [x, 0.0, z],
            [slack, DEEPEST, slack],
            self.filter,
            |it| {
                let nearest = Vec3::from(it.closest_point(at).point());
                if nearest.with_y(y).distance(at.into()) <= slack && nearest.y <= top {
                    on_mesh = Some(nearest.y.max(on_mesh.unwrap_or(f32::MIN)));
                }
            },
        )?;
        let exact = self.exact().and_then(|ground| {
            let [low, high] = ground.reach.map(|corner| corner[1]);
            let from = [x, y.min(high) + cell_height / 2.0, z];
            ground.height_between(from, low.min(y) - cell_height, Targets::Floors)
        });
        let height = exact.or(on_mesh).ok_or_else(|| {
            ErrorKind::OffMesh.because(format_args!(
                "there is no floor anywhere below {point:?}; check the point's axes and units, and the filter"
            ))
        })?;
        Ok(self.nav.frame().to_user([x, height, z]))
    }

    pub(super) fn exact(&self) -> Option<&Scene> {
        (self.options.exact_ground && self.nav.settings().keep_ground())
            .then(|| &self.nav.world().scene)
    }

    /// The real floor's height at a point of the navmesh, or else the point's own.
    #[inline]
    pub(super) fn floor_under(&self, [x, y, z]: [f32; 3]) -> f32 {
        let Some(ground) = self.exact() else { return y };
        // On a stair the navmesh cuts through the steps. The agent's headroom is free of other floors.
        let size = self.nav.agent_size();
        let above = size.climb().max(size.height() / 2.0).min(size.height() * 0.9);
        let top = y + above;
        let bottom = y - size.climb() - size.height();
        ground
            .height_between([x, top, z], bottom, Targets::Floors)
            .or_else(|| self.distant_floor(ground, [x, y, z], [bottom, top]))
            .unwrap_or(y)
    }

    /// The floor of a navmesh that cuts through a hill or spans a dip, as one with coarse detail
    /// does. There is none between the `searched` heights.
    #[cold]
    fn distant_floor(
        &self,
        ground: &Scene,
        [x, y, z]: [f32; 3],
        searched: [f32; 2],
    ) -> Option<f32> {
        // The navmesh may lie on something too steep to count as a floor, such as rubble.
        if ground
            .height_between([x, searched[1], z], searched[0], Targets::All)
            .is_some_and(|height| height <= y)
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
        let floors = [y - reach, y + reach]
            .map(|limit| ground.height_between([x, y, z], limit, Targets::Floors));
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
