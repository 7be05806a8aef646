//! `walkable info`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};
use walkable::level::{Exporter, Units, UpAxis};
use walkable::{Level, Nav, Settings};

use crate::input::{is_navmesh, open_nav};
use crate::output::{count, points, show_point};
use crate::{Report, Result};

/// A person is shown this many names; JSON has them all.
const NAMES_SHOWN: usize = 12;

#[derive(clap::Args)]
pub(crate) struct Info {
    /// A level or a navmesh
    file: PathBuf,
    /// For a navmesh: the agent to describe [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// For a level: split every OBJ face as a fan, as RecastDemo does
    #[arg(long)]
    fan_faces: bool,
}

impl Info {
    pub(crate) fn run(self) -> Result<Report> {
        if is_navmesh(&self.file) {
            describe_nav(&open_nav(&self.file, self.agent.as_deref())?)
        } else {
            Ok(describe_level(
                &Settings::default().with_fan_faces(self.fan_faces).open_level(&self.file)?,
            ))
        }
    }
}

/// A line for each agent. The JSON has the chosen agent's counts, and every agent's under `agents`.
pub(crate) fn summarize(nav: &Nav) -> Result<Report> {
    let counts = |nav: &Nav| {
        let mesh = nav.mesh();
        [
            (mesh.polygon_count(), "polygon"),
            (mesh.tile_count(), "tile"),
            (mesh.island_count(), "island"),
            (mesh.links().count(), "link"),
        ]
    };
    let to_json = |nav: &Nav| {
        Value::from_iter(counts(nav).map(|(number, noun)| (format!("{noun}s"), number)))
    };
    let (mut lines, mut json) = (Vec::new(), to_json(nav));
    for name in nav.agent_names() {
        let own = nav.for_agent(name)?;
        let label = if nav.agent_names().len() > 1 { format!("{name}: ") } else { String::new() };
        lines.push(label + &counts(&own).map(|(number, noun)| count(number, noun)).join(", "));
        json["agents"][name] = to_json(&own);
    }
    Ok(Report { text: lines.join("\n"), json })
}

fn describe_nav(nav: &Nav) -> Result<Report> {
    let Report { text, mut json } = summarize(nav)?;
    let (mut lines, defects) = (vec![text], nav.mesh().validate());
    lines.extend(
        nav.bounds()
            .map(|[low, high]| format!("Bounds: {} to {}", show_point(low), show_point(high))),
    );
    lines.push(format!("Settings: {}", flags(nav.settings()).unwrap_or("the defaults".into())));
    lines.extend(nav.settings().dynamic().then(|| format!("Obstacles: {}", nav.obstacles().len())));
    lines.extend(
        defects
            .first()
            .map(|first| format!("{}, the first: {first}", count(defects.len(), "defect"))),
    );
    json["bounds"] = nav.bounds().map(points).into();
    json["obstacles"] = nav.obstacles().len().into();
    json["defects"] = defects.len().into();
    json["settings"] = nav.settings().named().map(|(name, value)| json!([name, value])).collect();
    json["frame"] =
        nav.settings().named().find_map(|(name, value)| (name == "frame").then_some(value)).into();
    Ok(Report { text: lines.join("\n"), json })
}

/// The flags that give these settings, unless they are the default.
pub(crate) fn flags(settings: &Settings) -> Option<String> {
    let defaults: Vec<_> = Settings::default().named().collect();
    let flag = |(name, value): (&str, String)| match value.as_str() {
        "true" => format!("--{name}"),
        plain
            if plain.chars().all(|letter| letter.is_alphanumeric() || "=,._-".contains(letter)) =>
        {
            format!("--{name} {value}")
        }
        _ => format!("--{name} '{}'", value.replace('\'', r"'\''")),
    };
    Some(
        settings
            .named()
            .filter(|setting| !defaults.contains(setting))
            .map(flag)
            .collect::<Vec<_>>()
            .join(" "),
    )
    .filter(|flags| !flags.is_empty())
}

fn describe_level(level: &Level) -> Report {
    let (survey, [low, high], suggested) = (level.survey(), level.bounds(), suggested_flags(level));
    let up = if survey.up_axis() == UpAxis::Y { "y" } else { "z" };
    let units = match survey.units() {
        Units::Meters => "meters",
        Units::Centimeters => "centimeters",
        Units::Millimeters => "millimeters",
        _ => "unknown",
    };
    let objects: BTreeSet<_> =
        level.parts().flat_map(|part| [part.object(), part.group()]).flatten().collect();
    let materials: BTreeSet<_> = level.parts().filter_map(|part| part.material()).collect();
    let (triangles, volumes, links) =
        (level.triangles().len(), level.volumes().len(), level.links().len());
    let mut lines = vec![
        [(triangles, "triangle"), (volumes, "volume"), (links, "link")]
            .map(|(number, noun)| count(number, noun))
            .join(", "),
        format!("Bounds: {} to {}", show_point(low), show_point(high)),
        format!("Likely up axis: {}", up.to_uppercase()),
        format!("Likely units: {units}"),
    ];
    for (label, names) in [("Objects", &objects), ("Materials", &materials)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
    {
        let shown: Vec<_> = names
            .iter()
            .take(NAMES_SHOWN)
            .map(|name| name.replace(char::is_control, "?"))
            .collect();
        let more = if names.len() > NAMES_SHOWN {
            format!(" and {} more", names.len() - NAMES_SHOWN)
        } else {
            String::new()
        };
        lines.push(format!("{label}: {}{more}", shown.join(", ")));
    }
    lines.push(format!(
        "Suggested flags: {}",
        if suggested.is_empty() { "none".into() } else { suggested.join(" ") }
    ));
    let json = json!({
        "triangles": triangles, "bounds": points([low, high]), "volumes": volumes, "links": links,
        "up": up, "units": units, "objects": objects, "materials": materials, "suggested_flags": suggested,
    });
    Report { text: lines.join("\n"), json }
}

fn suggested_flags(level: &Level) -> Vec<&'static str> {
    let (survey, from_unreal) = (level.survey(), level.exporter().is_some());
    // Unreal's exports are in centimeters unless they clearly are not.
    let centimeters =
        survey.units() == Units::Centimeters || (from_unreal && survey.units() == Units::Unknown);
    let mut flags = Vec::new();
    if centimeters && level.recorded_settings().is_none() {
        flags.extend(["--preset", "unreal"]);
    } else if survey.units() == Units::Millimeters {
        flags.extend(["--scale", "0.001"]);
    }
    match level.exporter() {
        Some(Exporter::UnrealNavigation) => flags.extend(["--frame", "unreal-nav"]),
        Some(_) if !centimeters => flags.extend(["--frame", "unreal"]),
        None if survey.up_axis() == UpAxis::Z => flags.extend(["--frame", "z-up"]),
        _ => {}
    }
    flags.extend(survey.floors_flipped().then_some("--flip-winding"));
    flags
}
