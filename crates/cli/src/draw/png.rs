//! A picture as a PNG, with shadows.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use rayon::prelude::*;
use tiny_skia::{LineCap, Paint, PathBuilder, Pixmap, Rect, Transform};

use super::camera::Camera;
use super::captions::{INK, LETTER, Text};
use super::depth::DepthBuffer;
use super::picture::{BACKGROUND, Color, Role, SAMPLES, Sheet, Stroke, dim};
use crate::{Failure, Result};

const SHADOW_MAP: usize = 2400;
const SHADOW_DARKNESS: f32 = 0.3;

pub(super) fn encode(sheet: &Sheet) -> Result<Vec<u8>> {
    let [width, height] = sheet.size;
    let mut pixmap = Pixmap::new(width, height)
        .ok_or_else(|| Failure::new("too_large", "the picture is too large; lower --width"))?;
    let shadows = Shadows::new(sheet);
    pixmap.data_mut().par_chunks_mut(4).enumerate().for_each(|(index, pixel)| {
        let [red, green, blue] =
            pixel_color(sheet, &shadows, [index as u32 % width, index as u32 / width]);
        pixel.copy_from_slice(&[red, green, blue, u8::MAX]);
    });
    // Filling one path takes time with the square of its lines.
    for strokes in sheet.strokes.chunk_by(|a, b| a.pen == b.pen).flat_map(|alike| alike.chunks(256))
    {
        stroke(&mut pixmap, strokes);
    }
    sheet.captions.texts.iter().for_each(|text| write(&mut pixmap, text));
    pixmap
        .encode_png()
        .map_err(|error| Failure::new("io", format!("cannot encode the picture: {error}")))
}

fn pixel_color(sheet: &Sheet, shadows: &Shadows, [column, row]: [u32; 2]) -> Color {
    let sample_color = |number: u32| {
        let point = DVec2::new(
            (column * SAMPLES + number % SAMPLES).into(),
            (row * SAMPLES + number / SAMPLES).into(),
        ) + 0.5;
        let sample = sheet.buffer.at(point);
        let Some(face) = sample.triangle().map(|triangle| &sheet.faces[triangle]) else {
            return BACKGROUND;
        };
        let seen = sheet.camera.reproject(point.extend(sample.depth.into()), &shadows.sun);
        dim(
            face.color,
            1.0 - SHADOW_DARKNESS * shadows.shade(seen, shadows.sun.turn(face.normal())),
        )
    };
    let sum: Vec3 =
        (0..SAMPLES * SAMPLES).map(|number| Vec3::from(sample_color(number).map(f32::from))).sum();
    (sum / (SAMPLES * SAMPLES) as f32).to_array().map(|channel| channel as u8)
}

/// What the sun sees.
struct Shadows {
    sun: Camera,
    buffer: DepthBuffer,
}

impl Shadows {
    fn new(sheet: &Sheet) -> Self {
        let corners = sheet.faces.iter().flat_map(|face| face.corners);
        let (sun, _) = Camera::fit(sheet.sun, corners, DVec2::splat(SHADOW_MAP as f64));
        // A ceiling, which is not drawn, casts no shadow either.
        let casting =
            sheet.faces.iter().filter(|face| face.role != Role::Ground && face.normal().y > -0.5);
        Self {
            sun,
            buffer: DepthBuffer::new(
                [SHADOW_MAP; 2],
                casting.map(|face| face.corners.map(|corner| sun.project(corner))),
            ),
        }
    }

    /// From 0 in full light to 1 in full shadow, for a point and its normal as the sun sees them.
    fn shade(&self, point: DVec3, normal: DVec3) -> f32 {
        const TAPS: [[f64; 2]; 5] =
            [[0.0, 0.0], [1.2, 0.5], [-0.5, 1.2], [-1.2, -0.5], [0.5, -1.2]];
        // Off the surface by more than the taps reach, so that it does not shade itself.
        let point = point + normal * 2.5;
        let blocked = TAPS.iter().filter(|&&tap| {
            f64::from(self.buffer.at(point.xy() + DVec2::from(tap)).depth) < point.z
        });
        // Where the light only grazes, the map is too coarse to tell.
        let grazing = (1.0 + normal.z as f32 * 4.0).clamp(0.0, 1.0);
        grazing.max(blocked.count() as f32 / TAPS.len() as f32)
    }
}

fn paint([red, green, blue]: Color, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}

/// Draws strokes that share a pen.
fn stroke(pixmap: &mut Pixmap, strokes: &[Stroke]) {
    let mut path = PathBuilder::new();
    for [start, end] in strokes.iter().map(|stroke| stroke.ends.map(|end| end.as_vec2())) {
        path.move_to(start.x, start.y);
        path.line_to(end.x, end.y);
    }
    if let Some((path, Stroke { pen, .. })) = path.finish().zip(strokes.first()) {
        let style =
            tiny_skia::Stroke { width: pen.width, line_cap: LineCap::Round, ..Default::default() };
        pixmap.stroke_path(
            &path,
            &paint(pen.color, pen.opacity),
            &style,
            Transform::identity(),
            None,
        );
    }
}

fn write(pixmap: &mut Pixmap, Text { at, text }: &Text) {
    let glyph = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size20);
    for (place, glyph) in
        text.chars().filter_map(|letter| glyph(letter).or_else(|| glyph('?'))).enumerate()
    {
        let corner = (*at + DVec2::new(place as f64 * LETTER, glyph.height() as f64 / -2.0))
            .round()
            .as_vec2();
        for (row, coverages) in glyph.rows().enumerate() {
            for (column, &coverage) in coverages.iter().enumerate() {
                if let Some(pixel) =
                    Rect::from_xywh(corner.x + column as f32, corner.y + row as f32, 1.0, 1.0)
                {
                    pixmap.fill_rect(
                        pixel,
                        &paint(INK, f32::from(coverage) / 255.0),
                        Transform::identity(),
                        None,
                    );
                }
            }
        }
    }
}
