//! Colors for islands. There are more islands than colors, so those that lie near each other, seen
//! from above, get the first choice of different ones.

use std::cmp::Reverse;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::palette::{Color, DISTINCT};
use crate::detour::NavMesh;

/// The navmesh is cut into this many squares along each side. Islands that reach into the same
/// square, or two that touch, are neighbors.
const SQUARES: usize = 96;

/// Each island's color, by its number.
pub(super) fn island_colors(mesh: &NavMesh) -> Vec<Color> {
    let [low, high] = mesh.bounds().unwrap_or_default().map(|corner| Vec3::from(corner).xz());
    let side = (high - low).max_element() / SQUARES as f32;
    let square = |at: Vec2| ((at - low) / side).to_array().map(|it| (it as usize).min(SQUARES - 1));
    let mut covered = vec![Vec::new(); mesh.island_count()];
    for polygon in mesh.polygons() {
        let Some(island) = polygon.island() else { continue };
        let corners = || polygon.edges().map(|edge| Vec3::from(edge.start).xz());
        let [west, north] = square(corners().fold(high, Vec2::min) - side / 2.0);
        let [east, south] = square(corners().fold(low, Vec2::max) + side / 2.0);
        let rows = (north..=south).map(|row| row * SQUARES);
        covered[island].extend(rows.flat_map(|start| start + west..=start + east));
    }
    for squares in &mut covered {
        squares.sort_unstable();
        squares.dedup();
    }

    let mut largest_first = Vec::from_iter(0..covered.len());
    largest_first.sort_by_key(|&island| Reverse(covered[island].len()));
    let mut taken = vec![[false; DISTINCT.len()]; SQUARES * SQUARES];
    let mut uses = [0; DISTINCT.len()];
    let mut colors = vec![DISTINCT[0]; covered.len()];
    for island in largest_first {
        let clashes = |color: usize| covered[island].iter().filter(|&&at| taken[at][color]).count();
        let color = (0..DISTINCT.len()).min_by_key(|&it| (clashes(it), uses[it])).unwrap_or(0);
        covered[island].iter().for_each(|&at| taken[at][color] = true);
        uses[color] += 1;
        colors[island] = DISTINCT[color];
    }
    colors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Level, Settings};

    #[test]
    fn neighbors_differ_where_there_are_more_islands_than_colors() {
        // As many in a row as there are colors, so that counting through them would repeat each column's.
        let places = (0..DISTINCT.len()).flat_map(|x| (0..DISTINCT.len()).map(move |z| [x, z]));
        let corner = |[x, z]: [usize; 2], [dx, dz]: [f32; 2]| {
            [x as f32 * 6.0 + dx, 0.0, z as f32 * 6.0 + dz]
        };
        let slab = [[0.0, 0.0], [0.0, 5.9], [5.9, 5.9], [5.9, 0.0]];
        let vertices = Vec::from_iter(places.clone().flat_map(|at| slab.map(|it| corner(at, it))));
        let starts = (0..vertices.len() as u32).step_by(4);
        let triangles =
            Vec::from_iter(starts.flat_map(|it| [[it, it + 1, it + 2], [it, it + 2, it + 3]]));
        let level = Level::from_triangles(vertices, triangles).unwrap();
        let nav = crate::bake(&level, &Settings::default().with_as_is(true)).unwrap();
        let colors = island_colors(nav.mesh());
        assert_eq!(colors.len(), DISTINCT.len().pow(2));
        let color = |at| {
            let found =
                nav.mesh().nearest(corner(at, [3.0; 2]), [1.0; 3], &crate::StandardFilter::new());
            colors[nav.mesh().polygon(found.unwrap().polygon()).unwrap().island().unwrap()]
        };
        for [x, z] in places.filter(|&[x, z]| x > 0 && z > 0) {
            assert!(
                [[x - 1, z], [x, z - 1]].into_iter().all(|other| color(other) != color([x, z]))
            );
        }
    }
}
