//! The transforms of a glTF's nodes.

use gltf::scene::Transform;

use crate::geometry::{self, Vector};

/// An affine transform: where it takes the three axes, and the origin. In `f64`, so that a deep tree rounds once.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    axes: [Vector; 3],
    origin: Vector,
}

impl Matrix {
    pub(super) const IDENTITY: Self =
        Self { axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], origin: [0.0; 3] };

    pub(super) fn from_columns(columns: &[f32]) -> Self {
        let column = |at: usize| std::array::from_fn(|row| f64::from(columns[4 * at + row]));
        Self { axes: [0, 1, 2].map(column), origin: column(3) }
    }

    pub(super) fn from_parts(
        translation: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
    ) -> Self {
        let transform = Transform::Decomposed {
            translation: translation.unwrap_or([0.0; 3]),
            rotation: rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]),
            scale: scale.unwrap_or([1.0; 3]),
        };
        Self::from_columns(transform.matrix().as_flattened())
    }

    /// Applies `inner` first.
    pub(super) fn times(&self, inner: &Self) -> Self {
        Self {
            axes: inner.axes.map(|axis| self.turn(axis)),
            origin: geometry::add(self.turn(inner.origin), self.origin),
        }
    }

    pub(super) fn apply(&self, point: [f32; 3]) -> [f32; 3] {
        geometry::add(self.turn(geometry::widen(point)), self.origin).map(|value| value as f32)
    }

    pub(super) fn mirrors(&self) -> bool {
        geometry::dot(geometry::cross(self.axes[0], self.axes[1]), self.axes[2]) < 0.0
    }

    /// Whether it leaves nothing with an area. One that flattens a box still leaves its top.
    pub(super) fn collapses(&self) -> bool {
        (0..3).all(|axis| geometry::cross(self.axes[axis], self.axes[(axis + 1) % 3]) == [0.0; 3])
    }

    fn turn(&self, vector: Vector) -> Vector {
        std::array::from_fn(|row| geometry::dot(self.axes.map(|axis| axis[row]), vector))
    }
}
