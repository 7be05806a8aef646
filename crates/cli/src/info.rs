//! `walkable info`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};
use walkable::level::{Units, UpAxis};
use walkable::{FileFormat, Frame, Level, Nav, Settings};

use crate::input::{NavChoices, is_navmesh};
use crate::output::{count, points, show_point};
use crate::{Report, Result};

/// A person is shown this many names; JSON has them all.
const NAMES_SHOWN: usize = 12;

#[derive(clap::Args)]
pub(crate) struct Info {
    /// A level or a navmesh
    file: PathBuf,
    #[command(flatten)]
    choices: NavChoices,
    /// For a level: split every OBJ face as a fan, as RecastDemo does
    #[arg(long)]
    fan_faces: bool,
}

impl Info {
    pub(crate) fn run(self) -> Result<Report> {
        if is_navmesh(&self.file) {
            describe_nav(&self.choices.open(&self.file)?)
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
    let mut lines = Vec::new();
    let mut json = to_json(nav);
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
    let mut lines = vec![text];
    let defects = nav.mesh().validate();
    lines.extend(
        nav.bounds()
            .map(|[low, high]| format!("Bounds: {} to {}", show_point(low), show_point(high))),
    );
    let frame = nav.file_format().and_then(usual_frame).filter(|_| nav.frame() == Frame::YUp);
    lines.extend(nav.file_format().map(|format| format!("Format: {format}")));
    lines.extend(frame.map(|frame| format!("For the game's own coordinates, add --frame {frame}")));
    json["format"] = nav.file_format().map(|format| format.to_string()).into();
    json["suggested_flags"] = frame.into_iter().flat_map(|frame| ["--frame", frame]).collect();
    let flags = flags(nav.settings(), None)?;
    lines.push(format!("Settings: {}", flags.unwrap_or("the defaults".into())));
    if nav.obstacles().len() > 0 {
        lines.push(format!("Obstacles: {}", nav.obstacles().len()));
    }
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

/// The frame of the game that a file of this format is for, unless that has Y up.
fn usual_frame(format: FileFormat) -> Option<&'static str> {
    match format {
        FileFormat::Unreal4 | FileFormat::Unreal5 => Some("unreal-nav"),
        FileFormat::EqEmu => Some("unreal"),
        FileFormat::Mangos => Some("mangos"),
        _ => None,
    }
}

/// What must be given to get these settings, over those that the level brings if there is one.
pub(crate) fn differences(
    settings: &Settings,
    level: Option<&Level>,
) -> Result<Vec<(&'static str, String)>> {
    let mut given = Settings::default();
    let mut flags = Vec::new();
    // A flag can change the defaults of others, so each is chosen in the light of those before.
    loop {
        let start = level.map_or_else(|| given.clone(), |level| given.for_level(level));
        let known: Vec<_> = start.named().collect();
        let is_missing = |setting: &_| !known.contains(setting) && !flags.contains(setting);
        let Some((name, value)) = settings.named().find(is_missing) else { break };
        given = given.with_named(name, &value)?;
        flags.push((name, value));
    }
    Ok(flags)
}

/// The same as flags.
pub(crate) fn flags(settings: &Settings, level: Option<&Level>) -> Result<Option<String>> {
    let flags = differences(settings, level)?;
    let flag = |(name, value): &(&str, String)| match value.as_str() {
        "true" => format!("--{name}"),
        "false" => format!("--{name}=false"),
        _ => format!("--{name} {}", crate::output::shell_word(value)),
    };
    Ok((!flags.is_empty()).then(|| flags.iter().map(flag).collect::<Vec<_>>().join(" ")))
}

fn describe_level(level: &Level) -> Report {
    let survey = level.survey();
    let [low, high] = level.bounds();
    let suggested = suggested_flags(level);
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
    let triangles = level.triangles().len();
    let volumes = level.volumes().len();
    let links = level.links().len();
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
    lines.extend(level.notes().map(|note| format!("Note: {note}")));
    lines.push(format!(
        "Suggested flags: {}",
        if suggested.is_empty() { "none".into() } else { suggested.join(" ") }
    ));
    let json = json!({
        "triangles": triangles, "bounds": points([low, high]), "volumes": volumes, "links": links,
        "up": up, "units": units, "objects": objects, "materials": materials, "suggested_flags": suggested,
        "notes": level.notes().collect::<Vec<_>>(),
    });
    Report { text: lines.join("\n"), json }
}

fn suggested_flags(level: &Level) -> Vec<&'static str> {
    let survey = level.survey();
    let mut flags = Vec::new();
    // An export that is recognized brings its own units and axes.
    if level.exporter().is_none() {
        match survey.units() {
            _ if level.recorded_settings().is_some() => {}
            Units::Centimeters => flags.extend(["--preset", "unreal"]),
            Units::Millimeters => flags.extend(["--scale", "0.001"]),
            _ => {}
        }
        if survey.up_axis() == UpAxis::Z {
            flags.extend(["--frame", "z-up"]);
        }
    }
    let turn = if level.has_double_sided_material() { "--double-sided" } else { "--flip-winding" };
    if survey.floors_flipped() {
        flags.push(turn);
    }
    flags
}
