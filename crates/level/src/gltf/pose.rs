//! Moves a mesh's vertices as its morph targets and its skin do when nothing is animated.

use gltf::json::mesh::Semantic;

use super::attributes::Attributes;
use super::matrix::Matrix;
use super::{accessor, damaged};
use crate::error::Result;
use crate::geometry;

#[derive(Default)]
pub(super) struct Pose {
    /// Of the morph targets.
    pub(super) weights: Vec<f32>,
    /// For each joint of the skin, from the mesh's space to the world's.
    pub(super) joints: Vec<Matrix>,
}

impl Pose {
    pub(super) fn is_at_rest(&self) -> bool {
        self.joints.is_empty() && self.weights.iter().all(|&weight| weight == 0.0)
    }

    /// Returns whether the skin mirrors the primitive.
    pub(super) fn apply(
        &self,
        attributes: &Attributes,
        positions: &mut [[f32; 3]],
    ) -> Result<bool> {
        for (target, &weight) in attributes.primitive.targets.iter().flatten().zip(&self.weights) {
            let Some(offsets) = target.positions.filter(|_| weight != 0.0) else { continue };
            let offsets: Vec<[f32; 3]> = accessor::vectors(attributes.buffers, offsets)?;
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position = std::array::from_fn(|axis| position[axis] + weight * offset[axis]);
            }
        }
        if self.joints.is_empty() { Ok(false) } else { self.skin(attributes, positions) }
    }

    fn skin(&self, attributes: &Attributes, positions: &mut [[f32; 3]]) -> Result<bool> {
        // For each vertex, the weighted sum of its places and the sum of the weights.
        let mut sums = vec![([0.0; 3], 0.0); positions.len()];
        let mut handedness = 0.0;
        for set in 0.. {
            let joints = attributes.vectors::<4>(Semantic::Joints(set))?;
            let Some((joints, weights)) =
                joints.zip(attributes.vectors::<4>(Semantic::Weights(set))?)
            else {
                break;
            };
            let influences =
                joints.iter().zip(&weights).map(|(joints, weights)| joints.iter().zip(weights));
            for ((&position, (sum, total)), influences) in
                positions.iter().zip(&mut sums).zip(influences)
            {
                for (&joint, &weight) in influences.filter(|&(_, &weight)| weight != 0.0) {
                    let matrix = self.joints.get(joint as usize).ok_or_else(|| {
                        damaged(format!(
                            "a vertex uses joint {joint}, which its skin does not have"
                        ))
                    })?;
                    let weight = f64::from(weight);
                    *sum = geometry::add(
                        *sum,
                        matrix.apply(position).map(|at| weight * f64::from(at)),
                    );
                    *total += weight;
                    handedness += if matrix.mirrors() { -weight } else { weight };
                }
            }
        }
        for (position, (sum, total)) in positions.iter_mut().zip(sums).filter(|(_, it)| it.1 != 0.0)
        {
            *position = sum.map(|at| (at / total) as f32);
        }
        Ok(handedness < 0.0)
    }
}
