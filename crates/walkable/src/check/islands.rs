//! The size and the place of each island.

use glam::Vec3;

use crate::detour::{Location, NavMesh, Polygon};
use crate::places::{Bounds, bounds_of, union};

pub(super) struct Island {
    /// Seen from above.
    pub(super) area: f32,
    pub(super) bounds: Bounds,
    /// The middle of its largest polygon.
    pub(super) heart: Location,
    largest: f32,
}

/// By their numbers.
pub(super) struct Islands(pub(super) Vec<Island>);

pub(super) fn island_of(polygon: Polygon<'_>) -> usize {
    polygon.island().unwrap_or_default()
}

impl Islands {
    pub(super) fn new(mesh: &NavMesh) -> Self {
        let mut islands: Vec<Option<Island>> = (0..mesh.island_count()).map(|_| None).collect();
        for polygon in mesh.polygons() {
            let from_first = |point: [f32; 3]| Vec3::from(point) - Vec3::from(polygon.vertex(0));
            let area: f32 = polygon
                .edges()
                .map(|it| from_first(it.start).cross(from_first(it.end)).y / 2.0)
                .sum();
            let bounds = bounds_of(polygon.vertices());
            let heart = || polygon.closest_point(polygon.center());
            let island = islands[island_of(polygon)].get_or_insert_with(|| Island {
                area: 0.0,
                bounds,
                heart: heart(),
                largest: area,
            });
            island.area += area;
            island.bounds = union(island.bounds, bounds);
            if area > island.largest {
                island.largest = area;
                island.heart = heart();
            }
        }
        Self(islands.into_iter().flatten().collect())
    }
}
