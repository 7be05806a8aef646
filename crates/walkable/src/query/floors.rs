//! The level's own floors, which the navmesh only comes near.
//!
//! A navmesh may float a cell height over level ground. It cuts through stairs and hills, and lies right
//! across cracks. So its height says which floor is meant, and the triangles say where that is.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::detour::{AgentSize, Polygon};
use crate::scene::Scene;
use crate::{Filter, Nav};

/// How many agent heights the real floor may be from the navmesh.
const FURTHEST_FLOOR: f32 = 8.0;
/// How many cells the navmesh may reach beyond the edge of its floor.
const OVERHANG: f32 = 2.0;

/// Where a plumb line meets something to stand on.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) height: f32,
    /// How much it rises for each unit of distance, the steepest way.
    pub(super) slope: f32,
}

impl Floor {
    pub(super) fn level(height: f32) -> Self {
        Self { height, slope: 0.0 }
    }
}

/// How far a floor counts as being from a point. Points are often given well above their floor,
/// such as a body's middle, and seldom below it.
pub(super) fn remoteness(point: f32, floor: f32) -> f32 {
    (point - floor).max(3.0 * (floor - point))
}

/// The kept triangles, as one agent meets them. Points are in the navmesh's axes.
#[derive(Clone, Copy)]
pub(super) struct Floors<'a> {
    nav: &'a Nav,
    pub(super) scene: &'a Scene,
    size: AgentSize,
    cell_size: f32,
    cell_height: f32,
    /// How far above the navmesh what is too steep to walk on may be underfoot. Voxels have it in
    /// them, and the exact bake steps over it.
    rubble: f32,
}

/// Passes even a shut door.
struct AnyGround;

impl Filter for AnyGround {
    fn passes(&self, _: Polygon<'_>) -> bool {
        true
    }
}

impl<'a> Floors<'a> {
    /// `None` if the triangles were not kept.
    #[inline]
    pub(super) fn of(nav: &'a Nav) -> Option<Self> {
        let settings = nav.settings();
        settings.keep_ground().then(|| Self {
            nav,
            scene: &nav.world().scene,
            size: nav.agent_size(),
            cell_size: settings.cell_size(),
            cell_height: settings.cell_height(),
            rubble: if settings.exact_radius() {
                nav.agent_size().climb().max(settings.cell_height())
            } else {
                settings.cell_height()
            },
        })
    }

    /// How far below and above the navmesh its floor is looked for. On a stair the navmesh cuts
    /// through the steps, and the agent's headroom is free of other floors.
    #[inline]
    pub(super) fn window(&self) -> [f32; 2] {
        let Self { size, .. } = self;
        [
            size.climb() + size.height(),
            size.climb().max(size.height() / 2.0).min(size.height() * 0.9),
        ]
    }

    /// The height of the feet of one who stands at a point of the navmesh.
    #[inline]
    pub(super) fn under(&self, point: Vec3) -> f32 {
        let [below, above] = self.window();
        let top = point.y + above;
        let floor = self.highest(point.xz(), point.y - below..=top, point.y + self.rubble);
        let floor = floor.or_else(|| self.distant(point));
        // What is steeper than 45 degrees may be the side of a crack.
        let usual_gap = |slope: f32| {
            self.cell_height * 1.01 + if slope <= 1.0 { slope * 2.0 * self.cell_size } else { 0.0 }
        };
        match floor {
            Some(floor) if point.y - floor.height <= usual_gap(floor.slope) => floor.height,
            _ => self.over_a_drop(point, floor.map(|floor| floor.height), top),
        }
    }

    /// The navmesh is unusually high over the `floor`: it may span a crack, or overhang an edge.
    fn over_a_drop(&self, point: Vec3, floor: Option<f32>, top: f32) -> f32 {
        let lowest = point.y - self.size.climb() - 2.0 * self.cell_height;
        let bottom = floor.unwrap_or(f32::MIN);
        let Some(rim) = self.nearest_rim(point.xz(), bottom, lowest..=top, |_| true) else {
            return floor.unwrap_or(point.y);
        };
        let is_off_a_ledge =
            rim.y - bottom > self.size.climb() && (rim.y - point.y).abs() < point.y - bottom;
        // Feet go down into a groove that is no deeper than this, however narrow it is.
        let groove = (self.size.radius() / 2.0).min(self.rubble);
        match self.across_a_crack(point.xz(), bottom, rim, top) {
            Some(height) if height - bottom > groove => height,
            None if is_off_a_ledge => rim.y,
            _ => bottom,
        }
    }

    /// The first floor from a point down to the height `bottom`. Nothing falls through a crack.
    pub(super) fn below(&self, point: Vec3, bottom: f32) -> Option<Floor> {
        let mut floor = self.highest(point.xz(), bottom..=point.y, point.y);
        // A grate may lie over another.
        loop {
            let height = floor.map_or(f32::MIN, |floor| floor.height);
            let rim = self.nearest_rim(point.xz(), height, height.max(bottom)..=point.y, |_| true);
            match rim.and_then(|rim| self.across_a_crack(point.xz(), height, rim, point.y)) {
                Some(height) => floor = Some(Floor::level(height)),
                None => return floor,
            }
        }
    }

