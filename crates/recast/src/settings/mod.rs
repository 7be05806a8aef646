//! The numbers that steer a bake.

mod validate;

/// How the walkable surface is split into regions.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Partition {
    /// Regions grow from the most open ground. Gives the best-shaped polygons.
    #[default]
    Watershed,
    /// Regions are swept row by row. The quickest, with long thin polygons.
    Monotone,
    /// One region for each floor that does not overlap itself. Suits small tiles.
    Layers,
}

/// How a level is cut into tiles.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum TileSize {
    /// One tile up to 512 by 512 cells, else tiles of 128.
    #[default]
    Auto,
    /// One tile, whatever the level's size.
    Single,
    /// Square tiles with this many cells along a side.
    Cells(u32),
}

/// A size given as RecastDemo's sliders give it, or already in whole cells.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Size {
    Exact(f32),
    Cells(u32),
}

impl Size {
    fn exact(self, from_cells: impl FnOnce(f32) -> f32) -> f32 {
        match self {
            Self::Exact(size) => size,
            Self::Cells(cells) => from_cells(cells as f32),
        }
    }

    fn cells(self, to_cells: impl FnOnce(f32) -> f32) -> u32 {
        match self {
            Self::Exact(size) => to_cells(size) as u32,
            Self::Cells(cells) => cells,
        }
    }
}

/// The settings of a bake. The default is RecastDemo's, for a person in a level in meters.
///
/// Lengths are in the level's units unless a name says cells. Setters accept any value;
/// [`Settings::validate`], which every bake calls, refuses the ones that make no sense.
///
/// ```
/// let rat = walkable_recast::Settings::default().with_cell_size(0.1).with_agent_radius(0.2);
/// assert_eq!(rat.agent_radius_cells(), 2);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "rcConfig")]
pub struct Settings {
    cell_size: f32,
    cell_height: f32,
    agent_height: Size,
    agent_radius: Size,
    agent_climb: Size,
    agent_slope: f32,
    region_min: Size,
    region_merge: Size,
    edge_max_length: Size,
    edge_max_error: f32,
    verts_per_poly: u32,
    detail_distance: f32,
    detail_error: f32,
    partition: Partition,
    tile_size: TileSize,
    low_obstacle_filter: bool,
    ledge_filter: bool,
    low_ceiling_filter: bool,
    median_filter: bool,
    max_cells: u64,
    exact_heights: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            cell_size: 0.3,
            cell_height: 0.2,
            agent_height: Size::Exact(2.0),
            agent_radius: Size::Exact(0.6),
            agent_climb: Size::Exact(0.9),
            agent_slope: 45.0,
            region_min: Size::Exact(8.0),
            region_merge: Size::Exact(20.0),
            edge_max_length: Size::Exact(12.0),
            edge_max_error: 1.3,
            verts_per_poly: 6,
            detail_distance: 6.0,
            detail_error: 1.0,
            partition: Partition::Watershed,
            tile_size: TileSize::Auto,
            low_obstacle_filter: true,
            ledge_filter: true,
            low_ceiling_filter: true,
            median_filter: false,
            max_cells: 1 << 32,
            exact_heights: false,
        }
    }
}

impl Settings {
    /// The side of a cell on the ground plane.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Sets [`Self::cell_size`].
    #[doc(alias = "cs")]
    #[must_use]
    pub fn with_cell_size(self, cell_size: f32) -> Self {
        Self { cell_size, ..self }
    }

    /// The height of a cell.
    pub fn cell_height(&self) -> f32 {
        self.cell_height
    }

    /// Sets [`Self::cell_height`].
    #[doc(alias = "ch")]
    #[must_use]
    pub fn with_cell_height(self, cell_height: f32) -> Self {
        Self { cell_height, ..self }
    }

    /// The headroom that the agent needs.
    pub fn agent_height(&self) -> f32 {
        self.agent_height.exact(|cells| cells * self.cell_height)
    }

    /// Sets [`Self::agent_height`].
    #[must_use]
    pub fn with_agent_height(self, agent_height: f32) -> Self {
        Self { agent_height: Size::Exact(agent_height), ..self }
    }

    /// The agent's height in cell heights, rounded up.
    pub fn agent_height_cells(&self) -> u32 {
        self.agent_height.cells(|height| (height / self.cell_height).ceil())
    }

    /// Sets [`Self::agent_height_cells`].
    #[doc(alias = "walkableHeight")]
    #[must_use]
    pub fn with_agent_height_cells(self, cells: u32) -> Self {
        Self { agent_height: Size::Cells(cells), ..self }
    }

