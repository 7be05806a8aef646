//! Requests that change the navmesh, for as long as the command runs.

use serde_json::{Value, json};
use walkable::{Editor, Link, Obstacle};

use super::fields::Fields;
use crate::{Failure, Result, output};

pub(super) const OBSTACLE_FIELDS: &[&str] = &["id", "box", "cylinder", "prism", "area"];

pub(super) fn add_obstacle(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    editor.add_obstacle(request.required("id")?, obstacle(request)?)?;
    rebuild(editor)
}

pub(super) fn move_obstacle(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    editor.move_obstacle(request.required("id")?, obstacle(request)?)?;
    rebuild(editor)
}

pub(super) fn remove_obstacle(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    editor.remove_obstacle(request.required("id")?)?;
    rebuild(editor)
}

fn rebuild(editor: &mut Editor) -> Result<Value> {
    Ok(json!({ "tiles": editor.commit()? }))
}

fn obstacle(request: Fields<'_>) -> Result<Obstacle> {
    let shapes: [Option<Fields<'_>>; 3] =
        [request.optional("box")?, request.optional("cylinder")?, request.optional("prism")?];
    let obstacle = match shapes {
        [Some(cuboid), None, None] => {
            cuboid.only(&[&["center", "half_extents", "yaw"]])?;
            Obstacle::cuboid(
                cuboid.point("center")?,
                cuboid.point("half_extents")?,
                cuboid.optional("yaw")?.unwrap_or(0.0),
            )
        }
        [None, Some(cylinder), None] => {
            cylinder.only(&[&["base", "radius", "height"]])?;
            Obstacle::cylinder(
                cylinder.point("base")?,
                cylinder.required("radius")?,
                cylinder.required("height")?,
            )
        }
        [None, None, Some(prism)] => {
            prism.only(&[&["points", "bottom", "top"]])?;
            Obstacle::prism(
                prism.required::<Vec<[f32; 3]>>("points")?,
                prism.required("bottom")?,
                prism.required("top")?,
            )
        }
        _ => {
            return Err(Failure::bad_request(
                "an obstacle has exactly one shape; give `box`, `cylinder` or `prism`",
            ));
        }
    };
    Ok(obstacle.with_area(request.optional("area")?.unwrap_or(0)))
}

pub(super) fn add_link(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    let radius = request.optional("radius")?.unwrap_or(editor.nav().agent_size().radius());
    let link =
        Link::new(request.required("id")?, request.point("from")?, request.point("to")?, radius);
    let link = link.with_both_ways(request.optional("both_ways")?.unwrap_or(true));
    let (area, flags) = (request.optional("area")?, request.optional("flags")?);
    editor.add_link(
        link.with_area(area.unwrap_or(link.area())).with_flags(flags.unwrap_or(link.flags())),
    )?;
    if !editor.nav().is_link_attached(link.id()) {
        output::tell(
            "warning",
            &format!(
                "link {} has an end with no navmesh within {radius} of it, so no path takes it yet",
                link.id()
            ),
        );
    }
    Ok(json!({}))
}

pub(super) fn remove_link(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    editor.remove_link(request.required("id")?)?;
    Ok(json!({}))
}

pub(super) fn set_flags(editor: &mut Editor, request: Fields<'_>) -> Result<Value> {
    editor.set_flags(
        [request.point("from")?, request.point("to")?],
        request.required("area")?,
        request.required("flags")?,
    )?;
    Ok(json!({}))
}
