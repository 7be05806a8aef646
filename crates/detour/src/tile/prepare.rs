//! What can be worked out about a tile before it meets its neighbors.

use glam::Vec3;

use super::Neighbor;
use super::cells::CellGrid;
use super::data::TileData;
use super::detail::{Detail, DetailPoints, Slope};
use crate::collections::{DisjointSets, Sort};
use crate::digest::Digest;
use crate::geometry::{Bounds, flat, side};

/// An edge that may continue in another tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BorderEdge {
    pub(crate) polygon: u16,
    pub(crate) edge: u8,
}

/// The fields that queries read come first, to share few cache lines.
#[repr(C)]
pub(crate) struct Prepared {
    /// Around each polygon with its detail mesh.
    pub(crate) polygon_bounds: Box<[Bounds]>,
    pub(crate) cells: CellGrid,
    pub(super) detail_points: DetailPoints,
    pub(crate) data: TileData,
    /// Around all polygons.
    pub(crate) bounds: Bounds,
    /// For each polygon, which connected part of the tile it is in.
    pub(crate) components: Box<[u32]>,
    pub(crate) component_count: usize,
    /// By side, each with its ends in ascending order, so that a seam reads nothing else of a neighbor.
    pub(crate) borders: [Vec<(BorderEdge, [Vec3; 2])>; 4],
    /// For each polygon.
    pub(crate) slopes: Box<[Slope]>,
    /// Tells this shape from most others.
    pub(crate) fingerprint: u64,
    /// Of all polygons, seen from above.
    pub(crate) area: f64,
}

impl Prepared {
    pub(crate) fn new(data: TileData) -> Self {
        let detail_points = DetailPoints::new(&data);
        let around = |polygon| {
            detail_points.of(polygon).iter().copied().fold(Bounds::EMPTY, Bounds::including)
        };
        let polygon_bounds: Box<[_]> = (0..data.polygon_count()).map(around).collect();
        let bounds = polygon_bounds.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let cells = CellGrid::new(&bounds, &polygon_bounds);

        let mut connected = DisjointSets::new(data.polygon_count());
        let mut borders: [Vec<_>; 4] = Default::default();
        for (polygon, outline) in data.outlines().enumerate() {
            for (edge, record) in outline.iter().enumerate() {
                match record.across {
                    Neighbor::Wall => {}
                    Neighbor::Polygon(other) => connected.join(polygon, other.into()),
                    Neighbor::Tile(side) => {
                        let [a, b] = data.ends(polygon, edge);
                        let along = side.axes().1;
                        let ends = if a[along] < b[along] { [a, b] } else { [b, a] };
                        let edge = BorderEdge { polygon: polygon as u16, edge: edge as u8 };
                        borders[side as usize].push((edge, ends));
                    }
                }
            }
        }
        let (mut components, component_count) = connected.into_labels();
        number_by_place(&mut components, component_count, &polygon_bounds);
        let area = (0..data.polygon_count()).map(|polygon| area_of(&data, polygon)).sum();
        let coordinates = data.vertices.iter().flat_map(|vertex| vertex.to_array());
        let corners = data.edges.iter().map(|edge| edge.vertex);
        let digest = Digest::default().with_all(coordinates.map(f32::to_bits));
        let mut tile = Self {
            slopes: Box::default(),
            fingerprint: digest.with_all(corners).finish(),
            data,
            detail_points,
            polygon_bounds,
            bounds,
            cells,
            components,
            component_count,
            borders,
            area,
        };
        let slope = |(polygon, bounds): (usize, &Bounds)| {
            if bounds.min.y == bounds.max.y {
                Slope::LEVEL
            } else {
                Detail::new(&tile, polygon).slope()
            }
        };
        tile.slopes = tile.polygon_bounds.iter().enumerate().map(slope).collect();
        tile
    }
}

/// Numbers the connected parts by where they lie. A rebuild reorders the polygons, but the parts
/// then mostly keep their numbers, and the navmesh can keep its islands.
fn number_by_place(components: &mut [u32], count: usize, bounds: &[Bounds]) {
    let mut parts: Vec<_> = (0..count).map(|part| (Vec3::INFINITY, part)).collect();
    for (&part, bounds) in components.iter().zip(bounds) {
        parts[part as usize].0 = parts[part as usize].0.min(bounds.min);
    }
    parts.order_by(|(a, _), (b, _)| {
        a.z.total_cmp(&b.z).then(a.x.total_cmp(&b.x)).then(a.y.total_cmp(&b.y))
    });
    let mut numbers = vec![0; count];
    (0..).zip(parts).for_each(|(number, (_, part))| numbers[part] = number);
    components.iter_mut().for_each(|part| *part = numbers[*part as usize]);
}

fn area_of(data: &TileData, polygon: usize) -> f64 {
    let outline = data.edges_of(polygon);
    let place = |corner: usize| flat(data.vertices[usize::from(outline[corner].vertex)]);
    (2..outline.len())
        .map(|corner| side(place(0), place(corner - 1), place(corner)))
        .sum::<f64>()
        .max(0.0)
        / 2.0
}
