//! A navmesh from above, for a notebook.

use walkable::Nav;
use walkable::debug::{Drawing, Layer};

const WIDTH: f32 = 640.0;

pub(crate) fn from_above(nav: &Nav) -> String {
    let mut drawing = Drawing::new(nav.settings());
    [Layer::Polygons, Layer::Links, Layer::Obstacles]
        .into_iter()
        .for_each(|it| drawing.add_layer(nav, it));
    let [low, high] = nav.mesh().bounds().unwrap_or([[0.0; 3], [1.0; 3]]);
    let scale = WIDTH / (high[0] - low[0]).max(high[2] - low[2]);
    // Each shape with the height of its top, so that upper floors are painted over lower ones.
    let shape = |points: &[[f32; 3]], [red, green, blue]: [u8; 3], lift: f32| {
        let points = points.iter().map(|&point| nav.frame().to_mesh(point));
        let place = |[x, _, z]: [f32; 3]| {
            format!("{:.1},{:.1} ", (x - low[0]) * scale, (z - low[2]) * scale)
        };
        let outline: String = points.clone().map(place).collect();
        let color = format!("#{red:02x}{green:02x}{blue:02x}");
        let top = points.map(|point| point[1]).fold(f32::MIN, f32::max);
        (top + lift, format!(r#"<polygon points="{outline}" fill="{color}" stroke="{color}"/>"#))
    };
    let faces = drawing.triangles().map(|it| shape(&it.corners, it.color, 0.0));
    let lines =
        drawing.lines().map(|it| shape(&it.ends, it.color, nav.agent_size().height() / 2.0));
    let mut shapes = Vec::from_iter(faces.chain(lines));
    shapes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [width, height] = [0, 2].map(|axis| ((high[axis] - low[axis]) * scale).ceil());
    let body: String = shapes.into_iter().map(|(_, element)| element).collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{body}</svg>"#
    )
}
