//! Triangulates again the faces that a fan gets wrong.

use std::ops::Range;

use earcut::Earcut;

use crate::geometry::{self, Vector, corners, dot, normal};

/// A triangle lower than this share of its length is three corners in a line, moved by the file's rounding.
const SLIVER: f64 = 1e-3;

/// Replaces each fan that folds over itself. Returns the triangles that the new ones left unused.
///
/// A fan that does not fold covers exactly its face, convex or not, so it stays as RecastDemo has it.
pub(super) fn mend(
    vertices: &[[f32; 3]],
    triangles: &mut [[u32; 3]],
    fans: &[Range<u32>],
) -> Vec<Range<usize>> {
    let mut earcut = Earcut::new();
    let mut spare = Vec::new();
    for range in fans {
        let (start, end) = (range.start as usize, range.end as usize);
        let fan = &mut triangles[start..end];
        let facing = fan
            .iter()
            .map(|&triangle| normal(corners(vertices, triangle)))
            .fold([0.0; 3], geometry::add);
        if !fan.iter().any(|&triangle| is_folded(corners(vertices, triangle), facing)) {
            continue;
        }
        let ears = clip_ears(&mut earcut, vertices, fan, facing);
        // An outline that crosses itself may have no triangulation; its fan is then as good as any.
        if (1..=fan.len()).contains(&ears.len()) {
            fan[..ears.len()].copy_from_slice(&ears);
            spare.extend(Some(start + ears.len()..end).filter(|unused| !unused.is_empty()));
        }
    }
    spare
}

fn is_folded(triangle: [Vector; 3], facing: Vector) -> bool {
    let backwards = -dot(normal(triangle), facing);
    if backwards <= 0.0 {
        return false;
    }
    let base = geometry::longest_edge(triangle);
    let height = backwards / geometry::length(facing) / base;
    height > SLIVER * base + geometry::length(triangle[0]) * f64::from(f32::EPSILON)
}

fn clip_ears(
    earcut: &mut Earcut<f64>,
    vertices: &[[f32; 3]],
    fan: &[[u32; 3]],
    facing: Vector,
) -> Vec<[u32; 3]> {
    let outline: Vec<u32> =
        fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])).collect();
    let axis = geometry::main_axis(facing);
    let flatten =
        |&corner: &u32| [1, 2].map(|step| f64::from(vertices[corner as usize][(axis + step) % 3]));
    let mut ears: Vec<usize> = Vec::new();
    earcut.earcut(outline.iter().map(flatten), &[], &mut ears);
    let wind_as_face = |ear: &[usize; 3]| {
        let [a, b, c] = ear.map(|corner| outline[corner]);
        if normal(corners(vertices, [a, b, c]))[axis] * facing[axis] < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    ears.as_chunks().0.iter().map(wind_as_face).collect()
}
