//! Everything that steers a bake.

mod defaults;
mod jumps;
mod named;
mod overrides;
mod prepare;
#[cfg(feature = "toml")]
mod toml;
mod value;

use std::path::Path;

use defaults::Given;
pub(crate) use jumps::Jumps;
pub(crate) use named::Bearing;
pub use named::SettingInfo;
pub use overrides::Overrides;

use crate::detour::collections::Map;
use crate::level::ReadOptions;
use crate::message::setting;
use crate::{ErrorKind, Frame, Level, Partition, Result, TileSize, flag, recast};

/// The name of the only agent of a bake that names none.
pub(crate) const DEFAULT_AGENT: &str = "default";

#[derive(Clone, Debug, PartialEq)]
struct NamedAgent {
    name: String,
    radius: f32,
    height: f32,
    climb: f32,
}

/// The settings of a bake. Those that you do not give come from [the level](Self::for_level), or
/// else suit a person, in meters, with Y up.
///
/// Lengths are in the level's units unless they are said to be in cells. Setters accept any value,
/// and the bake refuses the ones that make no sense. To give sizes in whole cells, as an `rcConfig`
/// does, convert a [`recast::Settings`].
///
/// ```
/// let settings = walkable::Settings::unreal().with_agent("rat", 15.0, 40.0, 25.0);
/// assert_eq!(settings.cell_size(), 30.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    given: Given,
    like_recast: bool,
    mesh: recast::Settings,
    frame: Frame,
    scale: f32,
    flip_winding: bool,
    double_sided: bool,
    exact_radius: bool,
    as_is: bool,
    level_settings: bool,
    fan_faces: bool,
    keep_ground: bool,
    dynamic: bool,
    index: bool,
    min_island: f32,
    ledges: bool,
    jump_down: f32,
    jump_up: f32,
    jump_across: f32,
    agent_jumps: Map<String, Jumps>,
    agents: Vec<NamedAgent>,
    areas: Vec<(String, u8)>,
    excluded: Vec<String>,
    pub(crate) area_flags: Map<u8, u16>,
    pub(crate) tiles: Option<[[u32; 2]; 2]>,
    pub(crate) keep_reachable: Vec<[f32; 3]>,
}

impl From<recast::Settings> for Settings {
    fn from(mesh: recast::Settings) -> Self {
        Self { mesh, given: Given::mesh_settings(), ..Self::default() }.with_exact_radius(false)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            given: Given::default(),
            like_recast: false,
            mesh: recast::Settings::default().with_exact_heights(true),
            frame: Frame::YUp,
            scale: 1.0,
            flip_winding: false,
            double_sided: false,
            exact_radius: true,
            as_is: false,
            level_settings: true,
            fan_faces: false,
            keep_ground: true,
            dynamic: false,
            index: true,
            min_island: 0.0,
            ledges: false,
            jump_down: 0.0,
            jump_up: 0.0,
            jump_across: 0.0,
            agent_jumps: Map::default(),
            agents: Vec::new(),
            areas: Vec::new(),
            excluded: Vec::new(),
            area_flags: Map::default(),
            tiles: None,
            keep_reachable: Vec::new(),
        }
    }
}

/// A getter and a setter for each setting that the mesh's stages use.
macro_rules! mesh_settings {
    ($($name:ident, $setter:ident: $type:ty, $what:literal;)*) => {
        const MESH_SETTINGS: &[&str] = &[$(stringify!($name)),*];
    $(
        #[doc = concat!("Gets ", $what, ".")]
        pub fn $name(&self) -> $type {
            self.mesh.$name()
        }

        #[doc = concat!("Sets ", $what, ".")]
        #[must_use]
        pub fn $setter(self, $name: $type) -> Self {
            Self { mesh: self.mesh.$setter($name), given: self.given.with(stringify!($name)), ..self }
        }
    )*};
}

/// A getter and a setter for each plain field.
macro_rules! own_settings {
    ($($name:ident, $setter:ident: $type:ty, $what:literal;)*) => {$(
        #[doc = concat!("Gets ", $what, ".")]
        pub fn $name(&self) -> $type {
            self.$name
        }

        #[doc = concat!("Sets ", $what, ".")]
        #[must_use]
        pub fn $setter(self, $name: $type) -> Self {
            Self { $name, given: self.given.with(stringify!($name)), ..self }
        }
    )*};
}

