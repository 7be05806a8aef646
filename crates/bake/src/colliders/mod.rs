//! Turns colliders into what a bake takes: triangles, and [`Terrain`] that stays as heights.

mod hull;
mod round;
mod terrain;

use std::borrow::Cow;

use glam::{DAffine3, DMat3, DMat4, DVec3, Quat, Vec3};
pub use terrain::Terrain;

use crate::level::{Collider, Form, Level};
use crate::{ErrorKind, Result, recast};

/// They take 1.5 GB or so.
const MOST_TRIANGLES: u64 = 1 << 26;

/// Vertices in a shape's own axes, and the three of each triangle.
type Mesh<'a> = (Cow<'a, [[f32; 3]]>, Cow<'a, [[u32; 3]]>);

/// A level as it is baked.
#[derive(Clone)]
pub struct Prepared<'a> {
    /// In the navmesh's axes. Its bounds hold the terrains.
    pub level: Cow<'a, Level>,
    /// The heightmaps.
    pub terrains: Vec<Terrain>,
    /// The triangles from this one on are of colliders, whose closed shapes are solid whatever they hold.
    pub first_sure: usize,
    /// Whether any of it came from colliders.
    pub has_colliders: bool,
}

impl Prepared<'_> {
    /// Turns the terrains into triangles.
    ///
    /// # Errors
    /// They are too many.
    pub fn flatten(&mut self) -> Result<()> {
        check_count(self.terrains.iter().map(Terrain::triangle_count).sum())?;
        for terrain in std::mem::take(&mut self.terrains) {
            terrain.add_to(self.level.to_mut())?;
        }
        Ok(())
    }
}

/// How the user's coordinates become the navmesh's.
pub struct Axes {
    /// For a point.
    pub to_mesh: DMat3,
    /// From a shape that stands along Y, to one that stands along the user's up axis.
    pub upright: DMat3,
    /// Whether the user's floors run clockwise.
    pub is_clockwise: bool,
}

/// Adds the colliders of a level to its triangles.
pub struct Placing {
    colliders: Vec<Collider>,
    axes: Axes,
    /// How far outside a round shape its triangles may be.
    tolerance: f64,
}

impl Placing {
    /// Takes the colliders out of a level.
    ///
    /// # Errors
    /// They would make too many triangles.
    pub fn new(level: &mut Cow<'_, Level>, axes: Axes, cell_size: f32) -> Result<Self> {
        let has_any = level.colliders().len() > 0;
        let colliders = if has_any { level.to_mut().take_colliders() } else { Vec::new() };
        let placing = Self { colliders, axes, tolerance: f64::from(cell_size) / 16.0 };
        check_count(placing.colliders.iter().map(|it| placing.most_triangles(it)).sum())?;
        Ok(placing)
    }

    /// Adds those that are meshes, whose winding the settings may still change.
    ///
    /// # Errors
    /// A transform takes a point out of range.
    pub fn add_meshes(&self, level: &mut Cow<'_, Level>) -> Result<()> {
        for collider in &self.colliders {
            if let Form::Mesh(vertices, triangles) = collider.form() {
                let transform = self.transform(collider);
                let is_mirrored =
                    transform.matrix3.determinant() * self.axes.to_mesh.determinant() < 0.0;
                let mesh = (Cow::from(&**vertices), Cow::from(&**triangles));
                add(
                    level.to_mut(),
                    collider,
                    mesh,
                    transform,
                    is_mirrored != self.axes.is_clockwise,
                )?;
            }
        }
        Ok(())
    }

