//! A view with no perspective, so that one scale holds for the whole picture.

use glam::{DMat3, DVec2, DVec3, Vec3, Vec3Swizzles};

/// Maps the navmesh's axes to pixels: x to the right, y down and z away from the eye.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    rotation: DMat3,
    /// Pixels in a unit of length.
    pub(super) scale: f64,
    shift: DVec3,
}

impl Camera {
    /// Looks at `points` from `turn` degrees round and `tilt` degrees up, and fits them into `room`
    /// pixels with their lowest corner at zero. Also returns the size that they take.
    pub(super) fn fit(
        [turn, tilt]: [f32; 2],
        points: impl Iterator<Item = Vec3>,
        room: DVec2,
    ) -> (Self, DVec2) {
        let [(turn_sine, turn_cosine), (tilt_sine, tilt_cosine)] =
            [turn, tilt].map(|degrees| f64::from(degrees).to_radians().sin_cos());
        let right = DVec3::new(turn_cosine, 0.0, -turn_sine);
        let away = -DVec3::new(turn_sine * tilt_cosine, tilt_sine, turn_cosine * tilt_cosine);
        let rotation = DMat3::from_cols(right, away.cross(right), away).transpose();
        let turned = points.map(|point| rotation * point.as_dvec3());
        let (low, high) = turned
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let size = (high - low).xy().max(DVec2::splat(1e-6));
        let scale = (room / size).min_element();
        (Self { rotation, scale, shift: -low * scale }, size * scale)
    }

    pub(super) fn shifted(self, by: DVec2) -> Self {
        Self { shift: self.shift + by.extend(0.0), ..self }
    }

    pub(super) fn zoomed(self, factor: f64) -> Self {
        Self { scale: self.scale * factor, shift: self.shift * factor, ..self }
    }

    pub(super) fn project(&self, point: Vec3) -> DVec3 {
        self.rotation * point.as_dvec3() * self.scale + self.shift
    }

    /// Where another camera sees what this one sees at `pixel`.
    pub(super) fn reproject(&self, pixel: DVec3, other: &Self) -> DVec3 {
        other.rotation
            * (self.rotation.transpose() * (pixel - self.shift))
            * (other.scale / self.scale)
            + other.shift
    }

    /// A direction as the camera sees it, at its own length.
    pub(super) fn turn(&self, direction: Vec3) -> DVec3 {
        self.rotation * direction.as_dvec3()
    }
}
