//! Shapes as an engine holds them.

use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::level::check_mesh;
use crate::marks::{check_area, check_points};

/// 8,193 by 8,193 is half as many.
const MOST_HEIGHTS: usize = 1 << 27;
const MOST_HULL_POINTS: usize = 1_000_000;

const IDENTITY: [f32; 16] =
    [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0];

/// A shape with a transform, in your own coordinates. A clone shares its arrays.
///
/// Boxes, spheres, capsules, cylinders and convex hulls are solid: nothing inside them is walkable.
/// Meshes and heightmaps are surfaces. A shape is scaled, then rotated, then moved to its position.
///
/// ```
/// use walkable_level::{Collider, Level};
///
/// let ground = Collider::heightmap(&[0.0, 0.0, 0.5, 1.0], 2, [40.0, 40.0])?;
/// let barrel = Collider::cylinder(0.4, 1.2).with_position([20.0, 1.0, 20.0]);
/// let level = Level::from_colliders([ground, barrel])?;
/// assert_eq!(level.colliders().len(), 2);
/// # Ok::<(), walkable_level::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    form: Form,
    scale: [f32; 3],
    rotation: [f32; 4],
    position: [f32; 3],
    matrix: [f32; 16],
    area: Option<u8>,
}

/// The arguments of a [`Collider`]'s constructor.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Cuboid([f32; 3]),
    /// A sphere is one with no height.
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    ConvexHull(Arc<[[f32; 3]]>),
    Mesh(Arc<[[f32; 3]]>, Arc<[[u32; 3]]>),
    /// With no holes, or a flag for each square.
    Heightmap {
        heights: Arc<[f32]>,
        columns: usize,
        spacing: [f32; 2],
        holes: Arc<[bool]>,
    },
}

impl Collider {
    fn new(form: Form) -> Self {
        let rotation = [0.0, 0.0, 0.0, 1.0];
        Self { form, scale: [1.0; 3], rotation, position: [0.0; 3], matrix: IDENTITY, area: None }
    }

    /// A box around its position.
    #[doc(alias = "box")]
    pub fn cuboid(half_extents: impl Into<[f32; 3]>) -> Self {
        Self::new(Form::Cuboid(half_extents.into()))
    }

    /// A sphere around its position.
    pub fn sphere(radius: f32) -> Self {
        Self::capsule(radius, 0.0)
    }

