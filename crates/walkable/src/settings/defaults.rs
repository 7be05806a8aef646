//! Where a setting comes from when the user does not give it: a preset, or the level's own file.

use crate::level::{Exporter, RecordedPartition, RecordedSettings};
use crate::{Frame, Level, Partition, Settings, TileSize, recast};

/// Unreal's unit is the centimeter.
const UNREAL_METER: f32 = 100.0;
/// A size that is this many times a person's in meters is taken to be in centimeters.
const CENTIMETER_RATIO: f32 = 10.0;

/// The names of the settings that have been given, which no default replaces.
#[derive(Clone, Debug, Default)]
pub(super) struct Given(Vec<&'static str>);

impl Given {
    pub(super) fn mesh_settings() -> Self {
        Self(Settings::MESH_SETTINGS.to_vec())
    }

    pub(super) fn with(mut self, name: &'static str) -> Self {
        if !self.contains(name) {
            self.0.push(name);
        }
        self
    }

    /// A hyphen counts as an underscore, so a flag's name serves as well as a getter's.
    fn contains(&self, name: &str) -> bool {
        let name = name.replace('-', "_");
        self.0.iter().any(|&given| given == name)
    }
}

/// Settings are equal if their values are, wherever those came from.
impl PartialEq for Given {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Settings {
    /// For a person in a level exported from Unreal: centimeters, in Unreal's axes.
    pub fn unreal() -> Self {
        Self::default().with_unreal_preset()
    }

    pub(super) fn with_unreal_preset(self) -> Self {
        // The frame does not count as given, since the file may show another of Unreal's.
        Self { frame: Frame::Unreal, ..self.with_unreal_sizes(1.0) }
    }

    fn with_unreal_sizes(self, centimeter: f32) -> Self {
        self.with_cell_size(30.0 * centimeter)
            .with_cell_height(20.0 * centimeter)
            .with_edge_max_length(1200.0 * centimeter)
            .with_agent_height(180.0 * centimeter)
            .with_agent_radius(30.0 * centimeter)
            .with_agent_climb(90.0 * centimeter)
    }

    /// Whether the defaults are RecastDemo's.
    pub fn like_recast(&self) -> bool {
        self.like_recast
    }

    /// Makes RecastDemo's defaults those of the settings that are not given, for its navmesh bit
    /// for bit: its [outlines](Self::exact_radius) and cell sizes, no [kept ground](Self::keep_ground) or [index](Self::index), its [height spikes](Self::exact_heights) in
    /// an export, and no flags for a `.gset`'s areas above 4.
    #[must_use]
    pub fn with_like_recast(mut self, like_recast: bool) -> Self {
        self.like_recast = like_recast;
        if !self.is_given("exact-radius") {
            self.exact_radius = !like_recast;
        }
        if !self.is_given("keep-ground") {
            self.keep_ground = !like_recast;
        }
        if !self.is_given("index") {
            self.index = !like_recast;
        }
        if !self.is_given("exact-heights") {
            self.mesh = self.mesh.with_exact_heights(!like_recast);
        }
        self
    }

    /// The settings that a level is baked with: these, and for any that was not given, what the
    /// level's file shows. A `.gset` has RecastDemo's settings. An export from Unreal has its
    /// frame and its units, and that of `ExportNavigation` Unreal's own agent and cells.
    #[must_use]
    pub fn for_level(&self, level: &Level) -> Self {
        let mut settings = self.clone();
        if let Some(exporter) = level.exporter() {
            let frame = match exporter {
                Exporter::UnrealNavigation => Frame::UnrealNav,
                _ => Frame::Unreal,
            };
            let scale = self.scale_for_export(level);
            settings = settings.or(&Self::default().with_frame(frame).with_scale(scale));
        }
        // What the file shows is in its own units, so it is scaled with the level.
        let scale = settings.scale;
        let exported = level.exported_settings().filter(|_| self.level_settings);
        if let Some(recorded) = level.recorded_settings().or(exported) {
            settings = settings.or(&Self::recorded(recorded, scale));
        }
        if let Some(meter) = level.meter() {
            settings =
                settings.or(&Self::default().with_unreal_sizes(meter * scale / UNREAL_METER));
        }
        settings.exact_radius &= !settings.as_is;
        // The exact bake starts again from the triangles.
        settings.keep_ground |= settings.exact_radius && settings.dynamic;
        settings.with_cells_for_agents()
    }

    /// Gives the cells that are not given a size that suits the smallest agent. For the exact bake
    /// it also divides those that are wider than that agent's radius, and keeps the tiles as they were.
    fn with_cells_for_agents(mut self) -> Self {
        if self.as_is || !self.has_sound_sizes() {
            return self;
        }
        let least = |size: fn(&recast::Settings) -> f32| {
            self.agents().map(|(_, agent)| size(&agent)).fold(f32::MAX, f32::min)
        };
        let widest_cell = least(|agent| match agent.agent_radius() {
            // Nothing is too narrow for a point, so its height tells what is fine enough.
            0.0 => agent.agent_height() * 0.3,
            radius => radius.max(agent.agent_height() / 32.0),
        });
        let fitting_height = least(|agent| {
            let height = agent.agent_height();
            (agent.agent_climb() / 2.0).clamp(height / 40.0, height / 10.0)
        });
        let is_free = |name| !self.like_recast && !self.is_given(name);
        let mut cell_size = if is_free("cell-size") {
            widest_cell.min(least(recast::Settings::agent_height)) / 2.0
        } else {
            self.cell_size()
        };
        let cell_height = if is_free("cell-height") { fitting_height } else { self.cell_height() };
        let mut tile_size = self.tile_size();
        let parts = (cell_size / widest_cell - 1e-3).ceil();
        if self.exact_radius && parts > 1.0 {
            cell_size /= parts;
            if let TileSize::Cells(cells) = &mut tile_size {
                *cells = cells.saturating_mul(parts as u32);
            }
        }
        if [cell_size, cell_height] != [self.cell_size(), self.cell_height()] {
            self.mesh = with_sizes_as_lengths(self.mesh)
                .with_cell_size(cell_size)
                .with_cell_height(cell_height)
                .with_tile_size(tile_size);
        }
        self
    }

    /// Others are left as they are, for [`Self::validate`] to name.
    fn has_sound_sizes(&self) -> bool {
        self.agents().all(|(_, agent)| {
            let positive = [agent.agent_height(), agent.cell_size(), agent.cell_height()];
            let others = [agent.agent_radius(), agent.agent_climb()];
            positive.iter().all(|size| size.is_normal() && *size > 0.0)
                && others.iter().all(|size| (0.0..=f32::MAX).contains(size))
        })
    }

    /// An export in meters is enlarged to Unreal's centimeters, unless the user wants meters: by
    /// giving sizes in them, or by choosing them in the plugin that wrote the file.
    fn scale_for_export(&self, level: &Level) -> f32 {
        let person = Self::default();
        let sizes = |settings: &Self| {
            let agents = settings.agents().map(|(_, it)| [it.agent_radius(), it.agent_height()]);
            let [radius, height] =
                agents.fold([0.0_f32; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])]);
            [radius, height, settings.agent_climb(), settings.cell_size(), settings.cell_height()]
        };
        let mut ratios = sizes(self).into_iter().zip(sizes(&person));
        let wants_centimeters = if self.has_given_size() {
            ratios.any(|(own, usual)| own > CENTIMETER_RATIO * usual)
        } else {
            level.exporter() == Some(Exporter::UnrealGltf)
        };
        if wants_centimeters && level.meter() == Some(1.0) { UNREAL_METER } else { 1.0 }
    }

    /// The names of the settings that have been changed, though they shape only RecastDemo's outlines.
    pub(crate) fn changed_for_outlines(&self) -> Vec<&'static str> {
        const FOR_OUTLINES: [&str; 10] = [
            "region-min",
            "region-merge",
            "edge-max-length",
            "edge-max-error",
            "detail-distance",
            "partition",
            "low-obstacle-filter",
            "ledge-filter",
            "low-ceiling-filter",
            "median-filter",
        ];
        let usual = Vec::from_iter([Self::default(), Self::unreal()].iter().flat_map(Self::named));
        let changed = self.named().filter(|it| FOR_OUTLINES.contains(&it.0) && !usual.contains(it));
        changed.map(|it| it.0).collect()
    }

    pub(crate) fn is_given(&self, name: &str) -> bool {
        self.given.contains(name)
    }

    /// Whether anything says how large the agent or the cells are.
    pub(crate) fn has_given_size(&self) -> bool {
        let sizes = ["agent-radius", "agent-height", "agent-climb", "cell-size", "cell-height"];
        !self.agents.is_empty() || sizes.iter().any(|size| self.is_given(size))
    }

    /// Takes each setting that `defaults` gives and these do not.
    fn or(mut self, defaults: &Self) -> Self {
        for (name, text) in defaults.named() {
            if defaults.is_given(name) && !self.is_given(name) {
                self = self.with_named(name, &text).expect("a setting reads its own text");
            }
        }
        self
    }

    fn recorded(recorded: &RecordedSettings, scale: f32) -> Self {
        Self::default()
            .with_cell_size(recorded.cell_size() * scale)
            .with_cell_height(recorded.cell_height() * scale)
            .with_agent_height(recorded.agent_height() * scale)
            .with_agent_radius(recorded.agent_radius() * scale)
            .with_agent_climb(recorded.agent_climb() * scale)
            .with_agent_slope(recorded.agent_slope())
            .with_region_min(recorded.region_min())
            .with_region_merge(recorded.region_merge())
            .with_edge_max_length(recorded.edge_max_length() * scale)
            .with_edge_max_error(recorded.edge_max_error())
            .with_verts_per_poly(recorded.verts_per_poly())
            .with_detail_distance(recorded.detail_distance())
            .with_detail_error(recorded.detail_error())
            .with_partition(match recorded.partition() {
                RecordedPartition::Monotone => Partition::Monotone,
                RecordedPartition::Layers => Partition::Layers,
                _ => Partition::Watershed,
            })
            .with_tile_size(match recorded.tile_size() {
                0 => TileSize::Single,
                cells => TileSize::Cells(cells),
            })
    }
}

/// An agent that was given in cells keeps its size when the cells change.
fn with_sizes_as_lengths(mesh: recast::Settings) -> recast::Settings {
    let [radius, height, climb] = [mesh.agent_radius(), mesh.agent_height(), mesh.agent_climb()];
    mesh.with_agent_radius(radius).with_agent_height(height).with_agent_climb(climb)
}
