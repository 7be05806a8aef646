//! From open spans to a mesh, partitioning again where the first try is not sound.

use std::fmt;

use crate::detail::Spikes;
use crate::{BakedTile, CompactHeightfield, Error, ErrorKind, Regions, Result, Stage};

/// A note that a tile was repaired, where RecastDemo would have left a broken mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    tile: [u32; 2],
    cause: Error,
    remedy: &'static str,
}

impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tile, cause, remedy } = self;
        let [x, z] = tile.map(u32::cast_signed);
        write!(formatter, "in tile ({x}, {z}) {cause}, so it was {remedy}")
    }
}

/// Called as each stage ends. An error stops the bake.
pub(crate) type Report<'a> = &'a (dyn Fn(Stage) -> Result<()> + Sync);

impl CompactHeightfield {
    /// Runs the stages from the partition on, and repairs the tile if its regions are not sound.
    ///
    /// # Errors
    /// The tile has more regions, vertices or polygons than a tile can hold.
    pub fn mesh(&self) -> Result<BakedTile> {
        self.mesh_reporting(&|_| Ok(()))
    }

    pub(crate) fn mesh_reporting(&self, report: Report<'_>) -> Result<BakedTile> {
        let max_error = self.grid.settings.edge_max_error();
        let regions = self.partition()?;
        let cause = match finish(&regions, max_error, Spikes::AsInSettings, report) {
            Err(cause) if cause.kind() == ErrorKind::UnsoundRegions => cause,
            done => return done,
        };
        let repaired = |baked, remedy| BakedTile {
            repair: Some(Repair { tile: self.grid.tile, cause: cause.clone(), remedy }),
            ..baked
        };
        // Often only the simplifying has bent one outline, and the better-shaped regions can stay.
        match finish(&regions, max_error * 0.75, Spikes::Removed, report) {
            Err(error) if error.kind() == ErrorKind::UnsoundRegions => drop(regions),
            done => return Ok(repaired(done?, "outlined again, closer to the voxels")),
        }
        // Monotone regions cannot overlap or, unmerged, have holes; outlines that follow the
        // voxels exactly cannot cross. Each try gives up a little more for that.
        let field = self.with_two_way_links();
        let tries = [
            (true, max_error),
            (true, max_error.min(1.3)),
            (true, max_error.min(0.9)),
            (false, max_error.min(0.9)),
            (false, 0.0),
        ];
        let mut result = Err(cause.clone());
        for (merging, max_error) in tries {
            if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::UnsoundRegions) {
                result = finish(&field.monotone(merging)?, max_error, Spikes::Removed, report);
            }
        }
        Ok(repaired(result?, "partitioned again with monotone regions"))
    }
}

fn finish(
    regions: &Regions<'_>,
    max_error: f32,
    spikes: Spikes,
    report: Report<'_>,
) -> Result<BakedTile> {
    report(Stage::Regions)?;
    let outline = || {
        let contours = regions.contours_within(max_error)?;
        report(Stage::Contours)?;
        contours.poly_mesh()
    };
    // A region that lies over itself is often cut into the right polygons all the same.
    let poly_mesh = match outline() {
        Ok(mesh) if regions.overlapping && !mesh.follows_ground(regions) => Err(Error::overlap()),
        Err(error) if regions.overlapping && error.kind() == ErrorKind::UnsoundRegions => {
            Err(Error::overlap())
        }
        outlined => outlined,
    }?;
    report(Stage::PolyMesh)?;
    let detail_mesh = poly_mesh.detail_mesh_with(regions, spikes)?;
    if regions.overlapping && detail_mesh.had_spikes {
        return Err(Error::overlap());
    }
    Ok(BakedTile { poly_mesh, detail_mesh, repair: None })
}