    /// An upright capsule around its position. Its height includes both caps.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Form::Capsule { radius, height })
    }

    /// An upright cylinder around its position.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Form::Cylinder { radius, height })
    }

    /// The smallest convex solid that holds some points.
    ///
    /// # Errors
    /// There are under three points or over a million, or one is not finite.
    pub fn convex_hull(points: &[[f32; 3]]) -> Result<Self> {
        check_count("convex hull", points.len(), "points", MOST_HULL_POINTS)?;
        if points.len() < 3 {
            let problem = format!("the convex hull has {} points", points.len());
            return Err(Error::invalid(problem, "give at least 3"));
        }
        check_points("convex hull", points).map(|()| Self::new(Form::ConvexHull(points.into())))
    }

    /// Triangles. Floors run counter-clockwise seen from above, but clockwise in Unity's frame.
    ///
    /// # Errors
    /// A vertex is not finite, or an index is out of range.
    pub fn mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        check_mesh(vertices, triangles)?;
        Ok(Self::new(Form::Mesh(vertices.into(), triangles.into())))
    }

    /// Terrain, from its heights row by row. The first is at its position. Columns follow each other
    /// along X and rows along your other level axis, each by their `spacing`. A square is
    /// split from its first corner to the opposite one.
    ///
    /// # Errors
    /// The heights are not at least two whole rows of two, are over 2²⁷, or a number is not finite.
    pub fn heightmap(heights: &[f32], columns: usize, spacing: [f32; 2]) -> Result<Self> {
        let count = heights.len();
        check_count("heightmap", count, "heights", MOST_HEIGHTS)?;
        if columns < 2 || !count.is_multiple_of(columns) || count / columns < 2 {
            let problem = format!("the heightmap has {count} heights in {columns} columns");
            return Err(Error::invalid(problem, "give whole rows, at least 2 by 2"));
        }
        if !spacing.iter().all(|step| step.is_normal() && *step > 0.0) {
            let problem = format!("the heightmap's spacing is {spacing:?}");
            return Err(Error::invalid(problem, "give finite distances above 0"));
        }
        if let Some(at) = heights.iter().position(|height| !height.is_finite()) {
            let [row, column] = [at / columns, at % columns];
            let problem = format!("the height in row {row}, column {column} is {}", heights[at]);
            return Err(Error::invalid(problem, "give finite heights, and holes as flags"));
        }
        Ok(Self::new(Form::Heightmap {
            heights: heights.into(),
            columns,
            spacing,
            holes: [].into(),
        }))
    }

    /// Leaves out the squares of a heightmap whose flag is set. They go row by row, and there is one row and
    /// one column fewer of them than of heights.
    ///
    /// # Errors
    /// It is no heightmap, or there is not one flag for each square.
    pub fn with_holes(mut self, is_hole: &[bool]) -> Result<Self> {
        let Form::Heightmap { heights, columns, holes, .. } = &mut self.form else {
            return Err(Error::invalid("only a heightmap has holes", "leave them out"));
        };
        let [across, down] = [*columns - 1, heights.len() / *columns - 1];
        if is_hole.len() != across * down {
            let problem = format!("the heightmap has {} flags for holes", is_hole.len());
            return Err(Error::invalid(problem, format!("give {down} rows of {across}")));
        }
        *holes = is_hole.into();
        Ok(self)
    }

    /// Sets where it is.
    #[must_use]
    pub fn with_position(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets its rotation, as a quaternion: x, y, z and w.
    #[must_use]
    pub fn with_rotation(self, rotation: impl Into<[f32; 4]>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Sets its scale along each of its own axes. A negative one mirrors it.
    #[must_use]
    pub fn with_scale(self, scale: impl Into<[f32; 3]>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// Sets a transform that applies after those, such as its object's. The numbers go column by column.
    #[must_use]
    pub fn with_matrix(self, matrix: [f32; 16]) -> Self {
        Self { matrix, ..self }
    }

    /// Gives its floors an area from 1 to 62, or with 0 makes them unwalkable.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area: Some(area), ..self }
    }

    /// The area that it was given.
    pub fn area(&self) -> Option<u8> {
        self.area
    }

    #[doc(hidden)]
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// Its scale, its rotation, its position and its matrix.
    #[doc(hidden)]
    pub fn transform(&self) -> ([f32; 3], [f32; 4], [f32; 3], [f32; 16]) {
        (self.scale, self.rotation, self.position, self.matrix)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let sizes = match self.form {
            Form::Cuboid(half_extents) => half_extents.into(),
            Form::Capsule { radius, height } | Form::Cylinder { radius, height } => {
                vec![radius, height]
            }
            _ => Vec::new(),
        };
        let refuse = |name: &str, numbers: &[f32], remedy: &str| {
            Err(Error::invalid(format!("a collider's {name} cannot be {numbers:?}"), remedy))
        };
        if !sizes.iter().all(|size| (0.0..=f32::MAX).contains(size)) {
            return refuse("sizes", &sizes, "give finite ones, 0 or more");
        }
        let Self { scale, rotation, position, matrix, .. } = self;
        let parts: [(_, &[f32]); 4] =
            [("scale", scale), ("rotation", rotation), ("position", position), ("matrix", matrix)];
        if let Some((name, numbers)) = parts.iter().find(|it| !it.1.iter().all(|x| x.is_finite())) {
            return refuse(name, numbers, "give finite numbers");
        }
        if *rotation == [0.0; 4] {
            return refuse(
                "rotation",
                rotation,
                "give a quaternion, such as [0, 0, 0, 1] for none",
            );
        }
        if [3, 7, 11, 15].iter().any(|&at| (matrix[at] - IDENTITY[at]).abs() > 1e-4) {
            return refuse("matrix", matrix, "give it column by column, with the position last");
        }
        self.area.map_or(Ok(()), check_area)
    }
}

fn check_count(owner: &str, count: usize, what: &str, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let problem = format!("the {owner} has {count} {what}, and the limit is {limit}");
    Err(Error::new(ErrorKind::TooLarge, problem, "give fewer, or split it"))
}
