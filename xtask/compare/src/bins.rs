//! Sorts triangles into tiles for the peers that leave this to their caller.

use crate::scene::Scene;

/// Each tile's triangles and their areas, in file order.
pub struct Bins<'a> {
    all: (&'a [[u32; 3]], Vec<u8>),
    /// Empty for a level that is one tile.
    tiles: Vec<(Vec<[u32; 3]>, Vec<u8>)>,
    across: u32,
}

impl<'a> Bins<'a> {
    pub fn new(scene: &'a Scene, areas: Vec<u8>) -> Self {
        let layout = &scene.layout;
        let vertices = scene.level.vertices();
        let [across, down] = layout.tile_counts();
        let origin = layout.bounds()[0];
        let mut bins = Self { all: (scene.level.triangles(), areas), tiles: Vec::new(), across };
        if layout.tile_cells().is_none() {
            return bins;
        }
        bins.tiles.resize_with((across * down) as usize, Default::default);
        // The border, and a spare cell for rounding.
        let cells = scene.settings().agent_radius_cells() + 4;
        let margin = cells as f32 * scene.settings().cell_size();
        let per_unit = layout.tile_size()[0].recip();
        for (&triangle, &area) in bins.all.0.iter().zip(&bins.all.1) {
            let reach = |axis: usize, count: u32| {
                let [a, b, c] = triangle.map(|at| vertices[at as usize][axis] - origin[axis]);
                let low = a.min(b).min(c) - margin;
                let high = a.max(b).max(c) + margin;
                (low * per_unit) as u32..((high * per_unit) as u32 + 1).min(count)
            };
            let columns = reach(0, across);
            for z in reach(2, down) {
                for x in columns.clone() {
                    let tile = &mut bins.tiles[(z * across + x) as usize];
                    tile.0.push(triangle);
                    tile.1.push(area);
                }
            }
        }
        bins
    }

    pub fn get(&self, [x, z]: [u32; 2]) -> (&[[u32; 3]], &[u8]) {
        match self.tiles.get((z * self.across + x) as usize) {
            Some((triangles, areas)) => (triangles, areas),
            None => (self.all.0, &self.all.1),
        }
    }
}
