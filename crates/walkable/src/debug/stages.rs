//! What a bake holds between the level and the polygons.

use glam::Vec3;

use super::Drawing;
use super::blocks::{self, Look};
use super::palette::{self, Color};
use crate::recast::{
    self, CompactHeightfield, Contours, Grid, Heightfield, OpenSpan, UNWALKABLE, Volume,
};
use crate::scene::to_volume;
use crate::{Bake, ErrorKind, Result, parallel};

/// A stage of a bake, for [`Drawing::add_stage`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Stage {
    /// The floors that have headroom. For RecastDemo's outlines, the solid voxels after the
    /// filters, colored by whether their tops are walkable.
    #[doc(alias = "duDebugDrawHeightfieldWalkable")]
    Voxels,
    /// Each cell's distance to an edge, after the agent's radius is eroded.
    #[doc(alias = "duDebugDrawCompactHeightfieldDistance")]
    Distance,
    /// Each cell's layer, or for RecastDemo's outlines its region.
    #[doc(alias = "duDebugDrawCompactHeightfieldRegions")]
    Regions,
    /// The walls and drops, or for RecastDemo's outlines those of the regions.
    #[doc(alias = "duDebugDrawContours")]
    Contours,
}

/// The distance field is drawn in this many bands, which shows its slopes better than a blend.
pub(super) const BANDS: f32 = 16.0;

impl Drawing {
    /// Runs a bake as far as `stage` for the agent of this name, and adds the result.
    ///
    /// A bake that names no agent has one called `default`. The geometry grows with the number of
    /// cells, so for a large level use [`Self::with_bounds`].
    ///
    /// # Errors
    /// There is no such agent, or a tile is too complex.
    pub fn add_stage(&mut self, bake: &Bake<'_>, agent: &str, stage: Stage) -> Result<()> {
        let plan = bake.plan();
        let settings = &plan.settings;
        let number = settings.agents().position(|(name, _)| name == agent).ok_or_else(|| {
            let names: Vec<_> = settings.agents().map(|(name, _)| name).collect();
            ErrorKind::NotFound.because(format_args!(
                "the bake has no agent named `{agent}`; choose one of: {}",
                names.join(", ")
            ))
        })?;
        if plan.is_exact() {
            return self.exact_stage(bake, number, stage);
        }
        let baker = bake.bakers()?.swap_remove(number);
        let layout = baker.layout();
        let volumes = bake.level().volumes().map(to_volume).collect::<Result<Vec<_>>>()?;
        let [low, high] = layout.bounds().map(Vec3::from);
        let within: [[f32; 3]; 2] =
            [self.bounds.low, self.bounds.high].map(|corner| corner.max(low).min(high).into());
        let tiles: Vec<_> = layout.tiles_touching(within).collect();
        let solids = |&tile: &[u32; 2]| -> Result<Heightfield> {
            let mut solid = baker.rasterize(tile, &mut recast::Workspace::new())?;
            solid.filter();
            Ok(solid)
        };
        if stage == Stage::Voxels {
            parallel::try_map(&tiles, solids)?.iter().for_each(|solid| self.voxels(solid));
            return Ok(());
        }
        let fields = parallel::try_map(&tiles, |tile| open_ground(solids(tile)?, &volumes))?;
        if stage == Stage::Distance {
            self.distances(&fields);
            return Ok(());
        }
        fields.iter().try_for_each(|field| self.partitioned(field, stage))
    }

    fn voxels(&mut self, solid: &Heightfield) {
        let walkable = self.key(palette::WALKABLE_VOXEL);
        let other = self.key(palette::SOLID_VOXEL);
        let color = |area| if area == UNWALKABLE { other } else { walkable };
        let look = |span: recast::SolidSpan| Look {
            bottom: span.bottom,
            top: span.top,
            color: color(span.area),
        };
        self.cells(solid.grid(), solid.spans().map(|span| ([span.x, span.z], look(span))));
    }

