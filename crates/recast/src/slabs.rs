//! Random levels for the tests that hold a fast path to its plain form.

use crate::{Baker, Heightfield, Settings, Triangles};

/// The voxels of some tilted slabs in a box. They overlap at steps of their own, so that a way
/// round a corner can end on another floor.
pub(crate) fn heap(seed: u64, count: u32, size: [f32; 3], settings: &Settings) -> Heightfield {
    let mut dice = fastrand::Rng::with_seed(seed);
    let side = size[0] / 2.0;
    let mut vertices = Vec::new();
    for _ in 0..count {
        let [x, y, z] = size.map(|size| dice.f32() * size);
        let corners = [[0.0, 0.0], [0.0, side], [side, 0.0]];
        vertices.extend(corners.map(|[east, north]| [x + east, y + dice.f32(), z + north]));
    }
    let faces: Vec<_> = (0..count).map(|face| [0, 1, 2].map(|at| 3 * face + at)).collect();
    let areas: Vec<_> = faces.iter().map(|_| [0, 5, 63, 63][dice.usize(..4)]).collect();
    let triangles = Triangles::new(&vertices, &faces).unwrap().with_areas(&areas).unwrap();
    Baker::new(triangles, settings).unwrap().rasterize([0, 0], &mut Default::default()).unwrap()
}
