//! The settings that a level's file holds.

/// The way of making regions that a `.gset` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "SamplePartitionType")]
pub enum RecordedPartition {
    /// Regions grow from the most open ground.
    Watershed,
    /// Regions are swept row by row.
    Monotone,
    /// Regions are layers that do not overlap.
    Layers,
}

/// The build settings that RecastDemo saved in a `.gset`, or Unreal in an export. They are finite,
/// but otherwise as the file has them.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "BuildSettings")]
pub struct RecordedSettings {
    pub(crate) cell_size: f32,
    pub(crate) cell_height: f32,
    pub(crate) agent_height: f32,
    pub(crate) agent_radius: f32,
    pub(crate) agent_climb: f32,
    pub(crate) agent_slope: f32,
    pub(crate) region_min: f32,
    pub(crate) region_merge: f32,
    pub(crate) edge_max_length: f32,
    pub(crate) edge_max_error: f32,
    pub(crate) verts_per_poly: u32,
    pub(crate) detail_distance: f32,
    pub(crate) detail_error: f32,
    pub(crate) partition: RecordedPartition,
    pub(crate) bounds: [[f32; 3]; 2],
    pub(crate) tile_size: u32,
}

impl RecordedSettings {
    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The height of a cell, in world units.
    pub fn cell_height(&self) -> f32 {
        self.cell_height
    }

    /// The agent's height, in world units.
    pub fn agent_height(&self) -> f32 {
        self.agent_height
    }

    /// The agent's radius, in world units.
    pub fn agent_radius(&self) -> f32 {
        self.agent_radius
    }

    /// The highest step that the agent takes, in world units.
    pub fn agent_climb(&self) -> f32 {
        self.agent_climb
    }

    /// The steepest walkable slope, in degrees.
    pub fn agent_slope(&self) -> f32 {
        self.agent_slope
    }

    /// The side of the smallest island that is kept, in cells.
    pub fn region_min(&self) -> f32 {
        self.region_min
    }

    /// The side of a region small enough to merge into a neighbor, in cells.
    pub fn region_merge(&self) -> f32 {
        self.region_merge
    }

    /// The longest wall edge, in world units; 0 for no limit.
    pub fn edge_max_length(&self) -> f32 {
        self.edge_max_length
    }

    /// How far an outline may stray from the cells, in cells.
    pub fn edge_max_error(&self) -> f32 {
        self.edge_max_error
    }

    /// The most vertices in a polygon.
    pub fn verts_per_poly(&self) -> u32 {
        self.verts_per_poly
    }

    /// The spacing of height samples, in cells.
    pub fn detail_distance(&self) -> f32 {
        self.detail_distance
    }

    /// How far the detail mesh may stray from the samples, in cell heights.
    pub fn detail_error(&self) -> f32 {
        self.detail_error
    }

    /// How the surface is split into regions.
    pub fn partition(&self) -> RecordedPartition {
        self.partition
    }

    /// The lowest and the highest corner of the box to bake.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    /// The side of a tile in cells, or 0 for one tile.
    pub fn tile_size(&self) -> u32 {
        self.tile_size
    }

    /// The settings that are in world units.
    pub(crate) fn lengths_mut(&mut self) -> [&mut f32; 6] {
        let Self {
            cell_size,
            cell_height,
            agent_height,
            agent_radius,
            agent_climb,
            edge_max_length,
            ..
        } = self;
        [cell_size, cell_height, agent_height, agent_radius, agent_climb, edge_max_length]
    }
}