    fn distances(&mut self, fields: &[CompactHeightfield]) {
        let measured: Vec<_> = fields.iter().map(CompactHeightfield::distance_field).collect();
        let own_distances = fields.iter().zip(&measured).flat_map(|(field, distances)| {
            distances
                .spans()
                .filter(|(span, _)| is_own(field.grid(), [span.x, span.z]))
                .map(|(_, distance)| distance)
        });
        let farthest = own_distances.max().unwrap_or(0).max(1) as f32;
        self.key(palette::NEAR);
        self.key(palette::FAR);
        let dropped = self.key(palette::DROPPED);
        let color = |span: OpenSpan, distance: u32| match span.area {
            UNWALKABLE => dropped,
            _ => palette::ramp((distance as f32 / farthest * BANDS).round() / BANDS),
        };
        for (field, distances) in fields.iter().zip(&measured) {
            self.floors(
                field.grid(),
                distances.spans().map(|(span, distance)| (span, color(span, distance))),
            );
        }
    }

    /// Adds a tile's regions or their contours, or marks a tile where they are not sound.
    fn partitioned(&mut self, field: &CompactHeightfield, stage: Stage) -> Result<()> {
        let grid = field.grid();
        // Every tile numbers its regions from 1.
        let color = |region: u32| {
            palette::numbered(
                region as usize + grid.tile()[0] as usize * 3 + grid.tile()[1] as usize * 5,
            )
        };
        let drawn = field.partition().and_then(|regions| {
            if stage == Stage::Contours {
                return regions.contours().map(|contours| self.contours(grid, &contours, color));
            }
            self.add_legend("a color for each region", palette::numbered(0));
            let dropped = self.key(palette::DROPPED);
            self.floors(
                grid,
                regions.spans().map(|(span, region)| (span, region.map_or(dropped, color))),
            );
            Ok(())
        });
        match drawn {
            Err(error) if error.kind() == recast::ErrorKind::UnsoundRegions => {
                let color = self.key(palette::REPAIRED);
                self.floors(
                    grid,
                    field.spans().filter(|span| span.area != UNWALKABLE).map(|span| (span, color)),
                );
                Ok(())
            }
            other => Ok(other?),
        }
    }

    fn contours(&mut self, grid: &Grid, contours: &Contours, color_of: impl Fn(u32) -> Color) {
        let darker = |color| palette::mix(color, [0; 3], 0.35);
        self.add_legend("contours, by region", darker(palette::numbered(0)));
        let origin = Vec3::from(contours.bounds()[0]);
        for contour in contours.iter() {
            let points: Vec<_> =
                contour.vertices().map(|vertex| origin + offset(grid, vertex)).collect();
            let color = darker(color_of(contour.region()));
            self.ring(&points, color, 2.0);
            points.iter().for_each(|&point| self.line([point; 2], color, 5.0));
        }
    }

    fn floors(&mut self, grid: &Grid, spans: impl Iterator<Item = (OpenSpan, Color)>) {
        self.cells(
            grid,
            spans.map(|(span, color)| {
                ([span.x, span.z], Look { bottom: span.floor, top: span.floor, color })
            }),
        );
    }

    pub(super) fn cells(&mut self, grid: &Grid, cells: impl Iterator<Item = ([u32; 2], Look)>) {
        let origin = Vec3::from(grid.bounds()[0]);
        for block in blocks::join(cells.filter(|&(column, _)| is_own(grid, column))) {
            let [west, north] = block.low;
            let [east, south] = block.high;
            let Look { bottom, top, color } = block.look;
            let outline = [[west, north], [west, south], [east, south], [east, north]];
            let outline = outline.map(|[x, z]| origin + offset(grid, [x, bottom, z]));
            if top == bottom {
                self.face(&outline, color);
            } else {
                self.prism(&outline, offset(grid, [0, top - bottom, 0]).y, color);
            }
        }
    }
}

/// The ground as the partition gets it.
fn open_ground(solid: Heightfield, volumes: &[Volume]) -> Result<CompactHeightfield> {
    let mut field = solid.compact()?;
    field.erode();
    for volume in volumes {
        field.mark(volume);
    }
    if field.grid().settings().median_filter() {
        field.median_filter();
    }
    Ok(field)
}

/// Numbers of cells as lengths.
fn offset(grid: &Grid, cells: [u32; 3]) -> Vec3 {
    let settings = grid.settings();
    Vec3::from(cells.map(|count| count as f32))
        * Vec3::new(settings.cell_size(), settings.cell_height(), settings.cell_size())
}

/// Whether a column is the tile's own, and not in its border.
fn is_own(grid: &Grid, column: [u32; 2]) -> bool {
    column
        .into_iter()
        .zip(grid.cells())
        .all(|(at, cells)| at >= grid.border() && at + grid.border() < cells)
}
