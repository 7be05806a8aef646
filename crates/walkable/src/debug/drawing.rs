//! The triangles and lines themselves.

use std::fmt;

use glam::Vec3;

use super::clip::Bounds;
use super::palette::{Color, Swatch};
use crate::Settings;
use crate::frame::box_between;

/// A triangle of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// Its corners. In the navmesh's axes they run counter-clockwise, seen from outside.
    pub corners: [[f32; 3]; 3],
    /// Red, green and blue in sRGB, with no lighting.
    pub color: [u8; 3],
}

/// A line of a [`Drawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its ends. Where they are the same, it is a dot.
    pub ends: [[f32; 3]; 2],
    /// Red, green and blue in sRGB.
    pub color: [u8; 3],
    /// A width that suits it, in pixels.
    pub width: f32,
}

/// Triangles and lines to look at. Every point given and returned is in your coordinates.
///
/// See the [module](super) for an example.
#[derive(Clone)]
#[doc(alias = "duDebugDraw", alias = "duDisplayList")]
pub struct Drawing {
    pub(super) settings: Settings,
    // These three are in the navmesh's axes.
    pub(super) bounds: Bounds,
    pub(super) triangles: Vec<Triangle>,
    pub(super) lines: Vec<Line>,
    legend: Vec<(String, Color)>,
}

impl Drawing {
    /// An empty drawing for what is baked with `settings`, such as [`Nav::settings`](crate::Nav::settings).
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            bounds: Bounds::ALL,
            triangles: Vec::new(),
            lines: Vec::new(),
            legend: Vec::new(),
        }
    }

    /// Cuts whatever is added later to the box between two opposite corners, which may be
    /// infinite. Stages are run only for the tiles that reach into it.
    #[must_use]
    pub fn with_bounds(self, corners: [impl Into<[f32; 3]>; 2]) -> Self {
        let [low, high] = box_between(corners.map(|corner| self.settings.frame().to_mesh(corner)))
            .map(Vec3::from);
        Self { bounds: Bounds { low, high }, ..self }
    }

    /// The triangles, in the order in which they were added.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> {
        let frame = self.settings.frame();
        self.triangles.iter().map(move |triangle| Triangle {
            corners: triangle.corners.map(|corner| frame.to_user(corner)),
            ..*triangle
        })
    }

    /// The lines, in the order in which they were added. Draw them over the triangles.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = Line> {
        let frame = self.settings.frame();
        self.lines
            .iter()
            .map(move |line| Line { ends: line.ends.map(|end| frame.to_user(end)), ..*line })
    }

    /// What the colors mean, for a person.
    pub fn legend(&self) -> impl ExactSizeIterator<Item = (&str, [u8; 3])> {
        self.legend.iter().map(|(label, color)| (label.as_str(), *color))
    }

    /// Adds an entry to the legend, unless it has one with this label.
    pub fn add_legend(&mut self, label: &str, color: [u8; 3]) {
        if self.legend.iter().all(|(known, _)| known != label) {
            self.legend.push((label.into(), color));
        }
    }

    /// A swatch's color, which is then in the legend.
    pub(super) fn key(&mut self, Swatch(label, color): Swatch) -> Color {
        self.add_legend(label, color);
        color
    }

    /// Adds a convex face.
    pub(super) fn face(&mut self, corners: &[Vec3], color: Color) {
        let corners = self.bounds.clip_face(corners);
        let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
        self.triangles
            .extend(fan.map(|corners| Triangle { corners: corners.map(Vec3::into), color }));
    }

    pub(super) fn line(&mut self, ends: [Vec3; 2], color: Color, width: f32) {
        self.lines.extend(self.bounds.clip_line(ends).map(|ends| Line {
            ends: ends.map(Vec3::into),
            color,
            width,
        }));
    }

    pub(super) fn strip(&mut self, points: &[Vec3], color: Color, width: f32) {
        points.windows(2).for_each(|pair| self.line([pair[0], pair[1]], color, width));
    }

    pub(super) fn ring(&mut self, points: &[Vec3], color: Color, width: f32) {
        sides(points).for_each(|ends| self.line(ends, color, width));
    }

    /// Adds the sides of an outline raised by `height`, and its top if it is convex.
    pub(super) fn prism(&mut self, outline: &[Vec3], height: f32, color: Color) {
        let turns = || {
            sides(outline)
                .zip(sides(outline).cycle().skip(1))
                .map(|([a, b], [_, c])| (b - a).cross(c - b).y)
        };
        let convex = turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0);
        let mut outline = outline.to_vec();
        if sides(&outline).map(|[a, b]| (a - outline[0]).cross(b - outline[0]).y).sum::<f32>() < 0.0
        {
            outline.reverse();
        }
        let up = Vec3::Y * height;
        sides(&outline).for_each(|[a, b]| self.face(&[a, b, b + up, a + up], color));
        if convex {
            self.face(&outline.iter().map(|&point| point + up).collect::<Vec<_>>(), color);
        }
    }
}

/// Each point with the next, and the last with the first.
pub(super) fn sides(points: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> + Clone {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

impl fmt::Debug for Drawing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Drawing")
            .field("triangles", &self.triangles.len())
            .field("lines", &self.lines.len())
            .finish_non_exhaustive()
    }
}
