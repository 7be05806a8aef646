//! Triangles that are added, or take the place of the level's.

use serde::{Deserialize, Serialize};
use walkable::{Change, Geometry, Result};

use super::{RemoveGeometry, Tiles, commit};
use crate::context::{Context, Operation, bad_request};
use crate::fields::{Point, Whole};

/// The area of triangles that are given none.
const PLAIN_GROUND: u8 = walkable::recast::WALKABLE;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AddGeometry {
    id: Whole<u32>,
    triangles: Vec<[Point; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Whole<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    areas: Option<Vec<Whole<u8>>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReplaceGeometry {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) triangles: Vec<[Point; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) area: Option<Whole<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) areas: Option<Vec<Whole<u8>>>,
}

fn geometry(
    triangles: Vec<[Point; 3]>,
    area: Option<Whole<u8>>,
    areas: Option<Vec<Whole<u8>>>,
) -> Result<Geometry> {
    let geometry = Geometry::new(triangles);
    match (area, areas) {
        (Some(_), Some(_)) => Err(bad_request(
            "`area` is for all triangles, and `areas` for each; leave out one of them",
        )),
        (Some(area), None) => Ok(geometry.with_area(area.0)),
        (None, Some(areas)) => Ok(geometry.with_areas(areas.into_iter().map(|area| area.0))),
        (None, None) => Ok(geometry),
    }
}

pub(super) fn triangles_of(geometry: &Geometry) -> Vec<[Point; 3]> {
    geometry.triangles().map(|corners| corners.map(Point)).collect()
}

pub(super) fn areas_of(geometry: &Geometry) -> Option<Vec<Whole<u8>>> {
    geometry.areas().any(|area| area != PLAIN_GROUND).then(|| geometry.areas().map(Whole).collect())
}

/// Whether some triangles are flat enough to be floors, but all of those face down.
fn is_upside_down(geometry: &Geometry, frame: walkable::Frame) -> bool {
    let upward = geometry.triangles().map(|corners| {
        let [a, b, c] = frame.triangle_to_mesh(corners);
        let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| end[axis] - a[axis]));
        let [x, y, z] = [[1, 2], [2, 0], [0, 1]].map(|[i, j]| u[i] * v[j] - u[j] * v[i]);
        if y * y > x * x + z * z { y } else { 0.0 }
    });
    upward.clone().any(|up| up < 0.0) && !upward.clone().any(|up| up > 0.0)
}

impl AddGeometry {
    pub(super) fn of(id: u32, geometry: &Geometry) -> Self {
        Self {
            id: Whole(id),
            triangles: triangles_of(geometry),
            area: None,
            areas: areas_of(geometry),
        }
    }
}

impl Operation for AddGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        let Whole(id) = self.id;
        let geometry = geometry(self.triangles, self.area, self.areas)?;
        context.editor.add_geometry(id, geometry.clone())?;
        if is_upside_down(&geometry, context.nav.frame()) {
            context.warnings.push(format!(
                "every flat triangle of geometry {id} faces down, so none is walkable; for a floor, list its corners the other way round"
            ));
        }
        commit(context)
    }
}

impl Operation for RemoveGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        context.editor.remove_geometry(self.id.0)?;
        commit(context)
    }
}

impl Operation for ReplaceGeometry {
    type Reply = Tiles;

    fn answer(self, context: &mut Context<'_>) -> Result<Tiles> {
        let geometry = geometry(self.triangles, self.area, self.areas)?;
        context
            .editor
            .apply([&Change::ReplaceGeometry { corners: [self.from.0, self.to.0], geometry }])?;
        commit(context)
    }
}
