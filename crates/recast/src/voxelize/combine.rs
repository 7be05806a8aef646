//! Makes a heightfield out of the columns of others.

use std::ops::Range;

use super::Span;
use super::store::Rows;
use crate::{Error, Grid, Heightfield, Result};

impl Heightfield {
    /// A heightfield for `grid` whose columns are each copied from the first of `sources` that
    /// covers the same ground. This moves voxels into a larger grid, or into a new neighbor's.
    ///
    /// # Errors
    /// A source has other cells, or its heights do not fit the grid.
    pub fn from_overlapping(grid: &Grid, sources: &[Self]) -> Result<Self> {
        let placed = sources.iter().map(|source| Placed::new(source, grid));
        let placed = placed.collect::<Result<Vec<_>>>()?;
        let rows = Rows::from_fn(grid.depth, |z, spans| {
            let start = spans.len();
            for (index, source) in placed.iter().enumerate() {
                let is_free = |span: &Span| {
                    !placed[..index].iter().any(|earlier| earlier.covers(span.x.into(), z as i64))
                };
                spans.extend(source.row(z as i64, grid.width).filter(is_free));
            }
            spans[start..].sort_by_key(|span| span.x);
        });
        Ok(Self { grid: grid.clone(), rows })
    }

    /// Replaces the columns that the box `bounds` touches, at every height, with those of `source`.
    ///
    /// # Errors
    /// `source` has another grid.
    pub fn replace_columns(
        &mut self,
        source: &Self,
        bounds: [impl Into<[f32; 3]>; 2],
    ) -> Result<()> {
        if source.grid != self.grid {
            return Err(Error::invalid_argument(
                "the two heightfields must be of the same tile and settings",
            ));
        }
        let [low, high] = bounds.map(|corner| self.grid.cell_of(corner.into().into()));
        let within = |row: &[Span]| {
            row.partition_point(|span| i32::from(span.x) < low.x)
                ..row.partition_point(|span| i32::from(span.x) <= high.x)
        };
        self.rows = Rows::from_fn(self.grid.depth, |z, spans| {
            let old = self.rows.get(z);
            let fresh = source.rows.get(z);
            if (low.z..=high.z).contains(&(z as i32)) && low.x <= high.x {
                let gone = within(old);
                spans.extend(&old[..gone.start]);
                spans.extend(&fresh[within(fresh)]);
                spans.extend(&old[gone.end..]);
            } else {
                spans.extend(old);
            }
        });
        Ok(())
    }
}

/// A heightfield, and where its cells lie in another grid.
struct Placed<'a> {
    source: &'a Heightfield,
    columns: Range<i64>,
    rows: Range<i64>,
    rise: u16,
}

impl<'a> Placed<'a> {
    fn new(source: &'a Heightfield, grid: &Grid) -> Result<Self> {
        let cell = |grid: &Grid| [grid.settings.cell_size(), grid.settings.cell_height()];
        let [size, height] = cell(grid);
        let offset = source.grid.low - grid.low;
        let [x, y, z] = [offset.x / size, offset.y / height, offset.z / size].map(f32::round);
        let top = source.rows.iter().flatten().map(|span| span.top).max().unwrap_or(0);
        if cell(&source.grid) != cell(grid) || y < 0.0 || y + f32::from(top) > u16::MAX.into() {
            return Err(Error::invalid_argument(
                "voxels can move only to a grid with the same cells that holds all their heights",
            ));
        }
        Ok(Self {
            source,
            columns: x as i64..(x as i64).saturating_add(source.grid.width as i64),
            rows: z as i64..(z as i64).saturating_add(source.grid.depth as i64),
            rise: y as u16,
        })
    }

    fn covers(&self, x: i64, z: i64) -> bool {
        self.columns.contains(&x) && self.rows.contains(&z)
    }

    /// The spans that fall into a row of the other grid.
    fn row(&self, z: i64, width: usize) -> impl Iterator<Item = Span> {
        let own = self.rows.contains(&z).then(|| (z - self.rows.start) as usize);
        own.into_iter().flat_map(|z| self.source.rows.get(z)).filter_map(move |span| {
            let x = self.columns.start.saturating_add(span.x.into());
            (0..width as i64).contains(&x).then_some(Span {
                x: x as u16,
                bottom: span.bottom + self.rise,
                top: span.top + self.rise,
                area: span.area,
            })
        })
    }
}
