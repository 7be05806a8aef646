//! The level's own triangles, kept for exact heights and for rays against the level.

mod tree;

use std::sync::Arc;

use glam::{DVec3, Vec3};
pub(crate) use tree::{Tree, Triangle};

use crate::{Level, recast};

/// Triangles that hold within a rectangle of the ground plane.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// The lowest and highest x and z.
    pub(crate) region: [[f32; 2]; 2],
    pub(crate) tree: Arc<Tree>,
}

/// The level, and after it the geometry that has replaced parts of it. Later layers hide earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ground {
    pub(crate) layers: Vec<Layer>,
}

/// Where a segment first meets the level.
pub(crate) struct GroundHit {
    pub(crate) fraction: f32,
    pub(crate) point: [f32; 3],
    /// Of unit length, and facing the segment's start.
    pub(crate) normal: [f32; 3],
}

impl Layer {
    fn new(level: &Level, surface: &recast::Surface<'_>, region: [[f32; 2]; 2]) -> Self {
        let triangles =
            level.triangles().iter().zip(surface.triangles()).map(|(&corners, (_, area))| {
                Triangle { corners, walkable: area != recast::UNWALKABLE }
            });
        Self { region, tree: Arc::new(Tree::new(level.vertices().to_vec(), triangles)) }
    }

    fn covers(&self, [x, z]: [f32; 2]) -> bool {
        let [low, high] = self.region;
        (low[0]..=high[0]).contains(&x) && (low[1]..=high[1]).contains(&z)
    }
}

impl Ground {
    pub(crate) fn new(level: &Level, surface: &recast::Surface<'_>) -> Self {
        Self { layers: vec![Layer::new(level, surface, [[f32::MIN; 2], [f32::MAX; 2]])] }
    }

    pub(crate) fn replace(
        &mut self,
        [low, high]: [[f32; 3]; 2],
        level: &Level,
        surface: &recast::Surface<'_>,
    ) {
        let layer = Layer::new(level, surface, [[low[0], low[2]], [high[0], high[2]]]);
        self.layers.retain(|old| !old.region.iter().all(|&corner| layer.covers(corner)));
        self.layers.push(layer);
    }

    /// The first walkable triangle on the way straight up or down from `from` to the height `to`.
    pub(crate) fn floor_between(&self, from: [f32; 3], to: f32) -> Option<f32> {
        self.cast(from, [from[0], to, from[2]], true).map(|hit| hit.point[1])
    }

    pub(crate) fn cast(
        &self,
        from: [f32; 3],
        to: [f32; 3],
        only_walkable: bool,
    ) -> Option<GroundHit> {
        let from = Vec3::from(from).as_dvec3();
        let (along, mut best) = (Vec3::from(to).as_dvec3() - from, None);
        for (index, layer) in self.layers.iter().enumerate() {
            let accept = |triangle: &Triangle, point: DVec3| {
                let place = [point.x as f32, point.z as f32];
                (triangle.walkable || !only_walkable)
                    && layer.covers(place)
                    && !self.layers[index + 1..].iter().any(|later| later.covers(place))
            };
            layer.tree.cast(from, along, &accept, &mut best);
        }
        best.map(|hit| GroundHit {
            fraction: hit.fraction as f32,
            point: (from + along * hit.fraction).as_vec3().into(),
            normal: (hit.normal * -hit.normal.dot(along).signum() + 0.0)
                .normalize_or(DVec3::Y)
                .as_vec3()
                .into(),
        })
    }
}
