//! Shapes as an engine holds them.

use walkable::{Collider, Result};
use walkable_requests::shared::invalid_argument;

use crate::WalkableVec3;
use crate::boundary::{items, points};

/// Which shape a collider has.
pub type WalkableShape = u32;
/// With `half_extents`.
pub const WALKABLE_SHAPE_BOX: WalkableShape = 0;
/// With a `radius`.
pub const WALKABLE_SHAPE_SPHERE: WalkableShape = 1;
/// Upright, with a `radius` and a `height` that includes its caps.
pub const WALKABLE_SHAPE_CAPSULE: WalkableShape = 2;
/// Upright, with a `radius` and a `height`.
pub const WALKABLE_SHAPE_CYLINDER: WalkableShape = 3;
/// Around its `vertices`.
pub const WALKABLE_SHAPE_CONVEX_HULL: WalkableShape = 4;
/// With `vertices` and `triangles`.
pub const WALKABLE_SHAPE_MESH: WalkableShape = 5;
/// With `heights`, `columns`, `rows`, a `spacing` and perhaps `holes`.
pub const WALKABLE_SHAPE_HEIGHTMAP: WalkableShape = 6;

/// A shape with a transform, in your own coordinates. All but meshes and heightmaps are solid.
#[repr(C)]
pub struct WalkableCollider {
    /// Its sizeof.
    pub size: u32,
    /// Which of the fields below it has.
    pub shape: WalkableShape,
    /// Of its middle, or of a heightmap's first point.
    pub position: WalkableVec3,
    /// A quaternion: x, y, z and w. All 0 is none.
    pub rotation: [f32; 4],
    /// All 0 is none.
    pub scale: WalkableVec3,
    /// Applies after those, column by column. All 0 is none.
    pub matrix: [f32; 16],
    /// From 1 to 62. 0 is plain ground.
    pub area: u8,
    /// It blocks, and has no floors.
    pub unwalkable: bool,
    /// Of a box.
    pub half_extents: WalkableVec3,
    /// Of a round shape.
    pub radius: f32,
    /// Of a capsule or a cylinder.
    pub height: f32,
    /// Of a convex hull or a mesh.
    pub vertices: *const WalkableVec3,
    /// How many there are.
    pub vertex_count: usize,
    /// Three vertices' numbers for each. Floors run counter-clockwise seen from above, but clockwise in Unity's frame.
    pub triangles: *const u32,
    /// How many triangles there are.
    pub triangle_count: usize,
    /// Row by row.
    pub heights: *const f32,
    /// How many a row has. They follow each other along X.
    pub columns: usize,
    /// How many rows there are. They follow each other along your other level axis.
    pub rows: usize,
    /// Between columns, and between rows.
    pub spacing: [f32; 2],
    /// For each square between four heights, row by row, whether it is a hole; or NULL.
    pub holes: *const u8,
}

impl WalkableCollider {
    pub(crate) unsafe fn collider(&self) -> Result<Collider> {
        // SAFETY: by the header's rules.
        let mut collider = unsafe { self.shape() }?.with_position(self.position);
        if self.rotation != [0.0; 4] {
            collider = collider.with_rotation(self.rotation);
        }
        if <[f32; 3]>::from(self.scale) != [0.0; 3] {
            collider = collider.with_scale(self.scale);
        }
        if self.matrix != [0.0; 16] {
            collider = collider.with_matrix(self.matrix);
        }
        Ok(match self.area {
            _ if self.unwalkable => collider.with_area(0),
            0 => collider,
            area => collider.with_area(area),
        })
    }

    unsafe fn shape(&self) -> Result<Collider> {
        // SAFETY: by the header's rules.
        unsafe {
            let vertices = || points("vertices", self.vertices, self.vertex_count);
            Ok(match self.shape {
                WALKABLE_SHAPE_BOX => Collider::cuboid(self.half_extents),
                WALKABLE_SHAPE_SPHERE => Collider::sphere(self.radius),
                WALKABLE_SHAPE_CAPSULE => Collider::capsule(self.radius, self.height),
                WALKABLE_SHAPE_CYLINDER => Collider::cylinder(self.radius, self.height),
                WALKABLE_SHAPE_CONVEX_HULL => Collider::convex_hull(vertices()?)?,
                WALKABLE_SHAPE_MESH => {
                    let triangles = items("triangles", self.triangles.cast(), self.triangle_count)?;
                    Collider::mesh(vertices()?, triangles)?
                }
                WALKABLE_SHAPE_HEIGHTMAP => {
                    let heights =
                        items("heights", self.heights, self.columns.saturating_mul(self.rows))?;
                    let whole = Collider::heightmap(heights, self.columns, self.spacing)?;
                    if self.holes.is_null() {
                        return Ok(whole);
                    }
                    let holes = items("holes", self.holes, (self.columns - 1) * (self.rows - 1))?;
                    whole.with_holes(&Vec::from_iter(holes.iter().map(|&it| it != 0)))?
                }
                other => {
                    return Err(invalid_argument(format!(
                        "a collider's `shape` cannot be {other}; give one of WALKABLE_SHAPE_*"
                    )));
                }
            })
        }
    }
}
