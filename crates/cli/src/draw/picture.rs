//! Gathers drawings, and works out what a camera sees of them, for either format.

use glam::{DVec2, DVec3, Vec3};
use walkable::debug::Drawing;
use walkable::{Frame, Settings};

use super::Show;
use super::camera::Camera;
use super::captions::{self, Captions};
use super::depth::{DepthBuffer, Flat};
use crate::{Failure, Result};

pub(super) type Color = [u8; 3];

pub(super) const BACKGROUND: Color = [24, 28, 36];
/// Samples along each side of a pixel.
pub(super) const SAMPLES: u32 = 2;
/// Where the light comes from, as a turn from the camera's and a tilt.
const SUN: [f32; 2] = [-48.0, 56.0];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Casts shadows, and is seen from its front only.
    Solid,
    /// Lies on a solid, and shows even where it dips a little into it.
    Ground,
    /// Shows faintly where it is hidden.
    Mark,
}

impl Role {
    pub(super) fn of(show: Show) -> Self {
        match show {
            Show::Level | Show::Voxels => Self::Solid,
            Show::Links | Show::Obstacles | Show::Findings => Self::Mark,
            _ => Self::Ground,
        }
    }
}

/// How a picture is taken.
pub(super) struct Shot {
    pub(super) title: String,
    /// The turn and the tilt, or `None` for straight down.
    pub(super) angle: Option<[f32; 2]>,
    pub(super) width: u32,
    pub(super) back_faces: bool,
}

/// A triangle in the navmesh's axes.
pub(super) struct Face {
    pub(super) corners: [Vec3; 3],
    pub(super) color: Color,
    pub(super) role: Role,
}

impl Face {
    pub(super) fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }
}

struct Wire {
    ends: [Vec3; 2],
    color: Color,
    width: f32,
    role: Role,
}

/// A line in pixels, with round ends.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) ends: [DVec2; 2],
    pub(super) pen: Pen,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    pub(super) color: Color,
    pub(super) width: f32,
    pub(super) opacity: f32,
}

pub(super) struct Picture {
    frame: Frame,
    cell: [f32; 2],
    faces: Vec<Face>,
    wires: Vec<Wire>,
    legend: Vec<(String, Color)>,
}

/// A picture that has been laid out. The camera, the flats and the buffer are in samples.
pub(super) struct Sheet {
    pub(super) size: [u32; 2],
    pub(super) camera: Camera,
    pub(super) sun: [f32; 2],
    /// With their colors lit.
    pub(super) faces: Vec<Face>,
    /// One for each face.
    pub(super) flats: Vec<Flat>,
    pub(super) buffer: DepthBuffer,
    pub(super) strokes: Vec<Stroke>,
    pub(super) captions: Captions,
}

