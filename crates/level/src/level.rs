//! A level: its triangles, and what is marked on them.

use std::fmt;
use std::ops::Range;

use crate::error::{Error, ErrorKind, Result};
use crate::geometry;
use crate::marks::check_points;
use crate::part::{Names, Part, extend_parts};
use crate::{Collider, Link, RecordedSettings, Volume};

/// The kind of file that a level came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ.
    Obj,
    /// glTF 2.0, as JSON or as GLB.
    Gltf,
    /// RecastDemo's geometry set.
    Gset,
}

/// A program whose exports are recognized, because they imply a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Exporter {
    /// The Unreal editor's OBJ export, which writes Unreal's (X, Y, Z) as (X, Z, Y).
    UnrealEditor,
    /// Unreal's `ExportNavigation` command, which writes Unreal's (X, Y, Z) as (-X, Z, -Y).
    UnrealNavigation,
    /// Unreal's glTF export, which writes (X, Y, Z) as (X, Z, Y), usually in meters.
    UnrealGltf,
}

/// Triangles and colliders to bake, with the volumes and links that go with them.
///
/// A level always has a triangle or a collider, its coordinates are finite and its indices are in range.
/// A change that fails leaves it as it was.
///
/// ```
/// use walkable_level::{Level, ReadOptions};
///
/// let obj = "v 0 0 0\nv 0 0 800\nv 800 0 800\nv 800 0 0\nusemtl Mud\nf 1 2 3 4\n";
/// let mut level = Level::from_bytes(obj.as_bytes(), &ReadOptions::default())?;
/// level.scale(0.25)?;
/// level.set_area("Mud", 7)?;
/// assert_eq!(level.triangles(), [[0, 1, 2], [0, 2, 3]]);
/// assert_eq!(level.bounds(), [[0.0; 3], [200.0, 0.0, 200.0]]);
/// assert!(level.triangle_areas().all(|area| area == Some(7)));
/// # Ok::<(), walkable_level::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "InputGeom")]
pub struct Level {
    pub(crate) name: String,
    pub(crate) format: Option<Format>,
    pub(crate) exporter: Option<Exporter>,
    /// The length of a meter, if the exporter tells.
    pub(crate) meter: Option<f32>,
    pub(crate) exporter_settings: Vec<(String, Vec<f32>)>,
    /// What those settings come to, if they are complete.
    pub(crate) exported: Option<RecordedSettings>,
    pub(crate) vertices: Vec<[f32; 3]>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// By triangle, as far as the last that is true: whether it is of the same face as the next.
    pub(crate) face_goes_on: Vec<bool>,
    pub(crate) bounds: [[f32; 3]; 2],
    /// In order, and covering every triangle.
    pub(crate) parts: Vec<Part>,
    /// By triangle, as far as the last one that was given an area.
    pub(crate) areas: Vec<Option<u8>>,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) volumes: Vec<Volume>,
    pub(crate) links: Vec<Link>,
    pub(crate) recorded: Option<RecordedSettings>,
    pub(crate) notes: Vec<String>,
    pub(crate) has_double_sided_material: bool,
}

impl Level {
    /// Makes a level from triangles in memory. Floors run counter-clockwise, seen from above.
    ///
    /// # Errors
    /// If there is no triangle, a coordinate is not finite or an index is out of range.
    pub fn from_triangles(
        vertices: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        triangles: impl IntoIterator<Item = impl Into<[u32; 3]>>,
    ) -> Result<Self> {
        let vertices: Vec<[f32; 3]> = vertices.into_iter().map(Into::into).collect();
        let triangles: Vec<[u32; 3]> = triangles.into_iter().map(Into::into).collect();
        check_mesh(&vertices, &triangles)?;
        if triangles.is_empty() {
            return Err(Error::new(
                ErrorKind::Empty,
                "the level has no triangles",
                "pass at least one",
            ));
        }
        let parts = vec![Part { triangles: 0..triangles.len(), names: Names::default() }];
        Ok(Self::new(vertices, triangles, parts))
    }

    /// Makes a level from shapes as an engine holds them.
    ///
    /// # Errors
    /// If there is none, or as for [`add_collider`](Self::add_collider).
    pub fn from_colliders(colliders: impl IntoIterator<Item = Collider>) -> Result<Self> {
        let mut level = Self::new(Vec::new(), Vec::new(), Vec::new());
        colliders.into_iter().try_for_each(|collider| level.add_collider(collider))?;
        if level.colliders.is_empty() {
            return Err(Error::new(
                ErrorKind::Empty,
                "the level has no colliders",
                "pass at least one",
            ));
        }
        Ok(level)
    }

    /// Adds a collider. It is in your own coordinates, whatever the axes and the scale of the level's file. So
    /// it is not among the level's triangles or in its bounds, and nothing that moves those moves it.
    ///
    /// # Errors
    /// If a size is negative, a number is not finite, or its area is above 63.
    pub fn add_collider(&mut self, collider: Collider) -> Result<()> {
        collider.check().map(|()| self.colliders.push(collider))
    }

