//! Turns pieces into triangles that share their vertices.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cut::Borders;
use super::{Origin, Polygon, Precision, upward_width};

/// A cell is this many times the reach of a weld, so that most points need look in only one.
const CELL: f64 = 16.0;

pub(super) struct Welder<'a> {
    borders: &'a Borders,
    precision: Precision,
    points: Vec<DVec3>,
    cells: FxHashMap<[i64; 3], Vec<u32>>,
    triangles: Vec<Polygon>,
    /// An export with both sides of each face has every triangle twice.
    seen: FxHashSet<[u32; 3]>,
}

impl<'a> Welder<'a> {
    pub(super) fn new(borders: &'a Borders, precision: Precision) -> Self {
        Self {
            borders,
            precision,
            points: Vec::new(),
            cells: FxHashMap::default(),
            triangles: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    pub(super) fn add(&mut self, piece: &[DVec3], origin: Origin) {
        let corners: Vec<_> = piece.iter().map(|&point| self.vertex(point)).collect();
        for edge in corners[1..].windows(2) {
            let mut triangle = [corners[0], edge[0], edge[1]];
            let polygon = Polygon { corners: triangle.into(), origin };
            let width = upward_width(triangle.map(|corner| self.points[corner as usize]));
            triangle.sort_unstable();
            if width > self.precision.rounding && self.seen.insert(triangle) {
                self.triangles.push(polygon);
            }
        }
    }

    /// The first vertex within reach of a point, or else a new one.
    fn vertex(&mut self, point: DVec3) -> u32 {
        let Precision { weld, step, .. } = self.precision;
        let reach = DVec3::new(weld, step, weld);
        let point = self.borders.snap(point, weld).as_vec3().as_dvec3();
        // Zero is a common coordinate, so it is put in the middle of a cell.
        let cell = |point: DVec3| (point / (CELL * reach)).to_array().map(|at| at.round() as i64);
        let [low, high] = [point - reach, point + reach].map(cell);
        let cells = (low[0]..=high[0]).flat_map(|x| {
            (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z]))
        });
        let near = cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied();
        let first = near
            .filter(|&it| ((self.points[it as usize] - point) / reach).length_squared() <= 1.0)
            .min();
        first.unwrap_or_else(|| {
            let vertex = self.points.len() as u32;
            self.points.push(point);
            self.cells.entry(cell(point)).or_default().push(vertex);
            vertex
        })
    }

    pub(super) fn finish(self) -> (Vec<DVec3>, Vec<Polygon>) {
        (self.points, self.triangles)
    }
}