impl Picture {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            frame: settings.frame(),
            cell: [settings.cell_size(), settings.cell_height()],
            faces: Vec::new(),
            wires: Vec::new(),
            legend: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, drawing: &Drawing, role: Role) {
        let frame = self.frame;
        let place = move |point: [f32; 3]| Vec3::from(frame.to_mesh(point));
        self.faces.extend(drawing.triangles().map(|triangle| Face {
            corners: triangle.corners.map(place),
            color: triangle.color,
            role,
        }));
        self.wires.extend(drawing.lines().map(|line| Wire {
            ends: line.ends.map(place),
            color: line.color,
            width: line.width,
            role,
        }));
        for (label, color) in drawing.legend() {
            if self.legend.iter().all(|(known, _)| known != label) {
                self.legend.push((label.into(), color));
            }
        }
    }

    fn points(&self) -> impl Iterator<Item = Vec3> {
        self.faces
            .iter()
            .flat_map(|face| face.corners)
            .chain(self.wires.iter().flat_map(|wire| wire.ends))
    }

    pub(super) fn shoot(mut self, shot: &Shot) -> Result<Sheet> {
        if self.points().next().is_none() {
            return Err(Failure::new(
                "nothing_to_draw",
                "there is nothing to draw; check --show, --heights and --around",
            ));
        }
        let angle = shot.angle.unwrap_or([0.0, 90.0]);
        let width = f64::from(shot.width);
        let room = width - 2.0 * captions::MARGIN;
        let (camera, taken) = Camera::fit(angle, self.points(), DVec2::splat(room));
        let camera = camera.shifted(DVec2::new((width - taken.x) / 2.0, captions::HEADER));
        let captions = Captions::new(
            &shot.title,
            &self.legend,
            &camera,
            self.frame,
            DVec2::new(width, captions::HEADER + taken.y),
        );
        let size = [shot.width, captions.bottom.ceil() as u32];

        let camera = camera.zoomed(SAMPLES.into());
        let sun = [angle[0] + SUN[0], SUN[1]];
        self.light(&camera, sun);
        let flatten = |face: &Face| {
            let hidden =
                face.role == Role::Solid && !shot.back_faces && camera.turn(face.normal()).z > 0.0;
            if hidden {
                Flat::default()
            } else {
                face.corners.map(|corner| camera.project(corner) - self.lift(face.role, &camera))
            }
        };
        let flats: Vec<_> = self.faces.iter().map(flatten).collect();
        let buffer =
            DepthBuffer::new(size.map(|side| (side * SAMPLES) as usize), flats.iter().copied());
        let mut strokes = self.strokes(&camera, &buffer);
        strokes.extend(&captions.strokes);
        Ok(Sheet { size, camera, sun, faces: self.faces, flats, buffer, strokes, captions })
    }

    /// How far something is brought toward the eye. A navmesh strays from its floor by a cell or two.
    fn lift(&self, role: Role, camera: &Camera) -> DVec3 {
        DVec3::Z
            * if role == Role::Solid { 0.0 } else { f64::from(self.cell[1]) * 2.0 * camera.scale }
    }

    /// Shades each face by its slope and, so that floors differ from above, by its height.
    fn light(&mut self, camera: &Camera, sun: [f32; 2]) {
        let (low, high) = self
            .points()
            .fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)));
        let (sun, _) = Camera::fit(sun, self.points().take(1), DVec2::ONE);
        for face in &mut self.faces {
            let outward = face.normal() * -camera.turn(face.normal()).z.signum() as f32;
            let lit = (0.5 - 0.5 * sun.turn(outward).z) as f32;
            let [a, b, c] = face.corners.map(|corner| corner.y);
            let height = ((a.min(b).min(c) + a.max(b).max(c)) / 2.0 - low)
                / (high - low).max(self.cell[1] * 20.0);
            face.color = dim(face.color, (0.48 + 0.56 * lit) * (0.9 + 0.22 * height));
        }
    }

    fn strokes(&self, camera: &Camera, buffer: &DepthBuffer) -> Vec<Stroke> {
        // Where a cell is under a pixel or two, edges at full width would cover the ground.
        let fineness = (self.cell[0] * camera.scale as f32 / SAMPLES as f32 / 3.0).clamp(0.25, 1.0);
        let lift = self.lift(Role::Ground, camera) * 1.5 + DVec3::Z;
        let mut strokes = Vec::new();
        for wire in &self.wires {
            let pen = Pen {
                color: wire.color,
                width: wire.width * if wire.role == Role::Mark { 1.0 } else { fineness },
                opacity: 1.0,
            };
            for (ends, visible) in buffer.split(wire.ends.map(|end| camera.project(end) - lift)) {
                let faint = (wire.role == Role::Mark && wire.width > 2.0)
                    .then_some(Pen { opacity: 0.35, ..pen });
                let ends = ends.map(|end| end / f64::from(SAMPLES));
                strokes.extend(
                    if visible { Some(pen) } else { faint }.map(|pen| Stroke { ends, pen }),
                );
            }
        }
        strokes
    }
}

pub(super) fn dim(color: Color, brightness: f32) -> Color {
    color.map(|channel| (f32::from(channel) * brightness) as u8)
}
