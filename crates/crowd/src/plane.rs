//! The ground plane, where steering happens. A `Vec2` holds `x` and `z`.

use glam::Vec2;

#[inline]
pub(crate) fn flat([x, _, z]: [f32; 3]) -> Vec2 {
    Vec2::new(x, z)
}

#[inline]
pub(crate) fn raise(place: Vec2, height: f32) -> [f32; 3] {
    [place.x, height, place.y]
}

/// How far rounding may have moved a place. It grows with the distance from the origin.
#[inline]
pub(crate) fn rounding(place: Vec2) -> f32 {
    place.abs().max_element() * (2.0 * f32::EPSILON)
}

/// From `place` to the nearest point of a segment.
#[inline]
pub(crate) fn to_segment(place: Vec2, [start, end]: [Vec2; 2]) -> Vec2 {
    let along = end - start;
    let offset = start - place;
    let share = -offset.dot(along) / along.length_squared();
    offset + along * if share > 0.0 { share.min(1.0) } else { 0.0 }
}

/// The vector, cut to `length` if it is longer.
#[inline]
pub(crate) fn at_most(vector: Vec2, length: f32) -> Vec2 {
    let squared = vector.length_squared();
    if squared > length * length { vector * (length / squared.sqrt()) } else { vector }
}
