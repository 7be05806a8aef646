//! The little vector arithmetic that reading needs. It is in `f64`, where products of `f32` cannot overflow.

pub(crate) type Vector = [f64; 3];

pub(crate) fn widen(point: [f32; 3]) -> Vector {
    point.map(f64::from)
}

pub(crate) fn add(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(crate) fn subtract(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

pub(crate) fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

pub(crate) fn corners(vertices: &[[f32; 3]], [a, b, c]: [u32; 3]) -> [Vector; 3] {
    [widen(vertices[a as usize]), widen(vertices[b as usize]), widen(vertices[c as usize])]
}

/// Points out of the counter-clockwise side, and is as long as twice the triangle's area.
pub(crate) fn normal([a, b, c]: [Vector; 3]) -> Vector {
    cross(subtract(b, a), subtract(c, a))
}

pub(crate) fn longest_edge([a, b, c]: [Vector; 3]) -> f64 {
    length(subtract(b, a)).max(length(subtract(c, b))).max(length(subtract(a, c)))
}

/// The axis along which a vector is longest.
pub(crate) fn main_axis([x, y, z]: Vector) -> usize {
    let [x, y, z] = [x, y, z].map(f64::abs);
    std::hint::select_unpredictable((y >= x) & (y >= z), 1, 2 * usize::from(z > x))
}

pub(crate) fn is_finite(point: [f32; 3]) -> bool {
    point.iter().all(|value| value.is_finite())
}

/// The lowest and the highest corner of the box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = [f32; 3]>) -> [[f32; 3]; 2] {
    let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
    for point in points {
        // A tie goes to the later point, as in RecastDemo. That decides the sign of a zero.
        for axis in 0..3 {
            low[axis] = if low[axis] < point[axis] { low[axis] } else { point[axis] };
            high[axis] = if high[axis] > point[axis] { high[axis] } else { point[axis] };
        }
    }
    [low, high]
}
