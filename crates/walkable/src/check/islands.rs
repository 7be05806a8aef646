//! The size and the place of each island.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::detour::collections::DisjointSets;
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

    /// Which islands have this area, or lie between two that do, as the landings of a stair, if
    /// these pairs were joined.
    pub(super) fn worth_reaching(&self, least_area: f32, pairs: &[[usize; 2]]) -> Vec<bool> {
        let is_large = |island: usize| self.0[island].area >= least_area;
        let mut groups = DisjointSets::new(self.0.len());
        for &[first, second] in pairs {
            if !is_large(first) && !is_large(second) {
                groups.join(first, second);
            }
        }
        let mut large_beside = vec![BTreeSet::new(); self.0.len()];
        for [from, to] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            if is_large(to) {
                large_beside[groups.lowest(from)].insert(to);
            }
        }
        let is_worth = |island| is_large(island) || large_beside[groups.lowest(island)].len() > 1;
        (0..self.0.len()).map(is_worth).collect()
    }
}
