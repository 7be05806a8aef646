//! Splits the polygons of more than six corners that recast4j and DotRecast allow.

use std::collections::BTreeMap;

use crate::tile::data::{Face, MAX_CORNERS, MAX_POLYGONS, Surface, TileData};
use crate::{Error, Result};

/// Each corner's vertex, and the neighbor code of the edge that starts there.
pub(super) type Outline = Vec<(u16, u16)>;

/// Replaces a tile's faces and detail meshes by those of `outlines`, in pieces.
pub(super) fn split(
    data: &mut TileData,
    surfaces: &mut Vec<Surface>,
    mut outlines: Vec<Outline>,
) -> Result<()> {
    let damaged =
        || Error::data("a polygon of over six corners is damaged, or too complex to split");
    let whole = std::mem::replace(data, TileData::empty(data.header));
    let corners: Vec<_> = outlines.iter().map(|outline| points(&whole, outline)).collect();
    let mut parents: Vec<_> = (0..outlines.len()).collect();
    for parent in 0..parents.len() {
        while outlines[parent].len() > MAX_CORNERS {
            // The piece takes the first edges. The diagonal's code is only known to be inner.
            let mut piece = outlines[parent][..MAX_CORNERS].to_vec();
            piece[MAX_CORNERS - 1].1 = 1;
            outlines[parent].drain(1..MAX_CORNERS - 1);
            outlines[parent][0].1 = 1;
            outlines.push(piece);
            parents.push(parent);
            surfaces.push(surfaces[parent]);
        }
    }
    if outlines.len() > MAX_POLYGONS {
        return Err(damaged());
    }
    data.faces = connect(&outlines);

    // A piece keeps its parent's whole detail mesh, whose corners become vertices that it adds.
    for (outline, parent) in outlines.iter().zip(parents) {
        let range = whole.details[parent];
        let added = whole.detail_vertices.get(range.vertices()).ok_or_else(damaged)?;
        let triangles = whole.detail_triangles.get(range.triangles()).ok_or_else(damaged)?;
        let corners = corners[parent].as_deref().ok_or_else(damaged)?;
        if corners.len() == outline.len() {
            data.push_detail(added, triangles);
            continue;
        }
        let points = [corners, added].concat();
        u8::try_from(outline.len() + points.len()).map_err(|_| damaged())?;
        let moved = |corner: u8| corner.saturating_add(outline.len() as u8);
        let triangles =
            triangles.iter().map(|&[a, b, c, edges]| [moved(a), moved(b), moved(c), edges]);
        data.push_detail(&points, &triangles.collect::<Vec<_>>());
    }
    data.vertices = whole.vertices;
    Ok(())
}

fn points(data: &TileData, outline: &Outline) -> Option<Vec<glam::Vec3>> {
    outline.iter().map(|&(vertex, _)| data.vertices.get(usize::from(vertex)).copied()).collect()
}

/// Points each inner edge at the piece that now has it.
fn connect(outlines: &[Outline]) -> Vec<Face> {
    let face_of = |outline: &Outline| {
        let corner = |at: usize| outline.get(at).copied().unwrap_or_default();
        Face {
            vertices: std::array::from_fn(|at| corner(at).0),
            codes: std::array::from_fn(|at| corner(at).1),
            count: outline.len() as u8,
        }
    };
    let mut faces: Vec<_> = outlines.iter().map(face_of).collect();
    let mut codes = BTreeMap::new();
    for (face, code) in faces.iter().zip(1..) {
        codes.extend((0..face.len()).map(|edge| (face.edge(edge), code)));
    }
    for face in &mut faces {
        for edge in 0..face.len() {
            if let crate::Neighbor::Polygon(_) = face.neighbor(edge) {
                let [start, end] = face.edge(edge);
                face.codes[edge] = codes.get(&[end, start]).copied().unwrap_or(0);
            }
        }
    }
    faces
}
