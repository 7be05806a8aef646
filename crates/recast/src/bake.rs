//! Runs every stage, for one tile or for all.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::parallel::Threads;
use crate::repair::Report;
use crate::tiling::Bins;
use crate::{
    CompactHeightfield, DetailMesh, Error, ErrorKind, Heightfield, Layout, PolyMesh, Repair,
    Result, Settings, Surface, Triangles, Volume, Workspace,
};

/// A step of a tile's bake.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Stage {
    /// Triangles to solid spans.
    Rasterize,
    /// Low obstacles, ledges and low ceilings.
    Filter,
    /// Solid spans to linked open spans.
    Compact,
    /// The agent's radius, and volumes.
    Erode,
    /// The partition, with its distance field.
    Regions,
    /// Outlines.
    Contours,
    /// Convex polygons.
    PolyMesh,
    /// Height detail: the last step.
    DetailMesh,
}

/// A report that one tile has finished one stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The tile's place along x and z.
    pub tile: [u32; 2],
    /// The stage that has just ended.
    pub stage: Stage,
    /// About how much of the whole bake is done, from 0 to 1.
    pub fraction: f32,
}

/// The polygons and height detail of one tile.
#[derive(Clone, Debug)]
pub struct BakedTile {
    pub(crate) poly_mesh: PolyMesh,
    pub(crate) detail_mesh: DetailMesh,
    pub(crate) repair: Option<Repair>,
}

impl BakedTile {
    /// The polygons. Its grid tells which tile this is.
    pub fn poly_mesh(&self) -> &PolyMesh {
        &self.poly_mesh
    }

    /// The height detail.
    pub fn detail_mesh(&self) -> &DetailMesh {
        &self.detail_mesh
    }

    /// How the tile was repaired, if it was. Show it as a warning.
    pub fn repair(&self) -> Option<&Repair> {
        self.repair.as_ref()
    }
}

/// A level made ready for baking: slopes marked, and triangles sorted into tiles.
///
/// It is `Sync`, so any job system can call [`Baker::bake_tile`] from many threads.
#[derive(Clone, Debug)]
pub struct Baker<'a> {
    surface: Surface<'a>,
    layout: Layout,
    /// `None` for a level that is one tile.
    bins: Option<Bins>,
    volumes: Vec<Volume>,
}

impl<'a> Baker<'a> {
    /// Prepares to bake everything within the triangles' bounds.
    ///
    /// # Errors
    /// As for [`Layout::new`].
    pub fn new(triangles: Triangles<'a>, settings: &Settings) -> Result<Self> {
        Ok(Self::with_layout(triangles, Layout::new(triangles.bounds(), settings)?))
    }

    /// Prepares to bake what lies within a layout of your own.
    pub fn with_layout(triangles: Triangles<'a>, layout: Layout) -> Self {
        let surface = triangles.mark_slopes(layout.settings().agent_slope());
        let reach = layout.reach();
        let bins = layout.tile_cells().map(|_| {
            Bins::new(layout.tile_counts(), &surface.numbers(), Threads::all(), |triangle| {
                let [a, b, c] = surface.corners(triangle as usize);
                reach(a.min(b).min(c), a.max(b).max(c))
            })
        });
        Self { surface, layout, bins, volumes: Vec::new() }
    }

    /// Adds volumes, which are marked in order after erosion.
    #[must_use]
    pub fn with_volumes(mut self, volumes: impl IntoIterator<Item = Volume>) -> Self {
        self.volumes.extend(volumes);
        self
    }

