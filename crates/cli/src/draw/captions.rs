//! The title, the scale, the axes and the legend.

use glam::{DVec2, Vec3, Vec3Swizzles};
use walkable::Frame;

use super::camera::Camera;
use super::picture::{Color, Pen, Stroke};

pub(super) const MARGIN: f64 = 32.0;
/// The room above the drawing.
pub(super) const HEADER: f64 = 64.0;
/// The width of every letter.
pub(super) const LETTER: f64 = 9.0;
pub(super) const INK: Color = [222, 228, 236];
const ROW: f64 = 28.0;
const AXIS: f64 = 26.0;

/// One line of text, placed by the middle of its left end.
pub(super) struct Text {
    pub(super) at: DVec2,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Captions {
    pub(super) strokes: Vec<Stroke>,
    pub(super) texts: Vec<Text>,
    /// The height of the whole picture.
    pub(super) bottom: f64,
}

impl Captions {
    /// Lays out the captions round a drawing whose lower right corner is `corner`.
    pub(super) fn new(
        title: &str,
        legend: &[(String, Color)],
        camera: &Camera,
        frame: Frame,
        corner: DVec2,
    ) -> Self {
        let mut captions = Self::default();
        let fitting = ((corner.x - 2.0 * MARGIN) / LETTER) as usize;
        let plain = |letter: char| {
            if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') {
                '?'
            } else {
                letter
            }
        };
        captions.write(DVec2::splat(MARGIN), title.chars().take(fitting).map(plain).collect());
        let middle = corner.y + MARGIN + ROW / 2.0;
        captions.scale(DVec2::new(MARGIN, middle), camera, corner.x / 5.0);
        captions.axes(DVec2::new(corner.x - MARGIN - AXIS, middle), camera, frame);
        captions.bottom =
            captions.legend(legend, middle + ROW * 1.5, corner.x - MARGIN - 3.0 * AXIS) + MARGIN;
        captions
    }

    fn write(&mut self, at: DVec2, text: String) {
        self.texts.push(Text { at, text });
    }

    fn line(&mut self, ends: [DVec2; 2], color: Color, width: f32) {
        self.strokes.push(Stroke { ends, pen: Pen { color, width, opacity: 1.0 } });
    }

    /// A bar of a round length, at most `room` pixels long.
    fn scale(&mut self, start: DVec2, camera: &Camera, room: f64) {
        let most = room / camera.scale;
        let power = most.log10().floor() as i32;
        let digit =
            [5.0, 2.0].into_iter().find(|digit| digit * 10f64.powi(power) <= most).unwrap_or(1.0);
        let length = digit * 10f64.powi(power);
        let end = start + DVec2::X * length * camera.scale;
        self.line([start, end], INK, 2.0);
        for tick in [start, end] {
            self.line([tick - DVec2::Y * 5.0, tick + DVec2::Y * 5.0], INK, 2.0);
        }
        let decimals = -power.min(0) as usize;
        let plural = if length == 1.0 { "" } else { "s" };
        self.write(end + DVec2::X * 12.0, format!("{length:.decimals$} unit{plural}"));
    }

    /// The directions of the user's axes, but for one that points at the eye.
    fn axes(&mut self, origin: DVec2, camera: &Camera, frame: Frame) {
        for (name, axis, color) in [
            ("X", Vec3::X, [240, 104, 104]),
            ("Y", Vec3::Y, [120, 208, 120]),
            ("Z", Vec3::Z, [112, 160, 250]),
        ] {
            let way = camera.turn(frame.to_mesh(axis).into()).xy();
            if way.length() > 0.2 {
                self.line([origin, origin + way * AXIS], color, 2.0);
                self.write(
                    origin + way * AXIS + way.normalize_or_zero() * 11.0 - DVec2::X * LETTER / 2.0,
                    name.into(),
                );
            }
        }
    }

    /// Writes the entries in rows from `top`, and returns the middle of the last.
    fn legend(&mut self, entries: &[(String, Color)], top: f64, right: f64) -> f64 {
        let mut at = DVec2::new(MARGIN, top);
        for (label, color) in entries {
            let width = 24.0 + label.chars().count() as f64 * LETTER;
            if at.x > MARGIN && at.x + width > right {
                at = DVec2::new(MARGIN, at.y + ROW);
            }
            let dot = [at + DVec2::X * 7.0; 2];
            self.line(dot, [112, 122, 138], 16.0);
            self.line(dot, *color, 14.0);
            self.write(at + DVec2::X * 24.0, label.clone());
            at.x += width + 28.0;
        }
        at.y
    }
}
