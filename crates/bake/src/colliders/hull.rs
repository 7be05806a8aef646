//! The convex hull of some points, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! With floats, points that all but lie in a face can tangle the hull. So sides are told on a fine grid
//! of whole numbers, where the arithmetic is exact.

use glam::{I64Vec3, Vec3};
use rustc_hash::FxHashMap;

use super::Mesh;
use crate::places::bounds_of;

/// Along each axis. Any product of three differences fits 64 bits.
const STEPS: i64 = 1 << 19;

struct Face {
    corners: [u32; 3],
    normal: I64Vec3,
    /// The points beyond it that no other face has.
    outside: Vec<u32>,
    is_gone: bool,
}

struct Hull {
    points: Vec<I64Vec3>,
    faces: Vec<Face>,
    /// The face that has each edge, in its direction.
    owners: FxHashMap<[u32; 2], usize>,
}

pub(super) fn hull(given: &[[f32; 3]]) -> Mesh<'_> {
    let [low, high] = bounds_of(given.iter().copied()).map(|it| Vec3::from(it).as_dvec3());
    let on_grid =
        |&point| ((Vec3::from(point).as_dvec3() - low) / (high - low) * STEPS as f64).as_i64vec3();
    let points = given.iter().map(on_grid).collect();
    let mut hull = Hull { points, faces: Vec::new(), owners: FxHashMap::default() };
    hull.start();
    let mut face = 0;
    while face < hull.faces.len() {
        hull.grow_from(face);
        face += 1;
    }
    let is_given = |corners: &[u32; 3]| corners.iter().all(|&it| (it as usize) < given.len());
    let faces = hull.faces.iter().filter(|face| !face.is_gone);
    let mut triangles = Vec::from_iter(faces.map(|face| face.corners).filter(is_given));
    if hull.points.len() > given.len() {
        triangles.extend(triangles.clone().into_iter().map(|[a, b, c]| [a, c, b]));
    }
    (given.into(), triangles.into())
}

impl Hull {
    /// Begins with a tetrahedron. Points in one plane get an apex for that, and those in one line no face.
    fn start(&mut self) {
        let count = self.points.len() as u32;
        let farthest = |distance: &dyn Fn(I64Vec3) -> i64| {
            (0..count).max_by_key(|&it| distance(self.point(it))).unwrap_or(0)
        };
        let a = farthest(&|point| (point.x * 2 * STEPS + point.y) * 2 * STEPS + point.z);
        let first = self.point(a);
        let b = farthest(&|point| point.distance_squared(first));
        let across = |point: I64Vec3| (self.point(b) - first).cross(point - first);
        let c = farthest(&|point| across(point).abs().max_element());
        let normal = across(self.point(c));
        let mut d = farthest(&|point| normal.dot(point - first).abs());
        if normal == I64Vec3::ZERO {
            return;
        }
        if normal.dot(self.point(d) - first) == 0 {
            self.points.push(first + normal.signum() * STEPS / 2);
            d = count;
        }
        let [b, c] = if normal.dot(self.point(d) - first) < 0 { [b, c] } else { [c, b] };
        self.add_faces(&[[a, b, c], [b, a, d], [c, b, d], [a, c, d]], (0..count).collect());
    }

    fn point(&self, number: u32) -> I64Vec3 {
        self.points[number as usize]
    }

    fn height(&self, face: usize, point: u32) -> i64 {
        let Face { corners, normal, .. } = self.faces[face];
        normal.dot(self.point(point) - self.point(corners[0]))
    }

    /// Each of the `points` goes to the first of the new faces that it is beyond.
    fn add_faces(&mut self, faces: &[[u32; 3]], points: Vec<u32>) {
        let first = self.faces.len();
        for &corners in faces {
            let [a, b, c] = corners.map(|it| self.point(it));
            self.owners.extend(edges(corners).map(|edge| (edge, self.faces.len())));
            let normal = (b - a).cross(c - a);
            self.faces.push(Face { corners, normal, outside: Vec::new(), is_gone: false });
        }
        for point in points {
            if let Some(face) = (first..self.faces.len()).find(|&it| self.height(it, point) > 0) {
                self.faces[face].outside.push(point);
            }
        }
    }

    /// Takes in the farthest point beyond a face, in place of all the faces that it sees.
    fn grow_from(&mut self, face: usize) {
        let outside = self.faces[face].outside.iter().copied();
        let Some(apex) = outside.max_by_key(|&point| self.height(face, point)) else { return };
        let (mut seen, mut cone, mut points) = (vec![face], Vec::new(), Vec::new());
        self.faces[face].is_gone = true;
        while let Some(face) = seen.pop() {
            points.append(&mut self.faces[face].outside);
            for [from, to] in edges(self.faces[face].corners) {
                let beyond = self.owners[&[to, from]];
                if self.height(beyond, apex) <= 0 {
                    cone.push([from, to, apex]);
                } else if !std::mem::replace(&mut self.faces[beyond].is_gone, true) {
                    seen.push(beyond);
                }
            }
        }
        self.add_faces(&cone, points);
    }
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shells::solid_triangles;

    #[test]
    fn it_is_closed_and_holds_every_point_also_where_many_lie_in_a_face() {
        let dice = &mut fastrand::Rng::with_seed(1);
        for (count, steps) in [(4, 999), (30, 3), (300, 5), (2000, 999)].repeat(5) {
            let points =
                Vec::from_iter((0..count).map(|_| [(); 3].map(|()| dice.u32(..steps) as f32)));
            let (_, triangles) = hull(&points);
            assert!(
                triangles.len() >= 4 && !solid_triangles(&points, &triangles, 0).contains(&false)
            );
            for [a, b, c] in triangles.iter().map(|it| it.map(|at| Vec3::from(points[at as usize])))
            {
                let normal = (b - a).cross(c - a).normalize_or_zero();
                assert!(points.iter().all(|&it| normal.dot(Vec3::from(it) - a) < 1e-2));
            }
        }
    }

    #[test]
    fn points_in_a_plane_give_both_its_sides_and_those_in_a_line_nothing() {
        let square = [[0.0, 1.0, 0.0], [2.0, 1.0, 0.0], [1.0; 3], [2.0, 1.0, 2.0], [0.0, 1.0, 2.0]];
        assert_eq!(hull(&square).1.len(), 4);
        assert_eq!(hull(&[[0.0; 3], [1.0; 3], [2.0; 3], [2.0; 3]]).1.len(), 0);
    }
}
