//! Settings by name and as text: the one declaration that flags, help, settings files and `.nav` files share.

use super::value::{Value, list, named};
use crate::{ErrorKind, Result, Settings, recast};

/// How to read and write one setting. One that can be repeated has any number of values.
struct Entry {
    name: &'static str,
    /// Unless it is only for files: its group, what it takes (nothing for a switch) and its help.
    about: Option<(&'static str, &'static str, &'static str)>,
    bearing: Bearing,
    values: fn(&Settings) -> Vec<String>,
    /// The error is what the text should have been.
    set: fn(Settings, &str) -> std::result::Result<Settings, &'static str>,
}

/// What a setting makes a difference to. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Bearing {
    /// What a tile's triangles are baked into.
    Tiles,
    /// The navmesh in any other way, such as by changing the level's triangles.
    Navmesh,
    /// Only the other settings, or which part of the navmesh is baked.
    Request,
}

impl Entry {
    const fn bearing_on(self, bearing: Bearing) -> Self {
        Self { bearing, ..self }
    }
}

const LEVEL: &str = "Level";
const AGENT: &str = "Agent";
const MESH: &str = "Mesh";
const KEEP: &str = "What to keep";

/// What a front end needs to offer a setting: as a flag, or as a field of a form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingInfo {
    /// The name that [`Settings::with_named`] takes.
    pub name: &'static str,
    /// A heading that it shares with related settings.
    pub group: &'static str,
    /// What its value looks like, such as `LENGTH`; `None` for a switch.
    pub value_name: Option<&'static str>,
    /// One line on what it does.
    pub help: &'static str,
}

macro_rules! plain {
    ($name:literal, $getter:ident, $setter:ident, $about:expr) => {
        Entry {
            name: $name,
            about: Some($about),
            bearing: Bearing::Tiles,
            values: |settings| vec![settings.$getter().show()],
            set: |settings, text| Ok(settings.$setter(Value::parse(text)?)),
        }
    };
}

/// A size in whole cells is written only where its plain form would round to another number.
macro_rules! in_cells {
    ($name:literal, $getter:ident, $setter:ident, $plain_getter:ident, $plain_setter:ident) => {
        Entry {
            name: $name,
            about: None,
            bearing: Bearing::Tiles,
            values: |Settings { mesh, .. }| {
                let rounded =
                    recast::Settings::$plain_setter(mesh.clone(), mesh.$plain_getter()).$getter();
                Vec::from_iter((rounded != mesh.$getter()).then(|| mesh.$getter().show()))
            },
            set: |settings, text| {
                let mesh = settings.mesh.$setter(Value::parse(text)?);
                let given = settings.given.with(stringify!($plain_getter));
                Ok(Settings { mesh, given, ..settings })
            },
        }
    };
}