    /// The floor that any point belongs to, within `reach` of it.
    pub(super) fn near(&self, point: Vec3, reach: f32) -> Option<Floor> {
        // A point on a floor may have been rounded to just under it.
        let top = point.y + self.cell_height * 0.01;
        let below = self.below(point.with_y(top), point.y - reach);
        let above = self.lowest(point.xz(), top..=point.y + reach);
        let remoteness = |floor: &Floor| remoteness(point.y, floor.height);
        below.into_iter().chain(above).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
    }

    /// The same for a point that is over no crack.
    #[inline]
    pub(super) fn straight(&self, point: Vec3, reach: f32) -> Option<f32> {
        let mut best: Option<f32> = None;
        self.for_each(point.xz(), point.y - reach..=point.y + reach, |Floor { height, .. }, _| {
            if best.is_none_or(|best| remoteness(point.y, height) < remoteness(point.y, best)) {
                best = Some(height);
            }
        });
        best
    }

    /// The steepest slope that the agent walks.
    pub(super) fn steepest(&self) -> f32 {
        libm::tanf(self.nav.settings().agent_slope().min(75.0).to_radians())
    }

    /// Visits what faces up on a plumb line, and tells whether it is walkable.
    #[inline]
    fn for_each(
        &self,
        place: Vec2,
        heights: RangeInclusive<f32>,
        mut visit: impl FnMut(Floor, bool),
    ) {
        let at = |height: &f32| Vec3::new(place.x, *height, place.y);
        self.scene.for_each_floor([at(heights.start()), at(heights.end())], &mut |facet| {
            if let Some(height) = facet.height(place).filter(|height| heights.contains(height)) {
                visit(Floor { height, slope: facet.gradient().length() }, facet.is_walkable());
            }
        });
    }

    /// What is not walkable counts only up to `steep_top`.
    #[inline]
    fn highest(&self, place: Vec2, heights: RangeInclusive<f32>, steep_top: f32) -> Option<Floor> {
        let mut best: Option<Floor> = None;
        self.for_each(place, heights, |floor, is_walkable| {
            let counts = is_walkable || floor.height <= steep_top;
            if counts && best.is_none_or(|best| floor.height > best.height) {
                best = Some(floor);
            }
        });
        best
    }

    fn lowest(&self, place: Vec2, heights: RangeInclusive<f32>) -> Option<Floor> {
        let mut best: Option<Floor> = None;
        self.for_each(place, heights, |floor, _| {
            if best.is_none_or(|best| floor.height < best.height) {
                best = Some(floor);
            }
        });
        best
    }

    /// The floor of a navmesh that cuts deep through a hill or spans a dip, as one with coarse
    /// detail does: the nearest that is not another storey's.
    #[cold]
    fn distant(&self, point: Vec3) -> Option<Floor> {
        let reach = self.size.height() * FURTHEST_FLOOR;
        let is_this_storeys = |floor: &Floor| {
            let nearest =
                self.nav.mesh().nearest(point.with_y(floor.height), [0.0, reach, 0.0], &AnyGround);
            nearest.is_ok_and(|nearest| (nearest.point()[1] - point.y).abs() <= self.cell_height)
        };
        let below = self.highest(point.xz(), point.y - reach..=point.y, point.y);
        let above = self.lowest(point.xz(), point.y..=point.y + reach);
        let gap = |floor: &Floor| (floor.height - point.y).abs();
        below
            .into_iter()
            .chain(above)
            .filter(is_this_storeys)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The nearest walkable point that is a step up from the `floor` at a place, and not just uphill.
    fn nearest_rim(
        &self,
        place: Vec2,
        floor: f32,
        heights: RangeInclusive<f32>,
        wanted: impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        let least_rise = self.cell_height * 0.1;
        let lowest = heights.start().max(floor + least_rise);
        let mut reach = OVERHANG * self.cell_size;
        let bounds = [(-reach, lowest), (reach, *heights.end())]
            .map(|(offset, y)| Vec3::new(place.x + offset, y, place.y + offset));
        let mut steepest = None;
        let mut nearest = None;
        self.scene.for_each_floor(bounds, &mut |facet| {
            if !facet.reaches(lowest, *heights.end()) {
                return;
            }
            let Some(rim) = facet.nearest_on_outline(place).filter(|_| facet.is_walkable()) else {
                return;
            };
            let distance = rim.xz().distance(place);
            if distance <= reach
                && (lowest..=*heights.end()).contains(&rim.y)
                && rim.y - floor
                    > least_rise + distance * *steepest.get_or_insert_with(|| self.steepest())
                && wanted(rim)
            {
                reach = distance;
                nearest = Some(rim);
            }
        });
        nearest
    }

    /// If a place lies between this rim and another, at most a cell away, the height of the lower.
    fn across_a_crack(&self, place: Vec2, floor: f32, rim: Vec3, top: f32) -> Option<f32> {
        let to_rim = rim.xz() - place;
        let is_opposite = |other: Vec3| {
            let offset = other.xz() - place;
            offset.dot(to_rim) <= -0.7 * offset.length() * to_rim.length()
                && offset.length() + to_rim.length() <= self.cell_size
        };
        let heights = rim.y - self.size.climb()..=top.min(rim.y + self.size.climb());
        Some(self.nearest_rim(place, floor, heights, is_opposite)?.y.min(rim.y))
    }
}