    /// The distance that the agent keeps from walls.
    pub fn agent_radius(&self) -> f32 {
        self.agent_radius.exact(|cells| cells * self.cell_size)
    }

    /// Sets [`Self::agent_radius`].
    #[must_use]
    pub fn with_agent_radius(self, agent_radius: f32) -> Self {
        Self { agent_radius: Size::Exact(agent_radius), ..self }
    }

    /// The agent's radius in cells, rounded up.
    pub fn agent_radius_cells(&self) -> u32 {
        self.agent_radius.cells(|radius| (radius / self.cell_size).ceil())
    }

    /// Sets [`Self::agent_radius_cells`].
    #[doc(alias = "walkableRadius")]
    #[must_use]
    pub fn with_agent_radius_cells(self, cells: u32) -> Self {
        Self { agent_radius: Size::Cells(cells), ..self }
    }

    /// The highest step that the agent takes.
    pub fn agent_climb(&self) -> f32 {
        self.agent_climb.exact(|cells| cells * self.cell_height)
    }

    /// Sets [`Self::agent_climb`].
    #[must_use]
    pub fn with_agent_climb(self, agent_climb: f32) -> Self {
        Self { agent_climb: Size::Exact(agent_climb), ..self }
    }

    /// The agent's climb in cell heights, rounded down.
    pub fn agent_climb_cells(&self) -> u32 {
        self.agent_climb.cells(|climb| climb / self.cell_height)
    }

    /// Sets [`Self::agent_climb_cells`].
    #[doc(alias = "walkableClimb")]
    #[must_use]
    pub fn with_agent_climb_cells(self, cells: u32) -> Self {
        Self { agent_climb: Size::Cells(cells), ..self }
    }

    /// The steepest slope that the agent walks, in degrees.
    pub fn agent_slope(&self) -> f32 {
        self.agent_slope
    }

    /// Sets [`Self::agent_slope`].
    #[doc(alias = "walkableSlopeAngle")]
    #[must_use]
    pub fn with_agent_slope(self, agent_slope: f32) -> Self {
        Self { agent_slope, ..self }
    }

    /// The side, in cells, of the smallest square island that is kept.
    pub fn region_min(&self) -> f32 {
        self.region_min.exact(f32::sqrt)
    }

    /// Sets [`Self::region_min`].
    #[must_use]
    pub fn with_region_min(self, region_min: f32) -> Self {
        Self { region_min: Size::Exact(region_min), ..self }
    }

    /// The area, in cells, of the smallest island that is kept.
    pub fn region_min_cells(&self) -> u32 {
        self.region_min.cells(|side| side * side)
    }

    /// Sets [`Self::region_min_cells`].
    #[doc(alias = "minRegionArea")]
    #[must_use]
    pub fn with_region_min_cells(self, cells: u32) -> Self {
        Self { region_min: Size::Cells(cells), ..self }
    }

    /// The side, in cells, of the largest square region that joins a neighbor.
    pub fn region_merge(&self) -> f32 {
        self.region_merge.exact(f32::sqrt)
    }

    /// Sets [`Self::region_merge`].
    #[must_use]
    pub fn with_region_merge(self, region_merge: f32) -> Self {
        Self { region_merge: Size::Exact(region_merge), ..self }
    }

    /// The area, in cells, of the largest region that joins a neighbor.
    pub fn region_merge_cells(&self) -> u32 {
        self.region_merge.cells(|side| side * side)
    }

    /// Sets [`Self::region_merge_cells`].
    #[doc(alias = "mergeRegionArea")]
    #[must_use]
    pub fn with_region_merge_cells(self, cells: u32) -> Self {
        Self { region_merge: Size::Cells(cells), ..self }
    }

    /// The length above which a wall is split, or 0 for no limit.
    pub fn edge_max_length(&self) -> f32 {
        self.edge_max_length.exact(|cells| cells * self.cell_size)
    }

    /// Sets [`Self::edge_max_length`].
    #[must_use]
    pub fn with_edge_max_length(self, edge_max_length: f32) -> Self {
        Self { edge_max_length: Size::Exact(edge_max_length), ..self }
    }

    /// The length, in cells, above which a wall is split.
    pub fn edge_max_length_cells(&self) -> u32 {
        self.edge_max_length.cells(|length| length / self.cell_size)
    }

