//! The walls that a mover leans on, and what they leave of a velocity.

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::geometry::{flat, raise};

/// Removes from `vector` its part along `normal`, whichever way that part points.
///
/// The normal must have length 1, as for Unreal's `FVector::VectorPlaneProject`. To remove only
/// what goes into a wall, and to get corners right, use [`Slide::clip`](crate::Slide::clip).
///
/// ```
/// let along = walkable_slide::project_on_plane([3.0, 1.0, 4.0], [-1.0, 0.0, 0.0]);
/// assert_eq!(along, [0.0, 1.0, 4.0]);
/// ```
#[doc(alias = "VectorPlaneProject", alias = "ProjectOnPlane")]
#[inline]
pub fn project_on_plane(vector: impl Into<[f32; 3]>, normal: impl Into<[f32; 3]>) -> [f32; 3] {
    let [vector, normal] = [vector.into(), normal.into()].map(|it| DVec3::from(Vec3::from(it)));
    (vector - normal * vector.dot(normal)).as_vec3().into()
}

/// The unit normals of the walls in contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Contact {
    None,
    Wall(Vec2),
    /// The wall that starts at the corner, then the one that ends there.
    Corner([Vec2; 2]),
}

impl Contact {
    #[inline]
    pub(crate) fn normals(self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone {
        let (normals, count) = match self {
            Self::None => ([Vec2::ZERO; 2], 0),
            Self::Wall(normal) => ([normal; 2], 1),
            Self::Corner(normals) => (normals, 2),
        };
        normals.into_iter().take(count).map(|normal| [normal.x, 0.0, normal.y])
    }

    #[inline]
    pub(crate) fn clip(self, velocity: [f32; 3]) -> [f32; 3] {
        let level = flat(velocity);
        match self {
            Self::Wall(normal) if level.dot(normal.into()) < 0.0 => {
                project_on_plane(velocity, [normal.x, 0.0, normal.y])
            }
            Self::Corner(normals) => {
                raise(clip_to_corner(level, normals.map(DVec2::from)), velocity[1])
            }
            _ => velocity,
        }
    }
}

/// Projecting on one wall and then the other would leave a velocity that goes into the first.
fn clip_to_corner(velocity: DVec2, [outgoing, incoming]: [DVec2; 2]) -> DVec2 {
    let [first, second] = [outgoing.perp(), -incoming.perp()];
    let best = if velocity.dot(second) > velocity.dot(first) { second } else { first };
    let progress = velocity.dot(best);
    // Between walls that face each other, the normals alone cannot tell the way out from the way in.
    let leads_out = progress > 0.0 || outgoing.dot(incoming) > 0.0;
    if leads_out && velocity.dot(outgoing) >= 0.0 && velocity.dot(incoming) >= 0.0 {
        velocity
    } else if progress > 0.0 {
        best * progress
    } else {
        DVec2::ZERO
    }
}