    /// The tiles.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The triangles with their slopes marked.
    pub fn surface(&self) -> &Surface<'a> {
        &self.surface
    }

    /// Bakes every tile, and returns those that have polygons, row by row.
    ///
    /// # Errors
    /// A tile has more regions, vertices or polygons than a tile can hold.
    pub fn bake(&self) -> Result<Vec<BakedTile>> {
        self.bake_with_progress(|_| ControlFlow::Continue(()))
    }

    /// Like [`Self::bake`], calling `progress` from the baking threads as each stage of each tile ends.
    ///
    /// # Errors
    /// Also [`ErrorKind::Cancelled`], soon after `progress` returns [`ControlFlow::Break`].
    pub fn bake_with_progress(
        &self,
        progress: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<BakedTile>> {
        const STAGES: usize = Stage::DetailMesh as usize + 1;
        let tiles: Vec<_> = self
            .layout
            .tiles()
            .filter(|&tile| self.triangles_in(tile).is_none_or(|bin| !bin.is_empty()))
            .collect();
        let total = tiles.len() * STAGES;
        let done = AtomicUsize::new(0);
        let mut baked = crate::try_map_with(&tiles, |workspace, &tile| {
            let report = |stage| {
                // A repair repeats stages, so the count can pass the total.
                let fraction =
                    (done.fetch_add(1, Ordering::Relaxed) + 1).min(total) as f32 / total as f32;
                proceed(progress(Progress { tile, stage, fraction }))
            };
            self.bake_reporting(tile, workspace, &report)
        })?;
        baked.retain(|tile| !tile.poly_mesh.faces.is_empty());
        Ok(baked)
    }

    /// Bakes one tile, which may turn out to have no polygons.
    ///
    /// # Errors
    /// There is no such tile, or it has more regions, vertices or polygons than a tile can hold.
    pub fn bake_tile(&self, tile: [u32; 2]) -> Result<BakedTile> {
        self.bake_reporting(tile, &mut Workspace::new(), &|_| Ok(()))
    }

    /// Runs only the first stage of one tile.
    ///
    /// # Errors
    /// There is no such tile.
    pub fn rasterize(&self, tile: [u32; 2], workspace: &mut Workspace) -> Result<Heightfield> {
        let grid = self.layout.grid(tile)?;
        let triangles =
            self.triangles_in(tile).map_or_else(|| self.surface.numbers().into(), Cow::from);
        Ok(Heightfield::rasterize_some(&self.surface, &triangles, &grid, None, workspace))
    }

    /// The corners and areas of the triangles that [`Self::rasterize`] looks at for a tile, in
    /// order; none if there is no such tile.
    pub fn triangles(&self, tile: [u32; 2]) -> impl Iterator<Item = ([[f32; 3]; 3], u8)> {
        self.triangle_numbers(tile).map(|number| self.surface.triangle(number))
    }

    /// The places of [those](Self::triangles) among all the triangles.
    pub fn triangle_numbers(&self, tile: [u32; 2]) -> impl Iterator<Item = usize> {
        let [across, down] = self.layout.tile_counts();
        let (listed, all) =
            match (tile[0] < across && tile[1] < down).then(|| self.triangles_in(tile)) {
                None => (&[][..], 0..0),
                Some(Some(bin)) => (bin, 0..0),
                Some(None) => (&[][..], 0..self.surface.len()),
            };
        listed.iter().map(|&number| number as usize).chain(all)
    }

    fn triangles_in(&self, [x, z]: [u32; 2]) -> Option<&[u32]> {
        Some(
            self.bins
                .as_ref()?
                .get(z as usize * self.layout.tile_counts()[0] as usize + x as usize),
        )
    }

    fn bake_reporting(
        &self,
        tile: [u32; 2],
        workspace: &mut Workspace,
        report: Report<'_>,
    ) -> Result<BakedTile> {
        let solid = self.rasterize(tile, workspace)?;
        report(Stage::Rasterize)?;
        solid.bake_reporting(&self.volumes, report)
    }
}

impl Heightfield {
    /// Runs every later stage. `volumes` give the ground their areas, and `progress` is called as
    /// each stage ends.
    ///
    /// # Errors
    /// The tile has more regions, vertices or polygons than a tile can hold, or `progress`
    /// returned [`ControlFlow::Break`].
    pub fn bake(
        self,
        volumes: &[Volume],
        progress: impl Fn(Stage) -> ControlFlow<()> + Sync,
    ) -> Result<BakedTile> {
        self.bake_reporting(volumes, &|stage| proceed(progress(stage)))
    }

    fn bake_reporting(mut self, volumes: &[Volume], report: Report<'_>) -> Result<BakedTile> {
        self.filter();
        report(Stage::Filter)?;
        let field = self.compact()?;
        report(Stage::Compact)?;
        field.bake_reporting(volumes, report)
    }
}

impl CompactHeightfield {
    /// Like [`Heightfield::bake`], from erosion on.
    ///
    /// # Errors
    /// The same.
    pub fn bake(
        self,
        volumes: &[Volume],
        progress: impl Fn(Stage) -> ControlFlow<()> + Sync,
    ) -> Result<BakedTile> {
        self.bake_reporting(volumes, &|stage| proceed(progress(stage)))
    }

    fn bake_reporting(mut self, volumes: &[Volume], report: Report<'_>) -> Result<BakedTile> {
        self.erode();
        volumes.iter().for_each(|volume| self.mark(volume));
        if self.grid.settings.median_filter() {
            self.median_filter();
        }
        report(Stage::Erode)?;
        let baked = self.mesh_reporting(report)?;
        report(Stage::DetailMesh)?;
        Ok(baked)
    }
}

fn proceed(flow: ControlFlow<()>) -> Result<()> {
    flow.continue_value().ok_or_else(|| Error::new(ErrorKind::Cancelled, "the bake was cancelled"))
}