    /// Sets [`Self::edge_max_length_cells`].
    #[doc(alias = "maxEdgeLen")]
    #[must_use]
    pub fn with_edge_max_length_cells(self, cells: u32) -> Self {
        Self { edge_max_length: Size::Cells(cells), ..self }
    }

    /// How far, in cells, a simplified wall may stray from the voxels.
    pub fn edge_max_error(&self) -> f32 {
        self.edge_max_error
    }

    /// Sets [`Self::edge_max_error`].
    #[doc(alias = "maxSimplificationError")]
    #[must_use]
    pub fn with_edge_max_error(self, edge_max_error: f32) -> Self {
        Self { edge_max_error, ..self }
    }

    /// The most vertices in a polygon, from 3 to 6.
    pub fn verts_per_poly(&self) -> u32 {
        self.verts_per_poly
    }

    /// Sets [`Self::verts_per_poly`].
    #[doc(alias = "maxVertsPerPoly")]
    #[must_use]
    pub fn with_verts_per_poly(self, verts_per_poly: u32) -> Self {
        Self { verts_per_poly, ..self }
    }

    /// The spacing of height samples, in cells; under 0.9 there are none.
    pub fn detail_distance(&self) -> f32 {
        self.detail_distance
    }

    /// Sets [`Self::detail_distance`].
    #[doc(alias = "detailSampleDist")]
    #[must_use]
    pub fn with_detail_distance(self, detail_distance: f32) -> Self {
        Self { detail_distance, ..self }
    }

    /// How far, in cell heights, the detail mesh may stray from the voxels.
    pub fn detail_error(&self) -> f32 {
        self.detail_error
    }

    /// Sets [`Self::detail_error`].
    #[doc(alias = "detailSampleMaxError")]
    #[must_use]
    pub fn with_detail_error(self, detail_error: f32) -> Self {
        Self { detail_error, ..self }
    }

    /// How the surface is split into regions.
    pub fn partition(&self) -> Partition {
        self.partition
    }

    /// Sets [`Self::partition`].
    #[must_use]
    pub fn with_partition(self, partition: Partition) -> Self {
        Self { partition, ..self }
    }

    /// How the level is cut into tiles.
    pub fn tile_size(&self) -> TileSize {
        self.tile_size
    }

    /// Sets [`Self::tile_size`].
    #[doc(alias = "tileSize")]
    #[must_use]
    pub fn with_tile_size(self, tile_size: TileSize) -> Self {
        Self { tile_size, ..self }
    }

    /// Whether the agent walks over low obstacles, such as curbs.
    pub fn low_obstacle_filter(&self) -> bool {
        self.low_obstacle_filter
    }

    /// Sets [`Self::low_obstacle_filter`].
    #[must_use]
    pub fn with_low_obstacle_filter(self, low_obstacle_filter: bool) -> Self {
        Self { low_obstacle_filter, ..self }
    }

    /// Whether the ground beside a drop is removed.
    pub fn ledge_filter(&self) -> bool {
        self.ledge_filter
    }

    /// Sets [`Self::ledge_filter`].
    #[must_use]
    pub fn with_ledge_filter(self, ledge_filter: bool) -> Self {
        Self { ledge_filter, ..self }
    }

    /// Whether the ground under a low ceiling is removed.
    pub fn low_ceiling_filter(&self) -> bool {
        self.low_ceiling_filter
    }

    /// Sets [`Self::low_ceiling_filter`].
    #[must_use]
    pub fn with_low_ceiling_filter(self, low_ceiling_filter: bool) -> Self {
        Self { low_ceiling_filter, ..self }
    }

    /// Whether specks of one area inside another are smoothed away.
    pub fn median_filter(&self) -> bool {
        self.median_filter
    }

    /// Sets [`Self::median_filter`].
    #[must_use]
    pub fn with_median_filter(self, median_filter: bool) -> Self {
        Self { median_filter, ..self }
    }

    /// The most cells that a level may cover; one tile may have a sixteenth of it.
    pub fn max_cells(&self) -> u64 {
        self.max_cells
    }

    /// Sets [`Self::max_cells`].
    #[must_use]
    pub fn with_max_cells(self, max_cells: u64) -> Self {
        Self { max_cells, ..self }
    }

    /// Whether the detail mesh is without RecastDemo's [spikes](crate::DetailPolygon::spikes).
    pub fn exact_heights(&self) -> bool {
        self.exact_heights
    }

    /// Sets [`Self::exact_heights`].
    #[must_use]
    pub fn with_exact_heights(self, exact_heights: bool) -> Self {
        Self { exact_heights, ..self }
    }
}
