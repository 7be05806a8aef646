//! A picture as an SVG.

use glam::DVec2;

use super::captions::{INK, Text};
use super::overlap::paint_order;
use super::picture::{BACKGROUND, Color, Pen, SAMPLES, Sheet};

pub(super) fn encode(sheet: &Sheet) -> String {
    let [width, height] = sheet.size;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        ),
        format!(r#"<rect width="100%" height="100%" fill="{}"/>"#, hex(BACKGROUND)),
        // A thin outline closes the seams that smoothing leaves between faces.
        r#"<g stroke-width="0.7" stroke-linejoin="round">"#.into(),
    ];
    lines.extend(faces(sheet));
    lines.push(r#"</g><g fill="none" stroke-linecap="round">"#.into());
    for strokes in sheet.strokes.chunk_by(|a, b| a.pen == b.pen) {
        let Pen { color, width, opacity } = strokes[0].pen;
        let data: String = strokes.iter().map(|stroke| through(stroke.ends.into_iter())).collect();
        lines.push(format!(
            r#"<path stroke="{}" stroke-width="{width:.2}" opacity="{opacity}" d="{data}"/>"#,
            hex(color)
        ));
    }
    lines.push(format!(r#"</g><g fill="{}" font-family="monospace" font-size="15">"#, hex(INK)));
    for Text { at, text } in &sheet.captions.texts {
        lines.push(format!(
            r#"<text x="{:.1}" y="{:.1}">{}</text>"#,
            at.x,
            at.y + 5.0,
            escape(text)
        ));
    }
    lines.push("</g></svg>\n".into());
    lines.join("\n")
}

fn faces(sheet: &Sheet) -> Vec<String> {
    let shapes = paint_order(&sheet.flats, &sheet.buffer);
    let color = |triangle: usize| sheet.faces[triangle].color;
    let element = |alike: &[(usize, Vec<Vec<DVec2>>)]| {
        let outlines = alike.iter().flat_map(|(_, pieces)| pieces);
        let data: String = outlines
            .map(|outline| through(outline.iter().map(|&point| point / f64::from(SAMPLES))) + "Z")
            .collect();
        format!(r#"<path fill="{0}" stroke="{0}" d="{data}"/>"#, hex(color(alike[0].0)))
    };
    // Outlines that run opposite ways would cancel where they overlap in one path.
    let runs_clockwise =
        |triangle: usize| sheet.camera.turn(sheet.faces[triangle].normal()).z > 0.0;
    shapes
        .chunk_by(|a, b| color(a.0) == color(b.0) && runs_clockwise(a.0) == runs_clockwise(b.0))
        .map(element)
        .collect()
}

fn through(points: impl Iterator<Item = DVec2>) -> String {
    points
        .enumerate()
        .map(|(index, point)| {
            format!("{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, point.x, point.y)
        })
        .collect()
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