const ENTRIES: &[Entry] = &[
    Entry {
        name: "preset",
        about: None,
        bearing: Bearing::Tiles,
        values: |_| Vec::new(),
        set: |settings, text| {
            if text.eq_ignore_ascii_case("unreal") {
                Ok(settings.with_unreal_preset())
            } else {
                Err("unreal")
            }
        },
    },
    plain!(
        "like-recast",
        like_recast,
        with_like_recast,
        (MESH, "", "Take RecastDemo's defaults, for its navmesh bit for bit")
    )
    .bearing_on(Bearing::Request),
    plain!(
        "cell-size",
        cell_size,
        with_cell_size,
        (MESH, "LENGTH", "The side of a cell; by default half the radius")
    ),
    plain!(
        "cell-height",
        cell_height,
        with_cell_height,
        (MESH, "LENGTH", "The height of a cell; by default it suits the agent")
    ),
    plain!(
        "agent-height",
        agent_height,
        with_agent_height,
        (AGENT, "LENGTH", "The headroom needed")
    ),
    plain!(
        "agent-radius",
        agent_radius,
        with_agent_radius,
        (AGENT, "LENGTH", "The distance kept from walls")
    ),
    plain!("agent-climb", agent_climb, with_agent_climb, (AGENT, "LENGTH", "The highest step")),
    plain!("agent-slope", agent_slope, with_agent_slope, (AGENT, "DEGREES", "The steepest slope")),
    plain!(
        "jump-down",
        jump_down,
        with_jump_down,
        (AGENT, "LENGTH", "Generate links for drops up to this height")
    ),
    plain!(
        "jump-up",
        jump_up,
        with_jump_up,
        (AGENT, "LENGTH", "Generate links for climbs up to this height")
    ),
    plain!(
        "jump-across",
        jump_across,
        with_jump_across,
        (AGENT, "LENGTH", "Generate links across gaps up to this width")
    ),
    plain!(
        "region-min",
        region_min,
        with_region_min,
        (MESH, "CELLS", "Drop islands smaller than a square with this side")
    ),
    plain!(
        "region-merge",
        region_merge,
        with_region_merge,
        (MESH, "CELLS", "Merge regions smaller than a square with this side")
    ),
    plain!(
        "edge-max-length",
        edge_max_length,
        with_edge_max_length,
        (MESH, "LENGTH", "Split longer walls; 0 for no limit")
    ),
    plain!(
        "edge-max-error",
        edge_max_error,
        with_edge_max_error,
        (MESH, "CELLS", "How far a wall may stray from the voxels")
    ),
    plain!(
        "verts-per-poly",
        verts_per_poly,
        with_verts_per_poly,
        (MESH, "N", "The most vertices in a polygon, 3 to 6")
    ),
    plain!(
        "detail-distance",
        detail_distance,
        with_detail_distance,
        (MESH, "CELLS", "The spacing of height samples; under 0.9 for none")
    ),
    plain!(
        "detail-error",
        detail_error,
        with_detail_error,
        (MESH, "CELL_HEIGHTS", "How far heights may stray from the voxels")
    ),
    plain!(
        "partition",
        partition,
        with_partition,
        (MESH, "KIND", "How to split the surface: watershed, monotone or layers")
    ),
    plain!(
        "tile-size",
        tile_size,
        with_tile_size,
        (
            MESH,
            "CELLS",
            "The side of a tile; 0 for one tile; auto is one tile up to 512 by 512 cells, else 128"
        )
    ),
    plain!(
        "low-obstacle-filter",
        low_obstacle_filter,
        with_low_obstacle_filter,
        (MESH, "BOOL", "Walk over curbs and other low obstacles")
    ),
    plain!(
        "ledge-filter",
        ledge_filter,
        with_ledge_filter,
        (MESH, "BOOL", "Remove the ground beside drops")
    ),
    plain!(
        "low-ceiling-filter",
        low_ceiling_filter,
        with_low_ceiling_filter,
        (MESH, "BOOL", "Remove the ground under low ceilings")
    ),
    plain!(
        "median-filter",
        median_filter,
        with_median_filter,
        (MESH, "", "Smooth away specks of one area inside another")
    ),
    plain!(
        "exact-radius",
        exact_radius,
        with_exact_radius,
        (MESH, "", "Put edges where the walls are; false for RecastDemo's outlines")
    ),
    plain!(
        "exact-heights",
        exact_heights,
        with_exact_heights,
        (MESH, "", "Leave RecastDemo's height spikes out of exports")
    ),
    plain!(
        "min-island",
        min_island,
        with_min_island,
        (
            KEEP,
            "AREA",
            "Drop islands of less area, in square units, unless a link or a jump leads there"
        )
    ),
    plain!(
        "max-cells",
        max_cells,
        with_max_cells,
        (MESH, "N", "Refuse a level that covers more cells")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "frame",
        frame,
        with_frame,
        (LEVEL, "FRAME", "Your axes: y-up, z-up, unreal, unreal-nav, unity, mangos or ffxi")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "scale",
        scale,
        with_scale,
        (LEVEL, "FACTOR", "Enlarge the level first; sizes and points are in the new units")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "flip-winding",
        flip_winding,
        with_flip_winding,
        (LEVEL, "", "Turn every triangle over")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "double-sided",
        double_sided,
        with_double_sided,
        (LEVEL, "", "A face is walkable however it is wound")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "as-is",
        as_is,
        with_as_is,
        (LEVEL, "", "The level's faces are the navmesh: no voxels, no erosion")
    ),
    plain!(
        "level-settings",
        level_settings,
        with_level_settings,
        (LEVEL, "", "Use the rd_* settings and box of an Unreal export")
    )
    .bearing_on(Bearing::Request),
    plain!(
        "fan-faces",
        fan_faces,
        with_fan_faces,
        (LEVEL, "", "Split every OBJ face as a fan, as RecastDemo does, even a concave one")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "keep-ground",
        keep_ground,
        with_keep_ground,
        (KEEP, "", "Keep the level's triangles, for feet on the real floor and for sight")
    ),
    plain!(
        "dynamic",
        dynamic,
        with_dynamic,
        (KEEP, "", "Let geometry change later; for RecastDemo's outlines, keep the voxels")
    ),
    plain!(
        "index",
        index,
        with_index,
        (KEEP, "", "Keep an index that makes long best routes fast")
    )
    .bearing_on(Bearing::Navmesh),
    plain!(
        "ledges",
        ledges,
        with_ledges,
        (KEEP, "", "Keep which edges are ledges; any jump implies it")
    ),
    in_cells!(
        "agent-height-cells",
        agent_height_cells,
        with_agent_height_cells,
        agent_height,
        with_agent_height
    ),
    in_cells!(
        "agent-radius-cells",
        agent_radius_cells,
        with_agent_radius_cells,
        agent_radius,
        with_agent_radius
    ),
    in_cells!(
        "agent-climb-cells",
        agent_climb_cells,
        with_agent_climb_cells,
        agent_climb,
        with_agent_climb
    ),
    in_cells!(
        "region-min-cells",
        region_min_cells,
        with_region_min_cells,
        region_min,
        with_region_min
    ),
    in_cells!(
        "region-merge-cells",
        region_merge_cells,
        with_region_merge_cells,
        region_merge,
        with_region_merge
    ),
    in_cells!(
        "edge-max-length-cells",
        edge_max_length_cells,
        with_edge_max_length_cells,
        edge_max_length,
        with_edge_max_length
    ),
    Entry {
        name: "agent",
        about: Some((
            AGENT,
            "NAME=RADIUS,HEIGHT,CLIMB",
            "Bake a navmesh for this agent. Repeatable",
        )),
        bearing: Bearing::Tiles,
        values: |settings| {
            settings
                .agents
                .iter()
                .map(|agent| {
                    format!("{}={},{},{}", agent.name, agent.radius, agent.height, agent.climb)
                })
                .collect()
        },
        set: |settings, text| {
            let (name, [radius, height, climb]) = named(text)
                .and_then(|(name, sizes)| Some((name, list(sizes)?)))
                .ok_or("NAME=RADIUS,HEIGHT,CLIMB")?;
            Ok(settings.with_agent(name, radius, height, climb))
        },
    },
    Entry {
        name: "agent-jumps",
        about: Some((AGENT, "NAME=DOWN,UP,ACROSS", "Give one agent jumps of its own. Repeatable")),
        bearing: Bearing::Tiles,
        values: |settings| {
            let all = settings.agent_jumps.iter();
            all.map(|(name, it)| format!("{name}={},{},{}", it.down, it.up, it.across)).collect()
        },
        set: |settings, text| {
            let (name, [down, up, across]) = named(text)
                .and_then(|(name, sizes)| Some((name, list(sizes)?)))
                .ok_or("NAME=DOWN,UP,ACROSS")?;
            Ok(settings.with_agent_jumps(name, down, up, across))
        },
    },
    Entry {
        name: "area",
        about: Some((
            LEVEL,
            "MATERIAL=AREA",
            "Give a material an area from 1 to 62, or 0 for unwalkable. Repeatable",
        )),
        bearing: Bearing::Navmesh,
        values: |settings| {
            settings.areas.iter().map(|(material, area)| format!("{material}={area}")).collect()
        },
        set: |settings, text| {
            let (material, area) = named(text)
                .and_then(|(name, area)| Some((name, area.parse().ok()?)))
                .ok_or("MATERIAL=AREA, with an area from 0 to 63")?;
            Ok(settings.with_area(material, area))
        },
    },
    Entry {
        name: "exclude",
        about: Some((
            LEVEL,
            "NAME",
            "Leave out objects, groups and materials of this name; * matches anything. Repeatable",
        )),
        bearing: Bearing::Navmesh,
        values: |settings| settings.excluded.clone(),
        set: |settings, text| Ok(settings.with_exclude(text)),
    },
    Entry {
        name: "area-flags",
        about: Some((LEVEL, "AREA=FLAGS", "Set the flags of an area's polygons. Repeatable")),
        bearing: Bearing::Tiles,
        values: |settings| {
            settings.area_flags.iter().map(|(area, flags)| format!("{area}={flags}")).collect()
        },
        set: |settings, text| {
            let (area, flags) = named(text)
                .and_then(|(area, flags)| area.parse().ok().zip(flags.parse().ok()))
                .ok_or("AREA=FLAGS, with flags from 0 to 65535")?;
            Ok(settings.with_area_flags(area, flags))
        },
    },
    Entry {
        name: "tiles",
        about: Some((
            KEEP,
            "X0,Z0,X1,Z1",
            "Bake only this range of tiles, ends included, for `merge`",
        )),
        bearing: Bearing::Request,
        values: |settings| {
            settings
                .tiles
                .iter()
                .map(|[[x0, z0], [x1, z1]]| format!("{x0},{z0},{x1},{z1}"))
                .collect()
        },
        set: |settings, text| {
            list(text)
                .map(|[x0, z0, x1, z1]| settings.with_tiles([x0, z0], [x1, z1]))
                .ok_or("X0,Z0,X1,Z1, four tile numbers from 0")
        },
    },
    Entry {
        name: "keep-reachable",
        about: Some((KEEP, "X,Y,Z", "Drop what cannot be reached from this point. Repeatable")),
        bearing: Bearing::Tiles,
        values: |settings| {
            settings.keep_reachable.iter().map(|[x, y, z]| format!("{x},{y},{z}")).collect()
        },
        set: |settings, text| {
            list::<f32, 3>(text)
                .map(|point| settings.with_keep_reachable(point))
                .ok_or("a point, X,Y,Z")
        },
    },
];