impl Settings {
    mesh_settings! {
        cell_size, with_cell_size: f32, "the side of a cell on the ground plane";
        cell_height, with_cell_height: f32, "the height of a cell";
        agent_height, with_agent_height: f32, "the headroom that the agent needs";
        agent_radius, with_agent_radius: f32, "the distance that the agent keeps from walls";
        agent_climb, with_agent_climb: f32, "the highest step that the agent takes";
        agent_slope, with_agent_slope: f32, "the steepest slope that agents walk, in degrees";
        region_min, with_region_min: f32, "the side, in cells, of the smallest square island that is kept";
        region_merge, with_region_merge: f32, "the side, in cells, of the largest square region that joins a neighbor";
        edge_max_length, with_edge_max_length: f32, "the length above which a wall is split, or 0 for no limit";
        edge_max_error, with_edge_max_error: f32, "how far, in cells, a simplified wall may stray from the voxels";
        verts_per_poly, with_verts_per_poly: u32, "the most vertices in a polygon, from 3 to 6";
        detail_distance, with_detail_distance: f32, "the spacing of height samples, in cells; under 0.9 there are none";
        detail_error, with_detail_error: f32, "how far, in cell heights, the detail mesh may stray from the voxels";
        partition, with_partition: Partition, "how the surface is split into regions";
        tile_size, with_tile_size: TileSize, "how the level is cut into tiles";
        low_obstacle_filter, with_low_obstacle_filter: bool, "whether agents walk over low obstacles, such as curbs";
        ledge_filter, with_ledge_filter: bool, "whether the ground beside a drop is removed";
        low_ceiling_filter, with_low_ceiling_filter: bool, "whether the ground under a low ceiling is removed";
        median_filter, with_median_filter: bool, "whether specks of one area inside another are smoothed away";
        exact_heights, with_exact_heights: bool, "whether exports are without RecastDemo's height spikes, which no query follows";
        max_cells, with_max_cells: u64, "the most cells that a level may cover";
    }

    own_settings! {
        frame, with_frame: Frame, "the axes of the level and of every point given or returned";
        scale, with_scale: f32, "the factor by which the level is enlarged first; sizes and points are in the new units";
        flip_winding, with_flip_winding: bool, "whether every triangle is turned over first";
        double_sided, with_double_sided: bool, "whether a face is walkable however it is wound";
        exact_radius, with_exact_radius: bool, "whether edges are where the level's walls and drops put them, and not where RecastDemo's voxels do";
        as_is, with_as_is: bool, "whether the level's faces are the navmesh, with no voxels and no erosion";
        level_settings, with_level_settings: bool, "whether the `rd_*` lines of an Unreal export count as a `.gset`'s settings do: their box bounds the bake, and their values stand in for those that are not given";
        fan_faces, with_fan_faces: bool, "whether [`Self::open_level`] splits every OBJ face as a fan, as RecastDemo does";
        min_island, with_min_island: f32, "the area, in square units, below which an island is dropped unless a link or a jump leads to it";
        keep_ground, with_keep_ground: bool, "whether the level's triangles are kept, so that feet are on the real floor and walls hide what is behind them";
        dynamic, with_dynamic: bool, "whether geometry can change later, which for RecastDemo's outlines takes each tile's voxels";
        index, with_index: bool, "whether each navmesh has an index that makes long best routes fast";
        ledges, with_ledges: bool, "whether the bake finds out which edges are ledges, as any jump makes it do";
        jump_down, with_jump_down: f32, "the highest drop for which links are generated, or 0 for none";
        jump_up, with_jump_up: f32, "the highest climb for which links are generated, or 0 for none";
        jump_across, with_jump_across: f32, "the widest gap, between the level's own edges, across which links are generated, or 0 for none";
    }

    /// Adds an agent that gets a navmesh of its own, or resizes the one of that name. Once there
    /// are named agents, [`Self::agent_radius`], height and climb are not used.
    #[must_use]
    pub fn with_agent(
        mut self,
        name: impl Into<String>,
        radius: f32,
        height: f32,
        climb: f32,
    ) -> Self {
        let agent = NamedAgent { name: name.into(), radius, height, climb };
        match self.agents.iter_mut().find(|other| other.name == agent.name) {
            Some(same) => *same = agent,
            None => self.agents.push(agent),
        }
        self
    }

    /// Gives the triangles of a material an area from 1 to 62, or with 0 makes them unwalkable.
    #[must_use]
    pub fn with_area(mut self, material: impl Into<String>, area: u8) -> Self {
        self.areas.push((material.into(), area));
        self
    }

