//! Colliders from JSON, alone or as a level's file.

use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde_json::value::RawValue;
use walkable::{Collider, ErrorKind, Level, Overrides, Result, Settings};

use crate::fields::{Fields, Number, Point, Whole};
use crate::options::invalid_argument;

/// A level's file with this extension is a list of colliders.
const EXTENSION: &str = "colliders";

/// A collider's arrays, which a language hands over as they are. Those that it lacks are empty.
#[derive(Default)]
#[allow(missing_docs, reason = "they are the arguments of `Collider`'s constructors")]
pub struct ColliderArrays<'a> {
    pub vertices: &'a [[f32; 3]],
    pub triangles: &'a [[u32; 3]],
    pub heights: &'a [f32],
    pub holes: &'a [bool],
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    ConvexHull,
    Mesh,
    Heightmap,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColliderFields {
    shape: Shape,
    half_extents: Option<Point>,
    radius: Option<Number>,
    height: Option<Number>,
    columns: Option<Whole<u32>>,
    spacing: Option<[Number; 2]>,
    position: Option<Point>,
    rotation: Option<[Number; 4]>,
    scale: Option<Point>,
    matrix: Option<[Number; 16]>,
    area: Option<Whole<u8>>,
}

/// The arrays as a file has them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ArrayFields {
    vertices: Vec<Point>,
    triangles: Vec<[Whole<u32>; 3]>,
    heights: Vec<Number>,
    /// In place of `heights`: a file of them as `u16`, as engines export them.
    file: Option<PathBuf>,
    holes: Vec<bool>,
}

fn needed<T>(name: &str, field: Option<T>) -> Result<T> {
    field.ok_or_else(|| invalid_argument(format!("this shape needs `{name}`; give it")))
}

impl ColliderFields {
    fn collider(self, arrays: &ColliderArrays<'_>) -> Result<Collider> {
        let radius = || needed("radius", self.radius).map(Number::get);
        let height = || needed("height", self.height).map(Number::get);
        let mut collider = match self.shape {
            Shape::Box => Collider::cuboid(needed("half_extents", self.half_extents)?),
            Shape::Sphere => Collider::sphere(radius()?),
            Shape::Capsule => Collider::capsule(radius()?, height()?),
            Shape::Cylinder => Collider::cylinder(radius()?, height()?),
            Shape::ConvexHull => Collider::convex_hull(arrays.vertices)?,
            Shape::Mesh => Collider::mesh(arrays.vertices, arrays.triangles)?,
            Shape::Heightmap => Collider::heightmap(
                arrays.heights,
                needed("columns", self.columns)?.0 as usize,
                needed("spacing", self.spacing)?.map(Number::get),
            )?,
        };
        if !arrays.holes.is_empty() {
            collider = collider.with_holes(arrays.holes)?;
        }
        if let Some(position) = self.position {
            collider = collider.with_position(position);
        }
        if let Some(scale) = self.scale {
            collider = collider.with_scale(scale);
        }
        if let Some(rotation) = self.rotation {
            collider = collider.with_rotation(rotation.map(Number::get));
        }
        if let Some(matrix) = self.matrix {
            collider = collider.with_matrix(matrix.map(Number::get));
        }
        if let Some(area) = self.area {
            collider = collider.with_area(area.get());
        }
        Ok(collider)
    }
}

/// `fields` is an object with all but the arrays.
pub fn collider(fields: &str, arrays: &ColliderArrays<'_>) -> Result<Collider> {
    Fields::parse(fields.as_bytes())?.read::<ColliderFields>()?.collider(arrays)
}

/// As [`Overrides::open_levels`], but some of the files may be lists of colliders.
pub fn open_levels(overrides: &Overrides, paths: &[PathBuf]) -> Result<(Level, Settings)> {
    let is_list =
        |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION));
    let (lists, others): (Vec<_>, Vec<_>) = paths.iter().partition(is_list);
    let mut colliders = Vec::new();
    for path in &lists {
        let in_file =
            |error| ErrorKind::InvalidLevel.because(format_args!("{}: {error}", path.display()));
        colliders.extend(read_list(path).map_err(in_file)?);
    }
    if others.is_empty() && !lists.is_empty() {
        let level = Level::from_colliders(colliders)?;
        let settings = overrides.settings_for(&level)?;
        return Ok((level, settings));
    }
    let (mut level, settings) = overrides.open_levels(others)?;
    colliders.into_iter().try_for_each(|collider| level.add_collider(collider))?;
    Ok((level, settings))
}

fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> walkable::Error {
    move |error| {
        ErrorKind::Io
            .because(format_args!("cannot read {}: {error}; check the path", path.display()))
    }
}

fn read_list(path: &Path) -> Result<Vec<Collider>> {
    let file = std::fs::File::open(path).map_err(unreadable(path))?;
    let text = std::io::read_to_string(DecodeReaderBytes::new(file)).map_err(unreadable(path))?;
    let list: Vec<&RawValue> = serde_json::from_str(&text)
        .map_err(|error| invalid_argument(format!("{error}; give a JSON list of colliders")))?;
    let read = |(number, item): (usize, &RawValue)| {
        let within = |error| invalid_argument(format!("collider {number}: {error}"));
        read_item(item, path.parent().unwrap_or(path)).map_err(within)
    };
    list.into_iter().enumerate().map(read).collect()
}

fn read_item(item: &RawValue, folder: &Path) -> Result<Collider> {
    let mut fields = Fields::parse(item.get().as_bytes())?;
    let arrays: ArrayFields =
        fields.take(&["vertices", "triangles", "heights", "file", "holes"])?;
    let heights = match arrays.file.map(|name| folder.join(name)) {
        Some(path) => raw_heights(&path)?,
        None => arrays.heights.into_iter().map(Number::get).collect(),
    };
    fields.read::<ColliderFields>()?.collider(&ColliderArrays {
        vertices: &Vec::from_iter(arrays.vertices.into_iter().map(Into::into)),
        triangles: &Vec::from_iter(arrays.triangles.into_iter().map(|it| it.map(Whole::get))),
        heights: &heights,
        holes: &arrays.holes,
    })
}

fn raw_heights(path: &Path) -> Result<Vec<f32>> {
    let bytes = std::fs::read(path).map_err(unreadable(path))?;
    let (heights, []) = bytes.as_chunks() else {
        return Err(invalid_argument(format!(
            "{} has an odd length; export 16 bits",
            path.display()
        )));
    };
    Ok(heights.iter().map(|&it| u16::from_le_bytes(it).into()).collect())
}
