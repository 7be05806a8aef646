//! The outline of each region, simplified, with its holes joined in.

mod holes;
mod simplify;
mod trace;

use crate::lattice::{Point, edges};
use crate::region::Label;
use crate::{Error, Grid, Regions, Result};

/// A corner of a simplified outline, in cells from the corner of the tile without its border.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub(crate) point: Point,
    pub(crate) height: u16,
    /// Whether it is only there because two regions meet on the tile's straight edge.
    pub(crate) splits_tile_edge: bool,
}

/// The outline of one region.
#[derive(Clone, Debug)]
#[doc(alias = "rcContour")]
pub struct Contour {
    pub(crate) label: Label,
    pub(crate) area: u8,
    pub(crate) corners: Vec<Corner>,
    /// Walls on the tile's edge that must not be marked as leading to the next tile.
    pub(crate) false_portals: Vec<[Corner; 2]>,
}

impl Contour {
    /// The number of the region.
    pub fn region(&self) -> u32 {
        self.label.into()
    }

    /// The region's area.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The corners as x, y and z in cells, from the lowest corner of [`Contours::bounds`].
    /// The outline runs out to each hole, round it and back.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.corners
            .iter()
            .map(|corner| [corner.point.x as u32, corner.height.into(), corner.point.z as u32])
    }
}

/// The outlines of one tile's regions.
#[derive(Clone, Debug)]
#[doc(alias = "rcContourSet")]
pub struct Contours {
    pub(crate) grid: Grid,
    pub(crate) contours: Vec<Contour>,
}

impl Contours {
    /// Every outline.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Contour> {
        self.contours.iter()
    }

    /// The lowest and highest corner of the tile, without its border.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.grid.mesh_bounds().map(Into::into)
    }
}

impl Regions<'_> {
    /// Traces and simplifies each region's outline.
    ///
    /// # Errors
    /// [`ErrorKind::UnsoundRegions`](crate::ErrorKind::UnsoundRegions) if a region lies over itself
    /// or its holes cannot be joined to one outline.
    #[doc(alias = "rcBuildContours")]
    pub fn contours(&self) -> Result<Contours> {
        if self.overlapping {
            return Err(Error::overlap());
        }
        self.contours_within(self.field.grid.settings.edge_max_error())
    }

    pub(crate) fn contours_within(&self, max_error: f32) -> Result<Contours> {
        let grid = &self.field.grid;
        let threads = self.field.threads();
        let limits =
            simplify::Limits { max_error, max_length: grid.settings.edge_max_length_cells() };
        let shares = threads.shares(self.count + 1);
        let edges = vec![trace::edges(self); shares.len()];
        let parts = threads.map(shares.into_iter().zip(edges).collect(), |(labels, edges)| {
            let outlines = trace::outlines(self, labels, edges)?;
            let simplified = |index: usize| {
                let steps = outlines.get(index);
                (steps[0].span, self.contour(steps, &simplify::kept_steps(steps, limits)))
            };
            Ok((0..outlines.len())
                .map(simplified)
                .filter(|(_, contour)| contour.corners.len() >= 3)
                .collect())
        });
        let mut found: Vec<_> =
            parts.into_iter().collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect();
        found.sort_by_key(|&(first, _)| first);
        let contours = holes::join(found.into_iter().map(|(_, contour)| contour).collect())?;
        Ok(Contours { grid: grid.clone(), contours })
    }

    fn contour(&self, steps: &[trace::Step], kept: &[usize]) -> Contour {
        let first = steps[0].span as usize;
        let corners: Vec<_> = kept.iter().map(|&step| steps[step].corner(self)).collect();
        let is_false_portal = |&((from, start), (to, end)): &((usize, Corner), (usize, Corner))| {
            self.field.grid.side_between(start.point, end.point).is_some()
                && simplify::between(steps, from, to).any(|step| steps[step].is_false_portal(self))
        };
        let ends =
            edges(kept).zip(edges(&corners)).map(|((a, b), (start, end))| ((a, start), (b, end)));
        let false_portals = ends.filter(is_false_portal).map(|(from, to)| [from.1, to.1]).collect();
        Contour { label: self.labels[first], area: self.field.areas[first], corners, false_portals }
    }
}