    /// Leaves out the objects, groups and materials of this name, in which `*` matches anything.
    #[must_use]
    pub fn with_exclude(mut self, name: impl Into<String>) -> Self {
        self.excluded.push(name.into());
        self
    }

    /// The flags that polygons of an area get. As in RecastDemo, water (1) has flag 2, doors (3)
    /// have flags 1 and 4, and other ground has flag 1. Plain ground is area 0.
    pub fn area_flags(&self, area: u8) -> u16 {
        self.area_flags.get(&area).copied().unwrap_or(match area {
            crate::area::WATER => flag::SWIM,
            crate::area::DOOR => flag::WALK | flag::DOOR,
            _ => flag::WALK,
        })
    }

    /// Sets the flags that polygons of an area get.
    #[must_use]
    pub fn with_area_flags(mut self, area: u8, flags: u16) -> Self {
        self.area_flags.insert(area, flags);
        self
    }

    /// Bakes only the tiles from `first` to `last`, both included, as a part for [`merge`](crate::merge).
    #[must_use]
    pub fn with_tiles(self, first: [u32; 2], last: [u32; 2]) -> Self {
        Self { tiles: Some([first, last]), ..self }
    }

    /// Adds a point to start from. Ground that no such point leads to, such as roofs, is dropped.
    #[must_use]
    pub fn with_keep_reachable(mut self, point: impl Into<[f32; 3]>) -> Self {
        self.keep_reachable.push(point.into());
        self
    }

    /// Reads a level file with these settings' [`Self::fan_faces`].
    ///
    /// # Errors
    /// As for [`Level::open`].
    pub fn open_level(&self, path: impl AsRef<Path>) -> Result<Level> {
        Ok(Level::open_with(path, &ReadOptions::default().with_fan_faces(self.fan_faces))?)
    }

    /// Each agent's name and the settings that its navmesh is baked with.
    pub fn agents(&self) -> impl Iterator<Item = (&str, recast::Settings)> {
        let named = self.agents.iter().map(|agent| {
            (
                agent.name.as_str(),
                self.mesh
                    .clone()
                    .with_agent_radius(agent.radius)
                    .with_agent_height(agent.height)
                    .with_agent_climb(agent.climb),
            )
        });
        named.chain(self.agents.is_empty().then(|| (DEFAULT_AGENT, self.mesh.clone())))
    }

    /// Checks that every setting is in its range, and that they go together.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidSetting`], naming the first that is not.
    pub fn validate(&self) -> Result<()> {
        let refuse = |message: String| Err(ErrorKind::InvalidSetting.because(message));
        for (name, settings) in self.agents() {
            settings.validate().map_err(|error| self.about_agent(name, error.into()))?;
            if name.is_empty() {
                return refuse(format!(
                    "an agent has no name; give each a name, as in {}",
                    setting("agent rat=0.3,0.5,0.4")
                ));
            }
        }
        self.validate_jumps()?;
        if let Some(area) = self.area_flags.last_key().filter(|&&area| area > recast::WALKABLE) {
            return refuse(format!("flags are set for area {area}; areas go from 0 to 63"));
        }
        let [tiles, dynamic] = ["tiles", "dynamic"].map(setting);
        if self.tiles.is_some_and(|[first, last]| first[0] > last[0] || first[1] > last[1]) {
            return refuse(format!(
                "the range of tiles ends before it starts; give {tiles} as X0,Z0,X1,Z1 with the lowest first"
            ));
        }
        if !(0.0..=f32::MAX).contains(&self.min_island) {
            let name = setting("min-island");
            let area = self.min_island;
            return refuse(format!("{name} cannot be {area}; give an area of 0 or more"));
        }
        if self.as_is && self.dynamic {
            return refuse(format!(
                "{dynamic} keeps voxels, and {} makes none; leave out one of them",
                setting("as-is")
            ));
        }
        Ok(())
    }

    /// Whether a bake drops whole islands.
    pub(crate) fn prunes(&self) -> bool {
        !self.keep_reachable.is_empty() || self.min_island > 0.0
    }

    /// Names the agent in an error, if the user named any.
    pub(crate) fn about_agent(&self, name: &str, error: crate::Error) -> crate::Error {
        if self.agents.is_empty() { error } else { error.within(format_args!("agent {name}")) }
    }

    /// The area and flags of a polygon whose ground was baked with `area`.
    pub(crate) fn surface_of(&self, area: u8) -> (u8, u16) {
        let area = if area == recast::WALKABLE { 0 } else { area };
        (area, self.area_flags(area))
    }
}
