//! The navmesh from above, as a grid of heights.

use crate::frame::box_between;
use crate::{ErrorKind, Filter, Query, Result};

const MOST_CELLS: f64 = (1 << 28) as f64;

/// A map of the ground that can be walked. Its columns run along the first of your two level axes, and its rows
/// along the second, both upward.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TopDown {
    /// The center of the first cell, on those two axes.
    pub origin: [f32; 2],
    /// How many cells a row has.
    pub columns: usize,
    /// How many rows there are.
    pub rows: usize,
    /// Row by row, the height of the top floor at each cell's center, or NaN where there is none.
    pub heights: Vec<f32>,
}

impl<F: Filter + ?Sized> Query<'_, F> {
    /// A map of the loaded navmesh with square cells. With `between`, only floors between those two heights
    /// count, as for one storey.
    ///
    /// # Errors
    /// The size is not above 0, a height is NaN, or there would be more than 2^28 cells.
    pub fn top_down(&self, cell_size: f32, between: Option<[f32; 2]>) -> Result<TopDown> {
        let [one, other] = between.unwrap_or([f32::MIN, f32::MAX]);
        if !(cell_size > 0.0 && cell_size.is_finite()) || one.is_nan() || other.is_nan() {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "a map cannot have cells of {cell_size} between the heights {one} and {other}; give numbers, and a size above 0"
            )));
        }
        let Some([low, high]) = self.nav.bounds() else { return Ok(TopDown::default()) };
        let frame = self.nav.frame();
        let upward = frame.to_user([0.0, 1.0, 0.0]);
        let (up, level) = if upward[1] == 0.0 { (2, [0, 1]) } else { (1, [0, 2]) };
        let counts = level
            .map(|axis| (f64::from(high[axis] - low[axis]) / f64::from(cell_size)).ceil().max(1.0));
        if counts[0] * counts[1] > MOST_CELLS {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "the map would have {:.0} cells, and the limit is {MOST_CELLS}; give a larger cell size",
                counts[0] * counts[1]
            )));
        }
        let (counts, origin) =
            (counts.map(|it| it as usize), level.map(|axis| low[axis] + cell_size / 2.0));
        let mut heights = vec![f32::NAN; counts[0] * counts[1]];
        for polygon in self.nav.mesh().polygons().filter(|&it| self.filter.passes(it)) {
            let corners = polygon.vertices().map(|it| [frame.to_user(it); 2]);
            let Some(bounds) = corners.reduce(|[low, high], [at, _]| {
                [box_between([low, at])[0], box_between([high, at])[1]]
            }) else {
                continue;
            };
            let [columns, rows] = [0, 1].map(|side| {
                let [first, last] =
                    bounds.map(|corner| (corner[level[side]] - origin[side]) / cell_size);
                first as usize..(last as usize + 2).min(counts[side])
            });
            for (row, column) in
                rows.flat_map(|row| columns.clone().map(move |column| (row, column)))
            {
                let mut center = [0.0; 3];
                center[level[0]] = origin[0] + column as f32 * cell_size;
                center[level[1]] = origin[1] + row as f32 * cell_size;
                let [x, _, z] = frame.to_mesh(center);
                if !polygon.contains([x, 0.0, z]) {
                    continue;
                }
                let height = self.underfoot([x, polygon.height([x, 0.0, z]), z])[up];
                let top = &mut heights[row * counts[0] + column];
                let is_higher = top.is_nan() || (height - *top) * upward[up] > 0.0;
                if is_higher && (one.min(other)..=one.max(other)).contains(&height) {
                    *top = height;
                }
            }
        }
        Ok(TopDown { origin, columns: counts[0], rows: counts[1], heights })
    }
}
