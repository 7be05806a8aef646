//! Splits the polygons that have more corners than C++ Detour has room for.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::CORNERS;
use crate::tile::data::{EdgeRecord, TileData, vertices_of};
use crate::{Error, ErrorKind, Neighbor, Result, Tile};

/// Stands for whichever piece turns out to be across an edge.
const INNER: Neighbor = Neighbor::Polygon(0);

/// The tile with such polygons in pieces, of which the first keeps the polygon's number.
pub(super) fn split(tile: &Tile) -> Result<Cow<'_, Tile>> {
    let whole = tile.data();
    if whole.outlines().all(|outline| outline.len() <= CORNERS) {
        return Ok(Cow::Borrowed(tile));
    }
    let mut outlines: Vec<_> = whole.outlines().map(<[_]>::to_vec).collect();
    let mut parents: Vec<_> = (0..outlines.len()).collect();
    for parent in 0..parents.len() {
        while outlines[parent].len() > CORNERS {
            let mut piece = outlines[parent][..CORNERS].to_vec();
            piece[CORNERS - 1].across = INNER;
            outlines[parent].drain(1..CORNERS - 1);
            outlines[parent][0].across = INNER;
            outlines.push(piece);
            parents.push(parent);
        }
    }
    connect(&mut outlines);

    let mut data = TileData::empty(whole.header);
    data.vertices.clone_from(&whole.vertices);
    for (outline, &parent) in outlines.into_iter().zip(&parents) {
        // A piece keeps its parent's whole detail mesh, whose corners become vertices that it adds.
        let mut points = whole.ring(parent);
        let shift = if points.len() == outline.len() { 0 } else { outline.len() as u8 };
        if shift == 0 {
            points.clear();
        }
        let range = whole.details[parent];
        points.extend_from_slice(&whole.detail_vertices[range.vertices()]);
        if usize::from(shift) + points.len() > usize::from(u8::MAX) {
            let message = format!(
                "polygon {parent} of tile {} has too many corners and heights for Detour's file; keep it in a .nav",
                tile.coord()
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let triangles = whole.detail_triangles[range.triangles()].iter();
        let triangles = triangles.map(|&[a, b, c, edges]| [a + shift, b + shift, c + shift, edges]);
        data.push_detail(&points, &triangles.collect::<Vec<_>>());
        data.push_polygon(outline);
    }
    Tile::new(data, parents.iter().map(|&parent| tile.surfaces[parent]).collect()).map(Cow::Owned)
}

/// Points each inner edge at the piece that now has it.
fn connect(outlines: &mut [Vec<EdgeRecord>]) {
    let mut owners = FxHashMap::default();
    for (number, outline) in outlines.iter().enumerate() {
        owners.extend((0..outline.len()).map(|edge| (vertices_of(outline, edge), number as u16)));
    }
    for outline in outlines {
        for edge in 0..outline.len() {
            if let Neighbor::Polygon(_) = outline[edge].across {
                let [start, end] = vertices_of(outline, edge);
                let owner = owners.get(&[end, start]);
                outline[edge].across = owner.map_or(Neighbor::Wall, |&it| Neighbor::Polygon(it));
            }
        }
    }
}
