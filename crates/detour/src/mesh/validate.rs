//! Judges the shape of a navmesh. Loading checks only what queries need in order to be safe.

use std::fmt;

use super::NavMesh;
use crate::geometry::{Ring, flat, ring_area, ring_edges, side};
use crate::{PolyRef, Polygon, TileCoord};

/// What is wrong with a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DefectKind {
    /// Its area is zero, or it winds the wrong way.
    NoArea,
    /// It is not convex, by more than rounding explains.
    Concave,
    /// The neighbor across one of its edges does not have that edge, leading back.
    OneSidedEdge,
}

/// Something that [`NavMesh::validate`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Defect {
    kind: DefectKind,
    polygon: PolyRef,
    tile: TileCoord,
    center: [f32; 3],
}

impl Defect {
    /// What is wrong.
    pub fn kind(&self) -> DefectKind {
        self.kind
    }

    /// The polygon that it is wrong with.
    pub fn polygon(&self) -> PolyRef {
        self.polygon
    }
}

impl fmt::Display for Defect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            DefectKind::NoArea => "has no area, or winds the wrong way",
            DefectKind::Concave => "is not convex",
            DefectKind::OneSidedEdge => "has a neighbor that does not lead back",
        };
        write!(
            f,
            "polygon {} of tile {}, near {:?}, {what}",
            self.polygon.index(),
            self.tile,
            self.center
        )
    }
}

impl NavMesh {
    /// Lists the polygons that are not convex, have no area, or disagree with a neighbor about an
    /// edge. A sound navmesh has none. Queries survive them all, but may answer wrongly there.
    pub fn validate(&self) -> Vec<Defect> {
        let defect = |polygon: Polygon<'_>| {
            let tile = polygon.tile()?;
            let kind = judge(polygon, &tile.data().ring(polygon.id.index()))?;
            Some(Defect { kind, polygon: polygon.id, tile: tile.coord(), center: polygon.center() })
        };
        self.polygons().filter_map(defect).collect()
    }
}

fn judge(polygon: Polygon<'_>, stored: &Ring) -> Option<DefectKind> {
    let tolerance = f64::from(polygon.tolerance());
    let bulges = |[a, b]: [glam::Vec3; 2]| {
        let (a, b) = (flat(a), flat(b));
        // A short edge points poorly, so the allowance grows with the distance from it.
        stored
            .iter()
            .any(|&at| side(a, b, flat(at)) < -tolerance * (a.distance(b) + a.distance(flat(at))))
    };
    if ring_area(stored) <= 0.0 {
        Some(DefectKind::NoArea)
    } else if ring_edges(stored).any(bulges) {
        Some(DefectKind::Concave)
    } else {
        (0..polygon.edge_count())
            .any(|edge| is_one_sided(polygon, edge))
            .then_some(DefectKind::OneSidedEdge)
    }
}

fn is_one_sided(polygon: Polygon<'_>, edge: usize) -> bool {
    let place = |polygon: Polygon<'_>, index: usize| flat(polygon.corner(index).point);
    let mirrors = |(other, back)| {
        place(other, back) == place(polygon, edge + 1)
            && place(other, back + 1) == place(polygon, edge)
    };
    polygon.neighbor(edge).is_some() && !polygon.across(edge).is_some_and(mirrors)
}
