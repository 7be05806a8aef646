//! A layer as the bytes that the page hands to the graphics card.
//!
//! Two little-endian `u32`s count the triangles and the lines. Their vertices follow, each three
//! `f32`s in the navmesh's axes and a byte each of red, green, blue and width. The legend comes
//! last, as JSON.

use clap::ValueEnum;
use serde_json::{Value, json};
use walkable::debug::Drawing;

use super::workbench::Workbench;
use crate::draw::{Origin, Show, Subject};
use crate::{Failure, Result};

/// Of a level with more cells along a side than this, stages show a square of this side.
const STAGE_CELLS: f32 = 640.0;

/// Half the side of the square in which stages are shown, unless they are shown whole.
pub(super) fn stage_radius(subject: &Subject) -> Result<Option<f32>> {
    let [low, high] = subject.bounds()?;
    let side = STAGE_CELLS * subject.settings.cell_size();
    Ok([0, 2].iter().any(|&axis| high[axis] - low[axis] > side).then_some(side / 2.0))
}

pub(super) fn encode(workbench: &Workbench, request: &Value) -> Result<Vec<u8>> {
    let name = request["layer"].as_str().unwrap_or_default();
    let show = Show::from_str(name, false)
        .map_err(|_| Failure::bad_request(format!("there is no layer `{name}`")))?;
    let state = workbench.state();
    let subject = &state.shown.subject;
    let frame = subject.settings.frame();
    let mut drawing = Drawing::new(&subject.settings);
    if let Origin::Stage(_) = show.origin()
        && let Some(radius) = stage_radius(subject)?
    {
        let [x, z] = [0, 2].map(|axis| request["center"][axis].as_f64().unwrap_or(0.0) as f32);
        let corners =
            [[x - radius, f32::NEG_INFINITY, z - radius], [x + radius, f32::INFINITY, z + radius]];
        drawing = drawing.with_bounds(corners.map(|corner| frame.to_user(corner)));
    }
    match show.origin() {
        Origin::Level => subject.add_to(&mut drawing, show)?,
        Origin::Navmesh(layer) => drawing.add_layer(&state.walked()?, layer),
        _ => workbench.unless_busy(|| subject.add_to(&mut drawing, show))?,
    }

    let counts = [drawing.triangles().len(), drawing.lines().len()];
    let mut bytes = counts.map(|count| (count as u32).to_le_bytes()).concat();
    let corners = drawing
        .triangles()
        .flat_map(|triangle| triangle.corners.map(|corner| (corner, triangle.color, 0.0)));
    let ends = drawing.lines().flat_map(|line| line.ends.map(|end| (end, line.color, line.width)));
    for (point, [red, green, blue], width) in corners.chain(ends) {
        bytes.extend(frame.to_mesh(point).map(f32::to_le_bytes).as_flattened());
        bytes.extend([red, green, blue, width as u8]);
    }
    bytes.extend(
        Value::from_iter(
            drawing.legend().map(|(label, color)| json!({ "label": label, "color": color })),
        )
        .to_string()
        .bytes(),
    );
    Ok(bytes)
}