    /// The colliders, in the order in which they were added.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = &Collider> {
        self.colliders.iter()
    }

    /// For a bake, which then [adds their triangles](Self::add_triangles).
    #[doc(hidden)]
    pub fn take_colliders(&mut self) -> Vec<Collider> {
        std::mem::take(&mut self.colliders)
    }

    /// The triangles count among these vertices, and are in range.
    #[doc(hidden)]
    pub fn add_triangles(
        &mut self,
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        area: Option<u8>,
    ) -> Result<()> {
        let [first_vertex, first] = [self.vertices.len(), self.triangles.len()];
        let end = first + triangles.len();
        check_size(first_vertex + vertices.len(), end)?;
        check_points("placed collider", vertices)?;
        self.bounds = geometry::bounds(self.corners().chain(vertices.iter().copied()));
        if let Some(recorded) = &mut self.recorded {
            recorded.bounds = geometry::bounds(recorded.bounds.iter().chain(vertices).copied());
        }
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.iter().map(|it| it.map(|at| at + first_vertex as u32)));
        extend_parts(&mut self.parts, &Names::default(), end);
        area.map_or(Ok(()), |area| self.set_triangle_area(first..end, area))
    }

    pub(crate) fn new(
        mut vertices: Vec<[f32; 3]>,
        mut triangles: Vec<[u32; 3]>,
        parts: Vec<Part>,
    ) -> Self {
        vertices.shrink_to_fit();
        triangles.shrink_to_fit();
        Self {
            name: "the level".into(),
            format: None,
            exporter: None,
            meter: None,
            exporter_settings: Vec::new(),
            bounds: geometry::bounds(vertices.iter().copied()),
            vertices,
            triangles,
            parts,
            areas: Vec::new(),
            colliders: Vec::new(),
            volumes: Vec::new(),
            links: Vec::new(),
            recorded: None,
            exported: None,
            face_goes_on: Vec::new(),
            notes: Vec::new(),
            has_double_sided_material: false,
        }
    }

    /// Adds another level's triangles, colliders, volumes and links after this one's.
    ///
    /// The first exporter and the first recorded settings are kept, and recorded bounds grow to hold both levels.
    /// The links of a second `.gset` are numbered on from the highest id so far.
    ///
    /// # Errors
    /// If together they have more than 2³² - 1 vertices or triangles.
    pub fn append(&mut self, mut other: Level) -> Result<()> {
        let first_vertex = self.vertices.len();
        let first_triangle = self.triangles.len();
        check_size(first_vertex + other.vertices.len(), first_triangle + other.triangles.len())?;

        let bake_bounds = geometry::bounds(self.bake_corners().chain(other.bake_corners()));
        self.bounds = geometry::bounds(self.corners().chain(other.corners()));
        self.recorded = self.recorded.take().or(other.recorded.take());
        if let Some(recorded) = &mut self.recorded {
            recorded.bounds = bake_bounds;
        }
        if self.exporter.is_none() {
            (self.exporter, self.exporter_settings) = (other.exporter, other.exporter_settings);
            self.exported = other.exported;
            self.meter = other.meter;
        }
        self.notes.extend(other.notes);
        self.has_double_sided_material |= other.has_double_sided_material;
        if !other.face_goes_on.is_empty() {
            self.face_goes_on.resize(first_triangle, false);
            self.face_goes_on.extend(other.face_goes_on);
        }
        self.name = format!("{} + {}", self.name, other.name);

        self.vertices.extend(other.vertices);
        self.triangles.extend(
            other.triangles.iter().map(|corners| corners.map(|index| index + first_vertex as u32)),
        );
        self.parts.extend(other.parts.into_iter().map(|part| part.starting_later(first_triangle)));
        if !other.areas.is_empty() {
            self.areas.resize(first_triangle, None);
            self.areas.extend(other.areas);
        }

        if let (Some(Format::Gset), Some(mut id)) =
            (other.format, self.links.iter().map(Link::id).max())
        {
            for link in &mut other.links {
                id = id.wrapping_add(1);
                link.id = id;
            }
        }
        self.colliders.extend(other.colliders);
        self.volumes.extend(other.volumes);
        self.links.extend(other.links);
        Ok(())
    }

    /// Those of its bounds, unless it has no vertex.
    fn corners(&self) -> impl Iterator<Item = [f32; 3]> + use<> {
        (!self.vertices.is_empty()).then_some(self.bounds).into_iter().flatten()
    }

    fn bake_corners(&self) -> impl Iterator<Item = [f32; 3]> + use<> {
        let recorded = self.recorded.as_ref().map(RecordedSettings::bounds);
        recorded.into_iter().flatten().chain(self.corners()).take(2)
    }

    /// What to call the level in a message: the path that it was opened by, or "the level".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format of the (first) file, or `None` for triangles from memory.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The program that wrote the file, if it is one that implies a frame.
    pub fn exporter(&self) -> Option<Exporter> {
        self.exporter
    }

    /// The length of a meter in the level's units, if its [exporter](Self::exporter) is known: 100
    /// for centimeters. It follows [`scale`](Self::scale).
    pub fn meter(&self) -> Option<f32> {
        self.meter
    }

    /// What the [`rd_*` lines](Self::exporter_settings) come to, if they give the size of the cells
    /// and of the agent.
    pub fn exported_settings(&self) -> Option<&RecordedSettings> {
        self.exported.as_ref()
    }

    /// The `rd_*` lines that end an `ExportNavigation` file, as written: `("rd_agh", [144.0])` and so on.
    pub fn exporter_settings(&self) -> impl ExactSizeIterator<Item = (&str, &[f32])> {
        self.exporter_settings.iter().map(|(key, values)| (key.as_str(), values.as_slice()))
    }

    /// Makes the [`rd_*` lines](Self::exporter_settings) the [recorded settings](Self::recorded_settings).
    ///
    /// # Errors
    /// If there are none, or they lack the size of the cells or of the agent.
    pub fn record_exporter_settings(&mut self) -> Result<()> {
        let Some(exported) = &self.exported else {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!(
                    "{} has no `rd_*` lines with the size of the cells and of the agent",
                    self.name
                ),
                "export it with Unreal's ExportNavigation, or give the settings yourself",
            ));
        };
        self.recorded = Some(exported.clone());
        Ok(())
    }

    /// What a user should know of how the file was read, such as that scenes were left out.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Whether a glTF material says that its faces are seen from both sides.
    pub fn has_double_sided_material(&self) -> bool {
        self.has_double_sided_material
    }

    /// The vertices, in the file's order and coordinates.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// The triangles in the file's order, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The run of [`triangles`](Self::triangles) that each face of the file was split into.
    pub fn faces(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = (1..=self.triangles.len()).filter(|&end| {
            end == self.triangles.len() || self.face_goes_on.get(end - 1) != Some(&true)
        });
        ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
    }

    /// The lowest and the highest corner of the box around all vertices, even those that no triangle uses.
    #[doc(alias = "rcCalcBounds")]
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        if self.vertices.is_empty() { [[0.0; 3]; 2] } else { self.bounds }
    }

    /// The runs of triangles that share their names, in order. Together they cover the level.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = &Part> {
        self.parts.iter()
    }

    /// For each triangle, the area that was assigned to it, if any.
    pub fn triangle_areas(&self) -> impl ExactSizeIterator<Item = Option<u8>> {
        (0..self.triangles.len()).map(|triangle| self.areas.get(triangle).copied().flatten())
    }

    /// The volumes that mark areas, in the order in which they apply.
    pub fn volumes(&self) -> impl ExactSizeIterator<Item = &Volume> {
        self.volumes.iter()
    }

    /// The off-mesh links.
    pub fn links(&self) -> impl ExactSizeIterator<Item = &Link> {
        self.links.iter()
    }

    /// The build settings that RecastDemo saved in a `.gset`, or that
    /// [`record_exporter_settings`](Self::record_exporter_settings) took from an Unreal export.
    pub fn recorded_settings(&self) -> Option<&RecordedSettings> {
        self.recorded.as_ref()
    }

    /// Adds a volume, in the axes and units of the level's vertices. It applies after those already there.
    ///
    /// # Errors
    /// If it has under three points, a number that is not finite, its top below its bottom, or an area above 63.
    pub fn add_volume(&mut self, volume: Volume) -> Result<()> {
        volume.check().map(|()| self.volumes.push(volume))
    }

    /// Adds an off-mesh link, in the axes and units of the level's vertices.
    ///
    /// # Errors
    /// If it has a number that is not finite, a negative radius, or an area above 63.
    pub fn add_link(&mut self, link: Link) -> Result<()> {
        link.check().map(|()| self.links.push(link))
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("name", &self.name)
            .field("vertices", &self.vertices.len())
            .field("triangles", &self.triangles.len())
            .field("colliders", &self.colliders.len())
            .field("bounds", &self.bounds())
            .field("volumes", &self.volumes.len())
            .field("links", &self.links.len())
            .finish_non_exhaustive()
    }
}

pub(crate) fn check_mesh(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<()> {
    let count = vertices.len();
    check_size(count, triangles.len())?;
    if let Some(at) = vertices.iter().position(|&vertex| !geometry::is_finite(vertex)) {
        return Err(Error::invalid(
            format!("vertex {at} is {:?}", vertices[at]),
            "coordinates must be finite",
        ));
    }
    if let Some(at) =
        triangles.iter().position(|corners| corners.iter().any(|&index| index as usize >= count))
    {
        let problem =
            format!("triangle {at} is {:?}, but there are {count} vertices", triangles[at]);
        return Err(Error::invalid(problem, "indices count from 0"));
    }
    Ok(())
}

pub(crate) fn check_size(vertices: usize, triangles: usize) -> Result<()> {
    if u32::try_from(vertices.max(triangles)).is_ok() {
        return Ok(());
    }
    let problem = format!(
        "the level has {vertices} vertices and {triangles} triangles, over the limit of {}",
        u32::MAX
    );
    Err(Error::new(
        ErrorKind::TooLarge,
        problem,
        "export collision geometry only, or bake it in pieces",
    ))
}