impl Settings {
    /// The settings that people choose among, group by group.
    pub fn catalog() -> impl Iterator<Item = SettingInfo> {
        let all = ENTRIES.iter().filter_map(|entry| {
            let (group, takes, help) = entry.about?;
            let value_name = Some(takes).filter(|takes| !takes.is_empty());
            Some(SettingInfo { name: entry.name, group, value_name, help })
        });
        let in_group = move |group| all.clone().filter(move |setting| setting.group == group);
        [LEVEL, AGENT, MESH, KEEP].into_iter().flat_map(in_group)
    }

    /// Sets a setting by its name and the text of its value, such as `"cell-size"` and
    /// `"0.25"`. A setting that can be repeated, such as `"agent"`, gains a value. The name
    /// `"preset"` with `"unreal"` sets what [`Self::unreal`] does.
    ///
    /// # Errors
    /// The name is unknown, or the text is not a value of that setting.
    pub fn with_named(self, name: &str, text: &str) -> Result<Self> {
        let spelled = name.trim().to_ascii_lowercase().replace('_', "-");
        let Some(entry) = ENTRIES.iter().find(|entry| entry.name == spelled) else {
            let likeness = |entry: &&Entry| {
                strsim::jaro_winkler(entry.name, &spelled)
                    + f64::from(entry.name.contains(&spelled))
            };
            let usual =
                |entry: &&Entry| spelled.contains("cells") || !entry.name.ends_with("-cells");
            let nearest = ENTRIES
                .iter()
                .rev()
                .filter(usual)
                .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
                .map_or("", |entry| entry.name);
            return Err(ErrorKind::InvalidSetting
                .because(format_args!("there is no setting `{name}`; did you mean `{nearest}`?")));
        };
        let refuse = |wanted| {
            ErrorKind::InvalidSetting
                .because(format_args!("`{text}` is not a value of {}; give {wanted}", entry.name))
        };
        (entry.set)(self, text.trim()).map_err(refuse)
    }

    /// The name of a setting with this bearing or a closer one in which two differ, if there is any.
    /// It is the last, since the cells come first and may only follow from it.
    pub(crate) fn difference(&self, other: &Self, bearing: Bearing) -> Option<&'static str> {
        let differs = |entry: &&Entry| (entry.values)(self) != (entry.values)(other);
        Some(ENTRIES.iter().filter(|entry| entry.bearing <= bearing).rfind(differs)?.name)
    }

    /// Every setting's name and text. Given to [`Self::with_named`] in order, they make the same settings.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, String)> {
        ENTRIES
            .iter()
            .flat_map(|entry| (entry.values)(self).into_iter().map(|value| (entry.name, value)))
    }
}