    /// Adds the rest.
    ///
    /// # Errors
    /// As for [`Self::add_meshes`].
    pub fn finish<'a>(&self, mut level: Cow<'a, Level>) -> Result<Prepared<'a>> {
        let first_sure = level.triangles().len();
        let mut terrains = Vec::new();
        for collider in &self.colliders {
            let transform = self.transform(collider);
            let mesh = match collider.form() {
                Form::Mesh(..) => continue,
                &Form::Cuboid(half_extents) => cuboid(half_extents),
                &Form::Capsule { radius, height } => {
                    round::capsule(radius, height, self.sides(radius, &transform))
                }
                &Form::Cylinder { radius, height } => {
                    round::cylinder(radius, height, self.sides(radius, &transform))
                }
                Form::ConvexHull(points) => hull::hull(points),
                Form::Heightmap { heights, columns, spacing, holes } => {
                    let area = collider.area().unwrap_or(recast::WALKABLE);
                    let own = Terrain::new(heights, *columns, *spacing, holes, area);
                    if !is_tilted(&transform) {
                        let placed = own.placed(&transform);
                        level.to_mut().add_triangles(&placed.corners(), &[], None)?;
                        terrains.push(placed);
                        continue;
                    }
                    own.mesh()
                }
            };
            add(level.to_mut(), collider, mesh, transform, transform.matrix3.determinant() < 0.0)?;
        }
        Ok(Prepared { level, terrains, first_sure, has_colliders: !self.colliders.is_empty() })
    }

    /// From a collider's own axes to the navmesh's.
    fn transform(&self, collider: &Collider) -> DAffine3 {
        let (scale, rotation, position, matrix) = collider.transform();
        let own = DAffine3::from_scale_rotation_translation(
            Vec3::from(scale).as_dvec3(),
            Quat::from_array(rotation).as_dquat().normalize(),
            Vec3::from(position).as_dvec3(),
        );
        let outer = DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from)));
        let stands = matches!(
            collider.form(),
            Form::Capsule { .. } | Form::Cylinder { .. } | Form::Heightmap { .. }
        );
        let inner = if stands { self.axes.upright } else { DMat3::IDENTITY };
        DAffine3::from_mat3(self.axes.to_mesh) * outer * own * DAffine3::from_mat3(inner)
    }

    /// How many a circle needs.
    fn sides(&self, radius: f32, transform: &DAffine3) -> u32 {
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let scale = x_axis.length().max(y_axis.length()).max(z_axis.length());
        round::sides(f64::from(radius) * scale, self.tolerance)
    }

    fn most_triangles(&self, collider: &Collider) -> u64 {
        let transform = self.transform(collider);
        match collider.form() {
            Form::Cuboid(_) => 12,
            &Form::Capsule { radius, .. } => u64::from(self.sides(radius, &transform)).pow(2),
            &Form::Cylinder { radius, .. } => 4 * u64::from(self.sides(radius, &transform)),
            Form::ConvexHull(points) => 2 * points.len() as u64,
            Form::Mesh(vertices, triangles) => triangles.len().max(vertices.len() / 3) as u64,
            Form::Heightmap { heights, .. } if is_tilted(&transform) => 2 * heights.len() as u64,
            Form::Heightmap { .. } => 0,
        }
    }
}

/// Whether a height moves its point sideways, by more than a quaternion's rounding.
fn is_tilted(transform: &DAffine3) -> bool {
    let DMat3 { x_axis, y_axis: DVec3 { x, y, z }, z_axis } = transform.matrix3;
    x.abs().max(z.abs()) > 1e-6 * y.abs() || x_axis.cross(z_axis).y == 0.0
}

fn check_count(triangles: u64) -> Result<()> {
    if triangles <= MOST_TRIANGLES {
        return Ok(());
    }
    Err(ErrorKind::TooLarge.because(format_args!(
        "the colliders make {triangles} triangles, and the limit is {MOST_TRIANGLES}; give fewer or simpler ones"
    )))
}

fn add(
    level: &mut Level,
    collider: &Collider,
    (vertices, mut triangles): Mesh<'_>,
    transform: DAffine3,
    is_turned: bool,
) -> Result<()> {
    let place =
        |&vertex| transform.transform_point3(Vec3::from(vertex).as_dvec3()).as_vec3().into();
    if is_turned {
        triangles.to_mut().iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(level.add_triangles(
        &Vec::from_iter(vertices.iter().map(place)),
        &triangles,
        collider.area(),
    )?)
}

fn cuboid([x, y, z]: [f32; 3]) -> Mesh<'static> {
    const SIDES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |it: usize| [[-x, x][it & 1], [-y, y][it >> 1 & 1], [-z, z][it >> 2]];
    let triangles = SIDES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    ((0..8).map(corner).collect(), triangles.collect())
}
