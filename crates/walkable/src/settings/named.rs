//! Settings by name and as text: the one spelling that flags, settings files and `.nav` files share.

use super::value::{Value, list, named};
use crate::{ErrorKind, Result, Settings, recast};

/// How to read and write one setting. One that can be repeated has any number of values.
struct Entry {
    name: &'static str,
    values: fn(&Settings) -> Vec<String>,
    /// The error is what the text should have been.
    set: fn(Settings, &str) -> std::result::Result<Settings, &'static str>,
}

macro_rules! plain {
    ($name:literal, $getter:ident, $setter:ident) => {
        Entry {
            name: $name,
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
            values: |Settings { mesh, .. }| {
                let rounded =
                    recast::Settings::$plain_setter(mesh.clone(), mesh.$plain_getter()).$getter();
                Vec::from_iter((rounded != mesh.$getter()).then(|| mesh.$getter().show()))
            },
            set: |settings, text| {
                Ok(Settings { mesh: settings.mesh.$setter(Value::parse(text)?), ..settings })
            },
        }
    };
}

const ENTRIES: &[Entry] = &[
    Entry {
        name: "preset",
        values: |_| Vec::new(),
        set: |settings, text| {
            if text.eq_ignore_ascii_case("unreal") {
                Ok(settings.for_unreal())
            } else {
                Err("unreal")
            }
        },
    },
    plain!("cell-size", cell_size, with_cell_size),
    plain!("cell-height", cell_height, with_cell_height),
    plain!("agent-height", agent_height, with_agent_height),
    plain!("agent-radius", agent_radius, with_agent_radius),
    plain!("agent-climb", agent_climb, with_agent_climb),
    plain!("agent-slope", agent_slope, with_agent_slope),
    plain!("region-min", region_min, with_region_min),
    plain!("region-merge", region_merge, with_region_merge),
    plain!("edge-max-length", edge_max_length, with_edge_max_length),
    plain!("edge-max-error", edge_max_error, with_edge_max_error),
    plain!("verts-per-poly", verts_per_poly, with_verts_per_poly),
    plain!("detail-distance", detail_distance, with_detail_distance),
    plain!("detail-error", detail_error, with_detail_error),
    plain!("partition", partition, with_partition),
    plain!("tile-size", tile_size, with_tile_size),
    plain!("low-obstacle-filter", low_obstacle_filter, with_low_obstacle_filter),
    plain!("ledge-filter", ledge_filter, with_ledge_filter),
    plain!("low-ceiling-filter", low_ceiling_filter, with_low_ceiling_filter),
    plain!("median-filter", median_filter, with_median_filter),
    plain!("max-cells", max_cells, with_max_cells),
    plain!("frame", frame, with_frame),
    plain!("scale", scale, with_scale),
    plain!("flip-winding", flip_winding, with_flip_winding),
    plain!("fan-faces", fan_faces, with_fan_faces),
    plain!("keep-ground", keep_ground, with_keep_ground),
    plain!("dynamic", dynamic, with_dynamic),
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
        name: "area",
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
        values: |settings| settings.excluded.clone(),
        set: |settings, text| Ok(settings.with_exclude(text)),
    },
    Entry {
        name: "area-flags",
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
    /// Sets a setting by the name and the text of its command-line flag, such as `"cell-size"` and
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

    /// Every setting's name and text. Given to [`Self::with_named`] in order, they make the same settings.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, String)> {
        ENTRIES
            .iter()
            .flat_map(|entry| (entry.values)(self).into_iter().map(|value| (entry.name, value)))
    }
}
